//! What needs no allocator. The package `embedded/host` runs it with no default features.

mod checks;

use fastrand::Rng;
use miaonet_schema::prelude::*;
use miaonet_schema::transform::Cobs;

#[test]
fn every_check_passes_and_without_alloc_allocates_nothing() {
    for (name, check) in checks::ALL {
        let allocations = allocation_counter::measure(check).count_total;
        assert!(cfg!(feature = "alloc") || allocations == 0, "{name} allocates");
    }
}

#[test]
fn a_slice_of_just_the_right_size_costs_no_allocation() {
    #[derive(Packet)]
    struct Score<'a>(#[packet(repr = varint)] u32, &'a str, Option<u32>);

    let (out, mut len) = (&mut [0; 6], None);
    let encode = || len = Score(300, "ab", None).encode_to_slice(out).ok();
    assert_eq!(allocation_counter::measure(encode).count_total, 0);
    assert_eq!((len, &*out), (Some(6), b"\xac\x02\x02ab\0"));
}

#[test]
fn cobs_agrees_with_the_cobs_crate() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(max_memory = 1024)]
    struct Stuffed(#[packet(len = rest, via = Cobs)] heapless::Vec<u8, 1000>);

    let (mut rng, [ours, theirs]) = (Rng::with_seed(1), &mut [[0; 1024]; 2]);
    for (len, rarity) in (0..800).flat_map(|len| [2, 200, u32::MAX].map(|rarity| (len, rarity))) {
        let byte = |_| if rng.u32(..rarity) == 0 { 0 } else { rng.u8(1..) };
        let value = Stuffed((0..len).map(byte).collect());
        let (len, their_len) =
            (value.encode_to_slice(ours).unwrap(), cobs::encode(&value.0, theirs));
        let stored = &mut ours[..len];
        assert_eq!(stored, &theirs[..their_len]);
        assert_eq!(Stuffed::decode(stored), Ok(value));

        stored[rng.usize(..len.min(4))] = rng.u8(..);
        theirs[..len].copy_from_slice(stored);
        let report = cobs::decode_in_place_report(&mut theirs[..len]).ok();
        let expected =
            report.filter(|it| it.parsed_size() == len).map(|it| &theirs[..it.frame_size()]);
        assert_eq!(Stuffed::decode(stored).ok().as_ref().map(|value| &value.0[..]), expected);
    }
}

#[cfg(feature = "alloc")]
#[test]
fn the_layout_has_the_capacity_as_a_bound() {
    use miaonet_schema::layout::{Field, Shape, Step};

    #[derive(Packet)]
    struct Capped(
        heapless::Vec<u16, 4>,
        #[packet(max = 2)] heapless::String<8>,
        #[packet(max = 9)] heapless::Vec<u8, 3>,
    );

    let max = |step: &Step| match step {
        Step::Field(Field {
            shape: Shape::List { bounds, .. } | Shape::Text { bounds, .. },
            ..
        }) => bounds.max.map(|max| max.int),
        _ => None,
    };
    let bounds: Vec<_> = Capped::layout().table().root().steps.iter().map(max).collect();
    assert_eq!(bounds, [Some(4), Some(2), Some(3)]);
}
