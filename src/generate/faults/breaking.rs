//! Tries to make a grid that is broken along a path. The caller checks the result.

use super::paths::{PathKind, Spot, two_lines_of_a_chute};
use crate::generate::layered::LayeredGrid;
use crate::model::Shape;
use crate::random::Rng;

/// With `keeps_sums`, a second change makes up for the first in each broken unit.
pub(super) fn along(
    kind: PathKind,
    path: &[Spot],
    keeps_sums: bool,
    valid: &[u8],
    shape: Shape,
    rng: &mut Rng,
) -> Option<Vec<u8>> {
    let names = rng.permutation(shape.side());
    let renamed = || valid.iter().map(|&digit| names[usize::from(digit) - 1] as u8 + 1).collect();
    match kind {
        PathKind::TwoRows | PathKind::TwoColumns => {
            swap_in_two_lines(renamed(), [path[0], path[1]], keeps_sums, shape)
        }
        PathKind::OneCell if keeps_sums => change_a_rectangle(renamed(), path[0], shape, rng),
        PathKind::Ring | PathKind::OneCell | PathKind::Open => {
            Some(exchange_two_digits(path, keeps_sums, shape, rng))
        }
    }
}

fn swap_in_two_lines(mut grid: Vec<u8>, path: [Spot; 2], keeps_sums: bool, shape: Shape) -> Option<Vec<u8>> {
    let side = shape.side();
    let [first, second] = path.map(|[row, column]| row * side + column);
    if keeps_sums {
        let are_rows = path[0][1] == path[1][1];
        let pair_at = |place: usize| {
            path.map(|[row, column]| if are_rows { row * side + place } else { place * side + column })
        };
        let gain = |[from, to]: [usize; 2]| i16::from(grid[to]) - i16::from(grid[from]);
        let [from, to] = (0..side).map(pair_at).find(|&pair| gain(pair) == -gain([first, second]))?;
        grid.swap(from, to);
    }
    grid.swap(first, second);
    Some(grid)
}

/// Turns the corners `x a / a b` of a rectangle in one stack into `y b / b a`, where `x + a = y + b`. Only the units of
/// `x` then have other digits than before.
fn change_a_rectangle(
    mut grid: Vec<u8>,
    [row, column]: Spot,
    shape: Shape,
    rng: &mut Rng,
) -> Option<Vec<u8>> {
    let side = shape.side();
    let [_, other_column] = two_lines_of_a_chute(column, shape.box_columns(), rng);
    let (x, a) = (grid[row * side + column], grid[row * side + other_column]);
    let other_row = (0..side).find(|other| grid[other * side + column] == a)?;
    let b = grid[other_row * side + other_column];
    let y = (usize::from(x) + usize::from(a)).checked_sub(b.into()).filter(|y| (1..=side).contains(y))?;
    (grid[row * side + column], grid[row * side + other_column]) = (y as u8, b);
    (grid[other_row * side + column], grid[other_row * side + other_column]) = (b, a);
    Some(grid)
}

/// A random grid seldom has two digits along a given path, so this builds one that has.
fn exchange_two_digits(path: &[Spot], keeps_sums: bool, shape: Shape, rng: &mut Rng) -> Vec<u8> {
    let mut layers = LayeredGrid::random(shape, rng);
    if keeps_sums {
        // From one group to the other, one member gains 1 and the other loses 1.
        let [first_group, first_member] = [(); 2].map(|()| rng.below(2) as usize);
        let low = 1 + rng.below(shape.side() as u32 - 3) as u8;
        let high = low + 2 + rng.below(shape.side() as u32 - u32::from(low) - 2) as u8;
        for (group, member, digit) in [(0, 0, low), (1, 0, low + 1), (0, 1, high + 1), (1, 1, high)] {
            layers.set_digit(group ^ first_group, member ^ first_member, digit);
        }
    }
    let beside: Vec<Spot> = path.iter().enumerate().map(|(step, &spot)| layers.pin(spot, step % 2)).collect();
    let mut grid = layers.cells();
    for (member, spots) in [path, &beside].into_iter().enumerate().take(1 + usize::from(keeps_sums)) {
        for (step, [row, column]) in spots.iter().enumerate() {
            grid[row * shape.side() + column] = layers.digit(1 - step % 2, member);
        }
    }
    grid
}
