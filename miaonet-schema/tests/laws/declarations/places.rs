//! Places, visibilities and neighbouring attributes.

use crate::support::*;
use miaonet_schema::prelude::*;

/// <https://github.com/jam1garner/binrw/issues/360>.
#[test]
fn what_cfg_removes_is_not_there() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(registry, to_server = Up)]
    #[cfg_attr(feature = "serde", derive(serde::Serialize))]
    enum Letter {
        #[packet(id = 1)]
        A,
        #[cfg(false)]
        #[packet(id = 2)]
        B(Missing),
        /// The last.
        #[cfg_attr(true, packet(id = 3))]
        #[cfg_attr(feature = "serde", serde(rename = "c"))]
        C,
    }

    #[derive(Packet, Debug, PartialEq)]
    #[cfg_attr(feature = "serde", derive(serde::Serialize))]
    struct Fields {
        a: u8,
        #[cfg(false)]
        b: u8,
        /// The last.
        #[cfg_attr(feature = "serde", serde(skip))]
        c: u8,
    }

    wire(Letter::C, "03");
    let _ = malformed::<Letter>("02", "Letter at byte 0: unknown tag 2");
    wire(Fields { a: 1, c: 2 }, "0102");
    assert_eq!(Up::PACKETS.iter().map(|packet| packet.id).collect::<Vec<_>>(), [1, 3]);
}

#[test]
fn macro_rules_can_supply_every_kind_of_fragment() {
    macro_rules! declare {
        ($vis:vis $name:ident, $format:path, $int:ty, $two:expr, $id:literal, $flag:ident, $when:expr, $meta:meta) => {
            #[derive(Packet, Debug, PartialEq)]
            #[packet(format = $format, tag = $int, frame(len = $int * $two, max = $two * 4))]
            $vis enum $name {
                #[packet(id = $id)]
                Only {
                    $flag: $int,
                    #[packet(when = $when && $flag * $two == 2, len = $two * 2, min = $two * 2)]
                    text: Option<String>,
                    #[$meta]
                    last: u32,
                },
            }
        };
    }

    declare!(Made, Be, u8, 1 + 1, 7, on, on == 1 || on == 2, packet(repr = u16));

    wire(Made::Only { on: 1, text: Some("abcd".into()), last: 9 }, "04 07 01 61626364 0009");
    wire(Made::Only { on: 2, text: None, last: 9 }, "02 07 02 0009");
}

mod private {
    use miaonet_schema::prelude::*;

    #[derive(Format)]
    #[format(endian = big, tag = u16)]
    struct Hidden;

    const LIMIT: usize = 3;

    #[derive(Packet, Debug, PartialEq, Eq)]
    #[packet(format = Hidden)]
    struct Secret(u8);

    #[derive(Packet, Debug, PartialEq, Eq)]
    #[packet(format = Hidden, list(count = u8))]
    pub struct Public<T>(Secret, #[packet(max = LIMIT)] Vec<T>);

    #[derive(Packet, Debug, PartialEq, Eq)]
    #[packet(format = Hidden)]
    pub enum Kind {
        One = 1,
    }

    #[derive(Packet, Debug, PartialEq, Eq)]
    #[packet(format = Hidden, registry, to_client = Down)]
    pub enum All {
        Public(Public<Kind>),
    }

    pub fn public() -> Public<Kind> {
        Public(Secret(9), vec![Kind::One])
    }
}

#[test]
fn a_public_type_can_have_a_private_format_and_private_fields() {
    use private::{All, Down, Kind};

    wire(All::from(Down::from(private::public())), "0000 09 01 0001");
    assert_eq!((Kind::One.id(), u16::from(Kind::One)), (1u16, 1));
}

#[test]
fn a_type_can_be_packed_or_have_a_destructor() {
    #[derive(Packet, Clone, Copy, Debug, PartialEq)]
    #[repr(C, packed)]
    struct Packed<T>(u8, u32, #[packet(when = _1 > 0)] Option<u16>, T);

    #[derive(Packet, Debug, PartialEq)]
    #[packet(registry)]
    enum Guard {
        Held(String),
    }

    impl Drop for Guard {
        fn drop(&mut self) {}
    }

    wire(Packed(1, 2, Some(3), 4u16), "01 02000000 0300 0400");
    wire(Guard::from(String::from("a")), "00 0161");
}

mod old {
    use miaonet_schema::prelude::*;

    #[derive(Format)]
    #[deprecated]
    pub struct Former;

    #[derive(Packet, Debug, PartialEq, Eq)]
    #[deprecated]
    pub struct Whole(#[deprecated] pub u8);

    #[derive(Packet, Debug, PartialEq, Eq)]
    #[packet(registry, to_server = Up)]
    #[non_exhaustive]
    pub enum Part {
        #[deprecated]
        Gone(u8),
    }

    #[derive(Packet, Debug, PartialEq, Eq)]
    #[allow(deprecated)]
    #[packet(format = Former)]
    pub struct User(pub u8);
}

#[test]
#[expect(deprecated)]
fn only_a_use_of_what_is_deprecated_warns() {
    wire(old::Whole(1), "01");
    wire(old::Part::Gone(1), "0001");
    wire(old::User(1), "01");
}

#[test]
fn a_type_can_be_declared_in_a_generic_function_a_closure_or_a_constant() {
    fn generic<T: Into<u8>>(value: T) -> Vec<u8> {
        #[derive(Packet)]
        struct Local(#[packet(repr = u16)] u8);

        Local(value.into()).to_bytes().unwrap()
    }

    const LEN: fn() -> Option<usize> = || {
        const WIDTH: usize = 3;

        #[derive(Packet)]
        struct Local(#[packet(len = WIDTH)] String);

        Local::FIXED_LEN
    };

    assert_eq!((generic(true), LEN()), (vec![1, 0], Some(3)));
}

#[test]
fn a_struct_can_be_empty_in_every_way() {
    #[derive(Packet, Debug, PartialEq)]
    struct Unit;

    #[derive(Packet, Debug, PartialEq)]
    struct Tuple();

    #[derive(Packet, Debug, PartialEq)]
    #[packet(magic = b"!")]
    struct Braces {}

    wire(Unit, "");
    wire(Tuple(), "");
    wire(Braces {}, "21");
}
