//! What a reader and a writer do alike: open heap containers, within the limits.

use super::{Done, Got, Mode, Node};
use crate::budget::{Budget, DEFAULT_MAX_DEPTH, Level};
use crate::error::ErrorKind;
use crate::stack;
use crate::wire::format::Format;
use core::hint::black_box;
use core::mem;

/// The cost of a container with the attributes `N`, whose items take `size` in memory.
pub(crate) const fn level<N: Node>(recurses: bool, size: usize, stack: usize) -> Level {
    let defaults = N::Format::DEFAULTS;
    let mut level = Level::new(recurses, size, stack, defaults.max_stack, defaults.max_memory);
    level.is_deep = matches!(defaults.max_depth, Some(max) if max > DEFAULT_MAX_DEPTH);
    level
}

pub(crate) trait Io<M: Mode>: Sized {
    /// Whether it changes stacks for a format that is deep.
    const GOES_DEEP: bool = true;

    fn budget(&mut self) -> &mut Budget;
    /// How far into the message it is.
    fn progress(&self) -> usize;
    fn refuse(&self, kind: ErrorKind) -> M::Error;

    /// Runs `body` inside a heap container.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn nested<T>(&mut self, level: &Level, body: impl FnOnce(&mut Self) -> Got<T, M>) -> Got<T, M> {
        if let Err(kind) = self.budget().descend(level) {
            return Err(self.refuse(kind));
        }
        // Changing stacks costs an untraced run its registers, so it gives up unless that is likely.
        // A traced one always makes the call, to have just one copy of `body`.
        let is_called = level.is_heavy() || M::TRACED && level.recurses && !level.is_deep;
        // With no heap, values nest no deeper than their types do, or than `max_depth` lets a codec.
        let outcome = if cfg!(not(feature = "alloc"))
            || !is_called && (!level.recurses || self.budget().has_stack_for(level))
        {
            body(self)
        } else if is_called || level.is_deep && Self::GOES_DEEP {
            let (mut body, mut outcome) = (Some(body), None);
            self.on_enough_stack(level, &mut |io| outcome = body.take().map(|body| body(io)));
            outcome.unwrap_or_else(|| Err(self.refuse(ErrorKind::StackLimit)))
        } else {
            Err(M::retry())
        };
        self.budget().ascend(level);
        outcome
    }

    /// Calls `run`, unless there is no stack for it.
    #[inline(never)]
    fn on_enough_stack(&mut self, level: &Level, run: &mut dyn FnMut(&mut Self)) {
        // If `run` were inlined, its frame would be taken before the check.
        let run = black_box(run);
        if self.budget().has_stack_for(level) {
            return run(self);
        }
        stack::on_new_segment(level.stack, &mut |floor| {
            let outer = mem::replace(&mut self.budget().stack_floor, floor);
            run(self);
            self.budget().stack_floor = outer;
        });
    }

    /// Counts `size` bytes of memory, for what has just been read or written.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn charge(&mut self, size: usize, max: usize) -> Done<M> {
        let progress = self.progress();
        self.budget().charge(size, progress, max).map_err(|kind| self.refuse(kind))
    }
}
