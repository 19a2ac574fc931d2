//! `assert_wire_laws!` passes what keeps the laws, and shrinks what does not.

use std::collections::HashMap;
use std::panic::catch_unwind;

use miaonet_schema::prelude::*;
use miaonet_tools::assert_wire_laws;

use crate::support::{Same, byte_codec};

/// What the macro panics with.
macro_rules! violation {
    ($type:ty) => {
        *catch_unwind(|| assert_wire_laws!($type)).unwrap_err().downcast::<String>().unwrap()
    };
}

#[test]
fn what_keeps_the_laws_passes_with_no_debug_or_equality() {
    #[derive(Packet)]
    struct Lossy(
        u8,
        #[packet(repr = i8 / 3)] f32,
        #[packet(when = _0 > 1, default = 1, ignorable)] u8,
    );

    #[derive(Packet)]
    struct Mixed<'a>(&'a str, f64, HashMap<u8, bool>, #[packet(skip)] u8);

    #[derive(Packet)]
    struct Behind(#[packet(with = Same<Lossy>)] Lossy);

    struct Version(u8);

    #[derive(Format)]
    #[format(context = Version)]
    struct Versioned;

    #[derive(Packet)]
    #[packet(format = Versioned)]
    struct Move(#[packet(when = ctx.0 > 1)] Option<u8>);

    assert_wire_laws!(Mixed<'_>, samples = 100);
    assert_wire_laws!(Behind, samples = 100, seed = 3);
    assert_wire_laws!(Move, context = Version(2));
}

#[test]
fn a_value_that_comes_back_changed_is_shrunk_to_the_least() {
    byte_codec!(Cut for u32, |number| Some(*number as u8), u32::from);

    #[derive(Packet)]
    struct Scores {
        name: String,
        level: u32,
        #[packet(when = level >= 10, item(with = Cut))]
        scores: Option<Vec<u32>>,
    }

    assert_eq!(
        violation!(Scores),
        r#"`Scores` breaks law 1: a value comes back as another
   case: {"name":"","level":10,"scores":[256]}
  bytes: 00 0a 00 00 00 01 00
   back: {"name":"","level":10,"scores":[0]}"#
    );
}

#[test]
fn a_decoder_that_panics_is_found_by_corruption_and_its_bytes_are_shrunk() {
    byte_codec!(Table for bool, |bool| Some((*bool).into()), |byte| [false, true][usize::from(byte)]);

    #[derive(Packet)]
    struct Row(#[packet(with = Table)] bool, String);

    let message = violation!(Row);
    assert!(message.starts_with("`Row` breaks law 2: decoding panics\n   case: 02"), "{message}");
    assert!(message.ends_with("the len is 2 but the index is 2"), "{message}");
}

#[test]
fn an_encoder_that_panics_or_writes_what_is_refused_is_found() {
    byte_codec!(Unwrapped for u16, |number| Some(u8::try_from(*number).unwrap()), u16::from);

    #[derive(Packet)]
    struct Panicky(#[packet(with = Unwrapped)] u16);

    struct Unchecked;

    impl miaonet_schema::EncodeAs for Unchecked {
        type Value = u8;

        fn encode(
            byte: &u8,
            out: &mut miaonet_schema::Output<'_>,
            _: &mut (),
        ) -> Result<(), miaonet_schema::Error> {
            out.bytes(&vec![*byte; 1 + usize::from(*byte > 99)])
        }
    }

    impl miaonet_schema::DecodeAs<'_> for Unchecked {
        fn decode(
            input: &mut miaonet_schema::Input<'_>,
            _: &mut (),
        ) -> Result<u8, miaonet_schema::Error> {
            input.array().map(|[byte]| byte.min(99))
        }
    }

    #[derive(Packet)]
    struct Long(#[packet(with = Unchecked)] u8);

    let (panicky, long) = (violation!(Panicky), violation!(Long));
    assert!(
        panicky.starts_with("`Panicky` breaks law 1: encoding panics\n   case: 256\n"),
        "{panicky}"
    );
    assert!(
        long.contains("a value encodes, and does not decode\n   case: 100\n  bytes: 64 64\n"),
        "{long}"
    );
}
