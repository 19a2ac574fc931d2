//! The inspector: [`miaonet_tools`] with the bundled protocols.
//!
//! [`decode`] and [`encode`] hold one message at a time, and print each as soon as it is whole.
//!
//! ```
//! use miaonet::inspect::{self, Input, Output, Protocol};
//!
//! let mut json = Vec::new();
//! inspect::decode(Protocol::BlockOffensive, Input::Hex, Output::Json, &b"15 01"[..], &mut json)?;
//! assert_eq!(json, b"{\"packet\":\"VoteCast\",\"id\":21,\"value\":{\"agree\":true}}\n");
//! # Ok::<(), inspect::Error>(())
//! ```
//!
//! [`miaonet()`], [`miaonet_v05`] and [`blockoffensive`] give every command as a function.

use std::io::{Read, Write};

use miaonet_schema::Reference;
use miaonet_schema::protocols::{blockoffensive as bo, miaonet as v01, miaonet_v05 as v05};
pub use miaonet_tools::{
    Error, HexError, HexFault, HexReader, Input, MAX_JSON_BYTES, MAX_JSON_DEPTH, Options, Output,
    Position, Side, Tools,
};

use crate::hooks;

/// What a stream holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    /// MiaoNet 0.1.0 frames, one after another.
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
        self.parts().0.reference()
    }

    fn parts(self) -> (Tools, Options) {
        let mut options = Options::default();
        match self {
            Self::MiaoNet { handshake } => {
                options.handshake = handshake;
                (miaonet(), options)
            }
            Self::BlockOffensive => (blockoffensive(), options),
        }
    }
}

/// Prints each message in `reader`.
///
/// # Errors
/// At the first fault in the input, or if reading or writing fails.
pub fn decode(
    protocol: Protocol,
    input: Input,
    output: Output,
    reader: impl Read + Send,
    writer: impl Write + Send,
) -> Result<(), Error> {
    let (tools, options) = protocol.parts();
    tools.decode(&options, input, output, reader, writer)
}

/// Prints a line of hex for each `{"packet": …, "value": …}` in `reader`.
///
/// # Errors
/// At the first fault in the input, or if reading or writing fails.
pub fn encode(
    protocol: Protocol,
    reader: impl Read + Send,
    writer: impl Write + Send,
) -> Result<(), Error> {
    let (tools, options) = protocol.parts();
    tools.encode(&options, reader, writer)
}

/// The tools for MiaoNet 0.1.0.
pub fn miaonet() -> Tools {
    let protocol = miaonet_tools::Protocol::new("miaonet")
        .titled(format!("MiaoNet {} reference", v01::Version::PROTOCOL))
        .tcp_port(v01::DEFAULT_PORT)
        .named::<v01::ClientHello>("HandshakeData")
        .state("handshake")
        .to_server::<v01::ClientHello>()
        .to_client::<v01::HandshakeAck>()
        .then("play")
        .state("play")
        .both_ways::<v01::MiaoPacket>();
    finish(protocol, &[])
}

/// The tools for MiaoNet 0.5, once its TLS has been taken off.
pub fn miaonet_v05() -> Tools {
    let protocol = miaonet_tools::Protocol::with_context("miaonet_v05", v05::StringPool::new())
        .titled("MiaoNet 0.5 reference")
        .tcp_port(v05::DEFAULT_PORT)
        .named::<v05::ClientHello>("VersionCheck")
        .state("version")
        .to_server::<v05::ClientHello>()
        .to_client::<v05::VersionReply>()
        .then("login")
        .state("login")
        .to_server::<v05::HandshakeData>()
        .to_client::<v05::HandshakeAck>()
        .then("play")
        .state("play")
        .both_ways::<v05::MiaoPacket>();
    finish(protocol, &hooks::MIAONET_V05)
}

/// The tools for BlockOffensive, whose messages travel inside Minecraft's and so have no port.
pub fn blockoffensive() -> Tools {
    let protocol = miaonet_tools::Protocol::of::<bo::BlockOffensivePacket>("blockoffensive")
        .titled(format!("BlockOffensive {} reference", bo::VERSION))
        .limit(bo::MAX_TO_CLIENT);
    finish(protocol, &hooks::BLOCKOFFENSIVE)
}

fn finish<C: Clone + Send + Sync + 'static>(
    protocol: miaonet_tools::Protocol<C>,
    hooks: &[(miaonet_tools::Language, &'static str)],
) -> Tools {
    let protocol =
        hooks.iter().fold(protocol, |it, &(language, source)| it.hooks(language, source));
    protocol.tools().expect("the bundled protocols are declared rightly")
}
