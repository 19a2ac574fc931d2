//! Users' own codecs and integers.

mod input;
mod node;
mod number;
mod output;

pub use input::Input;
pub(crate) use node::Coded;
pub use node::{Argless, With, custom_int};
pub use number::Primitive;
pub use output::Output;

use crate::error::Error;
#[cfg(feature = "alloc")]
use crate::layout;

/// The encoding half of a codec for `#[packet(with = Codec)]`.
///
/// `C` is the context of the format that the field is in; write `impl<C>` to serve any. Without a
/// context the methods may run twice for one message, and must give the same answer both times.
///
/// ```
/// use miaonet_schema::{DecodeAs, EncodeAs, Error, Input, Output, prelude::*};
/// use std::time::Duration;
///
/// struct Seconds;
///
/// impl EncodeAs for Seconds {
///     type Value = Duration;
///
///     fn encode(value: &Duration, out: &mut Output<'_>, _: &mut ()) -> Result<(), Error> {
///         match u8::try_from(value.as_secs()) {
///             Ok(seconds) if value.subsec_nanos() == 0 => out.bytes(&[seconds]),
///             _ => Err(Error::custom("not 0 to 255 whole seconds")),
///         }
///     }
/// }
///
/// impl DecodeAs<'_> for Seconds {
///     fn decode(input: &mut Input<'_>, _: &mut ()) -> Result<Duration, Error> {
///         let [seconds] = input.array()?;
///         Ok(Duration::from_secs(seconds.into()))
///     }
/// }
///
/// #[derive(Packet)]
/// struct Wait(#[packet(with = Seconds)] Duration);
///
/// assert_eq!(Wait(Duration::from_secs(9)).to_bytes()?, [9]);
/// # Ok::<(), Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a codec for the context `{C}`",
    note = "`with` takes a type that implements `EncodeAs<{C}>` and `DecodeAs<'_, {C}>`"
)]
pub trait EncodeAs<C = ()> {
    /// The type of the field, or of what its `Option` holds.
    type Value;

    /// Writes `value`.
    ///
    /// # Errors
    /// If the bytes would not decode to `value`.
    fn encode(value: &Self::Value, out: &mut Output<'_>, context: &mut C) -> Result<(), Error>;

    /// The layout of what it writes. Without one a reference shows opaque bytes, and the lock cannot
    /// vouch for them.
    #[cfg(feature = "alloc")]
    fn layout() -> Option<layout::Type> {
        None
    }
}

/// The decoding half of a codec. See [`EncodeAs`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a decoder for the context `{C}`",
    note = "`with` takes a type that implements `EncodeAs<{C}>` and `DecodeAs<'_, {C}>`"
)]
pub trait DecodeAs<'de, C = ()>: EncodeAs<C> {
    /// Reads a value.
    ///
    /// # Errors
    /// If the bytes are malformed or end early.
    fn decode(input: &mut Input<'de>, context: &mut C) -> Result<Self::Value, Error>;
}

/// Like [`EncodeAs`], for a codec whose field hands it `args(…)`.
///
/// ```
/// use miaonet_schema::{DecodeWithArgs, EncodeWithArgs, Error, Input, Output, prelude::*};
///
/// /// A byte, as its distance from an earlier one.
/// struct Above;
///
/// impl EncodeWithArgs for Above {
///     type Value = u8;
///     type Args<'x> = (u8,);
///
///     fn encode(value: &u8, out: &mut Output<'_>, _: &mut (), (base,): (u8,)) -> Result<(), Error> {
///         out.bytes(&[value.wrapping_sub(base)])
///     }
/// }
///
/// impl DecodeWithArgs<'_> for Above {
///     fn decode(input: &mut Input<'_>, _: &mut (), (base,): (u8,)) -> Result<u8, Error> {
///         input.array().map(|[distance]| base.wrapping_add(distance))
///     }
/// }
///
/// #[derive(Packet)]
/// struct Span(u8, #[packet(with = Above, args(_0))] u8);
///
/// assert_eq!(Span(7, 9).to_bytes()?, [7, 2]);
/// # Ok::<(), Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a codec that takes `args`, for the context `{C}`",
    note = "beside `args`, `with` takes a type that implements `EncodeWithArgs<{C}>` and `DecodeWithArgs<'_, {C}>`"
)]
pub trait EncodeWithArgs<C = ()> {
    /// The type of the field, or of what its `Option` holds.
    type Value;
    /// A tuple of the args, whose references last for `'x`.
    type Args<'x>: Copy;

    /// Writes `value`.
    ///
    /// # Errors
    /// If the bytes would not decode to `value`.
    fn encode(
        value: &Self::Value,
        out: &mut Output<'_>,
        context: &mut C,
        args: Self::Args<'_>,
    ) -> Result<(), Error>;

    /// Like [`EncodeAs::layout`].
    #[cfg(feature = "alloc")]
    fn layout() -> Option<layout::Type> {
        None
    }

    /// Its full name, and the args to use if the field has none.
    #[doc(hidden)]
    fn identity<'x>() -> (&'static str, Option<Self::Args<'x>>) {
        (core::any::type_name::<Self>(), None)
    }
}

/// The decoding half of a codec that takes args. See [`EncodeWithArgs`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a codec that takes `args`, for the context `{C}`",
    note = "beside `args`, `with` takes a type that implements `EncodeWithArgs<{C}>` and `DecodeWithArgs<'_, {C}>`"
)]
pub trait DecodeWithArgs<'de, C = ()>: EncodeWithArgs<C> {
    /// Reads a value.
    ///
    /// # Errors
    /// If the bytes are malformed or end early.
    fn decode(
        input: &mut Input<'de>,
        context: &mut C,
        args: Self::Args<'_>,
    ) -> Result<Self::Value, Error>;
}

/// An integer of your own, for `with(Type)` wherever `u16` or `varint` could stand.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an integer encoding",
    note = "`with(…)` takes a type that implements `CustomInt`"
)]
pub trait CustomInt {
    /// What references and compatibility checks call it.
    const NAME: &'static str;

    /// Writes `value` at the start of `out` and returns how many bytes it took: at least one.
    /// Returns `None` if it cannot hold `value`.
    fn encode(value: i128, out: &mut [u8; 32]) -> Option<usize>;

    /// Reads a value.
    ///
    /// # Errors
    /// If the bytes are malformed or end early.
    fn decode(input: &mut Input<'_>) -> Result<i128, Error>;
}

/// What codecs keep for the length of a message.
#[cfg(feature = "alloc")]
pub(crate) type States = alloc::vec::Vec<alloc::boxed::Box<dyn core::any::Any>>;
#[cfg(not(feature = "alloc"))]
pub(crate) type States = ();

/// The `S` among a message's `states`, which starts as its default.
#[cfg(feature = "alloc")]
fn state<S: Default + 'static>(states: &mut States) -> &mut S {
    let index = states.iter().position(|state| state.is::<S>()).unwrap_or_else(|| {
        states.push(alloc::boxed::Box::new(S::default()));
        states.len() - 1
    });
    states[index].downcast_mut().expect("it was found by its type")
}
