//! Numbers, options, slots, expressions, args, contexts and custom codecs.

use crate::support::*;
use miaonet_schema::prelude::*;
use miaonet_schema::{CustomInt, DecodeAs, EncodeAs, Error, Input, Output, Trace};

#[derive(Packet, Clone, Copy, Debug, PartialEq)]
#[packet(format = Le)]
struct Flags(u16);

bitflags::bitflags! {
    impl Flags: u16 {
        const LEFT = 1;
        const DASHES = 8;
    }
}

#[derive(Packet, Debug, PartialEq)]
#[packet(format = Le)]
struct Move {
    position: [f32; 2],
    flags: Flags,
    #[packet(when = flags.contains(Flags::DASHES))]
    dashes: Option<u8>,
}

#[test]
fn a_flag_and_its_option_must_agree() {
    let at = |flags, dashes| Move { position: [1.5, -2.0], flags, dashes };
    wire(at(Flags::DASHES, Some(2)), "0000c03f 000000c0 0800 02");
    wire(at(Flags::LEFT, None), "0000c03f 000000c0 0100");
    unencodable(
        at(Flags::LEFT, Some(2)),
        "Move.dashes",
        "the field is Some, but its condition is false",
    );
    unencodable(
        at(Flags::DASHES, None),
        "Move.dashes",
        "the field is None, but its condition is true",
    );
    malformed::<Move>(
        "0000c03f 0000",
        "Move.position[1] at byte 4: the input ends at least 2 bytes early",
    );
    malformed::<Move>("0000c03f 000000c0 0100 02", "Move at byte 10: 1 byte is left over");
}

#[test]
fn a_trace_names_flags() {
    let trace = Trace::of::<Move, ()>(hex("0000c03f 000000c0 1900 02"), &mut ());
    let lines: Vec<_> =
        trace.spans.iter().map(|span| format!("{} {}", span.path, span.value)).collect();
    assert_eq!(
        lines,
        ["position[0] 1.5", "position[1] -2.0", "flags LEFT | DASHES | 0x10", "dashes 2"]
    );
}

#[test]
fn a_struct_inside_bitflags_derives_and_keeps_unknown_bits() {
    bitflags::bitflags! {
        #[derive(Packet, Debug, PartialEq)]
        #[packet(format = Be)]
        struct Modes: u16 {
            const READ = 1;
        }
    }

    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct File(Modes, #[packet(repr = u8)] Modes);

    wire(File(Modes::from_bits_retain(0x8001), Modes::READ), "8001 01");
    let spans = Trace::of::<File, ()>(hex("8001 01"), &mut ()).spans;
    assert_eq!([0, 1].map(|span| spans[span].value.to_string()), ["READ | 0x8000", "READ"]);
}

#[test]
fn repr_changes_how_a_number_is_stored() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct Stored {
        #[packet(repr = i24)]
        narrow: i32,
        #[packet(repr = varint)]
        negative: i32,
        #[packet(repr = zigzag)]
        zigzag: i64,
        #[packet(repr = u16, endian = little)]
        flag: bool,
        #[packet(repr = u8)]
        flags: Flags,
        #[packet(repr = varint)]
        huge: u128,
        #[packet(repr = u8)]
        letter: char,
        #[packet(repr = u16)]
        index: usize,
    }

    let value = |narrow| Stored {
        narrow,
        negative: -1,
        zigzag: i64::MIN,
        flag: true,
        flags: Flags::DASHES,
        huge: u128::MAX,
        letter: 'é',
        index: 5,
    };
    wire(
        value(-2),
        &format!("fffffe ffffffff0f ffffffffffffffffff01 0100 08 {}03 e9 0005", "ff".repeat(18)),
    );
    unencodable(value(1 << 23), "Stored.narrow", "8388608 does not fit its integer");
}

#[test]
fn bounds_hold_both_ways() {
    #[derive(Packet, Debug, PartialEq)]
    struct Bounded(#[packet(min = -1, max = 9)] i8, #[packet(min = 0, max = 0.1)] f32);

    wire(Bounded(-1, 0.1), "ff cdcccc3d");
    unencodable(Bounded(10, 0.0), "Bounded.0", "10 is above the maximum of 9");
    unencodable(Bounded(0, f32::NAN), "Bounded.1", "the float is out of bounds");
    malformed::<Bounded>("fe 00000000", "Bounded.0 at byte 0: -2 is below the minimum of -1");
}

#[test]
fn a_presence_mask_is_filled_in_and_checked() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Le)]
    struct Player<'a> {
        #[packet(slot(has = u8), when = has.bit(0))]
        score: Option<u16>,
        #[packet(when = !has.bit(2))]
        name: Option<&'a str>,
    }

    wire(Player { score: Some(1), name: Some("a") }, "01 0100 0161");
    wire(Player { score: None, name: None }, "04");
    malformed::<Player>("06", "Player.has at byte 0: presence bits 0x2 belong to no field");
}

#[test]
fn the_users_of_a_slot_must_agree() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct Columns {
        #[packet(slot(rows = varint, words = u8), count = rows)]
        left: Vec<u8>,
        #[packet(count = rows)]
        right: Vec<bool>,
        #[packet(len = words * 2)]
        note: String,
    }

    let columns = |left, right, note: &str| Columns {
        left: vec![7; left],
        right: vec![true; right],
        note: note.into(),
    };
    wire(columns(1, 1, "ab"), "01 01 07 01 6162");
    wire(columns(128, 128, ""), &format!("8001 00 {} {}", "07".repeat(128), "01".repeat(128)));
    unencodable(
        columns(1, 2, ""),
        "Columns.right",
        "the length, count or tag is 2, but its source says 1",
    );
    unencodable(columns(0, 0, "a"), "Columns.note", "a length of 1 leaves a remainder");
}

#[test]
fn none_is_a_value_of_the_first_integer() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct Row {
        #[packet(item(none = -1, len = i16))]
        cells: Vec<Option<Vec<u8>>>,
        #[packet(none = 0)]
        id: Option<u8>,
        #[packet(none = 255)]
        name: Option<String>,
    }

    wire(
        Row { cells: vec![None, Some(vec![]), Some(vec![9])], id: None, name: None },
        "03 ffff 0000 000109 00 ff",
    );
    wire(Row { cells: vec![], id: Some(3), name: Some("a".into()) }, "00 03 0161");
    unencodable(
        Row { cells: vec![], id: Some(0), name: None },
        "Row.id",
        "Some would be 0, which means None",
    );
    let name = Some("a".repeat(255));
    unencodable(
        Row { cells: vec![], id: None, name },
        "Row.name",
        "Some would be 255, which means None",
    );
    malformed::<Row>("01 fffe 00 ff", "Row.cells[0] at byte 1: -2 gives no valid length");
}

#[test]
fn trailing_options_end_at_the_first_none() {
    #[derive(Packet, Debug, PartialEq)]
    struct Tail(u8, #[packet(when = remaining)] Option<u8>, #[packet(when = remaining)] Option<u8>);

    wire(Tail(1, None, None), "01");
    wire(Tail(1, Some(2), None), "0102");
    wire(Tail(1, Some(2), Some(3)), "010203");
    unencodable(Tail(1, None, Some(3)), "Tail", "bytes follow a field that runs to the end");
}

#[test]
fn arithmetic_on_a_peers_numbers_is_checked() {
    #[derive(Packet, Debug, PartialEq)]
    struct Sums {
        a: u8,
        b: u8,
        #[packet(when = a + b > 3 && matches!(a, 0 | 2..=200), len = a * b / 2 - 1)]
        data: Option<Vec<u8>>,
    }

    wire(Sums { a: 2, b: 2, data: Some(vec![9]) }, "02 02 09");
    wire(Sums { a: 0, b: 0, data: None }, "00 00");
    wire(Sums { a: 100, b: 6, data: Some(vec![0; 299]) }, &format!("64 06 {}", "00".repeat(299)));
    malformed::<Sums>(
        "ff ff",
        "Sums.data at byte 2: arithmetic in an attribute overflows or divides by zero",
    );
    malformed::<Sums>("00 04", "Sums.data at byte 2: -1 gives no valid length");
}

#[test]
fn args_reach_items_and_are_evaluated_only_when_present() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(args(width: u8, names: &[String]))]
    struct Cell {
        #[packet(len = width, when = !names.is_empty())]
        data: Option<Vec<u8>>,
    }

    #[derive(Packet, Debug, PartialEq)]
    struct Table {
        width: u8,
        names: Vec<String>,
        #[packet(when = width > 0, count = names.len(), args(width - 1, &names))]
        cells: Option<Vec<Cell>>,
    }

    wire(
        Table {
            width: 3,
            names: vec!["a".into()],
            cells: Some(vec![Cell { data: Some(vec![1, 2]) }]),
        },
        "03 010161 0102",
    );
    wire(Table { width: 0, names: vec![], cells: None }, "00 00");
}

#[test]
fn a_context_is_seen_by_expressions_and_codecs() {
    struct Session {
        version: u8,
        last: u8,
    }

    #[derive(Format)]
    #[format(context = Session)]
    struct Stateful;

    struct Delta;

    impl EncodeAs<Session> for Delta {
        type Value = u8;

        fn encode(value: &u8, out: &mut Output<'_>, session: &mut Session) -> Result<(), Error> {
            out.bytes(&[value.wrapping_sub(std::mem::replace(&mut session.last, *value))])
        }
    }

    impl DecodeAs<'_, Session> for Delta {
        fn decode(input: &mut Input<'_>, session: &mut Session) -> Result<u8, Error> {
            session.last = session.last.wrapping_add(input.array::<1>()?[0]);
            Ok(session.last)
        }
    }

    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Stateful)]
    struct Ticks {
        #[packet(item(with = Delta))]
        ticks: Vec<u8>,
        #[packet(when = ctx.version >= 2, with = Delta)]
        newer: Option<u8>,
        flags: Flags,
    }

    let ticks = Ticks { ticks: vec![10, 11], newer: Some(15), flags: Flags::LEFT };
    let mut out = Vec::new();
    ticks.encode_with(&mut out, &mut Session { version: 2, last: 0 }).unwrap();
    assert_eq!(out, hex("02 0a01 04 0100"));
    assert_eq!(Ticks::decode_with(&out, &mut Session { version: 2, last: 0 }).unwrap(), ticks);
    assert!(Ticks::decode_with(&out, &mut Session { version: 1, last: 0 }).is_err());
}

#[test]
fn a_custom_integer_goes_wherever_an_integer_can() {
    /// One byte below 255; otherwise 255 and two more.
    struct Escaped;

    impl CustomInt for Escaped {
        const NAME: &str = "escaped";

        fn encode(value: i128, out: &mut [u8; 32]) -> Option<usize> {
            let [high, low] = u16::try_from(value).ok()?.to_be_bytes();
            out[..3].copy_from_slice(&if value < 255 { [low, 0, 0] } else { [255, high, low] });
            Some(if value < 255 { 1 } else { 3 })
        }

        fn decode(input: &mut Input<'_>) -> Result<i128, Error> {
            Ok(match input.array()? {
                [255] => u16::from_be_bytes(input.array()?).into(),
                [small] => small.into(),
            })
        }
    }

    #[derive(Packet, Debug, PartialEq)]
    #[packet(frame(len = with(Escaped)))]
    struct Message(#[packet(repr = with(Escaped))] i32, #[packet(len = with(Escaped))] String);

    wire(Message(300, "a".into()), "05 ff012c 0161");
    wire(Message(1, "a".repeat(255)), &format!("ff0103 01 ff00ff {}", "61".repeat(255)));
    unencodable(Message(-1, String::new()), "Message.0", "-1 does not fit its integer");
}

#[test]
fn validate_runs_both_ways_and_its_message_stays_text() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(validate = Self::check)]
    struct Name(String, #[packet(skip)] u64);

    impl Name {
        fn check(&self) -> Result<(), String> {
            if self.0.contains('\n') { Err(format!("bad name {}", self.0)) } else { Ok(()) }
        }
    }

    wire(Name("a".into(), 0), "0161");
    unencodable(Name("\n".into(), 0), "Name", "bad name \\n");
    malformed::<Name>("010a", "Name at byte 0: bad name \\n");
}
