//! The report's tables and sentences about rankings, shared by the terminal and the page.

use super::sections::{Section, by_analyzer, with_tests};
use super::table::Table;
use super::{grouped, score};
use crate::compare::{Cause, CauseKind, Diagnosis, JudgedSet, LostQuery, Report};
use crate::language::{Language, say};
use crate::retrieval::{Measure, RetrievalScores};
use crate::significance::Difference;
use crate::words::shortened;

/// A table for each judged set, after one of their means if there are several.
pub(super) fn retrieval(report: &Report) -> Vec<Section> {
    let language = report.language;
    let mut sections = Vec::new();
    if let sets @ 2.. = report.judged.len() {
        let rows = report.analyzers.iter().filter_map(|analyzer| {
            Some((
                analyzer.retrieval.as_ref()?,
                analyzer.significance.retrieval.as_ref(),
            ))
        });
        let name = say!(language, "{sets} sets", "{sets} 个测试集");
        sections.push(scores(&name, &rows.collect::<Vec<_>>(), language));
    }
    for set in &report.judged {
        let rows: Vec<_> = set
            .scores
            .iter()
            .map(|scores| (scores, scores.significance.as_ref()))
            .collect();
        sections.push(scores(&set.name, &rows, language));
    }
    if let Some(last) = sections.last_mut() {
        last.note = say!(
            language,
            "Means over the queries that have a relevant document. judged@10 is the share of the top 10 that has a grade; the rest counts as not relevant. p is from a paired randomization test, corrected for the number of analyzers.",
            "对有相关文档的查询取平均。judged@10 是前 10 条结果中已标注的比例，其余按不相关计。p 来自配对随机化检验，已按分析器个数校正。"
        );
    }
    sections
}

fn scores(
    name: &str,
    rows: &[(&RetrievalScores, Option<&Difference>)],
    language: Language,
) -> Section {
    let measures = [
        Measure::JUDGED,
        Measure::MRR,
        Measure::RECALL,
        Measure::NDCG,
    ];
    let labels = measures.map(Measure::label);
    let header: Vec<&str> = [language.pick("analyzer", "分析器")]
        .into_iter()
        .chain(labels.iter().map(|it| &**it))
        .collect();
    let cells = rows.iter().map(|(scores, _)| {
        [scores.analyzer.clone()]
            .into_iter()
            .chain(measures.map(|it| score(scores.mean(it))))
            .collect()
    });
    let queries = grouped(rows.first().map_or(0, |(scores, _)| scores.queries));
    Section {
        heading: say!(
            language,
            "Ranking, {queries} judged queries: {name}",
            "排序，{queries} 条已标注查询：{name}"
        ),
        note: String::new(),
        table: with_tests(
            Table::new(1, &header, cells),
            rows.iter().map(|(_, test)| *test),
            language,
        ),
    }
}

pub(super) fn no_hit(report: &Report) -> Option<Section> {
    let (log, language) = (report.log.as_ref()?, report.language);
    let header = language.pick(
        ["commonest with no hit", "queries", "share of searches"],
        ["最常见的无结果查询", "查询数", "占搜索次数"],
    );
    let mut table = by_analyzer(report, &header, |analyzer| {
        let no_hit = analyzer.no_hit.as_ref()?;
        let commonest = shortened(&language.list(no_hit.commonest.iter().take(3)), 18);
        Some(vec![
            commonest,
            grouped(no_hit.queries),
            format!("{:.1}%", 100.0 * no_hit.share),
        ])
    })?;
    table.text_columns = 2;
    let (queries, searches) = (grouped(log.queries), grouped(log.searches));
    let mut note = say!(
        language,
        "Every query is run as plain words and weighs as much as its count.",
        "每条查询都按普通词语检索，并按次数加权。"
    );
    if report.sample.sampled {
        note += language.pick(
            " Only the sample was searched: with --sample all, fewer would find nothing.",
            "只检索了样本；用 --sample all 时无结果的查询会更少。",
        );
    }
    Some(Section {
        heading: say!(
            language,
            "No hit, among {queries} queries ({searches} searches)",
            "无结果的查询，共 {queries} 条查询（{searches} 次搜索）"
        ),
        note,
        table,
    })
}

pub(super) fn overlap(report: &Report) -> Option<Section> {
    let language = report.language;
    let rows = report.overlap.iter().map(|pair| {
        vec![
            format!("{}, {}", pair.a, pair.b),
            score(pair.overlap_at_10),
            score(pair.rbo),
        ]
    });
    (!report.overlap.is_empty()).then(|| Section {
        heading: say!(language, "How alike they rank the log", "各分析器对日志的排序有多相似"),
        note: say!(language,
            "The share of the top 10 that both have, and their rank-biased overlap, in which the first places weigh most. Neither says which is better.",
            "前 10 条结果的重合比例，以及越靠前权重越大的 RBO。两者都不说明谁更好。"),
        table: Table::new(1, &[language.pick("analyzers", "分析器"), "overlap@10", "RBO"], rows),
    })
}

pub(super) fn divergent_heading(language: Language) -> &'static str {
    language.pick(
        "The queries that they rank most differently",
        "排序分歧最大的查询",
    )
}

pub(super) fn wins(set: &JudgedSet, language: Language) -> Option<Section> {
    let rows = set.diagnoses.iter().map(|it| {
        let counts = [it.wins, it.ties, it.losses].map(grouped);
        [it.analyzer.clone(), it.against.clone()]
            .into_iter()
            .chain(counts)
            .collect()
    });
    let header = language.pick(
        ["analyzer", "against", "wins", "ties", "losses"],
        ["分析器", "对手", "胜", "平", "负"],
    );
    let name = &set.name;
    (!set.diagnoses.is_empty()).then(|| Section {
        heading: say!(language, "Query by query: {name}", "逐条查询的胜负：{name}"),
        note: say!(
            language,
            "By nDCG@10, against the best of the others.",
            "按 nDCG@10，与其余分析器中最好的相比。"
        ),
        table: Table::new(2, &header, rows),
    })
}

/// The words that cost most, under the heading of the whole diagnosis.
pub(super) fn costly_words(diagnosis: &Diagnosis, most_rows: usize, language: Language) -> Section {
    let rows = diagnosis.costly_words.iter().take(most_rows).map(|word| {
        let forms = shortened(&language.list(&word.document_has), 20);
        vec![
            shortened(&word.word, 12),
            forms,
            grouped(word.queries),
            format!("{:.4}", word.cost),
        ]
    });
    let header = language.pick(
        ["the query has", "the document has", "queries", "cost"],
        ["查询中是", "文档中是", "查询数", "损失"],
    );
    let (name, against) = (&diagnosis.analyzer, &diagnosis.against);
    let note = say!(
        language,
        "The words that cost {name} most, in mean nDCG@10. Each lost query's loss is shared among what only {against} matched.",
        "让 {name} 损失最多的词，以平均 nDCG@10 计。每条落败查询的损失由只有 {against} 匹配到的词分摊。"
    );
    Section {
        heading: say!(
            language,
            "Where {name} loses to {against}",
            "{name} 输给 {against} 之处"
        ),
        note: if diagnosis.costly_words.is_empty() {
            String::new()
        } else {
            note
        },
        table: Table::new(2, &header, rows),
    }
}

/// Where the relevant document stands in both rankings.
pub(super) fn fall(lost: &LostQuery, language: Language) -> String {
    let [ours, theirs] = lost.ranks.map(|rank| match rank {
        Some(rank) => say!(language, "at rank {rank}", "排第 {rank}"),
        None => say!(language, "out of the top 100", "不在前 100"),
    });
    let [loser, winner] = lost.rankings.each_ref().map(|ranking| &ranking.analyzer);
    let (label, id) = (&lost.document.label, &lost.document.id);
    say!(
        language,
        "The relevant {label} ({id}) is {ours} with {loser}, and {theirs} with {winner}.",
        "相关文档“{label}”（{id}）在 {loser} 中{ours}，在 {winner} 中{theirs}。"
    )
}

pub(super) fn causes(lost: &LostQuery, language: Language) -> Vec<String> {
    let sentence = |Cause {
                        kind,
                        query_has,
                        document_has,
                        ..
                    }: &Cause| match kind {
        CauseKind::LeftOut => say!(
            language,
            "{query_has} is left out of the query.",
            "查询中的“{query_has}”被去掉了。"
        ),
        CauseKind::OnlyCharacters => say!(
            language,
            "{query_has} matches only character by character.",
            "“{query_has}”只能逐字匹配。"
        ),
        _ => say!(
            language,
            "The query has {query_has} where the document has {document_has}.",
            "查询中是“{query_has}”，文档中却是“{document_has}”。"
        ),
    };
    match &lost.causes[..] {
        [] => vec![say!(
            language,
            "It misses nothing that the other matches there, but weighs other documents higher.",
            "对手匹配到的内容它都匹配到了，只是给其他文档的分数更高。"
        )],
        causes => causes.iter().map(sentence).collect(),
    }
}
