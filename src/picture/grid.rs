//! The picture of one grid.

use super::area::{centre, spot_of};
use super::figure::{Anchor, Colour, Contour, Figure, Pen, Point, TextLine, pen, point};
use super::rules::{LegendEntry, RuleDrawing};
use super::{Picture, font};
use crate::model::{Cell, Grid, Puzzles, Rules, all_digits, digits_of};
use crate::words::Symbols;

const THIN: Pen = pen(Colour::GREY, 0.015);
const THICK: Pen = pen(Colour::Ink, 0.07);
/// For digits that are no clues.
const ENTRY: Colour = Colour::Fixed(0x005aa0);

/// Those that matter have an outline of their own, so that they need no colour.
#[derive(Clone, Copy)]
pub(crate) enum Highlight {
    /// The cell breaks a rule.
    Fault,
    /// The cell is worth a look, or should be changed.
    Advice,
    /// The cell is in a unit that has a fault.
    #[cfg(unix)]
    Context,
}

/// A puzzle, the digits to show in it, and what to point out.
#[derive(Clone)]
pub(crate) struct GridSketch {
    pub puzzle: Grid,
    /// A digit that the puzzle has too is drawn as a clue.
    pub cells: Vec<u8>,
    /// The characters that stand for 1, 2, 3 and so on.
    pub symbols: Option<String>,
    /// A later one covers an earlier one.
    pub highlights: Vec<(Cell, Highlight)>,
}

impl GridSketch {
    pub fn new(puzzle: Puzzles<'_>, cells: &[u8], symbols: Option<&str>) -> Self {
        let symbols = symbols.map(str::to_owned);
        Self { puzzle: Grid::of_puzzle(puzzle), cells: cells.to_vec(), symbols, highlights: Vec::new() }
    }

    /// With its rules in words under it.
    pub fn picture(&self) -> Picture {
        let (mut picture, legend) = self.grid_and_legend();
        legend.into_iter().for_each(|entry| picture.add_sentence(&entry.sentence, entry.sample));
        picture
    }

    pub(super) fn grid_and_legend(&self) -> (Picture, Vec<LegendEntry>) {
        let puzzle = self.puzzle.view();
        let (rules, side) = (RuleDrawing::of(puzzle), puzzle.shape().side() as f32);
        let (shades, outlines): (Vec<_>, Vec<_>) = self.highlights.iter().map(highlight).unzip();
        let figures = [
            shades,
            rules.under.figures,
            lines(puzzle.rules),
            outlines.into_iter().flatten().collect(),
            rules.over.figures,
            self.digits(),
        ];
        let margin = rules.margin.max(THICK.width / 2.0);
        let by = point(margin, margin);
        let figures =
            vec![Figure::Moved { by, scale: 1.0, figures: figures.into_iter().flatten().collect() }];
        (Picture { size: point(side, side) + by * 2.0, figures }, rules.legend)
    }

    fn digits(&self) -> Vec<Figure> {
        let (side, clues) = (self.puzzle.shape().side(), self.puzzle.cells());
        let symbols = Symbols(self.symbols.as_deref());
        let size = if side > 9 && symbols.0.is_none() { 0.52 } else { 0.64 };
        let has_entries = self.cells != clues;
        let across = (side - 1).isqrt() + 1;
        let mut labels = Vec::new();
        for (position, &digit) in self.cells.iter().enumerate() {
            let at = centre(spot_of(position as u16, side));
            let marks = self
                .puzzle
                .pencil_marks()
                .map(|masks| masks[position])
                .filter(|&mask| mask != all_digits(side));
            if digit != 0 {
                let is_clue = clues[position] == digit;
                let colour = if is_clue { Colour::Ink } else { ENTRY };
                labels.push(TextLine {
                    is_bold: is_clue && has_entries,
                    colour,
                    ..TextLine::new(symbols.spell(digit), at, size)
                });
            } else if let Some(mask) = marks {
                let step = 0.81 / across as f32;
                let offset = |index: usize| step * (index as f32 - (across - 1) as f32 / 2.0);
                let place = |index: usize| at + point(offset(index % across), offset(index / across));
                let size = if side > 9 { step * 0.7 } else { step * 0.9 };
                labels.extend(
                    digits_of(mask).map(|digit| {
                        TextLine::new(symbols.spell(digit), place(usize::from(digit) - 1), size)
                    }),
                );
            }
        }
        labels.into_iter().map(Figure::Text).collect()
    }
}

/// The shade behind a cell, and its outline.
fn highlight(&(cell, highlight): &(Cell, Highlight)) -> (Figure, Option<Figure>) {
    let at = centre((cell.row() as i32 - 1, cell.column() as i32 - 1));
    let dotted = Pen { dashes: &[0.0, 0.09], ..pen(Colour::Ink, 0.035) };
    let (shade, outline) = match highlight {
        Highlight::Fault => {
            (0xffbeb6, Some(Contour::square(at, 0.84).drawn(pen(Colour::Fixed(0xb81f35), 0.06))))
        }
        Highlight::Advice => (0xffe58f, Some(Contour::around(&[at], 0.4).drawn(dotted))),
        #[cfg(unix)]
        Highlight::Context => (0xffe58f, None),
    };
    (Contour::square(at, 1.0).filled(Colour::Fixed(shade)), outline)
}

/// The thin lines between cells, and the thick ones around the boxes or the regions.
fn lines(rules: &Rules) -> Vec<Figure> {
    let side = rules.shape().side();
    let mut box_of = vec![usize::MAX; side * side];
    for (number, cells) in rules.boxes().enumerate() {
        cells.iter().for_each(|&position| box_of[usize::from(position)] = number);
    }
    let (mut thin, mut thick) = (Vec::new(), Vec::new());
    for (is_down, [to_next_line, along_line]) in [(false, [side, 1]), (true, [1, side])] {
        for line in 1..side {
            let at = |along: usize| {
                if is_down { point(line as f32, along as f32) } else { point(along as f32, line as f32) }
            };
            let is_border = |along: usize| {
                let position = line * to_next_line + along * along_line;
                box_of[position] != box_of[position - to_next_line]
            };
            thin.push(vec![at(0), at(side)]);
            let places = Vec::from_iter((0..side).filter(|&along| is_border(along)));
            thick.extend(
                places.chunk_by(|a, b| a + 1 == *b).map(|run| vec![at(run[0]), at(run[0] + run.len())]),
            );
        }
    }
    let frame = Contour::rectangle(Point::default(), point(side as f32, side as f32));
    let borders = (!thick.is_empty()).then(|| Contour::Lines(thick).drawn(THICK));
    [Contour::Lines(thin).drawn(THIN), frame.drawn(THICK)].into_iter().chain(borders).collect()
}

impl Picture {
    /// Adds some lines of small text at the bottom, after a sample if there is one.
    pub(super) fn add_sentence(&mut self, sentence: &str, sample: Option<Self>) {
        let size = self.size.x / 31.0;
        self.size.y += size * 0.5;
        let mut indent = 0.0;
        if let Some(Self { size: sample_size, figures }) = sample {
            let scale = size * 1.25;
            self.figures.push(Figure::Moved { by: point(0.0, self.size.y), scale, figures });
            indent = sample_size.x * scale + size * 0.4;
        }
        for line in font::wrapped(sentence, (self.size.x - indent) / size) {
            let label = TextLine::new(line, point(indent, self.size.y + size * 0.625), size);
            self.figures.push(Figure::Text(TextLine { anchor: Anchor::Start, ..label }));
            self.size.y += size * 1.25;
        }
    }
}
