use super::*;
use crate::generate::layered::LayeredGrid;
use crate::testing::breaks_no_rule;
use crate::words::Named;

/// The broken units of `count` grids of one kind.
fn broken_in(shape: Shape, defect: Defect, first_cell: Option<u8>, count: usize) -> Vec<Vec<usize>> {
    let generator = Generator { first_cell, ..Generator::new(&Rules::classic(shape)).seed(1) };
    let (mut maker, mut rng) = (FaultMaker::new(&generator), Rng::with_seed(2));
    let broken = |_| {
        let mut valid = LayeredGrid::random(shape, &mut rng).cells();
        assert!(breaks_no_rule(&generator.rules, &valid));
        let found = valid[0];
        swap_digits(&mut valid, found, first_cell.unwrap_or(found));
        let grid = maker.grid_with(defect, &valid).unwrap();
        assert!(first_cell.is_none_or(|digit| grid[0] == digit));
        assert!(defect != Defect::Sum || has_right_sums(shape, &grid));
        broken_units(shape, &grid)
    };
    (0..count).map(broken).collect()
}

#[test]
fn the_grids_of_one_kind_go_through_all_its_sets_of_units() {
    for (defect, count) in
        [(Defect::Rows, 9), (Defect::Columns, 9), (Defect::Boxes, 15), (Defect::Mixed, 1215)]
    {
        let broken = broken_in(Shape::CLASSIC, defect, None, count + 20);
        let different = |grids: &[Vec<usize>]| HashSet::<&Vec<usize>>::from_iter(grids).len();
        assert_eq!((different(&broken[..count]), different(&broken)), (count, count), "{defect}");
    }
}

/// A checker of 4×4 grids is a set of units that it skips. All 4¹⁶ grids would be too many to try, but every unit
/// that is wrong has a wrong count of some digit, so it is enough to try the places of one digit.
#[test]
fn a_checker_that_passes_every_test_is_right() {
    let shape = Shape::new(4).unwrap();
    let bits = |units: &[usize]| units.iter().map(|unit| 1u16 << unit).sum::<u16>();
    let kinds = [Defect::Rows, Defect::Columns, Defect::Boxes, Defect::Mixed];
    let tests: Vec<u16> =
        kinds.iter().flat_map(|&kind| broken_in(shape, kind, None, 100)).map(|units| bits(&units)).collect();
    for places in 0..=u16::MAX {
        let count_in = |cells: &[u16]| cells.iter().filter(|&&cell| places >> cell & 1 == 1).count();
        let units = Rules::shared_classic(shape).house_cells().enumerate();
        let skipped =
            bits(&Vec::from_iter(units.filter(|(_, cells)| count_in(cells) != 1).map(|(unit, _)| unit)));
        assert!(skipped == 0 || tests.iter().any(|broken| broken & !skipped == 0), "{skipped:012b}");
    }
}

#[test]
fn every_kind_can_be_made_in_every_shape() {
    for (rows, columns) in [(2, 2), (2, 3), (3, 2), (3, 3), (2, 5), (5, 5), (6, 6)] {
        for (&defect, first_cell) in
            Defect::ALL.iter().flat_map(|defect| [(defect, None), (defect, Some(1)), (defect, Some(3))])
        {
            let broken = broken_in(Shape::with_boxes(rows, columns).unwrap(), defect, first_cell, 12);
            assert!(broken.iter().all(|units| units.is_empty() == (defect == Defect::None)));
        }
    }
}

#[test]
fn the_first_wrong_sums_catch_loops_that_are_off_by_one() {
    let broken = broken_in(Shape::CLASSIC, Defect::Sum, None, 5);
    assert_eq!([&broken[0], &broken[4]], [&[8, 17, 26], &[0, 9, 18]]);
}
