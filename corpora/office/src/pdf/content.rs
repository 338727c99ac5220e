//! Runs a page's drawing instructions, to learn which characters stand where.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use hayro_syntax::content::{Instruction, UntypedIter};
use hayro_syntax::object::{Array, Dict, MaybeRef, Name, Object, Stream, String as PdfString};
use hayro_syntax::page::{Page, Resources};

use super::font::Font;
use super::{encoding, streams};
use crate::limits::Budget;
use crate::{Error, Result};

const MAX_FORM_DEPTH: usize = 16;
const MAX_SAVED_STATES: usize = 1000;
const MAX_PAGE_GLYPHS: usize = 1 << 20;
/// What drawing a form costs beside its stream, so that empty ones are not free.
const FORM_BYTES: u64 = 1 << 10;

/// A character on a page, in points.
pub(super) struct Glyph {
    /// In [`Drawn::text`].
    pub text: Range<u32>,
    pub origin: [f32; 2],
    /// The way that its line runs, as a unit vector.
    pub direction: [f32; 2],
    pub width: f32,
    pub size: f32,
}

/// What a page shows.
#[derive(Default)]
pub(super) struct Drawn {
    pub text: String,
    /// In the order of drawing.
    pub glyphs: Vec<Glyph>,
    /// How many more had no text.
    pub unknown_glyphs: usize,
    /// How much of the page its images would cover.
    pub image_share: f32,
    pub is_damaged: bool,
}

#[derive(Clone, Copy)]
struct Matrix([f32; 6]);

impl Matrix {
    const IDENTITY: Self = Self([1.0, 0.0, 0.0, 1.0, 0.0, 0.0]);

    fn then(self, next: Self) -> Self {
        let ([a, b, c, d, e, f], [g, h, i, j, k, l]) = (self.0, next.0);
        let row = |x: f32, y: f32| [x * g + y * i, x * h + y * j];
        let ([a, b], [c, d], [e, f]) = (row(a, b), row(c, d), row(e, f));
        Self([a, b, c, d, e + k, f + l])
    }

    fn shifted(self, x: f32, y: f32) -> Self {
        Self([1.0, 0.0, 0.0, 1.0, x, y]).then(self)
    }
}

/// What `q` saves and `Q` restores.
#[derive(Clone, Copy)]
struct State {
    transform: Matrix,
    /// Its place among the interpreter's fonts.
    font: Option<usize>,
    size: f32,
    char_spacing: f32,
    word_spacing: f32,
    stretch: f32,
    leading: f32,
    rise: f32,
}

impl State {
    const INITIAL: Self = Self {
        transform: Matrix::IDENTITY,
        font: None,
        size: 1.0,
        char_spacing: 0.0,
        word_spacing: 0.0,
        stretch: 1.0,
        leading: 0.0,
        rise: 0.0,
    };
}

/// One content stream as it runs.
struct Frame<'r, 'a> {
    resources: &'r Resources<'a>,
    state: State,
    saved: Vec<State>,
    /// Where the next glyph goes, and where its line began.
    pen: Matrix,
    line: Matrix,
    open_marks: usize,
    replacement: Option<Replacement>,
}

/// A mark that says what the glyphs inside it mean.
struct Replacement {
    text: String,
    open_marks: usize,
    first_glyph: usize,
}

impl Frame<'_, '_> {
    fn start_line(&mut self, line: Matrix) {
        (self.pen, self.line) = (line, line);
    }

    fn move_line(&mut self, x: f32, y: f32) {
        self.start_line(self.line.shifted(x, y));
    }
}

pub(super) struct Interpreter<'a> {
    budget: &'a Budget,
    fonts: Vec<Font>,
    /// By where each is defined in memory, which tells apart those with no object number too.
    font_numbers: HashMap<*const u8, usize>,
    /// By object number, which spares parsing the font's dictionary at each use.
    font_references: HashMap<u32, usize>,
    /// The object numbers of the forms that are being drawn.
    forms: Vec<u32>,
    /// Those that have only lines and colours, as a logo on every page has.
    blank_forms: HashSet<u32>,
    drawn: Drawn,
}

impl<'a> Interpreter<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self {
            budget,
            fonts: Vec::new(),
            font_numbers: HashMap::new(),
            font_references: HashMap::new(),
            forms: Vec::new(),
            blank_forms: HashSet::new(),
            drawn: Drawn::default(),
        }
    }

    pub fn run(&mut self, page: &Page<'_>) -> Result<Drawn> {
        let mut content = Vec::new();
        let parts = match page.raw().get::<Array<'_>>("Contents") {
            Some(parts) => parts.raw_iter().collect(),
            None => Vec::from_iter(page.raw().get_ref("Contents").map(MaybeRef::Ref)),
        };
        for part in parts {
            let stream =
                (part.as_obj_ref()).and_then(|id| page.xref().get::<Stream<'_>>(id.into()));
            match stream {
                Some(stream) => content.append(&mut self.bytes_of(&stream)?),
                None => self.drawn.is_damaged = true,
            }
            content.push(b'\n');
        }
        self.run_stream(&content, page.resources(), State::INITIAL)?;
        let (width, height) = page.base_dimensions();
        self.drawn.image_share /= width * height;
        Ok(std::mem::take(&mut self.drawn))
    }

    fn bytes_of(&mut self, stream: &Stream<'_>) -> Result<Vec<u8>> {
        let decoded = streams::decode(stream, self.budget)?;
        self.drawn.is_damaged |= !decoded.is_sound;
        Ok(decoded.bytes)
    }

    fn run_stream(
        &mut self,
        content: &[u8],
        resources: &Resources<'_>,
        state: State,
    ) -> Result<()> {
        let mut frame = Frame {
            resources,
            state,
            saved: Vec::new(),
            pen: Matrix::IDENTITY,
            line: Matrix::IDENTITY,
            open_marks: 0,
            replacement: None,
        };
        let mut instructions = UntypedIter::new(content);
        while let Some(instruction) = instructions.next() {
            self.step(&instruction, &mut frame)?;
        }
        Ok(())
    }

    fn step(&mut self, instruction: &Instruction<'_, '_>, frame: &mut Frame<'_, '_>) -> Result<()> {
        let numbers = || {
            let mut found = instruction.operands().filter_map(|operand| match operand {
                Object::Number(number) => Some(number.as_f32()),
                _ => None,
            });
            [(); 6].map(|()| found.next().unwrap_or_default())
        };
        let (state, operator) = (&mut frame.state, &**instruction.operator);
        let (first, last) = (instruction.operands().next(), || {
            instruction.operands().last()
        });
        match (operator, first) {
            (b"q", _) if frame.saved.len() < MAX_SAVED_STATES => frame.saved.push(*state),
            (b"Q", _) => *state = frame.saved.pop().unwrap_or(*state),
            (b"cm", _) => state.transform = Matrix(numbers()).then(state.transform),
            (b"Tc", _) => state.char_spacing = numbers()[0],
            (b"Tw", _) => state.word_spacing = numbers()[0],
            (b"Tz", _) => state.stretch = numbers()[0] / 100.0,
            (b"TL", _) => state.leading = numbers()[0],
            (b"Ts", _) => state.rise = numbers()[0],
            (b"Tf", Some(Object::Name(name))) => {
                (state.font, state.size) = (self.font(name, frame.resources)?, numbers()[0]);
            }
            (b"BT", _) => frame.start_line(Matrix::IDENTITY),
            (b"Tm", _) => frame.start_line(Matrix(numbers())),
            (b"Td" | b"TD", _) => {
                let [x, y, ..] = numbers();
                if operator == b"TD" {
                    state.leading = -y;
                }
                frame.move_line(x, y);
            }
            (b"T*" | b"'" | b"\"", _) => {
                if operator == b"\"" {
                    [state.word_spacing, state.char_spacing, ..] = numbers();
                }
                frame.move_line(0.0, -frame.state.leading);
                last().map_or(Ok(()), |string| self.show(string, frame))?;
            }
            (b"Tj", Some(string)) => self.show(string, frame)?,
            (b"TJ", Some(Object::Array(items))) => {
                (items.iter::<Object<'_>>()).try_for_each(|item| self.show(&item, frame))?;
            }
            (b"Do", Some(Object::Name(name))) => self.draw_object(name, frame)?,
            (b"BI", _) => self.draw_image(state.transform),
            (b"BMC" | b"BDC", _) => self.open_mark(last(), frame),
            (b"EMC", _) => self.close_mark(frame),
            _ => {}
        }
        Ok(())
    }

    fn font(&mut self, name: &Name<'_>, resources: &Resources<'_>) -> Result<Option<usize>> {
        let reference = resources.fonts.get_ref(name).map(|id| id.obj_number);
        if let Some(&known) = reference.and_then(|id| self.font_references.get(&id)) {
            return Ok(Some(known));
        }
        let Some(dict) = resources.get_font(name) else {
            return Ok(None);
        };
        let number = *(self.font_numbers.entry(dict.data().as_ptr())).or_insert(self.fonts.len());
        if number == self.fonts.len() {
            self.fonts.push(Font::new(&dict, self.budget)?);
        }
        self.font_references
            .extend(reference.map(|id| (id, number)));
        Ok(Some(number))
    }

    /// Shows a string, or moves back by a number.
    fn show(&mut self, item: &Object<'_>, frame: &mut Frame<'_, '_>) -> Result<()> {
        let state = &frame.state;
        let Some(font) = state.font.map(|number| &mut self.fonts[number]) else {
            self.drawn.is_damaged = true;
            return Ok(());
        };
        // What one unit of advance moves the pen by.
        let [x, y] = match font.is_vertical {
            true => [0.0, -1.0],
            false => [state.stretch, 0.0],
        };
        let (sign, mut advance) = (if font.is_vertical { -1.0 } else { 1.0 }, 0.0);
        match item {
            Object::Number(back) => advance = -sign * back.as_f32() / 1000.0 * state.size,
            Object::String(string) => {
                let [a, b, c, d, e, f] = frame.pen.shifted(0.0, state.rise).then(state.transform).0;
                let step = [x * a + y * c, x * b + y * d];
                let length = step[0].hypot(step[1]).copysign(state.size);
                let size = (c.hypot(d) * state.size * font.scale).abs();
                let mut bytes = string.as_bytes();
                while !bytes.is_empty() {
                    let (glyph, len) = font.first_glyph(bytes);
                    let own = glyph.width * state.size;
                    let space = if bytes[..len] == *b" " {
                        state.word_spacing
                    } else {
                        0.0
                    };
                    // Chinese is justified by spacing its characters, which parts no words.
                    let is_spread = !glyph.text.is_ascii() && state.char_spacing <= own;
                    let width = own + if is_spread { state.char_spacing } else { 0.0 };
                    let placed = Glyph {
                        text: 0..0,
                        origin: [e + advance * step[0], f + advance * step[1]],
                        direction: step.map(|part| part / length),
                        width: width * length,
                        size,
                    };
                    self.drawn
                        .add(&glyph.text, placed, frame.replacement.is_some())?;
                    advance += own + sign * (state.char_spacing + space);
                    bytes = &bytes[len..];
                }
            }
            _ => {}
        }
        frame.pen = frame.pen.shifted(x * advance, y * advance);
        Ok(())
    }

    fn draw_image(&mut self, Matrix([a, b, c, d, ..]): Matrix) {
        self.drawn.image_share += (a * d - b * c).abs();
    }

    fn draw_object(&mut self, name: &Name<'_>, frame: &Frame<'_, '_>) -> Result<()> {
        let Some(object) = frame.resources.get_x_object(name) else {
            self.drawn.is_damaged = true;
            return Ok(());
        };
        let (dict, id, mut state) = (object.dict(), object.obj_id().obj_number, frame.state);
        if self.blank_forms.contains(&id) {
            return Ok(());
        }
        self.budget.spend(FORM_BYTES)?;
        if dict.get::<Name<'_>>("Subtype").as_deref() == Some(b"Image") {
            self.draw_image(state.transform);
            return Ok(());
        }
        if self.forms.len() == MAX_FORM_DEPTH || self.forms.contains(&id) {
            self.drawn.is_damaged = true;
            return Ok(());
        }
        state.transform =
            (dict.get("Matrix").map_or(Matrix::IDENTITY, Matrix)).then(state.transform);
        let own = dict.get::<Dict<'_>>("Resources").map(Resources::new);
        let content = self.bytes_of(&object)?;
        let shown = |drawn: &Drawn| (drawn.glyphs.len(), drawn.unknown_glyphs, drawn.image_share);
        let before = shown(&self.drawn);
        self.forms.push(id);
        self.run_stream(&content, own.as_ref().unwrap_or(frame.resources), state)?;
        self.forms.pop();
        if shown(&self.drawn) == before && !self.drawn.is_damaged {
            self.blank_forms.insert(id);
        }
        Ok(())
    }

    fn open_mark(&self, properties: Option<&Object<'_>>, frame: &mut Frame<'_, '_>) {
        frame.open_marks += 1;
        if let (Some(Object::Dict(properties)), None) = (properties, &frame.replacement)
            && let Some(meant) = properties.get::<PdfString<'_>>("ActualText")
        {
            frame.replacement = Some(Replacement {
                text: encoding::typed(&encoding::text_string(&meant)),
                open_marks: frame.open_marks,
                first_glyph: self.drawn.glyphs.len(),
            });
        }
    }

    fn close_mark(&mut self, frame: &mut Frame<'_, '_>) {
        let Drawn { text, glyphs, .. } = &mut self.drawn;
        if let Some(meant) = (frame.replacement).take_if(|own| own.open_marks == frame.open_marks)
            && let Some((first, others)) = glyphs[meant.first_glyph..].split_first_mut()
            && !meant.text.is_empty()
        {
            text.truncate(first.text.start as usize);
            *text += &meant.text;
            first.text.end = text.len() as u32;
            if let Some(last) = others.last() {
                let along = |at: usize| (last.origin[at] - first.origin[at]) * first.direction[at];
                first.width = first.width.max(along(0) + along(1) + last.width);
            }
            glyphs.truncate(meant.first_glyph + 1);
        }
        frame.open_marks = frame.open_marks.saturating_sub(1);
    }
}

impl Drawn {
    /// A glyph with no text is only counted, unless a mark is to give it one.
    fn add(&mut self, text: &str, mut glyph: Glyph, is_marked: bool) -> Result<()> {
        let Glyph {
            origin: [x, y],
            direction: [dx, dy],
            width,
            size,
            ..
        } = glyph;
        if text.is_empty() && !is_marked {
            self.unknown_glyphs += 1;
        } else if (x + y + dx + dy + width + size).is_finite() && size > 0.0 {
            glyph.text = self.text.len() as u32..(self.text.len() + text.len()) as u32;
            self.text += text;
            self.glyphs.push(glyph);
        }
        match self.glyphs.len() {
            ..MAX_PAGE_GLYPHS => Ok(()),
            _ => Err(Error::TooLarge("a page has over a million characters")),
        }
    }
}
