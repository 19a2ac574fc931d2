//! The bytes that wait for one peer, and the rules for admitting more.
//!
//! They lie in one batch, which the writer swaps for an empty one. So a small packet costs each
//! recipient a lock and a copy: no allocation, no message, and no wake-up while the writer rests.

use std::sync::{Mutex, MutexGuard};
use std::task::{Context, Poll, Waker};
use std::{fmt, io, mem};

use miaonet_schema::stream::Cipher;

use super::batch::Batch;
use super::packets::Packets;
use super::{OutboxConfig, Sent};
use crate::{Error, lock};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Priority {
    /// Skipped when the peer lags.
    Expendable,
    /// Overflows the queue when the peer lags too far.
    Essential,
    /// Always admitted, and closes the queue.
    Last,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Phase {
    Open,
    /// Admits only last words.
    Overflowed,
    /// Admits nothing. The writer finishes what waits, and the owner reads on.
    HalfClosed,
    /// Admits nothing. The writer finishes what waits, and the owner stops reading.
    Closed,
    /// Admits nothing. The writer has failed.
    Broken,
}

/// Why a queue's owner should stop reading.
pub(super) enum Stop {
    /// It overflowed or was closed.
    Dismissed,
    /// The transport failed.
    Broken,
}

pub(crate) struct Queue {
    pub(super) config: OutboxConfig,
    /// Never held across I/O or encoding.
    state: Mutex<State>,
}

struct State {
    phase: Phase,
    waiting: Batch,
    /// How much of `waiting` is essential.
    waiting_essential: usize,
    /// What is left of the writer's batch, and how much of that may be essential.
    writing: usize,
    writing_essential: usize,
    writer: Option<Waker>,
    /// The size of `waiting` for which the writer wants to be woken.
    wake_at: usize,
    owner: Option<Waker>,
    /// Whether packets must pass the encoder's layers.
    refuses_bypass: bool,
    has_cipher: bool,
    /// Whether a packet has gone through a context. A peer that misses one misreads the rest.
    has_context: bool,
    /// Whether packets from before a change of layers still wait, of which the same is true.
    is_switch_waiting: bool,
    /// What the owner has yet to be told.
    fault: Option<Error>,
}

impl State {
    fn backlog(&self) -> usize {
        self.waiting.len() + self.writing
    }

    fn enter(&mut self, phase: Phase) {
        self.phase = phase;
        self.writer.take().into_iter().chain(self.owner.take()).for_each(Waker::wake);
    }

    #[cold]
    fn fail(&mut self, phase: Phase, fault: Error) {
        self.waiting.discard();
        self.waiting_essential = 0;
        self.fault.get_or_insert(fault);
        self.enter(phase);
    }
}

fn register(slot: &mut Option<Waker>, cx: &Context<'_>) {
    match slot {
        Some(waker) => waker.clone_from(cx.waker()),
        None => *slot = Some(cx.waker().clone()),
    }
}

impl Queue {
    pub(super) fn new(config: OutboxConfig, unsent: &Packets) -> Self {
        let mut waiting = Batch::default();
        waiting.push(unsent, true);
        let state = State {
            phase: Phase::Open,
            waiting_essential: waiting.len(),
            waiting,
            writing: 0,
            writing_essential: 0,
            writer: None,
            wake_at: 0,
            owner: None,
            refuses_bypass: false,
            has_cipher: false,
            has_context: false,
            is_switch_waiting: false,
            fault: None,
        };
        Self { config, state: Mutex::new(state) }
    }

    /// Admits `packets` entirely or not at all.
    #[inline]
    pub(super) fn push(&self, packets: &Packets, priority: Priority) -> Result<Sent, Error> {
        self.admit(lock(&self.state), packets, priority)
    }

    /// Like [`push`](Self::push), for packets that have not been through the encoder. It gives `None`
    /// if they must.
    #[inline]
    pub(super) fn bypass(
        &self,
        packets: &Packets,
        priority: Priority,
    ) -> Option<Result<Sent, Error>> {
        let state = lock(&self.state);
        (!state.refuses_bypass).then(|| self.admit(state, packets, priority))
    }

    #[inline]
    fn admit(
        &self,
        mut state: MutexGuard<'_, State>,
        packets: &Packets,
        priority: Priority,
    ) -> Result<Sent, Error> {
        let size = packets.bytes().len();
        let OutboxConfig { limit, lag, .. } = self.config;
        match (priority, state.phase) {
            (Priority::Expendable, Phase::Open) => {
                if state.backlog() > lag || state.backlog() + size > limit {
                    return Ok(Sent::Skipped);
                }
            }
            (Priority::Essential, Phase::Open) => {
                state.waiting_essential += size;
                if state.waiting_essential + state.writing_essential > limit {
                    let would_misread = state.has_context || state.is_switch_waiting;
                    let phase = if would_misread { Phase::Closed } else { Phase::Overflowed };
                    state.fail(phase, Error::Overflow { limit });
                    return Err(Error::Overflow { limit });
                }
            }
            (Priority::Last, Phase::Open | Phase::Overflowed) => state.enter(Phase::Closed),
            _ => return Err(Error::Closed),
        }
        let may_share = !state.has_cipher;
        state.waiting.push(packets, may_share);
        if state.waiting.len() >= state.wake_at
            && let Some(writer) = state.writer.take()
        {
            drop(state);
            writer.wake();
        }
        Ok(Sent::Queued)
    }

    pub(super) fn note_context(&self) {
        lock(&self.state).has_context = true;
    }

    pub(super) fn refuse_bypass(&self) {
        lock(&self.state).refuses_bypass = true;
    }

    pub(super) fn start_transform(&self) {
        self.start_switch().refuses_bypass = true;
    }

    pub(super) fn start_cipher(&self, cipher: Cipher) {
        let mut state = self.start_switch();
        state.has_cipher = true;
        state.waiting.push_cipher(cipher);
    }

    fn start_switch(&self) -> MutexGuard<'_, State> {
        let mut state = lock(&self.state);
        state.is_switch_waiting |= state.waiting.len() > 0;
        state
    }

    pub(crate) fn close(&self) {
        let mut state = lock(&self.state);
        if state.phase != Phase::Broken {
            state.enter(Phase::Closed);
        }
    }

    pub(super) fn shutdown(&self) {
        let mut state = lock(&self.state);
        if state.phase == Phase::Open {
            state.enter(Phase::HalfClosed);
        }
    }

    /// The writer has given up, so nothing that waits will go out.
    pub(super) fn abandon(&self, error: io::Error) {
        let mut state = lock(&self.state);
        (state.writing, state.writing_essential) = (0, 0);
        state.fail(Phase::Broken, error.into());
    }

    pub(super) fn is_open(&self) -> bool {
        lock(&self.state).phase == Phase::Open
    }

    pub(super) fn backlog(&self) -> usize {
        lock(&self.state).backlog()
    }

    /// For the writer, whose last batch is out: swaps the empty `batch` for what waits, once that
    /// is `at_least` bytes or the queue is closed. Gives `false` when nothing more will come.
    pub(super) fn poll_batch(
        &self,
        cx: &Context<'_>,
        at_least: usize,
        batch: &mut Batch,
    ) -> Poll<bool> {
        let mut state = lock(&self.state);
        (state.writing, state.writing_essential) = (0, 0);
        if state.waiting.len() < at_least && matches!(state.phase, Phase::Open | Phase::Overflowed)
        {
            state.wake_at = at_least;
            register(&mut state.writer, cx);
            return Poll::Pending;
        }
        mem::swap(&mut state.waiting, batch);
        (state.writing, state.is_switch_waiting) = (batch.len(), false);
        state.writing_essential = mem::take(&mut state.waiting_essential);
        Poll::Ready(batch.len() > 0)
    }

    /// For the writer: this much of its batch is left. If all of it counted until the last byte, a
    /// peer that keeps up could look twice as far behind as it is.
    pub(super) fn set_unwritten(&self, left: usize) {
        let mut state = lock(&self.state);
        (state.writing, state.writing_essential) = (left, state.writing_essential.min(left));
    }

    /// For the owner: ready once it should stop reading.
    pub(super) fn poll_stop(&self, cx: &Context<'_>) -> Poll<Stop> {
        let mut state = lock(&self.state);
        match state.phase {
            Phase::Open | Phase::HalfClosed => {
                register(&mut state.owner, cx);
                Poll::Pending
            }
            Phase::Broken if matches!(state.fault, Some(Error::Io(_))) => Poll::Ready(Stop::Broken),
            _ => Poll::Ready(Stop::Dismissed),
        }
    }

    /// For the owner: what stopped the queue. An error is reported once.
    pub(super) fn take_fault(&self) -> Error {
        lock(&self.state).fault.take().unwrap_or(Error::Closed)
    }
}

impl fmt::Debug for Queue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let state = lock(&self.state);
        f.debug_struct("Outbox")
            .field("phase", &state.phase)
            .field("backlog", &state.backlog())
            .finish_non_exhaustive()
    }
}
