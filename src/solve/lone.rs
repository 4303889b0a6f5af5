//! Solves one classic puzzle with the whole vector, for when there are too few to fill the lanes.
//!
//! A word holds where one digit may go in one band: 27 bits, row after row. A vector holds two digits,
//! each as three bands and an unused word, so five vectors hold the puzzle.

use fearless_simd::{prelude::*, u8x32, u32x4, u32x8};

use super::{Budget, Searches};
use crate::simd::ones;

const BAND: u32 = 0o777_777_777;
/// The first cell of each row, and of each triad: three cells where a row meets a box.
const ROWS: u32 = 0o001_001_001;
const TRIADS: u32 = 0o111_111_111;
/// Guesses between two looks at the clock, and before a search counts as stalled.
const TICK: u32 = 1024;
const PATIENCE: u32 = 32 * TICK;

type Words = [[u32; 8]; 5];
type Board<S> = [u32x8<S>; 5];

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
fn settle<S: Simd>(simd: S, board: &mut Board<S>) -> Option<[u32; 4]> {
    let zero = u32x8::splat(simd, 0);
    let full = u32x8::from_fn(simd, |at| if at % 4 < 3 { BAND } else { 0 });
    loop {
        let (mut once, mut twice, mut placed, mut clash) = (zero, zero, zero, zero);
        let (before, mut alone) = (*board, [zero; 5]);
        for pair in 0..5 {
            let mut cells = board[pair];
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
        let (mut changes, mut least) = (zero, board[4].split().0.combine(board[4].split().0));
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
        // Guessing once the singles stop beats waiting for the full fixed point, but a solution must be one.
        let complete = twice.simd_eq(zero).all_true();
        if (if complete { changes } else { by_singles }).simd_eq(zero).all_true() {
            // With one candidate in every cell, only a repeat can leave a digit unplaced.
            let repeats = complete && !placed.simd_eq(full).all_true();
            return (!repeats).then(|| twice.split().0.into());
        }
    }
}

/// For each cell, its peers in its own band and in the others.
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
fn choose<S: Simd>(simd: S, board: &Board<S>, open: [u32; 4]) -> (usize, usize) {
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
        // Looking at just the first and the last such cell of a band mispredicts no branch.
        for cell in [fewest[band].trailing_zeros(), 31u32.wrapping_sub(fewest[band].leading_zeros())] {
            let cell = cell.min(26) as usize;
            let [near, far] = PEERS[cell];
            let crowd =
                (open[band] & near).count_ones() + (others & (u64::from(far) * 0x1_0000_0001)).count_ones();
            best = best.max(((crowd as usize + 1) << 7 | band << 5 | cell) * usize::from(fewest[band] != 0));
        }
    }
    (best >> 5 & 3, best & 31)
}

#[inline(always)]
pub(super) fn search<S: Simd>(
    simd: S,
    puzzle: &[u8],
    index: usize,
    budget: &Budget,
    searches: &mut Searches,
) {
    let mut words: Words = [[0; 8]; 5];
    for (band, cells) in puzzle.chunks(27).enumerate() {
        let mut homes = [0u32; 16];
        cells.iter().enumerate().for_each(|(cell, &clue)| homes[usize::from(clue) % 16] |= 1 << cell);
        (0..9).for_each(|digit| *word(&mut words, digit, band) = homes[0] | homes[digit + 1]);
    }
    let (position, barred) = searches.barred(index);
    ones(barred).for_each(|digit| *word(&mut words, digit, position / 27) &= !(1 << (position % 27)));

    let mut board: Board<S> = words.map(|pair| u32x8::from_slice(simd, &pair));
    let (mut pending, mut guesses, mut deadline) = (Vec::<Board<S>>::with_capacity(24), 0u32, None);
    loop {
        let open = settle(simd, &mut board);
        if let Some(open) = open.filter(|open| *open != [0; 4]) {
            guesses = guesses.wrapping_add(1);
            if guesses.is_multiple_of(TICK) {
                let deadline = deadline.get_or_insert_with(|| budget.start());
                if deadline.passed() {
                    return searches.time_out(index);
                }
                if guesses > PATIENCE && searches.stall(index, deadline.remaining()) {
                    return;
                }
            }
            let (band, cell) = choose(simd, &board, open);
            let target = u32x8::from_fn(simd, |at| u32::from(at % 4 == band) << cell);
            let mut rest = board;
            // The first digit that the cell allows is tried, and the others wait.
            let mut taken = u32x8::splat(simd, 0);
            for pair in 0..5 {
                let here = board[pair] & target & !taken;
                let guess = here & !u32x4::splat(simd, 0).combine(here.split().0);
                taken |= here | other_digit(here);
                rest[pair] ^= guess;
                board[pair] &= guess | !target;
            }
            pending.push(rest);
            continue;
        }
        let fill = |solution: &mut [u8]| {
            let mut words: Words = board.map(Into::into);
            for (digit, band) in (0..9).flat_map(|digit| (0..3).map(move |band| (digit, band))) {
                ones(*word(&mut words, digit, band))
                    .for_each(|cell| solution[27 * band + cell] = digit as u8 + 1);
            }
        };
        if open.is_some() && searches.record(index, fill) {
            return;
        }
        let Some(next) = pending.pop() else { return };
        board = next;
    }
}
