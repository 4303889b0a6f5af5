//! What the batch routes of `check` and `audit` share: their reader, and the forms of their reply.

use serde::Serialize;

use super::query::{Download, JudgingQuery};
use super::reply_lines::ReplyLines;
use super::spool::Uploads;
use crate::error::{Error, Result};
use crate::formats::write::{GROUP_BYTES, WriteOptions};
use crate::formats::{Format, Keep, ReadOptions, Reader};
use crate::jobs::json::FindingJson;
use crate::jobs::{FileResult, Finding, Flow, GO_ON, JudgingOptions, Listener, Listeners, Summary};
use crate::message::Wording;
use crate::report::{ReportKind, RowChoice};

impl JudgingQuery {
    pub fn options(&self) -> JudgingOptions {
        JudgingOptions { fail_fast: self.fail_fast, suggest: self.suggest }
    }

    /// The report that takes the place of the lines, if any.
    fn download(&self) -> Option<ReportKind> {
        let rows = WriteOptions {
            format: self.to.unwrap_or(Format::Csv),
            compression: None,
            keep_columns: true,
            keep_formulas: false,
            threads: 1,
            group_bytes: GROUP_BYTES,
            blocks: Default::default(),
            book: Default::default(),
        };
        self.output.map(|output| match output {
            Download::Failed => ReportKind::Rows(RowChoice::Failed, rows),
            Download::Clean => ReportKind::Rows(RowChoice::Clean, rows),
            Download::Html => ReportKind::Html,
            Download::Junit => ReportKind::Junit,
            Download::Github => ReportKind::Github,
        })
    }

    pub fn reader(&self, mut uploads: Uploads, options: ReadOptions) -> Result<Reader> {
        if self.fail_fast && self.output == Some(Download::Clean) {
            return Err(Error::invalid("with `fail_fast`, the clean file would lack the later records"));
        }
        let options =
            ReadOptions { keep: self.download().map_or(Keep::Grids, ReportKind::rows_needed), ..options };
        let mut solutions = uploads.take_field("solutions");
        match solutions.pop() {
            None => Reader::new(uploads.files, options),
            Some(only) if solutions.is_empty() && uploads.files.len() == 1 => {
                Reader::with_solutions(uploads.files, only, options)
            }
            Some(_) => {
                Err(Error::invalid("one file of solutions pairs with one file of puzzles, not several"))
            }
        }
    }

    /// `body` is where a download is written.
    pub fn listeners<'a>(
        &'a self,
        lines: &'a ReplyLines,
        body: &'a mut &ReplyLines,
    ) -> Result<Listeners<'a, LineListener<'a>>> {
        let report = self.download().map(|kind| kind.listener(body, lines)).transpose()?;
        Ok(Listeners { main: LineListener { asked: self, lines }, others: Vec::from_iter(report) })
    }

    /// Ends the reply. `json` is the last of its lines, if it has lines.
    pub fn finish(&self, summary: &Summary, json: impl Serialize, lines: &ReplyLines) -> Result<()> {
        if let Some(kind) = self.download() {
            if !kind.tells_of_errors() {
                summary.require_all_read()?;
            }
            return lines.send();
        }
        // An HTTP status in place of the lines would hide the results of the other files.
        if summary.files > 1 && summary.read_error.is_some() {
            lines.send()?;
        }
        summary.require_all_read()?;
        lines.write_summary(json)
    }
}

/// Writes the JSON lines, unless the reply is a download.
pub(super) struct LineListener<'a> {
    asked: &'a JudgingQuery,
    lines: &'a ReplyLines,
}

impl Listener for LineListener<'_> {
    fn record(&mut self, finding: Finding<'_>) -> Flow {
        if self.asked.output.is_none() && (self.asked.all || !finding.is_clean()) {
            self.lines.write_record(
                FindingJson::of(finding, Wording::Keywords),
                finding.record,
                self.asked.grids,
            )?;
        }
        GO_ON
    }

    fn end_file(&mut self, file: &FileResult) -> Result<()> {
        let is_reported = self.asked.output.is_none() && (self.asked.by_file || file.error.is_some());
        if is_reported { self.lines.write_file(file) } else { Ok(()) }
    }
}
