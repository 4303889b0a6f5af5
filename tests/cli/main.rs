//! End-to-end tests of the `ninefold` command.

mod bad_input;
mod check;
mod compare;
mod docs;
mod files;
mod solve;
mod support;
