//! Capture formats, links and fragments.

use std::io::{self, Read};

use miaonet_tools::Options;

use crate::pcap::{RAW, START, Sender, header, ip, pcap, pcap_of, udp};
use crate::support::*;

fn datagrams() -> [(Vec<u8>, [u8; 2]); 2] {
    let datagram = |client, server| {
        let [Sender { from, to, .. }, _] = Sender::pair(client, server, 0);
        udp(from, to, &say("hi"))
    };
    [(datagram(CLIENT, SERVER), [8, 0]), (datagram("[::1]:9", "[fe80::2]:7000"), [0x86, 0xdd])]
}

#[test]
fn every_link_is_read() {
    for (packet, kind) in datagrams() {
        let links: [(u32, &[&[u8]]); 9] = [
            (1, &[&[0; 12], &kind]),
            (1, &[&[0; 12], b"\x81\0\0\x07", &kind]),
            (1, &[&[0; 12], b"\x88\xa8\0\x01\x81\0\0\x07", &kind]),
            (0x2400_0001, &[&[0; 12], &kind]),
            (113, &[b"\0\0\x03\x04\0\x06", &[0; 8], &kind]),
            (276, &[&kind, &[0; 18]]),
            (0, &[b"\x02\0\0\0"]),
            (108, &[b"\0\0\0\x18"]),
            (RAW, &[]),
        ];
        for (link, header) in links {
            // Ethernet pads short frames, and some captures keep its checksum.
            let frame = [&header.concat()[..], &packet, &[0xee; 4]].concat();
            assert_eq!(Seen::in_file(&pcap_of(link, &[frame])).clean(), ["hi"], "link {link}");
        }
    }
    let seen = Seen::in_file(&pcap_of(127, &[vec![0; 40], vec![0; 40]]));
    assert_eq!(
        seen.errors,
        ["packet 1: packets of link type 127 (IEEE802_11_RADIOTAP) cannot be read"]
    );
}

/// A section with an interface that is not used, one in nanoseconds, and a block of no known type.
fn pcapng(packet: &[u8], is_big: bool) -> Vec<u8> {
    let long = |number: u32| if is_big { number.to_be_bytes() } else { number.to_le_bytes() };
    let shorts = |a: u32, b: u32| long(if is_big { a << 16 | b } else { b << 16 | a });
    let block = |kind: u32, fields: &[[u8; 4]], data: &[u8]| {
        let mut body = [fields.as_flattened(), data].concat();
        body.resize(body.len().next_multiple_of(4), 0);
        let len = long(body.len() as u32 + 12);
        [&long(kind)[..], &len, &body, &len].concat()
    };
    let (time, len) = (u64::from(START) * 1_000_000_000 + 250_000_000, long(packet.len() as u32));
    [
        block(0x0a0d_0d0a, &[long(0x1a2b_3c4d), shorts(1, 0), [0xff; 4], [0xff; 4]], &[]),
        block(1, &[shorts(RAW, 0), long(0)], &[]),
        block(1, &[shorts(0, 0), long(0), shorts(9, 1), [9, 0, 0, 0], long(0)], &[]),
        block(0x7777, &[], b"unknown"),
        block(
            6,
            &[
                long(1),
                long((time >> 32) as u32),
                long(time as u32),
                long(packet.len() as u32 + 4),
                long(packet.len() as u32 + 4),
                long(2),
            ],
            packet,
        ),
        block(3, &[len], packet),
    ]
    .concat()
}

/// Gives one byte for each read, as a slow pipe might.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(&mut buffer[..1])
    }
}

#[test]
fn both_formats_are_read_in_both_byte_orders_and_in_any_pieces() {
    let [(packet, _), _] = datagrams();
    let len = packet.len() as u32;
    let nanos = [0xa1b2_3c4d, 0x0002_0004, 0, 0, 20, RAW, START, 250_000_000, len, len];
    let files = [
        ([nanos.map(u32::to_be_bytes).as_flattened(), &packet].concat(), 1),
        ([pcapng(&packet, false), pcapng(&packet, true)].concat(), 4),
    ];
    for (file, count) in files {
        let seen = Seen::in_file(&file);
        assert_eq!(seen.clean(), vec!["hi"; count]);
        assert!(seen.lines.iter().all(|line| line["time"] == 1_700_000_000.25));
        assert_eq!(Seen::of(&chat(), &Options::default(), Trickle(&file)), seen);
    }
}

#[test]
fn what_is_no_capture_is_named_and_a_cut_one_is_read_up_to_the_cut() {
    let failure = |file: &[u8]| Seen::in_file(file).failure.unwrap();
    assert_eq!(failure(b""), "the capture, at byte 0: it is empty");
    assert!(failure(b"12:00:00.000 IP a > b").contains("neither pcap nor pcapng"));
    assert!(failure(b"\x1f\x8b\x08\0").contains("gzip -dc"));
    assert!(failure(b"\xff\xfe\xd4\0").contains("PowerShell"));

    let [(packet, _), _] = datagrams();
    let file = pcap(&[packet.clone(), packet]);
    let seen = Seen::in_file(&file[..file.len() - 1]);
    assert_eq!(seen.texts(), ["hi"]);
    assert_eq!(seen.failure.unwrap(), "the capture, at byte 73: it ends in the middle of a record");

    let endless = [header(RAW), vec![0xff; 16]].concat();
    let seen = Seen::of(&chat(), &Options::default(), endless.chain(io::repeat(0)));
    assert!(seen.failure.unwrap().ends_with("longer than the limit of 8388608 bytes"));
}

#[test]
fn fragments_are_put_together_in_any_order() {
    let text = "x".repeat(3000);
    for (client, server, header_len) in [(CLIENT, SERVER, 20), ("[::1]:9", "[::2]:7000", 40)] {
        let [Sender { from, to, .. }, _] = Sender::pair(client, server, 0);
        let whole = udp(from, to, &say(&text));
        let fragment = |(index, piece): (usize, &[u8])| {
            let (offset, more) = (index as u16 * 1200, u16::from(index < 2));
            if from.is_ipv6() {
                let header = [0x1100, offset | more, 0, 7].map(u16::to_be_bytes);
                return ip(from, to, 44, &[header.as_flattened(), piece].concat());
            }
            let mut packet = ip(from, to, 17, piece);
            packet[6..8].copy_from_slice(&((offset / 8) | (more << 13)).to_be_bytes());
            packet
        };
        let mut packets: Vec<_> =
            whole[header_len..].chunks(1200).enumerate().map(fragment).collect();
        let seen = Seen::in_packets(&packets[..2]);
        assert!(matches!(&seen.errors[..], [only] if only.contains("lacks some of its fragments")));
        packets.reverse();
        assert_eq!(Seen::in_packets(&packets).clean(), [&text]);
    }
}
