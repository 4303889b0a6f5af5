//! Finds the grids of a table that has a column for each cell.

use std::ops::Range;

use super::candidate::Candidate;
use super::names::suggests_solution;
use crate::formats::grids::alphabet::Alphabet;
use crate::model::Shape;

/// The puzzle's columns and the solution's. `columns` are the table's own.
pub(super) fn find(
    columns: &[Candidate<'_>],
    fixed: Option<Shape>,
) -> Option<(Range<usize>, Option<Range<usize>>)> {
    let any_digit = Alphabet::numbers(Shape::MAX_SIDE);
    let is_cell = |column: &Candidate<'_>| {
        let fits = |text: &str| any_digit.value(text).is_some() || text.chars().count() == 1;
        let fitting = column.values.iter().filter(|value| fits(value.to_text().trim())).count();
        // Columns such as `id` and `rating` hold small numbers too, but have no number in their name.
        let is_numbered = column.name.contains(|symbol: char| symbol.is_ascii_digit());
        let is_pandas_index = column.name.starts_with("Unnamed") || column.name.starts_with("__index_level");
        2 * fitting >= column.values.len() && is_numbered && !is_pandas_index
    };
    let (mut longest, mut start) = (0..0, 0);
    for (at, column) in columns.iter().enumerate() {
        if !is_cell(column) {
            start = at + 1;
        } else if at + 1 - start > longest.len() {
            longest = start..at + 1;
        }
    }
    let fits = |count: usize| {
        Shape::of_cells(count).is_some_and(|shape| fixed.is_none_or(|fixed| fixed.side() == shape.side()))
    };
    let starts_with_index = columns.get(longest.start).is_some_and(|first| {
        let numbers: Vec<u64> =
            first.values.iter().filter_map(|value| value.to_text().trim().parse().ok()).collect();
        numbers.len() >= 2 && numbers.is_sorted_by(|a, b| a.checked_add(1) == Some(*b))
    });
    for start in longest.start..=longest.start + usize::from(starts_with_index) {
        let count = longest.end.saturating_sub(start);
        if fits(count) {
            return Some((start..longest.end, None));
        }
        if count.is_multiple_of(2) && fits(count / 2) {
            let (first, second) = (start..start + count / 2, start + count / 2..longest.end);
            let is_swapped = suggests_solution(&columns[first.start].name);
            return Some(if is_swapped { (second, Some(first)) } else { (first, Some(second)) });
        }
    }
    None
}
