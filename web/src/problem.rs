//! Why a request was not answered, as a status code and a sentence in either language.

use std::ops::RangeInclusive;

use hyper::StatusCode;
use zici_crawl::CrawlError;
use zici_index::IndexError;
use zici_stats::StatsError;

use crate::language::Language;

#[derive(Debug)]
pub(crate) enum Problem {
    ForeignHost,
    NoToken,
    ReadOnly,
    NoSuchPage,
    NoSuchDocument(String),
    NoSuchAnalyzer {
        given: String,
        known: String,
    },
    NoSuchTopic(String),
    NoTopics,
    NotIndexed(String),
    NotUtf8,
    Missing(&'static str),
    NotASwitch(&'static str),
    TooLong {
        name: &'static str,
        max_chars: usize,
    },
    OutOfRange {
        name: &'static str,
        range: RangeInclusive<usize>,
    },
    TooOften {
        name: &'static str,
        max: usize,
    },
    /// A search option that the index refuses, in its words.
    BadOption(String),
    TooManyConditions(usize),
    TooManyHits(usize),
    TooManyRows(usize),
    TooManyTrends(usize),
    NotStored,
    NoFields,
    NoDates,
    TimedOut,
    CountTimedOut,
    /// Ours or the disk's, not the visitor's. Libraries give their causes in English only.
    Failed(String),
}

impl Problem {
    pub fn status(&self) -> StatusCode {
        match self {
            Self::ForeignHost => StatusCode::FORBIDDEN,
            Self::NoToken => StatusCode::UNAUTHORIZED,
            Self::ReadOnly => StatusCode::METHOD_NOT_ALLOWED,
            Self::NoSuchPage | Self::NoSuchDocument(_) | Self::NoSuchTopic(_) => {
                StatusCode::NOT_FOUND
            }
            Self::NoTopics | Self::NotIndexed(_) | Self::TimedOut | Self::CountTimedOut => {
                StatusCode::SERVICE_UNAVAILABLE
            }
            Self::Failed(_) => StatusCode::INTERNAL_SERVER_ERROR,
            _ => StatusCode::BAD_REQUEST,
        }
    }

    /// Whether nothing is wrong, but there is no index to search yet.
    pub fn is_too_early(&self) -> bool {
        matches!(self, Self::NoTopics | Self::NotIndexed(_))
    }

    pub fn message(&self, language: Language) -> String {
        macro_rules! say {
            ($chinese:literal, $english:literal) => {
                language.pick(format!($chinese), format!($english))
            };
        }
        match self {
            Self::ForeignHost => say!(
                "本服务只接受发往 localhost 的请求；如需用其他域名访问，请以 --token 或 --public 启动。",
                "This server answers only to localhost; to reach it by another name, start it with --token or --public."
            ),
            Self::NoToken => say!(
                "需要令牌：请打开 zici serve 启动时输出的完整网址，它以 ?token=… 结尾。",
                "A token is needed: open the whole address that zici serve printed, which ends in ?token=…"
            ),
            Self::ReadOnly => say!(
                "只支持 GET 和 HEAD 请求。",
                "Only GET and HEAD are allowed."
            ),
            Self::NoSuchPage => say!("没有这个页面。", "There is no such page."),
            Self::NoSuchDocument(id) => say!(
                "索引中没有文档“{id}”，它可能已被删除。",
                "The index has no document “{id}”; it may have been removed."
            ),
            Self::NoSuchAnalyzer { given, known } => say!(
                "没有分词器“{given}”；可选：{known}。",
                "There is no analyzer “{given}”; choose from {known}."
            ),
            Self::NoSuchTopic(name) => say!("没有主题“{name}”。", "There is no topic “{name}”."),
            Self::NoTopics => say!(
                "还没有主题。用 zici topic add 添加一个，抓取会自动开始。",
                "There are no topics yet. Add one with zici topic add, and its crawl starts by itself."
            ),
            Self::NotIndexed(name) => say!(
                "主题“{name}”的第一轮抓取尚未结束，进度见状态页。",
                "The first crawl of “{name}” has not ended; the status page shows its progress."
            ),
            Self::NotUtf8 => say!(
                "网址中的参数不是 UTF-8 编码（也许是 GBK）；请先转成 UTF-8，再做百分号编码。",
                "The query string is not UTF-8 (perhaps GBK); convert it to UTF-8 before percent-encoding it."
            ),
            Self::Missing(name) => say!("缺少参数 {name}。", "The parameter {name} is required."),
            Self::NotASwitch(name) => {
                say!(
                    "参数 {name} 只能是 1 或 0。",
                    "The parameter {name} must be 1 or 0."
                )
            }
            Self::TooLong { name, max_chars } => say!(
                "输入（{name}）超过了 {max_chars} 个字符，请缩短一些。",
                "The input ({name}) is over {max_chars} characters; shorten it."
            ),
            Self::OutOfRange { name, range } => {
                let (min, max) = (range.start(), range.end());
                say!(
                    "参数 {name} 必须是 {min} 到 {max} 之间的整数。",
                    "The parameter {name} must be a whole number from {min} to {max}."
                )
            }
            Self::TooOften { name, max } => say!(
                "参数 {name} 最多只能出现 {max} 次。",
                "The parameter {name} may be given at most {max} times."
            ),
            Self::BadOption(cause) => say!("搜索条件有误：{cause}", "{cause}"),
            Self::TooManyConditions(max) => say!(
                "引号、排除词和 OR 等条件合计超过了 {max} 处；请去掉一些，或改用精确匹配。",
                "The query has over {max} quoted parts, exclusions and other conditions; remove some, or use exact match."
            ),
            Self::TooManyHits(max) => say!(
                "结果超过 {max} 条；请用 k 和 offset 分页，或运行 zici search -k 0。",
                "There are over {max} hits; page with k and offset, or run zici search -k 0."
            ),
            Self::TooManyRows(max) => say!(
                "结果太多（最多 {max} 行）；请用 k 限制行数，或在命令行中运行。",
                "The table is too large (at most {max} rows); ask for fewer with k, or use the command line."
            ),
            Self::TooManyTrends(max) => say!(
                "一张图最多画 {max} 个词。",
                "A chart has room for {max} words."
            ),
            Self::NoFields => say!(
                "这需要年份、来源之类的字段，但索引没有；请用 --field 或 --all-fields 重建索引。",
                "This needs a field such as a date or a source, and the index has none; build it with --field or --all-fields."
            ),
            Self::CountTimedOut => say!(
                "统计超过了时间限制；请筛选出较少的文档，或以更长的 --timeout 启动服务。",
                "The count was stopped at its time limit; filter the documents, or start the server with a longer --timeout."
            ),
            Self::NotStored => say!(
                "这需要原文，但索引是用 --no-store 建立的；请去掉该选项后重建索引。",
                "This needs the stored text, and the index was built with --no-store; build it again without that flag."
            ),
            Self::TimedOut => say!(
                "搜索超过了时间限制；请把搜索词写得具体一些。",
                "The search was stopped at its time limit; make the query more specific."
            ),
            Self::NoDates => say!(
                "索引没有日期字段，不能按日期筛选。",
                "The index has no date field for a range of dates to be about."
            ),
            Self::Failed(cause) => say!("服务器出错：{cause}", "The server failed: {cause}"),
        }
    }

    pub fn failed(cause: impl ToString) -> Self {
        Self::Failed(cause.to_string())
    }
}

impl From<CrawlError> for Problem {
    fn from(error: CrawlError) -> Self {
        match error {
            CrawlError::NoSuchTopic { name, .. } => Self::NoSuchTopic(name),
            CrawlError::NotIndexed(name) => Self::NotIndexed(name),
            CrawlError::Index(error) => error.into(),
            other => Self::failed(other),
        }
    }
}

impl From<StatsError> for Problem {
    fn from(error: StatsError) -> Self {
        match error {
            StatsError::Index(error) => error.into(),
            StatsError::Stopped(_) => Self::CountTimedOut,
            StatsError::BadOption(_) | StatsError::Analyzer(_) => {
                Self::BadOption(error.to_string())
            }
            other => Self::failed(other),
        }
    }
}

impl From<IndexError> for Problem {
    fn from(error: IndexError) -> Self {
        match error {
            IndexError::NotStored(_) => Self::NotStored,
            IndexError::Stopped(_) => Self::TimedOut,
            IndexError::BadOption(_) | IndexError::Field(_) => Self::BadOption(error.to_string()),
            other => Self::failed(other),
        }
    }
}
