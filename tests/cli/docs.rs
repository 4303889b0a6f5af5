//! Runs every `console` block of the manual in a folder with a copy of `data/`.
//!
//! A line that starts with `$` is a command, and the lines below it are what it prints, standard
//! error included. A `…` stands for any text, and alone on a line for any number of lines.
#![cfg(unix)]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::support::Folder;

fn line_matches(pattern: &str, line: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('…') else { return pattern == line };
    line.strip_prefix(start).is_some_and(|line| {
        (0..=line.len()).filter_map(|at| line.get(at..)).any(|end| line_matches(rest, end))
    })
}

fn matches(patterns: &[&str], lines: &[&str]) -> bool {
    match patterns {
        [] => lines.is_empty(),
        ["…", rest @ ..] => (0..=lines.len()).any(|skipped| matches(rest, &lines[skipped..])),
        [pattern, rest @ ..] => {
            lines.first().is_some_and(|line| line_matches(pattern, line.trim_end()))
                && matches(rest, &lines[1..])
        }
    }
}

fn files(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_file())
}

#[test]
fn the_manual_shows_what_the_commands_print() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let binaries = Path::new(env!("CARGO_BIN_EXE_ninefold")).parent().unwrap();
    let pages = files(&root.join("docs")).chain([root.join("README.md"), root.join("data/README.md")]);
    let (mut commands, mut faults) = (0, String::new());
    for page in pages.filter(|path| path.extension().is_some_and(|extension| extension == "md")) {
        let (folder, text) = (Folder::new(), fs::read_to_string(&page).unwrap());
        fs::create_dir(folder.path("data")).unwrap();
        for file in files(&root.join("data")) {
            fs::copy(&file, folder.path("data").join(file.file_name().unwrap())).unwrap();
        }
        let blocks = text.split("```console").skip(1).map(|block| block.split("```").next().unwrap());
        for example in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
            let (command, expected) = example.split_once('\n').unwrap_or((example, ""));
            let script = format!("{{ {}\n}} 2>&1", command.replace("cargo run --release --", "ninefold"));
            let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
            let mut shell = Command::new("sh");
            shell.args(["-c", &script]).current_dir(folder.path("")).env("PATH", path).stdin(Stdio::null());
            let printed = String::from_utf8(shell.output().unwrap().stdout).unwrap();
            let failed = printed.contains("ninefold: ") && !expected.contains("ninefold: ")
                || printed.contains("error: ");
            if failed
                || !matches(
                    &expected.trim_end().lines().collect::<Vec<_>>(),
                    &printed.trim_end().lines().collect::<Vec<_>>(),
                )
            {
                faults += &format!("{}\n$ {command}\n{printed}\n", page.display());
            }
            commands += 1;
        }
    }
    assert!(commands > 0 && faults.is_empty(), "{faults}");
}
