//! Why a command failed.

use std::fmt::{self, Display};
use std::io;
use std::iter::successors;
use std::path::PathBuf;

use crate::sample::Defeated;
use crate::{Change, HexError, Plain, Side, json};

/// Why a command ended early. All that came before the fault has been written.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input failed.
    #[error("cannot read the input")]
    Read(#[source] io::Error),
    /// The output failed.
    #[error("cannot write the output")]
    Write(#[source] io::Error),
    /// The text is not hex.
    #[error(transparent)]
    Hex(#[from] HexError),
    /// A message does not decode or encode.
    #[error("{place}")]
    Packet {
        /// Where the message is.
        place: Position,
        /// What is wrong with it.
        source: miaonet_schema::Error,
    },
    /// The text is not the JSON of a packet.
    #[error("{place}: {cause}")]
    Json {
        /// Where it goes wrong.
        place: Position,
        /// How.
        cause: String,
    },
    /// A message holds a value that has no JSON.
    #[error(transparent)]
    NoJson(#[from] json::Error),
    /// A message is over the limit.
    #[error("{place}: the message is longer than the limit of {limit} bytes")]
    TooLong {
        /// Where the message starts.
        place: Position,
        /// The limit.
        limit: usize,
    },
    /// A handshake stands where a frame should.
    #[error("this is a handshake: put it first, and pass `--handshake {}`", .0.name())]
    UnexpectedHandshake(Side),
    /// The input is not a capture, or is damaged.
    #[error("the capture, at byte {offset}: {cause}")]
    Capture {
        /// Where the bad record starts.
        offset: u64,
        /// What is wrong with it.
        cause: String,
    },
    /// This many of a capture's [notices](crate::Notice) were errors.
    #[error("the capture has {0} {faults}", faults = if *.0 == 1 { "fault" } else { "faults" })]
    Faults(u64),
    /// The options do not suit the protocol.
    #[error("{0}")]
    Usage(String),
    /// A [`Protocol`](crate::Protocol) contradicts itself.
    #[error("the protocol {name} is declared wrongly: {cause}")]
    Protocol {
        /// Its name.
        name: &'static str,
        /// How.
        cause: String,
    },
    /// A hook refuses every sample of some packet.
    #[error(transparent)]
    Sample(#[from] Defeated),
    /// The protocol cannot be generated in a language.
    #[error(transparent)]
    Generate(#[from] miaonet_codegen::Error),
    /// The generated files are not current.
    #[error("run `generate`: {}", .0.iter().map(Change::to_string).collect::<Vec<_>>().join("; "))]
    Stale(Vec<Change>),
    /// `generate` would have to replace a file that is not its own.
    #[error("{} {cause}: move it, or pick another folder", path.display())]
    InTheWay {
        /// The file.
        path: PathBuf,
        /// Why it is left alone.
        cause: String,
    },
    /// A file or a socket failed.
    #[error("cannot {action}")]
    Io {
        /// What was tried.
        action: String,
        /// Why that failed.
        source: io::Error,
    },
}

/// A place in the input. Lines, columns and messages count from 1, and bytes from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Position {
    /// A line.
    #[error("line {0}")]
    Line(u64),
    /// A line, and a byte of it.
    #[error("line {0}, column {1}")]
    Column(u64, u64),
    /// A message, and the offset of its start in the stream.
    #[error("message {0}, from byte {1} of the stream")]
    Message(u64, u64),
}

impl Error {
    pub(crate) fn io(action: impl Display) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { action: action.to_string(), source }
    }
}

/// A test or a build script that returns an error prints this form, so it is the message too.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", Plain(Causes(self)))
    }
}

/// Displays an error and its sources, on one line.
pub(crate) struct Causes<'a>(pub &'a dyn std::error::Error);

impl Display for Causes<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0)?;
        successors(self.0.source(), |error| error.source())
            .try_for_each(|error| write!(f, ": {error}"))
    }
}
