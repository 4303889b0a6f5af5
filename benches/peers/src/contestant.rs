use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use ninefold::{Engine, Grid};

pub struct Contestant {
    pub name: String,
    way: Way,
}

enum Way {
    /// A whole process, which gets the file as its last argument.
    Process(Vec<OsString>),
    /// One call of ninefold's library for each puzzle.
    OneAtATime,
}

impl Contestant {
    /// The `sudoku` crate comes first, as the baseline.
    pub fn all(ninefold: &Path, peers: &[String]) -> Result<Vec<Self>> {
        let process = |name: &str, program: &Path, words: &[&str]| Self {
            name: name.to_owned(),
            way: Way::Process([program.into()].into_iter().chain(words.iter().map(OsString::from)).collect()),
        };
        let mut all = vec![
            process("sudoku crate", &std::env::current_exe()?, &["--as-crate"]),
            process("ninefold", ninefold, &["solve", "--count", "2", "--threads", "1"]),
            Self { name: "ninefold, one call a puzzle".to_owned(), way: Way::OneAtATime },
        ];
        for peer in peers {
            let (name, command) = peer.split_once('=').context("a peer is written NAME=COMMAND")?;
            all.push(process(name, Path::new("sh"), &["-c", &format!("{command} \"$0\"")]));
        }
        Ok(all)
    }

    /// Each puzzle's count up to two, and the seconds that it all took.
    pub fn run(&self, file: &Path, puzzles: &[Grid]) -> Result<(Vec<u64>, f64)> {
        let started = Instant::now();
        let Way::Process(words) = &self.way else {
            let engine = Engine::default();
            let counts: Result<_> =
                puzzles.iter().map(|grid| engine.count_solutions(grid, 2)?.context("timeout")).collect();
            return Ok((counts?, started.elapsed().as_secs_f64()));
        };
        let output = Command::new(&words[0]).args(&words[1..]).arg(file).output()?;
        let seconds = started.elapsed().as_secs_f64();
        ensure!(
            matches!(output.status.code(), Some(0 | 1)),
            "{}: {}",
            output.status,
            String::from_utf8_lossy(&output.stderr)
        );
        let count = |line: &str| {
            if line == "conflict" { Ok(0) } else { line.trim().parse().map(|count: u64| count.min(2)) }
        };
        let counts: Result<_, _> = String::from_utf8_lossy(&output.stdout).lines().map(count).collect();
        Ok((counts.context("a line is not a count")?, seconds))
    }
}
