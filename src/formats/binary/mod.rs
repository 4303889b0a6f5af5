//! Formats that are not text.

#[cfg(feature = "npy")]
pub(super) mod npy;
#[cfg(feature = "parquet")]
pub(super) mod parquet;
#[cfg(feature = "xlsx")]
pub(super) mod xlsx;
#[cfg(feature = "zip")]
pub(super) mod zip;

#[cfg(any(feature = "npy", feature = "parquet", feature = "zip"))]
/// Runs another crate's parser, which may panic on a damaged file, and turns any failure into an error.
fn guarded<T, E: std::fmt::Display>(
    format: &str,
    parse: impl FnOnce() -> Result<T, E>,
) -> crate::error::Result<T> {
    use std::panic::{self, AssertUnwindSafe};

    thread_local!(static QUIET: std::cell::Cell<bool> = const { std::cell::Cell::new(false) });
    static HOOK: std::sync::Once = std::sync::Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !QUIET.get() {
                usual(info);
            }
        }));
    });
    let before = QUIET.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(parse));
    QUIET.set(before);
    let cause = match outcome {
        Ok(Ok(parsed)) => return Ok(parsed),
        Ok(Err(error)) => error.to_string(),
        Err(_) => "its structure is not valid".to_owned(),
    };
    Err(crate::Error::invalid(format_args!("the {format} file is cut off or damaged: {cause}")))
}
