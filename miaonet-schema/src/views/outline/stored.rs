//! The word for how a number is stored: `u16le`, `varint(i64)`, `f32be`.

use crate::layout::Endian;
use core::fmt::{self, Display};
use core::ops::RangeInclusive;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stored {
    pub form: Form,
    pub bits: u32,
    pub signed: bool,
    /// `None` where it changes nothing.
    pub order: Option<Endian>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Fixed,
    Float,
    Varint,
    Zigzag,
}

impl Stored {
    pub const BYTE: Self = Self { form: Form::Fixed, bits: 8, signed: false, order: None };

    pub fn float(bits: u32, order: Option<Endian>) -> Self {
        Self { form: Form::Float, bits, signed: false, order }
    }

    /// The word that `text` starts with, and what follows it.
    pub fn parse(text: &str) -> Option<(Self, &str)> {
        let (form, text) = match text.split_at_checked("varint(".len()) {
            Some(("varint(", inner)) => (Form::Varint, inner),
            Some(("zigzag(", inner)) => (Form::Zigzag, inner),
            _ if text.starts_with('f') => (Form::Float, text),
            _ => (Form::Fixed, text),
        };
        let (word, mut rest) = text.split_at(text.find([' ', '(', ')']).unwrap_or(text.len()));
        if matches!(form, Form::Varint | Form::Zigzag) {
            rest = rest.strip_prefix(')')?;
        }
        let (word, order) = match (word.strip_suffix("le"), word.strip_suffix("be")) {
            (Some(word), _) => (word, Some(Endian::Little)),
            (_, Some(word)) => (word, Some(Endian::Big)),
            _ => (word, None),
        };
        let bits = word
            .strip_prefix(['u', 'i', 'f'])?
            .parse()
            .ok()
            .filter(|bits| (1..=128).contains(bits))?;
        Some((Self { form, bits, signed: word.starts_with('i'), order }, rest))
    }

    /// Whether `new` reads all that this writes as the same number.
    pub fn is_read_by(self, new: Self) -> bool {
        let is_wider = match self.form {
            // A negative number goes as the unsigned one of its width, so that width matters.
            Form::Varint => !self.signed && new.bits > self.bits,
            Form::Zigzag => new.bits > self.bits,
            Form::Fixed | Form::Float => false,
        };
        self == new || is_wider && (self.form, self.order) == (new.form, new.order)
    }

    pub fn is_reverse_of(self, other: Self) -> bool {
        self.order != other.order && Self { order: other.order, ..self } == other
    }

    /// The integers that it holds, if an `i128` holds them too.
    pub fn range(self) -> Option<RangeInclusive<i128>> {
        let unused = 128 - self.bits;
        match self.form {
            Form::Float => None,
            _ if self.signed => Some(i128::MIN >> unused..=i128::MAX >> unused),
            _ => Some(0..=i128::try_from(u128::MAX >> unused).ok()?),
        }
    }
}

impl Display for Stored {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { form, bits, signed, order } = *self;
        let order = order.map_or("", order_word);
        let sign = if signed { 'i' } else { 'u' };
        match form {
            Form::Fixed => write!(f, "{sign}{bits}{order}"),
            Form::Float => write!(f, "f{bits}{order}"),
            Form::Varint => write!(f, "varint({sign}{bits}{order})"),
            Form::Zigzag => write!(f, "zigzag({sign}{bits}{order})"),
        }
    }
}

pub(super) fn order_word(order: Endian) -> &'static str {
    match order {
        Endian::Little => "le",
        Endian::Big => "be",
    }
}
