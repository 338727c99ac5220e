//! Which characters do a font's codes stand for, when it has no ToUnicode map?

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, PoisonError};

use hayro_cmap::{CMap, CMapName, load_embedded};
use hayro_syntax::object::{Array, Dict, Name, Object};
use pdf_encoding::{MACROMAN, STANDARD, SYMBOL, WINANSI, ZDINGBAT, glyphname_to_unicode};
use unicode_normalization::char::decompose_compatible;

/// The radicals that fonts give in place of whole characters, and that NFKC leaves, in pairs.
const RADICALS: &str = "⺠民⻁虎⻄西⻅见⻆角⻉贝⻋车⻑長⻓长⻔门⻗雨⻘青⻙韦⻚页⻛风⻜飞⻝食⻢马⻣骨⻤鬼\
                        ⻥鱼⻦鸟⻧卤⻨麦⻩黄⻪黾⻬齐⻮齿⻰龙⻱龜⻳龟";
/// The forms of punctuation in vertical writing, for which NFKC gives ASCII.
const VERTICAL: &str = "︐，︓：︔；︕！︖？︙…︵（︶）";

/// One of Adobe's tables. Each is parsed once.
pub(super) fn predefined(name: CMapName<'_>) -> Option<Arc<CMap>> {
    static PARSED: Mutex<BTreeMap<Vec<u8>, Arc<CMap>>> = Mutex::new(BTreeMap::new());
    match name {
        CMapName::IdentityH => return Some(CMap::identity_h().into()),
        CMapName::IdentityV => return Some(CMap::identity_v().into()),
        _ => {}
    }
    let mut parsed = PARSED.lock().unwrap_or_else(PoisonError::into_inner);
    if !parsed.contains_key(name.to_bytes()) {
        let table = CMap::parse(load_embedded(name)?, load_embedded)?;
        parsed.insert(name.to_bytes().to_vec(), table.into());
    }
    parsed.get(name.to_bytes()).cloned()
}

/// The text of each byte of a simple font. One that is not known is empty.
pub(super) fn simple(font: &Dict<'_>, name: &str) -> Vec<String> {
    let changes = font.get::<Dict<'_>>("Encoding").unwrap_or_default();
    let base = (font.get::<Name<'_>>("Encoding")).or_else(|| changes.get("BaseEncoding"));
    let table = match base.as_deref() {
        _ if name.contains("dings") || name.contains("Dingbats") => &ZDINGBAT,
        Some(b"WinAnsiEncoding") => &WINANSI,
        Some(b"MacRomanEncoding") => &MACROMAN,
        _ if name.starts_with("Symbol") => &SYMBOL,
        _ => &STANDARD,
    };
    let text = |byte: u8| match table.get(byte) {
        Some('\u{AD}') => "-".to_owned(),
        known => known.map(String::from).unwrap_or_default(),
    };
    let (mut texts, mut code): (Vec<_>, _) = ((0..=u8::MAX).map(text).collect(), 0_usize);
    let is_drawn = font.contains_key("CharProcs");
    let differences = changes.get::<Array<'_>>("Differences").unwrap_or_default();
    for item in differences.iter::<Object<'_>>() {
        match (item, texts.get_mut(code)) {
            (Object::Number(number), _) => code = number.as_i64() as usize,
            (Object::Name(name), Some(text)) => {
                // TeX's bitmap fonts name each glyph by its code.
                *text = match (name.as_str() == format!("a{code}"), char::from(code as u8)) {
                    (true, c) if c.is_ascii_graphic() && is_drawn => c.into(),
                    _ => of_glyph_name(name.as_str()),
                };
                code += 1;
            }
            _ => {}
        }
    }
    texts
}

/// By Adobe's glyph list and its rules: `f_i`, `a.sc`, `uni4E2D`.
fn of_glyph_name(name: &str) -> String {
    let parts = name.split('.').next().unwrap_or_default().split('_');
    let texts = parts.filter_map(|part| {
        glyphname_to_unicode(part).map(str::to_owned).or_else(|| {
            let digits = part.strip_prefix("uni").or(part.strip_prefix('u'))?;
            char::from_u32(u32::from_str_radix(digits, 16).ok()?).map(String::from)
        })
    });
    texts.collect()
}

/// The character of each glyph of a TrueType or OpenType font, if it has kept its own table.
pub(super) fn of_font_program(program: &[u8]) -> Option<HashMap<u16, char>> {
    let tag = ttf_parser::Tag::from_bytes(b"cmap");
    let bytes = ttf_parser::RawFace::parse(program, 0).ok()?.table(tag)?;
    let mut tables = ttf_parser::cmap::Table::parse(bytes)?.subtables.into_iter();
    let table = tables.find(|table| table.is_unicode())?;
    // Of the characters that share a glyph the last stays, so unified ideographs come last.
    let all = (' '..='\u{FFFF}').rev().chain('\u{4E00}'..='\u{9FFF}');
    let pairs = all.filter_map(|c| Some((table.glyph_index(c.into())?.0, c)));
    Some(pairs.filter(|(glyph, _)| *glyph != 0).collect())
}

/// As it would be typed: a font that draws 人 and the radical ⼈ alike may name either.
pub(super) fn typed(text: &str) -> String {
    let mut typed = String::new();
    for c in text.chars() {
        let after = |pairs: &str| pairs.chars().skip_while(|&own| own != c).nth(1);
        match c {
            '\u{2E80}'..='\u{2FDF}' | '\u{F900}'..='\u{FB06}' | '\u{FE10}'..='\u{FE48}' => {
                match after(RADICALS).or_else(|| after(VERTICAL)) {
                    Some(meant) => typed.push(meant),
                    None => decompose_compatible(c, |part| typed.push(part)),
                }
            }
            '\u{AD}' => typed.push('-'),
            '\t' | '\n' | '\r' | '\u{A0}' => typed.push(' '),
            '\u{FFFD}' | '\u{FEFF}' | '\u{FFFF}' => {}
            _ if c.is_control() => {}
            _ => typed.push(c),
        }
    }
    typed
}

/// A title or a comment: Unicode with a byte order mark, or else nearly Latin-1. Programs that
/// write their local encoding instead give nothing, since it cannot be told which that was.
pub(super) fn text_string(bytes: &[u8]) -> String {
    if let Some((encoding, len)) = encoding_rs::Encoding::for_bom(bytes) {
        return encoding.decode_without_bom_handling(&bytes[len..]).0.into();
    }
    match str::from_utf8(bytes) {
        Ok(text) => text.to_owned(),
        Err(_) if bytes.windows(3).any(|run| run.iter().all(|b| *b > 0x7F)) => String::new(),
        Err(_) => bytes.iter().filter_map(|&byte| WINANSI.get(byte)).collect(),
    }
}
