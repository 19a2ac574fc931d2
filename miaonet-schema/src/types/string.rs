//! Text that may be on the heap, and so in any encoding.

use super::text::Text;
use crate::layout::{Builder, Shape};
use crate::raw;
use crate::wire::*;
use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

#[cfg_attr(not(debug_assertions), inline(always))]
fn put<N: Node, M: Mode>(text: &str, w: &mut Writer<'_, M>, cells: &[Cell]) -> Done<M> {
    let stored = const { &Text::of::<N>() };
    if const { Text::of::<N>().encoding.is_plain() } {
        return stored.put_plain::<N, M>(text, w, cells);
    }
    w.check(stored.check(text))?;
    let encoded = w.check(stored.encoding.encode(text))?;
    if const { N::ATTRS.in_bits } {
        stored.put_streamed::<N, M>(&encoded.bytes(), w, cells)
    } else {
        stored.blob.put(w, cells, &encoded)
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn get<'de, N: Node, M: Mode>(r: &mut Reader<'de, M>, cells: &[Cell]) -> Got<Cow<'de, str>, M> {
    let stored = const { &Text::of::<N>() };
    if const { N::ATTRS.in_bits } {
        let decode = |bytes: &[u8]| stored.encoding.decode(bytes).map(Cow::into_owned);
        stored.get_streamed::<N, Vec<u8>, _, M>(r, cells, decode).map(Cow::Owned)
    } else if const { Text::of::<N>().encoding.is_plain() } {
        stored.get_plain(r, cells).map(Cow::Borrowed)
    } else {
        stored.get(
            r,
            cells,
            #[inline(always)]
            |encoding, bytes| encoding.decode(bytes),
        )
    }
}

macro_rules! text {
    ($type:ty, $(borrowing $life:lifetime,)? |$text:ident| $from:expr) => {
        impl<$($life,)? N: Node> Put<Own<N>> for $type {
            type Args<'x> = ();
            type Fallback = ();
            const INFO: Info = Text::of::<N>().info(true);
            const SIZE: Size = Text::of::<N>().blob.size();
            const FAULT: Fault = Text::of::<N>().blob.fault();

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn put<M: Mode>(&self, w: &mut Writer<'_, M>, scope: &mut ScopeOf<'_, N>, _: NoArgs) -> Done<M> {
                put::<N, M>(self, w, scope.locals.cells)
            }

            fn shape(_: &mut Builder) -> Shape {
                Text::of::<N>().shape()
            }
        }

        impl<'de $(: $life, $life)?, N: Node> Get<'de, Own<N>> for $type {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn get<M: Mode>(r: &mut Reader<'de, M>, scope: &mut ScopeOf<'_, N>, _: NoArgs) -> Got<Self, M> {
                let $text = get::<N, M>(r, scope.locals.cells)?;
                Ok($from)
            }
        }
    };
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn owned(text: Cow<'_, str>) -> String {
    match text {
        Cow::Borrowed(text) => raw::string(text),
        Cow::Owned(text) => text,
    }
}

text!(String, |text| owned(text));
text!(Box<str>, |text| owned(text).into());
text!(alloc::rc::Rc<str>, |text| text.into());
#[cfg(target_has_atomic = "ptr")]
text!(alloc::sync::Arc<str>, |text| text.into());
#[cfg(feature = "compact_str")]
text!(compact_str::CompactString, |text| text.into());
text!(Cow<'a, str>, borrowing 'a, |text| text);
