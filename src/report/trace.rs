//! A timeline of threads in Chrome's trace format, which Perfetto opens.

use std::time::Duration;

use serde_json::{Value, json};

use crate::parallel::ThreadTiming;

pub(super) fn microseconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e3
}

pub(crate) fn chrome_trace(timings: &[ThreadTiming]) -> Value {
    let thread_name = |id: usize, name: &str| json!({"ph": "M", "name": "thread_name", "pid": 1, "tid": id, "args": {"name": name}});
    let mut events = vec![thread_name(0, "collector")];
    for timing in timings {
        let (id, report) = (timing.thread + 1, json!({"worker": timing.name, "ok": timing.ok}));
        let [started, took, reported] =
            [timing.started, timing.finished - timing.started, timing.reported].map(microseconds);
        events.extend([
            thread_name(id, &timing.name),
            json!({"ph": "X", "name": timing.name, "pid": 1, "tid": id, "ts": started, "dur": took, "args": report}),
            json!({"ph": "i", "s": "t", "name": format!("report of {}", timing.name), "pid": 1, "tid": 0, "ts": reported, "args": report}),
        ]);
    }
    json!({"traceEvents": events, "displayTimeUnit": "ns"})
}
