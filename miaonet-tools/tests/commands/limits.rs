//! What is held of a capture is bounded, and what is given up for that is reported.

use crate::pcap::{Sender, pcap};
use crate::support::*;

fn client(index: usize) -> Sender {
    Sender::pair(&format!("10.0.0.1:{}", 10_000 + index), SERVER, 0)[0]
}

#[test]
fn a_gap_is_not_waited_for_beyond_32_mib() {
    let ([mut client, mut server], text) = (connection(), "x".repeat(60_000));
    let mut packets = vec![client.syn(), server.syn()];
    client.send(&say("lost"));
    packets.extend((0..560).map(|_| client.send(&say(&text))));
    packets.push(server.send(b"\0\x01\x02\x01"));
    let only = options(|it| it.only = vec!["Kick".into()]);
    let (mut out, mut order) = (Vec::new(), Vec::new());
    packets.push(server.send(b"\0\x01\x02\x07"));
    let outcome = chat().decode_capture(
        &only,
        miaonet_tools::Output::Json,
        &pcap(&packets)[..],
        &mut out,
        |notice| {
            order.push(notice.text.contains("a gap"));
        },
    );
    assert!(outcome.is_err());
    assert_eq!(order, [true, false], "the gap is given up before the end");
}

#[test]
fn unfinished_messages_are_given_up_beyond_32_mib() {
    let start = [&b"\xff\xff\x01"[..], &[b'x'; 60_000]].concat();
    let packets = (0..600).flat_map(|index| [client(index).syn(), client(index).send(&start)]);
    let seen = Seen::in_packets(&packets.collect::<Vec<_>>());
    let given_up = seen
        .errors
        .iter()
        .filter(|error| error.ends_with("too many messages are unfinished at once"));
    assert!((41..200).contains(&given_up.count()));
    assert_eq!(seen.errors.len(), 600);
}

#[test]
fn closed_connections_are_forgotten_before_a_quiet_one_that_is_open() {
    let ([mut quiet, _], message) = (connection(), say("still here"));
    let mut packets = vec![quiet.syn(), quiet.send(&message[..5])];
    for index in 0..17_000 {
        let (client, server) = (
            client(index),
            Sender { from: client(index).to, to: client(index).from, ..client(index) },
        );
        packets.extend([client.syn(), client.fin(), server.fin()]);
    }
    packets.push(quiet.send(&message[5..]));
    assert_eq!(Seen::in_packets(&packets).clean(), ["still here"]);

    let open = (0..17_000).map(|index| client(index).syn());
    packets.splice(2..packets.len() - 1, open);
    let seen = Seen::in_packets(&packets);
    assert!(seen.lines.is_empty() && seen.errors[0].starts_with("packet 2, "), "{seen:?}");
}

#[test]
fn a_message_over_the_limit_is_refused_by_its_header() {
    let small = options(|it| it.limit = Some(8));
    assert_eq!(
        decode(&chat(), &small, "0001 01 61  0006 01").unwrap_err(),
        "message 2, from byte 4 of the stream: the message is longer than the limit of 8 bytes"
    );
    let [mut client, _] = connection();
    let file = pcap(&[client.syn(), client.send(&say("too long")), client.send(&say("a"))]);
    let seen = Seen::of(&chat(), &small, &file[..]);
    assert_eq!(seen.texts(), ["a"]);
    assert!(seen.errors[0].ends_with("it is over the limit of 8 bytes, which `--limit` raises"));
}
