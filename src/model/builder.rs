//! Puts rules together, and refuses those that do not fit the grid.

use super::rules::Definition;
use super::{Constraint, Placed, Rule, Rules, Shape};
use crate::error::{Error, Result};

/// Makes the [`Rules`] of a variant.
///
/// ```
/// use ninefold::{Constraint, Expect, Grid, Rules};
/// let grid: Grid = "14.. .... .... ....".parse()?;
/// let rules = Rules::builder(grid.shape())
///     .constraint(Constraint::Killer(Some(3)), &[(1, 1), (1, 2)])?
///     .constraint(Constraint::Thermometer, &[(2, 1), (3, 1), (4, 1)])?
///     .build()?;
/// let verdict = ninefold::check(&grid.with_rules(&rules)?, Expect::Consistent)?;
/// assert_eq!(verdict.violations()[0].to_string(), "the cage adds up to 5, not 3");
/// # Ok::<(), ninefold::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct RulesBuilder {
    definition: Definition,
    /// Over all constraints.
    cell_count: usize,
}

impl Rules {
    /// Begins with the rows, columns and boxes of a shape.
    pub fn builder(shape: Shape) -> RulesBuilder {
        RulesBuilder { definition: Definition::classic(shape), cell_count: 0 }
    }
}

impl RulesBuilder {
    const MOST_CELLS: usize = 20_000;

    /// Adds a rule for the whole grid.
    pub fn rule(mut self, rule: Rule) -> Self {
        self.add_rule(rule);
        self
    }

    /// Adds a rule about some cells, each given as its row and column from 1. The side must be 25 at most.
    pub fn constraint(mut self, constraint: Constraint, cells: &[(usize, usize)]) -> Result<Self> {
        let positions = cells.iter().map(|&(row, column)| self.position(row, column));
        let positions = positions.collect::<std::result::Result<_, _>>().map_err(Error::invalid)?;
        self.add(constraint, positions).map_err(Error::invalid)?;
        Ok(self)
    }

    /// Puts a jigsaw's regions in place of the boxes. There is a label for each cell, row by row: cells with
    /// the same one form a region, and a cell with `None` is in none.
    pub fn regions(mut self, labels: &[Option<usize>]) -> Result<Self> {
        self.set_regions(labels).map_err(Error::invalid)?;
        Ok(self)
    }

    /// The rules, if each fits the others.
    pub fn build(self) -> Result<Rules> {
        Rules::define(self.definition)
    }

    pub(crate) fn shape(&self) -> Shape {
        self.definition.shape
    }

    pub(crate) fn position(&self, row: usize, column: usize) -> std::result::Result<u16, String> {
        let (shape, inside) = (self.shape(), 1..=self.shape().side());
        if !inside.contains(&row) || !inside.contains(&column) {
            return Err(format!("r{row}c{column} is outside the {shape} grid"));
        }
        Ok(((row - 1) * shape.side() + column - 1) as u16)
    }

    pub(crate) fn add_rule(&mut self, rule: Rule) {
        self.definition.named.push(rule);
    }

    pub(crate) fn add(
        &mut self,
        constraint: Constraint,
        positions: Vec<u16>,
    ) -> std::result::Result<(), String> {
        self.cell_count += positions.len();
        if self.cell_count > Self::MOST_CELLS {
            return Err("the rules list more than 20,000 cells".to_owned());
        }
        if self.shape().side() > Shape::MAX_VARIANT_SIDE {
            return Err(format!(
                "a {} rule takes sides up to {}",
                constraint.name(),
                Shape::MAX_VARIANT_SIDE
            ));
        }
        self.definition.own.push(Placed::new(constraint, positions, self.shape())?);
        Ok(())
    }

    pub(crate) fn set_regions(&mut self, labels: &[Option<usize>]) -> std::result::Result<(), String> {
        self.definition.regions = Some(self.regions_of(labels)?);
        Ok(())
    }

    /// The cells of each label, in the order of their first cells.
    pub(crate) fn regions_of(&self, labels: &[Option<usize>]) -> std::result::Result<Vec<Vec<u16>>, String> {
        let shape = self.shape();
        if labels.len() != shape.cell_count() {
            return Err(format!("the regions label {} cells, expected {}", labels.len(), shape.cell_count()));
        }
        let regions = groups_of(labels);
        match regions.iter().find(|cells| cells.len() != shape.side()) {
            Some(cells) => {
                let first = shape.cell(cells[0].into());
                Err(format!("the region at {first} has {} cells, expected {}", cells.len(), shape.side()))
            }
            None => Ok(regions),
        }
    }
}

/// The positions that have each label, in the order of their first positions.
pub(crate) fn groups_of(labels: &[Option<usize>]) -> Vec<Vec<u16>> {
    let mut groups: Vec<Vec<u16>> = Vec::new();
    for (position, label) in labels.iter().enumerate().filter(|(_, label)| label.is_some()) {
        match groups.iter_mut().find(|cells| labels[usize::from(cells[0])] == *label) {
            Some(cells) => cells.push(position as u16),
            None => groups.push(vec![position as u16]),
        }
    }
    groups
}
