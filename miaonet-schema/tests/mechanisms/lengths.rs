//! `length`, over a range of fields.

use crate::support::*;
use crate::tools::*;
use miaonet_schema::prelude::*;

#[derive(Packet, Debug, PartialEq)]
#[packet(format = Be)]
struct Middle {
    #[packet(length(repr = u8, over = flag..=data))]
    kind: u8,
    flag: bool,
    #[packet(len = rest)]
    data: Vec<u8>,
    last: u8,
}

#[test]
fn a_range_is_a_region() {
    wire(Middle { kind: 7, flag: true, data: vec![0xaa, 0xbb], last: 9 }, "03 07 01 aabb 09");
    wire(Middle { kind: 7, flag: false, data: vec![], last: 9 }, "01 07 00 09");
    malformed::<Middle>(
        "00 07 01 09",
        "Middle.flag at byte 2: the value runs past the length declared for it",
    );
    malformed::<Middle>("01 07 02 09", "Middle.flag at byte 2: a bool must be 0 or 1, not 2");
    let value = Middle { kind: 7, flag: true, data: vec![0; 255], last: 9 };
    unencodable(value, "Middle", "256 does not fit its integer");
}

#[test]
fn explain_shows_a_length_before_its_field() {
    let rows = [
        "0000 02 kind (len) 2",
        "0001 07 kind 7",
        "0002 01 flag true",
        "0003 aa data",
        "0004 09 last 9",
    ];
    shows::<Middle>("02 07 01 aa 09", &rows);
}

#[test]
fn an_open_end_is_the_types_own() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be, magic = b"M")]
    struct Whole(u8, #[packet(length(repr = u16, over = ..), len = rest)] String);

    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be, magic = b"M")]
    struct Head(#[packet(length(repr = u8, over = ..=_0), len = rest)] String, u8);

    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be, magic = b"M")]
    struct Tail(#[packet(length(repr = u8, over = _1..))] u8, #[packet(len = rest)] String);

    wire(Whole(7, "hi".into()), "4d 07 0006 6869");
    wire(Head("hi".into(), 7), "4d 04 6869 07");
    wire(Tail(7, "hi".into()), "4d 02 07 6869");
    // Shorter than what has been read of it already.
    malformed::<Whole>(
        "4d 07 0003",
        "Whole at byte 4: the value runs past the length declared for it",
    );
}

#[test]
fn hidden_integers_have_one_order_and_a_range_starts_after_them() {
    use miaonet_schema::checksum::SUM;

    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct All {
        #[packet(checksum(repr = u8, with = SUM, over = data..), magic = b"M")]
        #[packet(length(repr = u16, over = data..), slot(n = u8), count = n)]
        data: Vec<u16>,
    }

    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct FromSlot {
        #[packet(length(repr = u8, over = n..))]
        start: (),
        #[packet(slot(n = u8), magic = b"M", count = n)]
        data: Vec<u16>,
    }

    wire(All { data: vec![0x0304] }, "01 0002 4d 07 0304");
    wire(FromSlot { start: (), data: vec![0x0304] }, "04 01 4d 0304");
}

#[test]
fn a_length_takes_arithmetic_bounds_and_a_byte_order() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be, magic = u4(4))]
    struct Words(#[packet(length(repr = u4 * 4, over = ..))] u8, #[packet(len = rest)] Vec<u8>);

    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct Bounded(
        #[packet(length(repr = u16 - 1, over = _0.., min = 1, max = 2, endian = little))]
        #[packet(len = rest)]
        Vec<u8>,
    );

    wire(Words(7, vec![1, 2]), "41 07 0102");
    wire(Words(7, vec![1, 2, 3, 4, 5, 6]), "42 07 010203040506");
    unencodable(Words(7, vec![1]), "Words", "a length of 3 leaves a remainder");
    unencodable(Words(7, vec![0; 62]), "Words", "16 does not fit its integer");

    wire(Bounded(vec![9, 9]), "0300 0909");
    unencodable(Bounded(vec![]), "Bounded", "a byte length of 0 is below the minimum of 1");
    malformed::<Bounded>(
        "0400 090909",
        "Bounded.0 at byte 0: a byte length of 3 is above the maximum of 2",
    );
    malformed::<Bounded>("0000 09", "Bounded.0 at byte 0: 0 gives no valid length");
}

#[test]
fn ranges_nest_and_rest_is_the_innermost() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct Nested {
        #[packet(length(repr = u8, over = ..=options))]
        kind: u8,
        #[packet(length(repr = u8, over = ..), len = rest)]
        options: Vec<u8>,
        #[packet(len = rest)]
        payload: Vec<u8>,
    }

    let value = |options: &[u8], payload: &[u8]| Nested {
        kind: 7,
        options: options.into(),
        payload: payload.into(),
    };
    wire(value(&[0xaa], &[0xbb, 0xcc]), "04 07 06 aa bbcc");
    wire(value(&[], &[]), "03 07 03");
    // The inner range outgrows the outer, or one ends before its own length does.
    for bytes in ["05 07 04 aa", "05 07 04 aa bb", "02 07 04 aa", "03 07 02"] {
        let error = Nested::decode_prefix(hex(bytes)).unwrap_err();
        assert_eq!(error.kind(), &miaonet_schema::ErrorKind::Overrun, "{bytes}");
    }
}

#[test]
fn fields_must_fill_their_range() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct Pair(#[packet(length(repr = u8, over = _0..=_1))] u8, String, u8);

    wire(Pair(1, "a".into(), 2), "03 01 0161 02");
    malformed::<Pair>("04 01 0161 ff 02", "Pair at byte 4: 1 byte is left over");
    malformed::<Pair>(
        "02 01 0161 02",
        "Pair.1 at byte 3: the value runs past the length declared for it",
    );
}

#[test]
fn a_varint_length_counts_the_varints_that_grow_inside_it() {
    #[derive(Packet, Debug, PartialEq)]
    struct Outer(
        #[packet(length(repr = varint, over = _0..))] (),
        #[packet(length(repr = varint, over = _1..=_1), slot(n = varint), len = n)] Vec<u8>,
        #[packet(len = varint)] Vec<u8>,
    );

    fn varint(number: usize) -> Vec<u8> {
        match number {
            0..128 => vec![number as u8],
            _ => [vec![number as u8 | 0x80], varint(number >> 7)].concat(),
        }
    }

    let edges = || (0..2).chain(120..130).chain(16_376..16_386);
    for (first, second) in edges().flat_map(|first| edges().map(move |second| (first, second))) {
        let (a, b) = (vec![1; first], vec![2; second]);
        let body = [varint(first), varint(first), a.clone(), varint(second), b.clone()].concat();
        let (value, bytes) = (Outer((), a, b), [varint(body.len()), body].concat());
        assert!(value.to_bytes().unwrap() == bytes, "{first} and {second}");
        assert!(Outer::decode(&bytes).unwrap() == value, "{first} and {second}");
    }
}

#[test]
fn a_range_may_be_in_a_variant_an_option_or_a_list() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    enum Shape {
        Empty,
        Own(#[packet(length(repr = u8, over = _0..), len = rest)] String),
        Optional(
            #[packet(length(repr = u8, over = _0..=_1))] u8,
            #[packet(when = remaining)] Option<u16>,
            u8,
        ),
    }

    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct Shapes(Vec<Shape>, Option<Shape>);

    let list = vec![Shape::Own("a".into()), Shape::Empty, Shape::Optional(1, None, 2)];
    let value = Shapes(list, Some(Shape::Optional(1, Some(3), 2)));
    wire(value, "03 010161 00 02010102 01 02 03 01 0003 02");
    malformed::<Shapes>(
        "02 00 02 02 01 00 02 00",
        "Shapes.0[1].Optional.1 at byte 5: the value runs past the length declared for it",
    );
}
