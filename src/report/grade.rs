//! The grades of some programs as tables, data and a page.

use serde_json::{Map, Value};

use super::TextTable;
use super::page::Page;
use crate::generate::broken_units;
use crate::grade::{GradedProgram, GridTest, TestResult};
use crate::model::{Puzzles, Rules, Shape};
use crate::picture::{GridSketch, Highlight, LARGEST_SIDE_DRAWN, Picture};
use crate::words::{Named, counted, printable};

/// From the best result to the worst.
fn results() -> impl Iterator<Item = TestResult> {
    TestResult::ALL.iter().rev().copied()
}

/// A line of JSON.
pub(crate) fn fields(graded: &GradedProgram<'_>) -> Map<String, Value> {
    let start = [
        ("type", Value::from("program")),
        ("program", graded.name.into()),
        ("tests", graded.tests.len().into()),
    ];
    let counts = results().map(|result| (result.name(), graded.count(result).into()));
    let missed =
        Map::from_iter(graded.missed().into_iter().map(|(fault, count)| (fault.to_owned(), count.into())));
    start
        .into_iter()
        .chain(counts)
        .chain([("missed", missed.into())])
        .map(|(name, value)| (name.to_owned(), value))
        .collect()
}

/// `name_of` spells a program's name.
fn counts(all: &[GradedProgram<'_>], name_of: impl Fn(&str) -> String) -> TextTable {
    let row = |graded: &GradedProgram<'_>| {
        let counts = results().map(|result| graded.count(result).to_string());
        [name_of(graded.name), graded.tests.len().to_string()].into_iter().chain(counts).collect()
    };
    let headings = ["program", "tests"].into_iter().chain(results().map(TestResult::name));
    TextTable { headings: headings.map(String::from).collect(), rows: all.iter().map(row).collect() }
}

pub(crate) fn table(all: &[GradedProgram<'_>]) -> TextTable {
    counts(all, printable)
}

/// The table with a column for each kind of fault, and the diagnosis.
pub(crate) fn full_table(all: &[GradedProgram<'_>], tests: &[GridTest]) -> TextTable {
    let faults = indexmap::IndexSet::<&str>::from_iter(tests.iter().map(|test| &*test.fault));
    let mut table = counts(all, str::to_owned);
    table
        .headings
        .extend(faults.iter().map(|fault| format!("missed_{fault}")).chain(["diagnosis".to_owned()]));
    for (row, graded) in table.rows.iter_mut().zip(all) {
        let missed = graded.missed();
        row.extend(faults.iter().map(|fault| missed.get(fault).unwrap_or(&0).to_string()));
        row.push(
            Vec::from_iter(graded.diagnoses().into_iter().map(|diagnosis| diagnosis.sentence)).join("; "),
        );
    }
    table
}

pub(crate) fn summary(all: &[GradedProgram<'_>], repeats: usize) -> String {
    let (passed, tests) = (all.iter().filter(|graded| graded.has_passed()).count(), all[0].tests.len());
    format!(
        "{passed} of {} passed every test: {}, with {} of each.",
        counted(all.len() as u64, "program"),
        counted(tests as u64, "test"),
        counted(repeats as u64, "run")
    )
}

/// The broken units are tinted, and the cells at fault in them more strongly.
fn picture_of(shape: Shape, cells: &[u8]) -> Picture {
    let mut highlights = Vec::new();
    let units =
        Vec::from_iter(broken_units(shape, cells).into_iter().map(|unit| shape.unit(unit).positions(shape)));
    highlights.extend(units.iter().cloned().flatten().map(|at| (shape.cell(at), Highlight::Context)));
    for unit in &units {
        let is_at_fault = |&at: &usize| {
            !(1..=shape.side()).contains(&cells[at].into())
                || unit.clone().any(|other| other != at && cells[other] == cells[at])
        };
        highlights.extend(unit.clone().filter(is_at_fault).map(|at| (shape.cell(at), Highlight::Fault)));
    }
    GridSketch {
        highlights,
        ..GridSketch::new(Puzzles::new(Rules::shared_classic(shape), cells), cells, None)
    }
    .picture()
}

pub(crate) fn page(all: &[GradedProgram<'_>], repeats: usize) -> String {
    let mut page = Page::new("Grades of Sudoku checkers");
    page.paragraph(&summary(all, repeats)).table(&table(all));
    for graded in all.iter().filter(|graded| !graded.has_passed()) {
        page.heading(graded.name);
        for diagnosis in graded.diagnoses() {
            let grid =
                diagnosis.example.grid.as_ref().filter(|(shape, _)| shape.side() <= LARGEST_SIDE_DRAWN);
            let picture = grid.map(|(shape, cells)| picture_of(*shape, cells));
            page.figure(
                picture.as_ref(),
                &format!("It {}", diagnosis.sentence),
                &diagnosis.example_in_words(),
            );
            if let Ok(text) = std::str::from_utf8(&diagnosis.example.text) {
                page.folded_text("The test, as the program got it", text);
            }
        }
    }
    page.finish()
}
