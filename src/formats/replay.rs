//! Reads a file at a chosen chunk size, for the tests and the fuzzer to compare.

use super::{Input, ReadOptions, Records, Scratch, Sources};
use crate::error::Result;
use crate::grid::{Grids, push_line};

/// Each record as its line number and what `--to line` would write, or `!` and its fault.
pub fn replay(
    source: impl std::io::Read + Send + 'static,
    chunk_records: usize,
) -> Result<Vec<(u64, String)>> {
    let options = ReadOptions { keep_columns: true, spool_quota: 16 << 20, ..ReadOptions::default() };
    let (mut sources, mut found) = (Sources::new(vec![Input::stream("file", source)], options)?, Vec::new());
    while let Some(mut opened) = sources.open_next()? {
        let (mut records, mut lines_before) = (Records::default(), 0);
        while let Some(chunk) = opened.reader.next_chunk(chunk_records)? {
            chunk.decode(&mut Scratch::default(), &mut records)?;
            if let Some((_, error)) = records.error.take() {
                return Err(error);
            }
            for (index, puzzle) in Grids::checked(records.shape, &records.puzzles)?.iter().enumerate() {
                let mut text = Vec::new();
                push_line(&mut text, puzzle);
                if let Some(solution) = records.claim(index) {
                    text.push(b',');
                    push_line(&mut text, solution);
                }
                let fault = records.damage(index).map(|damage| format!("!{}", damage.message));
                found.push((
                    lines_before + records.lines[index],
                    fault.unwrap_or_else(|| String::from_utf8_lossy(&text).into()),
                ));
            }
            lines_before += records.lines_read;
        }
    }
    Ok(found)
}
