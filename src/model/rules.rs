//! Rules as data: houses, which are tables of cells, and constraints.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use super::{Rule, Shape, Unit};
use crate::error::Result;

/// What a grid must obey: the rows, columns and boxes of a shape, and any further [`Rule`]s.
///
/// ```
/// use ninefold::{Expect, Grid, Rule, Rules};
/// let grid: Grid = "1... .... .... ...1".parse()?;
/// let rules = Rules::classic(grid.shape()).with(Rule::Diagonal)?;
/// let verdict = ninefold::check(&grid.with_rules(&rules)?, Expect::Consistent)?;
/// assert_eq!(verdict.violations()[0].to_string(), "diagonal 1 has 1 twice, at r1c1 and r4c4");
/// # Ok::<(), ninefold::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Rules(Arc<Tables>);

#[derive(PartialEq, Eq)]
struct Tables {
    shape: Shape,
    /// Sorted, so that equal rules have equal tables.
    added: Vec<Rule>,
    /// The rows, then the columns, then the boxes, then any others.
    houses: Vec<House>,
    /// The positions of each house's cells, house after house.
    house_cells: Vec<u16>,
    constraints: Vec<Constraint>,
}

/// As many cells as there are digits, among which no digit may repeat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum House {
    Unit(Unit),
    /// One that a rule adds. `number` counts from 1 among that rule's.
    Extra {
        rule: Rule,
        number: usize,
    },
}

/// A rule about two cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Constraint {
    pub rule: Rule,
    pub relation: Relation,
    pub positions: [u16; 2],
}

/// What must hold between the digits of two cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    Different,
    /// They are not consecutive. It is only for cells that share a house, so they differ by 2 or more.
    NotConsecutive,
}

impl Relation {
    pub fn holds(self, first: u8, second: u8) -> bool {
        match self {
            Self::Different => first != second,
            Self::NotConsecutive => first.abs_diff(second) != 1,
        }
    }
}

impl Rules {
    /// No digit repeats in a row, a column or a box.
    pub fn classic(shape: Shape) -> Self {
        Self::shared_classic(shape).clone()
    }

    /// These rules and one more, which must fit the shape.
    pub fn with(&self, rule: Rule) -> Result<Self> {
        self.with_all(&[rule])
    }

    /// The side and the boxes.
    pub fn shape(&self) -> Shape {
        self.0.shape
    }

    pub(crate) fn with_all(&self, rules: &[Rule]) -> Result<Self> {
        if rules.is_empty() {
            return Ok(self.clone());
        }
        let mut added = [&self.0.added, rules].concat();
        added.sort();
        added.dedup();

        let mut tables = Tables::classic(self.shape());
        for &rule in &added {
            for (index, cells) in rule.houses(tables.shape)?.into_iter().enumerate() {
                tables.houses.push(House::Extra { rule, number: index + 1 });
                tables.house_cells.extend(cells);
            }
            tables.constraints.extend(rule.constraints(tables.shape));
        }
        Ok(Self(Arc::new(Tables { added, ..tables })))
    }

    /// The classic rules of a shape, which are built on first use and then kept.
    pub(crate) fn shared_classic(shape: Shape) -> &'static Self {
        const BOX_LENGTHS: usize = Shape::MAX_SIDE / 2 + 1;
        type ByBoxWidth = Box<[OnceLock<Rules>]>;
        static BY_BOX_HEIGHT: [OnceLock<ByBoxWidth>; BOX_LENGTHS] = [const { OnceLock::new() }; BOX_LENGTHS];

        let new_slots = || (0..BOX_LENGTHS).map(|_| OnceLock::new()).collect();
        let by_box_width = BY_BOX_HEIGHT[shape.box_rows()].get_or_init(new_slots);
        by_box_width[shape.box_columns()].get_or_init(|| Self(Arc::new(Tables::classic(shape))))
    }

    /// Whether there is nothing but rows, columns and boxes.
    pub(crate) fn is_classic(&self) -> bool {
        self.0.houses.len() == self.shape().unit_count() && self.0.constraints.is_empty()
    }

    pub(crate) fn houses(&self) -> &[House] {
        &self.0.houses
    }

    /// The positions of the cells of the house with this index.
    #[inline]
    pub(crate) fn cells_of(&self, house: usize) -> &[u16] {
        let side = self.shape().side();
        &self.0.house_cells[house * side..][..side]
    }

    /// The positions of the cells of every house, in order.
    #[inline]
    pub(crate) fn house_cells(&self) -> std::slice::ChunksExact<'_, u16> {
        self.0.house_cells.chunks_exact(self.shape().side())
    }

    pub(crate) fn constraints(&self) -> &[Constraint] {
        &self.0.constraints
    }
}

impl Tables {
    fn classic(shape: Shape) -> Self {
        let positions = shape.units().flat_map(|unit| unit.positions(shape));
        Self {
            shape,
            added: Vec::new(),
            houses: shape.units().map(House::Unit).collect(),
            house_cells: positions.map(|position| position as u16).collect(),
            constraints: Vec::new(),
        }
    }
}

impl Hash for Rules {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.shape.hash(state);
        self.0.added.hash(state);
    }
}

impl fmt::Debug for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rules").field("shape", &self.0.shape).field("added", &self.0.added).finish()
    }
}

impl House {
    /// The name of the thread that checks it, such as `row-1`.
    pub fn worker_name(self) -> String {
        self.to_string().replace(' ', "-")
    }
}

impl fmt::Display for House {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unit(unit) => unit.fmt(f),
            Self::Extra { rule, number } => write!(f, "{} {number}", rule.house_noun()),
        }
    }
}
