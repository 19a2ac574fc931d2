//! A value that fills a stated number of bytes.

use super::{Contents, Point, Wrapper};
use crate::error::ErrorKind;
#[cfg(feature = "alloc")]
use crate::layout::Shape;
use crate::layout::{Origin, Source};
use crate::wire::reader::Outside;
use crate::wire::writer::Tail;
use crate::wire::*;
#[cfg(feature = "alloc")]
use alloc::boxed::Box;

#[derive(Clone, Copy)]
pub struct Region {
    pub len: Source,
    /// With a constant length, the byte that fills what the contents leave.
    pub pad: Option<i128>,
}

/// A region that is being written.
#[derive(Default)]
pub struct Writing {
    hole: Hole,
    start: usize,
    outer: Tail,
}

impl Region {
    pub const fn size(&self, contents: Size) -> Size {
        self.len.size().then(self.len.measured(contents))
    }

    /// What a value with `info` is like inside it.
    pub const fn info(&self, info: Info) -> Info {
        Info {
            takes: info.takes.and(Takes::ENDIAN).and(Takes::BIT_PREFIX).without(Takes::IN_BITS),
            lead: Some(self.len),
            is_ordered: info.is_ordered || self.len.is_ordered(),
            runs_to_end: false,
            ..info
        }
    }

    /// What is wrong with it around `contents`.
    pub const fn fault(&self, contents: Size) -> Fault {
        match (self.len.origin, self.pad) {
            (_, Some(..0 | 0x100..)) => Some("`pad` must be a byte here"),
            (Origin::Const(len), pad)
                if len < contents.min_len() as i128 || pad.is_none() && !contents.can_fill(len) =>
            {
                Some(
                    "no value of this type has this `len`: change it or, on a field, fill the rest with `pad = 0`",
                )
            }
            _ => self.len.fault(),
        }
    }

    #[cfg(feature = "alloc")]
    pub fn shape(&self, inner: Shape) -> Shape {
        Shape::Region { len: self.len, pad: self.pad, inner: Box::new(inner) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn open_write<M: Mode>(&self, w: &mut Writer<'_, M>) -> Got<Writing, M> {
        let (hole, is_prefixed) =
            (self.len.reserve(w)?, matches!(self.len.origin, Origin::Prefix(_)));
        let outer = if is_prefixed { w.open_prefixed_region() } else { w.open_region() };
        Ok(Writing { hole, start: w.position(), outer })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn close_write<M: Mode>(
        &self,
        w: &mut Writer<'_, M>,
        cells: &[Cell],
        open: &Writing,
    ) -> Done<M> {
        if let (Some(pad), Origin::Const(len)) = (self.pad, self.len.origin) {
            let unused = (len as usize).saturating_sub(w.position() - open.start);
            w.put_filled(unused, |bytes| bytes.fill(pad as u8))?;
        }
        w.close_region(open.outer)?;
        self.len.fill(w, cells, open.hole, (w.position() - open.start) as i128)?;
        self.len.end_region(w)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn open_read<'de, M: Mode>(
        &self,
        r: &mut Reader<'de, M>,
        cells: &[Cell],
    ) -> Got<Outside<'de>, M> {
        let len = self.len.get_len(r, cells, Role::Len)?;
        r.confine(len, !self.len.is_rest())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn close_read<'de, M: Mode>(
        &self,
        r: &mut Reader<'de, M>,
        outside: Outside<'de>,
    ) -> Done<M> {
        if let Some(pad) = self.pad
            && !r.rest().is_empty()
        {
            if let Some(at) = r.rest().iter().position(|byte| *byte != pad as u8) {
                return Err(r.fail_at(r.offset() + at, ErrorKind::BadPadding));
            }
            r.take(r.rest().len())?;
            r.note(Role::Padding, || Datum::Bytes);
        }
        r.release(outside)
    }
}

impl Source {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) const fn is_rest(&self) -> bool {
        matches!(self.origin, Origin::Rest(_))
    }

    /// Says how much may follow the bytes that it measured.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn end_region<M: Mode>(&self, w: &mut Writer<'_, M>) -> Done<M> {
        if let Origin::Rest(spare) = self.origin { w.seal(spare) } else { Ok(()) }
    }
}

const fn region<N: Node>() -> Region {
    Region { len: N::ATTRS.len.expect("the node has `len`"), pad: N::ATTRS.pad }
}

impl<N: Node, C: Contents> Wrapper<N, C> for Region {
    const APPLIES: bool = !C::INFO.owns_len && !C::INFO.is_optional;
    const SIZE: Size = region::<N>().size(C::SIZE);
    const INFO: Info = region::<N>().info(C::INFO);
    const FAULT: Fault = region::<N>().fault(C::SIZE);
    const EXTENT: Extent = Extent::of(&N::ATTRS, &C::INFO);

    type Writing = Writing;
    type Reading<'de> = Outside<'de>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write<M: Mode>(
        at: Point,
        open: &mut Writing,
        w: &mut Writer<'_, M>,
        locals: Locals<'_>,
    ) -> Done<M> {
        match at {
            Point::Place => *open = const { &region::<N>() }.open_write(w)?,
            Point::Start => w.expect(const { C::SIZE.min_len() })?,
            Point::End => const { &region::<N>() }.close_write(w, locals.cells, open)?,
            _ => {}
        }
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read<'de, M: Mode>(
        at: Point,
        outside: &mut Outside<'de>,
        r: &mut Reader<'de, M>,
        locals: Locals<'_>,
    ) -> Done<M> {
        match at {
            Point::Place => *outside = const { &region::<N>() }.open_read(r, locals.cells)?,
            Point::Start => r.expect(const { C::SIZE.min_len() })?,
            Point::End => const { &region::<N>() }.close_read(r, *outside)?,
            _ => {}
        }
        Ok(())
    }

    #[cfg(feature = "alloc")]
    fn shape(inner: Shape) -> Shape {
        region::<N>().shape(inner)
    }
}
