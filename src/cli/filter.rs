use super::args::{AddArgs, EngineArgs, RuleArgs, SolutionArgs, WriteArgs};
use super::console::Console;
use super::inputs::InputArgs;
use super::{Passed, rewriting};
use crate::bounds::Bounds;
use crate::cancel::Cancel;
use crate::check::Expect;
use crate::error::{Error, Result};
use crate::formats::{Keep, ReadOptions};
use crate::jobs::Observer;
use crate::jobs::facts::Fact;
use crate::jobs::filter::{Exclusion, FilterJob};
use crate::logic::{Difficulty, Rating};
use crate::parallel::Strategy;
use crate::random::random_seed;
use crate::words::{Named, counted, grouped, list, one_of};

#[derive(clap::Args)]
#[command(mut_arg("to", |to| to.help(rewriting::TO_HELP)))]
pub(super) struct FilterArgs {
    /// First give each puzzle that has exactly one solution that one, if its own is wrong or missing
    #[arg(long)]
    repair: bool,
    /// Keep the records that pass this level of check
    #[arg(long, value_name = "LEVEL", value_parser = one_of(Expect::ALL))]
    expect: Option<Expect>,
    /// Keep those with so many clues, such as 17, 22..30 or ..25
    #[arg(long, value_name = "A..B", value_parser = str::parse::<Bounds<usize>>)]
    clues: Option<Bounds<usize>>,
    /// Keep those of any of these levels
    #[arg(long, value_name = "LEVEL,…", value_delimiter = ',', value_parser = one_of(Difficulty::ALL))]
    difficulty: Vec<Difficulty>,
    /// Keep those with a rating in this range, such as 7.0..7.5
    #[arg(long, value_name = "A..B", value_parser = str::parse::<Bounds<Rating>>)]
    rating: Option<Bounds<Rating>>,
    /// Keep this many of the rest, chosen at random, in their order
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    sample: Option<u64>,
    /// One seed gives one sample in this version of ninefold [default: a random one, which is noted]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    added: AddArgs,
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    write: WriteArgs,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    claims: SolutionArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub(super) fn run(args: FilterArgs) -> Result<Passed> {
    let cancel = Cancel::default();
    let engine = args.engine.engine(Strategy::Auto)?;
    let options = args.rules.read_options(&args.input.settings, engine.level, Keep::Everything)?;
    let options = ReadOptions { replaces_solutions: args.repair, ..options };
    let mut reader = args.input.reader(args.claims.solutions.as_ref(), options)?;
    let mut writing = rewriting::options(&args.write, &mut reader, &engine)?;
    writing.format = args.added.format(writing.format, &args.write)?;
    let mut out = args.write.open(writing.format, &[&reader])?;
    if args.repair && !writing.format.has_solutions() {
        return Err(Error::invalid(format_args!(
            "{} has no room for solutions; with --repair, write lines or a table, such as --to line or --to csv",
            writing.format
        )));
    }
    let seed = args.seed.unwrap_or_else(random_seed);
    let job = FilterJob {
        repair: args.repair,
        expect: args.expect,
        clues: args.clues,
        difficulties: args.difficulty,
        rating: args.rating,
        sample: args.sample.map(|size| (usize::try_from(size).unwrap_or(usize::MAX), seed)),
        added: args.added.add,
    };
    let rates = job.rating.is_some() || job.added.contains(&Fact::Rating);
    let console =
        Console::new(reader.total_bytes().filter(|_| !rates), "record").without_bar_if(out.is_terminal);
    let summary = job.run(reader, engine.call(&cancel), &console, out.writer(writing)?)?;
    out.finish()?;

    if args.sample.is_some_and(|size| summary.written < size) {
        console.note("there are fewer records than --sample asks for, so all are written".into());
    } else if args.sample.is_some() && args.seed.is_none() {
        console.note(format!("--seed {seed} gives this sample again").into());
    }
    let reasons = summary.left_out.iter().filter(|(_, count)| **count > 0);
    let left_out =
        list(reasons.map(|(&reason, &count)| format!("{} {}", grouped(count), words_for(reason))), "and");
    let details = [
        args.repair.then(|| format!("repaired {}", counted(summary.repaired, "solution"))),
        (summary.left_wrong > 0).then(|| format!("could not repair {}", grouped(summary.left_wrong))),
        (!left_out.is_empty()).then(|| format!("left out {left_out}")),
    ];
    let details: Vec<String> = details.into_iter().flatten().collect();
    rewriting::report(&console, &summary.reads, summary.written, writing, &details);
    Ok(true)
}

fn words_for(reason: Exclusion) -> &'static str {
    match reason {
        Exclusion::Malformed => "as malformed",
        Exclusion::Clues => "by --clues",
        Exclusion::Expect => "by --expect",
        Exclusion::Difficulty => "by --difficulty",
        Exclusion::Rating => "by --rating",
        Exclusion::Sample => "by --sample",
    }
}
