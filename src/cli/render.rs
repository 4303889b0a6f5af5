//! Results in words and pictures, for people.

use std::fmt::Write;
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use indexmap::IndexSet;

use crate::check::{Expect, Status, unit_reports};
use crate::engine::Call;
use crate::error::Result;
use crate::formats::write::{draw_wide, draw_with_regions, push_json};
use crate::formats::{Piece, Reads, TYPED};
use crate::jobs::check_lines::LineStyle;
use crate::jobs::solve::SolvedRecord;
use crate::jobs::{CheckedRecord, RatingCounts, RecordInRun, Summary};
use crate::logic::{Difficulty, Step};
use crate::message::Wording;
use crate::model::{Grid, House, Mask, Rules, digits_of};
use crate::parallel::Strategy;
use crate::report::TextTable;
use crate::words::{Named, Symbols, counted, grouped, list, printable, shortened};

pub(super) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(super) const BAD: Style = AnsiColor::Red.on_default().bold();
const CLASH: Style = BAD.invert();
const BLANK: Style = AnsiColor::Yellow.on_default().bold();
pub(super) const FINDING: Style = BLANK;
const FOUND: Style = AnsiColor::Cyan.on_default();

/// Wider grids do not fit a terminal.
const WIDEST_DRAWING: usize = 25;

#[derive(Clone, Copy)]
pub(super) struct Painter {
    pub colour: bool,
}

impl Painter {
    pub fn paint(self, style: Style, text: &str) -> String {
        if self.colour { format!("{style}{text}{style:#}") } else { text.to_owned() }
    }

    pub fn status(self, status: Status) -> String {
        self.paint(if status == Status::Valid { GOOD } else { BAD }, status.name())
    }

    /// One line: where the record is, its status, and what is wrong.
    pub fn line(self, record: CheckedRecord<'_>) -> String {
        let mut line = printable(&record.piece.place(record.index)).into_bytes();
        self.push_status_and_faults(record.in_run(), &mut line);
        String::from_utf8_lossy(&line).into_owned()
    }

    fn push_status_and_faults(self, record: RecordInRun<'_>, out: &mut Vec<u8>) {
        let mut push = |text: &str| out.extend_from_slice(text.as_bytes());
        push(": ");
        if self.colour {
            push(&self.status(record.status()))
        } else {
            push(record.status().name())
        }
        if record.status() != Status::Valid {
            push(": ");
            match record.fault() {
                Some(_) => push(&printable(&record.message(Wording::Flags))),
                // Only the cause of a malformed record can quote the input.
                None => record.write_message(Wording::Flags, &mut push),
            }
        }
        push(&id_remark(record));
        push("\n");
    }

    /// The grid drawn with its faults marked, then every fault in words.
    pub fn picture(self, record: CheckedRecord<'_>, expect: Expect, most_faults: usize) -> String {
        let (verdict, shape) = (record.verdict(), record.puzzle().shape());
        let has_solution = record.piece.records.claim(record.index).is_some();
        let mut text = String::new();
        if record.in_run().fault().is_none() && shape.side() <= WIDEST_DRAWING {
            let cells = [&verdict.marked_cells(), verdict.culprits(), verdict.redundant_clues()].concat();
            let marked: Vec<usize> = cells.iter().map(|cell| cell.position(shape)).collect();
            text = self.marked_grid(record, record.judged_grid(&verdict), &marked);
        }
        if record.piece.file.name != TYPED {
            text += &format!("{}: ", printable(&record.piece.place(record.index)));
        }
        text += &self.status(record.status());
        // Only `consistent` passes a grid with blanks without knowing whether they can be filled.
        let blanks = record.judged_grid(&verdict).iter().filter(|&&cell| cell == 0).count();
        if verdict.is_valid() && expect == Expect::Consistent && blanks > 0 && !has_solution {
            text += &format!(" so far, {}", counted(blanks as u64, "blank"));
        }
        text.push('\n');
        let faults = record.in_run().faults(Wording::Flags);
        faults.iter().take(most_faults).for_each(|fault| text += &format!("  {}\n", printable(fault)));
        if faults.len() > most_faults {
            text += &format!(
                "  … and {} more; --json lists them all\n",
                grouped((faults.len() - most_faults) as u64)
            );
        }
        if let Some(suggestion) = record.in_run().suggestion() {
            text += &format!("  {suggestion}\n");
        }
        text
    }

    /// Brackets mark a cell even where there is no colour.
    fn marked_grid(self, record: CheckedRecord<'_>, grid: &[u8], marked: &[usize]) -> String {
        draw_with_regions(record.puzzle().rules, grid, |position, number| {
            let cell = respelt(number, grid[position], record.in_run().symbols());
            match grid[position] {
                _ if marked.contains(&position) => self.paint(CLASH, &format!("[{cell}]")),
                0 => format!(" {} ", self.paint(BLANK, &cell)),
                _ => format!(" {cell} "),
            }
        }) + &undrawn_rules(record.puzzle().rules)
    }

    pub fn solved_grid(self, record: CheckedRecord<'_>, solution: &[u8]) -> String {
        let puzzle = record.puzzle();
        draw_with_regions(puzzle.rules, solution, |position, number| {
            let style = if puzzle.grids.cells[position] == 0 { FOUND } else { Style::new().bold() };
            format!(
                " {} ",
                self.paint(style, &respelt(number, solution[position], record.in_run().symbols()))
            )
        }) + &undrawn_rules(puzzle.rules)
    }

    /// Each cell with its candidates. One that has a single candidate is coloured as in a solution.
    pub fn candidates(self, record: CheckedRecord<'_>, masks: &[Mask]) -> String {
        let (puzzle, symbols) = (record.puzzle(), record.in_run().symbols());
        let separator = if puzzle.shape().side() > 9 && symbols.0.is_none() { "," } else { "" };
        let spell =
            |&mask: &Mask| Vec::from_iter(digits_of(mask).map(|digit| symbols.spell(digit))).join(separator);
        let texts: Vec<String> = masks.iter().map(spell).collect();
        let width = texts.iter().map(|text| text.chars().count()).max().unwrap_or(1);
        draw_wide(puzzle.rules, width, |position| {
            let style = match (puzzle.grids.cells[position], masks[position].count_ones()) {
                (0, 1) => FOUND,
                (0, _) => BLANK,
                _ => Style::new().bold(),
            };
            format!(" {} ", self.paint(style, &format!("{:^width$}", texts[position])))
        }) + &undrawn_rules(puzzle.rules)
    }

    pub fn steps(self, steps: &[Step], with_ratings: bool) -> String {
        let mut text = String::new();
        for (number, step) in (1..).zip(steps) {
            let rating = step
                .rating()
                .filter(|_| with_ratings)
                .map(|rating| format!("{rating:>4} "))
                .unwrap_or_default();
            // A long chain gets a line for each branch and for each inner step.
            let mut sentence = step.to_string();
            if sentence.len() > 300 {
                sentence = sentence.replace("; if ", ";\n       if ").replace(" [", "\n         [");
            }
            writeln!(text, "{number:>3}. {rating}{}: {sentence}", self.paint(FOUND, step.technique().name()))
                .ok();
        }
        text
    }

    /// The steps, numbered, then the difficulty and the solution.
    pub fn explanation(self, call: Call<'_>, solved: SolvedRecord<'_>, single: bool) -> Result<String> {
        let record = solved.record;
        let Some(solution) = solved.solution else { return Ok(self.line(record)) };
        let steps: Vec<Step> = call.explain(record.puzzle(), solution)?.collect();
        let mut text = String::new();
        if !single {
            text = format!("{}:\n", printable(&record.piece.place(record.index)));
        }
        let symbols = record.in_run().symbols();
        if symbols.0.is_some() {
            let side = record.puzzle().shape().side() as u8;
            text += &format!(
                "The steps count {} as 1, and so on up to {} as {side}.\n",
                symbols.spell(1),
                symbols.spell(side)
            );
        }
        text += &self.steps(&steps, false);
        let hardest =
            steps.iter().map(|step| step.technique().difficulty()).max().unwrap_or(Difficulty::Easy);
        // Deduction alone proves that there is one solution; a revealed digit does not.
        let is_unique = hardest < Difficulty::Expert
            || call
                .check_one(Strategy::Sequential, &Grid::of_puzzle(record.puzzle()), None, Expect::Unique)?
                .is_valid();
        let grade = if is_unique {
            format!("difficulty: {hardest}")
        } else {
            "this solution is not shown to be the only one, so there is no difficulty".to_owned()
        };
        Ok(format!("{text}{grade}\n{}\n", Grid::trusted(record.puzzle().shape(), solution)))
    }

    /// Every worker's report, with rows, columns and boxes side by side.
    pub fn units(self, record: CheckedRecord<'_>) -> String {
        let (verdict, shape) = (record.verdict(), record.puzzle().shape());
        let symbols = record.in_run().symbols();
        let reports = unit_reports(record.puzzle().rules, record.judged_grid(&verdict), &verdict);
        let mut text = String::new();
        for index in 0..shape.side() {
            for report in reports.iter().skip(index).step_by(shape.side()) {
                let repeated = verdict.conflicts().iter().filter(|conflict| conflict.unit() == report.unit);
                let (style, word) = match (report.ok, report.blanks) {
                    (true, 0) => (GOOD, "ok".to_owned()),
                    (true, blanks) => (BLANK, format!("ok, {}", counted(blanks as u64, "blank"))),
                    (false, _) => (
                        BAD,
                        format!(
                            "repeats {}",
                            list(repeated.map(|conflict| symbols.spell(conflict.digit())), "and")
                        ),
                    ),
                };
                write!(
                    text,
                    "  {:<10} {}",
                    House::Unit(report.unit).worker_name(),
                    self.paint(style, &format!("{word:<14}"))
                )
                .ok();
            }
            text = text.trim_end().to_owned() + "\n";
        }
        text
    }

    pub fn summary(self, summary: &Summary, strategy: impl std::fmt::Display, elapsed: Duration) -> String {
        let present = summary.counts.iter().filter(|&(status, count)| count > 0 || status == Status::Valid);
        let parts: Vec<String> =
            present.map(|(status, count)| format!("{} {}", grouped(count), self.status(status))).collect();
        let (total, seconds) = (summary.counts.total(), elapsed.as_secs_f64());
        let rate = if total > 1 {
            format!(", {} a second", grouped((total as f64 / seconds) as u64))
        } else {
            String::new()
        };
        let counts = format!("{}: {}", counted(total, "record"), parts.join(", "));
        format!("{}{counts} ({}{rate}, {})\n", reads(&summary.reads), duration(seconds), strategy)
    }
}

/// The lines of [`Painter::line`].
impl LineStyle for Painter {
    fn push_file(&self, name: &str, out: &mut Vec<u8>) -> Result<()> {
        out.extend(printable(name).into_bytes());
        Ok(())
    }

    fn push_place(&self, piece: Piece<'_>, index: usize, out: &mut Vec<u8>) -> Result<()> {
        let line = piece.line(index);
        out.extend_from_slice(if line.is_some() { b":" } else { b": record " });
        push_json(out, &line.unwrap_or(piece.number(index)))
    }

    fn push_verdict(&self, record: RecordInRun<'_>, out: &mut Vec<u8>) -> Result<()> {
        self.push_status_and_faults(record, out);
        Ok(())
    }
}

/// A line with the range and the median, or nothing if no puzzle was rated.
pub(super) fn ratings(counts: &RatingCounts) -> String {
    let half = counts.values().sum::<u64>().div_ceil(2);
    let mut so_far = 0;
    let median = counts.iter().find(|&(_, &count)| {
        so_far += count;
        so_far >= half
    });
    match (counts.keys().next(), median, counts.keys().last()) {
        (Some(least), Some((median, _)), Some(most)) => {
            format!("ratings: {least} to {most}, median {median}\n")
        }
        _ => String::new(),
    }
}

/// Says how each kind of file was read, so that no guess is silent.
pub(super) fn reads(reads: &Reads) -> String {
    reads.sentences().map(|line| line + "\n").collect()
}

/// What follows a record's line if its row has an id.
pub(super) fn id_remark(record: RecordInRun<'_>) -> String {
    let id = record.records.ids.get(record.index);
    id.map(|id| format!(" (id {})", shortened(&id.to_text(), 100))).unwrap_or_default()
}

/// Columns padded to line up: the first to the left, the others to the right.
pub(super) fn table(table: &TextTable) -> String {
    let mut drawn = comfy_table::Table::new();
    drawn.set_header(&table.headings).add_rows(&table.rows);
    drawn
        .column_iter_mut()
        .skip(1)
        .for_each(|column| column.set_cell_alignment(comfy_table::CellAlignment::Right));
    drawn.load_preset(comfy_table::presets::NOTHING).trim_fmt() + "\n"
}

pub(super) fn duration(seconds: f64) -> String {
    if seconds < 1.0 { format!("{:.1} ms", seconds * 1e3) } else { format!("{seconds:.2} s") }
}

/// A line that names the rules which a grid of characters cannot show, if there are any.
fn undrawn_rules(rules: &Rules) -> String {
    let definition = rules.definition();
    let own = definition.own.iter().map(|placed| placed.constraint.name());
    let names = IndexSet::<&str>::from_iter(definition.named.iter().map(|rule| rule.name()).chain(own));
    if names.is_empty() {
        return String::new();
    }
    format!("rules that are not drawn: {}; -o FILE.svg shows them\n", list(names, "and"))
}

/// The user's symbol in place of a cell's number, and as wide as that.
fn respelt(number: &str, digit: u8, symbols: Symbols<'_>) -> String {
    if digit == 0 { number.to_owned() } else { format!("{:>1$}", symbols.spell(digit), number.len()) }
}
