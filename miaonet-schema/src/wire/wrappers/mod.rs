//! The attributes that suit any type. Each is a [`Wrapper`], in a file of its own.
//!
//! One wraps either a value, as a [`Wrapped`] node, or a range of a type's steps. In both cases it is
//! called at each [`Point`] that it has. The derive's table of attributes gives their order.

mod align;
mod checksum;
mod delimited;
mod length;
mod magic;
mod pad;
pub(crate) mod region;
mod repr;
mod slot;
mod transform;
mod wrapped;

pub use crate::layout::{Align, Magic, Repr, Until};
pub use checksum::Checksum;
pub use length::Length;
pub use pad::Pad;
pub use region::Region;
pub use slot::Slot;
pub use transform::Via;
pub use wrapped::{Rebased, Wrapped};

use super::packet::Packet;
use super::reach::Route;
use super::{Done, Extent, Fault, Info, Locals, Mode, Node, Reader, Size, Takes, Writer};
use crate::layout::Source;
#[cfg(feature = "alloc")]
use crate::layout::{Shape, Step};
use core::marker::PhantomData;

/// Where a wrapper is called. Around a value, the points are `Place`, `Start`, `End` and `Fill`.
#[derive(Clone, Copy)]
#[repr(u8)]
pub enum Point {
    /// In decoding, the start of the type.
    Begin,
    /// Where its own bytes are.
    Place,
    /// The start of what it wraps.
    Start,
    /// In decoding, where its length and those of the ranges around it have been read.
    Enter,
    /// The start of the fields, after any header.
    Fields,
    /// In decoding, where more has become known of where later steps will be.
    Check,
    /// The end of what it wraps.
    End,
    /// `End`, on the way back. Encoding ends by going over the steps in reverse, since filling a hole
    /// may move all that follows it.
    BackAtEnd,
    /// `Start`, on the way back.
    BackAtStart,
    /// `Place`, on the way back.
    Fill,
    /// In encoding, where every hole has been filled.
    Finish,
}

/// The attribute that is `Self`, as the node `N` has it, around `C`.
pub trait Wrapper<N: Node, C: Contents> {
    /// Whether it is needed here. The type inside may apply the attribute itself.
    const APPLIES: bool = true;
    /// The size of what it writes at [`Point::Place`].
    const PLACED: Size = Size::ZERO;
    /// Its size with `C` inside.
    const SIZE: Size = Self::PLACED.then(C::SIZE);
    const INFO: Info = C::INFO;
    const FAULT: Fault = None;
    /// What gives its length around a value, if that is not fixed.
    const EXTENT: Extent = Extent::Unknown;
    /// What it does to the size of a range of steps.
    const EFFECT: Effect = Effect::None;
    /// The integer to store the value as, in place of the value's own way.
    const REPR: Option<Repr> = None;
    /// Whether it adds no bytes, so that an integer inside it is still just an integer.
    const IS_TRANSPARENT: bool = false;

    /// What it keeps from one point to the next.
    type Writing: Default;
    type Reading<'de>: Default;

    fn write<M: Mode>(
        at: Point,
        state: &mut Self::Writing,
        w: &mut Writer<'_, M>,
        locals: Locals<'_>,
    ) -> Done<M>;

    fn read<'de, M: Mode>(
        at: Point,
        state: &mut Self::Reading<'de>,
        r: &mut Reader<'de, M>,
        locals: Locals<'_>,
    ) -> Done<M>;

    /// Its layout around a value.
    #[cfg(feature = "alloc")]
    fn shape(inner: Shape) -> Shape {
        inner
    }

    /// Its layout at a point among a type's steps, where it is the wrapper with the number `_id`.
    #[cfg(feature = "alloc")]
    fn step(_id: usize, _at: Point) -> Option<Step> {
        None
    }

    /// Like [`read`](Self::read), for the part `name` of a type.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_named<'de, M: Mode>(
        at: Point,
        state: &mut Self::Reading<'de>,
        r: &mut Reader<'de, M>,
        locals: Locals<'_>,
        name: &str,
    ) -> Done<M> {
        r.enter(name);
        let outcome = Self::read(at, state, r, locals);
        r.leave();
        M::within(outcome, name)
    }
}

#[derive(Clone, Copy)]
pub enum Effect {
    None,
    /// It sets this cell.
    Slot(usize),
    /// Its range is a region, whose `end` goes in that cell.
    Range {
        len: Source,
        is_frame: bool,
        end: usize,
    },
    /// It sums a range. A trailer comes last, even after fields that run to the end.
    Sum {
        is_trailer: bool,
    },
    /// It finishes a byte.
    Pad,
}

/// What a wrapper is around.
pub trait Contents {
    const SIZE: Size = Size::UNKNOWN;
    const INFO: Info = Info::taking(Takes::NOTHING);
    const INTEGER: Option<Repr> = None;
    /// The steps that it is among, and the index of the next.
    const ROUTE: (Route, usize) = (Route::NONE, 0);
}

/// Steps of which a wrapper needs to know nothing.
pub struct Unmeasured;

impl Contents for Unmeasured {}

/// The steps of a variant of `T`, on coming to the one at `AT`.
pub struct Among<T, const VARIANT: usize, const AT: usize>(PhantomData<T>);

impl<T: Packet, const VARIANT: usize, const AT: usize> Contents for Among<T, VARIANT, AT> {
    const ROUTE: (Route, usize) = (Route::of::<T>(VARIANT), AT);
}

/// The number of the [`Step::Mark`] at a point of the wrapper `id`.
#[cfg(feature = "alloc")]
const fn mark(id: usize, at: Point) -> usize {
    2 * id + matches!(at, Point::End) as usize
}

/// Which ends of a range are not the type's own.
#[derive(Clone, Copy)]
pub struct Ends {
    pub start: bool,
    pub end: bool,
}

#[cfg(feature = "alloc")]
impl Ends {
    fn over(self, id: usize) -> crate::layout::Over {
        let (start, end) = (
            self.start.then_some(mark(id, Point::Start)),
            self.end.then_some(mark(id, Point::End)),
        );
        crate::layout::Over { start, end }
    }

    fn step(self, id: usize, at: Point) -> Option<Step> {
        let is_marked =
            matches!(at, Point::Start if self.start) || matches!(at, Point::End if self.end);
        is_marked.then_some(Step::Mark(mark(id, at)))
    }
}
