//! Each unit's own report, for those who want to see what the workers saw.

use super::Verdict;
use crate::model::{Rules, Unit};

pub(crate) struct UnitReport {
    pub unit: Unit,
    pub ok: bool,
    pub blanks: usize,
}

/// `grid` is the one that the verdict is about.
pub(crate) fn unit_reports(rules: &Rules, grid: &[u8], verdict: &Verdict) -> Vec<UnitReport> {
    let report = |(unit, positions): (Unit, &[u16])| UnitReport {
        unit,
        ok: verdict.conflicts().iter().all(|conflict| conflict.unit() != unit),
        blanks: positions.iter().filter(|&&position| grid[usize::from(position)] == 0).count(),
    };
    let unit_count = 2 * rules.shape().side() + rules.boxes().count();
    rules.shape().units().zip(rules.house_cells()).take(unit_count).map(report).collect()
}
