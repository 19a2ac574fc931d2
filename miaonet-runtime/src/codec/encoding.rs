//! The outgoing direction: appends whole packets, or nothing.

use std::marker::PhantomData;

use bytes::BytesMut;
use miaonet_schema::Carries;

use crate::Error;

#[derive(Debug)]
pub(crate) struct Encoding<Out, Context> {
    pub(crate) context: Context,
    /// Nothing more may be encoded.
    pub(crate) closed: bool,
    packet: PhantomData<fn(Out)>,
}

impl<Out, Context> Encoding<Out, Context> {
    pub(crate) fn new(context: Context) -> Self {
        Self { context, closed: false, packet: PhantomData }
    }

    /// Goes on with another type or context.
    pub(crate) fn convert<Next, C>(self, map: impl FnOnce(Context) -> C) -> Encoding<Next, C> {
        Encoding { closed: self.closed, ..Encoding::new(map(self.context)) }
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
        Out::encode_packet(packet, output, &mut self.context).map_err(Error::Encode)?;
        self.closed = false;
        Ok(())
    }
}

/// Appends `packet` unless it is over `limit`. After an error, `context` may have changed.
#[inline]
pub(crate) fn encode_within<Out: Carries<P, Context>, P, Context>(
    packet: &P,
    output: &mut BytesMut,
    context: &mut Context,
    limit: usize,
) -> Result<(), Error> {
    let start = output.len();
    Out::encode_packet(packet, output, context).map_err(Error::Encode)?;
    let size = output.len() - start;
    if size > limit {
        output.truncate(start);
        return Err(Error::TooLarge { size, limit });
    }
    Ok(())
}
