#![cfg(all(unix, feature = "server", feature = "gzip"))]

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::support::*;

struct Service {
    process: Child,
    address: String,
}

impl Drop for Service {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }
}

struct Reply {
    status: u16,
    head: String,
    body: String,
}

fn reply(mut connection: TcpStream) -> Reply {
    let mut text = String::new();
    connection.read_to_string(&mut text).unwrap();
    let (head, body) = text.split_once("\r\n\r\n").unwrap();
    Reply { status: head[9..12].parse().unwrap(), head: head.to_owned(), body: body.to_owned() }
}

impl Service {
    fn start(flags: &str) -> Self {
        Self::start_with(flags, &[])
    }

    fn start_with(flags: &str, variables: &[(&str, &str)]) -> Self {
        let mut process = Folder::new()
            .command(&format!("serve --listen 127.0.0.1:0 {flags}"))
            .envs(variables.iter().copied())
            .current_dir("/")
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let line = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { process, address: line.strip_prefix("listening on http://").unwrap().to_owned() }
    }

    /// Sends the start of a body of `length` bytes. HTTP/1.0 keeps the reply in one piece.
    fn begin(&self, route: &str, body: &[u8], length: usize) -> TcpStream {
        let mut connection = TcpStream::connect(&self.address).unwrap();
        write!(
            connection,
            "{route} HTTP/1.0\r\norigin: https://example.com\r\ncontent-length: {length}\r\n\r\n"
        )
        .unwrap();
        connection.write_all(body).unwrap();
        connection
    }

    fn send(&self, route: &str, body: impl AsRef<[u8]>) -> Reply {
        reply(self.begin(route, body.as_ref(), body.as_ref().len()))
    }

    /// `headers` each end with a line end.
    fn send_with(&self, route: &str, headers: &str, body: &str) -> Reply {
        let mut connection = TcpStream::connect(&self.address).unwrap();
        write!(connection, "{route} HTTP/1.0\r\n{headers}content-length: {}\r\n\r\n{body}", body.len())
            .unwrap();
        reply(connection)
    }

    fn ask(&self, path: &str, request: Value) -> Value {
        let reply = self.send(&format!("POST {path}"), request.to_string());
        assert_eq!(reply.status, 200, "{}", reply.body);
        serde_json::from_str(&reply.body).unwrap()
    }

    fn wait_for_batches(&self, count: usize) {
        let line = format!("ninefold_jobs{{kind=\"batch\"}} {count}");
        assert!((0..3000).any(|_| self.send("GET /metrics", "").body.contains(&line) || {
            std::thread::sleep(std::time::Duration::from_millis(10));
            false
        }));
    }
}

#[test]
fn clients_at_once_each_get_their_own_verdict() {
    let service = &Service::start("");
    let cases = [
        (json!({"grid": CLASHING}), "conflict"),
        (json!({"grid": PUZZLE, "expect": "solved"}), "incomplete"),
        (json!({"grid": PUZZLE, "solution": SOLUTION, "expect": "unique"}), "valid"),
        (json!({"grid": UNSOLVABLE, "solution": SOLUTION, "strategy": "sequential"}), "mismatch"),
        (json!({"grid": EMPTY.replace('.', "0 "), "expect": "unique"}), "ambiguous"),
        (json!({"grid": [[1, 0, 0, 1], [0, 0, 0, 0], [0, 0, -1, 0], [0, 0, 0, 0]]}), "conflict"),
    ];
    std::thread::scope(|scope| {
        for (request, status) in &cases {
            scope.spawn(move || {
                (0..20).for_each(|_| assert_eq!(service.ask("/v1/check", request.clone())["status"], *status))
            });
        }
    });
    assert_eq!(
        service.ask("/v1/check", json!({"grid": CLASHING}))["units"][0],
        json!({"unit": "row", "index": 1, "ok": false, "blanks": 7})
    );
}

#[test]
fn a_game_is_made_hinted_and_solved() {
    let service = Service::start("");
    let game = service.ask("/v1/generate", json!({"difficulty": "hard", "seed": 5}));
    assert_eq!(
        game["puzzle"],
        Folder::new().run("generate --difficulty hard --seed 5 --json").objects()[0]["puzzle"]
    );
    assert_eq!(
        service.ask("/v1/solve", json!({"grid": game["puzzle"], "unique": true}))["solution"],
        game["solution"]
    );
    let step = &service.ask("/v1/hint", json!({"grid": game["puzzle"]}))["step"];
    let [row, column] = [0, 1].map(|at| step["cell"][at].as_u64().unwrap() as usize - 1);
    assert_eq!(step["digit"], game["solution"][row][column]);
    assert_eq!(service.ask("/v1/hint", json!({"grid": CLASHING})), json!({"status": "conflict"}));
}

#[test]
fn a_batch_is_the_command_even_when_every_record_fails() {
    let (service, body) = (Service::start("--cors https://example.com"), lines(&[CLASHING; 30_000]));
    let reply = service.send("POST /v1/batch/check", gzip(&body));
    assert!(
        reply.body == Folder::new().pipe("check --json", &body).out
            && reply.head.contains("allow-origin: https://example.com")
    );
    let late_fault = service.send("POST /v1/batch/solve", format!("1\n{body}"));
    assert!(
        late_fault.status == 200 && late_fault.body.lines().last().unwrap().contains(r#""type":"error""#)
    );
}

#[test]
fn faults_and_limits_are_problems() {
    let service = Service::start("--max-body 1 --max-unpacked 2");
    for (route, body, status) in [
        ("POST /v1/check", json!({"grid": EMPTY, "expct": "unique"}).to_string().into_bytes(), 400),
        ("POST /v1/check", json!({"grid": "Cargo.toml"}).to_string().into(), 422),
        ("POST /v1/check", json!({"grid": lines(&[EMPTY, CLASHING])}).to_string().into(), 422),
        ("POST /v1/batch/check?expect=perfect", EMPTY.into(), 400),
        ("POST /v1/batch/check", vec![b'\n'; 3 << 19], 413),
        ("POST /v1/batch/check", gzip(&lines(&[SOLUTION; 30_000])), 413),
        ("GET /v1/check", Vec::new(), 405),
        ("GET /nothing", Vec::new(), 404),
    ] {
        let reply = service.send(route, body);
        assert!(
            reply.status == status && reply.head.contains("application/problem+json"),
            "{route}: {}",
            reply.body
        );
    }
    assert_eq!(reply(Service::start("--body-timeout 0.05").begin("POST /v1/check", b"{", 100)).status, 408);
}

#[test]
#[cfg(all(feature = "npy", feature = "parquet", feature = "xlsx", feature = "zstd"))]
fn parquet_counts_against_what_a_body_may_unpack_to() {
    let column = crate::fixtures::strings(&[SOLUTION; 30_000]);
    let table = arrow_array::RecordBatch::try_from_iter([("puzzle", column)]).unwrap();
    let reply =
        Service::start("--max-unpacked 2").send("POST /v1/batch/check", crate::fixtures::to_parquet(&table));
    assert_eq!(reply.status, 413, "{}", reply.body);
}

#[test]
fn a_full_queue_is_refused_and_frees_up_when_its_client_goes() {
    let service = Service::start("--max-batches 1 --batch-queue 0 --simd scalar");
    // Far more than half a minute of work.
    let endless = gzip(&lines(&[PUZZLE; 1000])).repeat(5000);
    let client = service.begin("POST /v1/batch/check?expect=unique", &endless, endless.len());
    service.wait_for_batches(1);
    let refused = service.send("POST /v1/batch/check", SOLUTION);
    assert!(refused.status == 503 && refused.head.contains("retry-after"));
    assert_eq!(service.ask("/v1/check", json!({"grid": SOLUTION}))["status"], "valid");
    drop(client);
    service.wait_for_batches(0);
}

#[test]
fn sigterm_finishes_the_requests_in_flight() {
    let mut service = Service::start("");
    let mut client = service.begin("POST /v1/batch/check", &SOLUTION.as_bytes()[..40], 81);
    service.wait_for_batches(1);
    Command::new("sh").args(["-c", &format!("kill -TERM {}", service.process.id())]).status().unwrap();
    assert!((0..100_000).any(|_| TcpStream::connect(&service.address).is_err()));
    client.write_all(&SOLUTION.as_bytes()[40..]).unwrap();
    assert!(reply(client).body.contains(r#""valid":1"#) && service.process.wait().unwrap().success());
}

#[test]
fn a_game_of_any_size_comes_back_as_it_was_made() {
    let service = Service::start("");
    let game = service.ask("/v1/generate", json!({"size": 6, "clues": [14, 16], "seed": 1}));
    assert_eq!(
        game["puzzle"],
        Folder::new().run("generate --size 6 --clues 14..16 --seed 1 --json").objects()[0]["puzzle"]
    );
    let cells = game["puzzle"].as_array().unwrap().iter().flat_map(|row| row.as_array().unwrap());
    let with_nulls: Vec<Value> =
        cells.map(|cell| if cell == 0 { Value::Null } else { cell.clone() }).collect();
    let checked = service
        .ask("/v1/check", json!({"puzzle": with_nulls, "solution": game["solution"], "expect": "unique"}));
    assert_eq!((&checked["status"], &checked["puzzle"]), (&json!("valid"), &game["puzzle"]));

    let game = service.ask("/v1/generate", json!({"rating": [4.2, 4.4], "seed": 1}));
    let rated = service.ask("/v1/rate", json!({"grid": game["puzzle"]}));
    assert!((4.2..=4.4).contains(&rated["rating"].as_f64().unwrap()), "{rated}");
    assert_eq!(
        service.ask("/v1/rate", json!({"grid": EMPTY})),
        json!({"type": "record", "record": 1, "status": "ambiguous"})
    );
}

#[test]
fn a_check_has_a_timeline_and_the_symbols_of_its_text() {
    let service = Service::start("");
    let units = service.ask("/v1/check", json!({"grid": PUZZLE, "timeline": true}))["units"].clone();
    assert!((0..27).all(|at| units[at]["thread"] == at && units[at]["end_ns"].is_u64()), "{units}");
    let lettered = service.ask("/v1/check", json!({"grid": format!("0F{}", ".".repeat(254))}));
    assert_eq!((&lettered["symbols"], &lettered["grid"][0][1]), (&json!("0123456789ABCDEF"), &json!(16)));
    for offset in [json!(1), json!(1.0)] {
        let tokens =
            json!({"grid": [[2, 2, 1, 1], [1, 1, 1, 1], [1, 1, 1, 1], [1, 1, 1, 5]], "offset": offset});
        assert_eq!(service.ask("/v1/check", tokens)["conflicts"][0]["digit"], 1);
    }
}

#[test]
fn a_hint_points_out_wrong_digits() {
    let service = Service::start("");
    let puzzle = "1..43.12.1..4.21";
    let hint = |progress: &str| service.ask("/v1/hint", json!({"puzzle": puzzle, "progress": progress}));
    assert_eq!(hint("1..43.12.13.4.21")["wrong_cells"], json!([[3, 3]]));
    assert_eq!(hint("2..43.12.1..4.21"), json!({"status": "mismatch", "wrong_cells": [[1, 1]]}));
    let lettered =
        json!({"grid": format!("0F{}", ".".repeat(254)), "progress": format!("..1{}", ".".repeat(253))});
    assert_eq!(service.ask("/v1/hint", lettered)["status"], "valid");
    let last = hint("1234341221434321");
    assert_eq!((&last["status"], &last["step"]), (&json!("valid"), &Value::Null));
    assert_eq!(hint("1.34341221434321")["step"]["cell"], json!([1, 2]));
}

#[test]
fn a_form_is_audited_under_the_names_of_its_files() {
    let service = Service::start("");
    let part = |head: &str, text: &str| {
        format!("--edge\r\ncontent-disposition: form-data; {head}\r\n\r\n{text}\r\n")
    };
    let files =
        ["a.txt", "b.txt"].map(|name| part(&format!("name=\"file\"; filename=\"{name}\""), PUZZLE)).concat();
    let post = |form: &str| {
        service.send_with(
            "POST /v1/batch/audit",
            "content-type: multipart/form-data; boundary=edge\r\n",
            form,
        )
    };
    let audit = post(&format!("{files}--edge--\r\n"));
    let finding: Value = serde_json::from_str(audit.body.lines().next().unwrap()).unwrap();
    assert_eq!((&finding["file"], &finding["duplicate_of"]["file"]), (&json!("b.txt"), &json!("a.txt")));
    assert_eq!(post(&files).status, 400, "a form that is cut short");
    assert!(
        post(&format!("{files}{}--edge--\r\n", part("name=\"expect\"", "unique"))).body.contains("'expect'")
    );
    let paired = format!("{files}{}--edge--\r\n", part("name=\"solutions\"; filename=\"s.txt\"", SOLUTION));
    assert_eq!(post(&paired).status, 400);
    assert!(service.send("POST /v1/batch/check?name=c.txt", CLASHING).body.contains(r#""file":"c.txt""#));
    assert_eq!(service.send_with("POST /v1/batch/solve", "content-encoding: br\r\n", PUZZLE).status, 415);
}

#[test]
fn a_refusal_from_the_head_invites_no_body() {
    let service = Service::start_with("", &[("NINEFOLD_MAX_BODY", "1")]);
    for (route, status) in [("/v1/batch/check", 413), ("/v1/batch/check?box=3by3", 422), ("/nothing", 404)] {
        let mut connection = TcpStream::connect(&service.address).unwrap();
        let headers = "host: a\r\ncontent-length: 2000000\r\nexpect: 100-continue\r\nx-request-id: abc\r\n";
        write!(connection, "POST {route} HTTP/1.1\r\n{headers}\r\n").unwrap();
        let refusal = reply(connection);
        assert!(refusal.status == status && refusal.head.contains("x-request-id: abc"), "{}", refusal.head);
    }
    assert!(service.send("GET /healthz", "").head.contains("x-request-id: "));
}
