//! Where a packet ends, also one that does not decode.

use crate::{DecodeWith, Error, ErrorKind, Packet, Unit, measured_from};

/// In a `const` block, refuses at build time a type whose end a stream cannot tell.
///
/// # Panics
/// If `T` has no `frame` and ends in `rest` or `remaining`, has a context, or takes no bytes.
#[doc(hidden)]
pub const fn assert_delimited<T: Packet>() {
    assert!(
        T::FRAMED || !T::OPEN_ENDED,
        "a stream cannot tell where `rest` or `remaining` ends: give the type a `frame`"
    );
    assert!(
        T::FRAMED || !T::HAS_CONTEXT,
        "a partial packet would change the context: give the type a `frame`"
    );
    assert!(
        !matches!(T::FIXED_LEN, Some(0)),
        "a stream cannot carry packets of no bytes: give the type a `frame`"
    );
}

/// The length of the malformed packet that starts `input`: the fewest bytes that the decoder needs
/// to refuse it.
///
/// A frame's body is looked at only once it is whole, so past a sound header this is the frame's
/// length. It leaves `context` unspecified.
pub(super) fn bad_packet_len<'de, T: DecodeWith<'de, C>, C>(
    input: &'de [u8],
    context: &mut C,
) -> usize {
    let (mut len, held) = (1, input.len());
    while len < held
        && let Err(error) = T::decode_prefix_with(&input[..len], context)
        && let Some(needed) = error.needed()
    {
        len = len.saturating_add(needed.max(1));
    }
    len.min(held)
}

/// Whether `fault` lies past a header whose length can then be trusted.
///
/// A frame's header holds only magic, a tag and a length, and is in no field. The only field of a
/// tuple struct has no name either, so a fault there that a header could have counts as the header's.
pub(super) fn is_in_body<T: Packet>(fault: &Error) -> bool {
    let could_be_the_header = matches!(
        fault.kind(),
        ErrorKind::BadMagic
            | ErrorKind::VarintOverflow
            | ErrorKind::DoesNotFit { .. }
            | ErrorKind::BadLength { .. }
            | ErrorKind::Overflow
            | ErrorKind::BelowMin { unit: Unit::Bytes, .. }
            | ErrorKind::AboveMax { unit: Unit::Bytes, .. }
            | ErrorKind::Custom { .. }
    );
    match const { measured_from::<T>() } {
        Some(0) => !could_be_the_header || fault.is_in_a_part(),
        Some(header) => match fault.kind() {
            ErrorKind::BadChecksum { .. } => false,
            // Where the header ends, it is the length that is too short for the header.
            ErrorKind::Overrun => fault.offset() > header,
            _ => fault.offset() >= header,
        },
        None => false,
    }
}
