//! Finds the columns of grids from a table's names and first rows.

use std::ops::Range;

use super::names::*;
use super::unnamed;
use crate::error::{Error, Result};
use crate::formats::{Codec, ReadOptions, cells};
use crate::grid::Shape;
use crate::words::{list, quoted};

/// The puzzle's columns and the solution's.
type CellColumns = (Range<usize>, Option<Range<usize>>);

/// A table's names, and the text of its first rows.
pub(super) struct Sample<'a> {
    pub names: &'a [String],
    pub rows: &'a [Vec<String>],
}

impl Sample<'_> {
    pub fn values(&self, column: usize) -> impl Iterator<Item = &str> {
        self.rows
            .iter()
            .filter_map(move |row| row.get(column))
            .map(|text| text.trim())
            .filter(|text| !text.is_empty())
    }

    /// The shape of the grids in a column, if at least a third of its values are grids.
    fn shape(&self, column: usize, options: &ReadOptions) -> Result<Option<Shape>> {
        let texts: Vec<&str> = self.values(column).collect();
        if texts.iter().all(|text| text.len() < 16 && !cells::is_scientific(text)) {
            return Ok(None);
        }
        let (codec, mut grid) = (Codec::for_grids(&texts, options)?, Vec::new());
        // Damaged grids count, or a column of ruined solutions would pass for a note and go unchecked.
        let ruined =
            |text: &str| cells::is_scientific(text) && text.parse().is_ok_and(|number: f64| number > 1e60);
        let is_grid = |text: &&&str| {
            codec.decode(text, &mut grid).is_ok()
                || cells::resembles_grid(text, &codec)
                || cells::is_fragment(text, &codec)
                || ruined(text)
        };
        let grids = texts.iter().filter(is_grid).count();
        Ok((3 * grids >= texts.len()).then_some(codec.shape))
    }

    fn mostly_complete(&self, column: usize, options: &ReadOptions) -> Result<bool> {
        let texts: Vec<&str> = self.values(column).collect();
        let (codec, mut grid) = (Codec::for_grids(&texts, options)?, Vec::new());
        let complete =
            texts.iter().filter(|text| codec.decode(text, &mut grid).is_ok() && !grid.contains(&0));
        Ok(2 * complete.count() > texts.len())
    }

    /// A column called `solutions` may hold their number.
    fn holds_counts(&self, column: usize) -> bool {
        let is_count = |text: &str| {
            text.len() <= 6 && (text.parse::<u32>().is_ok() || text.to_lowercase().parse::<bool>().is_ok())
        };
        self.values(column).next().is_some() && self.values(column).all(is_count)
    }

    fn find(&self, flag: &str, wanted: &str) -> Result<usize> {
        let exact = self.names.iter().position(|name| name == wanted);
        let loose =
            || self.names.iter().position(|name| name.trim().to_lowercase() == wanted.trim().to_lowercase());
        let by_number = || wanted.parse::<usize>().ok()?.checked_sub(1).filter(|&at| at < self.names.len());
        exact.or_else(loose).or_else(by_number).ok_or_else(|| {
            let names = list(self.names.iter().take(12).map(|name| quoted(name)), "and");
            Error::invalid(format_args!("{flag}: there is no column {}, only {names}", quoted(wanted)))
        })
    }

    fn undecided(&self, candidates: &[usize], role: &str) -> Error {
        let names = list(candidates.iter().take(6).map(|&column| quoted(&self.names[column])), "or");
        Error::invalid(format_args!("the {role} could be in column {names}; choose with --{role}-column"))
    }

    /// The one column that the strongest kind of name points to.
    fn named(&self, role: &str, tiers: [Vec<usize>; 2]) -> Result<Option<usize>> {
        match tiers.iter().find(|tier| !tier.is_empty()).map(Vec::as_slice) {
            None => Ok(None),
            Some(&[column]) => Ok(Some(column)),
            Some(several) => Err(self.undecided(several, role)),
        }
    }

    /// The puzzle's and the solution's column, where each grid is one field.
    pub fn whole_grid_columns(&self, options: &ReadOptions) -> Result<Option<(usize, Option<usize>)>> {
        let all = 0..self.names.len();
        let shapes = all.clone().map(|column| self.shape(column, options)).collect::<Result<Vec<_>>>()?;
        let largest = shapes.iter().flatten().map(|shape| shape.side()).max();
        let has_grids = |column: usize| largest.is_some() && shapes[column].map(Shape::side) == largest;
        let given = |flag, name: &Option<String>| name.as_ref().map(|name| self.find(flag, name)).transpose();
        let mut puzzle = given("--puzzle-column", &options.puzzle_column)?;
        let mut solution = given("--solution-column", &options.solution_column)?;
        let free =
            |taken: [Option<usize>; 2]| all.clone().filter(move |&column| !taken.contains(&Some(column)));

        if solution.is_none() && !(puzzle.is_some() && options.ignore_solutions) {
            let sure = |&at: &usize| {
                (is_called(&self.names[at], SOLUTION_NAMES)
                    || options.answers && is_called(&self.names[at], &["prediction", "response"]))
                    && !self.holds_counts(at)
            };
            let hinted = |&at: &usize| {
                (has_grids(at) || options.answers || self.values(at).next().is_none())
                    && (names_a_solution(&self.names[at]) || mentions(&self.names[at], SOLUTION_HINTS))
                    && !self.holds_counts(at)
            };
            solution = self.named(
                if options.answers { "answer" } else { "solution" },
                [free([puzzle, None]).filter(sure).collect(), free([puzzle, None]).filter(hinted).collect()],
            )?;
        }
        if puzzle.is_none() {
            let others = || free([solution, None]);
            let unclaimed_grids = others().any(has_grids);
            let sure = |&at: &usize| {
                is_called(&self.names[at], PUZZLE_NAMES)
                    && (has_grids(at) || !unclaimed_grids && !self.holds_counts(at))
            };
            let hinted = |&at: &usize| has_grids(at) && names_a_puzzle(&self.names[at]);
            puzzle =
                self.named("puzzle", [others().filter(sure).collect(), others().filter(hinted).collect()])?;
        }
        let rest: Vec<usize> = free([puzzle, solution]).filter(|&column| has_grids(column)).collect();
        let complete = |column| self.mostly_complete(column, options);
        Ok(Some(match (puzzle, solution, rest.as_slice()) {
            // A log often holds the reference beside the answers, and grading that would give full marks.
            (Some(_), Some(solution), [_, ..]) if options.answers => {
                return Err(self.undecided(&[&[solution], &rest[..]].concat(), "answer"));
            }
            (Some(puzzle), Some(solution), _) => (puzzle, Some(solution)),
            (Some(puzzle), None, []) => (puzzle, None),
            (Some(puzzle), None, _) if options.ignore_solutions => (puzzle, None),
            (Some(puzzle), None, &[other]) if complete(other)? => (puzzle, Some(other)),
            (Some(puzzle), None, _) if options.puzzle_column.is_some() => (puzzle, None),
            (Some(_), None, _) => {
                return Err(self.undecided(&rest, if options.answers { "answer" } else { "solution" }));
            }
            (None, None, []) => return Ok(None),
            (None, Some(only), []) => (only, None),
            (None, _, &[only]) => (only, solution),
            (None, None, &[first, second]) => match (complete(first)?, complete(second)?) {
                (true, false) => (second, Some(first)),
                // Under names such as `easy` and `hard`, these are as likely two puzzles.
                (false, false) if self.names[second] != unnamed(second) => {
                    return Err(self.undecided(&rest, "puzzle"));
                }
                _ => (first, Some(second)),
            },
            (None, ..) => return Err(self.undecided(&rest, "puzzle")),
        }))
    }

    /// The puzzle's and the solution's columns, where each cell has its own.
    pub fn cell_columns(&self, options: &ReadOptions) -> Result<Option<CellColumns>> {
        let any_digit = Codec::numeric(Shape::new(Shape::MAX_SIDE)?).alphabet;
        let holds_cells = |column: usize| {
            let fits = |text: &&str| any_digit.value(text).is_some() || text.chars().count() == 1;
            2 * self.values(column).filter(fits).count() >= self.values(column).count()
        };
        let stem = |column: usize| self.names[column].replace(|symbol: char| symbol.is_ascii_digit(), "");
        let numbered = |column: usize| self.names[column].contains(|symbol: char| symbol.is_ascii_digit());
        // Columns such as `id` and `rating` hold small numbers too, but have no number in their name.
        let is_cell =
            |column: usize| holds_cells(column) && numbered(column) && !stem(column).starts_with("Unnamed");
        let all: Vec<usize> = (0..self.names.len()).collect();
        let runs = all.chunk_by(|&a, &b| is_cell(a) == is_cell(b)).filter(|run| is_cell(run[0]));
        let Some(run) = runs.max_by_key(|run| run.len()) else { return Ok(None) };
        let fixed = options.fixed_shape()?;
        let fits = |count: usize| {
            Shape::of_cells(count).is_some_and(|shape| fixed.is_none_or(|fixed| fixed.side() == shape.side()))
        };
        let counts_up = || {
            let numbers: Vec<u64> = self.values(run[0]).filter_map(|text| text.parse().ok()).collect();
            numbers.len() >= 2 && numbers.is_sorted_by(|a, b| a + 1 == *b)
        };
        for start in [run[0], run[0] + 1] {
            let (end, count) = (run[0] + run.len(), run[0] + run.len() - start);
            if start > run[0] && !counts_up() {
                break;
            }
            if fits(count) {
                return Ok(Some((start..end, None)));
            }
            if count.is_multiple_of(2) && fits(count / 2) {
                let (first, second) = (start..start + count / 2, start + count / 2..end);
                let swapped = names_a_solution(&self.names[start]);
                return Ok(Some(if swapped { (second, Some(first)) } else { (first, Some(second)) }));
            }
        }
        Ok(None)
    }
}
