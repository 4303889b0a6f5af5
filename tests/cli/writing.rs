//! Nothing changes on the way out.
#![cfg(all(feature = "npy", feature = "parquet", feature = "xlsx", feature = "zstd"))]

use std::fs::OpenOptions;
use std::sync::Arc;

use arrow_array::types::{Float32Type, UInt8Type};
use arrow_array::{
    ArrayRef, BinaryArray, Decimal128Array, FixedSizeListArray, Float64Array, LargeListArray, RecordBatch,
    TimestampNanosecondArray, UInt64Array,
};

use crate::fixtures::*;
use crate::support::*;

fn typed_table() -> RecordBatch {
    let price = Decimal128Array::from(vec![1250]).with_precision_and_scale(9, 2).unwrap();
    let columns: [(&str, ArrayRef); 6] = [
        ("hash", Arc::new(UInt64Array::from(vec![u64::MAX]))),
        ("question", strings(&[&PUZZLE.replace('.', "0")])),
        ("when", Arc::new(TimestampNanosecondArray::from(vec![1_709_296_200_000_000_001]))),
        ("loss", Arc::new(Float64Array::from(vec![f64::INFINITY]))),
        ("price", Arc::new(price)),
        ("blob", Arc::new(BinaryArray::from(vec![&b"\xff"[..]]))),
    ];
    RecordBatch::try_from_iter(columns).unwrap()
}

#[test]
fn typed_values_keep_their_type_or_get_their_usual_text() {
    let (folder, table) = (Folder::new(), typed_table());
    folder.write("in.parquet", to_parquet(&table)).run("convert in.parquet --keep-columns -o out.parquet");
    assert_eq!(from_parquet(&folder.path("out.parquet")).columns(), table.columns());
    assert_eq!(
        folder.run("convert in.parquet --to csv").lines()[1],
        format!("{PUZZLE},18446744073709551615,2024-03-01 12:30:00.000000001,Infinity,12.50,\\xFF")
    );
}

#[test]
fn typed_values_are_json_numbers_where_json_has_such_a_number() {
    let run = Folder::new().pipe("convert --to jsonl", to_parquet(&typed_table()));
    let others = concat!(
        r#""hash":18446744073709551615,"when":"2024-03-01 12:30:00.000000001","#,
        r#""loss":"Infinity","price":12.50,"blob":"\\xFF"}"#
    );
    assert!(run.out.trim_end().ends_with(others), "{}", run.out);
}

#[test]
fn lists_and_objects_come_back_from_parquet() {
    let others = r#""tags":["a",null],"meta":{"ok":true,"scores":[0.5,1e-7]},"big":18446744073709551615}"#;
    let folder = Folder::new();
    folder.pipe("convert -o out.parquet", format!(r#"{{"puzzle":"{PUZZLE}",{others}"#));
    let back = folder.run("convert out.parquet --to jsonl").out;
    assert!(back.trim_end().ends_with(others), "{back}");
}

#[test]
fn each_json_record_keeps_the_order_of_its_keys() {
    let records =
        format!("{{\"a\":1,\"puzzle\":\"{PUZZLE}\",\"b\":2}}\n{{\"b\":3,\"puzzle\":\"{PUZZLE}\"}}\n");
    assert_eq!(Folder::new().pipe("convert --keep-columns --to jsonl", &records).out, records);
}

#[test]
fn a_grid_that_begins_with_a_minus_is_no_formula() {
    let grid = UNSOLVABLE.replace('.', "-").replacen('1', "-", 1);
    let table = format!("puzzle,=note\n{grid},-a\n");
    let run = Folder::new().pipe("convert --keep-columns --to csv", table);
    assert_eq!(run.out, format!("puzzle,'=note\n{grid},'-a\n"));
}

#[test]
fn augmented_grids_keep_the_types_of_their_columns() {
    let puzzle = [Some(cells(&[PUZZLE]).into_iter().map(Some))];
    let solution = [Some(cells(&[SOLUTION]).into_iter().map(|cell| Some(f32::from(cell))))];
    let columns: [(&str, ArrayRef); 2] = [
        ("puzzle", Arc::new(FixedSizeListArray::from_iter_primitive::<UInt8Type, _, _>(puzzle, 81))),
        ("solution", Arc::new(LargeListArray::from_iter_primitive::<Float32Type, _, _>(solution))),
    ];
    let (folder, table) = (Folder::new(), RecordBatch::try_from_iter(columns).unwrap());
    folder
        .write("in.parquet", to_parquet(&table))
        .run("augment in.parquet --copies 3 --seed 1 -o out.parquet");
    assert_eq!(from_parquet(&folder.path("out.parquet")).slice(0, 1).columns(), table.columns());
    let summary = folder.run("audit out.parquet --json").summary();
    assert_eq!([&summary["valid"], &summary["equivalents"]], [4, 3]);
}

#[test]
fn json_numbers_keep_every_digit() {
    let record =
        format!(r#"{{"id":123456789012345678901234567890,"puzzle":"{PUZZLE}","p":0.1000000000000000055}}"#);
    assert_eq!(Folder::new().pipe("convert --keep-columns --to jsonl", &record).lines(), [record.as_str()]);
}

#[test]
fn a_workbook_keeps_its_times_and_long_numbers() {
    let header = text_cell("A1", "puzzle") + &text_cell("B1", "time") + &text_cell("C1", "id");
    let row =
        text_cell("A2", PUZZLE) + r#"<c r="B2" s="1"><v>0.5</v></c><c r="C2"><v>1709296200123457</v></c>"#;
    let run = Folder::new()
        .pipe("convert --to csv", workbook(&format!(r#"<row r="1">{header}</row><row r="2">{row}</row>"#)));
    assert_eq!(run.lines()[1], format!("{PUZZLE},12:00:00,1709296200123457"));
}

#[test]
fn the_users_columns_stay_and_are_never_replaced() {
    let spelled = PUZZLE.replace('.', "0");
    let table = format!("status,question,rating\n\"new, unread\",{spelled},007\n");
    let folder = Folder::new();
    assert_eq!(folder.pipe("convert --keep-columns --to csv", &table).out, table);
    assert_eq!(
        folder.pipe("solve --keep-columns --to csv", &table).out,
        format!(
            "status_input,question,rating,solution,status\n\"new, unread\",{spelled},007,{SOLUTION},valid\n"
        )
    );
}

#[test]
fn the_extension_chooses_the_format() {
    let (folder, pairs) = (Folder::new(), format!("{PUZZLE},{SOLUTION}\n").repeat(2));
    folder.write("in.txt", &pairs);
    let long_name = "n".repeat(246) + ".csv";
    for name in ["a.tsv", "a.json", "a.npz", "a.arrow", "a.feather", "a.csv.gz", "a.jsonl.zst", &long_name] {
        assert_eq!(folder.run(&format!("convert in.txt -o {name}")).status, 0, "{name}");
        assert_eq!(folder.run(&format!("convert {name}")).out, pairs, "{name}");
    }
    folder.run("convert in.txt -o a.png").assert_refused("--to");
}

#[test]
#[cfg(target_os = "linux")]
fn an_output_may_not_be_an_input_or_another_output_under_any_name() {
    let folder = Folder::new();
    folder.write("in.txt", PUZZLE).write("x", "");
    for (words, redirected) in [("solve in.txt -o /dev/stdout", "in.txt"), ("audit in.txt --clean x", "x")] {
        let file = OpenOptions::new().append(true).open(folder.path(redirected)).unwrap();
        assert_eq!(folder.command(words).stdout(file).output().unwrap().status.code(), Some(2), "{words}");
    }
    assert_eq!(folder.read("in.txt"), PUZZLE);
    let shared = tempfile::tempdir_in("/dev/shm").unwrap();
    let path = shared.path().join("both").display().to_string();
    assert_eq!(folder.run(&format!("audit in.txt --clean {path} --report {path}")).status, 2);
}
