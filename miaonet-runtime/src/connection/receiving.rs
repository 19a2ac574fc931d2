//! A connection's incoming half.

use std::future::poll_fn;
use std::pin::Pin;
use std::task::{self, Poll, ready};
use std::{io, mem};

use miaonet_schema::stream::{Attempt, Deframer};
use miaonet_schema::{DecodeWith, Lend};
use tokio::io::AsyncRead;
use tokio::task::coop;
use tokio_util::io::poll_read_buf;

use crate::Error;

/// Tokio makes a task yield after 128 reads, which may hold a million small packets. Charging for
/// packets too keeps a flood from holding up other tasks; charging for each would slow it down.
const PACKETS_PER_CHARGE: u8 = 8;

#[derive(Debug)]
pub(super) struct Receiving<Context> {
    pub(super) frames: Deframer<Context>,
    input: Input,
}

impl Receiving<()> {
    pub(super) fn new() -> Self {
        Self { frames: Deframer::new(), input: Input { state: State::Open, prepaid_packets: 0 } }
    }
}

impl<Context> Receiving<Context> {
    pub(super) fn map<New>(
        self,
        change: impl FnOnce(Deframer<Context>) -> Deframer<New>,
    ) -> Receiving<New> {
        Receiving { frames: change(self.frames), input: self.input }
    }

    pub(super) fn has_failed(&self) -> bool {
        matches!(self.input.state, State::Failed)
    }

    #[inline]
    pub(super) fn poll_next<In: for<'de> DecodeWith<'de, Context>>(
        &mut self,
        io: &mut (impl AsyncRead + Unpin),
        cx: &mut task::Context<'_>,
    ) -> Poll<Result<Option<In>, Error>> {
        let Self { frames, input } = self;
        ready!(input.poll_turn(cx))?;
        loop {
            match frames.take() {
                // Unwrapping the packet and wrapping it again would copy it.
                packet @ Ok(Some(_)) => {
                    input.charge();
                    return Poll::Ready(packet);
                }
                Ok(None) if input.has_ended() => return Poll::Ready(input.end().map(|()| None)),
                Ok(None) => ready!(input.poll_read(io, cx, frames)),
                Err(_) if frames.is_resynchronizing() => {}
                Err(error) => return Poll::Ready(Err(input.fail(error))),
            }
        }
    }

    #[inline]
    pub(super) async fn next_borrowed<'a, T: Lend<Context, At<'a> = T>>(
        &'a mut self,
        io: &mut (impl AsyncRead + Unpin),
    ) -> Result<Option<T>, Error> {
        let (mut frames, input) = (&mut self.frames, &mut self.input);
        poll_fn(|cx| input.poll_turn(cx)).await?;
        loop {
            frames = match frames.lend::<T>() {
                Ok(Attempt::Packet(packet)) => {
                    input.charge();
                    return Ok(Some(packet));
                }
                Ok(Attempt::Wanting(_)) if input.has_ended() => return input.end().map(|()| None),
                Ok(Attempt::Wanting(frames)) => frames,
                Err(error) => return Err(input.fail(error.into())),
            };
            poll_fn(|cx| input.poll_read(io, cx, frames)).await;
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
    fn poll_read<Context>(
        &mut self,
        io: &mut (impl AsyncRead + Unpin),
        cx: &mut task::Context<'_>,
        frames: &mut Deframer<Context>,
    ) -> Poll<()> {
        match ready!(frames.read_with(|buffer| poll_read_buf(Pin::new(io), cx, buffer))) {
            Ok(1..) => {}
            end => {
                frames.finish();
                self.state = State::Ended(end.map(drop));
            }
        }
        Poll::Ready(())
    }

    /// Reports the end. After a clean one the next call reads again, as from a file that grows.
    #[cold]
    fn end(&mut self) -> Result<(), Error> {
        let State::Ended(Err(error)) = mem::replace(&mut self.state, State::Open) else {
            return Ok(());
        };
        Err(self.fail(Error::from_transport(error)))
    }

    /// Ends the receiving half, unless `error` is a skipped frame. Gives the first cause.
    #[cold]
    fn fail(&mut self, error: Error) -> Error {
        if matches!(error, Error::Skipped { .. }) {
            self.charge();
            return error;
        }
        match mem::replace(&mut self.state, State::Failed) {
            State::Ended(Err(cause)) => Error::from_transport(cause),
            _ => error,
        }
    }
}
