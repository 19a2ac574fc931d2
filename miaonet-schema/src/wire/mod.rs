//! The engine that generated code calls.
//!
//! The macro turns a field's attributes into a [`Node`]. [`Field`] applies those that suit any
//! type, and hands the rest to the type's own [`Put`] and [`Get`]. All of it is constant once the
//! types are known, so that the optimizer leaves only the loads, stores and checks.

#![allow(missing_docs, reason = "hidden, and documented where a name is not enough")]

mod align;
mod arithmetic;
mod attrs;
mod bounds;
mod checksum;
mod derived;
mod field;
mod int;
mod limits;
mod mode;
mod node;
mod reader;
mod region;
mod size;
mod slot;
mod source;
mod takes;
pub(crate) mod varint;
mod writer;

pub use arithmetic::{Checked, Operand, Wide};
pub use attrs::{Attrs, Terminator, or};
pub use checksum::Checksum;
pub use derived::{
    Facts, Identified, Standalone, Tags, check, fault_of, shape_of, unknown_id, validate,
};
pub use field::Field;
pub(crate) use field::{at_index, within_item};
pub use int::Hole;
pub use mode::{Done, Failed, Fast, Got, Measure, Mode, Traced, lean_try};
pub use node::*;
pub use reader::Reader;
pub use region::{Frame, OpenRead, OpenWrite};
pub use size::Size;
pub use slot::{Scope, ScopeOf, Slot};
pub use takes::Takes;
pub use writer::Writer;

pub(crate) use limits::{DEFAULT_MAX_DEPTH, Limits, is_bloated, reservation};
