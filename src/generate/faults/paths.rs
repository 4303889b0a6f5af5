//! The sets of units that a grid can break while all others are right, and of which none can be spared.
//!
//! The rows of a band hold the same digits as its boxes, and so do the columns of a stack. So no unit is ever the only
//! broken one of its band or stack. The smallest sets come from exchanging two digits along a path of cells that goes by
//! turns along a row and a column: the broken units are those that have exactly one of its cells.

use crate::model::Shape;
use crate::random::Rng;

/// A row and a column, from 0.
pub(super) type Spot = [usize; 2];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum PathKind {
    /// Two cells in one box and one column.
    TwoRows,
    TwoColumns,
    /// A closed path, which breaks boxes alone: four in a rectangle, a ring of six, and so on.
    Ring,
    /// It breaks its row, its column and its box.
    OneCell,
    /// It breaks its boxes, and a row or a column at each end.
    Open,
}

/// Each of `count` chutes once, in random order, as one of its `thickness` lines.
fn lines_of_each_chute(count: usize, thickness: usize, rng: &mut Rng) -> Vec<usize> {
    rng.permutation(count)
        .into_iter()
        .map(|chute| chute * thickness + rng.below(thickness as u32) as usize)
        .collect()
}

pub(super) fn two_lines_of_a_chute(line: usize, thickness: usize, rng: &mut Rng) -> [usize; 2] {
    [line, line / thickness * thickness + (line + 1 + rng.below(thickness as u32 - 1) as usize) % thickness]
}

impl PathKind {
    /// Every set of units of this kind has a chance.
    pub fn random_path(self, shape: Shape, rng: &mut Rng) -> Vec<Spot> {
        let (height, width) = (shape.box_rows(), shape.box_columns());
        let (rows, columns) =
            (lines_of_each_chute(width, height, rng), lines_of_each_chute(height, width, rng));
        match self {
            Self::TwoRows => two_lines_of_a_chute(rows[0], height, rng).map(|row| [row, columns[0]]).into(),
            Self::TwoColumns => {
                two_lines_of_a_chute(columns[0], width, rng).map(|column| [rows[0], column]).into()
            }
            Self::OneCell => vec![[rows[0], columns[0]]],
            Self::Ring => {
                let bands = 2 + rng.below(height.min(width) as u32 - 1) as usize;
                (0..2 * bands).map(|step| [rows[step / 2], columns[step.div_ceil(2) % bands]]).collect()
            }
            Self::Open => {
                let (length, start) =
                    (1 + rng.below((height + width - 1) as u32) as usize, rng.below(2) as usize);
                let spot =
                    |step: usize| Some([*rows.get(step / 2)?, *columns.get(step.div_ceil(2) - start)?]);
                (start..start + length).map_while(spot).collect()
            }
        }
    }
}

/// The numbers of the units that have exactly one cell of a path, in order.
pub(super) fn units_broken_by(path: &[Spot], shape: Shape) -> Vec<usize> {
    let mut units: Vec<usize> =
        path.iter().flat_map(|[row, column]| shape.units_of(row * shape.side() + column)).collect();
    units.sort_unstable();
    units.chunk_by(|a, b| a == b).filter(|same| same.len() == 1).map(|same| same[0]).collect()
}
