//! The traits that users call.

use super::format::Root;
use super::*;
use crate::error::{Error, ErrorKind};
#[cfg(feature = "alloc")]
use crate::layout::{self, Builder};
use crate::raw::{Buffer, Slice};
#[cfg(feature = "alloc")]
use alloc::vec::Vec;

/// A type with a wire format. Implement it with [`#[derive(Packet)]`](derive@crate::Packet).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a packet",
    note = "add `#[derive(Packet)]` to it, or wrap it in a struct that derives `Packet`"
)]
pub trait Packet: Sized {
    /// The type's name.
    const NAME: &'static str = Self::FACTS.name;
    /// The encoded length, if every value has the same.
    const FIXED_LEN: Option<usize> =
        Self::FACTS.size(Self::MEASURES.size, &Attrs::NONE).fixed_len();
    /// Whether its end can be told from its header, such as a `frame`, so that a stream finds it
    /// without decoding the rest.
    const FRAMED: bool = reach::is_framed::<Self>();
    /// Whether the type ends in `rest`, `remaining` or `or_end`, and so may take all its input.
    const OPEN_ENDED: bool = Self::MEASURES.size.sees_end();
    /// Whether its format has a `context`.
    const HAS_CONTEXT: bool = Self::FACTS.defaults.context.is_some();

    /// The wire format, as data.
    #[cfg(feature = "alloc")]
    fn layout() -> layout::Type {
        let min_len = Self::FACTS.size(Self::MEASURES.size, &Attrs::NONE).min_len();
        layout::Type {
            name: Self::NAME,
            fixed_len: Self::FIXED_LEN,
            min_len,
            define: describe::mention::<Self>,
        }
    }

    #[doc(hidden)]
    type Kind;
    #[doc(hidden)]
    const FACTS: Facts;
    #[doc(hidden)]
    const PARTS: Parts;
    /// Fails to evaluate if an attribute does not suit its field's type.
    #[doc(hidden)]
    const VALID: ();
    /// Whether byte order changes its bytes, if it names none.
    #[doc(hidden)]
    const IS_ORDERED: bool = false;
    #[doc(hidden)]
    const MEASURES: Measures = Self::PARTS.measure();
    #[doc(hidden)]
    const OUTERMOST_STACK: usize = Self::MEASURES.stack(size_of::<Self>());

    #[cfg(feature = "alloc")]
    #[doc(hidden)]
    fn details(_: &mut Builder, _: &mut Details) {}
}

/// Encoding, for types without a context.
pub trait Encode: EncodeWith<()> {
    /// Appends the value to a `Vec<u8>` or another [`Buffer`].
    ///
    /// # Errors
    /// If the bytes would not decode to the same value. `out` is then as it was.
    #[inline]
    fn encode(&self, out: &mut impl Buffer) -> Result<(), Error> {
        self.encode_with(out, &mut ())
    }

    /// Writes the value at the start of `out`, and returns its length. It needs no allocator.
    ///
    /// # Errors
    /// If the bytes would not decode to the same value, or with [`ErrorKind::BufferFull`] if they do
    /// not fit. Whatever the outcome, it may have changed any byte of `out`.
    #[inline]
    fn encode_to_slice(&self, out: &mut [u8]) -> Result<usize, Error> {
        self.encode_to_slice_with(out, &mut ())
    }

    /// The value's bytes, in a new vector.
    ///
    /// # Errors
    /// As for [`encode`](Self::encode).
    #[cfg(feature = "alloc")]
    #[inline]
    fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        let mut out = Vec::with_capacity(passes::room_for(self));
        self.encode(&mut out)?;
        Ok(out)
    }

    /// How many bytes [`encode`](Self::encode) would append.
    ///
    /// # Errors
    /// As for [`encode`](Self::encode).
    #[cfg(feature = "alloc")]
    #[inline]
    fn encoded_len(&self) -> Result<usize, Error> {
        passes::encoded_len(self)
    }
}

impl<T: EncodeWith<()>> Encode for T {}

/// Encoding with the context `C`. A type whose format has no context takes any.
pub trait EncodeWith<C>: Carries<Self, C> {
    /// Like [`Encode::encode`].
    ///
    /// # Errors
    /// As for [`Encode::encode`]. The contents of `context` are then unspecified.
    #[inline]
    fn encode_with(&self, out: &mut impl Buffer, context: &mut C) -> Result<(), Error> {
        Self::encode_packet(self, out, context)
    }

    /// Like [`Encode::encode_to_slice`].
    ///
    /// # Errors
    /// As for [`Encode::encode_to_slice`]. The contents of `context` are then unspecified.
    #[inline]
    fn encode_to_slice_with(&self, out: &mut [u8], context: &mut C) -> Result<usize, Error> {
        Self::encode_packet_to_slice(self, out, context)
    }
}

impl<C, T: Carries<T, C>> EncodeWith<C> for T {}

/// Encodes a `P` as a `Self`: either `P` is `Self`, or it is a packet of the registry `Self`.
#[diagnostic::on_unimplemented(
    message = "`{P}` cannot be sent as `{Self}`",
    note = "a registry carries the types of its one-field variants; a direction enum, only those that travel its way",
    note = "a format with a `context` needs that context, and a type with `args` must be a field of another"
)]
pub trait Carries<P, C = ()>: Packet {
    /// Appends the bytes that `Self::from(packet)` would have, without taking or cloning `packet`.
    ///
    /// # Errors
    /// As for [`Encode::encode`].
    #[inline]
    fn encode_packet(packet: &P, out: &mut impl Buffer, context: &mut C) -> Result<(), Error> {
        passes::encode::<Self, P, C>(packet, out, context)
    }

    /// Like [`encode_packet`](Self::encode_packet), to the start of `out`. Returns the length.
    ///
    /// # Errors
    /// As for [`Encode::encode_to_slice`].
    #[inline]
    fn encode_packet_to_slice(packet: &P, out: &mut [u8], context: &mut C) -> Result<usize, Error> {
        let (room, mut out) = (out.len(), Slice::new(out));
        Self::encode_packet(packet, &mut out, context)?;
        out.finish()
            .ok_or_else(|| passes::finished::<Self>(Error::new(ErrorKind::BufferFull, room), &[]))
    }

    /// Like [`encode_packet`](Self::encode_packet), unless that would read the context or hand it to
    /// a codec. Then it appends nothing and gives `false`. Either way `context` stays as it was.
    ///
    /// # Errors
    /// As for [`Encode::encode`].
    fn encode_if_context_free(
        packet: &P,
        out: &mut impl Buffer,
        context: &mut C,
    ) -> Result<bool, Error> {
        if !Self::HAS_CONTEXT {
            return Self::encode_packet(packet, out, context).map(|()| true);
        }
        let mut writer = Writer::<Traced>::appending_to(out);
        writer.budget.bars_context = true;
        let outcome = Self::put_packet(packet, &mut writer, context);
        match writer.finish(outcome) {
            Ok(()) => Ok(true),
            Err(error) if *error.kind() == ErrorKind::NeedsContext => Ok(false),
            Err(error) => Err(passes::finished::<Self>(error, &[])),
        }
    }

    #[doc(hidden)]
    const IS_SHARED: bool = false;

    #[doc(hidden)]
    fn put_packet<M: Mode>(packet: &P, w: &mut Writer<'_, M>, context: &mut C) -> Done<M>;
}

/// The node of a type that no field holds.
type Outermost<C> = Own<Plain<Root<C>>>;

#[diagnostic::do_not_recommend]
impl<C, T: Packet<Kind: Standalone> + Put<Outermost<C>>> Carries<T, C> for T {
    const IS_SHARED: bool = passes::is_shared::<T>();

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_packet<M: Mode>(packet: &T, w: &mut Writer<'_, M>, context: &mut C) -> Done<M> {
        let outer = w.budget.depth;
        w.limit_depth(const { T::INFO.max_depth });
        w.expect(const { T::SIZE.min_len() })?;
        packet.put(w, &mut Scope::outermost(context), None)?;
        w.budget.depth = outer;
        Ok(())
    }
}

/// Decoding, for types without a context. A value may borrow from the input for `'de`.
pub trait Decode<'de>: DecodeWith<'de, ()> {
    /// Decodes a value that fills `bytes`.
    ///
    /// # Errors
    /// If the bytes are malformed, end early, or go on after the value.
    #[inline]
    fn decode(bytes: &'de [u8]) -> Result<Self, Error> {
        Self::decode_with(bytes, &mut ())
    }

    /// Decodes a value from the start of `bytes`, and returns it with what follows.
    ///
    /// # Errors
    /// If the bytes are malformed or end early. [`Error::needed`] tells the two apart.
    #[inline]
    fn decode_prefix(bytes: &'de [u8]) -> Result<(Self, &'de [u8]), Error> {
        Self::decode_prefix_with(bytes, &mut ())
    }
}

impl<'de, T: DecodeWith<'de, ()>> Decode<'de> for T {}

/// Decoding with the context `C`. A type whose format has no context takes any.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be decoded with the context `{C}`",
    note = "it must derive `Packet`; a format with a `context` needs that context, and a type with `args` must be a field of another"
)]
pub trait DecodeWith<'de, C>: Packet {
    /// Like [`Decode::decode`].
    ///
    /// # Errors
    /// As for [`Decode::decode`]. The contents of `context` are then unspecified.
    #[inline]
    fn decode_with(bytes: &'de [u8], context: &mut C) -> Result<Self, Error> {
        passes::decode(bytes, Owner::default(), context, true, &mut &[][..])
    }

    /// Like [`Decode::decode_prefix`]. An incomplete [framed](Packet::FRAMED) value leaves the context untouched.
    ///
    /// # Errors
    /// As for [`Decode::decode_prefix`]. The contents of `context` are then unspecified.
    #[inline]
    fn decode_prefix_with(bytes: &'de [u8], context: &mut C) -> Result<(Self, &'de [u8]), Error> {
        let mut rest = bytes;
        passes::decode(bytes, Owner::default(), context, false, &mut rest)
            .map(|value| (value, rest))
    }

    #[doc(hidden)]
    fn get_packet<M: Mode>(r: &mut Reader<'de, M>, context: &mut C) -> Result<Self, M::Error>;
}

#[diagnostic::do_not_recommend]
impl<'de, C, T: Packet<Kind: Standalone> + Get<'de, Outermost<C>>> DecodeWith<'de, C> for T {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get_packet<M: Mode>(r: &mut Reader<'de, M>, context: &mut C) -> Result<T, M::Error> {
        let outer = r.budget.depth;
        r.budget.limit_depth(const { T::INFO.max_depth });
        r.expect(const { T::SIZE.min_len() })?;
        let value = T::get(r, &mut Scope::outermost(context), None);
        r.budget.depth = outer;
        value
    }
}
