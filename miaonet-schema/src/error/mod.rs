//! What went wrong, and where.

mod kind;
#[cfg_attr(not(feature = "alloc"), path = "wordless.rs")]
mod words;

#[cfg(feature = "alloc")]
pub(crate) use kind::write_as_text;
pub use kind::{ErrorKind, Unit};

use crate::heap::{self, Held};
use core::fmt::{self, Display};
use core::ops::Range;
use words::Words;

/// A failure to encode or decode.
///
/// It prints as `Roster.players[3].name at byte 187: invalid UTF-8`. Without the feature `alloc` it
/// has only its kind and its offset.
#[derive(Clone)]
pub struct Error(Held<Details>);

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    offset: Option<usize>,
    words: Words,
    /// Whether it lies in a field or a variant, and not just in the outermost type.
    is_in_a_part: bool,
    /// The addresses of the message, once the error has left the call that it arose in.
    message: Option<Range<usize>>,
}

impl PartialEq for Error {
    fn eq(&self, Self(other): &Self) -> bool {
        let Details { kind, offset, words, .. } = &*self.0;
        (kind, offset, words) == (&other.kind, &other.offset, &other.words)
    }
}

impl Eq for Error {}

impl Error {
    /// An error in your own words, for a custom codec. The caller fills in its place.
    pub fn custom(message: impl Display) -> Self {
        ErrorKind::Custom(heap::message(message)).into()
    }

    /// The cause.
    pub fn kind(&self) -> &ErrorKind {
        &self.0.kind
    }

    /// The field at fault, starting with the outermost type or, in a registry, the packet. It is
    /// empty without the feature `alloc`.
    pub fn path(&self) -> &str {
        self.0.words.path()
    }

    /// The position of the fault, in bytes from the start of the message.
    pub fn offset(&self) -> usize {
        self.0.offset.unwrap_or(0)
    }

    /// If the input ended early, the least number of further bytes that could complete it.
    ///
    /// Running out inside a `len` region is malformed input, and gives `None`.
    pub fn needed(&self) -> Option<usize> {
        match self.0.kind {
            ErrorKind::Truncated { needed } => Some(needed),
            _ => None,
        }
    }

    #[cold]
    #[cfg_attr(not(feature = "alloc"), inline)]
    pub(crate) fn new(kind: ErrorKind, offset: usize) -> Self {
        Self::placed(kind, Some(offset))
    }

    #[inline(always)]
    fn placed(kind: ErrorKind, offset: Option<usize>) -> Self {
        Self(heap::hold(|| Details {
            kind,
            offset,
            words: Words::default(),
            is_in_a_part: false,
            message: None,
        }))
    }

    /// The error `kind` of an integer, or of the `u128` with these bits if it `is_beyond_i128`.
    #[cold]
    #[cfg_attr(not(feature = "alloc"), inline)]
    pub(crate) fn about_number(
        kind: impl Fn(i128) -> ErrorKind,
        bits: i128,
        is_beyond_i128: bool,
        offset: usize,
    ) -> Self {
        if !is_beyond_i128 {
            return Self::new(kind(bits), offset);
        }
        // The kind holds the nearest number that it can.
        let error = Self::new(kind(i128::MAX), offset);
        #[cfg(feature = "alloc")]
        let error = {
            let (nearest, number) = (heap::message(i128::MAX), heap::message(bits as u128));
            let wording = heap::message(error.kind()).replacen(&nearest, &number, 1);
            error.worded(format_args!("{wording}"))
        };
        error
    }

    #[cold]
    #[cfg_attr(not(feature = "alloc"), inline)]
    pub(crate) fn worded(mut self, wording: fmt::Arguments<'_>) -> Self {
        self.0.words.set_cause(wording);
        self
    }

    #[cold]
    #[cfg_attr(not(feature = "alloc"), inline)]
    pub(crate) fn at(mut self, offset: usize) -> Self {
        self.0.offset = Some(offset);
        self
    }

    /// Leaves its place for the codec's field to give.
    #[cold]
    #[cfg_attr(not(feature = "alloc"), inline)]
    pub(crate) fn unplaced(mut self) -> Self {
        self.0.offset = None;
        self
    }

    /// Marks it as the outcome of a whole call on `message`, and starts its path with `name`.
    #[cold]
    #[cfg_attr(not(feature = "alloc"), inline)]
    pub(crate) fn leaving(mut self, name: &str, message: &[u8]) -> Self {
        self.0.words.prepend(name);
        self.0.message = Some(addresses(message));
        self
    }

    /// Places what a user's code returned, in a field at `offset`. If the input ended early, that
    /// stands only if more could follow the `pending` bytes, and it is those that fell short.
    #[cold]
    #[cfg_attr(not(feature = "alloc"), inline)]
    pub(crate) fn adopted(mut self, offset: usize, pending: Option<&[u8]>) -> Self {
        let own_call = self.0.message.take();
        if own_call.is_some() || self.0.offset.is_none() {
            self.0.offset = Some(offset);
        }
        let could_go_on = pending.map(addresses).is_some_and(|pending| {
            own_call.is_none_or(|own| own.start >= pending.start && own.end == pending.end)
        });
        if self.needed().is_some() && !could_go_on {
            self.0.kind = ErrorKind::Overrun;
        }
        self
    }

    /// Moves it from bytes of their own to where they start in the message.
    #[cold]
    #[cfg_attr(not(feature = "alloc"), inline)]
    pub(crate) fn shifted(mut self, start: usize) -> Self {
        self.0.offset = self.0.offset.map(|offset| start + offset);
        self
    }

    /// Puts `segment`, a name or an index in brackets, at the front of the path.
    #[cold]
    #[cfg_attr(not(feature = "alloc"), inline)]
    pub(crate) fn within(mut self, segment: &str) -> Self {
        self.0.words.prepend(segment);
        self.0.is_in_a_part |= !segment.is_empty();
        self
    }

    /// Puts `[index]` at the front of the path.
    #[cold]
    #[cfg_attr(not(feature = "alloc"), inline)]
    pub(crate) fn within_item(self, index: usize) -> Self {
        self.within(&heap::message(format_args!("[{index}]")))
    }

    #[inline]
    pub(crate) fn is_in_a_part(&self) -> bool {
        self.0.is_in_a_part
    }

    #[cold]
    #[cfg_attr(not(feature = "alloc"), inline)]
    pub(crate) fn needing_at_least(mut self, least: usize) -> Self {
        if let ErrorKind::Truncated { needed } = &mut self.0.kind {
            *needed = least.max(*needed);
        }
        self
    }
}

fn addresses(bytes: &[u8]) -> Range<usize> {
    let Range { start, end } = bytes.as_ptr_range();
    start.addr()..end.addr()
}

impl From<ErrorKind> for Error {
    #[cold]
    #[cfg_attr(not(feature = "alloc"), inline)]
    fn from(kind: ErrorKind) -> Self {
        Self::placed(kind, None)
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = self.path();
        Abridged(path).fmt(f)?;
        match (self.0.offset, path) {
            (Some(offset), "") => write!(f, "at byte {offset}: ")?,
            (Some(offset), _) => write!(f, " at byte {offset}: ")?,
            (None, "") => {}
            (None, _) => f.write_str(": ")?,
        }
        match self.0.words.cause() {
            Some(wording) => f.write_str(wording),
            None => self.0.kind.fmt(f),
        }
    }
}

/// A path, without its middle if it goes through deep recursion.
pub(crate) struct Abridged<'a>(pub &'a str);

impl Display for Abridged<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const EACH_END: usize = 80;

        let Self(path) = self;
        if path.len() <= 3 * EACH_END {
            return f.write_str(path);
        }
        let head = &path[..path.floor_char_boundary(EACH_END)];
        write!(f, "{head}…{}", &path[path.ceil_char_boundary(path.len() - EACH_END)..])
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Error({self})")
    }
}

impl core::error::Error for Error {}
