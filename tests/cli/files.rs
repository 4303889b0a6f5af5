#![cfg(all(feature = "npy", feature = "parquet", feature = "xlsx", feature = "zstd"))]

use serde_json::json;

use crate::fixtures::*;
use crate::support::*;

fn digits() -> impl Iterator<Item = u8> + Clone {
    PUZZLE.bytes().map(|cell| cell.saturating_sub(b'0'))
}

#[test]
fn archives_read_through_a_pipe_and_are_refused_when_cut() {
    let text = lines(&[PUZZLE, SOLUTION]);
    let members = [("b.txt", SOLUTION), ("__MACOSX/._a", "1"), ("README", "Read me"), ("a.txt", PUZZLE)];
    for packed in [
        [gzip(&text[..100]), gzip(&text[100..])].concat(),
        zstd::encode_all(text.as_bytes(), 1).unwrap(),
        zip(&members),
    ] {
        assert_eq!(Folder::new().pipe("convert", &packed).out, text);
        Folder::new().pipe("check", &packed[..packed.len() - 9]).assert_refused("cut off");
    }
}

#[test]
fn arrays_of_any_type_and_order() {
    let wide: Vec<u8> = digits().flat_map(|digit| i32::from(digit).to_be_bytes()).collect();
    let cells: Vec<u8> = digits().collect();
    let by_column: Vec<u8> =
        (0..162).flat_map(|at| f32::from(cells[at / 2 % 9 * 9 + at / 18]).to_le_bytes()).collect();
    let folder = Folder::new();
    assert_eq!(folder.pipe("convert", npy(">i4", "False", "(9, 9)", &wide)).lines(), [PUZZLE]);
    assert_eq!(folder.pipe("convert", npy("<f4", "True", "(2, 9, 9)", &by_column)).lines(), [PUZZLE; 2]);
    let wrapping = [&265i32.to_be_bytes(), &wide[4..], &wide].concat();
    assert_eq!(
        folder.pipe("check --json --all", npy(">i4", "False", "(2, 81)", &wrapping)).statuses(),
        ["malformed", "valid"]
    );
    folder.pipe("check", npy(">i4", "False", "(2, 81)", &wide)).assert_refused("cut off");
}

#[test]
fn a_grid_is_found_anywhere_on_a_sheet() {
    let cell = |(at, digit): (usize, u8)| {
        format!(
            "<row r=\"{0}\"><c r=\"{1}{0}\"><v>{digit}</v></c></row>",
            at / 9 + 2,
            char::from(b'B' + (at % 9) as u8)
        )
    };
    let cells: String = SOLUTION.bytes().map(|cell| cell - b'0').enumerate().map(cell).collect();
    let run = Folder::new().pipe("convert", workbook(&cells));
    assert_eq!(run.lines(), [SOLUTION], "{}", run.err);
}

#[test]
fn other_columns_travel_unchanged_and_cannot_become_formulas() {
    let folder = Folder::new();
    let record = json!({"puzzle": PUZZLE, "id": 7, "rating": -1.5, "fun": true, "note": "=1+1,\n\"é\"", "code": "007"});
    folder.write("in.jsonl", record.to_string()).run("convert in.jsonl -o out.parquet");
    let back = &folder.run("solve out.parquet --to jsonl").objects()[0];
    assert!(
        ["id", "rating", "fun", "note", "code"].iter().all(|key| back[key] == record[key])
            && back["status"] == "valid"
    );
    let csv = format!("puzzle,id,rating,fun,note,code\n{PUZZLE},7,-1.5,true,\"'=1+1,\n\"\"é\"\"\",007\n");
    assert_eq!(folder.run("convert in.jsonl --to csv").out, csv);
    assert_eq!(folder.run("convert in.jsonl --to csv --keep-formulas").out, csv.replace('\'', ""));
}

#[test]
fn a_line_end_in_a_field_deep_in_a_large_file_shifts_nothing() {
    let plain = format!("{PUZZLE},note\n").repeat(15_000);
    let long = format!("{PUZZLE},\"{}\"\n", "a\n".repeat(100_000));
    let folder = Folder::new();
    let run = folder
        .write("big.csv", format!("puzzle,note\n{plain}{long}{plain}{CLASHING},x\n"))
        .run("check big.csv --json");
    let places: Vec<_> =
        run.records().iter().map(|record| json!([record["record"], record["line"]])).collect();
    assert_eq!(json!(places), json!([[30_002, 130_003]]));
}

#[test]
fn convert_reports_what_it_leaves_out() {
    let run =
        Folder::new().pipe("convert --to blocks", format!("puzzle,solution\n123,\n{PUZZLE},{SOLUTION}\n"));
    assert!(
        run.status == 1
            && run.lines().len() == 9
            && run.err.contains("-:2: malformed")
            && run.err.contains("solutions are dropped")
    );
    Folder::new().pipe("convert", format!("3\n{PUZZLE}\n")).assert_refused("the header counts 3 records");
}
