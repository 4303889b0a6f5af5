//! What a program's results say about it, in words.

use indexmap::{IndexMap, IndexSet};

use super::{GradedProgram, GridTest, TestResult};
use crate::generate::Defect;
use crate::words::{Named, grouped, printable, quoted};

/// One thing that is wrong with a program.
pub(crate) struct Diagnosis<'a> {
    pub sentence: String,
    /// The first test that shows it, and what the program did there.
    pub example: &'a GridTest,
    pub evidence: &'a str,
}

impl Diagnosis<'_> {
    /// As in "On test 4 (broken: row 1; row 2), it printed …".
    pub fn example_in_words(&self) -> String {
        let GridTest { title, units, is_valid, .. } = self.example;
        let state = match (is_valid, units.is_empty()) {
            (true, _) => "valid".to_owned(),
            (false, true) => "invalid".to_owned(),
            (false, false) => format!("broken: {units}"),
        };
        format!("On {title} ({state}), {}.", self.evidence)
    }
}

fn what_is_missed(fault: &str) -> String {
    match fault.parse() {
        Ok(kind @ (Defect::Rows | Defect::Columns | Defect::Boxes)) => {
            format!("faults that are in the {kind} alone")
        }
        Ok(Defect::Mixed) => "faults that are in boxes and lines together".to_owned(),
        Ok(Defect::Sum) => "repeats that leave every sum right".to_owned(),
        Ok(Defect::Blank) => "blank cells".to_owned(),
        Ok(Defect::Range) => "values above the side".to_owned(),
        Ok(Defect::None) | Err(_) => format!("faults of the kind {}", quoted(fault)),
    }
}

impl GradedProgram<'_> {
    /// The number of wrong verdicts for each kind of fault that has any.
    pub fn missed(&self) -> IndexMap<&str, usize> {
        let mut missed = IndexMap::new();
        for (test, _) in
            self.tests.iter().zip(&self.outcomes).filter(|(_, outcome)| outcome.result == TestResult::Wrong)
        {
            *missed.entry(&*test.fault).or_default() += 1;
        }
        missed
    }

    pub fn diagnoses(&self) -> Vec<Diagnosis<'_>> {
        let mut all = Vec::new();
        for &result in TestResult::ALL {
            let words = match result {
                TestResult::Timeout => "does not end in time",
                TestResult::Crashed => "crashes",
                TestResult::Unclear => "gives no verdict that can be told",
                TestResult::Flaky => "gives different verdicts on one grid, as a race would",
                TestResult::Wrong | TestResult::Passed => continue,
            };
            all.extend(self.diagnosis(result, |_| true, |_, _| words.to_owned()));
        }
        let calls =
            |is_all, _: &GridTest| format!("calls {}valid grids invalid", if is_all { "" } else { "some " });
        all.extend(self.diagnosis(TestResult::Wrong, |test| test.is_valid, calls));

        let faulty = || self.tests.iter().zip(&self.outcomes).filter(|(test, _)| !test.is_valid);
        let kinds: IndexSet<&str> = faulty().map(|(test, _)| &*test.fault).collect();
        if kinds.len() > 1 && faulty().all(|(_, outcome)| outcome.result == TestResult::Wrong) {
            all.extend(self.diagnosis(
                TestResult::Wrong,
                |test| !test.is_valid,
                |_, _| "finds no fault at all".to_owned(),
            ));
            return all;
        }
        for fault in kinds {
            // A checker that only adds up misses all those with right sums. One that misses some skips units.
            let misses = |is_all, example: &GridTest| match is_all {
                true => format!("misses {}", what_is_missed(fault)),
                false if fault == Defect::Sum.name() && !example.units.is_empty() => {
                    format!("seems to skip units, such as {}", printable(&example.units.replace(';', ",")))
                }
                false => format!("misses some {}", what_is_missed(fault)),
            };
            all.extend(self.diagnosis(
                TestResult::Wrong,
                |test| !test.is_valid && test.fault == fault,
                misses,
            ));
        }
        all
    }

    /// `None` unless one of the `chosen` tests has this result. `words` hears whether they all have, and gets the first.
    fn diagnosis(
        &self,
        result: TestResult,
        chosen: impl Fn(&GridTest) -> bool,
        words: impl Fn(bool, &GridTest) -> String,
    ) -> Option<Diagnosis<'_>> {
        let tests: Vec<_> = self.tests.iter().zip(&self.outcomes).filter(|(test, _)| chosen(test)).collect();
        let mut with_result = tests.iter().filter(|(_, outcome)| outcome.result == result);
        let (count, &(example, outcome)) = (with_result.clone().count(), with_result.next()?);
        let sentence = format!(
            "{} ({} of {})",
            words(count == tests.len(), example),
            grouped(count as u64),
            grouped(tests.len() as u64)
        );
        Some(Diagnosis { sentence, example, evidence: &outcome.evidence })
    }
}
