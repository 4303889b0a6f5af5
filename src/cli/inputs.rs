//! Tells files from grids typed in place.

use std::ffi::{OsStr, OsString};
use std::io::{self, IsTerminal};
use std::path::Path;

use crate::error::{Error, Result};
use crate::formats::{Input, ReadOptions, Sources};

pub(super) const HELP: &str = "Files, folders, - for standard input, or grids typed in place";
/// The file name of a grid typed in place.
pub(super) const TYPED: &str = "<argument>";

/// With no argument, a piped standard input is read.
pub(super) fn sources(command: &str, arguments: &[OsString], options: ReadOptions) -> Result<Sources> {
    if arguments.is_empty() && io::stdin().is_terminal() {
        return Err(Error::invalid(format_args!(
            "no input\n\nUsage: ninefold {command} [OPTIONS] [INPUT]...\n\n{HELP}. See 'ninefold {command} --help'."
        )));
    }
    if arguments.iter().filter(|argument| *argument == "-").count() > 1 {
        return Err(Error::invalid("standard input can be read only once"));
    }
    let piped = [OsString::from("-")];
    Sources::new(
        if arguments.is_empty() { &piped } else { arguments }.iter().map(|each| input(each)).collect(),
        options,
    )
}

fn input(argument: &OsStr) -> Input {
    match argument.to_str() {
        Some("-") => Input::stream("-", io::stdin()),
        Some(text) if is_typed_grid(text) && Path::new(text).symlink_metadata().is_err() => {
            Input::text(TYPED, text)
        }
        _ => Input::Path(argument.into()),
    }
}

/// Whether an argument that names no file is a grid, if a damaged one, and not a mistyped path.
fn is_typed_grid(text: &str) -> bool {
    let length = text.chars().count();
    let has_extension = text.rsplit_once('.').is_some_and(|(_, end)| {
        (2..=7).contains(&end.len())
            && end.chars().all(|symbol| {
                symbol.is_ascii_lowercase() && symbol != 'x' || end.ends_with("lsx") || end == "txt"
            })
    });
    let letters = text.chars().filter(|symbol| symbol.is_alphabetic() && !"xX".contains(*symbol)).count();
    let lettered_grid = length >= 81 && !text.contains('/') && (length > 140 || !has_extension);
    // Slashes part the rows of a grid evenly.
    let rows: Vec<&str> = text.split('/').collect();
    let path_like = rows.len() > 1
        && rows.iter().any(|row| row.trim().len() != rows[0].trim().len() || row.len() < rows.len());
    !path_like && length >= 12 && (!has_extension && 8 * letters < length || lettered_grid)
}
