//! What a client needs to draw a variant.

use serde::Serialize;
use utoipa::ToSchema;
use utoipa::openapi::schema::{Array, ArrayBuilder};

use crate::jobs::json::{CellJson, GridJson, rule_schema};
use crate::model::{Grid, Placed, Rule, Shape};
use crate::picture::{LARGEST_SIDE_DRAWN, RuleDrawing};
use crate::schema::name_of;
use crate::simd::ones;
use crate::words::Named;

/// What a puzzle has beyond its clues and the classic rules.
#[derive(Serialize, ToSchema)]
#[schema(as = Variant)]
pub(crate) struct VariantJson {
    /// The rules for the whole grid, by the names that `rules` takes.
    #[schema(schema_with = names_schema)]
    names: Vec<&'static str>,
    /// The cells of each region, if regions take the place of the boxes.
    #[serde(skip_serializing_if = "Option::is_none")]
    regions: Option<Vec<Vec<CellJson>>>,
    constraints: Vec<ConstraintJson>,
    clues: GridJson,
    /// The candidates of each cell in reading order, if the puzzle gives them.
    #[serde(skip_serializing_if = "Option::is_none")]
    candidates: Option<Vec<Vec<usize>>>,
    /// Present up to side 25.
    #[serde(skip_serializing_if = "Option::is_none")]
    drawing: Option<DrawingJson>,
}

/// The rules as pictures and in words.
#[derive(Serialize, ToSchema)]
#[schema(as = Drawing)]
struct DrawingJson {
    /// An SVG document as large as the grid, to lay under its lines and digits.
    under: String,
    /// The same, to lay over them.
    over: String,
    /// How far `over` reaches beyond the grid, in cells.
    margin: f32,
    legend: Vec<LegendEntryJson>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = LegendEntry)]
struct LegendEntryJson {
    rule: &'static str,
    text: String,
    cells: Vec<CellJson>,
    /// A small SVG document that shows how the rule is drawn.
    #[serde(skip_serializing_if = "Option::is_none")]
    sample: Option<String>,
}

impl DrawingJson {
    fn of(puzzle: &Grid) -> Self {
        let RuleDrawing { under, over, margin, legend } = RuleDrawing::of(puzzle.view());
        let legend = legend.into_iter().map(|entry| LegendEntryJson {
            rule: entry.rule,
            text: entry.sentence,
            cells: cells_at(puzzle.shape(), &entry.cells),
            sample: entry.sample.map(|sample| sample.to_svg(entry.rule)),
        });
        Self { under: under.to_svg("rules"), over: over.to_svg("rules"), margin, legend: legend.collect() }
    }
}

fn cells_at(shape: Shape, positions: &[u16]) -> Vec<CellJson> {
    positions.iter().map(|&at| CellJson(shape.cell(at.into()))).collect()
}

fn names_schema() -> Array {
    ArrayBuilder::new().items(name_of::<Rule>()).build()
}

#[derive(Serialize, ToSchema)]
#[schema(as = Constraint)]
struct ConstraintJson {
    #[schema(schema_with = rule_schema)]
    rule: &'static str,
    /// The cells of a line follow its path, and those of an outside clue begin with the nearest. Where the
    /// order does not matter, as on a renban line, they are in reading order.
    cells: Vec<CellJson>,
    /// The numbers that the rule has, such as a cage's total. For an arrow, the number of cells in its circle.
    numbers: Vec<u32>,
}

impl VariantJson {
    /// `None` for a classic puzzle without pencil marks.
    pub fn of(puzzle: &Grid) -> Option<Self> {
        let rules = Some(puzzle.view()).filter(|view| !view.are_bare_grids())?.rules.definition();
        let cells = |positions: &[u16]| cells_at(rules.shape, positions);
        let constraint = |placed: &Placed| ConstraintJson {
            rule: placed.constraint.name(),
            cells: cells(&placed.cells),
            numbers: placed.constraint.numbers(),
        };
        let digits = |&mask: &u32| ones(mask).map(|digit| digit + 1).collect();
        Some(Self {
            names: rules.named.iter().map(|rule| rule.name()).collect(),
            regions: rules
                .regions
                .as_ref()
                .map(|regions| regions.iter().map(|region| cells(region)).collect()),
            constraints: rules.own.iter().map(constraint).collect(),
            clues: GridJson::new(puzzle.cells()),
            drawing: (rules.shape.side() <= LARGEST_SIDE_DRAWN).then(|| DrawingJson::of(puzzle)),
            candidates: puzzle.pencil_marks().map(|masks| masks.iter().map(digits).collect()),
        })
    }
}
