use super::Codec;
use crate::formats::Format;
use crate::model::Shape;

/// How a file is read. This is decided once, from its beginning, and shown in the summary.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Layout {
    pub format: Format,
    /// With `--size mixed`, the commonest shape among the first records.
    pub shape: Shape,
    /// The symbols for 1, 2, 3 and so on, unless cells are plain numbers.
    pub symbols: Option<String>,
    pub puzzle_column: Option<String>,
    pub solution_column: Option<String>,
    pub has_other_columns: bool,
    /// The columns that hold the grids, or in which a solution may yet appear.
    pub needed_columns: Vec<usize>,
    /// The number of records that a header promises.
    pub promised: Option<u64>,
}

impl Layout {
    pub fn new(format: Format, codec: &Codec) -> Self {
        Self {
            format,
            shape: codec.shape,
            symbols: codec.alphabet.symbols(),
            puzzle_column: None,
            solution_column: None,
            has_other_columns: false,
            needed_columns: Vec::new(),
            promised: None,
        }
    }
}
