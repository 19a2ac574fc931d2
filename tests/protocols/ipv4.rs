//! IPv4 with TCP, UDP and ICMP: lengths and checksums in the middle of what they cover, and a
//! pseudo-header. A datagram that was fragmented must be put together first.

use std::net::Ipv4Addr;

use miaonet_schema::checksum::{Covered, INTERNET};
use miaonet_schema::prelude::*;
use serde::Deserialize;

#[derive(Format)]
#[format(endian = big, list(len = rest))]
pub struct Internet;

#[derive(Packet, Debug, PartialEq, Deserialize)]
#[packet(format = Internet, magic = u4(4))]
pub struct Datagram {
    #[packet(length(repr = u4 * 4, over = ..=options), repr = u6)]
    pub dscp: u8,
    #[packet(repr = u2)]
    pub ecn: u8,
    #[packet(length(repr = u16, over = ..))]
    pub id: u16,
    #[packet(magic = u1(0), repr = u1)]
    pub dont_fragment: bool,
    #[packet(repr = u1)]
    pub more_fragments: bool,
    #[packet(repr = u13)]
    pub fragment_offset: u16,
    pub ttl: u8,
    #[packet(slot(protocol = u8), checksum(repr = u16, with = INTERNET, over = ..=options))]
    pub src: Ipv4Addr,
    pub dst: Ipv4Addr,
    /// The rest of the header, with its padding.
    pub options: Vec<u8>,
    #[packet(tag = protocol, args(src, dst))]
    #[serde(flatten)]
    pub payload: Payload,
}

const ICMP: u8 = 1;
const TCP: u8 = 6;
const UDP: u8 = 17;

#[derive(Packet, Debug, PartialEq, Deserialize)]
#[packet(format = Internet, args(src: Ipv4Addr, dst: Ipv4Addr))]
#[serde(rename_all = "lowercase")]
pub enum Payload {
    #[packet(id = ICMP)]
    Icmp(Icmp),
    #[packet(id = TCP)]
    Tcp(#[packet(args(src, dst))] Tcp),
    #[packet(id = UDP)]
    Udp(#[packet(args(src, dst))] Udp),
}

#[derive(Packet, Debug, PartialEq, Deserialize)]
#[packet(format = Internet)]
pub struct Icmp {
    pub r#type: u8,
    pub code: u8,
    #[packet(checksum(repr = u16, with = INTERNET, over = ..))]
    pub header: [u8; 4],
    pub data: Vec<u8>,
}

#[derive(Packet, Debug, PartialEq, Deserialize)]
#[packet(format = Internet, args(src: Ipv4Addr, dst: Ipv4Addr))]
pub struct Tcp {
    pub src_port: u16,
    pub dst_port: u16,
    pub seq: u32,
    pub ack: u32,
    #[packet(length(repr = u4 * 4, over = ..=options), magic = u4(0))]
    pub flags: u8,
    pub window: u16,
    #[packet(checksum(repr = u16, with = |all: Covered| sum(src, dst, TCP, all), over = ..))]
    pub urgent: u16,
    pub options: Vec<u8>,
    pub data: Vec<u8>,
}

/// A sender may leave the checksum out, by storing zero. This one never does.
#[derive(Packet, Debug, PartialEq, Deserialize)]
#[packet(format = Internet, args(src: Ipv4Addr, dst: Ipv4Addr))]
pub struct Udp {
    pub src_port: u16,
    pub dst_port: u16,
    #[packet(
        length(repr = u16, over = ..),
        checksum(repr = u16, with = |all: Covered| sum(src, dst, UDP, all), over = .., none = 0)
    )]
    pub data: Vec<u8>,
}

/// The checksum of a segment, after its pseudo-header.
fn sum(src: Ipv4Addr, dst: Ipv4Addr, protocol: u8, segment: Covered) -> u16 {
    let [high, low] = (segment.len() as u16).to_be_bytes();
    INTERNET.after([src.octets(), dst.octets(), [0, protocol, high, low]].as_flattened(), segment)
}
