//! The `convert` job, and the copying of records that other jobs share.

use std::time::Instant;

use super::check::POOLED;
use super::{Feed, Observer, Piece, Summary};
use crate::check::{Counts, Status};
use crate::engine::Engine;
use crate::error::Result;
use crate::formats::write::{Entry, Writer};
use crate::formats::{Format, Sources};

/// Writes records as they were read, and says once what the format has no room for.
pub(crate) struct Copier<'a> {
    writer: Box<dyn Writer + 'a>,
    format: Format,
    noted_solution: bool,

    noted_boxes: bool,
    noted_mixture: bool,
    /// The first record's shape, and whether it has a solution.
    first: Option<(crate::Shape, bool)>,
}

impl<'a> Copier<'a> {
    pub fn new(writer: Box<dyn Writer + 'a>, format: Format) -> Self {
        Self { writer, format, noted_solution: false, noted_boxes: false, noted_mixture: false, first: None }
    }

    pub fn write(&mut self, entry: Entry<'_>, observer: &dyn Observer) -> Result<()> {
        let format = self.format;
        let once = |noted: &mut bool, lost: bool, note: &dyn Fn() -> String| {
            if lost && !std::mem::replace(noted, true) {
                observer.note(&note());
            }
        };
        let loses_solution = entry.solution.is_some() && !format.has_columns() && format != Format::Line;
        once(&mut self.noted_solution, loses_solution, &|| {
            format!("{format} holds one grid a record, so solutions are dropped")
        });
        let unusual =
            entry.shape.side() != 9 && crate::Shape::new(entry.shape.side()).ok() != Some(entry.shape);
        once(&mut self.noted_boxes, unusual, &|| {
            format!("the output does not record its boxes; read it with --box {}", entry.shape.box_name())
        });
        self.writer.write(entry)
    }

    pub fn copy(&mut self, piece: Piece<'_>, index: usize, observer: &dyn Observer) -> Result<()> {
        let records = piece.records;
        let entry = Entry::grid(records.shape, records.grids().get(index));
        let kind = (records.shape, records.claim(index).is_some());
        if *self.first.get_or_insert(kind) != kind && !std::mem::replace(&mut self.noted_mixture, true) {
            let fault = "from here the output mixes sizes, or records with and without a solution, and will not read back whole";
            observer.note(&format!("{}: {fault}", piece.place(index)));
        }
        self.write(Entry { solution: records.claim(index), others: records.row(index), ..entry }, observer)
    }

    pub fn finish(self) -> Result<()> {
        self.writer.finish()
    }
}

/// Malformed records are reported and left out. The rest count as valid, as no rule is checked.
pub(crate) fn run(
    sources: Sources,
    engine: &Engine,
    mut copier: Copier<'_>,
    observer: &dyn Observer,
) -> Result<Summary> {
    let (started, mut counts) = (Instant::now(), Counts::default());
    let reads = Feed::new(sources, false).run(
        engine,
        observer,
        |_| Ok(()),
        |piece, ()| {
            for index in 0..piece.records.len() {
                let damage = piece.records.damage(index);
                counts.count(if damage.is_some() { Status::Malformed } else { Status::Valid });
                match damage {
                    Some(damage) => observer.note(&format!(
                        "{}: malformed, left out: {}",
                        piece.place(index),
                        damage.message
                    )),
                    None => copier.copy(piece, index, observer)?,
                }
            }
            Ok(())
        },
    )?;
    copier.finish()?;
    Ok(Summary { counts, strategy: POOLED, elapsed: started.elapsed(), reads })
}
