//! Containers that hold only bytes.

use super::blob::Blob;
use crate::error::ErrorKind;
use crate::layout::{
    Bounds, Builder, Collection, Encoding, Number, Order, Shape, Terminator, Until,
};
use crate::wire::format::Format;
use crate::wire::trace::Datum;
use crate::wire::*;
use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::ffi::CString;
use bytes::{Bytes, BytesMut};

const fn blob<N: Node>() -> Blob {
    Blob::of_bytes(&N::ATTRS, N::Format::DEFAULTS.list)
}

macro_rules! bytes {
    ($type:ty, $(borrowing $life:lifetime,)? from $from:expr) => {
        impl<$($life,)? N: Node> Put<Own<N>> for $type {
            type Args<'x> = ();
            type Fallback = ();
            const INFO: Info = blob::<N>().info(Takes::NOTHING);
            const SIZE: Size = blob::<N>().size();
            const FAULT: Fault = blob::<N>().fault();

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn put<M: Mode>(&self, w: &mut Writer<'_, M>, scope: &mut ScopeOf<'_, N>, _: NoArgs) -> Done<M> {
                const { &blob::<N>() }.put(w, scope.locals.cells, &self[..])
            }

            fn shape(_: &mut Builder) -> Shape {
                let blob @ Blob { ending, bounds, unit, .. } = blob::<N>();
                let item = Box::new(Shape::Int(Number::new(unit, Bounds::NONE)));
                let (kind, order) = (Collection::Sequence, Order::Kept);
                blob.shape(Shape::List { kind, order, ending, unit, bounds, item })
            }
        }

        impl<'de $(: $life, $life)?, N: Node> Get<'de, Own<N>> for $type {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn get<M: Mode>(r: &mut Reader<'de, M>, scope: &mut ScopeOf<'_, N>, _: NoArgs) -> Got<Self, M> {
                const { &blob::<N>() }.get_bytes(r, scope.locals.cells).map($from)
            }
        }
    };
}

bytes!(&'a [u8], borrowing 'a, from |bytes| bytes);
bytes!(Cow<'a, [u8]>, borrowing 'a, from Cow::Borrowed);
bytes!(Bytes, from Bytes::copy_from_slice);
bytes!(BytesMut, from BytesMut::from);

/// It ends at a zero, whatever its format says of text.
const fn c_string<N: Node>() -> Blob {
    let until = Until { terminator: Terminator::Unit(0), or_end: false, within: None };
    Blob::of_bytes(&Attrs { until: Some(until), ..N::ATTRS }, &Attrs::NONE)
}

impl<N: Node> Put<Own<N>> for CString {
    type Args<'x> = ();
    type Fallback = ();
    const INFO: Info = Info::taking(Takes::BOUNDS);
    const SIZE: Size = c_string::<N>().size();

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put<M: Mode>(
        &self,
        w: &mut Writer<'_, M>,
        scope: &mut ScopeOf<'_, N>,
        _: NoArgs,
    ) -> Done<M> {
        const { &c_string::<N>() }.put(w, scope.locals.cells, self.as_bytes())
    }

    fn shape(_: &mut Builder) -> Shape {
        let Blob { ending, bounds, .. } = c_string::<N>();
        Shape::Text { encoding: Encoding::Opaque, ending, bounds, max_utf16: None }
    }
}

impl<N: Node> Get<'_, Own<N>> for CString {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get<M: Mode>(r: &mut Reader<'_, M>, scope: &mut ScopeOf<'_, N>, _: NoArgs) -> Got<Self, M> {
        let convert =
            |bytes, _| Self::new(bytes).map_err(|_| M::fail(|| ErrorKind::HoldsTerminator.into()));
        let show = |text: &Self| Datum::Text(text.to_string_lossy().into());
        const { &c_string::<N>() }.get(r, scope.locals.cells, convert, show)
    }
}
