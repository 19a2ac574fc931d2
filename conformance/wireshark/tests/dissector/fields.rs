//! The tree, and filters.

use super::*;
use miaonet_schema::checksum::CRC_32_ISCSI;
use miaonet_schema::transform::Zlib;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddrV4};

#[derive(Packet, Clone, Copy)]
#[packet(format = Big)]
struct PlayerId(u16);

#[derive(Packet, Clone, Copy)]
#[packet(tag = u8)]
enum Team {
    Red,
    Blue,
}

#[derive(Packet, Clone, Copy)]
#[packet(format = Big)]
struct Status(u8);

#[derive(Packet, Clone, Copy)]
#[packet(format = Big)]
struct Powers(u64);

bitflags::bitflags! {
    impl Status: u8 {
        const AWAY = 1;
        const MUTED = 2;
    }

    impl Powers: u64 {
        const LOW = 1;
        const TOP = 1 << 63;
    }
}

#[derive(Packet)]
#[packet(format = Big, frame(len = u8, tag = u8))]
enum Chat {
    Say {
        from: PlayerId,
        /// What was said,
        /// in full.
        text: String,
        team: Option<Team>,
        status: Status,
    },
    Move {
        #[packet(repr = u4)]
        kind: u8,
        #[packet(repr = i4)]
        turn: i8,
        #[packet(repr = i16 / 64)]
        x: f32,
        path: Vec<(u8, bool)>,
    },
    Wide {
        powers: Powers,
        most: u64,
        low: i64,
        #[packet(repr = varint)]
        odd: u64,
        huge: u128,
    },
    Peer {
        socket: SocketAddrV4,
        address: Ipv6Addr,
    },
    Ping,
}

fn capture() -> Capture {
    let wide = |powers, most, low, odd| Chat::Wide { powers, most, low, odd, huge: u128::MAX };
    let packets = [
        Chat::Say {
            from: PlayerId(7),
            text: "喵\0!".into(),
            team: Some(Team::Blue),
            status: Status::MUTED,
        },
        Chat::Move { kind: 5, turn: -3, x: 1.5, path: vec![(1, true), (2, false)] },
        wide(Powers::TOP, u64::MAX, -9007199254740993, 9007199254740993),
        wide(Powers::LOW, u64::MAX - 1, -9007199254740992, 9007199254740992),
        Chat::Peer { socket: "192.0.2.1:80".parse().unwrap(), address: Ipv6Addr::LOCALHOST },
        Chat::Ping,
    ];
    datagrams(packets.map(|packet| packet.to_bytes().unwrap()))
}

#[test]
fn the_tree_is_like_that_of_explain() {
    let found = messages(&chat::<Chat>(), &capture(), &[]);
    let say = "\
chat, Say
  Chat (len): 11
  Chat (tag): Say (0)
  Say
    from: 7
    text (len): 5
    text: 喵␀!
    team (presence): Some
    team: Blue (1)
    status: 0x02 (MUTED)
      .... ...0 = AWAY: False
      .... ..1. = MUTED: True";
    assert_eq!(outline(&found[0]), say);
    let moving = "\
chat, Move
  Chat (len): 8
  Chat (tag): Move (1)
  Move
    0101 .... = kind: 5
    .... 1101 = turn: -3
    x: 1.5
    path
      path (count): 2
      path[0]
        0: 1
        1: True
      path[1]
        0: 2
        1: False";
    assert_eq!(outline(&found[1]), moving);
    assert_eq!(
        found[2].named("chat.wide.powers.top")[0].label,
        format!("1... {}= TOP: True", ".... ".repeat(15))
    );
}

#[test]
fn the_docs_show_what_tshark_prints() {
    let pages =
        [include_str!("../../../../docs/wireshark.md"), include_str!("../../../../README.md")];
    for (page, filter) in pages.into_iter().zip(["chat.say", "chat.move"]) {
        let printed = chat::<Chat>().read(&capture(), &["-O", "chat", "-Y", filter]).unwrap();
        let tree = printed[printed.find("chat, ").unwrap()..].trim_end();
        assert!(page.replace("\r\n", "\n").contains(&format!("\n{tree}\n```")), "{tree}");
    }
}

#[test]
fn every_field_is_a_filter_of_its_own_type() {
    let (plugin, capture) = (chat::<Chat>(), capture());
    let filters: [(&[usize], &[&str]); 6] = [
        (
            &[1],
            &[
                "chat.say",
                r#"chat.chat.tag == "Say""#,
                "chat.say.from > 6",
                "chat.player_id.value == 7",
                r#"chat.say.text contains "!""#,
                "chat.say.text.len == 5",
                "chat.say.team.present == 1",
                r#"chat.say.team == "Blue""#,
                "chat.say.status & 2",
                "chat.say.status.muted == 1",
                "chat.status.value.away == 0",
            ],
        ),
        (
            &[2],
            &[
                "chat.move.turn < -2",
                "chat.move.x == 1.5",
                "chat.move.path.0 == 2",
                "chat.move.path.count == 2",
            ],
        ),
        (
            &[3],
            &[
                "chat.wide.powers.top == 1",
                "chat.wide.most == 18446744073709551615",
                "chat.wide.low == -9007199254740993",
                "chat.wide.odd > 9007199254740992",
            ],
        ),
        (&[3, 4], &[r#"chat.wide.huge == "340282366920938463463374607431768211455""#]),
        (
            &[5],
            &[
                "chat.peer.socket == 192.0.2.0/24",
                "chat.peer.socket.port == 80",
                "chat.peer.address == ::1",
            ],
        ),
        (&[6], &["chat.ping"]),
    ];
    for (frames, filters) in filters {
        // All of them pick those frames, and none of them picks another.
        for operator in [" && ", " || "] {
            assert_eq!(passing(&plugin, &capture, &filters.join(operator)), frames, "{filters:?}");
        }
    }
}

#[test]
fn fields_have_their_doc_comments_and_masks() {
    let fields = chat::<Chat>().tshark(&["-G", "fields"]).unwrap();
    let row = |name| fields.lines().find(|line| line.split('\t').nth(2) == Some(name)).unwrap();
    assert!(
        row("chat.say.text").ends_with("\tWhat was said, in full."),
        "{}",
        row("chat.say.text")
    );
    assert!(
        row("chat.move.kind").contains("FT_UINT8\tchat\tBASE_DEC\t0xf0"),
        "{}",
        row("chat.move.kind")
    );
}

#[test]
fn a_checksum_is_verified_and_inflated_bytes_get_a_tab() {
    #[derive(Packet)]
    #[packet(format = Big, checksum(repr = u32, with = CRC_32_ISCSI))]
    struct Packed {
        #[packet(len = u8, via = Zlib)]
        note: (u8, String),
    }

    let good = Packed { note: (7, "purr".repeat(3)) }.to_bytes().unwrap();
    let mut bad = good.clone();
    *bad.last_mut().unwrap() ^= 1;
    let (plugin, capture) = (chat::<Packed>(), datagrams([good, bad]));
    assert_eq!(column(&plugin, &capture, "chat.packed.checksum.status", &[]), ["1", "0"]);
    assert_eq!(passing(&plugin, &capture, "chat.bad_checksum && chat.packed.note.0 == 7"), [2]);
    let dump = plugin.read(&capture, &["-V", "-x", "-c", "1"]).unwrap();
    assert!(dump.contains("note (14 bytes):\n0000  07 0c 70 75 72 72"), "{dump}");
}

#[test]
fn legacy_text_is_decoded_in_all_its_forms() {
    #[derive(Packet)]
    struct Chinese(#[packet(len = rest, encoding = gb18030)] String);

    // Every eleventh character, which meets forms of one, two and four bytes.
    let is_kept = |c: &char| !c.is_control() && !('\u{e000}'..='\u{f8ff}').contains(c);
    let all: Vec<_> = ('!'..='\u{10100}').step_by(11).chain([char::MAX]).filter(is_kept).collect();
    let texts: Vec<String> = all.chunks(500).map(String::from_iter).collect();
    let good = texts.iter().map(|text| Chinese(text.clone()).to_bytes().unwrap());
    let bad = ["8431a530", "e3329a36", "813081"].map(unhex);
    let found = messages(&chat::<Chinese>(), &datagrams(good.chain(bad)), &[]);
    let (good, bad) = found.split_at(texts.len());
    let shown = good.iter().map(|message| message.named("chat.chinese.value")[0].value.clone());
    assert_eq!(Vec::from_iter(shown), texts);
    let refusal = vec![("chat.malformed", "Chinese at byte 0: invalid gb18030")];
    assert_eq!(Vec::from_iter(bad.iter().map(Item::experts)), vec![refusal; 3]);
}

#[test]
fn a_name_that_wireshark_has_or_forbids_gets_a_suffix() {
    let (plugin, mut capture) = (Plugin::empty().unwrap(), Capture::default());
    let names = ["mqtt", "TCP", "and", "x", "gui", "data", "My Game 2.0"];
    for (port, name) in (PORT..).zip(names) {
        let session = Session { udp_ports: vec![port], ..Session::of(Line::layout()) };
        plugin.add(&Generator::new(name, [Line::layout()]).session(session)).unwrap();
        let mut connection = capture.udp(port);
        capture.send(&mut connection, Way::ToServer, b"\0\x01a");
    }
    let filters = ["mqtt_lua", "tcp_lua", "and_lua", "x_lua", "gui_lua", "data_lua", "my_game_2_0"];
    let filter = filters.map(|name| format!("{name}.line.text == \"a\"")).join(" || ");
    assert_eq!(passing(&plugin, &capture, &filter), Vec::from_iter(1..=names.len()));
}

#[test]
fn fields_that_differ_in_rust_differ_in_filters() {
    #[derive(Packet)]
    #[allow(non_snake_case)]
    struct Rate {
        end: u8,
        hash_code: u8,
        hashCode: u8,
        asked: Request,
        answered: Response,
    }

    #[derive(Packet)]
    enum Request {
        Login { user: String },
    }

    #[derive(Packet)]
    enum Response {
        Login { user: u8 },
    }

    let filter = r#"chat.rate.end == 1 && chat.rate.hash_code == 2 && chat.rate.hash_code_ == 3
        && chat.login.user == "a" && chat.login.user_ == 4"#;
    assert_eq!(passing(&chat::<Rate>(), &datagrams([unhex("010203 000161 0004")]), filter), [1]);
}

#[test]
fn fields_that_share_a_filter_keep_their_own_members() {
    bitflags::bitflags! {
        #[derive(Packet)]
        struct Doors: u8 { const OPEN = 1; }
        #[derive(Packet)]
        struct Lamps: u8 { const LIT = 1; }
    }

    #[derive(Packet)]
    #[packet(format = Big)]
    struct Held<T> {
        it: T,
    }

    #[derive(Packet)]
    #[packet(format = Big)]
    enum Any {
        Host(Held<Ipv4Addr>),
        Socket(Held<SocketAddrV4>),
        Doors(Held<Doors>),
        Lamps(Held<Lamps>),
    }

    let plugin = chat::<Any>();
    let capture = datagrams(["00 0a000001", "01 0a000001 0050", "02 01", "03 01"].map(unhex));
    assert_eq!(passing(&plugin, &capture, "_ws.lua.error"), [0; 0]);
    let trees = Vec::from_iter(messages(&plugin, &capture, &[]).iter().map(outline));
    for (word, frame) in [("port: 80", 1), ("OPEN", 2), ("LIT", 3)] {
        let showing = (0..trees.len()).filter(|&at| trees[at].contains(word));
        assert_eq!(Vec::from_iter(showing), [frame], "{word} in {trees:#?}");
    }
}
