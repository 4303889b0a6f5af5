//! How the files of a job were read, for its summary.

use super::FileInfo;
use crate::formats::Layout;

/// Files that were read alike are put together.
#[derive(Debug, Default)]
pub(crate) struct Reads(pub Vec<Read>);

#[derive(Debug)]
pub(crate) struct Read {
    pub first_file: String,
    pub files: u64,
    pub layout: Layout,
    /// Lines of words, such as titles, that were passed over.
    pub skipped_lines: u64,
    pub holds_answers: bool,
}

impl Reads {
    pub(super) fn add(&mut self, file: &FileInfo, skipped_lines: u64) {
        let layout = Layout { promised: None, ..file.layout.clone() };
        match self.0.iter_mut().find(|read| read.layout == layout) {
            Some(read) => {
                read.files += 1;
                read.skipped_lines += skipped_lines;
            }
            None => self.0.push(Read {
                first_file: file.name.clone(),
                files: 1,
                layout,
                skipped_lines,
                holds_answers: false,
            }),
        }
    }
}
