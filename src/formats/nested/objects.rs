//! From one JSON value to one record.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::error::Result;
use crate::formats::cells::{self, Decoded};
use crate::formats::columns::{Columns, could_be_grid, names_a_grid, names_a_solution, unnamed};
use crate::formats::{Codec, Field, Format, Layout, ReadOptions, Records};
use crate::words::quoted;

/// The keys and the JSON text of the values, in order and with any repeats.
pub(super) type Members<'a> = Vec<(String, &'a str)>;

/// Columns are looked for this far inside a record.
const INNER_LEVELS: usize = 6;

struct MembersVisitor;

impl<'a> Visitor<'a> for MembersVisitor {
    type Value = Members<'a>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> std::result::Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry::<String, &RawValue>().transpose())
            .map(|entry| entry.map(|(key, value)| (key, value.get())))
            .collect()
    }
}

/// An object's members, or an array's items as numbered columns.
pub(super) fn members(value: &str) -> Decoded<Members<'_>> {
    let mut parser = serde_json::Deserializer::from_str(value);
    let parsed = if value.starts_with('[') {
        let items: serde_json::Result<Vec<&RawValue>> = serde::Deserialize::deserialize(&mut parser);
        items.map(|items| items.iter().enumerate().map(|(at, item)| (unnamed(at), item.get())).collect())
    } else {
        parser.deserialize_map(MembersVisitor)
    };
    parsed.and_then(|members| parser.end().map(|()| members)).map_err(|error| {
        let cause = error.to_string();
        format!("not valid JSON: {}", cause.split(" at line").next().unwrap_or_default())
    })
}

/// What could be a grid in the objects nested in a member, under a name such as `meta.solution`.
fn inner_members<'a>(name: &str, value: &'a str, levels: usize) -> Members<'a> {
    let mut found = Vec::new();
    // Each member repeats the name, so a long one could fill the memory.
    if levels == 0 || !value.starts_with('{') || name.len() > 200 {
        return found;
    }
    for (key, value) in members(value).unwrap_or_default() {
        if value.starts_with('{') {
            found.extend(inner_members(&format!("{name}.{key}"), value, levels - 1));
        } else if value.len() >= 16 {
            found.push((format!("{name}.{key}"), value));
        }
    }
    found
}

#[cfg(feature = "parquet")]
pub(in crate::formats) fn inner_texts(name: &str, value: &str) -> Vec<(String, String)> {
    let found = inner_members(name, value, INNER_LEVELS);
    found.into_iter().map(|(name, value)| (name, text(value).into_owned())).collect()
}

fn with_inner_members<'a>(own: &Members<'a>) -> Members<'a> {
    let inner = own.iter().flat_map(|(key, value)| inner_members(key, value, INNER_LEVELS));
    own.iter().cloned().chain(inner).collect()
}

/// A value as a grid's text: a string without its quotes, and nothing for `null`.
fn text(value: &str) -> Cow<'_, str> {
    match value.strip_prefix(['"', '\'']).and_then(|rest| rest.strip_suffix(['"', '\''])) {
        Some(plain) if !plain.contains('\\') => plain.into(),
        Some(_) => serde_json::from_str::<String>(value).map_or(value.into(), Cow::Owned),
        None if value == "null" || value == "[]" => "".into(),
        None => value.into(),
    }
}

fn field(value: &str) -> Field {
    match value.as_bytes() {
        b"null" => Field::Null,
        [b'"', ..] => Field::Text(text(value).into_owned()),
        // Line ends can only stand between tokens, and would break a line of JSON Lines.
        _ => Field::Json(value.split(['\n', '\r']).map(str::trim).collect()),
    }
}

pub(super) fn is_grid(value: &str, options: &ReadOptions) -> bool {
    let text = text(value);
    let decodes = |codec: Codec| codec.decode(&text, &mut Vec::new()).is_ok();
    !value.starts_with('{') && text.len() >= 16 && Codec::for_grids(&[&text], options).is_ok_and(decodes)
}

/// What a value would be as a record.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Kind {
    /// Rows of cells that do not add up to a grid.
    Damaged,
    /// A short array with a grid or two among its items.
    Tuple,
    Grid,
    Object,
}

impl Kind {
    pub fn of(value: &str, options: &ReadOptions) -> Option<Self> {
        let members = members(value).unwrap_or_default();
        let holds_grid = |(_, value): &(String, &str)| is_grid(value, options);
        if value.starts_with('{') {
            let is_named = |(key, value): &(String, &str)| {
                let wanted =
                    options.puzzle_column.as_ref().is_some_and(|name| name.eq_ignore_ascii_case(key));
                (wanted || names_a_grid(key))
                    && (value.starts_with('"') || Self::of(value, options) == Some(Self::Damaged))
            };
            let has_cells = Columns::choose(
                &members.iter().map(|(key, _)| key.clone()).collect::<Vec<_>>(),
                &[],
                options,
            );
            let by_cells = members.len() >= 81 && has_cells.is_ok_and(|columns| columns.is_some());
            let grid_of_its_own = |(_, value): &(String, &str)| Self::of(value, options) == Some(Self::Grid);
            return (by_cells || members.iter().any(|member| grid_of_its_own(member) || is_named(member)))
                .then_some(Self::Object);
        }
        // Sixteen lists of sixteen are small grids if every value fits.
        if is_grid(value, options) && (members.is_empty() || !members.iter().all(holds_grid)) {
            return Some(Self::Grid);
        }
        if (2..=12).contains(&members.len())
            && (1..=2).contains(&members.iter().filter(|member| holds_grid(member)).count())
        {
            return Some(Self::Tuple);
        }
        let depth =
            value.bytes().filter(|byte| !byte.is_ascii_whitespace()).take_while(|&byte| byte == b'[').count();
        let rows = crate::formats::lists::innermost(value).unwrap_or_default();
        let cells = rows.iter().flatten().filter(|cell| cell.len() <= 4).count();
        let listed = (1..=2).contains(&depth) && cells >= 12 && !members.iter().any(holds_grid);
        let text = text(value);
        (listed
            || value.starts_with('"') && cells::resembles_grid(&text, &Codec::numeric(crate::Shape::CLASSIC)))
        .then_some(Self::Damaged)
    }
}

pub(super) struct Objects {
    columns: Columns,
    kind: Kind,
    options: ReadOptions,
}

impl Objects {
    /// Decides the columns from the first values.
    pub fn new(values: &[&str], kind: Kind, options: &ReadOptions) -> Result<Self> {
        let columns = if matches!(kind, Kind::Object | Kind::Tuple) {
            let rows: Vec<Members<'_>> = values
                .iter()
                .filter_map(|value| members(value).ok())
                .map(|own| with_inner_members(&own))
                .collect();
            let mut names: Vec<String> = Vec::new();
            for (key, _) in rows.iter().flatten() {
                if names.len() < Columns::MOST && !names.iter().any(|name| same_key(name, key)) {
                    names.push(key.clone());
                }
            }
            let value = |row: &Members<'_>, name: &str| {
                row.iter().find(|(key, _)| same_key(name, key)).map(|(_, value)| text(value).into_owned())
            };
            let texts = |row| names.iter().map(|name| value(row, name).unwrap_or_default()).collect();
            Columns::require(&names, &rows.iter().map(texts).collect::<Vec<_>>(), options)?
        } else {
            let texts: Vec<Cow<'_, str>> = values.iter().map(|value| text(value)).collect();
            Columns::single(&texts.iter().map(AsRef::as_ref).collect::<Vec<_>>(), options)?
        };
        Ok(Self { columns, kind, options: options.clone() })
    }

    pub fn codec(&self) -> &Codec {
        &self.columns.codec
    }

    pub fn layout(&self, format: Format) -> Layout {
        if matches!(self.kind, Kind::Object | Kind::Tuple) {
            self.columns.layout(format)
        } else {
            Layout::new(format, self.codec())
        }
    }

    pub fn push(&self, line: u64, value: &str, records: &mut Records) {
        if !value.starts_with('{') && self.kind != Kind::Tuple {
            let mut fields = vec![Cow::Borrowed(""); self.columns.names.len()];
            fields[self.columns.puzzle.start] = text(value);
            return self.columns.push(line, &fields, records);
        }
        if let Err(fault) = members(value).and_then(|members| self.push_members(line, &members, records)) {
            records.push_malformed(line, fault, value);
        }
    }

    fn push_members(&self, line: u64, members: &Members<'_>, records: &mut Records) -> Decoded {
        let mut columns = Cow::Borrowed(&self.columns);
        let (mut fields, mut others) = (vec![None; columns.names.len()], Vec::new());
        let inner: Members<'_> =
            members.iter().flat_map(|(key, value)| inner_members(key, value, INNER_LEVELS)).collect();
        for (index, (key, value)) in members.iter().chain(&inner).enumerate() {
            let mut at = columns.grid_columns().find(|&at| same_key(&columns.names[at], key));
            // A solution that the first records lacked must still be checked.
            if at.is_none()
                && columns.solution.is_none()
                && names_a_solution(key)
                && could_be_grid(&text(value))
                && !self.options.names_columns()
            {
                at = Some(fields.len());
                fields.push(None);
                columns.to_mut().names.push(key.as_str().into());
                columns.to_mut().solution = at.map(|at| at..at + 1);
            }
            match at {
                Some(at) if fields[at].replace(text(value)).is_some() => {
                    return Err(format!("the key {} stands twice", quoted(key)));
                }
                // An inner member travels with the object that holds it.
                None if self.options.keep_columns && index < members.len() => {
                    others.push((Arc::from(key.as_str()), field(value)))
                }
                _ => {}
            }
        }
        if let Some(missing) = columns.puzzle.clone().find(|&at| fields[at].is_none()) {
            records.push_malformed(
                line,
                format!("the key {} is missing", quoted(&columns.names[missing])),
                "",
            );
        } else {
            columns.push(
                line,
                &fields.into_iter().map(Option::unwrap_or_default).collect::<Vec<_>>(),
                records,
            );
        }
        if self.options.keep_columns {
            records.set_row(others);
        }
        Ok(())
    }
}

fn same_key(name: &str, key: &str) -> bool {
    name.eq_ignore_ascii_case(key)
}
