//! Rules for the source as a whole: the order of its modules, and one meaning for each type name.
//!
//! The source is read as tokens and not as a syntax tree, so that the arguments of macros are seen too.
//! Items under `#[cfg(test)]` are exempt.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// Modules whose children are ordered, with those children. Each child may use only the ones before it.
const ORDERS: [(&str, &str); 2] = [
    (
        "crate",
        "words message error schema bounds cancel random model picture simd kernel check solve suggest logic symmetry \
         generate parallel engine formats parse jobs api compare grade report server cli python __private",
    ),
    (
        "crate::formats",
        "format limits settings source unread fault note table small_table ids line_count notation records plan options decode \
         sniff reader write",
    ),
];

enum Token {
    /// An identifier, a literal or one character of punctuation.
    Word(String),
    Group(Delimiter, Vec<Token>),
}

impl Token {
    /// Empty for a group.
    fn word(&self) -> &str {
        if let Self::Word(word) = self { word } else { "" }
    }

    fn ends_item(&self) -> bool {
        self.word() == ";" || matches!(self, Self::Group(Delimiter::Brace, _))
    }
}

fn tokens_of(stream: TokenStream) -> Vec<Token> {
    let token = |tree| match tree {
        TokenTree::Group(group) => Token::Group(group.delimiter(), tokens_of(group.stream())),
        word => Token::Word(word.to_string()),
    };
    stream.into_iter().map(token).collect()
}

/// The tokens without white space, and with every group in parentheses.
fn text_of(tokens: &[Token]) -> String {
    let text = |token: &Token| match token {
        Token::Word(word) => word.clone(),
        Token::Group(_, inner) => format!("({})", text_of(inner)),
    };
    tokens.iter().map(text).collect()
}

/// Whether one of the attributes at the start of `item` begins with `start`.
fn has_attribute(item: &[Token], start: &str) -> bool {
    match item {
        [mark, Token::Group(_, attribute), rest @ ..] if mark.word() == "#" => {
            text_of(attribute).starts_with(start) || has_attribute(rest, start)
        }
        [mark, rest @ ..] if matches!(mark.word(), "#" | "!") => has_attribute(rest, start),
        _ => false,
    }
}

/// The paths that `tokens` begin with: `a::{b, c as d}` gives `a::b` and `a::c as d`.
fn paths_at(tokens: &[Token]) -> Vec<String> {
    match tokens {
        [] => Vec::new(),
        [Token::Group(_, list), ..] => list.split(|token| token.word() == ",").flat_map(paths_at).collect(),
        [name, first, second, rest @ ..] if first.word() == ":" && second.word() == ":" => {
            paths_at(rest).iter().map(|tail| format!("{}::{tail}", name.word())).collect()
        }
        [name, keyword, alias, ..] if keyword.word() == "as" => {
            vec![format!("{} as {}", name.word(), alias.word())]
        }
        [name, ..] => vec![name.word().to_owned()],
    }
}

/// A path that is written in `module`, as a path from `crate`.
fn absolute(module: &str, path: &str) -> String {
    let mut segments: Vec<&str> = module.split("::").collect();
    for segment in path.split("::") {
        match segment {
            "crate" => segments.truncate(1),
            "super" => segments.truncate(segments.len() - 1),
            "self" => {}
            name => segments.push(name),
        }
    }
    segments.join("::")
}

/// The first name after `parent` in `path`, if the path leads through `parent`.
fn child_of<'a>(parent: &str, path: &'a str) -> Option<&'a str> {
    path.strip_prefix(parent)?.strip_prefix("::")?.split([':', ' ']).next()
}

/// What the library declares and uses. All paths start at `crate`.
#[derive(Default)]
struct Library {
    modules: BTreeSet<String>,
    /// Each module with each path that it writes from `crate` or `super`.
    uses: BTreeSet<(String, String)>,
    /// The names that `use` gives, such as `crate::Error`, with the paths that they stand for.
    imports: BTreeMap<String, String>,
    /// Each type name with the modules that declare it.
    types: BTreeMap<String, Vec<String>>,
}

impl Library {
    fn read() -> Self {
        let mut library = Self::default();
        library.read_file("crate");
        library
    }

    fn read_file(&mut self, module: &str) {
        let stem = module.replacen("crate", "src", 1).replace("::", "/");
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        let names = [".rs", "/mod.rs", "/lib.rs"].map(|ending| root.join(format!("{stem}{ending}")));
        let text = names.iter().find_map(|name| fs::read_to_string(name).ok()).expect(module);
        self.read_items(module, &tokens_of(text.parse().unwrap()), false);
    }

    /// `are_associated` says that the items are those of a trait or an `impl`.
    fn read_items(&mut self, module: &str, tokens: &[Token], are_associated: bool) {
        for item in tokens.split_inclusive(Token::ends_item) {
            if has_attribute(item, "cfg(test)") || has_attribute(item, "cfg(all(test,") {
                continue;
            }
            match item {
                [.., keyword, name, body] if keyword.word() == "mod" => {
                    let child = absolute(module, name.word());
                    match body {
                        Token::Group(_, items) => self.read_items(&child, items, false),
                        Token::Word(_) => self.read_file(&child),
                    }
                    self.modules.insert(child);
                }
                _ => self.read_item(module, item, are_associated),
            }
        }
    }

    fn read_item(&mut self, module: &str, item: &[Token], is_associated: bool) {
        let keyword = item.iter().map(Token::word).find(|word| matches!(*word, "impl" | "trait" | "fn"));
        // Under `cfg(not(…))`, a type stands in for one of the same name in other builds.
        let declares_names = !is_associated && !has_attribute(item, "cfg(not(");
        for (at, token) in item.iter().enumerate() {
            let (previous, rest) = (item[..at].last().map_or("", Token::word), &item[at + 1..]);
            let next = rest.first().map_or("", Token::word);
            match (token, token.word()) {
                // `pub(in crate::formats)` uses nothing.
                (Token::Group(..), _) if previous == "pub" => {}
                (Token::Group(_, inner), _) => {
                    self.read_items(module, inner, matches!(keyword, Some("impl" | "trait")));
                }
                (_, "crate" | "super") if !text_of(&item[at.saturating_sub(2)..at]).ends_with("::") => {
                    for path in paths_at(&item[at..]) {
                        self.uses.insert((module.to_owned(), absolute(module, &path)));
                    }
                }
                (_, "use") => {
                    for path in paths_at(rest) {
                        let name = path.rsplit([':', ' ']).next().unwrap();
                        self.imports.insert(absolute(module, name), absolute(module, &path));
                    }
                }
                (_, "struct" | "enum" | "trait" | "type")
                    if declares_names && next.starts_with(char::is_uppercase) =>
                {
                    self.types.entry(next.to_owned()).or_default().push(module.to_owned());
                }
                _ => {}
            }
        }
    }

    /// The child of `parent` that `path` leads into, even through a name that `parent` exports again.
    fn child_used<'a>(&'a self, parent: &str, path: &'a str) -> Option<&'a str> {
        let name = child_of(parent, path)?;
        let in_parent = absolute(parent, name);
        // A name that is both a module and a function, as `check` is, is taken for the module.
        if self.modules.contains(&in_parent) {
            return Some(name);
        }
        self.imports.get(&in_parent).map_or(Some(name), |origin| child_of(parent, origin))
    }
}

#[test]
fn a_module_uses_only_those_before_it() {
    let library = Library::read();
    let mut faults = BTreeSet::new();
    for (parent, order) in ORDERS {
        let place_of = |child: &str| order.split_whitespace().position(|listed| listed == child);
        for child in library.modules.iter().filter_map(|module| child_of(parent, module)) {
            if place_of(child).is_none() {
                faults.insert(format!("{parent}::{child} has no place in the order"));
            }
        }
        let mut checked = 0;
        for (module, path) in &library.uses {
            let Some(own_place) = child_of(parent, module).and_then(place_of) else { continue };
            let Some(used) = library.child_used(parent, path) else { continue };
            if place_of(used).is_none_or(|place| place > own_place) {
                faults.insert(format!("{module} uses {path}, and {used} does not come before it"));
            }
            checked += 1;
        }
        assert!(checked > 0, "no path into {parent} was found");
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn no_type_name_is_declared_twice() {
    let mut types = Library::read().types;
    assert!(types.contains_key("Grid"), "the declarations were not found");
    types.retain(|_, modules| modules.len() > 1);
    let faults: Vec<String> =
        types.iter().map(|(name, modules)| format!("{name}: {}", modules.join(", "))).collect();
    assert!(faults.is_empty(), "{faults:#?}");
}
