use std::ffi::OsString;

use super::args::{ReadArgs, ThreadArgs, WriteArgs};
use super::console::Console;
use super::output::Output;
use super::{Passed, inputs, render};
use crate::check::Status;
use crate::error::Result;
use crate::formats::ReadOptions;
use crate::jobs::convert;
use crate::words::counted;

#[derive(clap::Args)]
pub(super) struct Args {
    #[arg(value_name = "INPUT", help = inputs::HELP)]
    inputs: Vec<OsString>,
    #[command(flatten)]
    write: WriteArgs,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    threads: ThreadArgs,
}

pub(super) fn run(args: Args) -> Result<Passed> {
    let (engine, format) = (args.threads.builder().build()?, args.write.format()?);
    let options = ReadOptions { keep_columns: format.has_columns(), ..args.read.options(engine.level) };
    let sources = inputs::sources("convert", &args.inputs, options)?;
    let mut out = Output::open(args.write.output.as_deref(), &[&sources])?;
    let console = Console::new(sources.total_bytes(), "record").without_bar_if(out.is_terminal);
    let summary = convert::run(sources, &engine, args.write.copier(&mut out, false)?, &console)?;
    out.finish()?;

    console.clear_bar();
    let dropped = !format.has_columns() && summary.reads.0.iter().any(|read| read.layout.has_other_columns);
    let (written, malformed) = (summary.counts[Status::Valid], summary.counts[Status::Malformed]);
    let mut report =
        format!("{}wrote {} as {format}", render::reads(&summary.reads), counted(written, "record"));
    report += if dropped { ", without the other columns" } else { "" };
    if malformed > 0 {
        report += &format!("; left out {}", counted(malformed, "malformed record"));
    }
    console.say(&report);
    Ok(malformed == 0)
}
