use crate::check::{Part, Rulings, Status, UnitTable, Verdict};
use crate::formats::Piece;
use crate::grid::{Shape, Unit};

/// One record and the ruling on it.
#[derive(Clone, Copy)]
pub(crate) struct Outcome<'a> {
    pub piece: Piece<'a>,
    pub rulings: &'a Rulings,
    pub index: usize,
}

/// What a unit's worker reported.
pub(crate) struct UnitReport {
    pub unit: Unit,
    pub ok: bool,
    pub blanks: usize,
}

impl<'a> Outcome<'a> {
    /// Every record of a piece, or only those that failed.
    pub fn each(piece: Piece<'a>, rulings: &'a Rulings, all: bool) -> impl Iterator<Item = Self> {
        let statuses = &rulings.statuses;
        let any = all || !statuses.iter().fold(true, |valid, &status| valid & (status == Status::Valid));
        let shown = move |index: &usize| all || statuses[*index] != Status::Valid;
        (0..if any { statuses.len() } else { 0 }).filter(shown).map(move |index| Self {
            piece,
            rulings,
            index,
        })
    }

    pub fn status(&self) -> Status {
        self.rulings.statuses[self.index]
    }

    pub fn shape(&self) -> Shape {
        self.piece.records.shape
    }

    pub fn puzzle(&self) -> &'a [u8] {
        self.piece.records.grids().get(self.index)
    }

    /// Why the record is malformed.
    pub fn message(&self) -> Option<&'a str> {
        self.piece.records.fault(self.index)
    }

    pub fn verdict(&self) -> Verdict {
        self.rulings.verdict(self.piece.records.grids(), self.index, self.piece.records.claim(self.index))
    }

    pub fn grid(&self, part: Part) -> &'a [u8] {
        self.piece.records.claim(self.index).filter(|_| part == Part::Solution).unwrap_or(self.puzzle())
    }
}

/// Each unit's report on `grid`, which is the one that the verdict is about.
pub(crate) fn unit_reports(shape: Shape, grid: &[u8], verdict: &Verdict) -> Vec<UnitReport> {
    let report = |(unit, positions): (Unit, &[u16])| UnitReport {
        unit,
        ok: verdict.conflicts().iter().all(|conflict| conflict.unit() != unit),
        blanks: positions.iter().filter(|&&position| grid[usize::from(position)] == 0).count(),
    };
    shape.units().zip(UnitTable::of(shape).iter()).map(report).collect()
}
