//! What CSV and Parquet share: their columns are fixed, and records need not all have the same ones.

use super::{Entry, WriteOptions, Writer, free_name};
use crate::error::{Error, Result};
use crate::formats::Field;
use crate::grid::push_line;
use crate::words::quoted;

/// The columns are those of the first rows: as many as make this many bytes.
const GROUP_BYTES: usize = 6 << 20;

pub(super) trait Sink: Send {
    /// `names` are the same in every call. A row may be shorter than they are.
    fn write_group(&mut self, names: &[String], rows: &[Vec<Field>]) -> Result<()>;

    fn finish(self) -> Result<()>;
}

pub(super) struct TableWriter<S> {
    sink: S,
    names: Vec<String>,
    /// The first group is written, so no column can be added.
    fixed: bool,
    rows: Vec<Vec<Field>>,
    bytes: usize,
}

impl<S: Sink> TableWriter<S> {
    pub fn new(sink: S, options: WriteOptions) -> Self {
        let names = ["puzzle", "solution"][..1 + usize::from(options.with_solutions)]
            .iter()
            .map(|&name| name.to_owned())
            .collect();
        Self { sink, names, fixed: false, rows: Vec::new(), bytes: 0 }
    }

    fn set(&mut self, row: &mut Vec<Field>, name: &str, field: Field) -> Result<()> {
        let next = self.names.get(row.len()).is_some_and(|next| next == name).then_some(row.len());
        let at = match next.or_else(|| self.names.iter().position(|known| known == name)) {
            Some(at) => at,
            None if self.fixed || self.names.len() >= crate::formats::columns::Columns::MOST => {
                let name = quoted(name);
                return Err(Error::invalid(format_args!(
                    "the column {name} first appears after the table has begun; --to jsonl takes any columns"
                )));
            }
            None if name == "solution" => {
                self.rows.iter_mut().for_each(|row| row.insert(1, Field::Null));
                self.names.insert(1, name.to_owned());
                1
            }
            None => {
                self.names.push(name.to_owned());
                self.names.len() - 1
            }
        };
        self.bytes += field.text().len() + (at + 1).saturating_sub(row.len()) * size_of::<Field>();
        row.resize(row.len().max(at + 1), Field::Null);
        row[at] = field;
        Ok(())
    }

    fn flush(&mut self) -> Result<()> {
        (self.fixed, self.bytes) = (true, 0);
        self.sink.write_group(&self.names, &std::mem::take(&mut self.rows))
    }
}

fn grid_field(cells: &[u8]) -> Field {
    let mut line = Vec::with_capacity(cells.len());
    push_line(&mut line, cells);
    Field::Text(String::from_utf8(line).unwrap_or_default())
}

impl<S: Sink> Writer for TableWriter<S> {
    fn write(&mut self, entry: Entry<'_>) -> Result<()> {
        let mut row = Vec::with_capacity(self.names.len());
        self.set(
            &mut row,
            "puzzle",
            entry.puzzle.map_or_else(|text| Field::Text(text.to_owned()), grid_field),
        )?;
        if let Some(solution) = entry.solution {
            self.set(&mut row, "solution", grid_field(solution))?;
        }
        for (name, field) in entry.others {
            self.set(&mut row, &free_name(name), field.clone())?;
        }
        self.rows.push(row);
        if self.bytes >= GROUP_BYTES { self.flush() } else { Ok(()) }
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        if !self.fixed || !self.rows.is_empty() {
            self.flush()?;
        }
        self.sink.finish()
    }
}
