//! All that a variant adds to the classic rules, drawn and in words.

use indexmap::IndexMap;

use super::Picture;
use super::area::{RowColumn, parts, spot_of};
use super::figure::{Figure, point};
use super::looks::{Look, Sign};
use super::signs::{Easel, Instance, Layer};
use crate::model::{Constraint, House, Placed, Puzzles};
use crate::words::Named;

const CAGES_IN_PARTS: &str = "Parts of cages that have the same letter are one cage.";

/// One sentence about a puzzle's rules.
pub(crate) struct LegendEntry {
    /// Its name in JSON.
    #[cfg_attr(not(feature = "server"), expect(dead_code, reason = "only the service sends it"))]
    pub rule: &'static str,
    pub sentence: String,
    /// The positions of the cells that it is about, in order.
    pub cells: Vec<u16>,
    /// How it looks, in a picture of three cells by one.
    pub sample: Option<Picture>,
}

pub(crate) struct RuleDrawing {
    /// What lies under the lines and the digits of the grid.
    pub under: Picture,
    pub over: Picture,
    /// How far `over` reaches beyond the grid, in cells.
    pub margin: f32,
    pub legend: Vec<LegendEntry>,
}

struct RuleSheet {
    side: usize,
    easel: Easel,
    /// By sentence, each with its pattern.
    legend: IndexMap<String, (LegendEntry, usize)>,
    /// The families of signs that are in use, and the number of rules in each.
    families: Vec<(Sign, usize)>,
}

impl RuleSheet {
    fn spots(&self, positions: &[u16]) -> Vec<RowColumn> {
        positions.iter().map(|&position| spot_of(position, self.side)).collect()
    }

    fn add(&mut self, rule: &'static str, look: &Look, positions: &[u16], numbers: &[u32]) {
        let cells = &self.spots(positions);
        let (entry, pattern) = self.legend.entry(look.sentence.clone()).or_insert_with(|| {
            let pattern = next_pattern(&mut self.families, look.sign.family());
            let sentence = look.sentence.clone();
            (LegendEntry { rule, sentence, cells: Vec::new(), sample: sample(look, pattern) }, pattern)
        });
        entry.cells.extend(positions);
        self.easel.draw(&Instance { look, pattern: *pattern, cells, numbers });
        if look.sign == Sign::Cage && parts(cells).len() > 1 {
            self.add(rule, &Look::in_words(CAGES_IN_PARTS), positions, &[]);
        }
    }
}

fn next_pattern(families: &mut Vec<(Sign, usize)>, family: Sign) -> usize {
    let Some((_, count)) = families.iter_mut().find(|(known, _)| *known == family) else {
        families.push((family, 1));
        return 0;
    };
    *count += 1;
    *count - 1
}

fn sample(look: &Look, pattern: usize) -> Option<Picture> {
    let cells = Vec::from_iter((0..look.sign.sample_length()).map(|column| (0, column)));
    let mut easel = cells.first().map(|_| Easel::default())?;
    let numbers: &[u32] = if look.sign == Sign::Arrow { &[1] } else { &[] };
    easel.draw(&Instance { look, pattern, cells: &cells, numbers });
    Some(Picture {
        size: point(3.0, 1.0),
        figures: easel.finish().into_iter().map(|(_, figure)| figure).collect(),
    })
}

impl RuleDrawing {
    pub fn of(puzzle: Puzzles<'_>) -> Self {
        let (rules, side) = (puzzle.rules, puzzle.shape().side());
        let mut all =
            RuleSheet { side, easel: Easel::default(), legend: IndexMap::new(), families: Vec::new() };
        let definition = rules.definition();
        let regions = definition.regions.as_ref().map(|regions| match regions.is_empty() {
            true => ("no-boxes", "There are no boxes."),
            false => ("jigsaw", "Regions: no digit repeats within thick borders."),
        });
        let marks =
            puzzle.pencil_marks.map(|_| ("candidates", "Pencil marks: a cell holds one of its candidates."));
        for (rule, sentence) in regions.into_iter().chain(marks) {
            all.add(rule, &Look::in_words(sentence), &[], &[]);
        }
        for &named in &definition.named {
            let look = Look::of_named(named);
            let is_its =
                |(house, _): &(&House, _)| matches!(house, House::Extra { rule, .. } if *rule == named);
            match look.sign {
                Sign::None => all.add(named.name(), &look, &[], &[]),
                _ => rules
                    .houses()
                    .iter()
                    .zip(rules.house_cells())
                    .filter(is_its)
                    .for_each(|(_, cells)| all.add(named.name(), &look, cells, &[])),
            }
        }
        for Placed { constraint, cells } in &definition.own {
            let is_domino = || cells.len() == 2 && parts(&all.spots(cells)).iter().map(Vec::len).eq([2]);
            let look = match constraint {
                // Such sums often overlap, and a number on the edge is then clearer than a cage.
                Constraint::Sum(_) if is_domino() => Look::of_sum_of_two(),
                _ => Look::of(*constraint),
            };
            all.add(constraint.name(), &look, cells, &constraint.numbers());
        }

        let mut legend = Vec::from_iter(all.legend.into_values().map(|(entry, _)| entry));
        for entry in &mut legend {
            entry.cells.sort_unstable();
            entry.cells.dedup();
        }
        let margin = if all.easel.has_outside_clues() { 0.9 } else { 0.0 };
        let (over, under) = all.easel.finish().into_iter().partition(|(layer, _)| *layer == Layer::Signs);
        let picture = |figures: Vec<(Layer, Figure)>| Picture {
            size: point(side as f32, side as f32),
            figures: figures.into_iter().map(|(_, figure)| figure).collect(),
        };
        Self { under: picture(under), over: picture(over), margin, legend }
    }
}
