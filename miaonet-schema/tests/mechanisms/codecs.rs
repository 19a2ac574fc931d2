//! What a custom codec can use: args, plain numbers, its position, earlier bytes and state.

use crate::specimens::codecs::{Above, Inverted, Shared};
use crate::support::*;
use crate::tools::*;
use miaonet_schema::layout::Endian;
use miaonet_schema::prelude::*;
use miaonet_schema::transform::Xor;
use miaonet_schema::{DecodeAs, EncodeAs, Error, Input, Output};

#[derive(Packet, Debug, PartialEq)]
#[packet(format = Be)]
struct Span {
    start: u16,
    #[packet(with = Above, args(start))]
    end: u16,
}

#[test]
fn a_codec_takes_args() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct Many(
        u16,
        #[packet(item(with = Above, args(_0 + 1)))] Vec<u16>,
        #[packet(with = Above, args(_0))] Option<u16>,
    );

    wire(Span { start: 256, end: 556 }, "0100 ac02");
    unencodable(Span { start: 2, end: 1 }, "Span.end", "below its base");
    malformed::<Span>("ffff 01", "Span.end at byte 2: too far");
    wire(Many(5, vec![6, 8], Some(6)), "0005 02 00 02 01 01");
    malformed::<Many>("fffd 02 01 02 00", "Many.1[1] at byte 4: too far");
}

#[test]
fn a_codec_reads_and_writes_plain_numbers() {
    struct Both;

    impl EncodeAs for Both {
        type Value = (i16, f32);

        fn encode(value: &(i16, f32), out: &mut Output<'_>, _: &mut ()) -> Result<(), Error> {
            out.number(value.0, Endian::Little)?;
            out.number(value.1, Endian::Big)
        }
    }

    impl DecodeAs<'_> for Both {
        fn decode(input: &mut Input<'_>, _: &mut ()) -> Result<(i16, f32), Error> {
            Ok((input.number(Endian::Little)?, input.number(Endian::Big)?))
        }
    }

    #[derive(Packet, Debug, PartialEq)]
    struct Numbers(#[packet(with = Both)] (i16, f32));

    wire(Numbers((-2, 1.5)), "feff 3fc00000");
}

#[derive(Packet, Debug, PartialEq)]
#[packet(format = Be)]
struct Words(#[packet(item(with = Shared))] Vec<String>);

fn words(words: &[&str]) -> Words {
    Words(words.iter().map(|word| word.to_string()).collect())
}

#[test]
fn positions_count_from_the_message_and_state_lasts_for_one() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be, frame(len = u16))]
    struct Framed(Words, #[packet(len = u8)] Words);

    // This encodes the value several times, also after another's byte.
    wire(words(&["a", "b", "a", "b"]), "04 0161 0162 ff0001 ff0003");
    wire(Framed(words(&["a"]), words(&["a"])), "0008 01 0161 04 01 ff0003");
}

#[test]
fn earlier_bytes_lie_before_the_position() {
    for bytes in ["02 ff0004 0161", "01 ff0100", "02 0161 ff0002"] {
        let error = Words::decode(hex(bytes)).unwrap_err();
        assert_eq!(error.kind().to_string(), "a pointer does not lead backwards", "{bytes}");
    }
    malformed::<Words>("02 00 ff0009", "Words[1] at byte 2: a pointer does not lead backwards");
}

#[test]
fn a_position_is_never_written_wrong_after_a_prefix_grows() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct Growing(#[packet(len = varint)] Words);

    wire(Growing(words(&["a", "a"])), "06 02 0161 ff0002");
    let error = Growing(words(&["a", &"b".repeat(200), "a"])).to_bytes().unwrap_err();
    assert_eq!(error.kind(), &miaonet_schema::ErrorKind::PositionMoved);
}

#[test]
fn transformed_bytes_are_a_message_of_their_own_for_positions_and_state() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct Masked(Words, #[packet(len = u8, via = Xor([0]))] Words, Words);

    let value = Masked(words(&["b", "a"]), words(&["a", "c", "a"]), words(&["c", "a"]));
    wire(value, "02 0162 0161  08 03 0161 0163 ff0001  02 0163 ff0003");
}

#[derive(Packet, Debug, PartialEq)]
#[packet(format = Be)]
struct Secret(u8, #[packet(with = Inverted<Span>)] Span);

#[test]
fn an_error_from_a_child_reader_has_the_whole_path_and_the_fields_offset() {
    wire(Secret(7, Span { start: 1, end: 3 }), "07 0003 fffe fd");
    malformed::<Secret>("07 0003 0000 fe", "Secret.1.end at byte 1: too far");
    malformed::<Secret>("07 0004 fffe fd 00", "Secret.1 at byte 1: 1 byte is left over");
    assert_eq!(Secret::decode(hex("07 0002 fffe")).unwrap_err().needed(), None);
}

#[test]
fn explain_shows_a_codecs_value_and_what_it_read_from_other_bytes() {
    shows::<Span>("0100 ac02", &["0000 01 00 start 256", "0002 ac 02 end 556"]);
    let rows = [
        "0000 07 0 7",
        "0001 00 03 1 Span { start: 1, end: 3 }",
        "0003 ff fe fd 1",
        "0000 00 01 1.start 1",
        "0002 02 1.end 3",
    ];
    shows::<Secret>("07 0003 fffe fd", &rows);
}
