//! A check or an audit as one page: the counts, the files, and the first findings.

use std::io::Write;

use super::files::FileTable;
use super::page::Page;
use super::{LONGEST_TEXT, TextTable, audit, chart, record_title};
use crate::check::Status;
use crate::error::Result;
use crate::jobs::audit::AuditCounts;
use crate::jobs::{FileResult, Finding, Flow, GO_ON, Listener, Summary};
use crate::message::Wording;
use crate::picture::{LARGEST_SIDE_DRAWN, Picture};
use crate::words::{Named, counted, grouped, shortened};

const MOST_FINDINGS: usize = 500;
const MOST_PICTURES: usize = 100;
const MOST_FILES: usize = 5000;

pub(super) struct HtmlReport<'a> {
    out: &'a mut (dyn Write + Send),
    wording: Wording,
    files: FileTable,
    failed: u64,
    findings: Vec<ShownFinding>,
}

struct ShownFinding {
    place: String,
    message: String,
    picture: Option<Picture>,
}

impl<'a> HtmlReport<'a> {
    pub fn new(out: &'a mut (dyn Write + Send), wording: Wording) -> Self {
        Self { out, wording, files: FileTable::new(MOST_FILES), failed: 0, findings: Vec::new() }
    }

    fn headline(&self, summary: &Summary) -> String {
        let (records, failed) = (counted(summary.records(), "record"), grouped(self.failed));
        match &summary.read_error {
            Some(error) => format!(
                "Incomplete: {}. Of the {records} that could be read, {failed} failed.",
                error.message().worded(self.wording)
            ),
            None if summary.was_stopped => {
                format!("Failed: it stopped at the first failure, after {records}.")
            }
            None if self.failed > 0 => format!("Failed: {failed} of {records}."),
            None => format!("Passed: {records}, and none failed."),
        }
    }

    fn add_files(&self, page: &mut Page, summary: &Summary) {
        page.heading("Files").table(&self.files.to_text());
        if self.files.left_out > 0 {
            page.paragraph(&format!("The table leaves out {}.", counted(self.files.left_out, "more file")));
        }
        let errors = self.files.rows.iter().filter_map(|file| file.error.as_ref());
        let errors = errors.map(|error| error.message().worded(self.wording));
        page.list(
            &errors.chain(summary.reads.sentences()).chain(summary.notes.iter().cloned()).collect::<Vec<_>>(),
        );
    }

    fn add_findings(&self, page: &mut Page) {
        page.heading("Findings").paragraph(&format!(
            "{} of {}. Clues are bold. Red cells break a rule, and yellow ones are those to change or to look at.",
            grouped(self.findings.len() as u64),
            counted(self.failed, "failing record")
        ));
        for ShownFinding { place, message, picture } in &self.findings {
            page.figure(picture.as_ref(), place, message);
        }
    }
}

impl Listener for HtmlReport<'_> {
    fn record(&mut self, finding: Finding<'_>) -> Flow {
        if self.findings.len() < MOST_FINDINGS && !finding.is_clean() {
            self.findings.push(ShownFinding {
                place: format!("{}, {}", finding.record.piece.file.name, record_title(&finding)),
                message: format!(
                    "{}: {}",
                    finding.name(),
                    shortened(&finding.message(self.wording), LONGEST_TEXT)
                ),
                picture: (self.findings.len() < MOST_PICTURES).then(|| picture_of(&finding)).flatten(),
            });
        }
        GO_ON
    }

    fn end_file(&mut self, file: &FileResult) -> Result<()> {
        self.files.add(file);
        self.failed += file.failed;
        Ok(())
    }

    fn end(&mut self, summary: &Summary, audit: Option<&AuditCounts>) -> Result<()> {
        let job = if audit.is_some() { "Audit" } else { "Check" };
        let mut page = Page::new(&format!("{job} of a Sudoku dataset"));
        page.paragraph(&self.headline(summary));
        if let Some(audit) = audit {
            audit::add_scope(&mut page, audit);
        }
        if summary.records() > 0 {
            add_counts(&mut page, summary, audit)?;
        }
        self.add_files(&mut page, summary);
        if let Some(audit) = audit {
            audit::add_spreads(&mut page, audit)?;
        }
        if !self.findings.is_empty() {
            self.add_findings(&mut page);
        }
        Ok(self.out.write_all(page.finish().as_bytes())?)
    }
}

fn add_counts(page: &mut Page, summary: &Summary, audit: Option<&AuditCounts>) -> Result<()> {
    let statuses = summary.counts.iter().map(|(status, count)| (status.name(), count));
    let counts = statuses.chain(audit.into_iter().flat_map(audit::repeats));
    let counts: Vec<(String, u64)> = counts.map(|(name, count)| (name.to_owned(), count)).collect();
    let row = |(name, count): &(String, u64)| {
        vec![
            name.clone(),
            grouped(*count),
            format!("{:.2}%", 100.0 * *count as f64 / summary.records() as f64),
        ]
    };
    let table = TextTable {
        headings: ["finding", "records", "share"].map(String::from).into(),
        rows: counts.iter().map(row).collect(),
    };
    let axis = if audit.is_some() { "repeats are counted beside the statuses" } else { "status" };
    page.heading("Counts").chart(&chart::bars("Records by finding", axis, &counts)?).table(&table);
    Ok(())
}

fn picture_of(finding: &Finding<'_>) -> Option<Picture> {
    let record = finding.record;
    let is_drawn =
        record.status() != Status::Malformed && record.puzzle().shape().side() <= LARGEST_SIDE_DRAWN;
    is_drawn.then(|| super::pictures::sketch_of(finding).picture())
}
