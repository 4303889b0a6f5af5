//! Numbers the ids of millions of puzzles from 0. It takes a fifth of the memory of a map with a string for each.

use std::hash::BuildHasher;

use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashTable};

#[derive(Default)]
pub(super) struct IdNumbers {
    texts: IdTexts,
    numbers: HashTable<usize>,
    hasher: DefaultHashBuilder,
}

/// The ids back to back.
#[derive(Default)]
struct IdTexts {
    text: String,
    ends: Vec<usize>,
}

impl IdTexts {
    fn get(&self, number: usize) -> &str {
        &self.text[number.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[number]]
    }
}

impl IdNumbers {
    pub fn len(&self) -> usize {
        self.texts.ends.len()
    }

    pub fn get(&self, number: usize) -> &str {
        self.texts.get(number)
    }

    pub fn number_of(&self, id: &str) -> Option<usize> {
        self.numbers.find(self.hasher.hash_one(id), |&number| self.get(number) == id).copied()
    }

    /// Gives an id the next number. Returns false if it has one already.
    pub fn add(&mut self, id: &str) -> bool {
        let Self { texts, numbers, hasher } = self;
        let hash_of = |&number: &usize| hasher.hash_one(texts.get(number));
        let Entry::Vacant(room) =
            numbers.entry(hasher.hash_one(id), |&number| texts.get(number) == id, hash_of)
        else {
            return false;
        };
        room.insert(texts.ends.len());
        texts.text.push_str(id);
        texts.ends.push(texts.text.len());
        true
    }
}
