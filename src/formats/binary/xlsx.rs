//! Each sheet of a workbook becomes CSV text in a temporary file, and is then read like any other.

use std::fs::File;
use std::io::{BufReader, BufWriter, Seek, Write};
use std::ops::RangeInclusive;

use calamine::{DataRef, Reader as _, Xlsx};

use super::guarded;
use super::zip::Member;
use crate::error::{Error, Result};
use crate::formats::write::push_csv_field;
use crate::formats::{ReadOptions, spool};
use crate::grid::Shape;

/// A workbook's shared text is held in memory whole.
const MOST_SHARED_TEXT: u64 = 512 << 20;

type Workbook = Xlsx<BufReader<File>>;

pub(in crate::formats) fn is_workbook(members: &[Member]) -> bool {
    members.iter().any(|member| member.name == "xl/workbook.xml")
}

/// The name and the text of each sheet that is not empty.
pub(in crate::formats) fn sheets(
    file: File,
    members: Vec<Member>,
    options: &ReadOptions,
) -> Result<Vec<(String, File)>> {
    for member in members {
        let limit = if member.name.starts_with("xl/worksheets/") {
            options.spool_quota
        } else {
            MOST_SHARED_TEXT.min(options.spool_quota)
        };
        // The stated length may lie, so the member is unpacked and counted.
        if std::io::copy(
            &mut std::io::Read::take(options.unpacking.meter(member.source), limit + 1),
            &mut std::io::sink(),
        )? > limit
        {
            return Err(Error::limit(format_args!(
                "{} unpacks past the limit of {} MiB",
                member.name,
                limit >> 20
            )));
        }
    }
    let mut workbook: Workbook = guarded(".xlsx", || Xlsx::new(BufReader::new(file)))?;
    let is_worksheet = |sheet: &&calamine::Sheet| sheet.typ == calamine::SheetType::WorkSheet;
    let names: Vec<String> =
        workbook.sheets_metadata().iter().filter(is_worksheet).map(|sheet| sheet.name.clone()).collect();
    let mut sheets = Vec::new();
    for name in names {
        if let Some(area) = area(&mut workbook, &name)? {
            let text = write_csv(&mut workbook, &name, &area, options)?;
            sheets.push((name, text));
        }
    }
    Ok(sheets)
}

fn each_cell(
    workbook: &mut Workbook,
    sheet: &str,
    mut take: impl FnMut([u32; 2], String) -> Result<()>,
) -> Result<()> {
    let mut cells = guarded(".xlsx", || workbook.worksheet_cells_reader(sheet))?;
    while let Some(cell) = guarded(".xlsx", || cells.next_cell())? {
        let text = match cell.get_value() {
            // As the spreadsheet shows it, so that a ruined grid is named as one.
            DataRef::Float(number) if number.abs() >= 1e15 => format!("{number:.5E}").replace('E', "E+"),
            DataRef::DateTime(date) if date.is_datetime() => {
                let (year, month, day, hour, minute, second, _) = date.to_ymd_hms_milli();
                format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
                    .trim_end_matches(" 00:00:00")
                    .to_owned()
            }
            value => calamine::Data::from(value.clone()).to_string(),
        };
        take(cell.get_position().into(), text)?;
    }
    Ok(())
}

/// Rows, then columns.
type Area = [RangeInclusive<u32>; 2];

fn widen(area: &mut Option<Area>, at: [u32; 2]) {
    let ranges = area.get_or_insert(at.map(|at| at..=at));
    for (range, at) in ranges.iter_mut().zip(at) {
        *range = at.min(*range.start())..=at.max(*range.end());
    }
}

/// The cells to read. A blank is an empty cell, so a lone grid is found by its borders or its values;
/// anything else is read from A1 on.
fn area(workbook: &mut Workbook, sheet: &str) -> Result<Option<Area>> {
    let (mut styled, mut filled, mut largest) = (None, None, 0.0f64);
    each_cell(workbook, sheet, |at, text| {
        widen(&mut styled, at);
        if !text.trim().is_empty() {
            widen(&mut filled, at);
            largest = largest.max(text.parse().unwrap_or(if text.len() == 1 { 0.0 } else { f64::MAX }));
        }
        Ok(())
    })?;
    let Some((styled, filled)) = styled.zip(filled) else { return Ok(None) };
    let from_a1 = filled.clone().map(|range| 0..=*range.end());
    let is_grid = |area: &Area| {
        let [rows, columns] = area.clone().map(Iterator::count);
        rows == columns
            && Shape::new(rows).is_ok()
            && (largest == 0.0 || (largest..=largest + 2.0).contains(&(rows as f64)))
    };
    let classic = |area: &&Area| is_grid(area) && area[0].clone().count() == 9;
    let choices = [styled, filled, from_a1.clone()];
    Ok(Some(
        choices
            .iter()
            .find(classic)
            .or(choices.iter().find(|area| is_grid(area)))
            .cloned()
            .unwrap_or(from_a1),
    ))
}

fn write_csv(
    workbook: &mut Workbook,
    sheet: &str,
    [rows, columns]: &Area,
    options: &ReadOptions,
) -> Result<File> {
    let mut out = BufWriter::new(spool::Spool::new(options)?);
    // Empty lines in place of the rows above keep a line's number equal to its row's.
    out.write_all(&vec![b'\n'; *rows.start() as usize])?;
    let (mut row, mut fields) = (*rows.start(), vec![String::new(); columns.clone().count()]);
    let mut write_rows_before = |next: u32, fields: &mut Vec<String>| -> Result<()> {
        while row < next {
            let mut line = Vec::new();
            for field in fields.iter_mut() {
                push_csv_field(&mut line, &std::mem::take(field));
                line.push(b',');
            }
            line.pop();
            out.write_all(&line).and_then(|()| out.write_all(b"\n"))?;
            row += 1;
        }
        Ok(())
    };
    each_cell(workbook, sheet, |[row, column], text| {
        if rows.contains(&row) && columns.contains(&column) {
            write_rows_before(row, &mut fields)?;
            fields[(column - columns.start()) as usize] = text;
        }
        Ok(())
    })?;
    write_rows_before(rows.end() + 1, &mut fields)?;
    let mut file = out.into_inner().map_err(|error| error.into_error())?.file;
    file.rewind()?;
    Ok(file)
}
