//! The outgoing direction: appends whole packets, or nothing.

use std::marker::PhantomData;

use bytes::BytesMut;
use miaonet_schema::Carries;

use crate::Error;

#[derive(Debug)]
pub(crate) struct Encoding<Out, Context> {
    pub(crate) context: Context,
    pub(crate) limit: usize,
    /// Nothing more may be encoded.
    pub(crate) closed: bool,
    packet: PhantomData<fn(Out)>,
}

impl<Out, Context> Encoding<Out, Context> {
    pub(crate) fn new(context: Context) -> Self {
        Self { context, limit: usize::MAX, closed: false, packet: PhantomData }
    }

    /// Goes on with another type or context.
    pub(crate) fn convert<Next, C>(self, map: impl FnOnce(Context) -> C) -> Encoding<Next, C> {
        Encoding { limit: self.limit, closed: self.closed, ..Encoding::new(map(self.context)) }
    }

    #[inline]
    pub(crate) fn encode<P>(&mut self, packet: &P, output: &mut BytesMut) -> Result<(), Error>
    where
        Out: Carries<P, Context>,
    {
        if self.closed {
            return Err(Error::Closed);
        }
        // Until this packet is whole, a context may be ahead of the peer's. An error or a panic
        // leaves it so for good.
        self.closed = Out::HAS_CONTEXT;
        let start = output.len();
        Out::encode_packet(packet, output, &mut self.context).map_err(Error::Encode)?;
        let size = output.len() - start;
        if size > self.limit {
            output.truncate(start);
            return Err(Error::TooLarge { size, limit: self.limit });
        }
        self.closed = false;
        Ok(())
    }
}
