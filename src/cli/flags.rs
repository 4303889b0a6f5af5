//! The library's messages name settings, as in `size=mixed`. The command's users know them as flags.

use std::borrow::Cow;

const SETTINGS: [&str; 21] = [
    "answer_column",
    "answer_offset",
    "box",
    "by",
    "encoding",
    "format",
    "offset",
    "on",
    "puzzle_column",
    "recursive",
    "rules",
    "size",
    "solution_column",
    "solutions",
    "strict",
    "symbols",
    "timeline",
    "timeout",
    "to",
    "trace",
    "pass_at",
];

fn flag_for(setting: &str) -> Option<String> {
    let (name, value) = setting.split_once('=').unwrap_or((setting, ""));
    if !SETTINGS.contains(&name) {
        return None;
    }
    let flag = if name == "format" { "from".to_owned() } else { name.replace('_', "-") };
    Some(format!("--{flag} {value}").trim_end().to_owned())
}

/// A message with a flag in place of each setting.
pub(super) fn with_flags(message: &str) -> Cow<'_, str> {
    if !message.contains('`') {
        return Cow::Borrowed(message);
    }
    let mut reworded = String::new();
    let mut rest = message;
    while let Some((before, after)) = rest.split_once('`') {
        reworded += before;
        match after.split_once('`').and_then(|(setting, tail)| Some((flag_for(setting)?, tail))) {
            Some((flag, tail)) => {
                reworded += &flag;
                rest = tail;
            }
            None => {
                reworded.push('`');
                rest = after;
            }
        }
    }
    Cow::Owned(reworded + rest)
}

#[cfg(test)]
mod tests {
    #[test]
    fn settings_become_flags_and_other_backticks_stay() {
        let reworded = super::with_flags("'a`b' wants `size=mixed`, `format` or `puzzle_column`, not `x`");
        assert_eq!(reworded, "'a`b' wants --size mixed, --from or --puzzle-column, not `x`");
    }
}
