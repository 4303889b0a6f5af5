//! A timeline of threads in Chrome's trace format, which Perfetto opens.

use std::time::Duration;

use serde_json::{Value, json};

use crate::parallel::Span;

pub(super) fn microseconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e3
}

pub(crate) fn chrome_trace(spans: &[Span]) -> Value {
    let thread_name = |id: usize, name: &str| json!({"ph": "M", "name": "thread_name", "pid": 1, "tid": id, "args": {"name": name}});
    let mut events = vec![thread_name(0, "collector")];
    for span in spans {
        let (id, report) = (span.thread + 1, json!({"worker": span.name, "ok": span.ok}));
        let [started, took, reported] =
            [span.started, span.finished - span.started, span.reported].map(microseconds);
        events.extend([
            thread_name(id, &span.name),
            json!({"ph": "X", "name": span.name, "pid": 1, "tid": id, "ts": started, "dur": took, "args": report}),
            json!({"ph": "i", "s": "t", "name": format!("report of {}", span.name), "pid": 1, "tid": 0, "ts": reported, "args": report}),
        ]);
    }
    json!({"traceEvents": events, "displayTimeUnit": "ns"})
}
