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

/// A 4×4 puzzle with 72 solutions.
const ONE_CLUE: &str = "1...............";

#[test]
fn a_search_is_raced_on_each_number_of_threads() {
    let folder = Folder::new();
    let run = folder.run(&format!(
        "compare --job search {ONE_CLUE} --threads 3 --runs 6 --json --chart c.svg --report r.html"
    ));
    let timings: Vec<_> = run.objects().into_iter().filter(|line| line["type"] == "timing").collect();
    let entries =
        timings.iter().map(|line| format!("{} {}", line["strategy"].as_str().unwrap(), line["threads"]));
    assert_eq!(
        Vec::from_iter(entries).join(", "),
        "sequential 1, split 1, stealing 1, split 2, stealing 2, split 3, stealing 3"
    );
    for line in &timings {
        let figure = |name: &str| line[name].as_f64().unwrap();
        assert_eq!(line["solutions"], 72);
        assert!((figure("ns_low")..=figure("ns_high")).contains(&figure("ns_per_solution")));
        assert!((0.0..=1.0).contains(&figure("idle_share")));
        assert!(line["steals"] == 0 || line["strategy"] == "stealing" && line["threads"] != 1);
    }
    assert!(run.summary()["conclusions"][0].as_str().unwrap().starts_with("On 3 threads, split takes"));
    assert!(
        folder.read("c.svg").contains("split, 3 threads")
            && folder.read("r.html").contains("stealing, thread 3")
    );
}

#[test]
fn a_search_is_raced_with_the_rules_of_a_variant() {
    let folder = Folder::new();
    folder.write("thermo.txt", ".Shape~4x4.Thermo~R1C1~R1C2~R1C3~R1C4");
    let run = folder.run("compare --job search thermo.txt --threads 2 --runs 1 --to csv");
    let counts: Vec<_> = run.lines().iter().map(|line| line.split(',').nth(2).unwrap()).collect();
    assert_eq!(counts, ["solutions", "12", "12", "12", "12", "12"]);
}

#[test]
fn a_search_that_cannot_be_raced_is_refused() {
    let folder = Folder::new();
    folder.write("two.txt", lines(&[PUZZLE, PUZZLE]));
    for (arguments, cause) in [
        (CLASHING, "breaks a rule"),
        (UNSOLVABLE, "no solution"),
        (EMPTY, "takes too long"),
        ("two.txt", "second puzzle"),
        ("--sweep side", "--sweep"),
        ("--strategy rayon", "--strategy"),
        ("--size 4", "--size"),
    ] {
        folder.run(&format!("compare --job search {arguments}")).assert_refused(cause);
    }
}

#[test]
fn the_ways_of_reporting_and_the_speedups_are_in_the_lines_and_the_report() {
    let folder = Folder::new();
    let run = folder.run("compare --strategy rayon --sweep reporting --sweep threads --threads 2 --runs 6 --json --report r.html");
    let lines: Vec<serde_json::Value> =
        run.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let ways: Vec<&str> = lines.iter().filter_map(|line| line["reporting"].as_str()).collect();
    assert_eq!(ways, ["channel", "mutex", "spinlock", "atomic", "packed", "padded"]);
    for line in lines.iter().filter(|line| line["type"] == "timing") {
        let [speedup, ratio, efficiency, threads] =
            ["speedup", "ratio", "efficiency", "threads"].map(|name| line[name].as_f64().unwrap());
        assert!((speedup * ratio - 1.0).abs() < 1e-9 && (efficiency * threads - speedup).abs() < 1e-9);
        assert_eq!(line["serial_fraction"].is_f64(), threads > 1.0);
    }
    let page = folder.read("r.html");
    assert!(page.contains("Amdahl, ") && page.contains("packed runs "));
}
