//! Reads grids into memory.

use super::{Feed, Observer, Piece, Unobserved};
use crate::engine::Engine;
use crate::error::{Error, ErrorKind, Result};
use crate::formats::{Codec, Input, ReadOptions, Sources, digit_of};
use crate::grid::{Batch, Grid, Shape};
use crate::words::{counted, grouped};

/// A race needs no more, and each of its runs would take longer.
const MOST_CELLS: usize = 16_384 * 81;

/// The first grids of some files, which must have one shape. Malformed records are left out.
pub(crate) fn first_grids(sources: Sources, engine: &Engine, observer: &dyn Observer) -> Result<Batch> {
    let (mut shape, mut cells, mut malformed) = (None, Vec::new(), 0);
    let read = Feed::new(sources, false).run(
        engine,
        &Unobserved,
        |_| Ok(()),
        |piece, ()| {
            let grids = piece.records.grids();
            if shape.is_none() && piece.records.claims().is_some() {
                observer.note("only the puzzles are used, not their solutions");
            }
            grids
                .require_shape(*shape.get_or_insert(grids.shape))
                .map_err(|error| error.at(piece.place(0)))?;
            for (index, grid) in grids.iter().enumerate() {
                if cells.len() >= MOST_CELLS {
                    observer.note(&format!(
                        "only the first {} grids are used",
                        grouped((cells.len() / grid.len()) as u64)
                    ));
                    return Err(Error::new(ErrorKind::Cancelled, "enough grids"));
                }
                match piece.records.damage(index) {
                    Some(damage) if malformed == 0 => {
                        observer.note(&format!("{}: {}", piece.place(index), damage.message))
                    }
                    Some(_) => {}
                    None => cells.extend_from_slice(grid),
                }
                malformed += u64::from(piece.records.damage(index).is_some());
            }
            Ok(())
        },
    );
    if let Some(error) = read.err().filter(|error| error.kind() != ErrorKind::Cancelled) {
        return Err(error);
    }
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
    let (engine, mut found) = (Engine::builder().threads(1).build()?, None);
    let take = |piece: Piece<'_>, (): &()| {
        let (records, grid) = (piece.records, |cells| Grid::trusted(piece.records.shape, cells));
        if let Some(&index) = records.malformed.first() {
            return Err(Error::invalid(records.damage(index).map_or("", |damage| &damage.message)));
        }
        let earlier = found.replace((grid(records.grids().get(0)), records.claim(0).map(grid)));
        if earlier.is_some() || records.len() > 1 {
            Err(Error::invalid("there is more than one grid in the text"))
        } else {
            Ok(())
        }
    };
    Feed::new(Sources::new(vec![Input::text("the text", text)], options)?, false).run(
        &engine,
        &Unobserved,
        |_| Ok(()),
        take,
    )?;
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
    let digit = |(before, &number): (usize, &f64)| {
        digit_of(number, side).ok_or_else(|| Error::invalid(codec.bad_cell(&number.to_string(), before)))
    };
    Grid::new(shape, &rows.iter().flatten().enumerate().map(digit).collect::<Result<Vec<u8>>>()?)
}
