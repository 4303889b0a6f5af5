//! Grids inside prompts, replies and chats.

use serde_json::json;

use super::*;

const OTHER: &str = "123456789456789123789123456214365897365897214897214365531642978642978531978531642";

fn latex(grid: &str) -> String {
    format!("\\begin{{array}}{{ccccccccc}}\n{}\n\\end{{array}}", rows(grid, "0", " & ").join(" \\\\\n"))
}

fn read_reply(reply: &str) -> String {
    let record =
        |reply: &str| json!({"prompt": format!("Solve this:\n{}", block(HARD, "_", " ")), "response": reply});
    read(format!("{}\n{}\n", record(&format!("It is {SOLVED}.")), record(reply))).remove(1)
}

#[test]
fn a_grid_is_found_however_a_text_shows_it() {
    let labelled: String =
        rows(SOLVED, "", " ").iter().zip(1..).map(|(row, at)| format!("Row {at}: {row}\n")).collect();
    let table: String = rows(SOLVED, "", " | ").iter().map(|row| format!("| {row} |\n")).collect();
    let heading = format!("| A | B | C | D | E | F | G | H | I |\n{}|\n", "|---".repeat(9));
    for grid in [
        SOLVED.to_owned(),
        labelled,
        nested(SOLVED, ""),
        format!("```text\n{}```", block(SOLVED, "", " ")),
        format!("{heading}{table}"),
        table,
        latex(SOLVED),
    ] {
        assert_eq!(
            read_reply(&format!("After 3 passes I get:\n{grid}\nThat took 12 steps.")),
            pair(),
            "{grid}"
        );
    }
}

#[test]
fn the_answer_is_chosen_by_its_place_and_never_by_being_right() {
    for reply in [
        format!("Perhaps {SOLVED}, or rather {OTHER}"),
        format!("<answer>{SOLVED}</answer> no, <answer>{OTHER}</answer> and not {SOLVED}"),
        format!("So \\boxed{{{}}} and not {SOLVED}", latex(OTHER)),
        format!("<think>{SOLVED}</think> It is {OTHER}"),
    ] {
        assert_eq!(read_reply(&reply), format!("{HARD},{OTHER}"), "{reply}");
    }
    for reply in
        [format!("{SOLVED}, or rather {}", &OTHER[..75]), format!("<think>{SOLVED}</think> I give up.")]
    {
        assert!(read_reply(&reply).starts_with('!'), "{reply}");
    }
}

#[test]
fn a_chat_has_the_users_puzzle_and_the_assistants_answer() {
    let chat = json!({"messages": [
        {"role": "system", "content": format!("An example: {}", OTHER.replace('1', "."))},
        {"role": "user", "content": format!("Solve {HARD} please")},
        {"role": "assistant", "content": format!("Here: {SOLVED}")},
    ]});
    assert_eq!(read(format!("{chat}\n{chat}\n")), [pair(), pair()]);
}

#[test]
fn plain_solutions_are_not_taken_for_the_puzzles_of_prompts() {
    let record = json!({"input": format!("Solve {HARD} please"), "ideal": SOLVED});
    assert_eq!(read(format!("{record}\n{record}\n")), [pair(), pair()]);
    let record =
        json!({"prompt": format!("Like {}", OTHER.replace('1', ".")), "board": HARD, "solution": SOLVED});
    assert_eq!(read(format!("{record}\n{record}\n")), [pair(), pair()]);
}

#[test]
fn a_last_grid_that_is_cut_or_oddly_written_is_never_replaced_by_an_earlier_one() {
    let reply =
        |last: &str| read_reply(&format!("First try:\n{}Wait, final:\n{last}", block(SOLVED, "", " ")));
    let other_rows = rows(OTHER, "", " ");
    let labelled = |label: &dyn Fn(usize, &str) -> String| {
        other_rows.iter().zip(1..).map(|(row, at)| label(at, row)).collect::<Vec<_>>().join(", ")
    };
    let html: String =
        rows(OTHER, "", "</td>\n<td>").iter().map(|row| format!("<tr><td>{row}</td></tr>\n")).collect();
    for whole in [
        labelled(&|at, row| format!("Row {at}: {row}")),
        format!("{{{}}}", labelled(&|at, row| format!("\"row{at}\": [{}]", row.replace(' ', ",")))),
        other_rows.join("<br>"),
        format!("<table>{html}</table>"),
    ] {
        assert_eq!(reply(&whole), format!("{HARD},{OTHER}"), "{whole}");
    }
    let lettered = OTHER.replace('5', "A");
    for damaged in [
        &other_rows[1],
        &other_rows[..2].join("\n"),
        &OTHER[..14],
        &nested(OTHER, "")[..70],
        &lettered,
        &block(&lettered, "", " "),
    ] {
        assert!(reply(damaged).starts_with('!'), "{damaged}");
    }
}

#[test]
fn one_field_may_hold_both_grids() {
    for field in [
        format!("Puzzle: {HARD} Solution: {SOLVED}"),
        format!("{{'puzzle': '{HARD}', 'seen': None, 'solution': '{SOLVED}'}}"),
        format!(
            "[{{'role': 'user', 'content': 'It\\'s {HARD}'}}, {{'role': 'assistant', 'content': '{SOLVED}'}}]"
        ),
    ] {
        assert_eq!(read(format!("id,text\n1,\"{field}\"\n2,\"{field}\"\n")), [pair(), pair()], "{field}");
    }
}
