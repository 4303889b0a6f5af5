use std::sync::{Mutex, PoisonError};

use crate::error::Result;
use crate::formats::grids::Decoded;
use crate::model::{Rule, Rules};

/// The rules that a caller adds to every record of a file.
#[derive(Debug)]
pub(super) struct AddedRules {
    added: Vec<Rule>,
    /// The last rules that were added to, and the result. Building the tables costs more than checking a chunk.
    last: Mutex<Option<(Rules, Rules)>>,
}

impl AddedRules {
    pub fn new(added: &[Rule]) -> Self {
        Self { added: added.to_vec(), last: Mutex::default() }
    }

    pub fn apply(&self, decoded: &mut Decoded) -> Result<()> {
        if self.added.is_empty() {
            return Ok(());
        }
        let mut last = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        for run in decoded.runs_mut().iter_mut().filter(|run| run.malformed.len() < run.len()) {
            let (own, combined) = match last.take().filter(|(own, _)| *own == run.rules) {
                Some(known) => known,
                None => (run.rules.clone(), run.rules.with_all(&self.added)?),
            };
            run.rules = combined.clone();
            *last = Some((own, combined));
        }
        Ok(())
    }
}
