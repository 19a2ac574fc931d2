//! Finding the end of a list of items, for sequences, sets and maps alike.

use super::blob::Blob;
use crate::budget::{Level, Provenance, is_bloated};
use crate::error::{ErrorKind, Unit};
use crate::layout::{Bounds, Ending, Int, Repr, Terminator, Until};
#[cfg(feature = "alloc")]
use crate::layout::{Collection, Order, Shape};
use crate::wire::format::Format;
use crate::wire::reader::Outside;
use crate::wire::wrappers::region;
use crate::wire::*;
#[cfg(feature = "alloc")]
use alloc::boxed::Box;
use core::marker::PhantomData;

/// What a list's items are like.
pub trait Items {
    /// The attributes of the list itself.
    type Node: Node;
    const INFO: Info;
    const SIZE: Size;
    const FAULT: Fault;
    /// How an item is stored, if it is just an integer.
    const INTEGER: Option<Repr>;
    /// The size of an item in memory, and the stack that it takes to decode one.
    const MEMORY: usize;
    const STACK: usize;
    const STORAGE: Storage;
    /// Whether items may be converted many at a time, unseen.
    const IS_BULK: bool = false;
}

/// How a container keeps its items in memory.
#[derive(Clone, Copy)]
pub enum Storage {
    /// In the container itself, and so in memory that is counted already.
    Inline,
    /// One after another, with next to no spare room.
    Contiguous,
    /// In nodes of 11, which but for the first are at least 5 full.
    Tree,
    /// In a table that doubles before it is seven eighths full, and is copied when it does.
    Table,
}

impl Storage {
    /// The most memory that `count` items of `size` take. It is never below that of fewer.
    #[cfg_attr(not(debug_assertions), inline(always))]
    const fn footprint(self, count: usize, size: usize) -> usize {
        let slots = match (self, count) {
            (Self::Inline, _) => return 0,
            (Self::Contiguous, _) | (_, 0) => return count.saturating_mul(size),
            (Self::Tree, ..=11) => 11,
            (Self::Tree, _) => 11 * (1 + (count - 1) / 5),
            (Self::Table, ..=3) => 4,
            (Self::Table, _) => (count + count.div_ceil(7)).next_power_of_two() / 2 * 3,
        };
        // A slot also has its share of links, or a control byte and perhaps a hash.
        slots.saturating_mul(size + if matches!(self, Self::Tree) { 4 } else { 17 })
    }
}

pub struct List<I>(PhantomData<I>);

impl<I: Items> List<I> {
    pub const BLOB: &'static Blob =
        &Blob::of_items(&I::Node::ATTRS, <I::Node as Node>::Format::DEFAULTS.list);
    pub const ENDING: &'static Ending = &Self::BLOB.ending;
    const BOUNDS: &'static Bounds = &Self::BLOB.bounds;
    pub const INFO: Info = {
        let is_counted = matches!(Self::ENDING, Ending::Count(_) | Ending::Last(_));
        Self::BLOB.info(Takes::NOTHING.and_if(is_counted, Takes::IN_BITS)).holding(I::INFO)
    };
    pub const LEVEL: &'static Level = &level::<I::Node>(I::INFO.holds_derived, I::MEMORY, I::STACK);

    pub const IS_BLOATED: bool = is_bloated(I::STORAGE.footprint(1, I::MEMORY), I::SIZE.min_bits);
    pub const MAX_MEMORY: usize = <I::Node as Node>::Format::DEFAULTS.max_memory;
    const IS_STREAMED: bool = I::Node::ATTRS.in_bits;
    /// Whether the items share bytes, and so are a bit run of their own.
    const IS_RUN: bool = !Self::IS_STREAMED && I::SIZE.min_bits % 8 != 0;

    const TERMINATOR: Int = match I::INTEGER {
        Some(repr) => repr.int,
        None => Blob::BYTE,
    };

    /// The region of a list that ends with its `len`, or else the one that its format gives it.
    const REGION: &'static Option<Region> = &match *Self::ENDING {
        Ending::Len(len, pad) => Some(Region { len, pad }),
        _ => Self::BLOB.region,
    };

    pub const FAULT: Fault = or(
        or(I::FAULT, Self::BLOB.fault_with(Self::TERMINATOR)),
        if I::SIZE.max_bits == 0 {
            Some(
                "these items take no bytes, so a peer could claim any number of them: store the count as a number instead",
            )
        } else if I::SIZE.sees_end() {
            Some(
                "an item that runs to the end would swallow the next: give it a length, with `item(len = …)`",
            )
        } else {
            fault_if(
                Self::IS_RUN && matches!(Self::ENDING, Ending::Until(_) | Ending::Len(_, Some(_))),
                "items narrower than a byte cannot end with `until` or `pad`: use `count` or `len`",
            )
        },
    );

    #[cfg(feature = "alloc")]
    pub fn shape(kind: Collection, order: Order, ending: Ending, item: Shape) -> Shape {
        let (unit, bounds) = (Self::TERMINATOR, *Self::BOUNDS);
        Self::BLOB.shape(Shape::List { kind, order, ending, unit, bounds, item: Box::new(item) })
    }

    /// Writes all of a list but its items, which the caller writes between `begin` and `end`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn open_write<M: Mode>(
        w: &mut Writer<'_, M>,
        cells: &[Cell],
        count: usize,
    ) -> Got<Writing<I>, M> {
        w.check(Self::BOUNDS.check(count as i128, Unit::Items))?;
        let region = match Self::REGION {
            Some(region) => Some(region.open_write(w)?),
            None => None,
        };
        if let Ending::Count(source) = Self::ENDING {
            source.put(w, cells, count as i128)?;
        }
        if Self::IS_RUN {
            w.start_run();
        }
        w.rejoin_stream::<I::Node>()?;
        Ok(Writing { region, item: None, suspects: 0, items: PhantomData })
    }

    /// Reads all of a list but its items, which the caller reads while there are `more`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn open_read<'de, M: Mode>(
        r: &mut Reader<'de, M>,
        cells: &[Cell],
    ) -> Got<Reading<'de, I>, M> {
        let start = r.offset();
        let mut list = Reading {
            start,
            index: 0,
            count: 0,
            padding: 0,
            has_ended: false,
            region: None,
            items: PhantomData,
        };
        if let Some(region) = Self::REGION {
            list.region = Some(region.open_read(r, cells)?);
            if let Some(pad) = region.pad {
                list.padding = r.rest().iter().rev().take_while(|byte| **byte == pad as u8).count();
            }
        }
        if let Ending::Count(source) = Self::ENDING {
            list.count = source.get_len(r, cells, Role::Count)?;
            r.check(start, Self::BOUNDS.check(list.count as i128, Unit::Items))?;
            r.expect(list.least_len())?;
        }
        if Self::IS_RUN {
            r.start_run();
        }
        Ok(list)
    }

    /// What both directions check after the item at `index`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn check_item<M: Mode>(
        io: &mut impl Io<M>,
        index: usize,
        is_empty: bool,
    ) -> Result<(), ErrorKind> {
        if I::SIZE.min_bits == 0 && is_empty {
            return Err(ErrorKind::EmptyItem);
        }
        let (progress, budget) = (io.progress(), io.budget());
        if Self::IS_BLOATED
            || M::TRACED && !I::IS_BULK && budget.bytes.provenance == Provenance::Inflated
        {
            let growth =
                I::STORAGE.footprint(index + 1, I::MEMORY) - I::STORAGE.footprint(index, I::MEMORY);
            return budget.charge(growth, progress, Self::MAX_MEMORY);
        }
        Ok(())
    }
}

pub struct Writing<I> {
    region: Option<region::Writing>,
    /// The mark of the latest item.
    item: Option<usize>,
    /// A bit for each length of bytes so far that start at an item, and that start the terminator.
    suspects: u128,
    items: PhantomData<I>,
}

impl<I: Items> Writing<I> {
    /// Starts an item, and returns its position in bits.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn begin<M: Mode>(&mut self, w: &Writer<'_, M>) -> usize {
        self.item = Some(w.mark());
        w.bit_position()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn end<M: Mode>(&mut self, w: &mut Writer<'_, M>, index: usize, start: usize) -> Done<M> {
        let is_empty = w.bit_position() == start;
        w.rejoin_stream::<I::Node>()?;
        let outcome = List::<I>::check_item(w, index, is_empty);
        w.check(outcome)?;
        if let (Ending::Until(until), Some(mark)) = (List::<I>::ENDING, self.item) {
            let buffer = &mut [0; 32];
            let terminator = w.check(until.bytes(List::<I>::TERMINATOR, buffer))?;
            let bytes = w.first_bytes(mark, terminator.len())?;
            if bytes == terminator {
                return Err(w.fail_at(start / 8, ErrorKind::HoldsTerminator));
            }
            if terminator.len() > I::SIZE.min_len().max(1) {
                let suspects = follow(self.suspects | 1, bytes, terminator);
                self.suspects = w.check(suspects)?;
            }
        }
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn close<M: Mode>(self, w: &mut Writer<'_, M>, cells: &[Cell]) -> Done<M> {
        if List::<I>::IS_RUN && w.partial_bits() != 0 {
            return Err(w.fail(ErrorKind::PartialByte));
        }
        if let Ending::Until(until) = List::<I>::ENDING {
            let buffer = &mut [0; 32];
            let terminator = w.check(until.bytes(List::<I>::TERMINATOR, buffer))?;
            until.put(w, terminator)?;
            if self.suspects != 0 {
                w.check(follow(self.suspects, terminator, terminator))?;
            }
        }
        if let (Some(region), Some(open)) = (List::<I>::REGION, &self.region) {
            if let (Ending::Len(_, Some(pad)), Some(last)) = (List::<I>::ENDING, self.item)
                && w.since(last)?.iter().all(|byte| *byte == *pad as u8)
            {
                return Err(w.fail(ErrorKind::EndsInPad));
            }
            region.close_write(w, cells, open)?;
        }
        Ok(())
    }
}

/// What is left of `suspects` once `bytes` have followed them. An item may be too short to tell from
/// the terminator without those.
fn follow(mut suspects: u128, bytes: &[u8], terminator: &[u8]) -> Result<u128, ErrorKind> {
    let mut left = 0;
    while suspects != 0 {
        let matched = suspects.trailing_zeros() as usize;
        suspects &= suspects - 1;
        if terminator[matched..].iter().zip(bytes).all(|(wanted, byte)| wanted == byte) {
            let matched = matched + bytes.len();
            if matched >= terminator.len().min(128) {
                return Err(ErrorKind::HoldsTerminator);
            }
            left |= 1 << matched;
        }
    }
    Ok(left)
}

pub struct Reading<'de, I> {
    start: usize,
    /// How many items have been read.
    pub index: usize,
    /// How many there are, if the list ends with its count.
    count: usize,
    /// How many bytes at the end of the region could be padding.
    padding: usize,
    /// Whether the item that ends the list has been read.
    pub has_ended: bool,
    region: Option<Outside<'de>>,
    items: PhantomData<I>,
}

impl<'de, I: Items> Reading<'de, I> {
    /// The fewest bytes that the counted items still to come can take.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn least_len(&self) -> usize {
        let left = self.count - self.index;
        if List::<I>::IS_RUN || List::<I>::IS_STREAMED {
            left.saturating_mul(I::SIZE.min_bits.max(1)) / 8
        } else {
            left.saturating_mul(I::SIZE.min_len().max(1))
        }
    }

    /// The number of items, if it can be known before they are read. `count_in` counts those that
    /// fill a region.
    #[cfg(feature = "alloc")]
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
    #[cfg(feature = "alloc")]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn capacity<M: Mode>(&self, r: &mut Reader<'de, M>) -> usize {
        let fixed_count =
            |bytes: &[u8]| I::SIZE.is_fixed().then(|| bytes.len() * 8 / I::SIZE.min_bits.max(1));
        let Some(count) = self.known_count(r, fixed_count) else { return 0 };
        let claim = count.saturating_mul(I::SIZE.min_len().max(1)).min(r.unclaimed);
        r.unclaimed -= claim;
        let capacity = crate::budget::reservation(count, I::MEMORY, claim);
        if M::TRACED && r.budget.bytes.provenance == Provenance::Inflated {
            return capacity
                .min(r.budget.left(0, List::<I>::MAX_MEMORY).unwrap_or(0) / I::MEMORY.max(1));
        }
        capacity
    }

    /// Whether another item follows. If so, the caller reads it and passes it to [`end`](Self::end).
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn more<M: Mode>(&self, r: &mut Reader<'de, M>) -> Got<bool, M> {
        let more = match List::<I>::ENDING {
            Ending::Count(_) => self.index < self.count,
            Ending::Len(..) => r.rest().len() > self.padding,
            Ending::Until(until) => !Self::take_terminator(r, until)?,
            Ending::Last(_) => !self.has_ended,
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
    fn take_terminator<M: Mode>(r: &mut Reader<'de, M>, until: &Until) -> Got<bool, M> {
        let (start, buffer) = (r.offset(), &mut [0; 32]);
        let terminator = r.check(start, until.bytes(List::<I>::TERMINATOR, buffer))?;
        let ended = match until.terminator {
            _ if until.or_end && r.rest().is_empty() => return Ok(true),
            // What is left may be the start of the terminator, which could be shorter than an item.
            _ if !until.or_end
                && r.rest().len() < terminator.len()
                && terminator.starts_with(r.rest()) =>
            {
                return Err(r.short_of(r.rest().len() + 1));
            }
            Terminator::Unit(value) => List::<I>::TERMINATOR.take_if(r, value),
            Terminator::Bytes(bytes) => r.rest().starts_with(bytes) && r.take(bytes.len()).is_ok(),
        };
        if ended {
            r.note(Role::Terminator, || Datum::Bytes);
            until.check_taken(r, start)?;
        }
        Ok(ended)
    }

    /// Finishes the item that started at `start`, in bits.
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
            Err(error) => return Err(self.failure(r, start / 8, error)),
        };
        let is_empty = r.bit_offset() == start;
        if let Err(kind) = List::<I>::check_item(r, self.index, is_empty) {
            return Err(self.failure(r, start / 8, r.fail_at(start / 8, kind)));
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
            error
                .needing_at_least(least_end.saturating_sub(r.input().len()))
                .within_item(self.index)
        })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn close<M: Mode>(self, r: &mut Reader<'de, M>) -> Done<M> {
        if List::<I>::IS_RUN && r.bit() != 0 {
            return Err(r.fail(ErrorKind::PartialByte));
        }
        if !matches!(List::<I>::ENDING, Ending::Count(_)) {
            r.check(self.start, List::<I>::BOUNDS.check(self.index as i128, Unit::Items))?;
        }
        match (List::<I>::REGION, self.region) {
            (Some(region), Some(outside)) => region.close_read(r, outside),
            _ => Ok(()),
        }
    }
}
