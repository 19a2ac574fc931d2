//! Turns streams of packets into annotated hex or JSON, and JSON back into hex.
//!
//! Both directions hold one message at a time, and print each as soon as it is whole.
//!
//! ```
//! use miaonet::inspect::{self, Input, Output, Protocol};
//!
//! let mut json = Vec::new();
//! inspect::decode(Protocol::BlockOffensive, Input::Hex, Output::Json, &b"15 01"[..], &mut json)?;
//! assert_eq!(json, b"{\"packet\":\"VoteCast\",\"id\":21,\"value\":{\"agree\":true}}\n");
//! # Ok::<(), inspect::Error>(())
//! ```

mod decode;
mod encode;
mod hex;
mod json_reader;
mod json_writer;
mod lines;
mod pump;

use std::io;

use miaonet_schema::protocols::blockoffensive::{self, BlockOffensivePacket};
use miaonet_schema::{Reference, reference};

pub use self::decode::{Input, Output, decode};
pub use self::encode::encode;
pub use self::hex::{HexError, HexFault, HexReader};
pub use self::json_reader::{MAX_JSON_BYTES, MAX_JSON_DEPTH};
use crate::protocol::{ClientHello, HandshakeAck, MiaoPacket, Version};

/// What a stream holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    /// MiaoNet frames, one after another.
    MiaoNet {
        /// The side whose handshake comes before them, if any.
        handshake: Option<Side>,
    },
    /// BlockOffensive messages. They have no length, so each is a line of hex or a whole binary input.
    BlockOffensive,
}

impl Protocol {
    /// The protocol's reference.
    pub fn reference(self) -> Reference {
        match self {
            Self::MiaoNet { .. } => {
                (reference::<MiaoPacket>().and::<ClientHello>().and::<HandshakeAck>())
                    .titled(format!("MiaoNet {} reference", Version::PROTOCOL))
            }
            Self::BlockOffensive => reference::<BlockOffensivePacket>()
                .titled(format!("BlockOffensive {} reference", blockoffensive::VERSION)),
        }
    }

    /// Steps past the handshake, and returns whose it was.
    fn take_handshake(&mut self) -> Option<Side> {
        match self {
            Self::MiaoNet { handshake } => handshake.take(),
            Self::BlockOffensive => None,
        }
    }
}

/// One end of a connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Side {
    /// The magic, then `HandshakeData`
    Client,
    /// `HandshakeAck`
    Server,
}

impl Side {
    /// What JSON calls its handshake.
    fn packet_name(self) -> &'static str {
        match self {
            Self::Client => "HandshakeData",
            Self::Server => "HandshakeAck",
        }
    }
}

/// Why a stream ended early. All that came before the fault has been written.
#[derive(Debug, thiserror::Error)]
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
    /// A message is longer than any can be.
    #[error("{place}: the message is longer than the limit of {limit} bytes")]
    TooLong {
        /// Where the message starts.
        place: Position,
        /// The limit.
        limit: usize,
    },
    /// A handshake stands where a frame should.
    #[error("this is a handshake: put it first, and pass `--handshake {}`", if *.0 == Side::Client { "client" } else { "server" })]
    UnexpectedHandshake(Side),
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
