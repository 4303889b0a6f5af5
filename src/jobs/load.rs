//! Reads grids into memory.

use super::Observer;
use crate::error::{Error, Result};
use crate::formats::{Codec, Cursor, Input, ReadOptions, Reader};
use crate::grid::{Batch, Grid, Shape};
use crate::words::{counted, grouped};

/// A race needs no more, and each of its runs would take longer.
const MOST_CELLS: usize = 16_384 * 81;

/// The first grids of some files, which must have one shape. Malformed records are left out.
pub(crate) fn first_grids(reader: Reader, observer: &dyn Observer) -> Result<Batch> {
    let mut cursor = Cursor::new(reader);
    let (mut shape, mut cells, mut malformed) = (None, Vec::new(), 0);
    while let Some((piece, index)) = cursor.next(None)? {
        let grids = piece.records.grids();
        if shape.is_none() && piece.records.claims().is_some() {
            observer.note("only the puzzles are used, not their solutions");
        }
        grids
            .require_shape(*shape.get_or_insert(grids.shape))
            .map_err(|error| error.at(piece.place(index)))?;
        if cells.len() >= MOST_CELLS {
            let used = grouped((cells.len() / grids.shape.cell_count()) as u64);
            observer.note(&format!("only the first {used} grids are used"));
            break;
        }
        match piece.records.fault(index) {
            Some(fault) if malformed == 0 => observer.note(&format!("{}: {fault}", piece.place(index))),
            Some(_) => {}
            None => cells.extend_from_slice(grids.get(index)),
        }
        malformed += u64::from(piece.records.fault(index).is_some());
    }
    cursor.reader.ledger.take_notes().iter().for_each(|note| observer.note(note));
    if malformed > 0 {
        observer.note(&format!("{} left out", counted(malformed, "malformed record")));
    }
    let shape = shape.filter(|_| !cells.is_empty()).ok_or_else(|| Error::invalid("no record is a grid"))?;
    Batch::from_cells(shape, cells)
}

/// The one record that a text holds, in any layout: a puzzle, and its solution if it has one.
pub(crate) fn one_record(text: String, boxes: Option<Shape>) -> Result<(Grid, Option<Grid>)> {
    if let Some(grid) = text
        .parse::<Grid>()
        .ok()
        .filter(|grid| text.len() == 81 && boxes.unwrap_or(Shape::CLASSIC) == grid.shape())
    {
        return Ok((grid, None));
    }
    // Text can spell the start of an archive, but a grid is never packed.
    let options = ReadOptions { boxes, spool_quota: 0, ..ReadOptions::default() }.unpacking_at_most(0);
    let mut cursor =
        Cursor::new(Reader::new(vec![Input::Text { name: "the text".to_owned(), text }], options)?);
    let mut found = None;
    while let Some((piece, index)) = cursor.next(None)? {
        let records = piece.records;
        if let Some(fault) = records.fault(index) {
            return Err(Error::invalid(fault));
        }
        let grid = |cells| Grid::trusted(records.shape, cells);
        if found.replace((grid(records.grids().get(index)), records.claim(index).map(grid))).is_some() {
            return Err(Error::invalid("there is more than one grid in the text"));
        }
    }
    found.ok_or_else(|| Error::invalid("there is no grid in the text"))
}

/// A grid from rows of numbers, with 0 or -1 for a blank.
pub(crate) fn from_rows(rows: &[Vec<f64>], boxes: Option<Shape>) -> Result<Grid> {
    let shape = boxes.map_or_else(|| Shape::new(rows.first().map_or(0, Vec::len)), Ok)?;
    let (side, codec) = (shape.side(), Codec::numeric(shape));
    if let Some(at) = rows.iter().position(|row| row.len() != side) {
        return Err(Error::invalid(format_args!(
            "row {} has {} cells, expected {side}",
            at + 1,
            rows[at].len()
        )));
    }
    let mut cells = Vec::new();
    codec.decode_numbers(&rows.concat(), &mut cells).map_err(Error::invalid)?;
    Grid::new(shape, &cells)
}
