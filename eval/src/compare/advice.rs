//! Puts a [`Decision`] into words: what to use, what that rests on, and what it costs.

use serde::Serialize;

use super::decision::{Decision, FEWEST_CASES, FEWEST_DOCUMENTS, Ground};
use super::report::Quality;
use super::{AnalyzerReport, Report};
use crate::language::{Language, say};
use crate::render::{grouped, p_value, size};
use crate::retrieval::Measure;
use crate::significance::SMALLEST_THAT_MATTERS;

/// What follows from a report's figures: its verdict.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Advice {
    /// The analyzer to use; `None` when the evidence cannot decide.
    pub recommended: Option<String>,
    /// The figure that was gone by; `None` if there was none.
    pub basis: Option<Quality>,
    /// The advice, and the cost of what it recommends.
    pub summary: String,
    /// What it rests on, how the others compare, and what the figures do not show.
    pub details: Vec<String>,
}

impl Advice {
    /// `is_about_words` says that a gold standard is all there is.
    pub(super) fn new(report: &Report, is_about_words: bool) -> Self {
        let language = report.language;
        let words = Decision::new(Quality::Segmentation, report);
        let search = [Quality::Retrieval, Quality::Findability].into_iter();
        let search = search
            .filter(|_| !is_about_words)
            .find_map(|quality| Decision::new(quality, report));
        let words_aside = words
            .as_ref()
            .filter(|_| !is_about_words)
            .map(|words| for_words(words, report));
        let Some(decision) = words.filter(|_| is_about_words).or(search) else {
            return Self {
                summary: nothing_measured(report, is_about_words),
                details: words_aside.into_iter().collect(),
                ..Self::default()
            };
        };
        let (leader, mut summary) = (decision.leader, headline(&decision, report));
        if decision.recommends() || decision.ground == Ground::Alone {
            summary.extend([language.pick(" ", ""), &cost(leader, report)]);
        }
        let others = report
            .analyzers
            .iter()
            .filter(|other| other.name != leader.name);
        let mut details = vec![basis(&decision, report)];
        details.extend(others.filter_map(|other| standing(other, &decision, language)));
        details.extend(lost_sets(leader, report));
        details.extend(words_aside);
        Self {
            recommended: decision.recommends().then(|| leader.name.clone()),
            basis: Some(decision.quality),
            summary,
            details,
        }
    }
}

fn nothing_measured(report: &Report, is_about_words: bool) -> String {
    let language = report.language;
    if is_about_words {
        say!(
            language,
            "No recommendation: these analyzers' tokens overlap, so none has a segmentation F1. Name a segmenter, such as jieba.",
            "不作推荐：这些分析器的词元互相重叠，没有分词 F1。请加入 jieba 这样的分词器。"
        )
    } else if report.log.is_some() {
        log_not_covered(report)
    } else {
        say!(
            language,
            "No recommendation: there was no query to search for. Give more Chinese text, or your own queries with --queries.",
            "不作推荐：没有可用的查询。请提供更多中文文本，或用 --queries 提供查询。"
        )
    }
}

fn log_not_covered(report: &Report) -> String {
    let [scored, all] = [
        report.queries.scored,
        report.queries.scored + report.queries.absent,
    ]
    .map(grouped);
    let percent = (100.0 * report.queries.coverage).floor();
    say!(
        report.language,
        "No recommendation: only {scored} of the {all} queries ({percent}% of searches) occur literally in the text, and the rest need labels. Make them with `zici pool`.",
        "不作推荐：{all} 条查询中只有 {scored} 条（占搜索次数的 {percent}%）在文本中原样出现，其余需要标注。可用 `zici pool` 制作标注。"
    )
}

fn headline(decision: &Decision, report: &Report) -> String {
    let (language, quality, leader) = (report.language, decision.quality, decision.leader);
    let (name, label, figure) = (
        &leader.name,
        quality.label(language),
        quality.of(leader).unwrap_or(0.0),
    );
    let rivals = language.list(decision.rivals.iter().map(|rival| &rival.name));
    let (cases, unit) = (quality.cases(leader), quality.unit(language));
    match decision.ground {
        Ground::Lead => say!(
            language,
            "Use {name}: it has the best {label}, {figure:.3}.",
            "推荐 {name}：{label} 最高，为 {figure:.3}。"
        ),
        Ground::Other(other) => {
            let other = other.label(language);
            say!(
                language,
                "Use {name}: its {label}, {figure:.3}, cannot be told from that of {rivals}, and its {other} is better.",
                "推荐 {name}：{label} 为 {figure:.3}，与 {rivals} 难分高下，而 {other} 更高。"
            )
        }
        Ground::Size => say!(
            language,
            "Use {name}: its {label}, {figure:.3}, is level with that of {rivals}, and its index is smaller.",
            "推荐 {name}：{label} 为 {figure:.3}，与 {rivals} 持平，而索引更小。"
        ),
        Ground::Default => say!(
            language,
            "Use {name}: its {label}, {figure:.3}, cannot be told from that of {rivals} here, and its kind of tokens ranks best on public judged sets.",
            "推荐 {name}：{label} 为 {figure:.3}，在这里与 {rivals} 难分高下，而这类词元在公开测试集上排序最好。"
        ),
        Ground::Alone => say!(
            language,
            "{name} has {label} {figure:.3}; name more analyzers to compare it with.",
            "{name} 的 {label} 为 {figure:.3}；请再指定其他分析器作比较。"
        ),
        Ground::Level => say!(
            language,
            "No recommendation: {name} has {label} {figure:.3}, which cannot be told from that of {rivals}.",
            "不作推荐：{name} 的 {label} 为 {figure:.3}，与 {rivals} 难分高下。"
        ),
        Ground::Chance => say!(
            language,
            "No recommendation: {name} has the best {label}, {figure:.3}, but its lead over {rivals} could be chance. More {unit} would tell.",
            "不作推荐：{name} 的 {label} 最高，为 {figure:.3}，但对 {rivals} 的领先可能出于偶然，需要更多{unit}。"
        ),
        Ground::FewCases => say!(
            language,
            "No recommendation: {name} has the best {label}, {figure:.3}, but on too few {unit} ({cases}), so it could be chance. Give at least {FEWEST_CASES}.",
            "不作推荐：{name} 的 {label} 最高，为 {figure:.3}，但{unit}太少（{cases}），可能出于偶然。至少需要 {FEWEST_CASES} 个。"
        ),
        Ground::FewDocuments => say!(
            language,
            "No recommendation: {name} has the best {label}, {figure:.3}, but on fewer than {FEWEST_DOCUMENTS} documents, so it could be chance. --lines splits long files into more.",
            "不作推荐：{name} 的 {label} 最高，为 {figure:.3}，但文档不足 {FEWEST_DOCUMENTS} 篇，可能出于偶然。--lines 可把长文件按行拆开。"
        ),
        Ground::LogNotCovered => log_not_covered(report),
    }
}

fn cost(analyzer: &AnalyzerReport, report: &Report) -> String {
    let bytes = |analyzer: &AnalyzerReport| analyzer.cost.index_bytes.max(1) as f64;
    let smallest = report
        .analyzers
        .iter()
        .min_by_key(|other| other.cost.index_bytes);
    let (own, language) = (size(bytes(analyzer)), report.language);
    match smallest.filter(|other| bytes(other) < bytes(analyzer)) {
        Some(other) => {
            let (times, other) = (bytes(analyzer) / bytes(other), &other.name);
            say!(
                language,
                "The cost is an index of {own}, {times:.2} times the size of the smallest, {other}'s.",
                "代价是索引大小 {own}，为最小者 {other} 的 {times:.2} 倍。"
            )
        }
        None => say!(
            language,
            "The cost is an index of {own}, and none here is smaller.",
            "代价是索引大小 {own}，在参比者中最小。"
        ),
    }
}

fn basis(decision: &Decision, report: &Report) -> String {
    let (language, leader) = (report.language, decision.leader);
    let cases = grouped(decision.quality.cases(leader));
    match (decision.quality, &leader.retrieval) {
        (Quality::Retrieval, Some(scores)) => {
            let mut sentence = match report.judged.len() {
                1 => say!(
                    language,
                    "This rests on ranking, for {cases} judged queries.",
                    "依据是 {cases} 条已标注查询的排序。"
                ),
                sets => say!(
                    language,
                    "This rests on ranking, for {cases} judged queries in {sets} sets that weigh the same.",
                    "依据是 {sets} 个等权测试集中 {cases} 条已标注查询的排序。"
                ),
            };
            let (judged, name) = (scores.mean(Measure::JUDGED), &leader.name);
            if judged < Measure::WELL_JUDGED {
                sentence += &say!(
                    language,
                    " Only {judged:.2} of {name}'s top 10 is judged, and the rest counts as not relevant; `zici pool` asks for it.",
                    "{name} 的前 10 条结果只有 {judged:.2} 已标注，其余按不相关计；可用 `zici pool` 补标。"
                );
            }
            sentence
        }
        (Quality::Segmentation, _) => say!(
            language,
            "This rests on the words of {cases} gold sentences. It says nothing of search: for that, give a corpus.",
            "依据是 {cases} 个标准句的分词，与检索效果无关；要比较检索，请提供语料。"
        ),
        _ => say!(
            language,
            "This rests on findability: looking up {cases} strings that occur in the text. Ranking was not measured, so size had no say; for ranking, make labels with `zici pool` or give --beir.",
            "依据是可查性，即查找文本中出现的 {cases} 个字符串。排序未经测量，因此不以索引大小定胜负；要比较排序，请用 `zici pool` 制作标注，或提供 --beir。"
        ),
    }
}

fn standing(other: &AnalyzerReport, decision: &Decision, language: Language) -> Option<String> {
    let (name, figure) = (&other.name, decision.quality.of(other)?);
    let test = decision.quality.test(other, decision.leader)?;
    let p = p_value(test.p_value);
    let caveat = match (
        test.is_significant(),
        test.difference.abs() < SMALLEST_THAT_MATTERS,
    ) {
        (true, false) => p,
        (true, true) => say!(
            language,
            "slightly but surely lower, {p}",
            "差距小但确实存在，{p}"
        ),
        (false, true) => say!(
            language,
            "the difference is too small to matter",
            "差距小到可以忽略"
        ),
        (false, false) => say!(
            language,
            "the difference could be chance, {p}",
            "差距可能出于偶然，{p}"
        ),
    };
    let percent =
        100.0 * other.cost.index_bytes as f64 / decision.leader.cost.index_bytes.max(1) as f64;
    let sentence = say!(
        language,
        "{name} scores {figure:.3} ({caveat}), with {percent:.0}% of the index size.",
        "{name} 为 {figure:.3}（{caveat}），索引大小为其 {percent:.0}%。"
    );
    let misses = misses(other, language).filter(|_| decision.quality == Quality::Findability);
    Some(sentence + &misses.unwrap_or_default())
}

/// The kind of query on which it misses most, if that is a lot.
fn misses(analyzer: &AnalyzerReport, language: Language) -> Option<String> {
    let kinds = analyzer.findability.as_ref()?.by_kind.iter();
    let worst = kinds.min_by(|a, b| a.scores.recall.total_cmp(&b.scores.recall))?;
    let (missed, kind) = (
        (100.0 * (1.0 - worst.scores.recall)).floor(),
        worst.kind.label(language),
    );
    (missed >= 10.0).then(|| {
        say!(
            language,
            " It misses {missed}% of the matches of {kind} queries.",
            "{kind}查询漏掉 {missed}% 的匹配。"
        )
    })
}

/// Where a lead over several sets hides a significant loss on one.
fn lost_sets(leader: &AnalyzerReport, report: &Report) -> Vec<String> {
    let sets = report.judged.iter().filter(|_| report.judged.len() > 1);
    let losses = sets.filter_map(|set| {
        let own = set
            .scores
            .iter()
            .find(|scores| scores.analyzer == leader.name)?;
        let best = set
            .scores
            .iter()
            .max_by(|a, b| a.mean(Measure::NDCG).total_cmp(&b.mean(Measure::NDCG)))?;
        let test = crate::Difference::test(best.by_query(), &own.analyzer, own.by_query());
        let (set, best, gain, p) = (
            &set.name,
            &best.analyzer,
            test.difference,
            p_value(test.p_value),
        );
        test.is_significant().then(|| {
            say!(
                report.language,
                "On {set} alone, {best} is better, by {gain:.3} ({p}).",
                "单看 {set}，{best} 更好，高出 {gain:.3}（{p}）。"
            )
        })
    });
    losses.collect()
}

fn for_words(decision: &Decision, report: &Report) -> String {
    let sentence = headline(decision, report);
    say!(
        report.language,
        "For cutting words alone. {sentence}",
        "单论分词：{sentence}"
    )
}
