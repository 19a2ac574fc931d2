//! Checks that need only `core`, so that `embedded/` can run them on a microcontroller too.

use core::fmt::Debug;
use heapless::{String, Vec};
use miaonet_schema::checksum::{CRC_16_MODBUS, INTERNET};
use miaonet_schema::layout::Endian;
use miaonet_schema::prelude::*;
use miaonet_schema::stream::Deframer;
use miaonet_schema::transform::{Cobs, Slip, TrimZeros, Xor};
use miaonet_schema::{Carries, DecodeAs, EncodeAs, Error, ErrorKind, Input, Output, Unit};

macro_rules! all {
    ($($check:ident)*) => { &[$((stringify!($check), $check)),*] };
}

pub const ALL: &[(&str, fn())] = all! {
    a_registry_goes_both_ways
    text_and_bytes_borrow
    containers_hold_up_to_their_capacity
    a_heapless_vector_is_a_buffer
    bit_streams_and_scaled_numbers
    checksums
    transforms
    transformed_bytes_have_a_limit
    a_varint_prefix_widens
    contexts_and_codecs
    a_fixed_deframer_finds_a_frame_behind_noise
};

/// Whether miaonet-schema has its feature `alloc`, without which an error has no path.
fn has_allocator() -> bool {
    !Reading::decode(&[]).unwrap_err().path().is_empty()
}

/// `value` has these `bytes`, and fits no less room. Changed, they give an error or a value that
/// comes back.
#[track_caller]
fn check<T: Encode + for<'de> Decode<'de> + PartialEq + Debug>(value: T, bytes: &[u8]) {
    let [out, changed] = &mut [[0; 320]; 2];
    assert_eq!(value.encode_to_slice(out).map(|len| &out[..len]), Ok(bytes));
    assert_eq!(T::decode(bytes).as_ref(), Ok(&value));
    for at in 0..bytes.len() {
        assert_eq!(
            value.encode_to_slice(&mut out[..at]).unwrap_err().kind(),
            &ErrorKind::BufferFull
        );
        assert!(T::decode(&bytes[..at]).is_err() || T::OPEN_ENDED);
        for flip in [1, 2, 0x10, 0x80, 0xff, bytes[at]] {
            let changed = &mut changed[..bytes.len()];
            changed.copy_from_slice(bytes);
            changed[at] ^= flip;
            if let Ok(other) = T::decode(changed) {
                let len = other.encode_to_slice(out).unwrap();
                assert_eq!(T::decode(&out[..len]), Ok(other));
            }
        }
    }
}

/// The same, and it needs no more room than its bytes.
#[track_caller]
fn check_exactly<T: Encode + for<'de> Decode<'de> + PartialEq + Debug>(value: T, bytes: &[u8]) {
    assert_eq!(value.encode_to_slice(&mut [0; 320][..bytes.len()]), Ok(bytes.len()));
    check(value, bytes);
}

#[track_caller]
fn refused<'de, T: Decode<'de> + Debug>(bytes: &'de [u8], kind: ErrorKind, offset: usize) {
    let error = T::decode(bytes).unwrap_err();
    assert_eq!((error.kind(), error.offset()), (&kind, offset));
}

fn list<T: Clone, const N: usize>(items: &[T]) -> Vec<T, N> {
    items.try_into().unwrap()
}

fn text<const N: usize>(text: &str) -> String<N> {
    text.try_into().unwrap()
}

#[derive(Format)]
#[format(endian = big, text(len = u8), list(count = u8))]
struct Serial;

#[derive(Packet, Clone, Debug, PartialEq)]
#[packet(format = Serial)]
struct Reading {
    is_hot: bool,
    #[packet(when = is_hot)]
    degrees: Option<i16>,
}

const HOT: Reading = Reading { is_hot: true, degrees: Some(0x100) };

fn a_registry_goes_both_ways() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Serial, registry, frame(len = u8, tag = u8))]
    enum Message {
        Ping,
        Reading(Reading),
        Uptime(#[packet(repr = varint)] u64),
    }

    check_exactly(Message::Ping, &[0, 0]);
    check_exactly(Message::Reading(HOT), &[3, 1, 1, 1, 0]);
    check_exactly(Message::Uptime(1 << 35), &[6, 2, 0x80, 0x80, 0x80, 0x80, 0x80, 1]);
    let out = &mut [0; 5];
    assert_eq!(Message::encode_packet_to_slice(&HOT, out, &mut ()), Ok(5));
    assert_eq!(out, &[3, 1, 1, 1, 0]);
    refused::<Message>(&[1, 1, 7], ErrorKind::InvalidBool(7), 2);
    refused::<Message>(&[0, 9], ErrorKind::UnknownTag(9), 1);
    assert_eq!(Message::decode(&[3, 1, 1]).unwrap_err().needed(), Some(2));
}

fn text_and_bytes_borrow() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Serial)]
    struct Log<'a>(#[packet(until = b"\r\n")] &'a str, &'a [u8]);

    let (log, bytes, out) = (Log("é", &[7]), b"\xc3\xa9\r\n\x01\x07", &mut [0; 6]);
    assert_eq!((log.encode_to_slice(out), &*out), (Ok(6), bytes));
    assert_eq!(Log::decode(bytes), Ok(log));
    refused::<Log<'_>>(b"a\xff\r\n\0", ErrorKind::InvalidText("UTF-8"), 1);
}

fn containers_hold_up_to_their_capacity() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Serial)]
    struct Batch {
        name: String<3>,
        key: Vec<u8, 2, u8>,
        readings: Vec<Reading, 1>,
        #[packet(until = 0)]
        words: Vec<u16, 2>,
    }

    let batch = Batch {
        name: text("aé"),
        key: [8, 9].into(),
        readings: list(&[HOT]),
        words: list(&[1, 2]),
    };
    check_exactly(batch, b"\x03a\xc3\xa9\x02\x08\x09\x01\x01\x01\0\0\x01\0\x02\0\0");
    let above = |max, unit| ErrorKind::AboveMax { found: max + 1, max, unit };
    refused::<Batch>(b"\x04abcd\0\0\0\0", above(3, Unit::Bytes), 0);
    refused::<Batch>(&[0, 3, 1, 2, 3, 0, 0, 0], above(2, Unit::Bytes), 1);
    refused::<Batch>(&[0, 0, 2, 0, 0, 0, 0], above(1, Unit::Items), 2);
    refused::<Batch>(&[0, 0, 0, 0, 1, 0, 2, 0, 3, 0, 0], above(2, Unit::Items), 3);
}

fn a_heapless_vector_is_a_buffer() {
    let mut out = Vec::<u8, 7>::new();
    assert_eq!([HOT.encode(&mut out), HOT.encode(&mut out)], [Ok(()), Ok(())]);
    assert_eq!(HOT.encode(&mut out).unwrap_err().kind(), &ErrorKind::BufferFull);
    assert_eq!(out, [1, 1, 0, 1, 1, 0]);
}

fn bit_streams_and_scaled_numbers() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(endian = big, bits)]
    struct Status {
        #[packet(slot(count = u2), repr = u6 / 4)]
        volts: f32,
        #[packet(len = u4)]
        name: String<2>,
        #[packet(count = count, item(repr = u2))]
        modes: Vec<u8, 3>,
    }

    let status = Status { volts: 3.25, name: text("A"), modes: list(&[1, 2]) };
    check_exactly(status, &[0b10_001101, 0x14, 0x16]);
}

fn checksums() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(endian = big, checksum(repr = u16, with = CRC_16_MODBUS, endian = little))]
    struct Request(u8, u8, u16, u16);

    #[derive(Packet, Debug, PartialEq)]
    #[packet(endian = big)]
    struct Inside(
        u16,
        #[packet(checksum(repr = u16, with = |bytes| !INTERNET(bytes), over = ..))] u16,
    );

    check_exactly(Request(1, 3, 0, 10), &[1, 3, 0, 0, 0, 10, 0xc5, 0xcd]);
    check_exactly(Inside(0x1234, 1), &[0x12, 0x34, 0x12, 0x35, 0, 1]);
    refused::<Inside>(
        &[0x12, 0x34, 0, 0, 0, 1],
        ErrorKind::BadChecksum { stored: 0, computed: 0x1235 },
        2,
    );
}

fn transforms() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Serial)]
    struct Stuffed(
        #[packet(until = 0, via = Cobs)] Reading,
        #[packet(until = 0xc0, via = Slip)] u16,
    );

    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Serial)]
    struct Masked(u8, #[packet(len = u8, via = Xor([_0]))] String<4>);

    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Serial)]
    struct Trimmed(#[packet(len = u8, via = TrimZeros)] (u32, Vec<u16, 2>));

    check_exactly(Stuffed(HOT, 0xc001), &[3, 1, 1, 1, 0, 0xdb, 0xdc, 1, 0xc0]);
    check_exactly(Masked(0x20, text("ab")), b"\x20\x02AB");
    check(Trimmed((7, list(&[0, 0]))), &[5, 0, 0, 0, 7, 2]);
}

fn transformed_bytes_have_a_limit() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(max_memory = 8)]
    struct Masked(#[packet(len = rest, via = Xor([1]))] Vec<u8, 16>);

    check_exactly(Masked(list(&[0; 8])), &[1; 8]);
    let too_much = (!has_allocator()).then_some(&ErrorKind::TooMuchMemory(8));
    let encoded = Masked(list(&[0; 9])).encode_to_slice(&mut [0; 16]);
    assert_eq!(encoded.as_ref().err().map(Error::kind), too_much);
    assert_eq!(Masked::decode(&[1; 9]).as_ref().err().map(Error::kind), too_much);
}

fn a_varint_prefix_widens() {
    #[derive(Packet, Debug, PartialEq)]
    struct Long(#[packet(len = varint)] ([u8; 128], bool));

    let bytes = &mut [0; 131];
    bytes[..2].copy_from_slice(&[0x81, 1]);
    bytes[2..130].fill(7);
    check_exactly(Long(([7; 128], false)), bytes);
}

fn contexts_and_codecs() {
    /// A number, as its distance from the last.
    struct Delta;

    impl EncodeAs<u16> for Delta {
        type Value = u16;

        fn encode(value: &u16, out: &mut Output<'_>, last: &mut u16) -> Result<(), Error> {
            let distance = value.checked_sub(*last).ok_or_else(|| Error::custom("it went back"))?;
            *last = *value;
            out.number(distance, Endian::Big)
        }
    }

    impl DecodeAs<'_, u16> for Delta {
        fn decode(input: &mut Input<'_>, last: &mut u16) -> Result<u16, Error> {
            *last = last.wrapping_add(input.number(Endian::Big)?);
            Ok(*last)
        }
    }

    #[derive(Format)]
    #[format(endian = big, context = u16)]
    struct Running;

    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Running)]
    struct Ticks(u8, #[packet(item(with = Delta))] [u16; 2]);

    let out = &mut [0; 5];
    assert_eq!(
        (Ticks(9, [5, 7]).encode_to_slice_with(out, &mut 4), &*out),
        (Ok(5), &[9, 0, 1, 0, 2])
    );
    assert_eq!(Ticks::decode_with(out, &mut 4), Ok(Ticks(9, [5, 7])));
    let error = Ticks(9, [5, 3]).encode_to_slice_with(out, &mut 4).unwrap_err();
    assert!(matches!((error.kind(), error.offset()), (ErrorKind::Custom(_), 3)));
    let error = Ticks(9, [5, 7]).encode_to_slice_with(&mut out[..4], &mut 4).unwrap_err();
    assert_eq!(error.kind(), &ErrorKind::BufferFull);
}

fn a_fixed_deframer_finds_a_frame_behind_noise() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(magic = [0xfe], frame(len = u8))]
    struct Line<'a>(#[packet(len = rest)] &'a str);

    let (mut frames, mut found) = (Deframer::fixed::<6>().resynchronizing(), 0);
    for byte in b"\xfe\x40\xfe\x03\xfe\x04miao" {
        assert_eq!(frames.push(&[*byte]), b"");
        while let Some(line) = frames.next::<Line<'_>>().unwrap() {
            assert_eq!(line, Line("miao"));
            found += 1;
        }
    }
    assert_eq!((found, frames.bytes_skipped()), (1, 4));
}
