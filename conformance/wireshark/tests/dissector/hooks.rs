//! Hooks, and doing without them.

use super::*;
use miaonet_codegen::Language;
use miaonet_schema::{DecodeAs, EncodeAs, Error, Input, Output};

struct Doubled;

impl EncodeAs for Doubled {
    type Value = u16;

    fn encode(value: &u16, out: &mut Output<'_>, _: &mut ()) -> Result<(), Error> {
        out.bytes(&[(value / 2) as u8])
    }
}

impl DecodeAs<'_> for Doubled {
    fn decode(input: &mut Input<'_>, _: &mut ()) -> Result<u16, Error> {
        input.array().map(|[half]| 2 * u16::from(half))
    }
}

fn length(bytes: &[u8]) -> u8 {
    bytes.len() as u8
}

#[derive(Packet)]
#[packet(validate = Self::check, checksum(repr = u8, with = length))]
struct Even {
    number: u8,
}

impl Even {
    fn check(&self) -> Result<(), &str> {
        if self.number.is_multiple_of(2) { Ok(()) } else { Err("it is odd") }
    }
}

#[derive(Packet)]
#[packet(frame(len = u8, tag = u8))]
enum Hooked {
    Coded {
        first: u8,
        #[packet(with = Doubled)]
        second: u16,
    },
    Checked(Even),
}

fn capture() -> Capture {
    segments([unhex("02 00 0102  02 01 0301")])
}

#[test]
fn without_a_hook_it_goes_on_where_it_can_and_says_why() {
    let plugin = chat::<Hooked>();
    let with_stub = messages(&plugin, &capture(), &[]);
    std::fs::remove_file(plugin.folder().join("chat_hooks.lua")).unwrap();
    let found = messages(&plugin, &capture(), &[]);
    assert_eq!(found, with_stub);

    let why = "Hooked.Coded.second at byte 3: chat_hooks.lua has no function `decode_doubled`";
    assert_eq!(found[0].experts(), [("chat.no_hook", why)]);
    assert!(outline(&found[0]).ends_with("first: 1\n  Not decoded: 02"), "{}", outline(&found[0]));
    let why = "Not checked: chat_hooks.lua has no function `length` or `validate_even`";
    assert_eq!(found[1].experts(), [("chat.unchecked", why)]);
    assert!(
        outline(&found[1]).ends_with("0x01 [unverified]\n      status: Unverified (2)"),
        "{}",
        outline(&found[1])
    );
}

#[test]
fn hooks_give_values_and_refusals_that_stay_text() {
    let hooks = r#"return {
        decode_doubled = function(input) return 2 * input:number("u8") end,
        length = function(bytes) return #bytes end,
        validate_even = function(even) return nil, "odd\n\27[2J\255 " .. ("%d"):format(even.number) end,
    }"#;
    let plugin =
        Plugin::of(&generator(Hooked::layout()).hooks(Language::Wireshark, hooks)).unwrap();
    let found = messages(&plugin, &capture(), &[]);
    assert_eq!(
        (found[0].named("chat.coded.second")[0].value.as_str(), found[0].experts()),
        ("4", vec![])
    );
    assert_eq!(found[1].named("chat.even.checksum.status")[0].value, "1");
    let (name, text) = found[1].experts()[0];
    assert_eq!(
        (name, text.split_once(": ").unwrap().1),
        ("chat.malformed", "odd\\u{a}\\u{1b}[2J\u{fffd} 3")
    );
}

#[test]
fn a_hooks_file_that_gives_no_table_is_reported() {
    let plugin =
        Plugin::of(&generator(Hooked::layout()).hooks(Language::Wireshark, "local _ = 1")).unwrap();
    let complaint = plugin.read(&capture(), &[]).unwrap_err().to_string();
    assert!(complaint.contains("chat_hooks.lua gives no table of hooks"), "{complaint}");
}
