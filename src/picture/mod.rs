//! Pictures of grids. A [`Picture`] is a list of plain figures, and each file format only writes those out.

mod svg;

use crate::model::{Cell, Shape};
use crate::words::Symbols;

/// Above this side the digits would be too small to read.
pub(crate) const LARGEST_SIDE_DRAWN: usize = 25;

/// The side of a cell, in the units of a picture.
const CELL: u32 = 40;
const THIN: u32 = 1;
const THICK: u32 = 3;

/// Red, green and blue.
#[derive(Clone, Copy)]
pub(crate) struct Colour([u8; 3]);

impl Colour {
    const PAPER: Self = Self([255, 255, 255]);
    const INK: Self = Self([28, 36, 48]);
    /// For digits that are no clues.
    const PENCIL: Self = Self([0, 90, 160]);
    const THIN_LINE: Self = Self([165, 173, 184]);
    /// Behind a cell that breaks a rule.
    pub const FAULT: Self = Self([255, 190, 182]);
    /// Behind a cell that should be changed.
    pub const ADVICE: Self = Self([255, 221, 110]);
}

/// A place from the top left corner of the grid.
type Point = [u32; 2];

enum Figure {
    Square { corner: Point, side: u32, fill: Colour },
    Line { ends: [Point; 2], width: u32, colour: Colour },
    Text { centre: Point, size: u32, is_bold: bool, colour: Colour, text: String },
}

/// A classic grid, and what to point out in it.
pub(crate) struct GridSketch<'a> {
    pub shape: Shape,
    pub cells: &'a [u8],
    /// A digit that is also here is drawn as a clue.
    pub clues: &'a [u8],
    pub symbols: Symbols<'a>,
    /// A later tint of a cell covers an earlier one.
    pub tints: Vec<(Cell, Colour)>,
}

pub(crate) struct Picture {
    /// The width and the height of the grid.
    side: u32,
    /// From the back to the front.
    figures: Vec<Figure>,
}

impl Picture {
    pub fn of(sketch: &GridSketch<'_>) -> Self {
        let side = sketch.shape.side() as u32 * CELL;
        let mut picture =
            Self { side, figures: vec![Figure::Square { corner: [0, 0], side, fill: Colour::PAPER }] };
        for &(cell, fill) in &sketch.tints {
            picture.figures.push(Figure::Square { corner: corner_of(cell), side: CELL, fill });
        }
        picture.add_lines([1, 1], THIN, Colour::THIN_LINE);
        picture.add_lines([sketch.shape.box_rows(), sketch.shape.box_columns()], THICK, Colour::INK);
        picture.add_digits(sketch);
        picture
    }

    /// The lines around blocks of so many rows and columns.
    fn add_lines(&mut self, [rows, columns]: [usize; 2], width: u32, colour: Colour) {
        let side = self.side;
        let across = (0..=side).step_by(rows * CELL as usize).map(|y| [[0, y], [side, y]]);
        let down = (0..=side).step_by(columns * CELL as usize).map(|x| [[x, 0], [x, side]]);
        self.figures.extend(across.chain(down).map(|ends| Figure::Line { ends, width, colour }));
    }

    fn add_digits(&mut self, sketch: &GridSketch<'_>) {
        for (position, &digit) in sketch.cells.iter().enumerate().filter(|(_, digit)| **digit != 0) {
            let is_clue = sketch.clues[position] == digit;
            self.figures.push(Figure::Text {
                centre: corner_of(sketch.shape.cell(position)).map(|edge| edge + CELL / 2),
                size: CELL * 6 / 10,
                is_bold: is_clue,
                colour: if is_clue { Colour::INK } else { Colour::PENCIL },
                text: sketch.symbols.spell(digit),
            });
        }
    }
}

fn corner_of(cell: Cell) -> Point {
    [cell.column(), cell.row()].map(|number| (number as u32 - 1) * CELL)
}
