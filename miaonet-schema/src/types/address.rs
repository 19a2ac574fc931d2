//! UUIDs and IP addresses, whose bytes are in the order of their text in any format.

use crate::Role;
use crate::layout::{Bounds, Int, Shape};
use crate::wire::*;
use alloc::boxed::Box;
use alloc::string::ToString;
use core::net::{Ipv4Addr, Ipv6Addr};

macro_rules! address {
    ($type:ty, $len:literal, $to:ident, $from:ident, $shape:expr) => {
        impl<N: Node> Put<Own<N>> for $type {
            type Args<'x> = ();
            const INFO: Info = Info::taking(Takes::NOTHING);
            const SIZE: Size = Size::bytes($len);

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn put<M: Mode>(
                &self,
                w: &mut Writer<'_, M>,
                _: &mut ScopeOf<'_, N>,
                _: NoArgs,
            ) -> Done<M> {
                w.put_array(self.$to())
            }

            fn shape() -> Shape {
                $shape
            }
        }

        impl<N: Node> Get<'_, Own<N>> for $type {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn get<M: Mode>(
                r: &mut Reader<'_, M>,
                _: &mut ScopeOf<'_, N>,
                _: NoArgs,
            ) -> Got<Self, M> {
                let address = Self::$from(r.take_array::<$len>()?);
                r.note(Role::Value, || address.to_string());
                Ok(address)
            }
        }
    };
}

fn octets(len: usize) -> Shape {
    Shape::Array(len, Box::new(Shape::Int(Int::unsigned(8), Bounds::NONE)))
}

address!(Ipv4Addr, 4, octets, from, octets(4));
address!(Ipv6Addr, 16, octets, from, octets(16));
#[cfg(feature = "uuid")]
address!(uuid::Uuid, 16, into_bytes, from_bytes, Shape::Uuid);
