//! The puzzles that an audit has seen, in little more room than their keys take.

use std::hash::BuildHasher;
use std::sync::Arc;

use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashMap, HashTable};

use super::Original;
use crate::error::{Error, Result};
use crate::formats::{FileInfo, Piece};
use crate::model::Rules;

/// Keys of one length, back to back, each with the ordinal of the first record that had it.
#[derive(Default)]
struct KeyTable {
    keys: Vec<u8>,
    ordinals: Vec<u64>,
    /// Indices into those two.
    slots: HashTable<u32>,
}

#[derive(Default)]
pub(super) struct KeySet {
    /// For each set of rules, a table for each length of key.
    tables: HashMap<Rules, Vec<(usize, KeyTable)>>,
    hasher: DefaultHashBuilder,
}

fn key_at(keys: &[u8], slot: u32, length: usize) -> &[u8] {
    &keys[slot as usize * length..][..length]
}

impl KeySet {
    pub fn get(&self, rules: &Rules, key: &[u8]) -> Option<u64> {
        let (_, table) = self.tables.get(rules)?.iter().find(|(length, _)| *length == key.len())?;
        let slot = table
            .slots
            .find(self.hasher.hash_one(key), |&slot| key_at(&table.keys, slot, key.len()) == key)?;
        Some(table.ordinals[*slot as usize])
    }

    /// The ordinal of the first record with this key, unless this record is the first.
    pub fn insert(&mut self, rules: &Rules, key: &[u8], ordinal: u64) -> Result<Option<u64>> {
        let (_, tables) =
            self.tables.raw_entry_mut().from_key(rules).or_insert_with(|| (rules.clone(), Vec::new()));
        let at = tables.iter().position(|(length, _)| *length == key.len()).unwrap_or_else(|| {
            tables.push((key.len(), KeyTable::default()));
            tables.len() - 1
        });
        let KeyTable { keys, ordinals, slots } = &mut tables[at].1;
        let is_same = |&slot: &u32| key_at(keys, slot, key.len()) == key;
        let hash_of = |&slot: &u32| self.hasher.hash_one(key_at(keys, slot, key.len()));
        match slots.entry(self.hasher.hash_one(key), is_same, hash_of) {
            Entry::Occupied(first) => return Ok(Some(ordinals[*first.get() as usize])),
            Entry::Vacant(vacant) => {
                let too_many = |_| Error::limit("an audit takes up to 4,294,967,296 distinct puzzles");
                vacant.insert(u32::try_from(ordinals.len()).map_err(too_many)?)
            }
        };
        keys.extend_from_slice(key);
        ordinals.push(ordinal);
        Ok(None)
    }
}

/// Gives each record of some files one number, and finds the file again from it.
#[derive(Default)]
pub(super) struct Ordinals {
    /// Each file, with the ordinal of its first record.
    files: Vec<(u64, Arc<FileInfo>)>,
    count: u64,
}

impl Ordinals {
    /// The ordinal of the piece's first record.
    pub fn admit(&mut self, piece: Piece<'_>) -> u64 {
        let first = self.count;
        if piece.number(0) == 1 {
            self.files.push((first, Arc::clone(piece.file)));
        }
        self.count += piece.records.len() as u64;
        first
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn original(&self, ordinal: u64) -> Original<'_> {
        let (first, file) = &self.files[self.files.partition_point(|(first, _)| *first <= ordinal) - 1];
        Original { file: &file.name, number: ordinal - first + 1 }
    }
}
