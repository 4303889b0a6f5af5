//! DejaVu Sans, by which all text is measured, and which a PDF embeds.

use std::sync::LazyLock;

use ttf_parser::{Face, GlyphId};

static FACES: LazyLock<[Face<'static>; 2]> = LazyLock::new(|| {
    [false, true].map(|is_bold| Face::parse(file(is_bold), 0).expect("the font is built in"))
});

pub(super) fn file(is_bold: bool) -> &'static [u8] {
    if is_bold { dejavu::sans::bold() } else { dejavu::sans::regular() }
}

pub(super) fn face(is_bold: bool) -> &'static Face<'static> {
    &FACES[usize::from(is_bold)]
}

/// `None` also for the scripts from Hebrew to Arabic, whose letters would stand in the wrong order.
pub(super) fn glyph(symbol: char, is_bold: bool) -> Option<GlyphId> {
    face(is_bold).glyph_index(symbol).filter(|_| !('\u{590}'..='\u{8ff}').contains(&symbol))
}

/// At size 1.
pub(super) fn advance(glyph: GlyphId, is_bold: bool) -> f32 {
    let face = face(is_bold);
    f32::from(face.glyph_hor_advance(glyph).unwrap_or(0)) / f32::from(face.units_per_em())
}

/// At size 1.
pub(super) fn width(text: &str, is_bold: bool) -> f32 {
    text.chars().map(|symbol| glyph(symbol, is_bold).map_or(1.0, |glyph| advance(glyph, is_bold))).sum()
}

/// Lines that are at most `room` wide at size 1, unless a word is wider.
pub(super) fn wrapped(text: &str, room: f32) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if width(&format!("{line} {word}"), false) <= room => *line += &format!(" {word}"),
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}
