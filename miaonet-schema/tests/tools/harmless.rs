//! Changes that the lock lets pass.

use std::collections::{BTreeMap, BTreeSet};

use bitflags::bitflags;
use miaonet_schema::prelude::*;
use miaonet_schema::{DecodeAs, EncodeAs, Error, Input, Output, layout};

use crate::changes::changes;

changes! {
    an_appended_packet:
        { #[packet(registry)] enum P { A(u8) } } => { #[packet(registry)] enum P { A(u8), B(u16) } };
    packets_reordered_with_their_ids:
        { enum P { A, B(u8) } } => { enum P { #[packet(id = 1)] B(u8), #[packet(id = 7)] C, #[packet(id = 0)] A } };
    a_variant_appended_deep_inside:
        { struct P(Vec<Option<E>>); enum E { A } } => { struct P(Vec<Option<E>>); enum E { A, B(String) } };
    a_name_for_an_id_that_the_catch_all_took:
        { enum P { A, #[packet(other)] Other(u8) } } => { enum P { A, B, #[packet(other)] Other(u8) } };
    a_packet_that_the_catch_all_keeps_as_bytes:
        { #[packet(frame(len = u8))] enum P { A, #[packet(other)] Other(u8, #[packet(len = rest)] Vec<u8>) } }
        => { #[packet(frame(len = u8))] enum P { A, B(u8, String), #[packet(other)] Other(u8, #[packet(len = rest)] Vec<u8>) } };
    a_variant_with_the_length_prefix_of_the_catch_all:
        { enum P { A, #[packet(other)] Other(u8, #[packet(len = u8)] Vec<u8>) } }
        => { enum P { A, B(#[packet(len = u8)] (u8, u16)), #[packet(other)] Other(u8, #[packet(len = u8)] Vec<u8>) } };
    a_new_catch_all:
        { enum P { A } } => { enum P { A, #[packet(other)] Other(u8) } };
    renamed_fields_types_and_variants_and_new_comments:
        { enum P { A(S), B { x: u8 } } struct S { a: u8, b: Vec<E> } enum E { Yes } }
        => { /** Doc. */ enum P { C(T), D { /** Doc. */ y: u8 } } struct T { c: u8, d: Vec<F> } enum F { Aye } };
    a_renamed_slot_and_renamed_fields_in_conditions:
        { struct P { #[packet(slot(n = u8))] h: H, #[packet(count = n)] v: Vec<u16>, #[packet(when = h.kind > 0)] o: Option<u8> } struct H { kind: u8 } }
        => { struct P { #[packet(slot(m = u8))] g: H, #[packet(count = m)] w: Vec<u16>, #[packet(when = g.sort > 0)] o: Option<u8> } struct H { sort: u8 } };
    a_renamed_arg:
        { struct P { v: u8, #[packet(args(v))] s: S } #[packet(args(a: u8))] struct S(#[packet(when = a > 1)] Option<u8>); }
        => { struct P { w: u8, #[packet(args(w))] s: S } #[packet(args(b: u8))] struct S(#[packet(when = b > 1)] Option<u8>); };
    renamed_constants_with_the_same_values:
        { struct P { a: u8, s: String, #[packet(when = (LOW..9).contains(&a) && s == KEY && a != 0x10)] o: Option<u8> } }
        with { const LOW: u8 = 2; const KEY: &str = "a;{b} -> c"; }
        => { struct P { b: u8, s: String, #[packet(when = (2..HIGH).contains(&b) && s == NAME && b != 16)] o: Option<u8> } }
        with { const HIGH: u8 = 9; const NAME: &str = "a;{b} -> c"; };
    renamed_variants_in_a_pattern:
        { struct P { e: E, #[packet(when = matches!(e, E::A | E::B(_)))] o: Option<u8> } enum E { A, B(u8) } }
        => { struct P { e: F, #[packet(when = matches!(e, F::C | F::D(_)))] o: Option<u8> } enum F { C, D(u8) } };
    a_renamed_variant_of_a_generic_enum_in_a_condition:
        { struct P { e: E<u8>, #[packet(when = matches!(e, E::A))] o: Option<u8> } enum E<T> { A, B(T) } }
        => { struct P { e: F<u8>, #[packet(when = matches!(e, F::C))] o: Option<u8> } enum F<T> { C, B(T) } };
    a_renamed_field_in_a_condition_that_declares_an_item:
        { struct P { a: u8, #[packet(when = { const N: u8 = 1; a > N })] o: Option<u8> } }
        => { struct P { b: u8, #[packet(when = { const N: u8 = 1; b > N })] o: Option<u8> } };
    a_renamed_flag_and_a_new_one:
        { struct P(u8); } with { bitflags! { impl P: u8 { const A = 1; } } }
        => { struct P(u8); } with { bitflags! { impl P: u8 { const B = 1; const C = 2; } } };
    loosened_bounds:
        { struct P(#[packet(min = 2, max = 9)] u8, #[packet(max_utf16 = 4)] String, #[packet(max = 1.5)] f32, BTreeSet<u16>); }
        => { struct P(#[packet(min = 1, max = 10)] u8, String, #[packet(max = 2.0)] f32, Vec<u16>); };
    bounds_that_refuse_nothing:
        { struct P(u8, #[packet(count = u8)] Vec<u16>); }
        => { struct P(#[packet(min = 0, max = 255)] u8, #[packet(count = u8, max = 300)] Vec<u16>); };
    fields_gathered_into_a_struct_or_a_newtype:
        { struct P { id: u32, x: u8, y: u8, #[packet(when = y > 0)] o: Option<u8> } }
        => { struct P { id: Id, at: At, #[packet(when = at.y > 0)] o: Option<Box<u8>> } struct Id(u32); struct At { x: u8, y: u8 } };
    other_rust_types_with_the_same_bytes:
        { struct P { a: [u16; 2], #[packet(count = u8)] b: Vec<u8>, c: String } }
        => { struct P { #[packet(count = 2)] a: Vec<u16>, #[packet(len = u8)] b: bytes::Bytes, #[packet(skip)] cache: u8, c: Box<str> } };
    a_codec_that_describes_the_same_bytes:
        { struct P { a: u8 } } => { struct P { #[packet(with = Described)] a: u8 } };
    a_tag_stated_by_the_field_in_place_of_the_enum:
        { struct P(E); #[packet(tag = u16)] enum E { A } } => { struct P(#[packet(tag = u16)] E); enum E { A } };
    bytes_that_become_a_list_of_newtypes:
        { struct P { a: Vec<u8>, b: [u8; 99] } } => { struct P { a: Vec<B>, b: [B; 99] } struct B(u8); };
    a_list_of_newtypes_that_becomes_bytes:
        { struct P { #[packet(len = u8)] a: Vec<B> } struct B(u8); } => { struct P { #[packet(count = u8)] a: Vec<u8> } };
    arrays_that_become_fields_and_fields_that_become_an_array:
        { struct P { at: [f32; 2], color: [u8; 3], w: u16, h: u16, all: [u32; 999] } }
        => { struct P { at: V, r: u8, g: u8, b: u8, size: [u16; 2], all: [u32; 999] } struct V { x: f32, y: f32 } };
    wider_varints:
        { struct P { #[packet(repr = varint)] a: u32, #[packet(repr = zigzag)] b: i32, #[packet(count = a)] c: Vec<u16>, #[packet(when = b > 0)] d: Option<u8> } }
        => { struct P { #[packet(repr = varint)] a: u64, #[packet(repr = zigzag)] b: i64, #[packet(count = a)] c: Vec<u16>, #[packet(when = b > 0)] d: Option<u8> } };
    a_wider_varint_in_a_newtype:
        { struct P { #[packet(repr = varint)] id: Id } struct Id(u32); } => { struct P { #[packet(repr = varint)] id: Id } struct Id(u64); };
    last_fields_under_remaining:
        { struct P { a: u8 } }
        => { struct P { a: u8, #[packet(when = remaining)] b: Option<u8>, #[packet(when = remaining)] c: Option<u8> } };
    last_fields_under_remaining_in_frames_and_regions:
        { struct P { all: Vec<F>, #[packet(len = u8)] s: S, z: u8 } #[packet(frame(len = u8))] enum F { A(S) } struct S { a: u8 } }
        => { struct P { all: Vec<F>, #[packet(len = u8)] s: S, z: u8 } #[packet(frame(len = u8))] enum F { A(S) }
             struct S { a: u8, #[packet(when = remaining)] b: Option<u8> } };
    fields_under_spare_presence_bits:
        { struct P { #[packet(slot(has = u8), when = has.bit(0))] a: Option<u8>, n: u8, #[packet(count = n)] all: Vec<u16> } }
        => { struct P { #[packet(slot(has = u8), when = has.bit(0))] a: Option<u8>, #[packet(when = has.bit(2))] b: Option<u8>, n: u8,
             #[packet(count = n)] all: Vec<u16>, #[packet(when = has.bit(1))] c: Option<u8> } };
    a_renamed_field_that_is_reached_through_an_arg:
        { struct P { h: H, #[packet(args(&h))] s: S } struct H { kind: u8 } #[packet(args(h: &H))] struct S(#[packet(when = h.kind > 1)] Option<u8>); }
        => { struct P { h: H, #[packet(args(&h))] s: S } struct H { sort: u8 } #[packet(args(h: &H))] struct S(#[packet(when = h.sort > 1)] Option<u8>); };
    a_skip_field_in_a_terminated_item:
        { struct P { #[packet(until = 0)] a: Vec<Item> } struct Item { id: u16 } }
        => { struct P { #[packet(until = 0)] a: Vec<Item> } struct Item { id: u16, #[packet(skip)] seen: bool } };
    a_map_that_becomes_a_set_or_a_list:
        { struct P { a: BTreeMap<u8, u8>, b: BTreeMap<u8, u8> } } => { struct P { a: BTreeSet<(u8, u8)>, b: Vec<(u8, u8)> } };
    a_higher_max_memory_and_fields_gathered_under_it:
        { #[packet(max_memory = 1024)] enum P { A(Vec<(u8, u8)>) } }
        => { #[packet(max_memory = 2048)] enum P { A(Vec<S>) } #[packet(max_memory = 2048)] struct S(u8, u8); };
    a_boxed_variant:
        { enum P { A(S), B(T) } struct S { a: u8 } struct T(Vec<T>); } => { enum P { A(Box<S>), B(T) } struct S { a: u8 } struct T(Vec<T>); };
    a_renamed_recursive_generic_type:
        { struct P(Tree<u8>); enum Tree<T> { Leaf(T), Branch(Vec<Tree<T>>) } }
        => { struct P(Node<u8>); enum Node<T> { Tip(T), Fork(Vec<Node<T>>), Bud } };
}

/// A codec whose bytes are those of itself as a packet.
#[derive(Packet)]
struct Described(u8);

impl EncodeAs for Described {
    type Value = u8;

    fn encode(value: &u8, out: &mut Output<'_>, (): &mut ()) -> Result<(), Error> {
        out.write(&Self(*value))
    }

    fn layout() -> Option<layout::Type> {
        Some(<Self as Packet>::layout())
    }
}

impl DecodeAs<'_> for Described {
    fn decode(input: &mut Input<'_>, (): &mut ()) -> Result<u8, Error> {
        input.read().map(|Self(value)| value)
    }
}
