//! What can stand between packets and the wire.

use crate::Error;
use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::Any;
use core::fmt;

/// Changes each byte of a stream in place, in order.
pub type Cipher = Box<dyn FnMut(&mut [u8]) + Send + Sync>;
/// Is shown the bytes of each frame.
pub type Tap = Box<dyn FnMut(&[u8]) + Send + Sync>;

/// A step between the packets of one direction and the wire, which can be switched on between any
/// two of them. A direction has at most one of each kind, and these are in order from the packets.
pub enum Layer {
    /// See [`Layer::tap`].
    Tap(Tap),
    /// See [`Layer::transform`].
    Transform(BoxedTransform),
    /// See [`Layer::cipher`].
    Cipher(Cipher),
}

impl Layer {
    /// Shows `tap` each frame as its type declares it, header included. That includes an incoming
    /// frame that is whole but malformed.
    pub fn tap(tap: impl FnMut(&[u8]) + Send + Sync + 'static) -> Self {
        Self::Tap(Box::new(tap))
    }

    /// Replaces each frame with another on the wire.
    pub fn transform(transform: impl FrameTransform + Clone + PartialEq) -> Self {
        Self::Transform(BoxedTransform(Box::new(transform)))
    }

    /// Has `cipher` change each byte of the stream in place, in order and in pieces of any size.
    pub fn cipher(cipher: impl FnMut(&mut [u8]) + Send + Sync + 'static) -> Self {
        Self::Cipher(Box::new(cipher))
    }
}

impl fmt::Debug for Layer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Tap(_) => "Tap",
            Self::Transform(_) => "Transform",
            Self::Cipher(_) => "Cipher",
        })
    }
}

/// Turns each frame into another that says where it ends, and back.
///
/// It keeps no state, and equal transforms must give equal bytes: a packet that goes to many peers
/// is wrapped once for all whose transforms are equal.
pub trait FrameTransform: Any + Send + Sync {
    /// Writes what stands for `frame` on the wire to `out`, which is empty.
    ///
    /// # Errors
    /// If nothing would unwrap to `frame`.
    fn wrap(&self, frame: &[u8], out: &mut Vec<u8>) -> Result<(), Error>;

    /// The length of the wire's frame at the start of `stream`, or `None` until that can be told.
    ///
    /// An earlier call gave `None` for the first `seen` bytes, so a search for the frame's end need
    /// not go over them again.
    ///
    /// # Errors
    /// If its header is malformed.
    fn measure(&self, stream: &[u8], seen: usize) -> Result<Option<usize>, Error>;

    /// Writes what the whole frame `wire` stands for to `out`, which is empty. That is any number of
    /// framed packets, or one of another type.
    ///
    /// # Errors
    /// If `wire` is malformed. One that inflates must also stop, with
    /// [`TooMuchMemory`](crate::ErrorKind::TooMuchMemory), before `out` has grown far beyond `limit`.
    fn unwrap(&self, wire: &[u8], out: &mut Vec<u8>, limit: usize) -> Result<(), Error>;

    /// For a transport of whole messages, which bounds their size itself: how many bytes it puts
    /// before each. The peer did not write those, so a message is never a false start.
    #[doc(hidden)]
    fn message_prefix_len(&self) -> Option<usize> {
        None
    }
}

/// Any [`FrameTransform`], which can still be cloned and compared.
pub struct BoxedTransform(Box<dyn Comparable>);

trait Comparable: FrameTransform {
    fn boxed(&self) -> Box<dyn Comparable>;
    fn equals(&self, other: &dyn Any) -> bool;
}

impl<T: FrameTransform + Clone + PartialEq> Comparable for T {
    fn boxed(&self) -> Box<dyn Comparable> {
        Box::new(self.clone())
    }

    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

impl Clone for BoxedTransform {
    fn clone(&self) -> Self {
        Self(self.0.boxed())
    }
}

impl PartialEq for BoxedTransform {
    fn eq(&self, other: &Self) -> bool {
        self.0.equals(&*other.0)
    }
}

impl FrameTransform for BoxedTransform {
    fn wrap(&self, frame: &[u8], out: &mut Vec<u8>) -> Result<(), Error> {
        self.0.wrap(frame, out)
    }

    fn measure(&self, stream: &[u8], seen: usize) -> Result<Option<usize>, Error> {
        self.0.measure(stream, seen)
    }

    fn unwrap(&self, wire: &[u8], out: &mut Vec<u8>, limit: usize) -> Result<(), Error> {
        self.0.unwrap(wire, out, limit)
    }

    fn message_prefix_len(&self) -> Option<usize> {
        self.0.message_prefix_len()
    }
}
