//! Strings of every kind.

use super::blob::{Blob, Data};
use super::encoding::utf16_len;
use crate::error::{Error, ErrorKind, Unit};
use crate::layout::{Builder, Encoding, Ending, Int, Shape};
use crate::raw;
use crate::wire::format::Format;
use crate::wire::trace::{Datum, Role};
use crate::wire::*;
use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::string::String;

/// How some text is stored.
struct Text {
    blob: Blob,
    encoding: Encoding,
    max_utf16: Option<i128>,
}

impl Text {
    const fn of<N: Node>() -> Self {
        let (attrs, defaults) = (&N::ATTRS, N::Format::DEFAULTS.text);
        let (encoding, unit) = match or(attrs.encoding, defaults.encoding) {
            Some(encoding @ Encoding::Utf16(endian)) => {
                (encoding, Int::unsigned(16).ordered(endian))
            }
            Some(encoding) => (encoding, Blob::BYTE),
            None => (Encoding::Utf8, Blob::BYTE),
        };
        let blob = Blob { unit, ..Blob::of_bytes(attrs, defaults) };
        Self { blob, encoding, max_utf16: or(attrs.max_utf16, defaults.max_utf16) }
    }

    const fn info(&self, is_owned: bool) -> Info {
        let is_counted = self.blob.ending.has_plain_source() && !self.blob.size().sees_end();
        self.blob.info(
            Takes::ENCODING.and(Takes::MAX_UTF16).and_if(is_owned && is_counted, Takes::IN_BITS),
        )
    }

    /// What both directions check, beyond the bytes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn check(&self, text: &str) -> Result<(), ErrorKind> {
        // No character has more UTF-16 units than UTF-8 bytes.
        if let Some(max) = self.max_utf16
            && text.len() as i128 > max
            && let found = utf16_len(text) as i128
            && found > max
        {
            return Err(ErrorKind::AboveMax { found, max, unit: Unit::Utf16 });
        }
        // What follows a zero there is most likely stale memory, and not text.
        if matches!(self.blob.ending, Ending::Len(_, Some(0))) && has_zero(text) {
            return Err(ErrorKind::ZeroInText);
        }
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put<M: Mode>(&self, text: &str, w: &mut Writer<'_, M>, cells: &[Cell]) -> Done<M> {
        if matches!(self.encoding, Encoding::Utf8) {
            return self.blob.put(w, cells, text.as_bytes());
        }
        let encoded = w.check(self.encoding.encode(text))?;
        self.blob.put(w, cells, &encoded)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode<'b, M: Mode>(&self, bytes: &'b [u8], offset: usize) -> Got<Cow<'b, str>, M> {
        let text = match self.encoding {
            Encoding::Utf8 => raw::utf8(bytes).map(Cow::Borrowed),
            other => other.decode(bytes),
        };
        let Some(text) = text else { return Err(M::fail(|| self.error(bytes, offset))) };
        match self.check(&text) {
            Ok(()) => Ok(text),
            Err(kind) => Err(M::fail(|| Error::new(kind, offset))),
        }
    }

    /// The error for `bytes`, which lie at `offset` and do not decode.
    #[cold]
    fn error(&self, bytes: &[u8], offset: usize) -> Error {
        let zero = &[0; 2][..self.blob.unit_len()];
        if matches!(self.blob.ending, Ending::Len(_, Some(0))) && bytes.holds(zero, zero.len()) {
            return Error::new(ErrorKind::ZeroInText, offset);
        }
        self.encoding.error(bytes, offset)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get<'de, M: Mode>(&self, r: &mut Reader<'de, M>, cells: &[Cell]) -> Got<Cow<'de, str>, M> {
        self.blob.get(
            r,
            cells,
            #[inline(always)]
            |bytes, offset| self.decode::<M>(bytes, offset),
            |text| Datum::Text((**text).into()),
        )
    }

    /// In a `bits` type: its source, and how many bytes one of what that counts is.
    fn streamed_source(&self) -> (crate::layout::Source, usize, Role) {
        match self.blob.ending {
            Ending::Count(source) => (source, self.blob.unit_len(), Role::Count),
            ending => (ending.source().expect("other text is not in a `bits` type"), 1, Role::Len),
        }
    }

    fn put_streamed<N: Node, M: Mode>(
        &self,
        text: &str,
        w: &mut Writer<'_, M>,
        cells: &[Cell],
    ) -> Done<M> {
        let (encoded, (source, unit, _)) =
            (w.check(self.encoding.encode(text))?, self.streamed_source());
        w.check(self.blob.bounds.check(encoded.len() as i128, Unit::Bytes))?;
        source.put(w, cells, (encoded.len() / unit) as i128)?;
        w.put_unaligned(&encoded.bytes(), N::ATTRS.order())
    }

    fn get_streamed<N: Node, M: Mode>(
        &self,
        r: &mut Reader<'_, M>,
        cells: &[Cell],
    ) -> Got<String, M> {
        let (start, (source, unit, role)) = (r.offset(), self.streamed_source());
        let len = source.get_len(r, cells, role)?.saturating_mul(unit);
        r.check(start, self.blob.bounds.check(len as i128, Unit::Bytes))?;
        let (offset, bytes) = (r.offset(), r.take_unaligned(len, N::ATTRS.order())?);
        let text = self.decode::<M>(&bytes, offset)?.into_owned();
        r.note(Role::Value, || Datum::Text(text.clone()));
        Ok(text)
    }
}

/// With no early exit, so that it vectorizes. Padded text is short.
#[cfg_attr(not(debug_assertions), inline(always))]
fn has_zero(text: &str) -> bool {
    let any = |bytes: &[u8]| bytes.iter().fold(false, |any, byte| any | (*byte == 0));
    // The last block overlaps the others, which spares a loop over what they leave.
    match text.as_bytes().last_chunk::<16>() {
        Some(last) => text
            .as_bytes()
            .as_chunks::<16>()
            .0
            .iter()
            .fold(any(last), |found, block| found | any(block)),
        None => any(text.as_bytes()),
    }
}

macro_rules! text {
    ($type:ty, $(borrowing $life:lifetime,)? $(fault $fault:literal,)? |$text:ident| $from:expr) => {
        impl<$($life,)? N: Node> Put<Own<N>> for $type {
            type Args<'x> = ();
            type Fallback = ();
            const INFO: Info = Text::of::<N>().info(true $(&& $fault.is_empty())?);
            const SIZE: Size = Text::of::<N>().blob.size();
            const FAULT: Fault = $(if !matches!(Text::of::<N>().encoding, Encoding::Utf8 | Encoding::Ascii) {
                Some($fault)
            } else)? {
                Text::of::<N>().blob.fault()
            };

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn put<M: Mode>(&self, w: &mut Writer<'_, M>, scope: &mut ScopeOf<'_, N>, _: NoArgs) -> Done<M> {
                let text = const { &Text::of::<N>() };
                w.check(text.check(self))?;
                if const { N::ATTRS.in_bits } {
                    text.put_streamed::<N, M>(self, w, scope.locals.cells)
                } else {
                    text.put(self, w, scope.locals.cells)
                }
            }

            fn shape(_: &mut Builder) -> Shape {
                let Text { blob, encoding, max_utf16 } = Text::of::<N>();
                blob.shape(Shape::Text { encoding, ending: blob.ending, bounds: blob.bounds, max_utf16 })
            }
        }

        impl<'de $(: $life, $life)?, N: Node> Get<'de, Own<N>> for $type {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn get<M: Mode>(r: &mut Reader<'de, M>, scope: &mut ScopeOf<'_, N>, _: NoArgs) -> Got<Self, M> {
                let text = const { &Text::of::<N>() };
                let $text = if const { N::ATTRS.in_bits } {
                    Cow::Owned(text.get_streamed::<N, M>(r, scope.locals.cells)?)
                } else {
                    text.get(r, scope.locals.cells)?
                };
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
        Cow::Owned(_) => unreachable!("text that cannot be borrowed does not compile"),
    }
);
