//! A type that borrows, at any lifetime.

use super::packet::{DecodeWith, Packet};

/// A packet that a connection can lend from its read buffer: any derived type, whether it borrows
/// or not.
///
/// An attempt to decode may fail and the buffer be refilled, so the type must be decodable for
/// lifetimes other than the caller's. This names it at those.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be lent from a read buffer with the context `{C}`",
    note = "it must derive `Packet`, and a format with a `context` needs that context",
    note = "its type arguments must be derived or built-in types, or implement `Reborrow`"
)]
pub trait Lend<C = ()>: Packet {
    /// The type with `'b` for each of its lifetimes.
    type At<'b>: DecodeWith<'b, C>;
}

impl<C, T: Packet + for<'b> Reborrow<'b, Type: DecodeWith<'b, C>>> Lend<C> for T {
    type At<'b> = <T as Reborrow<'b>>::Type;
}

/// A type at another lifetime. The derive implements it, and so do the types that may be arguments
/// of a derived one.
pub trait Reborrow<'b> {
    /// The type with `'b` for each of its lifetimes.
    type Type;
}

/// [`Reborrow`] for a generic type, once its type arguments have become `Arguments`.
pub trait ReborrowAs<'b, Arguments> {
    /// The type with those, and with `'b` for each of its lifetimes.
    type Type;
}
