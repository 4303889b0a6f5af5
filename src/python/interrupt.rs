//! Long work without the GIL, and errors as Python's own exceptions.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;

use crate::cancel::Cancel;
use crate::engine::{Call, Engine};
use crate::error::{Error, ErrorKind};

pub(super) fn exception(error: Error) -> PyErr {
    match error.kind() {
        ErrorKind::Invalid | ErrorKind::Limit => PyValueError::new_err(error.to_string()),
        ErrorKind::Io(kind) => std::io::Error::new(kind, error.to_string()).into(),
        _ => PyRuntimeError::new_err(error.to_string()),
    }
}

/// Runs `work` on a new thread. Python handles signals on its main thread alone, so this one stays free
/// to look for them, and cancels the work if a handler raises.
pub(super) fn interruptible<T: Send>(
    py: Python<'_>,
    engine: &Engine,
    work: impl FnOnce(Call<'_>) -> Result<T, Error> + Send,
) -> PyResult<T> {
    let cancel = Cancel::default();
    let call = engine.call(&cancel);
    py.detach(|| {
        std::thread::scope(|scope| {
            let (sender, finished) = channel();
            let worker =
                std::thread::Builder::new().spawn_scoped(scope, move || sender.send(work(call)).ok())?;
            loop {
                match finished.recv_timeout(Duration::from_millis(50)) {
                    Ok(result) => return result.map_err(exception),
                    Err(RecvTimeoutError::Timeout) => {
                        Python::attach(|py| py.check_signals()).inspect_err(|_| cancel.set())?
                    }
                    Err(RecvTimeoutError::Disconnected) => {
                        worker.join().ok();
                        return Err(PyRuntimeError::new_err("ninefold panicked, which is a bug"));
                    }
                }
            }
        })
    })
}
