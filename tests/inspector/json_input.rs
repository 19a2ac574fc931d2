use miaonet::inspect::MAX_JSON_DEPTH;
use miaonet_schema::protocols::blockoffensive::nbt;

use crate::program::{output, refusal, run};

const ENCODE: &str = "encode -p miaonet";
const LEFT: &str = r#"{"packet":"PlayerLeft","id":3,"value":{"player_id":7}}"#;
const LEFT_HEX: &str = "0400030007000000\n";

#[test]
fn json_is_taken_as_people_save_it() {
    let pretty =
        "{\r\n  \"value\": {\r\n    \"player_id\": 7\r\n  },\r\n  \"packet\": \"PlayerLeft\"\r\n}";
    let text = format!("\u{feff}{LEFT}\r\n\r\n  {LEFT} \r{pretty}\n\n");
    assert_eq!(output(ENCODE, text), LEFT_HEX.repeat(3));
}

#[test]
fn text_survives_both_ways_and_cannot_drive_a_terminal() {
    let line =
        r#"{"packet":"SendChatMessage","id":16,"value":{"content":"喵}\"\\\u001b\u009b\u202e"}}"#;
    assert_eq!(output("decode -p miaonet --json", output(ENCODE, line)), format!("{line}\n"));
}

#[test]
fn floats_that_json_lacks_come_back_bit_for_bit() {
    let hex = "027fc00000\n02ffc00001\n027f800000\n0280000000\n023dcccccd\n";
    let json = output("decode -p blockoffensive --json", hex);
    assert!(json.contains(r#""NaN""#) && json.contains(r#""Infinity""#), "{json}");
    assert_eq!(output("encode -p blockoffensive", json), hex);
}

#[test]
fn a_bad_line_is_named_after_those_before_it_are_printed() {
    let cases = [
        (LEFT.replace('7', "\"x\""), r#"line 2, column 54: invalid type: string "x", expected i32"#),
        (LEFT.replace("player_id", "player"), "line 2, column 47: unknown field `player`"),
        (LEFT.replace("Left", "Gone"), "line 2, column 22: unknown variant `PlayerGone`"),
        (LEFT.replace('7', "NaN"), "line 2, column 52: expected value: put quotes around NaN"),
        (LEFT.replace('7', "-Infinity"), "line 2, column 53: invalid number: put quotes around"),
        (LEFT.replace('3', "4"), "line 2: the ID of PlayerLeft is 3, not 4"),
        (LEFT.replace("}}", "}"), "line 2, column 53: EOF while parsing an object"),
        (r#"{"packet":"Pla"#.into(), "line 2, column 14: EOF while parsing a string"),
        (format!("[{LEFT}]"), "line 2, column 1: expected an object"),
        (r#"{"packet":"HandshakeAck"}"#.into(), "this is a handshake: put it first, and pass `--handshake server`"),
        (
            r#"{"packet":"SendEmote","value":{"emote":{"fps":7,"loop":true,"category":0,"prefix":"","frames":[]}}}"#.into(),
            "line 2: SendEmote.emote.frames at byte 10: a count of 0 is below the minimum of 1",
        ),
    ];
    for (line, message) in cases {
        for ending in ["", &format!("\n{LEFT}\n")] {
            let (out, error) = run(ENCODE, format!("{LEFT}\n{line}{ending}"));
            assert_eq!(out, LEFT_HEX);
            assert!(error.starts_with(&format!("error: {message}")), "{error}");
        }
    }
    assert_eq!(
        refusal(ENCODE, b"\xff\xfe{\0"),
        "line 1, column 1: the text is UTF-16: save it as UTF-8"
    );
    assert_eq!(
        refusal("encode -p miaonet --handshake server", LEFT),
        "line 1: the stream must start with HandshakeAck"
    );
}

/// A `ShopDropPickupResult` whose item has this many nested compounds.
fn nested(depth: usize) -> String {
    format!("1c{}0000010101{}{}\n", "00".repeat(32), "0a0000".repeat(depth), "00".repeat(depth))
}

#[test]
fn nbt_goes_through_json_as_deep_as_the_wire_allows() {
    let deepest = nested(nbt::MAX_DEPTH as usize);
    let json = output("decode -p blockoffensive --json", &deepest);
    assert_eq!(output("encode -p blockoffensive", &json), deepest);

    let (innermost, one_more) =
        (r#""value":[]"#, r#""value":[["",{"type":"compound","value":[]}]]"#);
    assert!(
        refusal("encode -p blockoffensive", json.replace(innermost, one_more))
            .ends_with("max_depth of 513")
    );
    assert!(refusal("decode -p blockoffensive --json", nested(514)).ends_with("max_depth of 513"));
}

#[test]
fn json_past_the_limit_of_depth_is_refused_and_none_overflows_the_stack() {
    let item = |depth: usize| {
        let tags = format!("{}{}", r#"{"type":"list","value":["#.repeat(depth), "]}".repeat(depth));
        let nbt = format!(r#"{{"type":"compound","value":[["",{tags}]]}}"#);
        output("decode -p blockoffensive --json", nested(1))
            .replace(r#"{"type":"compound","value":[]}"#, &nbt)
    };
    assert!(
        refusal("encode -p blockoffensive", item(MAX_JSON_DEPTH / 2 - 3))
            .ends_with("max_depth of 513")
    );
    assert!(
        refusal("encode -p blockoffensive", item(1_000_000))
            .ends_with("nested deeper than the limit of 2052")
    );
}
