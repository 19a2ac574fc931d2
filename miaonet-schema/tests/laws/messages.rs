//! Errors help, and the obvious spelling of a declaration works.

use crate::support::*;
use miaonet_schema::prelude::*;
use miaonet_schema::{DecodeAs, EncodeAs, Error, Input, Output};

#[test]
fn a_count_too_large_for_its_slot_names_the_users_field_and_the_limit() {
    #[derive(Packet, Debug)]
    struct Rtp {
        #[packet(slot(count = u4), repr = u4)]
        version: u8,
        #[packet(count = count)]
        sources: Vec<u8>,
    }

    #[derive(Packet, Debug)]
    struct Words {
        #[packet(slot(size = u8))]
        kind: u8,
        #[packet(len = size * 4)]
        data: Vec<u8>,
    }

    let error = Rtp { version: 2, sources: vec![0; 16] }.to_bytes().unwrap_err();
    let cause = "16 does not fit its integer, which allows at most 15";
    assert_eq!(error.to_string(), format!("Rtp.sources at byte 1: {cause}"));
    let error = Words { kind: 0, data: vec![0; 1024] }.to_bytes().unwrap_err();
    assert_eq!(error.path(), "Words.data");
    assert!(
        error.to_string().ends_with("1024 does not fit its integer, which allows at most 1020")
    );
}

#[test]
fn the_largest_u128_is_not_called_minus_one() {
    #[derive(Packet, Debug)]
    struct Count(#[packet(count = u128)] Vec<u8>);

    #[derive(Packet, Debug)]
    struct Slot(#[packet(slot(n = u128), len = n)] Vec<u8>);

    #[derive(Packet, Debug)]
    struct Narrow(#[packet(repr = u128)] i8);

    #[derive(Packet, Debug)]
    struct Bounded(#[packet(max = 9)] u128);

    #[derive(Packet, Debug)]
    #[packet(tag = u128)]
    enum Tagged {
        Only,
    }

    let (bytes, max) = (&"ff".repeat(16), u128::MAX);
    malformed::<Count>(bytes, &format!("Count at byte 0: {max} gives no valid length"));
    malformed::<Slot>(bytes, &format!("Slot at byte 16: {max} gives no valid length"));
    malformed::<Narrow>(bytes, &format!("Narrow at byte 0: {max} does not fit its integer"));
    malformed::<Bounded>(bytes, &format!("Bounded at byte 0: {max} is above the maximum of 9"));
    malformed::<Tagged>(bytes, &format!("Tagged at byte 0: unknown tag {max}"));
}

#[test]
fn wrong_magic_says_what_is_right() {
    #[derive(Packet, Debug)]
    #[packet(magic = b"\x89PNG")]
    struct Bytes;

    #[derive(Packet, Debug)]
    #[packet(magic = u16(0xcafe))]
    struct Number;

    malformed::<Bytes>("47494638", "Bytes at byte 0: wrong magic: expected 89 50 4e 47");
    malformed::<Number>("0000", "Number at byte 0: wrong magic: expected u16(51966)");
}

#[test]
fn a_codec_with_generic_arguments_needs_no_turbofish() {
    struct Fixed<const ONE: u32>;

    impl<const ONE: u32> EncodeAs for Fixed<ONE> {
        type Value = f32;

        fn encode(value: &f32, out: &mut Output<'_>, _: &mut ()) -> Result<(), Error> {
            out.bytes(&((value * ONE as f32) as u16).to_le_bytes())
        }
    }

    impl<const ONE: u32> DecodeAs<'_> for Fixed<ONE> {
        fn decode(input: &mut Input<'_>, _: &mut ()) -> Result<f32, Error> {
            Ok(f32::from(u16::from_le_bytes(input.array()?)) / ONE as f32)
        }
    }

    #[derive(Packet, Debug, PartialEq)]
    struct Speeds(
        #[packet(with = Fixed<4096>)] f32,
        #[packet(with = Fixed::<256>)] f32,
        #[packet(item(with = Fixed<{ 1 << 4 }>), count = u8)] Vec<f32>,
    );

    wire(Speeds(1.5, 1.5, vec![1.5]), "0018 8001 01 1800");
}

#[test]
fn a_unit_field_can_hold_magic_that_ends_in_mid_byte() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(endian = big)]
    struct Version(#[packet(magic = u4(4))] (), #[packet(repr = u4)] u8);

    wire(Version((), 5), "45");
}
