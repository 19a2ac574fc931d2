//! The types of values.

use super::TypeId;
use miaonet_schema::layout::{Address, IntType};
use num_bigint::BigInt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ty {
    Bool,
    /// An integer as users see it. Code converts it to a [`Num`] before it does anything else.
    Int(IntType),
    /// A code point, which is also converted first.
    Char,
    Num(Num),
    /// Of 32 or 64 bits.
    Float(u32),
    Text,
    Address(Address),
    /// A sequence or an array. One of `u8` is the language's type for bytes.
    List(Box<Ty>),
    /// It keeps the order of insertion, and compares as [`Pure::Same`](super::Pure::Same) does.
    Set(Box<Ty>),
    /// Its keys are ordered and compared as a set's items are.
    Map(Box<Ty>, Box<Ty>),
    /// It may have no members.
    Tuple(Vec<Ty>),
    /// It may hold another, and then `None` and `Some(None)` differ.
    Option(Box<Ty>),
    Named(TypeId),
    /// One variant of a union, which also serves where the union is wanted.
    Variant(TypeId, usize),
    /// A list that is being filled. If it `is_sized`, it is made with just the room that it will need.
    Builder {
        item: Box<Ty>,
        is_sized: bool,
    },
    /// The state that [`Op::Enter`](super::Op::Enter) saves. Only a local has this type.
    Outer,
}

/// How an integer is held for arithmetic. Each operation is done in one that holds its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Num {
    I32,
    /// Below 2^53 in magnitude, so a `long` or a double. It takes no bitwise operator and no shift.
    I53,
    I64,
    /// It takes only comparisons and bitwise operators.
    U64,
    Big,
}

impl Num {
    /// The narrowest that holds all of `least..=most`.
    pub fn holding(least: &BigInt, most: &BigInt) -> Self {
        let holds = |num: &Self| {
            num.range()
                .is_none_or(|range| BigInt::from(range.0) <= *least && *most <= range.1.into())
        };
        [Self::I32, Self::I53, Self::I64, Self::U64].into_iter().find(holds).unwrap_or(Self::Big)
    }

    /// The narrowest that holds every value of `int`.
    pub fn of(IntType { bits, signed }: IntType) -> Self {
        match bits - u32::from(signed) {
            ..=31 => Self::I32,
            32..=52 => Self::I53,
            53 if !signed => Self::I53,
            53..=63 => Self::I64,
            64 if !signed => Self::U64,
            _ => Self::Big,
        }
    }

    /// Whether a double cannot hold all of its values, so that JavaScript and Lua need another type.
    pub fn is_wide(self) -> bool {
        self > Self::I53
    }

    /// Its least and greatest values.
    pub fn range(self) -> Option<(i128, i128)> {
        Some(match self {
            Self::I32 => (i32::MIN.into(), i32::MAX.into()),
            Self::I53 => (1 - (1 << 53), (1 << 53) - 1),
            Self::I64 => (i64::MIN.into(), i64::MAX.into()),
            Self::U64 => (0, u64::MAX.into()),
            Self::Big => return None,
        })
    }
}

impl Ty {
    pub const I32: Self = Self::Num(Num::I32);
    pub const BYTE: Self = Self::Int(IntType { bits: 8, signed: false });

    pub fn bytes() -> Self {
        Self::List(Box::new(Self::BYTE))
    }

    pub fn is_bytes(&self) -> bool {
        matches!(self, Self::List(item) if **item == Self::BYTE)
    }

    pub fn is_unit(&self) -> bool {
        matches!(self, Self::Tuple(members) if members.is_empty())
    }

    pub fn is_option(&self) -> bool {
        matches!(self, Self::Option(_))
    }

    /// Whether it is an option of an option, for which one null is not enough.
    pub fn is_nested_option(&self) -> bool {
        matches!(self, Self::Option(inner) if inner.is_option())
    }

    /// Whether it is an integer that needs a [wide](Num::is_wide) `Num`.
    pub fn is_wide(&self) -> bool {
        self.num().is_some_and(Num::is_wide)
    }

    /// The declared type that it is, is a variant of, or is an option of. It must be one of those.
    pub fn declared(&self) -> TypeId {
        match self {
            Self::Named(id) | Self::Variant(id, _) => *id,
            Self::Option(inner) => inner.declared(),
            _ => unreachable!("{self:?} is no declared type"),
        }
    }

    pub fn optional(self) -> Self {
        Self::Option(Box::new(self))
    }

    /// The [`Num`] that it is, or that holds all of its values.
    pub fn num(&self) -> Option<Num> {
        match *self {
            Self::Num(num) => Some(num),
            Self::Int(int) => Some(Num::of(int)),
            Self::Char => Some(Num::I32),
            _ => None,
        }
    }
}

/// The value of `int` that has a flag's `bits`. It is negative if those include the sign.
pub fn flag_value(int: IntType, bits: u128) -> BigInt {
    let unused = 128 - int.bits;
    if int.signed { ((bits << unused).cast_signed() >> unused).into() } else { bits.into() }
}
