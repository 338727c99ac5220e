//! The corpus page: a tab for each statistic, with its form and its result.

mod chart;
mod form;
mod lines;
mod table;

use askama::Template;
use hyper::StatusCode;
use zici_index::Index;
use zici_stats::Statistic;

use super::{Frame, show};
use crate::problem::Problem;
use crate::reply::Reply;
use crate::statistics::{Count, Counted, DEFAULT_ROWS, MAX_ROWS};
use chart::Chart;
use form::Form;
use lines::Lines;
use table::TermTable;

/// What follows the visitor from tab to tab.
const SHARED: [&str; 3] = ["q", "filter", "analyzer"];
/// As many as the chart has colours.
const MOST_TRENDS: usize = 5;

#[derive(Clone, Copy, PartialEq)]
enum View {
    Of(Statistic),
    /// The frequencies of named terms by a field.
    Trend,
}

impl View {
    fn all() -> impl Iterator<Item = Self> {
        let [concordance, frequencies, others @ ..] = Statistic::ALL.map(Self::Of);
        [concordance, frequencies, Self::Trend]
            .into_iter()
            .chain(others)
    }

    fn name(self) -> &'static str {
        match self {
            Self::Of(statistic) => statistic.name(),
            Self::Trend => "trend",
        }
    }

    fn statistic(self) -> Statistic {
        match self {
            Self::Of(statistic) => statistic,
            Self::Trend => Statistic::Frequencies,
        }
    }

    fn takes_query(self) -> bool {
        matches!(
            self,
            Self::Trend | Self::Of(Statistic::Concordance | Statistic::Collocates)
        )
    }

    /// Its name, and what it is for.
    fn label(self, frame: &Frame<'_>) -> (&'static str, &'static str) {
        let (chinese, english) = match self {
            Self::Of(Statistic::Concordance) => (
                ("索引行", "一个字、词或短语的每一次出现，连同上下文。"),
                ("Concordance", "Every occurrence of a text, in its context."),
            ),
            Self::Of(Statistic::Frequencies) => (
                ("词频", "最常见的词、字或连续组合。"),
                (
                    "Frequencies",
                    "The commonest words, characters or runs of them.",
                ),
            ),
            Self::Trend => (
                ("趋势", "几个词在各年份或各来源中的频率。"),
                (
                    "Trend",
                    "How often a few words occur in each year or source.",
                ),
            ),
            Self::Of(Statistic::Collocates) => (
                ("搭配", "在同一句中常与某个词相伴的词。"),
                (
                    "Collocates",
                    "The words that keep company with a word, within a sentence.",
                ),
            ),
            Self::Of(Statistic::Keywords) => (
                ("关键词", "先选出一部分文档，再看哪些词是它们特有的。"),
                (
                    "Keywords",
                    "Choose some of the documents, to see which words are typical of them.",
                ),
            ),
            Self::Of(Statistic::NewWords) => (
                ("新词", "用起来像词、词典里却没有的字串。"),
                (
                    "New words",
                    "Strings that act as words, and that the dictionary lacks.",
                ),
            ),
        };
        frame.language.pick(chinese, english)
    }
}

struct Tab {
    label: &'static str,
    link: String,
    is_current: bool,
}

#[derive(Template)]
#[template(path = "corpus.html")]
struct CorpusPage<'a> {
    frame: &'a Frame<'a>,
    title: &'static str,
    lead: &'static str,
    tabs: Vec<Tab>,
    form: Option<Form<'a>>,
    notice: Option<String>,
    result: Option<Shown>,
}

struct Shown {
    summary: String,
    download: Option<(String, String)>,
    lines: Option<Lines>,
    chart: Option<Chart>,
    table: Option<TermTable>,
    previous: Option<String>,
    next: Option<String>,
    place: String,
}

pub(crate) fn corpus(frame: &Frame<'_>) -> Result<Reply, Problem> {
    let name = frame
        .params
        .get("view")
        .unwrap_or(Statistic::Concordance.name());
    let view = View::all()
        .find(|view| view.name() == name)
        .ok_or(Problem::NoSuchPage)?;
    let (title, lead) = view.label(frame);
    let tab = |own: View| Tab {
        label: own.label(frame).0,
        link: frame.link_keeping("/corpus", &SHARED, &[("view", own.name())]),
        is_current: own == view,
    };
    let mut page = CorpusPage {
        frame,
        title,
        lead,
        tabs: View::all().map(tab).collect(),
        form: None,
        notice: None,
        result: None,
    };
    let mut fill = || {
        let index = frame.source.collection(frame.params)?.index()?;
        page.form = Some(Form::new(frame, view, &index)?);
        page.result = shown(frame, view, &index)?;
        Ok::<(), Problem>(())
    };
    let problem = fill().err();
    page.notice = problem
        .as_ref()
        .map(|problem| problem.message(frame.language));
    let refusal = problem.filter(|problem| !problem.is_too_early());
    Ok(Reply::html(&page)?.with_status(refusal.map_or(StatusCode::OK, |problem| problem.status())))
}

/// None until the form has what the view needs.
fn shown(frame: &Frame<'_>, view: View, index: &Index) -> Result<Option<Shown>, Problem> {
    let (params, statistic) = (frame.params, view.statistic());
    let query = params.get("q").unwrap_or_default();
    let compares = view == View::Of(Statistic::Keywords);
    if (compares || view == View::Trend) && index.schema().is_empty() {
        return Err(Problem::NoFields);
    }
    if view.takes_query() && query.trim().is_empty()
        || compares && params.all("filter").next().is_none()
    {
        return Ok(None);
    }
    let mut count = Count::read(statistic, params, index)?;
    // A page has a fixed length, and a table by a field has a tab of its own.
    (count.options.limit, count.options.by) = (Some(DEFAULT_ROWS), None);
    let mut asked = Vec::new();
    if view == View::Trend {
        let terms = query
            .split([',', '，', '、', ' ', '\u{3000}'])
            .filter(|term| !term.is_empty());
        count.options.terms = terms.clone().map(str::to_owned).collect();
        if count.options.terms.len() > MOST_TRENDS {
            return Err(Problem::TooManyTrends(MOST_TRENDS));
        }
        count.options.by = params.get("by").map(str::to_owned);
        count.options.by = count.options.by.or_else(|| form::groupings(index).next());
        asked.extend(terms.map(|term| ("term", term)));
        asked.extend(count.options.by.as_deref().map(|by| ("by", by)));
    }
    let counted = count.run(index, frame.cancel)?;
    let total = (counted.summary.total as usize).min(count.options.sample.unwrap_or(usize::MAX));
    let page = |offset: usize| frame.same_link(&[("offset", &offset.to_string())]);
    let (offset, is_lines) = (count.offset, statistic == Statistic::Concordance);
    let end = total.min(offset + DEFAULT_ROWS);
    let by = count.options.by.as_deref();
    Ok(Some(Shown {
        summary: summary(frame, statistic, &counted),
        download: (total > 0).then(|| download(frame, statistic, total, asked)),
        lines: is_lines.then(|| Lines::new(frame, &counted.rows)),
        chart: by.and_then(|by| Chart::new(frame, by, &counted.rows)),
        table: (!is_lines && total > 0).then(|| TermTable::new(frame, &count, &counted)),
        previous: (offset > 0).then(|| page(offset.saturating_sub(DEFAULT_ROWS))),
        next: (end < total && end <= MAX_ROWS).then(|| page(end)),
        place: format!("{}–{}", show::count(offset + 1), show::count(end)),
    }))
}

/// A link to all the rows, or to as many as are served, and its label.
fn download(
    frame: &Frame<'_>,
    statistic: Statistic,
    total: usize,
    asked: Vec<(&str, &str)>,
) -> (String, String) {
    let (k, most) = (total.min(MAX_ROWS).to_string(), show::count(MAX_ROWS));
    let kept: Vec<&str> = statistic
        .options()
        .chain(["analyzer", "stop_words"])
        .collect();
    let changes = [asked, vec![("k", &k), ("format", "csv")]].concat();
    let label = match total > MAX_ROWS {
        true => frame.language.pick(
            format!("下载前 {most} 行（CSV）"),
            format!("Download the first {most} (CSV)"),
        ),
        false => frame.say("下载 CSV", "Download CSV").into(),
    };
    (
        frame.link_keeping(&format!("/api/{}", statistic.name()), &kept, &changes),
        label,
    )
}

fn summary(frame: &Frame<'_>, statistic: Statistic, counted: &Counted) -> String {
    let own = &counted.summary;
    let mut facts = vec![match statistic {
        Statistic::Concordance => (frame.say("出现次数", "Occurrences"), own.total),
        _ => (frame.say("条目", "Terms"), own.total),
    }];
    facts.extend(
        own.occurrences
            .map(|count| (frame.say("该词次数", "Occurrences of the word"), count)),
    );
    facts.push((frame.say("文档", "Documents"), own.documents));
    facts.extend(
        own.tokens
            .map(|count| (frame.say("总次数", "Tokens"), count)),
    );
    facts.extend(
        own.reference_tokens
            .map(|count| (frame.say("对照总次数", "In the reference"), count)),
    );
    let facts = facts
        .iter()
        .map(|(label, count)| format!("{label} {}", show::count(count)));
    Vec::from_iter(facts).join(" · ")
}

/// A link to the concordance of `query`, in the same documents and with the same words.
fn lines_link(frame: &Frame<'_>, query: &str, changes: &[(&str, &str)]) -> String {
    frame.link_keeping("/corpus", &SHARED, &[&[("q", query)], changes].concat())
}

/// A link to the lines that one cell of a trend counts. No filter names the documents with no value.
fn trend_link(frame: &Frame<'_>, by: &str, row: &zici_stats::Row) -> Option<String> {
    let zici_stats::Datum::Value(Some(value)) = row.get("value")? else {
        return None;
    };
    let field = (by
        .rsplit_once(':')
        .filter(|own| ["year", "month", "day"].contains(&own.1)))
    .map_or(by, |own| own.0);
    // Another `=` on this field would widen the filter, where this one should narrow it.
    let others = frame
        .params
        .all("filter")
        .filter(|own| !own.starts_with(&format!("{field}=")));
    let filter = format!("{field}= {value}");
    let filters = others.chain([&*filter]).map(|own| ("filter", own));
    Some(lines_link(
        frame,
        row.text("term"),
        &Vec::from_iter(filters.chain([("word", "1")])),
    ))
}
