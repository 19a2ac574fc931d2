//! From bytes to annotated hex or JSON.

use std::io::{Read, Write};

use miaonet_schema::protocols::blockoffensive::{BlockOffensivePacket, MAX_TO_CLIENT};
use miaonet_schema::stream::Deframer;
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
    // A frame's own length is its only limit.
    let frames = Deframer::new().with_limit(usize::MAX);
    let printer = Printer { output, messages: 0, json: Vec::new() };
    let mut decoder = Decoder { protocol, line: None, frames, printer };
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
    /// The line being read, if the input has lines.
    line: Option<u64>,
    frames: Deframer,
    printer: Printer,
}

impl Decoder {
    /// Prints the messages that `bytes` completes, and removes from it what it has taken.
    fn drain(&mut self, bytes: &mut Vec<u8>, at: Break, out: &mut impl Write) -> Result<(), Error> {
        if self.protocol == Protocol::BlockOffensive {
            return self.whole_message(bytes, at, out);
        }
        self.frames.push(bytes);
        bytes.clear();
        if at == Break::Input {
            self.frames.finish();
        }
        while self.next_frame(out)? {
            self.protocol.take_handshake();
        }
        Ok(())
    }

    /// Prints `bytes` as one message, unless more of it is to come.
    fn whole_message(
        &mut self,
        bytes: &mut Vec<u8>,
        at: Break,
        out: &mut impl Write,
    ) -> Result<(), Error> {
        let place = self.line.map_or(Place::Message(1, 0), Place::Line);
        if bytes.len() > MAX_TO_CLIENT {
            return Err(Error::TooLong { place, limit: MAX_TO_CLIENT });
        }
        if at != Break::None && !bytes.is_empty() {
            self.printer.print(place, bytes, BlockOffensivePacket::decode(bytes), out)?;
            bytes.clear();
        }
        Ok(())
    }

    /// Prints the next frame, and says whether there was one.
    fn next_frame(&mut self, out: &mut impl Write) -> Result<bool, Error> {
        match self.protocol {
            Protocol::MiaoNet { handshake: Some(Side::Client) } => self.frame::<ClientHello>(out),
            Protocol::MiaoNet { handshake: Some(Side::Server) } => self.frame::<HandshakeAck>(out),
            _ => match self.frame::<MiaoPacket>(out) {
                Err(Error::Packet { .. })
                    if ClientHello::decode_prefix(self.frames.pending()).is_ok() =>
                {
                    Err(Error::UnexpectedHandshake(Side::Client))
                }
                outcome => outcome,
            },
        }
    }

    fn frame<T: Message>(&mut self, out: &mut impl Write) -> Result<bool, Error> {
        let place = Place::Message(self.printer.messages + 1, self.frames.bytes_received());
        let (bytes, decoded) = match self.frames.next_with_bytes::<T>() {
            Ok(None) => return Ok(false),
            Ok(Some((message, bytes))) => (bytes, Ok(message)),
            Err(error) => (self.frames.bad_packet::<T>(), Err(error.into())),
        };
        self.printer.print(place, bytes, decoded, out).map(|()| true)
    }
}

struct Printer {
    output: Output,
    messages: u64,
    json: Vec<u8>,
}

impl Printer {
    /// Prints a message, or as much of a bad one as the output can show.
    fn print<T: Message>(
        &mut self,
        place: Place,
        bytes: &[u8],
        decoded: Result<T, miaonet_schema::Error>,
        out: &mut impl Write,
    ) -> Result<(), Error> {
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
        self.messages += 1;
        decoded.map_err(|source| Error::Packet { place, source })?;
        printed.map_err(Error::Write)
    }
}
