//! Values of any derived type, as data. JSON and samples, in `miaonet-tools`, stand on this.
//!
//! With the feature `reflect`, `#[derive(Packet)]` also implements [`Reflect`]. It knows Rust's types
//! and nothing of the wire, so it can build values that the encoder refuses.
//!
//! ```
//! use miaonet_schema::reflect::{Value, from_value, to_value};
//!
//! #[derive(miaonet_schema::Packet, Debug, PartialEq)]
//! struct Say<'a> {
//!     room: u8,
//!     text: &'a str,
//! }
//!
//! let value = to_value(&Say { room: 7, text: "hi" });
//! assert_eq!(value, Value::Record(0, vec![Value::Int(7), Value::Text("hi".into())]));
//! assert_eq!(from_value(&value), Ok(Say { room: 7, text: "hi" }));
//! ```

mod build;
mod containers;
mod lens;
mod scalars;
mod stack;
mod ty;
mod value;
mod view;

pub use build::{Misfit, Source};
#[doc(hidden)]
pub use stack::deeper;
pub use ty::{Declaration, Foreign, Member, Type, Variant};
pub use value::Value;
pub use view::{Items, Look, Part, View};

use alloc::vec::Vec;

/// What generated code calls.
#[doc(hidden)]
pub(crate) mod generated {
    pub use super::lens::{Lens, Skipped, StandIn, Unreflected};
    pub use super::view::captured;
    pub use super::{
        Declaration, Look, Member, Misfit, Reflect, Source as Built, Type as ReflectedType,
    };
}

/// A type whose values can be looked at and built. A built value may borrow from its [`Value`] for
/// `'v`.
///
/// Derived and built-in types have it for every `Codec`. Any other type gets it from
/// [`reflect_as!`](crate::reflect_as).
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be reflected",
    note = "derive `Packet` for it or, if it is the value of a codec, convert it with `miaonet_schema::reflect_as!`"
)]
pub trait Reflect<'v, Codec = ()>: Sized {
    /// What it is.
    fn ty() -> Type;

    /// Calls `look`, once, with its outermost level.
    fn view(&self, look: Look<'_>);

    /// Makes one.
    ///
    /// # Errors
    /// If the value is not one of this type.
    fn build(source: Source<'_, 'v>) -> Result<Self, Misfit>;

    /// `items`, if they are bytes.
    #[doc(hidden)]
    fn as_bytes(_items: &[Self]) -> Option<&[u8]> {
        None
    }

    /// `bytes`, if it is a byte.
    #[doc(hidden)]
    fn from_bytes(_bytes: &[u8]) -> Option<Vec<Self>> {
        None
    }
}

/// All of `value`, but for its `skip` fields and any [`Foreign`] ones.
pub fn to_value<'v, T: Reflect<'v>>(value: &T) -> Value {
    view::captured(&part(value))
}

/// The `T` that `value` stands for. Its `skip` fields get their defaults.
///
/// A `&str` or `&[u8]` borrows from `value`. Where it has to be `'static`, or a codec's field hides
/// its lifetime, it is a copy that is never freed.
///
/// # Errors
/// If `value` is not one of that type.
pub fn from_value<'v, T: Reflect<'v>>(value: &'v Value) -> Result<T, Misfit> {
    T::build(Source::lent(value))
}

/// `value`, to be looked at with no copy made.
pub fn part<'v, T: Reflect<'v>>(value: &T) -> impl Part {
    view::Of::<T, ()>::new(value)
}
