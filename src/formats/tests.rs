use std::io::{Cursor, Read};

use super::replay::replay;
use super::write::{Entry, WriteOptions, writer};
use super::*;
use crate::grid::{Grid, Shape};
use crate::testing::{HARD, complete, keep};

const SOLVED: &str = "812753649943682175675491283154237896369845721287169534521974368438526917796318452";

struct ByteByByte(Cursor<Vec<u8>>);

impl Read for ByteByByte {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.0.by_ref().take(1).read(buffer)
    }
}

/// Reads at the smallest buffer size and at a large one, which must agree.
#[track_caller]
fn read(bytes: impl AsRef<[u8]>) -> Vec<String> {
    let source = || Cursor::new(bytes.as_ref().to_vec());
    let whole = replay(source(), 10_000)
        .unwrap_or_else(|error| panic!("{error} in {}", String::from_utf8_lossy(bytes.as_ref())));
    assert_eq!(replay(ByteByByte(source()), 1).unwrap(), whole);
    whole.into_iter().map(|(_, text)| text).collect()
}

/// `v` for each record that is a grid, and `!` for each that is malformed.
#[track_caller]
fn pattern(bytes: impl AsRef<[u8]>) -> String {
    read(bytes).iter().map(|text| if text.starts_with('!') { '!' } else { 'v' }).collect()
}

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    replay(Cursor::new(bytes.as_ref().to_vec()), 1).unwrap_err().to_string()
}

/// The rows of a classic grid, with `blank` for a blank and `between` between the cells.
fn rows(grid: &str, blank: &str, between: &str) -> Vec<String> {
    let cells: Vec<String> = grid.chars().map(|cell| cell.to_string().replace('.', blank)).collect();
    cells.chunks(9).map(|row| row.join(between)).collect()
}

fn block(grid: &str, blank: &str, between: &str) -> String {
    rows(grid, blank, between).join("\n") + "\n"
}

fn nested(grid: &str, blank: &str) -> String {
    format!("[[{}]]", rows(grid, blank, ", ").join("],\n ["))
}

#[test]
fn every_writer_round_trips() {
    let mut rng = fastrand::Rng::with_seed(1);
    let formats = Format::WRITTEN
        .iter()
        .filter(|format| !format.is_binary() || cfg!(all(feature = "npy", feature = "parquet")));
    for (side, &format) in [4, 6, 8, 9, 10, 12, 16, 25, 36, 81]
        .into_iter()
        .flat_map(|side| formats.clone().map(move |each| (side, each)))
    {
        for (count, paired) in [(1, false), (2, true), (side.min(16), false)] {
            let (shape, mut bytes, mut expected) = (Shape::new(side).unwrap(), Vec::new(), Vec::new());
            let mut out =
                writer(WriteOptions { format, keep_formulas: false, with_solutions: false }, &mut bytes)
                    .unwrap();
            for _ in 0..if side > 25 { count.min(2) } else { count } {
                let (solution, clues) = (complete(&mut rng, shape), rng.usize(side * side / 3..=side * side));
                let puzzle = keep(&mut rng, &solution, clues);
                out.write(Entry { solution: paired.then_some(&solution), ..Entry::grid(shape, &puzzle) })
                    .unwrap();
                let [puzzle, solution] = [&puzzle, &solution].map(|cells| Grid::trusted(shape, cells));
                let kept = paired && (format.has_columns() || format == Format::Line);
                expected.push(if kept { format!("{puzzle},{solution}") } else { puzzle.to_string() });
            }
            out.finish().unwrap();
            assert_eq!(read(&bytes), expected, "{count} of side {side} as {format}");
        }
    }
}

#[test]
fn a_grid_reads_the_same_however_it_is_typed() {
    let labelled: String =
        rows(HARD, "", ",").iter().zip(1..).map(|(row, label)| format!("{label},{row}\n")).collect();
    let boxed: String = rows(HARD, " ", " ")
        .iter()
        .map(|row| format!("| {} | {} | {} |\n", &row[..5], &row[6..11], &row[12..]))
        .collect();
    let texts = [
        format!("1\n3fa9c0 {HARD}  7.5 by someone\n"),
        format!("\u{feff}A title\r\n\r\n  {}\r\n", HARD.replace('.', "*")),
        HARD.replace('.', " "),
        rows(HARD, "0", " ").join(" "),
        rows(HARD, "", ",").join(","),
        rows(HARD, ".", "").join("/"),
        format!("[Puzzle]\r{}", block(HARD, ".", "").replace('\n', "\r")),
        format!("4 9\n{}", block(HARD, "-1", "\t")),
        format!("Grid 01\n{}", block(HARD, "?", " ").replace('\n', "\n\n")),
        block(HARD, "", ";"),
        block(HARD, " ", ""),
        format!(",1,2,3,4,5,6,7,8,9\n{labelled}"),
        format!("+-------+-------+-------+\n{boxed}+-------+-------+-------+\n"),
        format!("import numpy\nsteps = [[0, 1], [1, 0]]\nboard = numpy.array({})", nested(HARD, "0")),
        format!(
            "class A {{ int[][] b = new int[9][9] {}; }}",
            nested(HARD, "0").replace('[', "{").replace(']', "}")
        ),
        nested(HARD, "null"),
        format!("let b = {};", nested(HARD, "0").replace('[', "vec![")),
        format!("int[][] b = {};", nested(HARD, "0").replace(']', "}").replace('[', "new int[] {")),
        format!("[{}]\n", rows(HARD, "0", ", ").join("]\n[")),
        block(HARD, "0", ".000e+00 ").replace('\n', ".000e+00\n"),
        block(HARD, "XX", " "),
        block(HARD, "0", ",").replace('\n', ",\n").replacen(",\n", ",Level: hard and long\n", 1),
        format!("id,puzzle\n1,=\"{HARD}\"\n"),
        format!("9x9 (3x3) SUDOKU PUZZLE\n{boxed}"),
        format!(
            "{{\"about\": [\"a\"], \"data\": {{\"grids\": [{{\"Board\": {}}}]}}}}",
            nested(HARD, "\".\"")
        ),
        format!("[\"{HARD}\"]"),
        format!("id,puzzle\n1,\"{}\"\n", nested(HARD, "0")),
        format!(
            ",{}\n0,{}\n",
            (0..81).map(|at| at.to_string()).collect::<Vec<_>>().join(","),
            rows(HARD, "0", ",").join(",")
        ),
    ];
    for text in texts {
        assert_eq!(read(&text), [HARD], "{text}");
        assert_eq!(
            read(text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()),
            [HARD],
            "UTF-16: {text}"
        );
    }
}

#[test]
fn a_pair_reads_the_same_however_it_is_saved() {
    for text in [
        format!("{HARD} {SOLVED}"),
        format!("{SOLVED};{HARD}"),
        format!("{{\"question\": \"{HARD}\", \"reward\": {{\"ground_truth\": \"{SOLVED}\"}}}}"),
        format!("{{\"puzzle\": {{\"0\": \"{HARD}\"}}, \"solution\": {{\"0\": \"{SOLVED}\"}}}}"),
        format!("{{'solution': {}, 'puzzle': {}}}", nested(SOLVED, "0"), nested(HARD, "0")),
        format!("puzzle = {}; solution = '{SOLVED}'", nested(HARD, "0")),
        format!("Week 9,\n,\nANSWER,Question\n\"{SOLVED}\", {HARD}\n,\n"),
        format!("note\tquizzes\tsolutions\r\n\"a\r\n\"\"b\"\"\"\t{HARD}\t{SOLVED}\r\n"),
        format!("| puzzle | solution |\n|---|---|\n| {HARD} | {SOLVED} |\n"),
        format!("{{\"Solution\": \"{SOLVED}\", \"puzzle\": {}}}", nested(HARD, "0")),
    ] {
        assert_eq!(read(&text), [format!("{HARD},{SOLVED}")], "{text}");
    }
}

#[test]
fn sixteen_symbols_are_told_apart() {
    let rest = ".".repeat(253);
    for (symbols, digits) in [("09F", "1 10 16"), ("1AG", "1 10 16"), ("abp", "1 2 16")] {
        assert!(read(format!("{symbols}{rest}"))[0].starts_with(digits));
    }
    assert!(refusal(format!("1AF{rest}")).contains("--symbols"));
}

#[test]
fn damage_is_reported_and_shifts_nothing() {
    let (pair, grid) = (format!("{HARD},{SOLVED}"), block(HARD, "0", " "));
    let object = format!("{{\"puzzle\": \"{HARD}\"}}");
    for (text, expected) in [
        (format!("{}\n{SOLVED}\n53467\n", &SOLVED[..80]), "!v!"),
        (format!("{SOLVED}\n{SOLVED}\n{}", "\0".repeat(10)), "vv!"),
        (format!("{}\n{}\n", HARD.replace('.', "_"), "_".repeat(80)), "v!"),
        (format!("{HARD}\n{HARD} {}\n", &SOLVED[..30]), "v!"),
        (format!("{HARD},{0}\n{HARD},{0}\n", &SOLVED[..30]), "!!"),
        (format!("puzzle,solution\n{HARD},812753649\n"), "!"),
        (format!("puzzle,solution\n{pair}\n#VALUE!,{SOLVED}\n4.30021E+78,{SOLVED}\n{pair}\n"), "v!!v"),
        (format!("id,puzzle\n#1,{HARD}\n#2,{}\n", &HARD[1..]), "v!"),
        (format!("puzzle,solution,n\n{pair},\"a\n\n{pair},b\n{pair},\"c\"\n"), "!vv"),
        (format!("{}\n{grid}\n265{}\n{grid}", &grid[18..], &grid[1..]), "!v!v"),
        (format!("5 3 4\n{grid}"), "!"),
        (format!("{0}\n{grid}{grid}{grid}{0}", &grid[18..]), "!vv!!"),
        (format!("{grid}\n{}", block(&".".repeat(81), "_", " ")), "vv"),
        (format!("{{\"puzzle\": [1\n{object}\n{{\"other\": 1}}\n{object}\n"), "!v!v"),
        (format!("[{object}, null, {object}]"), "v!v"),
        (format!("{{\"daily\": {object}, \"archive\": [{object}, {object}]}}"), "vvv"),
        (format!("a = {}\nb = {}\n", nested(HARD, "0"), nested(HARD, "0").replace('8', "E")), "v!"),
        (format!("a = {}\nb = [{}]\n", nested(HARD, "0"), "[1, 0, 0, 4], ".repeat(4)), "v!"),
        (
            format!(
                "a = {}\nb = {}\n",
                nested(HARD, "0").replacen("0, 0],\n [0,", "0],\n [0, 0,", 1),
                nested(HARD, "0")
            ),
            "!v",
        ),
    ] {
        assert_eq!(pattern(&text), expected, "{text}");
    }
    assert!(read("quizzes,solutions\n4.30021E+78,8.64371E+80\n")[0].contains("spreadsheet"));
}

#[test]
fn a_solution_that_first_appears_late_is_read() {
    let (table, object) = (format!("{HARD},\n"), format!("{{\"puzzle\": \"{HARD}\"}}\n"));
    let late_object = format!("{{\"puzzle\": \"{HARD}\", \"solution\": \"{SOLVED}\"}}");
    for text in [
        format!("{}{HARD},{SOLVED}\n{table}", table.repeat(200)),
        format!("{}{late_object}\n{object}", object.repeat(200)),
    ] {
        assert_eq!(read(text)[199..], [HARD.to_owned(), format!("{HARD},{SOLVED}"), HARD.to_owned()]);
    }
}

#[test]
fn doubt_and_limits_stop_the_run() {
    assert!(refusal(format!("a,b,c\n{HARD},{HARD},{HARD}\n")).contains("--puzzle-column"));
    assert!(
        refusal(
            format!("{{\"puzzles\": [\"{HARD}\"], \"solutions\": [\"{SOLVED}\"], \"n\": []}}")
                .replace("\"]", &format!("\", \"{HARD}\"]"))
        )
        .contains("apart")
    );
    assert!(refusal(format!("[\"{HARD}\", \"{HARD}\"")).contains("cut off"));
    assert!(refusal(format!("{{\"easy\": \"{HARD}\", \"hard\": \"{HARD}\"}}")).contains("--puzzle-column"));
    assert!(refusal("[".repeat(40)).contains("32"));
    assert!(refusal(format!("[\"{HARD}\", \"{}\"]", "1".repeat(RECORD_LIMIT))).contains("1 MiB"));
}
