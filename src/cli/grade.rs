use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use regex_lite::Regex;
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

use super::args::{seconds, write_options};
use super::console::{Console, is_quiet};
use super::course::{BlockArgs, require_room_for, shape_to_make};
use super::numbered::make_folder_of;
use super::output::Output;
use super::staging::Staged;
use super::{Passed, render};
use crate::cancel::Cancel;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::formats::write::csv::write_guarded_row;
use crate::formats::write::{Encoder, Outgoing, WriteOptions, write_line, writer};
use crate::formats::{Format, Records, extension};
use crate::generate::{Defect, Generator};
use crate::grade::{GradedProgram, Grading, GridTest, Program, TestResult, VerdictRule};
use crate::jobs::{Observer, RecordWriter, Unobserved};
use crate::model::{Rules, Shape};
use crate::parallel::Threads;
use crate::random::random_seed;
use crate::report::grade as report;
use crate::words::{Named, one_of, printable};

/// All tests are held in memory.
const MOST_CELLS: u64 = 100_000_000;
const MOST_TESTS: u64 = 100_000;

#[derive(clap::Args)]
pub(super) struct GradeArgs {
    /// Each is one command. {} in it is the path of a test, which is otherwise added last
    #[arg(value_name = "PROGRAM", required = true)]
    programs: Vec<String>,
    #[command(flatten)]
    tests: TestArgs,
    /// Use the tests of this key instead
    #[arg(long, value_name = "FILE.csv", conflicts_with_all = ["count", "seed", "size", "boxes", "fault", "to", "separator", "header"])]
    key: Option<PathBuf>,
    /// Output that matches this says valid [default: the usual words]
    #[arg(long, value_name = "REGEX", value_parser = VerdictRule::pattern, help_heading = "Verdicts")]
    valid: Option<Regex>,
    /// Output that matches this says invalid, whatever else it says [default: the usual words]
    #[arg(long, value_name = "REGEX", value_parser = VerdictRule::pattern, help_heading = "Verdicts")]
    invalid: Option<Regex>,
    /// Exit status 0 says valid, and 1 invalid
    #[arg(long, conflicts_with_all = ["valid", "invalid"], help_heading = "Verdicts")]
    by_exit: bool,
    /// Runs of each test, to catch races
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..), help_heading = "Running")]
    repeat: u16,
    /// How many runs go at once [default: all cores]
    #[arg(long, value_name = "N", help_heading = "Running")]
    threads: Option<usize>,
    /// For one run; the program and its children are then ended
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = seconds, help_heading = "Running")]
    timeout: Duration,
    /// Print a line of JSON for each program
    #[arg(long, help_heading = "Writing")]
    json: bool,
    /// Write a row for each program
    #[arg(short, long, value_name = "FILE.csv", help_heading = "Writing")]
    output: Option<PathBuf>,
    /// Write a page with a failing grid for each finding
    #[arg(long, value_name = "FILE.html", help_heading = "Writing")]
    report: Option<PathBuf>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Tests")]
struct TestArgs {
    /// How many tests to make
    #[arg(short = 'n', long, value_name = "COUNT", default_value_t = 120, value_parser = clap::value_parser!(u64).range(1..=MOST_TESTS))]
    count: u64,
    /// One seed gives the same tests as in generate [default: a random one, which is noted]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The side, from 4 to 225 [default: 9]
    #[arg(long, value_name = "N")]
    size: Option<usize>,
    /// The rows and columns of a box, such as 2x3
    #[arg(long = "box", value_name = "RxC", value_parser = Shape::from_box_name)]
    boxes: Option<Shape>,
    /// The faults that the tests get in turn
    #[arg(long, value_name = "KIND,…", value_delimiter = ',', value_parser = one_of(Defect::ALL), default_value = "none,rows,columns,boxes,sum")]
    fault: Vec<Defect>,
    /// The format of a test
    #[arg(long, value_name = "FORMAT", value_parser = one_of(Format::WRITTEN), default_value = "blocks")]
    to: Format,
    #[command(flatten)]
    blocks: BlockArgs,
}

pub(super) fn run(args: GradeArgs) -> Result<Passed> {
    let programs = args.programs.iter().map(|name| Program::new(name)).collect::<Result<Vec<_>>>()?;
    let rule = if args.by_exit {
        VerdictRule::ExitStatus
    } else {
        VerdictRule::Words { valid: args.valid.clone(), invalid: args.invalid.clone() }
    };
    let grading = Grading {
        rule,
        repeats: args.repeat.into(),
        timeout: args.timeout,
        threads: Threads::new(args.threads)?,
    };
    for (path, wanted) in [(&args.output, &["csv"][..]), (&args.report, &["html", "htm"])] {
        if let Some(path) =
            path.as_ref().filter(|path| path.extension().is_some() && !wanted.contains(&&*extension(path)))
        {
            return Err(Error::invalid(format_args!("this is written as .{}; name it so", wanted[0]))
                .in_file(path.display()));
        }
    }
    let outputs = || args.output.iter().chain(&args.report);
    if let Some(key) = args
        .key
        .as_ref()
        .filter(|key| outputs().any(|path| same_file::is_same_file(key, path).unwrap_or(false)))
    {
        return Err(
            Error::invalid("the output would replace the key; write to another file").in_file(key.display())
        );
    }
    Output::require_distinct(&None, outputs())?;
    let seed = args.tests.seed.unwrap_or_else(random_seed);
    let tests = args.key.as_deref().map_or_else(|| args.tests.make(seed), GridTest::all_of_key)?;
    outputs().try_for_each(|path| make_folder_of(path))?;
    let (mut out, table, page) =
        (Output::open(None, &[])?, Output::open_if(&args.output, &[])?, Output::open_if(&args.report, &[])?);

    let console = Console::new(Some((programs.len() * tests.len()) as u64), "test");
    let interruption = Interruption::watch()?;
    let graded = grading.run(&programs, &tests, &interruption.cancel, |done| console.progress(done, done));
    console.clear_bar();
    if let Some(signal) = interruption.end() {
        drop((table, page));
        signal_hook::low_level::emulate_default_handler(signal)?;
        return Err(Error::invalid("interrupted"));
    }
    let graded = graded?;

    let mut staged = Staged::default();
    if let Some(mut file) = table {
        let table = report::full_table(&graded, &tests);
        [table.headings].iter().chain(&table.rows).try_for_each(|row| write_guarded_row(&mut file, row))?;
        file.stage(&mut staged)?;
    }
    page.map(|file| file.stage_text(&report::page(&graded, grading.repeats), &mut staged)).transpose()?;
    // The grades are kept even if the pipe that shows them is closed.
    staged.publish()?;
    if args.json {
        graded.iter().try_for_each(|program| write_line(&mut out, &report::fields(program)))?;
    } else {
        write_words(&mut out, &graded, grading.repeats)?;
    }
    out.finish()?;
    if !args.by_exit && graded.iter().any(|program| program.count(TestResult::Unclear) > 0) {
        console
            .say("note: if a program has other words for its verdicts, give them with --valid and --invalid");
    }
    if args.key.is_none() && args.tests.seed.is_none() {
        console.say(&format!("note: --seed {seed} makes these tests again"));
    }
    Ok(graded.iter().all(GradedProgram::has_passed))
}

impl TestArgs {
    fn make(&self, seed: u64) -> Result<Vec<GridTest>> {
        let (shape, engine) = (shape_to_make(self.size, self.boxes)?, Engine::default());
        if self.count * shape.cell_count() as u64 > MOST_CELLS {
            return Err(Error::limit("the tests may have 100 million cells in all; ask for fewer"));
        }
        require_room_for(&self.fault, shape, self.to)?;
        let blocks = self.blocks.style(self.to, shape, &self.fault)?;
        let options = WriteOptions { blocks, ..write_options(Some(self.to), None, &engine)? };
        let text_of = |cells: &[u8]| {
            let (mut records, mut text) = (Records::new(shape), Vec::new());
            records.push(0, cells, None);
            let mut writer = RecordWriter::new(writer(options, &mut text)?, Encoder(options));
            writer.encode_and_write(&Outgoing::well_formed(&records), &Unobserved)?;
            writer.finish(&Unobserved).map(|()| text)
        };
        let generator = Generator::new(&Rules::classic(shape)).seed(seed).solved();
        GridTest::generate(
            engine.call(&Cancel::default()),
            &generator,
            (self.count, &self.fault),
            self.to.extension(),
            text_of,
        )
    }
}

fn write_words(out: &mut Output, graded: &[GradedProgram<'_>], repeats: usize) -> Result<()> {
    writeln!(out, "{}", render::table(&report::table(graded)))?;
    for program in graded.iter().filter(|program| !program.has_passed()) {
        writeln!(out, "{}", printable(program.name))?;
        for diagnosis in program.diagnoses() {
            writeln!(out, "  {}\n    {}", diagnosis.sentence, printable(&diagnosis.example_in_words()))?;
        }
        writeln!(out)?;
    }
    if !is_quiet() {
        writeln!(out, "{}", report::summary(graded, repeats))?;
    }
    Ok(())
}

/// Whether hang-ups are ignored, which a handler would undo. Only Linux tells that without unsafe code.
fn is_under_nohup() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored =
        status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    ignored.is_some_and(|signals| signals >> (SIGHUP - 1) & 1 == 1)
}

/// The programs have process groups of their own, which Ctrl-C does not reach. So a signal that would end this process
/// first cancels the grading, which ends them.
struct Interruption {
    cancel: Arc<Cancel>,
    handle: signal_hook::iterator::Handle,
    watcher: std::thread::JoinHandle<Option<i32>>,
}

impl Interruption {
    fn watch() -> Result<Self> {
        let mut signals = signal_hook::iterator::Signals::new(
            [SIGINT, SIGTERM, SIGQUIT].into_iter().chain((!is_under_nohup()).then_some(SIGHUP)),
        )?;
        let (cancel, handle) = (Arc::new(Cancel::default()), signals.handle());
        let own_cancel = Arc::clone(&cancel);
        let watcher =
            std::thread::Builder::new().spawn(move || signals.forever().next().inspect(|_| own_cancel.set()));
        Ok(Self { cancel, handle, watcher: watcher.map_err(Error::thread_refused)? })
    }

    /// The signal that came, if any did.
    fn end(self) -> Option<i32> {
        self.handle.close();
        self.watcher.join().ok().flatten()
    }
}
