//! Names that generated code could trip over.

use crate::support::*;
use miaonet_schema::prelude::*;

/// Declares something of everything, by absolute paths alone.
macro_rules! everything {
    () => {
        #[derive(::miaonet_schema::Format)]
        #[format(endian = big, tag = u8, text(len = u8, encoding = latin1), max_depth = 1 + 1)]
        pub struct Defaults;

        #[derive(::miaonet_schema::Packet, Debug, PartialEq, Eq)]
        #[packet(format = Defaults)]
        pub struct Pair {
            pub a: ::std::primitive::u8,
            pub b: ::std::primitive::u16,
        }

        #[derive(::miaonet_schema::Packet, Debug, PartialEq, Eq)]
        #[packet(format = Defaults, args(len: ::std::primitive::u8))]
        pub struct Run(#[packet(len = len + 1)] pub ::std::string::String);

        #[derive(::miaonet_schema::Packet, Debug, PartialEq, Eq)]
        #[packet(format = Defaults)]
        #[repr(u8)]
        pub enum Closed {
            A = 1,
        }

        #[derive(::miaonet_schema::Packet, Debug, PartialEq, Eq)]
        #[packet(format = Defaults, registry, frame(len = u8, max = 9), to_server = Up, derive(Debug))]
        #[packet(checksum(repr = u8, with = <[_]>::len))]
        pub enum All {
            #[packet(to_server, magic = b"!")]
            Pair(Pair),
            #[packet(to_client)]
            Rest {
                kind: Closed,
                #[packet(slot(has = u8), when = has.bit(1), args(kind.id() * 1))]
                run: ::std::option::Option<Run>,
                #[packet(skip)]
                unsent: (),
            },
            #[packet(other)]
            Other(::std::primitive::u8),
        }

        #[test]
        fn it_compiles_and_works() {
            let run = ::std::option::Option::Some(Run(::std::convert::Into::into("ab")));
            crate::support::wire(Pair { a: 1, b: 515 }, "010203");
            crate::support::wire(All::Rest { kind: Closed::A, run, unsent: () }, "06 01 01 02 6162 06");
        }
    };
}

/// <https://github.com/sharksforarms/deku/issues/310>.
#[allow(dead_code, non_snake_case, non_camel_case_types, unused_macros)]
mod shadowed {
    macro_rules! shadow {
        ($($name:ident)*) => { $(struct $name;)* };
    }

    macro_rules! vec {
        () => {};
    }
    macro_rules! unreachable {
        () => {};
    }

    shadow!(Result Option Vec String Error Box Default From TryFrom Copy Sized Packet Format);
    shadow!(u8 u16 u32 u128 i128 usize bool str f64 None T N);
    const fn Ok() {}
    const fn Err() {}
    const fn Some() {}
    mod core {}
    mod std {}
    mod alloc {}
    mod miaonet_schema {}

    everything!();
}

#[no_implicit_prelude]
mod without_prelude {
    everything!();
}

/// <https://github.com/sharksforarms/deku/pull/150>.
#[test]
fn fields_can_be_named_like_a_codecs_locals() {
    #[derive(Packet, Debug, PartialEq)]
    struct Locals {
        buf: u8,
        reader: u8,
        writer: u8,
        input: u8,
        len: u8,
        value: u8,
        #[packet(when = value > len)]
        __io: Option<u8>,
    }

    let locals = Locals { buf: 1, reader: 2, writer: 3, input: 4, len: 5, value: 6, __io: Some(7) };
    wire(locals, "010203040506 07");
}

#[test]
fn variants_can_be_named_like_associated_items() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(registry, to_server = Up)]
    enum Message {
        Args,
        Error,
        Ok,
        None,
        Id,
    }

    wire(Message::Error, "01");
    assert!(matches!(Up::try_from(Message::Args), Ok(Up::Args)));
}

/// <https://github.com/sharksforarms/deku/issues/220>.
#[test]
fn a_raw_identifier_is_named_without_its_prefix() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct Raw {
        r#type: u8,
        #[packet(when = r#type == 1)]
        r#ref: Option<u16>,
    }

    wire(Raw { r#type: 1, r#ref: Some(7) }, "01 0007");
    wire(Raw { r#type: 0, r#ref: None }, "00");
    assert_eq!(Raw::decode(&[1, 0]).unwrap_err().path(), "Raw.ref");
}

#[test]
fn an_alias_behaves_like_what_it_names() {
    type Maybe<T> = Option<T>;
    type Name = String;
    type Byte = u8;
    type Names = Vec<Maybe<Name>>;

    #[derive(Packet, Debug, PartialEq)]
    enum Aliased {
        Known(#[packet(when = remaining, item(none = 0, len = u8))] Maybe<Names>),
        #[packet(other)]
        Other(Byte, #[packet(until = b"\0\0")] Vec<Byte>),
    }

    wire(Aliased::Known(Some(vec![None, Some("a".into())])), "00 02 00 0161");
    wire(Aliased::Other(9, vec![1]), "09 01 0000");
}
