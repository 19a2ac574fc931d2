//! Padding after a value, up to a multiple of some size.

use super::{Contents, Point, Wrapper};
use crate::error::ErrorKind;
use crate::layout::Align;
#[cfg(feature = "alloc")]
use crate::layout::Shape;
use crate::wire::*;
#[cfg(feature = "alloc")]
use alloc::boxed::Box;

const fn align<N: Node>() -> Align {
    N::ATTRS.align.expect("the node has `align`")
}

impl Align {
    const MAX: i128 = 1 << 16;

    /// How many bytes follow a value of `len`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    const fn padding(self, len: usize) -> usize {
        // A multiple that is out of range is a fault, but sizes are evaluated before faults.
        match len.checked_next_multiple_of(self.multiple as usize) {
            Some(aligned) => aligned - len,
            None => 0,
        }
    }
}

impl<N: Node, C: Contents> Wrapper<N, C> for Align {
    const SIZE: Size = {
        let least = C::SIZE.then(Size::bytes(align::<N>().padding(C::SIZE.min_len())));
        if C::SIZE.is_fixed() { least } else { least.then(Size::UNKNOWN) }
    };
    const INFO: Info = C::INFO.without(Takes::IN_BITS);
    const FAULT: Fault = or(
        fault_if(
            !matches!(align::<N>().multiple, 1..=Self::MAX),
            "`align` must be from 1 to 65536 bytes",
        ),
        fault_if(
            C::SIZE.sees_end(),
            "a field that runs to the end would swallow the zeros of `align`: give it a `len`",
        ),
    );

    /// Where the value starts.
    type Writing = usize;
    type Reading<'de> = usize;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write<M: Mode>(
        at: Point,
        start: &mut usize,
        w: &mut Writer<'_, M>,
        _: Locals<'_>,
    ) -> Done<M> {
        match at {
            Point::Start => *start = w.position(),
            Point::End => {
                w.put_filled(const { align::<N>() }.padding(w.position() - *start), |_| {})?
            }
            _ => {}
        }
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read<M: Mode>(
        at: Point,
        start: &mut usize,
        r: &mut Reader<'_, M>,
        _: Locals<'_>,
    ) -> Done<M> {
        let (align, here) = (const { align::<N>() }, r.offset());
        match at {
            Point::Start => *start = here,
            Point::End => {
                let padding = r.take(align.padding(here - *start))?;
                if !align.any
                    && let Some(at) = padding.iter().position(|byte| *byte != 0)
                {
                    return Err(r.fail_at(here + at, ErrorKind::BadPadding));
                }
                if !padding.is_empty() {
                    r.note(Role::Padding, || Datum::Bytes);
                }
            }
            _ => {}
        }
        Ok(())
    }

    #[cfg(feature = "alloc")]
    fn shape(inner: Shape) -> Shape {
        Shape::Aligned(align::<N>(), Box::new(inner))
    }
}
