//! Every kind of generic parameter, and recursion through them.

use crate::support::*;
use miaonet_schema::prelude::*;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::marker::PhantomData;

/// <https://github.com/sharksforarms/deku/pull/411>.
#[test]
fn lifetimes_types_and_constants_mix_under_any_names() {
    macro_rules! check {
        ($($life:lifetime $param:ident,)*) => {$({
            #[derive(Packet, Debug, PartialEq)]
            #[packet(format = Be)]
            enum Mixed<$life, $param, const N: usize = 2>
            where
                $param: Copy,
            {
                #[packet(id = 1)]
                Value($param),
                Text(&$life str),
                Array([u8; N]),
            }

            wire(Mixed::<u16>::Value(5), "01 0005");
            wire(Mixed::<u16>::Text("hi"), "02 026869");
            wire(Mixed::<u16>::Array([0xaa, 0xbb]), "03 aabb");
            assert_eq!(Mixed::<u16>::Text("").id(), 2);
        })*};
    }

    check!('a T, 'de R, 'de W, 'x B,);
}

#[test]
fn attributes_can_use_parameters_and_associated_constants() {
    trait Kind {
        type Value;
        const ID: u8;
    }

    #[derive(Debug, PartialEq)]
    struct Seven;

    impl Kind for Seven {
        type Value = u16;
        const ID: u8 = 7;
    }

    #[derive(Packet, Debug, PartialEq)]
    enum Chosen<K: Kind, const N: usize> {
        #[packet(id = K::ID)]
        Value(K::Value, #[packet(repr = u8)] <K as Kind>::Value),
        #[packet(id = N + 1, magic = u8(N))]
        Text(#[packet(len = N, max = Self::MAX)] String),
    }

    impl<K: Kind, const N: usize> Chosen<K, N> {
        const MAX: usize = N;
    }

    wire(Chosen::<Seven, 1>::Value(1, 2), "07 0100 02");
    wire(Chosen::<Seven, 1>::Text("a".into()), "02 01 61");
}

#[test]
fn a_parameter_that_is_not_on_the_wire_needs_no_wire_format() {
    #[derive(Debug, Default, PartialEq)]
    struct Opaque;

    #[derive(Packet, Debug, PartialEq)]
    struct Handle<'a, T: ?Sized, S>(u8, PhantomData<&'a T>, #[packet(skip)] S);

    wire(Handle::<str, _>(1, PhantomData, Opaque), "01");
}

#[test]
fn the_format_can_be_a_parameter() {
    #[derive(Packet)]
    #[packet(format = F)]
    struct Either<F: Format>(u16, PhantomData<F>);

    assert_eq!(Either::<Be>(1, PhantomData).to_bytes().unwrap(), [0, 1]);
    assert_eq!(Either::<Le>::decode(&[1, 0]).unwrap().0, 1);
}

#[test]
fn a_field_can_be_static() {
    #[derive(Packet, Debug, PartialEq)]
    struct Constant(&'static str, Cow<'static, str>);

    wire(Constant("a", "b".into()), "0161 0162");
}

#[test]
fn a_value_outlives_no_more_of_the_input_than_it_borrows() {
    #[derive(Packet, Debug, PartialEq)]
    struct Two<'a, 'b: 'a, T>(&'a str, &'b [u8], T, PhantomData<&'static ()>);

    let bytes = hex("0161 0102 03").to_vec();
    assert_eq!(Two::decode(&bytes), Ok(Two("a", &[2], 3u8, PhantomData)));
}

#[test]
fn generic_types_can_hold_themselves_and_each_other() {
    #[derive(Packet, Debug, PartialEq)]
    enum Expr<T> {
        Leaf(T),
        Not(Box<Self>),
        Block(Vec<Statement<T>>),
    }

    #[derive(Packet, Debug, PartialEq)]
    struct Statement<T>(Option<Box<Expr<T>>>, BTreeMap<u8, Self>);

    let not = Expr::Not(Expr::Leaf(5u8).into());
    wire(Expr::Block(vec![Statement(Some(not.into()), BTreeMap::new())]), "02 01 01 010005 00");
}

#[test]
fn a_list_of_a_generic_type_can_put_attributes_on_the_parameter() {
    #[derive(Packet, Debug, PartialEq)]
    struct Entry<T>(#[packet(len = u8)] T);

    /// Written out, this could be mutual recursion, for which only `T` itself is bounded.
    type Entries<T> = Vec<Entry<T>>;

    #[derive(Packet, Debug, PartialEq)]
    struct Batch<T>(Entries<T>);

    wire(Batch(vec![Entry(1u16)]), "01 02 0100");
}

#[test]
fn a_direction_enum_keeps_only_the_parameters_that_it_uses() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(registry, to_server = Up, to_client = Down, derive(Debug, PartialEq))]
    enum Both<'a, T, const N: usize = 1>
    where
        T: Copy + Default,
    {
        #[packet(to_server)]
        Text(&'a str),
        #[packet(to_client)]
        Values { values: [T; N] },
    }

    wire(Up::Text("a"), "00 0161");
    wire(Both::from(Down::Values { values: [7u8] }), "01 07");
}
