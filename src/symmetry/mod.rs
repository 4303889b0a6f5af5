//! The transformations that turn one grid into an equivalent one.

mod random;

pub(crate) use random::{disguise, pattern, shuffled};
