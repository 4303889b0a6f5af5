//! Shapes, grids, units and cells; a batch as flat bytes.

mod batch;
mod shape;
mod single;
mod unit;

pub use batch::Batch;
pub(crate) use batch::Grids;
pub use shape::Shape;
pub use single::Grid;
pub(crate) use single::push_line;
pub use unit::{Cell, Unit, UnitKind};
