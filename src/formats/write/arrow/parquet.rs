//! Parquet, with row groups encoded and compressed side by side.

use std::collections::VecDeque;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_writer::{
    ArrowColumnChunk, ArrowColumnWriter, ArrowRowGroupWriterFactory, compute_leaves,
};
use parquet::basic::Compression;
use parquet::errors::ParquetError;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::SerializedFileWriter;

use crate::error::{Error, ErrorKind, Result};
use crate::formats::write::Out;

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

pub(super) struct ParquetSink<'a> {
    file: SerializedFileWriter<Out<'a>>,
    factory: ArrowRowGroupWriterFactory,
    /// The row groups being encoded, in order. One takes far longer than a chunk, and would hold up the
    /// pipeline if one of its threads did the work.
    encoding: VecDeque<JoinHandle<Result<Vec<ArrowColumnChunk>>>>,
    row_groups: usize,
    threads: usize,
}

impl<'a> ParquetSink<'a> {
    pub fn new(out: Out<'a>, schema: &SchemaRef, threads: usize) -> Result<Self> {
        let mut properties = WriterProperties::builder().set_compression(Compression::SNAPPY);
        // Grids rarely repeat, and nobody searches them by range.
        for name in ["puzzle", "solution"] {
            properties = properties
                .set_column_dictionary_enabled(name.into(), false)
                .set_column_statistics_enabled(name.into(), EnabledStatistics::None);
        }
        let writer = ArrowWriter::try_new(out, Arc::clone(schema), Some(properties.build()))?;
        let (file, factory) = writer.into_serialized_writer()?;
        Ok(Self { file, factory, encoding: VecDeque::new(), row_groups: 0, threads })
    }

    pub fn write_row_group(&mut self, batches: Vec<RecordBatch>) -> Result<()> {
        let writers = self.factory.create_column_writers(self.row_groups)?;
        self.row_groups += 1;
        if self.threads == 1 {
            return self.append(encode(writers, &batches)?);
        }
        if self.encoding.len() == self.threads {
            self.append_oldest()?;
        }
        let thread =
            thread::Builder::new().name("parquet".to_owned()).spawn(move || encode(writers, &batches));
        self.encoding.push_back(thread.map_err(Error::thread_refused)?);
        Ok(())
    }

    fn append_oldest(&mut self) -> Result<()> {
        let Some(thread) = self.encoding.pop_front() else { return Ok(()) };
        let chunks = thread.join().map_err(|_| Error::new(ErrorKind::Thread, "encoding Parquet panicked"))?;
        self.append(chunks?)
    }

    fn append(&mut self, chunks: Vec<ArrowColumnChunk>) -> Result<()> {
        let mut group = self.file.next_row_group()?;
        for chunk in chunks {
            chunk.append_to_row_group(&mut group)?;
        }
        group.close()?;
        Ok(())
    }

    pub fn finish(mut self) -> Result<Out<'a>> {
        while !self.encoding.is_empty() {
            self.append_oldest()?;
        }
        Ok(self.file.into_inner()?)
    }
}

/// `writers` has one for each leaf of the schema, in order.
fn encode(mut writers: Vec<ArrowColumnWriter>, batches: &[RecordBatch]) -> Result<Vec<ArrowColumnChunk>> {
    for batch in batches {
        let mut writers = writers.iter_mut();
        for (field, array) in batch.schema_ref().fields().iter().zip(batch.columns()) {
            for (leaf, writer) in compute_leaves(field, array)?.iter().zip(&mut writers) {
                writer.write(leaf)?;
            }
        }
    }
    writers.into_iter().map(|writer| Ok(writer.close()?)).collect()
}
