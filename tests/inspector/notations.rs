//! Wrapped lines, decimal and base64.

use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};

use crate::program::{output, refusal, run};
use crate::vectors::BLOCKOFFENSIVE;

const DECODE: &str = "decode -p blockoffensive --json";

fn messages() -> Vec<Vec<u8>> {
    let message = |line| {
        let vector: serde_json::Value = serde_json::from_str(line).unwrap();
        let body = hex::decode(vector["hex"].as_str().unwrap()).unwrap();
        [vec![vector["id"].as_u64().unwrap() as u8], body].concat()
    };
    BLOCKOFFENSIVE.lines().map(message).collect()
}

/// Every message, in lines of `width` bytes.
fn wrapped(width: usize, write: impl Fn(&[u8]) -> String) -> String {
    messages()
        .iter()
        .flat_map(|message| message.chunks(width))
        .map(|line| write(line) + "\n")
        .collect()
}

#[test]
fn every_message_is_read_in_each_notation_and_as_tools_wrap_it() {
    let signed = |line: &[u8]| format!("{:?}", Vec::from_iter(line.iter().map(|&byte| byte as i8)));
    let forms = [
        ("", wrapped(30, |line| hex::encode(line))),
        ("", wrapped(30, |line| hex::encode(line) + "\r\n")),
        (" --decimal", wrapped(usize::MAX, signed)),
        (" --decimal", wrapped(usize::MAX, |line| format!("{line:?}"))),
        (" --base64", wrapped(57, |line| BASE64_STANDARD.encode(line))),
        (" --base64", wrapped(48, |line| BASE64_URL_SAFE_NO_PAD.encode(line))),
    ];
    let expected = output(DECODE, wrapped(usize::MAX, |line| hex::encode(line)));
    for (option, text) in forms {
        assert!(output(&format!("{DECODE}{option}"), text) == expected, "{option}");
    }
}

#[test]
fn only_a_line_of_30_bytes_goes_on_and_only_if_it_must() {
    let long = messages().into_iter().find(|message| message.len() > 90).unwrap();
    let lines = |width| long.chunks(width).map(|line| hex::encode(line) + "\n").collect::<Vec<_>>();
    assert!(refusal(DECODE, lines(29).concat()).starts_with("line 1: "));
    let (out, error) = run(DECODE, format!("1501\n{}", lines(30)[..2].concat()));
    assert!(out.lines().count() == 1 && error.starts_with("error: line 2: "), "{error}");

    let whole = messages().into_iter().find(|message| message.len() % 30 == 0).unwrap();
    let text: String = whole.chunks(30).map(|line| hex::encode(line) + "\n").collect();
    assert_eq!(output(DECODE, text.repeat(3)), output(DECODE, hex::encode(whole)).repeat(3));
}

#[test]
fn another_notation_is_named_and_never_read_as_hex() {
    let cases = [
        ("[4, 0, 3, 0, -65, 0, 0, 0]", "--decimal"),
        ("[21, -65]", "--decimal"),
        ("[13, 10, 21]", "--decimal"),
        ("[21]", "--decimal"),
        ("4 0 3 0 191", "--decimal"),
        (&format!("{:?}", [100; 1000]), "--decimal"),
        ("BAADAAcAAAA=", "--base64"),
        ("\"FQE=\"", "--base64"),
        ("DQAAAx8AAAMg", "--base64"),
        (&"AAAg".repeat(1000), "--base64"),
    ];
    for (text, option) in cases {
        for protocol in ["miaonet", "blockoffensive"] {
            let (out, error) = run(&format!("decode -p {protocol}"), text);
            assert!(out.is_empty() && error.contains(option), "{text}: {error}");
        }
    }
}

#[test]
fn a_mistake_in_another_notation_gets_its_place() {
    let cases = [
        ("--decimal", "[21, 256]", "line 1, column 8: a decimal byte is a number from -128 to 255"),
        ("--decimal", "\n-129", "line 2, column 4: a decimal byte is a number from -128 to 255"),
        ("--decimal", "0x15", "line 1, column 2: a decimal byte is a number from -128 to 255"),
        ("--base64", "b'FQE='", "line 1, column 2: this is not base64"),
        ("--base64", "FQEAB", "line 1, column 5: this is not base64"),
    ];
    for (option, text, message) in cases {
        assert_eq!(refusal(&format!("{DECODE} {option}"), text), message);
    }
}
