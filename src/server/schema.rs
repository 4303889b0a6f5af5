//! What requests hold and replies say. The OpenAPI document is derived from these types.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use utoipa::openapi::schema::{Object, ObjectBuilder, SchemaType, Type};
use utoipa::{IntoParams, ToSchema};

use super::grids::GridJson;
use crate::check::Expect;
use crate::error::Error;
use crate::generate::Symmetry;
use crate::jobs::json::RecordJson;
use crate::parallel::Strategy;
use crate::solve::logic::Difficulty;

/// An enum by its name.
#[derive(Clone, Copy)]
pub(super) struct Named<T>(pub T);

impl<'a, T: FromStr<Err = Error>> Deserialize<'a> for Named<T> {
    fn deserialize<D: serde::Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map(Self).map_err(serde::de::Error::custom)
    }
}

fn names(all: &[impl ToString]) -> Object {
    let values = all.iter().map(|each| Some(each.to_string())).chain([None]);
    ObjectBuilder::new()
        .schema_type(SchemaType::from_iter([Type::String, Type::Null]))
        .enum_values(Some(values))
        .build()
}

pub(super) const STRATEGIES: [Strategy; 2] = [Strategy::Workers, Strategy::Sequential];

fn expect() -> Object {
    names(Expect::ALL)
}

fn expect_in_query() -> Object {
    ObjectBuilder::new()
        .schema_type(Type::String)
        .enum_values(Some(Expect::ALL.iter().map(|each| each.name())))
        .build()
}

fn strategy() -> Object {
    names(&STRATEGIES)
}

fn difficulty() -> Object {
    names(Difficulty::ALL)
}

fn symmetry() -> Object {
    names(Symmetry::ALL)
}

// An unknown field is refused everywhere: a mistyped `expect` must not turn into a "valid".

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct CheckRequest {
    pub grid: GridJson,
    pub solution: Option<GridJson>,
    #[schema(schema_with = expect)]
    pub expect: Option<Named<Expect>>,
    /// The rows and columns of a box.
    #[schema(pattern = "^[0-9]+[xX×][0-9]+$", examples("3x3"))]
    pub r#box: Option<String>,
    #[schema(schema_with = strategy)]
    pub strategy: Option<Named<Strategy>>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct SolveRequest {
    pub grid: GridJson,
    /// Fail a puzzle that has several solutions.
    pub unique: Option<bool>,
    #[schema(pattern = "^[0-9]+[xX×][0-9]+$", examples("3x3"))]
    pub r#box: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct HintRequest {
    pub grid: GridJson,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct GenerateRequest {
    #[schema(schema_with = difficulty)]
    pub difficulty: Option<Named<Difficulty>>,
    #[schema(schema_with = symmetry)]
    pub symmetry: Option<Named<Symmetry>>,
    pub seed: Option<u64>,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct BatchCheckQuery {
    #[param(schema_with = expect_in_query)]
    pub expect: Option<Named<Expect>>,
    /// Report the records that pass too.
    pub all: Option<bool>,
    /// Add each reported record's `grid` and `box`.
    pub grids: Option<bool>,
    /// Add lines of type `progress`.
    pub progress: Option<bool>,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct BatchSolveQuery {
    /// Fail a puzzle that has several solutions.
    pub unique: Option<bool>,
    /// Add lines of type `progress`.
    pub progress: Option<bool>,
}

/// A record, and the grid that it is about.
#[derive(Serialize, ToSchema)]
pub(super) struct Checked<'a> {
    #[serde(flatten)]
    pub record: RecordJson<'a>,
    /// The grid named by `part`, as it was read.
    #[schema(value_type = Vec<Vec<u32>>)]
    pub grid: Vec<&'a [u8]>,
    pub r#box: String,
}

#[derive(Serialize, ToSchema)]
pub(super) struct Solution<'a> {
    pub status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Vec<Vec<u32>>>)]
    pub solution: Option<Vec<&'a [u8]>>,
}

#[derive(Serialize, ToSchema)]
pub(super) struct Game<'a> {
    #[schema(value_type = Vec<Vec<u32>>)]
    pub puzzle: Vec<&'a [u8]>,
    #[schema(value_type = Vec<Vec<u32>>)]
    pub solution: Vec<&'a [u8]>,
    pub seed: u64,
}

#[derive(Serialize, ToSchema)]
pub(super) struct Hint {
    /// As for solving: there is a step only if it is `valid`, and the grid has a blank.
    pub status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<HintStep>,
}

#[derive(Serialize, ToSchema)]
pub(super) struct HintStep {
    /// The hardest one that it takes to place the digit.
    pub technique: &'static str,
    /// Row and column, from 1.
    pub cell: [usize; 2],
    pub digit: u8,
    pub text: String,
}
