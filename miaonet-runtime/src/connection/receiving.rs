//! A connection's incoming half.

use std::pin::Pin;
use std::task::{self, Poll, ready};

use bytes::BytesMut;
use miaonet_schema::DecodeWith;
use miaonet_schema::stream::Scanner;
use tokio::io::AsyncRead;
use tokio::task::coop;
use tokio_util::io::poll_read_buf;

use crate::Error;
use crate::codec::ReadBuffer;

/// Tokio makes a task yield after 128 reads, which may hold a million small packets. Charging for
/// packets too keeps a flood from holding up other tasks; charging for each would slow it down.
const PACKETS_PER_CHARGE: u8 = 8;

#[derive(Debug)]
pub(super) struct Receiving<Context> {
    pub(super) scanner: Scanner<Context>,
    pub(super) unread: BytesMut,
    pub(super) has_failed: bool,
    prepaid_packets: u8,
}

impl Receiving<()> {
    pub(super) fn new() -> Self {
        let (scanner, unread) = Default::default();
        Self { scanner, unread, has_failed: false, prepaid_packets: 0 }
    }
}

impl<Context> Receiving<Context> {
    pub(super) fn with_scanner<New>(
        self,
        change: impl FnOnce(Scanner<Context>) -> Scanner<New>,
    ) -> Receiving<New> {
        let Self { scanner, unread, has_failed, prepaid_packets } = self;
        Receiving { scanner: change(scanner), unread, has_failed, prepaid_packets }
    }

    #[inline]
    pub(super) fn poll_next<In: for<'de> DecodeWith<'de, Context>>(
        &mut self,
        io: &mut (impl AsyncRead + Unpin),
        cx: &mut task::Context<'_>,
    ) -> Poll<Result<Option<In>, Error>> {
        if self.has_failed {
            return Poll::Ready(Err(Error::Closed));
        }
        if self.prepaid_packets == 0 {
            ready!(coop::poll_proceed(cx)).made_progress();
            self.prepaid_packets = PACKETS_PER_CHARGE;
        }
        let mut is_finished = false;
        let error = loop {
            match self.scanner.next_in_stream(&mut ReadBuffer(&mut self.unread), is_finished) {
                Ok(Some(packet)) => {
                    self.prepaid_packets -= 1;
                    return Poll::Ready(Ok(Some(packet)));
                }
                Ok(None) if is_finished => return Poll::Ready(Ok(None)),
                Ok(None) => match ready!(poll_read_buf(Pin::new(&mut *io), cx, &mut self.unread)) {
                    Ok(read) => is_finished = read == 0,
                    Err(error) => break Error::Io(error),
                },
                Err(error) => break error,
            }
        };
        self.has_failed = true;
        Poll::Ready(Err(error))
    }
}
