//! What a capture lacks or has wrong is reported with its place, and the rest goes on.

use crate::pcap::{Sender, udp};
use crate::support::*;

const WAY: &str = "10.0.0.1:50000 > 10.0.0.2:7000";

#[test]
fn a_gap_is_reported_and_the_next_segment_that_starts_a_message_is_found() {
    let ([mut client, _], [mut other, _]) = (connection(), Sender::pair("10.0.0.3:1", SERVER, 0));
    let long = say("0123456789");
    let mut packets =
        vec![client.syn(), other.syn(), client.send(&say("a")), client.send(&long[..4])];
    client.send(&long[4..9]);
    packets.extend([client.send(&long[9..]), other.send(&say("other")), client.send(&say("b"))]);
    let seen = Seen::in_packets(&packets);
    assert_eq!(seen.texts(), ["a", "other", "b"]);
    assert_eq!(
        seen.errors,
        [format!("packet 5, {WAY}: a gap: 5 bytes are missing, from byte 8 of the stream")]
    );
    assert_eq!(
        seen.warnings.last().unwrap(),
        &format!("packet 7, {WAY}: skipped 4 bytes to find a message, at byte 17 of the stream")
    );
    assert_eq!(seen.lines[2]["time"], 1_700_000_000.006);
}

#[test]
fn a_gap_that_was_acknowledged_holds_a_live_capture_up_for_a_second_only() {
    let [mut client, mut server] = connection();
    let mut packets = vec![client.syn(), server.syn()];
    client.send(&say("lost"));
    packets.push(client.send(&say("early")));
    server.received = Some(client.next);
    packets.extend((0..1100).map(|_| server.send(&[])));
    packets.push(server.send(&say("late")));
    assert_eq!(Seen::in_packets(&packets).texts(), ["early", "late"]);
}

#[test]
fn bytes_that_are_missing_at_the_end_are_a_gap_too() {
    for is_closed in [true, false] {
        let [mut client, mut server] = connection();
        let syn = client.syn();
        client.send(&say("lost"));
        server.received = Some(client.next);
        let seen =
            Seen::in_packets(&[syn, if is_closed { client.fin() } else { server.send(&[]) }]);
        assert_eq!(
            seen.errors,
            [format!("packet 2, {WAY}: a gap: 7 bytes are missing, from byte 0 of the stream")]
        );
    }
}

#[test]
fn a_capture_that_starts_mid_stream_says_so_and_is_read_from_its_first_whole_message() {
    let [mut client, _] = connection();
    let seen = Seen::in_packets(&[client.send(&say("a"))]);
    assert_eq!((seen.texts(), seen.errors.len()), (vec!["a"], 0));
    assert_eq!(
        seen.warnings,
        [format!("packet 1, {WAY}: the capture starts mid-stream, so bytes are counted from here")]
    );

    // These claim lengths that end in the next message, and after the last.
    for tail in [&b"\0\x03\x09"[..], b"the end of a text"] {
        let [mut client, _] = connection();
        let seen =
            Seen::in_packets(&[client.send(tail), client.send(&say("a")), client.send(&say("b"))]);
        assert_eq!((seen.texts(), seen.errors.len()), (vec!["a", "b"], 1), "{seen:?}");
    }
}

#[test]
fn a_bad_frame_is_stepped_over_and_an_unfinished_one_is_reported() {
    let [mut client, _] = connection();
    let stream =
        [&say("a")[..], b"\0\x01\x02\x07", b"\0\x02\x09xy", &say("b"), b"\0\x05\x01c"].concat();
    let packets =
        [client.syn(), client.send(&stream[..6]), client.send(&stream[6..]), client.fin()];
    let seen = Seen::in_packets(&packets);
    assert_eq!(seen.texts(), ["a", "b"]);
    let [bad, unknown, cut] = &seen.errors[..] else { panic!("{seen:?}") };
    let place = "message 2, from byte 4 of the stream";
    assert_eq!(
        *bad,
        format!("packet 3, {WAY}: {place}: Kick.forever at byte 3: a bool must be 0 or 1, not 7")
    );
    assert!(unknown.contains("from byte 8 ") && unknown.contains("unknown tag 9"), "{unknown}");
    assert!(cut.contains("message 5, from byte 17 ") && cut.contains("the input ends"), "{cut}");
}

#[test]
fn tls_is_named() {
    let [mut client, _] = connection();
    let seen = Seen::in_packets(&[client.syn(), client.send(b"\x16\x03\x01\x02\0\x01")]);
    assert!(seen.errors[0].ends_with("(this looks like TLS, which cannot be read)"), "{seen:?}");
}

#[test]
fn each_datagram_stands_alone() {
    let [Sender { from, to, .. }, _] = connection();
    let packets = [
        udp(from, to, &[say("a"), say("b")].concat()),
        udp(from, to, &[&say("c")[..], b"\0\x09\x01d"].concat()),
        udp(from, to, &[]),
        udp(to, from, &say("e")),
    ];
    let seen = Seen::in_packets(&packets);
    assert_eq!(seen.texts(), ["a", "b", "c", "e"]);
    assert_eq!(seen.lines[3]["from"], SERVER);
    let [cut] = &seen.errors[..] else { panic!("{seen:?}") };
    assert!(cut.starts_with(&format!("packet 2, {WAY}: from byte 4 of the datagram: ")), "{cut}");
}

#[test]
fn packets_that_the_capture_cut_short_are_named() {
    let [mut client, _] = connection();
    let (syn, mut cut) = (client.syn(), client.send(&say("0123456789")));
    cut.truncate(45);
    let seen = Seen::in_packets(&[syn, cut, client.send(&say("a"))]);
    assert_eq!(seen.texts(), ["a"]);
    assert!(
        seen.errors[0].ends_with("take it with `-s 0`")
            && seen.errors[1].contains("8 bytes are missing")
    );
}
