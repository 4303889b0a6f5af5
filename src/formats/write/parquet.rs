use std::sync::Arc;

use parquet::basic::{Compression, LogicalType, Repetition, Type as Physical};
use parquet::data_type::{BoolType, ByteArray, ByteArrayType, DataType, DoubleType, Int64Type};
use parquet::errors::ParquetError;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedColumnWriter, SerializedFileWriter};
use parquet::schema::types::Type;

use super::Out;
use super::table::Sink;
use crate::error::{Error, Result};
use crate::formats::Field;
use crate::words::quoted;

pub(super) struct ParquetSink<'a> {
    /// Until the first group shows the columns' types.
    out: Option<Out<'a>>,
    file: Option<SerializedFileWriter<Out<'a>>>,
    types: Vec<Physical>,
}

impl From<ParquetError> for Error {
    fn from(error: ParquetError) -> Self {
        match error {
            ParquetError::External(cause) => {
                cause.downcast::<std::io::Error>().map_or_else(Self::invalid, |cause| (*cause).into())
            }
            other => Self::invalid(other),
        }
    }
}

fn parsed<T: std::str::FromStr>(field: &Field) -> Option<T> {
    matches!(field, Field::Json(_)).then(|| field.text().parse().ok()).flatten()
}

/// A whole number too long for a double stays text.
fn double(field: &Field) -> Option<f64> {
    parsed(field).filter(|number: &f64| {
        number.is_finite() && (number.abs() < 9e15 || field.text().contains(['.', 'e', 'E']))
    })
}

fn column(rows: &[Vec<Field>], at: usize) -> impl Iterator<Item = Option<&Field>> + Clone {
    rows.iter().map(move |row| row.get(at).filter(|field| **field != Field::Null))
}

impl<'a> ParquetSink<'a> {
    pub fn new(out: Out<'a>) -> Self {
        Self { out: Some(out), file: None, types: Vec::new() }
    }

    fn begin(&mut self, out: Out<'a>, names: &[String], rows: &[Vec<Field>]) -> Result<()> {
        let mut fields = Vec::new();
        for (at, name) in names.iter().enumerate() {
            let all = |fits: fn(&Field) -> bool| {
                column(rows, at).flatten().next().is_some() && column(rows, at).flatten().all(fits)
            };
            let physical = match () {
                () if all(|field| parsed::<i64>(field).is_some()) => Physical::INT64,
                () if all(|field| double(field).is_some()) => Physical::DOUBLE,
                () if all(|field| parsed::<bool>(field).is_some()) => Physical::BOOLEAN,
                () => Physical::BYTE_ARRAY,
            };
            let logical = (physical == Physical::BYTE_ARRAY).then_some(LogicalType::String);
            let field = Type::primitive_type_builder(name, physical).with_repetition(Repetition::OPTIONAL);
            fields.push(Arc::new(field.with_logical_type(logical).build()?));
            self.types.push(physical);
        }
        let schema = Type::group_type_builder("schema").with_fields(fields).build()?;
        let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
        self.file = Some(SerializedFileWriter::new(out, Arc::new(schema), Arc::new(properties))?);
        Ok(())
    }
}

fn write_column<'f, T: DataType>(
    writer: &mut SerializedColumnWriter<'_>,
    fields: impl Iterator<Item = Option<&'f Field>> + Clone,
    convert: impl Fn(&Field) -> Option<T::T>,
) -> Result<()> {
    let unfit = |field: &Field| {
        Error::invalid(format_args!(
            "{} is not of the type of its first rows; --to jsonl takes any",
            quoted(field.text())
        ))
    };
    let values = fields
        .clone()
        .flatten()
        .map(|field| convert(field).ok_or_else(|| unfit(field)))
        .collect::<Result<Vec<_>>>()?;
    let present: Vec<i16> = fields.map(|field| field.is_some().into()).collect();
    Ok(writer.typed::<T>().write_batch(&values, Some(&present), None).map(drop)?)
}

impl Sink for ParquetSink<'_> {
    fn write_group(&mut self, names: &[String], rows: &[Vec<Field>]) -> Result<()> {
        if let Some(out) = self.out.take() {
            self.begin(out, names, rows)?;
        }
        let Some(file) = &mut self.file else { return Ok(()) };
        let mut group = file.next_row_group()?;
        for (at, physical) in self.types.iter().enumerate() {
            let (Some(mut writer), fields) = (group.next_column()?, column(rows, at)) else { break };
            let written = match physical {
                Physical::INT64 => write_column::<Int64Type>(&mut writer, fields, parsed),
                Physical::DOUBLE => write_column::<DoubleType>(&mut writer, fields, double),
                Physical::BOOLEAN => write_column::<BoolType>(&mut writer, fields, parsed),
                _ => write_column::<ByteArrayType>(&mut writer, fields, |field| {
                    Some(ByteArray::from(field.text()))
                }),
            };
            written.map_err(|error| error.at(format_args!("column {}", quoted(&names[at]))))?;
            writer.close()?;
        }
        Ok(group.close().map(drop)?)
    }

    fn finish(self) -> Result<()> {
        Ok(self.file.map(SerializedFileWriter::close).transpose().map(drop)?)
    }
}
