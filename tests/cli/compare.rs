use crate::support::*;

#[test]
fn given_grids_are_raced_and_drawn() {
    let folder = Folder::new();
    folder.write("grids.txt", lines(&[SOLUTION, CLASHING, SOLUTION, "123", SOLUTION]));
    let run = folder.run(
        "compare grids.txt --runs 6 --strategy workers --strategy simd --json --chart c.svg --report r.html",
    );
    let timings: Vec<_> = run.objects().into_iter().filter(|line| line["sweep"] == "race").collect();
    assert_eq!(
        timings.iter().map(|line| &line["strategy"]).collect::<Vec<_>>(),
        ["sequential", "workers", "simd"]
    );
    assert!(timings.iter().all(|line| line["grids"] == 4 && line["invalid"] == 1 && line["runs"] == 6));
    assert!(run.err.contains("1 malformed record left out") && !run.summary()["conclusions"][0].is_null());
    assert!(folder.read("c.svg").contains("workers") && folder.read("r.html").contains("box-9"));
}

#[test]
fn every_sweep_has_figures_in_csv() {
    let run = Folder::new().run("compare --runs 1 --strategy dynamic --strategy rayon --to csv");
    let mut sweeps: Vec<&str> = run.lines().iter().map(|line| line.split(',').next().unwrap()).collect();
    sweeps.dedup();
    assert_eq!(sweeps, ["sweep", "race", "threads", "sharing", "batch", "side", "invalid"]);
}

#[test]
fn a_trace_has_a_span_and_a_report_for_each_thread() {
    for (strategy, threads, failing) in [("auto", 27, 2), ("threads-11", 11, 2)] {
        let folder = Folder::new();
        folder.run(&format!("check {CLASHING} --trace t.json --strategy {strategy}"));
        let trace: serde_json::Value = serde_json::from_str(&folder.read("t.json")).unwrap();
        let events = |phase: &'static str| {
            trace["traceEvents"].as_array().unwrap().iter().filter(move |event| event["ph"] == phase)
        };
        assert_eq!((events("X").count(), events("i").count()), (threads, threads));
        assert_eq!(events("i").filter(|event| event["args"]["ok"] == false).count(), failing);
    }
    Folder::new().run(&format!("check {CLASHING} --trace t.json --strategy rayon")).assert_refused("--trace");
}

#[test]
fn a_refused_thread_is_an_error() {
    for strategy in ["threads-27", "workers", "rayon --threads 2"] {
        let folder = Folder::new();
        let mut command = folder.command(&format!("check {SOLUTION} --strategy {strategy}"));
        let output = command.env("RUST_MIN_STACK", "1000000000000000").output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains("refused a new thread"));
    }
}
