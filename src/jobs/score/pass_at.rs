//! The chance that one of k answers solves a puzzle.

use std::collections::BTreeMap;

/// For the number of each puzzle: how many answers it has, and how many of them solve it.
#[derive(Debug, Default)]
pub(super) struct Tries(BTreeMap<usize, (u32, u32)>);

impl Tries {
    /// `is_solved` is `None` for a puzzle without any answer.
    pub fn add(&mut self, puzzle: usize, is_solved: Option<bool>) {
        let (answers, solved) = self.0.entry(puzzle).or_default();
        *answers += u32::from(is_solved.is_some());
        *solved += u32::from(is_solved == Some(true));
    }

    /// The unbiased estimate, as a mean over the puzzles. One without answers counts as never solved.
    /// The error is a puzzle with too few answers for an estimate, and how many it has.
    pub fn pass_at(&self, k: u32) -> Result<f64, (usize, u32)> {
        let mut sum = 0.0;
        for (&puzzle, &(answers, solved)) in self.0.iter().filter(|(_, (answers, _))| *answers > 0) {
            if answers < k {
                return Err((puzzle, answers));
            }
            // The chance that k answers, drawn without putting back, are all wrong.
            let wrong = answers - solved;
            let each_draw =
                (0..k).map(|drawn| f64::from(wrong.saturating_sub(drawn)) / f64::from(answers - drawn));
            sum += 1.0 - each_draw.product::<f64>();
        }
        Ok(sum / self.0.len() as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_the_share_of_all_draws_with_a_right_answer() {
        let mut tries = Tries::default();
        (0..5).for_each(|number| tries.add(0, Some(number < 2)));
        tries.add(1, None);
        // Of the ten pairs, three are of two wrong answers.
        assert!((tries.pass_at(2).unwrap() - 0.7 / 2.0).abs() < 1e-12);
        assert_eq!([tries.pass_at(4), tries.pass_at(6)], [Ok(0.5), Err((0, 5))]);
    }
}
