//! Charts, traces, self-contained pages, and the reports of `check` and `audit`.

mod audit;
pub(crate) mod chart;
pub(crate) mod compare;
pub(crate) mod compare_search;
mod dataset;
pub(crate) mod files;
mod github;
#[cfg(unix)]
pub(crate) mod grade;
mod junit;
mod page;
pub(crate) mod pictures;
mod rows;
pub(crate) mod trace;

pub(crate) use rows::RowChoice;

use std::io::Write;

use crate::error::Result;
use crate::formats::Keep;
use crate::formats::write::pictures::PictureWriter;
use crate::formats::write::{Encoder, WriteOptions, writer};
use crate::jobs::{Finding, Listener, Observer, RecordWriter};
use crate::words::shortened;

/// What `check` and `audit` can write beside their results.
#[derive(Clone, Copy)]
pub(crate) enum ReportKind {
    Rows(RowChoice, WriteOptions),
    /// Each record that is reported, with its faults marked.
    Pictures(WriteOptions),
    Html,
    Junit,
    Github,
}

impl ReportKind {
    pub fn listener<'a>(
        self,
        out: &'a mut (dyn Write + Send),
        observer: &'a dyn Observer,
    ) -> Result<Box<dyn Listener + 'a>> {
        let wording = observer.wording();
        Ok(match self {
            Self::Rows(choice, options) => {
                let writer = RecordWriter::new(writer(options, out)?, Encoder(options));
                Box::new(rows::RowReport::new(choice, writer, observer)?)
            }
            Self::Pictures(options) => {
                Box::new(pictures::PictureReport { writer: Some(PictureWriter::new(out, options)?), wording })
            }
            Self::Html => Box::new(dataset::HtmlReport::new(out, wording)),
            Self::Junit => Box::new(junit::JunitReport::new(out, wording)?),
            Self::Github => Box::new(github::GithubReport { out, wording }),
        })
    }

    /// What the reader must keep of each row.
    pub fn rows_needed(self) -> Keep {
        if let Self::Rows(_, options) = self { options.rows_needed() } else { Keep::Grids }
    }

    /// Whether it is worth keeping if a file could not be read. The rows would look complete, and are not.
    pub fn tells_of_errors(self) -> bool {
        !matches!(self, Self::Rows(..) | Self::Pictures(_))
    }
}

/// A table as text: its headings, then its rows.
pub(crate) struct TextTable {
    pub headings: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

/// The most characters of a record's id or message that a report shows.
const LONGEST_TEXT: usize = 1000;

/// How a report calls a record within its file: `record 2, line 3, id p7`.
fn record_title(finding: &Finding<'_>) -> String {
    let (piece, index) = (finding.record.piece, finding.record.index);
    let mut title = format!("record {}", piece.number(index));
    title.extend(piece.line(index).map(|line| format!(", line {line}")));
    title.extend(
        piece.records.ids.get(index).map(|id| format!(", id {}", shortened(&id.to_text(), LONGEST_TEXT))),
    );
    title
}
