//! Long work without the GIL, and errors as Python's own exceptions.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use ninefold::__private::embed::Runner;
use ninefold::{Error, ErrorKind};
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;

pub fn exception(error: Error) -> PyErr {
    match error.kind() {
        ErrorKind::Invalid | ErrorKind::Limit => PyValueError::new_err(error.to_string()),
        ErrorKind::Io(kind) => std::io::Error::new(kind, error.to_string()).into(),
        _ => PyRuntimeError::new_err(error.to_string()),
    }
}

/// Runs `work` on a new thread. Python handles signals on its main thread alone, so this one stays free
/// to look for them, and cancels the work if a handler raises.
pub fn interruptible<T: Send>(
    py: Python<'_>,
    runner: &Runner,
    work: impl FnOnce(&Runner) -> Result<T, Error> + Send,
) -> PyResult<T> {
    py.detach(|| {
        std::thread::scope(|scope| {
            let (sender, finished) = channel();
            let worker =
                std::thread::Builder::new().spawn_scoped(scope, move || sender.send(work(runner)).ok())?;
            loop {
                match finished.recv_timeout(Duration::from_millis(50)) {
                    Ok(result) => return result.map_err(exception),
                    Err(RecvTimeoutError::Timeout) => {
                        Python::attach(|py| py.check_signals()).inspect_err(|_| runner.cancel())?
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
