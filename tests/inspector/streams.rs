//! Framing, faults, limits and pipes.

use std::io::{self, BufRead, BufReader, Read, Write};

use miaonet::inspect::{self, Input, Output, Protocol};

use crate::program::{finish, output, refusal, run, start};

const LEFT: &str = "0400 0300 07000000\n";
const LEFT_JSON: &str = "{\"packet\":\"PlayerLeft\",\"id\":3,\"value\":{\"player_id\":7}}\n";
const LEFT_EXPLAINED: &str = "MiaoPacket::PlayerLeft, 8 bytes
0000  04 00        (len)      4
0002  03 00        (tag)      PlayerLeft (3)
0004  07 00 00 00  player_id  7
";

#[test]
fn frames_take_no_notice_of_lines_or_of_the_size_of_a_read() {
    assert_eq!(
        output("decode -p miaonet --json", "04\n00030007000000 0400\n0300\n07000000"),
        LEFT_JSON.repeat(2)
    );
    assert_eq!(output("decode -p miaonet --json", LEFT.repeat(9000)), LEFT_JSON.repeat(9000));
    assert_eq!(output("decode -p miaonet", ""), "");
}

#[test]
fn binary_input_is_a_stream_of_frames_or_one_message() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, b"\x04\0\x03\0\x07\0\0\0".repeat(2)).unwrap();
    let out = output(&format!("decode -p miaonet --binary {}", file.path().display()), "");
    assert_eq!(out, [LEFT_EXPLAINED; 2].join("\n"));
    assert!(
        output("decode -p blockoffensive --binary --json", b"\x0a\0\0\x0d\x0a")
            .contains(r#""entity_id":3338"#)
    );
}

#[test]
fn a_bad_frame_is_shown_alone_after_those_before_it() {
    let (out, error) = run("decode -p miaonet", format!("{LEFT} 0300 1000 0100 ff {LEFT}"));
    assert!(
        out.starts_with(&format!("{LEFT_EXPLAINED}\nMiaoPacket::SendChatMessage, 7 bytes\n")),
        "{out}"
    );
    assert_eq!(
        error,
        "error: message 2, from byte 8 of the stream: SendChatMessage.content at byte 6: invalid UTF-8\n"
    );
}

#[test]
fn every_fault_comes_after_what_preceded_it() {
    let cases = [
        ("0400 03", "the input ends at least"),
        ("04 0g", "line 2, column 5: 'g'"),
        ("0000 ff00", "unknown tag 255"),
    ];
    for (fault, message) in cases {
        let (out, error) = run("decode -p miaonet --json", format!("{LEFT}{fault}"));
        assert!(out == LEFT_JSON && error.contains(message), "{error}");
    }
    let (out, error) = run("decode -p blockoffensive --json", "1501\r\n\r\n1502\r\n1501");
    assert_eq!(out.lines().count(), 1);
    assert_eq!(error, "error: line 3: VoteCast.agree at byte 1: a bool must be 0 or 1, not 2\n");
}

#[test]
fn mistakes_in_the_options_are_named() {
    let hello = "06030001044d69616f4e65742b020002 0b000000010000000000000000";
    assert!(refusal("decode -p miaonet", hello).ends_with("`--handshake client`"));
    assert!(
        refusal("decode -p miaonet --handshake client", LEFT).contains("wrong magic: expected ")
    );
    assert!(refusal("decode -p blockoffensive --handshake client", "").contains("no handshake"));
    assert!(
        refusal("encode -p miaonet missing.jsonl", "")
            .starts_with("cannot open the file missing.jsonl ")
    );
}

#[test]
fn colours_follow_the_environment() {
    let is_colored =
        |vars| finish(start("decode -p miaonet", vars), LEFT.as_bytes()).0.contains('\x1b');
    assert!(is_colored(&[("CLICOLOR_FORCE", "1")]) && !is_colored(&[]));
}

#[test]
fn a_frame_is_printed_as_it_comes_and_a_closed_pipe_ends_the_program_quietly() {
    let mut child = start("decode -p miaonet --json", &[]);
    child.stdin.as_mut().unwrap().write_all(LEFT.as_bytes()).unwrap();
    let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert_eq!(line, LEFT_JSON.trim_end());
    assert_eq!(finish(child, LEFT.repeat(9000).as_bytes()).1, "");
}

#[test]
fn an_endless_line_is_refused() {
    let protocol = Protocol::BlockOffensive;
    let decode = |input| {
        inspect::decode(protocol, input, Output::Json, io::repeat(b'0'), io::sink())
            .unwrap_err()
            .to_string()
    };
    assert_eq!(decode(Input::Hex), "line 1: the message is longer than the limit of 1048576 bytes");
    assert!(decode(Input::Binary).ends_with("longer than the limit of 1048576 bytes"));
    let error =
        inspect::encode(protocol, (&b"{\""[..]).chain(io::repeat(b'a')), io::sink()).unwrap_err();
    assert_eq!(error.to_string(), "line 1: the message is longer than the limit of 67108864 bytes");
}
