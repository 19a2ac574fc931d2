//! What samples are like: repeatable, varied, and often at an edge.

use std::collections::BTreeSet;

use miaonet_schema::prelude::*;
use miaonet_schema::reflect::Type;
use miaonet_tools::sample::Sampler;
use miaonet_tools::{from_value, samples};

#[derive(Packet, Debug)]
struct Edges {
    #[packet(min = 1000, max = 2000)]
    bounded: u32,
    #[packet(repr = i24)]
    narrow: i64,
    #[packet(repr = u8 * 3 + 1)]
    scaled: u16,
    wide: u128,
    #[packet(min = -0.1, max = 0.1)]
    float: f32,
    #[packet(len = u8, min = 2)]
    text: String,
    #[packet(max = 5)]
    items: Vec<bool>,
}

fn bytes(seed: u64) -> Vec<Vec<u8>> {
    samples::<Edges>(seed).take(50).map(|edges| edges.to_bytes().unwrap()).collect()
}

#[test]
fn a_seed_gives_the_same_samples_and_another_gives_others() {
    assert_eq!(bytes(1), bytes(1));
    assert_eq!(BTreeSet::from_iter([bytes(1), bytes(2)].concat()).len(), 100);
}

#[test]
fn both_ends_of_each_range_come_soon() {
    let all: Vec<Edges> = samples(1).take(200).collect();
    let ends = |of: fn(&Edges) -> i128| {
        (all.iter().map(of).min().unwrap(), all.iter().map(of).max().unwrap())
    };
    assert_eq!(ends(|it| it.bounded.into()), (1000, 2000));
    assert_eq!(ends(|it| it.narrow.into()), (-1 << 23, (1 << 23) - 1));
    assert_eq!(ends(|it| it.scaled.into()), (1, 766));
    assert_eq!(ends(|it| (it.float * 100.0).round() as i128), (-10, 10));
    assert_eq!(ends(|it| it.text.len() as i128), (2, 255));
    assert_eq!(ends(|it| it.items.len() as i128), (0, 5));
    assert!(all.iter().any(|it| it.wide == u128::MAX) && all.iter().any(|it| !it.text.is_ascii()));
}

#[test]
fn the_variants_of_a_message_take_turns_and_nested_ones_come_soon() {
    #[derive(Packet)]
    #[rustfmt::skip]
    enum Letter { A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z }

    #[derive(Packet)]
    struct Holder(Letter);

    assert!(samples::<Letter>(7).take(26).map(|letter| letter.id()).eq(0..26));
    assert_eq!(
        samples::<Holder>(7).take(70).map(|it| it.0.id()).collect::<BTreeSet<_>>().len(),
        26
    );
}

#[test]
fn a_type_that_holds_itself_many_times_over_stays_small() {
    #[derive(Packet)]
    enum Bush {
        Fork(Box<[Bush; 9]>),
        Many(#[packet(min = 5)] Vec<Bush>),
        Leaf,
    }

    let sizes: Vec<_> =
        samples::<Bush>(1).take(30).map(|bush| bush.encoded_len().unwrap()).collect();
    assert!(
        sizes.iter().all(|size| *size < 10_000) && sizes.iter().any(|size| *size > 30),
        "{sizes:?}"
    );
}

#[test]
fn unchecked_values_suit_the_rust_type_and_often_not_the_wire() {
    let mut sampler = Sampler::new(Type::of::<Edges>(), 1);
    let values = (0..200).map(|_| from_value::<Edges>(&sampler.unchecked()).unwrap());
    let refused = values.filter(|edges| edges.to_bytes().is_err()).count();
    assert!((40..180).contains(&refused), "{refused}");
}

#[cfg(feature = "arbitrary")]
#[test]
fn any_data_from_a_fuzzer_gives_a_value_that_encodes() {
    use miaonet_tools::sample::Valid;

    let (mut rng, mut seen) = (fastrand::Rng::with_seed(1), BTreeSet::new());
    for len in 0..300 {
        let data: Vec<_> = (0..len).map(|_| rng.u8(..)).collect();
        let draw = || arbitrary::Unstructured::new(&data).arbitrary::<Valid<Edges>>().unwrap().0;
        assert_eq!(draw().to_bytes(), draw().to_bytes());
        seen.insert(draw().to_bytes().unwrap());
    }
    assert!(seen.len() > 280, "{}", seen.len());
}
