//! What `generate` and `grade` share for a course: the shape and the look of a test, and the key.

use std::path::Path;

use super::numbered::make_folder_of;
use super::output::Output;
use super::staging::Staged;
use crate::error::{Error, Result};
use crate::formats::write::BlockStyle;
use crate::formats::write::csv::write_guarded_row;
use crate::formats::{Format, ReadSettings, Size};
use crate::generate::{Defect, broken_unit_names};
use crate::model::Shape;
use crate::words::Named;

#[derive(clap::Args)]
pub(super) struct BlockArgs {
    /// In blocks, what stands between two cells; \t is a tab [default: a space]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    separator: Option<String>,
    /// In blocks, a first line; {side} in it is the side
    #[arg(long, value_name = "TEXT")]
    header: Option<String>,
}

impl BlockArgs {
    pub fn is_given(&self) -> bool {
        self.separator.is_some() || self.header.is_some()
    }

    pub fn style(&self, format: Format, shape: Shape, faults: &[Defect]) -> Result<BlockStyle> {
        if self.is_given() && format != Format::Blocks {
            return Err(Error::invalid(format_args!(
                "--separator and --header are for --to blocks, not for {format}"
            )));
        }
        let with_tabs = |text: &str| text.replace("\\t", "\t");
        let separator = with_tabs(self.separator.as_deref().unwrap_or(" "));
        let largest = shape.side() + usize::from(faults.contains(&Defect::Range));
        if separator.contains(|symbol: char| symbol.is_ascii_digit()) || separator.is_empty() && largest > 9 {
            return Err(Error::invalid("with this --separator, nobody could tell where a number ends"));
        }
        let header = self
            .header
            .as_deref()
            .map(|text| with_tabs(text).replace("{side}", &shape.side().to_string()) + "\n");
        // The options of a writer are copied freely, and these texts are needed until the command ends.
        Ok(BlockStyle { separator: separator.leak(), header: header.unwrap_or_default().leak() })
    }
}

/// The shape that `--size` and `--box` ask for.
pub(super) fn shape_to_make(size: Option<usize>, boxes: Option<Shape>) -> Result<Shape> {
    let settings = ReadSettings { size: size.map(Size::Side), boxes, ..ReadSettings::default() };
    Ok(settings.fixed_shape()?.unwrap_or(Shape::CLASSIC))
}

/// Most formats give each cell of a 9×9 grid one character.
pub(super) fn require_room_for(faults: &[Defect], shape: Shape, format: Format) -> Result<()> {
    let has_numbers =
        matches!(format, Format::Blocks | Format::Json | Format::Jsonl | Format::Npy | Format::Npz);
    if faults.contains(&Defect::Range) && shape.side() == 9 && !has_numbers {
        return Err(Error::invalid(format_args!(
            "{format} cannot hold the 10 of the fault 'range'; use --to blocks, json, jsonl, npy or npz"
        )));
    }
    Ok(())
}

/// A CSV file with the right verdict on each grid.
pub(super) struct AnswerKey(Output);

impl AnswerKey {
    pub fn open(path: &Path) -> Result<Self> {
        make_folder_of(path)?;
        let mut out = Output::open(Some(path), &[])?;
        write_guarded_row(&mut out, ["file", "fault", "status", "units"])?;
        Ok(Self(out))
    }

    /// A grid without a named `fault` is valid, or has one changed cell.
    pub fn add(&mut self, file: &Path, shape: Shape, grid: &[u8], fault: Option<Defect>) -> Result<()> {
        let units = broken_unit_names(shape, grid);
        let fault = fault.unwrap_or(if units.is_empty() { Defect::None } else { Defect::Mixed });
        write_guarded_row(
            &mut self.0,
            [&*file.to_string_lossy(), fault.name(), fault.status().name(), &units],
        )
    }

    pub fn stage(self, staged: &mut Staged) -> Result<()> {
        self.0.stage(staged)
    }
}
