use std::path::{Path, PathBuf};

use super::args::{AddArgs, ThreadArgs, WriteArgs};
use super::console::Console;
use super::course::{AnswerKey, BlockArgs, require_room_for, shape_to_make};
use super::numbered::{NumberedPath, make_folder_of};
use super::output::Output;
use super::staging::Staged;
use super::{Passed, help};
use crate::bounds::Bounds;
use crate::cancel::Cancel;
use crate::engine::{Call, RateOptions};
use crate::error::Result;
use crate::formats::write::pictures::{require_drawable, require_room_for_pictures};
use crate::formats::write::{AddedColumn, WriteOptions};
use crate::formats::{Format, Records, Value};
use crate::generate::{Defect, FaultMaker, Generator, Symmetry};
use crate::jobs::facts::{Fact, Facts};
use crate::jobs::filter::annotated;
use crate::jobs::{Observer, RecordWriter};
use crate::logic::{Difficulty, Rating};
use crate::model::{Rule, Rules, Shape};
use crate::parallel::Threads;
use crate::random::random_seed;
use crate::words::{Named, one_of};

#[derive(clap::Args)]
#[command(mut_arg("output", |output| output.help(help::keeping_braces("Write to this file, or with {n} in its name to a file for each record"))))]
pub(super) struct GenerateArgs {
    /// How many to make; no two are equal, unless a --fault makes them so
    #[arg(short = 'n', long, value_name = "COUNT", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    count: u64,
    /// One seed gives one output in this version of ninefold [default: a random one, which is noted]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The side, from 4 to 16, or with --solved to 225 [default: 9]
    #[arg(long, value_name = "N")]
    size: Option<usize>,
    /// The rows and columns of a box, such as 2x3
    #[arg(long = "box", value_name = "RxC", value_parser = Shape::from_box_name)]
    boxes: Option<Shape>,
    /// Make complete grids instead of puzzles
    #[arg(long)]
    solved: bool,
    /// The top left digit of the grid, or of a puzzle's solution
    #[arg(long, value_name = "D")]
    first_cell: Option<u8>,
    /// The techniques that a puzzle needs [default: any, with no clue to spare]
    #[arg(long, value_name = "LEVEL", value_parser = one_of(Difficulty::ALL))]
    difficulty: Option<Difficulty>,
    /// The range of ratings on the scale of Sudoku Explainer, such as 7.0..7.5
    #[arg(long, value_name = "A..B", value_parser = str::parse::<Bounds<Rating>>)]
    rating: Option<Bounds<Rating>>,
    /// The range of the number of clues, such as 30..35; such puzzles may have clues to spare
    #[arg(long, value_name = "A..B", value_parser = str::parse::<Bounds<usize>>)]
    clues: Option<Bounds<usize>>,
    /// The symmetry of the clues' places
    #[arg(long, value_name = "KIND", default_value = "none", value_parser = one_of(Symmetry::ALL))]
    symmetry: Symmetry,
    /// Write each solution too
    #[arg(long)]
    with_solution: bool,
    /// Change one cell in this share of the complete grids
    #[arg(long, value_name = "FRACTION", requires = "solved")]
    faulty: Option<f64>,
    /// Give the complete grids these faults in turn
    #[arg(long, value_name = "KIND,…", value_delimiter = ',', value_parser = one_of(Defect::ALL), requires = "solved", conflicts_with_all = ["faulty", "rules", "add", "with_solution"])]
    fault: Vec<Defect>,
    /// Write each grid's file, fault, status under check --expect solved, and broken units
    #[arg(long, value_name = "FILE.csv", requires_all = ["solved", "output"], conflicts_with = "rules")]
    key: Option<PathBuf>,
    /// The same as --to jsonl
    #[arg(long, conflicts_with = "to")]
    json: bool,
    #[command(flatten)]
    added: AddArgs,
    /// Rules beyond the classic ones
    #[arg(long, value_name = "NAME,…", value_delimiter = ',', value_parser = one_of(Rule::ALL))]
    rules: Vec<Rule>,
    #[command(flatten)]
    write: WriteArgs,
    #[command(flatten)]
    blocks: BlockArgs,
    #[command(flatten)]
    threads: ThreadArgs,
}

pub(super) fn run(mut args: GenerateArgs) -> Result<Passed> {
    let cancel = Cancel::default();
    let GenerateArgs { count, solved, first_cell, difficulty, rating, clues, symmetry, .. } = args;
    let shape = shape_to_make(args.size, args.boxes)?;
    let generator = Generator {
        rules: Rules::classic(shape).with_all(&args.rules)?,
        faulty: args.faulty.unwrap_or(0.0),
        seed: args.seed.unwrap_or_else(random_seed),
        solved,
        first_cell,
        difficulty,
        rating,
        clues,
        symmetry,
    };
    args.write.to = args.write.to.or(args.json.then_some(Format::Jsonl));
    let engine = args.threads.builder().build()?;
    let mut writing = args.write.options(false, &engine)?;
    writing.format = args.added.format(writing.format, &args.write)?;
    args.added.add.retain(|&field| field != Fact::Solution || !args.with_solution);
    if args.blocks.is_given() && args.write.to.is_none() && writing.format == Format::Line {
        writing.format = Format::Blocks;
    }
    writing.blocks = args.blocks.style(writing.format, shape, &args.fault)?;
    require_room_for(&args.fault, shape, writing.format)?;
    let numbered = args.write.output.as_deref().and_then(|path| NumberedPath::of(path, count));
    if writing.format.is_picture() {
        require_drawable(shape)?;
        require_room_for_pictures(if numbered.is_some() { 1 } else { count })?;
        args.added
            .add
            .extend(difficulty.map(|_| Fact::Difficulty).into_iter().chain(rating.map(|_| Fact::Rating)));
    }
    // No file or folder is made for a request that is refused.
    let call = engine.call(&cancel);
    generator.require_possible(count, engine.level, call.budget())?;

    let console = Console::new(None, "grid");
    if count < args.fault.len() as u64 {
        console.note(
            format!("it takes -n {} to make every kind of fault that is named", args.fault.len()).into(),
        );
    }
    let output = args.write.output.as_deref();
    let mut key = args.key.as_deref().map(AnswerKey::open).transpose()?;
    let job = Generation { args: &args, generator: &generator, call, is_drawn: writing.format.is_picture() };
    let mut staged = Staged::default();
    match &numbered {
        Some(numbered) => job.write_one_file_each(numbered, writing, key.as_mut(), &mut staged)?,
        None => job.write_one_file(output, writing, key.as_mut(), &mut staged)?,
    }
    key.map(|key| key.stage(&mut staged)).transpose()?;
    staged.publish()?;
    if let Some(stale) = numbered.and_then(|numbered| numbered.earlier_file(count)) {
        console.note(format!("{} is not from this run, and may not be the only one", stale.display()).into());
    }
    if args.seed.is_none() {
        console.say(&format!("note: --seed {} makes these again", generator.seed));
    }
    Ok(true)
}

struct Generation<'a> {
    args: &'a GenerateArgs,
    generator: &'a Generator,
    call: Call<'a>,
    is_drawn: bool,
}

/// Records that wait to be written.
struct Pending {
    records: Records,
    /// One for each record, if any are asked for.
    faults: Vec<Defect>,
}

impl Pending {
    fn add_to(&self, key: &mut AnswerKey, path: &Path) -> Result<()> {
        let mut grids = self.records.grids().iter().enumerate();
        grids.try_for_each(|(at, grid)| key.add(path, self.records.shape, grid, self.faults.get(at).copied()))
    }
}

impl Generation<'_> {
    fn write_one_file(
        &self,
        path: Option<&Path>,
        writing: WriteOptions,
        mut key: Option<&mut AnswerKey>,
        staged: &mut Staged,
    ) -> Result<()> {
        if let Some(path) = path.filter(|_| !self.args.fault.is_empty()) {
            make_folder_of(path)?;
        }
        Output::require_distinct(&self.args.write.output, &self.args.key)?;
        let mut out = Output::open(path, &[])?;
        let console = Console::new(Some(self.args.count), "grid").without_bar_if(out.is_terminal);
        // A large puzzle takes seconds, so it is shown as soon as it is made.
        let batch_size = if self.generator.rules.shape().side() > 9 && out.is_terminal { 1 } else { 400 };
        let mut writer = out.writer(writing)?;
        self.in_batches(batch_size, &console, |pending| {
            if let Some((key, path)) = key.as_mut().zip(path) {
                pending.add_to(key, path)?;
            }
            self.write(&pending, &mut writer, &console)
        })?;
        writer.finish(&console)?;
        out.stage(staged)
    }

    fn write_one_file_each(
        &self,
        numbered: &NumberedPath,
        writing: WriteOptions,
        mut key: Option<&mut AnswerKey>,
        staged: &mut Staged,
    ) -> Result<()> {
        let console = Console::new(Some(self.args.count), "grid");
        let open = |path: &Path| {
            make_folder_of(path)?;
            Output::require_distinct(&Some(path.to_owned()), &self.args.key)?;
            Output::open(Some(path), &[])
        };
        // A bad path fails before the long part. Staged files have names, so none is written until all grids
        // are made: an interrupted run would leave them behind.
        let mut first = Some(open(&numbered.path(1))?);
        let mut made = Vec::new();
        self.in_batches(1, &console, |pending| {
            made.push(pending);
            Ok(())
        })?;
        for (number, pending) in (1..).zip(made) {
            let path = numbered.path(number);
            let mut out = first.take().map_or_else(|| open(&path), Ok)?;
            let mut writer = out.writer(writing)?;
            self.write(&pending, &mut writer, &console)?;
            writer.finish(&console)?;
            out.stage(staged)?;
            key.as_mut().map(|key| pending.add_to(key, &path)).transpose()?;
        }
        Ok(())
    }

    fn in_batches(
        &self,
        size: usize,
        console: &Console,
        mut deliver: impl FnMut(Pending) -> Result<()> + Send,
    ) -> Result<()> {
        let (args, shape) = (self.args, self.generator.rules.shape());
        // Only a picture can show the rules.
        let rules = if self.is_drawn { self.generator.rules.clone() } else { Rules::classic(shape) };
        let empty = || Pending { records: Records::with_rules(&rules), faults: Vec::new() };
        let mut pending = empty();
        let mut faults = args.fault.iter().cycle();
        let mut maker = FaultMaker::new(self.generator);
        let mut done = 0;
        self.call.generate(self.generator, args.count, |made| {
            done += 1;
            console.progress(done, done);
            if let Some(&fault) = faults.next() {
                let grid = maker.grid_with(fault, &made.puzzle)?;
                pending.records.push(0, &grid, None);
                pending.faults.push(fault);
            } else {
                pending.records.push(0, &made.puzzle, args.with_solution.then_some(&made.solution));
            }
            if pending.records.len() == size || done == args.count {
                deliver(std::mem::replace(&mut pending, empty()))?;
            }
            Ok(())
        })
    }

    fn write(&self, pending: &Pending, writer: &mut RecordWriter<'_>, console: &Console) -> Result<()> {
        // The pool is busy making the next puzzles.
        let (records, one_thread) = (&pending.records, Threads::one());
        let mut facts = Facts::new(self.call, records, RateOptions::on(&one_thread));
        let mut outgoing =
            annotated(records, (0..records.len()).collect(), &self.args.added.add, &mut facts)?;
        if !pending.faults.is_empty() {
            let values = pending.faults.iter().map(|fault| Value::text(fault.name())).collect();
            outgoing.added.push(AddedColumn { name: "fault", values });
        }
        writer.encode_and_write(&outgoing, console)
    }
}
