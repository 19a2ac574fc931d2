//! The tuned sum and the tuned rounding, beside plain versions of each.

use fastrand::Rng;
use miaonet_schema::checksum::{Covered, INTERNET};
use miaonet_schema::prelude::*;

/// RFC 1071, word by word.
fn plain_sum(bytes: &[u8]) -> u16 {
    let word = |pair: &[u8]| u64::from(pair[0]) << 8 | u64::from(*pair.get(1).unwrap_or(&0));
    let mut sum: u64 = bytes.chunks(2).map(word).sum();
    while sum > 0xffff {
        sum = (sum & 0xffff) + (sum >> 16);
    }
    !(sum as u16)
}

#[test]
fn the_internet_sum_is_right_at_every_length_and_place() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(endian = big)]
    struct Split {
        #[packet(len = u8)]
        head: Vec<u8>,
        #[packet(checksum(repr = u16, with = INTERNET, over = ..), len = rest)]
        tail: Vec<u8>,
    }

    let mut rng = Rng::with_seed(7);
    let fillers: [fn(&mut Rng) -> u8; 4] =
        [|_| 0, |_| 0xff, |rng| 0xff * u8::from(rng.u8(..50) == 0), |rng| rng.u8(..)];
    for (len, fill) in (0..300).flat_map(|len| fillers.map(|fill| (len, fill))) {
        let bytes: Vec<u8> = (0..len).map(|_| fill(&mut rng)).collect();
        assert_eq!(INTERNET(&bytes), plain_sum(&bytes));
        for place in [0, 1, 2, 3, 11, 12, 130].into_iter().filter(|place| *place <= len) {
            let (head, tail) = bytes.split_at(place);
            assert_eq!(INTERNET.of([head, tail]), plain_sum(&bytes));
            assert_eq!(INTERNET.after(head, Covered::from(tail)), plain_sum(&bytes));

            let wire = |sum: u16| [&[place as u8], head, &sum.to_be_bytes(), tail].concat();
            let (value, sum) =
                (Split { head: head.into(), tail: tail.into() }, plain_sum(&wire(0)));
            assert_eq!(value.to_bytes().unwrap(), wire(sum));
            assert_eq!(Split::decode(&wire(sum)), Ok(value));
            assert!(Split::decode(&wire(!sum)).is_err() && Split::decode(&wire(sum ^ 1)).is_err());
        }
    }
}

#[test]
fn floats_round_as_the_standard_library_does() {
    #[derive(Packet, Debug, PartialEq)]
    struct Quarters(#[packet(repr = i16 / 4)] f64);

    #[derive(Packet, Debug, PartialEq)]
    struct Angle(#[packet(repr = u8 * 360 / 256, wrapping)] f64);

    let mut rng = Rng::with_seed(9);
    let eighths = (-70_000..70_000).step_by(7).map(|count| f64::from(count) / 8.0);
    let special = [f64::NAN, -f64::NAN, f64::INFINITY, f64::NEG_INFINITY, f64::MAX, f64::MIN, -0.0];
    let powers = (0..70)
        .flat_map(|power| [1.0, -1.0, 1.5, -1.5, -3.0].map(|factor| factor * 2f64.powi(power)));
    let any = (0..10_000).map(|_| f64::from_bits(rng.u64(..)));
    for value in eighths.chain(special).chain(powers).chain(any) {
        let steps = (value * 4.0).round_ties_even();
        let expected =
            (-32768.0..=32767.0).contains(&steps).then(|| (steps as i16).to_le_bytes().to_vec());
        assert_eq!(Quarters(value).to_bytes().ok(), expected, "{value}");

        let steps = (value * 256.0 / 360.0).round_ties_even();
        let expected = (steps.abs() <= 2f64.powi(62)).then(|| vec![steps as i64 as u8]);
        assert_eq!(Angle(value).to_bytes().ok(), expected, "{value}");
    }
}
