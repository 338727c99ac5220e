//! Results as one web page with no scripts and no links. `maud` escapes all text.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::charts::{self, colour};
use super::sections::{self, Section};
use super::token_rows::{TokenRow, blocks};
use super::visible;
use crate::compare::{Alignment, Example, Report};

const CHARACTERS_PER_LINE: usize = 28;
const ROWS_SHOWN: usize = 12;

impl Report {
    /// A self-contained page with charts. In a notebook, show it in an `<iframe srcdoc>`, since it
    /// styles its whole document.
    pub fn to_html(&self) -> String {
        let figures = [
            sections::retrieval,
            sections::findability,
            sections::findability_by_kind,
            sections::segmentation,
            sections::cost,
        ];
        let charts = [
            charts::quality_against_size,
            charts::recall_by_kind,
            charts::term_frequencies,
        ];
        page(html! {
            p.note { (sections::corpus_line(self)) }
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
            @if let Some((first, others)) = self.alignments.split_first() {
                h2 { "How each analyzer cuts the text" }
                (alignment(first))
                @if !others.is_empty() {
                    details {
                        summary { "More clauses from the corpus" }
                        @for other in others { (alignment(other)) }
                    }
                }
            }
            @for figures in figures.iter().filter_map(|of| of(self)) { (section(&figures)) }
            (examples(self))
            @for pair in &self.agreement { (section(&sections::agreement(pair, ROWS_SHOWN))) }
            @if let Some(words) = sections::suggestions(self, ROWS_SHOWN) { (section(&words)) }
        })
    }
}

impl Alignment {
    /// A self-contained page, as [`Report::to_html`] makes.
    pub fn to_html(&self) -> String {
        page(alignment(self))
    }
}

fn page(content: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy"
                    content="default-src 'none'; style-src 'unsafe-inline'";
                title { "Analyzer comparison" }
                style { (PreEscaped(include_str!("report.css"))) }
            }
            body {
                main { h1 { "Analyzer comparison" } (content) }
                footer.note { "Made by zici " (env!("CARGO_PKG_VERSION")) }
            }
        }
    };
    page.into_string()
}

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
            div.scroll { table.figures {
                thead { tr {
                    @for (column, name) in table.header.iter().enumerate() {
                        th.number[column >= table.text_columns] scope="col" { (name) }
                    }
                } }
                tbody lang="zh" {
                    @for row in &table.rows { tr {
                        @for (column, cell) in row.iter().enumerate() {
                            td.number[column >= table.text_columns] { (cell) }
                        }
                    } }
                }
            } }
        }
        p.note { (note) }
    }
}

fn alignment(alignment: &Alignment) -> Markup {
    html! {
        @for block in blocks(alignment, CHARACTERS_PER_LINE) {
            div.scroll { table.alignment lang="zh" {
                tr { th {} @for character in &block.characters { td.character { (character) } } }
                @for (number, (name, rows)) in block.analyzers.iter().enumerate() {
                    @for (depth, row) in rows.iter().enumerate() {
                        tr class=(colour(number)) {
                            @if depth == 0 {
                                th rowspan=(rows.len()) scope="row" { (visible(name)) }
                            }
                            (cells(row))
                        }
                    }
                }
            } }
        }
    }
}

fn cells(row: &TokenRow) -> Markup {
    let ends = std::iter::once(0).chain(row.iter().map(|(columns, _)| columns.end));
    html! {
        @for ((columns, term), previous_end) in row.iter().zip(ends) {
            @if columns.start > previous_end { td colspan=(columns.start - previous_end) {} }
            td.token colspan=(columns.len()) { (term) }
        }
    }
}

fn examples(report: &Report) -> Markup {
    html! {
        @if report.queries.scored > 0 { h2 { "Missed and false hits" } }
        @for (number, analyzer) in report.analyzers.iter().enumerate() {
            @if let Some(found) = &analyzer.findability {
                section class=(colour(number)) {
                    h3 { (visible(&analyzer.name)) }
                    @if found.missed.is_empty() && found.false_hits.is_empty() {
                        p.note { "None to show." }
                    }
                    div.examples {
                        @for missed in &found.missed { (example("Missed", missed)) }
                        @for wrong in &found.false_hits { (example("False hit for", wrong)) }
                    }
                }
            }
        }
    }
}

fn example(verb: &str, example: &Example) -> Markup {
    let excerpt = &example.excerpt;
    let terms = |label: &str, terms: &[String]| {
        html! {
            dt { (label) }
            dd lang="zh" {
                @for term in terms { span.token { (visible(term)) } " " }
                @if terms.is_empty() { "nothing" }
            }
        }
    };
    html! {
        div.example {
            p {
                (verb) " " strong lang="zh" { (visible(&example.query)) }
                span.note { " in " (visible(&excerpt.document)) }
            }
            p lang="zh" {
                (visible(&excerpt.before))
                mark { (visible(&excerpt.text)) }
                (visible(&excerpt.after))
            }
            dl {
                (terms("searched", &example.query_terms))
                (terms("indexed", &example.document_terms))
            }
        }
    }
}
