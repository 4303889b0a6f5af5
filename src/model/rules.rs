//! Rules as data: houses, which are tables of cells, and constraints.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use super::{Constraint, Placed, Rule, Shape, Unit};
use crate::error::{Error, Result};
#[cfg(feature = "files")]
use crate::message::{Setting, message};

/// What a grid must obey: the rows, columns and boxes of a shape, and any further [`Rule`]s.
/// [`builder`](Self::builder) also takes [`Constraint`]s and regions.
///
/// ```
/// use ninefold::{Expect, Grid, Rule, Rules};
/// let grid: Grid = "1... .... .... ...1".parse()?;
/// let rules = Rules::classic(grid.shape()).with(Rule::Diagonal)?;
/// let verdict = ninefold::check(&grid.with_rules(&rules)?, Expect::Consistent)?;
/// assert_eq!(verdict.violations()[0].to_string(), "diagonal 1 has 1 twice, at r1c1 and r4c4");
/// # Ok::<(), ninefold::Error>(())
/// ```
#[derive(Clone)]
pub struct Rules(Arc<RuleTables>);

/// What [`Rules`] are built from. Building sorts it, so that equal rules have equal definitions.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Definition {
    pub shape: Shape,
    /// Regions that replace the shape's boxes. There may be fewer regions than boxes, or none.
    pub regions: Option<Vec<Vec<u16>>>,
    pub named: Vec<Rule>,
    /// The constraints that were given one by one, as opposed to those that a named rule adds.
    pub own: Vec<Placed>,
}

struct RuleTables {
    definition: Definition,
    is_classic: bool,
    /// The rows, then the columns, then the boxes, then any others.
    houses: Vec<House>,
    /// The positions of each house's cells, house after house.
    house_cells: Vec<u16>,
    of_named_rules: Vec<Placed>,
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

impl Definition {
    pub(super) fn classic(shape: Shape) -> Self {
        Self { shape, regions: (!shape.has_boxes()).then(Vec::new), named: Vec::new(), own: Vec::new() }
    }
}

fn usual_boxes(shape: Shape) -> Vec<Vec<u16>> {
    let cells = |unit: Unit| unit.positions(shape).map(|position| position as u16).collect();
    shape.units().skip(2 * shape.side()).map(cells).collect()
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
        self.0.definition.shape
    }

    pub(crate) fn with_all(&self, rules: &[Rule]) -> Result<Self> {
        if rules.is_empty() {
            return Ok(self.clone());
        }
        let mut definition = self.definition().clone();
        definition.named.extend(rules);
        Self::define(definition)
    }

    /// These rules and those of another puzzle.
    #[cfg(feature = "files")]
    pub(crate) fn with_those_of(&self, other: &Self) -> Result<Self> {
        let (ours, mut both) = (self.definition(), other.definition().clone());
        ours.shape.require(both.shape)?;
        if ours.regions.is_some() && both.regions.is_some() && ours.regions != both.regions {
            return Err(Error::invalid(message!(
                "the puzzle has other regions than ",
                Setting::Rules,
                " gives"
            )));
        }
        both.regions = both.regions.or_else(|| ours.regions.clone());
        both.named.extend(&ours.named);
        both.own.extend_from_slice(&ours.own);
        Self::define(both)
    }

    pub(super) fn define(mut definition: Definition) -> Result<Self> {
        let shape = definition.shape;
        definition.named.sort();
        definition.named.dedup();
        definition.own.sort_unstable();
        definition.own.dedup();
        if definition.regions.as_ref().is_some_and(|regions| *regions == usual_boxes(shape)) {
            definition.regions = Definition::classic(shape).regions;
        }
        let classic = Self::shared_classic(shape);
        if definition == *classic.definition() {
            return Ok(classic.clone());
        }
        let mut tables = RuleTables::of_units(definition);
        let boxes = tables.house_cells[2 * shape.cell_count()..].to_vec();
        for &rule in &tables.definition.named {
            for (index, cells) in rule.houses(shape, &boxes)?.into_iter().enumerate() {
                tables.houses.push(House::Extra { rule, number: index + 1 });
                tables.house_cells.extend(cells);
            }
            tables.of_named_rules.extend(rule.constraints(shape));
        }
        let rules = Self(Arc::new(tables));
        let needs_boxes =
            |placed: &&Placed| matches!(placed.constraint, Constraint::RegionSum | Constraint::BoxIndexer);
        for Placed { constraint, cells } in rules.definition().own.iter().filter(needs_boxes) {
            if let Some(&position) = cells.iter().find(|&&position| rules.box_of(position).is_none()) {
                let (name, cell) = (constraint.name(), shape.cell(position.into()));
                return Err(Error::invalid(format_args!(
                    "the {name} rule needs boxes, and {cell} is in none"
                )));
            }
        }
        Ok(rules)
    }

    /// The classic rules of a shape, which are built on first use and then kept.
    pub(crate) fn shared_classic(shape: Shape) -> &'static Self {
        const BOX_LENGTHS: usize = Shape::MAX_SIDE / 2 + 1;
        type ByBoxWidth = Box<[OnceLock<Rules>]>;
        static BY_BOX_HEIGHT: [OnceLock<ByBoxWidth>; BOX_LENGTHS] = [const { OnceLock::new() }; BOX_LENGTHS];

        let new_slots = || (0..BOX_LENGTHS).map(|_| OnceLock::new()).collect();
        let by_box_width = BY_BOX_HEIGHT[shape.box_rows()].get_or_init(new_slots);
        by_box_width[shape.box_columns()]
            .get_or_init(|| Self(Arc::new(RuleTables::of_units(Definition::classic(shape)))))
    }

    /// Whether there is nothing but rows, columns and boxes.
    pub(crate) fn is_classic(&self) -> bool {
        self.0.is_classic
    }

    /// Whether they are other than those that a bare grid of this shape gets. At a prime side, those have no boxes.
    pub(crate) fn are_stated(&self) -> bool {
        self != Self::shared_classic(self.shape())
    }

    pub(crate) fn definition(&self) -> &Definition {
        &self.0.definition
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

    pub(crate) fn constraints(&self) -> impl Iterator<Item = &Placed> {
        self.0.of_named_rules.iter().chain(&self.definition().own)
    }

    /// The cells of each box, or of each region in their place.
    pub(crate) fn boxes(&self) -> impl Iterator<Item = &[u16]> {
        let side = self.shape().side();
        self.house_cells().skip(2 * side).take(self.definition().regions.as_ref().map_or(side, Vec::len))
    }

    pub(crate) fn box_of(&self, position: u16) -> Option<&[u16]> {
        self.boxes().find(|cells| cells.contains(&position))
    }

    /// The pieces into which the borders of the boxes cut a line.
    pub(crate) fn pieces_of<'a>(&'a self, line: &'a [u16]) -> impl Iterator<Item = &'a [u16]> {
        line.chunk_by(|&first, second| self.box_of(first).is_some_and(|cells| cells.contains(second)))
    }

    /// For the cell of an indexer: the house that its digit points into, and the digit that must stand there.
    pub(crate) fn indexed_by(&self, indexer: Constraint, position: u16) -> (&[u16], u8) {
        let (side, at) = (self.shape().side(), usize::from(position));
        let house = match indexer {
            Constraint::RowIndexer => self.cells_of(side + at % side),
            Constraint::ColumnIndexer => self.cells_of(at / side),
            _ => self.box_of(position).unwrap_or_default(),
        };
        (house, house.partition_point(|&other| other < position) as u8 + 1)
    }
}

impl RuleTables {
    /// The tables of the rows, columns and boxes. The houses and constraints of named rules are not yet added.
    fn of_units(definition: Definition) -> Self {
        let shape = definition.shape;
        let mut house_cells = Vec::with_capacity(3 * shape.cell_count());
        let usual_count = if definition.regions.is_some() { 2 * shape.side() } else { shape.unit_count() };
        for unit in shape.units().take(usual_count) {
            unit.positions(shape).for_each(|position| house_cells.push(position as u16));
        }
        house_cells.extend(definition.regions.iter().flatten().flatten());
        Self {
            is_classic: definition.regions.is_none()
                && definition.named.is_empty()
                && definition.own.is_empty(),
            houses: shape.units().take(house_cells.len() / shape.side()).map(House::Unit).collect(),
            house_cells,
            of_named_rules: Vec::new(),
            definition,
        }
    }
}

impl PartialEq for Rules {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.definition() == other.definition()
    }
}

impl Eq for Rules {}

impl Hash for Rules {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.definition().hash(state);
    }
}

impl fmt::Debug for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.definition().fmt(f)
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
