//! The HTTP service. It runs the same jobs as the command, and never on the async threads.

mod batch;
mod batcher;
mod body;
mod gate;
mod judging;
mod listen;
mod observe;
mod problem;
mod query;
mod reply_lines;
mod routes;
mod runners;
mod single;
mod spool;

use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

pub(crate) use observe::start_logging;

use crate::engine::{Engine, EngineBuilder};
use crate::error::Result;
use crate::parallel::SearchStrategy;
use batcher::CheckBatcher;
use gate::Gate;
use observe::Metrics;
use runners::Runners;

pub(crate) struct ServiceSettings {
    /// The threads, instruction set and search budget of each job.
    pub engine: EngineBuilder,
    pub max_body: u64,
    pub max_unpacked: u64,
    pub header_time: Duration,
    pub body_time: Duration,
    pub batch_time: Duration,
    pub max_connections: usize,
    pub max_searches: usize,
    pub max_batches: usize,
    pub queue: usize,
    pub batch_queue: usize,
    pub cors: Vec<String>,
}

const READERS: usize = 4;
const LARGE_BODIES: usize = 32;

struct Service {
    settings: ServiceSettings,
    /// For single grids. It works on the thread that calls it, and a long search starts helpers.
    engine: Arc<Engine>,
    batcher: CheckBatcher,
    /// For reading and checking one grid, so that this never waits behind a search.
    reads: Gate,
    /// JSON bodies that are larger than usual.
    large_bodies: tokio::sync::Semaphore,
    searches: Gate,
    batches: Gate,
    runners: Runners,
    metrics: Metrics,
}

type Shared = axum::extract::State<Arc<Service>>;

/// Serves until SIGTERM or Ctrl-C, then finishes the requests in flight. `ready` is called once nothing
/// can fail any more.
pub(crate) fn run(
    listener: TcpListener,
    settings: ServiceSettings,
    ready: impl FnOnce() -> Result<()>,
) -> Result<()> {
    let service = Arc::new(Service {
        engine: Arc::new(settings.engine.clone().search_strategy(SearchStrategy::Stealing).build()?),
        batcher: CheckBatcher::start(settings.queue)?,
        reads: Gate::new(READERS, settings.queue),
        large_bodies: tokio::sync::Semaphore::new(LARGE_BODIES),
        searches: Gate::new(settings.max_searches, settings.queue),
        batches: Gate::new(settings.max_batches, settings.batch_queue),
        runners: Runners::new(settings.engine.clone()),
        metrics: Metrics::new(),
        settings,
    });
    let router = routes::router(&service)?;
    let limits = &service.settings;
    // Each job that may run, and each upload being written, has a thread to itself.
    let blocking = READERS + limits.max_searches + 2 * limits.max_batches + limits.batch_queue;
    let runtime =
        tokio::runtime::Builder::new_multi_thread().max_blocking_threads(blocking).enable_all().build()?;
    let served = runtime.block_on(listen::serve(listener, router, limits, ready));
    runtime.shutdown_background();
    served
}
