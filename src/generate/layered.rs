//! Complete grids of any side, built without a search.
//!
//! A digit is a group and a member of it. Each row of a box holds one whole group. A Latin square for each band says
//! which, and one for each stack and group says in what order. Such grids are more regular than random ones.

use crate::model::Shape;
use crate::random::Rng;

/// Each entry is the sum of the numbers of its line and of its box, modulo their count.
struct LatinSquare {
    of_lines: Vec<usize>,
    of_boxes: Vec<usize>,
}

impl LatinSquare {
    fn random(size: usize, rng: &mut Rng) -> Self {
        Self { of_lines: rng.permutation(size), of_boxes: rng.permutation(size) }
    }

    fn at(&self, line: usize, in_box: usize) -> usize {
        (self.of_lines[line] + self.of_boxes[in_box]) % self.of_lines.len()
    }
}

/// Moves `number` to a place in a permutation.
#[cfg(feature = "cli")]
fn put(numbers: &mut [usize], place: usize, number: usize) {
    if let Some(from) = numbers.iter().position(|&own| own == number) {
        numbers.swap(from, place);
    }
}

pub(super) struct LayeredGrid {
    shape: Shape,
    /// For each band.
    groups: Vec<LatinSquare>,
    /// For each stack, and in it each group.
    members: Vec<Vec<LatinSquare>>,
    /// The digit of each member of each group, less one.
    digits: Vec<usize>,
}

impl LayeredGrid {
    pub fn random(shape: Shape, rng: &mut Rng) -> Self {
        let (height, width) = (shape.box_rows(), shape.box_columns());
        let groups = (0..width).map(|_| LatinSquare::random(height, rng)).collect();
        let members =
            (0..height).map(|_| (0..height).map(|_| LatinSquare::random(width, rng)).collect()).collect();
        Self { shape, groups, members, digits: rng.permutation(shape.side()) }
    }

    /// Makes a cell hold member 0 of a group, and returns another cell of its row and box, which then holds member 1.
    ///
    /// Cells of one band must share their row and get different groups, and so must cells of one stack.
    #[cfg(feature = "cli")]
    pub fn pin(&mut self, [row, column]: [usize; 2], group: usize) -> [usize; 2] {
        let (height, width) = (self.shape.box_rows(), self.shape.box_columns());
        let (band, stack, beside) = (row / height, column / width, (column + 1) % width);
        put(&mut self.groups[band].of_lines, row % height, 0);
        put(&mut self.groups[band].of_boxes, stack, group);
        let members = &mut self.members[stack][group];
        put(&mut members.of_boxes, band, 0);
        put(&mut members.of_lines, column % width, 0);
        put(&mut members.of_lines, beside, 1);
        [row, stack * width + beside]
    }

    pub fn digit(&self, group: usize, member: usize) -> u8 {
        self.digits[group * self.shape.box_columns() + member] as u8 + 1
    }

    #[cfg(feature = "cli")]
    pub fn set_digit(&mut self, group: usize, member: usize, digit: u8) {
        put(&mut self.digits, group * self.shape.box_columns() + member, usize::from(digit) - 1);
    }

    pub fn cells(&self) -> Vec<u8> {
        let (side, height, width) = (self.shape.side(), self.shape.box_rows(), self.shape.box_columns());
        let digit_at = |position: usize| {
            let (row, column) = (position / side, position % side);
            let group = self.groups[row / height].at(row % height, column / width);
            self.digit(group, self.members[column / width][group].at(column % width, row / height))
        };
        (0..side * side).map(digit_at).collect()
    }
}
