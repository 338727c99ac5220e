//! Results as text for a terminal. No control character of the corpus reaches it.

use std::fmt::{self, Display, Formatter};

use unicode_width::UnicodeWidthStr;

use super::sections::{self, Section};
use super::token_rows::{Block, blocks};
use super::{grouped, ranking_sections, visible};
use crate::compare::{Alignment, Example, JudgedSet, Ranking, Report};
use crate::language::{Language, say};
use crate::words::shortened;

const LINE_WIDTH: usize = 80;
const CHARACTERS_PER_LINE: usize = 16;
const ROWS_SHOWN: usize = 5;
/// The page and the JSON have more queries, hits and examples.
const QUERIES_SHOWN: usize = 3;
const HITS_SHOWN: usize = 3;

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let language = self.language;
        let tables = |f: &mut Formatter<'_>, all: &[fn(&Self) -> Option<Section>]| {
            all.iter()
                .filter_map(|of| of(self))
                .try_for_each(|section| section.fmt(f))
        };
        writeln!(f, "{}", sections::corpus_line(self))?;
        for (label, names) in sections::inputs(self) {
            writeln!(f, "  {label}: {}", visible(&names))?;
        }
        tables(
            f,
            &[
                sections::cost,
                sections::findability,
                sections::findability_by_kind,
            ],
        )?;
        examples(f, self)?;
        for pair in &self.agreement {
            sections::agreement(pair, ROWS_SHOWN, language).fmt(f)?;
        }
        sections::suggestions(self, ROWS_SHOWN).map_or(Ok(()), |section| section.fmt(f))?;
        tables(f, &[ranking_sections::no_hit, ranking_sections::overlap])?;
        divergent(f, self)?;
        tables(f, &[sections::segmentation, sections::segmentation_errors])?;
        self.judged
            .iter()
            .try_for_each(|set| diagnoses(f, set, language))?;
        ranking_sections::retrieval(self)
            .iter()
            .try_for_each(|section| section.fmt(f))?;
        writeln!(f, "\n{}", language.pick("Verdict", "结论"))?;
        paragraph(f, "  ", &self.verdict.summary)?;
        self.verdict
            .details
            .iter()
            .try_for_each(|detail| paragraph(f, "  - ", detail))?;
        sections::usage(self).map_or(Ok(()), |section| section.fmt(f))
    }
}

impl Display for Section {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "\n{}", visible(&self.heading))?;
        if !self.table.rows.is_empty() {
            write!(f, "{}", self.table)?;
        }
        if self.note.is_empty() {
            return Ok(());
        }
        writeln!(f)?;
        paragraph(f, "  ", &self.note)
    }
}

/// Wraps `text` after spaces and Chinese punctuation; later lines are indented as wide as `prefix`.
pub(super) fn paragraph(f: &mut Formatter<'_>, prefix: &str, text: &str) -> fmt::Result {
    let mut line = prefix.to_owned();
    for word in visible(text).split_inclusive([' ', '，', '。', '；', '、', '：']) {
        if line.len() > prefix.len() && line.width() + word.trim_end().width() > LINE_WIDTH {
            writeln!(f, "{}", line.trim_end())?;
            line = " ".repeat(prefix.len());
        }
        line += word;
    }
    writeln!(f, "{}", line.trim_end())
}

fn divergent(f: &mut Formatter<'_>, report: &Report) -> fmt::Result {
    let Some(log) = report.log.as_ref().filter(|log| !log.divergent.is_empty()) else {
        return Ok(());
    };
    writeln!(
        f,
        "\n{}",
        ranking_sections::divergent_heading(report.language)
    )?;
    for query in log.divergent.iter().take(QUERIES_SHOWN) {
        paragraph(
            f,
            "  ",
            &format!("{} (×{})", query.query, grouped(query.count)),
        )?;
        query
            .rankings
            .iter()
            .try_for_each(|of| ranking(f, of, report.language))?;
    }
    Ok(())
}

fn ranking(f: &mut Formatter<'_>, ranking: &Ranking, language: Language) -> fmt::Result {
    let (name, terms) = (
        &ranking.analyzer,
        shortened(&ranking.query_terms.join(" "), 40),
    );
    writeln!(f, "    {}", visible(&format!("{name} [{terms}]")))?;
    for (rank, hit) in (1..).zip(&ranking.hits).take(HITS_SHOWN) {
        let grade = hit.grade.map_or(String::new(), |grade| {
            say!(language, ", grade {grade}", "，等级 {grade}")
        });
        writeln!(
            f,
            "      {rank}. {}",
            visible(&format!("{} ({}{grade})", hit.label, hit.id))
        )?;
    }
    if ranking.hits.is_empty() {
        writeln!(f, "      {}", language.pick("no hit", "无结果"))?;
    }
    Ok(())
}

/// For each analyzer that is behind on the whole, its costliest words and its worst query.
fn diagnoses(f: &mut Formatter<'_>, set: &JudgedSet, language: Language) -> fmt::Result {
    for diagnosis in set.diagnoses.iter().filter(|it| it.losses >= it.wins) {
        let Some(lost) = diagnosis.worst.first() else {
            continue;
        };
        ranking_sections::costly_words(diagnosis, ROWS_SHOWN, language).fmt(f)?;
        let query = &lost.query;
        writeln!(f)?;
        paragraph(
            f,
            "  ",
            &say!(
                language,
                "Its worst query: {query}",
                "输得最多的查询：{query}"
            ),
        )?;
        for (of, terms) in lost.rankings.iter().zip(&lost.document_terms) {
            ranking(f, of, language)?;
            let terms = visible(&shortened(&terms.join(" "), 40));
            writeln!(
                f,
                "      {}",
                say!(language, "the document: [{terms}]", "文档：[{terms}]")
            )?;
        }
        paragraph(f, "    ", &ranking_sections::fall(lost, language))?;
        ranking_sections::causes(lost, language)
            .iter()
            .try_for_each(|cause| paragraph(f, "    ", cause))?;
    }
    ranking_sections::wins(set, language).map_or(Ok(()), |section| section.fmt(f))
}

/// One missed and one false hit for each analyzer.
fn examples(f: &mut Formatter<'_>, report: &Report) -> fmt::Result {
    let language = report.language;
    let mut heading = Some(language.pick(
        "\nExamples of missed and false hits\n",
        "\n漏检与误检的例子\n",
    ));
    for analyzer in &report.analyzers {
        let Some(found) = &analyzer.findability else {
            continue;
        };
        let verbs = language.pick(["misses", "wrongly finds"], ["漏检", "误检"]);
        for (verb, example) in verbs
            .into_iter()
            .zip([found.missed.first(), found.false_hits.first()])
        {
            let Some(Example {
                query,
                query_terms,
                excerpt,
                document_terms,
                ..
            }) = example
            else {
                continue;
            };
            let place = format!(
                "{}【{}】{} ({})",
                excerpt.before, excerpt.text, excerpt.after, excerpt.document
            );
            let (name, searched, indexed) = (
                &analyzer.name,
                query_terms.join(" "),
                document_terms.join(" "),
            );
            let what = say!(
                language,
                "{name} {verb} {query} in {place}",
                "{name} {verb}“{query}”：{place}"
            );
            let terms = say!(
                language,
                "searched [{searched}], indexed [{indexed}]",
                "查询 [{searched}]，索引 [{indexed}]"
            );
            write!(f, "{}", heading.take().unwrap_or_default())?;
            writeln!(f, "  {}\n      {}", visible(&what), visible(&terms))?;
        }
    }
    Ok(())
}

impl Display for Alignment {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let margin = self
            .analyzers
            .iter()
            .map(|analyzer| visible(&analyzer.name).width())
            .max()
            .unwrap_or(0)
            + 2;
        for (number, block) in blocks(self, CHARACTERS_PER_LINE).iter().enumerate() {
            let edges = column_edges(block, margin);
            let mut line = String::new();
            for (character, edge) in block.characters.iter().zip(&edges) {
                place(&mut line, edge + 1, character);
            }
            writeln!(
                f,
                "{}{}",
                if number > 0 { "\n" } else { "" },
                line.trim_end()
            )?;
            for (name, rows) in &block.analyzers {
                let mut line = visible(name);
                for row in rows {
                    for (columns, term) in row {
                        place(&mut line, edges[columns.start], &format!("[{term}"));
                        place(&mut line, edges[columns.end] - 1, "]");
                    }
                    writeln!(f, "{}", std::mem::take(&mut line))?;
                }
            }
        }
        Ok(())
    }
}

/// Where each character's column starts, and where the last ends. A column has room for brackets,
/// and widens for a term that is longer than its characters.
fn column_edges(block: &Block, margin: usize) -> Vec<usize> {
    let mut widths: Vec<usize> = block
        .characters
        .iter()
        .map(|character| character.width() + 2)
        .collect();
    for (columns, term) in block.analyzers.iter().flat_map(|(_, rows)| rows).flatten() {
        let room: usize = widths[columns.clone()].iter().sum();
        widths[columns.end - 1] += (term.width() + 2).saturating_sub(room);
    }
    let mut edges = vec![margin];
    widths
        .iter()
        .for_each(|width| edges.push(edges[edges.len() - 1] + width));
    edges
}

fn place(line: &mut String, column: usize, text: &str) {
    line.extend([&" ".repeat(column.saturating_sub(line.width())), text]);
}
