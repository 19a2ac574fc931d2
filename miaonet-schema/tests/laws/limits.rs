//! Input that asks for far more memory, stack or time than its bytes are worth.

use crate::oracle::{memory_allowed, with_peak_memory};
use miaonet_schema::prelude::*;
use miaonet_schema::{CustomInt, DecodeAs, EncodeAs, Error, ErrorKind, Input, Output, Trace};
use std::cell::Cell;
use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::sync::Arc;

const MILLION: usize = 1 << 20;

/// Why `bytes` are refused, and the most memory that finding out took.
fn refusal<'de, T: Decode<'de>>(bytes: &'de [u8]) -> (ErrorKind, u64) {
    let (error, peak) = with_peak_memory(|| T::decode(bytes).err());
    (error.expect("it decoded").kind().clone(), peak)
}

/// <https://github.com/jam1garner/binrw/pull/365>.
#[test]
fn a_count_with_nothing_behind_it_reserves_next_to_nothing() {
    macro_rules! check {
        ($($source:ident $(, $key:ident = $value:ident)?: $type:ty;)*) => {$({
            #[derive(Packet)]
            #[packet(endian = big)]
            struct Claim(#[packet($source = u32 $(, $key = $value)?)] $type);

            for claim in [&b"\x7f\xff\xff\xff\0"[..], b"\xff\xff\xff\xff", b"\0\0\xff\xff"] {
                let (kind, peak) = refusal::<Claim>(claim);
                assert!(matches!(kind, ErrorKind::Truncated { needed: 0xffff.. }), "{kind}");
                assert!(peak < 512, "{} took {peak} bytes", stringify!($type));
            }
        })*};
    }

    check! {
        count: Vec<u64>; len: Vec<u64>; count: Vec<u8>; count, repr = varint: Vec<u32>;
        count: Vec<Vec<u64>>; count: Vec<String>; count: Vec<Box<u8>>; count: VecDeque<bool>;
        count: Arc<[u16]>; count: HashMap<u8, String>; count: HashSet<u32>; count: BTreeMap<u8, u8>;
        len: bytes::Bytes; len: String; count, encoding = utf16le: String; len: (u8, u8, String);
    }
}

#[test]
fn items_of_no_bytes_are_not_counted_four_billion_times() {
    #[derive(Packet)]
    struct Rows(u8, #[packet(count = u32, item(len = _0))] Vec<Vec<u8>>);

    assert_eq!(refusal::<Rows>(b"\0\xff\xff\xff\xff").0, ErrorKind::EmptyItem);
}

#[test]
fn nested_lists_cannot_each_claim_the_whole_input() {
    #[derive(Packet)]
    struct Tree(#[packet(count = u32)] Vec<Tree>, [u8; 4]);

    let mut bytes = vec![0xff; MILLION];
    for (level, count) in bytes.chunks_mut(4).take(200).enumerate() {
        count.copy_from_slice(&((MILLION - 4 * (level + 1)) as u32 / 8).to_le_bytes());
    }
    let (kind, peak) = refusal::<Tree>(&bytes);
    assert_eq!(kind, ErrorKind::TooDeep(128));
    assert!(peak <= (MILLION / 8 * size_of::<Tree>() + 4096) as u64, "it took {peak} bytes");
}

#[test]
fn items_tiny_on_the_wire_and_big_in_memory_meet_max_memory() {
    type Big = Option<[u8; 4000]>;

    macro_rules! check {
        ($($type:ty;)*) => {$({
            #[derive(Packet)]
            #[packet(max_memory = MILLION)]
            struct Sparse(#[packet(len = rest)] $type);

            // Zeros are absent values, after a count of one and a key where those are needed.
            let unit: &[u8] = if stringify!($type).contains("Map") { &[1, 0, 0] } else { &[1, 0] };
            let bytes = unit.repeat(MILLION);
            let (kind, peak) = refusal::<Sparse>(&bytes);
            assert_eq!(kind, ErrorKind::TooMuchMemory(MILLION));
            assert!(peak < 16 * MILLION as u64, "{} took {peak} bytes", stringify!($type));
        })*};
    }

    check! {
        Vec<Option<Big>>; Vec<Option<Box<Big>>>; Vec<Vec<Big>>; Vec<BTreeMap<u8, Big>>;
        Vec<HashMap<u8, Big>>;
    }
}

#[test]
fn a_list_that_fits_takes_memory_in_proportion() {
    #[derive(Packet)]
    struct Names(#[packet(len = rest)] Vec<Option<String>>);

    let bytes = vec![0; MILLION / 8];
    let (names, peak) = with_peak_memory(|| Names::decode(&bytes).unwrap());
    assert_eq!(names.0.len(), bytes.len());
    assert!(peak <= memory_allowed(bytes.len()), "it took {peak} bytes");
}

/// Why a million levels of `level` are refused on a 2 MiB stack, with and without a recorder.
fn too_deep<T: for<'de> Decode<'de>>(level: &'static [u8]) -> ErrorKind {
    let decode = move || {
        let bytes = level.repeat(MILLION);
        assert!(Trace::of::<T, ()>(&bytes, &mut ()).error.is_some());
        refusal::<T>(&bytes).0
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(decode).unwrap().join().unwrap()
}

#[test]
fn a_million_levels_meet_max_depth_through_every_container() {
    #[derive(Packet)]
    enum Nest {
        Boxed(Box<Nest>),
        Shared(Arc<Nest>),
        Listed(Vec<Nest>),
        Mapped(BTreeMap<u8, Nest>),
        Terminated(#[packet(until = 0xff)] Vec<(Nest,)>),
        Coded(#[packet(with = Recursing)] Box<Nest>),
    }

    struct Recursing;

    impl EncodeAs for Recursing {
        type Value = Box<Nest>;

        fn encode(nest: &Box<Nest>, out: &mut Output<'_>, _: &mut ()) -> Result<(), Error> {
            out.write(&**nest)
        }
    }

    impl DecodeAs<'_> for Recursing {
        fn decode(input: &mut Input<'_>, _: &mut ()) -> Result<Box<Nest>, Error> {
            input.read().map(Box::new)
        }
    }

    for level in [&[0][..], &[1], &[2, 1], &[3, 1, 0], &[4], &[5]] {
        assert_eq!(too_deep::<Nest>(level), ErrorKind::TooDeep(128), "{level:?}");
    }
}

#[test]
fn a_max_depth_of_zero_allows_no_nesting() {
    #[derive(Packet)]
    #[packet(max_depth = 0)]
    struct Chain(Option<Box<Chain>>);

    assert_eq!(too_deep::<Chain>(&[1]), ErrorKind::TooDeep(0));
}

#[test]
fn no_max_depth_and_no_size_of_level_can_overflow_the_stack() {
    #[derive(Packet)]
    #[packet(max_depth = u32::MAX)]
    struct Chain<const SIZE: usize>(Option<Box<Self>>, Option<[u8; SIZE]>);

    assert_eq!(too_deep::<Chain<1>>(&[1]), ErrorKind::StackLimit);
    assert_eq!(too_deep::<Chain<9_000>>(&[1]), ErrorKind::StackLimit);
    assert_eq!(too_deep::<Chain<30_000>>(&[1]), ErrorKind::StackLimit);
    assert_eq!(too_deep::<Chain<45_000>>(&[1]), ErrorKind::StackLimit);
    assert_eq!(too_deep::<Chain<65_536>>(&[1]), ErrorKind::StackLimit);

    let encode = || {
        let deep =
            (0..MILLION).fold(Chain::<1>(None, None), |inner, _| Chain(Some(inner.into()), None));
        assert_eq!(deep.to_bytes().unwrap_err().kind(), &ErrorKind::StackLimit);
        // Dropping it whole would recurse.
        let mut next = deep.0;
        while let Some(level) = next {
            next = level.0;
        }
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(encode).unwrap().join().unwrap();
}

/// There is no clock here: a search that started again at each near miss, or that looked at all the
/// input for each item, would need some 10¹¹ steps for these, and so would not finish.
#[test]
fn searches_for_a_terminator_stay_linear() {
    macro_rules! check {
        ($([$($attrs:tt)*] $type:ty: $unit:literal then $end:literal;)*) => {$({
            #[derive(Packet)]
            struct Long(#[packet($($attrs)*)] $type);

            let unended = $unit.repeat(MILLION / $unit.len());
            assert!(Long::decode(&unended).err().unwrap().needed().is_some());
            let bytes = [&unended[..], $end].concat();
            assert!(Long::decode(&bytes).unwrap().to_bytes().unwrap() == bytes);
        })*};
    }

    check! {
        [until = b"\r\n"] String: b"\r" then b"\r\n";
        [until = b"aaaaaaab"] Vec<u8>: b"a" then b"aaaaaaab";
        [until = 0, encoding = utf16le] String: b"a\0\0a" then b"\0\0";
        [until = b"\0a\0a\0b", encoding = utf16le] String: b"a\0a\0b\0" then b"\0a\0a\0b";
        [until = 0, item(until = b"\r\n")] Vec<String>: b"a\r\r\n" then b"\0";
        [until = b"\x01\x01\0\0"] Vec<Option<u16>>: b"\x01\x01\0" then b"\x01\x01\0\0";
    }
}

#[test]
fn a_failure_deep_inside_is_not_decoded_again_at_every_level() {
    thread_local!(static READS: Cell<usize> = const { Cell::new(0) });

    struct Counted;

    impl CustomInt for Counted {
        const NAME: &str = "counted";

        fn encode(_: i128, _: &mut [u8; 32]) -> Option<usize> {
            None
        }

        fn decode(input: &mut Input<'_>) -> Result<i128, Error> {
            READS.set(READS.get() + 1);
            Ok(input.bytes(1)?[0].into())
        }
    }

    #[derive(Packet)]
    struct Tree(#[packet(none = 0, count = with(Counted))] Option<Vec<Tree>>);

    assert_eq!(refusal::<Tree>(&[1; 1000]).0, ErrorKind::TooDeep(128));
    assert!(READS.get() <= 4 * 129, "{} reads", READS.get());
}
