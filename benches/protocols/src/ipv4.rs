//! IPv4 with UDP, parsed without a copy and with both checksums verified, beside etherparse.

use crate::harness::{Cases, is_wanted, setting};
use crate::rng::Rng;
use etherparse::checksum::Sum16BitWords;
use etherparse::{IpNumber, Ipv4HeaderSlice, Ipv4Slice, PacketBuilder, UdpSlice};
use miaonet_schema::checksum::{Covered, INTERNET};
use miaonet_schema::prelude::*;
use std::hint::black_box;
use std::net::Ipv4Addr;

const UDP: u8 = 17;

#[derive(Format)]
#[format(endian = big, list(len = rest))]
struct Internet;

#[derive(Packet, Debug, PartialEq)]
#[packet(format = Internet, magic = u4(4))]
struct Datagram<'a> {
    #[packet(length(repr = u4 * 4, over = ..=options), repr = u6)]
    dscp: u8,
    #[packet(repr = u2)]
    ecn: u8,
    #[packet(length(repr = u16, over = ..))]
    id: u16,
    #[packet(magic = u1(0), repr = u1)]
    dont_fragment: bool,
    #[packet(repr = u1)]
    more_fragments: bool,
    #[packet(repr = u13)]
    fragment_offset: u16,
    ttl: u8,
    #[packet(magic = u8(UDP), checksum(repr = u16, with = INTERNET, over = ..=options))]
    src: Ipv4Addr,
    dst: Ipv4Addr,
    options: &'a [u8],
    #[packet(args(src, dst))]
    udp: Udp<'a>,
}

#[derive(Packet, Debug, PartialEq)]
#[packet(format = Internet, args(src: Ipv4Addr, dst: Ipv4Addr))]
struct Udp<'a> {
    src_port: u16,
    dst_port: u16,
    #[packet(
        length(repr = u16, over = ..),
        checksum(repr = u16, with = |all: Covered| sum(src, dst, all), over = .., none = 0)
    )]
    data: &'a [u8],
}

#[inline(always)]
fn sum(src: Ipv4Addr, dst: Ipv4Addr, segment: Covered) -> u16 {
    let [high, low] = (segment.len() as u16).to_be_bytes();
    INTERNET.after([src.octets(), dst.octets(), [0, UDP, high, low]].as_flattened(), segment)
}

/// etherparse's views, read into the same fields as ours once `is_sound` has checked the sums.
#[inline]
fn through_etherparse(
    bytes: &[u8],
    is_sound: impl Fn(&Ipv4HeaderSlice, &UdpSlice) -> bool,
) -> Result<Datagram<'_>, ()> {
    let ip = Ipv4Slice::from_slice(bytes).map_err(drop)?;
    let (header, udp) = (ip.header(), UdpSlice::from_slice(ip.payload().payload).map_err(drop)?);
    if ip.payload_ip_number() != IpNumber::UDP || !is_sound(&header, &udp) {
        return Err(());
    }
    Ok(Datagram {
        dscp: header.dcp().value(),
        ecn: header.ecn().value(),
        id: header.identification(),
        dont_fragment: header.dont_fragment(),
        more_fragments: header.more_fragments(),
        fragment_offset: header.fragments_offset().value(),
        ttl: header.ttl(),
        src: header.source_addr(),
        dst: header.destination_addr(),
        options: &bytes[20..header.slice().len()],
        udp: Udp {
            src_port: udp.source_port(),
            dst_port: udp.destination_port(),
            data: udp.payload(),
        },
    })
}

/// The methods that etherparse has for the purpose.
#[inline]
fn by_headers(ip: &Ipv4HeaderSlice, udp: &UdpSlice) -> bool {
    let sum =
        || udp.to_header().calc_checksum_ipv4_raw(ip.source(), ip.destination(), udp.payload());
    ip.to_header().calc_header_checksum() == ip.header_checksum()
        && (udp.checksum() == 0 || sum() == Ok(udp.checksum()))
}

/// Its adder, straight on the bytes.
#[inline]
fn by_slices(ip: &Ipv4HeaderSlice, udp: &UdpSlice) -> bool {
    let [high, low] = udp.length().to_be_bytes();
    let pseudo_header = Sum16BitWords::new()
        .add_4bytes(ip.source())
        .add_4bytes(ip.destination())
        .add_4bytes([0, UDP, high, low]);
    Sum16BitWords::new().add_slice(ip.slice()).ones_complement() == 0
        && (udp.checksum() == 0 || pseudo_header.add_slice(udp.slice()).ones_complement() == 0)
}

/// Times `parse`, once it has read each datagram as we do and refused a corrupt copy of it.
fn add<E>(
    cases: &mut Cases,
    name: &'static str,
    wire: &'static [Vec<u8>],
    parse: impl Fn(&[u8]) -> Result<Datagram<'_>, E> + 'static,
) {
    let mut rng = Rng::new(1);
    for bytes in wire {
        assert_eq!(parse(bytes).ok(), Some(Datagram::decode(bytes).unwrap()), "{name}");
        let mut corrupt = bytes.clone();
        corrupt[rng.range(8, bytes.len() - 1)] ^= 1;
        let has_lost_its_sum = corrupt[26..28] == [0, 0];
        assert!(has_lost_its_sum || parse(&corrupt).is_err(), "{name}: {corrupt:02x?}");
    }
    cases.add("decode", name, wire.len(), move || {
        for bytes in wire {
            black_box(&parse(black_box(bytes)));
        }
    });
}

fn row(name: &str, batch: usize, min: usize, max: usize) {
    if !is_wanted(name) {
        return;
    }
    let mut rng = Rng::new(setting("SEED", 0x5eed) as u64);
    let datagram = |_| {
        let [src, dst] = [(); 2].map(|()| (rng.next() as u32).to_be_bytes());
        let builder = PacketBuilder::ipv4(src, dst, 64).udp(rng.next() as u16, 7001);
        let mut bytes = Vec::new();
        builder.write(&mut bytes, &rng.list(min, max, |rng| rng.next() as u8)).unwrap();
        bytes
    };
    let wire = Vec::from_iter((0..batch * setting("SCALE", 1)).map(datagram)).leak();
    let mut cases = Cases::default();
    add(&mut cases, "miaonet", wire, |bytes| Datagram::decode(bytes));
    add(&mut cases, "headers", wire, |bytes| through_etherparse(bytes, by_headers));
    add(&mut cases, "slices", wire, |bytes| through_etherparse(bytes, by_slices));
    let times = cases.run(200);
    let [ours, headers, slices] =
        ["miaonet", "headers", "slices"].map(|name| times.best("decode", &[name]));
    let speed = headers.min(slices) / ours;
    println!(
        "| {name}: {min} to {max} bytes | {ours:.1} | {headers:.1} | {slices:.1} | {speed:.2}× |"
    );
}

pub fn run() {
    println!(
        "| ns a datagram | miaonet | etherparse's headers | etherparse's slices | speed over the faster |"
    );
    println!("|---|--:|--:|--:|--:|");
    row("small", 2048, 0, 64);
    row("medium", 1024, 65, 512);
    row("large", 256, 1200, 1472);
}
