//! UUIDs and IP addresses, whose bytes are in the order of their text in any format.

use crate::layout::{Address, Endian};
#[cfg(feature = "alloc")]
use crate::layout::{Builder, Shape};
use crate::wire::*;
use core::net::{Ipv4Addr, Ipv6Addr, SocketAddrV4};

macro_rules! address {
    ($type:ty, $kind:ident, $len:literal, |$order:pat_param| $to:expr, $from:expr, $datum:expr) => {
        impl<N: Node> Put<Own<N>> for $type {
            type Args<'x> = ();
            type Fallback = ();
            const INFO: Info = {
                let has_port = matches!(Address::$kind, Address::SocketV4);
                Info {
                    is_ordered: has_port,
                    ..Info::taking(Takes::IN_BITS.and_if(has_port, Takes::ENDIAN))
                }
            };
            const SIZE: Size = Size::bytes($len);

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn put<M: Mode>(
                &self,
                w: &mut Writer<'_, M>,
                _: &mut ScopeOf<'_, N>,
                _: NoArgs,
            ) -> Done<M> {
                let order = const { N::ATTRS.order() };
                let $order = order;
                let bytes: [u8; $len] = $to(*self);
                if const { N::ATTRS.in_bits } {
                    w.put_unaligned(&bytes, order)
                } else {
                    w.put_array(bytes)
                }
            }

            #[cfg(feature = "alloc")]
            fn shape(_: &mut Builder) -> Shape {
                Shape::Address(Address::$kind, N::ATTRS.order())
            }
        }

        impl<N: Node> Get<'_, Own<N>> for $type {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn get<M: Mode>(
                r: &mut Reader<'_, M>,
                _: &mut ScopeOf<'_, N>,
                _: NoArgs,
            ) -> Got<Self, M> {
                let (order, mut bytes) = (const { N::ATTRS.order() }, [0; $len]);
                let $order = order;
                if const { N::ATTRS.in_bits } {
                    bytes
                        .iter_mut()
                        .zip(r.take_unaligned($len, order)?)
                        .for_each(|(to, byte)| *to = byte);
                } else {
                    bytes = r.take_array()?;
                }
                let address: Self = $from(bytes);
                r.note(Role::Value, || $datum(address));
                Ok(address)
            }
        }
    };
}

address!(Ipv4Addr, Ipv4, 4, |_| |ip: Self| ip.octets(), Self::from, |ip| Datum::Ip(
    core::net::IpAddr::V4(ip)
));
address!(Ipv6Addr, Ipv6, 16, |_| |ip: Self| ip.octets(), Self::from, |ip| Datum::Ip(
    core::net::IpAddr::V6(ip)
));
#[cfg(feature = "uuid")]
address!(uuid::Uuid, Uuid, 16, |_| Self::into_bytes, Self::from_bytes, |id: Self| Datum::Uuid(
    id.as_u128()
));
address!(
    SocketAddrV4,
    SocketV4,
    6,
    |endian| |socket: Self| {
        let ([a, b, c, d], [e, f]) =
            (socket.ip().octets(), reorder(socket.port(), endian).to_le_bytes());
        [a, b, c, d, e, f]
    },
    |[a, b, c, d, e, f]: [u8; 6]| Self::new(
        [a, b, c, d].into(),
        reorder(u16::from_le_bytes([e, f]), endian)
    ),
    Datum::Socket
);

#[cfg_attr(not(debug_assertions), inline(always))]
fn reorder(port: u16, endian: Endian) -> u16 {
    if endian.is_big() { port.swap_bytes() } else { port }
}
