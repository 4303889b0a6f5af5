//! Audits a bank of puzzles, then makes new ones in place of those that have a fault.
//!
//! `cargo run --release --example clean_bank data/bank.csv`

use std::ops::ControlFlow;

use ninefold::{Dataset, Engine, Generator, Rules, Shape};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("name a file of puzzles")?;
    let engine = Engine::default();

    let mut faulty = 0;
    let audit = engine.audit(&Dataset::new(path), None, |finding| {
        let number = finding.checked().record().number();
        match finding.duplicate_of().or(finding.equivalent_of()) {
            Some(original) => println!("record {number} repeats {original}"),
            None => println!("record {number} is {}", finding.checked().status()),
        }
        faulty += 1;
        ControlFlow::Continue(())
    })?;
    println!("{faulty} of {} records have a fault. New puzzles:", audit.summary().records());

    for (puzzle, _solution) in engine.generate(&Generator::new(&Rules::classic(Shape::CLASSIC)), faulty)? {
        println!("{puzzle}");
    }
    Ok(())
}
