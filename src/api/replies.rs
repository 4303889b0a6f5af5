//! What the requests about one grid are answered with.

use serde::{Serialize, Serializer};
use utoipa::ToSchema;
use utoipa::openapi::schema::Object;

use super::fields::{Named, names_in_query, seed_schema};
use super::puzzle::VariantJson;
use crate::check::{Status, Verdict};
use crate::engine::Solved;
use crate::formats::{DRAWINGS_NOTE, Entry};
use crate::jobs::json::{RecordJson, pair, rows};
use crate::logic::{Difficulty, Rating, Step, Technique};
use crate::model::{Grid, Shape};

impl Serialize for Named<Status> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.0.name())
    }
}

fn status_schema() -> Object {
    names_in_query(Status::ALL)
}

pub(super) fn owned_rows(shape: Shape, cells: &[u8]) -> Vec<Vec<u8>> {
    cells.chunks(shape.side()).map(<[u8]>::to_vec).collect()
}

/// A record, and the grid that it is about.
#[derive(Serialize, ToSchema)]
#[schema(as = Checked)]
pub(crate) struct CheckReply<'a> {
    #[serde(flatten)]
    pub record: RecordJson<'a>,
    /// The grid named by `part`, as it was read.
    #[schema(value_type = Vec<Vec<u32>>)]
    pub grid: Vec<&'a [u8]>,
    pub r#box: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variant: Option<VariantJson>,
    /// What a user should know, such as drawings that were not checked.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<&'static str>,
}

impl<'a> CheckReply<'a> {
    pub fn of(entry: &'a Entry, verdict: &Verdict, with_units: bool) -> Self {
        let shape = entry.puzzle.shape();
        let grid = verdict.judged_grid(entry.puzzle.cells(), entry.solution.as_ref().map(Grid::cells));
        let mut record = RecordJson::of_verdict(verdict);
        if with_units {
            record = record.with_units(entry.puzzle.view().rules, grid, verdict);
        }
        let notes = Vec::from_iter(entry.has_drawings().then_some(DRAWINGS_NOTE));
        Self {
            record,
            grid: rows(shape, grid),
            r#box: shape.box_name(),
            variant: VariantJson::of(&entry.puzzle),
            notes,
        }
    }
}

#[derive(Serialize, ToSchema)]
#[schema(as = Solution)]
pub(crate) struct SolveReply {
    #[schema(schema_with = status_schema)]
    pub status: Named<Status>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Vec<Vec<u32>>>)]
    pub solution: Option<Vec<Vec<u8>>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<&'static str>,
}

impl SolveReply {
    pub(super) fn of(solved: &Solved, entry: &Entry) -> Self {
        let solution = solved.solution().map(|grid| owned_rows(grid.shape(), grid.cells()));
        Self {
            status: Named(solved.status()),
            solution,
            notes: Vec::from_iter(entry.has_drawings().then_some(DRAWINGS_NOTE)),
        }
    }
}

#[derive(Serialize, ToSchema)]
#[schema(as = Game)]
pub(crate) struct GenerateReply {
    #[schema(value_type = Vec<Vec<u32>>)]
    pub puzzle: Vec<Vec<u8>>,
    #[schema(value_type = Vec<Vec<u32>>)]
    pub solution: Vec<Vec<u8>>,
    #[schema(schema_with = seed_schema)]
    pub seed: u64,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Hint)]
pub(crate) struct HintReply {
    /// As for solving: there is a step only if it is `valid`, and the grid has a blank.
    #[schema(schema_with = status_schema)]
    pub status: Named<Status>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<HintStep>,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct HintStep {
    /// The hardest one that it takes to place the digit.
    technique: &'static str,
    /// Row and column, from 1.
    cell: [usize; 2],
    digit: u8,
    text: String,
}

impl HintStep {
    /// The first digit placed, with the eliminations that lead to it.
    pub(super) fn first_placement(mut all: impl Iterator<Item = Step>) -> Option<Self> {
        let mut steps = Vec::new();
        let (cell, digit) = loop {
            steps.push(all.next()?);
            if let Some(placement) = steps.last()?.placement() {
                break placement;
            }
        };
        let last = steps.len() - 1;
        // Below expert, the later of two steps counts as the harder.
        let hardness = |step: &&Step| match step.technique().difficulty() {
            Difficulty::Expert => (Difficulty::Expert, step.rating().map_or(u8::MAX, Rating::tenths)),
            level => (level, 0),
        };
        let technique = steps.iter().max_by_key(hardness)?.technique();
        let first = if technique == Technique::Reveal { last } else { 0 };
        let sentences: Vec<String> = steps[first..=last].iter().map(Step::to_string).collect();
        Some(Self { technique: technique.name(), cell: pair(cell), digit, text: sentences.join("; then ") })
    }
}
