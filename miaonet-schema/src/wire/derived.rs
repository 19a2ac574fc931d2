//! What all derived types do alike, so that the derive need not say it for each.

use super::format::{Defaults, Format};
use super::packet::Packet;
use super::*;
use crate::error::{Error, ErrorKind};
#[cfg(feature = "alloc")]
use crate::layout::{Builder, Shape};
use crate::layout::{Origin, Source};
use core::fmt::Display;

/// A kind of type that takes no `args`, and so can be a whole message.
pub trait Standalone {}

/// The kinds of derived type.
pub struct IsStruct;
pub struct IsEnum;
pub struct HasArgs;

impl Standalone for IsStruct {}
impl Standalone for IsEnum {}

/// What the derive saw of a type, apart from its steps.
#[derive(Clone, Copy)]
pub struct Facts {
    pub name: &'static str,
    pub doc: &'static [&'static str],
    pub defaults: &'static Defaults,
    pub tags: Option<&'static Tags>,
    pub has_args: bool,
    /// Whether its own attributes make it run to the end.
    pub runs_to_end: bool,
    /// Whether it has a `frame` or a `checksum`, and so takes whole bytes wherever it is.
    pub is_enclosed: bool,
    /// Whether it names a tag, but neither a format nor a byte order.
    pub states_only_a_tag: bool,
    pub skips: bool,
    pub registry: bool,
    /// The names of its direction enums.
    pub to_server: Option<&'static str>,
    pub to_client: Option<&'static str>,
}

impl Facts {
    pub const NONE: Self = Self {
        name: "",
        doc: &[],
        defaults: &Defaults::UNSTATED,
        tags: None,
        has_args: false,
        runs_to_end: false,
        is_enclosed: false,
        states_only_a_tag: false,
        skips: false,
        registry: false,
        to_server: None,
        to_client: None,
    };

    pub const fn tags(&self) -> &'static Tags {
        self.tags.expect("only an enum has tags")
    }

    /// Where the tag of an enum in a field with `attrs` comes from.
    pub const fn tag(&self, attrs: &Attrs) -> Source {
        let source = match self.replaced_tag(attrs) {
            Some(source) => source,
            None => Source::prefix(self.tags().int),
        };
        source.allowing(self.tags().signed).reserving(attrs.reserved)
    }

    const fn replaced_tag(&self, attrs: &Attrs) -> Option<Source> {
        match (self.tags, attrs.tag) {
            (Some(Tags { replaceable: true, .. }), Some(source)) => Some(source),
            (Some(tags), None) if attrs.is_unaligned() && !self.defaults.bits => {
                Some(Source::prefix(attrs.own_int(tags.int)))
            }
            _ => None,
        }
    }

    /// The size of the type in a field with `attrs`, given that of its `body`.
    pub const fn size(&self, body: Size, attrs: &Attrs) -> Size {
        let size = match self.tags {
            Some(Tags { replaceable: true, .. }) => self.tag(attrs).size().then(body),
            _ => body,
        };
        if self.defaults.bits && !attrs.in_bits { size.padded() } else { size }
    }

    const fn info(&self, attrs: &Attrs) -> Info {
        let is_stream = self.defaults.bits && !self.is_enclosed;
        let takes =
            Takes::NOTHING.and_if(self.has_args, Takes::ARGS).and_if(is_stream, Takes::IN_BITS);
        let mut info = Info {
            max_depth: self.defaults.max_depth,
            is_derived: true,
            holds_derived: true,
            runs_to_end: self.runs_to_end,
            ..Info::taking(takes)
        };
        if let Some(Tags { replaceable: true, bare, .. }) = self.tags {
            let replaced = self.replaced_tag(attrs);
            info.lead = Some(self.tag(attrs));
            info.is_ordered = matches!(replaced, Some(tag) if tag.is_ordered());
            info.takes =
                (takes.and(Takes::TAG).and_if(!self.defaults.bits, Takes::STARTS_MID_BYTE))
                    .and_if(*bare && !self.defaults.bits, Takes::ENDS_MID_BYTE.and(Takes::IN_BITS))
                    .and_if(replaced.is_some(), Takes::ENDIAN);
        }
        info
    }

    const fn fault(&self, attrs: &Attrs, holder: &Defaults, is_ordered: bool) -> Fault {
        if holder.stated && !self.defaults.stated && !self.states_only_a_tag {
            return Some(
                "this type says nothing of its format, but the type that holds it does: give it `#[packet(format = …)]` too",
            );
        }
        if is_ordered && holder.endian.is_big() && !self.defaults.order_stated {
            return Some(
                "this type is little-endian only by default, inside one that is big-endian: give it `format = …` or `endian = …`",
            );
        }
        if self.defaults.bits
            && attrs.in_bits
            && self.defaults.endian.is_big() != attrs.order().is_big()
        {
            return Some("a bit stream has one order: give both `bits` types the same `endian`");
        }
        if self.has_args && attrs.args.is_none() {
            return Some("this type needs `args(…)` on the field that holds it");
        }
        let (Some(tags), Some(tag)) = (self.tags, self.replaced_tag(attrs)) else { return None };
        let Origin::Prefix(int) = tag.origin else { return tag.fault() };
        let int = int.allowing(tags.signed);
        if !int.is_fixed() && !int.is_aligned() && !int.is_streamed() {
            Some("a varint tag cannot go inside a bit run: give the field a fixed `tag`")
        } else if tags.spelled
            && (int.bits != tags.int.bits || int.endian.is_big() != tags.int.endian.is_big())
        {
            Some(
                "this enum's IDs are bytes, which only a tag of its own width and byte order keeps",
            )
        } else if tag.scale.is_none() && !tags.fit(int) {
            Some("an ID of this enum does not fit this `tag`: use a wider one")
        } else {
            tag.fault()
        }
    }
}

/// Gives any derived type its constants.
pub struct Declared;

impl<T: Packet + Put<Own<N>>, N: Node> fallback::Fallback<T, Own<N>> for Declared {
    const INFO: Info = T::FACTS.info(&N::ATTRS);
    const SIZE: Size = T::FACTS.size(T::MEASURES.size, &N::ATTRS);
    const FAULT: Fault = T::FACTS.fault(&N::ATTRS, &N::Format::DEFAULTS, T::IS_ORDERED);
    const STACK: usize = T::MEASURES.stack(size_of::<T>());
    const EXTENT: Extent = if T::FRAMED { Extent::Framed } else { Extent::Unknown };

    #[cfg(feature = "alloc")]
    fn shape(types: &mut Builder) -> Shape {
        // A negative `none` makes a varint tag signed in this field alone.
        let is_signed_here = matches!((T::FACTS.tags, N::ATTRS.reserved), (Some(Tags { replaceable: true, int, .. }), Some(..0)) if !int.is_fixed());
        let is_replaced = is_signed_here || T::FACTS.replaced_tag(&N::ATTRS).is_some();
        let (tag, args) = (is_replaced.then(|| T::FACTS.tag(&N::ATTRS)), N::ATTRS.arg_range());
        Shape::Derived { of: describe::mention::<T>(types), tag, repr: None, args }
    }
}

/// Fails to evaluate at the first step of a type that is at fault. Each step is checked in turn, by
/// a call that the derive places at the user's token.
pub struct Checks {
    ordinal: usize,
    misplaced: Option<(usize, &'static str)>,
}

impl Checks {
    pub const fn new(measures: &Measures) -> Self {
        Self { ordinal: 0, misplaced: measures.misplaced }
    }

    #[track_caller]
    pub const fn next(&mut self, fault: Fault) {
        if let Some(message) = fault {
            panic!("{}", message);
        }
        if let Some((ordinal, message)) = self.misplaced
            && ordinal == self.ordinal
        {
            panic!("{}", message);
        }
        self.ordinal += 1;
    }
}

/// Turns the verdict of a `validate` function into an error at `offset`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn validate<M: Mode>(verdict: Result<(), impl Display>, offset: usize) -> Done<M> {
    verdict.map_err(|why| {
        M::fail(|| Error::new(ErrorKind::Invalid(crate::heap::message(why)), offset))
    })
}
