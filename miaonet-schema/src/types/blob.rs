//! Finding the end of a run of bytes: encoded text, or a sequence of single bytes.

use crate::layout::{Bounds, Endian, Ending, Int, Origin, Source, Until};
use crate::wire::*;
use crate::{ErrorKind, Role, Unit};
use alloc::string::String;
use memchr::memmem;

#[derive(Clone, Copy)]
pub struct Blob {
    pub ending: Ending,
    /// Bounds on its bytes.
    pub bounds: Bounds,
    /// How a code unit is stored.
    pub unit: Int,
    pub default_region: Option<Frame>,
}

/// Bytes that can be written, perhaps without ever being in one place.
pub trait Data {
    fn len(&self) -> usize;
    fn put<M: Mode>(&self, w: &mut Writer<'_, M>) -> Done<M>;
    /// Whether a terminator after the data would be found before the end of it.
    fn holds(&self, terminator: &[u8], unit: usize) -> bool;
    fn ends_with(&self, unit: &[u8]) -> bool;
}

impl Data for [u8] {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn len(&self) -> usize {
        self.len()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put<M: Mode>(&self, w: &mut Writer<'_, M>) -> Done<M> {
        w.put(self)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn holds(&self, terminator: &[u8], unit: usize) -> bool {
        // A match may also start in the data and end in the terminator.
        let straddles =
            |(head, tail): (&[u8], &[u8])| self.ends_with(head) && terminator.starts_with(tail);
        find(self, terminator, unit).is_some()
            || (unit..terminator.len()).step_by(unit).any(|at| straddles(terminator.split_at(at)))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn ends_with(&self, unit: &[u8]) -> bool {
        self.ends_with(unit)
    }
}

/// The first match of `needle` at a multiple of `unit`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn find(bytes: &[u8], needle: &[u8], unit: usize) -> Option<usize> {
    match (needle, unit) {
        (&[byte], 1) => find_byte(bytes, byte),
        (&[first, second], 2) => find_pair(bytes.as_chunks().0, [first, second]).map(|at| 2 * at),
        (&[first, ..], _) if needle.len() <= 4 => {
            let mut from = 0;
            loop {
                let at = from + find_byte(&bytes[from..], first)?;
                if at.is_multiple_of(unit) && bytes[at..].starts_with(needle) {
                    return Some(at);
                }
                from = at + 1;
            }
        }
        (_, 1) => memmem::find(bytes, needle),
        _ => (0..bytes.len()).step_by(unit).find(|at| bytes[*at..].starts_with(needle)),
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn find_byte(bytes: &[u8], byte: u8) -> Option<usize> {
    memchr::memchr(byte, bytes)
}

#[inline]
fn find_pair(pairs: &[[u8; 2]], wanted: [u8; 2]) -> Option<usize> {
    /// Testing a block with no early exit lets the loop vectorize.
    const BLOCK: usize = 16;

    let holds_it =
        |block: &[[u8; 2]; BLOCK]| block.iter().fold(false, |any, pair| any | (*pair == wanted));
    let skipped = BLOCK * pairs.as_chunks().0.iter().take_while(|block| !holds_it(block)).count();
    pairs[skipped..].iter().position(|pair| *pair == wanted).map(|at| skipped + at)
}

impl Ending {
    /// `unit` is the size of an item or code unit, if that is fixed.
    pub(super) const fn size(&self, unit: Option<usize>) -> Size {
        match (self, unit) {
            (Self::Len(len, _), _) => len.size_with(Size::UNKNOWN),
            (Self::Count(Source { origin: Origin::Const(count), .. }), Some(unit)) => {
                Size::bytes(unit).times(*count as usize)
            }
            (Self::Count(count), _) => count.size().then(Size::UNKNOWN),
            (Self::Until(Until::Bytes(bytes)), _) => Size::at_least(bytes.len()),
            (Self::Until(Until::Unit(_)), _) => Size::at_least(1),
        }
    }

    /// Whether the end is found without looking at the data.
    pub(super) const fn has_plain_source(&self) -> bool {
        matches!(self, Self::Len(_, None) | Self::Count(_))
    }

    const fn info(&self, takes: Takes) -> Info {
        let takes = takes.and(Takes::ENDIAN).and(Takes::BOUNDS).and(Takes::BIT_PREFIX);
        let takes = takes.and(Takes::COUNT).and(Takes::UNTIL);
        let lead = match self {
            Self::Len(source, _) | Self::Count(source) => Some(*source),
            Self::Until(_) => None,
        };
        let takes = takes
            .and_if(matches!(self, Self::Len(..)), Takes::LEN)
            .and_if(matches!(lead, Some(lead) if lead.is_ordered()), Takes::ORDERED);
        Info { lead, ..Info::taking(takes) }
    }

    /// `unit` is how a terminator is stored, and `pad_unit` how padding is.
    pub(super) const fn fault(&self, unit: Int, pad_unit: Int) -> Fault {
        match self {
            Self::Until(Until::Unit(value)) if !unit.holds(*value) => Some(
                "this `until` does not fit one code unit or item: write it as bytes, as in `until = b\"\\r\\n\"`",
            ),
            Self::Until(Until::Bytes([])) => Some("`until` needs at least one byte"),
            Self::Len(_, Some(pad)) if !pad_unit.holds(*pad) => {
                Some("this `pad` does not fit one byte or code unit")
            }
            Self::Len(Source { origin: Origin::Const(..0), .. }, _)
            | Self::Count(Source { origin: Origin::Const(..0), .. }) => {
                Some("a length or count cannot be negative")
            }
            Self::Len(source, _) | Self::Count(source) => source.fault(),
            _ => None,
        }
    }
}

impl Blob {
    pub const BYTE: Int = Int::unsigned(8);

    pub const fn utf16_unit(endian: Endian) -> Int {
        Int::unsigned(16).ordered(endian)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    const fn unit_len(&self) -> usize {
        self.unit.bits as usize / 8
    }

    pub const fn info(&self, takes: Takes) -> Info {
        Info { default_region: self.default_region, ..self.ending.info(takes) }
    }

    pub const fn size(&self) -> Size {
        self.ending.size(Some(self.unit_len()))
    }

    pub const fn fault(&self) -> Fault {
        let odd = match self.ending {
            Ending::Until(Until::Bytes(bytes)) => bytes.len(),
            Ending::Len(Source { origin: Origin::Const(len), .. }, _) => len as usize,
            _ => 0,
        } % self.unit_len();
        let fault = self.ending.fault(self.unit, self.unit);
        or(fault, if odd == 0 { None } else { Some("UTF-16 needs an even number of bytes here") })
    }

    /// The bytes of the terminator or of one unit of padding, in `buffer` if need be.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn marker<'b>(&self, buffer: &'b mut [u8; 16]) -> &'b [u8] {
        match self.ending {
            Ending::Until(Until::Bytes(bytes)) => bytes,
            Ending::Until(Until::Unit(unit)) | Ending::Len(_, Some(unit)) => {
                *buffer = self.unit.fixed_bytes(unit);
                &buffer[..self.unit_len()]
            }
            _ => &[],
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn put<M: Mode>(
        &self,
        w: &mut Writer<'_, M>,
        slots: &[Slot],
        data: &(impl Data + ?Sized),
    ) -> Done<M> {
        let (len, buffer) = (data.len(), &mut [0; 16]);
        let marker = self.marker(buffer);
        w.check(self.bounds.check(len as i128, Unit::Bytes))?;
        let mut unused = 0;
        match &self.ending {
            Ending::Len(Source { origin: Origin::Const(max), .. }, Some(_)) => {
                let (found, max) = (len as i128, *max);
                if found > max {
                    return Err(w.fail(ErrorKind::AboveMax { found, max, unit: Unit::Bytes }));
                }
                if data.ends_with(marker) {
                    return Err(w.fail(ErrorKind::EndsInPad));
                }
                unused = max as usize - len;
            }
            Ending::Len(source, _) => source.put(w, slots, len as i128)?,
            Ending::Count(source) => source.put(w, slots, (len / self.unit_len()) as i128)?,
            Ending::Until(_) if data.holds(marker, self.unit_len()) => {
                return Err(w.fail(ErrorKind::HoldsTerminator));
            }
            Ending::Until(_) => {}
        }
        data.put(w)?;
        match self.ending {
            Ending::Len(_, Some(0)) => w.put_filled(unused, |_| {}),
            Ending::Len(_, Some(_)) => w.put_filled(unused, |padding| {
                padding
                    .chunks_exact_mut(marker.len())
                    .for_each(|unit| unit.copy_from_slice(marker));
            }),
            Ending::Len(Source { origin: Origin::Rest, .. }, _) => w.seal(),
            Ending::Until(_) => w.put_fixed(marker),
            _ => Ok(()),
        }
    }

    /// Takes the data and what ends it. Returns the data, and its offset.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn get<'de, M: Mode>(
        &self,
        r: &mut Reader<'de, M>,
        slots: &[Slot],
    ) -> Got<(&'de [u8], usize), M> {
        let (start, buffer) = (r.offset(), &mut [0; 16]);
        let marker = self.marker(buffer);
        let (len, trailer) = match &self.ending {
            Ending::Len(source, None) => (source.get_len(r, slots, Role::Len)?, 0),
            Ending::Len(source, Some(_)) => {
                let len = source.get_len(r, slots, Role::Len)?;
                let Some(bytes) = r.rest().get(..len) else { return Err(r.short_of(len)) };
                let padding = marker.len()
                    * bytes.rchunks_exact(marker.len()).take_while(|unit| *unit == marker).count();
                (len - padding, padding)
            }
            Ending::Count(source) => {
                (source.get_len(r, slots, Role::Count)?.saturating_mul(self.unit_len()), 0)
            }
            Ending::Until(_) => match find(r.rest(), marker, self.unit_len()) {
                Some(len) => (len, marker.len()),
                None => {
                    // Waiting for a terminator is no use once the data is too long.
                    let least = r.rest().len().saturating_sub(marker.len() - 1);
                    r.check(start, self.bounds.check_max(least as i128, Unit::Bytes))?;
                    return Err(r.short_of(r.rest().len() + 1));
                }
            },
        };
        r.check(start, self.bounds.check(len as i128, Unit::Bytes))?;
        let offset = r.offset();
        Ok((&r.take(len + trailer)?[..len], offset))
    }

    /// Tells the recorder about the data that [`get`](Self::get) returned, and about what ended it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn note<M: Mode>(&self, r: &mut Reader<'_, M>, end: usize, value: impl FnOnce() -> String) {
        if r.is_watched() {
            let trailer = r.offset() - end;
            r.note_back(trailer, Role::Value, value);
            if trailer > 0 {
                let is_terminator = matches!(self.ending, Ending::Until(_));
                r.note(if is_terminator { Role::Terminator } else { Role::Padding }, String::new);
            }
        }
    }

    /// Reads plain bytes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn get_bytes<'de, M: Mode>(
        &self,
        r: &mut Reader<'de, M>,
        slots: &[Slot],
    ) -> Got<&'de [u8], M> {
        let (bytes, offset) = self.get(r, slots)?;
        self.note(r, offset + bytes.len(), String::new);
        Ok(bytes)
    }

    /// The blob of a sequence of bytes with `attrs`, in a format whose lists have `defaults`.
    pub const fn of_bytes(attrs: &Attrs, defaults: &Attrs) -> Self {
        Self {
            ending: attrs.ending(defaults),
            bounds: attrs.bounds.or(defaults.bounds),
            unit: Self::BYTE,
            default_region: attrs.default_region(defaults),
        }
    }
}
