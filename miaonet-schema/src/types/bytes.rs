//! Containers that hold only bytes.

use super::blob::Blob;
use crate::wire::format::Format;
use crate::wire::*;
#[cfg(feature = "alloc")]
use {
    crate::layout::{Bounds, Builder, Collection, Number, Order, Shape},
    alloc::{borrow::Cow, boxed::Box},
};

const fn blob<N: Node>() -> Blob {
    Blob::of_bytes(&N::ATTRS, N::Format::DEFAULTS.list)
}

macro_rules! bytes {
    ($type:ty, $from:expr $(, borrowing $life:lifetime)?) => {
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

            #[cfg(feature = "alloc")]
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
                let bytes = const { &blob::<N>() }.get_bytes(r, scope.locals.cells)?;
                Ok($from(r.owner, bytes))
            }
        }
    };
}

bytes!(&'a [u8], |_, bytes| bytes, borrowing 'a);
#[cfg(feature = "alloc")]
bytes!(Cow<'a, [u8]>, |_, bytes| Cow::Borrowed(bytes), borrowing 'a);
#[cfg(feature = "bytes")]
bytes!(bytes::Bytes, Owner::share_or_copy);
#[cfg(feature = "bytes")]
bytes!(bytes::BytesMut, |_, bytes| bytes::BytesMut::from(bytes));
