//! What all derived types do alike, so that the macro need not say it for each.

use super::*;
use crate::format::Defaults;
use crate::layout::{self, Int, Origin, Place, Shape, Source};
use crate::{Error, ErrorKind, Packet, Role};
use alloc::format;
use alloc::string::ToString;
use alloc::vec::Vec;
use core::fmt::Display;

/// A derived type that takes no `args`, and so can be a whole message.
pub trait Standalone {}

/// A derived enum.
pub trait Identified {
    /// The ID of the value's variant.
    fn tag(&self) -> i128;
}

/// What the macro saw of a type, apart from its fields.
#[derive(Clone, Copy)]
pub struct Facts {
    pub name: &'static str,
    pub defaults: Defaults,
    pub tags: Option<Tags>,
    pub args: &'static [&'static str],
    pub framed: bool,
    /// Whether its own attributes make it run to the end.
    pub open: bool,
    pub registry: bool,
}

/// What the macro saw of an enum.
#[derive(Clone, Copy)]
pub struct Tags {
    /// Its own tag.
    pub int: Int,
    /// The ID and name of each variant but the catch-all.
    pub known: &'static [(i128, &'static str)],
    /// Those of the packets that a direction enum leaves out.
    pub wrong_way: &'static [(i128, &'static str)],
    /// Whether an ID can be negative.
    pub signed: bool,
    /// Whether a field's `tag` can replace its own.
    pub replaceable: bool,
    /// Whether the tag is all that there is.
    pub bare: bool,
}

impl Facts {
    /// Those of a type whose declaration has a mistake.
    pub const STUB: Self = Self {
        name: "",
        defaults: Defaults::UNSTATED,
        tags: None,
        args: &[],
        framed: false,
        open: false,
        registry: false,
    };

    /// Where the tag of an enum in a field with `attrs` comes from.
    pub const fn tag(&self, attrs: &Attrs) -> Source {
        let tags = self.tags();
        let source = match self.replaced_tag(attrs) {
            Some(source) => source,
            None => Source::prefix(tags.int),
        };
        source.allowing(tags.signed).reserving(attrs.reserved)
    }

    pub const fn tags(&self) -> Tags {
        self.tags.expect("only an enum has tags")
    }

    const fn replaced_tag(&self, attrs: &Attrs) -> Option<Source> {
        match (&self.tags, attrs.tag) {
            (Some(Tags { replaceable: true, .. }), Some(source)) => Some(source),
            (Some(tags), None) if attrs.stated.has(Takes::STARTS_MID_BYTE) => {
                Some(Source::prefix(tags.int.ordered(attrs.order()).placed(Place::InRun)))
            }
            _ => None,
        }
    }

    pub const fn size(&self, body: Size, attrs: &Attrs) -> Size {
        match self.tags {
            Some(Tags { replaceable: true, .. }) => self.tag(attrs).size().then(body),
            _ => body,
        }
    }

    pub const fn info(&self, attrs: &Attrs) -> Info {
        let takes = Takes::DERIVED.and_if(!self.args.is_empty(), Takes::ARGS);
        let mut info = Info::taking(takes.and_if(self.open, Takes::OPEN));
        (info.max_depth, info.is_derived) = (self.defaults.max_depth, true);
        if let Some(Tags { replaceable: true, bare, .. }) = self.tags {
            let replaced = self.replaced_tag(attrs);
            info.lead = Some(self.tag(attrs));
            info.takes = (info.takes.and(Takes::TAG).and(Takes::STARTS_MID_BYTE))
                .and_if(bare, Takes::ENDS_MID_BYTE)
                .and_if(replaced.is_some(), Takes::ENDIAN)
                .and_if(matches!(replaced, Some(tag) if tag.is_ordered()), Takes::ORDERED);
        }
        info
    }

    const fn fault(&self, attrs: &Attrs, holder: &Defaults, ordered: bool) -> Fault {
        if holder.stated && !self.defaults.stated {
            return Some(
                "this type says nothing of its format, but the type that holds it does: give it `#[packet(format = …)]` too",
            );
        }
        if ordered && holder.endian.is_big() && !self.defaults.order_stated {
            return Some(
                "this type is little-endian only by default, inside one that is big-endian: give it `format = …` or `endian = …`",
            );
        }
        if !self.args.is_empty() && !attrs.has_args {
            return Some("this type needs `args(…)` on the field that holds it");
        }
        match (&self.tags, self.replaced_tag(attrs)) {
            (_, Some(tag)) if tag.fault().is_some() => tag.fault(),
            (Some(tags), Some(Source { origin: Origin::Prefix(int), scale, .. })) => {
                let int = int.allowing(tags.signed);
                if !int.is_fixed() && !int.is_aligned() {
                    Some("a varint tag cannot go inside a bit run: give the field a fixed `tag`")
                } else if scale.mul == 1 && scale.add == 0 && scale.div == 1 && !tags.fit(int) {
                    Some("an ID of this enum does not fit this `tag`: use a wider one")
                } else {
                    None
                }
            }
            _ => None,
        }
    }

    /// The layout of `T`, as yet without its docs, steps and variants.
    pub fn layout<T: Packet>(&self) -> layout::Type {
        layout::Type {
            name: self.name,
            rust_name: core::any::type_name::<T>(),
            doc: &[],
            fixed_len: T::FIXED_LEN,
            min_len: self.size(T::BODY, &Attrs::NONE).min_len(),
            args: self.args,
            validate: None,
            max_depth: self.defaults.max_depth,
            registry: self.registry,
            flags: Vec::new(),
            steps: Vec::new(),
            variants: Vec::new(),
        }
    }
}

impl Tags {
    const fn fit(&self, int: Int) -> bool {
        let mut index = 0;
        while index < self.known.len() {
            if !int.holds(self.known[index].0) {
                return false;
            }
            index += 1;
        }
        true
    }

    pub const fn any_negative(known: &[(i128, &str)]) -> bool {
        let mut index = 0;
        while index < known.len() && known[index].0 >= 0 {
            index += 1;
        }
        index < known.len()
    }

    /// Checks the ID of the variant at `index`. `fits_id` is whether `id()` can return it.
    #[track_caller]
    pub const fn check_id(&self, index: usize, fits_id: bool) {
        let id = self.known[index].0;
        assert!(
            self.int.allowing(self.signed).holds(id),
            "this ID does not fit the enum's tag: give the enum a wider `tag`"
        );
        assert!(
            fits_id,
            "this ID does not fit the type of `id()`: a `u32` in a registry, else that of the `other` field or of the enum's `tag`"
        );
        let mut earlier = 0;
        while earlier < index {
            assert!(self.known[earlier].0 != id, "an earlier variant has this ID: give it another");
            earlier += 1;
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn get<M: Mode>(
        &self,
        tag: &Source,
        r: &mut Reader<'_, M>,
        slots: &[Slot],
    ) -> Got<i128, M> {
        tag.get(r, slots, Role::Tag, |id| match name_in(self.known, id) {
            Some(name) => format!("{name} ({id})"),
            None => id.to_string(),
        })
    }

    /// Puts the name of the variant with `id` at the front of an error's path.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn within<T, M: Mode>(&self, result: Got<T, M>, id: i128) -> Got<T, M> {
        result.map_err(|error| {
            M::amend(error, |error| error.within(name_in(self.known, id).unwrap_or("")))
        })
    }

    /// The error for an ID that no variant takes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn unknown<M: Mode>(&self, id: i128, offset: usize) -> M::Error {
        M::fail(|| {
            let wrong_way = name_in(self.wrong_way, id).map(ErrorKind::WrongDirection);
            Error::new(wrong_way.unwrap_or(ErrorKind::UnknownTag(id)), offset)
        })
    }

    /// The first field of the catch-all, for an ID that no other variant takes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn other<T: Operand>(&self, id: i128) -> Option<T> {
        T::from_wide(id).filter(|_| name_in(self.wrong_way, id).is_none())
    }

    /// Checks that the catch-all's ID would decode to the catch-all.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn check_other<M: Mode>(&self, w: &Writer<'_, M>, id: i128) -> Done<M> {
        match name_in(self.known, id).or_else(|| name_in(self.wrong_way, id)) {
            Some(name) => Err(w.fail(ErrorKind::KnownId(name))),
            None => Ok(()),
        }
    }
}

#[inline]
fn name_in(ids: &[(i128, &'static str)], id: i128) -> Option<&'static str> {
    ids.iter().find(|known| known.0 == id).map(|known| known.1)
}

/// Fails to evaluate if a field is at fault, or cannot follow what is `before` it.
#[track_caller]
pub const fn check(before: Size, size: Size, fault: Fault) -> Size {
    if let Some(message) = or(fault, Size::fault_in(&[before, size])) {
        panic!("{}", message);
    }
    before.then(size)
}

/// Turns the verdict of a `validate` function into an error at `offset`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn validate<M: Mode>(verdict: Result<(), impl Display>, offset: usize) -> Done<M> {
    verdict.map_err(|why| M::fail(|| Error::new(ErrorKind::Invalid(why.to_string()), offset)))
}

/// What is wrong with `T` under `N`. `ordered` is whether byte order changes its bytes.
pub const fn fault_of<T: Packet, N: Node>(ordered: bool) -> Fault {
    T::FACTS.fault(&N::ATTRS, &<N::Format as crate::Format>::DEFAULTS, ordered)
}

pub fn shape_of<T: Packet, N: Node>() -> Shape {
    Shape::Derived { layout: T::layout, tag: T::FACTS.replaced_tag(&N::ATTRS), repr: None }
}

/// The error of converting an integer to the enum `name`, which has no such ID.
#[cold]
pub fn unknown_id(name: &str, id: i128) -> Error {
    Error::from(ErrorKind::UnknownTag(id)).within(name)
}
