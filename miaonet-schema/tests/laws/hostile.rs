//! Any bytes give a value or an error: through arithmetic in attributes, codecs and checksums.

use crate::oracle::with_peak_memory;
use crate::support::*;
use miaonet_schema::prelude::*;
use miaonet_schema::stream::{self, Deframer};
use miaonet_schema::{DecodeAs, EncodeAs, Error, ErrorKind, Input, Output};
use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet, HashMap};

const SIZES: [usize; 3] = [1, 2, 4];

/// For each `len` that sees `class`, asserts that the first class gives two bytes, and that the
/// second is an error both ways.
macro_rules! lengths {
    ($kind:ident, $class:ident: $([$($len:tt)*] $good:literal $bad:literal;)*) => {$({
        #[derive(Packet, Debug, PartialEq)]
        struct Sized {
            $class: Option<u8>,
            #[packet(len = $($len)*)]
            data: Vec<u8>,
        }

        let (text, sized) = (stringify!($($len)*), |class| Sized { $class: Some(class), data: vec![7; 2] });
        wire(sized($good), &format!("01 {:02x} 0707", $good));
        for len in 0..8 {
            let error = Sized::decode(&[&[1, $bad][..], &vec![7; len]].concat()).expect_err(text);
            let found = (error.kind(), error.path(), error.offset());
            assert_eq!(found, (&ErrorKind::$kind, "Sized.data", 2), "{text}");
        }
        assert_eq!(sized($bad).to_bytes().expect_err(text).kind(), &ErrorKind::$kind, "{text}");
    })*};
}

#[test]
fn indexing_is_checked_on_names_that_patterns_and_closures_bind() {
    lengths! { BadIndex, class:
        [match class { Some(c) => SIZES[c as usize], None => 0 }] 1 3;
        [if let Some(c) = class { SIZES[usize::from(c)] } else { 0 }] 1 3;
        [class.map_or(0, |c| SIZES[c as usize])] 1 3;
        [class.map_or(0, |c| SIZES[..c as usize].len())] 2 4;
        [{ let c = class.unwrap_or(0) as usize; SIZES[c] }] 1 255;
    }
}

#[test]
fn so_is_arithmetic() {
    lengths! { Overflow, words:
        [words.map_or(0, |n| n * 2)] 1 0x81;
        [words.map_or(0, |n| n + 1)] 1 0xff;
        [words.map_or(0, |n| n - 1)] 3 0;
        [words.map_or(0, |n| 4 / n)] 2 0;
        [words.map_or(0, |n| 5 % n)] 3 0;
        [words.map_or(0, |n| 1u8 << n)] 1 9;
        [words.map_or(0, |n| 4u8 >> n)] 1 9;
        [words.map_or(0, |n| -(n as i8))] 0xfe 0x80;
        [words.map_or(0, |mut n| { n *= 2; n })] 1 0x81;
    }
}

#[test]
fn a_product_never_wraps_to_a_length_that_fits() {
    #[derive(Packet, Debug, PartialEq)]
    struct Words {
        words: Option<u8>,
        #[packet(len = if let Some(n) = words { n * 4 } else { 0 })]
        data: Vec<u8>,
    }

    wire(Words { words: Some(1), data: vec![7; 4] }, "01 01 07070707");
    assert_eq!(Words::decode(hex("01 41 07070707")).unwrap_err().path(), "Words.data");
    let error = Words { words: Some(0x41), data: vec![7; 4] }.to_bytes().unwrap_err();
    assert_eq!(error.path(), "Words.data");
}

#[test]
fn conditions_args_and_closures_are_checked_as_lengths_are() {
    #[derive(Packet, Debug)]
    struct When(Option<u8>, #[packet(when = _0.is_some_and(|n| n * 2 > 4))] Option<u8>);

    #[derive(Packet, Debug)]
    struct Guard(Option<u8>, #[packet(when = matches!(_0, Some(n) if n * 2 > 4))] Option<u8>);

    #[derive(Packet, Debug)]
    #[packet(args(width: u8))]
    struct Row(#[packet(len = width)] Vec<u8>);

    #[derive(Packet, Debug)]
    struct Args(Option<u8>, #[packet(args(_0.map_or(0, |n| n * 2)))] Row);

    #[derive(Packet, Debug)]
    struct Until(#[packet(until = |item| *item * 2 == 0)] Vec<u8>);

    let bytes = &[1, 0x80];
    let (when, guard) = (When::decode(bytes).unwrap_err(), Guard::decode(bytes).unwrap_err());
    for error in [when, guard, Args::decode(bytes).unwrap_err(), Until::decode(bytes).unwrap_err()]
    {
        assert_eq!(error.kind(), &ErrorKind::Overflow, "{error}");
    }
}

#[test]
fn a_maps_node_counts_whole_towards_max_memory() {
    type Big = Option<[u8; 4000]>;

    macro_rules! check {
        ($($type:ty: $unit:literal;)*) => {$({
            #[derive(Packet)]
            struct Sparse(#[packet(len = rest)] Vec<$type>);

            let bytes = hex($unit).repeat(4300);
            let (error, peak) = with_peak_memory(|| Sparse::decode(&bytes).err().unwrap());
            assert_eq!(error.kind(), &ErrorKind::TooMuchMemory(16 << 20));
            assert!(peak <= 18_000_000, "{} took {peak} bytes", stringify!($type));
        })*};
    }

    check! {
        BTreeMap<u8, Big>: "01 00 00";
        BTreeMap<u8, Big>: "0c 0000 0100 0200 0300 0400 0500 0600 0700 0800 0900 0a00 0b00";
        BTreeSet<Big>: "01 00";
        HashMap<u8, Big>: "01 00 00";
    }
}

#[derive(Packet, Debug, PartialEq)]
struct Word(u16);

/// Decodes a copy of its bytes as a message of their own, against the manual's advice.
struct Afresh;

impl EncodeAs for Afresh {
    type Value = Word;

    fn encode(word: &Word, out: &mut Output<'_>, _: &mut ()) -> Result<(), Error> {
        out.write(word)
    }
}

impl DecodeAs<'_> for Afresh {
    fn decode(input: &mut Input<'_>, _: &mut ()) -> Result<Word, Error> {
        let copy = input.bytes(input.peek().len())?.to_vec();
        Word::decode(&copy)
    }
}

#[test]
fn no_error_that_leaves_a_whole_region_needs_more() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(frame(len = u8))]
    struct Framed(#[packet(with = Afresh)] Word);

    #[derive(Packet, Debug)]
    struct Measured(#[packet(len = u8, with = Afresh)] Word);

    let bytes = hex("01 07");
    for error in [Framed::decode(bytes).unwrap_err(), Measured::decode(bytes).unwrap_err()] {
        assert_eq!((error.kind(), error.needed(), error.offset()), (&ErrorKind::Overrun, None, 1));
    }

    let mut frames = Deframer::new();
    frames.push(hex("01 07  02 0900"));
    let outcome = frames.next::<Framed>();
    assert!(matches!(outcome, Err(stream::Error::Malformed(_))), "{outcome:?}");
}

#[derive(Packet, Debug, PartialEq)]
enum Onion {
    Core(bool),
    Layer(#[packet(with = Peeled)] Box<Onion>),
}

/// Reads a copy of its bytes as a part of the same message.
struct Peeled;

thread_local!(static PEELS: Cell<usize> = const { Cell::new(0) });

impl EncodeAs for Peeled {
    type Value = Box<Onion>;

    fn encode(onion: &Box<Onion>, out: &mut Output<'_>, _: &mut ()) -> Result<(), Error> {
        PEELS.set(PEELS.get() + 1);
        let bytes = out.bytes_of(&**onion)?;
        out.bytes(&bytes)
    }
}

impl DecodeAs<'_> for Peeled {
    fn decode(input: &mut Input<'_>, _: &mut ()) -> Result<Box<Onion>, Error> {
        PEELS.set(PEELS.get() + 1);
        let copy = input.bytes(input.peek().len())?.to_vec();
        input.read_from(&copy).map(Box::new)
    }
}

#[test]
fn a_codec_over_its_own_buffer_takes_linear_time_and_shares_the_limits() {
    let layers = |count, core| [vec![1; count], vec![0, core]].concat();
    let onion = |count| (0..count).fold(Onion::Core(true), |inner, _| Onion::Layer(inner.into()));

    let error = Onion::decode(&layers(16, 7)).unwrap_err();
    assert_eq!((error.kind(), error.offset()), (&ErrorKind::InvalidBool(7), 1));
    assert_eq!(error.path(), format!("Onion{}.Core", ".Layer".repeat(16)));
    assert!((16..=2 * 16).contains(&PEELS.get()), "{} calls", PEELS.get());

    assert_eq!(Onion::decode(&layers(128, 1)), Ok(onion(128)));
    assert_eq!(onion(128).to_bytes(), Ok(layers(128, 1)));
    PEELS.set(0);
    assert_eq!(Onion::decode(&layers(129, 1)).unwrap_err().kind(), &ErrorKind::TooDeep(128));
    assert_eq!(onion(129).to_bytes().unwrap_err().kind(), &ErrorKind::TooDeep(128));
    assert!(PEELS.get() <= 5 * 129, "{} calls", PEELS.get());
}

#[test]
fn corruption_is_a_bad_checksum_and_never_reaches_the_context() {
    #[derive(Format)]
    #[format(context = u32)]
    struct Counting;

    struct Counted;

    impl EncodeAs<u32> for Counted {
        type Value = u8;

        fn encode(byte: &u8, out: &mut Output<'_>, _: &mut u32) -> Result<(), Error> {
            out.bytes(&[*byte])
        }
    }

    impl DecodeAs<'_, u32> for Counted {
        fn decode(input: &mut Input<'_>, seen: &mut u32) -> Result<u8, Error> {
            *seen += 1;
            Ok(input.bytes(1)?[0])
        }
    }

    use miaonet_schema::checksum::SUM;

    #[derive(Packet, Debug)]
    #[packet(format = Counting, frame(len = u8), checksum(repr = u8, with = SUM))]
    struct Framed(#[packet(with = Counted)] u8, bool);

    #[derive(Packet, Debug)]
    #[packet(format = Counting, frame(len = u8, tag = u8), checksum(repr = u8, with = SUM))]
    enum Tagged {
        Only(#[packet(with = Counted)] u8, bool),
    }

    #[derive(Packet, Debug)]
    #[packet(format = Counting)]
    struct Ranged(
        #[packet(length(repr = u8, over = ..), checksum(repr = u8, with = SUM, over = ..))] (),
        #[packet(with = Counted)] u8,
        bool,
    );

    /// Flips each bit after the length.
    fn check<T: for<'de> DecodeWith<'de, u32>>(good: &str) {
        let mut seen = 0;
        assert!(T::decode_with(hex(good), &mut seen).is_ok() && seen == 1, "{}", T::NAME);
        for bit in 8..8 * hex(good).len() {
            let mut bytes = hex(good).to_vec();
            bytes[bit / 8] ^= 1 << (bit % 8);
            let error = T::decode_with(&bytes, &mut seen).err().unwrap();
            assert!(matches!(error.kind(), ErrorKind::BadChecksum { .. }), "{bytes:02x?}: {error}");
            assert_eq!(seen, 1, "{bytes:02x?}");
        }
    }

    check::<Framed>("03 05 01 09");
    check::<Tagged>("03 00 05 01 09");
    check::<Ranged>("04 0a 05 01");
}
