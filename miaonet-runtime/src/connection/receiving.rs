//! A connection's incoming half.

use std::future::poll_fn;
use std::pin::Pin;
use std::task::{self, Poll, ready};
use std::{io, mem};

use bytes::BytesMut;
use miaonet_schema::DecodeWith;
use miaonet_schema::stream::Scanner;
use tokio::io::AsyncRead;
use tokio::task::coop;
use tokio_util::io::poll_read_buf;

use super::lending::Lending;
use crate::Error;
use crate::codec::{ReadBuffer, buffer};

/// Tokio makes a task yield after 128 reads, which may hold a million small packets. Charging for
/// packets too keeps a flood from holding up other tasks; charging for each would slow it down.
const PACKETS_PER_CHARGE: u8 = 8;

#[derive(Debug)]
pub(super) struct Receiving<Context> {
    pub(super) scanner: Scanner<Context>,
    buffers: Lending,
    input: Input,
}

impl Receiving<()> {
    pub(super) fn new() -> Self {
        let input = Input { state: State::Open, prepaid_packets: 0 };
        Self { scanner: Scanner::new(), buffers: Lending::default(), input }
    }
}

impl<Context> Receiving<Context> {
    pub(super) fn with_scanner<New>(
        self,
        change: impl FnOnce(Scanner<Context>) -> Scanner<New>,
    ) -> Receiving<New> {
        Receiving { scanner: change(self.scanner), buffers: self.buffers, input: self.input }
    }

    pub(super) fn has_failed(&self) -> bool {
        matches!(self.input.state, State::Failed)
    }

    pub(super) fn into_unread(mut self) -> BytesMut {
        mem::take(self.buffers.unread())
    }

    #[inline]
    pub(super) fn poll_next<In: for<'de> DecodeWith<'de, Context>>(
        &mut self,
        io: &mut (impl AsyncRead + Unpin),
        cx: &mut task::Context<'_>,
    ) -> Poll<Result<Option<In>, Error>> {
        let Self { scanner, buffers, input } = self;
        ready!(input.poll_turn(cx))?;
        let unread = buffers.only_unread();
        loop {
            match scanner.next_in_stream(&mut ReadBuffer(unread), input.has_ended()) {
                // Unwrapping the packet and wrapping it again would copy it.
                packet @ Ok(Some(_)) => {
                    input.charge();
                    return Poll::Ready(packet);
                }
                Ok(None) if input.has_ended() => return Poll::Ready(input.end().map(|()| None)),
                Ok(None) => ready!(input.poll_read(io, cx, unread)),
                Err(error) => return Poll::Ready(Err(input.fail(error))),
            }
        }
    }

    #[inline]
    pub(super) async fn next_borrowed<'a, T: DecodeWith<'a, Context>>(
        &'a mut self,
        io: &mut (impl AsyncRead + Unpin),
    ) -> Result<Option<T>, Error> {
        // Without a frame, or among false starts, there is no bound on the attempts that fail, and
        // each keeps a buffer.
        const { assert!(T::FRAMED, "`recv_borrowed` needs a type with a `frame`") }
        assert!(
            !self.scanner.is_resynchronizing(),
            "`recv_borrowed` cannot resynchronize: use `recv`, or a `Deframer`"
        );
        let Self { scanner, buffers, input } = self;
        poll_fn(|cx| input.poll_turn(cx)).await?;
        let mut lender = buffers.lender();
        loop {
            let (unread, wanted) = (lender.unread(), scanner.wanted::<T>());
            while unread.len() < wanted && !input.has_ended() {
                buffer::prepare_read(unread, wanted);
                poll_fn(|cx| input.poll_read(io, cx, unread)).await;
            }
            let mut loan = lender.lend();
            let mut rest = loan.bytes();
            let scanned = scanner.next_in_stream(&mut rest, input.has_ended());
            loan.leave(rest.len());
            match scanned {
                Ok(Some(packet)) => {
                    input.charge();
                    return Ok(Some(packet));
                }
                Ok(None) if input.has_ended() => return input.end().map(|()| None),
                Ok(None) => lender = loan.carry_over(scanner.wanted::<T>()),
                Err(error) => return Err(input.fail(error)),
            }
        }
    }
}

/// What is known of the stream.
#[derive(Debug)]
struct Input {
    state: State,
    prepaid_packets: u8,
}

#[derive(Debug)]
enum State {
    Open,
    /// It has ended, cleanly or not. Packets behind a false start come before that is reported.
    Ended(io::Result<()>),
    Failed,
}

impl Input {
    #[inline]
    fn poll_turn(&mut self, cx: &mut task::Context<'_>) -> Poll<Result<(), Error>> {
        if matches!(self.state, State::Failed) {
            return Poll::Ready(Err(Error::Closed));
        }
        if self.prepaid_packets == 0 {
            ready!(coop::poll_proceed(cx)).made_progress();
            self.prepaid_packets = PACKETS_PER_CHARGE;
        }
        Poll::Ready(Ok(()))
    }

    #[inline]
    fn charge(&mut self) {
        self.prepaid_packets -= 1;
    }

    #[inline]
    fn has_ended(&self) -> bool {
        matches!(self.state, State::Ended(_))
    }

    #[inline]
    fn poll_read(
        &mut self,
        io: &mut (impl AsyncRead + Unpin),
        cx: &mut task::Context<'_>,
        unread: &mut BytesMut,
    ) -> Poll<()> {
        match ready!(poll_read_buf(Pin::new(io), cx, unread)) {
            Ok(1..) => {}
            end => self.state = State::Ended(end.map(drop)),
        }
        Poll::Ready(())
    }

    /// Reports the end. After a clean one the next call reads again, as from a file that grows.
    #[cold]
    fn end(&mut self) -> Result<(), Error> {
        let State::Ended(Err(error)) = mem::replace(&mut self.state, State::Open) else {
            return Ok(());
        };
        Err(self.fail(Error::Io(error)))
    }

    /// Ends the receiving half, unless `error` is a skipped frame. Gives the first cause.
    #[cold]
    fn fail(&mut self, error: Error) -> Error {
        if matches!(error, Error::Skipped { .. }) {
            self.charge();
            return error;
        }
        match mem::replace(&mut self.state, State::Failed) {
            State::Ended(Err(cause)) => Error::Io(cause),
            _ => error,
        }
    }
}
