//! The `augment` job: each record, and then copies of it under random symmetries.

use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use super::Observer;
use super::record_writer::{RecordWriter, note_malformed};
use crate::engine::{Call, piece_size};
use crate::error::{Error, Result};
use crate::formats::write::{Encoded, Outgoing};
use crate::formats::{Cursor, Format, Note, OwnedPiece, Reader, Reads, Records};
use crate::message::message;
use crate::parallel::pipeline;
use crate::random::Rng;
use crate::simd::Level;
use crate::symmetry::Transformation;
use crate::words::quoted;

#[derive(Clone, Copy)]
pub(crate) struct AugmentJob {
    pub copies: u32,
    pub seed: u64,
}

pub(crate) struct AugmentSummary {
    pub reads: Reads,
    pub originals: u64,
    pub malformed: u64,
}

/// A piece of the input, whose output may be far more than one task should make.
struct Originals {
    piece: OwnedPiece,
    well_formed: Vec<usize>,
    /// The number of the first record of its output, over the whole run.
    first_number: u64,
}

impl AugmentJob {
    /// How many records each one of the input makes.
    pub fn factor(self) -> u64 {
        u64::from(self.copies) + 1
    }

    /// The output for the `chosen` records is each of them followed by its copies. This fills `out` with a
    /// `stretch` of that output, and returns for each record the index that it was made from. `first_number` is
    /// the number of records written before; a copy depends only on the seed and on its own number.
    pub fn make(
        self,
        level: Level,
        records: &Records,
        chosen: &[usize],
        first_number: u64,
        stretch: Range<u64>,
        out: &mut Records,
    ) -> Result<Vec<usize>> {
        if !records.puzzles().are_bare_grids() {
            return Err(Error::invalid(
                "only puzzles with the classic rules and no pencil marks can be augmented",
            ));
        }
        out.clear();
        (out.shape, out.rules) = (records.shape, records.rules.clone());
        let mut transformation = Transformation::identity(records.shape);
        let [mut puzzle, mut solution] = [0; 2].map(|_| vec![0; records.shape.cell_count()]);
        let mut origins = Vec::new();
        for number in stretch {
            let origin = chosen[(number / self.factor()) as usize];
            origins.push(origin);
            if number.is_multiple_of(self.factor()) {
                out.push(0, records.grids().get(origin), records.claim(origin));
                continue;
            }
            transformation.randomize(&mut Rng::numbered(self.seed, first_number + number));
            transformation.apply(level, records.grids().get(origin), &mut puzzle);
            let claim =
                records.claim(origin).inspect(|claim| transformation.apply(level, claim, &mut solution));
            out.push(0, &puzzle, claim.map(|_| solution.as_slice()));
        }
        Ok(origins)
    }

    pub fn run(
        self,
        reader: Reader,
        call: Call<'_>,
        observer: &dyn Observer,
        mut writer: RecordWriter<'_>,
    ) -> Result<AugmentSummary> {
        let encoder = writer.encoder;
        let mut tasks =
            Tasks { job: self, cursor: Cursor::new(reader), current: None, originals: 0, malformed: 0 };
        let work = |(originals, stretch): (Arc<Originals>, Range<u64>),
                    made: &mut Records,
                    encoded: &mut Encoded| {
            let piece = originals.piece.piece();
            let has_lines = piece.records.source.as_ref().is_some_and(|source| source.line_column.is_some());
            let keeps_rows = encoder.0.format.has_columns() || encoder.0.format == Format::Line && has_lines;
            let origins = self.make(
                call.engine.level,
                piece.records,
                &originals.well_formed,
                originals.first_number,
                stretch,
                made,
            );
            let origins = origins.map_err(|error| piece.locate(error, 0))?;
            if keeps_rows {
                made.take_rows_from(piece.records, &origins)
                    .map_err(|error| error.in_file(&piece.file.name))?;
            }
            encoder.encode(&Outgoing::well_formed(made), encoded)
        };
        let deliver = |encoded: &mut Encoded| {
            call.cancel.check()?;
            writer.write(encoded, observer).map(ControlFlow::Continue)
        };
        pipeline::run(&call.engine.threads, || tasks.next(observer), work, deliver)?;
        writer.finish(observer)?;
        let Tasks { cursor, originals, malformed, .. } = tasks;
        Ok(AugmentSummary { reads: cursor.reader.ledger.reads, originals, malformed })
    }
}

/// Cuts the output into stretches.
struct Tasks {
    job: AugmentJob,
    cursor: Cursor,
    /// With the part of its output that is left.
    current: Option<(Arc<Originals>, Range<u64>)>,
    originals: u64,
    malformed: u64,
}

impl Tasks {
    fn next(&mut self, observer: &dyn Observer) -> Result<Option<(Arc<Originals>, Range<u64>)>> {
        loop {
            if let Some((originals, left)) = self.current.as_mut().filter(|(_, left)| !left.is_empty()) {
                let size = piece_size(originals.piece.piece().records.shape, true, false).div_ceil(4) as u64;
                let stretch = left.start..left.end.min(left.start + size);
                left.start = stretch.end;
                observer.progress(originals.first_number + stretch.start, self.cursor.position());
                return Ok(Some((Arc::clone(originals), stretch)));
            }
            let piece = self.cursor.next_piece();
            for placed in self.cursor.reader.ledger.take_notes() {
                observer.note(match &placed.note {
                    Note::UnreadColumn(name) => message!(
                        &placed.place,
                        ": column ",
                        quoted(name),
                        " holds grids that stay as they are, and will not match the copies"
                    ),
                    _ => placed.message(),
                });
            }
            let Some(piece) = piece? else { return Ok(None) };
            note_malformed(piece.piece(), "malformed, left out", observer);
            let well_formed = Outgoing::well_formed(piece.piece().records).indices;
            let (first_number, count) = (self.originals * self.job.factor(), well_formed.len() as u64);
            self.originals += count;
            self.malformed += piece.piece().records.malformed.len() as u64;
            self.current = Some((
                Arc::new(Originals { piece, well_formed, first_number }),
                0..count * self.job.factor(),
            ));
        }
    }
}
