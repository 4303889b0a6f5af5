//! The way to the standing pool of 27 workers. Requests that arrive together share one batch, since
//! waking the pool costs as much for one grid as for hundreds.

use crossbeam::channel::{Receiver, Sender, bounded};
use tokio::sync::oneshot;

use super::grids::Record;
use super::problem::{Problem, Reply};
use crate::check::{Expect, Verdict};
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::formats::Records;
use crate::grid::Shape;
use crate::parallel::Strategy;

struct Request {
    record: Record,
    /// `Consistent` or `Solved`: no search holds up the pool.
    expect: Expect,
    reply: oneshot::Sender<Reply<Verdict>>,
}

pub(super) struct Desk(Sender<Request>);

impl Desk {
    pub fn open(queue: usize) -> Result<Self> {
        let (engine, (inbox, requests)) = (Engine::default(), bounded(queue.max(1)));
        engine.started(Strategy::Workers, Shape::CLASSIC)?;
        let collector = std::thread::Builder::new().name("collector".to_owned());
        collector.spawn(move || serve(&engine, &requests)).map_err(Error::thread_refused)?;
        Ok(Self(inbox))
    }

    pub async fn check(&self, record: Record, expect: Expect) -> Reply<Verdict> {
        let (reply, verdict) = oneshot::channel();
        self.0.try_send(Request { record, expect, reply }).map_err(|_| Problem::busy())?;
        verdict.await.map_err(Problem::broken)?
    }
}

fn serve(engine: &Engine, requests: &Receiver<Request>) {
    while let Ok(first) = requests.recv() {
        let together = [first].into_iter().chain(requests.try_iter().take(requests.len()));
        let (solved, consistent): (Vec<_>, Vec<_>) =
            together.partition(|request| request.expect == Expect::Solved);
        [solved, consistent]
            .into_iter()
            .filter(|batch| !batch.is_empty())
            .for_each(|batch| answer(engine, batch));
    }
}

fn answer(engine: &Engine, batch: Vec<Request>) {
    let mut records = Records::new(Shape::CLASSIC);
    for Request { record, .. } in &batch {
        records.push(0, record.puzzle.cells(), record.solution.as_ref().map(|grid| grid.cells()));
    }
    let judged = engine.judge(Strategy::Workers, records.entries(), batch[0].expect, 0);
    for (index, request) in batch.into_iter().enumerate() {
        let verdict = judged
            .as_ref()
            .map(|judged| judged.rulings.verdict(records.grids(), index, records.claim(index)));
        // Its client may have gone.
        request.reply.send(verdict.map_err(Problem::broken)).ok();
    }
}
