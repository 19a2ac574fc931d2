//! The incoming direction: a [`Scanner`] over a `BytesMut`.

use bytes::{Buf, BytesMut};
use miaonet_schema::DecodeWith;
use miaonet_schema::stream::{Scanner, Unread};

use super::buffer;
use crate::Error;

/// A stream's read buffer, which is ready for the next read whenever it holds no packet.
pub(crate) struct ReadBuffer<'a>(pub(crate) &'a mut BytesMut);

impl<In: for<'de> DecodeWith<'de, Context>, Context> Unread<In, Context> for ReadBuffer<'_> {
    #[inline]
    fn bytes(&self) -> &[u8] {
        self.0
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_prefix(
        &self,
        len: usize,
        context: &mut Context,
    ) -> Result<(In, &[u8]), miaonet_schema::Error> {
        In::decode_prefix_with(&self.0[..len], context)
    }

    #[inline]
    fn advance(&mut self, len: usize) {
        self.0.advance(len);
    }

    #[inline]
    fn wait_for(&mut self, len: usize) {
        buffer::prepare_read(self.0, len);
    }
}

/// Takes the next packet off the front of a datagram. An error empties it.
pub(crate) fn next_in_datagram<In: for<'de> DecodeWith<'de, Context>, Context>(
    scanner: &mut Scanner<Context>,
    input: &mut BytesMut,
) -> Result<Option<In>, Error> {
    let mut rest = &input[..];
    let packet = scanner.next_in_datagram(&mut rest);
    input.advance(input.len() - rest.len());
    Ok(packet?)
}
