//! Changes that the lock fails.

#![allow(clippy::vec_box, reason = "a needless pointer is one of the changes")]

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZero;

use bitflags::bitflags;

use crate::changes::changes;
use crate::idioms::Has;
use crate::sampler::Opaque;

changes! {
    an_inserted_packet:
        { #[packet(registry)] enum P { A, B, C } } => { #[packet(registry)] enum P { A, New, B, C } },
        "B: it had ID 1, and now has 2\n    old peers would read it as `C`",
        "C: it had ID 2, and now has 3\n    old peers would refuse it as unknown";
    a_removed_packet:
        { enum P { A, B } } => { enum P { A } }, "B: was removed (ID 1)";
    a_renumbered_and_renamed_packet:
        { enum P { A } } => { enum P { #[packet(id = 5)] B } }, "A: was removed (ID 0)";
    payloads_swapped_between_packets:
        { enum P { A(S), B(T) } struct S { s: u8 } struct T { t: u8 } }
        => { enum P { A(T), B(S) } struct S { s: u8 } struct T { t: u8 } },
        "A: its `S` had ID 0, and now has 1", "B: its `T` had ID 1, and now has 0";
    a_changed_direction:
        { #[packet(registry)] enum P { #[packet(to_server)] A, #[packet(to_server)] B } }
        => { #[packet(registry)] enum P { #[packet(to_client)] A, B } },
        "A: was `id 0; to server`, and is now `id 0; to client`", "B: was `id 1; to server`, and is now `id 1`";
    a_variant_that_the_catch_all_would_misread:
        { enum P { A, #[packet(other)] Other(u8) } } => { enum P { A, B(u16), #[packet(other)] Other(u8) } },
        "B: is new, with the ID 1 that `Other` used to take";
    a_variant_without_the_length_prefix_of_the_catch_all:
        { enum P { A, #[packet(other)] Other(u8, #[packet(len = u8)] Vec<u8>) } }
        => { enum P { A, B(u16), #[packet(other)] Other(u8, #[packet(len = u8)] Vec<u8>) } },
        "B: is new, with the ID 1";
    a_removed_catch_all:
        { enum P { A, #[packet(other)] Other(u8) } } => { enum P { A } }, "Other: was removed";

    width_sign_byte_order_prefix_and_encoding:
        { struct P { a: u16, b: u8, c: u32, d: String, e: String, f: f32, #[packet(repr = varint)] g: i32 } }
        => { struct P { a: u32, b: i8, #[packet(endian = big)] c: u32, #[packet(len = u8)] d: String,
             #[packet(encoding = latin1)] e: String, f: u32, #[packet(repr = varint)] g: i64 } },
        "P.a: was `u16le`, and is now `u32le`", "P.b: was `u8`, and is now `i8`",
        "P.c: was `u32le`, and is now `u32be`\n    old peers would read it in the other byte order",
        "P.d: was `text UTF-8; len varint(u32)`, and is now `text UTF-8; len u8`", "P.e: was", "P.f: was", "P.g: was";
    a_changed_frame_tag_or_magic:
        { #[packet(magic = b"A", frame(len = u16, max = 99))] struct P(E); enum E { A } }
        => { #[packet(magic = b"B", frame(len = u16, max = 98))] struct P(E); #[packet(tag = u16)] enum E { A } },
        "P.(magic): was", "P.(len): was", "P.0: was `type E; tag u8`";
    a_changed_alignment:
        { struct P { #[packet(align = 2)] a: u8 } } => { struct P { #[packet(align = 4)] a: u8 } },
        "P.a: was `align 2`, and is now `align 4`";
    a_length_that_counts_the_tag:
        { #[packet(frame(len = u8, tag = u8))] enum P { A } } => { #[packet(tag = u8, frame(len = u8))] enum P { A } },
        "P.(tag): was", "P.(body): was";
    another_checksum_of_the_same_name:
        { #[packet(checksum(repr = u8, with = sum))] struct P { a: u8 } } with { fn sum(bytes: &[u8]) -> u8 { bytes[0] } }
        => { #[packet(checksum(repr = u8, with = sum))] struct P { a: u8 } } with { fn sum(bytes: &[u8]) -> u8 { !bytes[0] } },
        "P.(checksum): was";
    a_codec_that_does_not_describe_itself:
        { struct P { a: u8 } } => { struct P { #[packet(with = Opaque)] a: u8 } }, "P.a: was `u8`, and is now `custom Opaque`";
    a_field_inserted_among_its_like:
        { struct P { a: u8, c: u8 } } => { struct P { a: u8, b: u8, c: u8 } }, "P.b: is new";
    an_appended_field:
        { struct P { a: u8 } } => { struct P { a: u8, b: Option<u8> } }, "P.b: is new";
    a_field_appended_to_a_bit_stream:
        { #[packet(bits)] struct P { a: bool } } => { #[packet(bits)] struct P { a: bool, b: u8 } },
        "P.b: is new\n    old peers would not send it";
    a_field_under_remaining_that_is_not_last_in_its_region:
        { struct P { e: E, #[packet(when = remaining)] z: Option<u8> } enum E { A { a: u8 } } }
        => { struct P { e: E, #[packet(when = remaining)] z: Option<u8> } enum E { A { a: u8, #[packet(when = remaining)] b: Option<u8> } } },
        "P.e.A.b: is new";
    a_field_under_a_presence_bit_that_is_taken_or_clear:
        { enum P { A(#[packet(slot(has = u8), when = has.bit(0))] Option<u8>), B(#[packet(slot(has = u8))] u8) } }
        => { enum P { A(#[packet(slot(has = u8), when = has.bit(0))] Option<u8>, #[packet(when = has.bit(0))] Option<u8>),
             B(#[packet(slot(has = u8))] u8, #[packet(when = !has.bit(0))] Option<u8>) } },
        "A", "B";
    a_field_that_moves_to_a_spare_presence_bit:
        { struct P { #[packet(slot(has = u8), when = has.bit(0))] a: Option<u8> } }
        => { struct P { #[packet(slot(has = u8), when = has.bit(0))] b: Option<u8>, #[packet(when = has.bit(1))] a: Option<u8> } },
        "P.a: is in another position";
    a_narrower_varint:
        { struct P { #[packet(repr = varint)] a: u64 } } => { struct P { #[packet(repr = varint)] a: u32 } }, "P.a: was `varint(u64)`";
    an_array_with_another_length_or_other_items:
        { struct P { a: [f32; 2], b: Vec<u8> } } => { struct P { a: [f32; 3], b: Vec<B> } struct B(i8); }, "P.a: was", "P.b[]: was `u8`";
    a_terminator_of_another_width:
        { struct P { #[packet(until = 0)] a: Vec<u16> } } => { struct P { #[packet(until = 0)] a: Vec<(u16,)> } },
        "P.a: was `list; until 0; unit u16le`, and is now `list; until 0`";
    a_set_that_becomes_a_map_and_a_key_that_shrinks:
        { struct P { a: BTreeSet<(u8, u8)>, b: BTreeMap<(u8, u8), u8> } } => { struct P { a: BTreeMap<u8, u8>, b: BTreeMap<u8, (u8, u8)> } },
        "P.a: less of each item is now its key", "P.b: less of each item is now its key";
    a_catch_all_that_holds_fewer_ids:
        { #[packet(tag = u16)] enum P { #[packet(other)] Other(u32) } } => { #[packet(tag = u16)] enum P { #[packet(other)] Other(u8) } }, "Other: was";
    a_lower_max_memory:
        { struct P { a: u8 } } => { #[packet(max_memory = 1024)] struct P { a: u8 } }, "P.a: `max_memory` was 16777216, and is now 1024";
    a_lower_max_memory_further_in:
        { #[packet(max_memory = 99)] enum P { A(S) } #[packet(max_memory = 4096)] struct S { a: Vec<u16> } }
        => { #[packet(max_memory = 99)] enum P { A(S) } #[packet(max_memory = 1024)] struct S { a: Vec<u16> } },
        "A.a: `max_memory` was 4096, and is now 1024";
    a_pointer_around_what_nests_to_the_limit:
        { struct P { t: T } struct T(Vec<T>); } => { struct P { t: Box<T> } struct T(Vec<T>); }, "P.t: is behind one more pointer";
    a_pointer_beyond_max_depth:
        { #[packet(max_depth = 1)] struct P { a: Vec<S> } #[packet(max_depth = 1)] struct S(u16); }
        => { #[packet(max_depth = 1)] struct P { a: Vec<Box<S>> } #[packet(max_depth = 1)] struct S(u16); }, "P.a[]: is behind one more pointer";
    a_removed_field:
        { struct P { a: u8, b: u8, c: u8 } } => { struct P { b: u8, c: u8 } }, "P.a: was removed";
    tightened_bounds:
        { struct P { a: u8, #[packet(min = 1)] b: u8, #[packet(max_utf16 = 9)] c: String, d: f32, e: Vec<u16>, f: u8, #[packet(repr = u32)] g: u32 } }
        => { struct P { #[packet(max = 9)] a: u8, #[packet(min = 2)] b: u8, #[packet(max_utf16 = 8)] c: String,
             #[packet(max = 1.0)] d: f32, e: BTreeSet<u16>, f: NonZero<u8>, #[packet(repr = u32)] g: u16 } },
        "P.a: was `u8`, and is now `u8; max 9`\n    old peers may send values that are now refused",
        "P.b", "P.c", "P.d", "P.e", "P.f", "P.g";
    a_new_validate_and_a_lower_max_depth:
        { struct P { s: S, t: T } struct S(u8); enum T { A(Box<T>), B } }
        => { struct P { s: S, t: T } #[packet(validate = check)] struct S(u8); #[packet(format = F)] enum T { A(Box<T>), B } }
        with { fn check(s: &S) -> Result<(), &'static str> { if s.0 > 0 { Ok(()) } else { Err("zero") } }
               #[derive(miaonet_schema::Format)] #[format(max_depth = 4)] struct F; },
        "P.s: a `validate` function now checks it", "P.t: `max_depth` was 128, and is now 4";

    a_changed_condition:
        { struct P { a: u8, #[packet(when = a > 0)] o: Option<u8> } } => { struct P { a: u8, #[packet(when = a > 1)] o: Option<u8> } },
        "P.o: was `optional when a > 0`, and is now `optional when a > 1`";
    a_condition_on_another_field:
        { struct P { a: u8, b: u8, #[packet(when = a > 0)] o: Option<u8> } }
        => { struct P { a: u8, b: u8, #[packet(when = b > 0)] o: Option<u8> } }, "P.o: was";
    swapped_presence_bits:
        { struct P { #[packet(slot(has = u8), when = has.bit(0))] a: Option<u8>, #[packet(when = has.bit(1))] b: Option<u8> } }
        => { struct P { #[packet(slot(has = u8), when = has.bit(1))] a: Option<u8>, #[packet(when = has.bit(0))] b: Option<u8> } },
        "P.a: was", "P.b: was";
    swapped_slots:
        { struct P { #[packet(slot(n = u8, m = u8), count = n)] a: Vec<u16>, #[packet(count = m)] b: Vec<u16> } }
        => { struct P { #[packet(slot(m = u8, n = u8), count = n)] a: Vec<u16>, #[packet(count = m)] b: Vec<u16> } },
        "P.a: `list; count n` now refers to another field", "P.b";
    swapped_args:
        { struct P { a: u8, b: u8, #[packet(args(a, b))] s: S } #[packet(args(x: u8, y: u8))] struct S { #[packet(when = x > y)] o: Option<u8> } }
        => { struct P { a: u8, b: u8, #[packet(args(a, b))] s: S } #[packet(args(y: u8, x: u8))] struct S { #[packet(when = x > y)] o: Option<u8> } },
        "P.s.o: `optional when x > y` now refers to another field";
    named_constants_with_new_values:
        { struct P { a: u8, s: String, #[packet(when = a == N)] b: Option<u8>, #[packet(when = (N..9).contains(&a))] c: Option<u8>,
          #[packet(when = s == KEY)] d: Option<u8>, #[packet(when = match a { N => true, 7.. => a > 8, _ => false })] e: Option<u8>, #[packet(len = N)] f: String } }
        with { const N: u8 = 1; const KEY: &str = "a"; }
        => { struct P { a: u8, s: String, #[packet(when = a == N)] b: Option<u8>, #[packet(when = (N..9).contains(&a))] c: Option<u8>,
          #[packet(when = s == KEY)] d: Option<u8>, #[packet(when = match a { N => true, 7.. => a > 8, _ => false })] e: Option<u8>, #[packet(len = N)] f: String } }
        with { const N: u8 = 2; const KEY: &str = "b"; },
        "P.b: was `optional when a == N /* 1 */`, and is now `optional when a == N /* 2 */`", "P.c", "P.d", "P.e", "P.f";
    a_flag_with_a_new_value:
        { struct P(u8); } with { bitflags! { impl P: u8 { const A = 1; } } }
        => { struct P(u8); } with { bitflags! { impl P: u8 { const A = 2; } } }, "P: the flag `A` was 0x1, and is now 0x2";

    fields_of_one_type_swapped:
        { struct P { x: u8, y: u8 } } => { struct P { y: u8, x: u8 } }, "P.x: is in another position\n    old peers would read `y` as `x`";
    fields_swapped_while_one_is_renamed:
        { struct P { x: u8, y: u8 } } => { struct P { z: u8, x: u8 } }, "P.x: is in another position";
    structs_of_one_type_swapped:
        { struct P { from: V, to: V } struct V { x: u8, y: u8 } } => { struct P { to: V, from: V } struct V { x: u8, y: u8 } },
        "P.from: is in another position";
    tuple_fields_swapped:
        { struct P(W, H); struct W(u8); struct H(u8); } => { struct P(H, W); struct W(u8); struct H(u8); }, "P.0: is in another position";
    types_swapped_under_the_same_names:
        { struct P { a: UserId, b: RoomId } struct UserId(u32); struct RoomId(u32); }
        => { struct P { a: RoomId, b: UserId } struct UserId(u32); struct RoomId(u32); },
        "P.a: was a `UserId`, and is now a `RoomId`", "P.b: was a `RoomId`, and is now a `UserId`";
    types_swapped_between_packets:
        { enum P { A { id: Option<User> }, B { id: Vec<Room> } } struct User(u32); struct Room(u32); }
        => { enum P { A { id: Option<Room> }, B { id: Vec<User> } } struct User(u32); struct Room(u32); }, "A.id: was a `User`", "B.id: was a `Room`";
    a_type_with_the_full_name_of_another:
        { enum P { Old(<u8 as Has>::Pos), New(<u8 as Has>::Pos) } } => { enum P { Old(<u8 as Has>::Pos), New(<u16 as Has>::Pos) } },
        "New: was `u8`, and is now `u16le`";
    fields_swapped_while_they_are_gathered:
        { struct P { x: u8, y: u8 } } => { struct P { at: V } struct V { y: u8, x: u8 } }, "P.x: is in another position";
    fields_swapped_deep_inside_renamed_types_in_two_packets:
        { enum P { A { map: BTreeMap<u8, Option<V>> }, B(Vec<V>) } struct V { x: u8, y: u8 } }
        => { enum P { A { table: BTreeMap<u8, Option<W>> }, B(Vec<W>) } struct W { y: u8, x: u8 } },
        "A.map[].1.x: is in another position\n    old peers would read `y` as `x`\n    also at B[].x";
    a_change_in_one_instance_of_a_generic_type:
        { enum P { A(G<u8>), B(G<u16>) } struct G<T> { item: T } } => { enum P { A(G<u8>), B(G<u8>) } struct G<T> { item: T } },
        "B.item: was `u16le`";
    a_change_in_mutually_recursive_types:
        { struct P { next: Option<Box<Q>> } struct Q { all: Vec<P>, n: u8 } }
        => { struct P { next: Option<Box<Q>> } struct Q { all: Vec<P>, n: u16 } }, "P.next.n: was `u8`";
    recursion_that_ends:
        { struct P { next: Option<Box<P>> } } => { struct P { next: Option<Q> } struct Q { next: Option<u8> } }, "P.next.next.next: was `optional after a bool`";
}
