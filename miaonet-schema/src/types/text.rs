//! How text is stored, and `&str`.

use super::blob::{Blob, Data};
use super::encoding::utf16_len;
use crate::error::{Error, ErrorKind, Unit};
#[cfg(feature = "alloc")]
use crate::layout::{Builder, Shape};
use crate::layout::{Encoding, Ending, Int, Source};
use crate::wire::format::Format;
use crate::wire::*;
use core::ops::Deref;

/// How some text is stored.
pub struct Text {
    pub blob: Blob,
    pub encoding: Encoding,
    max_utf16: Option<i128>,
}

impl Text {
    pub const fn of<N: Node>() -> Self {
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

    pub const fn info(&self, is_owned: bool) -> Info {
        let is_counted = self.blob.ending.has_plain_source() && !self.blob.size().sees_end();
        self.blob.info(
            Takes::ENCODING.and(Takes::MAX_UTF16).and_if(is_owned && is_counted, Takes::IN_BITS),
        )
    }

    /// What both directions check, beyond the bytes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn check(&self, text: &str) -> Result<(), ErrorKind> {
        // No character has more UTF-16 units than UTF-8 bytes.
        if let Some(max) = self.max_utf16
            && text.len() as i128 > max
            && let found = utf16_len(text) as i128
            && found > max
        {
            return Err(ErrorKind::AboveMax { found, max, unit: Unit::Utf16 });
        }
        // What follows a zero there is most likely stale memory, and not text.
        if matches!(self.blob.ending, Ending::Len(_, Some(0)))
            && crate::raw::has_zero(text.as_bytes())
        {
            return Err(ErrorKind::ZeroInText);
        }
        Ok(())
    }

    /// What is wrong with it on a type that cannot transcode, and so has this `complaint`.
    pub const fn plain_fault(&self, complaint: &'static str) -> Fault {
        if self.encoding.is_plain() { self.blob.fault() } else { Some(complaint) }
    }

    #[cfg(feature = "alloc")]
    pub fn shape(self) -> Shape {
        let Self { blob, encoding, max_utf16 } = self;
        blob.shape(Shape::Text { encoding, ending: blob.ending, bounds: blob.bounds, max_utf16 })
    }

    /// Writes `text`, in an encoding that is plain.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn put_plain<N: Node, M: Mode>(
        &self,
        text: &str,
        w: &mut Writer<'_, M>,
        cells: &[Cell],
    ) -> Done<M> {
        w.check(self.check(text))?;
        let bytes = w.check(self.encoding.encode_plain(text))?;
        if const { N::ATTRS.in_bits } {
            self.put_streamed::<N, M>(bytes, w, cells)
        } else {
            self.blob.put(w, cells, bytes)
        }
    }

    /// Checks the `text` that `bytes`, which lie at `offset`, have decoded to.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn checked<T: Deref<Target = str>, M: Mode>(
        &self,
        text: Option<T>,
        bytes: &[u8],
        offset: usize,
    ) -> Got<T, M> {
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
    pub fn get<'de, T: Deref<Target = str>, M: Mode>(
        &self,
        r: &mut Reader<'de, M>,
        cells: &[Cell],
        decode: impl FnOnce(Encoding, &'de [u8]) -> Option<T>,
    ) -> Got<T, M> {
        self.blob.get(
            r,
            cells,
            #[inline(always)]
            |bytes, offset| self.checked::<T, M>(decode(self.encoding, bytes), bytes, offset),
            |text| Datum::text(text),
        )
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn get_plain<'de, M: Mode>(
        &self,
        r: &mut Reader<'de, M>,
        cells: &[Cell],
    ) -> Got<&'de str, M> {
        self.get(
            r,
            cells,
            #[inline(always)]
            |encoding, bytes| encoding.decode_plain(bytes),
        )
    }

    /// In a `bits` type: its source, and how many bytes one of what that counts is.
    fn streamed_source(&self) -> (Source, usize, Role) {
        match self.blob.ending {
            Ending::Count(source) => (source, self.blob.unit_len(), Role::Count),
            ending => (ending.source().expect("other text is not in a `bits` type"), 1, Role::Len),
        }
    }

    pub fn put_streamed<N: Node, M: Mode>(
        &self,
        bytes: &[u8],
        w: &mut Writer<'_, M>,
        cells: &[Cell],
    ) -> Done<M> {
        let (source, unit, _) = self.streamed_source();
        w.check(self.blob.bounds.check(bytes.len() as i128, Unit::Bytes))?;
        source.put(w, cells, (bytes.len() / unit) as i128)?;
        w.put_unaligned(bytes, N::ATTRS.order())
    }

    /// In a `bits` type: gathers the bytes in a `B`, for `decode`.
    pub fn get_streamed<
        N: Node,
        B: FromIterator<u8> + Deref<Target = [u8]>,
        T: Deref<Target = str>,
        M: Mode,
    >(
        &self,
        r: &mut Reader<'_, M>,
        cells: &[Cell],
        decode: impl FnOnce(&[u8]) -> Option<T>,
    ) -> Got<T, M> {
        let (start, (source, unit, role)) = (r.offset(), self.streamed_source());
        let len = source.get_len(r, cells, role)?.saturating_mul(unit);
        r.check(start, self.blob.bounds.check(len as i128, Unit::Bytes))?;
        let (offset, bytes): (_, B) =
            (r.offset(), r.take_unaligned(len, N::ATTRS.order())?.collect());
        let text = self.checked::<T, M>(decode(&bytes), &bytes, offset)?;
        r.note(Role::Value, || Datum::text(&text));
        Ok(text)
    }
}

impl<N: Node> Put<Own<N>> for &str {
    type Args<'x> = ();
    type Fallback = ();
    const INFO: Info = Text::of::<N>().info(false);
    const SIZE: Size = Text::of::<N>().blob.size();
    const FAULT: Fault = Text::of::<N>().plain_fault(
        "a `&str` can borrow only UTF-8 or ASCII: use `Cow<str>` or `String` for this encoding",
    );

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put<M: Mode>(
        &self,
        w: &mut Writer<'_, M>,
        scope: &mut ScopeOf<'_, N>,
        _: NoArgs,
    ) -> Done<M> {
        const { &Text::of::<N>() }.put_plain::<N, M>(self, w, scope.locals.cells)
    }

    #[cfg(feature = "alloc")]
    fn shape(_: &mut Builder) -> Shape {
        Text::of::<N>().shape()
    }
}

impl<'de: 'a, 'a, N: Node> Get<'de, Own<N>> for &'a str {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get<M: Mode>(r: &mut Reader<'de, M>, scope: &mut ScopeOf<'_, N>, _: NoArgs) -> Got<Self, M> {
        const { &Text::of::<N>() }.get_plain(r, scope.locals.cells)
    }
}
