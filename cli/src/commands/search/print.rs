//! Hits and explanations for a person to read.

use std::io::{self, Write};

use zici_index::{DocumentExplanation, FacetCount, Hit, QueryExplanation, Results, TermScore};

use crate::output::{self, Stdout, Style, paint, printable};

/// Prints an answer, each of whose hits `print_hit` prints.
pub fn results<H: IntoIterator>(
    out: &mut Stdout,
    results: Results<H>,
    mut print_hit: impl FnMut(&mut Stdout, H::Item) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    if let Some(explanation) = &results.explanation {
        query_explanation(out, explanation)?;
    }
    if let Some(suggestion) = &results.suggestion {
        output::note(format_args!("did you mean {}?", printable(suggestion)));
    }
    let counts = counts(&results);
    for hit in results.hits {
        print_hit(out, hit)?;
    }
    Ok(out.write_all(counts.as_bytes())?)
}

/// For output that has no room for the total and the facets.
pub fn note_counts<H>(results: &Results<H>) {
    counts(results).lines().for_each(output::note);
}

/// The total and the facets, as lines.
fn counts<H>(results: &Results<H>) -> String {
    let mut lines = String::new();
    if let Some(total) = results.total {
        lines += &format!("total {total}\n");
    }
    for (name, counts) in &results.facets {
        lines += &format!("by {}\n", printable(name));
        for FacetCount { value, count, .. } in counts {
            lines += &format!("{count:9}  {}\n", printable(&value.to_string()));
        }
    }
    lines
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
    let mut separator = if hit.details.is_some() {
        "\n    "
    } else {
        "\t"
    };
    for (name, value) in hit.fields.iter().flat_map(|fields| fields.iter()) {
        let field = format!("{name}={value}");
        write!(out, "{separator}{}", paint(Style::Dim, printable(&field)))?;
        separator = "\t";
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

fn query_explanation(out: &mut Stdout, explanation: &QueryExplanation) -> io::Result<()> {
    writeln!(
        out,
        "analyzer {}\nquery {}\n  weight documents  term",
        printable(&explanation.analyzer),
        printable(&explanation.tree)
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
        let counts = || format!("{} in text, {} in title", term.count, term.title_count);
        let counts = term.note.map_or_else(counts, str::to_owned);
        writeln!(
            out,
            "    {:8.4}  {}  {}",
            term.score,
            printable(&term.term),
            paint(Style::Dim, counts)
        )
    })
}

pub fn document_explanation(out: &mut Stdout, document: &DocumentExplanation) -> io::Result<()> {
    let id = paint(Style::Id, printable(&document.id));
    match document.rank {
        Some(rank) => writeln!(out, "{id} matches, at rank {rank}")?,
        None => writeln!(
            out,
            "{id} does not match: {}",
            printable(&document.reasons.join("; "))
        )?,
    }
    term_scores(out, &document.terms)?;
    if !document.missing_terms.is_empty() {
        writeln!(
            out,
            "    terms it lacks: {}",
            printable(&document.missing_terms.join(" "))
        )?;
    }
    Ok(())
}
