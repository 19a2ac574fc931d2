//! The laws on seeded random values and bytes, and each text encoding against a plain model.

use crate::oracle::check_value;
use crate::specimen::Specimen;
use crate::specimens;
use fastrand::Rng;
use miaonet_schema::prelude::*;
use miaonet_schema::reflect::{Reflect, Type, from_value};
use miaonet_tools::laws::corrupt;
use miaonet_tools::sample::Sampler;
use std::borrow::Cow;
use std::collections::BTreeSet;
use std::panic::{catch_unwind, resume_unwind};
use std::thread;

/// How many samples of each type are tried, how many unchecked values, and how many changed bytes.
const ROUNDS: usize = 200;
/// The least stack on which nothing may abort.
pub const SMALL_STACK: usize = 256 << 10;

pub fn on_stack<T: Send>(size: usize, run: impl FnOnce() -> T + Send) -> T {
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(size).spawn_scoped(scope, run);
        thread.unwrap().join().unwrap_or_else(|panic| resume_unwind(panic))
    })
}

/// Checks random values, then changes to the bytes that have been accepted.
fn check(specimen: &Specimen) {
    let mut rng = Rng::with_seed(1);
    let mut sampler = Sampler::new((specimen.sampled.ty)(), 2);
    let mut accepted = Vec::new();
    for _ in 0..ROUNDS {
        let sample = sampler.sample(|it| (specimen.sampled.encode)(it).map(|_| it.clone()));
        accepted.push((specimen.check_value)(&sample.unwrap()).expect("a sample encodes"));
        accepted.extend((specimen.check_value)(&sampler.unchecked()));
    }
    assert!(BTreeSet::from_iter(&accepted).len() >= 3, "the values that encode are all alike");
    let mut refused = 0;
    for _ in 0..ROUNDS {
        let mut bytes = accepted[rng.usize(..accepted.len())].clone();
        (0..rng.u8(1..3)).for_each(|_| corrupt(&mut bytes, rng.u64(..)));
        if (specimen.check_bytes)(&bytes) { accepted.push(bytes) } else { refused += 1 }
    }
    assert!(refused > 0, "nothing is ever refused");
}

#[test]
fn what_encodes_decodes_the_same_and_any_bytes_give_a_value_or_an_error() {
    all_pass(check);
}

#[test]
fn samples_reach_everything_and_survive_the_wire_and_json() {
    all_pass(|specimen| specimen.sampled.check());
}

fn all_pass(check: fn(&Specimen)) {
    let broken = specimens::all().filter(|specimen| {
        catch_unwind(|| on_stack(SMALL_STACK, || check(specimen)))
            .inspect_err(|_| println!("in {}", (specimen.name)()))
            .is_err()
    });
    assert_eq!(broken.map(|specimen| (specimen.name)()).collect::<Vec<_>>(), [""; 0]);
}

/// Any values of the Rust type.
fn samples<T: for<'v> Reflect<'v>>() -> impl Iterator<Item = T> {
    let mut sampler = Sampler::new(Type::of::<T>(), 2);
    (0..5 * ROUNDS).map(move |_| from_value(&sampler.unchecked()).unwrap())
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
            corrupt(&mut bytes, rng.u64(..));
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
