//! Containers that hold only bytes.

use super::blob::Blob;
use crate::Format;
use crate::layout::{Bounds, Shape};
use crate::wire::*;
use alloc::borrow::Cow;
use alloc::boxed::Box;
use bytes::{Bytes, BytesMut};

const fn blob<N: Node>() -> Blob {
    Blob::of_bytes(&N::ATTRS, N::Format::DEFAULTS.list)
}

macro_rules! bytes {
    ($type:ty, $(borrowing $life:lifetime,)? from $from:expr) => {
        impl<$($life,)? N: Node> Put<Own<N>> for $type {
            type Args<'x> = ();
            const INFO: Info = blob::<N>().info(Takes::NOTHING);
            const SIZE: Size = blob::<N>().size();
            const FAULT: Fault = blob::<N>().fault();

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn put<M: Mode>(&self, w: &mut Writer<'_, M>, scope: &mut ScopeOf<'_, N>, _: NoArgs) -> Done<M> {
                const { &blob::<N>() }.put(w, scope.slots, &self[..])
            }

            fn shape() -> Shape {
                let Blob { ending, bounds, unit, .. } = blob::<N>();
                Shape::List { ending, bounds, unique: false, item: Box::new(Shape::Int(unit, Bounds::NONE)) }
            }
        }

        impl<'de $(: $life, $life)?, N: Node> Get<'de, Own<N>> for $type {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn get<M: Mode>(r: &mut Reader<'de, M>, scope: &mut ScopeOf<'_, N>, _: NoArgs) -> Got<Self, M> {
                const { &blob::<N>() }.get_bytes(r, scope.slots).map($from)
            }
        }
    };
}

bytes!(&'a [u8], borrowing 'a, from |bytes| bytes);
bytes!(Cow<'a, [u8]>, borrowing 'a, from Cow::Borrowed);
bytes!(Bytes, from Bytes::copy_from_slice);
bytes!(BytesMut, from BytesMut::from);
