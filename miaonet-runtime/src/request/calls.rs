//! The table of calls that wait for a response.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::sync::Mutex;

use tokio::sync::oneshot;

use super::Request;
use crate::{Error, lock};

pub(super) struct Calls<In>(Mutex<Table<In>>);

struct Table<In> {
    /// One for each type of request made so far.
    kinds: Vec<Kind<In>>,
    /// Few calls wait at once, and then this is faster than hashing.
    pending: BTreeMap<u32, Pending<In>>,
    /// Shared by all kinds, so that an ID is reused as late as possible.
    ids_issued: u64,
    closed: bool,
}

struct Kind<In> {
    request: TypeId,
    response_id: fn(&In) -> Option<u32>,
}

struct Pending<In> {
    request: TypeId,
    /// `None` once answered. Only the call removes its entry, so its ID is its own until then.
    reply: Option<oneshot::Sender<In>>,
}

/// A place in the table, given up on drop.
pub(super) struct Call<'a, In> {
    pub(super) id: u32,
    pub(super) response: oneshot::Receiver<In>,
    calls: &'a Calls<In>,
}

impl<In> Calls<In> {
    pub(super) fn new() -> Self {
        let table =
            Table { kinds: Vec::new(), pending: BTreeMap::new(), ids_issued: 0, closed: false };
        Self(Mutex::new(table))
    }

    pub(super) fn begin<R: Request<In, Out>, Out>(&self) -> Result<Call<'_, In>, Error> {
        let mut table = lock(&self.0);
        if table.closed {
            return Err(Error::Closed);
        }
        let request = TypeId::of::<R>();
        if !table.kinds.iter().any(|kind| kind.request == request) {
            table.kinds.push(Kind { request, response_id: R::response_id });
        }
        let id = table.free_id(R::MAX_ID).ok_or(Error::TooManyCalls)?;
        let (reply, response) = oneshot::channel();
        table.pending.insert(id, Pending { request, reply: Some(reply) });
        Ok(Call { id, response, calls: self })
    }

    /// Hands `packet` to the call that it answers, or else gives it back.
    pub(super) fn answer(&self, packet: In) -> Option<In> {
        let Some(reply) = lock(&self.0).claim(&packet) else { return Some(packet) };
        reply.send(packet).err()
    }

    /// Fails every call, now and from now on.
    pub(super) fn close(&self) {
        let mut table = lock(&self.0);
        table.closed = true;
        table.pending.clear();
    }

    pub(super) fn len(&self) -> usize {
        lock(&self.0).pending.len()
    }
}

impl<In> Table<In> {
    fn free_id(&mut self, max_id: u32) -> Option<u32> {
        (0..max_id).find_map(|_| {
            let id = (self.ids_issued % u64::from(max_id)) as u32 + 1;
            self.ids_issued += 1;
            (!self.pending.contains_key(&id)).then_some(id)
        })
    }

    fn claim(&mut self, packet: &In) -> Option<oneshot::Sender<In>> {
        self.kinds.iter().find_map(|kind| {
            let call = self.pending.get_mut(&(kind.response_id)(packet)?)?;
            call.reply.take_if(|_| call.request == kind.request)
        })
    }
}

impl<In> Drop for Call<'_, In> {
    fn drop(&mut self) {
        lock(&self.calls.0).pending.remove(&self.id);
    }
}
