//! Wire formats as data, from [`Packet::layout`](crate::Packet::layout).
//!
//! A [`Table`] holds all that the decoder depends on. The encoder and the decoder run on these same
//! [`Int`], [`Source`] and [`Ending`] values, as constants; the table around them is built only when
//! it is asked for, and needs the feature `alloc`. With the feature `serde` it serializes.
//!
//! ```
//! use miaonet_schema::layout::{Step, ValueType};
//! use miaonet_schema::prelude::*;
//!
//! #[derive(Packet)]
//! struct Say(String);
//!
//! let table = Say::layout().table();
//! let [Step::Field(text)] = &table.root().steps[..] else { panic!() };
//! assert_eq!(text.shape.value_type(), ValueType::Text);
//! ```

/// Declares layout types, which can be cloned, printed and serialized.
macro_rules! data {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
        $item
    )*};
}

mod encoding;
mod ids;
mod int;
mod source;
mod stored;

pub use encoding::Encoding;
pub use ids::{Direction, Interval, KeptId};
pub use int::{Endian, Int, IntForm, IntType, OwnInt, Place};
pub use source::{
    Bound, Bounds, Ending, Magic, Origin, Presence, Scale, Source, Terminator, Until,
};
pub use stored::{Address, Align, Repr, TransformKind};

// The codec runs on those above, and these describe it.
#[cfg(feature = "alloc")]
#[allow(missing_docs, reason = "hidden, and documented where a name is not enough")]
pub(crate) mod builder;
#[cfg(feature = "alloc")]
mod expr;
#[cfg(feature = "alloc")]
mod shape;
#[cfg(feature = "alloc")]
mod step;
#[cfg(feature = "alloc")]
#[doc(hidden)]
pub mod syntax;
#[cfg(feature = "alloc")]
mod table;
#[cfg(feature = "alloc")]
mod typing;
#[cfg(feature = "alloc")]
mod value;

#[cfg(feature = "alloc")]
#[doc(hidden)]
pub use builder::{Builder, Probed};
#[cfg(feature = "alloc")]
pub use {
    expr::{
        Arm, BinaryOp, Constant, Expr, ExprKind, Formula, Hook, Literal, Pattern, Query, UnaryOp,
    },
    shape::{Collection, Number, Order, Shape},
    step::{Crc, Field, Over, Step, Sum},
    table::{Argument, Definition, Param, Table, Type, TypeRef, Variant},
    value::ValueType,
};
