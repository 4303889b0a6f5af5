//! The plain check of each constraint, and why a grid fails it. The solver has its own propagators, which are
//! tested against these checks. It calls them only for a constraint with too many cases to list.
//!
//! A grid with blanks fails only if the digits that it has already break the constraint, or leave no digit for a blank.

use crate::model::{Cell, Constraint, Placed, Rules, third_of};
use crate::words::list;

/// If the constraint is broken: the positions of the cells that break it, and a sentence that says how.
type Offence = Option<(Vec<u16>, String)>;

/// It does not try digits in the blanks, which the solver does for itself.
pub(crate) fn is_broken_by_digits(rules: &Rules, placed: &Placed, grid: &[u8]) -> bool {
    offence_of_digits(rules, placed, grid).is_some()
}

pub(super) fn offence(rules: &Rules, placed: &Placed, grid: &[u8]) -> Offence {
    offence_of_digits(rules, placed, grid).or_else(|| blank_without_a_digit(rules, placed, grid))
}

fn blank_without_a_digit(rules: &Rules, placed: &Placed, grid: &[u8]) -> Offence {
    use Constraint::*;
    // These stand all over a grid, so they are many, and each leaves room for some digit.
    let is_loose =
        matches!(placed.constraint, AntiKnight | AntiKing | NonConsecutive | NegativeRatio | NegativeXv);
    let mut blanks = placed.cells.iter().map(|&cell| usize::from(cell)).filter(|&cell| grid[cell] == 0);
    // The time for a longer line would grow with the cube of its length.
    let is_long = placed.cells.len() > 2 * rules.shape().side();
    if is_loose || is_long || !(1..placed.cells.len()).contains(&blanks.clone().count()) {
        return None;
    }
    let mut tried = grid.to_vec();
    let blank = blanks.find(|&blank| {
        let is_stuck = (1..=rules.shape().side() as u8).all(|digit| {
            tried[blank] = digit;
            is_broken_by_digits(rules, placed, &tried)
        });
        tried[blank] = 0;
        is_stuck
    })?;
    let (cell, name) = (rules.shape().cell(blank), placed.constraint.name());
    Some((placed.cells.to_vec(), format!("the {name} rule leaves no digit for {cell}")))
}

fn offence_of_digits(rules: &Rules, placed: &Placed, grid: &[u8]) -> Offence {
    use Constraint::*;
    let line = Line { rules, grid, cells: &placed.cells };
    let (count, side) = (placed.cells.len(), line.side());
    let successive = (1..count).map(|at| (at - 1, at));
    let within = |distance: usize| {
        (1..count).flat_map(move |at| (at.saturating_sub(distance)..at).map(move |before| (before, at)))
    };
    let from_first = (1..count).map(|at| (0, at));
    match placed.constraint {
        Killer(total) => line.repeat("the cage").or_else(|| line.sum("the cage", total?)),
        Sum(total) => line.sum("the group", total),
        LittleKiller(total) => line.sum("the diagonal", total),
        Region => line.repeat("the region"),
        Diagonal => line.repeat("the diagonal"),
        Odd => line.each(|digit| digit % 2 == 1, "must be odd"),
        Even => line.each(|digit| digit % 2 == 0, "must be even"),
        Minimum => line.pairs(
            from_first,
            |a, b| a < b,
            |a, b| format!("are {a} and {b}, but the first must be smaller"),
        ),
        Maximum | GreaterThan => line.pairs(
            from_first,
            |a, b| a > b,
            |a, b| format!("are {a} and {b}, but the first must be larger"),
        ),
        Difference(by) => line.pairs(
            successive,
            |a, b| a.abs_diff(b) == by,
            |a, b| format!("are {a} and {b}, but must differ by {by}"),
        ),
        Ratio(times) => line.pairs(
            successive,
            |a, b| a == times * b || b == times * a,
            |a, b| format!("are {a} and {b}, but one must be {times} times the other"),
        ),
        Xv(total) => {
            line.pairs(successive, |a, b| a + b == total, |a, b| format!("add up to {}, not {total}", a + b))
        }
        AntiKnight => line.pairs(
            successive,
            |a, b| a != b,
            |a, _| format!("are a knight's move apart, and both are {a}"),
        ),
        AntiKing => {
            line.pairs(successive, |a, b| a != b, |a, _| format!("are a king's move apart, and both are {a}"))
        }
        NonConsecutive => line.pairs(
            successive,
            |a, b| a.abs_diff(b) != 1,
            |a, b| format!("are neighbours, and {a} and {b} are consecutive"),
        ),
        NegativeRatio => line.pairs(
            successive,
            |a, b| a != 2 * b && b != 2 * a,
            |a, b| format!("are {a} and {b}, but have no black dot"),
        ),
        NegativeXv => line.pairs(
            successive,
            |a, b| a + b != 5 && a + b != 10,
            |a, b| format!("add up to {}, but have no X or V", a + b),
        ),
        Quadruple(digits) => line.quadruple(digits),
        Clone => {
            let twins = (0..count / 2).map(|at| (at, at + count / 2));
            line.pairs(twins, |a, b| a == b, |a, b| format!("are clones, but hold {a} and {b}"))
        }
        Thermometer => line
            .pairs(
                within(count),
                |a, b| a < b,
                |a, b| format!("are {a} and {b}, but a thermometer must rise"),
            )
            .or_else(|| line.room_to_rise()),
        SlowThermometer => line.pairs(
            within(count),
            |a, b| a <= b,
            |a, b| format!("are {a} and {b}, but a slow thermometer may not fall"),
        ),
        Palindrome => {
            let mirrored = (0..count / 2).map(|at| (at, count - 1 - at));
            line.pairs(
                mirrored,
                |a, b| a == b,
                |a, b| format!("mirror each other on a palindrome, but hold {a} and {b}"),
            )
        }
        Between => line.inner(|digit, low, high| low < digit && digit < high, "between"),
        Lockout(gap) => line
            .pairs(
                [(0, count - 1)],
                |a, b| a.abs_diff(b) >= gap,
                |a, b| format!("are {a} and {b}, but must differ by {gap} or more"),
            )
            .or_else(|| line.inner(|digit, low, high| digit < low || high < digit, "outside")),
        Arrow(circle) => line.arrow(circle.into()),
        DoubleArrow => {
            let ends = [placed.cells[0], placed.cells[count - 1]];
            line.equal_sums(
                [&ends[..], &placed.cells[1..count - 1]],
                "the ends and the rest of the double arrow",
            )
        }
        Renban => line.repeat("the renban line").or_else(|| {
            let fits = |a: u32, b: u32| (a.abs_diff(b) as usize) < count;
            line.pairs(within(count), fits, |a, b| {
                format!("are {a} and {b}, too far apart for a run of {count}")
            })
        }),
        Nabner => line.pairs(
            within(count),
            |a, b| a.abs_diff(b) >= 2,
            |a, b| format!("are {a} and {b}, but must differ by 2 or more"),
        ),
        Whisper(gap) => line.pairs(
            successive,
            |a, b| a.abs_diff(b) >= gap,
            |a, b| format!("are {a} and {b}, but must differ by {gap} or more"),
        ),
        RegionSum => line.equal_sums(rules.pieces_of(&placed.cells), "two pieces of the line"),
        Entropic => line.pairs(
            within(2),
            |a, b| third_of(a, side) != third_of(b, side),
            |a, b| format!("are {a} and {b}, from the same third of the digits"),
        ),
        Modular(modulus) => line.pairs(
            within(modulus as usize - 1),
            |a, b| a % modulus != b % modulus,
            |a, b| format!("are {a} and {b}, which are equal modulo {modulus}"),
        ),
        Zipper => {
            let pairs: Vec<[u16; 2]> =
                (0..count / 2).map(|at| [placed.cells[at], placed.cells[count - 1 - at]]).collect();
            let middle = (count % 2 == 1).then(|| &placed.cells[count / 2..][..1]);
            line.equal_sums(
                middle.into_iter().chain(pairs.iter().map(|pair| &pair[..])),
                "two parts of the zipper",
            )
        }
        Sandwich(total) => line.sandwich(total),
        XSum(total) => line.part(&placed.cells[..line.digit(0)? as usize]).sum("the X-sum", total),
        Skyscraper(wanted) => line.skyscraper(wanted),
        NumberedRoom(wanted) => line.index(&placed.cells, wanted),
        indexer @ (RowIndexer | ColumnIndexer | BoxIndexer) => {
            let (house, wanted) = rules.indexed_by(indexer, placed.cells[0]);
            line.index(house, wanted.into())
        }
    }
}

/// Some cells of a grid, in order.
#[derive(Clone, Copy)]
struct Line<'a> {
    rules: &'a Rules,
    grid: &'a [u8],
    cells: &'a [u16],
}

impl<'a> Line<'a> {
    fn side(self) -> u32 {
        self.rules.shape().side() as u32
    }

    fn part(self, cells: &'a [u16]) -> Self {
        Self { cells, ..self }
    }

    fn cell(self, at: usize) -> Cell {
        self.rules.shape().cell(self.cells[at].into())
    }

    /// `None` for a blank.
    fn digit(self, at: usize) -> Option<u32> {
        Some(u32::from(self.grid[usize::from(self.cells[at])])).filter(|&digit| digit != 0)
    }

    fn digits(self) -> impl Iterator<Item = Option<u32>> {
        (0..self.cells.len()).map(move |at| self.digit(at))
    }

    fn each(self, holds: impl Fn(u32) -> bool, rule: &str) -> Offence {
        let at = self.digits().position(|digit| digit.is_some_and(|digit| !holds(digit)))?;
        Some((vec![self.cells[at]], format!("{} {rule}, but is {}", self.cell(at), self.digit(at)?)))
    }

    /// The first of some pairs of places whose digits break the constraint. `why` ends the sentence that
    /// names their cells.
    #[inline]
    fn pairs(
        self,
        places: impl IntoIterator<Item = (usize, usize)>,
        holds: impl Fn(u32, u32) -> bool,
        why: impl Fn(u32, u32) -> String,
    ) -> Offence {
        places.into_iter().find_map(|(first, second)| {
            let (a, b) = (self.digit(first)?, self.digit(second)?);
            let message = || format!("{} and {} {}", self.cell(first), self.cell(second), why(a, b));
            (!holds(a, b)).then(|| (vec![self.cells[first], self.cells[second]], message()))
        })
    }

    fn repeat(self, subject: &str) -> Offence {
        let all_pairs = (1..self.cells.len()).flat_map(|at| (0..at).map(move |before| (before, at)));
        self.pairs(
            all_pairs,
            |a, b| a != b,
            |a, _| format!("are both {a}, and {subject} may not repeat a digit"),
        )
    }

    /// The least and the most that the cells can add up to.
    fn bounds(self) -> (u32, u32) {
        let least = self.digits().map(|digit| digit.unwrap_or(1)).sum();
        (least, self.digits().map(|digit| digit.unwrap_or(self.side())).sum())
    }

    fn has_digits(self) -> bool {
        self.cells.is_empty() || self.digits().any(|digit| digit.is_some())
    }

    fn sum(self, subject: &str, total: u32) -> Offence {
        let sum = match self.bounds() {
            (least, most) if !self.has_digits() || (least..=most).contains(&total) => return None,
            (least, most) if least == most => least.to_string(),
            (least, _) if least > total => format!("{least} or more"),
            (_, most) => format!("{most} or less"),
        };
        Some((self.cells.to_vec(), format!("{subject} adds up to {sum}, not {total}")))
    }

    fn equal_sums<'b>(self, parts: impl IntoIterator<Item = &'b [u16]>, subject: &str) -> Offence {
        let parts: Vec<Line<'_>> =
            parts.into_iter().map(|cells| Line { cells, ..self }).filter(|part| part.has_digits()).collect();
        let larger = parts.iter().max_by_key(|part| part.bounds().0)?;
        let smaller = parts.iter().min_by_key(|part| part.bounds().1)?;
        let ((least, up_to), (from, most)) = (larger.bounds(), smaller.bounds());
        let or = |is_exact: bool, words: &'static str| if is_exact { "" } else { words };
        (least > most).then(|| {
            let sums = format!(
                "{least}{} and {most}{}",
                or(least == up_to, " or more"),
                or(from == most, " or less")
            );
            ([larger.cells, smaller.cells].concat(), format!("{subject} add up to {sums}, but must be equal"))
        })
    }

    /// Two digits of a thermometer must leave room for the blanks between them.
    fn room_to_rise(self) -> Offence {
        let known = || self.digits().enumerate().filter_map(|(at, digit)| Some((at, digit?)));
        let ((first, a), (second, b)) = known()
            .zip(known().skip(1))
            .find(|&((first, a), (second, b))| b < a + (second - first) as u32)?;
        let (cells, steps) = (self.cells[first..=second].to_vec(), second - first);
        Some((
            cells,
            format!(
                "{} and {} are {a} and {b}, but the thermometer must rise by {steps} or more",
                self.cell(first),
                self.cell(second)
            ),
        ))
    }

    fn arrow(self, circle: usize) -> Offence {
        let number = self.digits().take(circle).try_fold(0, |number, digit| Some(10 * number + digit?))?;
        let (_, message) = self.part(&self.cells[circle..]).sum("the arrow", number)?;
        Some((self.cells.to_vec(), message))
    }

    /// `holds` takes an inner digit, and the lower and the higher of the ends.
    fn inner(self, holds: impl Fn(u32, u32, u32) -> bool, place: &str) -> Offence {
        let last = self.cells.len() - 1;
        let ends = [self.digit(0)?, self.digit(last)?];
        let (low, high) = (ends[0].min(ends[1]), ends[0].max(ends[1]));
        let rule = format!("must lie {place} the ends of its line, {low} and {high}");
        let (cells, message) =
            self.part(&self.cells[1..last]).each(|digit| holds(digit, low, high), &rule)?;
        Some((vec![self.cells[0], cells[0], self.cells[last]], message))
    }

    fn quadruple(self, wanted: [u8; 4]) -> Offence {
        let mut missing: Vec<u32> = wanted.into_iter().filter(|&digit| digit != 0).map(u32::from).collect();
        for digit in self.digits().flatten() {
            if let Some(at) = missing.iter().position(|&each| each == digit) {
                missing.remove(at);
            }
        }
        let blanks = self.digits().filter(Option::is_none).count();
        (missing.len() > blanks)
            .then(|| (self.cells.to_vec(), format!("the quadruple lacks {}", list(missing, "and"))))
    }

    fn sandwich(self, total: u32) -> Offence {
        let place_of = |wanted: u32| self.digits().position(|digit| digit == Some(wanted));
        let (low, high) = (place_of(1)?, place_of(self.side())?);
        let (start, end) = (low.min(high), low.max(high));
        let (_, message) = self.part(&self.cells[start + 1..end]).sum("the sandwich", total)?;
        Some((self.cells[start..=end].to_vec(), message))
    }

    fn skyscraper(self, wanted: u32) -> Offence {
        let (mut seen, mut highest) = (0, 0);
        // The count stops at the highest digit, which hides the rest, or at a blank, which could hide anything.
        for digit in self.digits().map_while(|digit| digit) {
            seen += u32::from(digit > highest);
            highest = highest.max(digit);
        }
        let is_settled = highest == self.side();
        let more = if is_settled { "" } else { " or more" };
        (seen > wanted || is_settled && seen < wanted)
            .then(|| (self.cells.to_vec(), format!("the skyscraper clue sees {seen}{more}, not {wanted}")))
    }

    /// The first cell's digit points at a place in `house`, where `wanted` must stand.
    fn index(self, house: &'a [u16], wanted: u32) -> Offence {
        let (pointer, house) = (self.digit(0)?, self.part(house));
        let at = pointer as usize - 1;
        let found = house.digit(at).filter(|&found| found != wanted)?;
        let message =
            format!("{} is {pointer}, so {} must be {wanted}, but is {found}", self.cell(0), house.cell(at));
        Some((vec![self.cells[0], house.cells[at]], message))
    }
}
