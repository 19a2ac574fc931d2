//! What a type must do to be a field.

use super::*;
use crate::error::ErrorKind;
#[cfg(feature = "alloc")]
use crate::layout::{Builder, Shape};
use crate::layout::{Repr, Source};
use crate::raw::Pod;
use crate::wire::format::Format;
#[cfg(feature = "alloc")]
use alloc::boxed::Box;

/// What a type says of itself without looking into derived types, which may hold themselves.
#[derive(Clone, Copy)]
pub struct Info {
    pub takes: Takes,
    /// The prefix or tag that it starts with, for `none`.
    pub lead: Option<Source>,
    pub max_depth: Option<u32>,
    /// It is itself a derived type.
    pub is_derived: bool,
    /// It is, or holds, a derived type.
    pub holds_derived: bool,
    /// It is, or holds, a float that encoding rounds.
    pub rounds: bool,
    /// Byte order changes its bytes.
    pub is_ordered: bool,
    /// It finds its own end from `len` and `pad`, with no region around it.
    pub owns_len: bool,
    /// It is an `Option`, and applies the wrappers that come after `when` itself.
    pub is_optional: bool,
    /// It is a derived type whose own attributes make it run to the end of its region.
    pub runs_to_end: bool,
}

impl Info {
    pub const fn taking(takes: Takes) -> Self {
        Self {
            takes,
            lead: None,
            max_depth: None,
            is_derived: false,
            holds_derived: false,
            rounds: false,
            is_ordered: false,
            owns_len: false,
            is_optional: false,
            runs_to_end: false,
        }
    }

    /// That of a container, with what it has because of its `item`.
    pub const fn holding(self, item: Self) -> Self {
        Self {
            takes: self.takes.and(item.takes.through_container()),
            holds_derived: self.holds_derived || item.holds_derived,
            rounds: self.rounds || item.rounds,
            is_ordered: self.is_ordered || item.is_ordered,
            ..self
        }
    }

    pub const fn and(self, takes: Takes) -> Self {
        Self { takes: self.takes.and(takes), ..self }
    }

    pub const fn without(self, takes: Takes) -> Self {
        Self { takes: self.takes.without(takes), ..self }
    }

    /// Whether a value may decode to something other than itself.
    pub const fn may_lose(&self) -> bool {
        self.holds_derived || self.rounds
    }
}

/// Why some attributes do not suit a type.
pub type Fault = Option<&'static str>;

/// `message`, if `is_at_fault`.
pub const fn fault_if(is_at_fault: bool, message: &'static str) -> Fault {
    if is_at_fault { Some(message) } else { None }
}

/// How many values convert at once.
pub struct Bulk<T> {
    pub(crate) pod: Pod<T>,
    pub(crate) form: BulkForm,
}

#[derive(Clone, Copy)]
pub(crate) enum BulkForm {
    /// They are stored as in memory, or with each number reversed.
    Copy { swap: bool },
    /// They are varints of 32 bits.
    Varint { zigzag: bool },
}

pub type NoArgs = Option<()>;

/// Encoding under the attributes `N`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no wire format here",
    note = "add `#[derive(Packet)]` to it, or give the field a codec with `#[packet(with = …)]` whose `Value` is this type",
    note = "of references, only `&str` and `&[u8]` can be decoded",
    note = "if it is a parameter of a type in a list or pointer, name the field's type through a type alias"
)]
pub trait Put<N: Node>: Sized {
    /// What `args(…)` hands it. It gets `None` only if it takes none.
    type Args<'x>: Copy;
    /// What gives the constants that the type does not.
    type Fallback: fallback::Fallback<Self, N>;
    const INFO: Info = <Self::Fallback as fallback::Fallback<Self, N>>::INFO;
    const SIZE: Size = <Self::Fallback as fallback::Fallback<Self, N>>::SIZE;
    const FAULT: Fault = <Self::Fallback as fallback::Fallback<Self, N>>::FAULT;
    /// How it is stored, if it is just an integer. It then has `put_int` and `get_int`. A newtype's
    /// holders ask for this before its `INFO`, so it must not depend on any `INFO`.
    const INTEGER: Option<Repr> = None;
    const BULK: Option<Bulk<Self>> = None;
    /// About how much stack decoding it takes, down to the next heap container.
    const STACK: usize = <Self::Fallback as fallback::Fallback<Self, N>>::STACK;
    /// The same, for decoding it straight into a `Box`.
    const BOXED_STACK: usize = Self::STACK;
    const EXTENT: Extent = <Self::Fallback as fallback::Fallback<Self, N>>::EXTENT;

    /// It is always inlined. For a whole message that keeps the cursor in registers; holders call
    /// [`put_nested`](Self::put_nested).
    fn put<M: Mode>(
        &self,
        w: &mut Writer<'_, M>,
        scope: &mut ScopeOf<'_, N>,
        args: Option<Self::Args<'_>>,
    ) -> Done<M>;

    /// Writes it as `repr`, and refuses to store the `reserved` number.
    fn put_int<M: Mode>(
        &self,
        _: &mut Writer<'_, M>,
        _: &Repr,
        _reserved: Option<i128>,
    ) -> Done<M> {
        unreachable!("only a type with an INTEGER is written as one")
    }

    /// Whether it is the item that ends its list.
    fn is_last(&self, _: Option<Self::Args<'_>>) -> Result<bool, ErrorKind> {
        Ok(false)
    }

    #[cfg(feature = "alloc")]
    fn shape(types: &mut Builder) -> Shape {
        <Self::Fallback as fallback::Fallback<Self, N>>::shape(types)
    }

    // No type overrides what follows.

    /// Its `INFO`, with what any integer has.
    const SUMMARY: Info = match Self::INTEGER {
        Some(Repr { int, .. }) => {
            Info { lead: Some(Source::prefix(int)), ..Self::INFO.and(Takes::AS_INTEGER) }
        }
        None => Self::INFO,
    };
    /// What is wrong with it, if `N` is all of its node.
    const CHECK: Fault = N::ATTRS.fault(Self::SUMMARY.takes, Self::FAULT);
    const PART: Part = Part::value::<Self, N>();
    /// Its `max_depth`, unless its holder has set that already.
    const TIGHTER_DEPTH: Option<u32> = match (Self::INFO.max_depth, N::Format::DEFAULTS.max_depth) {
        (Some(own), Some(holder)) if own >= holder => None,
        (own, _) => own,
    };

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_nested<M: Mode>(
        &self,
        w: &mut Writer<'_, M>,
        scope: &mut ScopeOf<'_, N>,
        args: Option<Self::Args<'_>>,
    ) -> Done<M> {
        if const { !Self::INFO.is_derived } {
            self.put(w, scope, args)
        } else if const { is_inlined::<N, M>() } {
            put_derived(self, w, scope, args)
        } else {
            put_called(self, w, scope, args)
        }
    }

    /// Like [`put_nested`](Self::put_nested), for the field `name`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_named<M: Mode>(
        &self,
        w: &mut Writer<'_, M>,
        scope: &mut ScopeOf<'_, N>,
        args: Option<Self::Args<'_>>,
        name: &str,
    ) -> Done<M> {
        if const { is_apart::<N, M>(Self::SIZE) } {
            self.put_apart(w, scope, args, name)
        } else {
            M::within(self.put_nested(w, scope, args), name)
        }
    }

    /// The same, in one copy for all fields of this type and attributes.
    #[inline(never)]
    fn put_apart<M: Mode>(
        &self,
        w: &mut Writer<'_, M>,
        scope: &mut ScopeOf<'_, N>,
        args: Option<Self::Args<'_>>,
        name: &str,
    ) -> Done<M> {
        M::within(self.put_nested(w, scope, args), name)
    }

    #[cfg(feature = "alloc")]
    fn describe(types: &mut Builder) -> Shape {
        let shape = Self::shape(types);
        types.meet::<Self>(&shape);
        shape
    }
}

/// Whether a derived type in the field `N` is always inlined. A call would put the position in a
/// stream of bits in memory.
const fn is_inlined<N: Node, M: Mode>() -> bool {
    N::ATTRS.in_bits && !M::TRACED
}

/// Whether a field of this `size` is never inlined. A pass that only follows a failed one would
/// otherwise be most of the code, and of the time that it takes to optimize.
const fn is_apart<N: Node, M: Mode>(size: Size) -> bool {
    super::passes::STARTS_FAST
        && M::TRACED
        && N::Format::DEFAULTS.context.is_none()
        && !size.is_fixed()
}

/// The optimizer may inline this or not, so code does not grow without bound as types nest.
#[inline]
fn put_called<T: Put<N>, N: Node, M: Mode>(
    value: &T,
    w: &mut Writer<'_, M>,
    scope: &mut ScopeOf<'_, N>,
    args: Option<T::Args<'_>>,
) -> Done<M> {
    put_derived(value, w, scope, args)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn put_derived<T: Put<N>, N: Node, M: Mode>(
    value: &T,
    w: &mut Writer<'_, M>,
    scope: &mut ScopeOf<'_, N>,
    args: Option<T::Args<'_>>,
) -> Done<M> {
    w.expect(const { T::SIZE.min_len() })?;
    let outer = w.budget.depth;
    w.budget.limit_depth(T::TIGHTER_DEPTH);
    let outcome = value.put(w, scope, args);
    if const { T::TIGHTER_DEPTH.is_some() } {
        w.budget.depth = outer;
    }
    outcome
}

/// Decoding under the attributes `N`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no wire format here",
    note = "add `#[derive(Packet)]` to it, or give the field a codec with `#[packet(with = …)]` whose `Value` is this type",
    note = "a codec needs `DecodeAs` as well as `EncodeAs`",
    note = "of references, only `&str` and `&[u8]` can be decoded"
)]
pub trait Get<'de, N: Node>: Put<N> {
    fn get<M: Mode>(
        r: &mut Reader<'de, M>,
        scope: &mut ScopeOf<'_, N>,
        args: Option<Self::Args<'_>>,
    ) -> Got<Self, M>;

    fn get_int<M: Mode>(_: &mut Reader<'de, M>, _: &Repr) -> Got<Self, M> {
        unreachable!("only a type with an INTEGER is read as one")
    }

    #[cfg(feature = "alloc")]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get_boxed<M: Mode>(
        r: &mut Reader<'de, M>,
        scope: &mut ScopeOf<'_, N>,
        args: Option<Self::Args<'_>>,
    ) -> Got<Box<Self>, M> {
        Self::get_nested(r, scope, args).map(Box::new)
    }

    // No type overrides what follows.

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get_nested<M: Mode>(
        r: &mut Reader<'de, M>,
        scope: &mut ScopeOf<'_, N>,
        args: Option<Self::Args<'_>>,
    ) -> Got<Self, M> {
        if const { !Self::INFO.is_derived } {
            Self::get(r, scope, args)
        } else if const { is_inlined::<N, M>() } {
            get_derived(r, scope, args)
        } else {
            get_called(r, scope, args)
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get_named<M: Mode>(
        r: &mut Reader<'de, M>,
        scope: &mut ScopeOf<'_, N>,
        args: Option<Self::Args<'_>>,
        name: &str,
    ) -> Got<Self, M> {
        if const { is_apart::<N, M>(Self::SIZE) } {
            return Self::get_apart(r, scope, args, name);
        }
        r.enter(name);
        let value = Self::get_nested(r, scope, args);
        r.leave();
        M::within(value, name)
    }

    /// The same, in one copy for all fields of this type and attributes.
    #[inline(never)]
    fn get_apart<M: Mode>(
        r: &mut Reader<'de, M>,
        scope: &mut ScopeOf<'_, N>,
        args: Option<Self::Args<'_>>,
        name: &str,
    ) -> Got<Self, M> {
        r.enter(name);
        let value = Self::get_nested(r, scope, args);
        r.leave();
        M::within(value, name)
    }
}

#[inline]
fn get_called<'de, T: Get<'de, N>, N: Node, M: Mode>(
    r: &mut Reader<'de, M>,
    scope: &mut ScopeOf<'_, N>,
    args: Option<T::Args<'_>>,
) -> Got<T, M> {
    get_derived(r, scope, args)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn get_derived<'de, T: Get<'de, N>, N: Node, M: Mode>(
    r: &mut Reader<'de, M>,
    scope: &mut ScopeOf<'_, N>,
    args: Option<T::Args<'_>>,
) -> Got<T, M> {
    r.expect(const { T::SIZE.min_len() })?;
    if const { T::TIGHTER_DEPTH.is_none() } {
        return T::get(r, scope, args);
    }
    let outer = r.budget.depth;
    r.budget.limit_depth(T::TIGHTER_DEPTH);
    let value = T::get(r, scope, args);
    r.budget.depth = outer;
    value
}

pub const fn has_wire_format<'de, T: Get<'de, N>, N: Node>() {}

/// The type itself. If `OPEN` did not compile, the compiler says nothing more of this type.
pub trait Gate<const OPEN: bool> {
    type Value;
}

impl<T, const OPEN: bool> Gate<OPEN> for T {
    type Value = T;
}

/// Puts `[index]` at the front of an error's path.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn at_index<T, M: Mode>(result: Got<T, M>, index: usize) -> Got<T, M> {
    match result {
        Ok(value) => Ok(value),
        Err(error) => Err(M::amend(error, |error| error.within_item(index))),
    }
}
