//! Texts that could be read as grids, or as damaged ones, but are something else.

use super::sample::Sample;
use crate::error::{Error, Result};
use crate::formats::decode::Decoded;
use crate::formats::notation::cells::{separates, words};
use crate::formats::notation::{Token, is_blank};
use crate::message::{Setting, message};
use crate::model::Shape;

/// A samurai is five 9×9 grids in a square of this side.
const SAMURAI_SIDE: usize = 21;

impl Sample<'_> {
    /// `decoded` is what the best plan made of the head, if that is of lines or blocks.
    pub(super) fn refuse_lookalikes(&self, decoded: Option<&Decoded>) -> Result<()> {
        let has_whole_grids =
            decoded.is_some_and(|it| it.runs().iter().any(|run| run.len() > run.malformed.len()));
        let head = self.head().trim_ascii_start();
        let starts_with = |start: &str| {
            head.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start.as_bytes()))
        };
        let has_grids = self.tokens().any(|token| token.holds_grid() || matches!(token, Token::Row(_)));
        if starts_with("version https://git-lfs.") {
            Err(Error::no_grid(
                message!("it is a Git LFS pointer, and the file was not downloaded"; "run git lfs pull"),
            ))
        } else if (starts_with("<!doctype html") || starts_with("<html")) && !has_grids {
            Err(Error::no_grid("it is a web page, as a download that has failed leaves one"))
        } else if self.hints.overrides.shape.is_some() || self.hints.options.keeps_every_line {
            Ok(())
        } else if self.is_measurements() {
            Err(Error::no_grid("it seems to be a table of measurements or prices"))
        } else if self.is_samurai() {
            Err(Error::invalid("it seems to be a samurai: five grids that overlap, which cannot be checked"))
        } else if let Some(side) = (!has_whole_grids).then(|| self.prime_side()).flatten() {
            Err(Error::invalid(format_args!(
                "it seems to be a {side}×{side} grid, which no boxes fit; give it with its regions, in one of the notations for variants"
            )))
        } else if let Some(letters) = (!has_whole_grids).then(|| self.letters_of_small_grid()).flatten() {
            let cause = message!("it seems to be a grid of letters"; "name them in order, as in ", Setting::Symbols.to(letters));
            Err(Error::invalid(cause))
        } else {
            decoded.map_or(Ok(()), refuse_region_maps)
        }
    }

    /// Numbers such as `4.8` could be three cells each. Groups of cells would also begin or end with a dot.
    fn is_measurements(&self) -> bool {
        let rows = self.lines.iter().filter(|(_, token)| *token != Token::Empty && !token.is_comment());
        let numbers: Vec<&str> = rows
            .flat_map(|(line, _)| words(line))
            .filter(|word| word.contains(char::is_numeric) || word.starts_with('.'))
            .collect();
        let has_fraction = |word: &&&str| {
            let number = word.trim_matches(|symbol: char| "$€£%".contains(symbol));
            number.parse::<f64>().is_ok_and(|number| number.fract() != 0.0)
        };
        let may_be_cells = |word: &&str| {
            let is_digits_and_dots = word.chars().all(|symbol| symbol.is_ascii_digit() || symbol == '.');
            let is_number = word.parse::<f64>().is_ok() && !word.starts_with('.') && !word.ends_with('.');
            is_digits_and_dots && !is_number && word.len() != 10
                || Shape::of_cells(word.len()).is_some() && !has_fraction(&word)
        };
        let has_lists = self.head().iter().any(|byte| b"[{~".contains(byte));
        let fractions = numbers.iter().filter(has_fraction).count();
        fractions >= 4
            && 4 * fractions >= numbers.len()
            && !has_lists
            && 20 * numbers.iter().filter(|word| may_be_cells(word)).count() < numbers.len()
            && !self.tokens().any(Token::holds_grid)
    }

    /// The gaps between the five grids may be written as blanks, or left as spaces.
    fn is_samurai(&self) -> bool {
        let is_gap = |position: usize| {
            let (row, column) = (position / SAMURAI_SIDE, position % SAMURAI_SIDE);
            let is_beside_middle = |a: usize, b: usize| (9..12).contains(&a) && !(6..15).contains(&b);
            is_beside_middle(row, column) || is_beside_middle(column, row)
        };
        let lines = self.lines.iter().filter(|(_, token)| token.has_cells()).take(SAMURAI_SIDE);
        let rows: Vec<Vec<char>> =
            lines.map(|(line, _)| line.chars().filter(|&symbol| !separates(symbol)).collect()).collect();
        let width =
            |row: usize| (0..SAMURAI_SIDE).filter(|column| !is_gap(row * SAMURAI_SIDE + column)).count();
        let has_spaces = rows.iter().map(Vec::len).eq((0..SAMURAI_SIDE).map(width));

        let count = SAMURAI_SIDE * SAMURAI_SIDE;
        let cells =
            rows.first().filter(|first| first.len() == count).cloned().unwrap_or_else(|| rows.concat());
        let is_clue = |symbol: &char| ('1'..='9').contains(symbol);
        let fits = |(position, symbol): (usize, &char)| {
            is_blank(*symbol) || if is_gap(position) { !symbol.is_alphanumeric() } else { is_clue(symbol) }
        };
        has_spaces
            || cells.len() == count
                && cells.iter().filter(|it| is_clue(it)).count() >= 40
                && cells.iter().enumerate().all(fits)
    }

    /// The side, if the text is nothing but a square of small numbers whose side is 5, 7, 11 or 13.
    fn prime_side(&self) -> Option<usize> {
        let rows: Vec<&str> = self.content().take(14).collect();
        let side = Some(rows.len()).filter(|side| [5, 7, 11, 13].contains(side))?;
        let fits = |cells: Vec<&str>| {
            let is_cell =
                |cell: &&str| cell.parse().map_or(cell.chars().all(is_blank), |digit: usize| digit <= side);
            cells.len() == side && cells.iter().all(is_cell)
        };
        let is_row = |row: &&str| {
            fits(words(row).collect()) || fits(row.matches(|symbol| !separates(symbol)).collect())
        };
        rows.iter().all(is_row).then_some(side)
    }

    /// The letters of a first grid of side 9 or less that has no digit. It is one line, or as many as each has cells.
    fn letters_of_small_grid(&self) -> Option<String> {
        let is_lettered = |line: &&str| {
            let is_cell =
                |symbol: char| symbol.is_ascii_alphabetic() || is_blank(symbol) || separates(symbol);
            line.chars().all(is_cell)
                && line.contains(|symbol| !separates(symbol) && symbol != '-' && symbol != '+')
        };
        let cells_of = |line: &str| line.chars().filter(|&symbol| !separates(symbol)).collect::<Vec<_>>();
        let rows: Vec<Vec<char>> = self.content().filter(is_lettered).take(20).map(cells_of).collect();
        let letters = (0..rows.len()).find_map(|first| {
            let width = rows[first].len();
            let block =
                rows.get(first..first + width).filter(|block| block.iter().all(|row| row.len() == width));
            let cells = block.filter(|_| width <= 9).map_or_else(|| rows[first].clone(), <[_]>::concat);
            let side = Shape::of_cells(cells.len()).map(Shape::side).filter(|&side| side <= 9)?;
            let mut letters: Vec<char> = cells.into_iter().filter(|&symbol| !is_blank(symbol)).collect();
            let clues = letters.len();
            letters.sort_unstable();
            letters.dedup();
            (letters.len() == side && clues > side).then_some(letters)
        });
        letters.map(String::from_iter)
    }
}

/// Refuses a head in which every grid is followed by a map of its regions.
fn refuse_region_maps(head: &Decoded) -> Result<()> {
    let mut are_maps = Vec::new();
    for run in head.runs() {
        for index in 0..run.len() {
            let grids = [Some(run.grids().get(index)), run.claim(index)].into_iter().flatten();
            are_maps.extend(grids.map(|cells| is_region_map(cells, run.shape.side())));
        }
    }
    if are_maps.len() >= 2 && are_maps.as_chunks().0.iter().all(|[first, second]| first != second) {
        return Err(Error::invalid(
            "it seems to hold a grid with a map of its regions; give a jigsaw in one of the notations for variants",
        ));
    }
    Ok(())
}

/// Whether each value fills `side` cells that touch, and these are not simply the rows or the columns.
fn is_region_map(cells: &[u8], side: usize) -> bool {
    let neighbours = |at: usize| {
        let across = [at.wrapping_sub(1), at + 1].into_iter().filter(move |other| other / side == at / side);
        across
            .chain([at.wrapping_sub(side), at + side])
            .filter(move |&other| cells.get(other) == Some(&cells[at]))
    };
    let mut is_seen = vec![false; cells.len()];
    for start in 0..cells.len() {
        let (mut open, mut size) = (vec![start], 0);
        while let Some(at) = open.pop() {
            if !std::mem::replace(&mut is_seen[at], true) {
                size += 1;
                open.extend(neighbours(at));
            }
        }
        if size != 0 && size != side {
            return false;
        }
    }
    let is_constant = |step: usize| (0..side).all(|at| cells[at * step] == cells[0]);
    !is_constant(1) && !is_constant(side)
}
