use super::Out;
use super::table::Sink;
use crate::error::Result;
use crate::formats::Field;

pub(super) struct CsvSink<'a> {
    out: Out<'a>,
    keep_formulas: bool,
    started: bool,
}

impl<'a> CsvSink<'a> {
    pub fn new(out: Out<'a>, keep_formulas: bool) -> Self {
        Self { out, keep_formulas, started: false }
    }

    fn write_row<'t>(&mut self, line: &mut Vec<u8>, texts: impl Iterator<Item = &'t str>) -> Result<()> {
        line.clear();
        for text in texts {
            if !self.keep_formulas && is_formula(text) {
                push_csv_field(line, &format!("'{text}"));
            } else {
                push_csv_field(line, text);
            }
            line.push(b',');
        }
        line.pop();
        line.push(b'\n');
        Ok(self.out.write_all(line)?)
    }
}

/// Whether a spreadsheet would run it. A signed number is harmless.
fn is_formula(text: &str) -> bool {
    let is_number = || text.parse::<f64>().is_ok_and(f64::is_finite);
    text.starts_with(['\t', '\r'])
        || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) && !is_number()
}

/// Semicolons and tabs are quoted too, since a spreadsheet may split at them.
pub(in crate::formats) fn push_csv_field(line: &mut Vec<u8>, text: &str) {
    if text
        .bytes()
        .fold(false, |special, byte| special | matches!(byte, b',' | b'"' | b'\n' | b'\r' | b';' | b'\t'))
    {
        line.extend(format!("\"{}\"", text.replace('"', "\"\"")).into_bytes());
    } else {
        line.extend_from_slice(text.as_bytes());
    }
}

impl Sink for CsvSink<'_> {
    fn write_group(&mut self, names: &[String], rows: &[Vec<Field>]) -> Result<()> {
        let mut line = Vec::new();
        if !std::mem::replace(&mut self.started, true) {
            self.write_row(&mut line, names.iter().map(String::as_str))?;
        }
        rows.iter().try_for_each(|row| {
            self.write_row(&mut line, (0..names.len()).map(|at| row.get(at).map_or("", Field::text)))
        })
    }

    fn finish(self) -> Result<()> {
        Ok(())
    }
}
