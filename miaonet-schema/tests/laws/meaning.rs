//! What encodes decodes to the same value, and declarations mean what they say.

use crate::support::*;
use miaonet_schema::ErrorKind;
use miaonet_schema::layout::{ExprKind, Literal, Step};
use miaonet_schema::prelude::*;
use std::collections::{BTreeMap, BTreeSet, HashSet};

#[test]
fn an_explicit_id_after_a_conditional_variant_is_the_same_in_every_build() {
    #[derive(Packet, Debug, PartialEq)]
    enum Command {
        Start,
        #[cfg(debug_assertions)]
        Dump,
        #[packet(id = 2)]
        Ban,
        Quit,
    }

    wire(Command::Ban, "02");
    wire(Command::Quit, "03");
}

#[derive(Packet, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Header {
    id: u8,
    #[packet(skip)]
    wide: bool,
}

impl Header {
    fn is_wide(&self) -> bool {
        self.wide
    }
}

const NARROW: Header = Header { id: 1, wide: false };
const WIDE: Header = Header { id: 1, wide: true };

#[test]
fn an_expression_cannot_go_by_a_field_that_is_not_sent() {
    macro_rules! check {
        ($header:ident: $($when:expr;)*) => {$({
            #[derive(Packet, Debug, PartialEq)]
            struct Message {
                $header: Header,
                #[packet(when = $when)]
                extra: Option<u8>,
                #[packet(len = rest)]
                data: Vec<u8>,
            }

            wire(Message { $header: NARROW, extra: None, data: vec![9] }, "01 09");
            let outcome = Message { $header: WIDE, extra: Some(7), data: vec![9] }.to_bytes();
            assert!(outcome.is_err(), "{}: {outcome:?}", stringify!($when));
        })*};
    }

    check! { header: header.wide; header.is_wide(); header == WIDE; }
}

#[test]
fn nor_can_a_length_or_an_arg() {
    #[derive(Packet, Debug, PartialEq)]
    struct Length(Header, #[packet(len = 1 + _0.wide as u8)] Vec<u8>);

    #[derive(Packet, Debug, PartialEq)]
    #[packet(args(wide: bool))]
    struct Extra(#[packet(when = wide)] Option<u8>);

    #[derive(Packet, Debug, PartialEq)]
    struct Args(Header, #[packet(args(_0.wide))] Extra);

    #[derive(Packet, Debug, PartialEq)]
    struct Listed(Vec<Header>, #[packet(when = _0[0].wide)] Option<u8>);

    wire(Length(NARROW, vec![7]), "01 07");
    assert!(Length(WIDE, vec![7, 9]).to_bytes().is_err());
    wire(Args(NARROW, Extra(None)), "01");
    assert!(Args(WIDE, Extra(Some(7))).to_bytes().is_err());
    wire(Listed(vec![NARROW], None), "01 01");
    assert!(Listed(vec![WIDE], Some(7)).to_bytes().is_err());
}

#[test]
fn keys_that_differ_only_in_what_is_not_sent_do_not_encode() {
    #[derive(Packet, Debug, PartialEq)]
    struct Keyed<T>(T);

    let other = Header { id: 2, wide: false };
    wire(Keyed(BTreeSet::from([NARROW, other])), "02 01 02");
    let errors = [
        Keyed(BTreeSet::from([NARROW, WIDE])).to_bytes(),
        Keyed(HashSet::from([NARROW, other, WIDE])).to_bytes(),
        Keyed(BTreeMap::from([(NARROW, 1u8), (WIDE, 2)])).to_bytes(),
        Keyed(BTreeSet::from([(0u8, Some(NARROW)), (0, Some(WIDE))])).to_bytes(),
    ];
    for error in errors {
        assert_eq!(error.unwrap_err().kind(), &ErrorKind::DuplicateKey);
    }
}

#[test]
fn text_padded_with_zeros_holds_none_and_a_c_string_ends_at_the_first() {
    #[derive(Packet, Debug, PartialEq)]
    struct Padded(#[packet(len = 8, pad = 0)] String);

    #[derive(Packet, Debug, PartialEq)]
    struct Wide(#[packet(len = 8, pad = 0, encoding = utf16le)] String);

    #[derive(Packet, Debug, PartialEq)]
    struct CString(#[packet(len = 8, until = 0)] String);

    let cause = "the text has a zero before its padding: for a C string, write `until = 0` in place of `pad = 0`";
    malformed::<Padded>("6869006f6c640000", &format!("Padded at byte 0: {cause}"));
    malformed::<Padded>("686900ffffff0000", &format!("Padded at byte 0: {cause}"));
    malformed::<Wide>("680000006f000000", &format!("Wide at byte 0: {cause}"));
    unencodable(Padded("hi\0old".into()), "Padded", cause);

    assert_eq!(CString::decode(hex("6869006f6c640000")), Ok(CString("hi".into())));
    wire(CString("hi".into()), "6869000000000000");
    wire(CString("abcdefgh".into()), "6162636465666768");
}

#[test]
fn a_length_in_bits_rounds_up() {
    #[derive(Packet, Debug, PartialEq)]
    struct Bits(#[packet(len = (u16 + 7) / 8)] Vec<u8>);

    #[derive(Packet, Debug, PartialEq)]
    struct InSlot(#[packet(slot(bits = u16), count = (bits + 7) / 8)] Vec<u8>);

    #[derive(Packet, Debug, PartialEq)]
    struct Exact(#[packet(len = (u16 + 6) / 8)] Vec<u8>);

    wire(Bits(vec![7; 3]), "1800 070707");
    wire(Bits(vec![]), "0000");
    wire(InSlot(vec![7; 3]), "1800 070707");
    wire(Exact(vec![7; 3]), "1200 070707");
    for bits in 0..40 {
        let (bytes, is_three) = ([bits, 0, 7, 7, 7], (17..=24).contains(&bits));
        assert_eq!(Bits::decode(&bytes).ok(), is_three.then(|| Bits(vec![7; 3])), "{bits}");
        assert_eq!(InSlot::decode(&bytes).is_ok(), is_three, "{bits}");
        assert_eq!(Exact::decode(&bytes).is_ok(), bits == 18, "{bits}");
    }
}

#[test]
fn a_length_can_be_put_together_from_bytes() {
    #[derive(Packet, Debug, PartialEq)]
    struct Split {
        hi: u8,
        lo: u8,
        #[packet(len = hi << 8 | lo)]
        data: Vec<u8>,
    }

    #[derive(Packet, Debug, PartialEq)]
    struct Summed(u8, u8, #[packet(count = (_0 << 8) + (_1 & 0xff ^ 0))] Vec<u8>);

    wire(Split { hi: 0, lo: 1, data: vec![9] }, "00 01 09");
    wire(Split { hi: 1, lo: 2, data: vec![9; 258] }, &format!("01 02 {}", "09".repeat(258)));
    wire(Summed(1, 2, vec![9; 258]), &format!("01 02 {}", "09".repeat(258)));
}

#[test]
fn a_fragment_of_a_macro_keeps_its_grouping() {
    const MASK: u8 = 0xfe;

    macro_rules! declare {
        ($flipped:expr, $sum:expr) => {
            #[derive(Packet, Debug, PartialEq)]
            struct Bounded(#[packet(max = $flipped.count_ones())] u32);

            #[derive(Packet, Debug, PartialEq)]
            enum Grouped {
                #[packet(id = $sum * 2)]
                Only(
                    #[packet(len = $sum * 2)] Vec<u8>,
                    #[packet(len = u8 * $sum)] Vec<u8>,
                    #[packet(len = u8 - $sum)] Vec<u8>,
                ),
            }
        };
    }

    declare!(!MASK, 1 + 1);

    wire(Bounded(1), "01000000");
    unencodable(Bounded(2), "Bounded", "2 is above the maximum of 1");
    wire(Grouped::Only(vec![7; 4], vec![8; 2], vec![9]), "04 07070707 01 0808 03 09");
}

#[cfg(feature = "serde")]
#[test]
fn a_direction_enum_keeps_the_attributes_of_other_derives() {
    #[derive(Packet, serde::Serialize)]
    #[packet(registry, to_server = Request, to_client = Reply, derive(serde::Serialize))]
    #[serde(rename_all = "snake_case")]
    enum Account {
        #[packet(to_server)]
        LogIn {
            name: String,
            #[serde(skip)]
            password: String,
        },
        #[packet(to_client)]
        #[serde(rename = "ok")]
        Welcome,
    }

    let request = Request::LogIn { name: "Theo".into(), password: "secret".into() };
    assert_eq!(serde_json::to_string(&request).unwrap(), r#"{"log_in":{"name":"Theo"}}"#);
    assert_eq!(serde_json::to_string(&Reply::Welcome).unwrap(), r#""ok""#);
}

#[test]
fn a_constant_needs_no_debug_and_the_layout_has_its_value() {
    #[derive(Packet, Clone, Copy, PartialEq, PartialOrd)]
    struct Version(u8);

    const TWO: Version = Version(2);

    #[derive(Packet)]
    struct Hello {
        v: Version,
        #[packet(when = v >= TWO)]
        extra: Option<u8>,
    }

    assert_eq!(Hello::decode(&[2, 7]).unwrap().extra, Some(7));
    assert_eq!(Hello::decode(&[1]).unwrap().extra, None);
    let table = Hello::layout().table();
    let Step::Let { formula, .. } = &table.root().steps[1] else { panic!("{table:?}") };
    let constants = formula.leaves.iter().filter_map(|leaf| match &leaf.kind {
        ExprKind::Const(constant) => Some(&constant.value),
        _ => None,
    });
    assert_eq!(constants.collect::<Vec<_>>(), [&Literal::Encoded(vec![2])]);
}

#[test]
fn a_users_names_mean_nothing_to_the_derive() {
    #[derive(Packet, Debug, PartialEq)]
    struct PublicFlags(u8);

    #[derive(Packet, Debug, PartialEq)]
    struct User(u64, PublicFlags);

    #[derive(Packet, Debug, PartialEq)]
    struct Wrapper(PublicFlags);

    #[derive(Packet, Debug, PartialEq)]
    #[packet(tag = u4)]
    enum Named {
        A {
            #[packet(repr = u4)]
            other: u8,
        },
        B {
            #[packet(repr = u4)]
            id: u8,
            skip: u8,
            tag: u8,
        },
    }

    wire(User(1, PublicFlags(2)), "0100000000000000 02");
    wire(Wrapper(PublicFlags(2)), "02");
    wire(Named::A { other: 7 }, "70");
    wire(Named::B { id: 7, skip: 8, tag: 9 }, "71 08 09");
}
