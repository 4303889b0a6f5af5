//! How a program's verdict is told from what it did.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex, RegexBuilder};

/// Words that say "valid" wherever they stand.
const YES: &str = "valid|correct|legal|solved";
/// Words that say it only at the end of a line. "No errors" and "OK, reading the grid" say nothing.
const FINAL_YES: &str = "yes|true|ok|okay|pass|passed|success";
const NO: &str = "invalid|incorrect|illegal|unsolved|wrong|duplicates?|duplicated|repeated";
const FINAL_NO: &str = "no|false|fail|failed";

struct UsualPatterns {
    valid: Regex,
    invalid: Regex,
    /// Phrases that have one of the words and are no verdict, such as "no invalid rows".
    neutral: Regex,
    /// What an interpreter or a library prints when a program fails.
    failure: Regex,
}

static USUAL: LazyLock<UsualPatterns> = LazyLock::new(|| {
    let any_of = |parts: &[&str]| {
        VerdictRule::pattern(&format!("(?i){}", parts.join("|"))).expect("the pattern is fixed")
    };
    let at_the_end = |words: &str| format!(r"\b({words})[^\w\n]*$");
    let between = "a|an|the|be|all|every|rows?|columns?|box|boxes|units?|is|are|fully|completely|correctly";
    let denied =
        format!(r"(\bnot|\bcannot|n't|n’t|\bnon|\bno)[ _-]*(({between}) +)*({YES}|ok|solution|sudoku)\b");
    let answered_with_no =
        format!(r"\b({YES})\b( +(solution|sudoku|grid|puzzle))? *[:=?]+ *(0 *$|no *[(,.]|false\b)");
    UsualPatterns {
        valid: any_of(&[&format!(r"\b({YES})\b"), &at_the_end(FINAL_YES)]),
        invalid: any_of(&[&format!(r"\b({NO})\b"), &at_the_end(FINAL_NO), &denied, &answered_with_no]),
        neutral: any_of(&[
            &format!(r"\b(no|0|without) +({NO})\b"),
            &format!(r"\b({NO}|errors?)\b[a-z ]*[:=] *(0|no|none|false)\b"),
            &format!(r"\b(checking|testing|verifying) +(if|whether|for)\b[a-z ]*\b({YES}|{NO})\b"),
        ]),
        failure: any_of(&[
            r"^traceback \(most",
            r"^[\w.]+(error|exception): ",
            "^exception in thread",
            "(invalid|illegal) option",
            "panicked at",
        ]),
    }
});

pub(crate) enum VerdictRule {
    /// The usual words stand in for a pattern that is not given.
    Words { valid: Option<Regex>, invalid: Option<Regex> },
    /// 0 says valid, and 1 invalid.
    ExitStatus,
}

/// What a run said.
pub(super) struct RunVerdict {
    /// `None` if there is no verdict.
    pub says_valid: Option<bool>,
    /// The line that decided, or else the last one.
    pub line: Option<String>,
}

impl VerdictRule {
    /// A user's pattern, in which `^` and `$` are the ends of a line.
    pub fn pattern(text: &str) -> Result<Regex, regex_lite::Error> {
        RegexBuilder::new(text).multi_line(true).crlf(true).build()
    }

    /// Anything that says no wins, since a program may call each right unit valid.
    pub(super) fn answer(&self, status: i32, output: &str) -> RunVerdict {
        let plain = anstream::adapter::strip_str(output).to_string();
        let (says_valid, place) = match self {
            _ if status != 0 && USUAL.failure.is_match(&plain) => (None, None),
            Self::ExitStatus => (matches!(status, 0 | 1).then_some(status == 0), None),
            Self::Words { valid, invalid } => {
                // Spaces take the place of each phrase, so that a match has the same place in both texts.
                let telling =
                    USUAL.neutral.replace_all(&plain, |phrase: &Captures<'_>| " ".repeat(phrase[0].len()));
                let find = |own: &Option<Regex>, usual: &Regex| match own {
                    Some(own) => own.find(&plain).map(|found| found.start()),
                    None => usual.find(&telling).map(|found| found.start()),
                };
                let no = find(invalid, &USUAL.invalid).map(|place| (false, place));
                no.or_else(|| Some((true, find(valid, &USUAL.valid)?))).unzip()
            }
        };
        let line = match place {
            Some(place) => plain[plain[..place].rfind('\n').map_or(0, |end| end + 1)..].lines().next(),
            None => plain.lines().rfind(|line| !line.trim().is_empty()),
        };
        RunVerdict { says_valid, line: line.map(|line| line.trim().to_owned()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_words_decide() {
        let rule = VerdictRule::Words { valid: None, invalid: None };
        let valid = [
            "Sudoku solution is valid!",
            "No errors. Correct.",
            "Valid? true\r\n",
            "YES",
            "\x1b[32mvalid\x1b[0m",
            "valid: 1",
            "No invalid rows found. Valid",
            "Valid\nErrors: no",
            "Valid rows: 9, invalid rows: 0\nSudoku is valid",
            "No duplicates, so it is valid",
            "Valid Sudoku. Errors: 0",
        ];
        let invalid = [
            "INVALID",
            "row 1 is valid\nrow 2 is not valid",
            "This isn't a valid Sudoku",
            "Is it valid? No.",
            "valid: false\r\n",
            "is valid = 0",
            "NOT OK",
            "\x1b[31minvalid",
            "This is not a solution",
            "NOT_VALID",
            "Sudoku valid: NO (row 3)",
            "Checking whether the grid is valid...\nDuplicate in row 3",
            "No valid solution",
            "It could not be solved",
            "Not all rows are valid",
        ];
        let unclear = ["", "done", "validating 27 units", "No file given, OK to go on?? maybe"];
        for (outputs, verdict) in [(&valid[..], Some(true)), (&invalid, Some(false)), (&unclear, None)] {
            outputs
                .iter()
                .for_each(|output| assert_eq!(rule.answer(0, output).says_valid, verdict, "{output}"));
        }
    }

    #[test]
    fn a_failure_is_no_verdict_and_the_deciding_line_is_quoted() {
        let words = VerdictRule::Words { valid: None, invalid: None };
        for rule in [&words, &VerdictRule::ExitStatus] {
            assert_eq!(rule.answer(1, "  x = = 1\nSyntaxError: invalid syntax\n").says_valid, None);
        }
        assert_eq!(
            words.answer(0, "no wrong sums\nrow 2 is invalid\ndone").line.unwrap(),
            "row 2 is invalid"
        );
    }

    #[test]
    fn a_pattern_replaces_the_words_of_its_own_side() {
        let rule = VerdictRule::Words { valid: VerdictRule::pattern("^1$").ok(), invalid: None };
        let verdicts = ["grid\n1\n", "valid", "1\ninvalid"].map(|output| rule.answer(0, output).says_valid);
        assert_eq!(verdicts, [Some(true), None, Some(false)]);
    }
}
