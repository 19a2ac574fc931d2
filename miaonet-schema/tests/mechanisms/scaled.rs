//! `repr` with arithmetic, on integers and on floats.

use crate::support::*;
use crate::tools::*;
use fastrand::Rng;
use miaonet_schema::prelude::*;

#[test]
fn an_integer_that_no_stored_number_gives_is_an_error() {
    #[derive(Packet, Debug, PartialEq)]
    struct Id(#[packet(repr = varint - 1)] u32);

    #[derive(Packet, Debug, PartialEq)]
    struct Year(#[packet(repr = u8 * 2 + 1900)] u16);

    #[derive(Packet, Debug, PartialEq)]
    struct Half(#[packet(repr = u8 / 2)] u8);

    wire(Id(0), "01");
    wire(Id(127), "8001");
    malformed::<Id>("00", "Id at byte 0: -1 does not fit its integer");
    wire(Year(1904), "02");
    unencodable(Year(1903), "Year", "no stored number gives 1903");
    assert_eq!(
        Year(2412).to_bytes().unwrap_err().to_string(),
        "Year at byte 0: 2412 does not fit its integer, which allows at most 2410"
    );
    wire(Half(3), "06");
    assert_eq!(Half::decode(&[7]).unwrap_err().path(), "Half");
    shows::<Year>("02", &["0000 02 1904"]);
}

#[derive(Packet, Debug, PartialEq)]
#[packet(format = Be)]
struct Quarters(#[packet(repr = i8 / 4)] f32);

#[test]
fn a_float_rounds_to_the_nearest_step_and_ties_to_even() {
    wire(Quarters(1.25), "05");
    wire(Quarters(-32.0), "80");
    let cases = [(0.1, "00"), (0.125, "00"), (0.13, "01"), (0.375, "02"), (0.625, "02")];
    let more = [(-0.0, "00"), (-0.125, "00"), (-0.375, "fe"), (31.87, "7f"), (-32.125, "80")];
    for (value, bytes) in cases.into_iter().chain(more) {
        writes(Quarters(value), bytes);
    }
    shows::<Quarters>("05", &["0000 05 1.25"]);
}

#[test]
fn nan_and_floats_out_of_range_are_errors() {
    for value in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 31.875, -32.13, f32::MAX] {
        unencodable(Quarters(value), "Quarters", "the float is out of bounds");
    }
}

#[test]
fn bounds_hold_before_and_after_rounding() {
    #[derive(Packet, Debug, PartialEq)]
    struct Bounded(#[packet(repr = u8 * 4, max = 7)] f64);

    writes(Bounded(5.0), "01");
    unencodable(Bounded(7.0), "Bounded", "the float is out of bounds");
    malformed::<Bounded>("02", "Bounded at byte 0: the float is out of bounds");
}

#[test]
fn an_angle_wraps() {
    #[derive(Packet, Debug, PartialEq)]
    struct Yaw(#[packet(repr = u8 * 360 / 256, wrapping)] f32);

    #[derive(Packet, Debug, PartialEq)]
    struct Pitch(#[packet(repr = i8 * 360 / 256, wrapping)] f32);

    wire(Yaw(90.0), "40");
    for (value, bytes) in [(360.0, "00"), (359.9, "00"), (-90.0, "c0"), (810.0, "40")] {
        writes(Yaw(value), bytes);
        writes(Pitch(value), bytes);
    }
    reads("c0", Yaw(270.0));
    reads("c0", Pitch(-90.0));
    for value in [f32::NAN, f32::INFINITY] {
        unencodable(Yaw(value), "Yaw", "the float is out of bounds");
    }
}

#[test]
fn every_step_comes_back_and_any_float_is_within_half_of_one() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct Celsius(#[packet(repr = (i16 * 3 - 500) / 100)] f32);

    for stored in i16::MIN..=i16::MAX {
        let value = Celsius::decode(&stored.to_be_bytes()).unwrap();
        assert_eq!(value.0, ((f64::from(stored) * 3.0 - 500.0) / 100.0) as f32);
        assert_eq!(value.to_bytes().unwrap(), stored.to_be_bytes());
    }
    let mut rng = Rng::with_seed(6);
    for value in (0..2000).map(|_| 1900.0 * rng.f32() - 950.0) {
        let back = Celsius::decode(&Celsius(value).to_bytes().unwrap()).unwrap().0;
        assert!((back - value).abs() <= 0.0151, "{value} came back as {back}");
    }
}

/// An `f32` has 24 bits, so the highest steps read as a float that is past the last one.
#[test]
fn the_ends_of_a_repr_wider_than_its_float_encode_again() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct Fixed(#[packet(repr = i32 / 65536)] f32);

    for stored in [i32::MIN, i32::MAX - 1, i32::MAX] {
        let value = Fixed::decode(&stored.to_be_bytes()).unwrap();
        assert_eq!(Fixed::decode(&value.to_bytes().unwrap()), Ok(value));
    }
}
