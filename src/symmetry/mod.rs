//! The transformations that turn one grid into an equivalent one.

mod canonical;
mod random;

pub(crate) use canonical::{Canoniser, MAX_SIDE};
pub(crate) use random::{disguise, pattern, shuffled};
