//! Samples reach both sides of each condition, and the encoder never has to refuse one.

use std::collections::BTreeMap;

use miaonet_schema::prelude::*;
use miaonet_schema::reflect::Type;
use miaonet_tools::sample::Sampler;
use miaonet_tools::{Reflect, from_value};

/// The first `count` samples, none of which needed a second try.
#[track_caller]
fn at_first_try<T: Encode + for<'v> Reflect<'v>>(count: usize) -> Vec<T> {
    let mut sampler = Sampler::new(Type::of::<T>(), 1);
    let encode = |value: &_| {
        let built: T = from_value(value).unwrap();
        built.to_bytes().unwrap_or_else(|error| panic!("{error}: {value:?}"));
        Ok(built)
    };
    (0..count).map(|_| sampler.sample(encode).unwrap()).collect()
}

#[derive(Packet, Clone, Copy, Debug, PartialEq)]
enum Kind {
    Small = 3,
    Large = 200,
}

#[derive(Packet, Clone, Copy)]
struct Flags(u32);

bitflags::bitflags! {
    impl Flags: u32 {
        const RARE = 0x5a5a_0ff0;
        const MOST = 0x7fff_ffff;
    }
}

#[derive(Packet)]
struct Header {
    version: u32,
    flags: Flags,
}

const SECRET: u64 = 0xdead_beef_cafe;

macro_rules! conditions {
    ($($name:ident: ($($field:ident: $type:ty),*) => $condition:expr;)*) => {$(
        #[test]
        fn $name() {
            #[derive(Packet)]
            struct Gated {
                $($field: $type,)*
                #[packet(when = $condition)]
                gated: Option<u8>,
            }

            let present = at_first_try::<Gated>(60).iter().filter(|it| it.gated.is_some()).count();
            assert!((5..=55).contains(&present), "{present} of 60");
        }
    )*};
}

conditions! {
    equal: (room: u32) => room == 4242;
    not_equal: (room: u64) => SECRET != room;
    narrow_range: (n: i64) => n > 1_000_000 && n < 1_000_003;
    all_of_three: (a: u32, b: u32, c: bool) => a == 4242 && b == 77_777 && !c;
    none_of_two: (a: u32, b: u32) => !(a != 4242 || b != 999);
    two_fields: (a: u64, b: u64) => a == b && a > 1000;
    arithmetic: (n: u32) => n * 3 + 1 == 12_727;
    sum_of_fields: (a: u16, b: u16) => a as u32 + b as u32 == 100_000;
    quotient: (n: u32) => n / 1000 == 4242 && n % 1000 == 17;
    bits: (n: u64) => (n >> 20) & 0xffff == 0xabcd;
    exclusive_or: (n: u32) => n ^ 0x1234_5678 == 99;
    negated: (n: i32) => -n == 4242;
    shift_by_field: (n: u32) => 1u64 << n == 1 << 40;
    float: (x: f32) => x == 42.42;
    float_threshold: (x: f64) => x > 1e9 && x < 1e11;
    character: (c: char) => c == '§';
    text: (name: String) => name == "administrator";
    other_text: (name: String) => name != "root" && name != "admin";
    pattern: (n: u32) => matches!(n, 4242 | 70_000..=70_002);
    guard: (n: Option<u32>) => matches!(n, Some(n) if n == 4242);
    some: (n: Option<u32>) => matches!(n, Some(4242));
    branches: (a: bool, n: u32) => if a { n == 4242 } else { n == 2424 };
    variant: (kind: Kind) => kind == Kind::Large;
    discriminant: (kind: Kind, n: u32) => kind as u32 + n == 4242;
    member: (header: Header) => header.version == 4242;
    contains: (header: Header) => header.flags.contains(Flags::RARE);
    intersects: (flags: Flags) => !flags.intersects(Flags::MOST);
    length: (items: Vec<u16>) => items.len() == 42;
    item: (items: Vec<u32>) => items[5] == 4242;
    byte: (bytes: [u8; 4]) => bytes[0] == 42 && bytes[3] == 24;
    entry: (map: BTreeMap<u8, u32>) => map[&7] == 4242;
}

#[test]
fn each_of_many_conditions_on_one_field_is_reached() {
    #[derive(Packet)]
    struct Many(
        u32,
        #[packet(when = _0 == 1001)] Option<u8>,
        #[packet(when = _0 == 2002)] Option<u8>,
        #[packet(when = _0 == 3003)] Option<u8>,
        #[packet(when = _0 == 4004)] Option<u8>,
        #[packet(when = _0 == 5005)] Option<u8>,
        #[packet(when = _0 == 6006)] Option<u8>,
        #[packet(when = _5.is_some() && _5 != Some(0), default = [7, 7])] [u8; 2],
    );

    let all: Vec<Many> = miaonet_tools::samples(1).take(100).collect();
    for code in (1001..=6006).step_by(1001) {
        assert!(all.iter().any(|many| many.0 == code), "{code}");
    }
    assert!(all.iter().any(|many| many.7 != [7, 7]));
}

#[test]
fn a_condition_on_args_reaches_back_through_every_holder() {
    #[derive(Packet)]
    #[packet(args(version: u32, size: u32))]
    struct Leaf(#[packet(when = version == 4243)] Option<u8>, #[packet(count = size)] Vec<u8>, u8);

    #[derive(Packet)]
    #[packet(args(version: u32, size: u32))]
    struct Branch(#[packet(args(version + 1, size), min = 1)] Vec<Leaf>);

    #[derive(Packet)]
    struct Root(u32, u32, #[packet(args(_0, _1))] Branch);

    let roots = at_first_try::<Root>(60);
    assert!(roots.iter().any(|root| root.0 == 4242 && root.2.0[0].0.is_some()));
    assert!(roots.iter().any(|root| root.1 > 1));
}

#[test]
fn a_field_that_gives_a_size_or_a_tag_gets_one_that_can_be_had() {
    #[derive(Packet)]
    #[packet(tag = u32)]
    enum Body {
        #[packet(id = 70_000)]
        Text(String),
        #[packet(id = 90_000)]
        Number(u8),
    }

    #[derive(Packet)]
    struct Sized {
        size: u32,
        kind: u32,
        count: i64,
        #[packet(len = size - 4)]
        words: Vec<u32>,
        #[packet(count = count, min = 2)]
        names: Vec<String>,
        #[packet(tag = kind)]
        body: Body,
    }

    let all = at_first_try::<Sized>(60);
    assert!(all.iter().any(|it| it.words.len() > 1 && matches!(it.body, Body::Text(_))));
    assert!(all.iter().any(|it| matches!(it.body, Body::Number(_))));
}

#[test]
fn a_field_that_measures_a_type_is_made_to_say_its_size() {
    #[derive(Packet)]
    struct Inner(String, Vec<Option<u16>>);

    #[derive(Packet)]
    struct Outer(u32, #[packet(len = _0)] Inner);

    let (mut sampler, mut calls) = (Sampler::new(Type::of::<Outer>(), 1), 0);
    for _ in 0..100 {
        let encode = |value: &_| {
            calls += 1;
            from_value::<Outer>(value)?.to_bytes()
        };
        sampler.sample(encode).unwrap();
    }
    assert!(calls <= 200, "the encoder measures each once, but was called {calls} times");
}
