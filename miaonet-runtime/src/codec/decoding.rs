//! The incoming direction: finds the packets in a stream of bytes, or in a datagram.

use std::marker::PhantomData;

use bytes::{Buf, BytesMut};
use miaonet_schema::{DecodeWith, Packet};

use super::buffer;
use crate::Error;

const FRAMED_LIMIT: usize = 1024 * 1024;
/// Lower, since a packet with no frame is decoded again each time that more of it arrives.
const UNFRAMED_LIMIT: usize = 64 * 1024;

#[derive(Debug)]
pub(crate) struct Decoding<In, Context> {
    pub(crate) context: Context,
    /// `None` is the default of whichever type is being decoded.
    limit: Option<usize>,
    /// The next packet is known to take at least this many bytes.
    wanted: usize,
    consumed: u64,
    packet: PhantomData<fn() -> In>,
}

impl<In, Context> Decoding<In, Context> {
    pub(crate) fn new(context: Context) -> Self {
        Self { context, limit: None, wanted: 1, consumed: 0, packet: PhantomData }
    }

    /// Goes on from the same place in the stream with another type or context.
    pub(crate) fn convert<Next, C>(self, map: impl FnOnce(Context) -> C) -> Decoding<Next, C> {
        Decoding { limit: self.limit, consumed: self.consumed, ..Decoding::new(map(self.context)) }
    }

    pub(crate) fn set_limit(&mut self, bytes: usize) {
        self.limit = Some(bytes);
        self.wanted = 1;
    }

    pub(crate) fn consumed(&self) -> u64 {
        self.consumed
    }
}

impl<In: Packet, Context> Decoding<In, Context> {
    fn limit(&self) -> usize {
        self.limit.unwrap_or(if In::FRAMED { FRAMED_LIMIT } else { UNFRAMED_LIMIT })
    }

    /// Notes how long to wait after `error` in the first `seen` bytes, if waiting can help.
    #[cold]
    fn await_more(&mut self, seen: usize, error: miaonet_schema::Error) -> Result<(), Error> {
        let Some(needed) = error.needed() else { return Err(Error::Malformed(error)) };
        let (size, limit) = (seen.saturating_add(needed), self.limit());
        if size > limit {
            return Err(Error::TooLarge { size, limit });
        }
        self.wanted = size;
        Ok(())
    }
}

impl<In: for<'de> DecodeWith<'de, Context>, Context> Decoding<In, Context> {
    /// Takes one packet off the front of `input`, if all of it is there.
    #[inline]
    fn take_first(&mut self, input: &mut BytesMut) -> Result<Option<In>, Error> {
        if input.len() < self.wanted {
            buffer::prepare_read(input, self.wanted);
            return Ok(None);
        }
        let seen = input.len().min(self.limit());
        match In::decode_prefix_with(&input[..seen], &mut self.context) {
            Ok((packet, rest)) => {
                let size = seen - rest.len();
                input.advance(size);
                self.consumed += size as u64;
                self.wanted = 1;
                Ok(Some(packet))
            }
            Err(error) => {
                self.await_more(seen, error)?;
                buffer::prepare_read(input, self.wanted);
                Ok(None)
            }
        }
    }

    /// Takes all of `input` as one packet, if all of it is there.
    fn take_whole(&mut self, input: &mut BytesMut) -> Result<Option<In>, Error> {
        let (size, limit) = (input.len(), self.limit());
        if size > limit {
            return Err(Error::TooLarge { size, limit });
        }
        match In::decode_with(input, &mut self.context) {
            Ok(packet) => {
                input.clear();
                self.consumed += size as u64;
                Ok(Some(packet))
            }
            Err(error) => self.await_more(size, error).map(|()| None),
        }
    }

    /// More may follow `input`.
    #[inline]
    pub(crate) fn next_in_stream(&mut self, input: &mut BytesMut) -> Result<Option<In>, Error> {
        const {
            assert!(
                In::FRAMED || !In::OPEN_ENDED,
                "a stream cannot tell where `rest` or `remaining` ends: give the type a `frame`"
            );
            assert!(
                In::FRAMED || !In::HAS_CONTEXT,
                "a partial packet would change the context: give the type a `frame`"
            );
            assert!(
                !matches!(In::FIXED_LEN, Some(0)),
                "a stream cannot carry packets of no bytes: give the type a `frame`"
            );
        }
        self.take_first(input)
    }

    /// `input` is all that there will be: the end of a stream, or a datagram.
    pub(crate) fn next_in_whole(&mut self, input: &mut BytesMut) -> Result<Option<In>, Error> {
        let received = input.len();
        if received == 0 {
            return Ok(None);
        }
        let taken = if In::FRAMED { self.take_first(input) } else { self.take_whole(input) };
        let packet = taken.and_then(|packet| packet.ok_or(Error::Truncated { received }));
        if packet.is_err() {
            // `UdpFramed` keeps the bytes after an error, and would report it for ever.
            input.clear();
            self.wanted = 1;
        }
        packet.map(Some)
    }
}
