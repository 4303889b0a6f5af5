//! The requests and replies for one grid, which HTTP and Python share. The OpenAPI document is derived from them.

mod fields;
mod puzzle;
mod replies;
mod requests;

#[cfg(feature = "python")]
pub(crate) use fields::GridText;
pub(crate) use fields::{Named, RuleList, boxes, names_in_query};
pub(crate) use replies::{CheckReply, GenerateReply, HintReply, SolveReply};
pub(crate) use requests::{CheckRequest, GenerateRequest, HintRequest, ServiceStrategy, SolveRequest};
