//! Times ninefold, the `sudoku` crate and any other solver on the same puzzles, on one thread.

mod chart;
mod contestant;
#[path = "../../support/mod.rs"]
mod support;

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use ninefold::Grid;

use contestant::Contestant;

/// Times solvers as they count each puzzle's solutions up to two, and checks that they agree.
#[derive(Parser)]
struct Args {
    /// Files of 9×9 puzzles, one a line
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// A shell command that gets a file as its last argument and prints a count a line; may be repeated
    #[arg(long, value_name = "NAME=COMMAND")]
    peer: Vec<String>,
    /// The ninefold command to time
    #[arg(long, default_value = "target/release/ninefold")]
    ninefold: PathBuf,
    /// Draw this many puzzles from each file [default: as many as it has]
    #[arg(long)]
    count: Option<usize>,
    /// Turns that each solver takes; its best one counts
    #[arg(long, default_value_t = 7, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// Draw the result
    #[arg(long, value_name = "FILE.svg")]
    chart: Option<PathBuf>,
    /// Be the `sudoku` crate's command
    #[arg(long, hide = true)]
    as_crate: bool,
}

/// Microseconds a puzzle on one file, for each contestant.
pub struct Figures {
    file: String,
    times: Vec<f64>,
}

/// Puzzles under random symmetries, so that no solver gains from the order of cells or digits.
fn draw_puzzles(path: &Path, count: Option<usize>) -> Result<Vec<Grid>> {
    let text = std::fs::read_to_string(path)?;
    let lines =
        text.lines().enumerate().filter(|(_, line)| !line.trim().is_empty() && !line.starts_with('#'));
    let parse = |(at, line): (usize, &str)| {
        line.get(..81).unwrap_or(line).parse().with_context(|| format!("line {}", at + 1))
    };
    let mut all: Vec<Grid> = lines.map(parse).collect::<Result<_>>()?;
    ensure!(all.iter().all(|grid| grid.shape().side() == 9), "every puzzle must be 9×9");
    let (mut rng, count) = (fastrand::Rng::with_seed(1), count.unwrap_or(all.len()));
    ensure!(count > 0 && !all.is_empty(), "there is no puzzle");
    rng.shuffle(&mut all);
    Ok(all.iter().cycle().take(count).map(|grid| support::disguise(&mut rng, grid)).collect())
}

fn race(path: &Path, contestants: &[Contestant], args: &Args) -> Result<Figures> {
    let (puzzles, file) = (draw_puzzles(path, args.count)?, tempfile::NamedTempFile::new()?);
    std::fs::write(&file, puzzles.iter().map(|grid| format!("{grid}\n")).collect::<String>())?;
    let (mut best, mut reference) = (vec![f64::MAX; contestants.len()], None);
    for _ in 0..args.rounds {
        for (contestant, best) in contestants.iter().zip(&mut best) {
            let (counts, seconds) =
                contestant.run(file.path(), &puzzles).with_context(|| contestant.name.clone())?;
            ensure!(
                counts.len() == puzzles.len(),
                "{} gave {} answers for {} puzzles",
                contestant.name,
                counts.len(),
                puzzles.len()
            );
            let expected: &Vec<u64> = reference.get_or_insert_with(|| counts.clone());
            if let Some(at) = (0..counts.len()).find(|&at| counts[at] != expected[at]) {
                anyhow::bail!(
                    "{} counts {} and {} counts {} for {}",
                    contestant.name,
                    counts[at],
                    contestants[0].name,
                    expected[at],
                    puzzles[at]
                );
            }
            *best = best.min(seconds * 1e6 / puzzles.len() as f64);
        }
    }
    Ok(Figures { file: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(), times: best })
}

fn main() -> Result<()> {
    let (args, mut out) = (Args::parse(), BufWriter::new(std::io::stdout()));
    if args.as_crate {
        for line in std::fs::read_to_string(&args.files[0])?.lines() {
            writeln!(
                out,
                "{}",
                sudoku::Sudoku::from_str_line(line).ok().context("not a puzzle")?.solutions_count_up_to(2)
            )?;
        }
        return Ok(out.flush()?);
    }
    let contestants = Contestant::all(&args.ninefold, &args.peer)?;
    let mut all = Vec::new();
    for path in &args.files {
        let figures = race(path, &contestants, &args).with_context(|| path.display().to_string())?;
        writeln!(out, "{}", figures.file)?;
        for (contestant, time) in contestants.iter().zip(&figures.times) {
            writeln!(
                out,
                "  {:<32}{time:>9.2} µs a puzzle{:>7.2}× the crate's speed",
                contestant.name,
                figures.times[0] / time
            )?;
        }
        out.flush()?;
        all.push(figures);
    }
    let names: Vec<&str> = contestants.iter().map(|contestant| contestant.name.as_str()).collect();
    args.chart.map_or(Ok(()), |path| chart::draw(&path, &names, &all))
}
