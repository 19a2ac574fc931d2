//! The traits that users call.
//!
//! Each call first runs in [`Fast`] mode, which only knows that it failed. If it does, the same
//! code runs again in [`Traced`] mode, to grow the buffer or to say what is wrong and where. A
//! context cannot be replayed, so a type with one runs traced from the start. So does everything in
//! a debug build, where a second copy of the code would cost more to compile than it saves.

use super::format::Root;
use super::*;
use crate::error::Error;
use crate::layout::{self, Builder};
use crate::raw::Buffer;
use crate::stack;
use alloc::vec::Vec;

/// How far past the end of a message a whole-word write may reach.
const WORD: usize = size_of::<u64>();

/// `$fast` in an optimized or a fuzzing build, and otherwise `$plain`.
macro_rules! if_optimized {
    ($fast:expr, else $plain:expr) => {{
        #[cfg(any(not(debug_assertions), fuzzing))]
        let chosen = $fast;
        #[cfg(not(any(not(debug_assertions), fuzzing)))]
        let chosen = $plain;
        chosen
    }};
}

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

    #[doc(hidden)]
    fn details(_: &mut Builder, _: &mut Details) {}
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
        let mut out = Vec::with_capacity(
            if_optimized!(measure(self), else None).map_or(0, |len: usize| len + WORD),
        );
        self.encode(&mut out)?;
        Ok(out)
    }

    /// How many bytes [`encode`](Self::encode) would append.
    ///
    /// # Errors
    /// As for [`encode`](Self::encode).
    #[inline]
    fn encoded_len(&self) -> Result<usize, Error> {
        if let Some(len) = if_optimized!(measure(self), else None) {
            return Ok(len);
        }
        let mut scratch = Vec::new();
        encode_traced::<Self, Self, ()>(self, &mut scratch, &mut ()).map(|()| scratch.len())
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
        #[cfg(any(not(debug_assertions), fuzzing))]
        if !Self::HAS_CONTEXT {
            let is_done = encode_fast::<Self, P, C>(packet, out, context);
            return if is_done { Ok(()) } else { encode_again::<Self, P, C>(packet, out, context) };
        }
        encode_traced::<Self, P, C>(packet, out, context)
    }

    #[doc(hidden)]
    fn put_packet<M: Mode>(packet: &P, w: &mut Writer<'_, M>, context: &mut C) -> Done<M>;
}

/// The node of a type that no field holds.
type Outermost<C> = Own<Plain<Root<C>>>;

#[diagnostic::do_not_recommend]
impl<C, T: Packet<Kind: Standalone> + Put<Outermost<C>>> Carries<T, C> for T {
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

/// The length of `value`, unless only a traced run can tell.
#[inline]
pub fn measure<T: Encode>(value: &T) -> Option<usize> {
    match measure_as::<T, T, ()>(value, &mut (), 0) {
        Err(true) => measure_deep(value),
        len => len.ok(),
    }
}

#[cold]
fn measure_deep<T: Encode>(value: &T) -> Option<usize> {
    let mut len = None;
    stack::on_new_segment(0, &mut |floor| len = measure_as::<T, T, ()>(value, &mut (), floor).ok());
    len
}

/// The length of `packet`, or else whether it was the stack that ran out, above `stack_floor`.
#[inline]
fn measure_as<T: Carries<P, C>, P, C>(
    packet: &P,
    context: &mut C,
    stack_floor: usize,
) -> Result<usize, bool> {
    let mut writer = Writer::<Measure>::default();
    writer.budget.stack_floor = stack_floor;
    let outcome = T::put_packet(packet, &mut writer, context)
        .and_then(|()| writer.close_region(writer::Tail::default()));
    outcome.map(|()| writer.position()).map_err(|Failed| writer.budget.stack_floor == usize::MAX)
}

/// Appends `packet`, unless only a traced run can.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn encode_fast<T: Carries<P, C>, P, C>(
    packet: &P,
    out: &mut impl Buffer,
    context: &mut C,
) -> bool {
    let mut writer = Writer::<Fast>::appending_to(out);
    let outcome = T::put_packet(packet, &mut writer, context);
    writer.finish(outcome).is_ok()
}

/// Grows `out` to fit `packet` if that is what it lacked, since growing it in steps would copy what
/// has been written at each.
#[cfg(any(not(debug_assertions), fuzzing))]
#[cold]
#[inline(never)]
fn encode_again<T: Carries<P, C>, P, C>(
    packet: &P,
    out: &mut impl Buffer,
    context: &mut C,
) -> Result<(), Error> {
    /// With this much room, there would be few steps, and more likely something else went wrong.
    const AMPLE: usize = 4096;

    let room = out.spare().len();
    let len = (room < AMPLE).then(|| measure_as::<T, P, C>(packet, context, 0).ok()).flatten();
    let Some(len) = len.filter(|len| room < *len) else {
        return encode_traced::<T, P, C>(packet, out, context);
    };
    out.grow(0, len + WORD);
    T::encode_packet(packet, out, context)
}

#[inline(never)]
fn encode_traced<T: Carries<P, C>, P, C>(
    packet: &P,
    out: &mut impl Buffer,
    context: &mut C,
) -> Result<(), Error> {
    let mut writer = Writer::<Traced>::appending_to(out);
    let outcome = T::put_packet(packet, &mut writer, context);
    writer.finish(outcome).map_err(|error| finished::<T>(error, &[]))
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

    /// Like [`Decode::decode_prefix`]. An incomplete [framed](Packet::FRAMED) value leaves the context untouched.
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

#[inline]
fn decode<'de, T: DecodeWith<'de, C>, C>(
    bytes: &'de [u8],
    context: &mut C,
    whole: bool,
    rest: &mut &'de [u8],
) -> Result<T, Error> {
    if const { T::OUTERMOST_STACK > stack::UNCHECKED } {
        stack::with_room_for(T::OUTERMOST_STACK, || decode_here(bytes, context, whole, rest))
    } else {
        decode_here(bytes, context, whole, rest)
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn decode_here<'de, T: DecodeWith<'de, C>, C>(
    bytes: &'de [u8],
    context: &mut C,
    whole: bool,
    rest: &mut &'de [u8],
) -> Result<T, Error> {
    #[cfg(any(not(debug_assertions), fuzzing))]
    if const { !T::HAS_CONTEXT } {
        if let Some(value) = decode_fast(bytes, context, whole, rest) {
            return Ok(value);
        }
        let (value, left) = decode_again(bytes, context, whole)?;
        *rest = left;
        return Ok(*value);
    }
    decode_slowly(bytes, context, whole, rest)
}

/// Sharing a place in memory with this value would keep that of the fast run out of registers.
#[cfg(any(not(debug_assertions), fuzzing))]
#[cold]
#[inline(never)]
fn decode_again<'de, T: DecodeWith<'de, C>, C>(
    bytes: &'de [u8],
    context: &mut C,
    whole: bool,
) -> Result<(alloc::boxed::Box<T>, &'de [u8]), Error> {
    let mut rest = bytes;
    decode_slowly(bytes, context, whole, &mut rest)
        .map(|value| (alloc::boxed::Box::new(value), rest))
}

/// Decodes a `T`, unless only a traced run can, or can say why not.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn decode_fast<'de, T: DecodeWith<'de, C>, C>(
    bytes: &'de [u8],
    context: &mut C,
    whole: bool,
    rest: &mut &'de [u8],
) -> Option<T> {
    let mut reader = Reader::<Fast>::new(bytes);
    let value = T::get_packet(&mut reader, context).ok()?;
    *rest = reader.rest();
    (reader.rest().is_empty() || !whole).then_some(value)
}

#[inline(never)]
fn decode_slowly<'de, T: DecodeWith<'de, C>, C>(
    bytes: &'de [u8],
    context: &mut C,
    whole: bool,
    rest: &mut &'de [u8],
) -> Result<T, Error> {
    let mut reader = Reader::new(bytes);
    let value = decode_traced(&mut reader, context, whole);
    *rest = reader.rest();
    reader.take_notes();
    value
}

#[inline]
pub(crate) fn decode_traced<'de, T: DecodeWith<'de, C>, C>(
    reader: &mut Reader<'de, Traced>,
    context: &mut C,
    whole: bool,
) -> Result<T, Error> {
    let error = match T::get_packet(reader, context) {
        Ok(value) if !whole || reader.rest().is_empty() => return Ok(value),
        Ok(_) => reader.fail(crate::error::ErrorKind::TrailingBytes(reader.rest().len())),
        Err(error) => error,
    };
    Err(finished::<T>(error, reader.input()))
}

/// Starts the path with the type's name, unless it already starts with a packet's.
#[cold]
fn finished<T: Packet>(error: Error, message: &[u8]) -> Error {
    let has_name = T::FACTS.registry && !error.path().is_empty();
    if has_name { error } else { error.within(T::NAME) }.leaving(message)
}
