//! A field's attributes, as a constant.

use super::wrappers::{Checksum, Length, Region, Slot, Via};
use super::{Fault, Takes, fault_if};
use crate::layout::*;

/// Declares [`Attrs`], and its value where nothing is said.
macro_rules! attrs {
    ($($(#[$doc:meta])* $name:ident: $type:ty = $none:expr,)*) => {
        #[derive(Clone, Copy)]
        pub struct Attrs {
            $($(#[$doc])* pub $name: $type,)*
        }

        impl Attrs {
            pub const NONE: Self = Self { $($name: $none,)* };
        }
    };
}

attrs! {
    /// Those that were written here, and so must be used here. Inherited ones need not be.
    stated: Takes = Takes::NOTHING,
    /// Whether the field is in a `bits` type.
    in_bits: bool = false,
    endian: Option<Endian> = None,
    slot: Option<Slot> = None,
    length: Option<Length> = None,
    magic: Option<Magic> = None,
    /// Whether `magic` was written on a type or variant, rather than on a field.
    is_own_magic: bool = false,
    checksum: Option<Checksum> = None,
    align: Option<Align> = None,
    presence: Option<Presence> = None,
    len: Option<Source> = None,
    pad: Option<i128> = None,
    until: Option<Until> = None,
    via: Option<Via> = None,
    count: Option<Source> = None,
    /// The index of the expression that picks a list's last item.
    last: Option<usize> = None,
    tag: Option<Source> = None,
    repr: Option<Repr> = None,
    wrapping: bool = false,
    truthy: Option<i128> = None,
    encoding: Option<Encoding> = None,
    min: Option<Bound> = None,
    max: Option<Bound> = None,
    max_utf16: Option<i128> = None,
    /// Which of the field's args are for this value: the first, and how many.
    args: Option<(usize, usize)> = None,
    /// The codec, as it was written.
    with: Option<&'static str> = None,
    /// The `none` of an enclosing `Option`, if no stated `len` or `count` has taken it.
    reserved: Option<i128> = None,
    /// How many items or bytes fit a container that holds them inline.
    capacity: Option<usize> = None,
}

/// `Option::or`, in a constant.
pub const fn or<T: Copy>(first: Option<T>, second: Option<T>) -> Option<T> {
    if first.is_some() { first } else { second }
}

impl Attrs {
    /// These attributes, with what reaches them from `outer`: a container's, or the format's.
    pub const fn within(mut self, outer: &Self) -> Self {
        self.endian = or(self.endian, outer.endian);
        self.in_bits |= outer.in_bits;
        self.len = self.place(self.len);
        self.count = self.place(self.count);
        self.tag = self.place(or(self.tag, outer.tag));
        self.repr = or(self.repr, outer.repr);
        self.encoding = or(self.encoding, outer.encoding);
        self.max_utf16 = or(self.max_utf16, outer.max_utf16);
        self.args = or(self.args, outer.args);
        self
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
        Self { stated: self.stated.without(Takes::PRESENCE), presence: None, ..self }
    }

    /// The attributes of a value that fills the bytes of a transform.
    pub const fn inside_transform(self) -> Self {
        let len =
            if self.count.is_some() || self.last.is_some() { None } else { Some(Source::REST) };
        Self { len, pad: None, until: None, reserved: None, ..self }
    }

    /// What is wrong with them on a type that `takes` these, and that has this `own` fault.
    pub const fn fault(&self, takes: Takes, own: Fault) -> Fault {
        let crossed =
            fault_if(self.bounds().is_empty(), "`min` is above `max`, so no value would do");
        or(self.stated.and_if(self.in_bits, Takes::IN_BITS).misuse(takes), or(own, crossed))
    }

    pub const fn order(&self) -> Endian {
        match self.endian {
            Some(endian) => endian,
            None => Endian::Little,
        }
    }

    pub const fn bounds(&self) -> Bounds {
        Bounds { min: self.min, max: self.max }
    }

    #[cfg(feature = "alloc")]
    pub(crate) const fn arg_range(&self) -> core::ops::Range<usize> {
        match self.args {
            Some((first, count)) => first..first + count,
            None => 0..0,
        }
    }

    /// `int`, in this field's byte order and place.
    pub const fn int(&self, int: Int) -> Int {
        int.in_field(self.order(), self.in_bits)
    }

    pub(crate) const fn source(&self, source: Source) -> Source {
        source.in_field(self.order(), self.in_bits)
    }

    const fn place(&self, source: Option<Source>) -> Option<Source> {
        match source {
            Some(source) => Some(self.source(source)),
            None => None,
        }
    }

    /// Whether the value may start inside a byte.
    pub const fn is_unaligned(&self) -> bool {
        self.in_bits || self.stated.has(Takes::STARTS_MID_BYTE)
    }

    /// `int`, for a value that has no `repr` to place it.
    pub const fn own_int(&self, int: Int) -> Int {
        self.int(if self.is_unaligned() { int.placed(Place::InRun) } else { int })
    }

    /// The region around text or a sequence that takes all of its ending from `defaults`.
    pub const fn default_region(&self, defaults: &Self) -> Option<Region> {
        match (defaults.len, self.ending(defaults)) {
            (Some(len), Ending::Count(_) | Ending::Until(_)) if !self.has_ending() => {
                Some(Region { len: self.source(len).reserving(self.reserved), pad: defaults.pad })
            }
            _ => None,
        }
    }

    const fn has_ending(&self) -> bool {
        self.count.is_some() || self.until.is_some() || self.last.is_some() || self.len.is_some()
    }

    /// How text or a sequence ends. Beside `count` or `until`, `len` is a region around it.
    pub const fn ending(&self, defaults: &Self) -> Ending {
        let attrs = if self.has_ending() { self } else { defaults };
        match (attrs.count, attrs.until, attrs.last, attrs.len) {
            // The region comes first, so `none` is a value of its length.
            (Some(count), .., Some(_)) => Ending::Count(self.source(count)),
            (Some(count), ..) => Ending::Count(self.source(count).reserving(self.reserved)),
            (_, Some(until), ..) => Ending::Until(until),
            (.., Some(last), _) => Ending::Last(last),
            (.., Some(len)) => Ending::Len(self.source(len).reserving(self.reserved), attrs.pad),
            _ => panic!("a format always says how text and lists end"),
        }
    }

    /// Like [`ending`](Self::ending), for text and bytes, which can be C arrays.
    pub const fn byte_ending(&self, defaults: &Self) -> Ending {
        let attrs = if self.has_ending() { self } else { defaults };
        match (self.ending(defaults), attrs.len, attrs.pad) {
            (Ending::Until(until), Some(Source { origin: Origin::Const(len), .. }), None)
                if !until.or_end =>
            {
                Ending::Until(Until { within: Some(len as usize), ..until })
            }
            (ending, ..) => ending,
        }
    }

    /// A format's `text(…)` or `list(…)`, over that of the format which it overrides.
    pub const fn over(self, base: &Self) -> Self {
        let ending = if self.has_ending() { &self } else { base };
        Self {
            encoding: or(self.encoding, base.encoding),
            min: or(self.min, base.min),
            max: or(self.max, base.max),
            max_utf16: or(self.max_utf16, base.max_utf16),
            ..*ending
        }
    }
}
