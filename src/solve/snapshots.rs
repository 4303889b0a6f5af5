//! The untried branches of the lane solver.
//!
//! Copying one lane out of the board takes 81 narrow loads. Copying the whole board takes 81 wide ones
//! and serves every lane that branches in that step, so branches point into shared snapshots.

use super::deduce::{Board, LANES};

/// A lane of a snapshot, with the candidates of one cell replaced.
#[derive(Clone, Copy)]
pub(super) struct Branch {
    pub snapshot: usize,
    pub lane: u8,
    pub cell: u8,
    pub candidates: u16,
}

struct Snapshot {
    /// How many branches point into it.
    users: u32,
    board: Box<Board>,
}

#[derive(Default)]
pub(super) struct Snapshots {
    all: Vec<Snapshot>,
    /// The one freed last is used first, while it is still in the cache.
    free: Vec<usize>,
}

impl Snapshots {
    #[inline(always)]
    pub fn save(&mut self, board: &Board, branches: u32) -> usize {
        let Some(number) = self.free.pop() else {
            self.all.push(Snapshot { users: branches, board: Box::new(*board) });
            return self.all.len() - 1;
        };
        self.all[number].users = branches;
        *self.all[number].board = *board;
        number
    }

    #[inline(always)]
    pub fn release(&mut self, branch: Branch) {
        self.all[branch.snapshot].users -= 1;
        if self.all[branch.snapshot].users == 0 {
            self.free.push(branch.snapshot);
        }
    }

    /// Puts a branch into a lane of the board, and releases it.
    #[inline(always)]
    pub fn restore(&mut self, branch: Branch, board: &mut Board, lane: usize) {
        let (from, to) = (usize::from(branch.lane) % LANES, lane % LANES);
        for (masks, saved) in board.0.iter_mut().zip(&self.all[branch.snapshot].board.0) {
            masks[to] = saved[from];
        }
        board.0[usize::from(branch.cell)][to] = branch.candidates;
        self.release(branch);
    }
}
