//! Finding the end of a run of bytes: encoded text, or a sequence of single bytes.

use crate::error::{ErrorKind, Unit};
#[cfg(feature = "alloc")]
use crate::layout::Shape;
use crate::layout::{Bounds, Ending, Int, Origin, Source, Terminator, Until};
use crate::wire::*;

/// The most bytes that the optimizer clears without a call.
const SHORT_FIELD: i128 = 256;

/// How a run of bytes, or a list, is delimited and bounded.
#[derive(Clone, Copy)]
pub struct Blob {
    pub ending: Ending,
    /// Bounds on its bytes.
    pub bounds: Bounds,
    /// How a code unit is stored.
    pub unit: Int,
    /// The region that its format puts around it, if it has no ending of its own.
    pub region: Option<Region>,
}

/// Bytes that can be written, perhaps without ever being in one place.
pub trait Data {
    fn len(&self) -> usize;
    fn put<M: Mode>(&self, w: &mut Writer<'_, M>) -> Done<M>;
    /// Fills `out`, which has its length.
    fn write(&self, out: &mut [u8]);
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
    fn write(&self, out: &mut [u8]) {
        crate::raw::copy_over(self, out);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn holds(&self, terminator: &[u8], unit: usize) -> bool {
        search::holds(self, terminator, unit)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn ends_with(&self, unit: &[u8]) -> bool {
        self.ends_with(unit)
    }
}

impl Ending {
    /// Whether the end is found without looking at the data.
    pub(super) const fn has_plain_source(&self) -> bool {
        matches!(self, Self::Len(_, None) | Self::Count(_))
    }

    /// The source that it starts with.
    pub(super) const fn source(&self) -> Option<Source> {
        match self {
            Self::Len(source, _) | Self::Count(source) => Some(*source),
            Self::Until(_) | Self::Last(_) => None,
        }
    }
}

/// What lists of any items share with runs of bytes.
impl Blob {
    pub const BYTE: Int = Int::unsigned(8);

    /// The blob of a list with `attrs`, in a format whose lists have `defaults`.
    pub const fn of_items(attrs: &Attrs, defaults: &Attrs) -> Self {
        Self {
            ending: attrs.ending(defaults),
            bounds: attrs.bounds().or(defaults.bounds()).capped(attrs.capacity),
            unit: Self::BYTE,
            region: attrs.default_region(defaults),
        }
    }

    pub const fn info(&self, takes: Takes) -> Info {
        let takes = takes.and(Takes::ENDIAN).and(Takes::BOUNDS).and(Takes::BIT_PREFIX);
        let lead = self.ending.source();
        let info = Info {
            lead,
            owns_len: matches!(self.ending, Ending::Len(..)),
            is_ordered: matches!(lead, Some(lead) if lead.is_ordered()),
            ..Info::taking(takes.and(Takes::COUNT).and(Takes::UNTIL))
        };
        match self.region {
            Some(region) => region.info(info),
            None => info,
        }
    }

    /// `unit` is the size of an item or code unit, if that is fixed.
    const fn inner_size(&self, unit: Option<usize>) -> Size {
        match (self.ending, unit) {
            (Ending::Len(len, _), _) => len.size().then(len.measured(Size::UNKNOWN)),
            (Ending::Count(Source { origin: Origin::Const(count), .. }), Some(unit)) => {
                Size::bytes(unit).times(count as usize)
            }
            (Ending::Count(count), _) => count.size().then(Size::UNKNOWN),
            (Ending::Until(until), _) => until.size(),
            (Ending::Last(_), _) => Size::UNKNOWN,
        }
    }

    pub const fn size_with(&self, unit: Option<usize>) -> Size {
        match self.region {
            Some(region) => region.size(self.inner_size(unit)),
            None => self.inner_size(unit),
        }
    }

    /// `terminator` is how that is stored.
    pub const fn fault_with(&self, terminator: Int) -> Fault {
        let own = match self.ending {
            Ending::Until(until) => until.fault(terminator),
            Ending::Len(_, Some(pad)) if !self.unit.holds(pad) => {
                Some("this `pad` does not fit one byte or code unit")
            }
            Ending::Len(Source { origin: Origin::Const(..0), .. }, _)
            | Ending::Count(Source { origin: Origin::Const(..0), .. }) => {
                Some("a length or count cannot be negative")
            }
            Ending::Len(source, _) | Ending::Count(source) => source.fault(),
            Ending::Last(_) => None,
        };
        match self.region {
            Some(region) => or(own, region.fault(self.inner_size(None))),
            None => own,
        }
    }

    #[cfg(feature = "alloc")]
    pub fn shape(&self, inner: Shape) -> Shape {
        match self.region {
            Some(region) => region.shape(inner),
            None => inner,
        }
    }

    /// Runs `write` inside the region, if there is one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_within<M: Mode>(
        &self,
        w: &mut Writer<'_, M>,
        cells: &[Cell],
        write: impl FnOnce(&mut Writer<'_, M>) -> Done<M>,
    ) -> Done<M> {
        let open = match &self.region {
            Some(region) => Some((region, region.open_write(w)?)),
            None => None,
        };
        write(w)?;
        match open {
            Some((region, open)) => region.close_write(w, cells, &open),
            None => Ok(()),
        }
    }
}

impl Blob {
    /// Like [`of_items`](Self::of_items), for bytes.
    pub const fn of_bytes(attrs: &Attrs, defaults: &Attrs) -> Self {
        Self { ending: attrs.byte_ending(defaults), ..Self::of_items(attrs, defaults) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const fn unit_len(&self) -> usize {
        self.unit.bits as usize / 8
    }

    pub const fn size(&self) -> Size {
        self.size_with(Some(self.unit_len()))
    }

    pub const fn fault(&self) -> Fault {
        let len = match self.ending {
            Ending::Until(Until { terminator: Terminator::Bytes(bytes), .. }) => bytes.len(),
            Ending::Until(Until { within: Some(len), .. }) => len,
            Ending::Len(Source { origin: Origin::Const(len), .. }, _) => len as usize,
            _ => 0,
        };
        or(
            self.fault_with(self.unit),
            fault_if(len % self.unit_len() != 0, "UTF-16 needs an even number of bytes here"),
        )
    }

    /// The bytes of the terminator or of one unit of padding, in `buffer` if need be.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn marker<'b>(&self, buffer: &'b mut [u8; 16]) -> &'b [u8] {
        match self.ending {
            Ending::Until(Until { terminator: Terminator::Bytes(bytes), .. }) => bytes,
            Ending::Until(Until { terminator: Terminator::Unit(unit), .. })
            | Ending::Len(_, Some(unit)) => {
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
        cells: &[Cell],
        data: &(impl Data + ?Sized),
    ) -> Done<M> {
        self.put_within(
            w,
            cells,
            #[inline(always)]
            |w| self.put_ended(w, cells, data),
        )
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_ended<M: Mode>(
        &self,
        w: &mut Writer<'_, M>,
        cells: &[Cell],
        data: &(impl Data + ?Sized),
    ) -> Done<M> {
        let (len, buffer) = (data.len(), &mut [0; 16]);
        let marker = self.marker(buffer);
        w.check(self.bounds.check(len as i128, Unit::Bytes))?;
        let too_long = |max: usize| ErrorKind::AboveMax {
            found: len as i128,
            max: max as i128,
            unit: Unit::Bytes,
        };
        let mut unused = 0;
        match self.ending {
            Ending::Len(Source { origin: Origin::Const(max), .. }, Some(_)) => {
                let Some(left) = (max as usize).checked_sub(len) else {
                    return Err(w.fail(too_long(max as usize)));
                };
                if data.ends_with(marker) {
                    return Err(w.fail(ErrorKind::EndsInPad));
                }
                // A few stores of zeros, for all of the field, cost less than a call for what is left.
                if max <= SHORT_FIELD && marker.iter().all(|byte| *byte == 0) {
                    return w.put_filled(
                        max as usize,
                        #[inline(always)]
                        |field| data.write(&mut field[..len]),
                    );
                }
                unused = left;
            }
            Ending::Len(source, _) => source.put(w, cells, len as i128)?,
            Ending::Count(source) => source.put(w, cells, (len / self.unit_len()) as i128)?,
            Ending::Until(_) if data.holds(marker, self.unit_len()) => {
                return Err(w.fail(ErrorKind::HoldsTerminator));
            }
            Ending::Until(Until { within: Some(max), .. }) if len == max => return data.put(w),
            Ending::Until(Until { within: Some(max), .. }) => {
                match max.checked_sub(len + marker.len()) {
                    Some(left) => unused = left,
                    None => {
                        return Err(w.fail(too_long(if len > max {
                            max
                        } else {
                            max.saturating_sub(marker.len())
                        })));
                    }
                }
            }
            Ending::Until(_) | Ending::Last(_) => {}
        }
        data.put(w)?;
        match &self.ending {
            Ending::Len(_, Some(0)) => w.put_filled(unused, |_| {}),
            Ending::Len(_, Some(_)) => w.put_filled(unused, |padding| {
                padding
                    .chunks_exact_mut(marker.len())
                    .for_each(|unit| unit.copy_from_slice(marker));
            }),
            Ending::Len(source, None) => source.end_region(w),
            Ending::Until(until) => {
                until.put(w, marker)?;
                w.put_filled(unused, |_| {})
            }
            _ => Ok(()),
        }
    }

    /// Takes the data and what ends it. `convert` makes a value of the data and its offset, and
    /// `show` tells the recorder of that.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn get<'de, T, M: Mode>(
        &self,
        r: &mut Reader<'de, M>,
        cells: &[Cell],
        convert: impl FnOnce(&'de [u8], usize) -> Got<T, M>,
        show: impl FnOnce(&T) -> Datum,
    ) -> Got<T, M> {
        let open = match &self.region {
            Some(region) => Some((region, region.open_read(r, cells)?)),
            None => None,
        };
        let (bytes, offset) = self.take(r, cells)?;
        let value = convert(bytes, offset)?;
        if r.is_watched() {
            self.note(r, offset + bytes.len(), show(&value));
        }
        if let Some((region, outside)) = open {
            region.close_read(r, outside)?;
        }
        Ok(value)
    }

    /// Returns the data, and its offset.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn take<'de, M: Mode>(
        &self,
        r: &mut Reader<'de, M>,
        cells: &[Cell],
    ) -> Got<(&'de [u8], usize), M> {
        let (start, buffer) = (r.offset(), &mut [0; 16]);
        let marker = self.marker(buffer);
        let (len, trailer) = match &self.ending {
            Ending::Len(source, None) => (source.get_len(r, cells, Role::Len)?, 0),
            Ending::Len(source, Some(_)) => {
                let len = source.get_len(r, cells, Role::Len)?;
                let Some(bytes) = r.rest().get(..len) else { return Err(r.short_of(len)) };
                let padding = search::padding(bytes, marker);
                (len - padding, padding)
            }
            Ending::Count(source) => {
                (source.get_len(r, cells, Role::Count)?.saturating_mul(self.unit_len()), 0)
            }
            Ending::Until(until) => match search::find(r.rest(), marker, self.unit_len()) {
                Some(len) if until.within.is_some() => (len, r.rest().len() - len),
                Some(len) => (len, marker.len()),
                None if until.or_end || until.within.is_some() => (r.rest().len(), 0),
                None => {
                    // Waiting for a terminator is no use once the data is too long.
                    let least = r.rest().len().saturating_sub(marker.len() - 1);
                    r.check(start, self.bounds.check_max(least as i128, Unit::Bytes))?;
                    return Err(r.short_of(r.rest().len() + 1));
                }
            },
            Ending::Last(_) => unreachable!("text and bytes take no closure"),
        };
        r.check(start, self.bounds.check(len as i128, Unit::Bytes))?;
        let offset = r.offset();
        let bytes = &r.take(len + trailer)?[..len];
        if let (Ending::Until(until), 1..) = (&self.ending, trailer) {
            until.check_taken(r, offset + len)?;
        }
        Ok((bytes, offset))
    }

    /// Tells the recorder about the data up to `end`, and about what ended it.
    #[cold]
    fn note<M: Mode>(&self, r: &mut Reader<'_, M>, end: usize, value: Datum) {
        let trailer = r.offset() - end;
        let terminator = if let Ending::Until(_) = self.ending {
            self.marker(&mut [0; 16]).len().min(trailer)
        } else {
            0
        };
        r.note_back(trailer, Role::Value, || value);
        if terminator > 0 {
            r.note_back(trailer - terminator, Role::Terminator, || Datum::Bytes);
        }
        if trailer > terminator {
            r.note(Role::Padding, || Datum::Bytes);
        }
    }

    /// Reads plain bytes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn get_bytes<'de, M: Mode>(
        &self,
        r: &mut Reader<'de, M>,
        cells: &[Cell],
    ) -> Got<&'de [u8], M> {
        self.get(r, cells, |bytes, _| Ok(bytes), |_| Datum::Bytes)
    }
}
