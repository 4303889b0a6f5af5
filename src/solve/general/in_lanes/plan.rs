//! A network as a list of steps, each of which works on all lanes at once.

use super::bits::{DigitTotals, Unions};
use crate::model::{Shape, all_digits};
use crate::solve::general::network::{BitRows, Network, Propagator, Support};
use crate::solve::general::parts::Cases;
use crate::solve::general::sets::sets_adding_up;
use crate::solve::general::sums::{Sum, exact_quotient};

/// A lane has a bit for each digit.
pub(super) const MOST_DIGITS: usize = 16;
/// With more sets of digits than this, the bounds of a sum are much quicker than its sets.
const MOST_SETS: usize = 40;

pub(super) enum LaneStep<'a> {
    House(&'a [u16]),
    Sets(DigitSets<'a>),
    Sum(&'a Sum),
    SameDigits(&'a [u16]),
    Cases(&'a Cases),
    Skyscraper(&'a [u16], usize),
}

/// Cells that all differ, and whose digits must be one of some sets.
pub(super) struct DigitSets<'a> {
    pub cells: &'a [u16],
    pub sets: Vec<u16>,
    /// The other cells that differ from two or more of the cells. Each comes after a bit for every cell that it may
    /// equal, by which they are sorted.
    pub around: Vec<(u16, u16)>,
}

/// The candidates of one cell limit those of another.
#[derive(Clone, Copy)]
pub(super) struct CellLink {
    pub from: u16,
    pub to: u16,
    pub table: usize,
}

pub(in crate::solve) struct LanePlan<'a> {
    pub(super) network: &'a Network<'a>,
    /// The rows, columns and boxes are those of a classic 9×9 grid, and are left to its kernel.
    pub(super) has_classic_units: bool,
    /// Each cell with those that differ from it without sharing a house.
    pub(super) other_peers: Vec<(u16, Vec<u16>)>,
    pub(super) links: Vec<CellLink>,
    pub(super) tables: Vec<Unions>,
    /// Each with the index of its propagator.
    pub(super) steps: Vec<(usize, LaneStep<'a>)>,
    pub(super) digit_totals: DigitTotals,
}

impl<'a> LanePlan<'a> {
    /// `None` if the digits or the sums do not fit into lanes.
    pub fn new(network: &'a Network<'a>) -> Option<Self> {
        let (rules, side) = (network.rules, network.rules.shape().side());
        if side > MOST_DIGITS {
            return None;
        }
        let table_of = |support: &Support| Unions::new(side, |digit| support.of(1 << digit) as u16);
        let mut plan = Self {
            network,
            has_classic_units: rules.shape() == Shape::CLASSIC && rules.definition().regions.is_none(),
            other_peers: other_peers(network),
            links: Vec::new(),
            tables: network.supports.iter().map(table_of).collect(),
            steps: Vec::new(),
            digit_totals: DigitTotals::new(side, |digit| digit as u16 + 1),
        };
        for from in 0..rules.shape().cell_count() as u16 {
            plan.links.extend(network.related_to(from).iter().map(|&(_, to, table)| CellLink {
                from,
                to,
                table: table.into(),
            }));
        }
        plan.links.sort_by_key(|link| (link.from, link.table));
        for (index, propagator) in network.propagators.iter().enumerate() {
            let step = match propagator {
                Propagator::House(_) if plan.has_classic_units && index < 27 => continue,
                Propagator::House(cells) => LaneStep::House(cells),
                Propagator::Sum(sum) if sum.cells.len() == 2 && sum.groups.len() == 2 => {
                    plan.link_terms(sum);
                    continue;
                }
                Propagator::Sum(sum) => step_of_sum(network, sum)?,
                Propagator::Run(cells) => {
                    let runs = (0..=side - cells.len()).map(|start| all_digits(cells.len()) << start);
                    LaneStep::Sets(DigitSets::new(network, cells, runs))
                }
                Propagator::SameDigits(cells) if plan.has_classic_units && is_box_and_line(cells) => continue,
                Propagator::SameDigits(cells) => LaneStep::SameDigits(cells),
                Propagator::Cases(cases) => LaneStep::Cases(cases),
                Propagator::Skyscraper(cells, seen) => LaneStep::Skyscraper(cells, *seen),
                Propagator::Checked(_) => return None,
            };
            plan.steps.push((index, step));
        }
        Some(plan)
    }

    /// For a sum of two terms.
    fn link_terms(&mut self, sum: &Sum) {
        let side = self.network.rules.shape().side();
        for (own, other) in [(0, 1), (1, 0)] {
            let (from, to) = (sum.cells[own], sum.cells[other]);
            let allowed = |digit: usize| {
                let rest = sum.total - sum.groups[own].factor * (digit as i32 + 1);
                let partner = exact_quotient(rest, sum.groups[other].factor)
                    .filter(|it| (1..=side as i32).contains(it));
                partner.map_or(0, |partner| 1 << (partner - 1))
                    & !(u16::from(self.network.peers.has(from, to)) << digit)
            };
            self.links.push(CellLink { from, to, table: self.tables.len() });
            self.tables.push(Unions::new(side, allowed));
        }
    }
}

fn step_of_sum<'a>(network: &Network<'_>, sum: &'a Sum) -> Option<LaneStep<'a>> {
    let side = network.rules.shape().side();
    if let [group] = &sum.groups[..] {
        let total = exact_quotient(sum.total, group.factor);
        let sets = total.map_or(&[][..], |total| sets_adding_up(side, sum.cells.len(), total));
        let sets = sets.iter().copied().filter(|&set| set <= all_digits(side));
        if sum.cells.len() <= side && sets.clone().nth(MOST_SETS).is_none() {
            return Some(LaneStep::Sets(DigitSets::new(network, &sum.cells, sets)));
        }
    }
    let factors: u64 = sum
        .groups
        .iter()
        .map(|group| group.cells.len() as u64 * u64::from(group.factor.unsigned_abs()))
        .sum();
    let largest = factors * (side as u64 + 1) + u64::from(sum.total.unsigned_abs());
    (largest <= i16::MAX as u64).then_some(LaneStep::Sum(sum))
}

impl<'a> DigitSets<'a> {
    fn new(network: &Network<'_>, cells: &'a [u16], sets: impl Iterator<Item = u32>) -> Self {
        let mut may_equal = vec![all_digits(cells.len()) as u16; network.rules.shape().cell_count()];
        for (at, &cell) in cells.iter().enumerate() {
            network.peers.columns_of(cell).for_each(|peer| may_equal[usize::from(peer)] &= !(1 << at));
        }
        let sees_two = |&(bits, other): &(u16, u16)| {
            bits.count_ones() as usize + 2 <= cells.len() && !cells.contains(&other)
        };
        let mut around: Vec<(u16, u16)> = may_equal.into_iter().zip(0..).filter(sees_two).collect();
        around.sort_unstable();
        Self { cells, sets: sets.map(|set| set as u16).collect(), around }
    }
}

fn other_peers(network: &Network<'_>) -> Vec<(u16, Vec<u16>)> {
    let cell_count = network.rules.shape().cell_count();
    let mut in_a_house = BitRows::new(cell_count, cell_count);
    for propagator in &network.propagators {
        if let Propagator::House(cells) = propagator {
            in_a_house.connect(cells);
        }
    }
    let others_of = |cell: u16| {
        Vec::from_iter(network.peers.columns_of(cell).filter(|&peer| !in_a_house.has(cell, peer)))
    };
    (0..cell_count as u16)
        .map(|cell| (cell, others_of(cell)))
        .filter(|(_, others)| !others.is_empty())
        .collect()
}

/// Whether two leftovers are those of a classic box and a line that crosses it, which the classic kernel covers.
fn is_box_and_line(cells: &[u16]) -> bool {
    let share_a_unit = |cells: &[u16], kind: usize| {
        let unit = |&cell: &u16| Shape::CLASSIC.units_of(cell.into())[kind];
        cells.iter().all(|cell| unit(cell) == unit(&cells[0]))
    };
    cells.len() == 12
        && share_a_unit(&cells[..6], 2)
        && (share_a_unit(&cells[6..], 0) || share_a_unit(&cells[6..], 1))
}
