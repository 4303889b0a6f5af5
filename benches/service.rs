//! Requests a second on loopback: `/v1/check` beside `/healthz`, in turns, with the service's memory.

mod support;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const CONNECTIONS: usize = 64;
const ROUNDS: usize = 7;
const ROUND_TIME: Duration = Duration::from_millis(700);

/// Keeps one request in flight on each connection.
fn rate(connections: &mut [BufReader<TcpStream>], request: &str) -> f64 {
    let (started, mut answered, mut line) = (Instant::now(), 0, String::new());
    connections.iter_mut().for_each(|connection| connection.get_mut().write_all(request.as_bytes()).unwrap());
    loop {
        let last = started.elapsed() >= ROUND_TIME;
        for connection in connections.iter_mut() {
            let mut length = 0;
            line.clear();
            while line != "\r\n" {
                line.clear();
                assert!(
                    connection.read_line(&mut line).unwrap() > 0
                        && (!line.starts_with("HTTP") || line.contains("200")),
                    "{line}"
                );
                length = line
                    .strip_prefix("content-length: ")
                    .map_or(length, |number| number.trim().parse().unwrap());
            }
            connection.read_exact(&mut vec![0; length]).unwrap();
            answered += 1;
            if !last {
                connection.get_mut().write_all(request.as_bytes()).unwrap();
            }
        }
        if last {
            return f64::from(answered) / started.elapsed().as_secs_f64();
        }
    }
}

fn median(mut figures: Vec<f64>) -> f64 {
    figures.sort_by(f64::total_cmp);
    figures[figures.len() / 2]
}

fn main() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ninefold"));
    let mut service = command
        .args(["serve", "--listen", "127.0.0.1:0"])
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let first_line = BufReader::new(service.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let connect = |_| BufReader::new(TcpStream::connect(first_line.rsplit('/').next().unwrap()).unwrap());
    let mut connections: Vec<_> = (0..CONNECTIONS).map(connect).collect();
    let check = |strategy: &str| {
        let body = format!(r#"{{"grid":"{}","strategy":"{strategy}"}}"#, support::HARD);
        format!("POST /v1/check HTTP/1.1\r\nhost: localhost\r\ncontent-length: {}\r\n\r\n{body}", body.len())
    };
    let requests = [
        "GET /healthz HTTP/1.1\r\nhost: localhost\r\n\r\n".to_owned(),
        check("workers"),
        check("sequential"),
    ];
    let mut rounds = Vec::new();
    for round in 1..=ROUNDS {
        rounds.push(requests.each_ref().map(|request| rate(&mut connections, request)));
        let status = std::fs::read_to_string(format!("/proc/{}/status", service.id())).unwrap_or_default();
        println!(
            "round {round}: {}",
            status.lines().find(|line| line.starts_with("VmRSS")).unwrap_or("memory unknown")
        );
    }
    service.kill().and_then(|()| service.wait()).unwrap();
    for (at, name) in ["/healthz", "/v1/check on workers", "/v1/check on sequential"].into_iter().enumerate()
    {
        let [rate, ratio] = [false, true].map(|relative| {
            median(rounds.iter().map(|rates| rates[at] / if relative { rates[0] } else { 1.0 }).collect())
        });
        println!("{name:<24} {rate:>7.0} a second, {ratio:.2} of /healthz");
    }
}
