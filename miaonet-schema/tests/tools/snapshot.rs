//! The forms of `assert_wire_snapshot!`, and its check of the round trip.

use miaonet_schema::assert_wire_snapshot;
use miaonet_schema::prelude::*;

use crate::sampler::Opaque;

#[derive(Packet, Debug, PartialEq)]
struct Sample<'a> {
    name: &'a str,
    #[packet(max = 9)]
    level: u8,
}

#[test]
fn unnamed_and_named_snapshots_are_files_beside_the_test() {
    let name = String::from("a");
    let sample = Sample { name: &name, level: 1 };
    assert_wire_snapshot!(sample);
    assert_wire_snapshot!(format!("level_{}", sample.level), &sample);
}

#[test]
fn a_nan_round_trips() {
    #[derive(Packet, Debug, PartialEq)]
    struct Reading(f32);

    assert_wire_snapshot!(Reading(f32::from_bits(0x7fc0_0001)), @"
    Reading, 4 bytes
    0000  01 00 c0 7f  NaN
    ");
}

#[test]
fn a_context_is_made_anew_for_each_pass() {
    #[derive(Format)]
    #[format(context = u8)]
    struct Versioned;

    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Versioned)]
    struct Hello {
        #[packet(when = ctx >= 2)]
        color: Option<u8>,
    }

    assert_wire_snapshot!(context = 2, Hello { color: Some(7) }, @"
    Hello, 1 byte
    0000  07  color  7
    ");
    assert_wire_snapshot!(context = 1, "version_1", Hello { color: None });
}

#[test]
#[should_panic = "the value does not encode: Sample.level at byte 1: 10 is above the maximum of 9"]
fn a_value_that_does_not_encode_fails() {
    assert_wire_snapshot!(Sample { name: "", level: 10 });
}

#[test]
#[should_panic = "the value does not round-trip:\nencoded: Lossy(5)\ndecoded: Lossy(0)"]
fn a_value_that_comes_back_as_another_fails() {
    #[derive(Packet, Debug, PartialEq)]
    struct Lossy(#[packet(with = Opaque)] u8);

    assert_wire_snapshot!(Lossy(5));
}
