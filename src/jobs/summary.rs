use std::time::Duration;

use super::Source;
use crate::check::Counts;
use crate::formats::Layout;
use crate::parallel::Strategy;

/// What a job read and how its records fared.
#[derive(Debug)]
pub(crate) struct Summary {
    pub counts: Counts,
    pub strategy: Strategy,
    pub elapsed: Duration,
    pub reads: Reads,
}

/// How the files were read, with those that were read alike put together.
#[derive(Debug, Default)]
pub(crate) struct Reads(pub Vec<Read>);

#[derive(Debug)]
pub(crate) struct Read {
    pub first_file: String,
    pub files: u64,
    pub layout: Layout,
    /// Lines of words, such as titles, that were passed over.
    pub skipped_lines: u64,
}

impl Reads {
    pub fn add(&mut self, source: &Source, skipped_lines: u64) {
        let layout = Layout { promised: None, ..source.layout.clone() };
        match self.0.iter_mut().find(|read| read.layout == layout) {
            Some(read) => {
                (read.files, read.skipped_lines) = (read.files + 1, read.skipped_lines + skipped_lines)
            }
            None => self.0.push(Read { first_file: source.name.clone(), files: 1, layout, skipped_lines }),
        }
    }
}
