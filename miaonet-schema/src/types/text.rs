//! Strings of every kind.

use super::blob::Blob;
use crate::encoding::{Encoding, utf16_len};
use crate::layout::Shape;
use crate::wire::*;
use crate::{ErrorKind, Format, Unit, raw};
use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use core::marker::PhantomData;

/// Text with the attributes `N`.
struct Text<N>(PhantomData<N>);

impl<N: Node> Text<N> {
    const DEFAULTS: &'static Attrs = N::Format::DEFAULTS.text;
    const ENCODING: Encoding = match or(N::ATTRS.encoding, Self::DEFAULTS.encoding) {
        Some(encoding) => encoding,
        None => Encoding::Utf8,
    };
    const MAX_UTF16: Option<i128> = or(N::ATTRS.max_utf16, Self::DEFAULTS.max_utf16);
    const BLOB: &'static Blob = &Blob {
        unit: match Self::ENCODING {
            Encoding::Utf16(endian) => Blob::utf16_unit(endian),
            _ => Blob::BYTE,
        },
        ..Blob::of_bytes(&N::ATTRS, Self::DEFAULTS)
    };
    const IS_VERBATIM: bool = matches!(Self::ENCODING, Encoding::Utf8 | Encoding::Ascii);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn check_utf16(text: &str) -> Result<(), ErrorKind> {
        // No character has more UTF-16 units than UTF-8 bytes.
        if let Some(max) = Self::MAX_UTF16
            && text.len() as i128 > max
            && let found = utf16_len(text) as i128
            && found > max
        {
            return Err(ErrorKind::AboveMax { found, max, unit: Unit::Utf16 });
        }
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put<M: Mode>(text: &str, w: &mut Writer<'_, M>, slots: &[Slot]) -> Done<M> {
        w.check(Self::check_utf16(text))?;
        if const { matches!(Self::ENCODING, Encoding::Utf8) } {
            return Self::BLOB.put(w, slots, text.as_bytes());
        }
        let encoded = w.check(Self::ENCODING.encode(text))?;
        Self::BLOB.put(w, slots, &encoded)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get<'de, M: Mode>(r: &mut Reader<'de, M>, slots: &[Slot]) -> Got<Cow<'de, str>, M> {
        let (bytes, offset) = Self::BLOB.get(r, slots)?;
        let text = if const { matches!(Self::ENCODING, Encoding::Utf8) } {
            raw::utf8(bytes).map(Cow::Borrowed)
        } else {
            Self::ENCODING.decode(bytes)
        };
        let Some(text) = text else {
            return Err(M::fail(|| Self::ENCODING.error(bytes, offset)));
        };
        r.check(offset, Self::check_utf16(&text))?;
        Self::BLOB.note(r, offset + bytes.len(), || format!("{text:?}"));
        Ok(text)
    }
}

macro_rules! text {
    ($type:ty, $(borrowing $life:lifetime,)? $(fault $fault:literal,)? |$text:ident| $from:expr) => {
        impl<$($life,)? N: Node> Put<Own<N>> for $type {
            type Args<'x> = ();
            const INFO: Info = Text::<N>::BLOB.info(Takes::ENCODING.and(Takes::MAX_UTF16));
            const SIZE: Size = Text::<N>::BLOB.size();
            const FAULT: Fault =
                $(if !Text::<N>::IS_VERBATIM { Some($fault) } else)? { Text::<N>::BLOB.fault() };

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn put<M: Mode>(&self, w: &mut Writer<'_, M>, scope: &mut ScopeOf<'_, N>, _: NoArgs) -> Done<M> {
                Text::<N>::put(self, w, scope.slots)
            }

            fn shape() -> Shape {
                let Blob { ending, bounds, .. } = *Text::<N>::BLOB;
                Shape::Text { encoding: Text::<N>::ENCODING, ending, bounds, max_utf16: Text::<N>::MAX_UTF16 }
            }
        }

        impl<'de $(: $life, $life)?, N: Node> Get<'de, Own<N>> for $type {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn get<M: Mode>(r: &mut Reader<'de, M>, scope: &mut ScopeOf<'_, N>, _: NoArgs) -> Got<Self, M> {
                let $text = Text::<N>::get(r, scope.slots)?;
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
text!(
    &'a str,
    borrowing 'a,
    fault "a `&str` can borrow only UTF-8 or ASCII: use `Cow<str>` or `String` for this encoding",
    |text| match text {
        Cow::Borrowed(text) => text,
        Cow::Owned(_) => unreachable!("the other encodings do not compile"),
    }
);
