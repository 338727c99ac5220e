//! Topics and rounds for a person to read.

use std::fmt::Display;
use std::io::{self, Write};

use humantime::format_duration;
use zici_crawl::{Keyword, PartState, Round, TopicStatus};

use crate::output::{Stdout, Style, paint, printable};

/// A round in one line. Of the rarer counts, those that are 0 are left out.
pub fn counts(round: &Round) -> String {
    let Round {
        fetched,
        kept,
        changed,
        filtered,
        failed,
        ..
    } = round;
    let mut line = format!(
        "{fetched} fetched, {kept} kept ({changed} new or changed), {filtered} filtered, {failed} failed"
    );
    for (count, label) in [
        (round.redirected, "redirected"),
        (round.missing, "not found"),
        (round.dropped, "dropped"),
        (round.restored, "restored"),
        (round.held, "held as they were"),
        (round.blocked, "forbidden by robots.txt"),
        (round.skipped, "skipped"),
    ] {
        if count > 0 {
            line += &format!(", {count} {label}");
        }
    }
    line
}

pub fn definition(out: &mut Stdout, topic: &TopicStatus) -> io::Result<()> {
    let settings = &topic.settings;
    let weighted =
        |Keyword { word, weight, .. }: &Keyword| format!("{word}={}", (weight * 1e4).round() / 1e4);
    writeln!(out, "{}", paint(Style::Bold, printable(&topic.name)))?;
    field(out, "seeds", settings.seeds.join(" "))?;
    field(
        out,
        "keywords",
        settings
            .keywords
            .iter()
            .map(weighted)
            .collect::<Vec<_>>()
            .join(" "),
    )?;
    let reach = format!(
        "depth {}, scope {}, up to {} pages",
        settings.depth,
        settings.scope.join(" "),
        settings.max_pages
    );
    field(
        out,
        "crawl",
        format_args!(
            "every {}, {reach}, {} apart",
            format_duration(settings.every),
            format_duration(settings.delay)
        ),
    )?;
    if let Some(proxy) = &settings.proxy {
        // From the host on, so that its password is not left on the screen.
        field(out, "proxy", proxy.rsplit('@').next().unwrap_or_default())?;
    }
    field(out, "analyzer", &topic.analyzer)
}

pub fn status(out: &mut Stdout, topic: &TopicStatus) -> io::Result<()> {
    let word = |state| {
        if state == PartState::Running {
            "running"
        } else {
            "idle"
        }
    };
    definition(out, topic)?;
    field(
        out,
        "state",
        format_args!(
            "crawler {}, indexer {}",
            word(topic.crawler),
            word(topic.indexer)
        ),
    )?;
    field(
        out,
        "last run",
        topic.last_run.as_deref().unwrap_or("never"),
    )?;
    let after = format!("{} after this one", format_duration(topic.settings.every));
    field(out, "next run", topic.next_run.as_ref().unwrap_or(&after))?;
    field(out, "pages", counts(&topic.round))?;
    field(
        out,
        "index",
        format_args!("{} pages in {}", topic.documents, topic.index.display()),
    )?;
    if topic.aside > 0 {
        field(
            out,
            "aside",
            format_args!("{} pages of earlier keywords or scopes", topic.aside),
        )?;
    }
    topic
        .failure
        .iter()
        .try_for_each(|failure| field(out, "failure", failure))
}

fn field(out: &mut Stdout, label: &str, value: impl Display) -> io::Result<()> {
    writeln!(
        out,
        "  {} {}",
        paint(Style::Dim, format_args!("{label:9}")),
        printable(&value.to_string())
    )
}
