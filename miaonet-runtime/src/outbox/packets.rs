//! Whole packets that any number of outboxes can hold.

use std::iter;
use std::sync::{Arc, Mutex};

use miaonet_schema::stream::{BoxedTransform, FrameTransform};

use super::RETAINED;
use crate::{Error, lock};

/// The buffer can be refilled in place, unless a batch has kept it.
#[derive(Clone, Default)]
pub(super) struct Packets(Arc<Contents>);

#[derive(Default)]
struct Contents {
    bytes: Vec<u8>,
    /// Where the first packet ends, which spares most an allocation, and where the others do.
    first_end: Option<usize>,
    later_ends: Vec<usize>,
    /// What each transform so far has made of them.
    wrapped: Mutex<Vec<(BoxedTransform, Packets)>>,
}

/// Leaves out `wrapped`, since a copy is made only to be changed.
impl Clone for Contents {
    fn clone(&self) -> Self {
        let (bytes, later_ends) = (self.bytes.clone(), self.later_ends.clone());
        Self { bytes, later_ends, first_end: self.first_end, wrapped: Mutex::default() }
    }
}

impl Packets {
    /// One packet, or bytes that are ready for the wire.
    #[inline]
    pub(super) fn new(bytes: Vec<u8>) -> Self {
        Self(Arc::new(Contents { first_end: Some(bytes.len()), bytes, ..Contents::default() }))
    }

    #[inline]
    pub(super) fn bytes(&self) -> &[u8] {
        &self.0.bytes
    }

    /// Lets `encode` append one packet, or fail and append nothing.
    #[inline]
    pub(super) fn push<T, E>(
        &mut self,
        encode: impl FnOnce(&mut Vec<u8>) -> Result<T, E>,
    ) -> Result<T, E> {
        let contents = Arc::make_mut(&mut self.0);
        let outcome = encode(&mut contents.bytes)?;
        match contents.first_end {
            None => contents.first_end = Some(contents.bytes.len()),
            Some(_) => contents.later_ends.push(contents.bytes.len()),
        }
        contents.forget_wrapped();
        Ok(outcome)
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        match Arc::get_mut(&mut self.0) {
            Some(contents) if contents.bytes.capacity() <= RETAINED => {
                contents.bytes.clear();
                contents.first_end = None;
                contents.later_ends.clear();
                contents.forget_wrapped();
            }
            _ => *self = Self::default(),
        }
    }

    pub(super) fn frames(&self) -> impl Iterator<Item = &[u8]> {
        let ends = self.0.first_end.iter().chain(&self.0.later_ends);
        iter::once(&0).chain(ends.clone()).zip(ends).map(|(&start, &end)| &self.0.bytes[start..end])
    }

    /// What `transform` makes of them. Only the first to ask with an equal one does the work.
    pub(super) fn wrapped(&self, transform: &BoxedTransform) -> Result<Self, Error> {
        let mut known = lock(&self.0.wrapped);
        if let Some((_, wrapped)) = known.iter().find(|(other, _)| other == transform) {
            return Ok(wrapped.clone());
        }
        let mut bytes = Vec::new();
        for frame in self.frames() {
            let mut wire = Vec::new();
            transform.wrap(frame, &mut wire).map_err(Error::Encode)?;
            if bytes.is_empty() { bytes = wire } else { bytes.extend(wire) }
        }
        let wrapped = Self::new(bytes);
        known.push((transform.clone(), wrapped.clone()));
        Ok(wrapped)
    }
}

impl Contents {
    #[inline]
    fn forget_wrapped(&mut self) {
        match self.wrapped.get_mut() {
            Ok(known) if known.is_empty() => {}
            _ => self.wrapped = Mutex::default(),
        }
    }
}
