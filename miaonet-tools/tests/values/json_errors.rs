//! Bad JSON gets an error with a path and a position.

use std::collections::BTreeMap;
use std::num::NonZero;

use miaonet_schema::prelude::*;
use miaonet_schema::reflect::Type;
use miaonet_tools::MAX_JSON_DEPTH;
use miaonet_tools::json::{self, Message};
use miaonet_tools::laws::corrupt;
use miaonet_tools::{Reflect, samples};

#[derive(Packet)]
#[packet(registry)]
enum Game {
    Roster { players: Vec<Player>, teams: BTreeMap<u8, Team> },
    Quit,
}

#[derive(Packet)]
struct Player {
    id: NonZero<i8>,
    key: Option<[u8; 2]>,
    at: Option<(f32, char)>,
}

#[derive(Packet)]
enum Team {
    Red,
    Blue,
}

#[track_caller]
fn refusal<T: for<'v> Reflect<'v>>(text: &str) -> String {
    let error = json::from_str::<T>(text).err().expect("it is refused");
    let place = error.position().map(|(line, column)| format!("{line}:{column}: "));
    format!("{}{error}", place.unwrap_or_default())
}

#[test]
fn each_fault_is_named_with_its_place() {
    #[rustfmt::skip]
    let cases = [
        (r#"{"id": "x"}"#, r#"1:10: invalid type: string "x", expected a nonzero i8 (in Player.id)"#),
        (r#"{"id": 1.0}"#, "1:10: invalid type: floating point `1.0`, expected a nonzero i8 (in Player.id)"),
        (r#"{"id": 128}"#, "1:10: invalid value: integer `128`, expected a nonzero i8 (in Player.id)"),
        (r#"{"id": 0}"#, "1:8: invalid value: integer `0`, expected a nonzero i8 (in Player.id)"),
        ("{\n}", "2:1: missing field `id` (in Player)"),
        (r#"{"ID": 1}"#, "1:5: unknown field `ID`, expected one of `id`, `key`, `at` (in Player)"),
        (r#"{"id": 1, "id": 1}"#, "1:14: duplicate field `id` (in Player)"),
        (r#"{"id": 1, "key": "01"}"#, r#"1:21: invalid value: string "01", expected a string of 4 hex digits (in Player.key)"#),
        (r#"{"id": 1, "at": [1]}"#, "1:19: invalid length 1, expected an array of 2 (in Player.at)"),
        (r#"{"id": 1, "at": [1, "ab"]}"#, r#"1:24: invalid value: string "ab", expected one character (in Player.at.1)"#),
        (r#"{"id": 1, "at": [NaN, "a"]}"#, "1:18: expected value: put quotes around NaN and Infinity"),
        ("[1]", "1:1: invalid type: array, expected an object (in Player)"),
        (r#"{"id": 1} 2"#, "1:11: trailing characters"),
    ];
    for (text, message) in cases {
        assert_eq!(refusal::<Player>(text), message);
    }
}

#[test]
fn a_path_starts_at_the_packet_and_goes_through_lists_and_maps() {
    let roster = |players, teams| {
        refusal::<Game>(&format!(
            r#"{{"packet":"Roster","value":{{"players":{players},"teams":{teams}}}}}"#
        ))
    };
    assert!(roster(r#"[{"id":1},{"id":null}]"#, "[]").ends_with("(in Roster.players[1].id)"));
    assert!(
        roster("[]", "[[1,0],[2,2]]")
            .ends_with("`Team` has no variant with the ID 2 (in Roster.teams[1].value)")
    );
    assert_eq!(
        roster("[]", "[[1,0],[1,1]]"),
        format!("{} (in Roster.teams[1])", miaonet_schema::ErrorKind::DuplicateKey)
    );
}

#[test]
fn a_message_must_have_a_known_packet_and_its_id() {
    let refusal = |text: &str| {
        let message = Message::parse(text.as_bytes());
        message.and_then(|it| it.read(Type::of::<Game>())).unwrap_err().to_string()
    };
    assert_eq!(refusal(r#"{"packet":"Quit","id":0}"#), "the ID of Quit is 1, not 0");
    assert_eq!(
        refusal(r#"{"packet":"quit"}"#),
        "unknown variant `quit`, expected one of `Roster`, `Quit`"
    );
    assert_eq!(refusal(r#"{"packet":"Roster"}"#), "missing field `value` (in Roster)");
    assert_eq!(
        refusal(r#"{"packet":"Quit","value":{"a":1}}"#),
        "unknown field `a`, there are no fields (in Quit)"
    );
    assert_eq!(refusal(r#"{"value":{}}"#), "missing field `packet`");
}

#[test]
fn a_number_is_never_rounded_to_infinity_or_wrapped() {
    for text in ["1e39", r#""NaN:0x7f800000""#, r#""NaN:0x17fc00000""#, r#""nan""#] {
        assert!(refusal::<f32>(text).contains("expected a number that fits f32"), "{text}");
    }
    assert!(refusal::<u128>(&format!("{}0", u128::MAX)).contains("expected u128"));
    assert!(refusal::<u128>("-1").contains("expected u128"));
    assert!(refusal::<i128>(&u128::MAX.to_string()).contains("expected i128"));
    assert!(refusal::<u64>("18446744073709551616").contains("expected u64"));
}

#[test]
fn what_an_error_quotes_is_short_and_stays_text() {
    let key = format!(r#"{{"\u001b[2J{}": 1}}"#, "é".repeat(10_000));
    let message = refusal::<Player>(&key);
    assert!(message.contains(r"`\u{1b}[2Jé") && message.len() < 300, "{message}");
}

#[test]
fn nesting_stops_at_the_limit() {
    #[derive(Packet)]
    struct Tree(Vec<Tree>);

    #[derive(Packet)]
    struct Endless(Box<Endless>, ());

    let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
    assert!(json::from_str::<Tree>(&nested(MAX_JSON_DEPTH)).is_ok());
    assert_eq!(refusal::<Tree>(&nested(1_000_000)), "1:2053: nested deeper than the limit of 2052");
    assert!(refusal::<Endless>("1").contains("has no values"));
}

#[test]
fn any_text_gives_a_value_or_an_error() {
    let (mut accepted, mut refused) = (0, 0);
    for (seed, game) in (0..3000).zip(samples::<Game>(1)) {
        let mut text = json::to_string(&game).unwrap().into_bytes();
        corrupt(&mut text, seed);
        match Message::parse(&text).and_then(|message| message.read(Type::of::<Game>())) {
            Ok(_) => accepted += 1,
            Err(_) => refused += 1,
        }
    }
    assert!(accepted > 10 && refused > 10, "{accepted} and {refused}");
}
