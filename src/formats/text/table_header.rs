//! Finding a table's header, and with it the table.

use super::classify::{Classifier, is_comment};
use super::rows::{bare, counts_up};
use super::table::{RowState, Splitter, Table};
use crate::error::Result;
use crate::formats::cells::commonest;
use crate::formats::columns::{Columns, could_be_grid, names_a_grid, unnamed};
use crate::formats::{Format, ReadOptions};

pub(super) struct Found {
    pub table: Table,
    /// The bytes before the first row of data.
    pub start: usize,
    /// The header says that this is a table of grids, so no other reading need be tried.
    pub certain: bool,
}

struct SampleRow {
    fields: Vec<String>,
    end: usize,
}

impl SampleRow {
    fn filled(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().map(|field| bare(field)).filter(|field| !field.is_empty())
    }

    fn is_numbering(&self) -> bool {
        self.filled().count() >= 16 && counts_up(self.filled())
    }

    fn is_words(&self) -> bool {
        let words = self.filled().filter(|field| field.contains(char::is_alphabetic) && field.len() > 1);
        2 * words.count() >= self.filled().count()
    }

    fn is_data(&self) -> bool {
        let cells = self.fields.len() >= 16 && !self.is_words() && !self.is_numbering();
        // A title of 16 letters is no 4×4 grid, and one of 81 no classic grid: `could_be_grid` knows.
        cells || self.filled().any(could_be_grid)
    }
}

/// Reads `sample` as a table with this delimiter, if it can be one.
pub(super) fn find(sample: &[u8], delimiter: u8, options: &ReadOptions) -> Result<Option<Found>> {
    let (mut splitter, mut rows, mut end) = (Splitter::new(delimiter, 0), Vec::new(), 0);
    while end < sample.len() {
        let row = splitter.next_row(&sample[end..]);
        // After a quote that never closes, the next line is worth a look of its own.
        end += if row.state == RowState::Whole {
            row.bytes
        } else {
            sample.len() - end - super::split_line(&sample[end..]).1.len()
        };
        let row = SampleRow { fields: row.fields.into_iter().map(String::from).collect(), end };
        let commented_header = row.filled().count() > 1 && row.filled().all(|name| !name.contains(' '));
        if row.filled().any(|field| field.contains(|symbol: char| symbol.is_alphanumeric() || symbol == '.'))
            && (!is_comment(&row.fields[0]) || commented_header)
        {
            rows.push(row);
        }
    }
    let first_data = rows.iter().position(SampleRow::is_data).unwrap_or(rows.len());
    let width = commonest(rows[first_data..].iter().map(|row| row.fields.len()));
    let above =
        || rows[..first_data].iter().take_while(|row| row.is_words() || row.is_numbering()).enumerate();
    let wanted = [&options.puzzle_column, &options.solution_column];
    let is_wanted =
        |name: &str| wanted.iter().copied().flatten().any(|wanted| wanted.eq_ignore_ascii_case(name));
    let announces = |row: &SampleRow| {
        let as_wide = width.is_none_or(|width| {
            2 * row.filled().count() > width || row.fields.len() == width && row.filled().count() > 1
        });
        row.filled().any(is_wanted) || row.filled().count() > 1 && as_wide && row.filled().any(names_a_grid)
    };
    let named = above().filter(|(_, row)| announces(row)).last();
    let spans_the_data = |row: &SampleRow| {
        let covers = |(at, field): (usize, &String)| {
            !could_be_grid(field) || row.fields.get(at).is_some_and(|name| !bare(name).is_empty())
        };
        Some(row.fields.len()) == width
            && 2 * row.filled().count() >= row.fields.len()
            && rows[first_data].fields.iter().enumerate().all(covers)
    };
    let header = named.or_else(|| above().last().filter(|(_, row)| spans_the_data(row)));
    let data = &rows[header.map_or(first_data, |(at, _)| at + 1)..];
    let width = width.unwrap_or(0).max(header.map_or(0, |(_, row)| row.fields.len()));
    let forced = options.names_columns() || options.from == Some(Format::Csv);
    let multiline = data.iter().any(|row| row.fields[0].contains('\n'));
    let ragged = header.is_none() && data.iter().any(|row| row.is_data() && row.fields.len() != width);
    if width == 0 || !forced && (width == 1 && !multiline || ragged) {
        return Ok(None);
    }

    let names = column_names(header.map(|(_, row)| row), data, width);
    let data: Vec<Vec<String>> = data.iter().map(|row| row.fields.clone()).collect();
    let Some(columns) = Columns::choose(&names, &data, options)? else { return Ok(None) };
    let classifier = Classifier::new(columns.codec.clone(), columns.codec.shape.cell_count(), &[]);
    let table = Table { delimiter, columns, classifier, options: options.clone() };
    Ok(Some(Found { table, start: header.map_or(0, |(_, row)| row.end), certain: named.is_some() }))
}

/// A distinct name for each of `width` columns.
fn column_names(header: Option<&SampleRow>, data: &[SampleRow], width: usize) -> Vec<String> {
    let given = header.map_or(&[][..], |row| &row.fields);
    // R leaves the index column out of the header.
    let starts_with_index = data.first().is_some_and(|row| !could_be_grid(&row.fields[0]));
    let shift = usize::from(
        given.len() + 1 == width && starts_with_index && given.first().is_some_and(|name| names_a_grid(name)),
    );
    let mut names: Vec<String> = Vec::new();
    for at in 0..width {
        let name =
            at.checked_sub(shift).and_then(|at| given.get(at)).map(|name| bare(name).trim_start_matches('#'));
        let name = name.map_or_else(|| unnamed(at), str::to_owned);
        let taken = width <= 1000 && names.contains(&name);
        names.push(if taken && name.is_empty() {
            unnamed(at)
        } else if taken {
            format!("{name}_{}", at + 1)
        } else {
            name
        });
    }
    names
}
