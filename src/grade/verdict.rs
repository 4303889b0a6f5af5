//! How a program's verdict is told from what it did.

use regex_lite::{Regex, RegexBuilder};

/// Words that say "valid" wherever they stand.
const YES: &str = "valid|correct|legal|solved";
/// Words that say it only at the end of a line. "No errors" and "OK, reading the grid" say nothing.
const FINAL_YES: &str = "yes|true|ok|okay|pass|passed|success";
const NO: &str = "invalid|incorrect|illegal|unsolved|wrong";
const FINAL_NO: &str = "no|false|fail|failed";

pub(crate) enum VerdictRule {
    Words {
        valid: Regex,
        invalid: Regex,
    },
    /// 0 says valid, and 1 invalid.
    ExitStatus,
}

impl VerdictRule {
    /// A user's pattern, in which `^` and `$` are the ends of a line.
    pub fn pattern(text: &str) -> Result<Regex, regex_lite::Error> {
        RegexBuilder::new(text).multi_line(true).crlf(true).build()
    }

    /// The usual words stand in for a pattern that is not given.
    pub fn words(valid: Option<Regex>, invalid: Option<Regex>) -> Self {
        let usual = |text: String| Self::pattern(&format!("(?i){text}")).expect("the pattern is fixed");
        let at_the_end = |words: &str| format!(r"\b({words})[^\w\n]*$");
        let denied = format!(
            r"(\bnot|n't|n’t|\bnon|\bis no)[ _-]*((a|an|the|fully|completely|correctly) +)*({YES}|ok|solution|sudoku)\b"
        );
        let answered_with_0 = format!(r"\b({YES})\b[^\d\n]*[:=?] *0 *$");
        Self::Words {
            valid: valid.unwrap_or_else(|| usual(format!(r"\b({YES})\b|{}", at_the_end(FINAL_YES)))),
            invalid: invalid.unwrap_or_else(|| {
                usual(format!(r"\b({NO})\b|{}|{denied}|{answered_with_0}", at_the_end(FINAL_NO)))
            }),
        }
    }

    /// `None` if there is no verdict. Anything that says no wins, since a program may call each right unit valid.
    pub(super) fn says_valid(&self, status: i32, output: &str) -> Option<bool> {
        match self {
            Self::ExitStatus => matches!(status, 0 | 1).then_some(status == 0),
            Self::Words { valid, invalid } => {
                let plain = anstream::adapter::strip_str(output).to_string();
                if invalid.is_match(&plain) { Some(false) } else { valid.is_match(&plain).then_some(true) }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_words_decide() {
        let rule = VerdictRule::words(None, None);
        let valid = [
            "Sudoku solution is valid!",
            "No errors. Correct.",
            "Valid? true\r\n",
            "YES",
            "\x1b[32mvalid\x1b[0m",
            "valid: 1",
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
        ];
        let unclear = ["", "done", "validating 27 units", "No file given, OK to go on?? maybe"];
        for (outputs, verdict) in [(&valid[..], Some(true)), (&invalid, Some(false)), (&unclear, None)] {
            outputs.iter().for_each(|output| assert_eq!(rule.says_valid(0, output), verdict, "{output}"));
        }
    }

    #[test]
    fn a_pattern_replaces_the_words_of_its_own_side() {
        let rule = VerdictRule::words(VerdictRule::pattern("^1$").ok(), None);
        let verdicts = ["grid\n1\n", "valid", "1\ninvalid"].map(|output| rule.says_valid(0, output));
        assert_eq!(verdicts, [Some(true), None, Some(false)]);
    }
}
