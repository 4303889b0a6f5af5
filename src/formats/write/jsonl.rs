use std::io::Write;

use serde::ser::{Error, Serialize, SerializeMap, Serializer};
use serde_json::value::RawValue;

use super::{Entry, Out, Writer, free_name};
use crate::error::Result;
use crate::formats::Field;
use crate::grid::Shape;

pub(super) struct JsonlWriter<'a>(pub Out<'a>);

impl Writer for JsonlWriter<'_> {
    fn write(&mut self, entry: Entry<'_>) -> Result<()> {
        write_line(self.0, &entry)
    }
}

/// A grid as a list of rows.
pub(crate) fn rows(shape: Shape, cells: &[u8]) -> Vec<&[u8]> {
    cells.chunks(shape.side()).collect()
}

impl Serialize for Entry<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_map(None)?;
        match self.puzzle {
            Ok(cells) => object.serialize_entry("puzzle", &rows(self.shape, cells))?,
            Err(text) => object.serialize_entry("puzzle", text)?,
        }
        if let Some(solution) = self.solution {
            object.serialize_entry("solution", &rows(self.shape, solution))?;
        }
        for (name, field) in self.others {
            object.serialize_key(&free_name(name))?;
            match field {
                Field::Null => object.serialize_value(&())?,
                Field::Text(text) => object.serialize_value(text)?,
                Field::Json(json) => object
                    .serialize_value(serde_json::from_str::<&RawValue>(json).map_err(S::Error::custom)?)?,
            }
        }
        object.end()
    }
}

/// Escapes the controls that JSON allows raw but a terminal would act on.
struct TerminalSafe;

impl serde_json::ser::Formatter for TerminalSafe {
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        fragment: &str,
    ) -> std::io::Result<()> {
        if fragment.bytes().all(|byte| byte < 0x7f) {
            return out.write_all(fragment.as_bytes());
        }
        fragment.chars().try_for_each(|symbol| match symbol.is_control() {
            true => write!(out, "\\u{:04x}", u32::from(symbol)),
            false => write!(out, "{symbol}"),
        })
    }
}

pub(crate) fn write_line(out: &mut (impl Write + ?Sized), value: &impl Serialize) -> Result<()> {
    let mut line = Vec::with_capacity(256);
    let mut serializer = serde_json::Serializer::with_formatter(&mut line, TerminalSafe);
    value.serialize(&mut serializer).map_err(std::io::Error::from)?;
    line.push(b'\n');
    Ok(out.write_all(&line)?)
}
