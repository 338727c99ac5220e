//! The report's tables and notes that need no ranking, shared by the terminal and the page.

use super::table::Table;
use super::{grouped, score, size, tested};
use crate::compare::{Agreement, AnalyzerReport, QueryKind, Report};
use crate::language::{Language, say};
use crate::significance::Difference;

pub(super) struct Section {
    pub heading: String,
    pub note: String,
    pub table: Table,
}

pub(super) fn corpus_line(report: &Report) -> String {
    let (sample, language) = (&report.sample, report.language);
    let documents = |count: usize, bytes: usize| {
        let (plural, count, size) = (
            if count == 1 { "" } else { "s" },
            grouped(count),
            size(bytes as f64),
        );
        say!(
            language,
            "{count} document{plural} ({size})",
            "{count} 篇文档（{size}）"
        )
    };
    let compared = documents(sample.documents, sample.bytes);
    let mut line = if sample.sampled {
        let (corpus, seed) = (
            documents(sample.corpus_documents, sample.corpus_bytes),
            sample.seed,
        );
        say!(
            language,
            "A random sample of {compared} from {corpus}, seed {seed}.",
            "从 {corpus}中随机抽取 {compared}，种子为 {seed}。"
        )
    } else {
        say!(
            language,
            "The whole corpus: {compared}.",
            "全部语料：{compared}。"
        )
    };
    if sample.skipped > 0 {
        let skipped = grouped(sample.skipped);
        line += &say!(
            language,
            " Files or records skipped: {skipped}.",
            "跳过的文件或记录：{skipped}。"
        );
    }
    line
}

/// Each kind of input that has a name, after its label.
pub(super) fn inputs(report: &Report) -> Vec<(&'static str, String)> {
    let (inputs, language) = (&report.inputs, report.language);
    let dictionaries = match &inputs.dictionaries[..] {
        [] => say!(language, "only the built-in ones", "仅内置词典"),
        files => language.list(files),
    };
    let named = [
        (
            language.pick("Corpus", "语料"),
            language.list(&inputs.corpus),
        ),
        (
            language.pick("Queries", "查询"),
            language.list(&inputs.queries),
        ),
        (
            language.pick("Labels", "标注"),
            language.list(&inputs.labels),
        ),
        (language.pick("Dictionaries", "词典"), dictionaries),
        (language.pick("Command", "命令"), inputs.command.clone()),
    ];
    named
        .into_iter()
        .filter(|(_, names)| !names.is_empty())
        .collect()
}

/// A row for each analyzer, or `None` if they lack the figures.
pub(super) fn by_analyzer(
    report: &Report,
    header: &[&str],
    cells: impl Fn(&AnalyzerReport) -> Option<Vec<String>>,
) -> Option<Table> {
    let row =
        |analyzer: &AnalyzerReport| Some([vec![analyzer.name.clone()], cells(analyzer)?].concat());
    let rows = report
        .analyzers
        .iter()
        .map(row)
        .collect::<Option<Vec<_>>>()?;
    Some(Table::new(
        1,
        &[&[report.language.pick("analyzer", "分析器")], header].concat(),
        rows,
    ))
}

/// Adds a last column, for the test of the figure before it, if there is any test.
pub(super) fn with_tests<'a>(
    table: Table,
    tests: impl Iterator<Item = Option<&'a Difference>> + Clone,
    language: Language,
) -> Table {
    match tests.clone().flatten().next() {
        Some(Difference { against, .. }) => table.with_column(
            &say!(language, "vs {against}", "对比 {against}"),
            tests.map(tested),
        ),
        None => table,
    }
}

pub(super) fn cost(report: &Report) -> Option<Section> {
    let language = report.language;
    let header = language.pick(
        ["tokens", "vocabulary", "MB/s", "index", "build"],
        ["词元数", "词表大小", "MB/s", "索引", "建索引"],
    );
    let table = by_analyzer(report, &header, |AnalyzerReport { cost, .. }| {
        let decimals = if cost.mb_per_second < 10.0 { 2 } else { 0 };
        Some(vec![
            grouped(cost.tokens),
            grouped(cost.vocabulary),
            format!("{:.decimals$}", cost.mb_per_second),
            size(cost.index_bytes as f64),
            format!("{:.2} s", cost.build_seconds),
        ])
    })?;
    Some(Section {
        heading: say!(language, "Cost", "代价"),
        note: say!(
            language,
            "Tokenizing is timed on one thread. The index is a real one, built on all cores; its size leaves out stored text and dictionaries.",
            "切分速度按单线程计。索引是用全部核心实际建成的，大小不含原文和词典。"
        ),
        table,
    })
}

pub(super) fn findability(report: &Report) -> Option<Section> {
    let language = report.language;
    let header = language.pick(["recall", "precision", "F1"], ["召回率", "准确率", "F1"]);
    let table = by_analyzer(report, &header, |analyzer| {
        let found = &analyzer.findability.as_ref()?.overall;
        Some(vec![
            score(found.recall),
            score(found.precision),
            score(found.f1),
        ])
    })?;
    let [scored, absent] = [report.queries.scored, report.queries.absent].map(grouped);
    let mut note = report.queries.method.clone();
    if report.queries.absent > 0 {
        note += &say!(
            language,
            " Queries left out of this table because they do not occur: {absent}.",
            "未在文本中出现、不计入此表的查询：{absent} 条。"
        );
    }
    let tests = report
        .analyzers
        .iter()
        .map(|it| it.significance.findability.as_ref());
    Some(Section {
        heading: say!(
            language,
            "Findability, {scored} queries",
            "可查性，{scored} 条查询"
        ),
        note,
        table: with_tests(table, tests, language),
    })
}

pub(super) fn findability_by_kind(report: &Report) -> Option<Section> {
    let (kinds, language) = (
        &report.analyzers.first()?.findability.as_ref()?.by_kind,
        report.language,
    );
    let header: Vec<&str> = kinds.iter().map(|kind| kind.kind.label(language)).collect();
    let table = by_analyzer(report, &header, |analyzer| {
        let kinds = analyzer
            .findability
            .as_ref()?
            .by_kind
            .iter()
            .map(|kind| &kind.scores);
        Some(
            kinds
                .map(|it| format!("{} / {:>5}", score(it.recall), score(it.precision)))
                .collect(),
        )
    })?;
    let counts = language.list(
        kinds
            .iter()
            .map(|it| format!("{} {}", it.scores.queries, it.kind.label(language))),
    );
    let has_mixed = kinds.iter().any(|kind| kind.kind == QueryKind::Mixed);
    let mixed = if has_mixed {
        language.pick(" (with Latin letters or digits)", "（含字母或数字）")
    } else {
        ""
    };
    Some(Section {
        heading: say!(
            language,
            "Recall / precision by kind of query",
            "各类查询的召回率 / 准确率"
        ),
        note: say!(
            language,
            "Queries: {counts}{mixed}.",
            "查询数：{counts}{mixed}。"
        ),
        table,
    })
}

pub(super) fn segmentation(report: &Report) -> Option<Section> {
    let (first, language) = (
        report.analyzers.first()?.segmentation.as_ref()?,
        report.language,
    );
    let mut header = language
        .pick(
            ["gold words emitted", "precision", "F1"],
            ["切出的标准词", "准确率", "F1"],
        )
        .to_vec();
    let has_words = first.oov_rate.is_some();
    if has_words {
        header.splice(
            1..1,
            language.pick(["OOV recall", "IV recall"], ["未登录词召回", "登录词召回"]),
        );
    }
    let table = by_analyzer(report, &header, |analyzer| {
        let scores = analyzer.segmentation.as_ref()?;
        let by_words = [scores.oov_recall, scores.iv_recall]
            .into_iter()
            .filter(|_| has_words);
        let figures = [Some(scores.coverage)]
            .into_iter()
            .chain(by_words)
            .chain([scores.precision, scores.f1]);
        Some(figures.map(score).collect())
    })?;
    let words = grouped(first.gold_words);
    let tests = report
        .analyzers
        .iter()
        .map(|it| it.significance.segmentation.as_ref());
    Some(Section {
        heading: say!(
            language,
            "Segmentation, {words} gold words",
            "分词，{words} 个标准词"
        ),
        note: say!(
            language,
            "For a segmenter, the share of gold words emitted is its recall. An analyzer whose tokens overlap has no precision or F1.",
            "对分词器来说，切出的标准词比例就是召回率。词元互相重叠的分析器没有准确率和 F1。"
        ),
        table: with_tests(table, tests, language),
    })
}

pub(super) fn segmentation_errors(report: &Report) -> Option<Section> {
    let language = report.language;
    let rows = report.analyzers.iter().filter_map(|analyzer| {
        let scores = analyzer
            .segmentation
            .as_ref()
            .filter(|scores| scores.f1.is_some())?;
        let error = |error: &crate::SegmentationError| {
            crate::words::shortened(&format!("{} → {}", error.gold, error.predicted), 20)
        };
        let mut row = vec![
            analyzer.name.clone(),
            scores.errors.first().map_or("-".into(), error),
        ];
        row.extend(scores.error_kinds.0.iter().map(|(_, count)| grouped(count)));
        Some(row)
    });
    let header = language.pick(
        ["analyzer", "commonest", "split", "merged", "crossing"],
        ["分析器", "最常见", "切碎", "粘连", "交叉"],
    );
    let table = Table::new(2, &header, rows);
    (!table.rows.is_empty()).then(|| Section {
        heading: say!(language, "Segmentation errors", "分词错误"),
        note: say!(language,
            "A gold word is split, several are merged, or the cuts cross. `zici eval segmentation --errors FILE` lists every one.",
            "切碎指一个标准词被切开，粘连指几个被连成一个，交叉指切分点互相错开。`zici eval segmentation --errors FILE` 可列出全部错误。"),
        table,
    })
}

pub(super) fn agreement(agreement: &Agreement, most_rows: usize, language: Language) -> Section {
    let [first, second] = &agreement.analyzers;
    let rows = agreement
        .differences
        .iter()
        .take(most_rows)
        .map(|difference| {
            let ([first, second], excerpt) = (difference.cuts.clone(), &difference.excerpt);
            let context = format!("{}【{}】{}", excerpt.before, excerpt.text, excerpt.after);
            vec![first, second, context, grouped(difference.count)]
        });
    let percent = 100.0 * agreement.boundary_agreement;
    let mut note = say!(
        language,
        "They agree on {percent:.1}% of the word boundaries that are not beside a space or punctuation, in up to 2 MB of the text.",
        "在至多 2 MB 文本中，不挨着空格或标点的词边界有 {percent:.1}% 一致。"
    );
    if agreement.analyzers.iter().any(|name| name == "whitespace") {
        note += language.pick(
            " whitespace cuts only at spaces: to learn more, compare two segmenters or two dictionaries.",
            "whitespace 只在空格处切分；比较两个分词器或两部词典更有参考价值。",
        );
    }
    let [context, times] = language.pick(["in context", "times"], ["上下文", "次数"]);
    Section {
        heading: say!(
            language,
            "Where {first} and {second} disagree",
            "{first} 与 {second} 切分不同之处"
        ),
        note,
        table: Table::new(3, &[first, second, context, times], rows),
    }
}

pub(super) fn suggestions(report: &Report, most_rows: usize) -> Option<Section> {
    let (words, language) = (&report.suggested_words, report.language);
    let rows = words
        .iter()
        .take(most_rows)
        .map(|word| vec![word.word.clone(), word.cut.clone(), grouped(word.count)]);
    let count = words.len();
    (count > 0).then(|| Section {
        heading: say!(language, "Words that jieba's dictionary lacks", "jieba 词典中没有的词"),
        note: say!(language,
            "--suggest-dict FILE writes these as a user dictionary ({count} in all). zici new-words gives the evidence for each.",
            "--suggest-dict FILE 可把它们写成用户词典（共 {count} 个）。zici new-words 可给出每个词的依据。"),
        table: Table::new(2, &language.pick(["string", "cut as", "times"], ["字串", "切分结果", "次数"]), rows),
    })
}

pub(super) fn usage(report: &Report) -> Option<Section> {
    let (name, language) = (report.verdict.recommended.as_ref()?, report.language);
    let rows = (report.usage.iter()).map(|usage| vec![usage.engine.to_owned(), usage.code.clone()]);
    let mut note = language
        .pick("See docs/plugins.md.", "详见 docs/plugins.md。")
        .to_owned();
    if report.usage.first()?.code.ends_with(".toml") {
        note += language.pick(
            " YOURS.toml defines this analyzer, with its word lists.",
            "YOURS.toml 是该分析器及其词表的定义文件。",
        );
    }
    Some(Section {
        heading: say!(language, "Using {name}", "使用 {name}"),
        note,
        table: Table::new(2, &language.pick(["in", "write"], ["引擎", "写法"]), rows),
    })
}
