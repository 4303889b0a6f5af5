//! The way to the standing pool of 27 workers. Requests that arrive together share one batch, since
//! waking the pool costs as much for one grid as for hundreds.

use std::sync::Arc;

use crossbeam::channel::{Receiver, Sender, bounded};
use tokio::sync::oneshot;

use super::problem::{Problem, Reply};
use crate::cancel::Cancel;
use crate::check::{Expect, Verdict};
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::formats::{Entry, Records};
use crate::model::{Grid, Rules, Shape};
use crate::parallel::Strategy;

struct WaitingCheck {
    /// A classic 9×9 record.
    entry: Entry,
    /// `Consistent` or `Solved`: no search holds up the pool.
    expect: Expect,
    reply: oneshot::Sender<Reply<Verdict>>,
}

pub(super) struct CheckBatcher {
    inbox: Sender<WaitingCheck>,
    /// It holds the pool.
    pub engine: Arc<Engine>,
}

impl CheckBatcher {
    pub fn start(queue: usize) -> Result<Self> {
        let engine = Arc::new(Engine::default());
        engine.started(Strategy::Workers, Rules::shared_classic(Shape::CLASSIC))?;
        let (inbox, checks) = bounded(queue.max(1));
        let collector = std::thread::Builder::new().name("collector".to_owned());
        let shared = Arc::clone(&engine);
        collector.spawn(move || serve(&shared, &checks)).map_err(Error::thread_refused)?;
        Ok(Self { inbox, engine })
    }

    pub async fn check(&self, entry: Entry, expect: Expect) -> Reply<Verdict> {
        let (reply, verdict) = oneshot::channel();
        self.inbox.try_send(WaitingCheck { entry, expect, reply }).map_err(|_| Problem::busy())?;
        verdict.await.map_err(Problem::broken)?
    }
}

fn serve(engine: &Engine, checks: &Receiver<WaitingCheck>) {
    while let Ok(first) = checks.recv() {
        let together = [first].into_iter().chain(checks.try_iter().take(checks.len()));
        let (solved, consistent) = together.partition(|check| check.expect == Expect::Solved);
        answer(engine, solved, Expect::Solved);
        answer(engine, consistent, Expect::Consistent);
    }
}

fn answer(engine: &Engine, batch: Vec<WaitingCheck>, expect: Expect) {
    if batch.is_empty() {
        return;
    }
    let mut records = Records::new(Shape::CLASSIC);
    for WaitingCheck { entry, .. } in &batch {
        records.push(0, entry.puzzle.cells(), entry.solution.as_ref().map(Grid::cells));
    }
    let results = engine.call(&Cancel::default()).check(Strategy::Workers, records.check_input(), expect, 0);
    for (index, check) in batch.into_iter().enumerate() {
        let verdict = match &results {
            Ok(results) => Ok(results.verdicts.verdict(records.puzzles(), index, records.claim(index))),
            Err(error) => Err(Problem::broken(error)),
        };
        // Its client may have gone.
        check.reply.send(verdict).ok();
    }
}
