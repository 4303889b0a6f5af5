//! NumPy arrays of numbers or of strings.

use std::fs::File;
use std::io::{self, Read};

use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};

use super::guarded;
use crate::error::{Error, Result};
use crate::formats::chunk::read_fully_at;
use crate::formats::columns::Columns;
use crate::formats::spool::spool;
use crate::formats::text::Stream;
use crate::formats::{
    Chunk, Codec, Format, Layout, RECORD_LIMIT, ReadOptions, Reader, Records, digit_of, record_too_long,
};
use crate::grid::Shape;

#[derive(Clone, Copy)]
struct Element {
    kind: TypeChar,
    width: usize,
    big_endian: bool,
}

impl Element {
    fn bits(self, bytes: &[u8]) -> u64 {
        let push = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        if self.big_endian { bytes.iter().fold(0, push) } else { bytes.iter().rev().fold(0, push) }
    }

    /// Integers past 2^53 round, but stay far out of any grid's range.
    fn number(self, bytes: &[u8]) -> f64 {
        let (bits, unused) = (self.bits(bytes), 64 - 8 * self.width);
        match (self.kind, self.width) {
            (TypeChar::Int, _) => ((bits << unused) as i64 >> unused) as f64,
            (TypeChar::Float, 2) => {
                // A half float is a float with a shorter exponent, biased by 112 less.
                let widened = (bits as u32 & 0x8000) << 16 | (bits as u32 & 0x7fff) << 13;
                f64::from(f32::from_bits(widened)) * 2f64.powi(112)
            }
            (TypeChar::Float, 4) => f32::from_bits(bits as u32).into(),
            (TypeChar::Float, _) => f64::from_bits(bits),
            _ => bits as f64,
        }
    }

    fn is_text(self) -> bool {
        matches!(self.kind, TypeChar::ByteStr | TypeChar::UnicodeStr)
    }

    fn text(self, bytes: &[u8]) -> String {
        let codes = bytes
            .chunks(if self.kind == TypeChar::UnicodeStr { 4 } else { 1 })
            .map(|code| self.bits(code) as u32);
        codes
            .filter(|&code| code != 0)
            .map(|code| char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER))
            .collect()
    }
}

enum Data {
    RowMajor(Box<dyn Read + Send>),
    /// Each element of a record lies in its own stretch of the file; `stretches` says which.
    ColumnMajor {
        file: File,
        stretches: Vec<u64>,
    },
}

struct NpyReader {
    data: Data,
    element: Element,
    codec: Codec,
    /// For arrays of strings.
    columns: Option<Columns>,
    elements_per_record: usize,
    total: u64,
    done: u64,
    ignore_solutions: bool,
}

fn cut_off() -> Error {
    Error::invalid("the array is cut off: it has fewer values than its header says")
}

pub(in crate::formats) fn open(
    mut stream: Stream,
    options: &ReadOptions,
) -> Result<(Layout, Box<dyn Reader>)> {
    stream.fill(256 * 1024)?;
    // The parser would allocate whatever length a damaged header claims.
    if stream.buffer.get(6).is_some_and(|&version| version > 1)
        && stream.buffer.get(10..12).is_some_and(|high| high != [0, 0])
    {
        return Err(Error::limit("the array's header is longer than the limit of 64 KiB"));
    }
    let mut rest = stream.buffer.as_slice();
    if rest.iter().take_while(|&&byte| byte != b'\n').filter(|byte| b"([{".contains(byte)).count() > 8 {
        return Err(Error::invalid("an array of records cannot be read; save a plain array of numbers"));
    }
    let header = guarded(".npy", || NpyHeader::from_reader(&mut rest))?;
    let element = element(&header)?;
    // Axes of length 1 say nothing, except the one that makes two grids a pair.
    let lone_pair = matches!(header.shape(), [1, 2, _, ..]);
    let dimensions: Vec<u64> =
        header.shape().iter().copied().filter(|&length| length != 1 || lone_pair).collect();
    let first_values = || rest.chunks_exact(element.width);
    let (record_dimensions, codec, columns) = if element.is_text() {
        let texts: Vec<String> = first_values().take(100).map(|bytes| element.text(bytes)).collect();
        let columns = Columns::single(&texts.iter().map(String::as_str).collect::<Vec<_>>(), options)?;
        if dimensions.len() > 1 {
            return Err(Error::invalid(
                "an array of strings must have one dimension, with a grid in each string",
            ));
        }
        (0, columns.codec.clone(), Some(columns))
    } else {
        let largest = first_values().map(|bytes| element.number(bytes)).fold(0.0, f64::max);
        let (record_dimensions, shape) =
            interpret(header.shape(), &dimensions, largest, options.fixed_shape()?)?;
        (record_dimensions, Codec::numeric(shape), None)
    };
    let (outer, inner) = dimensions.split_at(dimensions.len() - record_dimensions);
    let (total, elements_per_record) =
        (outer.iter().product::<u64>(), inner.iter().product::<u64>() as usize);

    let header_length = stream.buffer.len() - rest.len();
    stream.buffer.drain(..header_length);
    let data = if header.order() == Order::C {
        Data::RowMajor(Box::new(stream.into_read()))
    } else {
        let file = spool(stream.into_read(), options)?;
        if u128::from(file.metadata()?.len())
            != u128::from(total) * (elements_per_record * element.width) as u128
        {
            return Err(cut_off());
        }
        let stretch = |mut at: u64| {
            inner.iter().rev().fold(0, |stretch, length| {
                let coordinate = at % length;
                at /= length;
                stretch * length + coordinate
            })
        };
        Data::ColumnMajor { file, stretches: (0..elements_per_record as u64).map(stretch).collect() }
    };
    let mut layout = Layout::new(Format::Npy, &codec);
    let paired = elements_per_record > codec.shape.cell_count() && !options.ignore_solutions;
    layout.solution_column = paired.then(|| "second grid".to_owned());
    let reader = NpyReader {
        data,
        element,
        codec,
        columns,
        elements_per_record,
        total,
        done: 0,
        ignore_solutions: !paired,
    };
    Ok((layout, Box::new(reader)))
}

fn element(header: &NpyHeader) -> Result<Element> {
    use TypeChar::{ByteStr, Float, Int, Uint, UnicodeStr};

    let unfit = || {
        Error::invalid(format_args!(
            "an array of type {} cannot hold grids; save integers",
            header.dtype().descr()
        ))
    };
    let DType::Plain(code) = header.dtype() else { return Err(unfit()) };
    let width = code.num_bytes().filter(|&width| width > 0).ok_or_else(unfit)?;
    match code.type_char() {
        ByteStr | UnicodeStr if width > RECORD_LIMIT => Err(record_too_long()),
        Int | Uint | Float if width > 8 => Err(unfit()),
        kind @ (Int | Uint | Float | ByteStr | UnicodeStr) => {
            Ok(Element { kind, width, big_endian: code.endianness() == Endianness::Big })
        }
        _ => Err(unfit()),
    }
}

/// How many of the last `dimensions` make a record, and the shape of its grids.
fn interpret(full: &[u64], dimensions: &[u64], largest: f64, fixed: Option<Shape>) -> Result<(usize, Shape)> {
    let shape =
        |side: u64| fixed.or(Shape::new(side as usize).ok()).filter(|shape| shape.side() as u64 == side);
    let flat = |cells: u64| shape(cells.isqrt()).filter(|shape| shape.cell_count() as u64 == cells);
    let small_grids = |cells: u64| {
        flat(cells).is_some_and(|shape| fixed.is_some() || full.len() == 2 && largest <= shape.side() as f64)
    };
    let found = match *dimensions {
        [rows, columns] if rows == columns && !small_grids(columns) => shape(rows).map(|shape| (2, shape)),
        [cells] | [_, cells] => flat(cells).map(|shape| (1, shape)),
        [_, rows, columns] if rows == columns => shape(rows).map(|shape| (2, shape)),
        [_, 2, cells] => flat(cells).map(|shape| (2, shape)),
        [_, 2, rows, columns] if rows == columns => shape(rows).map(|shape| (3, shape)),
        _ => None,
    };
    found.ok_or_else(|| {
        Error::invalid(format_args!("an array of shape {full:?} does not hold grids; expected (n, N, N) or (n, N×N), for N from 4 to 225"))
    })
}

impl NpyReader {
    /// The bytes of the next `count` records, row-major.
    fn read(&mut self, count: usize) -> Result<Vec<u8>> {
        let width = self.element.width;
        let mut bytes = vec![0; count * self.elements_per_record * width];
        match &mut self.data {
            Data::RowMajor(source) => source.read_exact(&mut bytes).map_err(|error| match error.kind() {
                io::ErrorKind::UnexpectedEof => cut_off(),
                _ => error.into(),
            })?,
            Data::ColumnMajor { file, stretches } => {
                let mut values = vec![0; count * width];
                for (at, stretch) in stretches.iter().enumerate() {
                    read_fully_at(file, &mut values, (stretch * self.total + self.done) * width as u64)?;
                    for (record, value) in bytes.chunks_mut(stretches.len() * width).zip(values.chunks(width))
                    {
                        record[at * width..][..width].copy_from_slice(value);
                    }
                }
            }
        }
        self.done += count as u64;
        Ok(bytes)
    }

    fn push(&self, bytes: &[u8], cells: &mut Vec<u8>, records: &mut Records) {
        let shape = self.codec.shape;
        let size = shape.cell_count();
        let bytes = if self.ignore_solutions { &bytes[..size * self.element.width] } else { bytes };
        cells.clear();
        if self.element.width == 1
            && usize::from(bytes.iter().fold(0, |most, &byte| byte.max(most))) <= shape.side().min(127)
        {
            cells.extend_from_slice(bytes);
        } else {
            for number in bytes.chunks(self.element.width).map(|value| self.element.number(value)) {
                match digit_of(number, shape.side()) {
                    Some(digit) => cells.push(digit),
                    None => {
                        return records.push_malformed(
                            0,
                            self.codec.bad_cell(&number.to_string(), cells.len()),
                            "",
                        );
                    }
                }
            }
        }
        records.push(0, &cells[..size], cells.get(size..2 * size));
    }
}

impl Reader for NpyReader {
    fn next_chunk(&mut self, count: usize) -> Result<Option<Chunk>> {
        if self.done == self.total {
            if let Data::RowMajor(source) = &mut self.data
                && source.read(&mut [0])? > 0
            {
                return Err(Error::invalid("there is more data after the array than its header says"));
            }
            return Ok(None);
        }
        let length = self.elements_per_record * self.element.width;
        let bytes =
            self.read((self.total - self.done).min(count.min(RECORD_LIMIT / length).max(1) as u64) as usize)?;
        let (mut records, mut cells) = (Records::new(self.codec.shape), Vec::new());
        for record in bytes.chunks(length) {
            match &self.columns {
                Some(columns) => columns.push(0, &[self.element.text(record)], &mut records),
                None => self.push(record, &mut cells, &mut records),
            }
        }
        Ok(Some(records.into()))
    }
}
