//! Excel's `.xls` since 1997, as \[MS-XLS\] describes it: a stream of records in a compound file.

use std::collections::HashMap;
use std::io::{Cursor, Read};

use super::{Builder, Value, Workbook};
use crate::limits::Budget;
use crate::{Error, Result};

const FORMULA: u16 = 0x0006;
const EOF: u16 = 0x000A;
const NOTE: u16 = 0x001C;
const DATE_1904: u16 = 0x0022;
const FILE_PASS: u16 = 0x002F;
const CONTINUE: u16 = 0x003C;
const OBJ: u16 = 0x005D;
const BOUND_SHEET: u16 = 0x0085;
const MUL_RK: u16 = 0x00BD;
const RICH_STRING: u16 = 0x00D6;
const XF: u16 = 0x00E0;
const SST: u16 = 0x00FC;
const LABEL_SST: u16 = 0x00FD;
const TXO: u16 = 0x01B6;
const NUMBER: u16 = 0x0203;
const LABEL: u16 = 0x0204;
const BOOL_ERR: u16 = 0x0205;
const STRING: u16 = 0x0207;
const RK: u16 = 0x027E;
const FORMAT: u16 = 0x041E;
const BOF: u16 = 0x0809;

const BIFF_8: u16 = 0x0600;

pub(crate) fn read(bytes: &[u8], budget: &Budget) -> Result<Workbook> {
    let mut file = cfb::CompoundFile::open(Cursor::new(bytes)).map_err(Error::damaged)?;
    // Today's Office files are put in a compound file when they are encrypted.
    if file.is_stream("/EncryptedPackage") {
        return Err(Error::Encrypted);
    }
    if !file.is_stream("/Workbook") {
        return Err(Error::OtherKind);
    }
    let mut stream = Vec::new();
    (file.open_stream("/Workbook"))
        .and_then(|own| own.take(bytes.len() as u64).read_to_end(&mut stream))
        .map_err(Error::damaged)?;
    let mut builder = Builder::new(budget);
    for (start, name, is_hidden) in read_globals(&stream, &mut builder)? {
        read_sheet(stream.get(start..).unwrap_or_default(), &mut builder)?;
        builder.end_sheet(name, is_hidden)?;
    }
    Ok(builder.workbook)
}

/// Returns each worksheet's place in the stream, its name, and whether it is hidden.
fn read_globals(stream: &[u8], builder: &mut Builder<'_>) -> Result<Vec<(usize, String, bool)>> {
    let mut sheets = Vec::new();
    for_each_record(stream, builder.budget, |kind, mut record| {
        match kind {
            FILE_PASS => return Err(Error::Encrypted),
            DATE_1904 => builder.formats.counts_from_1904 = record.u16()? == 1,
            FORMAT => builder
                .formats
                .define(record.u16()?.into(), &record.string()?),
            XF => {
                let [_font, format] = [record.u16()?, record.u16()?];
                builder.formats.styles.push(format.into());
            }
            BOUND_SHEET => {
                let (start, [state, kind, len]) = (record.u32()?, record.bytes()?);
                if kind == 0 {
                    sheets.push((start as usize, record.chars(len.into())?, state & 3 != 0));
                }
            }
            SST => {
                let [_uses, count] = [record.u32()?, record.u32()?];
                for _ in 0..count {
                    if record.is_at_end() {
                        break;
                    }
                    builder.share(&record.string()?)?;
                }
            }
            _ => {}
        }
        Ok(())
    })?;
    Ok(sheets)
}

fn read_sheet(stream: &[u8], builder: &mut Builder<'_>) -> Result<()> {
    // A formula's text is in the record after it, and a note's in one before.
    let (mut formula, mut object, mut texts) = (None, 0, HashMap::new());
    for_each_record(stream, builder.budget, |kind, mut record| {
        match kind {
            LABEL_SST | LABEL | RICH_STRING | NUMBER | RK | MUL_RK | BOOL_ERR | FORMULA => {
                let place = (record.u16()?.into(), record.u16()?.into());
                formula = (kind == FORMULA).then_some(place);
                read_cell(kind, place, record, builder)?;
            }
            STRING => {
                if let Some((row, column)) = formula.take() {
                    builder.set(row, column, Value::Text(&record.string()?))?;
                }
            }
            OBJ => object = record.skip(6)?.u16()?,
            TXO => {
                let len = record.skip(10)?.u16()?;
                if len > 0 {
                    record.next_piece()?;
                    texts.insert(object, record.chars(len.into())?);
                }
            }
            NOTE => {
                let (row, object) = (record.u16()?, record.skip(4)?.u16()?);
                builder.note(row.into(), &texts.remove(&object).unwrap_or_default())?;
            }
            _ => {}
        }
        Ok(())
    })?;
    // What no note claimed is a text box.
    let mut boxes: Vec<_> = texts.into_iter().collect();
    boxes.sort();
    boxes.iter().try_for_each(|(_, text)| builder.note(0, text))
}

fn read_cell(
    kind: u16,
    (row, mut column): (u32, u32),
    mut record: Record<'_>,
    builder: &mut Builder<'_>,
) -> Result<()> {
    if kind == RK || kind == MUL_RK {
        // The last column's number follows a list.
        while record.piece.len() >= 6 {
            let (style, value) = (record.u16()?.into(), packed_number(record.u32()?));
            builder.set(row, column, Value::Number { value, style })?;
            column += 1;
        }
        return Ok(());
    }
    let style = record.u16()?.into();
    let value = match kind {
        LABEL_SST => Value::Shared(record.u32()? as usize),
        LABEL | RICH_STRING => Value::Text(&record.string()?),
        BOOL_ERR => match record.bytes()? {
            [truth, 0] => Value::Truth(truth != 0),
            [code, _] => Value::Text(error_name(code)),
        },
        _ => match record.bytes::<8>()? {
            [1, _, truth, .., 0xFF, 0xFF] => Value::Truth(truth != 0),
            [2, _, code, .., 0xFF, 0xFF] => Value::Text(error_name(code)),
            [.., 0xFF, 0xFF] => return Ok(()),
            bytes => {
                let value = f64::from_le_bytes(bytes);
                Value::Number { value, style }
            }
        },
    };
    builder.set(row, column, value)
}

/// Thirty bits of an integer or of a double, perhaps times a hundred.
fn packed_number(bits: u32) -> f64 {
    let value = match bits & 2 {
        0 => f64::from_bits(u64::from(bits & !3) << 32),
        _ => f64::from(bits.cast_signed() >> 2),
    };
    if bits & 1 == 0 { value } else { value / 100.0 }
}

fn error_name(code: u8) -> &'static str {
    match code {
        0x00 => "#NULL!",
        0x07 => "#DIV/0!",
        0x0F => "#VALUE!",
        0x17 => "#REF!",
        0x1D => "#NAME?",
        0x24 => "#NUM!",
        _ => "#N/A",
    }
}

/// Visits the records from the opening BOF to its EOF, but not those of a chart in between.
fn for_each_record(
    stream: &[u8],
    budget: &Budget,
    mut visit: impl FnMut(u16, Record<'_>) -> Result<()>,
) -> Result<()> {
    let (mut rest, mut depth) = (stream, 0);
    loop {
        let (kind, mut record) = Record::first_of(rest).ok_or_else(cut_short)?;
        rest = record.later;
        budget.spend(4 + record.piece.len() as u64)?;
        match (kind, depth) {
            (BOF, 0) if record.u16()? != BIFF_8 => return Err(Error::OtherKind),
            (BOF, _) => depth += 1,
            (_, 0) => return Err(Error::damaged("a sheet is not where it should be")),
            (EOF, 1) => return Ok(()),
            (EOF, _) => depth -= 1,
            (_, 1) => visit(kind, record)?,
            _ => {}
        }
    }
}

fn cut_short() -> Error {
    Error::damaged("a record is cut short")
}

/// The unread part of a record, which may go on in CONTINUE records.
struct Record<'a> {
    piece: &'a [u8],
    /// The stream after this piece.
    later: &'a [u8],
}

impl<'a> Record<'a> {
    fn first_of(stream: &'a [u8]) -> Option<(u16, Self)> {
        let (&[kind @ .., low, high], rest) = stream.split_first_chunk::<4>()?;
        let (piece, later) = rest.split_at_checked(u16::from_le_bytes([low, high]).into())?;
        Some((u16::from_le_bytes(kind), Self { piece, later }))
    }

    fn is_at_end(&self) -> bool {
        self.piece.is_empty() && !self.later.starts_with(&CONTINUE.to_le_bytes())
    }

    fn next_piece(&mut self) -> Result<()> {
        let next = Self::first_of(self.later).filter(|(kind, _)| *kind == CONTINUE);
        *self = next.ok_or_else(cut_short)?.1;
        Ok(())
    }

    fn skip(&mut self, mut len: usize) -> Result<&mut Self> {
        while len > self.piece.len() {
            len -= self.piece.len();
            self.next_piece()?;
        }
        self.piece = &self.piece[len..];
        Ok(self)
    }

    fn bytes<const N: usize>(&mut self) -> Result<[u8; N]> {
        let mut bytes = [0; N];
        for byte in &mut bytes {
            while self.piece.is_empty() {
                self.next_piece()?;
            }
            (*byte, self.piece) = (self.piece[0], &self.piece[1..]);
        }
        Ok(bytes)
    }

    fn u16(&mut self) -> Result<u16> {
        self.bytes().map(u16::from_le_bytes)
    }

    fn u32(&mut self) -> Result<u32> {
        self.bytes().map(u32::from_le_bytes)
    }

    fn string(&mut self) -> Result<String> {
        let len = self.u16()?;
        self.chars(len.into())
    }

    /// A string whose length has been read. Each piece of it says anew how wide its characters are.
    fn chars(&mut self, len: usize) -> Result<String> {
        let [mut flags] = self.bytes()?;
        let runs = if flags & 8 == 0 { 0 } else { self.u16()? };
        let phonetic_bytes = if flags & 4 == 0 { 0 } else { self.u32()? };
        let mut units = Vec::new();
        while units.len() < len {
            if self.piece.is_empty() {
                [flags] = self.bytes()?;
            }
            units.push(match flags & 1 {
                0 => self.bytes::<1>()?[0].into(),
                _ => self.u16()?,
            });
        }
        self.skip(4 * usize::from(runs))?
            .skip(phonetic_bytes as usize)?;
        Ok(String::from_utf16_lossy(&units))
    }
}
