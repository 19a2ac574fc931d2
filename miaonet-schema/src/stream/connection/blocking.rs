//! A connection over `std::io`.

use super::{Connection, Sink, Source};
use crate::stream::Heap;
use std::io::{self, ErrorKind, Read, Write};
use std::net::TcpStream;

/// A [`Connection`] over any `Read` and `Write`.
///
/// ```
/// use miaonet_schema::prelude::*;
/// use miaonet_schema::stream::BlockingConnection;
///
/// #[derive(Packet, Debug, PartialEq)]
/// #[packet(frame(len = u8))]
/// struct Line<'a>(#[packet(len = rest)] &'a str);
///
/// let mut echo = BlockingConnection::<Line, Line, _>::new(std::collections::VecDeque::new());
/// echo.send(&Line("miao"))?;
/// assert_eq!(echo.recv()?, Some(Line("miao")));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub type BlockingConnection<In, Out, Io = TcpStream, InContext = (), OutContext = ()> =
    Connection<In, Out, Io, Heap, InContext, OutContext>;

impl<Io: Read> Source<Heap> for Io {
    type Error = io::Error;

    fn read(&mut self, room: &mut [u8]) -> io::Result<usize> {
        uninterrupted(|| Read::read(self, room))
    }
}

impl<Io: Write> Sink<Heap> for Io {
    type Error = io::Error;

    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match uninterrupted(|| Write::write(self, bytes))? {
            0 => Err(ErrorKind::WriteZero.into()),
            written => Ok(written),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        uninterrupted(|| Write::flush(self))
    }
}

fn uninterrupted<T>(mut call: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    loop {
        match call() {
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            outcome => return outcome,
        }
    }
}
