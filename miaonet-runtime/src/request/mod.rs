//! Typed requests and responses, on top of an outbox.

mod calls;
mod unsolicited;

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use miaonet_schema::{Carries, DecodeWith};
use tokio::io::AsyncRead;

use crate::{Error, Framing, Inbox, Outbox};
use calls::Calls;
use unsolicited::InUse;
pub use unsolicited::Unsolicited;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

/// Pairs a request with its response, on a connection that receives `In` and sends `Out`, and says
/// where their ID lives.
///
/// The implementing type need not be a packet itself, and needs no field for the ID.
///
/// ```
/// # use miaonet_runtime::Request;
/// # use miaonet_schema::prelude::*;
/// #[derive(Packet)]
/// enum Message {
///     Lookup { id: u32, name: String },
///     Found { id: u32, age: u8 },
/// }
///
/// struct AgeOf(String);
///
/// impl Request<Message, Message> for AgeOf {
///     type Response = u8;
///
///     fn into_packet(self, id: u32) -> Message {
///         Message::Lookup { id, name: self.0 }
///     }
///
///     fn response_id(packet: &Message) -> Option<u32> {
///         if let Message::Found { id, .. } = packet { Some(*id) } else { None }
///     }
///
///     fn into_response(packet: Message) -> Option<u8> {
///         if let Message::Found { age, .. } = packet { Some(age) } else { None }
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    note = "implement `Request<{In}, {Out}>` for `{Self}`, or for a wrapper if it is from another crate"
)]
pub trait Request<In, Out>: 'static {
    /// What [`Caller::call`] returns.
    type Response;

    /// The largest ID that the packets can hold. IDs count up from 1, and start again after this.
    const MAX_ID: u32 = i32::MAX as u32;

    /// The packet that makes this request under `id`.
    fn into_packet(self, id: u32) -> Out;

    /// The ID that `packet` answers, if it is a response to this type of request.
    fn response_id(packet: &In) -> Option<u32>;

    /// The response in a packet that [`response_id`](Self::response_id) recognised.
    /// `None` fails the call with [`Error::Malformed`].
    fn into_response(packet: In) -> Option<Self::Response>;
}

/// Makes calls on one connection. Clones share it, and their calls run concurrently.
pub struct Caller<In, Out, Context = ()> {
    outbox: Outbox<Out, Context>,
    calls: Arc<Calls<In>>,
    timeout: Duration,
    in_use: Arc<InUse>,
}

impl<In, Out, Context> Caller<In, Out, Context> {
    /// Spawns the task that reads `inbox`. It hands each response to its call, and every other
    /// packet to the [`Unsolicited`].
    ///
    /// The connection is closed when that and every `Caller` have been dropped.
    pub fn spawn<Io, InContext, F: Framing>(
        inbox: Inbox<In, Io, InContext, F>,
        outbox: Outbox<Out, Context>,
    ) -> (Self, Unsolicited<In>)
    where
        In: for<'de> DecodeWith<'de, InContext> + Send + 'static,
        Io: AsyncRead + Send + Unpin + 'static,
        InContext: Send + 'static,
    {
        let calls = Arc::new(Calls::new());
        let in_use = Arc::new(InUse(Arc::clone(inbox.queue())));
        let unsolicited = Unsolicited::spawn(inbox, Arc::clone(&calls), Arc::clone(&in_use));
        (Self { outbox, calls, timeout: DEFAULT_TIMEOUT, in_use }, unsolicited)
    }

    /// A caller on the same connection whose calls wait for `timeout`. The default is 30 s.
    #[must_use]
    pub fn with_timeout(&self, timeout: Duration) -> Self {
        Self { timeout, ..self.clone() }
    }

    /// Sends `request` and waits for its response.
    ///
    /// Fails with [`Error::TimedOut`], or with [`Error::Closed`] if the connection ends first;
    /// [`Unsolicited::recv`] says why it did. Dropping the future forgets the call.
    pub async fn call<R>(&self, request: R) -> Result<R::Response, Error>
    where
        R: Request<In, Out>,
        Out: Carries<Out, Context>,
    {
        let mut call = self.calls.begin::<R, Out>()?;
        self.outbox.send(&request.into_packet(call.id))?;
        let response = tokio::time::timeout(self.timeout, &mut call.response).await;
        let packet = response.map_err(|_| Error::TimedOut)?.map_err(|_| Error::Closed)?;
        R::into_response(packet).ok_or_else(|| {
            Error::Malformed(miaonet_schema::Error::custom("the response does not fit its request"))
        })
    }

    /// For the packets that need no response.
    pub fn outbox(&self) -> &Outbox<Out, Context> {
        &self.outbox
    }

    /// How many calls wait for a response.
    pub fn pending_calls(&self) -> usize {
        self.calls.len()
    }
}

impl<In, Out, Context> Clone for Caller<In, Out, Context> {
    fn clone(&self) -> Self {
        Self {
            outbox: self.outbox.clone(),
            calls: Arc::clone(&self.calls),
            timeout: self.timeout,
            in_use: Arc::clone(&self.in_use),
        }
    }
}

impl<In, Out, Context> fmt::Debug for Caller<In, Out, Context> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Caller")
            .field("pending_calls", &self.pending_calls())
            .field("timeout", &self.timeout)
            .finish_non_exhaustive()
    }
}
