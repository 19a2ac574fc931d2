//! Values as words. The README has the grammar.

use crate::types::{self, BYTE};
use anyhow::{Context, Result, bail};
use miaonet_schema::layout::{Table, ValueType};
use miaonet_schema::reflect::Value;
use std::fmt::{self, Display};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Term {
    Word(String),
    Some(Box<Term>),
    Group(Brackets, Vec<Term>),
    /// A variant's position, its name if that is known, and its fields.
    Variant(usize, Option<&'static str>, Box<Term>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Brackets {
    List,
    Set,
    /// Keys and values take turns.
    Map,
    Tuple,
}

impl Brackets {
    const ALL: [Self; 4] = [Self::List, Self::Set, Self::Map, Self::Tuple];

    fn words(self) -> (&'static str, &'static str) {
        [("[", "]"), ("<", ">"), ("{", "}"), ("(", ")")][self as usize]
    }
}

/// What a language cannot help changing.
#[derive(Clone, Copy, Default, clap::Args)]
pub struct Leeway {
    /// Lets a NaN come back with other bits.
    #[arg(long)]
    pub any_nan: bool,
    /// Lets a `u64` be answered as the `i64` with the same bits.
    #[arg(long)]
    pub signed_64: bool,
}

pub fn bytes_word(bytes: &[u8]) -> String {
    format!("b{}", hex::encode(bytes))
}

pub fn parse_bytes(word: &str) -> Result<Vec<u8>> {
    Ok(hex::decode(word.strip_prefix('b').context("bytes start with `b`")?)?)
}

impl Term {
    /// A value of the first root of `table`.
    pub fn of_root(table: &Table, value: &Value) -> Self {
        Self::of(table, value, &ValueType::Derived(table.roots[0]))
    }

    fn of(table: &Table, value: &Value, ty: &ValueType) -> Self {
        use ValueType as Ty;

        let each = |brackets, items: &[Value], ty| {
            Self::Group(brackets, items.iter().map(|item| Self::of(table, item, ty)).collect())
        };
        match (value, ty) {
            (_, Ty::Foreign(_)) => Self::Group(Brackets::Tuple, vec![Self::Word(word(value))]),
            (Value::Option(Some(inner)), Ty::Option(ty)) => {
                Self::Some(Self::of(table, inner, ty).into())
            }
            (Value::List(items), Ty::List(ty) | Ty::Array(_, ty)) if **ty == BYTE => {
                let byte = |item| word(item).parse().expect("it is a `u8`");
                Self::Word(bytes_word(&items.iter().map(byte).collect::<Vec<u8>>()))
            }
            (Value::List(items), Ty::List(ty) | Ty::Array(_, ty)) => {
                each(Brackets::List, items, ty)
            }
            (Value::Set(items), Ty::Set(ty)) => each(Brackets::Set, items, ty),
            (Value::Map(pairs), Ty::Map(keys, values)) => {
                let pair = |(key, value): &(_, _)| {
                    [Self::of(table, key, keys), Self::of(table, value, values)]
                };
                Self::Group(Brackets::Map, pairs.iter().flat_map(pair).collect())
            }
            (Value::Tuple(members), Ty::Tuple(types)) => {
                let members =
                    members.iter().zip(types).map(|(member, ty)| Self::of(table, member, ty));
                Self::Group(Brackets::Tuple, members.collect())
            }
            (Value::Record(index, fields), Ty::Derived(of)) => {
                let members = types::members(&table[*of], *index).into_iter();
                let members =
                    members.map(|member| Self::of(table, &fields[member.index], &member.ty));
                let members = Self::Group(Brackets::Tuple, members.collect());
                match table[*of].variants.get(*index) {
                    Some(variant) => Self::Variant(*index, Some(variant.name), members.into()),
                    None => members,
                }
            }
            _ => Self::Word(word(value)),
        }
    }

    pub fn parse<'a>(words: &mut impl Iterator<Item = &'a str>) -> Result<Self> {
        Self::starting_with(words.next().context("a value is missing")?, words)
    }

    fn starting_with<'a>(first: &str, words: &mut impl Iterator<Item = &'a str>) -> Result<Self> {
        if let Some(brackets) = Brackets::ALL.into_iter().find(|kind| kind.words().0 == first) {
            let mut items = Vec::new();
            loop {
                match words.next() {
                    Some(word) if word == brackets.words().1 => {
                        return Ok(Self::Group(brackets, items));
                    }
                    Some(word) => items.push(Self::starting_with(word, words)?),
                    None => bail!("`{first}` is never closed"),
                }
            }
        }
        Ok(match first.strip_prefix('#') {
            Some(variant) => {
                let position = variant.split_once(':').map_or(variant, |(position, _)| position);
                Self::Variant(position.parse()?, None, Self::parse(words)?.into())
            }
            None if first == "some" => Self::Some(Self::parse(words)?.into()),
            None => Self::Word(first.into()),
        })
    }

    /// Whether `answer` is this value.
    pub fn admits(&self, answer: &Self, leeway: Leeway) -> bool {
        let in_order = |own: &[Self], other: &[Self]| {
            own.len() == other.len() && own.iter().zip(other).all(|(a, b)| a.admits(b, leeway))
        };
        // Keys all differ, so an answer of the same size that has each entry has no other.
        let in_any_order = |own: &[Self], other: &[Self], width| {
            own.len() == other.len()
                && own.chunks(width).all(|entry| other.chunks(width).any(|it| in_order(entry, it)))
        };
        match (self, answer) {
            (Self::Word(own), Self::Word(other)) => {
                own == other
                    || leeway.any_nan && is_nan(own) && is_nan(other) && own.len() == other.len()
                    || leeway.signed_64
                        && own.parse().is_ok_and(|n: u64| other.parse() == Ok(n as i64))
            }
            (Self::Some(own), Self::Some(other)) => own.admits(other, leeway),
            (Self::Variant(a, _, own), Self::Variant(b, _, other)) => {
                a == b && own.admits(other, leeway)
            }
            (Self::Group(kind, own), Self::Group(other_kind, other)) => match (kind, other_kind) {
                (Brackets::Set, Brackets::Set | Brackets::List) => in_any_order(own, other, 1),
                (Brackets::Map, Brackets::Map) => in_any_order(own, other, 2),
                _ => kind == other_kind && in_order(own, other),
            },
            _ => false,
        }
    }

    pub fn has_nan(&self) -> bool {
        match self {
            Self::Word(word) => is_nan(word),
            Self::Some(inner) | Self::Variant(_, _, inner) => inner.has_nan(),
            Self::Group(_, items) => items.iter().any(Self::has_nan),
        }
    }
}

fn is_nan(word: &str) -> bool {
    match word.split_at_checked(1) {
        Some(("f", bits)) => {
            u32::from_str_radix(bits, 16).is_ok_and(|bits| f32::from_bits(bits).is_nan())
        }
        Some(("d", bits)) => {
            u64::from_str_radix(bits, 16).is_ok_and(|bits| f64::from_bits(bits).is_nan())
        }
        _ => false,
    }
}

fn word(value: &Value) -> String {
    match value {
        Value::Bool(value) => value.to_string(),
        Value::Int(value) => value.to_string(),
        Value::Huge(value) => value.to_string(),
        Value::Char(value) => u32::from(*value).to_string(),
        Value::F32(bits) => format!("f{bits:08x}"),
        Value::F64(bits) => format!("d{bits:016x}"),
        Value::Text(text) => {
            format!(
                "s{}",
                hex::encode(Vec::from_iter(text.encode_utf16().flat_map(u16::to_be_bytes)))
            )
        }
        Value::Bytes(bytes) => bytes_word(bytes),
        Value::Ipv4(address) => bytes_word(&address.octets()),
        Value::Ipv6(address) => bytes_word(&address.octets()),
        Value::Socket(socket) => {
            format!("{}{:04x}", bytes_word(&socket.ip().octets()), socket.port())
        }
        Value::Uuid(bytes) => bytes_word(bytes),
        Value::Option(None) => "none".into(),
        other => panic!("{other:?} is not of the type that the layout gives"),
    }
}

impl Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Word(word) => f.write_str(word),
            Self::Some(inner) => write!(f, "some {inner}"),
            Self::Variant(position, None, fields) => write!(f, "#{position} {fields}"),
            Self::Variant(position, Some(name), fields) => write!(f, "#{position}:{name} {fields}"),
            Self::Group(brackets, items) => {
                let (open, close) = brackets.words();
                f.write_str(open)?;
                items.iter().try_for_each(|item| write!(f, " {item}"))?;
                write!(f, " {close}")
            }
        }
    }
}
