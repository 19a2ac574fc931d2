//! Users' own codecs and integers.

use crate::layout::{self, Shape};
use crate::wire::*;
use crate::{DecodeWith, EncodeWith, Error, Role};
use alloc::string::String;
use core::marker::PhantomData;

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

    /// The layout of what it writes, for references and compatibility checks. Without one they
    /// see opaque bytes.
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

/// Where a custom codec writes.
pub struct Output<'w>(pub(crate) Writer<'w, Traced>);

impl Output<'_> {
    /// Appends bytes.
    ///
    /// # Errors
    /// None today; it returns a `Result` so that it can end a codec's method.
    #[inline]
    pub fn bytes(&mut self, bytes: &[u8]) -> Result<(), Error> {
        Writer::put(&mut self.0, bytes)
    }

    /// Appends a derived type.
    ///
    /// # Errors
    /// If it does not encode.
    #[inline]
    pub fn write<T: EncodeWith<()>>(&mut self, value: &T) -> Result<(), Error> {
        self.write_with(value, &mut ())
    }

    /// Appends a derived type that has a context.
    ///
    /// # Errors
    /// If it does not encode.
    #[inline]
    pub fn write_with<T: EncodeWith<C>, C>(
        &mut self,
        value: &T,
        context: &mut C,
    ) -> Result<(), Error> {
        let w = &mut self.0;
        w.descend(size_of::<T>())?;
        T::put_packet(value, w, context)?;
        w.limits.ascend();
        Ok(())
    }
}

/// Where a custom codec reads. It ends where the enclosing `len` region does.
pub struct Input<'de>(pub(crate) Reader<'de, Traced>);

impl<'de> Input<'de> {
    /// The bytes not read yet.
    #[inline]
    pub fn peek(&self) -> &'de [u8] {
        self.0.rest()
    }

    /// Takes `len` bytes.
    ///
    /// # Errors
    /// If there are fewer.
    #[inline]
    pub fn bytes(&mut self, len: usize) -> Result<&'de [u8], Error> {
        let bytes = self.0.take(len)?;
        self.0.note(Role::Value, String::new);
        Ok(bytes)
    }

    /// Takes `N` bytes.
    ///
    /// # Errors
    /// If there are fewer.
    #[inline]
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        let bytes = self.0.take_array()?;
        self.0.note(Role::Value, String::new);
        Ok(bytes)
    }

    /// Reads a derived type.
    ///
    /// # Errors
    /// If it does not decode.
    #[inline]
    pub fn read<T: DecodeWith<'de, ()>>(&mut self) -> Result<T, Error> {
        self.read_with(&mut ())
    }

    /// Reads a derived type that has a context.
    ///
    /// # Errors
    /// If it does not decode.
    #[inline]
    pub fn read_with<T: DecodeWith<'de, C>, C>(&mut self, context: &mut C) -> Result<T, Error> {
        let r = &mut self.0;
        // A codec can recurse through a derived type with no container between.
        r.descend(size_of::<T>())?;
        let value = T::get_packet(r, context)?;
        r.limits.ascend();
        Ok(value)
    }
}

/// The node of a field with the codec `X`, whose value is a `V`.
///
/// `V` is a parameter so that a `V` and an `Option<V>` can both use it.
pub type With<X, N> = Via<X, N, <X as EncodeAs<Context<N>>>::Value>;

pub struct Via<X, N, V>(PhantomData<(X, N, V)>);

impl<X, N: Node, V> Node for Via<X, N, V> {
    type Format = N::Format;
    type Item = N::Item;
    type Key = N::Key;
    type Inner = N::Inner;
    const ATTRS: Attrs = N::ATTRS;
}

impl<X: EncodeAs<Context<N>, Value = V>, N: Node, V> Put<Via<X, N, V>> for V {
    type Args<'x> = ();
    const INFO: Info = Info::taking(Takes::NOTHING);
    const SIZE: Size = Size::UNKNOWN;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put<M: Mode>(
        &self,
        w: &mut Writer<'_, M>,
        scope: &mut ScopeOf<'_, N>,
        _: NoArgs,
    ) -> Done<M> {
        w.lend(|out| X::encode(self, out, scope.context))
    }

    fn shape() -> Shape {
        Shape::Custom { codec: core::any::type_name::<X>(), layout: X::layout }
    }
}

impl<'de, X: DecodeAs<'de, Context<N>, Value = V>, N: Node, V> Get<'de, Via<X, N, V>> for V {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get<M: Mode>(r: &mut Reader<'de, M>, scope: &mut ScopeOf<'_, N>, _: NoArgs) -> Got<V, M> {
        r.lend(true, |input| X::decode(input, scope.context))
    }
}
