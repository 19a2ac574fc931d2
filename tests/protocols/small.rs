//! Small layouts that turn up in many protocols, each with its bytes.

use std::net::SocketAddrV4;

#[cfg(test)]
use hex_literal::hex;
use miaonet_schema::prelude::*;

#[cfg(test)]
#[track_caller]
fn both_ways<T: Encode + for<'de> Decode<'de> + PartialEq + std::fmt::Debug>(
    value: T,
    bytes: &[u8],
) {
    assert_eq!(value.to_bytes().unwrap(), bytes);
    assert_eq!(T::decode(bytes), Ok(value));
}

#[derive(Packet, Debug, PartialEq)]
pub struct Entry {
    #[packet(len = 8, until = 0)]
    name: String,
    n: u8,
}

#[test]
fn old_bytes_may_follow_the_terminator_of_fixed_size_text() {
    let entry = |name: &str| Entry { name: name.into(), n: 7 };
    assert_eq!(Entry::decode(&hex!("68 69 00 6f 6c 64 00 00 07")), Ok(entry("hi")));
    assert_eq!(Entry::decode(&hex!("68 69 00 cd cd cd cd cd 07")), Ok(entry("hi")));
    both_ways(entry("hi"), &hex!("68 69 00 00 00 00 00 00 07"));
    both_ways(entry("abcdefgh"), b"abcdefgh\x07");
    assert!(entry("abcdefghi").to_bytes().is_err());
}

#[derive(Packet, Debug, PartialEq)]
pub enum Item {
    #[packet(id = 0..=0x7f)]
    Small(u8),
    #[packet(id = 0xa0..=0xbf)]
    Pair(u8, u8),
    #[packet(id = 0xc0)]
    Nil,
}

#[test]
fn a_variant_takes_a_range_of_ids() {
    both_ways(Item::Small(5), &hex!("05"));
    both_ways(Item::Pair(0xa1, 7), &hex!("a1 07"));
    both_ways(Item::Nil, &hex!("c0"));
    assert_eq!(
        Item::decode(&hex!("90")).unwrap_err().to_string(),
        "Item at byte 0: unknown tag 144"
    );
    assert!(Item::Small(0xc0).to_bytes().is_err());
}

#[derive(Packet, Debug, PartialEq)]
#[packet(endian = big)]
pub struct Response {
    kind: u8,
    #[packet(len = rest - 2)]
    data: Vec<u8>,
    status: u16,
}

#[test]
fn a_field_takes_all_but_the_last_bytes() {
    both_ways(Response { kind: 1, data: vec![0xaa, 0xbb], status: 0x9000 }, &hex!("01 aabb 9000"));
    both_ways(Response { kind: 1, data: vec![], status: 0x9000 }, &hex!("01 9000"));
    assert!(Response::decode(&hex!("01 90")).is_err());
}

#[derive(Packet, Debug, PartialEq)]
#[packet(tag = i32)]
pub enum Holder {
    #[packet(id = -1)]
    Inline(String),
    #[packet(id = 0..=i32::MAX)]
    Id(i32),
}

#[derive(Packet, Debug, PartialEq)]
pub struct Sound(#[packet(tag = varint - 1)] Holder);

#[derive(Packet, Debug, PartialEq)]
pub struct Id(#[packet(repr = varint - 1)] u32);

#[test]
fn an_id_is_stored_plus_one() {
    both_ways(Sound(Holder::Inline("a".into())), &hex!("00 01 61"));
    both_ways(Sound(Holder::Id(0)), &hex!("01"));
    both_ways(Sound(Holder::Id(127)), &hex!("80 01"));
    assert!(Sound(Holder::Id(-1)).to_bytes().is_err());

    both_ways(Id(127), &hex!("80 01"));
    assert!(Id::decode(&hex!("00")).is_err());
}

#[derive(Packet, Debug, PartialEq)]
pub struct Flag(#[packet(truthy = 0xff)] bool);

#[test]
fn true_is_ff() {
    both_ways(Flag(true), &hex!("ff"));
    both_ways(Flag(false), &hex!("00"));
    assert_eq!(Flag::decode(&hex!("02")), Ok(Flag(true)));
}

#[derive(Packet, Debug, PartialEq)]
#[packet(endian = big)]
pub struct Peer(SocketAddrV4);

#[test]
fn a_socket_address_is_an_address_and_a_port() {
    both_ways(Peer("192.0.2.1:80".parse().unwrap()), &hex!("c0 00 02 01 00 50"));
}
