//! The lock's rules for ranges, transforms, bit streams, defaults and the like.

use std::ffi::CString;
use std::net::{Ipv4Addr, SocketAddrV4};

use miaonet_schema::checksum::{INTERNET, SUM, XOR};
use miaonet_schema::prelude::*;
use miaonet_schema::transform::{Cobs, Slip, TrimZeros, Xor};

use crate::changes::changes;

/// Each word that the sampler lacks. Its record is kept in `data/version-2`, so it must not change.
#[derive(Packet)]
#[packet(endian = big, tag = u8)]
#[allow(dead_code, reason = "only its layout is used")]
pub enum Wrapped {
    #[packet(id = 0..=0x7f)]
    Small(u8),
    #[packet(id = n @ 0xa0..=0xbf)]
    Text(#[packet(len = n - 0xa0)] String),
    #[packet(id = 0xc0)]
    Ranges(Ranges),
    Transforms {
        key: [u8; 2],
        #[packet(until = 0, via = Cobs)]
        reading: u32,
        #[packet(len = u8, via = Xor(key))]
        text: String,
        #[packet(len = u8, via = TrimZeros)]
        trimmed: u64,
    },
    Bits(Entity),
    Smaller {
        version: u8,
        #[packet(when = version > 1, default = 10, ignorable)]
        retries: u8,
        #[packet(len = 8, until = 0)]
        name: String,
        #[packet(len = u8, align(4, any))]
        data: Vec<u8>,
        #[packet(truthy = 0xff)]
        on: bool,
        peer: SocketAddrV4,
        path: CString,
        #[packet(until = |item| !item.more)]
        links: Vec<Link>,
        #[packet(len = rest - 2, until(0xff, or_end))]
        options: Vec<u8>,
        last: u16,
    },
}

#[derive(Packet)]
#[packet(endian = big, magic = u4(4))]
#[allow(dead_code, reason = "only its layout is used")]
pub struct Ranges {
    #[packet(length(repr = u4 * 4, over = ..=options))]
    tos: u8,
    #[packet(length(repr = u16, over = ..))]
    id: u16,
    #[packet(checksum(repr = u16, with = INTERNET, over = ..=options, none = 0))]
    src: Ipv4Addr,
    #[packet(len = rest)]
    options: Vec<u8>,
    #[packet(len = rest)]
    payload: Vec<u8>,
}

#[derive(Packet)]
#[packet(endian = big, bits)]
#[allow(dead_code, reason = "only its layout is used")]
pub struct Entity {
    #[packet(repr = u10 - 1)]
    id: i16,
    #[packet(repr = i18 / 64)]
    x: f32,
    #[packet(repr = u8 * 360 / 256, wrapping)]
    yaw: f32,
    #[packet(repr = u7)]
    health: Option<u8>,
    crouching: bool,
    #[packet(count = u3)]
    items: Vec<u8>,
}

#[derive(Packet)]
#[packet(endian = big)]
pub struct Link {
    more: bool,
}

// These break peers.
changes! {
    a_length_over_another_range_or_in_other_units:
        { enum P { A(A), B(B) } struct A { #[packet(length(repr = u8, over = a..=b))] a: u8, b: u8, c: u8 } struct B { #[packet(length(repr = u8, over = ..))] a: u8 } }
        => { enum P { A(A), B(B) } struct A { #[packet(length(repr = u8, over = a..=c))] a: u8, b: u8, c: u8 } struct B { #[packet(length(repr = u8 * 2, over = ..))] a: u8 } },
        "A.(length): was `length u8; over a..=b`, and is now `length u8; over a..=c`", "B.(length): was `length u8; over ..`";
    a_field_that_leaves_the_type_of_an_open_range:
        { struct P { s: S } struct S { #[packet(length(repr = u8, over = ..))] a: u8, b: u8 } }
        => { struct P { s: S, b: u8 } struct S { #[packet(length(repr = u8, over = ..))] a: u8 } }, "P.b: is new";
    a_checksum_with_another_range_sum_or_none:
        { enum P { A { #[packet(checksum(repr = u8, with = SUM, over = a..))] a: u8, b: u8 }, B(#[packet(checksum(repr = u8, with = SUM, over = ..))] u8),
          C(#[packet(checksum(repr = u16, with = INTERNET, over = ..))] u16) } }
        => { enum P { A { #[packet(checksum(repr = u8, with = SUM, over = b..))] a: u8, b: u8 }, B(#[packet(checksum(repr = u8, with = XOR, over = ..))] u8),
          C(#[packet(checksum(repr = u16, with = INTERNET, over = .., none = 0))] u16) } },
        "A.(checksum): was", "B.(checksum): was", "C.(checksum): was";
    a_last_checksum_that_leaves_a_field_out:
        { #[packet(checksum(repr = u8, with = SUM))] struct P { a: u8, b: u8 } }
        => { #[packet(checksum(repr = u8, with = SUM, over = b..))] struct P { a: u8, b: u8 } }, "P.(checksum): was";
    a_transform_that_comes_changes_or_has_another_key:
        { struct P { #[packet(len = u8)] a: u32, #[packet(len = u8, via = Cobs)] b: u32, #[packet(len = u8, via = Xor([1]))] c: u32, #[packet(len = u8, via = Xor(KEY))] d: u32 } }
        with { const KEY: [u8; 1] = [1]; }
        => { struct P { #[packet(len = u8, via = Cobs)] a: u32, #[packet(len = u8, via = Slip)] b: u32, #[packet(len = u8, via = Xor([2]))] c: u32, #[packet(len = u8, via = Xor(KEY))] d: u32 } }
        with { const KEY: [u8; 1] = [2]; },
        "P.a: was `u32le`, and is now `via Cobs`", "P.b: was `via Cobs`, and is now `via Slip`", "P.c: was", "P.d: was";
    another_terminator_of_a_transformed_value:
        { struct P { #[packet(until = 0, via = Cobs)] a: u32 } } => { struct P { #[packet(until = 1, via = Cobs)] a: u32 } },
        "P.a: was `region; until 0`";
    a_type_that_becomes_a_bit_stream:
        { struct P { a: Option<u8> } } => { #[packet(bits)] struct P { a: Option<u8> } }, "P.(padding): is new";
    another_order_of_bits:
        { #[packet(bits, endian = big)] struct P { a: bool } } => { #[packet(bits, endian = little)] struct P { a: bool } },
        "P.a: its type has gained or lost `bits`, or changed their order", "P.a: was `bool u1be`";
    a_bit_stream_that_is_split_in_two:
        { struct P { s: S } #[packet(bits)] struct S { a: bool, b: bool } }
        => { struct P { s: S, t: T } #[packet(bits)] struct S { a: bool } #[packet(bits)] struct T { b: bool } }, "P.s.(padding): is new";
    another_scale:
        { struct P { #[packet(repr = i16 / 64)] a: f32, #[packet(repr = varint - 1)] b: i32, #[packet(repr = i16 / 64)] c: f64 } }
        => { struct P { #[packet(repr = i16 / 32)] a: f32, #[packet(repr = varint - 2)] b: i32, #[packet(repr = i16 / 64)] c: f32 } },
        "P.a: was `i16le / 64; scaled f32`, and is now `i16le / 32; scaled f32`", "P.b: was", "P.c: was";
    another_default:
        { struct P { on: bool, #[packet(when = on, default = USUAL)] a: u8 } } with { const USUAL: u8 = 10; }
        => { struct P { on: bool, #[packet(when = on, default = USUAL)] a: u8 } } with { const USUAL: u8 = 11; },
        "P.a: was `optional when on; default USUAL /* 10 */`, and is now `optional when on; default USUAL /* 11 */`\n    old peers would leave it out";
    a_range_of_ids_that_shrinks:
        { enum P { #[packet(id = 0..=9)] A(u8) } } => { enum P { #[packet(id = 0..=8)] A(u8) } }, "A: it had ID 0..=9, and now has 0..=8";
    two_ranges_of_ids_that_merge:
        { enum P { #[packet(id = 0..=3)] A(u8), #[packet(id = 4..=7)] B(u8) } } => { enum P { #[packet(id = 0..=7)] A(u8) } }, "B: was removed (ID 4..=7)";
    a_range_of_ids_that_takes_some_from_the_catch_all:
        { enum P { #[packet(id = 0..=3)] A(u8, u8), #[packet(other)] Other(u8) } }
        => { enum P { #[packet(id = 0..=7)] A(u8, u8), #[packet(other)] Other(u8) } }, "A: is new, with the ID 0..=7";
    another_length_from_an_id:
        { enum P { #[packet(id = n @ 4..=7)] A(#[packet(len = n - 4)] String) } }
        => { enum P { #[packet(id = n @ 4..=7)] A(#[packet(len = n - 3)] String) } }, "A: was `text UTF-8; len n - 4`";
    other_bytes_for_an_id:
        { #[packet(tag = u32)] enum P { #[packet(id = b"IHDR")] A } } => { #[packet(tag = u32)] enum P { #[packet(id = b"IEND")] A } }, "A: it had ID";
    another_end_before_the_last_bytes:
        { struct P { #[packet(len = rest - 2)] a: Vec<u8>, b: u16 } } => { struct P { #[packet(len = rest - 4)] a: Vec<u8>, b: u32 } },
        "P.a: was `bytes; len rest - 2`", "P.b";
    another_last_item:
        { struct P { #[packet(until = |item| item.a)] all: Vec<I> } struct I { a: bool, b: bool } }
        => { struct P { #[packet(until = |item| item.b)] all: Vec<I> } struct I { a: bool, b: bool } },
        "P.all: was `list; last when item.a`, and is now `list; last when item.b`";
    a_terminator_that_the_end_now_stands_for:
        { struct P { #[packet(until = 0xff)] a: Vec<u8> } } => { struct P { #[packet(until(0xff, or_end))] a: Vec<u8> } },
        "P.a: was `bytes; until 255`, and is now `bytes; until 255; or_end`";
    a_c_array_that_now_needs_its_terminator:
        { struct P { #[packet(len = 8, until = 0)] a: String } } => { struct P { #[packet(len = 8)] a: S } struct S(#[packet(until = 0)] String); },
        "P.a: was `text UTF-8; until 0; c_array`";
    padding_and_bools_that_are_now_checked_or_written_otherwise:
        { struct P { #[packet(align(4, any))] a: u8, #[packet(truthy = 1)] b: bool, c: bool } }
        => { struct P { #[packet(align = 4)] a: u8, b: bool, #[packet(truthy = 0xff)] c: bool } },
        "P.a: was `align 4; any`", "P.b: was `bool u8; truthy`", "P.c: was `bool u8`, and is now `bool u8; truthy; true 255`";
    a_port_in_the_other_order_and_a_c_string_that_becomes_text:
        { struct P { a: SocketAddrV4, b: CString } } => { struct P { #[packet(endian = big)] a: SocketAddrV4, #[packet(until = 0)] b: String } },
        "P.a: was", "P.b: was `text C string; until 0`";
}

// These are harmless.
changes! {
    fields_renamed_and_gathered_in_a_range:
        { struct P { #[packet(length(repr = u8, over = x..=y), checksum(repr = u8, with = SUM, over = x..))] x: u8, y: u8, z: u8 } }
        => { struct P { #[packet(length(repr = u8, over = at..=at), checksum(repr = u8, with = SUM, over = at..))] at: V, w: u8 } struct V(u8, u8); };
    a_last_field_under_remaining_in_a_length_or_a_transform:
        { struct P { a: A, #[packet(until = 0, via = Cobs)] b: B, z: u8 } struct A(#[packet(length(repr = u8, over = ..))] u8); struct B(u8); }
        => { struct P { a: A, #[packet(until = 0, via = Cobs)] b: B, z: u8 }
             struct A(#[packet(length(repr = u8, over = ..))] u8, #[packet(when = remaining)] Option<u8>); struct B(u8, #[packet(when = remaining)] Option<u8>); };
    a_renamed_key:
        { struct P { key: [u8; 2], #[packet(len = u8, via = Xor(key))] a: u32 } } => { struct P { mask: [u8; 2], #[packet(len = u8, via = Xor(mask))] a: u32 } };
    bits_gathered_inside_bits:
        { #[packet(bits)] struct P { a: bool, b: bool, c: bool, #[packet(count = u3)] d: Vec<bool> } }
        => { #[packet(bits)] struct P { s: S, c: bool, #[packet(count = u3)] d: Vec<T> } #[packet(bits)] struct S { a: bool, b: bool } #[packet(bits)] struct T(bool); };
    what_only_an_encoder_heeds:
        { struct P { on: bool, #[packet(when = on, default = 1)] a: u8, #[packet(repr = u8 * 360 / 256)] b: f32 } }
        => { struct P { on: bool, #[packet(when = on, default = ONE, ignorable)] a: u8, #[packet(repr = u8 * 360 / 256, wrapping)] b: f32 } }
        with { const ONE: u8 = 1; };
    a_field_with_a_default_under_a_spare_bit:
        { struct P { #[packet(slot(has = u8))] a: u8 } } => { struct P { #[packet(slot(has = u8))] a: u8, #[packet(when = has.bit(0), default = 7)] b: u8 } };
    a_range_of_ids_that_grows_and_a_renamed_slot:
        { enum P { #[packet(id = n @ 4..=7)] A(#[packet(len = n - 4)] String) } } => { enum P { #[packet(id = m @ 4..=9)] A(#[packet(len = m - 4)] String) } };
    an_id_as_a_number_in_place_of_bytes:
        { #[packet(tag = u16, endian = big)] enum P { #[packet(id = b"ab")] A } } => { #[packet(tag = u16, endian = big)] enum P { #[packet(id = 0x6162)] A } };
    a_renamed_field_of_the_last_item:
        { struct P { #[packet(until = |item| !item.more)] all: Vec<I> } struct I { more: bool } }
        => { struct P { #[packet(until = |it| !it.next)] all: Vec<I> } struct I { next: bool } };
    padding_and_bools_that_are_no_longer_checked:
        { struct P { #[packet(align = 4)] a: u8, b: bool } } => { struct P { #[packet(align(4, any))] a: u8, #[packet(truthy = 1)] b: bool } };
}

#[cfg(feature = "crc")]
changes! {
    another_crc:
        { #[packet(checksum(repr = u32, with = CRC_32_ISCSI))] struct P(u8); } with { use miaonet_schema::checksum::CRC_32_ISCSI; }
        => { #[packet(checksum(repr = u32, with = CRC_32_ISO_HDLC))] struct P(u8); } with { use miaonet_schema::checksum::CRC_32_ISO_HDLC; },
        "P.(checksum): was `checksum u32le; check CRC_32_ISCSI /* 0xe3069283 */`, and is now `checksum u32le; check CRC_32_ISO_HDLC /* 0xcbf43926 */`";
}

#[cfg(feature = "flate")]
changes! {
    another_container_for_deflate:
        { struct P(#[packet(len = rest, via = Gzip)] String); } with { use miaonet_schema::transform::Gzip; }
        => { struct P(#[packet(len = rest, via = Zlib)] String); } with { use miaonet_schema::transform::Zlib; },
        "P: was `via Gzip`, and is now `via Zlib`";
}
