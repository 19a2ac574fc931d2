//! Samples get past the hooks that they can, and name those that they cannot.

use miaonet_schema::prelude::*;
use miaonet_schema::reflect::Type;
use miaonet_schema::{CustomInt, DecodeAs, EncodeAs, Error, Input, Output};
use miaonet_tools::sample::Sampler;
use miaonet_tools::{Reflect, from_value, samples, samples_with};

use crate::support::byte_codec;

fn defeat<T: Encode + for<'v> Reflect<'v>>() -> String {
    let sample =
        Sampler::new(Type::of::<T>(), 1).sample(|value| from_value::<T>(value)?.to_bytes());
    sample.unwrap_err().to_string()
}

#[test]
fn an_expression_that_is_a_hook_is_answered() {
    const MAGIC: u32 = 4242;

    fn same(a: u32, b: u32) -> bool {
        a == b
    }

    #[derive(Packet)]
    enum Kind {
        A,
        B(u8),
    }

    #[derive(Packet)]
    struct Hooked {
        n: u32,
        #[packet(when = same(n, MAGIC))]
        rare: Option<u8>,
        #[packet(count = n.count_ones() * 9)]
        ones: Vec<u16>,
        #[packet(len = n.count_zeros() * 2, encoding = utf16le)]
        zeros: String,
        #[packet(tag = n.count_ones() % 2)]
        kind: Kind,
        #[packet(when = n.is_power_of_two(), default = 77)]
        level: u32,
    }

    let all: Vec<Hooked> = samples(1).take(100).collect();
    assert!(all.iter().any(|it| it.rare.is_some()) && all.iter().any(|it| it.n == u32::MAX));
    assert!(all.iter().any(|it| it.level != 77));
}

#[test]
fn only_the_part_that_a_hook_refuses_is_drawn_again() {
    byte_codec!(Odd for u8, |byte| (byte % 2 == 1).then_some(*byte), |byte| byte);

    #[derive(Packet)]
    struct Odds(#[packet(item(with = Odd))] [u8; 40]);

    assert_eq!(samples::<Odds>(1).take(20).count(), 20);
}

#[test]
fn a_frame_is_filled_to_its_least_length() {
    #[derive(Packet)]
    #[packet(frame(len = u16, min = 600, max = 600))]
    struct Padded(u8, #[packet(len = rest)] Vec<u8>);

    assert!(samples::<Padded>(1).take(20).all(|padded| padded.1.len() == 599));
}

#[test]
fn samples_with_a_context_encode_in_turn() {
    #[derive(Clone, Default)]
    struct Last(u8);

    #[derive(Format)]
    #[format(context = Last)]
    struct Stateful;

    /// A byte that is not the one before it.
    struct Fresh;

    impl EncodeAs<Last> for Fresh {
        type Value = u8;

        fn encode(byte: &u8, out: &mut Output<'_>, last: &mut Last) -> Result<(), Error> {
            let is_stale = std::mem::replace(&mut last.0, *byte) == *byte;
            if is_stale { Err(Error::custom("stale")) } else { out.bytes(&[*byte]) }
        }
    }

    impl DecodeAs<'_, Last> for Fresh {
        fn decode(input: &mut Input<'_>, last: &mut Last) -> Result<u8, Error> {
            [last.0] = input.array()?;
            Ok(last.0)
        }
    }

    #[derive(Packet)]
    #[packet(format = Stateful)]
    struct Tick(
        #[packet(count = ctx.0)] Vec<bool>,
        #[packet(with = Fresh)] u8,
        #[packet(when = ctx.0 > 2)] Option<u8>,
    );

    let (mut context, mut present) = (Last(5), 0);
    for tick in samples_with::<Tick, _>(1, Last(5)).take(100) {
        tick.encode_with(&mut Vec::new(), &mut context).unwrap();
        present += usize::from(tick.2.is_some());
    }
    assert!((10..90).contains(&present), "{present}");
}

#[derive(Packet)]
#[packet(validate = Self::is_signed)]
struct Signed(u64, u64);

impl Signed {
    fn is_signed(&self) -> Result<(), &'static str> {
        (self.1 == self.0 ^ 0x1234_5678_9abc_def1).then_some(()).ok_or("the signature is wrong")
    }
}

#[test]
fn a_hook_that_refuses_everything_is_named() {
    byte_codec!(Never for u8, |_| None, |byte| byte);

    struct Nothing;

    impl CustomInt for Nothing {
        const NAME: &str = "nothing";

        fn encode(_: i128, _: &mut [u8; 32]) -> Option<usize> {
            None
        }

        fn decode(_: &mut Input<'_>) -> Result<i128, Error> {
            Ok(0)
        }
    }

    fn vast(_: u8) -> u64 {
        1 << 40
    }

    #[derive(Packet)]
    struct Holder(u8, (Box<Signed>,));

    #[derive(Packet)]
    struct Coded(u8, #[packet(item(with = Never))] [u8; 1]);

    #[derive(Packet)]
    struct Stored(#[packet(repr = with(Nothing))] u8);

    #[derive(Packet)]
    struct Counted {
        n: u8,
        #[packet(count = vast(n))]
        items: Vec<u8>,
    }

    assert_eq!(
        defeat::<Holder>(),
        "no sample of `Holder` was found in 2000 tries, because of `validate = Self::is_signed` on \
         `Signed`: Holder.1.0 at byte 1: the signature is wrong"
    );
    for (message, hook) in [
        (defeat::<Coded>(), "::Never`: Coded.1[0] at byte 1: it will not do"),
        (defeat::<Stored>(), "::Nothing`: Stored at byte 0"),
        (defeat::<Counted>(), "because of the expression `vast(n)`: Counted.items"),
    ] {
        assert!(message.contains(hook), "{message}");
    }
}

#[test]
fn a_variant_that_is_defeated_is_reported_and_the_others_go_on() {
    #[derive(Packet)]
    enum Either {
        Hard(Signed),
        Easy,
    }

    let mut sampler = Sampler::new(Type::of::<Either>(), 1);
    let mut next = || sampler.sample(|value| from_value::<Either>(value)?.to_bytes());
    assert!(next().unwrap_err().to_string().contains("is_signed"));
    assert_eq!(next().unwrap(), [1]);
}

#[test]
#[should_panic = "because of `validate = Self::is_signed` on `Signed`"]
fn the_iterator_panics_with_the_name_of_the_hook() {
    samples::<Signed>(1).next();
}

#[test]
fn a_type_with_no_small_value_is_no_hang() {
    #[derive(Packet)]
    struct Endless(Box<Endless>, Box<Endless>);

    #[derive(Packet)]
    struct Vast(#[packet(min = 1_000_000_000)] Vec<u8>);

    for message in [defeat::<Endless>(), defeat::<Vast>()] {
        assert!(message.ends_with("its values are too large, or never end"), "{message}");
    }
}
