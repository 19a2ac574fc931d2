//! Finding messages in segments and datagrams.

use super::*;

#[derive(Packet)]
#[packet(format = Big)]
enum Unframed {
    Ping,
    Say {
        #[packet(until = 0)]
        text: String,
    },
}

#[derive(Packet)]
#[packet(frame(len = varint), checksum(repr = u8, with = miaonet_schema::checksum::SUM))]
struct Summed {
    flag: bool,
    #[packet(len = rest)]
    text: String,
}

#[test]
fn frames_and_segments_need_not_line_up() {
    let plugin = chat::<Line>();
    let texts = |capture| column(&plugin, &capture, "chat.line.text", &[]);
    let all = unhex("00 03 61 62 63 00 01 7a");
    assert_eq!(texts(segments(["00", "03 61", "62 63 00 01 7a"].map(unhex))), ["", "", "abc,z"]);
    assert_eq!(texts(segments([&all])), ["abc,z"]);
    assert_eq!(texts(segments(all.chunks(1))), ["", "", "", "", "abc", "", "", "z"]);
}

/// Each message is found in the segment that holds its last byte, wherever the cuts fall.
fn survives_any_cuts(plugin: &Plugin, field: &str, encode: impl Fn(String) -> Vec<u8>) {
    let (mut rng, mut capture, mut expected) =
        (fastrand::Rng::with_seed(1), Capture::default(), Vec::new());
    for longest in [2, 5, 40, 400].repeat(5) {
        let (mut connection, mut stream, mut ends) =
            (capture.late_tcp(PORT), Vec::new(), Vec::new());
        for index in 0..12 {
            let text = format!("{index}{}", "x".repeat(rng.choice([0, 1, 9, 130]).unwrap()));
            stream.extend(encode(text.clone()));
            ends.push((stream.len(), text));
        }
        let mut at = 0;
        while at < stream.len() {
            let end = stream.len().min(at + rng.usize(1..=longest));
            capture.send(&mut connection, Way::ToServer, &stream[at..end]);
            let ended = ends.iter().filter(|it| at < it.0 && it.0 <= end);
            expected.push(Vec::from_iter(ended.map(|it| it.1.as_str())).join(","));
            at = end;
        }
    }
    assert_eq!(column(plugin, &capture, field, &[]), expected);
}

#[test]
fn a_frame_with_a_varint_and_a_trailer_is_reassembled() {
    let encode = |text| Summed { flag: true, text }.to_bytes().unwrap();
    survives_any_cuts(&chat::<Summed>(), "chat.summed.text", encode);
}

#[test]
fn a_message_with_no_frame_is_reassembled() {
    let encode = |text| Unframed::Say { text }.to_bytes().unwrap();
    survives_any_cuts(&chat::<Unframed>(), "chat.say.text", encode);
}

#[test]
fn the_info_column_lists_a_segments_packets() {
    let capture = segments(["00 01 61 00 00", "01 61", "00 00 09"].map(unhex));
    let info = column(&chat::<Unframed>(), &capture, "_ws.col.Info", &[]);
    assert_eq!([&info[0], &info[2]], ["Ping, Say, Ping", "Say, Ping, Unframed [Malformed]"]);
}

#[test]
fn the_frame_after_a_malformed_one_is_dissected() {
    let [good, mut bad_sum] =
        [(); 2].map(|()| Summed { flag: true, text: "a".into() }.to_bytes().unwrap());
    *bad_sum.last_mut().unwrap() = 0;
    let stream = [unhex("03 01 ff 03"), unhex("03 07 61 6b"), bad_sum, good].concat();
    let plugin = chat::<Summed>();
    for capture in [segments([&stream]), segments(stream.chunks(3)), datagrams([&stream])] {
        let found = messages(&plugin, &capture, &[]);
        let experts: Vec<_> = found.iter().map(Item::experts).collect();
        assert_eq!(
            experts,
            [
                vec![("chat.malformed", "Summed.text at byte 2: invalid UTF-8")],
                vec![("chat.malformed", "Summed.flag at byte 1: a bool must be 0 or 1, not 7")],
                vec![(
                    "chat.bad_checksum",
                    "Summed at byte 3: the checksum is 0x00, but the bytes give 0x65"
                )],
                vec![],
            ]
        );
        let read = "chat, Summed\n  Summed (len): 3\n  flag: True\n  Not decoded: ff03";
        assert_eq!(outline(&found[0]), read);
    }
    assert_eq!(passing(&plugin, &segments(stream.chunks(4)), "_ws.malformed"), [1, 2]);
}

#[test]
fn a_datagram_holds_many_frames_or_one_message() {
    let capture = datagrams(["0001 61 0001 62", "0001 63 0005 64"].map(unhex));
    let plugin = chat::<Line>();
    assert_eq!(column(&plugin, &capture, "chat.line.text", &[]), ["a,b", "c"]);
    assert_eq!(passing(&plugin, &capture, "chat.malformed"), [2]);
    let found = messages(&chat::<Unframed>(), &datagrams([[0, 0]]), &[]);
    assert_eq!(found[0].experts(), [("chat.malformed", "Unframed at byte 1: 1 byte is left over")]);
}

#[test]
fn a_type_that_runs_to_the_end_is_a_segment() {
    #[derive(Packet)]
    struct Open(#[packet(len = rest)] String);

    assert_eq!(
        column(&chat::<Open>(), &segments(["ab", "c"]), "chat.open.value", &[]),
        ["ab", "c"]
    );
}

#[test]
fn ports_come_from_the_preferences_and_from_decode_as() {
    let mut capture = Capture::default();
    for mut connection in
        [PORT, 7100].map(|port| [capture.late_tcp(port), capture.udp(port)]).concat()
    {
        capture.send(&mut connection, Way::ToClient, b"\0\x01a");
    }
    let plugin = chat::<Line>();
    let ways = |args| column(&plugin, &capture, "chat.to_server", args);
    assert_eq!(ways(&[]), ["0", "0", "", ""]);
    assert_eq!(
        ways(&["-o", "chat.tcp_ports:7099-7101", "-o", "chat.udp_ports:"]),
        ["", "", "0", ""]
    );
    assert_eq!(ways(&["-d", "tcp.port==7100,chat", "-d", "udp.port==7100,chat"]), ["0"; 4]);
}

#[test]
fn a_message_whose_rest_cannot_come_is_incomplete_and_not_malformed() {
    let (plugin, capture) = (chat::<Line>(), segments([b"\0\x03a"]));
    let found = messages(&plugin, &capture, &["-o", "tcp.desegment_tcp_streams:false"]);
    assert_eq!(found[0].experts()[0].0, "chat.incomplete");

    let whole = plugin.save(&datagrams([b"\0\x03abc"])).unwrap();
    let cut = format!("{whole}.cut");
    assert!(plugin.command("editcap").args(["-s", "31", &whole, &cut]).status().unwrap().success());
    let info = plugin.tshark(&["-r", &cut, "-T", "fields", "-e", "_ws.col.Info"]).unwrap();
    assert_eq!(info, "Line [Incomplete]\n");
}
