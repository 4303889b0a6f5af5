//! The transformations that turn one grid into an equivalent one.

mod canonical;
#[cfg(any(feature = "cli", test))]
mod fingerprint;
#[cfg(any(feature = "cli", test))]
mod random;

pub(crate) use canonical::{Canonicalizer, MAX_SIDE};
#[cfg(any(feature = "cli", test))]
pub(crate) use {
    fingerprint::{Fingerprinter, exact_fingerprint},
    random::{Transformation, disguise, pattern},
};
