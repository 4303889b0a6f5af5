//! What each `--help` says after its flags: the meaning of their values, and examples.

use std::fmt::Write;

use crate::compare::Entrant;

/// Each has what it does, and its arguments.
#[rustfmt::skip]
const EXAMPLES: [(&str, &str); 44] = [
    ("Show the clashes of one grid", "check '11.. .... .... ....'"),
    ("See when each of the 27 workers ran", "check grid.txt --timeline"),
    ("List the puzzles that do not have exactly one solution", "check bank.csv --expect unique"),
    ("Check answers that are in a file of their own", "check puzzles.txt --solutions answers.txt --json"),
    ("Guard a folder in CI", "check set --by-file --suggest --github --report junit.xml --failed failed.csv"),
    ("Check a killer or another variant", "check killer.json --expect unique"),
    ("Solve one puzzle", "solve '1... ..1. .1.. 4.2.'"),
    ("Add the solutions to a table", "solve bank.csv --unique -o solved.parquet"),
    ("Count every solution, on all cores", "solve puzzle.txt --count all"),
    ("Show the digits that each cell has in some solution", "solve puzzle.txt --candidates"),
    ("Show how a person would do it", "solve puzzle.txt --explain"),
    ("Count solutions up to 100", "solve puzzle.txt --count 100"),
    ("Add ratings to a table", "rate bank.csv -o rated.csv"),
    ("Show every step of one puzzle", "rate puzzle.txt --steps"),
    ("Race all strategies, and write a page to hand out", "compare --report report.html"),
    ("Race two of them on your own grids", "compare grids.txt --strategy workers --strategy threads-27 --sweep race"),
    ("See what locks, channels and false sharing cost", "compare --sweep reporting"),
    ("Write the figures as a table", "compare --sweep side -o side.csv"),
    ("See why a fixed split of one search idles, and stealing does not", "compare --job search --report search.html"),
    ("Change the format", "convert bank.csv -o bank.parquet"),
    ("Draw the grids", "convert puzzles.txt --to grid"),
    ("Keep every column as it is", "convert bank.jsonl --keep-columns -o bank.csv"),
    ("Make puzzles with their solutions", "generate -n 1000 --difficulty hard --with-solution -o bank.csv"),
    ("Make tests for a course, and their key", "generate --solved -n 20 --fault none,rows,columns,boxes,sum --to blocks -o 'tests/{n}.txt' --key key.csv"),
    ("Make a diagonal puzzle", "generate --rules diagonal"),
    ("Find every fault and repeat, and keep the rest", "audit bank.csv --clean clean.csv"),
    ("Find test puzzles that are in the training set", "audit test.csv --against train.csv"),
    ("Write a page with charts", "audit bank.csv --rating --report audit.html"),
    ("Keep the puzzles with few clues", "filter bank.csv --clues ..24 -o sparse.csv"),
    ("Draw a sample, and rate it", "filter bank.csv --sample 1000 --seed 1 --add rating"),
    ("Keep the puzzles that have one solution", "filter bank.csv --expect unique -o unique.csv"),
    ("Replace the wrong solutions", "filter bank.csv --repair -o mended.csv"),
    ("Set a tenth aside", "split bank.csv --parts train=0.9,test=0.1 -o parts"),
    ("Write each record and seven copies", "augment train.csv --copies 7 --seed 1 -o augmented.csv"),
    ("Grade answers that are in the order of the puzzles", "score test.csv answers.txt"),
    ("Grade a model's replies by id", "score test.csv replies.jsonl --on id --pass-at 1,4 --by difficulty"),
    ("Write a row for each answer", "score test.csv answers.txt -o grades.csv"),
    ("Grade students' checkers", "grade ./alice ./bob 'python3 carol.py {}' -o grades.csv --report grades.html"),
    ("Grade one on the tests that you handed out", "grade ./alice --key key.csv --repeat 10"),
    ("Make a book to print", "generate -n 40 --difficulty hard --symmetry rotational --with-solution --title 'Hard Sudoku' -o book.pdf"),
    ("Draw each puzzle in a file of its own", "convert puzzles.txt -o 'pictures/{n}.svg'"),
    ("Open the page at http://127.0.0.1:8199", "serve"),
    ("Listen on every address, and take files up to 64 MiB", "serve --listen 0.0.0.0:8199 --max-body 64"),
    ("For Bash, to be saved among its completions", "completions bash"),
];

const LEVELS: &str = "\
Levels of --expect:
  consistent  no rule is broken; blanks are allowed
  solved      the same, and there is no blank
  solvable    there is a solution
  unique      there is exactly one solution
  minimal     the same, and there is no clue to spare
";

const SEARCH_STRATEGIES: &str = "\
Strategies:
  auto        whole puzzles while there are enough; a long search is shared with idle threads
  sequential  one thread
  rayon       whole puzzles only
  split       one puzzle at a time; a long search is dealt out to the threads once
  stealing    one puzzle at a time; each thread has a deque of branches, and idle ones steal
";

const FORMATS: &str = "\
Formats:
  line                 a grid on each line
  blocks, grid         a row on each line: as numbers, or drawn with its boxes
  lists                grids inside source code; only read
  csv, tsv, xlsx       tables with a column of grids; xlsx is only read
  json, jsonl          one document, or a record on each line
  parquet, arrow       tables with types
  npy, npz             NumPy arrays
  svg, pdf             pictures, and pages to print; only written
";

const DIFFICULTIES: &str = "\
Difficulties:
  easy    singles fill it
  medium  it needs locked candidates
  hard    it needs pairs or triples
  expert  it needs more than those
";

const SYMMETRIES: &str = "\
Kinds of --symmetry:
  rotational, mirror, diagonal  the clues keep their places under a half turn, a left-right
                                flip, or a flip about the diagonal from the top left
";

const FAULTS: &str = "\
Kinds of --fault:
  none                  a valid grid
  rows, columns, boxes  digits repeat in that kind of unit alone
  mixed                 digits repeat in some boxes and in two lines
  sum                   digits repeat, but every unit has the right sum
  blank                 one cell is 0
  range                 one value is above the side
";

const FIELDS: &str = "\
Fields of --add:
  status                as check --expect unique judges
  clues                 the number of clues
  difficulty, rating    one of the words above, and the number of Sudoku Explainer
  solution              the only solution
  canonical             a grid that is equal for two puzzles exactly when they are equivalent
";

const RACES: &str = "\
Jobs:
  check   checking many grids, with the strategies and sweeps below
  search  counting the solutions of one puzzle: sequential, and split and stealing on each
          number of threads up to --threads
";

const SWEEPS: &str = "\
Sweeps:
  race       every strategy on the same grids; it always runs
  threads    rayon with more and more threads, beside Amdahl's law
  sharing    more and more threads on one large grid
  batch      more and more grids in one message
  side       larger and larger grids
  invalid    stopping at the first repeat, with more and more invalid grids
  reporting  channel, mutex, spinlock, atomic, and counters with and without false sharing
";

const RATINGS: &str = "\
A rating is that of the hardest step: below 2.6 takes singles, up to 5.4 patterns such as pairs and
wings, and from 6.5 chains. Pearl is the hardest step up to the first digit, and diamond the first step.
";

const FINDINGS: &str = "\
Findings, beside the statuses of check --expect unique:
  duplicate   an exact copy of an earlier puzzle
  equivalent  an earlier puzzle, with its digits renamed or its lines moved
  leaked      either kind of copy of a puzzle in --against
";

fn strategies(with_kernels: bool) -> String {
    let mut text = "Strategies:\n".to_owned();
    for entrant in Entrant::all().into_iter().filter(|entrant| with_kernels || !entrant.kernel) {
        writeln!(text, "  {:<11} {}", entrant.name(), entrant.description()).ok();
    }
    text
}

pub(super) fn after_flags(command: &str) -> String {
    let mut parts: Vec<String> = match command {
        "check" => vec![LEVELS.into(), strategies(false), FORMATS.into()],
        "solve" => vec![SEARCH_STRATEGIES.into(), FORMATS.into()],
        "compare" => vec![RACES.into(), strategies(true), SWEEPS.into()],
        "rate" => vec![RATINGS.into(), FORMATS.into()],
        "generate" => {
            vec![DIFFICULTIES.into(), FIELDS.into(), SYMMETRIES.into(), FAULTS.into(), FORMATS.into()]
        }
        "audit" => vec![FINDINGS.into(), DIFFICULTIES.into(), FORMATS.into()],
        "filter" => vec![LEVELS.into(), DIFFICULTIES.into(), FIELDS.into(), FORMATS.into()],
        "grade" => vec![FAULTS.into()],
        "serve" | "completions" => Vec::new(),
        _ => vec![FORMATS.into()],
    };
    let mut examples = "Examples:\n".to_owned();
    for (purpose, arguments) in EXAMPLES.iter().filter(|(_, arguments)| arguments.starts_with(command)) {
        writeln!(examples, "  # {purpose}\n  ninefold {}", continued(arguments)).ok();
    }
    parts.push(examples);
    keeping_braces(&parts.join("\n"))
}

/// clap turns `{n}` into a line break. A style code in the middle prevents that, and is never seen.
pub(super) fn keeping_braces(text: &str) -> String {
    text.replace("{n}", &format!("{{{}n}}", anstyle::Reset))
}

/// Help is wrapped at 100 columns, which would break a long command for the shell.
fn continued(arguments: &str) -> String {
    let last_flag = arguments.match_indices(" -").map(|(at, _)| at).take_while(|&at| at < 66).last();
    match last_flag.filter(|_| arguments.len() > 68) {
        Some(at) => format!("{} \\\n     {}", &arguments[..at], &arguments[at..]),
        None => arguments.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::command;

    #[test]
    fn every_command_has_examples_that_parse() {
        for subcommand in command().get_subcommands() {
            assert!(after_flags(subcommand.get_name()).contains("  ninefold "), "{}", subcommand.get_name());
        }
        for (_, arguments) in EXAMPLES
            .iter()
            .filter(|(_, arguments)| cfg!(feature = "server") || !arguments.starts_with("serve"))
        {
            let parts = arguments.split('\'').enumerate();
            let words =
                parts.flat_map(
                    |(at, part)| if at % 2 == 1 { vec![part] } else { part.split_whitespace().collect() },
                );
            let parsed = command().try_get_matches_from(["ninefold"].into_iter().chain(words));
            assert!(parsed.is_ok(), "{arguments}: {parsed:?}");
        }
    }
}
