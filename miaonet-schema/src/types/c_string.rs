//! Bytes up to a zero.

use super::blob::Blob;
use crate::error::ErrorKind;
use crate::layout::{Builder, Encoding, Shape, Terminator, Until};
use crate::wire::*;
use alloc::ffi::CString;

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
