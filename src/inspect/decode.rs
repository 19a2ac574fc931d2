//! From bytes to annotated hex or JSON.

use std::io::{Read, Write};

use miaonet_schema::protocols::blockoffensive::{BlockOffensivePacket, MAX_TO_CLIENT};
use miaonet_schema::{Decode, explain};

use super::json_writer::Message;
use super::pump::pump;
use super::{Error, HexReader, Place, Protocol, Side};
use crate::protocol::{ClientHello, HandshakeAck, MiaoPacket};

/// How the bytes are written down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    /// As [`HexReader`] takes them.
    Hex,
    /// As they are.
    Binary,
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
    let mut decoder = Decoder {
        protocol,
        output,
        line: None,
        messages: 0,
        offset: 0,
        wanted: 1,
        json: Vec::new(),
    };
    let (mut hex, mut bytes) = (HexReader::new(), Vec::new());
    pump(reader, writer, move |chunk, out| match (input, chunk) {
        (Input::Binary, _) => {
            bytes.extend_from_slice(chunk.unwrap_or_default());
            decoder.drain(&mut bytes, chunk.map_or(Break::Input, |_| Break::None), out)
        }
        (Input::Hex, None) => {
            decoder.line = Some(hex.line());
            hex.finish(&mut bytes)?;
            decoder.drain(&mut bytes, Break::Input, out)
        }
        (Input::Hex, Some(mut text)) => {
            while !text.is_empty() {
                decoder.line = Some(hex.line());
                let line_ended = hex.read(&mut text, &mut bytes);
                let at = if line_ended == Ok(true) { Break::Line } else { Break::None };
                decoder.drain(&mut bytes, at, out)?;
                line_ended?;
            }
            Ok(())
        }
    })
}

/// What ends where the bytes read so far do.
#[derive(Clone, Copy, PartialEq)]
enum Break {
    None,
    Line,
    Input,
}

struct Decoder {
    protocol: Protocol,
    output: Output,
    /// The line being read, if the input has lines.
    line: Option<u64>,
    messages: u64,
    /// The bytes in those messages.
    offset: u64,
    /// The length below which the next frame is known to be incomplete.
    wanted: usize,
    json: Vec<u8>,
}

impl Decoder {
    /// Prints and removes the whole messages in `bytes`.
    fn drain(&mut self, bytes: &mut Vec<u8>, at: Break, out: &mut impl Write) -> Result<(), Error> {
        let mut rest = &bytes[..];
        while !rest.is_empty()
            && let Some(len) = self.next(rest, at, out)?
        {
            rest = &rest[len..];
            self.protocol.take_handshake();
            (self.messages, self.offset, self.wanted) =
                (self.messages + 1, self.offset + len as u64, 1);
        }
        bytes.drain(..bytes.len() - rest.len());
        Ok(())
    }

    /// Prints the first message in `bytes` and returns its length, unless more of it is to come.
    fn next(
        &mut self,
        bytes: &[u8],
        at: Break,
        out: &mut impl Write,
    ) -> Result<Option<usize>, Error> {
        match self.protocol {
            Protocol::MiaoNet { .. } if bytes.len() < self.wanted && at != Break::Input => Ok(None),
            Protocol::MiaoNet { handshake: Some(Side::Client) } => {
                self.frame::<ClientHello>(bytes, at, out)
            }
            Protocol::MiaoNet { handshake: Some(Side::Server) } => {
                self.frame::<HandshakeAck>(bytes, at, out)
            }
            Protocol::MiaoNet { handshake: None } => match self.frame::<MiaoPacket>(bytes, at, out)
            {
                Err(Error::Packet { .. }) if ClientHello::decode_prefix(bytes).is_ok() => {
                    Err(Error::UnexpectedHandshake(Side::Client))
                }
                outcome => outcome,
            },
            Protocol::BlockOffensive if bytes.len() > MAX_TO_CLIENT => {
                Err(Error::TooLong { place: self.place(), limit: MAX_TO_CLIENT })
            }
            Protocol::BlockOffensive if at == Break::None => Ok(None),
            Protocol::BlockOffensive => self.print(bytes, BlockOffensivePacket::decode(bytes), out),
        }
    }

    fn frame<T: Message>(
        &mut self,
        bytes: &[u8],
        at: Break,
        out: &mut impl Write,
    ) -> Result<Option<usize>, Error> {
        match T::decode_prefix(bytes) {
            Ok((message, rest)) => self.print(&bytes[..bytes.len() - rest.len()], Ok(message), out),
            Err(error) => match error.needed() {
                Some(needed) if at != Break::Input => {
                    self.wanted = bytes.len() + needed;
                    Ok(None)
                }
                _ => self.print::<T>(bad_frame::<T>(bytes), Err(error), out),
            },
        }
    }

    fn print<T: Message>(
        &mut self,
        bytes: &[u8],
        decoded: Result<T, miaonet_schema::Error>,
        out: &mut impl Write,
    ) -> Result<Option<usize>, Error> {
        let printed = match (self.output, &decoded) {
            (Output::Explain { colored }, _) => {
                let gap = if self.messages == 0 { "" } else { "\n" };
                writeln!(out, "{gap}{}", explain::<T>(bytes).colored(colored))
            }
            (Output::Json, Ok(message)) => {
                message.write_json(&mut self.json).and_then(|()| out.write_all(&self.json))
            }
            (Output::Json, Err(_)) => Ok(()),
        };
        decoded.map_err(|source| Error::Packet { place: self.place(), source })?;
        printed.map(|()| Some(bytes.len())).map_err(Error::Write)
    }

    fn place(&self) -> Place {
        match (self.protocol, self.line) {
            (Protocol::BlockOffensive, Some(line)) => Place::Line(line),
            _ => Place::Message(self.messages + 1, self.offset),
        }
    }
}

/// The frame at the start of `bytes`, which does not decode, without those that follow it.
fn bad_frame<T: Message>(bytes: &[u8]) -> &[u8] {
    let mut len = 1;
    while len < bytes.len()
        && let Some(needed) = T::decode_prefix(&bytes[..len]).err().and_then(|error| error.needed())
    {
        len += needed;
    }
    &bytes[..len.min(bytes.len())]
}
