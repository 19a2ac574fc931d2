//! The traits that users call.
//!
//! Each call first runs in [`Fast`] mode, which only knows that it failed. If it does, the same
//! code runs again in [`Traced`] mode, to grow the buffer or to say what is wrong and where. A
//! context cannot be replayed, so a type with one runs traced from the start.

use crate::format::Root;
use crate::raw::Buffer;
use crate::wire::*;
use crate::{Error, layout};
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
    const FIXED_LEN: Option<usize> = Self::FACTS.size(Self::BODY, &Attrs::NONE).fixed_len();
    /// Whether a `frame` header gives the length, so that a stream can find the end unaided.
    const FRAMED: bool = Self::FACTS.framed;
    /// Whether the type ends in `rest` or `remaining`, and so takes all the input that it is given.
    const OPEN_ENDED: bool = Self::BODY.open;
    /// Whether its format has a `context`.
    const HAS_CONTEXT: bool = Self::FACTS.defaults.has_context;

    #[doc(hidden)]
    const FACTS: Facts;
    /// The size of all but a tag that a field could replace.
    #[doc(hidden)]
    const BODY: Size;
    /// Fails to evaluate if an attribute does not suit its field's type.
    #[doc(hidden)]
    const VALID: ();

    /// The wire format, as data.
    fn layout() -> layout::Type;
}

/// Encoding, for types without a context.
pub trait Encode: EncodeWith<()> {
    /// Appends the value to a `Vec<u8>` or a `BytesMut`.
    ///
    /// # Errors
    /// If the bytes would not decode to the same value. `out` is then as it was.
    #[inline]
    fn encode(&self, out: &mut impl Buffer) -> Result<(), Error> {
        self.encode_with(out, &mut ())
    }

    /// The value's bytes, in a new vector.
    ///
    /// # Errors
    /// As for [`encode`](Self::encode).
    #[inline]
    fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        // Whole-word writes may reach a little past the end.
        let mut out = Vec::with_capacity(measure(self).map_or(0, |len| len + size_of::<u64>()));
        self.encode(&mut out)?;
        Ok(out)
    }

    /// How many bytes [`encode`](Self::encode) would append.
    ///
    /// # Errors
    /// As for [`encode`](Self::encode).
    #[inline]
    fn encoded_len(&self) -> Result<usize, Error> {
        measure(self).or_else(|Failed| {
            let mut scratch = Vec::new();
            encode_traced::<Self, Self, ()>(self, &mut scratch, &mut ()).map(|()| scratch.len())
        })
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
        if !Self::HAS_CONTEXT {
            let mut writer = Writer::<Fast>::appending_to(out);
            if Self::put_packet(packet, &mut writer, context).is_ok() && writer.commit().is_ok() {
                return Ok(());
            }
            core::hint::cold_path();
        }
        encode_traced::<Self, P, C>(packet, out, context)
    }

    #[doc(hidden)]
    fn put_packet<M: Mode>(packet: &P, w: &mut Writer<'_, M>, context: &mut C) -> Done<M>;
}

/// The node of a type that no field holds.
type Outermost<C> = Own<Plain<Root<C>>>;

#[diagnostic::do_not_recommend]
impl<C, T: Packet + Put<Outermost<C>> + Standalone> Carries<T, C> for T {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_packet<M: Mode>(packet: &T, w: &mut Writer<'_, M>, context: &mut C) -> Done<M> {
        Field::<T, Outermost<C>>::put_outermost(packet, w, context)
    }
}

#[inline]
fn measure<T: Encode>(value: &T) -> Result<usize, Failed> {
    let mut writer = Writer::<Measure>::default();
    T::put_packet(value, &mut writer, &mut ())?;
    writer.check_seal()?;
    Ok(writer.position())
}

#[inline(never)]
fn encode_traced<T: Carries<P, C>, P, C>(
    packet: &P,
    out: &mut impl Buffer,
    context: &mut C,
) -> Result<(), Error> {
    let mut insertions = Vec::new();
    let mut writer = Writer::traced(out, &mut insertions);
    T::put_packet(packet, &mut writer, context).and_then(|()| writer.commit()).map_err(name::<T>)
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
        decode(bytes, context, true, &mut &[][..])
    }

    /// Like [`Decode::decode_prefix`]. An incomplete `frame` leaves the context untouched.
    ///
    /// # Errors
    /// As for [`Decode::decode_prefix`]. The contents of `context` are then unspecified.
    #[inline]
    fn decode_prefix_with(bytes: &'de [u8], context: &mut C) -> Result<(Self, &'de [u8]), Error> {
        let mut rest = bytes;
        decode(bytes, context, false, &mut rest).map(|value| (value, rest))
    }

    #[doc(hidden)]
    fn get_packet<M: Mode>(r: &mut Reader<'de, M>, context: &mut C) -> Result<Self, M::Error>;
}

#[diagnostic::do_not_recommend]
impl<'de, C, T: Packet + Get<'de, Outermost<C>> + Standalone> DecodeWith<'de, C> for T {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get_packet<M: Mode>(r: &mut Reader<'de, M>, context: &mut C) -> Result<T, M::Error> {
        Field::<T, Outermost<C>>::get_outermost(r, context)
    }
}

/// As the only caller of the fast decoder, it gets that inlined, with the reader in registers.
#[inline]
fn decode<'de, T: DecodeWith<'de, C>, C>(
    bytes: &'de [u8],
    context: &mut C,
    whole: bool,
    rest: &mut &'de [u8],
) -> Result<T, Error> {
    if const { T::HAS_CONTEXT } {
        let mut reader = Reader::new(bytes);
        let value = decode_traced(&mut reader, context, whole);
        *rest = reader.rest();
        return value;
    }
    let mut reader = Reader::<Fast>::new(bytes);
    if let Ok(value) = T::get_packet(&mut reader, context)
        && (reader.rest().is_empty() || !whole)
    {
        *rest = reader.rest();
        return Ok(value);
    }
    core::hint::cold_path();
    Err(diagnose::<T, C>(bytes, context, whole))
}

#[cold]
#[inline(never)]
fn diagnose<'de, T: DecodeWith<'de, C>, C>(
    bytes: &'de [u8],
    context: &mut C,
    whole: bool,
) -> Error {
    decode_traced::<T, C>(&mut Reader::new(bytes), context, whole).err().unwrap_or_else(|| {
        name::<T>(Error::custom("a custom codec or `validate` gave two answers for the same bytes"))
    })
}

#[inline]
pub(crate) fn decode_traced<'de, T: DecodeWith<'de, C>, C>(
    reader: &mut Reader<'de, Traced>,
    context: &mut C,
    whole: bool,
) -> Result<T, Error> {
    let value = T::get_packet(reader, context).map_err(name::<T>)?;
    if whole {
        reader.check_empty().map_err(name::<T>)?;
    }
    Ok(value)
}

/// Starts the path with the type's name, unless it already starts with a packet's.
#[cold]
fn name<T: Packet>(error: Error) -> Error {
    if T::FACTS.registry && !error.path().is_empty() { error } else { error.within(T::NAME) }
}
