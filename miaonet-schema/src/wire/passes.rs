//! The passes that one call makes over a message.
//!
//! The first is in [`Fast`] mode, which only knows that it failed. If it does, the same code runs
//! again in [`Traced`] mode, to say what is wrong and where. A context cannot be replayed, so a type
//! with one runs traced from the start.

use super::packet::{Carries, DecodeWith, Packet};
use super::*;
use crate::error::{Error, ErrorKind};
use crate::raw::Buffer;
use crate::stack;

/// How far past the end of a message a whole-word write may reach.
const WORD: usize = size_of::<u64>();

/// `$traced` wherever a second copy of the code would cost more than it saves: in compile time in a
/// debug build, and in flash on a microcontroller. Without an allocator, errors are cheap as it is.
macro_rules! if_optimized {
    ($fast:expr, else $traced:expr) => {
        core::cfg_select! {
            all(any(not(debug_assertions), fuzzing), feature = "alloc", not(target_os = "none")) => $fast,
            _ => $traced,
        }
    };
}

pub(super) const STARTS_FAST: bool = if_optimized!(true, else false);

/// Whether all callers share one copy of a type's fast passes. Inlined, a whole registry would be
/// optimized again in each codegen unit that uses it, to save one call.
pub(super) const fn is_shared<T: Packet>() -> bool {
    T::MEASURES.code > 128
}

/// Runs a whole pass, so that its reader or writer stays in registers even if it is shared.
macro_rules! shared_if {
    ($is_shared:expr, $pass:expr) => {
        if const { $is_shared } { out_of_line(|| $pass) } else { $pass }
    };
}

#[inline(never)]
fn out_of_line<R>(pass: impl FnOnce() -> R) -> R {
    pass()
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn encode<T: Carries<P, C>, P, C>(
    packet: &P,
    out: &mut impl Buffer,
    context: &mut C,
) -> Result<(), Error> {
    if_optimized!(
        if const { T::HAS_CONTEXT } {
            encode_traced::<T, P, C>(packet, out, context)
        } else {
            match shared_if!(T::IS_SHARED, encode_fast::<T, P, C>(packet, out, context)) {
                Ok(()) => Ok(()),
                Err(is_full) => encode_again::<T, P, C>(packet, out, context, is_full),
            }
        },
        else encode_traced::<T, P, C>(packet, out, context)
    )
}

/// Appends `packet`. The error is whether it failed for want of room.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn encode_fast<T: Carries<P, C>, P, C>(
    packet: &P,
    out: &mut impl Buffer,
    context: &mut C,
) -> Result<(), bool> {
    let mut writer = Writer::<Fast>::appending_to(out);
    match T::put_packet(packet, &mut writer, context) {
        Ok(()) => writer.finish(Ok(())).map_err(|Failed| false),
        Err(Failed) => Err(writer.is_full),
    }
}

/// Grows `out` to fit `packet` if that is what it lacked, since growing it in steps would copy what
/// has been written at each.
#[cold]
#[inline(never)]
#[allow(dead_code, reason = "see `if_optimized`")]
fn encode_again<T: Carries<P, C>, P, C>(
    packet: &P,
    out: &mut impl Buffer,
    context: &mut C,
    is_full: bool,
) -> Result<(), Error> {
    if is_full
        && let Some(Measured { len, suits_fast }) = measure_as::<T, P, C>(packet, context)
        && out.spare().len() < len
        && out.grow(0, len + WORD).len() >= len
        && suits_fast
    {
        return T::encode_packet(packet, out, context);
    }
    encode_traced::<T, P, C>(packet, out, context)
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

/// The capacity that a new buffer should have for `_value`.
#[cfg(feature = "alloc")]
#[inline]
pub(super) fn room_for<T: Carries<T>>(_value: &T) -> usize {
    if_optimized!(measure(_value).map_or(0, |len| len + WORD), else 0)
}

#[cfg(feature = "alloc")]
#[inline]
pub(super) fn encoded_len<T: Carries<T>>(value: &T) -> Result<usize, Error> {
    if let Some(len) = if_optimized!(measure(value), else None) {
        return Ok(len);
    }
    core::hint::cold_path();
    let mut scratch = alloc::vec::Vec::new();
    encode_traced::<T, T, ()>(value, &mut scratch, &mut ()).map(|()| scratch.len())
}

/// The length of `value`, unless only a traced run can tell.
#[cfg(feature = "alloc")]
#[inline]
pub fn measure<T: Carries<T>>(value: &T) -> Option<usize> {
    measure_as::<T, T, ()>(value, &mut ()).map(|measured| measured.len)
}

struct Measured {
    len: usize,
    /// Whether a fast run could widen all of its prefixes.
    suits_fast: bool,
}

#[inline]
fn measure_as<T: Carries<P, C>, P, C>(packet: &P, context: &mut C) -> Option<Measured> {
    shared_if!(T::IS_SHARED, measure_here::<T, P, C>(packet, context))
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn measure_here<T: Carries<P, C>, P, C>(packet: &P, context: &mut C) -> Option<Measured> {
    let mut writer = Writer::<Measure>::default();
    T::put_packet(packet, &mut writer, context).ok()?;
    writer.close_message().ok()?;
    Some(Measured { len: writer.position(), suits_fast: !writer.has_moved_too_much() })
}

#[inline]
pub(crate) fn decode<'de, T: DecodeWith<'de, C>, C>(
    bytes: &'de [u8],
    owner: Owner<'de>,
    context: &mut C,
    whole: bool,
    rest: &mut &'de [u8],
) -> Result<T, Error> {
    if const { T::OUTERMOST_STACK > stack::UNCHECKED } {
        stack::with_room_for(T::OUTERMOST_STACK, || decode_here(bytes, owner, context, whole, rest))
    } else {
        shared_if!(is_shared::<T>(), decode_here(bytes, owner, context, whole, rest))
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn decode_here<'de, T: DecodeWith<'de, C>, C>(
    bytes: &'de [u8],
    owner: Owner<'de>,
    context: &mut C,
    whole: bool,
    rest: &mut &'de [u8],
) -> Result<T, Error> {
    if_optimized!(
        if const { T::HAS_CONTEXT } {
            decode_slowly(bytes, owner, context, whole, rest)
        } else if let Some(value) = decode_fast_in(bytes, owner, context, whole, rest) {
            Ok(value)
        } else {
            let (value, left) = decode_again(bytes, owner, context, whole)?;
            *rest = left;
            Ok(*value)
        },
        else decode_slowly(bytes, owner, context, whole, rest)
    )
}

/// The traced run, after a fast one has failed. Its value is boxed, since sharing a place in memory
/// with it would keep the fast run's value out of registers.
#[cold]
#[inline(never)]
#[allow(dead_code, reason = "see `if_optimized`")]
fn decode_again<'de, T: DecodeWith<'de, C>, C>(
    bytes: &'de [u8],
    owner: Owner<'de>,
    context: &mut C,
    whole: bool,
) -> Result<(crate::heap::Held<T>, &'de [u8]), Error> {
    let mut rest = bytes;
    decode_slowly(bytes, owner, context, whole, &mut rest)
        .map(|value| (crate::heap::Held::new(value), rest))
}

/// Decodes a `T`, unless only a traced run can, or can say why not.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn decode_fast<'de, T: DecodeWith<'de, C>, C>(
    bytes: &'de [u8],
    context: &mut C,
    whole: bool,
    rest: &mut &'de [u8],
) -> Option<T> {
    decode_fast_in(bytes, Owner::default(), context, whole, rest)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn decode_fast_in<'de, T: DecodeWith<'de, C>, C>(
    bytes: &'de [u8],
    owner: Owner<'de>,
    context: &mut C,
    whole: bool,
    rest: &mut &'de [u8],
) -> Option<T> {
    let mut reader = Reader::<Fast>::new(bytes);
    reader.owner = owner;
    let value = T::get_packet(&mut reader, context).ok()?;
    *rest = reader.rest();
    (reader.rest().is_empty() || !whole).then_some(value)
}

#[inline(never)]
fn decode_slowly<'de, T: DecodeWith<'de, C>, C>(
    bytes: &'de [u8],
    owner: Owner<'de>,
    context: &mut C,
    whole: bool,
    rest: &mut &'de [u8],
) -> Result<T, Error> {
    let mut reader = Reader::new(bytes);
    reader.owner = owner;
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
        Ok(_) => reader.fail(ErrorKind::TrailingBytes(reader.rest().len())),
        Err(error) => error,
    };
    Err(finished::<T>(error, reader.input()))
}

/// Starts the path with the type's name, unless it already starts with a packet's.
#[inline]
pub(super) fn finished<T: Packet>(error: Error, message: &[u8]) -> Error {
    let has_name = const { T::FACTS.registry } && !error.path().is_empty();
    error.leaving(if has_name { "" } else { T::NAME }, message)
}
