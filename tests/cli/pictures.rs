//! SVG and PDF.

use std::io::Read;

use crate::support::*;

fn texts(svg: &str) -> Vec<&str> {
    svg.split("</text>")
        .filter_map(|part| part.rsplit_once('>'))
        .map(|(_, text)| text)
        .filter(|text| !text.trim().is_empty())
        .collect()
}

/// The PDF with its streams unpacked.
fn unpacked(pdf: &[u8]) -> String {
    let mut text = pdf.to_vec();
    for at in (0..pdf.len()).filter(|&at| pdf[at..].starts_with(b">>\nstream\n")) {
        flate2::read::ZlibDecoder::new(&pdf[at + 10..]).read_to_end(&mut text).unwrap();
    }
    String::from_utf8_lossy(&text).into_owned()
}

#[test]
fn a_picture_has_the_clues_or_the_solution() {
    let folder = Folder::new();
    assert_eq!(
        texts(&folder.run(&format!("convert {PUZZLE} --to svg")).out).concat(),
        PUZZLE.replace('.', "")
    );
    let solved = folder.run(&format!("solve {PUZZLE} --to svg")).out;
    assert_eq!(texts(&solved).concat(), SOLUTION);
    assert_eq!(solved.matches("bold").count(), PUZZLE.replace('.', "").len());
    assert!(
        folder.run("generate --rules diagonal --to svg --title <&>").out.contains(">&lt;&amp;&gt;</text>")
    );
    assert!(folder.run("generate --rules anti-knight --to svg").out.contains("Anti-knight"));
}

#[test]
fn rules_that_overlap_or_look_alike_are_told_apart() {
    let folder = Folder::new();
    let draw = |rules: &str| folder.pipe("convert --to svg", rules).out;
    let cages = draw(".Sum~12~R1C1~R1C2~R1C3.Sum~13~R1C1~R2C1~R3C1.Sum~5~R9C1~R9C2.Cage~7~R5C5~R7C7");
    assert!(["12", "13", "5", "A=7", "A"].iter().all(|total| texts(&cages).contains(total)), "{cages}");
    assert!(cages.contains("#0072b2"));
    let clone = |from: u8, to: u8| format!(r#"{{"cells":["R{from}C{from}"],"cloneCells":["R{to}C{to}"]}}"#);
    let (grid, pairs) = (["[{},{},{},{}]"; 4].join(","), [clone(2, 3), clone(3, 2), clone(3, 4)].join(","));
    let clones = draw(&format!(r#"{{"size":4,"grid":[{grid}],"clone":[{pairs}]}}"#));
    assert_eq!(Vec::from_iter(texts(&clones).into_iter().filter(|text| text.len() == 1)), ["A"; 3]);
    let lines = draw(".Whisper~5~R1C1~R1C2.Renban~R3C1~R3C2.Palindrome~R5C1~R6C5");
    // Two of the three bands have a line along them, in the grid and in the legend. One of those is dotted.
    assert_eq!((lines.matches(r#"stroke-width="1.98""#).count(), lines.matches("dasharray").count()), (4, 2));
}

#[test]
fn a_line_of_one_cell_and_a_grid_without_boxes_are_drawn() {
    let (folder, rules) = (Folder::new(), ".Shape~4x4.NoBoxes.Palindrome~R1C1");
    let svg = folder.pipe("convert --to svg", rules).out;
    assert!(svg.contains("M22 22L22 22") && !svg.contains("d=\"\""), "{svg}");
}

#[test]
fn check_marks_the_faults_and_a_terminal_names_the_rules() {
    let folder = Folder::new();
    let run = folder.run("check .Cage~10~R1C1~R1C2.~R1C1_3.~R1C2_6 -o marked.svg");
    assert!(run.status == 1 && run.out.contains("rules that are not drawn: killer;"), "{}", run.out);
    let picture = folder.read("marked.svg");
    assert!(picture.matches("#ffbeb6").count() == 2 && picture.contains("adds up to 9, not 10"));
    assert_eq!(folder.run(&format!("check {PUZZLE} -q -o good.svg")).out, "");
    assert_eq!(texts(&folder.read("good.svg"))[0], "valid");
    folder.write("数独.txt", "1".repeat(81));
    assert_eq!(folder.run("check 数独.txt -o marked.pdf").status, 1);
}

#[test]
fn a_book_has_its_puzzles_and_then_their_solutions() {
    let folder = Folder::new();
    folder.run("generate -n 13 --seed 1 --with-solution --add difficulty -o set.csv");
    for (command, pages) in [
        ("convert set.csv", 4 + 2),
        ("solve set.csv --per-page 6", 3 + 2),
        ("generate -n 2 --per-page 1", 2),
        ("filter set.csv --clues 5", 1),
    ] {
        assert_eq!(folder.run(&format!("{command} --paper letter --title Défi -o book.pdf")).status, 0);
        let pdf = unpacked(&std::fs::read(folder.path("book.pdf")).unwrap());
        assert_eq!(pdf.matches("/MediaBox [0 0 612 792]").count(), pages, "{command}");
        assert!(pdf.contains("/FontFile2") && pdf.contains("<00E9>"));
    }
    let sheet = folder.run("convert set.csv --to svg").out;
    assert!(texts(&sheet).contains(&"13") && texts(&sheet).contains(&"easy"));
}

#[test]
fn each_record_may_get_a_file() {
    let folder = Folder::new();
    folder.write("in.txt", lines(&[PUZZLE; 10]));
    for command in ["convert in.txt", "solve in.txt", "filter in.txt", "generate -n 10"] {
        assert_eq!(folder.run(&format!("{command} -o out/{{n}}.svg")).status, 0);
        assert!(folder.read("out/01.svg").starts_with("<svg"));
        assert_eq!(std::fs::read_dir(folder.path("out")).unwrap().count(), 10);
        std::fs::remove_dir_all(folder.path("out")).unwrap();
    }
}

#[test]
fn what_cannot_be_drawn_is_refused() {
    let folder = Folder::new();
    folder.write("many.txt", lines(&[PUZZLE; 10_001]));
    for (command, cause) in [
        ("convert many.txt -o a.pdf", "at most 10,000"),
        ("generate -n 10001 -o a.pdf", "at most 10,000"),
        ("generate --solved --size 36 -o a.pdf", "sides up to 25"),
        ("generate --title 数独 -o a.pdf", "cannot show '数'"),
        ("generate --per-page 2 --to svg", "for a PDF"),
        ("generate --add clues -o a.pdf", "only difficulty and rating"),
        ("solve many.txt --count 2 -o a.pdf", "--count"),
        ("convert many.txt --to svg -o {n}.txt", "must end in .svg"),
        ("check many.txt -o {n}.svg", "one file"),
        ("convert many.txt --from svg", "--from"),
    ] {
        folder.run(command).assert_refused(cause);
        assert!(!folder.path("a.pdf").exists());
    }
}

#[test]
fn digits_that_leave_a_rule_no_room_break_it() {
    let folder = Folder::new();
    for (rule, fitting, too_much) in [
        ("Thermo~R1C1~R1C2~R1C3~R1C4", "R1C1_6", "R1C1_7"),
        ("Thermo~R1C1~R1C2~R1C3~R1C4", "R1C4_4", "R1C4_3"),
        ("Arrow~R1C1~R1C2~R2C4", "R1C1_2", "R1C1_1"),
        ("Whisper~5~R1C1~R1C2", "R1C1_4", "R1C1_5"),
        ("BlackDot~R1C1~R1C2", "R1C2_6", "R1C2_7"),
    ] {
        let status =
            |clue: &str| folder.pipe("check --json --all", format!(".{rule}.~{clue}")).statuses().remove(0);
        assert_eq!([status(fitting), status(too_much)], ["valid", "conflict"], "{rule}");
    }
}
