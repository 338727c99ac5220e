//! Results as text for a terminal. No control character of the corpus reaches it.

use std::fmt::{self, Display, Formatter};

use unicode_width::UnicodeWidthStr;

use super::sections::{self, Section};
use super::table::Table;
use super::token_rows::{Block, blocks};
use super::{grouped, visible};
use crate::compare::{Alignment, Example, Report};
use crate::retrieval::RetrievalScores;
use crate::segmentation::SegmentationScores;

const LINE_WIDTH: usize = 80;
const CHARACTERS_PER_LINE: usize = 16;
const ROWS_SHOWN: usize = 5;

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", sections::corpus_line(self))?;
        let figures = [
            sections::cost,
            sections::findability,
            sections::findability_by_kind,
        ];
        figures
            .iter()
            .filter_map(|section| section(self))
            .try_for_each(|section| section.fmt(f))?;
        examples(f, self)?;
        let disagreements = self
            .agreement
            .iter()
            .map(|agreement| sections::agreement(agreement, ROWS_SHOWN));
        let rest = [
            sections::suggestions(self, ROWS_SHOWN),
            sections::segmentation(self),
            sections::retrieval(self),
        ];
        disagreements
            .chain(rest.into_iter().flatten())
            .try_for_each(|section| section.fmt(f))?;
        writeln!(f, "\nVerdict")?;
        paragraph(f, "  ", &self.verdict.summary)?;
        self.verdict
            .details
            .iter()
            .try_for_each(|detail| paragraph(f, "  - ", detail))
    }
}

impl Display for Section {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "\n{}", visible(&self.heading))?;
        if !self.table.rows.is_empty() {
            writeln!(f, "{}", self.table)?;
        }
        paragraph(f, "  ", &self.note)
    }
}

/// Wraps `text`; lines after the first are indented as wide as `prefix`.
fn paragraph(f: &mut Formatter<'_>, prefix: &str, text: &str) -> fmt::Result {
    let mut line = prefix.to_owned();
    for word in visible(text).split(' ') {
        if line.len() > prefix.len() && line.width() + word.width() > LINE_WIDTH {
            writeln!(f, "{}", line.trim_end())?;
            line = " ".repeat(prefix.len());
        }
        line.extend([word, " "]);
    }
    writeln!(f, "{}", line.trim_end())
}

/// One missed and one false hit for each analyzer; the page and the JSON have more.
fn examples(f: &mut Formatter<'_>, report: &Report) -> fmt::Result {
    let mut heading = Some("\nExamples of missed and false hits\n");
    for analyzer in &report.analyzers {
        let Some(found) = &analyzer.findability else {
            continue;
        };
        for (verb, example) in [
            ("misses", found.missed.first()),
            ("wrongly finds", found.false_hits.first()),
        ] {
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
            let terms = format!(
                "searched [{}], indexed [{}]",
                query_terms.join(" "),
                document_terms.join(" ")
            );
            write!(f, "{}", heading.take().unwrap_or_default())?;
            writeln!(
                f,
                "  {}",
                visible(&format!("{} {verb} {query} in {place}", analyzer.name))
            )?;
            writeln!(f, "      {}", visible(&terms))?;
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

fn figures(f: &mut Formatter<'_>, figures: &[(&str, Option<f64>)]) -> fmt::Result {
    figures.iter().try_for_each(|(name, value)| {
        value.map_or(Ok(()), |value| writeln!(f, "{name:<12}{value:.4}"))
    })
}

impl Display for SegmentationScores {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let overlap = self.f1.is_none();
        figures(
            f,
            &[
                ("precision", self.precision),
                ("recall", self.recall),
                ("F1", self.f1),
                ("coverage", overlap.then_some(self.coverage)),
                ("OOV rate", self.oov_rate),
                ("OOV recall", self.oov_recall),
                ("IV recall", self.iv_recall),
            ],
        )?;
        let [gold, predicted, sentences] =
            [self.gold_words, self.predicted_words, self.sentences].map(grouped);
        writeln!(
            f,
            "words       {gold} gold, {predicted} predicted\nsentences   {sentences}"
        )?;
        if overlap {
            writeln!(
                f,
                "\nThe tokens overlap, so there is no F1. Coverage is the share of gold words emitted."
            )?;
        }
        if self.errors.is_empty() {
            return Ok(());
        }
        let rows = self.errors.iter().map(|error| {
            let shown = |words| crate::words::shortened(words, 24);
            let predicted = if overlap {
                "(not emitted)"
            } else {
                &error.predicted
            };
            vec![
                shown(&error.gold),
                shown(predicted),
                grouped(error.count),
                error.line.to_string(),
            ]
        });
        write!(
            f,
            "\nCommonest errors\n{}",
            Table::new(2, &["gold", "predicted", "times", "first line"], rows)
        )
    }
}

impl Display for crate::ExtractionScores {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        figures(
            f,
            &[
                ("precision", Some(self.precision)),
                ("recall", Some(self.recall)),
                ("F1", Some(self.f1)),
            ],
        )?;
        writeln!(f, "pages       {}", grouped(self.pages))
    }
}

impl Display for RetrievalScores {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        figures(
            f,
            &[
                ("nDCG@10", Some(self.ndcg_at_10)),
                ("MRR@10", Some(self.mrr_at_10)),
                ("recall@100", Some(self.recall_at_100)),
            ],
        )?;
        writeln!(
            f,
            "queries     {} ({} with no result)",
            grouped(self.queries),
            grouped(self.unanswered)
        )
    }
}
