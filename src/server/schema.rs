//! What requests hold and replies say. The OpenAPI document is derived from these types.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa::openapi::schema::{Object, ObjectBuilder, SchemaType, Type};

use super::grids::GridJson;
use crate::check::Expect;
use crate::error::Error;
use crate::generate::Symmetry;
use crate::grid::Shape;
use crate::jobs::json::RecordJson;
use crate::solve::logic::Difficulty;
use crate::words::named_enum;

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

named_enum! {
    /// The strategies that start no thread for a request.
    pub(super) enum Strategy {
        Workers = "workers",
        Sequential = "sequential",
    }
}

fn expect() -> Object {
    names(Expect::ALL)
}

pub(super) fn names_in_query(all: &[impl ToString]) -> Object {
    ObjectBuilder::new()
        .schema_type(Type::String)
        .enum_values(Some(all.iter().map(ToString::to_string)))
        .build()
}

pub(super) fn boxes(name: Option<&String>) -> Result<Option<Shape>, Error> {
    name.map(|name| Shape::from_box_name(name).map_err(|error| Error::invalid(error).at("box"))).transpose()
}

fn strategy() -> Object {
    names(Strategy::ALL)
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
    #[schema(schema_with = seed)]
    #[serde(default, deserialize_with = "whole_number")]
    pub seed: Option<u64>,
}

fn seed() -> Object {
    let number = ObjectBuilder::new().schema_type(SchemaType::from_iter([Type::Integer, Type::Null]));
    number.minimum(Some(0)).maximum(Some(u64::MAX as usize)).build()
}

/// To JSON, 5.0 is an integer too.
fn whole_number<'a, D: serde::Deserializer<'a>>(deserializer: D) -> Result<Option<u64>, D::Error> {
    let whole = |number: serde_json::Number| {
        let float =
            number.as_f64().filter(|float| float.fract() == 0.0 && (0.0..u64::MAX as f64).contains(float));
        number
            .as_u64()
            .or(float.map(|float| float as u64))
            .ok_or_else(|| serde::de::Error::custom("a seed is a whole number from 0"))
    };
    Option::deserialize(deserializer)?.map(whole).transpose()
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
    #[schema(schema_with = seed)]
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
