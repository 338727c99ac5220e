//! PDF. A file holds shapes at places, so its words, lines and paragraphs must be found again:
//!
//! ```text
//! streams ─content, font─▶ glyphs ─lines─▶ lines ─margins─▶ ─order─▶ ─paragraphs─▶ text
//! ```
//!
//! `hayro-syntax` reads the file's objects, and `hayro-cmap` the tables of its fonts.

mod content;
mod encoding;
mod font;
mod lines;
mod margins;
mod order;
mod paragraphs;
mod streams;

use std::collections::HashSet;

use hayro_syntax::object::{Array, Dict, Name, String as PdfString};
use hayro_syntax::{LoadPdfError, Pdf};

use crate::limits::{self, Budget};
use crate::{Error, Result, Text};
use content::Interpreter;
use lines::Page;

/// A scanner's own mark, or a page number, is not a page's text.
const MAX_STAMP_GLYPHS: usize = 20;
const MAX_LISTED_PAGES: usize = 5;

pub(crate) fn read(bytes: Vec<u8>, budget: &Budget) -> Result<Text> {
    streams::check_structure(&bytes, budget)?;
    let tail = &bytes[bytes.len().saturating_sub(2048)..];
    let is_cut_short = memchr::memmem::find(tail, b"%%EOF").is_none();
    let pdf = Pdf::new(bytes).map_err(|error| match error {
        LoadPdfError::Decryption(_) => Error::Encrypted,
        LoadPdfError::Invalid => Error::damaged("no pages can be found in it"),
    })?;
    let (mut interpreter, mut pages) = (Interpreter::new(budget), Vec::new());
    let (mut gaps, mut aside, mut len) = (Gaps::default(), Vec::new(), 0);
    for (page, number) in pdf.pages().iter().zip(1..) {
        let mut drawn = interpreter.run(page)?;
        gaps.note(number, &drawn);
        let lines = Page::new(&mut drawn, page.media_box(), &mut aside);
        let before = aside.len();
        aside.extend(annotations(page.raw()));
        let noted: usize = aside[before..].iter().map(String::len).sum();
        let held = drawn.text.len() + noted + lines.lines.len() * size_of::<lines::Line>();
        budget.spend(held as u64)?;
        len += held;
        limits::check_text(len)?;
        pages.push(lines);
    }
    gaps.is_incomplete = is_cut_short || stated_pages(&pdf).is_none_or(|all| all > pages.len());
    let body_size = lines::body_size(&pages);
    let mut text = Text::default();
    let (heads, mut seen) = (margins::take(&mut pages, body_size), HashSet::new());
    for piece in heads.iter().chain(&aside).filter(|own| seen.insert(*own)) {
        text.push_rest(piece)?;
    }
    paragraphs::write(pages.into_iter().map(order::sort), body_size, &mut text)?;
    text.losses = gaps.losses(text.text.is_empty())?;
    let stated = pdf.metadata().title.as_deref().unwrap_or_default();
    text.choose_title(&encoding::text_string(stated));
    Ok(text)
}

fn stated_pages(pdf: &Pdf) -> Option<usize> {
    let root: Dict<'_> = pdf.xref().get(pdf.xref().root_id())?;
    root.get::<Dict<'_>>("Pages")?.get("Count")
}

/// The text of a page's comments, and what was filled into its form.
fn annotations(page: &Dict<'_>) -> Vec<String> {
    let all = page.get::<Array<'_>>("Annots").unwrap_or_default();
    let texts = all.filter_iter::<Dict<'_>>().filter_map(|annotation| {
        let string: PdfString<'_> = match &*annotation.get::<Name<'_>>("Subtype")? {
            b"Link" | b"Popup" => return None,
            b"Widget" => {
                (annotation.get("V")).or_else(|| annotation.get::<Dict<'_>>("Parent")?.get("V"))?
            }
            _ => annotation.get("Contents")?,
        };
        Some(encoding::text_string(&string).replace('\r', "\n"))
    });
    texts.collect()
}

/// The pages that did not give all their text, by number.
#[derive(Default)]
struct Gaps {
    scanned: Vec<usize>,
    damaged: Vec<usize>,
    unmapped: Vec<usize>,
    has_images: bool,
    is_incomplete: bool,
    known_glyphs: usize,
    unknown_glyphs: usize,
}

impl Gaps {
    fn note(&mut self, number: usize, drawn: &content::Drawn) {
        let (known, unknown) = (drawn.glyphs.len(), drawn.unknown_glyphs);
        self.known_glyphs += known;
        self.unknown_glyphs += unknown;
        self.has_images |= drawn.image_share > 0.0;
        if drawn.is_damaged {
            self.damaged.push(number);
        } else if unknown > known / 20 + 2 {
            // Fewer are bullets and the symbols of formulas.
            self.unmapped.push(number);
        } else if drawn.image_share > 0.5 && known < MAX_STAMP_GLYPHS {
            self.scanned.push(number);
        }
    }

    /// What to warn of, or why there is nothing worth keeping.
    fn losses(self, is_empty: bool) -> Result<Vec<String>> {
        if is_empty && (self.is_incomplete || !self.damaged.is_empty()) {
            return Err(Error::damaged("its pages cannot be read"));
        } else if (is_empty && self.unknown_glyphs > 0)
            || self.unknown_glyphs > 9 * self.known_glyphs
        {
            return Err(Error::Unmapped);
        } else if is_empty && self.has_images {
            return Err(Error::Scanned);
        }
        let kinds = [
            (
                self.scanned,
                "scanned, with no text; run the file through OCR",
            ),
            (
                self.damaged,
                "damaged, so text may be lost or wrong; restore the file",
            ),
            (
                self.unmapped,
                "partly in a font that does not say which characters it draws; run the file \
                 through OCR",
            ),
        ];
        let kinds = kinds.iter().filter(|(pages, _)| !pages.is_empty());
        let losses = kinds.map(|(pages, what)| format!("{} {what}", list(pages)));
        let incomplete = "the file is cut short or damaged, so pages may be lost; restore it";
        let incomplete = self.is_incomplete.then(|| incomplete.to_owned());
        Ok(losses.chain(incomplete).collect())
    }
}

/// `page 3 is`, or `pages 1, 2, 3, 4, 5 and 9 more are`.
fn list(pages: &[usize]) -> String {
    let shown = pages.iter().take(MAX_LISTED_PAGES).map(usize::to_string);
    let shown = shown.collect::<Vec<_>>().join(", ");
    match pages.len() {
        1 => format!("page {shown} is"),
        ..=MAX_LISTED_PAGES => format!("pages {shown} are"),
        all => format!("pages {shown} and {} more are", all - MAX_LISTED_PAGES),
    }
}
