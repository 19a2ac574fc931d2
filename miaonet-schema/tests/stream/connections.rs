//! Connections with no runtime, over a line that takes its time.

use std::collections::VecDeque;
use std::fmt::Debug;
use std::io::{self, ErrorKind};

use fastrand::Rng;
use miaonet_schema::prelude::*;
use miaonet_schema::stream::{BlockingConnection, ConnectionError, Error, Layer};

#[derive(Packet, Debug, PartialEq)]
#[packet(frame(len = varint))]
struct Line<'a>(#[packet(len = rest)] &'a str);

/// Gives back what it is sent, a few bytes at a time, and often times out.
struct Loop {
    bytes: VecDeque<u8>,
    rng: Rng,
}

impl Loop {
    fn new(seed: u64) -> Self {
        Self { bytes: VecDeque::new(), rng: Rng::with_seed(seed) }
    }

    fn share_of(&mut self, len: usize) -> io::Result<usize> {
        match self.rng.u8(..4) {
            0 => Err(ErrorKind::TimedOut.into()),
            1 => Err(ErrorKind::Interrupted.into()),
            _ => Ok(len.min(self.rng.usize(1..20))),
        }
    }
}

impl io::Read for Loop {
    fn read(&mut self, room: &mut [u8]) -> io::Result<usize> {
        if self.bytes.is_empty() {
            return Err(ErrorKind::TimedOut.into());
        }
        let len = self.share_of(room.len())?;
        self.bytes.read(&mut room[..len])
    }
}

impl io::Write for Loop {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let len = self.share_of(bytes.len())?;
        self.bytes.write(&bytes[..len])
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A call that the line may fail.
enum Call<'a> {
    Send(&'a Line<'a>),
    Flush,
    Recv(&'a mut Vec<String>),
}

/// Sends lines to itself in a random order of calls, each of which is made only once.
fn echo<E: Debug>(seed: u64, mut make: impl FnMut(Call<'_>) -> Result<(), ConnectionError<E>>) {
    let rng = &mut Rng::with_seed(seed);
    let lines: Vec<_> =
        ('a'..='z').map(|letter| letter.to_string().repeat(rng.usize(..64))).collect();
    let (mut sent, mut received) = (0, Vec::new());
    while received.len() < lines.len() {
        let (is_send, outcome) = match (rng.u8(..4), lines.get(sent)) {
            (0, Some(line)) => (true, make(Call::Send(&Line(line)))),
            (0 | 1, _) => (false, make(Call::Flush)),
            _ => (false, make(Call::Recv(&mut received))),
        };
        match outcome {
            Ok(()) | Err(ConnectionError::Io(_)) => sent += usize::from(is_send),
            Err(ConnectionError::Backlog(_)) => {}
            Err(error) => panic!("seed {seed}: {error:?}"),
        }
    }
    assert_eq!(received, lines, "seed {seed}");
}

fn keep(line: Option<Line<'_>>, received: &mut Vec<String>) {
    received.push(line.unwrap().0.into());
}

#[test]
fn a_blocking_connection_loses_nothing_to_splits_and_time_outs() {
    for seed in 0..100 {
        let mut line = BlockingConnection::<Line, Line, _>::new(Loop::new(seed));
        if seed % 2 == 1 {
            let cipher = |mut key: Rng| {
                Layer::cipher(move |bytes| bytes.iter_mut().for_each(|byte| *byte ^= key.u8(..)))
            };
            line.incoming().set_layer(cipher(Rng::with_seed(seed)));
            line.outgoing().set_layer(cipher(Rng::with_seed(seed)));
        }
        echo(seed, |call| match call {
            Call::Send(packet) => line.send(packet),
            Call::Flush => line.flush(),
            Call::Recv(received) => line.recv().map(|line| keep(line, received)),
        });
    }
}

#[test]
fn an_end_is_clean_only_between_packets() {
    let mut whole = BlockingConnection::<(), (), _>::new(&b"\x01a"[..]);
    assert_eq!(whole.recv_borrowed().unwrap(), Some(Line("a")));
    assert_eq!(whole.recv_borrowed::<Line<'_>>().unwrap(), None);

    let mut cut = BlockingConnection::<Line, (), _>::new(&b"\x02a"[..]);
    assert!(matches!(
        cut.recv(),
        Err(ConnectionError::Receive(Error::Truncated { received: 2, .. }))
    ));
}

#[test]
fn a_peer_that_takes_nothing_holds_bounded_memory() {
    let mut full = BlockingConnection::<(), Line, _>::new(&mut [][..]);
    let text = "x".repeat(1022);
    let outcomes = (0..100).map(|_| full.send(&Line(&text)));
    assert_eq!(outcomes.filter(|it| matches!(it, Err(ConnectionError::Backlog(_)))).count(), 68);
    assert_eq!(full.outgoing().pending().len(), 32 * 1024);
}

#[cfg(feature = "embedded-io")]
mod embedded {
    use std::future::poll_fn;
    use std::pin::pin;
    use std::task::{Context, Poll, Waker};

    use miaonet_schema::stream::{EmbeddedConnection, SendError};

    use super::*;

    type Uart = EmbeddedConnection<Line<'static>, Line<'static>, Loop, 64>;

    impl embedded_io::ErrorType for Loop {
        type Error = embedded_io::ErrorKind;
    }

    impl embedded_io::Read for Loop {
        fn read(&mut self, room: &mut [u8]) -> Result<usize, Self::Error> {
            io::Read::read(self, room).map_err(|_| Self::Error::TimedOut)
        }
    }

    impl embedded_io::Write for Loop {
        fn write(&mut self, bytes: &[u8]) -> Result<usize, Self::Error> {
            io::Write::write(self, bytes).map_err(|_| Self::Error::TimedOut)
        }

        fn flush(&mut self) -> Result<(), Self::Error> {
            Ok(())
        }
    }

    /// Waits where the others fail.
    async fn patiently(mut call: impl FnMut() -> io::Result<usize>) -> usize {
        poll_fn(|_| call().map_or(Poll::Pending, Poll::Ready)).await
    }

    impl embedded_io_async::Read for Loop {
        async fn read(&mut self, room: &mut [u8]) -> Result<usize, Self::Error> {
            Ok(patiently(|| io::Read::read(self, room)).await)
        }
    }

    impl embedded_io_async::Write for Loop {
        async fn write(&mut self, bytes: &[u8]) -> Result<usize, Self::Error> {
            Ok(patiently(|| io::Write::write(self, bytes)).await)
        }

        async fn flush(&mut self) -> Result<(), Self::Error> {
            Ok(())
        }
    }

    fn poll_once<T>(call: impl Future<Output = T>) -> Poll<T> {
        pin!(call).poll(&mut Context::from_waker(Waker::noop()))
    }

    #[test]
    fn it_loses_nothing_to_splits_and_errors() {
        for seed in 0..100 {
            let mut line = Uart::new(Loop::new(seed));
            echo(seed, |call| match call {
                Call::Send(packet) => line.send(packet),
                Call::Flush => line.flush(),
                Call::Recv(received) => line.recv().map(|line| keep(line, received)),
            });
        }
    }

    #[test]
    fn it_loses_nothing_to_cancellation() {
        for seed in 0..100 {
            let mut line = Uart::new(Loop::new(seed));
            echo(seed, |call| {
                let outcome = match call {
                    Call::Send(_) if line.outgoing().is_full() => {
                        return Err(ConnectionError::Backlog(embedded_io::ErrorKind::Other));
                    }
                    Call::Send(packet) => poll_once(line.send_async(packet)),
                    Call::Flush => poll_once(line.flush_async()),
                    Call::Recv(received) => {
                        poll_once(line.recv_async()).map_ok(|line| keep(line, received))
                    }
                };
                _ = outcome?;
                Ok(())
            });
        }
    }

    #[test]
    fn a_packet_over_the_array_is_refused_and_the_next_is_not() {
        let mut line = Uart::new(Loop::new(0));
        let refused = line.feed(&Line(&"x".repeat(64)));
        assert!(matches!(refused, Err(ConnectionError::Send(SendError::Encode(_)))), "{refused:?}");
        line.feed(&Line("a")).unwrap();
        assert_eq!(line.outgoing().pending(), b"\x01a");
    }
}
