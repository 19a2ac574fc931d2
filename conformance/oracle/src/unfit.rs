//! Values that no Rust type holds, but that the wider types of another language may.

use crate::notation::{Brackets, Term};
use crate::types;
use miaonet_schema::layout::{IntType, Table, ValueType};

/// Each is `term` with one part spoiled. Of a collection, only the first item is.
pub fn spoilings(table: &Table, term: &Term, ty: &ValueType) -> Vec<Term> {
    let words = |words: &[String]| words.iter().cloned().map(Term::Word).collect();
    let inside = |brackets, items: &[Term], types: &[&ValueType]| -> Vec<Term> {
        let spoil = |(position, (item, ty)): (usize, (&Term, &&ValueType))| {
            spoilings(table, item, ty).into_iter().map(move |spoiled| (position, spoiled))
        };
        let group = |(position, spoiled)| {
            let mut items = items.to_vec();
            items[position] = spoiled;
            Term::Group(brackets, items)
        };
        items.iter().zip(types).enumerate().flat_map(spoil).map(group).collect()
    };
    let members = |of, variant, items| {
        let members = types::members(&table[of], variant);
        inside(Brackets::Tuple, items, &Vec::from_iter(members.iter().map(|member| &member.ty)))
    };
    match (term, ty) {
        (_, ValueType::Int(int)) => words(&beyond(*int)),
        (_, ValueType::NonZero(_)) => words(&["0".into()]),
        (_, ValueType::Char) => words(&[0xd800, 0x11_0000].map(|code: u32| code.to_string())),
        (_, ValueType::Text) => words(&["sd800", "s0061dc00", "sd83d0061"].map(String::from)),
        (Term::Word(bytes), ValueType::Array(..)) => words(&[format!("{bytes}00")]),
        (Term::Group(kind, items), ValueType::Array(1.., _)) => {
            vec![
                Term::Group(*kind, items[1..].into()),
                Term::Group(*kind, [items, &items[..1]].concat()),
            ]
        }
        (Term::Group(kind, items), ValueType::List(ty) | ValueType::Set(ty)) => {
            inside(*kind, items, &[ty])
        }
        (Term::Group(kind, items), ValueType::Map(keys, values)) => {
            inside(*kind, items, &[keys, values])
        }
        (Term::Group(kind, items), ValueType::Tuple(types)) => {
            inside(*kind, items, &Vec::from_iter(types))
        }
        (Term::Group(_, items), ValueType::Derived(of)) => members(*of, 0, items),
        (Term::Some(inner), ValueType::Option(ty)) => {
            spoilings(table, inner, ty).into_iter().map(|inner| Term::Some(inner.into())).collect()
        }
        (Term::Variant(position, name, fields), ValueType::Derived(of)) => {
            let Term::Group(_, items) = &**fields else { return Vec::new() };
            let variant = |fields: Term| Term::Variant(*position, *name, fields.into());
            members(*of, *position, items).into_iter().map(variant).collect()
        }
        _ => Vec::new(),
    }
}

/// The nearest numbers outside a type. Java has one type for 64 bits, so there they are outside both.
fn beyond(IntType { bits, signed }: IntType) -> Vec<String> {
    match (bits, signed) {
        (128, false) => vec!["-1".into(), "340282366920938463463374607431768211456".into()],
        (128, true) => vec![(1_u128 << 127).to_string()],
        (64, _) => vec![(-1 - (1_i128 << 63)).to_string(), (1_i128 << 64).to_string()],
        (_, false) => vec!["-1".into(), (1_i128 << bits).to_string()],
        (_, true) => {
            vec![(-1 - (1_i128 << (bits - 1))).to_string(), (1_i128 << (bits - 1)).to_string()]
        }
    }
}
