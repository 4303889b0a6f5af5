//! Parquet, a row group at a time.

use std::collections::VecDeque;
use std::fs::File;
use std::sync::Arc;

use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::reader::RowIter;

use super::guarded;
use crate::error::Result;
use crate::formats::columns::Columns;
use crate::formats::field::decode_text;
use crate::formats::nested::inner_texts;
use crate::formats::{
    Chunk, Field, Format, Layout, RECORD_LIMIT, ReadOptions, Reader, Records, record_too_long,
};

struct ParquetReader {
    rows: RowIter<'static>,
    /// The rows that the columns were chosen from.
    first_rows: VecDeque<Vec<Field>>,
    columns: Columns,
    keep_columns: bool,
}

pub(in crate::formats) fn open(file: File, options: &ReadOptions) -> Result<(Layout, Box<dyn Reader>)> {
    let file = guarded("Parquet", || SerializedFileReader::new(file))?;
    let fields = file.metadata().file_metadata().schema().get_fields();
    let mut names: Vec<String> = fields.iter().map(|field| field.name().to_owned()).collect();
    let mut rows = file.into_iter();
    let first_rows: VecDeque<_> =
        std::iter::from_fn(|| next_row(&mut rows).transpose()).take(50).collect::<Result<_>>()?;
    for (name, _) in first_rows.iter().flat_map(|row| struct_members(&names, row)).collect::<Vec<_>>() {
        if names.len() < Columns::MOST && !names.contains(&name) {
            names.push(name);
        }
    }
    let texts = |row: &Vec<Field>| all_texts(&names, row);
    let columns = Columns::require(&names, &first_rows.iter().map(texts).collect::<Vec<_>>(), options)?;
    let layout = columns.layout(Format::Parquet);
    Ok((layout, Box::new(ParquetReader { rows, first_rows, columns, keep_columns: options.keep_columns })))
}

fn struct_members(names: &[impl AsRef<str>], row: &[Field]) -> Vec<(String, String)> {
    names.iter().zip(row).flat_map(|(name, field)| inner_texts(name.as_ref(), field.text())).collect()
}

/// The texts of a row's own columns, and then of the members of its structs that have a name.
fn all_texts(names: &[impl AsRef<str>], row: &[Field]) -> Vec<String> {
    let members = struct_members(names, row);
    let member = |name: &str| members.iter().find(|(key, _)| key == name).map(|(_, text)| text.clone());
    let inner = names.iter().skip(row.len()).map(|name| member(name.as_ref()).unwrap_or_default());
    row.iter().map(|field| field.text().to_owned()).chain(inner).collect()
}

fn next_row(rows: &mut RowIter<'static>) -> Result<Option<Vec<Field>>> {
    let convert =
        |row: parquet::record::Row| row.into_columns().into_iter().map(|(_, value)| field(value)).collect();
    let row: Option<Vec<Field>> = guarded("Parquet", || rows.next().transpose().map(|row| row.map(convert)))?;
    if row.iter().flatten().map(|field| field.text().len()).sum::<usize>() > RECORD_LIMIT {
        return Err(record_too_long());
    }
    Ok(row)
}

fn field(value: parquet::record::Field) -> Field {
    use parquet::record::Field as Stored;

    match value {
        Stored::Str(text) => Field::Text(text),
        Stored::Bytes(bytes) => Field::Text(decode_text(bytes.data()).into_owned()),
        // Widening first would turn 0.1 into 0.10000000149.
        Stored::Float(number) if number.is_finite() => Field::Json(format!("{number:?}")),
        other => match other.to_json_value() {
            serde_json::Value::Null => Field::Null,
            serde_json::Value::String(text) => Field::Text(text),
            json => Field::Json(json.to_string()),
        },
    }
}

impl Reader for ParquetReader {
    fn next_chunk(&mut self, count: usize) -> Result<Option<Chunk>> {
        let (mut records, mut bytes) = (Records::new(self.columns.codec.shape), 0);
        while records.len() < count && bytes < RECORD_LIMIT {
            let Some(row) =
                self.first_rows.pop_front().map_or_else(|| next_row(&mut self.rows), |row| Ok(Some(row)))?
            else {
                break;
            };
            let texts: Vec<&str> = row.iter().map(Field::text).collect();
            bytes += texts.iter().map(|text| text.len()).sum::<usize>();
            if self.columns.names.len() > row.len() {
                self.columns.push(0, &all_texts(&self.columns.names, &row), &mut records);
            } else {
                self.columns.push(0, &texts, &mut records);
            }
            if self.keep_columns {
                let named = |at: usize| Some((Arc::clone(&self.columns.names[at]), row.get(at)?.clone()));
                records.set_row(self.columns.others().filter_map(named).collect());
            }
        }
        Ok((!records.is_empty()).then(|| records.into()))
    }
}
