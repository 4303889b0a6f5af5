//! Pictures as the pages of a PDF.

use std::collections::BTreeMap;
use std::io::Write;

use flate2::write::ZlibEncoder;
use pdf_writer::types::{CidFontType, FontFlags, LineCapStyle, LineJoinStyle, SystemInfo, UnicodeCmap};
use pdf_writer::{Content, Filter, Finish, Name, Rect, Ref, Str, TextStr};
use subsetter::GlyphRemapper;
use ttf_parser::GlyphId;

use super::figure::{Colour, Contour, Figure, Point, TextLine, point};
use super::{Picture, font};
use crate::error::{Error, Result};
use crate::words::quoted;

/// Of the regular font and of the bold one. The first six letters say that only some glyphs are embedded.
const FONT_NAMES: [Name<'_>; 2] = [Name(b"NINEAA+DejaVuSans"), Name(b"NINEAB+DejaVuSans-Bold")];
const IDENTITY: SystemInfo<'_> =
    SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };
const PAGE_TREE: Ref = Ref::new(1);

/// The glyphs of one font that the pages use.
#[derive(Default)]
struct UsedGlyphs {
    numbers: GlyphRemapper,
    /// By their new numbers.
    symbols: BTreeMap<u16, char>,
}

pub(super) struct Pdf {
    file: pdf_writer::Pdf,
    next: Ref,
    pages: Vec<Ref>,
    fonts: [UsedGlyphs; 2],
}

/// The error says which character a PDF cannot show.
pub(crate) fn require_printable(text: &str) -> Result<()> {
    let Some(symbol) = text.chars().find(|&symbol| font::glyph(symbol, true).is_none()) else {
        return Ok(());
    };
    let symbol = quoted(&symbol.to_string());
    Err(Error::invalid(format_args!(
        "a PDF cannot show {symbol}: its font is for Latin, Greek and Cyrillic text; SVG takes any"
    )))
}

fn deflated(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut encoder = ZlibEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes)?;
    Ok(encoder.finish()?)
}

/// More decimals would only make the file larger.
fn short(number: f32) -> f32 {
    (number * 1000.0).round() / 1000.0
}

fn levels(colour: Colour) -> [f32; 3] {
    colour.rgb().map(|level| short(f32::from(level) / 255.0))
}

impl Pdf {
    pub fn new(title: &str) -> Self {
        let mut pdf = Self {
            file: pdf_writer::Pdf::new(),
            next: PAGE_TREE.next(),
            pages: Vec::new(),
            fonts: Default::default(),
        };
        pdf.file.catalog(pdf.next.bump()).pages(PAGE_TREE);
        let title = if title.is_empty() { "Sudoku" } else { title };
        pdf.file.document_info(pdf.next.bump()).title(TextStr(title)).producer(TextStr("ninefold"));
        pdf
    }

    pub fn page_count(&self) -> usize {
        self.pages.len()
    }

    /// The picture's units are points.
    pub fn add_page(&mut self, picture: &Picture) -> Result<()> {
        let (mut content, Point { x: width, y: height }) = (Content::new(), picture.size);
        content.transform([1.0, 0.0, 0.0, -1.0, 0.0, height]);
        content.set_line_cap(LineCapStyle::RoundCap).set_line_join(LineJoinStyle::RoundJoin);
        self.draw(&picture.figures, &mut content);
        let (page, stream) = (self.next.bump(), self.add_stream(content.finish().as_slice())?);
        self.file.page(page).parent(PAGE_TREE).media_box(Rect::new(0.0, 0.0, width, height)).contents(stream);
        self.pages.push(page);
        Ok(())
    }

    pub fn finish(mut self) -> Result<Vec<u8>> {
        let fonts = [self.embed_font(false)?, self.embed_font(true)?];
        let mut tree = self.file.pages(PAGE_TREE);
        tree.count(self.pages.len() as i32).kids(self.pages);
        tree.resources().fonts().pairs(FONT_NAMES.into_iter().zip(fonts));
        tree.finish();
        Ok(self.file.finish())
    }

    fn add_stream(&mut self, bytes: &[u8]) -> Result<Ref> {
        let id = self.next.bump();
        self.file.stream(id, &deflated(bytes)?).filter(Filter::FlateDecode);
        Ok(id)
    }

    fn draw(&mut self, figures: &[Figure], content: &mut Content) {
        for run in figures.chunk_by(|a, b| matches!((a, b), (Figure::Text(_), Figure::Text(_)))) {
            match &run[0] {
                Figure::Text(_) => self.write(run, content),
                Figure::Moved { by, scale, figures } => {
                    content.save_state().transform([*scale, 0.0, 0.0, *scale, by.x, by.y].map(short));
                    self.draw(figures, content);
                    content.restore_state();
                }
                Figure::Path { contour, fill, pen } => {
                    if let Some([red, green, blue]) = fill.map(levels) {
                        content.set_fill_rgb(red, green, blue);
                    }
                    if let Some(pen) = pen {
                        let [red, green, blue] = levels(pen.colour);
                        content.set_stroke_rgb(red, green, blue).set_line_width(pen.width);
                        content.set_dash_pattern(pen.dashes.iter().copied(), 0.0);
                    }
                    trace(contour, content);
                    match (fill, pen) {
                        (Some(_), Some(_)) => content.fill_even_odd_and_stroke(),
                        (Some(_), None) => content.fill_even_odd(),
                        (None, _) => content.stroke(),
                    };
                }
            }
        }
    }

    /// Writes a run of texts. Each is placed relative to the one before, which compresses well.
    fn write(&mut self, texts: &[Figure], content: &mut Content) {
        content.begin_text().set_text_matrix([1.0, 0.0, 0.0, -1.0, 0.0, 0.0]);
        let (mut last_style, mut last_start) = (None, Point::default());
        for figure in texts {
            let Figure::Text(label) = figure else { continue };
            let TextLine { size, is_bold, colour, .. } = *label;
            if last_style.replace((size, is_bold, colour)) != Some((size, is_bold, colour)) {
                let [red, green, blue] = levels(colour);
                content
                    .set_fill_rgb(red, green, blue)
                    .set_font(FONT_NAMES[usize::from(is_bold)], short(size));
            }
            let used = &mut self.fonts[usize::from(is_bold)];
            let mut bytes = Vec::new();
            for symbol in label.text.chars() {
                // Glyph 0 is an empty box. It may stand in a file's name or in a remark.
                let number = used.numbers.remap(font::glyph(symbol, is_bold).map_or(0, |glyph| glyph.0));
                used.symbols.insert(number, symbol);
                bytes.extend(number.to_be_bytes());
            }
            let start = point(short(label.left()), short(label.baseline()));
            content.next_line(short(start.x - last_start.x), short(last_start.y - start.y)).show(Str(&bytes));
            last_start = start;
        }
        content.end_text();
    }

    fn embed_font(&mut self, is_bold: bool) -> Result<Ref> {
        let UsedGlyphs { numbers, symbols } = std::mem::take(&mut self.fonts[usize::from(is_bold)]);
        let (name, face) = (FONT_NAMES[usize::from(is_bold)], font::face(is_bold));
        let outlines =
            self.add_stream(&subsetter::subset(font::file(is_bold), 0, &numbers).map_err(Error::invalid)?)?;
        let mut meanings = UnicodeCmap::new(Name(b"Custom"), IDENTITY);
        symbols.into_iter().for_each(|(number, symbol)| meanings.pair(number, symbol));
        let meanings = self.add_stream(meanings.finish().as_slice())?;

        let [id, glyphs, descriptor] = [(); 3].map(|()| self.next.bump());
        self.file
            .type0_font(id)
            .base_font(name)
            .encoding_predefined(Name(b"Identity-H"))
            .descendant_font(glyphs)
            .to_unicode(meanings);
        let widths = numbers.remapped_gids().map(|old| 1000.0 * font::advance(GlyphId(old), is_bold));
        let mut cid_font = self.file.cid_font(glyphs);
        cid_font
            .subtype(CidFontType::Type2)
            .base_font(name)
            .system_info(IDENTITY)
            .font_descriptor(descriptor);
        cid_font.cid_to_gid_map_predefined(Name(b"Identity")).widths().consecutive(0, widths);
        cid_font.finish();

        let scaled = |length: i16| 1000.0 * f32::from(length) / f32::from(face.units_per_em());
        let bounds = face.global_bounding_box();
        let bounds =
            Rect::new(scaled(bounds.x_min), scaled(bounds.y_min), scaled(bounds.x_max), scaled(bounds.y_max));
        let mut about = self.file.font_descriptor(descriptor);
        about
            .name(name)
            .flags(FontFlags::SYMBOLIC)
            .bbox(bounds)
            .italic_angle(0.0)
            .stem_v(80.0)
            .font_file2(outlines);
        about
            .ascent(scaled(face.ascender()))
            .descent(scaled(face.descender()))
            .cap_height(scaled(face.ascender()));
        Ok(id)
    }
}

fn trace(contour: &Contour, content: &mut Content) {
    match *contour {
        Contour::Lines(ref paths) | Contour::Rings(ref paths) => {
            for path in paths {
                content.move_to(short(path[0].x), short(path[0].y));
                for next in &path[1..] {
                    content.line_to(short(next.x), short(next.y));
                }
                if matches!(contour, Contour::Rings(_)) {
                    content.close_path();
                }
            }
        }
        Contour::Rounded { corner, size, radius: 0.0 } => {
            content.rect(short(corner.x), short(corner.y), short(size.x), short(size.y));
        }
        Contour::Rounded { corner, size, radius } => {
            // A cubic curve whose control points lie so far from its ends is nearly a quarter circle.
            const CONTROL: f32 = 0.552;
            let mut along = point(radius, 0.0);
            content.move_to(short(corner.x + radius), short(corner.y));
            for tip in
                [point(size.x, 0.0), size, point(0.0, size.y), Point::default()].map(|tip| corner + tip)
            {
                let (start, end) = (tip - along, tip + along.turned());
                let [a, b] = [start + along * CONTROL, end - along.turned() * CONTROL];
                content.line_to(short(start.x), short(start.y));
                content.cubic_to(short(a.x), short(a.y), short(b.x), short(b.y), short(end.x), short(end.y));
                along = along.turned();
            }
            content.close_path();
        }
    }
}
