//! Finding the end of a list of items, for sequences, sets and maps alike.

use super::blob::Blob;
use crate::layout::{Bounds, Ending, Int, Until};
use crate::wire::*;
use crate::{ErrorKind, Format, Role, Unit};
use alloc::string::String;
use alloc::vec::Vec;
use core::marker::PhantomData;

/// What a list's items are like.
pub trait Items {
    /// The attributes of the list itself.
    type Node: Node;
    const TAKES: Takes;
    const SIZE: Size;
    const FAULT: Fault;
    /// How an item is stored, if it is just an integer.
    const INTEGER: Option<Int>;
    /// The size of an item in memory.
    const MEMORY: usize;
}

pub struct List<I>(PhantomData<I>);

impl<I: Items> List<I> {
    const BLOB: Blob = Blob::of_bytes(&I::Node::ATTRS, <I::Node as Node>::Format::DEFAULTS.list);
    pub const ENDING: &'static Ending = &Self::BLOB.ending;
    pub const BOUNDS: &'static Bounds = &Self::BLOB.bounds;
    pub const INFO: Info = Self::BLOB.info(I::TAKES.through_container());

    const IS_DERIVED: bool = I::TAKES.has(Takes::DERIVED);
    const IS_BLOATED: bool = is_bloated(I::MEMORY, I::SIZE.min_len());
    const MAX_MEMORY: usize = <I::Node as Node>::Format::DEFAULTS.max_memory;
    const IN_BITS: bool = I::SIZE.min_bits % 8 != 0;

    const TERMINATOR: Int = match I::INTEGER {
        Some(int) => int,
        None => Blob::BYTE,
    };

    /// The region of a list that ends with its `len`.
    const REGION: &'static Option<Frame> = &match *Self::ENDING {
        Ending::Len(len, pad) => Some(Frame { pad, ..Frame::new(len) }),
        _ => None,
    };

    pub const FAULT: Fault = or(
        or(I::FAULT, Self::ENDING.fault(Self::TERMINATOR, Blob::BYTE)),
        if I::SIZE.fixed && I::SIZE.min_bits == 0 {
            Some(
                "these items take no bytes, so a peer could claim any number of them: store the count as a number instead",
            )
        } else if I::SIZE.open {
            Some(
                "an item that runs to the end would swallow the next: give it a length, with `item(len = …)`",
            )
        } else if Self::IN_BITS
            && matches!(Self::ENDING, Ending::Until(_) | Ending::Len(_, Some(_)))
        {
            Some(
                "items narrower than a byte cannot end with `until` or `pad`: use `count` or `len`",
            )
        } else {
            None
        },
    );

    /// Writes all of a list but its items, which the caller writes between `begin` and `end`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn open_write<M: Mode>(
        w: &mut Writer<'_, M>,
        slots: &[Slot],
        count: usize,
    ) -> Got<Writing<I>, M> {
        w.check(Self::BOUNDS.check(count as i128, Unit::Items))?;
        if Self::IS_DERIVED {
            w.descend(I::MEMORY)?;
        }
        if let Ending::Count(source) = Self::ENDING {
            source.put(w, slots, count as i128)?;
        }
        let region = match Self::REGION {
            Some(region) => Some((region.reserve(w)?, region.open_write(w))),
            None => None,
        };
        if Self::IN_BITS {
            w.start_run();
        }
        Ok(Writing { region, item: None, suspects: Vec::new(), items: PhantomData })
    }

    /// Reads all of a list but its items, which the caller reads while there are `more`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn open_read<'de, M: Mode>(
        r: &mut Reader<'de, M>,
        slots: &[Slot],
    ) -> Got<Reading<'de, I>, M> {
        let start = r.offset();
        if Self::IS_DERIVED {
            r.descend(I::MEMORY)?;
        }
        let mut list =
            Reading { start, index: 0, count: 0, padding: 0, region: None, items: PhantomData };
        if let Ending::Count(source) = Self::ENDING {
            list.count = source.get_len(r, slots, Role::Count)?;
            r.check(start, Self::BOUNDS.check(list.count as i128, Unit::Items))?;
            r.expect(list.least_len())?;
        }
        if let Some(region) = Self::REGION {
            let len = region.get_len(r, slots)?;
            list.region = Some(region.open_read(r, len)?);
            if let Some(pad) = region.pad {
                list.padding = r.rest().iter().rev().take_while(|byte| **byte == pad as u8).count();
            }
        }
        if Self::IN_BITS {
            r.start_run();
        }
        Ok(list)
    }

    /// The terminator's bytes, in `buffer` if need be.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn terminator(buffer: &mut [u8; 32]) -> Result<&[u8], ErrorKind> {
        let (int, value) = match *Self::ENDING {
            Ending::Until(Until::Bytes(bytes)) => return Ok(bytes),
            Ending::Until(Until::Unit(value)) => (Self::TERMINATOR, value),
            _ => return Ok(&[]),
        };
        let len = if int.is_fixed() {
            buffer[..16].copy_from_slice(&int.fixed_bytes(value));
            int.size().min_len()
        } else {
            int.variable_bytes(value, buffer)?
        };
        Ok(&buffer[..len])
    }

    /// What both directions check after an item that lies from `start` to `end`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn check_item(limits: &mut Limits, start: usize, end: usize) -> Result<(), ErrorKind> {
        if I::SIZE.min_bits == 0 && start == end {
            return Err(ErrorKind::EmptyItem);
        }
        if Self::IS_BLOATED { limits.charge(I::MEMORY, end, Self::MAX_MEMORY) } else { Ok(()) }
    }
}

pub struct Writing<I> {
    region: Option<(Hole, OpenWrite)>,
    /// The mark of the latest item.
    item: Option<usize>,
    /// The marks of items too short to tell from the terminator without what follows them.
    suspects: Vec<usize>,
    items: PhantomData<I>,
}

impl<I: Items> Writing<I> {
    /// Starts an item, and returns its position.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn begin<M: Mode>(&mut self, w: &Writer<'_, M>) -> usize {
        self.item = Some(w.mark());
        w.position()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn end<M: Mode>(&mut self, w: &mut Writer<'_, M>, start: usize) -> Done<M> {
        let end = w.position();
        let outcome = List::<I>::check_item(&mut w.limits, start, end);
        w.check(outcome)?;
        if let (Ending::Until(_), Some(mark)) = (List::<I>::ENDING, self.item) {
            let buffer = &mut [0; 32];
            let terminator = w.check(List::<I>::terminator(buffer))?;
            let bytes = w.first_bytes(mark, terminator.len())?;
            if bytes == terminator {
                return Err(w.fail_at(start, ErrorKind::HoldsTerminator));
            }
            if terminator.len() > I::SIZE.min_len().max(1) && terminator.starts_with(bytes) {
                self.suspects.push(mark);
            }
        }
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn close<M: Mode>(self, w: &mut Writer<'_, M>, slots: &[Slot]) -> Done<M> {
        if List::<I>::IN_BITS && w.partial_bits() != 0 {
            return Err(w.fail(ErrorKind::PartialByte));
        }
        if let Ending::Until(_) = List::<I>::ENDING {
            let buffer = &mut [0; 32];
            let terminator = w.check(List::<I>::terminator(buffer))?;
            w.put_fixed(terminator)?;
            for mark in self.suspects {
                if w.first_bytes(mark, terminator.len())? == terminator {
                    return Err(w.fail(ErrorKind::HoldsTerminator));
                }
            }
        }
        if let (Some(region), Some((hole, open))) = (List::<I>::REGION, self.region) {
            if let (Some(pad), Some(last)) = (region.pad, self.item)
                && w.since(last)?.iter().all(|byte| *byte == pad as u8)
            {
                return Err(w.fail(ErrorKind::EndsInPad));
            }
            region.close_write(w, slots, hole, open, 0)?;
        }
        if List::<I>::IS_DERIVED {
            w.limits.ascend();
        }
        Ok(())
    }
}

pub struct Reading<'de, I> {
    start: usize,
    /// How many items have been read.
    pub index: usize,
    /// How many there are, if the list ends with its count.
    count: usize,
    /// How many bytes at the end of the region could be padding.
    padding: usize,
    region: Option<OpenRead<'de>>,
    items: PhantomData<I>,
}

impl<'de, I: Items> Reading<'de, I> {
    /// The fewest bytes that the counted items still to come can take.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn least_len(&self) -> usize {
        let left = self.count - self.index;
        if List::<I>::IN_BITS {
            left.saturating_mul(I::SIZE.min_bits) / 8
        } else {
            left.saturating_mul(I::SIZE.min_len().max(1))
        }
    }

    /// The number of items, if it can be known before they are read. `count_in` counts those that
    /// fill a region.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn known_count<M: Mode>(
        &self,
        r: &Reader<'de, M>,
        count_in: impl FnOnce(&[u8]) -> Option<usize>,
    ) -> Option<usize> {
        match List::<I>::ENDING {
            Ending::Count(_) => Some(self.count).filter(|_| self.least_len() <= r.rest().len()),
            Ending::Len(_, None) => count_in(r.rest())
                .filter(|count| List::<I>::BOUNDS.check_max(*count as i128, Unit::Items).is_ok()),
            _ => None,
        }
    }

    /// How many items to reserve room for.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn capacity<M: Mode>(&self, r: &mut Reader<'de, M>) -> usize {
        let fixed_count =
            |bytes: &[u8]| I::SIZE.fixed.then(|| bytes.len() * 8 / I::SIZE.min_bits.max(1));
        let Some(count) = self.known_count(r, fixed_count) else { return 0 };
        let claim = count.saturating_mul(I::SIZE.min_len().max(1)).min(r.unclaimed);
        r.unclaimed -= claim;
        reservation(count, I::MEMORY, claim)
    }

    /// Whether another item follows. If so, the caller reads it and passes it to [`end`](Self::end).
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn more<M: Mode>(&self, r: &mut Reader<'de, M>) -> Got<bool, M> {
        let more = match *List::<I>::ENDING {
            Ending::Count(_) => self.index < self.count,
            Ending::Len(..) => r.rest().len() > self.padding,
            Ending::Until(until) => !Self::take_terminator(r, until)?,
        };
        if more {
            if !matches!(List::<I>::ENDING, Ending::Count(_)) {
                r.check(
                    self.start,
                    List::<I>::BOUNDS.check_max(self.index as i128 + 1, Unit::Items),
                )?;
            }
            r.enter_item(self.index);
        }
        Ok(more)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn take_terminator<M: Mode>(r: &mut Reader<'de, M>, until: Until) -> Got<bool, M> {
        let buffer = &mut [0; 32];
        let terminator = r.check(r.offset(), List::<I>::terminator(buffer))?;
        let ended = match until {
            // What is left may be the start of the terminator, which could be shorter than an item.
            _ if r.rest().len() < terminator.len() && terminator.starts_with(r.rest()) => {
                return Err(r.short_of(r.rest().len() + 1));
            }
            Until::Unit(value) => List::<I>::TERMINATOR.take_if(r, value),
            Until::Bytes(bytes) => r.rest().starts_with(bytes) && r.take(bytes.len()).is_ok(),
        };
        if ended {
            r.note(Role::Terminator, String::new);
        }
        Ok(ended)
    }

    /// Finishes the item that started at `start`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn end<T, M: Mode>(
        &mut self,
        r: &mut Reader<'de, M>,
        start: usize,
        item: Got<T, M>,
    ) -> Got<T, M> {
        r.leave();
        let item = match item {
            Ok(item) => item,
            Err(error) => return Err(self.failure(r, start, error)),
        };
        let end = r.offset();
        if let Err(kind) = List::<I>::check_item(&mut r.limits, start, end) {
            return Err(self.failure(r, start, r.fail_at(start, kind)));
        }
        self.index += 1;
        Ok(item)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn failure<M: Mode>(&self, r: &Reader<'de, M>, start: usize, error: M::Error) -> M::Error {
        M::amend(error, |error| {
            // Counting the items still to come spares a stream from trying again for each.
            let is_counted = matches!(List::<I>::ENDING, Ending::Count(_));
            let least_end = start.saturating_add(if is_counted { self.least_len() } else { 0 });
            within_item(error.needing_at_least(least_end.saturating_sub(r.input_len())), self.index)
        })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn close<M: Mode>(self, r: &mut Reader<'de, M>) -> Done<M> {
        if List::<I>::IN_BITS && !r.is_aligned() {
            return Err(r.fail(ErrorKind::PartialByte));
        }
        if !matches!(List::<I>::ENDING, Ending::Count(_)) {
            r.check(self.start, List::<I>::BOUNDS.check(self.index as i128, Unit::Items))?;
        }
        if let (Some(region), Some(open)) = (List::<I>::REGION, self.region) {
            region.close_read(r, open)?;
        }
        if List::<I>::IS_DERIVED {
            r.limits.ascend();
        }
        Ok(())
    }
}
