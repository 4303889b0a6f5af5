//! `compare --job check`.

use std::io::Write;

use serde_json::{Map, Value};

use super::Comparison;
use crate::cli::console::Console;
use crate::cli::output::Output;
use crate::cli::render::table;
use crate::compare::{self, Commentary, RaceOptions, Results, Sweep};
use crate::error::Result;
use crate::formats::Reader;
use crate::jobs::{self, Observer};
use crate::report::chart::Svg;
use crate::report::compare as report;

/// Runs the race, and notes what was asked for but could not be timed.
pub(super) fn race(
    settings: &RaceOptions,
    reader: Option<Reader>,
    console: &Console,
    progress: impl Fn(usize, usize),
) -> Result<Results> {
    let given = reader.map(|reader| jobs::load::first_grids(reader, console)).transpose()?;
    let results = compare::run(settings, given, progress)?;
    for sweep in settings.sweeps.iter().filter(|&&sweep| results.of(sweep).is_empty()) {
        console.note(format!("the {sweep} sweep has none of the chosen strategies, or too few grids").into());
    }
    if (settings.entrants.is_empty() || settings.entrants.iter().any(|entrant| entrant.kernel))
        && !results.timings.iter().any(|timing| timing.setup.entrant.kernel)
    {
        console.note(
            "there are no simd rows, as the vector kernel needs 9×9 grids and a vector instruction set"
                .into(),
        );
    }
    Ok(results)
}

impl Comparison for Results {
    fn commentary(&self) -> &Commentary {
        &self.commentary
    }

    /// The race has one row for each strategy, so the second timing of `workers` goes in the summary.
    fn rows(&self) -> Vec<Map<String, Value>> {
        self.timings.iter().filter(|timing| !timing.setup.is_one_by_one()).map(report::fields).collect()
    }

    fn further_summary(&self) -> Map<String, Value> {
        let one_by_one = self.timings.iter().find(|timing| timing.setup.is_one_by_one());
        Map::from_iter([("workers_one_by_one".to_owned(), one_by_one.map(report::fields).into())])
    }

    fn title(&self) -> String {
        report::race_title(self)
    }

    fn strategies(&self) -> Vec<(&'static str, &'static str)> {
        report::strategies(self)
    }

    fn write_tables(&self, out: &mut Output) -> Result<()> {
        writeln!(out, "{}", table(&report::race_table(self)))?;
        for (sweep, figures) in report::sweep_tables(self) {
            writeln!(out, "{}. {}", sweep.title(), sweep.remark())?;
            if sweep == Sweep::Reporting {
                writeln!(out, "  {}", report::ways_of_reporting().join("\n  "))?;
            }
            write!(out, "{}", table(&figures))?;
            self.lesson(sweep)
                .iter()
                .try_for_each(|sentence| writeln!(out, " {}", sentence.replace(". ", ".\n ")))?;
            writeln!(out)?;
        }
        writeln!(out, "{}", report::LEGEND.replace(". ", ".\n"))?;
        if self.timings.iter().any(|timing| timing.is_prefix()) {
            writeln!(out, "{}", report::PREFIX_NOTE)?;
        }
        Ok(())
    }

    fn chart(&self) -> Result<Svg> {
        report::chart(self)
    }

    fn page(&self) -> Result<String> {
        report::page(self)
    }
}
