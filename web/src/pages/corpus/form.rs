//! The controls of each view. A field's commonest values are offered, so no filter need be typed.

use zici_index::{FieldKind, Index, SearchOptions};
use zici_stats::Statistic;

use super::View;
use crate::pages::{Frame, show};
use crate::problem::Problem;
use crate::statistics::OWN_ANALYZER;

const MOST_FIELDS: usize = 6;
const MOST_VALUES: usize = 100;

pub(super) struct Form<'a> {
    pub view: &'static str,
    /// What the box holds, and its placeholder, if the view has one.
    pub query: Option<(&'a str, &'static str)>,
    pub menus: Vec<Menu>,
    pub switches: Vec<Switch<'a>>,
}

pub(super) struct Menu {
    pub name: &'static str,
    pub label: String,
    /// Each one's value, its label, and whether it is chosen.
    pub choices: Vec<(String, String, bool)>,
}

pub(super) struct Switch<'a> {
    pub name: &'static str,
    pub value: &'a str,
    pub label: String,
    pub is_on: bool,
}

impl<'a> Form<'a> {
    pub fn new(frame: &Frame<'a>, view: View, index: &Index) -> Result<Self, Problem> {
        let placeholder = match view {
            View::Trend => frame.say(
                "一个或几个词，用空格分开",
                "One word or a few, with spaces between",
            ),
            View::Of(Statistic::Collocates) => frame.say("一个词", "A word"),
            _ => frame.say("字、词或短语", "A character, word or phrase"),
        };
        let mut form = Self {
            view: view.name(),
            query: view
                .takes_query()
                .then(|| (frame.params.get("q").unwrap_or_default(), placeholder)),
            menus: Vec::new(),
            switches: Vec::new(),
        };
        let topics = frame.source.topic_names()?;
        if !topics.is_empty() {
            form.menu(
                frame,
                "topic",
                frame.say("主题", "Topic"),
                topics.iter().map(|name| (&**name, &**name)),
            );
        }
        let values = common_values(frame, index)?;
        form.filters(frame, "filter", &values);
        if view == View::Of(Statistic::Keywords) {
            form.filters(frame, "against_filter", &values);
        }
        form.options(frame, view, index);
        let mut analyzers = vec![("", "jieba"), ("words", "words")];
        let own = index.analyzer().guarantees();
        analyzers.extend(
            (!own.overlaps && !own.characters)
                .then_some((OWN_ANALYZER, frame.say("与索引相同", "as the index"))),
        );
        form.menu(frame, "analyzer", frame.say("分词", "Words by"), analyzers);
        Ok(form)
    }

    fn options(&mut self, frame: &Frame<'a>, view: View, index: &Index) {
        let say = |chinese, english| frame.say(chinese, english);
        let statistic = match view {
            View::Of(statistic) => statistic,
            View::Trend => {
                let names: Vec<String> = groupings(index).collect();
                return self.menu(
                    frame,
                    "by",
                    say("分组", "By"),
                    names.iter().map(|name| (&**name, &**name)),
                );
            }
        };
        let takes = |name| statistic.options().any(|own| own == name);
        if statistic == Statistic::Concordance {
            let orders = [
                ("", say("文档", "document")),
                ("left", say("左侧", "left")),
                ("right", say("右侧", "right")),
                ("match", say("匹配", "match")),
            ];
            self.menu(frame, "sort", say("排序", "Sort by"), orders);
            self.menu(
                frame,
                "sample",
                say("抽样", "Sample"),
                [
                    ("", say("全部", "all")),
                    ("20", "20"),
                    ("100", "100"),
                    ("500", "500"),
                ],
            );
            self.switch(frame, "word", "1", say("整词", "Whole words"));
            self.switch(frame, "verbatim", "1", say("原样", "Verbatim"));
            self.switch(frame, "regex", "1", say("正则", "Regex"));
            if let Some(near) = frame.params.get("near") {
                self.switch(
                    frame,
                    "near",
                    near,
                    &format!("{} {near}", say("附近有", "Near")),
                );
            }
        }
        if statistic == Statistic::Collocates || takes("near") && frame.params.get("near").is_some()
        {
            self.menu(
                frame,
                "window",
                say("窗口", "Window"),
                [("1", "1"), ("2", "2"), ("3", "3"), ("", "5"), ("10", "10")],
            );
        }
        if takes("ngram") {
            self.menu(
                frame,
                "ngram",
                say("连续", "Run of"),
                [("", "1"), ("2", "2"), ("3", "3"), ("4", "4")],
            );
            self.switch(frame, "characters", "1", say("按字", "Characters"));
        }
        if takes("min_length") {
            self.menu(
                frame,
                "min_length",
                say("最短", "Shortest"),
                [("", "1"), ("2", "2"), ("3", "3"), ("4", "4")],
            );
            self.switch(
                frame,
                "stop_words",
                "zh",
                say("去掉虚词", "No function words"),
            );
        }
        if takes("min_count") {
            self.menu(
                frame,
                "min_count",
                say("至少出现", "At least"),
                [("", "–"), ("5", "5"), ("20", "20"), ("100", "100")],
            );
        }
    }

    /// A value in the address that the menu lacks is added, so that sending the form keeps it.
    fn menu<'c>(
        &mut self,
        frame: &Frame<'_>,
        name: &'static str,
        label: &str,
        choices: impl IntoIterator<Item = (&'c str, &'c str)>,
    ) {
        let given = frame.params.get(name).unwrap_or_default();
        let choice = |(value, label): (&str, &str)| (value.into(), label.into(), value == given);
        let mut choices: Vec<(String, String, bool)> = choices.into_iter().map(choice).collect();
        if !given.is_empty() && choices.iter().all(|choice| !choice.2) {
            choices.push(choice((given, given)));
        }
        let label = label.into();
        self.menus.extend((!choices.is_empty()).then_some(Menu {
            name,
            label,
            choices,
        }));
    }

    fn switch(&mut self, frame: &Frame<'_>, name: &'static str, value: &'a str, label: &str) {
        let is_on = frame.params.all(name).any(|given| given == value);
        self.switches.push(Switch {
            name,
            value,
            label: label.into(),
            is_on,
        });
    }

    /// A menu for each field, and a switch for each filter in force that no menu shows.
    fn filters(&mut self, frame: &Frame<'a>, name: &'static str, values: &[(String, Vec<String>)]) {
        let (prefix, any) = match name {
            "filter" => ("", frame.say("全部", "all")),
            _ => (frame.say("对照：", "Against: "), "–"),
        };
        let mut unshown: Vec<&str> = frame.params.all(name).collect();
        for (field, values) in values {
            let filters = values
                .iter()
                .map(|value| (format!("{field}= {value}"), value.clone(), false));
            let mut choices: Vec<_> = [(String::new(), any.into(), false)]
                .into_iter()
                .chain(filters)
                .collect();
            let is_given = |filter: &str, given: &str| {
                [filter, &filter.replacen("= ", "=", 1)].contains(&given)
            };
            for choice in &mut choices {
                if let Some(at) = unshown.iter().position(|given| is_given(&choice.0, given)) {
                    choice.2 = true;
                    unshown.remove(at);
                    break;
                }
            }
            self.menus.push(Menu {
                name,
                label: format!("{prefix}{field}"),
                choices,
            });
        }
        for filter in unshown {
            self.switch(frame, name, filter, &format!("{prefix}{filter}"));
        }
    }
}

/// What a trend can be counted by, dates first.
pub(super) fn groupings(index: &Index) -> impl Iterator<Item = String> {
    let of_kind = |kind| {
        index
            .schema()
            .iter()
            .filter(move |field| field.kind == kind)
            .map(|field| field.name.clone())
    };
    let dates = of_kind(FieldKind::Date).flat_map(|name| [name.clone(), format!("{name}:month")]);
    dates
        .chain(of_kind(FieldKind::Keyword))
        .chain(of_kind(FieldKind::Number))
}

/// The first few fields, each with its commonest values in their own order.
fn common_values(frame: &Frame<'_>, index: &Index) -> Result<Vec<(String, Vec<String>)>, Problem> {
    let mut options = SearchOptions::default();
    options.facets = index
        .schema()
        .iter()
        .take(MOST_FIELDS)
        .map(|field| field.name.clone())
        .collect();
    if options.facets.is_empty() {
        return Ok(Vec::new());
    }
    (options.limit, options.facet_limit, options.snippets) = (1, MOST_VALUES, false);
    options.cancel = frame.cancel.clone();
    let facets = index.search("", &options)?.facets;
    let fields = facets.iter().map(|(name, counts)| {
        let mut values: Vec<_> = counts.iter().map(|count| &count.value).collect();
        values.sort_by_cached_key(|value| {
            let mut own = Vec::new();
            value.for_each_key(|key| own = key.to_vec());
            own
        });
        (
            name.to_owned(),
            values.into_iter().map(show::value).collect(),
        )
    });
    Ok(fields.collect())
}
