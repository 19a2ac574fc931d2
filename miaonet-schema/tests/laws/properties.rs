//! The laws on seeded random values and bytes, and each text encoding against a plain model.

use crate::oracle::check_value;
use crate::sample::{Dice, Sample};
use crate::specimen::Specimen;
use crate::specimens;
use fastrand::Rng;
use miaonet_schema::prelude::*;
use std::borrow::Cow;
use std::collections::BTreeSet;
use std::panic::{catch_unwind, resume_unwind};
use std::thread;

/// How many values of each type must encode, and how many changes to their bytes are tried.
const ROUNDS: usize = 200;
/// How many values may be drawn to find those.
const MAX_DRAWS: usize = 200 * ROUNDS;
/// The least stack on which nothing may abort.
pub const SMALL_STACK: usize = 256 << 10;

pub fn on_stack<T: Send>(size: usize, run: impl FnOnce() -> T + Send) -> T {
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(size).spawn_scoped(scope, run);
        thread.unwrap().join().unwrap_or_else(|panic| resume_unwind(panic))
    })
}

pub fn mutate(bytes: &mut Vec<u8>, rng: &mut Rng) {
    let at = rng.usize(..=bytes.len());
    let byte = [0, 1, 2, 0x7f, 0x80, 0xff, rng.u8(..)][rng.usize(..7)];
    match (rng.u8(..6), bytes.get_mut(at)) {
        (0, _) | (_, None) => bytes.insert(at, byte),
        (1, _) => drop(bytes.remove(at)),
        (2, Some(old)) => *old ^= 1 << rng.u8(..8),
        (3, Some(old)) => *old = old.wrapping_add(1),
        (_, Some(old)) => *old = byte,
    }
}

/// Checks random values, then changes to the bytes that have been accepted.
fn check(specimen: &Specimen) {
    let mut rng = Rng::with_seed(1);
    let sample = |_| (specimen.check_sample)(&mut Dice::new(&mut |sides| rng.usize(..sides)));
    let mut accepted: Vec<_> = (0..MAX_DRAWS).filter_map(sample).take(ROUNDS).collect();
    assert_eq!(accepted.len(), ROUNDS, "too few values encode for this to prove much");
    assert!(BTreeSet::from_iter(&accepted).len() >= 3, "the values that encode are all alike");
    let mut refused = 0;
    for _ in 0..ROUNDS {
        let mut bytes = accepted[rng.usize(..accepted.len())].clone();
        (0..rng.u8(1..3)).for_each(|_| mutate(&mut bytes, &mut rng));
        if (specimen.check_bytes)(&bytes) { accepted.push(bytes) } else { refused += 1 }
    }
    assert!(refused > 0, "nothing is ever refused");
}

#[test]
fn what_encodes_decodes_the_same_and_any_bytes_give_a_value_or_an_error() {
    let broken = specimens::all().filter(|specimen| {
        catch_unwind(|| on_stack(SMALL_STACK, || check(specimen)))
            .inspect_err(|_| println!("in {}", (specimen.name)()))
            .is_err()
    });
    assert_eq!(broken.map(|specimen| (specimen.name)()).collect::<Vec<_>>(), [""; 0]);
}

fn samples<T: Sample>() -> impl Iterator<Item = T> {
    let mut rng = Rng::with_seed(2);
    (0..5 * ROUNDS).map(move |_| T::sample(&mut Dice::new(&mut |sides| rng.usize(..sides))))
}

#[test]
fn borrowed_types_have_the_bytes_of_their_owned_twins() {
    #[derive(Packet, Debug, PartialEq)]
    struct Owned(String, #[packet(encoding = mutf8)] String, #[packet(until = 0)] Vec<u8>, Vec<u8>);

    #[derive(Packet, Debug, PartialEq)]
    struct Borrowed<'a>(
        &'a str,
        #[packet(encoding = mutf8)] Cow<'a, str>,
        #[packet(until = 0)] &'a [u8],
        Cow<'a, [u8]>,
    );

    for ((a, b), (c, d)) in samples::<((String, String), (Vec<u8>, Vec<u8>))>() {
        let owned = Owned(a, b, c, d);
        let borrowed = Borrowed(&owned.0, (&owned.1).into(), &owned.2, (&owned.3).into());
        let bytes = check_value::<_, ()>(&owned).ok();
        assert_eq!(borrowed.to_bytes().ok(), bytes);
        assert!(bytes.is_none_or(|bytes| Borrowed::decode(&bytes).unwrap() == borrowed));
    }
}

/// Asserts that an encoding writes what `$model` gives, and reads nothing else.
macro_rules! matches_model {
    ($encoding:ident, $model:expr) => {{
        #[derive(Packet)]
        struct Text(#[packet(encoding = $encoding, len = rest)] String);

        let (model, mut rng): (fn(&str) -> Option<Vec<u8>>, _) = ($model, Rng::with_seed(3));
        for text in samples::<String>() {
            assert_eq!(Text(text.clone()).to_bytes().ok(), model(&text), "{text:?}");
            let Some(mut bytes) = model(&text) else { continue };
            assert_eq!(Text::decode(&bytes).unwrap().0, text);
            mutate(&mut bytes, &mut rng);
            if let Ok(Text(read)) = Text::decode(&bytes) {
                assert_eq!(model(&read), Some(bytes));
            }
        }
    }};
}

#[test]
fn each_encoding_matches_its_definition() {
    /// How Java writes one UTF-16 unit.
    fn java(unit: u16) -> Vec<u8> {
        let tail = |shift: u16| 0x80 | (unit >> shift) as u8 & 0x3f;
        match unit {
            1..0x80 => vec![unit as u8],
            0 | 0x80..0x800 => vec![0xc0 | (unit >> 6) as u8, tail(0)],
            _ => vec![0xe0 | (unit >> 12) as u8, tail(6), tail(0)],
        }
    }

    matches_model!(utf8, |text| Some(text.into()));
    matches_model!(ascii, |text| text.is_ascii().then(|| text.into()));
    matches_model!(latin1, |text| text.chars().map(|c| u8::try_from(c).ok()).collect());
    matches_model!(utf16le, |text| Some(text.encode_utf16().flat_map(u16::to_le_bytes).collect()));
    matches_model!(utf16be, |text| Some(text.encode_utf16().flat_map(u16::to_be_bytes).collect()));
    matches_model!(mutf8, |text| Some(text.encode_utf16().flat_map(java).collect()));
}
