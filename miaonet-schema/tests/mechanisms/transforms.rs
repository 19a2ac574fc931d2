//! `via`, and each built-in transform.

use crate::support::*;
use crate::tools::*;
use miaonet_schema::prelude::*;
use miaonet_schema::transform::{Cobs, Slip, TrimZeros, Xor};
use miaonet_schema::{Error, Transform};

#[derive(Packet, Debug, PartialEq)]
#[packet(format = Be)]
struct Reading {
    level: u16,
    valid: bool,
}

#[test]
fn cobs_has_no_zeros() {
    #[derive(Packet, Debug, PartialEq)]
    struct Frame(#[packet(until = 0, via = Cobs)] Vec<u8>);

    #[derive(Packet, Debug, PartialEq)]
    struct Measured(#[packet(len = u8, via = Cobs)] Vec<u8>);

    wire(Frame(vec![]), "01 00");
    wire(Frame(vec![0]), "0101 00");
    wire(Frame(vec![0x11, 0x22, 0, 0x33]), "0311220233 00");
    wire(Frame(vec![0x11, 0, 0, 0]), "0211010101 00");
    let run = "07".repeat(254);
    wire(Frame(vec![7; 254]), &format!("ff{run} 00"));
    wire(Frame(vec![7; 255]), &format!("ff{run} 0207 00"));
    wire(Frame([vec![7; 254], vec![0]].concat()), &format!("ff{run} 0101 00"));
    reads(&format!("ff{run} 01 00"), Frame(vec![7; 254]));

    malformed::<Frame>("0311 00", "Frame at byte 0: invalid COBS");
    malformed::<Frame>("00", "Frame at byte 0: invalid COBS");
    for stored in ["03 021100", "03 000211", "03 031100", "04 02110001"] {
        malformed::<Measured>(stored, "Measured at byte 1: invalid COBS");
    }
}

#[test]
fn slip_escapes_its_two_bytes() {
    #[derive(Packet, Debug, PartialEq)]
    struct Frame(#[packet(until = 0xc0, via = Slip)] Vec<u8>);

    #[derive(Packet, Debug, PartialEq)]
    struct Measured(#[packet(len = u8, via = Slip)] Vec<u8>);

    wire(Frame(vec![1, 0xc0, 0xdb, 0xdc, 0xdd]), "01 dbdc dbdd dc dd c0");
    wire(Frame(vec![]), "c0");
    malformed::<Frame>("01 db01 c0", "Frame at byte 0: invalid SLIP");
    malformed::<Frame>("01 db c0", "Frame at byte 0: invalid SLIP");
    malformed::<Measured>("01 c0", "Measured at byte 1: invalid SLIP");
}

#[test]
fn xor_repeats_a_key_from_an_earlier_field() {
    #[derive(Packet, Debug, PartialEq)]
    struct Masked {
        #[packet(slot(size = u8))]
        key: [u8; 4],
        #[packet(len = size, via = Xor(key))]
        text: String,
    }

    // The masked text of RFC 6455, section 5.7.
    wire(Masked { key: [0x37, 0xfa, 0x21, 0x3d], text: "Hello".into() }, "05 37fa213d 7f9f4d5158");
    malformed::<Masked>("02 00800000 6161", "Masked.text at byte 5: invalid UTF-8");
}

#[test]
fn trimmed_zeros_read_back() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct Trimmed(#[packet(len = u8, via = TrimZeros)] Reading);

    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct List(#[packet(len = u16, via = TrimZeros, count = u16)] Vec<u32>);

    let value = |level, valid| Trimmed(Reading { level, valid });
    wire(value(0x0102, true), "03 010201");
    wire(value(0x0100, false), "01 01");
    wire(value(0, false), "01 00");
    reads("03 010000", value(0x0100, false));
    malformed::<Trimmed>("00", "Trimmed at byte 1: invalid trimmed data, which keeps a byte");
    malformed::<Trimmed>("04 01020100", "Trimmed at byte 1: 1 byte is left over");

    wire(List(vec![0; 3]), "0002 0003");
    for len in [1023, 1024, 1025, 1026, 5000] {
        assert_eq!(List::decode(&List(vec![0; len]).to_bytes().unwrap()), Ok(List(vec![0; len])));
    }
}

#[test]
fn a_count_is_inside_the_transform_and_a_length_or_a_slot_outside() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct Prefix(#[packet(len = u8, via = Xor([0xf0]), count = u8)] Vec<u16>);

    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct Slot(#[packet(slot(n = u8), len = u8, via = Xor([0xf0]), count = n)] Vec<u16>);

    wire(Prefix(vec![0x0102]), "03 f1 f1f2");
    wire(Slot(vec![0x0102]), "01 02 f1f2");
    malformed::<Prefix>("04 f1 f1f2 f0", "Prefix at byte 1: 1 byte is left over");
    malformed::<Slot>(
        "02 03 f1f2 f0",
        "Slot[1] at byte 2: the value runs past the length declared for it",
    );
}

#[test]
fn an_option_and_the_items_of_a_list_may_be_transformed() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct Many(
        #[packet(until = 0, via = Cobs)] Option<u16>,
        #[packet(none = 0xff, len = u8, via = Xor([1]))] Option<u16>,
        #[packet(item(until = 0, via = Cobs))] Vec<Reading>,
    );

    wire(Many(None, None, vec![]), "00 ff 00");
    let readings = vec![Reading { level: 1, valid: false }];
    wire(Many(Some(7), Some(7), readings), "01 01020700 02 0106 01 0102010100");
    malformed::<Many>(
        "00 ff 02 0102010100 0103010200",
        "Many.2[1].valid at byte 8: a bool must be 0 or 1, not 2",
    );
}

#[derive(Packet, Debug, PartialEq)]
#[packet(format = Be)]
struct Inner(u8, #[packet(len = u8, via = Xor([0x80]))] Reading);

#[derive(Packet, Debug, PartialEq)]
#[packet(format = Be)]
struct Outer(u16, #[packet(until = 0, via = Cobs)] Inner);

#[test]
fn an_error_inside_has_the_whole_path_and_the_offset_of_the_field() {
    wire(Outer(9, Inner(0, Reading { level: 1, valid: true })), "0009 01 05 03 808181 00");
    malformed::<Outer>(
        "0009 01 05 03 808182 00",
        "Outer.1.1.valid at byte 2: a bool must be 0 or 1, not 2",
    );
    // No more input could mend what ends early in there.
    assert_eq!(Outer::decode(hex("0009 01 04 03 8081 00")).unwrap_err().needed(), None);
}

#[test]
fn explain_shows_the_inner_fields() {
    let rows = [
        "0000 00 09 0 9",
        "0002 01 05 03 80 81 81 1 (transformed)",
        "0000 00 1.0 0",
        "0001 03 1.1 (len) 3",
        "0002 80 81 81 1.1 (transformed)",
        "0000 00 01 1.1.level 1",
        "0002 01 1.1.valid true",
        "0008 00 1 (terminator)",
    ];
    shows::<Outer>("0009 01 05 03 808181 00", &rows);
}

#[test]
fn transformed_bytes_may_not_hold_their_terminator() {
    #[derive(Packet, Debug, PartialEq)]
    struct Line(#[packet(until = b"\r\n", via = Xor([1]))] Vec<u8>);

    wire(Line(b"\r\n".into()), "0c0b 0d0a");
    unencodable(Line(vec![0x0c, 0x0b]), "Line", "the data holds its own terminator");
}

#[test]
fn a_transform_of_ones_own_may_refuse_either_way() {
    struct Add(u8);

    impl Transform for Add {
        fn encode(&self, plain: &[u8], out: &mut Vec<u8>) -> Result<(), Error> {
            for byte in plain {
                out.push(byte.checked_add(self.0).ok_or_else(|| Error::custom("too high"))?);
            }
            Ok(())
        }

        fn decode(&self, stored: &[u8], out: &mut Vec<u8>, _: usize) -> Result<(), Error> {
            for byte in stored {
                out.push(byte.checked_sub(self.0).ok_or_else(|| Error::custom("too low"))?);
            }
            Ok(())
        }
    }

    #[derive(Packet, Debug, PartialEq)]
    struct Shifted(u8, #[packet(len = rest, via = Add(_0 * 2))] Vec<u8>);

    wire(Shifted(2, vec![1]), "02 05");
    malformed::<Shifted>("02 0503", "Shifted.1 at byte 1: too low");
    unencodable(Shifted(2, vec![252]), "Shifted.1", "too high");
    let overflow = "arithmetic in an attribute overflows or divides by zero";
    malformed::<Shifted>("80 05", &format!("Shifted.1 at byte 1: {overflow}"));
    unencodable(Shifted(128, vec![]), "Shifted.1", overflow);
}

#[test]
fn a_context_sees_each_inner_field_once() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Counting)]
    struct Wrapped(#[packet(until = 0, via = Cobs, item(with = Counted))] Vec<u8>);

    let mut reads = Reads(0);
    assert_eq!(Wrapped::decode_with(hex("02 01 01 00"), &mut reads), Ok(Wrapped(vec![1, 0])));
    assert_eq!(reads, Reads(2));
}

/// Each stream is `hello hello hello`, as zlib itself compresses it.
#[cfg(feature = "flate")]
#[test]
fn each_deflate_envelope_reads_what_zlib_writes_and_nothing_but_that() {
    use miaonet_schema::transform::{Deflate, Gzip, Zlib};

    macro_rules! check {
        ($transform:ident, $name:literal, $header:literal, $trailer:literal) => {{
            #[derive(Packet, Debug, PartialEq)]
            struct Text(u8, #[packet(len = rest, via = $transform)] String);

            let (stream, text) =
                (concat!("07", $header, "cb48cdc9c957c8409000", $trailer), "hello hello hello");
            reads(stream, Text(7, text.into()));
            let written = Text(7, text.into()).to_bytes().unwrap();
            assert!(hex::encode(&written).ends_with($trailer));
            assert_eq!(Text::decode(&written), Ok(Text(7, text.into())));

            let message = concat!("Text.1 at byte 1: invalid ", $name);
            malformed::<Text>(&format!("{stream} 00"), message);
            for cut in (2..stream.len()).step_by(2) {
                malformed::<Text>(&stream[..cut], message);
            }
            if !$trailer.is_empty() {
                malformed::<Text>(&format!("{}ff", &stream[..stream.len() - 2]), message);
            }
        }};
    }

    check!(Deflate, "DEFLATE", "", "");
    check!(Zlib, "zlib", "789c", "3a2e067d");
    check!(Gzip, "gzip", "1f8b0800000000000003", "8088f9e511000000");
}

/// Each sum is that of the output of a decoder whose window starts as zeros.
#[cfg(feature = "flate")]
#[test]
fn a_reference_to_before_the_start_of_the_output_is_refused() {
    use miaonet_schema::transform::{Deflate, Gzip, Zlib};

    #[derive(Packet, Debug, PartialEq)]
    #[packet(tag = u8)]
    enum Packed {
        Bare(#[packet(len = rest, via = Deflate)] Vec<u8>),
        Zlib(#[packet(len = rest, via = Zlib)] Vec<u8>),
        Gzip(#[packet(len = rest, via = Gzip)] Vec<u8>),
    }

    for (stream, words) in [
        ("00 e300facf0f00", "DEFLATE"),
        ("01 789c e300facf0f00 007b0057", "zlib"),
        ("02 1f8b0800000000000003 e300facf0f00 4bd0366705000000", "gzip"),
    ] {
        let error = Packed::decode(&hex::decode(stream.replace(' ', "")).unwrap()).unwrap_err();
        assert_eq!(*error.kind(), miaonet_schema::ErrorKind::BadTransform(words));
    }
}
