//! The state of all puzzles of the sliced solver. Each vector answers one question, with a bit for each puzzle.
//!
//! Candidates are not stored. For each digit and box, the board has the three rows and the three columns in which
//! the digit may still stand. It is a candidate where such a row meets such a column in an open cell. That takes few
//! enough vectors to fit into the first-level cache, and it can express all that singles and locked candidates deduce.

use fearless_simd::Simd;

use crate::simd::Blocks;

pub(super) const MOST_SLOTS: usize = 256;

/// A vector with one bit for each slot, which holds one puzzle.
pub(super) trait Slice<S: Simd>: Blocks<S, Element = u8> {}

impl<S: Simd, V: Blocks<S, Element = u8>> Slice<S> for V {}

/// Where one digit may stand in one box.
#[derive(Clone, Copy)]
pub(super) struct Places<V> {
    pub rows: [V; 3],
    pub columns: [V; 3],
    /// The digit has taken its cell, so it has one row and one column. Only a step back changes them again.
    pub is_placed: V,
}

/// A value for each cell, box by box.
pub(super) type ByCell<T> = [[T; 9]; 9];

pub(super) struct SlicedBoard<V> {
    /// For each box, and in it each digit.
    pub places: [[Places<V>; 9]; 9],
    pub is_open: ByCell<V>,
    /// Room for a pass to mark the open cells that have one candidate.
    pub is_single: ByCell<V>,
}

impl<V: Copy> SlicedBoard<V> {
    #[inline(always)]
    pub fn new(none: V) -> Self {
        let places = Places { rows: [none; 3], columns: [none; 3], is_placed: none };
        Self { places: [[places; 9]; 9], is_open: [[none; 9]; 9], is_single: [[none; 9]; 9] }
    }
}

/// The slots in which one or more of three things hold.
#[inline(always)]
pub(super) fn any<S: Simd, V: Slice<S>>([a, b, c]: [V; 3]) -> V {
    a | b | c
}

/// The slots in which both things of one of three pairs hold.
#[inline(always)]
pub(super) fn any_of_both<S: Simd, V: Slice<S>>(first: [V; 3], second: [V; 3]) -> V {
    (first[0] & second[0]) | (first[1] & second[1]) | (first[2] & second[2])
}

/// The slots in which two or more of three things hold.
#[inline(always)]
pub(super) fn several<S: Simd, V: Slice<S>>([a, b, c]: [V; 3]) -> V {
    (a & b) | ((a | b) & c)
}

/// For the cells of a box, whether each row has one of them, and whether each column has.
#[inline(always)]
pub(super) fn lines_of<S: Simd, V: Slice<S>>(cells: &[V; 9]) -> ([V; 3], [V; 3]) {
    let [a, b, c, d, e, f, g, h, i] = *cells;
    ([a | b | c, d | e | f, g | h | i], [a | d | g, b | e | h, c | f | i])
}

impl<V> Places<V> {
    /// The cells among `cells` where one of the rows meets one of the columns.
    #[inline(always)]
    pub fn among<S: Simd>(&self, cells: &[V; 9]) -> [V; 9]
    where
        V: Slice<S>,
    {
        let mut met = *cells;
        for (cell, met) in met.iter_mut().enumerate() {
            *met &= self.rows[cell / 3] & self.columns[cell % 3];
        }
        met
    }

    /// Leaves only these rows and columns to the digit, in the slots of `chosen`.
    #[inline(always)]
    pub fn confine<S: Simd>(&mut self, chosen: V, (rows, columns): ([V; 3], [V; 3]))
    where
        V: Slice<S>,
    {
        for line in 0..3 {
            self.rows[line] &= rows[line] | !chosen;
            self.columns[line] &= columns[line] | !chosen;
        }
    }
}

/// The numbers of the slots whose bit is set, lowest first.
#[inline(always)]
pub(super) fn slots_in<S: Simd, V: Slice<S>>(slice: V) -> impl Iterator<Item = usize> {
    let (mut words, mut word) = (words_of(slice), 0);
    std::iter::from_fn(move || {
        while *words.get(word)? == 0 {
            word += 1;
        }
        let bit = words[word].trailing_zeros() as usize;
        words[word] &= words[word] - 1;
        Some(64 * word + bit)
    })
}

#[inline(always)]
pub(super) fn count<S: Simd, V: Slice<S>>(slice: V) -> usize {
    let [a, b, c, d] = words_of(slice);
    (a.count_ones() + b.count_ones() + c.count_ones() + d.count_ones()) as usize
}

/// Sets the bit of a slot if that `is_wanted`, without a branch.
#[inline(always)]
pub(super) fn set_slot<S: Simd, V: Slice<S>>(slice: &mut V, slot: usize, is_wanted: bool) {
    slice.as_mut_slice()[slot / 8 % V::LEN] |= u8::from(is_wanted) << (slot % 8);
}

#[inline(always)]
fn words_of<S: Simd, V: Slice<S>>(slice: V) -> [u64; MOST_SLOTS / 64] {
    let mut words = [0; _];
    for (word, bytes) in words.iter_mut().zip(slice.as_slice().as_chunks().0) {
        *word = u64::from_le_bytes(*bytes);
    }
    words
}
