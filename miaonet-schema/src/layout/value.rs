//! What a value is in Rust, however it is stored.

use super::{Address, IntType, TypeRef};
use alloc::boxed::Box;
use alloc::vec::Vec;

data! {
    /// The type of a field, an arg or an expression. Pointers and references are left out.
    #[derive(PartialEq, Eq)]
    #[non_exhaustive]
    pub enum ValueType {
        /// An integer. `usize` and `isize` count as 64 bits.
        Int(IntType),
        /// An integer that is never 0.
        NonZero(IntType),
        /// The number that a source computes: an `i128` whose overflow is an error.
        Wide,
        /// A float of this many bits.
        Float(u32),
        /// A `bool`.
        Bool,
        /// A `char`.
        Char,
        /// A string of any kind.
        Text,
        /// An address or a UUID.
        Address(Address),
        /// A sequence. Bytes are one of `u8`.
        List(Box<ValueType>),
        /// A set.
        Set(Box<ValueType>),
        /// A map's keys, and its values.
        Map(Box<ValueType>, Box<ValueType>),
        /// An array of this length.
        Array(usize, Box<ValueType>),
        /// A tuple.
        Tuple(Vec<ValueType>),
        /// An `Option`.
        Option(Box<ValueType>),
        /// A derived type.
        Derived(TypeRef),
        /// Any other type, by its [full name](core::any::type_name). Only hooks can use it.
        Foreign(&'static str),
    }
}

impl ValueType {
    pub(crate) const fn unsigned(bits: u32) -> Self {
        Self::Int(IntType { bits, signed: false })
    }

    pub(super) const fn is_integer(&self) -> bool {
        matches!(self, Self::Int(_) | Self::Wide)
    }
}
