//! Excel's `.xlsx`.

use std::borrow::Cow;

use super::{Builder, Value, Workbook};
use crate::limits::Budget;
use crate::package::{self, Package};
use crate::xml::Node;
use crate::{Error, Result};

/// A string's phonetic reading, and extensions, which use the same names for other things.
const IGNORED: [&str; 2] = ["rPh", "extLst"];

pub(crate) fn read(package: &Package, main: &str, budget: &Budget) -> Result<Workbook> {
    let (mut builder, mut sheets) = (Builder::new(budget), Vec::new());
    let related = package.relationships(main, budget)?;
    let parts = package::by_id(&related);
    package.walk(main, budget, &IGNORED, |node| {
        match node {
            Node::Start("workbookPr", attributes) => {
                let stated = attributes.get("date1904");
                builder.formats.counts_from_1904 = matches!(stated.as_deref(), Some("1" | "true"));
            }
            Node::Start("sheet", attributes) => {
                let name = attributes.get("name").unwrap_or_default().into_owned();
                let is_hidden = attributes.get("state").is_some_and(|is| is != "visible");
                let part = attributes.relationship().and_then(|id| parts.get(&*id));
                sheets.push((name, is_hidden, part.copied()));
            }
            _ => {}
        }
        Ok(())
    })?;
    for other in related.iter().filter(|other| package.has(&other.part)) {
        match other.kind.as_str() {
            "styles" => read_styles(package, &other.part, &mut builder)?,
            "sharedStrings" => read_strings(package, &other.part, &mut builder)?,
            _ => {}
        }
    }
    for (name, is_hidden, part) in sheets {
        if !is_hidden {
            let part = part.ok_or_else(|| Error::damaged("a sheet is missing"))?;
            read_cells(package, part, &mut builder)?;
            for other in package.relationships(part, budget)? {
                if matches!(&*other.kind, "comments" | "drawing") && package.has(&other.part) {
                    read_strings(package, &other.part, &mut builder)?;
                }
            }
        }
        builder.end_sheet(name, is_hidden)?;
    }
    Ok(builder.workbook)
}

fn read_styles(package: &Package, part: &str, builder: &mut Builder<'_>) -> Result<()> {
    let (formats, ignored) = (&mut builder.formats, ["cellStyleXfs", "dxfs", "extLst"]);
    package.walk(part, builder.budget, &ignored, |node| {
        if let Node::Start(name, attributes) = node {
            let id = || attributes.number("numFmtId").unwrap_or(0);
            match name {
                "numFmt" => formats.define(id(), &attributes.get("formatCode").unwrap_or_default()),
                "xf" => formats.styles.push(id()),
                _ => {}
            }
        }
        Ok(())
    })
}

/// The shared strings, a sheet's comments, or its text boxes, which are notes on its first row.
fn read_strings(package: &Package, part: &str, builder: &mut Builder<'_>) -> Result<()> {
    let (mut text, mut is_in_text, mut row) = (String::new(), false, 0);
    let ignored = [IGNORED[0], IGNORED[1], "Fallback"];
    package.walk(part, builder.budget, &ignored, |node| {
        match node {
            Node::Start("comment", attributes) => {
                let place = attributes.get("ref").and_then(|name| place(&name));
                row = place.map_or(0, |(row, _)| row);
            }
            Node::Start("t", _) => is_in_text = true,
            Node::End("t") => is_in_text = false,
            Node::Text(piece) if is_in_text => text += piece,
            Node::End("si") => builder.share(&unescape(&std::mem::take(&mut text)))?,
            Node::End("comment" | "p") if !text.is_empty() => {
                builder.note(row, &unescape(&std::mem::take(&mut text)))?;
            }
            _ => {}
        }
        Ok(())
    })
}

fn read_cells(package: &Package, part: &str, builder: &mut Builder<'_>) -> Result<()> {
    // A row or a cell that does not say where it is follows the one before.
    let (mut next_row, mut row, mut column) = (0_u32, 0, 0_u32);
    let (mut text, mut kind, mut style, mut is_in_text) = (String::new(), String::new(), 0, false);
    package.walk(part, builder.budget, &IGNORED, |node| {
        match node {
            Node::Start("row", attributes) => {
                let stated = attributes.number::<u32>("r").and_then(|n| n.checked_sub(1));
                (row, column) = (stated.unwrap_or(next_row), 0);
                next_row = row.saturating_add(1);
            }
            Node::Start("c", attributes) => {
                let stated = attributes.get("r").and_then(|name| place(&name));
                (row, column) = stated.unwrap_or((row, column));
                style = attributes.number("s").unwrap_or(0);
                kind.replace_range(.., &attributes.get("t").unwrap_or_default());
                text.clear();
            }
            Node::Start("v" | "t", _) => is_in_text = true,
            Node::End("v" | "t") => is_in_text = false,
            Node::Text(piece) if is_in_text => text += piece,
            Node::End("c") => {
                let text = unescape(text.trim());
                let value = match kind.as_str() {
                    "s" => text.parse().ok().map(Value::Shared),
                    "b" if !text.is_empty() => Some(Value::Truth(text == "1" || text == "true")),
                    "" | "n" => (text.parse().ok()).map(|value| Value::Number { value, style }),
                    _ => None,
                };
                if !text.is_empty() {
                    builder.set(row, column, value.unwrap_or(Value::Text(&text)))?;
                }
                column = column.saturating_add(1);
            }
            _ => {}
        }
        Ok(())
    })
}

/// `B3` is row 2 and column 1.
fn place(name: &str) -> Option<(u32, u32)> {
    let (letters, digits) = name.split_at(name.find(|c: char| !c.is_ascii_uppercase())?);
    let column = letters.bytes().try_fold(0_u32, |column, letter| {
        column
            .checked_mul(26)?
            .checked_add(u32::from(letter - b'A') + 1)
    })?;
    let row = digits.parse::<u32>().ok()?;
    Some((row.checked_sub(1)?, column.checked_sub(1)?))
}

/// What XML cannot hold is written like `_x000D_`, and so is the underscore of such a text.
fn unescape(text: &str) -> Cow<'_, str> {
    if !text.contains("_x") {
        return text.into();
    }
    let (mut plain, mut rest) = (String::new(), text);
    while let Some(at) = rest.find("_x") {
        let digits = rest
            .get(at + 2..at + 7)
            .and_then(|own| own.strip_suffix('_'));
        let meant = digits.and_then(|own| char::from_u32(u32::from_str_radix(own, 16).ok()?));
        plain += &rest[..at];
        plain.push(meant.unwrap_or('_'));
        rest = &rest[at + if meant.is_some() { 7 } else { 1 }..];
    }
    (plain + rest).into()
}
