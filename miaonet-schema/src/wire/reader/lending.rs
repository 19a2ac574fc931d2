//! Readers within readers: for a user's code, and over bytes that are not in the message.

use super::Reader;
use crate::budget::Budget;
use crate::error::Error;
use crate::wire::custom::Input;
use crate::wire::{Got, Mode};
use core::marker::PhantomData;
use core::mem::ManuallyDrop;

impl<'de, M: Mode> Reader<'de, M> {
    /// Lets a codec read.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn lend<T>(
        &mut self,
        max_memory: usize,
        read: impl FnOnce(&mut Input<'de>) -> Result<T, Error>,
    ) -> Got<T, M> {
        let Self { rest, bit, input, bounded, unclaimed, budget, owner, .. } = *self;
        let (start, notes) = (self.offset(), ManuallyDrop::new(self.notes.take()));
        let reader = Reader {
            rest,
            bit,
            input,
            bounded,
            unclaimed,
            budget,
            owner,
            notes,
            mode: PhantomData,
        };
        let mut input = Input { reader, max_memory };
        let outcome = read(&mut input);
        // A codec that recovers from an error may not have left its regions, containers or runs.
        self.rest = rest.get(input.reader.offset().wrapping_sub(start)..).unwrap_or(rest);
        self.unclaimed = input.reader.unclaimed;
        self.budget.settle(&input.reader.budget);
        match input.reader.take_notes() {
            notes if M::TRACED => *self.notes = notes,
            // It has state to keep, which takes a traced run.
            Some(_) => return Err(M::retry()),
            None => {}
        }
        outcome.map_err(|error| M::fail(|| error.adopted(start, (!bounded).then_some(self.rest))))
    }

    /// Lets a user's integer take some of the bytes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn lend_bytes(
        &mut self,
        read: fn(&mut &[u8], &mut Budget) -> Result<i128, Error>,
    ) -> Got<i128, M> {
        let (start, mut rest, mut budget) = (self.offset(), self.rest, self.budget);
        let outcome = read(&mut rest, &mut budget);
        self.rest = rest;
        self.budget.settle(&budget);
        outcome.map_err(|error| {
            M::fail(|| error.shifted(start).adopted(start, (!self.bounded).then_some(rest)))
        })
    }

    /// Lets `read` at other `bytes`, which were made from those of the last span and have this
    /// `budget`. It shares the limits and the recorder, and any error is placed at `offset`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn child<'b, T>(
        &mut self,
        bytes: &'b [u8],
        budget: Budget,
        offset: usize,
        read: impl FnOnce(&mut Reader<'b, M>) -> Got<T, M>,
    ) -> Got<T, M> {
        let (outer, mut child) = (self.open_inner(), Reader::over(bytes, budget));
        *child.notes = self.notes.take();
        let outcome = read(&mut child);
        *self.notes = child.take_notes();
        self.budget.settle(&child.budget);
        self.close_inner(outer, bytes);
        outcome.map_err(|error| M::amend(error, |error| error.at(offset)))
    }
}
