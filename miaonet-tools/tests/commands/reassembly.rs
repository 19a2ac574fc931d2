//! TCP as networks deliver it.

use fastrand::Rng;
use serde_json::json;

use crate::pcap::{FIN, RST, Sender};
use crate::support::*;

#[test]
fn a_message_has_the_time_of_the_packet_that_completes_it() {
    let [mut client, _] = connection();
    let packets = [
        client.syn(),
        client.send(b"\0"),
        client.send(b"\x03\x01a"),
        client.send(b"bc\0\x01\x01z"),
    ];
    let line = |text| json!({ "packet": "Say", "id": 1, "value": text, "time": 1_700_000_000.003, "from": CLIENT, "to": SERVER });
    assert_eq!(Seen::in_packets(&packets).lines, [line("abc"), line("z")]);
}

/// Segments that cover `stream`, with repeats and overlaps, and in any order.
fn scrambled(sender: &Sender, stream: &[u8], rng: &mut Rng) -> Vec<Vec<u8>> {
    let (mut packets, mut end) = (vec![sender.at(stream.len() as i64, FIN, &[])], 0);
    while end < stream.len() {
        let start = end - if rng.u8(..4) == 0 { rng.usize(..=end.min(30)) } else { 0 };
        end = (end + rng.usize(1..40)).min(stream.len());
        let packet = sender.at(start as i64, 0, &stream[start..end]);
        packets.extend(vec![packet; rng.usize(1..=2)]);
    }
    rng.shuffle(&mut packets);
    packets
}

#[test]
fn any_order_overlap_and_wrap_of_many_connections_gives_each_its_stream() {
    for seed in 0..100 {
        let rng = &mut Rng::with_seed(seed);
        let (mut opening, mut packets, mut expected) = (Vec::new(), Vec::new(), Vec::new());
        for index in 0..4 {
            let ends = [
                (format!("10.0.0.1:{}", 50_000 + index), SERVER),
                (format!("[::{index}]:9"), "[::9]:7000"),
            ];
            let (client, server) = &ends[index % 2];
            let first = [0, u32::MAX - 100, i32::MAX as u32 - 100, rng.u32(..)][rng.usize(..4)];
            for sender in Sender::pair(client, server, first) {
                let texts: Vec<_> =
                    (0..12).map(|n| n.to_string().repeat(rng.usize(..25))).collect();
                let stream: Vec<_> = texts.iter().flat_map(|text| say(text)).collect();
                opening.push(sender.syn());
                packets.extend(scrambled(&sender, &stream, rng));
                expected.push((sender, texts));
            }
        }
        rng.shuffle(&mut packets);
        let seen = Seen::in_packets(&[opening, packets].concat());
        assert_eq!(seen.clean().len(), 8 * 12, "seed {seed}");
        for (Sender { from, to, .. }, texts) in expected {
            let (from, to) = (from.to_string(), to.to_string());
            let own = seen.lines.iter().filter(|line| line["from"] == from && line["to"] == to);
            assert!(own.map(|line| &line["value"]).eq(&texts), "seed {seed}");
        }
    }
}

#[test]
fn what_is_resent_after_the_close_is_not_printed_again_and_the_ports_can_be_reused() {
    let ([mut client, server], [mut again, _]) = (connection(), Sender::pair(CLIENT, SERVER, 5));
    let (syn, data) = (client.syn(), client.send(&say("old")));
    let packets = [syn.clone(), syn, server.syn(), data.clone(), client.fin(), server.fin(), data];
    let packets = [&packets[..], &[again.syn(), again.send(&say("new"))]].concat();
    assert_eq!(Seen::in_packets(&packets).clean(), ["old", "new"]);
}

#[test]
fn keep_alives_resets_and_data_on_a_syn_are_not_misread() {
    let [mut client, _] = connection();
    let first = client.at(-1, crate::pcap::SYN, &say("a"));
    client.send(&say("a"));
    let packets =
        [first, client.at(-1, 0, b"\xff"), client.at(0x1000, RST, b"no"), client.send(&say("b"))];
    let packets = [&packets[..], &[client.at(0, RST, b"go away")]].concat();
    assert_eq!(Seen::in_packets(&packets).clean(), ["a", "b"]);
}

#[test]
fn an_acknowledgment_that_is_listed_ahead_of_its_bytes_is_no_gap() {
    let [mut client, mut server] = connection();
    let (syn, first, second) = (client.syn(), client.send(&say("a")), client.send(&say("b")));
    server.received = Some(client.next);
    let packets = [syn, second, server.send(&[]), server.send(&[]), first];
    assert_eq!(Seen::in_packets(&packets).clean(), ["a", "b"]);
}

#[test]
fn other_ports_are_left_out_unless_they_are_asked_for() {
    let [mut client, _] = Sender::pair(CLIENT, "10.0.0.2:80", 0);
    let file = crate::pcap::pcap(&[client.syn(), client.send(&say("hi"))]);
    assert_eq!(
        Seen::in_file(&file).warnings,
        ["none of the 2 packets is on TCP port 7000 or UDP port 7000: `--port` picks another"]
    );
    assert_eq!(Seen::of(&chat(), &options(|it| it.ports = vec![80]), &file[..]).clean(), ["hi"]);
}
