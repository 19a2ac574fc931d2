//! Room on the stack for a walk over a value, which may be as deep as the decoder allows.

use crate::stack::{DEFAULT_MAX_STACK, on_new_segment, position};
use core::cell::Cell;

std::thread_local! {
    /// How low the walk that is under way may take the stack, or 0 if there is none.
    static FLOOR: Cell<usize> = const { Cell::new(0) };
}

/// Puts the floor back, after a panic too.
struct Restore(usize);

impl Drop for Restore {
    fn drop(&mut self) {
        FLOOR.set(self.0);
    }
}

/// Runs the next level of a walk, on another stack segment if this one is used up.
#[inline]
pub fn deeper<R>(run: impl FnOnce() -> R) -> R {
    let floor = FLOOR.get();
    let _restore = Restore(floor);
    if floor == 0 {
        FLOOR.set(position().saturating_sub(DEFAULT_MAX_STACK).max(1));
    } else if position() < floor {
        return elsewhere(run);
    }
    run()
}

#[cold]
fn elsewhere<R>(run: impl FnOnce() -> R) -> R {
    let (mut run, mut outcome) = (Some(run), None);
    on_new_segment(0, &mut |floor| {
        FLOOR.set(floor);
        outcome = run.take().map(|run| run());
    });
    outcome.or_else(|| run.map(|run| run())).expect("it has run, here if there are no segments")
}
