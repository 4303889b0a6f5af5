//! `svg` and `pdf`.

use std::io::Write;

use super::{Compressor, Encoded, Outgoing, WriteOptions, Writer};
use crate::error::{Error, Result};
use crate::formats::Format;
use crate::formats::table::Value;
use crate::model::Shape;
use crate::picture::{Exhibit, GridSketch, LARGEST_SIDE_DRAWN, book, require_printable, sheet};
use crate::words::{grouped, shortened};

const MOST_PICTURES: usize = 10_000;

/// The columns that a picture shows.
pub(crate) const SHOWN_COLUMNS: [&str; 2] = ["difficulty", "rating"];

pub(crate) fn require_drawable(shape: Shape) -> Result<()> {
    if shape.side() > LARGEST_SIDE_DRAWN {
        return Err(Error::limit(format_args!(
            "pictures take sides up to {LARGEST_SIDE_DRAWN}, and this grid is {shape}"
        )));
    }
    Ok(())
}

pub(crate) fn require_room_for_pictures(count: u64) -> Result<()> {
    if count > MOST_PICTURES as u64 {
        let most = grouped(MOST_PICTURES as u64);
        return Err(Error::limit(format_args!(
            "one file takes at most {most} pictures; choose fewer, as with filter --sample"
        )));
    }
    Ok(())
}

pub(super) fn encode(outgoing: &Outgoing<'_>, format: Format) -> Result<Vec<Exhibit>> {
    let records = outgoing.records;
    let exhibit = |&index: &usize| {
        require_drawable(records.shape)?;
        let (puzzle, main_grid) = (records.puzzles().one(index), outgoing.main_grid(index));
        let cells = main_grid.ok().filter(|_| !format.has_solutions()).unwrap_or(puzzle.grids.cells);
        let value = |name: &str| match outgoing.added.iter().find(|column| column.name == name) {
            Some(column) => Some(column.values[index].clone()),
            None => records.value_named(index, name),
        };
        let values =
            SHOWN_COLUMNS.into_iter().filter_map(value).filter(|value| !matches!(value, Value::Null));
        let words =
            values.map(|value| shortened(&value.to_text(), 16)).chain(main_grid.err().map(str::to_owned));
        Ok(Exhibit {
            sketch: GridSketch::new(puzzle, cells, records.symbols.as_deref()),
            solution: outgoing.solution(index).map(<[u8]>::to_vec),
            remark: Vec::from_iter(words.filter(|word| !word.is_empty())).join(", "),
            footnotes: Vec::new(),
        })
    };
    outgoing.indices.iter().map(exhibit).collect()
}

/// It draws at the end, when it knows how many pictures there are.
pub(crate) struct PictureWriter<'a> {
    out: Compressor<'a>,
    options: WriteOptions,
    exhibits: Vec<Exhibit>,
}

impl<'a> PictureWriter<'a> {
    pub fn new(out: &'a mut (dyn Write + Send), options: WriteOptions) -> Result<Self> {
        Ok(Self { out: Compressor::new(out, options.compression)?, options, exhibits: Vec::new() })
    }

    pub fn add(&mut self, exhibits: &[Exhibit]) -> Result<()> {
        require_room_for_pictures((self.exhibits.len() + exhibits.len()) as u64)?;
        self.exhibits.extend_from_slice(exhibits);
        Ok(())
    }

    pub fn draw(mut self) -> Result<()> {
        if self.exhibits.is_empty() && self.options.book.title.is_empty() {
            self.options.book.title = "No record to draw";
        }
        let title = self.options.book.title;
        if self.options.format == Format::Pdf {
            self.exhibits
                .iter()
                .filter_map(|exhibit| exhibit.sketch.symbols.as_deref())
                .try_for_each(require_printable)?;
            self.out.write_all(&book(&self.exhibits, self.options.book)?)?;
        } else {
            writeln!(
                self.out,
                "{}",
                sheet(&self.exhibits, title).to_svg(if title.is_empty() { "Sudoku" } else { title })
            )?;
        }
        self.out.finish()
    }
}

impl Writer for PictureWriter<'_> {
    fn write(&mut self, encoded: &Encoded) -> Result<()> {
        self.add(&encoded.exhibits)
    }

    fn finish(self: Box<Self>) -> Result<()> {
        self.draw()
    }
}
