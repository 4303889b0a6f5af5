use super::Passed;
use super::args::{AddArgs, ThreadArgs, WriteArgs, one_of};
use super::console::Console;
use super::output::Output;
use crate::bounds::Bounds;
use crate::cancel::Cancel;
use crate::engine::RateOptions;
use crate::error::Result;
use crate::formats::{Format, ReadOptions, Records, Size};
use crate::generate::{Generator, Symmetry};
use crate::jobs::Observer;
use crate::jobs::facts::{Facts, Field};
use crate::jobs::filter::annotated;
use crate::logic::{Difficulty, Rating};
use crate::model::{Rule, Rules, Shape};
use crate::parallel::Threads;
use crate::random::random_seed;

#[derive(clap::Args)]
pub(super) struct Args {
    /// How many to make; no two are equal
    #[arg(short = 'n', long, value_name = "COUNT", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    count: u64,
    /// One seed gives one output [default: a random one, which is noted]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The side, from 4 to 16 [default: 9]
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
    #[arg(long, value_name = "LEVEL", value_parser = one_of!(Difficulty))]
    difficulty: Option<Difficulty>,
    /// The range of ratings on the scale of Sudoku Explainer, such as 7.0..7.5
    #[arg(long, value_name = "A..B", value_parser = str::parse::<Bounds<Rating>>)]
    rating: Option<Bounds<Rating>>,
    /// The range of the number of clues, such as 30..35; such puzzles may have clues to spare
    #[arg(long, value_name = "A..B", value_parser = str::parse::<Bounds<usize>>)]
    clues: Option<Bounds<usize>>,
    /// The symmetry of the clues' places
    #[arg(long, value_name = "KIND", default_value = "none", value_parser = one_of!(Symmetry))]
    symmetry: Symmetry,
    /// Write each solution too
    #[arg(long)]
    with_solution: bool,
    /// Change one cell in this share of the complete grids
    #[arg(long, value_name = "FRACTION", requires = "solved")]
    faulty: Option<f64>,
    /// The same as --to jsonl
    #[arg(long, conflicts_with = "to")]
    json: bool,
    #[command(flatten)]
    added: AddArgs,
    /// Rules beyond the classic ones
    #[arg(long, value_name = "NAME,…", value_delimiter = ',', value_parser = one_of!(Rule))]
    rules: Vec<Rule>,
    #[command(flatten)]
    write: WriteArgs,
    #[command(flatten)]
    threads: ThreadArgs,
}

pub(super) fn run(mut args: Args) -> Result<Passed> {
    let cancel = Cancel::default();
    let Args { count, solved, first_cell, difficulty, rating, clues, symmetry, .. } = args;
    let shape = ReadOptions { size: args.size.map(Size::Side), boxes: args.boxes, ..ReadOptions::default() }
        .fixed_shape()?
        .unwrap_or(Shape::CLASSIC);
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
    args.added.add.retain(|&field| field != Field::Solution || !args.with_solution);
    let mut out = Output::open(args.write.output.as_deref(), &[])?;
    let console = Console::new(Some(count), "grid").without_bar_if(out.is_terminal);

    // A large puzzle takes seconds, so it is shown as soon as it is made.
    let batch_size = if shape.side() > 9 && out.is_terminal { 1 } else { 400 };
    let (mut writer, mut records) = (out.writer(writing)?, Records::new(shape));
    let (call, one_thread) = (engine.call(&cancel), Threads::one());
    let mut write = |records: &Records| {
        // The pool is busy making the next puzzles.
        let mut facts = Facts::new(call, records, RateOptions::on(&one_thread));
        let outgoing = annotated(records, (0..records.len()).collect(), &args.added.add, &mut facts)?;
        writer.encode_and_write(&outgoing, &console)
    };
    let mut done = 0;
    call.generate(&generator, count, |made| {
        done += 1;
        console.progress(done, done);
        records.push(0, &made.puzzle, args.with_solution.then_some(&made.solution));
        if records.len() == batch_size {
            write(&records)?;
            records.clear();
        }
        Ok(())
    })?;
    write(&records)?;
    writer.finish()?;
    out.finish()?;
    if args.seed.is_none() {
        console.note(&format!("--seed {} makes these again", generator.seed));
    }
    Ok(true)
}
