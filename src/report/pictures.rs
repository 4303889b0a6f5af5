//! Grids with their faults marked.

use crate::check::{Status, Verdict};
use crate::error::Result;
use crate::formats::TYPED;
use crate::formats::write::pictures::{PictureWriter, require_drawable};
use crate::jobs::audit::AuditCounts;
use crate::jobs::{Finding, Flow, GO_ON, Listener, Summary};
use crate::message::Wording;
use crate::model::Cell;
use crate::picture::{Exhibit, GridSketch, Highlight};
use crate::words::{Named, grouped, shortened};

const MOST_FAULTS_WRITTEN: usize = 8;

pub(crate) fn highlights_of(verdict: &Verdict) -> Vec<(Cell, Highlight)> {
    let faults = verdict.marked_cells().into_iter().map(|cell| (cell, Highlight::Fault));
    let changes = verdict.fix().iter().map(|change| change.cell());
    let advice = changes.chain([verdict.culprits(), verdict.redundant_clues()].concat());
    faults.chain(advice.map(|cell| (cell, Highlight::Advice))).collect()
}

/// A malformed record is an empty grid.
pub(super) fn sketch_of(finding: &Finding<'_>) -> GridSketch {
    let (record, puzzle) = (finding.record, finding.record.puzzle());
    let (verdict, symbols) = (record.verdict(), record.in_run().symbols().0);
    if record.status() == Status::Incomplete && record.in_run().lacks_solution() {
        return GridSketch::new(puzzle, puzzle.grids.cells, symbols);
    }
    let mut highlights = highlights_of(&verdict);
    let differences = finding.ambiguity().into_iter().flat_map(|(_, differences)| differences);
    highlights.extend(differences.map(|cell| (cell, Highlight::Advice)));
    GridSketch { highlights, ..GridSketch::new(puzzle, record.judged_grid(&verdict), symbols) }
}

/// Draws each record that the job reports.
pub(super) struct PictureReport<'a> {
    /// `None` once it has drawn.
    pub writer: Option<PictureWriter<'a>>,
    pub wording: Wording,
}

impl Listener for PictureReport<'_> {
    fn record(&mut self, finding: Finding<'_>) -> Flow {
        let record = finding.record;
        require_drawable(record.puzzle().shape())?;
        let faults = record.in_run().faults(self.wording);
        let place = (record.piece.file.name != TYPED).then(|| record.piece.place(record.index));
        let more = faults
            .len()
            .checked_sub(MOST_FAULTS_WRITTEN + 1)
            .map(|more| format!("and {} more", grouped(more as u64 + 1)));
        let sentences = place
            .into_iter()
            .chain(faults.into_iter().take(MOST_FAULTS_WRITTEN))
            .chain(more)
            .chain(record.in_run().suggestion());
        let exhibit = Exhibit {
            sketch: sketch_of(&finding),
            solution: None,
            remark: record.status().name().to_owned(),
            footnotes: sentences.map(|sentence| shortened(&sentence, 300)).collect(),
        };
        self.writer.iter_mut().try_for_each(|writer| writer.add(std::slice::from_ref(&exhibit)))?;
        GO_ON
    }

    fn end(&mut self, _: &Summary, _: Option<&AuditCounts>) -> Result<()> {
        self.writer.take().map_or(Ok(()), PictureWriter::draw)
    }
}
