//! Runs other people's checkers on test grids, and says what each gets wrong.

mod diagnosis;
mod process;
mod test_set;
mod verdict;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use strum::{IntoStaticStr, VariantArray};

pub(crate) use process::Program;
pub(crate) use test_set::GridTest;
pub(crate) use verdict::VerdictRule;

use crate::cancel::Cancel;
use crate::error::Result;
use crate::parallel::Threads;
use crate::words::shortened;
use process::Ending;
use verdict::RunVerdict;

/// How much of a program's output is kept to show.
const SHOWN_CHARACTERS: usize = 200;

/// What became of one test. It gets the first that applies to any of its runs.
#[derive(Clone, Copy, Debug, PartialEq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum TestResult {
    Timeout,
    Crashed,
    Unclear,
    Flaky,
    Wrong,
    Passed,
}

pub(crate) struct TestOutcome {
    pub result: TestResult,
    /// What the run at fault did, in words that are safe to show.
    pub evidence: String,
}

pub(crate) struct GradedProgram<'a> {
    pub name: &'a str,
    pub tests: &'a [GridTest],
    /// One for each test.
    pub outcomes: Vec<TestOutcome>,
}

impl GradedProgram<'_> {
    pub fn count(&self, result: TestResult) -> usize {
        self.outcomes.iter().filter(|outcome| outcome.result == result).count()
    }

    pub fn has_passed(&self) -> bool {
        self.count(TestResult::Passed) == self.tests.len()
    }
}

pub(crate) struct Grading {
    pub rule: VerdictRule,
    pub repeats: usize,
    pub timeout: Duration,
    pub threads: Threads,
}

impl Grading {
    /// `progress` hears how many tests are done, of all programs. No process and no file is left when it returns.
    pub fn run<'a>(
        &self,
        programs: &'a [Program],
        tests: &'a [GridTest],
        cancel: &Cancel,
        progress: impl Fn(u64) + Sync,
    ) -> Result<Vec<GradedProgram<'a>>> {
        let _descendants = process::Descendants::adopt();
        let done = AtomicU64::new(0);
        let test_one = |number: usize| {
            // The programs take turns, so that one that cannot be started is found at once.
            let outcome =
                self.test(&programs[number % programs.len()], &tests[number / programs.len()], cancel);
            progress(done.fetch_add(1, Relaxed) + 1);
            outcome
        };
        let outcomes =
            self.threads.map_ranges(programs.len() * tests.len(), 1, |range| test_one(range.start))?;
        let mut graded = Vec::from_iter(programs.iter().map(|program| GradedProgram {
            name: &program.name,
            tests,
            outcomes: Vec::new(),
        }));
        for (number, outcome) in outcomes.into_iter().enumerate() {
            graded[number % programs.len()].outcomes.push(outcome);
        }
        Ok(graded)
    }

    fn test(&self, program: &Program, test: &GridTest, cancel: &Cancel) -> Result<TestOutcome> {
        let (mut crash, mut unclear, mut wrong, mut wrong_runs) = (None, None, None, 0);
        for _ in 0..self.repeats {
            let (ending, output) = program.run(&test.file_name, &test.text, self.timeout, cancel)?;
            match ending {
                Ending::TimedOut => {
                    let evidence = format!("it was ended after {} s", self.timeout.as_secs_f64());
                    return Ok(TestOutcome { result: TestResult::Timeout, evidence });
                }
                Ending::Killed(signal) => crash = Some(format!("it ended with {signal}")),
                Ending::Exited(status) => {
                    let answer = self.rule.answer(status, &output.text);
                    let evidence = || Some(evidence(status, &answer, output.is_cut));
                    match answer.says_valid {
                        None => unclear = evidence(),
                        Some(says_valid) if says_valid == test.is_valid => {}
                        Some(_) => (wrong, wrong_runs) = (evidence(), wrong_runs + 1),
                    }
                }
            }
        }
        let wrong_result = if wrong_runs < self.repeats { TestResult::Flaky } else { TestResult::Wrong };
        if wrong_result == TestResult::Flaky {
            wrong = wrong.map(|last| {
                format!("it was wrong in {wrong_runs} of {} runs; in one of those, {last}", self.repeats)
            });
        }
        let faults = [(TestResult::Crashed, crash), (TestResult::Unclear, unclear), (wrong_result, wrong)];
        let first = faults
            .into_iter()
            .find_map(|(result, evidence)| Some(TestOutcome { result, evidence: evidence? }));
        Ok(first.unwrap_or(TestOutcome { result: TestResult::Passed, evidence: String::new() }))
    }
}

fn evidence(status: i32, answer: &RunVerdict, is_cut: bool) -> String {
    let printed = answer
        .line
        .as_ref()
        .map_or("nothing".to_owned(), |line| format!("'{}'", shortened(line, SHOWN_CHARACTERS)));
    let cut = if is_cut { "; its output past 1 MiB was dropped" } else { "" };
    format!("it printed {printed}, and ended with status {status}{cut}")
}
