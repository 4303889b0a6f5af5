//! The names of the formats, and what a file's extension says.

use std::path::Path;
use std::str::FromStr;

use strum::{Display, IntoStaticStr, VariantArray};

use crate::error::{Error, Result};
use crate::message::{Setting, message};
use crate::words::Named;

/// A way to store grids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Format {
    Line,
    Blocks,
    Grid,
    Csv,
    Tsv,
    Jsonl,
    Json,
    Npy,
    Npz,
    Parquet,
    Arrow,
    Lists,
    Xlsx,
    Svg,
    Pdf,
}

/// The formats that are read. Pictures are only written, so no setting for reading lists or takes their names.
impl VariantArray for Format {
    const VARIANTS: &[Self] = {
        use Format::*;
        &[Line, Blocks, Grid, Csv, Tsv, Jsonl, Json, Npy, Npz, Parquet, Arrow, Lists, Xlsx]
    };
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::ALL
            .iter()
            .copied()
            .find(|format| format.name() == name)
            .ok_or_else(|| Error::unknown_name::<Self>(name))
    }
}

/// Extensions that promise a format which has no writer. Any other unknown one gets `line`.
const NOT_WRITTEN: &[&str] = &[
    "7z",
    "avro",
    "bmp",
    "br",
    "bz2",
    "db",
    "doc",
    "docx",
    "duckdb",
    "gif",
    "gz",
    "h5",
    "hdf5",
    "htm",
    "html",
    "jpeg",
    "jpg",
    "lz4",
    "lzma",
    "mat",
    "numbers",
    "ods",
    "odt",
    "orc",
    "pickle",
    "pkl",
    "png",
    "pt",
    "pth",
    "rar",
    "rds",
    "rtf",
    "safetensors",
    "sqlite",
    "sqlite3",
    "tar",
    "tfrecord",
    "tgz",
    "toml",
    "webp",
    "xls",
    "xlsb",
    "xlsm",
    "xlsx",
    "xml",
    "xz",
    "yaml",
    "yml",
    "zip",
    "zst",
    "zstd",
];

impl Format {
    /// The formats that have a writer, and can be read again.
    pub const WRITTEN: &[Self] = Self::WRITTEN_OR_DRAWN.split_at(Self::WRITTEN_OR_DRAWN.len() - 2).0;

    pub const WRITTEN_OR_DRAWN: &[Self] = {
        use Format::*;
        &[Line, Blocks, Grid, Csv, Tsv, Jsonl, Json, Npy, Npz, Parquet, Arrow, Svg, Pdf]
    };

    pub fn extension(self) -> &'static str {
        match self {
            Self::Line | Self::Blocks | Self::Grid | Self::Lists => "txt",
            other => other.name(),
        }
    }

    pub fn is_binary(self) -> bool {
        matches!(self, Self::Npy | Self::Npz | Self::Parquet | Self::Arrow | Self::Xlsx | Self::Pdf)
    }

    pub fn is_picture(self) -> bool {
        matches!(self, Self::Svg | Self::Pdf)
    }

    /// Whether other columns can be written beside the grids.
    pub fn has_columns(self) -> bool {
        matches!(self, Self::Csv | Self::Tsv | Self::Jsonl | Self::Json | Self::Parquet | Self::Arrow)
    }

    /// Whether a solution can be written beside its puzzle.
    pub fn has_solutions(self) -> bool {
        self.has_columns() || matches!(self, Self::Line | Self::Npz | Self::Pdf)
    }

    /// The format to write a file in. An extension that promises one which has no writer is an error.
    pub fn for_path(path: &Path) -> Result<Self> {
        if Compression::for_path(path).is_none() {
            return Self::for_extension(&extension(path));
        }
        let inner = extension(&path.with_extension(""));
        let format = Self::for_extension(&inner)?;
        if inner.is_empty() || format.is_binary() {
            return Err(Error::invalid(message!(
                format!("put a text extension before .{0}, as in .csv.{0}", extension(path)),
                ", or choose a format with ",
                Setting::To
            )));
        }
        Ok(format)
    }

    fn for_extension(extension: &str) -> Result<Self> {
        match extension {
            "csv" => Ok(Self::Csv),
            "tsv" => Ok(Self::Tsv),
            "jsonl" | "ndjson" => Ok(Self::Jsonl),
            "json" => Ok(Self::Json),
            "npy" => Ok(Self::Npy),
            "npz" => Ok(Self::Npz),
            "parquet" | "pq" => Ok(Self::Parquet),
            "arrow" | "feather" => Ok(Self::Arrow),
            "svg" => Ok(Self::Svg),
            "pdf" => Ok(Self::Pdf),
            _ if NOT_WRITTEN.contains(&extension) => Err(Error::invalid(
                message!("there is no writer for .{extension} files"; "choose a format with ", Setting::To),
            )),
            _ => Ok(Self::Line),
        }
    }
}

/// How an output is compressed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Compression {
    Gzip,
    Zstd,
}

impl Compression {
    pub fn for_path(path: &Path) -> Option<Self> {
        match extension(path).as_str() {
            "gz" => Some(Self::Gzip),
            "zst" => Some(Self::Zstd),
            _ => None,
        }
    }
}

/// In lower case, and empty if there is none.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
