//! Every kind of declaration compiles with reflection on, and goes to a `Value` and back.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fmt::Debug;
use std::marker::PhantomData;
use std::num::NonZero;
use std::time::{Duration, Instant};

use miaonet_schema::prelude::*;
use miaonet_schema::reflect::Type;
use miaonet_tools::{Reflect, Value, from_value, json, to_value};

use crate::support::{Minutes, Same, Seconds, both_ways, byte_codec};

#[track_caller]
fn comes_back<T: for<'v> Reflect<'v> + Debug + PartialEq>(value: T) {
    assert_eq!(from_value(&to_value(&value)), Ok(value));
}

#[test]
fn a_value_has_every_field_in_order_and_loses_nothing() {
    #[derive(Packet)]
    enum Mixed {
        Empty,
        Full(
            u128,
            i128,
            f32,
            #[packet(skip)] Option<Instant>,
            VecDeque<u8>,
            BTreeMap<u8, Box<char>>,
        ),
    }

    let mut wrapped = VecDeque::from([2, 3]);
    wrapped.push_front(1);
    let (nan, now) = (f32::from_bits(0xff80_0001), Some(Instant::now()));
    let value =
        to_value(&Mixed::Full(u128::MAX, i128::MIN, nan, now, wrapped, [(7, 'x'.into())].into()));
    let fields = vec![
        Value::Huge(u128::MAX),
        Value::Int(i128::MIN),
        Value::F32(0xff80_0001),
        Value::Absent,
        Value::Bytes(vec![1, 2, 3]),
        Value::Map(vec![(Value::Int(7), Value::Char('x'))]),
    ];
    assert_eq!(value, Value::Record(1, fields));
    assert!(matches!(from_value(&value), Ok(Mixed::Full(.., None, _, _))));
    assert_eq!(to_value(&from_value::<Mixed>(&value).unwrap()), value);
}

#[test]
fn what_is_not_of_the_type_is_refused_with_its_path() {
    #[derive(Packet, Debug)]
    enum Holder {
        Only { items: Vec<(NonZero<u8>, [u8; 2], BTreeSet<i8>)> },
    }

    let refusal = |members: [Value; 3]| {
        let value = Value::Record(0, vec![Value::List(vec![Value::Tuple(members.into())])]);
        from_value::<Holder>(&value).unwrap_err()
    };
    let (one, pair, set) = (|| Value::Int(1), || Value::Bytes(vec![0; 2]), Value::Set);
    assert_eq!(refusal([Value::Int(0), pair(), set(vec![])]).path(), "Only.items[0].0");
    assert_eq!(refusal([Value::Int(256), pair(), set(vec![])]).path(), "Only.items[0].0");
    assert_eq!(
        refusal([one(), Value::Bytes(vec![0]), set(vec![])]).to_string(),
        "Only.items[0].1: `[u8; 2]` cannot be made of 1 bytes"
    );
    assert_eq!(refusal([one(), pair(), set(vec![one(), one()])]).path(), "Only.items[0].2[1]");
    for value in [Value::Record(1, vec![]), Value::Record(0, vec![]), Value::Absent] {
        assert_eq!(from_value::<Holder>(&value).unwrap_err().path(), "");
    }
}

#[test]
fn a_type_that_borrows_borrows_from_the_value() {
    #[derive(Packet, Debug, PartialEq)]
    struct Lent<'a, 'b>(
        &'a str,
        Vec<&'b [u8]>,
        Cow<'a, str>,
        #[packet(with = Same<Inner<'a>>)] Inner<'a>,
    );

    #[derive(Packet, Debug, PartialEq)]
    struct Inner<'a>(&'a str);

    let value = json::read(Type::of::<Lent>(), br#"["a\n", ["01"], "b", "c"]"#).unwrap();
    let lent: Lent = from_value(&value).unwrap();
    assert_eq!(lent, Lent("a\n", vec![&[1]], "b".into(), Inner("c")));
    let Some(Value::Text(text)) = value.get(3).and_then(|inner| inner.get(0)) else { panic!() };
    assert!(std::ptr::eq(lent.3.0, text.as_str()));
}

#[test]
fn a_static_borrow_does_not_tie_the_value_down() {
    type Word = &'static str;
    byte_codec!(Interned for Word, |word| (*word == "a").then_some(0), |_| "a");

    #[derive(Packet, Debug, PartialEq)]
    struct Coded<'a>(#[packet(with = Interned)] Word, PhantomData<&'a ()>);

    #[derive(Packet, Debug, PartialEq)]
    struct Holder(Coded<'static>, &'static str, Word);

    #[derive(Packet, Debug, PartialEq)]
    struct Hidden(#[packet(with = Interned)] Word);

    #[derive(Packet, Debug, PartialEq)]
    struct Outer(Vec<Hidden>);

    comes_back(Holder(Coded("a", PhantomData), "b", "c"));
    comes_back(Outer(vec![Hidden("a")]));
}

#[test]
fn generic_types_need_no_bound_of_their_own() {
    trait Kind {
        type Value;
    }

    #[derive(Debug, Default, PartialEq)]
    struct Opaque;

    impl Kind for Opaque {
        type Value = u16;
    }

    #[derive(Format, Debug, PartialEq)]
    #[format(endian = big)]
    struct Big;

    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = F)]
    struct Header<F: Format, K: Kind, S, const N: usize>(
        K::Value,
        [u8; N],
        #[packet(skip)] S,
        PhantomData<F>,
    );

    #[derive(Packet, Debug, PartialEq)]
    enum Expr<T> {
        Leaf(T),
        Block(Vec<Statement<T>>, Option<Box<Self>>),
    }

    #[derive(Packet, Debug, PartialEq)]
    struct Statement<T>(Expr<T>);

    #[derive(Packet, Debug, PartialEq)]
    struct Pair<'a, T>(&'a str, T);

    #[derive(Packet, Debug, PartialEq)]
    struct Pairs<'a, 'b, T>(#[packet(len = u8)] Pair<'a, T>, Pair<'b, T>);

    #[derive(Packet, Debug, PartialEq)]
    struct Coded<T: Encode>(T, #[packet(with = Same<T>)] T);

    both_ways(Header::<Big, Opaque, _, 1>(1, [2], Opaque, PhantomData), r#"[1,"02"]"#);
    comes_back(Expr::Block(vec![Statement(Expr::Leaf(1u8))], Some(Expr::Leaf(2).into())));
    comes_back(Coded(Expr::Leaf(1u8), Expr::Leaf(2)));
    assert_eq!(
        json::to_string(&Pairs(Pair("a", 1u8), Pair("b", 2))).unwrap(),
        r#"[["a",1],["b",2]]"#
    );
}

#[test]
fn a_type_can_be_packed_or_flags_or_have_a_destructor() {
    #[derive(Packet, Clone, Copy, Debug, PartialEq)]
    #[repr(C, packed)]
    struct Packed<T>(u8, u32, T);

    bitflags::bitflags! {
        #[derive(Packet, Debug, PartialEq)]
        struct Keys: u8 {
            const JUMP = 1;
        }
    }

    #[derive(Packet, Debug, PartialEq)]
    struct Guard(String);

    impl Drop for Guard {
        fn drop(&mut self) {}
    }

    both_ways(Packed(1, 2, 3u64), "[1,2,3]");
    both_ways(Keys::from_bits_retain(0x81), "129");
    both_ways(Guard("a".into()), r#""a""#);
}

#[test]
fn a_foreign_value_converts_as_its_codec_says_wherever_it_is() {
    #[derive(Packet, Debug)]
    struct Times {
        #[packet(with = Seconds)]
        one: Duration,
        #[packet(with = Seconds)]
        maybe: Option<Duration>,
        #[packet(value(item(with = Seconds)))]
        many: BTreeMap<u8, Vec<Duration>>,
    }

    let second = Duration::from_secs(1);
    let times = Times { one: second, maybe: Some(second), many: [(0, vec![second])].into() };
    both_ways(times, r#"{"one":1,"maybe":1,"many":[[0,[1]]]}"#);
    let error = json::from_str::<Times>(r#"{"one":999,"many":[]}"#).unwrap_err();
    assert_eq!(error.to_string(), "not that long (in Times.one)");
    miaonet_tools::assert_wire_laws!(Times, samples = 50);
}

#[test]
fn a_foreign_value_with_no_conversion_gets_a_message_that_names_its_codec() {
    #[derive(Packet, Debug)]
    struct Wait {
        #[packet(with = Minutes)]
        time: Duration,
    }

    #[derive(Packet, Debug)]
    struct Waits(u8, Vec<Wait>);

    let cause = "the codec `values::support::Minutes` has a value, in `core::time::Duration`, that the \
                 tools do not know: say how it converts, with `miaonet_schema::reflect_as!`";
    let mut out = b"before".to_vec();
    let written = json::write(&Waits(0, vec![Wait { time: Duration::ZERO }]), &mut out);
    assert_eq!(written.unwrap_err().to_string(), format!("{cause} (in Waits.1[0].time)"));
    assert_eq!(out, b"before");
    let read = json::from_str::<Waits>(r#"[0, [{"time": 1}]]"#);
    assert_eq!(read.unwrap_err().to_string(), format!("{cause} (in Waits.1[0].time)"));
    let sampled = miaonet_tools::sample::Sampler::new(Type::of::<Wait>(), 1).sample(|_| Ok(()));
    assert_eq!(sampled.unwrap_err().to_string(), format!("no sample of `Wait` was found: {cause}"));
    both_ways(Waits(0, vec![]), "[0,[]]");
}

#[test]
fn the_deepest_value_fits_a_small_stack() {
    #[derive(Packet)]
    #[packet(max_depth = 1000)]
    struct Tree(Vec<Tree>);

    let text = "[".repeat(1000) + &"]".repeat(1000);
    let run = move || {
        let value = json::read(Type::of::<Tree>(), text.as_bytes()).unwrap();
        let tree: Tree = from_value(&value).unwrap();
        assert_eq!(json::to_string(&tree).unwrap(), text);
        // Dropping them takes a stack of the usual size.
        (to_value(&tree), value, tree)
    };
    let thread = std::thread::Builder::new().stack_size(256 << 10).spawn(run);
    let (again, value, _) = thread.unwrap().join().unwrap();
    assert_eq!(again.parts().count(), value.parts().count());
}
