//! The engine that generated code calls.
//!
//! The derive turns a field's attributes into a [`Node`]: some [wrappers] around the type's own
//! [`Put`] and [`Get`]. All of it is constant once the types are known, so that the optimizer leaves
//! only the loads, stores and checks.

#![allow(missing_docs, reason = "hidden, and documented where a name is not enough")]

mod attrs;
mod bounds;
mod cell;
mod common;
mod constant;
pub(crate) mod custom;
mod datum;
mod derived;
#[cfg(feature = "alloc")]
mod describe;
mod fallback;
pub(crate) mod format;
mod int;
mod io;
mod lend;
#[cfg(feature = "alloc")]
mod literal;
mod loss;
mod mode;
mod node;
#[cfg_attr(not(all(feature = "bytes", target_has_atomic = "ptr")), path = "no_owner.rs")]
mod owner;
pub(crate) mod packet;
mod parts;
pub(crate) mod passes;
mod presence;
mod probe;
mod reach;
pub(crate) mod reader;
pub(crate) mod registry;
pub(crate) mod scratch;
pub(crate) mod search;
mod size;
mod source;
mod tags;
mod takes;
#[cfg(feature = "alloc")]
pub(crate) mod trace;
mod value;
pub(crate) mod varint;
pub mod wrappers;
mod writer;

pub use crate::number::{Checked, Faults, Operand, Shift, Wide, keeping_type, operate};
pub use attrs::{Attrs, or};
pub use cell::{Callback, Cell, Locals, Scope, ScopeOf};
pub use common::{Bare, OnlyCount, OnlyLen, OnlyMax, OnlyRepr};
pub use constant::{Cast, NamedTerminator, NotANumber, NotAPacketEither, spare};
pub use datum::{Datum, Role};
pub use derived::{Checks, Declared, Facts, HasArgs, IsEnum, IsStruct, Standalone, validate};
#[cfg(feature = "alloc")]
pub use describe::{Details, Use};
pub use int::Hole;
pub(crate) use io::{Io, level};
pub use lend::{Lend, Reborrow, ReborrowAs};
#[cfg(feature = "alloc")]
pub use literal::probed_field;
pub use loss::{Aside, Watch, cannot_read_back, encodes_alike, read_back};
pub use mode::{Done, Failed, Fast, Got, Measure, Mode, Traced};
pub(crate) use node::nodes;
pub use node::*;
pub(crate) use owner::Owner;
#[cfg(feature = "alloc")]
pub(crate) use owner::Shareable;
pub use parts::{Measures, Part, Parts};
pub use presence::Defaulted;
pub use probe::{Probe, Unprobed, Witness, never};
pub(crate) use reach::measured_from;
pub use reach::{ANY_VARIANT, Extent, await_end};
pub use reader::Reader;
pub use size::{End, Size};
pub use tags::{Identified, Row, Tags, unknown_id};
pub use takes::Takes;
pub use value::*;
pub use wrappers::{Point, Region, Wrapped};
pub use writer::Writer;
