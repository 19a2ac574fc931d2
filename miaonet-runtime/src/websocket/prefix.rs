//! Messages as a stream of bytes, each after its length. So buffers, outboxes and cancellation are
//! those of any connection. The lengths go no further than the [`Transport`](super::Transport).

use miaonet_schema::stream::{BoxedTransform, FrameTransform};
use miaonet_schema::{Error, ErrorKind};

pub(super) const PREFIX: usize = size_of::<usize>();

pub(super) fn prefix(message: &[u8]) -> [u8; PREFIX] {
    message.len().to_ne_bytes()
}

/// The length of the first message in `stream`, with its prefix.
pub(super) fn prefixed_len(stream: &[u8]) -> Option<usize> {
    stream.first_chunk().map(|prefix| PREFIX.saturating_add(usize::from_ne_bytes(*prefix)))
}

/// Makes a message of each frame, after the user's transform if there is one.
#[derive(Clone, PartialEq)]
pub(super) struct Prefixed(pub(super) Option<BoxedTransform>);

impl FrameTransform for Prefixed {
    fn wrap(&self, frame: &[u8], out: &mut Vec<u8>) -> Result<(), Error> {
        let mut wrapped = Vec::new();
        let message = match &self.0 {
            Some(transform) => transform.wrap(frame, &mut wrapped).map(|()| &wrapped[..])?,
            None => frame,
        };
        out.reserve(PREFIX + message.len());
        out.extend(prefix(message));
        out.extend_from_slice(message);
        Ok(())
    }

    fn measure(&self, stream: &[u8], _: usize) -> Result<Option<usize>, Error> {
        Ok(prefixed_len(stream))
    }

    fn unwrap(&self, wire: &[u8], out: &mut Vec<u8>, limit: usize) -> Result<(), Error> {
        let message = &wire[PREFIX..];
        match &self.0 {
            None => out.extend_from_slice(message),
            Some(transform) if transform.measure(message, 0)? == Some(message.len()) => {
                transform.unwrap(message, out, limit)?;
            }
            Some(_) => return Err(ErrorKind::BadTransform("message: not one whole frame").into()),
        }
        Ok(())
    }

    fn message_prefix_len(&self) -> Option<usize> {
        Some(PREFIX)
    }
}
