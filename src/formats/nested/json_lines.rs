//! One JSON value a line. A damaged line is one malformed record.

use super::objects::{Kind, Objects};
use super::scanner::{significant, value_length};
use crate::error::Result;
use crate::formats::field::decode_text;
use crate::formats::text::{Syntax, lines, take_line, trim};
use crate::formats::{EMPTY_ANSWER, Format, ReadOptions, Records};
use crate::grid::Shape;

pub(super) struct JsonLines {
    pub objects: Objects,
    answers: bool,
}

fn is_value(line: &str) -> bool {
    !significant(line.as_bytes()).is_empty()
}

pub(super) fn detect(head: &[u8], options: &ReadOptions) -> Result<Option<JsonLines>> {
    let decoded: Vec<_> = lines(head).map(decode_text).filter(|line| is_value(trim(line))).take(50).collect();
    let values: Vec<&str> = decoded.iter().map(|line| trim(line)).collect();
    let continues = |line: &&&str| line.ends_with([',', '[', '{']);
    let asked = options.from == Some(Format::Jsonl);
    if !asked && (values.len() < 2 || 3 * values.iter().filter(continues).count() > values.len()) {
        return Ok(None);
    }
    for value in &values {
        value_length(value.as_bytes(), 0)?;
    }
    let kinds: Vec<Kind> = values
        .iter()
        .filter_map(|value| Kind::of(value, options))
        .filter(|&kind| kind > Kind::Damaged)
        .collect();
    let all_objects = values.iter().all(|value| value.starts_with('{'));
    let kind = kinds
        .first()
        .copied()
        .filter(|_| all_objects || 2 * kinds.len() >= values.len() && values[0].len() > 1);
    let kind = kind.or(asked.then_some(Kind::Object));
    kind.map(|kind| {
        Ok(JsonLines { objects: Objects::new(&values, kind, options)?, answers: options.answers })
    })
    .transpose()
}

impl Syntax for JsonLines {
    fn shape(&self) -> Shape {
        self.objects.codec().shape
    }

    fn parse(&self, mut text: &[u8], records: &mut Records) -> bool {
        while let Some(line) = take_line(&mut text, records) {
            let line = decode_text(line);
            let value = trim(&line).trim_end_matches(',');
            if let Err(error) = value_length(value.as_bytes(), 0) {
                records.error = Some((records.lines_read, error));
                break;
            }
            if self.answers && value.is_empty() {
                records.push_malformed(records.lines_read, EMPTY_ANSWER.to_owned(), "");
            } else if is_value(value) {
                self.objects.push(records.lines_read, value, records);
            }
        }
        true
    }
}
