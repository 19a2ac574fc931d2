//! Typed packets over a transport that needs no runtime.

#[cfg(feature = "std")]
mod blocking;
#[cfg(feature = "embedded-io")]
mod embedded;

#[cfg(feature = "std")]
pub use blocking::BlockingConnection;
#[cfg(feature = "embedded-io")]
pub use embedded::EmbeddedConnection;

use super::{Attempt, Deframer, Error, Framer, Memory, SendError, assert_delimited};
use crate::{Carries, Lend, Reborrow};
use core::fmt::{self, Display};
use core::marker::PhantomData;

/// Receives `In` and sends `Out` with no runtime. Make a `BlockingConnection` over `std::io`, or an
/// `EmbeddedConnection` over embedded-io.
///
/// An error of the transport loses nothing, so a call can be made again after a time-out.
#[derive(Debug)]
pub struct Connection<In, Out, Io, M: Memory, InContext = (), OutContext = ()> {
    io: Io,
    incoming: Deframer<InContext, M>,
    outgoing: Framer<OutContext, M>,
    packets: PhantomData<fn(Out) -> In>,
}

/// Why a [`Connection`] did not receive or send. `E` is the transport's error.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ConnectionError<E> {
    /// The peer's bytes gave no packet.
    Receive(Error),
    /// The packet was refused, and none of it was sent.
    Send(SendError),
    /// Earlier packets could not be written, so this one was not queued.
    Backlog(E),
    /// The transport failed. What is left of a packet goes with the next `send` or `flush`.
    Io(E),
}

impl<E: Display> Display for ConnectionError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Receive(error) => error.fmt(f),
            Self::Send(error) => error.fmt(f),
            Self::Backlog(error) => write!(f, "cannot write the packets before this one: {error}"),
            Self::Io(error) => error.fmt(f),
        }
    }
}

impl<E: core::error::Error> core::error::Error for ConnectionError<E> {}

/// The transports that go with the memory `M`.
#[diagnostic::on_unimplemented(
    note = "a `BlockingConnection` reads from a `std::io::Read`, and an `EmbeddedConnection` from an `embedded_io::Read`"
)]
pub trait Source<M> {
    type Error;

    /// Gives 0 only at the end.
    fn read(&mut self, room: &mut [u8]) -> Result<usize, Self::Error>;
}

#[diagnostic::on_unimplemented(
    note = "a `BlockingConnection` writes to a `std::io::Write`, and an `EmbeddedConnection` to an `embedded_io::Write`"
)]
pub trait Sink<M> {
    type Error;

    /// Takes at least one byte.
    fn write(&mut self, bytes: &[u8]) -> Result<usize, Self::Error>;
    fn flush(&mut self) -> Result<(), Self::Error>;
}

impl<In, Out, Io, M: Memory> Connection<In, Out, Io, M> {
    /// Takes over a transport that is already connected.
    pub const fn new(io: Io) -> Self {
        Self::assemble(io, Deframer::in_memory(()), Framer::in_memory(()))
    }
}

impl<In, Out, Io, M: Memory, InC, OutC> Connection<In, Out, Io, M, InC, OutC> {
    const fn assemble(io: Io, incoming: Deframer<InC, M>, outgoing: Framer<OutC, M>) -> Self {
        Self { io, incoming, outgoing, packets: PhantomData }
    }

    /// Changes the packet types, and keeps all else.
    pub fn switch<In2, Out2>(self) -> Connection<In2, Out2, Io, M, InC, OutC> {
        Connection::assemble(self.io, self.incoming, self.outgoing)
    }

    /// Gives each direction the `context` that its format needs.
    ///
    /// # Panics
    /// As for [`Deframer::replace_context`].
    pub fn with_contexts<InC2, OutC2>(
        self,
        incoming: InC2,
        outgoing: OutC2,
    ) -> Connection<In, Out, Io, M, InC2, OutC2> {
        let incoming = self.incoming.replace_context(incoming);
        Connection::assemble(self.io, incoming, self.outgoing.replace_context(outgoing))
    }

    /// See [`Deframer::with_limit`].
    #[must_use]
    pub fn with_frame_limit(self, bytes: usize) -> Self {
        Self { incoming: self.incoming.with_limit(bytes), ..self }
    }

    /// See [`Deframer::resynchronizing`].
    #[must_use]
    pub fn resynchronizing(self) -> Self
    where
        InC: Clone,
    {
        Self { incoming: self.incoming.resynchronizing(), ..self }
    }

    /// See [`Deframer::skipping_malformed`].
    #[must_use]
    pub fn skipping_malformed(self) -> Self
    where
        InC: Clone,
    {
        Self { incoming: self.incoming.skipping_malformed(), ..self }
    }

    /// The receiving side, for its context, its counters and its layers.
    pub fn incoming(&mut self) -> &mut Deframer<InC, M> {
        &mut self.incoming
    }

    /// The sending side, for its context and its layers.
    pub fn outgoing(&mut self) -> &mut Framer<OutC, M> {
        &mut self.outgoing
    }

    /// The transport.
    pub fn get_ref(&self) -> &Io {
        &self.io
    }

    /// The transport. Reading or writing it bypasses the buffers.
    pub fn get_mut(&mut self) -> &mut Io {
        &mut self.io
    }

    /// The transport, and the deframer with the bytes read but not yet decoded. Flush first.
    pub fn into_parts(self) -> (Io, Deframer<InC, M>) {
        (self.io, self.incoming)
    }
}

impl<In, Out, Io: Source<M>, M: Memory, InC, OutC> Connection<In, Out, Io, M, InC, OutC> {
    /// The next packet, or `None` if the peer closed between packets. If `In` has a lifetime, the
    /// packet borrows from the read buffer.
    ///
    /// # Errors
    /// As for [`Deframer::next`], or if the transport fails.
    pub fn recv(&mut self) -> Result<Option<In::At<'_>>, ConnectionError<Io::Error>>
    where
        In: Lend<InC>,
    {
        self.receive::<In>()
    }

    /// Like [`recv`](Self::recv), for any type.
    ///
    /// # Errors
    /// As for [`recv`](Self::recv).
    pub fn recv_borrowed<'a, T: Lend<InC, At<'a> = T>>(
        &'a mut self,
    ) -> Result<Option<T>, ConnectionError<Io::Error>> {
        self.receive::<T>()
    }

    fn receive<T: Lend<InC>>(&mut self) -> Result<Option<T::At<'_>>, ConnectionError<Io::Error>> {
        const { assert_delimited::<T>() }
        let (mut frames, mut has_ended) = (&mut self.incoming, false);
        loop {
            frames = match frames.lend::<T>().map_err(ConnectionError::Receive)? {
                Attempt::Packet(packet) => return Ok(Some(packet)),
                Attempt::Wanting(_) if has_ended => return Ok(None),
                Attempt::Wanting(frames) => frames,
            };
            let len = self.io.read(frames.room()).map_err(ConnectionError::Io)?;
            has_ended = frames.fill_or_finish(len);
        }
    }
}

impl<In, Out, Io: Sink<M>, M: Memory, InC, OutC> Connection<In, Out, Io, M, InC, OutC> {
    /// Sends an `Out`, or any member of the registry `Out`, and flushes. It may borrow for any
    /// lifetime, whichever `Out` names.
    ///
    /// # Errors
    /// After [`Io`](ConnectionError::Io) the packet is queued, so do not send it again. After any
    /// other error it is not.
    pub fn send<'p, P>(&mut self, packet: &P) -> Result<(), ConnectionError<Io::Error>>
    where
        Out: Reborrow<'p, Type: Carries<P, OutC>>,
    {
        self.feed(packet)?;
        self.flush()
    }

    /// Queues a packet, after writing the earlier ones if the buffer is [full](Framer::is_full).
    /// Follow the last with [`flush`](Self::flush).
    ///
    /// # Errors
    /// If the packet was not queued.
    pub fn feed<'p, P>(&mut self, packet: &P) -> Result<(), ConnectionError<Io::Error>>
    where
        Out: Reborrow<'p, Type: Carries<P, OutC>>,
    {
        if self.outgoing.is_full() {
            self.write_out().map_err(ConnectionError::Backlog)?;
        }
        self.outgoing.push::<Out::Type, P>(packet).map_err(ConnectionError::Send)
    }

    /// Writes every queued packet.
    ///
    /// # Errors
    /// If the transport fails.
    pub fn flush(&mut self) -> Result<(), ConnectionError<Io::Error>> {
        self.write_out().map_err(ConnectionError::Io)?;
        self.outgoing.shrink();
        self.io.flush().map_err(ConnectionError::Io)
    }

    fn write_out(&mut self) -> Result<(), Io::Error> {
        while !self.outgoing.pending().is_empty() {
            let written = self.io.write(self.outgoing.pending())?;
            self.outgoing.advance(written);
        }
        Ok(())
    }
}

impl<C, M: Memory> Deframer<C, M> {
    /// Takes the outcome of a read, and says whether that was the end.
    fn fill_or_finish(&mut self, len: usize) -> bool {
        self.fill(len);
        if len == 0 {
            self.finish();
        }
        len == 0
    }
}
