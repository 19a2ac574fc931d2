//! How to read a protocol's messages, and which to print.

use miaonet_codegen::session::Way;

/// What the command line's flags of the same names say. The default suits most uses.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Who sent the messages. It is needed if each side has a type of its own.
    pub from: Option<Side>,
    /// The messages are all that this side sent, from the start of a connection.
    pub handshake: Option<Side>,
    /// The state that the first message is in.
    pub state: Option<String>,
    /// If any, the only packets to print.
    pub only: Vec<String>,
    /// Packets not to print.
    pub except: Vec<String>,
    /// If any, the server's ports in a capture, in place of the protocol's.
    pub ports: Vec<u16>,
    /// The size of the largest message, in place of the protocol's.
    pub limit: Option<usize>,
}

/// One end of a connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Side {
    /// The one that connects
    Client,
    /// The one that listens
    Server,
}

impl Side {
    pub(crate) fn of(way: Way) -> Self {
        match way {
            Way::ToServer => Self::Client,
            Way::ToClient => Self::Server,
        }
    }

    pub(crate) fn sends(self) -> Way {
        match self {
            Self::Client => Way::ToServer,
            Self::Server => Way::ToClient,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Client => "client",
            Self::Server => "server",
        }
    }
}

/// How the bytes are written down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    /// As [`HexReader`](crate::HexReader) takes them.
    Hex,
    /// As they are.
    Binary,
    /// As numbers from -128 to 255.
    Decimal,
    /// As base64.
    Base64,
}

/// What to print for each message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    /// Annotated hex.
    Explain {
        /// Whether it has ANSI colours.
        colored: bool,
    },
    /// A line of `{"packet": …, "id": …, "value": …}`.
    Json,
}
