//! The layout is the whole truth. The oracle holds every specimen's layout against its bytes; here
//! are the expressions, which must all be read with no hook, and proof that the check can fail.

use crate::oracle::interpreter::{Agreement, compare};
use fastrand::Rng;
use miaonet_schema::Trace;
use miaonet_schema::checksum::{INTERNET, SUM};
use miaonet_schema::layout::{Endian, Field, Order, Shape, Step, Table};
use miaonet_schema::prelude::*;
use miaonet_schema::transform::{Cobs, TrimZeros, Xor};
use miaonet_tools::laws::corrupt;
use std::collections::BTreeMap;
use std::panic::catch_unwind;

/// Asserts that the layout alone gives the verdict on `inputs`, and returns how many are accepted.
fn accepted<T: for<'de> Decode<'de>>(inputs: impl Iterator<Item = Vec<u8>>) -> usize {
    let table = T::layout().table();
    let is_accepted =
        |bytes: &Vec<u8>| match compare(&table, bytes, &Trace::of::<T, ()>(bytes, &mut ())) {
            Agreement::Accepted => true,
            Agreement::Refused => false,
            other => panic!("{other:?} for {bytes:02x?} in {:?}", table.root()),
        };
    inputs.filter(is_accepted).count()
}

/// Every string of up to three bytes from the edges, each with every tail of up to three ones.
fn short_inputs() -> impl Iterator<Item = Vec<u8>> {
    const BYTES: [u8; 8] = [0, 1, 2, 3, 9, 0x7f, 0x80, 0xff];

    let head = |len, number: usize| (0..len).map(move |at| BYTES[number >> (3 * at) & 7]);
    let heads = (1..=3).flat_map(move |len| (0..1 << (3 * len)).map(move |it| head(len, it)));
    heads.flat_map(|head| (0..4).map(move |tail| head.clone().chain(vec![1; tail]).collect()))
}

#[derive(Packet, Clone, Copy, PartialEq)]
enum Op {
    #[packet(id = 9)]
    Read,
    #[packet(id = 1)]
    Write,
    Erase,
}

#[derive(Packet, Clone, Copy)]
struct Pair {
    small: i8,
    flag: bool,
}

bitflags::bitflags! {
    #[derive(Packet, Clone, Copy, PartialEq)]
    struct Mode: u8 {
        const A = 1;
        const B = 2;
    }
}

const LIMIT: u8 = 3;
const SIZES: [u8; 3] = [2, 0, 1];

/// For each line, declares `a` and `b` and a field under the expression.
macro_rules! expressions {
    ($a:ident, $b:ident: $(($first:ty, $second:ty) $key:ident = $expr:expr;)*) => {$({
        expressions!(@declare $a: $first, $b: $second, $key = $expr);

        let taken = accepted::<Subject>(short_inputs());
        assert!(taken > 0, "{} takes nothing", stringify!($expr));
    })*};
    (@declare $a:ident: $first:ty, $b:ident: $second:ty, when = $expr:expr) => {
        #[derive(Packet)]
        struct Subject { $a: $first, $b: $second, #[packet(when = $expr)] value: Option<u8> }
    };
    (@declare $a:ident: $first:ty, $b:ident: $second:ty, len = $expr:expr) => {
        #[derive(Packet)]
        struct Subject { $a: $first, $b: $second, #[packet(len = $expr)] value: Vec<u8> }
    };
}

#[test]
fn operators_have_their_widths_and_overflow_rules() {
    expressions! { a, b:
        (u8, u8) when = a + b > LIMIT || a - b == 1;
        (u8, u8) when = a * b >= 4 && a / b <= 1;
        (i8, i8) when = a % b != 0 || -a < b;
        (u8, u8) when = a << b > 3 || (a >> b) & 1 == 1;
        (u8, u8) when = !a | b == 0xff || a ^ b < 2;
        (i8, u8) when = (a as u16) > 0xff00 || (b as i8) < 0;
        (u8, bool) when = !b && a as f32 / 2.0 > 1.25;
        (u8, u8) len = a * b - 254;
        (u8, u8) len = (a << 8 | b) >> 14;
        (i8, u8) len = a / b + a % 2;
    }
}

#[test]
fn members_items_flags_and_variants_can_be_looked_at() {
    expressions! { a, b:
        (Pair, ()) when = a.flag && a.small < 0;
        ((u8, u8), ()) len = a.0 - a.1;
        (Vec<u8>, ()) when = a.is_empty() || a[1] > 1;
        (String, ()) len = a.len();
        (u8, ()) len = SIZES[a as usize];
        (BTreeMap<u8, bool>, u8) when = a[&b];
        (Option<u8>, Option<bool>) when = a.is_some() && b.is_none();
        (Mode, Mode) when = a.contains(Mode::A | Mode::B) || a.intersects(b) || b.is_empty();
        (Mode, ()) len = a.bits();
        (Op, Op) when = a == Op::Write || a != b;
        (Op, u8) when = b == a as u8 || b == Op::Write as u8;
    }
}

#[test]
fn branches_take_their_first_matching_arm() {
    expressions! { a, b:
        (bool, u8) len = if a { b } else { 1 };
        (u8, u8) len = match a { 0 => 2, 1..=3 | 9 if b > 1 => b, LIMIT => 1, _ => 0 };
        (Option<u8>, ()) len = match a { Some(n) => n - 1, None => 1 };
        (Option<u8>, ()) len = if let Some(n) = a { n * 2 } else { 0 };
        (Op, u8) when = matches!(a, Op::Read | Op::Erase) && matches!(b, ..3 | 0x80..);
    }
}

#[derive(Packet)]
#[packet(endian = big, magic = u4(4))]
struct Ranges {
    #[packet(length(repr = u4 * 2, over = ..=options))]
    kind: u8,
    #[packet(length(repr = u8, over = ..))]
    #[packet(checksum(repr = u16, with = INTERNET, over = ..=options, none = 0))]
    ttl: u8,
    #[packet(len = rest)]
    options: Vec<u8>,
    #[packet(len = rest - 1)]
    payload: Vec<u8>,
    last: u8,
}

#[derive(Packet)]
#[packet(endian = big, bits)]
struct Stream {
    #[packet(repr = i10 / 4)]
    x: f32,
    #[packet(repr = u3)]
    health: Option<u8>,
    #[packet(count = u2)]
    flags: Vec<bool>,
}

#[derive(Packet)]
#[packet(checksum(repr = u8, with = SUM))]
struct Transforms {
    key: [u8; 2],
    #[packet(len = u8, via = Xor(key))]
    masked: String,
    #[packet(until = 0, via = Cobs)]
    stuffed: (u8, u16),
    #[packet(len = u8, via = TrimZeros)]
    trimmed: [u16; 2],
}

#[derive(Packet)]
enum Small {
    #[packet(id = n @ 0xa0..=0xbf)]
    Text(#[packet(len = n - 0xa0)] String),
    #[packet(id = 0..=0x7f)]
    Number(u8, #[packet(when = _0 > 1, default = 2)] u8, #[packet(count = _1)] Vec<bool>),
    #[packet(id = 0xff)]
    Ended(
        #[packet(until = |item| item.flag)] Vec<Pair>,
        #[packet(len = 3, until = 0, align(2, any))] String,
        #[packet(until(0xff, or_end))] Vec<u8>,
        #[packet(when = remaining, truthy = 0xff)] Option<bool>,
    ),
}

/// Compares on the bytes of `value`, and on changes to them.
fn check_around<T: Encode + for<'de> Decode<'de>>(value: T) {
    let (good, mut rng) = (value.to_bytes().unwrap(), Rng::with_seed(4));
    assert_eq!(accepted::<T>([good.clone()].into_iter()), 1);
    let changed = (0..2000).map(|_| {
        let mut bytes = good.clone();
        (0..rng.u8(1..3)).for_each(|_| corrupt(&mut bytes, rng.u64(..)));
        bytes
    });
    assert!(accepted::<T>(changed) < 2000, "{} refuses nothing", T::NAME);
}

#[test]
fn ranges_streams_and_transforms_need_no_hook() {
    check_around(Ranges { kind: 1, ttl: 2, options: vec![3; 2], payload: vec![4; 3], last: 5 });
    check_around(Stream { x: -1.25, health: Some(5), flags: vec![true, false] });
    check_around(Transforms {
        key: [1, 2],
        masked: "abc".into(),
        stuffed: (0, 7),
        trimmed: [1, 0],
    });
    check_around(Small::Text("ab".into()));
    check_around(Small::Number(1, 2, vec![true, false]));
    let items = [false, true].map(|flag| Pair { small: -1, flag }).into();
    check_around(Small::Ended(items, "a".into(), vec![7], Some(true)));
}

#[test]
fn a_varint_tag_is_signed_wherever_it_must_be_negative() {
    #[derive(Packet)]
    #[packet(tag = varint)]
    enum Signed {
        #[packet(id = -1)]
        Minus,
    }

    #[derive(Packet)]
    #[packet(tag = varint)]
    enum Unsigned {
        Zero,
    }

    #[derive(Packet)]
    struct Tags(Signed, #[packet(tag = varint)] Signed, #[packet(none = -1)] Option<Unsigned>);

    check_around(Tags(Signed::Minus, Signed::Minus, None));
}

#[test]
fn a_layout_that_is_wrong_in_any_way_is_caught() {
    #[derive(Packet)]
    struct Point {
        x: u16,
        #[packet(max = 9)]
        y: u8,
    }

    let is_caught = |bytes: &'static [u8], falsify: fn(&mut Field)| {
        let mut table = Point::layout().table();
        for step in &mut table.types[0].steps {
            let Step::Field(field) = step else { unreachable!() };
            falsify(field);
        }
        catch_unwind(|| compare(&table, bytes, &Trace::of::<Point, ()>(bytes, &mut ()))).is_err()
    };
    fn number(field: &mut Field) -> &mut miaonet_schema::layout::Number {
        if let Shape::Int(number) = &mut field.shape { number } else { unreachable!() }
    }

    assert!(!is_caught(&[1, 2, 3], |_| {}) && !is_caught(&[1, 2, 10], |_| {}));
    assert!(is_caught(&[1, 2, 3], |field| number(field).repr.int.endian = Endian::Big));
    assert!(is_caught(&[1, 2, 3], |field| number(field).repr.int.bits = 12));
    assert!(is_caught(&[1, 2, 3], |field| field.name = Some("z")));
    assert!(is_caught(&[1, 2, 10], |field| number(field).bounds.max = None));
}

/// The oracle lets the fast paths give up, so it would pass if they always did.
#[test]
fn the_fast_paths_do_not_give_up_on_an_ordinary_type() {
    use miaonet_schema::__private::{decode_fast, encode_fast, measure};

    #[derive(Packet, Debug, PartialEq)]
    #[packet(frame(len = u8))]
    struct Say(u16, String, Option<u8>);

    let (say, bytes) = (Say(1, "a".into(), None), b"\x05\x01\0\x01a\0");
    let mut out = Vec::with_capacity(64);
    assert!(encode_fast::<Say, Say, ()>(&say, &mut out, &mut ()).is_ok() && out == bytes);
    assert_eq!(measure(&say), Some(6));
    assert_eq!(decode_fast(bytes, &mut (), true, &mut &[][..]), Some(say));
}

#[cfg(feature = "serde")]
#[test]
fn the_layout_serializes_with_its_version() {
    use serde_json::{Value, json};

    let table =
        Table::of([Small::layout(), Ranges::layout(), Stream::layout(), Transforms::layout()]);
    let json: Value = serde_json::from_str(&serde_json::to_string(&table).unwrap()).unwrap();
    assert_eq!(json["version"], Table::VERSION);
    let root = |index: usize| &json["types"][json["roots"][index].as_u64().unwrap() as usize];
    assert_eq!(
        [0, 1, 2, 3].map(|at| &root(at)["name"]),
        ["Small", "Ranges", "Stream", "Transforms"]
    );

    let number = &root(0)["variants"][1];
    assert_eq!(number["ids"], json!({ "first": 0, "last": 127 }));
    let condition = &number["steps"][0]["let"]["formula"]["expr"];
    assert_eq!((&condition["ty"], &condition["kind"]["binary"][0]), (&json!("bool"), &json!("gt")));
    let int = json!({ "form": "fixed", "bits": 10, "signed": true, "endian": "big", "place": "streamed" });
    let repr = json!({ "int": int, "scale": { "unit": 1, "mul": 1, "add": 0, "div": 4 } });
    assert_eq!(root(2)["steps"][0]["field"]["shape"]["scaled"]["repr"], repr);

    let alone = serde_json::to_string(&Small::layout().table()).unwrap();
    assert_eq!(serde_json::to_string(&Small::layout()).unwrap(), alone);
}

#[test]
fn the_layout_says_which_containers_count_towards_the_depth() {
    #[derive(Packet)]
    #[packet(endian = little)]
    struct Byte(u8);

    #[derive(Packet)]
    #[packet(max_depth = 1)]
    #[allow(clippy::vec_box, reason = "a box is a level")]
    enum Shallow {
        Plain(Vec<Vec<Vec<u8>>>),
        One(Vec<Byte>),
        Two(Vec<Vec<Byte>>),
        Boxed(Vec<Box<Byte>>),
        Integer(#[packet(repr = u8)] Vec<Box<Byte>>),
    }

    let verdicts = [&[0, 1, 1, 1, 7][..], &[1, 1, 7], &[2, 0], &[2, 1, 0], &[3, 1, 7], &[4, 1, 7]]
        .map(|bytes| accepted::<Shallow>([bytes.to_vec()].into_iter()));
    assert_eq!(verdicts, [1, 1, 1, 0, 0, 1]);
}

#[test]
fn the_layout_says_how_many_zeros_are_restored() {
    #[derive(Packet)]
    struct Trimmed(#[packet(len = u8, via = TrimZeros, count = u16)] Vec<u8>);

    // Only the count is stored, and it asks for as many zeros as there are, or for one more.
    let claiming = |count: u16| [[&[2][..], &count.to_le_bytes()].concat()].into_iter();
    assert_eq!([4098, 4099].map(|count| accepted::<Trimmed>(claiming(count))), [1, 0]);
}

#[test]
fn the_layout_says_in_what_order_items_are_written() {
    #[derive(Packet)]
    struct All(Vec<u8>, BTreeMap<u8, u8>, std::collections::HashSet<u8>);

    let order = |step: &Step| match step {
        Step::Field(Field { shape: Shape::List { order, .. }, .. }) => *order,
        other => panic!("no list: {other:?}"),
    };
    let orders: Vec<_> = All::layout().table().root().steps.iter().map(order).collect();
    assert_eq!(orders, [Order::Kept, Order::Sorted, Order::Hashed]);
}

#[test]
fn the_layout_says_whose_a_magic_is() {
    #[derive(Packet)]
    struct OfField(#[packet(magic = b"f")] u8);

    #[derive(Packet)]
    #[packet(magic = b"t")]
    struct OfType(u8);

    #[derive(Packet)]
    #[packet(tag = u8)]
    enum Variants {
        OfField(#[packet(magic = b"f")] u8),
        #[packet(magic = b"v")]
        OfBoth(#[packet(magic = b"f")] u8),
    }

    let owned = |steps: &[Step]| -> Vec<bool> {
        let is_own = |step: &Step| match step {
            Step::Magic { is_own, .. } => Some(*is_own),
            _ => None,
        };
        steps.iter().filter_map(is_own).collect()
    };
    assert_eq!(owned(&OfField::layout().table().root().steps), [false]);
    assert_eq!(owned(&OfType::layout().table().root().steps), [true]);
    let table = Variants::layout().table();
    let variants: Vec<_> = table.root().variants.iter().map(|it| owned(&it.steps)).collect();
    assert_eq!(variants, [vec![false], vec![true, false]]);
}
