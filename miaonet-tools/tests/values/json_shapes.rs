//! The rules of `docs/json.md`.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::CString;
use std::marker::PhantomData;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddrV4};

use miaonet_schema::json::{Style, Styled, Tagging};
use miaonet_schema::prelude::*;
use miaonet_schema::reflect::Type;
use miaonet_tools::json::{self, Message};
use miaonet_tools::{from_value, to_value};

use crate::support::both_ways;

#[test]
fn numbers_are_exact() {
    both_ways(
        (u64::MAX, i128::MIN, u128::MAX),
        &format!("[{},{},{}]", u64::MAX, i128::MIN, u128::MAX),
    );
    both_ways((0.1f32, 0.1f64, -0.0f32), "[0.10000000149011612,0.1,-0.0]");
    both_ways([f32::INFINITY, f32::from_bits(0x7fc0_0000)], r#"["Infinity","NaN"]"#);
    both_ways(f32::from_bits(0xff80_0001), r#""NaN:0xff800001""#);
    both_ways([f64::NEG_INFINITY, f64::from_bits(!0)], r#"["-Infinity","NaN:0xffffffffffffffff"]"#);
    assert_eq!(json::from_str::<(f32, f64)>("[0.1, 3]"), Ok((0.1, 3.0)));
    // By way of an `f64`, this would be a tie and go down.
    assert_eq!(json::from_str::<f32>("16777217.0000000001"), Ok(16_777_218.0));
}

#[test]
fn text_is_escaped_for_a_terminal_and_bytes_are_hex() {
    let text = "\"\\\x08\t\n\x0b\x0c\r\x1b\x7f\u{9b}\u{202e}é😀/";
    both_ways(text.to_owned(), r#""\"\\\b\t\n\u000b\f\r\u001b\u007f\u009b\u202eé😀/""#);
    assert_eq!(json::from_str::<char>(r#""\ud83d\ude00""#), Ok('😀'));
    both_ways(
        (vec![0xabu8, 1], [0u8; 0], CString::from(c"a"), vec![-1i8]),
        r#"["ab01","","61",[-1]]"#,
    );
    assert_eq!(json::from_str::<[u8; 1]>(r#""aB""#), Ok([0xab]));
}

#[test]
fn addresses_are_text_and_maps_are_pairs() {
    let socket: SocketAddrV4 = "10.0.0.1:80".parse().unwrap();
    both_ways(
        (Ipv4Addr::LOCALHOST, Ipv6Addr::LOCALHOST, socket),
        r#"["127.0.0.1","::1","10.0.0.1:80"]"#,
    );
    both_ways(BTreeMap::from([((1u8, true), BTreeSet::from([2u8]))]), "[[[1,true],[2]]]");
}

#[test]
fn structs_leave_out_what_holds_nothing() {
    #[derive(Packet)]
    struct Named {
        r#type: u8,
        seal: (),
        #[packet(skip)]
        _cache: u8,
    }

    #[derive(Packet)]
    struct Marked(u8, PhantomData<str>);

    #[derive(Packet)]
    struct Pair(u8, (), u8);

    #[derive(Packet)]
    struct Unit;

    both_ways(Named { r#type: 1, seal: (), _cache: 2 }, r#"{"type":1}"#);
    both_ways((Marked(1, PhantomData), Pair(2, (), 3), Unit, ()), "[1,[2,3],{},[]]");
}

#[test]
fn some_of_what_may_be_null_is_in_brackets() {
    #[derive(Packet)]
    struct Chain(Option<Box<Chain>>);

    both_ways(vec![None, Some(None), Some(Some(1u8))], "[null,[null],[1]]");
    both_ways(Some(vec![None::<u8>]), "[null]");
    both_ways(Chain(Some(Chain(Some(Chain(None).into())).into())), "[[null]]");
}

#[derive(Packet, Debug, PartialEq)]
enum Mode {
    #[packet(id = 2)]
    Walk,
    #[packet(id = 8..=9)]
    Ride(u8),
    #[packet(other)]
    Other(u8),
}

#[derive(Packet, Debug, PartialEq)]
enum Shape {
    Dot,
    Circle(u8),
    Box(u8, u8),
    Text { size: u8 },
}

#[test]
fn an_enum_is_its_id_or_else_a_type_and_a_value() {
    both_ways([Mode::Walk, Mode::Ride(9), Mode::Other(3)], "[2,9,3]");
    assert_eq!(json::from_str(r#""Walk""#), Ok(Mode::Walk));
    both_ways(Shape::Dot, r#"{"type":"Dot"}"#);
    both_ways(Shape::Circle(1), r#"{"type":"Circle","value":1}"#);
    both_ways(Shape::Box(1, 2), r#"{"type":"Box","value":[1,2]}"#);
    both_ways(Shape::Text { size: 1 }, r#"{"type":"Text","value":{"size":1}}"#);
    assert_eq!(json::from_str(r#"{"value": 5, "type": 1}"#), Ok(Shape::Circle(5)));
}

#[test]
fn a_type_can_have_a_shape_of_its_own() {
    #[derive(Packet)]
    enum Gait {
        SlowWalk,
        #[packet(other)]
        Other(u8),
    }

    impl Styled for Gait {
        const STYLE: Style = Style::PLAIN.tagged(Tagging::SnakeCase);
    }

    #[derive(Packet)]
    enum Event {
        Said { text: String, to: Vec<u16> },
        Left(u8),
    }

    impl Styled for Event {
        const STYLE: Style = Style::PLAIN.tagged(Tagging::Id).flat().omitting_empty(&["to"]);
    }

    #[derive(Packet)]
    struct Wrapper {
        inner: Option<u8>,
    }

    impl Styled for Wrapper {
        const STYLE: Style = Style::PLAIN.flat();
    }

    both_ways([Gait::SlowWalk, Gait::Other(7)], r#"["slow_walk",7]"#);
    both_ways(Event::Said { text: "".into(), to: vec![] }, r#"{"type":0,"text":""}"#);
    both_ways(Event::Said { text: "".into(), to: vec![1] }, r#"{"type":0,"text":"","to":[1]}"#);
    both_ways(Event::Left(1), r#"{"type":1,"value":1}"#);
    both_ways(Some(Wrapper { inner: None }), "[null]");
}

#[test]
fn flat_fields_never_share_a_key_with_the_tag() {
    #[derive(Packet)]
    enum Event {
        Hit { r#type: u8 },
    }

    #[derive(Packet)]
    #[packet(registry)]
    enum Chat {
        Left { id: u8 },
    }

    impl Styled for Event {
        const STYLE: Style = Style::PLAIN.flat();
    }

    impl Styled for Chat {
        const STYLE: Style = Style::PLAIN.flat();
    }

    both_ways(Event::Hit { r#type: 3 }, r#"{"type":"Hit","value":{"type":3}}"#);
    both_ways(Chat::Left { id: 7 }, r#"{"packet":"Left","id":0,"value":{"id":7}}"#);
}

#[test]
fn a_message_has_a_packet_an_id_and_a_value() {
    #[derive(Packet)]
    #[packet(registry)]
    enum Chat {
        #[packet(id = 4)]
        Ping,
        Draw(Shape),
        #[packet(other)]
        Unknown(u8, #[packet(len = rest)] Vec<u8>),
    }

    fn check<T: for<'v> miaonet_tools::Reflect<'v>>(value: T, name: &str, line: &str) {
        let mut out = Vec::new();
        json::write_message(&value, "Root", &mut out).unwrap();
        assert_eq!(str::from_utf8(&out), Ok(line));
        let longer = line.replacen('{', r#"{"time": [1, {"packet": "]"}], "#, 1);
        let message = Message::parse(longer.as_bytes()).unwrap();
        let back: T = from_value(&message.read(Type::of::<T>()).unwrap()).unwrap();
        assert_eq!((message.packet(), to_value(&back)), (name, to_value(&value)));
    }

    check(Chat::Ping, "Ping", r#"{"packet":"Ping","id":4,"value":{}}"#);
    check(Chat::Draw(Shape::Dot), "Draw", r#"{"packet":"Draw","id":5,"value":{"type":"Dot"}}"#);
    check(Chat::Unknown(9, vec![1]), "Unknown", r#"{"packet":"Unknown","id":9,"value":[9,"01"]}"#);
    check(Mode::Walk, "Root", r#"{"packet":"Root","id":null,"value":2}"#);
}

#[test]
fn json_is_read_as_people_save_it() {
    let text =
        "\u{feff} {\r\n\t\"value\" : { \"\\u0073ize\" : 7 } ,\r\n\t\"type\":\"Text\"\r\n}\r\n\r\n";
    assert_eq!(json::from_str(text), Ok(Shape::Text { size: 7 }));
}
