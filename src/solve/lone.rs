//! Solves one classic puzzle with the whole vector, for when there are too few to fill the lanes.
//!
//! A word holds where one digit may go in one band of three rows. In octal, each digit of a word is a triad:
//! the three cells where a row meets a box.
//!
//! ```text
//!     bit      26 … 18        17 … 9         8 … 0
//!              third row      second row     first row
//!     octal    7   7   7      7   7   7      7   7   7       BAND
//!              0   0   1      0   0   1      0   0   1       ROWS: the first cell of each row
//!              1   1   1      1   1   1      1   1   1       TRIADS: the first cell of each triad
//! ```
//!
//! A vector holds two digits, so five vectors hold the puzzle:
//!
//! ```text
//!     word        0        1        2        3        4        5        6        7
//!     board[0]    1: top   middle   bottom   unused   2: top   middle   bottom   unused
//!     …
//!     board[4]    9: top   middle   bottom   unused   unused   unused   unused   unused
//! ```

use fearless_simd::{prelude::*, u8x32, u32x4, u32x8};

use super::{Search, SearchResults};
use crate::model::Mask;
use crate::simd::{Level, ones, vectorized};

const BAND: u32 = 0o777_777_777;
const ROWS: u32 = 0o001_001_001;
const TRIADS: u32 = 0o111_111_111;
/// It gives up after so many dead ends, which take under a millisecond. Few of the hardest known puzzles have as many.
const MOST_DEAD_ENDS: u32 = 1000;

type Words = [[u32; 8]; 5];
type BandBoard<S> = [u32x8<S>; 5];

/// `digit` counts from 0.
#[inline(always)]
fn word(words: &mut Words, digit: usize, band: usize) -> &mut u32 {
    &mut words[digit / 2][digit % 2 * 4 + band]
}

/// Moves each of three groups of `WIDTH` bits down by one group; `first` marks the lowest bits of all such triples.
#[inline(always)]
fn turn<S: Simd, const WIDTH: u32>(bits: u32x8<S>, first: u32) -> u32x8<S> {
    (bits >> WIDTH) & (first | first << WIDTH) | (bits << (2 * WIDTH)) & (first << (2 * WIDTH))
}

/// A digit takes each of three lines in a different one of three places. Given the places left in the
/// other two lines, these are the ones in which this line can still take part.
#[inline(always)]
fn supported<S: Simd, const WIDTH: u32>(next: u32x8<S>, last: u32x8<S>, first: u32) -> u32x8<S> {
    turn::<S, WIDTH>(next & turn::<S, WIDTH>(last, first) | turn::<S, WIDTH>(next, first) & last, first)
}

/// All the cells of the rows that have any bit.
#[inline(always)]
fn whole_rows<S: Simd>(bits: u32x8<S>) -> u32x8<S> {
    let last = (((bits & (ROWS * 0xff)) + ROWS * 0xff) | bits) & (ROWS << 8);
    last | (last - (last >> 8))
}

#[inline(always)]
fn other_digit<S: Simd>(bits: u32x8<S>) -> u32x8<S> {
    let (low, high) = bits.split();
    high.combine(low)
}

#[inline(always)]
fn next_band<S: Simd>(simd: S, bits: u32x8<S>) -> u32x8<S> {
    const FROM: [u8; 16] = [4, 5, 6, 7, 8, 9, 10, 11, 0, 1, 2, 3, 12, 13, 14, 15];
    bits.swizzle_dyn_within_blocks(u8x32::from_fn(simd, |at| FROM[at % 16]))
}

/// Applies locked candidates and both kinds of single until they stop. Returns the cells that have several
/// candidates, band by band, or `None` at a dead end.
#[inline(always)]
fn settle<S: Simd>(simd: S, board: &mut BandBoard<S>) -> Option<[u32; 4]> {
    let zero = u32x8::splat(simd, 0);
    let full = u32x8::from_fn(simd, |at| if at % 4 < 3 { BAND } else { 0 });
    loop {
        let before = *board;
        // The cells with at least one candidate, and with at least two.
        let (mut once, mut twice) = (zero, zero);
        // For each digit, its only place in a row; all such cells; and those that two digits claim.
        let mut alone = [zero; 5];
        let (mut placed, mut clash) = (zero, zero);
        for pair in 0..5 {
            let mut cells = board[pair];
            // Locked candidates: first between the rows and the boxes of a band, then between columns and boxes.
            let triads = (cells | cells >> 1 | cells >> 2) & TRIADS;
            let triads = supported::<S, 3>(triads >> 9 | triads << 18, triads >> 18 | triads << 9, ROWS);
            cells &= (triads << 3) - triads;
            let next = next_band(simd, cells | cells >> 9 | cells >> 18);
            let columns = supported::<S, 1>(next, next_band(simd, next), 0o111);
            cells &= columns | columns << 9 | columns << 18;
            // An empty row spoils this subtraction, but then the next round empties the digit anyway.
            alone[pair] = cells & !whole_rows(cells & (cells - ROWS));
            clash |= placed & alone[pair];
            placed |= alone[pair];
            twice |= once & cells;
            once |= cells;
            board[pair] = cells;
        }
        clash |= placed & other_digit(placed) | (once | other_digit(once)) ^ full;
        twice |= other_digit(twice) | once & other_digit(once);
        placed |= other_digit(placed);

        let mut by_singles = zero;
        let mut changes = zero;
        // A word of this is 0 if some digit has no place in a band. The tenth digit is left out.
        let mut least = board[4].split().0.combine(board[4].split().0);
        for pair in 0..5 {
            let naked = board[pair] & !twice;
            let kept = (alone[pair] | !placed) & (naked | !whole_rows(naked));
            by_singles |= board[pair] & !kept;
            board[pair] &= kept;
            changes |= board[pair] ^ before[pair];
            least = if pair < 4 { least.min(board[pair]) } else { least };
        }
        if !(clash | least.simd_eq(zero).select(full, zero)).simd_eq(zero).all_true() {
            return None;
        }
        // It is quicker to guess as soon as the singles stop than to wait until nothing changes at all. A full
        // grid does wait, since a further round may still show it to be a dead end.
        let complete = twice.simd_eq(zero).all_true();
        if (if complete { changes } else { by_singles }).simd_eq(zero).all_true() {
            // With one candidate in every cell, only a repeat can leave a digit unplaced.
            let repeats = complete && !placed.simd_eq(full).all_true();
            return (!repeats).then(|| twice.split().0.into());
        }
    }
}

/// For each cell of a band, its peers in that band, and those in either other band.
static PEERS: [[u32; 2]; 27] = {
    let (mut peers, mut cell) = ([[0; 2]; 27], 0);
    while cell < 27 {
        peers[cell] = [0o777 << (cell / 9 * 9) | (7 * ROWS) << (cell % 9 / 3 * 3), ROWS << (cell % 9)];
        cell += 1;
    }
    peers
};

/// The band and bit of a cell with few candidates and many open peers.
#[inline(always)]
fn choose<S: Simd>(simd: S, board: &BandBoard<S>, open: [u32; 4]) -> (usize, usize) {
    // The cells with at least one, two, three and four candidates.
    let mut at_least = [u32x4::splat(simd, 0); 4];
    for (low, high) in board.iter().map(|pair| pair.split()) {
        for cells in [low, high] {
            at_least = [
                at_least[0] | cells,
                at_least[1] | at_least[0] & cells,
                at_least[2] | at_least[1] & cells,
                at_least[3] | at_least[2] & cells,
            ];
        }
    }
    let fewest = [at_least[1] & !at_least[2], at_least[2] & !at_least[3]].map(<[u32; 4]>::from);
    let fewest = fewest.into_iter().find(|cells| *cells != [0; 4]).unwrap_or(open);
    let mut best = 0;
    for band in 0..3 {
        let others = u64::from(open[(band + 1) % 3]) << 32 | u64::from(open[(band + 2) % 3]);
        // Only the first and the last such cell of a band are tried. A loop over all would be mispredicted.
        for cell in [fewest[band].trailing_zeros(), 31u32.wrapping_sub(fewest[band].leading_zeros())] {
            let cell = cell.min(26) as usize;
            let [near, far] = PEERS[cell];
            let far_in_both = u64::from(far) << 32 | u64::from(far);
            let open_peers = (open[band] & near).count_ones() + (others & far_in_both).count_ones();
            let key = (open_peers as usize + 1) << 7 | band << 5 | cell;
            best = best.max(key * usize::from(fewest[band] != 0));
        }
    }
    (best >> 5 & 3, best & 31)
}

/// From the candidates of each cell to the places of each digit. `masks` has spare cells at its end.
#[inline(always)]
fn board_of<S: Simd>(simd: S, masks: &[Mask; 88]) -> BandBoard<S> {
    let mut words: Words = [[0; 8]; 5];
    for band in 0..3 {
        for start in [0, 8, 16, 24] {
            let cells = u32x8::from_slice(simd, &masks[27 * band + start..][..8]);
            for digit in 0..9 {
                let bit = u32x8::splat(simd, 1 << digit);
                let allowing = (cells & bit).simd_eq(bit).to_bitmask() as u32;
                *word(&mut words, digit, band) |= allowing << start & BAND;
            }
        }
    }
    words.map(|pair| u32x8::from_slice(simd, &pair))
}

#[inline(always)]
fn write_digits<S: Simd>(board: BandBoard<S>, solution: &mut [u8]) {
    let mut words: Words = board.map(Into::into);
    for digit in 0..9 {
        for band in 0..3 {
            for cell in ones(*word(&mut words, digit, band)) {
                solution[27 * band + cell] = digit as u8 + 1;
            }
        }
    }
}

/// Gives a cell the lowest digit that it allows. Returns the board on which it has the other digits.
#[inline(always)]
fn guess<S: Simd>(simd: S, board: &mut BandBoard<S>, band: usize, cell: usize) -> BandBoard<S> {
    let target = u32x8::from_fn(simd, |at| u32::from(at % 4 == band) << cell);
    let mut others = *board;
    let mut is_guessed = u32x8::splat(simd, 0);
    for pair in 0..5 {
        let allowed = board[pair] & target & !is_guessed;
        // Of the two digits of a vector, the second gives way to the first.
        let lowest = allowed & !u32x4::splat(simd, 0).combine(allowed.split().0);
        is_guessed |= allowed | other_digit(allowed);
        others[pair] ^= lowest;
        board[pair] &= lowest | !target;
    }
    others
}

/// Searches the puzzle at `index`. `level` must come from [`Kernel::Vector`](crate::kernel::Kernel::Vector).
///
/// It has no clock, so the goal's limit must be small.
pub(super) fn search(level: Level, search: Search<'_>, index: usize, results: &mut SearchResults) {
    vectorized!(level, simd => search_with(simd, search, index, results));
}

#[inline(always)]
fn search_with<S: Simd>(simd: S, search: Search<'_>, index: usize, results: &mut SearchResults) {
    let mut masks = [0; 88];
    search.givens.write_candidates(9, index, &mut masks[..81]);
    let mut board = board_of(simd, &masks);
    let mut pending: Vec<BandBoard<S>> = Vec::with_capacity(24);
    let mut dead_ends = 0;
    loop {
        let open_cells = settle(simd, &mut board);
        if let Some(open_cells) = open_cells.filter(|cells| *cells != [0; 4]) {
            let (band, cell) = choose(simd, &board, open_cells);
            pending.push(guess(simd, &mut board, band, cell));
            continue;
        }
        let is_solved = open_cells.is_some();
        if is_solved && results.add_solution(index, |solution| write_digits(board, solution)) {
            return;
        }
        let Some(next) = pending.pop() else { return };
        dead_ends += u32::from(!is_solved);
        if dead_ends > MOST_DEAD_ENDS {
            return results.give_up(index, search.budget.timeout);
        }
        board = next;
    }
}
