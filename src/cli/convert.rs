use super::args::{KEEP_COLUMNS_HELP, SolutionArgs, ThreadArgs, WriteArgs};
use super::console::Console;
use super::inputs::InputArgs;
use super::{Passed, rewriting};
use crate::cancel::Cancel;
use crate::check::Status;
use crate::error::Result;
use crate::jobs::convert;

#[derive(clap::Args)]
pub(super) struct ConvertArgs {
    #[command(flatten)]
    write: WriteArgs,
    #[arg(long, help = KEEP_COLUMNS_HELP, help_heading = "Writing")]
    keep_columns: bool,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    claims: SolutionArgs,
    #[command(flatten)]
    threads: ThreadArgs,
}

pub(super) fn run(args: ConvertArgs) -> Result<Passed> {
    let cancel = Cancel::default();
    let engine = args.threads.builder().build()?;
    let writing = args.write.options(args.keep_columns, &engine)?;
    let options = args.input.options(engine.level, writing.rows_needed());
    let reader = args.input.reader(args.claims.solutions.as_ref(), options)?;
    let mut out = args.write.open(writing.format, &[&reader])?;
    let console = Console::new(reader.total_bytes(), "record").without_bar_if(out.is_terminal);
    let summary = convert::run(reader, engine.call(&cancel), out.writer(writing)?, &console)?;
    out.finish()?;

    let (written, malformed) = (summary.counts[Status::Valid], summary.counts[Status::Malformed]);
    let details = Vec::from_iter(rewriting::malformed_detail(malformed));
    rewriting::report(&console, &summary.reads, written, writing, &details);
    Ok(malformed == 0)
}
