//! Exact keys for puzzles, and sets of them that take little more room than the keys.

use std::collections::HashMap;
use std::hash::BuildHasher;

use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashTable};

use crate::error::{Error, Result};
use crate::grid::{Grids, Shape};
use crate::symmetry::Canoniser;

/// For each puzzle of a piece, a key for the puzzle itself and one for its class.
#[derive(Default)]
pub(crate) struct Keys {
    width: usize,
    own: Vec<u8>,
    /// Empty above side 9, where only exact duplicates are sought.
    class: Vec<u8>,
}

/// Two cells a byte.
fn pack(keys: &mut Vec<u8>, cells: &[u8]) {
    let (pairs, last) = cells.as_chunks::<2>();
    keys.extend(pairs.iter().map(|[first, second]| first << 4 | second).chain(last.iter().copied()));
}

impl Keys {
    /// Only the `wanted` puzzles get a class; they must be free of conflicts.
    pub fn of(puzzles: Grids<'_>, wanted: &[bool]) -> Self {
        let size = puzzles.shape.cell_count();
        let Some(canoniser) = Canoniser::new(puzzles.shape) else {
            return Self { width: size, own: puzzles.cells.to_vec(), class: Vec::new() };
        };
        let mut keys = Self { width: size.div_ceil(2), ..Self::default() };
        for (puzzle, &wanted) in puzzles.iter().zip(wanted) {
            pack(&mut keys.own, puzzle);
            pack(&mut keys.class, &if wanted { canoniser.form(puzzle) } else { [0; _] }[..size]);
        }
        keys
    }

    pub fn own(&self, index: usize) -> &[u8] {
        &self.own[index * self.width..][..self.width]
    }

    pub fn class(&self, index: usize) -> Option<&[u8]> {
        self.class.get(index * self.width..(index + 1) * self.width)
    }

    /// The key under which all that count as the same puzzle meet.
    pub fn widest(&self, index: usize) -> &[u8] {
        self.class(index).unwrap_or(self.own(index))
    }
}

/// Keys of one shape, back to back, each with the ordinal of the first record that had it.
#[derive(Default)]
struct Shelf {
    keys: Vec<u8>,
    ordinals: Vec<u64>,
    table: HashTable<u32>,
}

#[derive(Default)]
pub(super) struct KeySet {
    shelves: HashMap<Shape, Shelf, DefaultHashBuilder>,
    hasher: DefaultHashBuilder,
}

impl KeySet {
    pub fn get(&self, shape: Shape, key: &[u8]) -> Option<u64> {
        let shelf = self.shelves.get(&shape)?;
        let slot = shelf.table.find(self.hasher.hash_one(key), |&slot| {
            shelf.keys[slot as usize * key.len()..].starts_with(key)
        })?;
        Some(shelf.ordinals[*slot as usize])
    }

    /// The ordinal of the first record with this key, unless this record is the first.
    pub fn insert(&mut self, shape: Shape, key: &[u8], ordinal: u64) -> Result<Option<u64>> {
        let Shelf { keys, ordinals, table } = self.shelves.entry(shape).or_default();
        let stored = |slot: &u32| &keys[*slot as usize * key.len()..][..key.len()];
        match table.entry(
            self.hasher.hash_one(key),
            |slot| stored(slot) == key,
            |slot| self.hasher.hash_one(stored(slot)),
        ) {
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
