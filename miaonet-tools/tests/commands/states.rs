//! Triggers, contexts, and protocols that contradict themselves.

use miaonet_schema::Direction;
use miaonet_schema::prelude::*;
use miaonet_tools::{Options, Protocol, Side, Trigger};

use crate::pcap::pcap;
use crate::support::*;

#[derive(Packet)]
#[packet(magic = b"HI")]
struct Hello {
    wishes: Option<Wishes>,
}

#[derive(Packet)]
struct Wishes {
    mode: Mode,
    is_loud: bool,
    level: Level,
}

#[derive(Packet)]
struct Level(u8);

#[derive(Packet)]
#[packet(tag = u8)]
enum Mode {
    #[packet(id = 4)]
    Plain,
    #[packet(other)]
    Other(u8),
}

fn greeted(trigger: Trigger) -> Protocol {
    let hello = Protocol::new("chat").port(7000).state("hello").both_ways::<Hello>();
    hello.after(trigger, "chat").state("chat").both_ways::<Chat<'static>>()
}

#[test]
fn a_condition_sees_through_structs_options_newtypes_and_enums() {
    let cases = [
        ("wishes.mode", 4, "01 04 00 00", "01 05 00 00"),
        ("wishes.mode", 9, "01 09 00 00", "01 04 00 00"),
        ("wishes.is_loud", 1, "01 04 01 00", "01 04 00 00"),
        ("wishes.level", 0, "01 04 00 00", "00"),
    ];
    for (field, value, meets, fails) in cases {
        let tools = greeted(Trigger::packet("Hello").when(field, value)).tools().unwrap();
        let hex = format!("4849 {fails}  4849 {meets}  0001 01 61");
        let json = decode(&tools, &options(|it| it.handshake = Some(Side::Client)), &hex).unwrap();
        assert!(
            parse(&json).iter().map(|line| &line["packet"]).eq(["Hello", "Hello", "Say"].iter())
        );
    }
}

#[test]
fn a_trigger_may_be_for_one_direction_and_move_only_the_other() {
    let trigger = Trigger::packet("Hello").sent(Direction::ToClient).moving(Direction::ToServer);
    let [mut client, mut server] = connection();
    let file = pcap(&[
        client.syn(),
        server.syn(),
        client.send(b"HI\0"),
        client.send(b"HI\0"),
        server.send(b"HI\0HI\0"),
        client.send(&say("a")),
    ]);
    let seen = Seen::of(&greeted(trigger).tools().unwrap(), &Options::default(), &file[..]);
    assert!(
        seen.errors.is_empty() && seen.lines.len() == 5 && seen.lines[4]["value"] == "a",
        "{seen:?}"
    );
}

#[test]
fn with_no_syn_the_first_message_shows_whether_the_handshake_is_there() {
    let tools = greeted("Hello".into()).tools().unwrap();
    for start in [&[&b"H"[..], b"I", b"\0"][..], &[]] {
        let [mut client, _] = connection();
        let packets: Vec<_> =
            start.iter().chain([&&say("")[..]]).map(|bytes| client.send(bytes)).collect();
        let seen = Seen::of(&tools, &Options::default(), &pcap(&packets)[..]);
        assert!(seen.errors.is_empty(), "{seen:?}");
        assert_eq!(seen.lines.len(), 1 + usize::from(!start.is_empty()));
    }
}

#[test]
fn mistakes_in_a_protocol_are_named() {
    let cases = [
        (Protocol::new("chat"), "nothing travels in it"),
        (greeted("Hello".into()).then("play"), "it has no state named play"),
        (greeted("Hello".into()).state("chat"), "it has two states named chat"),
        (greeted("Say".into()), "in the state hello, no packet is named Say"),
        (
            greeted(Trigger::packet("Hello").when("wishes", 1)),
            "Hello has no integer, bool or enum named wishes",
        ),
    ];
    for (protocol, cause) in cases {
        let error = protocol.tools().err().unwrap().to_string();
        assert!(
            error.starts_with("the protocol chat is declared wrongly: ") && error.contains(cause),
            "{error}"
        );
    }
}

#[derive(Clone)]
struct Peer {
    version: u8,
}

#[derive(Format)]
#[format(context = Peer)]
struct Versioned;

#[derive(Packet)]
#[packet(format = Versioned, frame(len = u8))]
struct Entered {
    #[packet(when = ctx.version >= 2)]
    deaths: Option<u8>,
}

#[test]
fn each_direction_starts_with_its_own_context() {
    let protocol = Protocol::with_contexts("game", Peer { version: 1 }, Peer { version: 2 });
    let tools = protocol.both_ways::<Entered>().tools().unwrap();
    for (side, hex, deaths) in [(Side::Client, "00\n", "null"), (Side::Server, "0107\n", "7")] {
        let from = options(|it| it.from = Some(side));
        let json = decode(&tools, &from, hex).unwrap();
        assert_eq!(
            json,
            format!("{{\"packet\":\"Entered\",\"id\":null,\"value\":{{\"deaths\":{deaths}}}}}\n")
        );
        assert_eq!(encode(&tools, &from, &json).unwrap(), hex);
        let samples = printed(|out| tools.sample(&from, 5, 0, out)).unwrap();
        assert!(samples.lines().all(|line| line.len() == hex.trim().len()));
    }
}
