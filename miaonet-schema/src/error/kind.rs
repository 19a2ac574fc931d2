//! The causes of errors, and their words.

use crate::heap::Message;
use core::fmt::{self, Display, Write};

/// The cause of an [`Error`](super::Error).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input ended early.
    Truncated {
        /// The least number of bytes that are missing.
        needed: usize,
    },
    /// A value runs past the end of the `len` region or frame that holds it.
    Overrun,
    /// This many bytes are left over after a value.
    TrailingBytes(usize),
    /// A `bool` is neither 0 nor 1.
    InvalidBool(i128),
    /// Text is not valid in the named encoding.
    InvalidText(&'static str),
    /// The named encoding lacks a character, or would read it back as another.
    Unencodable(char, &'static str),
    /// No variant has this ID.
    UnknownTag(i128),
    /// The named packet travels the other way.
    WrongDirection(&'static str),
    /// An `other` variant holds the ID of the named variant.
    KnownId(&'static str),
    /// These bits of a presence mask belong to no field.
    UnclaimedBits(u128),
    /// A map or set holds a key twice.
    DuplicateKey,
    /// A varint has more bits than its type.
    VarintOverflow,
    /// A number does not fit its width on the wire, or the type of its field.
    DoesNotFit(i128),
    /// This value of a prefix, slot or expression gives no valid length or count.
    BadLength(i128),
    /// A length or count cannot be stored, because its source's arithmetic leaves a remainder.
    Remainder(i128),
    /// Arithmetic in an attribute overflows or divides by zero.
    Overflow,
    /// An attribute indexes past the end of a sequence, or with a key that a map lacks.
    BadIndex,
    /// A value is below its `min`.
    BelowMin {
        /// The value.
        found: i128,
        /// The bound.
        min: i128,
        /// What both count.
        unit: Unit,
    },
    /// A value is above its `max` or `max_utf16`.
    AboveMax {
        /// The value, or as much of it as was read.
        found: i128,
        /// The bound.
        max: i128,
        /// What both count.
        unit: Unit,
    },
    /// A float is outside its `min` and `max`, or what its `repr` can hold. NaN always is.
    FloatOutOfBounds,
    /// The bytes are not the declared `magic`.
    BadMagic,
    /// The unused end of a field holds something other than its `pad`.
    BadPadding,
    /// A checksum is not that of the bytes that it covers.
    BadChecksum {
        /// What the message holds.
        stored: i128,
        /// What its bytes give.
        computed: i128,
    },
    /// An `Option` disagrees with its `when`.
    PresenceMismatch {
        /// Whether the `Option` is `Some`.
        present: bool,
    },
    /// A length, count or tag disagrees with its constant, its expression, or its slot's other user.
    Mismatch {
        /// What the source says.
        expected: i128,
        /// What the value has.
        found: i128,
    },
    /// The terminator is inside the text, or at the start of an item.
    HoldsTerminator,
    /// Data ends in its `pad`, which decoding would drop.
    EndsInPad,
    /// `Some` would be written as the `none` value.
    ReservedValue(i128),
    /// An item, or a value under `when = remaining`, takes no bytes.
    EmptyItem,
    /// Items narrower than a byte do not end on a byte boundary.
    PartialByte,
    /// Bytes follow a field that runs to the end of its region.
    AfterRest,
    /// Text that is padded with zeros has one before its end.
    ZeroInText,
    /// A terminator that `or_end` would leave out has nothing after it.
    StrayTerminator,
    /// A list does not end with the first item that its `until` picks.
    NotEndedByLast,
    /// A field that its `when` leaves out is not its `default`.
    NotDefault,
    /// A variant holds an ID outside its range.
    IdOutOfRange(i128),
    /// No stored number gives this value, under the arithmetic of its `repr`.
    Unrepresentable(i128),
    /// The bytes are not what the named transform makes.
    BadTransform(&'static str),
    /// An expression or a key depends on a value that will decode differently, in a way that the
    /// encoder cannot work out.
    Unpredictable,
    /// A packet that was to be encoded without its context uses it.
    NeedsContext,
    /// A prefix of variable width grew before a position that a codec had asked for.
    PositionMoved,
    /// Containers nest deeper than this `max_depth`.
    TooDeep(u32),
    /// Nested values need more stack than is allowed.
    StackLimit,
    /// Values take far more memory than bytes on the wire, beyond this `max_memory`.
    TooMuchMemory(usize),
    /// The message does not fit a buffer that cannot grow.
    BufferFull,
    /// A `validate` function refused the value.
    Invalid(Message),
    /// A custom codec failed.
    Custom(Message),
}

/// What a bound counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unit {
    /// The number itself.
    Value,
    /// Bytes on the wire.
    Bytes,
    /// Items of a sequence or map.
    Items,
    /// UTF-16 code units.
    Utf16,
}

impl Unit {
    fn prefix(self) -> &'static str {
        match self {
            Self::Value => "",
            Self::Bytes => "a byte length of ",
            Self::Items => "a count of ",
            Self::Utf16 => "a UTF-16 length of ",
        }
    }
}

impl Display for ErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Truncated { needed: 1 } => write!(f, "the input ends at least 1 byte early"),
            Self::Truncated { needed } => write!(f, "the input ends at least {needed} bytes early"),
            Self::Overrun => write!(f, "the value runs past the length declared for it"),
            Self::TrailingBytes(1) => write!(f, "1 byte is left over"),
            Self::TrailingBytes(count) => write!(f, "{count} bytes are left over"),
            Self::InvalidBool(value) => write!(f, "a bool must be 0 or 1, not {value}"),
            Self::InvalidText(encoding) => write!(f, "invalid {encoding}"),
            Self::Unencodable(c, encoding) => write!(f, "{encoding} cannot hold {c:?}"),
            Self::UnknownTag(id) => write!(f, "unknown tag {id}"),
            Self::WrongDirection(name) => write!(f, "{name} was sent in the wrong direction"),
            Self::KnownId(name) => write!(f, "the catch-all variant holds the ID of {name}"),
            Self::UnclaimedBits(bits) => write!(f, "presence bits {bits:#x} belong to no field"),
            Self::DuplicateKey => write!(f, "duplicate key"),
            Self::VarintOverflow => write!(f, "the varint overflows its type"),
            Self::DoesNotFit(value) => write!(f, "{value} does not fit its integer"),
            Self::BadLength(value) => write!(f, "{value} gives no valid length"),
            Self::Remainder(value) => write!(f, "a length of {value} leaves a remainder"),
            Self::Overflow => write!(f, "arithmetic in an attribute overflows or divides by zero"),
            Self::BadIndex => write!(f, "an attribute indexes an item that is not there"),
            Self::BelowMin { found, min, unit } => {
                write!(f, "{}{found} is below the minimum of {min}", unit.prefix())
            }
            Self::AboveMax { found, max, unit } => {
                write!(f, "{}{found} is above the maximum of {max}", unit.prefix())
            }
            Self::FloatOutOfBounds => write!(f, "the float is out of bounds"),
            Self::BadMagic => write!(f, "wrong magic"),
            Self::BadPadding => write!(f, "the padding holds other bytes"),
            Self::BadChecksum { stored, computed } => {
                write!(f, "the checksum is {stored:#x}, but the bytes give {computed:#x}")
            }
            Self::PresenceMismatch { present: true } => {
                write!(f, "the field is Some, but its condition is false")
            }
            Self::PresenceMismatch { present: false } => {
                write!(f, "the field is None, but its condition is true")
            }
            Self::Mismatch { expected, found } => {
                write!(f, "the length, count or tag is {found}, but its source says {expected}")
            }
            Self::HoldsTerminator => write!(f, "the data holds its own terminator"),
            Self::EndsInPad => write!(f, "the data ends in its padding"),
            Self::ReservedValue(value) => write!(f, "Some would be {value}, which means None"),
            Self::EmptyItem => write!(f, "the value takes no bytes, so it cannot be counted"),
            Self::PartialByte => write!(f, "the items do not end on a byte boundary"),
            Self::AfterRest => write!(f, "bytes follow a field that runs to the end"),
            Self::ZeroInText => write!(
                f,
                "the text has a zero before its padding: for a C string, write `until = 0` in place of `pad = 0`"
            ),
            Self::StrayTerminator => write!(f, "nothing follows the terminator"),
            Self::NotEndedByLast => {
                write!(f, "the list must end with the first item that its `until` picks")
            }
            Self::NotDefault => {
                write!(f, "the field's condition is false, but it is not its default")
            }
            Self::IdOutOfRange(id) => write!(f, "ID {id} is outside the variant's range"),
            Self::Unrepresentable(value) => write!(f, "no stored number gives {value}"),
            Self::BadTransform(name) => write!(f, "invalid {name}"),
            Self::NeedsContext => f.write_str("this packet depends on the context"),
            Self::Unpredictable => write!(
                f,
                "others depend on this value, and its skipped or rounded parts will decode differently: reset or round them first"
            ),
            Self::PositionMoved => write!(
                f,
                "a codec took its position, and then a prefix before it grew: give that prefix a fixed width"
            ),
            Self::TooDeep(limit) => write!(f, "nested deeper than the max_depth of {limit}"),
            Self::StackLimit => write!(f, "nested too deep for the stack"),
            Self::TooMuchMemory(limit) => {
                write!(f, "small items take more memory than the max_memory of {limit} allows")
            }
            Self::BufferFull => write!(f, "the message does not fit the buffer"),
            Self::Invalid(message) | Self::Custom(message) => write_as_text(message, f),
        }
    }
}

/// A user's message may quote a peer's text, which must not drive a terminal or forge a log line.
pub(crate) fn write_as_text(message: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    message.chars().try_for_each(|c| match c {
        '"' | '\'' | '\\' => f.write_char(c),
        _ => write!(f, "{}", c.escape_debug()),
    })
}
