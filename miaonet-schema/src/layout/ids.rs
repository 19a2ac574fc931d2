//! What tells an enum's variants apart.

use super::IntType;

data! {
    /// A range of integers, both ends included.
    #[derive(Copy, PartialEq, Eq)]
    pub struct Interval {
        /// The lowest.
        pub first: i128,
        /// The highest.
        pub last: i128,
    }

    /// What a variant of several IDs does with the one that it was sent with.
    #[derive(Copy, PartialEq, Eq)]
    #[non_exhaustive]
    pub enum KeptId {
        /// It is the first field, which has no step. An ID that this type cannot hold is unknown.
        Field(Option<&'static str>, IntType),
        /// It is the value of a slot, which has no step: its index, and its name.
        Slot(usize, &'static str),
    }

    /// Which way a packet travels.
    #[derive(Copy, PartialEq, Eq, Hash)]
    pub enum Direction {
        /// From a client to the server.
        ToServer,
        /// From the server to a client.
        ToClient,
        /// Either way.
        Both,
    }
}

impl Interval {
    /// Whether `number` is in it.
    #[inline]
    pub const fn contains(self, number: i128) -> bool {
        self.first <= number && number <= self.last
    }
}
