//! What the commands that pass records on share: the format to write, and the report.

use super::args::WriteArgs;
use super::console::Console;
use super::render;
use crate::engine::Engine;
use crate::error::Result;
use crate::formats::write::WriteOptions;
use crate::formats::{Format, Reader, Reads};
use crate::words::counted;

pub(super) const TO_HELP: &str =
    "The format of the output [default: what the extension of -o says, or the input's]";

/// The format of the first input or, if that has no writer, the nearest one that has.
pub(super) fn input_format(reader: &mut Reader) -> Result<Format> {
    let Some(file) = reader.chunks.first_file()? else { return Ok(Format::Line) };
    Ok(match file.outline.format {
        Format::Xlsx => Format::Csv,
        Format::Lists => Format::Line,
        // A .jsonl file with one line is detected as a JSON document.
        Format::Json if Format::for_path(file.name.as_ref()).is_ok_and(|named| named == Format::Jsonl) => {
            Format::Jsonl
        }
        format => format,
    })
}

pub(super) fn options(write: &WriteArgs, reader: &mut Reader, engine: &Engine) -> Result<WriteOptions> {
    let options = write.options(true, engine)?;
    if write.to.is_some() || options.format != Format::Line {
        return Ok(options);
    }
    // An extension such as .txt says only that the output is plain text.
    let is_text = write.output.as_ref().is_some_and(|path| path.extension().is_some());
    let format = match input_format(reader)? {
        format @ (Format::Blocks | Format::Grid) => format,
        _ if is_text => Format::Line,
        format => format,
    };
    Ok(WriteOptions { format, ..options })
}

/// Says on standard error what was read and written. `details` follow a semicolon.
pub(super) fn report(
    console: &Console,
    reads: &Reads,
    written: u64,
    writing: WriteOptions,
    details: &[String],
) {
    let format = writing.format;
    console.clear_bar();
    let mut text = format!("{}wrote {} as {format}", render::reads(reads), counted(written, "record"));
    let keeps_lines =
        |read_as: Format| writing.keep_columns && read_as == Format::Line && format == Format::Line;
    if !format.has_columns()
        && !format.is_picture()
        && reads.0.iter().any(|it| it.outline.has_other_columns && !keeps_lines(it.outline.format))
    {
        text += ", without the other columns";
    }
    if writing.keep_columns && matches!(format, Format::Npy | Format::Npz) {
        let names = if format == Format::Npz { ", named puzzle and solution" } else { "" };
        text += &format!("; the arrays are uint8 digits of shape (n, N, N), with 0 for a blank{names}");
    }
    for detail in details {
        text += &format!("; {detail}");
    }
    console.say(&text);
}

pub(super) fn malformed_detail(count: u64) -> Option<String> {
    (count > 0).then(|| format!("left out {}", counted(count, "malformed record")))
}
