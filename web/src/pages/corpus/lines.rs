//! A concordance, whose lines open their documents at the match.

use zici_stats::Row;

use crate::pages::Frame;

pub(super) struct Lines(pub Vec<Line>);

pub(super) struct Line {
    pub id: String,
    pub link: String,
    pub found: String,
    /// Each side in pieces, with whether a piece is the word that the match had to be near.
    pub left: Vec<(String, bool)>,
    pub right: Vec<(String, bool)>,
}

impl Lines {
    pub fn new(frame: &Frame<'_>, rows: &[Row]) -> Self {
        let is_on = |name| frame.params.switch(name).is_ok_and(|on| on == Some(true));
        let mode = ["regex", "verbatim"]
            .into_iter()
            .find(|name| is_on(name))
            .unwrap_or("exact");
        let side = |text: &str| match frame.params.get("near") {
            None => vec![(text.into(), false)],
            Some(near) => {
                let pieces = text
                    .split(near)
                    .flat_map(|other| [(near.into(), true), (other.into(), false)]);
                pieces.skip(1).collect()
            }
        };
        let line = |row: &Row| {
            let start = row.number("start").to_string();
            let place = match row.text("field") {
                "title" => ("part", "1"),
                _ => ("start", &*start),
            };
            Line {
                id: row.text("id").into(),
                link: frame.link_keeping(
                    "/document",
                    &["q"],
                    &[("id", row.text("id")), (mode, "1"), place],
                ),
                found: row.text("match").into(),
                left: side(row.text("left")),
                right: side(row.text("right")),
            }
        };
        Self(rows.iter().map(line).collect())
    }
}
