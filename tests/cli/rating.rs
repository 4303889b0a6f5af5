//! `rate`, and ratings in the other commands.

use serde_json::json;

use crate::support::{CLASHING, EMPTY, Folder, PUZZLE, SOLUTION, lines};

#[test]
fn each_record_gets_a_rating_or_its_status() {
    let folder = Folder::new();
    let made = folder.run("generate -n 3 --seed 1 --rating 7.1..7.2");
    folder.write("a.txt", made.out + &lines(&[EMPTY, CLASHING, &PUZZLE[1..], SOLUTION]));
    let rated = folder.run("rate a.txt");
    assert!(rated.lines()[..3].iter().all(|rating| ["7.1", "7.2"].contains(rating)), "{}", rated.out);
    assert_eq!((&rated.lines()[3..], rated.status), (&["ambiguous", "conflict", "malformed", "0.0"][..], 1));

    let in_json = folder.run("rate a.txt --json --steps");
    let (records, summary) = (in_json.records(), in_json.summary());
    let steps = records[0]["steps"].as_array().unwrap();
    let hardest = steps.iter().find(|step| step["rating"] == records[0]["rating"]).unwrap();
    assert_eq!(
        (&hardest["technique"], &records[0]["difficulty"]),
        (&records[0]["technique"], &json!("expert"))
    );
    assert_eq!(steps.last().unwrap()["eliminations"], json!([]));
    assert!(records[3].get("rating").is_none());
    assert_eq!(summary["ratings"], folder.run("audit a.txt --rating --json").summary()["ratings"]);
    assert_eq!(summary["ratings"]["0.0"], 1);
}

#[test]
fn a_table_keeps_its_columns_and_its_solutions() {
    let folder = Folder::new();
    let easy = format!(".{}", &SOLUTION[1..]);
    folder.write("a.csv", format!("id,puzzle,solution\n7,{easy},{SOLUTION}\n8,{EMPTY},{SOLUTION}\n"));
    let expected = [
        "puzzle,id,solution,status,rating,pearl,diamond,technique,difficulty".to_owned(),
        format!("{easy},7,{SOLUTION},valid,1.0,1.0,1.0,last empty cell,easy"),
        format!("{EMPTY},8,{SOLUTION},ambiguous,,,,,"),
    ];
    assert_eq!(folder.run("rate a.csv --to csv").lines(), expected);
}

#[test]
fn what_cannot_be_rated_gets_no_number() {
    let folder = Folder::new();
    folder.run("rate 1234341221434321").assert_refused("9×9");
    folder.run(&format!("audit {PUZZLE} --rating --rules diagonal")).assert_refused("classic rules");
    assert_eq!(folder.run(&format!("rate {PUZZLE} --timeout 0.001")).lines(), ["timeout"]);
    folder.run("generate --rating 10..11").assert_refused("9.3");
    folder.run("generate --rating 6.3..6.4").assert_refused("no puzzle");
    folder.run("generate --rating 2..3 --size 6").assert_refused("9×9");
}
