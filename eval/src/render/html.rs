//! Results as one web page with no scripts and no links. `maud` escapes all text.

use maud::{Markup, html};

use super::charts::{self, colour};
use super::sections::{self, Section};
use super::token_rows::blocks;
use super::{Page, query_cards, ranking_sections, visible};
use crate::compare::{Alignment, JudgedSet, Report};
use crate::language::Language;

/// As many as a phone has room for.
const CHARACTERS_PER_LINE: usize = 18;
const ROWS_SHOWN: usize = 12;
/// Queries that are shown before the reader asks for more.
const QUERIES_OPEN: usize = 2;

impl Report {
    /// A self-contained page with charts. In a notebook, show it in an `<iframe srcdoc>`, since it
    /// styles its whole document.
    pub fn to_html(&self) -> String {
        let language = self.language;
        let charts = [
            charts::quality_and_size,
            charts::recall_by_kind,
            charts::term_frequencies,
        ];
        let tables = |all: &[fn(&Self) -> Option<Section>]| {
            html! { @for table in all.iter().filter_map(|of| of(self)) { (section(&table)) } }
        };
        page(
            language,
            html! {
                p.note { (sections::corpus_line(self)) }
                dl.inputs.note { @for (label, names) in sections::inputs(self) { dt { (label) } dd { (visible(&names)) } } }
                div.verdict {
                    p { strong { (visible(&self.verdict.summary)) } }
                    ul { @for detail in &self.verdict.details { li { (visible(detail)) } } }
                }
                ul.legend {
                    @for (number, analyzer) in self.analyzers.iter().enumerate() {
                        li class=(colour(number)) { (visible(&analyzer.name)) }
                    }
                }
                div.charts { @for chart in charts.iter().filter_map(|chart| chart(self)) { (chart) } }
                @if !self.alignments.is_empty() {
                    h2 { (language.pick("How each analyzer cuts the text", "各分析器如何切分文本")) }
                    (first_few(self.alignments.iter().map(alignment), 1, language.pick("More clauses from the corpus", "更多语料片段")))
                }
                @for table in ranking_sections::retrieval(self) { (section(&table)) }
                (tables(&[sections::segmentation, sections::segmentation_errors, ranking_sections::no_hit, ranking_sections::overlap]))
                @if let Some(log) = self.log.as_ref().filter(|log| !log.divergent.is_empty()) {
                    h2 { (ranking_sections::divergent_heading(language)) }
                    (queries(log.divergent.iter().map(|query| query_cards::divergent(query, self)), language))
                }
                (tables(&[sections::findability, sections::findability_by_kind, sections::cost]))
                @for set in &self.judged { (diagnoses(set, self)) }
                (query_cards::examples(self))
                @for pair in &self.agreement { (section(&sections::agreement(pair, ROWS_SHOWN, language))) }
                @if let Some(words) = sections::suggestions(self, ROWS_SHOWN) { (section(&words)) }
                @if let Some(usage) = sections::usage(self) { (section(&usage)) }
            },
        )
    }
}

impl Alignment {
    /// A self-contained page, as [`Report::to_html`] makes.
    pub fn to_html(&self, language: Language) -> String {
        page(language, alignment(self))
    }
}

fn page(language: Language, content: Markup) -> String {
    let page = Page {
        title: language.pick("Analyzer comparison", "分析器对比"),
        language,
        style: include_str!("report.css"),
        has_script: false,
    };
    page.render(content)
}

/// The first `open` of some parts, and the others behind `more`.
fn first_few(parts: impl Iterator<Item = Markup>, open: usize, more: &str) -> Markup {
    let mut parts = parts.peekable();
    html! {
        @for part in parts.by_ref().take(open) { (part) }
        @if parts.peek().is_some() { details { summary { (more) } @for part in parts { (part) } } }
    }
}

fn queries(cards: impl Iterator<Item = Markup>, language: Language) -> Markup {
    first_few(
        cards,
        QUERIES_OPEN,
        language.pick("More queries", "更多查询"),
    )
}

fn diagnoses(set: &JudgedSet, report: &Report) -> Markup {
    let language = report.language;
    html! {
        @if let Some(wins) = ranking_sections::wins(set, language) { (section(&wins)) }
        @for diagnosis in set.diagnoses.iter().filter(|it| it.losses > 0) {
            (section(&ranking_sections::costly_words(diagnosis, ROWS_SHOWN, language)))
            (queries(diagnosis.worst.iter().map(|lost| query_cards::lost(lost, report)), language))
        }
    }
}

/// Each cell carries its column's name, for a phone to show beside it.
fn section(
    Section {
        heading,
        note,
        table,
    }: &Section,
) -> Markup {
    html! {
        h2 { (visible(heading)) }
        @if !table.rows.is_empty() {
            table.figures.wide[table.header.len() > 4] {
                thead { tr {
                    @for (column, name) in table.header.iter().enumerate() {
                        th.number[column >= table.text_columns] scope="col" { (name) }
                    }
                } }
                tbody lang="zh" {
                    @for row in &table.rows { tr {
                        @for (column, cell) in row.iter().enumerate() {
                            td.number[column >= table.text_columns] data-label=(table.header[column]) { (cell) }
                        }
                    } }
                }
            }
        }
        @if !note.is_empty() { p.note { (visible(note)) } }
    }
}

/// A band for each analyzer, in which every token is a box under the characters that it covers.
fn alignment(alignment: &Alignment) -> Markup {
    html! {
        @for block in blocks(alignment, CHARACTERS_PER_LINE) {
            div.alignment lang="zh" style={ "--columns:" (block.characters.len()) } {
                div.band { span {} div.cells { @for character in &block.characters { span.character { (character) } } } }
                @for (number, (name, rows)) in block.analyzers.iter().enumerate() {
                    div class={ "band " (colour(number)) } {
                        span.name { (visible(name)) }
                        div.cells {
                            @for (depth, row) in rows.iter().enumerate() {
                                @for (columns, term) in row {
                                    span.token style={ "grid-area:" (depth + 1) "/" (columns.start + 1) "/auto/" (columns.end + 1) } { (term) }
                                }
                            }
                        }
                    }
                }
            }
        }
    }
}
