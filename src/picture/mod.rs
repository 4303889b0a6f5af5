//! Pictures of puzzles. A [`Picture`] is a list of plain figures, and each file format only writes those out.

mod area;
mod book;
mod figure;
mod font;
mod grid;
mod looks;
mod pdf;
mod rules;
mod signs;
mod svg;

pub(crate) use book::{BookStyle, Exhibit, Paper, PerPage, book, sheet};
use figure::{Figure, Point};
pub(crate) use grid::{GridSketch, Highlight};
pub(crate) use pdf::require_printable;
#[cfg(feature = "server")]
pub(crate) use rules::RuleDrawing;

/// Above this side the digits would be too small to read.
pub(crate) const LARGEST_SIDE_DRAWN: usize = 25;

pub(crate) struct Picture {
    size: Point,
    /// From the back to the front.
    figures: Vec<Figure>,
}
