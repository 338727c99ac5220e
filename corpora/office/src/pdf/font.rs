//! A font cuts a string into codes, and gives each its text and its width.

use std::collections::HashMap;
use std::sync::Arc;

use hayro_cmap::{BfString, CMap, CMapName, CidFamily, WritingMode, load_embedded};
use hayro_syntax::object::{Array, Dict, Name, Object, Stream, String as PdfString};

use super::{encoding, streams};
use crate::Result;
use crate::limits::Budget;

/// Widths are in thousandths of the font's size.
const UNIT: f32 = 0.001;
/// What a font costs beside its streams, so that a file of nothing but fonts ends.
const FONT_BYTES: u64 = 8 << 10;
const MAX_CODE_SPACES: usize = 64;

/// Old Chinese programs write GBK in a simple font with one of these names, also in GBK.
const GBK_FONTS: [&str; 6] = ["宋体", "黑体", "楷体", "仿宋", "隶书", "新宋"];

#[derive(Default)]
pub(super) struct Glyph {
    /// Empty if the font does not say.
    pub text: String,
    /// As a share of the font's size.
    pub width: f32,
}

#[derive(Default)]
pub(super) struct Font {
    pub is_vertical: bool,
    /// How large its glyphs are at a size of 1.
    pub scale: f32,
    to_unicode: Option<CMap>,
    /// For a simple font, each byte's text.
    simple: Vec<String>,
    composite: Option<Composite>,
    /// The first and last code or CID of each range, in order, and their width.
    widths: Vec<(u32, u32, f32)>,
    default_width: Option<f32>,
    glyphs: HashMap<(u32, usize), Glyph>,
}

/// A font whose codes lead to CIDs, which number the characters of a collection.
struct Composite {
    cids: Arc<CMap>,
    /// Each range's length in bytes, and its first and last code.
    code_spaces: Vec<(usize, [u8; 4], [u8; 4])>,
    is_utf16: bool,
    collection: Option<CidFamily>,
    /// From the font program, for a collection of its own.
    characters: HashMap<u16, char>,
    /// Each CID's glyph in that program, unless they are the same.
    glyph_ids: Option<Vec<u8>>,
}

impl Font {
    pub fn new(dict: &Dict<'_>, budget: &Budget) -> Result<Self> {
        budget.spend(FONT_BYTES)?;
        let mut font = Self {
            to_unicode: stream(dict, "ToUnicode", budget)?.and_then(|bytes| parse(&bytes)),
            scale: 1.0,
            ..Self::default()
        };
        let descendants = dict.get::<Array<'_>>("DescendantFonts");
        let descendant = descendants.and_then(|fonts| fonts.iter::<Dict<'_>>().next());
        match descendant.or_else(|| dict.get("DescendantFonts")) {
            Some(descendant) => font.read_composite(dict, &descendant, budget)?,
            None => font.read_simple(dict),
        }
        budget.spend(size_of_val(&*font.widths) as u64)?;
        font.widths.sort_by_key(|&(first, ..)| first);
        Ok(font)
    }

    fn read_simple(&mut self, dict: &Dict<'_>) {
        let name = dict.get::<Name<'_>>("BaseFont");
        let descriptor = dict.get::<Dict<'_>>("FontDescriptor").unwrap_or_default();
        let bytes = name.as_deref().unwrap_or_default();
        let (chinese, _) = encoding_rs::GBK.decode_without_bom_handling(bytes);
        if GBK_FONTS.iter().any(|own| chinese.starts_with(own))
            && self.to_unicode.is_none()
            && !descriptor.contains_key("FontFile2")
        {
            self.composite = encoding::predefined(CMapName::GbkEucH).map(Composite::new);
            return;
        }
        self.simple = encoding::simple(dict, name.as_ref().map_or("", Name::as_str));
        // A Type 3 font has units of its own.
        let unit = (dict.get::<[f32; 6]>("FontMatrix")).map_or(UNIT, |matrix| matrix[0].abs());
        let widths = dict.get::<Array<'_>>("Widths").unwrap_or_default();
        let codes = dict.get::<u32>("FirstChar").unwrap_or(0)..256;
        let widths = codes.zip(widths.iter::<f32>());
        self.widths = (widths.map(|(code, width)| (code, code, width * unit))).collect();
        let widest = self.widths.iter().map(|own| own.2).fold(0.0, f32::max);
        if dict.contains_key("FontMatrix") && widest > 2.0 {
            self.scale = widest;
        }
    }

    fn read_composite(&mut self, dict: &Dict<'_>, inner: &Dict<'_>, budget: &Budget) -> Result<()> {
        let name = dict.get::<Name<'_>>("Encoding");
        let name = name.as_ref().map_or("", Name::as_str);
        let cids = match stream(dict, "Encoding", budget)? {
            Some(bytes) => parse(&bytes).map(Arc::new),
            None => encoding::predefined(CMapName::from_bytes(name.as_bytes())),
        };
        let mut composite = Composite::new(cids.unwrap_or_else(|| CMap::identity_h().into()));
        self.is_vertical = composite.cids.metadata().writing_mode == Some(WritingMode::Vertical);
        composite.is_utf16 = name.contains("-UCS2-")
            || name.contains("-UTF16-")
            || dict.get::<Name<'_>>("ToUnicode").is_some();
        let system = inner.get::<Dict<'_>>("CIDSystemInfo").unwrap_or_default();
        let [registry, ordering] =
            ["Registry", "Ordering"].map(|key| system.get::<PdfString<'_>>(key));
        let stated = registry.zip(ordering);
        let stated = stated
            .map(|(registry, ordering)| CidFamily::from_registry_ordering(&registry, &ordering));
        composite.collection =
            (composite.collection).or(stated.filter(|own| own.ucs2_cmap().is_some()));
        if self.to_unicode.is_none() && composite.collection.is_none() {
            let descriptor = inner.get::<Dict<'_>>("FontDescriptor").unwrap_or_default();
            for key in ["FontFile2", "FontFile3"] {
                let program = stream(&descriptor, key, budget)?.unwrap_or_default();
                let characters = encoding::of_font_program(&program).unwrap_or_default();
                budget.spend(16 * characters.len() as u64)?;
                composite.characters.extend(characters);
            }
            composite.glyph_ids = stream(inner, "CIDToGIDMap", budget)?;
        }
        self.composite = Some(composite);
        self.default_width = Some(inner.get::<f32>("DW").map_or(1.0, |width| width * UNIT));
        self.read_cid_widths(&inner.get("W").unwrap_or_default());
        Ok(())
    }

    /// Entries are `first [width width …]` or `first last width`.
    fn read_cid_widths(&mut self, entries: &Array<'_>) {
        const MAX_CIDS: usize = 1 << 16;
        let mut items = entries.flex_iter();
        while let Some(first) = items.next::<u32>().filter(|_| self.widths.len() < MAX_CIDS) {
            match items.next::<Object<'_>>() {
                Some(Object::Array(widths)) => {
                    let widths = (first..MAX_CIDS as u32).zip(widths.iter::<f32>());
                    (self.widths).extend(widths.map(|(cid, width)| (cid, cid, width * UNIT)));
                }
                Some(Object::Number(last)) => {
                    let width = items.next::<f32>().unwrap_or_default();
                    self.widths
                        .push((first, last.as_i64() as u32, width * UNIT));
                }
                _ => return,
            }
        }
    }

    /// The glyph that a string, which is not empty, starts with, and how many bytes it takes.
    pub fn first_glyph(&mut self, bytes: &[u8]) -> (&Glyph, usize) {
        let len = self.composite.as_ref().map_or(1, |own| own.code_len(bytes));
        let code = (bytes[..len].iter()).fold(0, |code, &byte| code << 8 | u32::from(byte));
        if !self.glyphs.contains_key(&(code, len)) {
            let glyph = self.look_up(code, len);
            self.glyphs.insert((code, len), glyph);
        }
        (&self.glyphs[&(code, len)], len)
    }

    fn look_up(&self, code: u32, len: usize) -> Glyph {
        let cid = match &self.composite {
            Some(composite) => composite.cids.lookup_cid_code(code, len as u8).unwrap_or(0),
            None => code,
        };
        let stated = self.to_unicode.as_ref().and_then(|map| text_of(map, code));
        let text = stated.or_else(|| match &self.composite {
            Some(composite) => composite.text(code, cid),
            None => self.simple.get(code as usize).cloned(),
        });
        let text = encoding::typed(&text.unwrap_or_default());
        let before = &self.widths[..self.widths.partition_point(|&(first, ..)| first <= cid)];
        let listed = before.last().filter(|(_, last, _)| cid <= *last);
        let width = match listed.map(|own| own.2).or(self.default_width) {
            _ if self.is_vertical => 1.0,
            Some(width) => width,
            None => usual_width(&text),
        };
        Glyph { text, width }
    }
}

impl Composite {
    fn new(cids: Arc<CMap>) -> Self {
        let chain = || std::iter::successors(Some(&*cids), |map| map.base());
        let spaces = chain()
            .flat_map(CMap::codespace_ranges)
            .take(MAX_CODE_SPACES);
        let bounds = |space: &hayro_cmap::CodespaceRange| {
            let len = usize::from(space.byte_len()).clamp(1, 4);
            (len, space.low().to_be_bytes(), space.high().to_be_bytes())
        };
        let collection = chain().find_map(|map| map.metadata().character_collection.clone());
        Self {
            code_spaces: spaces.map(bounds).collect(),
            is_utf16: false,
            collection: (collection.map(|own| own.family)).filter(|own| own.ucs2_cmap().is_some()),
            characters: HashMap::new(),
            glyph_ids: None,
            cids,
        }
    }

    fn code_len(&self, bytes: &[u8]) -> usize {
        let space = self.code_spaces.iter().find(|&&(len, low, high)| {
            let is_inside =
                |at: usize| (low[4 - len + at]..=high[4 - len + at]).contains(&bytes[at]);
            len <= bytes.len() && (0..len).all(is_inside)
        });
        space.map_or(bytes.len().min(2), |&(len, ..)| len)
    }

    fn text(&self, code: u32, cid: u32) -> Option<String> {
        if self.is_utf16 {
            let units = [(code >> 16) as u16, code as u16];
            return String::from_utf16(&units[usize::from(units[0] == 0)..]).ok();
        }
        if let Some(collection) = &self.collection {
            return text_of(&*encoding::predefined(collection.ucs2_cmap()?)?, cid);
        }
        let glyph = match &self.glyph_ids {
            Some(ids) => u16::from_be_bytes(*ids.get(2 * cid as usize..)?.first_chunk()?),
            None => cid as u16,
        };
        self.characters.get(&glyph).map(char::to_string)
    }
}

fn stream(dict: &Dict<'_>, key: &str, budget: &Budget) -> Result<Option<Vec<u8>>> {
    let stream = dict.get::<Stream<'_>>(key);
    let decoded = stream.map(|stream| streams::decode(&stream, budget));
    let sound = decoded.transpose()?.filter(|decoded| decoded.is_sound);
    Ok(sound.map(|decoded| decoded.bytes))
}

fn parse(bytes: &[u8]) -> Option<CMap> {
    // A map of every code takes 1 MB. Only the library's own tables are binary.
    const MAX_MAP_BYTES: usize = 4 << 20;
    let is_plausible = bytes.len() <= MAX_MAP_BYTES && !bytes.starts_with(b"bcmap");
    is_plausible.then(|| CMap::parse(bytes, load_embedded))?
}

fn text_of(map: &CMap, code: u32) -> Option<String> {
    // A ligature has a few.
    const MAX_CHARS: usize = 16;
    match map.lookup_bf_string(code)? {
        BfString::Char('\0' | '\u{FFFD}') => None,
        BfString::Char(c) => Some(c.into()),
        BfString::String(text) => Some(text.chars().take(MAX_CHARS).collect()),
    }
}

/// For the standard fonts, which need not state their widths.
fn usual_width(text: &str) -> f32 {
    match text.chars().next().unwrap_or(' ') {
        ' ' | 'i' | 'j' | 'l' | 't' | 'f' | 'r' | 'I' | '.' | ',' | ':' | ';' | '\'' => 0.28,
        'm' | 'w' | 'M' | 'W' => 0.8,
        'A'..='Z' => 0.68,
        ..'\u{2000}' => 0.53,
        _ => 1.0,
    }
}
