//! Returning a borrow from some turns of a loop, which the borrow checker cannot follow.

/// A type with its lifetime left open.
pub trait Family {
    type At<'b>;
}

/// What `attempt` makes of `state`, or else its error and `state` again.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn lend_or_keep<'a, F: Family, S, E>(
    state: &'a mut S,
    attempt: impl for<'b> FnOnce(&'b mut S) -> Result<F::At<'b>, E>,
) -> Result<F::At<'a>, (E, &'a mut S)> {
    // SAFETY: this is a plain reborrow of `state`, with a lifetime that the compiler does not track.
    // `state` is used again only after an error. Since `attempt` works for every lifetime, however
    // short, and neither it nor `E` can name that lifetime, nothing then holds the reborrow.
    let lent = unsafe { &mut *core::ptr::from_mut(state) };
    match attempt(lent) {
        Ok(value) => Ok(value),
        Err(error) => Err((error, state)),
    }
}
