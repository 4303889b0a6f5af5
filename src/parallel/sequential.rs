//! One thread checks grid after grid.

use super::Scan;
use crate::check::{self, Report};
use crate::error::Result;
use crate::model::{Grids, Rules};
use crate::simd::Level;

/// Runs the vector kernel or, at [`Level::Scalar`], the check of one house that all strategies share.
pub(crate) struct Sequential(pub Level);

impl Scan for Sequential {
    fn scan(&self, rules: &Rules, grids: Grids<'_>) -> Result<Report> {
        Ok(check::scan_houses(self.0, rules, grids))
    }

    fn has_no_repeat(&self, rules: &Rules, grids: Grids<'_>) -> Result<Vec<bool>> {
        Ok(grids.iter().map(|grid| check::has_no_repeat(rules, grid)).collect())
    }

    #[cfg(feature = "cli")]
    fn threads(&self, _: &Rules) -> usize {
        1
    }
}
