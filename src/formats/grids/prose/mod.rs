//! Grids among words, as prompts and a model's replies have them.
//!
//! Which grid is taken depends on its place alone, never on whether it is right or even whole.

mod latex;
mod row_marks;
mod scan;

use super::alphabet::{is_blank, is_blank_word};
use super::{OrFault, markup};
use scan::Found;

/// The sides to try when none is known. 16 comes before 4, since a packed row of 16 is as long as a 4×4 grid.
pub(super) const SIDES: [usize; 8] = [9, 16, 12, 6, 8, 10, 25, 4];

/// The last grid that has a blank, as its cells with spaces between. `None` if there is none.
pub(super) fn puzzle(text: &str, side: usize) -> Option<OrFault<String>> {
    let has_blank = |found: &Found<'_>| {
        let is_blank_cell = |cell: &&str| *cell == "-1" || is_blank_word(cell) || cell.chars().all(is_blank);
        found.cells.iter().any(is_blank_cell)
    };
    scan::grids(&plain(text), side).into_iter().rfind(has_blank).map(Found::into_text)
}

/// The last grid in the part of a reply that holds its answer.
pub(super) fn answer(text: &str, side: usize) -> Option<OrFault<String>> {
    scan::grids(&plain(answer_part(text)), side).pop().map(Found::into_text)
}

fn plain(text: &str) -> String {
    let text = latex::without_commands(&markup::plain(text)).replace("**", "");
    row_marks::with_labelled_rows_apart(&row_marks::without_html(&text))
}

/// The inside of the last `<answer>` or `\boxed{}` or, with neither, what follows the last `</think>`.
fn answer_part(text: &str) -> &str {
    const TAG: &str = "<answer>";
    const BOXED: &str = "\\boxed{";
    let lower_case = text.to_ascii_lowercase();
    let tag = lower_case.rfind(TAG).map(|at| at + TAG.len());
    let boxed = lower_case.rfind(BOXED).map(|at| at + BOXED.len());
    match (tag, boxed) {
        (Some(start), _) if tag > boxed => {
            let end = lower_case[start..].find("</answer>").map_or(text.len(), |length| start + length);
            &text[start..end]
        }
        (_, Some(start)) => latex::up_to_closing_brace(&text[start..]),
        _ => lower_case.rfind("</think>").map_or(text, |at| &text[at..]),
    }
}
