//! Files that are written out of sight, and then appear together or not at all.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use tempfile::{NamedTempFile, TempPath};

use crate::error::{Error, Result};

/// A file that is being written. Where the system allows, it has no name yet, so a killed run leaves nothing.
pub(super) struct DraftFile {
    pub file: AtomicWriteFile,
    hidden: TempPath,
    target: PathBuf,
}

impl DraftFile {
    pub fn for_path(path: &Path) -> io::Result<Self> {
        let target = std::path::absolute(path)?;
        let (file, hidden) = hidden_beside(&target, |hidden| AtomicWriteFile::open(hidden))?.into_parts();
        if let Ok(existing) = fs::metadata(&target) {
            // Only some users may give a file away.
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                fchown(file.as_file(), Some(existing.uid()), Some(existing.gid())).ok();
            }
            file.as_file().set_permissions(existing.permissions())?;
        }
        Ok(Self { file, hidden, target })
    }
}

/// Whole files under hidden names. Dropped without [`publish`](Self::publish), they are removed.
#[derive(Default)]
pub(crate) struct Staged(Vec<(TempPath, PathBuf)>);

impl Staged {
    /// The file is closed, so there may be more of them than can be open at once.
    pub(super) fn add(&mut self, draft: DraftFile) -> io::Result<()> {
        draft.file.commit()?;
        self.0.push((draft.hidden, draft.target));
        Ok(())
    }

    pub(super) fn add_all(&mut self, others: Self) {
        self.0.extend(others.0);
    }

    /// Gives each file its name. If one cannot get it, the old files are put back.
    pub fn publish(self) -> Result<()> {
        let mut targets = BTreeSet::new();
        if let Some((_, target)) = self.0.iter().find(|(_, target)| !targets.insert(target)) {
            return Err(Error::invalid("two outputs would be written to it").in_file(target.display()));
        }
        let mut undo = Undo::default();
        // One rename is atomic, but several are not. With the old files out of the way first, even a run that
        // is killed here leaves no new file beside an old one.
        if self.0.len() > 1 {
            for (_, target) in self.0.iter().filter(|(_, target)| target.is_file()) {
                let aside = hidden_beside(target, |hidden| fs::rename(target, hidden));
                let aside = aside.map_err(|error| Error::from(error).in_file(target.display()))?;
                undo.old.push((aside.into_temp_path(), target.clone()));
            }
        }
        for (hidden, target) in self.0 {
            hidden
                .persist(&target)
                .map_err(|failure| Error::from(failure.error).in_file(target.display()))?;
            undo.new.push(target);
        }
        undo.old.clear();
        let published = std::mem::take(&mut undo.new);
        for folder in published.iter().filter_map(|path| path.parent()).collect::<BTreeSet<_>>() {
            // This makes the new names survive a power cut. Not every system can open a folder.
            File::open(folder).and_then(|folder| folder.sync_all()).ok();
        }
        Ok(())
    }
}

/// The renames so far, which are taken back when it is dropped.
#[derive(Default)]
struct Undo {
    old: Vec<(TempPath, PathBuf)>,
    new: Vec<PathBuf>,
}

impl Drop for Undo {
    fn drop(&mut self) {
        for path in &self.new {
            fs::remove_file(path).ok();
        }
        for (aside, target) in self.old.drain(..) {
            // An old file that cannot be put back is still the user's, so it stays under its hidden name.
            if let Err(failure) = aside.persist(target) {
                failure.path.keep().ok();
            }
        }
    }
}

/// Has `make` put a file at a hidden path in the folder of `target`, from where a rename can reach it.
fn hidden_beside<F>(target: &Path, make: impl FnMut(&Path) -> io::Result<F>) -> io::Result<NamedTempFile<F>> {
    // `make` does not test whether the name is free, so it is long enough never to be taken.
    tempfile::Builder::new()
        .prefix(".ninefold-")
        .rand_bytes(16)
        .make_in(target.parent().unwrap_or(target), make)
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn a_name_that_cannot_be_taken_brings_the_old_files_back() {
        let folder = tempfile::tempdir().unwrap();
        let [old, fresh, blocked] = ["old", "fresh", "blocked"].map(|name| folder.path().join(name));
        fs::write(&old, "before").unwrap();
        let mut staged = Staged::default();
        for path in [&old, &fresh, &blocked] {
            let mut draft = DraftFile::for_path(path).unwrap();
            draft.file.write_all(b"after").unwrap();
            staged.add(draft).unwrap();
        }
        fs::create_dir(&blocked).unwrap();
        assert!(staged.publish().is_err());
        assert_eq!(fs::read_to_string(&old).unwrap(), "before");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }
}
