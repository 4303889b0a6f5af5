//! Results in words and pictures, for people.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use super::inputs::TYPED;
use crate::check::{Part, Status, Verdict};
use crate::formats::Reads;
use crate::formats::write::draw;
use crate::grid::{Grid, Shape};
use crate::jobs::solve::Answer;
use crate::jobs::{Outcome, Summary, unit_reports};
use crate::report::Table;
use crate::solve::logic::Difficulty;
use crate::words::{counted, grouped, list, printable, quoted};

const GOOD: Style = AnsiColor::Green.on_default().bold();
const BAD: Style = AnsiColor::Red.on_default().bold();
const CLASH: Style = BAD.invert();
const BLANK: Style = AnsiColor::Yellow.on_default().bold();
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
    pub fn line(self, outcome: Outcome<'_>) -> String {
        const NAMED: usize = 3;
        let faults = faults(outcome, &outcome.verdict());
        let mut line =
            format!("{}: {}", printable(&outcome.piece.place(outcome.index)), self.status(outcome.status()));
        if !faults.is_empty() {
            line += &format!(": {}", faults[..faults.len().min(NAMED)].join("; "));
        }
        if faults.len() > NAMED {
            line += &format!("; and {} more", faults.len() - NAMED);
        }
        line + "\n"
    }

    /// The grid drawn with its faults marked, then every fault in words.
    pub fn picture(self, outcome: Outcome<'_>, most_faults: usize) -> String {
        let (verdict, shape) = (outcome.verdict(), outcome.shape());
        let mut text = String::new();
        if outcome.message().is_none() && shape.side() <= WIDEST_DRAWING {
            let clashing = verdict.conflicts().iter().flat_map(|conflict| conflict.cells());
            let marked: Vec<usize> =
                clashing.chain(verdict.mismatches()).map(|cell| cell.position(shape)).collect();
            text = self.marked_grid(shape, outcome.grid(verdict.part()), &marked);
        }
        if outcome.piece.file.name != TYPED {
            text += &format!("{}: ", printable(&outcome.piece.place(outcome.index)));
        }
        text += &format!("{}\n", self.status(outcome.status()));
        let faults = faults(outcome, &verdict);
        faults.iter().take(most_faults).for_each(|fault| text += &format!("  {fault}\n"));
        if faults.len() > most_faults {
            text += &format!(
                "  … and {} more; --json lists them all\n",
                grouped((faults.len() - most_faults) as u64)
            );
        }
        text
    }

    /// Brackets mark a cell even where there is no colour.
    pub fn marked_grid(self, shape: Shape, grid: &[u8], marked: &[usize]) -> String {
        draw(shape, grid, |position, cell| match grid[position] {
            _ if marked.contains(&position) => self.paint(CLASH, &format!("[{cell}]")),
            0 => format!(" {} ", self.paint(BLANK, cell)),
            _ => format!(" {cell} "),
        })
    }

    pub fn solved_grid(self, shape: Shape, puzzle: &[u8], solution: &[u8]) -> String {
        let style = |position: usize| if puzzle[position] == 0 { FOUND } else { Style::new().bold() };
        draw(shape, solution, |position, cell| format!(" {} ", self.paint(style(position), cell)))
    }

    /// The steps, numbered, then the difficulty and the solution.
    pub fn explanation(self, answer: Answer<'_>, single: bool) -> String {
        let (outcome, steps) = (answer.outcome, answer.steps());
        let Some(solution) = answer.solution else { return self.line(outcome) };
        let mut text = if single {
            String::new()
        } else {
            format!("{}:\n", printable(&outcome.piece.place(outcome.index)))
        };
        for (number, step) in (1..).zip(&steps) {
            writeln!(text, "{number:>3}. {}: {step}", self.paint(FOUND, step.technique().name())).ok();
        }
        let hardest =
            steps.iter().map(|step| step.technique().difficulty()).max().unwrap_or(Difficulty::Easy);
        // Deduction alone proves that there is one solution; a revealed digit does not.
        let puzzle = Grid::trusted(outcome.shape(), outcome.puzzle());
        let unique = hardest < Difficulty::Expert
            || crate::check(&puzzle, crate::Expect::Unique).is_ok_and(|verdict| verdict.is_valid());
        let rating = if unique {
            format!("difficulty: {hardest}")
        } else {
            "this solution is not shown to be the only one, so there is no difficulty".to_owned()
        };
        format!("{text}{rating}\n{}\n", Grid::trusted(outcome.shape(), solution))
    }

    /// Every worker's report, with rows, columns and boxes side by side.
    pub fn units(self, outcome: Outcome<'_>) -> String {
        let (verdict, shape) = (outcome.verdict(), outcome.shape());
        let reports = unit_reports(shape, outcome.grid(verdict.part()), &verdict);
        let mut text = String::new();
        for index in 0..shape.side() {
            for report in reports.iter().skip(index).step_by(shape.side()) {
                let repeated = verdict.conflicts().iter().filter(|conflict| conflict.unit() == report.unit);
                let (style, word) = match (report.ok, report.blanks) {
                    (true, 0) => (GOOD, "ok".to_owned()),
                    (true, blanks) => (BLANK, format!("ok, {}", counted(blanks as u64, "blank"))),
                    (false, _) => {
                        (BAD, format!("repeats {}", list(repeated.map(|conflict| conflict.digit()), "and")))
                    }
                };
                write!(
                    text,
                    "  {:<10} {}",
                    report.unit.worker_name(),
                    self.paint(style, &format!("{word:<14}"))
                )
                .ok();
            }
            text = text.trim_end().to_owned() + "\n";
        }
        text
    }

    pub fn summary(self, summary: &Summary) -> String {
        let present = summary.counts.iter().filter(|&(status, count)| count > 0 || status == Status::Valid);
        let parts: Vec<String> =
            present.map(|(status, count)| format!("{} {}", grouped(count), self.status(status))).collect();
        let (total, seconds) = (summary.counts.total(), summary.elapsed.as_secs_f64());
        let rate = if total > 1 {
            format!(", {} a second", grouped((total as f64 / seconds) as u64))
        } else {
            String::new()
        };
        let counts = format!("{}: {}", counted(total, "record"), parts.join(", "));
        format!("{}{counts} ({}{rate}, {})\n", reads(&summary.reads), duration(seconds), summary.strategy)
    }
}

/// Says how each kind of file was read, so that no guess is silent.
pub(super) fn reads(reads: &Reads) -> String {
    let mut text = String::new();
    for read in reads.0.iter().filter(|read| read.first_file != TYPED) {
        let layout = &read.layout;
        let others = if read.files > 1 {
            format!(" and {}", counted(read.files - 1, "more file"))
        } else {
            String::new()
        };
        let mut facts = vec![
            layout.format.to_string(),
            format!("{} with {} boxes", layout.shape, layout.shape.box_name()),
        ];
        facts.extend(layout.symbols.as_ref().map(|symbols| format!("symbols {}", quoted(symbols))));
        facts.extend(layout.puzzle_column.as_ref().map(|name| format!("puzzles from {}", quoted(name))));
        facts.extend(layout.solution_column.as_ref().map(|name| format!("solutions from {}", quoted(name))));
        facts.extend(
            (read.skipped_lines > 0)
                .then(|| format!("{} of words skipped", counted(read.skipped_lines, "line"))),
        );
        text += &format!("read {}{others} as {}\n", printable(&read.first_file), facts.join(", "));
    }
    text
}

/// Columns padded to line up: the first to the left, the others to the right.
pub(super) fn table(table: &Table) -> String {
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

/// What is wrong with a record, a sentence for each fault.
fn faults(outcome: Outcome<'_>, verdict: &Verdict) -> Vec<String> {
    let (shape, grid) = (outcome.shape(), outcome.grid(verdict.part()));
    let whose = if verdict.part() == Part::Solution { "in the solution, " } else { "" };
    match verdict.status() {
        Status::Valid => Vec::new(),
        Status::Malformed => outcome.message().map(printable).into_iter().collect(),
        Status::Conflict => verdict.conflicts().iter().map(|conflict| format!("{whose}{conflict}")).collect(),
        Status::Mismatch => (verdict.mismatches().iter().map(|cell| (cell, cell.position(shape))))
            .map(|(cell, at)| {
                format!("the solution has {} at {cell}, where the clue is {}", grid[at], outcome.puzzle()[at])
            })
            .collect(),
        Status::Incomplete => {
            let blanks: Vec<usize> = (0..grid.len()).filter(|&position| grid[position] == 0).collect();
            let (count, first) = (blanks.len() as u64, blanks.first().map(|&position| shape.cell(position)));
            let place = if count == 1 { "at" } else { "the first at" };
            first
                .map(|first| format!("{whose}{}, {place} {first}", counted(count, "blank")))
                .into_iter()
                .collect()
        }
        Status::Unsolvable => vec!["no digit repeats, but no solution exists".to_owned()],
        Status::Ambiguous => vec!["more than one solution exists".to_owned()],
        Status::Timeout => {
            vec!["the search ran out of time, so nothing is known; --timeout gives it more".to_owned()]
        }
    }
}
