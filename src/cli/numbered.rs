//! A file for each record.

use std::path::{Path, PathBuf};

use super::output::Output;
use super::staging::Staged;
use crate::error::{Error, Result};
use crate::formats::write::pictures::PictureWriter;
use crate::formats::write::{Encoded, WriteOptions, Writer};
use crate::picture::Exhibit;

/// The value of `-o`, with `{n}` in it.
pub(super) struct NumberedPath {
    pattern: String,
    digits: usize,
}

impl NumberedPath {
    pub fn of(path: &Path, count: u64) -> Option<Self> {
        let pattern = path.to_str().filter(|pattern| pattern.contains("{n}"))?;
        Some(Self { pattern: pattern.to_owned(), digits: count.to_string().len() })
    }

    /// The numbers have leading zeros, so that the names sort in order.
    pub fn path(&self, number: u64) -> PathBuf {
        self.pattern.replace("{n}", &format!("{number:0width$}", width = self.digits)).into()
    }

    /// A file of the same pattern that a run with another count has left.
    pub fn earlier_file(&self, count: u64) -> Option<PathBuf> {
        let other_widths = (1..=9).filter(|&digits| digits != self.digits);
        let first_files = other_widths.map(|digits| Self { pattern: self.pattern.clone(), digits }.path(1));
        first_files.chain([self.path(count.saturating_add(1))]).find(|path| path.exists())
    }
}

pub(super) fn make_folder_of(path: &Path) -> Result<()> {
    let Some(folder) = path.parent() else { return Ok(()) };
    std::fs::create_dir_all(folder).map_err(|error| Error::from(error).in_file(folder.display()))
}

/// Draws each record in a file of its own. It does so at the end, when it knows how long the numbers are.
pub(super) struct NumberedPictures<'a> {
    pub pattern: &'a Path,
    pub options: WriteOptions,
    pub exhibits: Vec<Exhibit>,
    pub staged: &'a mut Staged,
}

impl Writer for NumberedPictures<'_> {
    fn write(&mut self, encoded: &Encoded) -> Result<()> {
        self.exhibits.extend_from_slice(&encoded.exhibits);
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<()> {
        let Some(numbered) = NumberedPath::of(self.pattern, self.exhibits.len() as u64) else {
            return Ok(());
        };
        for (number, exhibit) in (1..).zip(self.exhibits.chunks(1)) {
            let path = numbered.path(number);
            make_folder_of(&path)?;
            let mut out = Output::open(Some(&path), &[])?;
            let mut writer = PictureWriter::new(&mut out, self.options)?;
            writer.add(exhibit)?;
            writer.draw()?;
            out.stage(self.staged)?;
        }
        Ok(())
    }
}
