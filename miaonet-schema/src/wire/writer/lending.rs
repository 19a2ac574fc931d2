//! Writers within writers: for a user's code, and for bytes that are not in the message.

use super::{Extras, Writer};
#[cfg(feature = "alloc")]
use crate::budget::Budget;
use crate::error::{Error, ErrorKind};
use crate::wire::custom::{Output, States};
use crate::wire::{Done, Mode, Traced};
#[cfg(feature = "alloc")]
use alloc::vec::Vec;
use core::marker::PhantomData;
use core::mem;

impl<'w, M: Mode> Writer<'w, M> {
    /// Comes before any use of the context.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn touch_context(&self) -> Done<M> {
        if self.budget.bars_context { Err(self.fail(ErrorKind::NeedsContext)) } else { Ok(()) }
    }

    /// Lets a codec write, which is handed the context if it `has_context`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn lend(
        &mut self,
        has_context: bool,
        max_memory: usize,
        write: impl FnOnce(&mut Output<'w>) -> Result<(), Error>,
    ) -> Done<M> {
        if M::MEASURES {
            return Err(M::retry());
        }
        if has_context {
            self.touch_context()?;
        }
        let (start, mut budget) = (self.position(), self.budget);
        self.watch.is_spent |= has_context;
        let mut output = Output { writer: mem::take(self).into_mode(), max_memory };
        let outcome = write(&mut output);
        *self = output.writer.into_mode();
        // A codec that recovers from an error may not have left its containers.
        budget.settle(&self.budget);
        self.budget = budget;
        // What it has left for later takes a traced run.
        if !M::TRACED && (self.extras.take().is_some() || self.watch.has_lost) {
            return Err(M::retry());
        }
        outcome.map_err(|error| M::fail(|| error.adopted(start, None)))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn into_mode<N>(self) -> Writer<'w, N> {
        let Self {
            cursor,
            unwritten,
            partial,
            gathered,
            tail,
            moved,
            is_full,
            watch,
            negative_zeros,
            budget,
            extras,
            ..
        } = self;
        Writer {
            cursor,
            unwritten,
            partial,
            gathered,
            tail,
            moved,
            is_full,
            watch,
            negative_zeros,
            budget,
            extras,
            mode: PhantomData,
        }
    }

    /// The bytes that `write` gives to a writer of their own, and what is then left of the budget.
    #[cfg(feature = "alloc")]
    pub(crate) fn aside(
        &self,
        write: impl FnOnce(&mut Writer<'_, Traced>) -> Done<Traced>,
    ) -> Result<(Vec<u8>, Budget), Error> {
        let (mut bytes, origin) = (Vec::new(), self.position());
        let mut writer =
            Writer { unwritten: origin, budget: self.budget, ..Writer::appending_to(&mut bytes) };
        writer.budget.bytes.origin = origin;
        let outcome = write(&mut writer);
        let budget = writer.budget;
        writer.finish(outcome).map_err(|error| error.at(origin))?;
        Ok((bytes, budget))
    }

    /// Exchanges the state of the codecs with that of `other`. Only a traced run has any.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn swap_state(&mut self, other: &mut States) {
        if let Some(extras) = self.extras.as_mut().filter(|_| M::TRACED) {
            mem::swap(&mut extras.state, other);
        }
    }

    /// Exchanges the mark at which a codec last asked for its position.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn replace_positioned(&mut self, mark: Option<usize>) -> Option<usize> {
        let extras = self.extras.as_mut().filter(|_| M::TRACED)?;
        mem::replace(&mut extras.positioned, mark)
    }
}

impl Writer<'_, Traced> {
    pub(crate) fn extras(&mut self) -> &mut Extras {
        self.extras.get_or_insert_default()
    }
}
