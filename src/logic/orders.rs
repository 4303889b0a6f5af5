//! The orders in which techniques are tried. The first that finds a step wins, whatever its rating.

use super::chains::{self, Family, Guide};
use super::{
    Difficulty, Position, Step, aligned, bug, fish, intersections, singles, subsets, unique_loops, wings,
};

type Find = fn(&Position) -> Option<Step>;

/// For the four words of [`Difficulty`], on grids of any side.
const BY_DIFFICULTY: [(Difficulty, Find); 7] = [
    (Difficulty::Easy, singles::naked),
    // Backwards, so that boxes come first, where people look first.
    (Difficulty::Easy, |position| singles::hidden(position, position.all_units().rev())),
    (Difficulty::Medium, intersections::locked_candidates),
    (Difficulty::Hard, |position| subsets::naked(position, 2, position.all_units(), Some)),
    (Difficulty::Hard, |position| subsets::hidden(position, 2, position.all_units(), Some)),
    (Difficulty::Hard, |position| subsets::naked(position, 3, position.all_units(), Some)),
    (Difficulty::Hard, |position| subsets::hidden(position, 3, position.all_units(), Some)),
];

#[derive(Clone, Copy)]
enum Row {
    Pattern(Find),
    Chains(Family),
}

/// The order of Sudoku Explainer, for 9×9 puzzles with one solution. Each row has its lowest rating, in tenths.
const SCALE: [(u8, Row); 31] = [
    (10, Row::Pattern(singles::last_empty_cell)),
    (12, Row::Pattern(|position| singles::hidden(position, position.units_by_scale()))),
    (17, Row::Pattern(intersections::direct)),
    (20, Row::Pattern(|position| subsets::direct(position, 2))),
    (23, Row::Pattern(singles::naked)),
    (25, Row::Pattern(|position| subsets::direct(position, 3))),
    (26, Row::Pattern(|position| intersections::pointing_or_claiming(position, Some))),
    (30, Row::Pattern(|position| subsets::naked(position, 2, position.units_by_scale(), Some))),
    (32, Row::Pattern(|position| fish::fish(position, 2, Some))),
    (34, Row::Pattern(|position| subsets::hidden(position, 2, position.units_by_scale(), Some))),
    (36, Row::Pattern(|position| subsets::naked(position, 3, position.units_by_scale(), Some))),
    (38, Row::Pattern(|position| fish::fish(position, 3, Some))),
    (40, Row::Pattern(|position| subsets::hidden(position, 3, position.units_by_scale(), Some))),
    (42, Row::Pattern(|position| wings::wing(position, 2))),
    (44, Row::Pattern(|position| wings::wing(position, 3))),
    (45, Row::Pattern(unique_loops::unique_loop)),
    (50, Row::Pattern(|position| subsets::naked(position, 4, position.units_by_scale(), Some))),
    (52, Row::Pattern(|position| fish::fish(position, 4, Some))),
    (54, Row::Pattern(|position| subsets::hidden(position, 4, position.units_by_scale(), Some))),
    (56, Row::Pattern(bug::bug)),
    (62, Row::Pattern(|position| aligned::exclusion(position, 2))),
    (65, Row::Chains(Family::Simple)),
    (75, Row::Pattern(|position| aligned::exclusion(position, 3))),
    (75, Row::Chains(Family::Nishio)),
    (80, Row::Chains(Family::Multiple)),
    (85, Row::Chains(Family::Dynamic(0))),
    (90, Row::Chains(Family::Dynamic(1))),
    (95, Row::Chains(Family::Dynamic(2))),
    (100, Row::Chains(Family::Dynamic(3))),
    (105, Row::Chains(Family::Dynamic(4))),
    (110, Row::Chains(Family::Dynamic(5))),
];

pub(super) fn by_difficulty(position: &Position, hardest: Difficulty) -> Option<Step> {
    let mut allowed = BY_DIFFICULTY.iter().take_while(|(difficulty, _)| *difficulty <= hardest);
    allowed.find_map(|(_, find)| find(position))
}

/// It tries only the rows whose lowest rating is in `tenths`.
pub(super) fn by_scale(
    position: &Position,
    tenths: std::ops::RangeInclusive<u8>,
    guide: &Guide<'_>,
) -> Option<Step> {
    let mut rows = SCALE.iter().filter(|(lowest, _)| tenths.contains(lowest));
    rows.find_map(|(_, row)| match row {
        Row::Pattern(find) => find(position),
        Row::Chains(family) => chains::best(position, *family, guide),
    })
}
