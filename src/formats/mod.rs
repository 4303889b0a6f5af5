//! Reading and writing files. `docs/architecture.md` gives each module's job, and follows a record through them.

mod decode;
mod fault;
mod format;
mod ids;
mod limits;
mod line_count;
mod notation;
mod note;
mod options;
mod plan;
mod reader;
mod records;
mod settings;
#[cfg(all(feature = "cli", unix))]
mod small_table;
mod sniff;
mod source;
mod table;
#[cfg(test)]
mod tests;
mod unread;
pub(crate) mod write;

pub(crate) use decode::Scratch;
pub(crate) use fault::{Fault, OrFault};
pub(crate) use format::{Compression, Format, extension};
pub(crate) use limits::RECORD_LIMIT;
pub(crate) use notation::variants::{is_in as holds_variant, read as read_variant};
pub(crate) use notation::{Entry, FieldDecoder, FoundGrid, Role, names, replies};
pub(crate) use note::{Note, PlacedNote};
pub(crate) use options::{Keep, ReadOptions, RolePicker};
pub(crate) use plan::{Content, FieldPath, Place, Plan, Profile, Roles, SolutionUse};
#[cfg(any(test, fuzzing))]
pub use reader::replay;
pub(crate) use reader::{
    Chunk, Chunks, Cursor, DecodedChunk, FileEnd, FileInfo, Input, Ledger, OwnedPiece, Piece, Reader, Reads,
    TYPED, quick_classic, read_entry,
};
pub(crate) use records::Records;
pub(crate) use settings::{ReadSettings, Size};
#[cfg(all(feature = "cli", unix))]
pub(crate) use small_table::read_small_table;
pub(crate) use sniff::Chooser;
pub(crate) use source::temporary_file;
pub(crate) use table::{Datum, TextRows, Value, is_in_foreign_parser};
pub(crate) use unread::Unread;
#[cfg(feature = "python")]
pub(crate) use {
    decode::Decoded,
    reader::{AnswerReader, Portions, TextReader, extract},
    sniff::InMemory,
};
