//! Sequences, maps, pointers and recursion.

use crate::support::*;
use miaonet_schema::ErrorKind;
use miaonet_schema::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

#[test]
fn lists_of_numbers_match_the_standard_library() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be, list(count = u16))]
    struct Numbers(Vec<[u32; 3]>, #[packet(endian = little, len = u16)] Vec<i16>);

    for count in [0u16, 1, 5, 6, 100] {
        let words: Vec<_> = (0..count).map(|i| [i.into(), 0x0102_0304, u32::MAX - 7]).collect();
        let halves: Vec<_> = (0..count).map(|i| -(i as i16)).collect();
        let mut bytes = count.to_be_bytes().to_vec();
        bytes.extend(words.as_flattened().iter().flat_map(|word| word.to_be_bytes()));
        bytes.extend((2 * count).to_le_bytes());
        bytes.extend(halves.iter().flat_map(|half| half.to_le_bytes()));
        wire(Numbers(words, halves), &hex::encode(bytes));
    }
}

#[test]
fn varint_lists_match_their_items_one_by_one() {
    #[derive(Packet, Debug, PartialEq)]
    struct Together(
        #[packet(repr = varint)] Vec<u32>,
        #[packet(len = varint, item(repr = zigzag))] Vec<i32>,
    );

    /// A bound turns the bulk path off.
    #[derive(Packet)]
    struct OneByOne(
        #[packet(item(repr = varint, min = 0))] Vec<u32>,
        #[packet(len = varint, item(repr = zigzag, max = i32::MAX))] Vec<i32>,
    );

    for (count, step) in [(0, 1), (63, 1), (64, 7), (200, 0), (700, 5), (1000, 1)] {
        let unsigned: Vec<u32> =
            (0..count).map(|i| 0x9e37_79b9u32.wrapping_mul(i) >> ((31 + i * step) % 32)).collect();
        let signed: Vec<i32> =
            unsigned.iter().map(|value| (*value as i32).wrapping_neg()).collect();
        let bytes = OneByOne(unsigned.clone(), signed.clone()).to_bytes().unwrap();
        wire(Together(unsigned, signed), &hex::encode(bytes));
    }
    let overflow = format!("c801 {} 8080808010 {} 00", "01".repeat(70), "01".repeat(129));
    malformed::<Together>(&overflow, "Together.0[70] at byte 72: the varint overflows its type");
}

#[test]
fn a_terminator_stands_in_place_of_an_item() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct Lists {
        #[packet(until = 0, item(until = 0))]
        names: Vec<String>,
        #[packet(until = 0)]
        ports: Vec<u16>,
        #[packet(until = b"\x01\x01")]
        flags: Vec<bool>,
    }

    let lists = |name: &str, flags| Lists { names: vec![name.into()], ports: vec![80], flags };
    wire(lists("a", vec![true, false]), "610000 00500000 0100 0101");
    unencodable(lists("", vec![]), "Lists.names[0]", "the data holds its own terminator");
    unencodable(lists("a", vec![true]), "Lists.flags", "the data holds its own terminator");
}

#[test]
fn padding_ends_a_list_at_an_item() {
    #[derive(Packet, Debug, PartialEq)]
    struct Padded(#[packet(len = 6, pad = 0)] Vec<u16>);

    wire(Padded(vec![0, 1]), "0000 0100 0000");
    unencodable(Padded(vec![1, 0]), "Padded", "the data ends in its padding");
}

#[test]
fn maps_and_sets_refuse_a_repeated_key() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct Keyed(
        #[packet(key(until = 0), value(repr = varint))] BTreeMap<String, u32>,
        BTreeSet<u8>,
    );

    wire(Keyed([("a".into(), 300)].into(), [1, 2].into()), "01 6100 ac02 02 0102");
    malformed::<Keyed>("02 610001 610002 00", "Keyed.0[1] at byte 4: duplicate key");
    malformed::<Keyed>("00 02 0101", "Keyed.1[1] at byte 3: duplicate key");
    malformed::<Keyed>("01 ff0001 00", "Keyed.0[0].key at byte 1: invalid UTF-8");
}

#[derive(Packet, Debug, PartialEq)]
struct Tree<T>(T, #[packet(len = varint)] Vec<Tree<T>>);

#[test]
fn nesting_is_limited_both_ways() {
    let nest = |depth| (1..depth).fold(Tree((), vec![]), |inner, _| Tree((), vec![inner]));
    assert_eq!(Tree::<()>::decode(&nest(128).to_bytes().unwrap()).unwrap(), nest(128));
    assert_eq!(nest(129).to_bytes().unwrap_err().kind(), &ErrorKind::TooDeep(128));

    #[derive(Packet, Debug)]
    struct Chain(Option<Box<Chain>>);

    assert_eq!(Chain::decode(&vec![1; 1 << 20]).unwrap_err().kind(), &ErrorKind::TooDeep(128));
}

#[test]
fn prefixes_widen_at_every_level_of_a_deep_value() {
    let mut tree = Tree(vec![7u8; 20_000], vec![]);
    let mut bytes = tree.to_bytes().unwrap();
    for level in 0..100 {
        #[derive(Packet)]
        struct Level<'a>(Vec<u8>, &'a [u8]);

        bytes = Level(vec![level], &[&bytes[..], &[0, 0]].concat()).to_bytes().unwrap();
        tree = Tree(vec![level], vec![tree, Tree(vec![], vec![])]);
    }
    assert!(tree.to_bytes().unwrap() == bytes);
    assert_eq!(tree.encoded_len(), Ok(bytes.len()));
}

#[test]
fn huge_levels_cannot_overflow_the_stack() {
    #[derive(Packet, Debug)]
    struct Heavy(Option<Box<Heavy>>, Option<[u8; 20_000]>);

    let decode = || Heavy::decode(&[1; 200]).unwrap_err().kind().clone();
    let kind =
        std::thread::Builder::new().stack_size(2 << 20).spawn(decode).unwrap().join().unwrap();
    assert!(matches!(kind, ErrorKind::StackLimit | ErrorKind::TooDeep(128)), "{kind}");
}

#[test]
fn items_far_bigger_in_memory_are_limited_both_ways() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(max_memory = 10_000)]
    struct Sparse(Vec<Option<[u8; 999]>>);

    wire(Sparse(vec![None; 10]), &format!("0a {}", "00".repeat(10)));
    let cause = "small items take more memory than the max_memory of 10000 allows";
    unencodable(Sparse(vec![None; 11]), "Sparse[10]", cause);
    malformed::<Sparse>(
        &format!("0b {}", "00".repeat(11)),
        &format!("Sparse[10] at byte 11: {cause}"),
    );
}

#[test]
fn align_pads_a_field_wherever_it_starts() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct Padded {
        #[packet(magic = b"!", align = 4)]
        text: String,
        #[packet(item(align = 2))]
        bytes: Vec<u8>,
        #[packet(when = !bytes.is_empty(), align = 4)]
        last: Option<u8>,
    }

    let padded = |text: &str, bytes, last| Padded { text: text.into(), bytes, last };
    wire(padded("a", vec![1, 2], Some(3)), "21 01610000 02 0100 0200 03000000");
    wire(padded("abc", vec![], None), "21 03616263 00");
    malformed::<Padded>("21 01610001 00", "Padded.text at byte 4: the padding holds other bytes");

    #[derive(Packet)]
    struct Fixed(#[packet(align = 4)] [u8; 5]);

    assert_eq!(Fixed::FIXED_LEN, Some(8));
}

#[test]
fn a_generic_packet_can_be_lent_with_any_built_in_argument() {
    use std::collections::{HashMap, HashSet};
    use std::{ffi::CString, marker::PhantomData, num::NonZero, rc::Rc, sync::Arc};

    #[derive(Packet)]
    struct Envelope<T>(T);

    fn is_lent_as_itself<'a, T: miaonet_schema::Lend<At<'a> = T>>() {}

    is_lent_as_itself::<Envelope<(char, NonZero<u16>, CString, PhantomData<str>)>>();
    is_lent_as_itself::<Envelope<(HashMap<&str, Arc<str>>, HashSet<u8>)>>();
    is_lent_as_itself::<Envelope<(Rc<&[u8]>, Arc<[u16]>, Box<[&str]>, bytes::BytesMut)>>();
}
