//! Hits and explanations for a person to read.

use std::io::{self, Write};

use zici_index::{Hit, QueryExplanation, Results, TermScore, Verdict};

use crate::output::{self, Stdout, Style, paint, printable};

pub fn results(out: &mut Stdout, results: &Results) -> io::Result<()> {
    if let Some(explanation) = &results.explanation {
        query_explanation(out, explanation)?;
    }
    results.hits.iter().try_for_each(|found| hit(out, found))
}

pub fn hit(out: &mut Stdout, hit: &Hit) -> io::Result<()> {
    write!(
        out,
        "{}\t{}",
        paint(Style::Id, printable(&hit.id)),
        paint(Style::Dim, format_args!("{:.4}", hit.score))
    )?;
    if let Some(details) = &hit.details {
        if !details.title.is_empty() {
            write!(out, "\t{}", marked(&details.title, &details.title_matches))?;
        }
        if !details.snippet.is_empty() {
            write!(
                out,
                "\n    {}",
                marked(&details.snippet, &details.snippet_matches)
            )?;
        }
    }
    writeln!(out)?;
    term_scores(out, hit.explanation.as_deref().unwrap_or_default())
}

/// Matches are coloured on a terminal, and in double brackets elsewhere.
fn marked(text: &str, matches: &[(usize, usize)]) -> String {
    let (mut line, mut done) = (String::new(), 0);
    for &(start, end) in matches {
        line += &printable(&text[done..start]);
        let found = printable(&text[start..end]);
        line += &if output::coloured() {
            paint(Style::Mark, found)
        } else {
            format!("[[{found}]]")
        };
        done = end;
    }
    line + &printable(&text[done..])
}

pub fn query_explanation(out: &mut Stdout, explanation: &QueryExplanation) -> io::Result<()> {
    writeln!(
        out,
        "analyzer {}\n  weight documents  term",
        printable(&explanation.analyzer)
    )?;
    for term in &explanation.terms {
        writeln!(
            out,
            "{:8.4} {:9}  {}",
            term.weight,
            term.documents,
            printable(&term.term)
        )?;
    }
    for (verb, conditions) in [
        ("must have", &explanation.required),
        ("must not have", &explanation.excluded),
    ] {
        for condition in conditions {
            writeln!(out, "a hit {verb} {}", printable(condition))?;
        }
    }
    writeln!(out)
}

fn term_scores(out: &mut Stdout, terms: &[TermScore]) -> io::Result<()> {
    terms.iter().try_for_each(|term| {
        let counts = format!("{} in text, {} in title", term.count, term.title_count);
        writeln!(
            out,
            "    {:8.4}  {}  {}",
            term.score,
            printable(&term.term),
            paint(Style::Dim, counts)
        )
    })
}

pub fn verdict(out: &mut Stdout, verdict: &Verdict) -> io::Result<()> {
    let id = paint(Style::Id, printable(&verdict.id));
    match verdict.rank {
        Some(rank) => writeln!(out, "{id} matches, at rank {rank}")?,
        None => writeln!(
            out,
            "{id} does not match: {}",
            printable(&verdict.reasons.join("; "))
        )?,
    }
    term_scores(out, &verdict.terms)?;
    if !verdict.missing_terms.is_empty() {
        writeln!(
            out,
            "    terms it lacks: {}",
            printable(&verdict.missing_terms.join(" "))
        )?;
    }
    Ok(())
}
