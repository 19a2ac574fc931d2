//! A field's attributes, as a constant.

use super::{Frame, Takes};
use crate::layout::*;

#[derive(Clone, Copy)]
pub struct Attrs {
    /// Those that were written here, and so must be used here. Inherited ones need not be.
    pub stated: Takes,
    pub endian: Option<Endian>,
    pub magic: Option<Magic>,
    pub presence: Option<Presence>,
    pub len: Option<Source>,
    pub pad: Option<i128>,
    pub align: Option<i128>,
    pub count: Option<Source>,
    pub until: Option<Until>,
    pub tag: Option<Source>,
    pub repr: Option<Int>,
    pub encoding: Option<Encoding>,
    pub bounds: Bounds,
    pub max_utf16: Option<i128>,
    pub has_args: bool,
    /// The `none` of an enclosing `Option`, if no stated `len` or `count` has taken it.
    pub reserved: Option<i128>,
}

/// A named constant in an `until`, which may be a code unit or bytes.
pub struct Terminator<T: 'static>(pub &'static T);

macro_rules! terminators {
    ($variant:ident as $held:ty: $($type:ty $(| $len:ident)?),*) => {$(
        impl$(<const $len: usize>)? Terminator<$type> {
            pub const fn until(self) -> Until {
                Until::$variant(*self.0 as $held)
            }
        }
    )*};
}

terminators!(Unit as i128: u8, u16, u32, u64, usize, i8, i16, i32, i64, char);
terminators!(Bytes as &[u8]: &'static [u8], &'static [u8; N] | N);

impl<const N: usize> Terminator<[u8; N]> {
    pub const fn until(self) -> Until {
        Until::Bytes(self.0)
    }
}

/// `Option::or`, in a constant.
pub const fn or<T: Copy>(first: Option<T>, second: Option<T>) -> Option<T> {
    if first.is_some() { first } else { second }
}

const fn ordered(source: Option<Source>, endian: Endian) -> Option<Source> {
    match source {
        Some(source) => Some(source.ordered(endian)),
        None => None,
    }
}

impl Attrs {
    pub const NONE: Self = Self {
        stated: Takes::NOTHING,
        endian: None,
        magic: None,
        presence: None,
        len: None,
        pad: None,
        align: None,
        count: None,
        until: None,
        tag: None,
        repr: None,
        encoding: None,
        bounds: Bounds::NONE,
        max_utf16: None,
        has_args: false,
        reserved: None,
    };

    /// These attributes, with what reaches them from `outer`: a container's, or the format's.
    pub const fn within(self, outer: &Self) -> Self {
        let endian = match or(self.endian, outer.endian) {
            Some(endian) => endian,
            None => Endian::Little,
        };
        Self {
            endian: Some(endian),
            magic: match self.magic {
                Some(magic) => Some(magic.ordered(endian)),
                None => None,
            },
            len: ordered(self.len, endian),
            count: ordered(self.count, endian),
            tag: ordered(or(self.tag, outer.tag), endian),
            repr: or(self.repr, outer.repr),
            encoding: or(self.encoding, outer.encoding),
            max_utf16: or(self.max_utf16, outer.max_utf16),
            has_args: self.has_args || outer.has_args,
            ..self
        }
    }

    /// The attributes of what an `Option` holds.
    pub const fn inside_option(mut self) -> Self {
        if let Some(Presence::Unless(none)) = self.presence {
            match (self.len, self.count) {
                (Some(len), _) => self.len = Some(len.reserving(Some(none))),
                (_, Some(count)) => self.count = Some(count.reserving(Some(none))),
                _ => self.reserved = Some(none),
            }
        }
        Self {
            stated: self.stated.without(Takes::PRESENCE),
            presence: None,
            magic: None,
            align: None,
            ..self
        }
    }

    pub const fn order(&self) -> Endian {
        match self.endian {
            Some(endian) => endian,
            None => Endian::Little,
        }
    }

    /// How to store a value whose own integer is `own`, if these attributes have a say.
    pub const fn override_int(&self, own: Option<Int>) -> Option<Int> {
        match (own, self.repr) {
            (Some(own), Some(repr)) => {
                Some(repr.storing(own.bits, own.signed).ordered(self.order()))
            }
            (Some(own), None) if self.stated.has(Takes::STARTS_MID_BYTE) => {
                Some(own.ordered(self.order()).placed(Place::InRun))
            }
            (Some(own), None) if self.reserved.is_some() => Some(own),
            _ => None,
        }
    }

    pub const fn region(&self) -> Option<Frame> {
        match self.len {
            Some(len) => Some(Frame { pad: self.pad, ..Frame::new(len) }),
            None => None,
        }
    }

    /// The region around text or a sequence that takes all of its ending from `defaults`.
    pub const fn default_region(&self, defaults: &Self) -> Option<Frame> {
        match (defaults.region(), self.ending(defaults)) {
            (Some(region), Ending::Count(_) | Ending::Until(_)) if !self.has_ending() => {
                Some(Frame {
                    len: region.len.ordered(self.order()).reserving(self.reserved),
                    ..region
                })
            }
            _ => None,
        }
    }

    const fn has_ending(&self) -> bool {
        self.count.is_some() || self.until.is_some() || self.len.is_some()
    }

    /// How text or a sequence ends. Beside `count` or `until`, `len` is a region around it.
    pub const fn ending(&self, defaults: &Self) -> Ending {
        let (attrs, order) = (if self.has_ending() { self } else { defaults }, self.order());
        match (attrs.count, attrs.until, attrs.len) {
            // The region comes first, so `none` is a value of its length.
            (Some(count), _, Some(_)) => Ending::Count(count.ordered(order)),
            (Some(count), ..) => Ending::Count(count.ordered(order).reserving(self.reserved)),
            (_, Some(until), _) => Ending::Until(until),
            (.., Some(len)) => Ending::Len(len.ordered(order).reserving(self.reserved), attrs.pad),
            _ => panic!("a format always says how text and lists end"),
        }
    }

    /// A format's `text(…)` or `list(…)`, over that of the format which it overrides.
    pub const fn over(self, base: &Self) -> Self {
        let ending = if self.has_ending() { &self } else { base };
        Self {
            encoding: or(self.encoding, base.encoding),
            bounds: self.bounds.or(base.bounds),
            max_utf16: or(self.max_utf16, base.max_utf16),
            ..*ending
        }
    }
}
