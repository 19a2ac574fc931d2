//! The queue from the forwarding to the printing. It never waits: what does not fit is counted.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{SystemTime, UNIX_EPOCH};

use miaonet_codegen::session::Way;

use crate::traffic::Stamp;

/// How far the printing may fall behind.
const MAX_QUEUED: usize = 32 << 20;

/// An event, of the connection `id`.
pub(super) struct Seen {
    pub id: u64,
    pub stamp: Stamp,
    pub event: Event,
}

pub(super) enum Event {
    Opened {
        client: SocketAddr,
        server: SocketAddr,
    },
    Bytes(Way, Vec<u8>),
    /// This many bytes did not fit in the queue.
    Missed(Way, u64),
    Closed(Way),
    Gone,
    Failed(String),
    /// Nothing fitted of this many connections.
    Unseen(u64),
}

#[derive(Default)]
struct Counts {
    queued: AtomicUsize,
    unseen: AtomicU64,
}

#[derive(Clone)]
pub(super) struct Tap {
    sender: Sender<Seen>,
    counts: Arc<Counts>,
}

pub(super) struct Events {
    receiver: Receiver<Seen>,
    counts: Arc<Counts>,
}

/// The tap on one connection. It has no ID if the queue was full when that opened.
pub(super) struct Watch<'a> {
    tap: &'a Tap,
    id: Option<u64>,
}

pub(super) fn new() -> (Tap, Events) {
    let ((sender, receiver), counts) = (mpsc::channel(), Arc::<Counts>::default());
    (Tap { sender, counts: counts.clone() }, Events { receiver, counts })
}

impl Seen {
    fn now(id: u64, event: Event) -> Self {
        let time = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        Self { id, stamp: Stamp { packet: 0, time }, event }
    }

    fn size(&self) -> usize {
        size_of::<Self>()
            + match &self.event {
                Event::Bytes(_, bytes) => bytes.len(),
                Event::Failed(text) => text.len(),
                _ => 0,
            }
    }
}

impl Tap {
    pub fn watch(&self, id: u64, client: SocketAddr, server: SocketAddr) -> Watch<'_> {
        Watch { tap: self, id: self.offer(id, Event::Opened { client, server }).then_some(id) }
    }

    /// Says why a connection was not made.
    pub fn fail(&self, text: String) {
        self.offer(u64::MAX, Event::Failed(text));
    }

    /// Sends a connection's first event, or counts the connection.
    fn offer(&self, id: u64, event: Event) -> bool {
        let has_room = self.has_room();
        if has_room {
            self.send(id, event);
        } else {
            self.counts.unseen.fetch_add(1, Relaxed);
        }
        has_room
    }

    fn has_room(&self) -> bool {
        self.counts.queued.load(Relaxed) < MAX_QUEUED
    }

    fn send(&self, id: u64, event: Event) {
        let seen = Seen::now(id, event);
        self.counts.queued.fetch_add(seen.size(), Relaxed);
        // If nobody prints any more, the forwarding still goes on.
        let _ = self.sender.send(seen);
    }
}

impl Watch<'_> {
    /// `missed` is how many bytes of this direction have not fitted since the last that did.
    pub fn show(&self, way: Way, bytes: &[u8], missed: &mut u64) {
        if self.id.is_some() && self.tap.has_room() {
            self.send_after(way, std::mem::take(missed), Event::Bytes(way, bytes.into()));
        } else {
            *missed += bytes.len() as u64;
        }
    }

    pub fn close(&self, way: Way, missed: u64) {
        self.send_after(way, missed, Event::Closed(way));
    }

    fn send_after(&self, way: Way, missed: u64, event: Event) {
        let Some(id) = self.id else { return };
        if missed > 0 {
            self.tap.send(id, Event::Missed(way, missed));
        }
        self.tap.send(id, event);
    }
}

impl Drop for Watch<'_> {
    fn drop(&mut self) {
        if let Some(id) = self.id {
            self.tap.send(id, Event::Gone);
        }
    }
}

impl Events {
    /// The next event. If it has to wait for one, it calls `before_waiting`.
    pub fn next(
        &self,
        before_waiting: impl FnOnce() -> io::Result<()>,
    ) -> io::Result<Option<Seen>> {
        let seen = match self.receiver.try_recv() {
            Ok(seen) => Some(seen),
            Err(_) => match self.counts.unseen.swap(0, Relaxed) {
                0 => before_waiting().map(|()| self.receiver.recv().ok())?,
                count => return Ok(Some(Seen::now(u64::MAX, Event::Unseen(count)))),
            },
        };
        Ok(seen.inspect(|seen| {
            self.counts.queued.fetch_sub(seen.size(), Relaxed);
        }))
    }
}
