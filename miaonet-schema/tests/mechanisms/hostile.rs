//! Small messages that ask for much memory or work.

use crate::oracle::with_peak_memory;
use crate::specimens::codecs::{Inverted, Shared};
use miaonet_schema::prelude::*;
use miaonet_schema::transform::{TrimZeros, Xor};
use miaonet_schema::{DecodeAs, EncodeAs, Error, ErrorKind, Input, Output, Transform};
use std::cell::Cell;

const MAX_MEMORY: usize = 1 << 20;
/// What each byte of a message may become on top of that.
const PER_BYTE: usize = 64;

#[derive(Format)]
#[format(endian = big, max_memory = MAX_MEMORY, max_depth = 32)]
struct Tight;

thread_local! {
    /// The bytes that have been transformed, or the looks that have been taken.
    static WORK: Cell<usize> = const { Cell::new(0) };
}

/// A transform that counts what it is given and what it makes.
struct Metered<T>(T);

impl<T: Transform> Transform for Metered<T> {
    const INFLATES: bool = T::INFLATES;

    fn encode(&self, plain: &[u8], out: &mut Vec<u8>) -> Result<(), Error> {
        self.0.encode(plain, out)
    }

    fn decode(&self, stored: &[u8], out: &mut Vec<u8>, limit: usize) -> Result<(), Error> {
        let outcome = self.0.decode(stored, out, limit);
        WORK.set(WORK.get() + stored.len().max(out.len()));
        outcome
    }
}

/// Asserts that `bytes` are refused for `cause`, with memory and work in proportion to the limits.
#[track_caller]
fn refused<T: for<'de> Decode<'de>>(bytes: &[u8], cause: ErrorKind) -> Error {
    WORK.set(0);
    let (error, peak) = with_peak_memory(|| T::decode(bytes).err());
    let (error, allowed) = (error.expect("it decodes"), MAX_MEMORY + PER_BYTE * bytes.len());
    assert_eq!(error.kind(), &cause, "{error}");
    // A vector may hold its old and its new room at once, and a failed fast run is repeated.
    assert!(peak as usize <= 3 * allowed, "it took {peak} bytes of memory");
    assert!(WORK.get() <= 3 * allowed, "it took {} steps", WORK.get());
    error
}

const TOO_MUCH: ErrorKind = ErrorKind::TooMuchMemory(MAX_MEMORY);

#[cfg(feature = "flate")]
mod inflating {
    use super::*;
    use miaonet_schema::transform::{Deflate, Gzip, Zlib};

    fn packed(transform: impl Transform, plain: &[u8]) -> Vec<u8> {
        let mut stored = Vec::new();
        transform.encode(plain, &mut stored).unwrap();
        stored
    }

    #[test]
    fn a_bomb_stops_at_max_memory_and_does_not_encode() {
        macro_rules! check {
            ($($transform:ident)*) => {$({
                #[derive(Packet, PartialEq)]
                #[packet(format = Tight)]
                struct Bomb(#[packet(len = rest, via = Metered($transform))] Vec<u8>);

                let plain = vec![0; 5 * MAX_MEMORY];
                let error = refused::<Bomb>(&packed($transform, &plain), TOO_MUCH);
                assert_eq!((error.path(), error.offset()), ("Bomb", 0));
                assert_eq!(Bomb(plain).to_bytes().unwrap_err().kind(), &TOO_MUCH);

                let lawful = Bomb(vec![0; MAX_MEMORY / 4]);
                assert!(Bomb::decode(&lawful.to_bytes().unwrap()).unwrap() == lawful);
            })*};
        }

        check!(Deflate Zlib Gzip);
    }

    #[test]
    fn a_gigabyte_of_gzip_members_stops_at_the_default_limit() {
        #[derive(Packet)]
        struct Bomb(#[packet(len = rest, via = Gzip)] Vec<u8>);

        let bytes = packed(Gzip, &vec![0; 1 << 20]).repeat(1024);
        let (error, peak) = with_peak_memory(|| Bomb::decode(&bytes).err().unwrap());
        assert_eq!(error.kind(), &ErrorKind::TooMuchMemory(16 << 20));
        assert!(peak <= 3 * (16 << 20), "it took {peak} bytes of memory");
    }

    #[test]
    fn many_small_bombs_share_one_budget() {
        #[derive(Packet)]
        #[packet(format = Tight)]
        struct Bombs(#[packet(len = rest, item(len = u16, via = Metered(Deflate)))] Vec<Vec<u8>>);

        let one = packed(Deflate, &vec![0; MAX_MEMORY / 8]);
        refused::<Bombs>(
            &[&(one.len() as u16).to_be_bytes(), &*one].concat().repeat(100),
            TOO_MUCH,
        );
    }

    #[test]
    fn inflated_bytes_earn_no_memory_for_their_items() {
        #[derive(Packet)]
        #[packet(format = Tight)]
        struct Sparse(#[packet(len = rest, via = Deflate)] Vec<Option<[u64; 6]>>);

        #[derive(Packet)]
        #[packet(format = Tight)]
        struct Counted(#[packet(len = rest, via = Deflate, count = u32)] Vec<Vec<String>>);

        let zeros = vec![0; MAX_MEMORY / 2];
        refused::<Sparse>(&packed(Deflate, &zeros), TOO_MUCH);
        let counted = [&(zeros.len() as u32).to_be_bytes(), &*zeros].concat();
        refused::<Counted>(&packed(Deflate, &counted), TOO_MUCH);
    }

    #[test]
    fn bombs_within_bombs_share_one_budget_and_one_depth() {
        #[derive(Packet)]
        #[packet(format = Tight)]
        enum Nest {
            Core(#[packet(len = rest)] Vec<u8>),
            Layer(#[packet(len = rest, via = Metered(Deflate))] Box<Self>),
        }

        let wrap = |inner: Vec<u8>, _| [vec![1], packed(Deflate, &inner)].concat();
        refused::<Nest>(&(0..3).fold(vec![0; 5 * MAX_MEMORY], wrap), TOO_MUCH);
        refused::<Nest>(&(0..40).fold(vec![0], wrap), ErrorKind::TooDeep(32));
    }

    #[test]
    fn whatever_encodes_near_the_limit_decodes() {
        #[derive(Packet, PartialEq)]
        #[packet(endian = big, max_memory = 4096)]
        struct Near(Vec<u8>, #[packet(len = varint, via = Deflate)] Vec<String>, Vec<[u64; 9]>);

        let value = |len| Near(vec![1], vec!["abc".into(); len], vec![[0; 9]]);
        let lens: Vec<usize> = (0..2000).collect();
        let first_refused = lens.partition_point(|len| value(*len).to_bytes().is_ok());
        assert!((2..lens.len()).contains(&first_refused));
        let last = value(first_refused - 1);
        assert!(Near::decode(&last.to_bytes().unwrap()).unwrap() == last);
    }
}

#[derive(Packet)]
#[packet(format = Tight)]
enum Onion {
    Core(bool, #[packet(len = rest)] Vec<u8>),
    Layer(#[packet(len = rest, via = Metered(Xor([0])))] Box<Self>),
}

#[test]
fn nested_transforms_take_linear_work_to_find_an_error() {
    let bytes = [vec![1; 30], vec![0, 2]].concat();
    let error = refused::<Onion>(&bytes, ErrorKind::InvalidBool(2));
    assert_eq!(error.offset(), 1);
    assert!(WORK.get() <= 2 * 30 * bytes.len(), "it took {} steps", WORK.get());
}

#[test]
fn nested_transforms_share_one_depth_and_one_budget() {
    refused::<Onion>(&[1; 1000], ErrorKind::TooDeep(32));
    refused::<Onion>(&vec![1; MAX_MEMORY / 4], TOO_MUCH);
}

#[test]
fn trimmed_zeros_do_not_multiply_without_limit() {
    #[derive(Packet)]
    #[packet(format = Tight)]
    struct Endless(#[packet(len = u8, via = TrimZeros, count = u32)] Vec<u64>);

    #[derive(Packet)]
    #[packet(format = Tight)]
    struct Pages(#[packet(len = rest, item(len = u8, via = TrimZeros))] Vec<[u8; 4000]>);

    refused::<Endless>(&[1, 0xff], ErrorKind::Overrun);
    refused::<Pages>(&[1, 0].repeat(5000), TOO_MUCH);
}

#[test]
fn child_readers_share_one_depth() {
    #[derive(Packet)]
    #[packet(format = Tight)]
    enum Sealed {
        Core,
        Layer(#[packet(with = Inverted<Boxed>)] Boxed),
    }

    #[derive(Packet)]
    #[packet(format = Tight)]
    struct Boxed(Box<Sealed>);

    let wrap = |inner: Vec<u8>, _| {
        let header = [&[1], &(inner.len() as u16).to_be_bytes()[..]].concat();
        header.into_iter().chain(inner.iter().map(|byte| !byte)).collect()
    };
    assert!(Sealed::decode(&(0..8).fold(vec![0], wrap)).is_ok());
    refused::<Sealed>(&(0..200).fold(vec![0], wrap), ErrorKind::TooDeep(32));
}

#[test]
fn a_pointer_loop_ends_within_the_budget() {
    /// Follows one-byte pointers for as long as it is let.
    struct Chase;

    impl EncodeAs for Chase {
        type Value = u8;

        fn encode(pointer: &u8, out: &mut Output<'_>, _: &mut ()) -> Result<(), Error> {
            out.bytes(&[*pointer])
        }
    }

    impl DecodeAs<'_> for Chase {
        fn decode(input: &mut Input<'_>, _: &mut ()) -> Result<u8, Error> {
            let [mut pointer] = input.array()?;
            loop {
                WORK.set(WORK.get() + 1);
                pointer = input.earlier(pointer.into()..usize::from(pointer) + 1)?[0];
            }
        }
    }

    #[derive(Packet)]
    #[packet(format = Tight)]
    struct Loop(u8, #[packet(with = Chase)] u8);

    let error = refused::<Loop>(&[1, 0], TOO_MUCH);
    assert_eq!((error.path(), error.offset()), ("Loop.1", 2));
    assert!(WORK.get() <= 2 * MAX_MEMORY / 16, "it took {} looks", WORK.get());
}

#[test]
fn pointers_share_one_budget() {
    #[derive(Packet)]
    #[packet(format = Tight)]
    struct Words(#[packet(len = rest, item(with = Shared))] Vec<String>);

    // Each points at the one before, so that following them all takes quadratic time.
    let chain = (0..20_000u16).flat_map(|index| {
        let [high, low] = (3 * index).to_be_bytes();
        [0xff, high, low]
    });
    refused::<Words>(&[2, b'a', b'b'].into_iter().chain(chain).collect::<Vec<_>>(), TOO_MUCH);
}
