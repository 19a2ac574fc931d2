//! `checksum`, over a range of fields.

use crate::support::*;
use crate::tools::*;
use fastrand::Rng;
use miaonet_schema::ErrorKind;
use miaonet_schema::checksum::{Covered, INTERNET, SUM, XOR};
use miaonet_schema::prelude::*;
use std::fmt::Debug;

/// Asserts what a sum stores for `123456789`, which is how catalogues tell them apart.
macro_rules! check_value {
    ($sum:expr, $repr:ident, $stored:literal) => {{
        #[derive(Packet, Debug, PartialEq)]
        #[packet(format = Be, checksum(repr = $repr, with = $sum))]
        struct Digits([u8; 9]);

        wire(Digits(*b"123456789"), concat!("313233343536373839", $stored));
    }};
}

#[test]
fn the_plain_sums_have_their_check_values() {
    check_value!(INTERNET, u16, "f62a");
    check_value!(SUM, u8, "dd");
    check_value!(SUM, i8, "dd");
    check_value!(SUM, u32, "000001dd");
    check_value!(XOR, u8, "31");
}

#[cfg(feature = "crc")]
#[test]
fn crcs_of_each_width_have_their_check_values() {
    use miaonet_schema::checksum::*;

    check_value!(CRC_8_SMBUS, u8, "f4");
    check_value!(CRC_16_MODBUS, u16, "4b37");
    check_value!(CRC_24_OPENPGP, u24, "21cf02");
    check_value!(CRC_32_ISCSI, u32, "e3069283");
    check_value!(CRC_64_XZ, u64, "995dc9bbdf1939fa");
    check_value!(CRC_82_DARC, u88, "009ea83f625023801fd612");
}

#[test]
fn the_internet_sum_follows_rfc_1071_however_its_bytes_are_split() {
    fn model(bytes: &[u8]) -> u16 {
        let word = |pair: &[u8]| u16::from_be_bytes([pair[0], *pair.get(1).unwrap_or(&0)]);
        !bytes.chunks(2).map(word).fold(0u16, |sum, word| {
            let (sum, carry) = sum.overflowing_add(word);
            sum + u16::from(carry)
        })
    }

    let mut rng = Rng::with_seed(4);
    for len in 0..300 {
        let random = (0..len).map(|_| rng.u8(..)).collect();
        for bytes in [vec![0; len], vec![0xff; len], random] {
            let (head, rest) = bytes.split_at(rng.usize(..=len));
            let (middle, tail) = rest.split_at(rng.usize(..=rest.len()));
            assert_eq!(INTERNET(&bytes), model(&bytes), "{bytes:02x?}");
            assert_eq!(INTERNET.of([head, middle, tail]), model(&bytes), "{bytes:02x?}");
        }
    }
}

#[derive(Packet, Debug, PartialEq)]
#[packet(format = Be)]
struct Before {
    kind: u8,
    #[packet(checksum(repr = u8, with = SUM, over = flag..=id))]
    flag: bool,
    id: u16,
    last: u8,
}

#[test]
fn a_checksum_covers_its_range_and_no_more() {
    wire(Before { kind: 0xf0, flag: true, id: 0x0203, last: 0x70 }, "f0 06 01 0203 70");
    reads("f1 06 01 0203 71", Before { kind: 0xf1, flag: true, id: 0x0203, last: 0x71 });
    malformed::<Before>(
        "f0 06 03 0203 70",
        "Before at byte 1: the checksum is 0x6, but the bytes give 0x8",
    );
    malformed::<Before>("f0 08 03 0203 70", "Before.flag at byte 2: a bool must be 0 or 1, not 3");
}

#[test]
fn explain_shows_a_checksum_before_its_field() {
    let rows = [
        "0000 f0 kind 240",
        "0001 06 flag (checksum) 0x6",
        "0002 01 flag true",
        "0003 02 03 id 515",
        "0005 70 last 112",
    ];
    shows::<Before>("f0 06 01 0203 70", &rows);
}

#[test]
fn a_checksum_may_follow_its_range_and_a_types_own_takes_one() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be, magic = b"\x10")]
    struct After(String, #[packet(checksum(repr = u16, with = SUM, over = ..=_0))] u8);

    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be, magic = b"\x10")]
    #[packet(checksum(repr = u16, with = SUM, over = _1.., endian = little))]
    struct Trailer(u8, #[packet(len = rest)] Vec<u8>);

    wire(After("a".into(), 9), "10 0161 0072 09");
    wire(Trailer(9, vec![0xff, 3]), "10 09 ff03 0201");
    malformed::<Trailer>(
        "10 09 ff04 0201",
        "Trailer at byte 4: the checksum is 0x102, but the bytes give 0x103",
    );
}

#[test]
fn inside_its_own_range_it_counts_as_zeros() {
    fn weighted(bytes: &[u8]) -> u16 {
        (1..).zip(bytes).map(|(weight, byte)| weight * u16::from(*byte)).sum()
    }

    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct Function(u8, #[packet(checksum(repr = u16, with = weighted, over = ..))] u8);

    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct OddPlace(u8, #[packet(checksum(repr = u16, with = INTERNET, over = ..))] u8);

    wire(Function(1, 2), "01 0009 02");
    wire(OddPlace(1, 2), "01 fefd 02");
}

#[test]
fn a_closure_sees_args_and_the_fields_before_the_range() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be, args(address: u8))]
    struct Segment {
        salt: u8,
        #[packet(checksum(repr = u8, with = |bytes| XOR(bytes) ^ salt ^ address, over = a..=a))]
        a: u8,
        #[packet(checksum(
            repr = u16,
            with = |range: Covered| INTERNET.after(&[address], range),
            over = b..
        ))]
        b: u8,
    }

    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct Datagram(u8, #[packet(args(_0))] Segment);

    wire(Datagram(1, Segment { salt: 2, a: 4, b: 8 }), "01 02 07 04 fef7 08");
    malformed::<Datagram>(
        "00 02 07 04 fef7 08",
        "Datagram.1 at byte 2: the checksum is 0x7, but the bytes give 0x6",
    );
}

#[test]
fn a_functions_sum_must_fit() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(checksum(repr = u8, with = *SUM))]
    struct Narrow([u8; 2]);

    wire(Narrow([200, 55]), "c837 ff");
    unencodable(Narrow([200, 56]), "Narrow", "256 does not fit its integer");
    malformed::<Narrow>(
        "c838 00",
        "Narrow at byte 2: the checksum is 0x0, but the bytes give 0x100",
    );
}

#[test]
fn none_is_accepted_unchecked_and_never_written() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct Udp(#[packet(checksum(repr = u16, with = INTERNET, over = .., none = 0))] u16);

    wire(Udp(1), "fffe 0001");
    wire(Udp(0xffff), "ffff ffff");
    reads("0000 1234", Udp(0x1234));
    malformed::<Udp>(
        "ffff 1234",
        "Udp at byte 0: the checksum is 0xffff, but the bytes give 0xedcb",
    );
}

#[test]
fn a_sum_covers_the_final_bytes_of_the_lengths_and_sums_in_its_range() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct Layers {
        #[packet(checksum(repr = u16, with = SUM, over = start..))]
        start: (),
        #[packet(length(repr = varint, over = data..), checksum(repr = u8, with = XOR, over = data..))]
        #[packet(len = varint)]
        data: Vec<u8>,
    }

    /// The outer sum comes after the inner one, and before the end of that one's range.
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct Within(
        #[packet(checksum(repr = u8, with = SUM, over = _0..=_0))] u8,
        #[packet(checksum(repr = u8, with = SUM, over = ..))] u8,
    );

    let value = |len| Layers { start: (), data: vec![0; len] };
    wire(value(1), "0004 02 01 01 00");
    wire(value(128), &format!("0185 8201 81 8001 {}", "00".repeat(128)));
    wire(Within(1, 4), "01 01 06 04");
}

/// Flips each bit of the bytes at `covered`. Only the sum may notice, and no field may be read.
#[track_caller]
fn is_checked_first<T>(value: T, covered: impl IntoIterator<Item = usize>)
where
    T: EncodeWith<Reads> + for<'de> DecodeWith<'de, Reads> + PartialEq + Debug,
{
    let (bytes, mut reads) = (counted_bytes(&value), Reads(0));
    assert_eq!(T::decode_with(&bytes, &mut reads), Ok(value));
    assert_ne!(reads, Reads(0));
    for (at, bit) in covered.into_iter().flat_map(|at| (0..8).map(move |bit| (at, bit))) {
        let (mut bytes, mut reads) = (bytes.clone(), Reads(0));
        bytes[at] ^= 1 << bit;
        let error = T::decode_with(&bytes, &mut reads).unwrap_err();
        assert!(matches!(error.kind(), ErrorKind::BadChecksum { .. }), "{bytes:02x?}: {error}");
        assert_eq!(reads, Reads(0), "{bytes:02x?}");
    }
}

#[derive(Packet, Debug, PartialEq)]
#[packet(format = Counting)]
struct Body(#[packet(with = Counted)] u8, bool, String);

fn body() -> Body {
    Body(7, true, "a".into())
}

#[test]
fn a_types_sum_is_checked_before_its_fields_wherever_its_end_is_known() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Counting, frame(len = varint), checksum(repr = u8, with = SUM))]
    struct Framed(Body);

    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Counting, checksum(repr = u8, with = SUM))]
    struct ToTheEnd(Body, #[packet(len = rest)] Vec<u8>);

    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Counting, checksum(repr = u8, with = SUM))]
    struct BySlot(#[packet(slot(n = u8))] bool, #[packet(len = n)] Body, bool);

    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Counting, frame(len = u8, tag = u8), checksum(repr = u8, with = SUM))]
    enum Tagged {
        Empty,
        Full(Body),
    }

    is_checked_first(Framed(body()), 1..6);
    is_checked_first(ToTheEnd(body(), vec![1]), 0..6);
    is_checked_first(BySlot(true, body(), false), 1..8);
    is_checked_first(Tagged::Full(body()), 1..7);
}

#[test]
fn a_sum_after_a_prefixed_field_is_checked_before_it() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Counting, checksum(repr = u8, with = SUM))]
    struct ByPrefix(#[packet(len = u8)] Body);

    is_checked_first(ByPrefix(body()), 1..6);
}

#[test]
fn a_fields_sum_is_checked_before_its_range_wherever_its_end_is_known() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Counting)]
    struct Ahead(
        #[packet(length(repr = varint, over = _0..), checksum(repr = u8, with = SUM, over = _0..))]
        Body,
    );

    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Counting)]
    struct Inside(
        #[packet(length(repr = u8, over = ..), with = Counted, len = 1)] u8,
        bool,
        #[packet(checksum(repr = u16, with = INTERNET, over = ..))] Body,
    );

    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Counting)]
    struct Behind(
        #[packet(length(repr = u8, over = _0..=_0))] Body,
        #[packet(checksum(repr = u8, with = XOR, over = _0..=_0))] String,
    );

    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Counting)]
    enum InVariant {
        Only(
            #[packet(length(repr = u8, over = _0..), checksum(repr = u8, with = SUM, over = _0..))]
            Option<Vec<Body>>,
        ),
    }

    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Counting)]
    struct Fixed(
        #[packet(checksum(repr = u8, with = SUM, over = ..=_1))] bool,
        #[packet(len = 4)] Body,
        String,
    );

    is_checked_first(Ahead(body()), 1..6);
    is_checked_first(Inside(7, true, body()), 1..9);
    is_checked_first(Behind(body(), String::new()), 1..6);
    is_checked_first(InVariant::Only(Some(vec![body()])), 2..9);
    is_checked_first(Fixed(true, body(), String::new()), 0..6);
}

#[test]
fn a_sum_whose_end_is_unknown_is_still_checked() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct Open(#[packet(checksum(repr = u8, with = SUM, over = _0..=_1))] String, Vec<u16>, u8);

    wire(Open("a".into(), vec![2], 9), "65 0161 010002 09");
    malformed::<Open>(
        "65 0162 010002 09",
        "Open at byte 0: the checksum is 0x65, but the bytes give 0x66",
    );
}

#[test]
fn a_bad_sum_deep_in_a_message_has_its_path_and_offset() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct Log(Vec<Option<Before>>);

    malformed::<Log>(
        "02 00 01 f0 07 01 0203 70",
        "Log[1] at byte 4: the checksum is 0x7, but the bytes give 0x6",
    );
}

#[test]
fn a_variant_s_sum_may_cover_the_tag_and_itself() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be, tag = u8)]
    enum Message {
        Empty,
        Summed(#[packet(checksum(repr = u8, with = SUM, over = ..=_0))] u8, u8),
    }

    wire(Message::Empty, "00");
    wire(Message::Summed(5, 9), "01 06 05 09");
    malformed::<Message>(
        "01 07 05 09",
        "Message.Summed at byte 1: the checksum is 0x7, but the bytes give 0x6",
    );
}

#[test]
fn a_trailer_is_found_behind_the_padding_of_bits() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be, bits, tag = u5, checksum(repr = u8, with = SUM))]
    enum Signal {
        Off,
        On,
        Dimmed(#[packet(repr = u6)] u8),
    }

    wire(Signal::Off, "00 00");
    wire(Signal::On, "08 08");
    wire(Signal::Dimmed(1), "1020 30");
}

#[test]
fn a_sum_counted_back_from_the_end_is_not_sought_before_its_range() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct Late(
        u8,
        #[packet(len = rest - 4)] Vec<u8>,
        #[packet(checksum(repr = u16, with = SUM, over = _1..))] u16,
    );

    wire(Late(9, vec![1], 2), "09 01 0003 0002");
    malformed::<Late>("01 010101", "Late.1 at byte 1: the input ends at least 1 byte early");
}

#[test]
fn a_range_may_be_empty_behind_a_terminator_that_is_left_out() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be, checksum(repr = u8, with = SUM, over = _1..))]
    struct Request(#[packet(until(0xff, or_end))] Vec<u8>, #[packet(len = rest)] Vec<u8>);

    wire(Request(vec![1], vec![2]), "01 ff 02 02");
    wire(Request(vec![1], vec![]), "01 00");
}

#[test]
fn a_sum_of_no_bytes_keeps_the_terminator_before_its_type() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be, checksum(repr = u8, with = SUM))]
    struct Seal;
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct Note(#[packet(until(0xff, or_end))] Vec<u8>, #[packet(when = remaining)] Option<Seal>);

    wire(Note(vec![1], Some(Seal)), "01 ff 00");
    wire(Note(vec![1], None), "01");
}

#[test]
fn fields_may_follow_a_summed_or_end_value_that_has_a_region() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct Request(
        #[packet(checksum(repr = u8, with = SUM, over = ..), until(0xff, or_end))] Vec<u8>,
    );
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct Holder(#[packet(len = u8)] Request, u8);

    wire(Holder(Request(vec![1, 2]), 9), "03 03 0102 09");
}

#[test]
fn a_variant_sums_its_last_field_without_the_terminator() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    enum Any {
        Bytes(
            #[packet(checksum(repr = u8, with = SUM, over = _0..=_0), until(0xff, or_end))] Vec<u8>,
        ),
        Items(
            #[packet(checksum(repr = u8, with = SUM, over = _0..=_0))]
            #[packet(until(0xff, or_end), item(until = 0, via = miaonet_schema::transform::Cobs))]
            Option<Vec<u8>>,
        ),
    }

    wire(Any::Bytes(vec![1, 2]), "00 03 0102");
    wire(Any::Items(None), "01 00 00");
    wire(Any::Items(Some(vec![])), "01 01 01");
    wire(Any::Items(Some(vec![7])), "01 0a 01 020700");
}
