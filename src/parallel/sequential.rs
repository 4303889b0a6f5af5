//! One thread checks grid after grid.

use super::Scan;
use crate::check::{self, Findings};
use crate::error::Result;
use crate::grid::{Grids, Shape};
use crate::simd::Level;

/// Runs the SIMD kernel or, at [`Level::Scalar`], the unit check that all strategies share.
pub(crate) struct Sequential(pub Level);

impl Scan for Sequential {
    fn scan(&self, grids: Grids<'_>) -> Result<Findings> {
        Ok(check::scan(self.0, grids))
    }

    fn threads(&self, _: Shape) -> usize {
        1
    }

    fn consistent(&self, grids: Grids<'_>) -> Result<Vec<bool>> {
        Ok(grids.iter().map(|grid| check::is_consistent(grids.shape, grid)).collect())
    }
}
