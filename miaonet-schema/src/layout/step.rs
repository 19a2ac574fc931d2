//! The parts of a struct or variant.

use super::*;
use alloc::vec::Vec;

data! {
    /// One part of a struct or variant. Steps are listed in wire order; `skip` fields have none.
    #[non_exhaustive]
    pub enum Step {
        /// A constant.
        Magic {
            /// What it is.
            magic: Magic,
            /// Whether it is the type's or variant's own. If not, it belongs to the next field.
            is_own: bool,
        },
        /// A hidden integer, which later [`Origin::Slot`]s name by `index`.
        Slot {
            /// Its number within the struct or variant.
            index: usize,
            /// Its name.
            name: &'static str,
            /// How it is stored.
            int: Int,
            /// If it holds presence bits, those that may be set.
            mask: Option<u128>,
        },
        /// An expression, which the next field or frame names by `index`. It takes no bytes. Under
        /// a field's `when`, the others are evaluated only if that is true.
        Let {
            /// Its number within the struct or variant.
            index: usize,
            /// What it computes.
            formula: Formula,
        },
        /// An enum's tag.
        Tag(Int),
        /// A frame's length, which measures from [`Step::FrameBody`] to the end of the type.
        FrameLen {
            /// Where it comes from.
            len: Source,
            /// The bounds on it.
            bounds: Bounds,
        },
        /// The end of a frame's header. It takes no bytes.
        FrameBody,
        /// A `length`: a hidden integer that measures a range, and makes it a region.
        Length {
            /// How it is stored.
            len: Source,
            /// The bounds on it.
            bounds: Bounds,
            /// The range.
            over: Over,
        },
        /// A hidden integer that is computed from a range. Inside that, it counts as zeros.
        Checksum {
            /// How it is stored.
            int: Int,
            /// How it is computed.
            sum: Sum,
            /// The range.
            over: Over,
            /// Whether it is the type's own, which comes last. An open end then stops before it,
            /// and fields that run to the end leave room for it.
            is_trailer: bool,
            /// A stored value that is not checked. A sum that comes out so is written as all ones.
            none: Option<i128>,
        },
        /// An end of a range, which an [`Over`] names by this number. It takes no bytes.
        Mark(usize),
        /// In a `bits` type, zeros up to the next byte. Inside another `bits` type there are none.
        Pad,
        /// A field.
        Field(Field),
    }

    /// A field that is on the wire.
    #[non_exhaustive]
    pub struct Field {
        /// Its position in the declaration, which [`ExprKind::Field`] names.
        pub index: usize,
        /// Its name, or `None` in a tuple.
        pub name: Option<&'static str>,
        /// Its doc comment, a line each.
        pub doc: &'static [&'static str],
        /// The `args` that it hands on: its own, its keys', and then its items' or values'.
        pub args: Vec<Formula>,
        /// How it is stored, and so what it is.
        pub shape: Shape,
        /// The least number of bits that it takes.
        pub min_bits: usize,
        /// Whether it always takes just that many.
        pub fixed: bool,
    }

    /// A range between two [`Step::Mark`]s. A missing end is the type's own, though a checksum's
    /// range stops before the type's own checksum.
    #[derive(Copy, PartialEq, Eq)]
    pub struct Over {
        /// The mark where it starts.
        pub start: Option<usize>,
        /// The mark where it ends.
        pub end: Option<usize>,
    }

    /// How a checksum is computed. A built-in sum is cut to the width of its integer.
    #[non_exhaustive]
    pub enum Sum {
        /// [`INTERNET`](crate::checksum::INTERNET).
        Internet,
        /// [`SUM`](crate::checksum::SUM).
        Add,
        /// [`XOR`](crate::checksum::XOR).
        Xor,
        /// A CRC.
        Crc(Crc),
        /// A user's function or closure, which is a hook.
        Own {
            /// The function or closure, and what it sees.
            formula: Formula,
            /// Calls it, if it needs nothing but the bytes. It may panic on bytes that the type
            /// could never give it.
            #[cfg_attr(feature = "serde", serde(skip))]
            call: Option<fn(&[u8]) -> i128>,
        },
    }

    /// The parameters of a CRC, as in the catalogue of the RevEng project.
    #[derive(Copy)]
    #[non_exhaustive]
    pub struct Crc {
        /// The name of its constant.
        pub name: &'static str,
        /// Its width in bits.
        pub width: u8,
        /// The polynomial, not reflected and without its top bit.
        pub poly: u128,
        /// What the register starts with.
        pub init: u128,
        /// Whether each byte is reflected.
        pub reflect_in: bool,
        /// Whether the result is reflected.
        pub reflect_out: bool,
        /// What the result is combined with, by exclusive or.
        pub xor_out: u128,
        /// Computes it.
        #[cfg_attr(feature = "serde", serde(skip))]
        pub call: fn(&[u8]) -> u128,
    }
}
