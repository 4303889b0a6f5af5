//! `line`, `blocks` and `grid`.

use std::io::Write;

use super::{Entry, Writer, draw};
use crate::error::Result;
use crate::formats::Format;
use crate::grid::push_line;

pub(super) struct TextWriter<'a> {
    format: Format,
    out: &'a mut (dyn Write + Send),
    buffer: Vec<u8>,
    started: bool,
}

impl<'a> TextWriter<'a> {
    pub fn new(format: Format, out: &'a mut (dyn Write + Send)) -> Self {
        Self { format, out, buffer: Vec::new(), started: false }
    }
}

impl Writer for TextWriter<'_> {
    fn write(&mut self, entry: Entry<'_>) -> Result<()> {
        let text = &mut self.buffer;
        text.clear();
        if std::mem::replace(&mut self.started, true) && self.format != Format::Line {
            text.push(b'\n');
        }
        match (entry.puzzle, self.format) {
            (Err(word), _) => writeln!(text, "{word}")?,
            (Ok(cells), Format::Blocks) => {
                for row in cells.chunks(entry.shape.side()) {
                    row.iter().try_for_each(|cell| write!(text, "{cell} "))?;
                    text.pop();
                    text.push(b'\n');
                }
            }
            (Ok(cells), Format::Grid) => {
                text.extend(draw(entry.shape, cells, |_, cell| format!(" {cell} ")).into_bytes());
            }
            (Ok(cells), _) => {
                push_line(text, cells);
                if let Some(solution) = entry.solution {
                    text.push(b',');
                    push_line(text, solution);
                }
                text.push(b'\n');
            }
        }
        Ok(self.out.write_all(text)?)
    }
}
