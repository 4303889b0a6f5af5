//! Reads grids into memory.

use super::{Feed, Observer, Unobserved};
use crate::engine::Engine;
use crate::error::{Error, ErrorKind, Result};
use crate::formats::Sources;
use crate::grid::Batch;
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
