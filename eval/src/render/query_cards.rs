//! Single queries on the page: rankings side by side, and missed and false hits.

use maud::{Markup, html};

use super::charts::colour;
use super::{grouped, ranking_sections, score, visible};
use crate::compare::{DivergentQuery, Example, LostQuery, Ranking, Report};
use crate::language::{Language, say};

/// A long query would bury its hits under its terms.
const TERMS_SHOWN: usize = 60;

pub(super) fn divergent(query: &DivergentQuery, report: &Report) -> Markup {
    let (count, divergence) = (grouped(query.count), query.divergence);
    html! {
        div.card {
            p {
                strong lang="zh" { (visible(&query.query)) } " "
                span.note { (say!(report.language, "count {count}, divergence {divergence:.2}", "{count} 次，分歧度 {divergence:.2}")) }
            }
            div.sides { @for ranking in &query.rankings { (side(ranking, None, report)) } }
        }
    }
}

pub(super) fn lost(lost: &LostQuery, report: &Report) -> Markup {
    let language = report.language;
    html! {
        div.card {
            p { strong lang="zh" { (visible(&lost.query)) } " " span.note { (visible(&lost.query_id)) } }
            p.note { (visible(&ranking_sections::fall(lost, language))) }
            ul.causes { @for cause in ranking_sections::causes(lost, language) { li { (visible(&cause)) } } }
            div.sides {
                @for (number, ranking) in lost.rankings.iter().enumerate() {
                    (side(ranking, Some((lost.ndcg_at_10[number], &lost.document_terms[number])), report))
                }
            }
        }
    }
}

/// `judged` is the query's nDCG@10, and the terms of the relevant document.
fn side(ranking: &Ranking, judged: Option<(f64, &[String])>, report: &Report) -> Markup {
    let number = report
        .analyzers
        .iter()
        .position(|it| it.name == ranking.analyzer);
    let language = report.language;
    html! {
        div class=(colour(number.unwrap_or(0))) {
            h3 {
                (visible(&ranking.analyzer))
                @if let Some((ndcg, _)) = judged { span.note { " nDCG@10 " (score(ndcg)) } }
            }
            ol lang="zh" {
                @for hit in &ranking.hits {
                    li title=(visible(&hit.id)) {
                        @match hit.grade {
                            Some(grade @ 1..) => { mark { (visible(&hit.label)) } span.note { " ✓" (grade) } }
                            Some(_) => { (visible(&hit.label)) span.note { " ✗" } }
                            None => { (visible(&hit.label)) }
                        }
                    }
                }
            }
            @if ranking.hits.is_empty() { p.note { (language.pick("No hit.", "无结果。")) } }
            dl.terms {
                (terms(language.pick("query", "查询"), &ranking.query_terms, language))
                @if let Some((_, document)) = judged { (terms(language.pick("document", "文档"), document, language)) }
            }
        }
    }
}

fn terms(label: &str, terms: &[String], language: Language) -> Markup {
    html! {
        dt { (label) }
        dd lang="zh" {
            @for term in terms.iter().take(TERMS_SHOWN) { span.token { (visible(term)) } " " }
            @if terms.len() > TERMS_SHOWN { "…" }
            @if terms.is_empty() { (language.pick("nothing", "无")) }
        }
    }
}

pub(super) fn examples(report: &Report) -> Markup {
    let t = |english, chinese| report.language.pick(english, chinese);
    html! {
        @if report.queries.scored > 0 { h2 { (t("Missed and false hits", "漏检与误检")) } }
        @for (number, analyzer) in report.analyzers.iter().enumerate() {
            @if let Some(found) = &analyzer.findability {
                section class=(colour(number)) {
                    h3 { (visible(&analyzer.name)) }
                    @if found.missed.is_empty() && found.false_hits.is_empty() { p.note { (t("None to show.", "没有可展示的例子。")) } }
                    div.examples {
                        @for missed in &found.missed { (example(t("Missed", "漏检"), missed, report.language)) }
                        @for wrong in &found.false_hits { (example(t("False hit for", "误检"), wrong, report.language)) }
                    }
                }
            }
        }
    }
}

fn example(verb: &str, example: &Example, language: Language) -> Markup {
    let excerpt = &example.excerpt;
    html! {
        div.card {
            p {
                (verb) " " strong lang="zh" { (visible(&example.query)) }
                span.note { (language.pick(" in ", " 见 ")) (visible(&excerpt.document)) }
            }
            p lang="zh" { (visible(&excerpt.before)) mark { (visible(&excerpt.text)) } (visible(&excerpt.after)) }
            dl.terms {
                (terms(language.pick("searched", "查询"), &example.query_terms, language))
                (terms(language.pick("indexed", "索引"), &example.document_terms, language))
            }
        }
    }
}
