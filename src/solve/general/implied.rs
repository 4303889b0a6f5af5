//! What follows from several rules together, which no propagator of a single one would see.

use super::parts::{Equation, Relation, RuleParts, times};
use crate::model::Rules;

/// Rules with more houses or equations than this get nothing implied, which would take too long to find.
pub(super) const MOST_PARTS: usize = 400;
/// A longer sum over several houses is too loose to strike anything.
const MOST_TERMS: usize = 8;

/// Sets of cells that hold each digit equally often: every house, and every run of rows, of columns, and two
/// boxes that touch.
fn areas(rules: &Rules, houses: &[&[u16]]) -> Vec<Vec<u16>> {
    let side = rules.shape().side();
    let mut areas: Vec<Vec<u16>> = houses.iter().map(|cells| cells.to_vec()).collect();
    for lines in [&houses[..side], &houses[side..2 * side]] {
        for length in 2..=side {
            areas.extend(lines.windows(length).map(<[&[u16]]>::concat));
        }
    }
    let boxes: Vec<&[u16]> = rules.boxes().collect();
    let mut box_of = vec![usize::MAX; side * side];
    for (at, cells) in boxes.iter().enumerate() {
        cells.iter().for_each(|&cell| box_of[usize::from(cell)] = at);
    }
    let across = (0..side * side).filter(|cell| cell % side > 0).map(|cell| (cell - 1, cell));
    let mut touching: Vec<[usize; 2]> = across
        .chain((side..side * side).map(|cell| (cell - side, cell)))
        .map(|(a, b)| [box_of[a].min(box_of[b]), box_of[a].max(box_of[b])])
        .filter(|&[first, second]| first != second && second != usize::MAX)
        .collect();
    touching.sort_unstable();
    touching.dedup();
    areas.extend(touching.iter().map(|pair| pair.map(|at| boxes[at]).concat()));
    areas
}

/// What the known total of an area leaves over, once the equations that cover most of it are taken away.
pub(super) fn equations(rules: &Rules, houses: &[&[u16]], parts: &RuleParts<'_>) -> Vec<Equation> {
    let side = rules.shape().side();
    let mut known = parts.equations.clone();
    for &(cells, relation) in &parts.pairs {
        if let Relation::Total(total) = relation {
            known.push(Equation::new(times(&cells, 1), total as i32));
        }
    }
    if known.is_empty() || known.len().max(houses.len()) > MOST_PARTS {
        return Vec::new();
    }
    let house_total = (side * (side + 1) / 2) as i32;
    let mut found = Vec::new();
    for area in areas(rules, houses) {
        let mut factors = vec![0; rules.shape().cell_count()];
        area.iter().for_each(|&cell| factors[usize::from(cell)] = 1);
        let mut total = house_total * (area.len() / side) as i32;
        let mut is_reduced = false;
        while let Some((equation, sign)) = best_to_take_away(&known, &factors) {
            equation.terms.iter().for_each(|&(cell, factor)| factors[usize::from(cell)] -= sign * factor);
            total -= sign * equation.total;
            is_reduced = true;
        }
        let terms = (0..).zip(factors).filter(|&(_, factor)| factor != 0);
        let most_terms = if area.len() == side { side } else { MOST_TERMS };
        if is_reduced && terms.clone().count() <= most_terms {
            found.push(Equation::new(terms, total));
        }
    }
    found.sort_unstable();
    found.dedup();
    found.retain(|equation| !known.contains(equation));
    found
}

/// The equation that makes a sum the shortest, and whether to subtract it (1) or to add it (-1).
fn best_to_take_away<'a>(known: &'a [Equation], factors: &[i32]) -> Option<(&'a Equation, i32)> {
    let (mut best, mut best_saving) = (None, 1);
    for equation in known {
        let (mut by_subtracting, mut by_adding) = (0, 0);
        for &(cell, factor) in &equation.terms {
            let before = factors[usize::from(cell)];
            by_subtracting += before.abs() - (before - factor).abs();
            by_adding += before.abs() - (before + factor).abs();
        }
        if by_subtracting.max(by_adding) >= best_saving {
            best_saving = by_subtracting.max(by_adding);
            best = Some((equation, if by_adding == best_saving { -1 } else { 1 }));
        }
    }
    best
}

/// Some cells, as a list and as a flag for each cell of the grid.
struct Area {
    cells: Vec<u16>,
    is_inside: Vec<bool>,
}

impl Area {
    fn new(rules: &Rules, cells: Vec<u16>) -> Self {
        let mut is_inside = vec![false; rules.shape().cell_count()];
        cells.iter().for_each(|&cell| is_inside[usize::from(cell)] = true);
        Self { cells, is_inside }
    }

    fn has(&self, cell: u16) -> bool {
        self.is_inside[usize::from(cell)]
    }

    fn outside(&self, other: &Self) -> impl Iterator<Item = u16> {
        self.cells.iter().copied().filter(|&cell| !other.has(cell))
    }
}

/// The law of leftovers: where two areas of one size overlap, what each has outside the other holds the same
/// digits. Each result has the cells of one leftover, and then those of the other.
pub(super) fn leftovers(rules: &Rules, houses: &[&[u16]]) -> Vec<Vec<u16>> {
    let side = rules.shape().side();
    if houses.len() > MOST_PARTS {
        return Vec::new();
    }
    let houses: Vec<Area> = houses.iter().map(|cells| Area::new(rules, cells.to_vec())).collect();
    let mut found = Vec::new();
    let mut add = |first: &Area, second: &Area, most_cells: usize| {
        if (1..=most_cells).contains(&first.outside(second).count()) {
            found.push(Vec::from_iter(first.outside(second).chain(second.outside(first))));
        }
    };
    for (at, first) in houses.iter().enumerate().skip(2 * side) {
        houses[..at].iter().for_each(|second| add(first, second, side - 2));
    }
    if rules.definition().regions.is_some() {
        let mut boxes: Vec<&[u16]> = rules.boxes().collect();
        for lines in [&houses[..side], &houses[side..2 * side]] {
            for lines in (1..side).flat_map(|length| lines.windows(length)) {
                let band =
                    Area::new(rules, lines.iter().flat_map(|line| line.cells.iter().copied()).collect());
                boxes.sort_by_cached_key(|cells| cells.iter().filter(|&&cell| !band.has(cell)).count());
                if let Some(nearest) = boxes.get(..lines.len()) {
                    add(&band, &Area::new(rules, nearest.concat()), side - 1);
                }
            }
        }
    }
    found.sort_unstable();
    found.dedup();
    found
}
