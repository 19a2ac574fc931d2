//! A connection over embedded-io and embedded-io-async, with no allocator.

use super::{Connection, ConnectionError, Sink, Source};
use crate::stream::{Attempt, Fixed, assert_delimited};
use crate::{Carries, Lend, Reborrow};

/// A [`Connection`] over embedded-io, with an array of `N` bytes for each direction. Over
/// embedded-io-async, use the methods that end in `_async`.
///
/// ```
/// use miaonet_schema::prelude::*;
/// use miaonet_schema::stream::{ConnectionError, EmbeddedConnection};
///
/// #[derive(Packet)]
/// #[packet(magic = [0xfe], frame(len = u8))]
/// struct Command<'a>(#[packet(len = rest)] &'a str);
///
/// fn serve<Uart>(uart: Uart) -> Result<(), ConnectionError<Uart::Error>>
/// where
///     Uart: embedded_io::Read + embedded_io::Write,
/// {
///     let mut line = EmbeddedConnection::<Command, Command, _, 64>::new(uart).resynchronizing();
///     while let Some(Command(name)) = line.recv()? {
///         let answer = if name == "ping" { "pong" } else { "what?" };
///         line.send(&Command(answer))?;
///     }
///     Ok(())
/// }
/// ```
pub type EmbeddedConnection<In, Out, Io, const N: usize, InContext = (), OutContext = ()> =
    Connection<In, Out, Io, Fixed<N>, InContext, OutContext>;

impl<Io: embedded_io::Read, const N: usize> Source<Fixed<N>> for Io {
    type Error = Io::Error;

    fn read(&mut self, room: &mut [u8]) -> Result<usize, Io::Error> {
        embedded_io::Read::read(self, room)
    }
}

/// `embedded_io::Write` never takes zero bytes, so there is no need to check.
impl<Io: embedded_io::Write, const N: usize> Sink<Fixed<N>> for Io {
    type Error = Io::Error;

    fn write(&mut self, bytes: &[u8]) -> Result<usize, Io::Error> {
        embedded_io::Write::write(self, bytes)
    }

    fn flush(&mut self) -> Result<(), Io::Error> {
        embedded_io::Write::flush(self)
    }
}

impl<In: Lend<InC>, Out, Io: embedded_io_async::Read, const N: usize, InC, OutC>
    Connection<In, Out, Io, Fixed<N>, InC, OutC>
{
    /// Like [`recv`](Self::recv). It is cancel-safe if the transport's `read` is.
    ///
    /// # Errors
    /// As for [`recv`](Self::recv).
    pub async fn recv_async(&mut self) -> Result<Option<In::At<'_>>, ConnectionError<Io::Error>> {
        const { assert_delimited::<In>() }
        let (mut frames, mut has_ended) = (&mut self.incoming, false);
        loop {
            frames = match frames.lend::<In>().map_err(ConnectionError::Receive)? {
                Attempt::Packet(packet) => return Ok(Some(packet)),
                Attempt::Wanting(_) if has_ended => return Ok(None),
                Attempt::Wanting(frames) => frames,
            };
            let len = self.io.read(frames.room()).await.map_err(ConnectionError::Io)?;
            has_ended = frames.fill_or_finish(len);
        }
    }
}

impl<In, Out, Io: embedded_io_async::Write, const N: usize, InC, OutC>
    Connection<In, Out, Io, Fixed<N>, InC, OutC>
{
    /// Like [`send`](Self::send). If it is cancelled, the peer gets all of the packet or none,
    /// provided that the transport's `write` is cancel-safe.
    ///
    /// # Errors
    /// As for [`send`](Self::send).
    pub async fn send_async<'p, P>(&mut self, packet: &P) -> Result<(), ConnectionError<Io::Error>>
    where
        Out: Reborrow<'p, Type: Carries<P, OutC>>,
    {
        self.write_out_async().await.map_err(ConnectionError::Backlog)?;
        self.outgoing.push::<Out::Type, P>(packet).map_err(ConnectionError::Send)?;
        self.flush_async().await
    }

    /// Like [`flush`](Self::flush).
    ///
    /// # Errors
    /// If the transport fails.
    pub async fn flush_async(&mut self) -> Result<(), ConnectionError<Io::Error>> {
        self.write_out_async().await.map_err(ConnectionError::Io)?;
        self.io.flush().await.map_err(ConnectionError::Io)
    }

    async fn write_out_async(&mut self) -> Result<(), Io::Error> {
        while !self.outgoing.pending().is_empty() {
            let written = self.io.write(self.outgoing.pending()).await?;
            self.outgoing.advance(written);
        }
        Ok(())
    }
}
