//! Captures: any file is read to the same result however it is cut, and segments in any order and
//! overlap give their stream.

#![no_main]

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../miaonet-tools/tests/commands/pcap.rs"]
mod pcap;

use std::sync::LazyLock;

use miaonet_fuzz::Pieces;
use miaonet_schema::prelude::*;
use miaonet_tools::{Options, Output, Plain, Protocol, Tools};

use self::pcap::{Sender, pcap, udp};

#[derive(Packet)]
struct Byte(u8);

static BUNDLED: LazyLock<[Tools; 2]> =
    LazyLock::new(|| [miaonet::inspect::miaonet(), miaonet::inspect::miaonet_v05()]);
static BYTES: LazyLock<Tools> =
    LazyLock::new(|| Protocol::of::<Byte>("bytes").port(21473).tools().unwrap());

/// What is printed, and the notices with any error.
fn read(tools: &Tools, output: Output, file: &[u8], piece_len: usize) -> (String, Vec<String>) {
    let (mut options, mut out, mut notices) = (Options::default(), Vec::new(), Vec::new());
    options.ports.push(21473);
    let outcome =
        tools.decode_capture(&options, output, Pieces(file, piece_len), &mut out, |notice| {
            notices.push(notice.to_string());
        });
    notices.extend(outcome.err().map(|error| error.to_string()));
    let out = String::from_utf8(out).unwrap();
    assert!(out.lines().all(|line| Plain(line).to_string() == line));
    (out, notices)
}

/// Packets of one connection, each from four bytes of `recipe` and a payload.
fn any_packets(mut recipe: &[u8]) -> Vec<Vec<u8>> {
    let (mut senders, mut packets) =
        (Sender::pair("[::1]:9", "[::2]:21473", u32::MAX - 50), Vec::new());
    while let Some((&[kind, offset, received, len], rest)) = recipe.split_first_chunk() {
        let bytes;
        (bytes, recipe) = rest.split_at(usize::from(len).min(rest.len()));
        let sender = &mut senders[usize::from(kind >> 7)];
        sender.received = (received > 0).then(|| (u32::MAX - 60).wrapping_add(received.into()));
        packets.push(match kind >> 5 & 3 {
            0 => sender.send(bytes),
            1 => udp(sender.from, sender.to, bytes),
            _ => sender.at(offset.cast_signed().into(), kind & 7, bytes),
        });
    }
    packets
}

/// Each pair of bytes picks a segment of them all. The stream then comes whole, to fill any gaps.
fn segments_give_their_stream(stream: &[u8]) {
    let [client, _] = Sender::pair("10.0.0.1:9", "10.0.0.2:21473", u32::MAX - 50);
    let picked = stream.as_chunks().0.iter().map(|&[start, len]| {
        let rest = stream.get(start.into()..).unwrap_or_default();
        client.at(start.into(), 0, &rest[..rest.len().min(usize::from(len % 16))])
    });
    let packets: Vec<_> =
        [client.syn()].into_iter().chain(picked).chain([client.at(0, 0, stream)]).collect();
    let (out, notices) = read(&BYTES, Output::Json, &pcap(&packets), usize::MAX);
    let values =
        out.lines().map(|line| line.split([':', ',']).nth(5).unwrap().parse::<u8>().unwrap());
    assert!(notices.is_empty() && values.eq(stream.iter().copied()));
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&choice, rest)) = input.split_first() else { return };
    let file = match choice % 4 {
        0 => rest.into(),
        1 => pcap(&rest.split(|&byte| byte == 0xfe).map(Vec::from).collect::<Vec<_>>()),
        2 => pcap(&any_packets(rest)),
        _ => return segments_give_their_stream(&rest[..rest.len().min(400)]),
    };
    let tools = &BUNDLED[usize::from(choice >> 2 & 1)];
    let output = if choice & 8 == 0 { Output::Json } else { Output::Explain { colored: false } };
    let piece_len = 1 + usize::from(choice >> 4);
    assert_eq!(read(tools, output, &file, usize::MAX), read(tools, output, &file, piece_len));
});
