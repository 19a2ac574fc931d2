//! The tree that stands for a value of any type.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::net::{Ipv4Addr, Ipv6Addr, SocketAddrV4};

/// A value of any type, with nothing lost. Pointers and references are left out.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    /// A `bool`.
    Bool(bool),
    /// An integer of any type.
    Int(i128),
    /// A `u128` above `i128::MAX`.
    Huge(u128),
    /// The bits of an `f32`.
    F32(u32),
    /// The bits of an `f64`.
    F64(u64),
    /// A `char`.
    Char(char),
    /// A string of any kind.
    Text(String),
    /// A sequence or an array of `u8`, or a `CString` without its zero.
    Bytes(Vec<u8>),
    /// An IPv4 address.
    Ipv4(Ipv4Addr),
    /// An IPv6 address.
    Ipv6(Ipv6Addr),
    /// An IPv4 address and a port.
    Socket(SocketAddrV4),
    /// A UUID, in the order of its text.
    Uuid([u8; 16]),
    /// An `Option`.
    Option(Option<Box<Value>>),
    /// Any other sequence or array.
    List(Vec<Value>),
    /// A set, in the order of iteration.
    Set(Vec<Value>),
    /// A map, in the order of iteration.
    Map(Vec<(Value, Value)>),
    /// A tuple. `()` and `PhantomData` are the empty one.
    Tuple(Vec<Value>),
    /// A derived type: the position of its variant, or 0, and all its fields in order of declaration.
    Record(usize, Vec<Value>),
    /// A `skip` field, or one that is [`Foreign`](super::Foreign).
    Absent,
}

/// Defines a method that finds the part at an index, through either kind of reference.
macro_rules! part_at {
    ($(#[$doc:meta])* $name:ident, $get:ident, $as_deref:ident, $($mut:tt)?) => {
        $(#[$doc])*
        pub fn $name(&$($mut)? self, index: usize) -> Option<&$($mut)? Self> {
            match self {
                Self::Option(inner) => inner.$as_deref().filter(|_| index == 0),
                Self::List(parts) | Self::Set(parts) | Self::Tuple(parts) | Self::Record(_, parts) => {
                    parts.$get(index)
                }
                Self::Map(entries) => {
                    entries.$get(index / 2).map(|(key, value)| if index % 2 == 0 { key } else { value })
                }
                _ => None,
            }
        }
    };
}

impl Value {
    part_at! {
        /// What an `Option` holds, or an item, member or field. A map's keys and values alternate.
        get, get, as_deref,
    }

    part_at! {
        /// Like [`get`](Self::get).
        get_mut, get_mut, as_deref_mut, mut
    }

    /// All that [`get`](Self::get) gives.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        (0..).map_while(|index| self.get(index))
    }
}

impl From<u128> for Value {
    fn from(number: u128) -> Self {
        number.try_into().map_or(Self::Huge(number), Self::Int)
    }
}
