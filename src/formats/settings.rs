//! What a user can say about the files to read.
//!
//! The command's flags, the service's query parameters and Python's keywords are all derived from
//! [`ReadSettings`]. The comments on its fields are the text of `--help` and of the OpenAPI document.

use std::path::Path;
use std::str::FromStr;

use encoding_rs::Encoding;
use glob::Pattern;

use super::Format;
use crate::error::{Error, Result};
use crate::message::{Setting, message};
use crate::model::{Rule, Shape};
#[cfg(feature = "server")]
use crate::schema;
use crate::words::quoted;
#[cfg(feature = "cli")]
use crate::words::{Named, one_of};

// Whatever is not set is detected. Clap would show a doc comment here as the summary of each command.
#[derive(Clone, Debug, Default)]
#[cfg_attr(
    feature = "cli",
    derive(clap::Args),
    command(next_help_heading = "Reading (detected unless given)")
)]
#[cfg_attr(feature = "server", derive(serde::Deserialize, utoipa::IntoParams))]
#[cfg_attr(feature = "server", serde(default), into_params(parameter_in = Query))]
pub(crate) struct ReadSettings {
    /// The format of the input
    #[cfg_attr(feature = "cli", arg(long, value_name = "FORMAT", value_parser = one_of(Format::ALL)))]
    #[cfg_attr(feature = "server", serde(deserialize_with = "schema::parsed"))]
    #[cfg_attr(feature = "server", param(schema_with = schema::name_of::<Format>, required = false))]
    pub from: Option<Format>,
    /// The side of the grids, or mixed if each record has its own
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    #[cfg_attr(feature = "server", serde(deserialize_with = "schema::parsed"))]
    #[cfg_attr(feature = "server", param(schema_with = fields::size_schema, required = false))]
    pub size: Option<Size>,
    /// The rows and columns of a box, such as 2x3
    #[cfg_attr(feature = "cli", arg(long = "box", value_name = "RxC", value_parser = Shape::from_box_name))]
    #[cfg_attr(feature = "server", serde(rename = "box", deserialize_with = "fields::boxes"))]
    #[cfg_attr(feature = "server", param(value_type = Option<String>))]
    pub boxes: Option<Shape>,
    /// The characters that stand for 1, 2, 3 and so on
    #[cfg_attr(feature = "cli", arg(long, value_name = "TEXT"))]
    pub symbols: Option<String>,
    /// The column with the puzzles, by name or by number from 1
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub puzzle_column: Option<String>,
    /// The column with the claimed solutions
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub solution_column: Option<String>,
    /// Arrays hold each digit plus K, and K for a blank: 1 for tokens, -1 for digits from 0
    #[cfg_attr(feature = "cli", arg(long, value_name = "K", allow_negative_numbers = true))]
    #[cfg_attr(feature = "server", param(minimum = -32768, maximum = 32767))]
    pub offset: Option<i16>,
    /// The encoding of text that is not UTF-8 and has no byte-order mark, such as windows-1252
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME", value_parser = ReadSettings::encoding_named))]
    #[cfg_attr(feature = "server", serde(deserialize_with = "fields::encoding"))]
    #[cfg_attr(feature = "server", param(value_type = Option<String>))]
    pub encoding: Option<&'static Encoding>,
    /// Skip no line of words, and look for no grid inside prose
    #[cfg_attr(feature = "cli", arg(long))]
    #[cfg_attr(feature = "server", serde(deserialize_with = "schema::flag"))]
    pub strict: bool,
    /// Judge what was read, and only note the grids, solutions and rules that were not
    #[cfg_attr(feature = "cli", arg(long))]
    #[cfg_attr(feature = "server", serde(deserialize_with = "schema::flag"))]
    pub ignore_unread: bool,
    /// Read subfolders too, in path order
    #[cfg_attr(feature = "cli", arg(short, long))]
    // The service reads no folder, and refuses a parameter that it does not list.
    #[cfg_attr(feature = "server", param(ignore))]
    pub recursive: bool,
    /// Leave out the files and subfolders of a folder or an archive whose name or path matches
    #[cfg_attr(feature = "cli", arg(long, value_name = "GLOB", value_parser = ReadSettings::glob))]
    #[cfg_attr(feature = "server", serde(deserialize_with = "fields::globs"))]
    #[cfg_attr(feature = "server", param(schema_with = fields::globs_schema, required = false))]
    pub exclude: Vec<Pattern>,
    /// Rules for every record beyond the classic ones, with commas between their names
    // The command declares `--rules` itself, because that flag may also name a file.
    #[cfg_attr(feature = "cli", arg(skip))]
    #[cfg_attr(feature = "server", serde(deserialize_with = "ReadSettings::deserialize_rules"))]
    #[cfg_attr(feature = "server", param(schema_with = schema::names_with_commas::<Rule>, required = false))]
    pub rules: Vec<Rule>,
}

#[cfg(feature = "cli")]
impl ReadSettings {
    /// The encoding with a label such as `windows-1252` or `utf-16le`.
    pub fn encoding_named(label: &str) -> Result<&'static Encoding> {
        Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
            Error::invalid(format_args!("{} is not an encoding such as windows-1252", quoted(label)))
        })
    }

    /// A pattern for `exclude`. Shells complete the name of a folder with a slash, which is dropped.
    pub fn glob(text: &str) -> Result<Pattern> {
        Pattern::new(text.trim_start_matches("./").trim_end_matches('/')).map_err(|error| {
            Error::invalid(format_args!("{} is not a pattern such as *.log: {}", quoted(text), error.msg))
        })
    }
}

impl ReadSettings {
    /// Whether `exclude` matches a file or a folder above it. `path` leads to it from the folder or archive `root`.
    pub fn excludes(&self, root: &str, path: &str) -> bool {
        let is_excluded = |path: &Path| {
            let (Some(name), whole) = (path.file_name(), Path::new(root.trim_start_matches("./")).join(path))
            else {
                return false;
            };
            self.exclude.iter().any(|pattern| {
                // Otherwise `*test*` would exclude all of a folder that is called `latest`.
                let is_for_paths = pattern.as_str().contains(std::path::is_separator);
                let matches = |path: &Path| pattern.matches(&path.to_string_lossy());
                matches(name.as_ref()) || is_for_paths && (matches(path) || matches(&whole))
            })
        };
        !self.exclude.is_empty() && Path::new(path).ancestors().any(is_excluded)
    }

    /// The shape that the size, the box or the symbols fix. It is an error if they disagree.
    pub fn fixed_shape(&self) -> Result<Option<Shape>> {
        let mut sides = Vec::new();
        if let Some(Size::Side(side)) = self.size {
            sides.push((Setting::Size, side));
        }
        sides.extend(self.boxes.map(|boxes| (Setting::Box, boxes.side())));
        sides.extend(self.symbols.as_ref().map(|symbols| (Setting::Symbols, symbols.chars().count())));

        let Some(&(setting, side)) = sides.first() else { return Ok(None) };
        if self.size == Some(Size::Mixed) {
            return Err(Error::invalid(message!(
                setting,
                " gives side {side}, but ",
                Setting::Size,
                " is mixed"
            )));
        }
        if let Some(&(other, other_side)) = sides.iter().find(|(_, other_side)| *other_side != side) {
            return Err(Error::invalid(message!(
                setting,
                " gives side {side}, but ",
                other,
                " gives {other_side}"
            )));
        }
        match self.boxes {
            Some(boxes) => Ok(Some(boxes)),
            None => Shape::new(side).map(Some).map_err(|error| error.about(setting)),
        }
    }
}

/// The side of the grids.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Size {
    Side(usize),
    /// Each record has its own.
    Mixed,
}

impl FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.parse() {
            Ok(side) => Ok(Self::Side(side)),
            Err(_) if text == "mixed" => Ok(Self::Mixed),
            Err(_) => Err(Error::invalid(format_args!("{} is not a side, or mixed", quoted(text)))),
        }
    }
}

/// The fields whose types serde and utoipa do not know.
#[cfg(feature = "server")]
mod fields {
    use encoding_rs::Encoding;
    use glob::Pattern;
    use serde::de::Error as _;
    use serde::{Deserialize, Deserializer};
    use utoipa::openapi::schema::{ObjectBuilder, OneOfBuilder, Schema, Type};

    use super::ReadSettings;
    use crate::model::{Rule, Shape};
    use crate::schema::{one_of, parsed_with};

    pub fn boxes<'a, D: Deserializer<'a>>(deserializer: D) -> Result<Option<Shape>, D::Error> {
        parsed_with(deserializer, Shape::from_box_name)
    }

    pub fn encoding<'a, D: Deserializer<'a>>(deserializer: D) -> Result<Option<&'static Encoding>, D::Error> {
        parsed_with(deserializer, ReadSettings::encoding_named)
    }

    pub fn size_schema() -> Schema {
        let side = ObjectBuilder::new().schema_type(Type::Integer);
        let side = side.minimum(Some(4)).maximum(Some(Shape::MAX_SIDE));
        Schema::OneOf(OneOfBuilder::new().item(side).item(one_of(["mixed"])).build())
    }

    pub fn globs<'a, D: Deserializer<'a>>(deserializer: D) -> Result<Vec<Pattern>, D::Error> {
        let text = joined(deserializer, "\n")?;
        let lines = text.lines().filter(|line| !line.is_empty());
        lines.map(|line| ReadSettings::glob(line).map_err(D::Error::custom)).collect()
    }

    pub fn globs_schema() -> Schema {
        let description = "Leave out the files and subfolders of an archive whose name or path matches. \
                           One glob pattern a line.";
        Schema::Object(ObjectBuilder::new().schema_type(Type::String).description(Some(description)).build())
    }

    /// A text, or a list of texts with `separator` put between them.
    fn joined<'a, D: Deserializer<'a>>(deserializer: D, separator: &str) -> Result<String, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "rules and patterns are a text, or a list of texts")]
        enum TextOrList {
            Text(String),
            List(Vec<String>),
        }
        Ok(match Option::deserialize(deserializer)? {
            None => String::new(),
            Some(TextOrList::Text(text)) => text,
            Some(TextOrList::List(texts)) => texts.join(separator),
        })
    }

    impl ReadSettings {
        /// Reads the names of rules from a list, or from a text with commas between them.
        pub fn deserialize_rules<'a, D: Deserializer<'a>>(deserializer: D) -> Result<Vec<Rule>, D::Error> {
            let text = joined(deserializer, ",")?;
            let names = text.split(',').map(str::trim_ascii).filter(|name| !name.is_empty());
            names.map(|name| name.parse().map_err(D::Error::custom)).collect()
        }
    }
}
