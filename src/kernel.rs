//! Which code may check and solve a puzzle.

use crate::model::{Rules, Shape};
use crate::simd::Level;

/// The classic kernels have rows, columns and boxes built in, and would pass over any other rule. So nothing
/// calls one without asking [`Kernel::pick`].
#[derive(Clone, Copy, Debug)]
pub(crate) enum Kernel {
    /// Classic 9×9 rules, on the vectors of an instruction set.
    Vector(Level),
    /// Classic rules of any shape, in plain code.
    Classic,
    /// Any rules, read from their tables.
    General,
}

impl Kernel {
    #[inline]
    pub fn pick(rules: &Rules, level: Level) -> Self {
        if !rules.is_classic() {
            Self::General
        } else if rules.shape() == Shape::CLASSIC && !matches!(level, Level::Scalar) {
            Self::Vector(level)
        } else {
            Self::Classic
        }
    }
}
