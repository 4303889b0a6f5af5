//! A table saved column by column, as pandas does, turned into one object a row.

use super::objects::{Members, is_grid, members};
use crate::formats::columns::names_a_solution;
use crate::formats::{RECORD_LIMIT, ReadOptions};

/// `None` unless `document` is surely such a table: lists under `easy` and `hard` are no columns.
pub(super) fn by_rows(document: &str, options: &ReadOptions) -> Option<String> {
    let named = members(document).ok().filter(|_| document.starts_with('{'))?;
    let columns: Vec<Members<'_>> =
        named.iter().map(|(_, value)| members(value).ok()).collect::<Option<_>>()?;
    let index = || columns.iter().take(1).flatten().map(|(key, _)| key);
    let numbered = index().all(|key| key.parse::<u64>().is_ok());
    let aligned = columns.iter().all(|column| column.iter().map(|(key, _)| key).eq(index()));
    if !aligned || !(numbered || named.first()?.1.starts_with('[')) {
        return None;
    }
    let has_grids = |&at: &usize| {
        columns[at].iter().take(50).any(|(_, value)| is_grid(value, options))
            // The rows of a grid of side 16 look like small grids.
            && !(columns[at].len() == 16 && is_grid(named[at].1, options) && named[at].1.len() < 2048)
    };
    let grids: Vec<usize> = (0..columns.len()).filter(has_grids).collect();
    let solutions = grids.iter().filter(|&&at| names_a_solution(&named[at].0)).count();
    if !(grids.len() == 1 && numbered || grids.len() == 2 && solutions == 1) {
        return None;
    }
    let mut rows = String::from("[");
    for row in 0..index().count() {
        let member = |((name, _), column): (&(String, &str), &Members<'_>)| {
            format!("{}:{}", serde_json::Value::from(name.as_str()), column[row].1)
        };
        rows += &format!("{{{}}},", named.iter().zip(&columns).map(member).collect::<Vec<_>>().join(","));
        // Every row repeats the names, which may be long.
        if rows.len() > 4 * RECORD_LIMIT {
            return None;
        }
    }
    Some(rows + "]")
}
