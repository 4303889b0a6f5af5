//! Values of the columns that are not grids, kept as they came.

use std::borrow::Cow;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Field {
    Null,
    Text(String),
    /// A number, `true`, `false`, an array or an object, as JSON text, so that no digit is lost.
    Json(String),
}

impl Field {
    pub fn text(&self) -> &str {
        match self {
            Self::Null => "",
            Self::Text(text) | Self::Json(text) => text,
        }
    }
}

/// One record's other columns, by name.
pub(crate) type Row = Vec<(Arc<str>, Field)>;

/// UTF-8 or, failing that, Windows-1252, which is what a spreadsheet saves otherwise.
pub(crate) fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    match std::str::from_utf8(bytes) {
        Ok(text) => Cow::Borrowed(text),
        Err(_) => encoding_rs::WINDOWS_1252.decode_without_bom_handling(bytes).0,
    }
}
