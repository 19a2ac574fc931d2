//! A transform that sends each frame as a line of COBS. The fuzzer uses it too.

use std::cell::Cell;

use miaonet_schema::stream::FrameTransform;
use miaonet_schema::transform::Cobs;
use miaonet_schema::{Error, Transform};

thread_local! {
    /// How many bytes [`Stuffed`] has looked at for the end of a frame.
    pub static SEARCHED: Cell<usize> = const { Cell::new(0) };
}

#[derive(Clone, PartialEq)]
pub struct Stuffed;

impl FrameTransform for Stuffed {
    fn wrap(&self, frame: &[u8], out: &mut Vec<u8>) -> Result<(), Error> {
        Cobs.encode(frame, out)?;
        out.push(0);
        Ok(())
    }

    fn measure(&self, stream: &[u8], seen: usize) -> Result<Option<usize>, Error> {
        let end = stream[seen..].iter().position(|byte| *byte == 0);
        SEARCHED.set(SEARCHED.get() + end.map_or(stream.len() - seen, |end| end + 1));
        Ok(end.map(|end| seen + end + 1))
    }

    fn unwrap(&self, wire: &[u8], out: &mut Vec<u8>, limit: usize) -> Result<(), Error> {
        Cobs.decode(&wire[..wire.len() - 1], out, limit)
    }
}
