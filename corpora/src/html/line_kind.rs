//! What does a line's wording say that it is? These are the conventions of Chinese sites at large.

/// What a line is, whatever block it stands in.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Kind {
    /// Running text, with sentence punctuation.
    Prose,
    /// Text without it: a heading, a cell, a line of code, a label.
    Fragment,
    /// Mostly links.
    Links,
    /// A dateline, a counter, a button or a legal notice.
    Furniture,
    /// Opens what follows an article: related links, comments, the next page.
    Sequel,
}

impl Kind {
    pub fn is_content(self) -> bool {
        matches!(self, Self::Prose | Self::Fragment)
    }
}

/// Longer lines are content even if they use these words.
const MAX_LABEL_BYTES: usize = 120;
const MAX_NOTICE_BYTES: usize = 600;

const SEQUEL_OPENINGS: &[&str] = &[
    "上一篇",
    "下一篇",
    "上一条",
    "下一条",
    "相关新闻",
    "相关文章",
    "相关阅读",
    "相关链接",
    "相关报道",
    "相关推荐",
    "相关内容",
    "相关资讯",
    "相关专题",
    "推荐阅读",
    "延伸阅读",
    "热门推荐",
    "热门文章",
    "精彩推荐",
    "为你推荐",
    "猜你喜欢",
    "网友评论",
    "发表评论",
    "我要评论",
    "全部评论",
    "最新评论",
    "热门评论",
    "免责声明",
    "版权声明",
    "特别声明",
    "反侵权公告",
    "相關新聞",
    "相關文章",
    "相關報導",
    "推薦閱讀",
    "延伸閱讀",
    "熱門文章",
    "發表評論",
];

const LABELS: &[&str] = &[
    "分享到",
    "分享至",
    "字号",
    "字體",
    "字体：",
    "打印本",
    "打印】",
    "关闭窗口",
    "关闭】",
    "返回顶部",
    "返回首页",
    "扫一扫",
    "扫码",
    "二维码",
    "当前位置",
    "您的位置",
    "现在的位置",
    "所在的位置",
    "浏览次数",
    "点击数",
    "阅读量",
    "访问量",
    "发布时间",
    "发布日期",
    "更新时间",
    "发表于",
    "發表於",
    "加入收藏",
    "设为首页",
    "上一页",
    "下一页",
    "查看更多",
    "点击查看",
    "点击进入",
    "正在加载",
    "加载中",
    "下载附件",
    "展开全文",
    "阅读全文",
    "责任编辑",
    "責任編輯",
    "编辑：",
    "编辑:",
    "只看该作者",
    "本帖最后由",
];

/// Any of these marks a short line as a legal notice.
const NOTICE_WORDS: &[&str] = &[
    "版权所有",
    "版權所有",
    "版权声明",
    "版权归",
    "免责声明",
    "免責聲明",
    "特别声明",
    "不得转载",
    "禁止转载",
    "请勿转载",
    "不得轉載",
    "转载请",
    "未经授权",
    "未经许可",
    "未经书面",
    "Trackback",
    "ICP",
    "公网安备",
    "Copyright",
    "©",
    "Reserved",
    "reserved",
    "Powered by",
];

/// These are too common in articles to count alone.
const WEAK_NOTICE_WORDS: &[&str] = &[
    "许可证",
    "本网",
    "本站",
    "本平台",
    "不代表",
    "侵权",
    "仅代表",
    "仅供参考",
    "信息存储",
    "系转载",
    "传递更多",
    "真实性",
    "用户上传",
    "著作权",
    "联系删除",
];

const AGES: &[&str] = &[
    "秒前",
    "分钟前",
    "小时前",
    "天前",
    "周前",
    "月前",
    "年前",
    "分鐘前",
    "小時前",
    "昨天 ",
    "前天 ",
];

const FORUM_WORDS: &[&str] = &[
    "论坛",
    "論壇",
    "社区",
    "社區",
    "讨论区",
    "討論區",
    "贴吧",
    "问答",
    "知道",
    "小组",
    "bbs",
    "forum",
];

pub(super) fn classify(text: &str, link_bytes: usize) -> Kind {
    let is_sentence = text.contains(['。', '！', '？']);
    let has_stops = is_sentence || has_stops(text);
    let is_short = text.len() <= MAX_LABEL_BYTES;
    let words = text.trim_start_matches(|c: char| !c.is_alphanumeric());
    if is_short
        && SEQUEL_OPENINGS
            .iter()
            .any(|opening| opens_sequel(words, opening))
    {
        return Kind::Sequel;
    }
    // A sentence may link most of its words, as encyclopedias do.
    let plain_bytes = text.len() - link_bytes;
    // Only an author writes an address out.
    let is_address = text.contains("://");
    if link_bytes > plain_bytes && !is_address && !(is_sentence && plain_bytes >= 30) {
        return Kind::Links;
    }
    let is_label = || LABELS.iter().any(|label| text.contains(label)) || has_timestamp(text);
    if (is_short && !is_sentence && !text.contains('，') && is_label()) || is_notice(text) {
        Kind::Furniture
    } else if has_stops {
        Kind::Prose
    } else {
        Kind::Fragment
    }
}

/// Whether the whole line is what a button says, perhaps with a count.
pub(super) fn is_button(text: &str) -> bool {
    const BUTTONS: &str = "回复 回覆 编辑 編輯 播报 订阅 訂閱 分享 收藏 点赞 举报 檢舉 打赏 复制 复制代码 \
                           展开全文 收起 广告 廣告 Copy";
    let word = text.trim_matches(|c: char| c.is_ascii_digit() || " []()（）【】".contains(c));
    word.len() <= 12 && BUTTONS.split(' ').any(|button| button == word)
}

/// 相关新闻： does, but not 相关内容如下.
fn opens_sequel(words: &str, opening: &str) -> bool {
    words
        .strip_prefix(opening)
        .is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
}

fn has_stops(text: &str) -> bool {
    let mut after_stop = text.split([',', '.', '!', '?', ';']).skip(1);
    // ASCII stops count in Chinese typed on a Western keyboard, and in English, but not in `3.5`.
    text.contains(['，', '；', '…'])
        || after_stop.any(|next| {
            next.chars()
                .next()
                .is_none_or(|c| c == ' ' || !c.is_ascii())
        })
}

fn is_notice(text: &str) -> bool {
    if text.len() > MAX_NOTICE_BYTES {
        return false;
    }
    let count = |words: &[&str]| words.iter().filter(|word| text.contains(*word)).count();
    let strong = count(NOTICE_WORDS);
    (strong > 0 && text.len() <= MAX_LABEL_BYTES && !text.contains('。'))
        || 2 * strong + count(WEAK_NOTICE_WORDS) >= 3
}

/// A time of day with a date before it, as in `2024-5-20 13:10`, or an age, as in `3 天前`.
fn has_timestamp(text: &str) -> bool {
    let is_clock = |window: &[u8]| matches!(window, [b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9']);
    let digits = text.bytes().filter(u8::is_ascii_digit).count();
    (digits >= 7 && text.as_bytes().windows(4).any(is_clock))
        || (digits >= 1 && AGES.iter().any(|age| text.ends_with(age)))
}

/// Whether a page's title says that it is from a forum or a question-and-answer site.
pub(super) fn names_forum(site: &str) -> bool {
    let site = site.to_ascii_lowercase();
    FORUM_WORDS.iter().any(|word| site.contains(word))
}

/// Whether a line holds a timestamp, an age or a date, and is no sentence.
pub(super) fn has_date(text: &str) -> bool {
    let follows_year = |at: usize| {
        let year = at.checked_sub(4).map(|start| &text.as_bytes()[start..at]);
        matches!(
            year,
            Some([b'1' | b'2', b'9' | b'0', b'0'..=b'9', b'0'..=b'9'])
        )
    };
    let is_date = |(at, mark): (usize, &str)| {
        follows_year(at) && text[at + mark.len()..].starts_with(|c: char| c.is_ascii_digit())
    };
    let has_age =
        || AGES.iter().any(|age| text.contains(age)) && text.contains(|c: char| c.is_ascii_digit());
    !text.contains(['，', '。'])
        && (text.match_indices(['-', '/', '年']).any(is_date) || has_timestamp(text) || has_age())
}

/// Whether a line is a label or a button that only forums have.
pub(super) fn is_forum_label(text: &str) -> bool {
    let labels = [
        "楼主",
        "樓主",
        "发帖",
        "發帖",
        "发新帖",
        "回帖",
        "只看该作者",
        "个回答",
        "更多回答",
        "其他回答",
        "全部回答",
        "条回复",
    ];
    text.len() <= 30 && labels.iter().any(|label| text.contains(label))
}
