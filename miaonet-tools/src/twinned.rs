//! A context that can be tried out or replayed, without being copied for each message.

/// A context, and perhaps a second that is equal to it. Each message is used on both, since a copy for
/// each would take quadratic time if the context grows.
pub(crate) struct Twinned<C> {
    own: C,
    twin: Option<C>,
}

impl<C: Clone> Twinned<C> {
    pub fn new(own: C) -> Self {
        Self { own, twin: None }
    }

    pub fn get_mut(&mut self) -> &mut C {
        self.twin = None;
        &mut self.own
    }

    /// A context that is equal to this one.
    pub fn lend(&mut self) -> C {
        self.twin.take().unwrap_or_else(|| self.own.clone())
    }

    /// Takes back what was lent, which must be equal to this context again.
    pub fn give_back(&mut self, twin: C) {
        self.twin = Some(twin);
    }

    /// Makes a change on trial and then in earnest, so that a failure leaves the context as it was.
    pub fn try_change<E>(
        &mut self,
        mut change: impl FnMut(&mut C) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut trial = self.lend();
        change(&mut trial)?;
        change(&mut self.own)?;
        self.give_back(trial);
        Ok(())
    }
}
