use super::args::{SolutionArgs, ThreadArgs, WriteArgs};
use super::console::Console;
use super::inputs::InputArgs;
use super::{Passed, rewriting};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::formats::Keep;
use crate::jobs::Observer;
use crate::jobs::augment::AugmentJob;
use crate::random::random_seed;

#[derive(clap::Args)]
#[command(mut_arg("to", |to| to.help(rewriting::TO_HELP)))]
pub(super) struct AugmentArgs {
    /// How many copies follow each record
    #[arg(long, value_name = "K")]
    copies: u32,
    /// One seed gives one output in this version of ninefold [default: a random one, which is noted]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    write: WriteArgs,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    claims: SolutionArgs,
    #[command(flatten)]
    threads: ThreadArgs,
}

pub(super) fn run(args: AugmentArgs) -> Result<Passed> {
    let cancel = Cancel::default();
    let engine = args.threads.builder().build()?;
    let options = args.input.options(engine.level, Keep::Everything);
    let mut reader = args.input.reader(args.claims.solutions.as_ref(), options)?;
    let writing = rewriting::options(&args.write, &mut reader, &engine)?;
    let mut out = args.write.open(writing.format, &[&reader])?;
    let console = Console::new(reader.total_bytes(), "record").without_bar_if(out.is_terminal);
    let job = AugmentJob { copies: args.copies, seed: args.seed.unwrap_or_else(random_seed) };
    let summary = job.run(reader, engine.call(&cancel), &console, out.writer(writing)?)?;
    out.finish()?;

    if args.seed.is_none() {
        console.note(format!("--seed {} makes these copies again", job.seed).into());
    }
    let details = Vec::from_iter(rewriting::malformed_detail(summary.malformed));
    rewriting::report(&console, &summary.reads, summary.originals * job.factor(), writing, &details);
    Ok(summary.malformed == 0)
}
