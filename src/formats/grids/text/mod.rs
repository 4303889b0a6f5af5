//! Free text: one grid a line, blocks of rows, and lists in source code. Only here is a layout guessed.

mod blocks;
mod classify;
mod code;
mod detect;
mod drawn_marks;
mod fast_blocks;
mod fixed_width;
mod framing;
mod line;
mod mixed;
mod one_variant;
mod rows;

pub(super) use classify::{check_comment, hides_grid, is_comment, trim};
pub(super) use code::is_printed_row;
pub(in crate::formats) use detect::open;
pub(super) use framing::Framer;
pub(super) use rows::{bare, counts_up, row_label_length};
