//! Where a packet that does not decode ends.

use super::Unread;
use crate::{Error, ErrorKind, Packet, Unit, measured_from};

/// The length of the shortest start of `input` for which the decoder asks for no more.
///
/// A frame's body is looked at only once it is whole, so past a sound header this is the frame's
/// length. It leaves `context` unspecified.
pub(super) fn bad_packet_len<T, C>(input: &impl Unread<T, C>, context: &mut C) -> usize {
    let (mut len, held) = (1, input.bytes().len());
    while len < held
        && let Err(error) = input.decode_prefix(len, context)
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
        Some(0) => !(could_be_the_header && !fault.is_in_a_part()),
        Some(header) => match fault.kind() {
            ErrorKind::BadChecksum { .. } => false,
            // Where the header ends, it is the length that is too short for the header.
            ErrorKind::Overrun => fault.offset() > header,
            _ => fault.offset() >= header,
        },
        None => false,
    }
}
