use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};

use super::{Entry, Out, Writer};
use crate::error::{Error, Result};
use crate::formats::spool::temporary_file;
use crate::grid::Shape;

/// The header holds the count, so the cells wait in a temporary file until that is known.
pub(super) struct NpyWriter<'a> {
    out: Out<'a>,
    cells: BufWriter<File>,
    shape: Option<Shape>,
    count: u64,
}

impl<'a> NpyWriter<'a> {
    pub fn new(out: Out<'a>) -> Result<Self> {
        Ok(Self { out, cells: BufWriter::with_capacity(1 << 16, temporary_file()?), shape: None, count: 0 })
    }
}

impl Writer for NpyWriter<'_> {
    fn write(&mut self, entry: Entry<'_>) -> Result<()> {
        let first = *self.shape.get_or_insert(entry.shape);
        if first.side() != entry.shape.side() {
            return Err(Error::invalid(format_args!(
                "one array cannot hold both {first} and {} grids",
                entry.shape
            )));
        }
        self.count += 1;
        Ok(match entry.puzzle {
            Ok(cells) => self.cells.write_all(cells),
            Err(_) => self.cells.write_all(&vec![0; first.cell_count()]),
        }?)
    }

    fn finish(self: Box<Self>) -> Result<()> {
        let side = self.shape.unwrap_or(Shape::CLASSIC).side();
        let header = format!(
            "{{'descr': '|u1', 'fortran_order': False, 'shape': ({}, {side}, {side}), }}",
            self.count
        );
        // Version 1.0, and 118 bytes of header, so that the data starts at 128.
        self.out.write_all(b"\x93NUMPY\x01\x00\x76\x00")?;
        writeln!(self.out, "{header:<117}")?;
        let mut cells = self.cells.into_inner().map_err(io::IntoInnerError::into_error)?;
        cells.rewind()?;
        Ok(io::copy(&mut cells, self.out).map(drop)?)
    }
}
