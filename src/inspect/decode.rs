//! From bytes to annotated hex or JSON.

use std::io::{Read, Write};

use miaonet_schema::protocols::blockoffensive::BlockOffensivePacket;
use miaonet_schema::stream::Deframer;
use miaonet_schema::{Decode, explain};

use super::json_writer::Message;
use super::lines::Lines;
use super::pump::pump;
use super::{Error, HexError, HexFault, HexReader, Position, Protocol, Side};
use crate::protocol::{ClientHello, HandshakeAck, MiaoPacket};

/// How the bytes are written down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    /// As [`HexReader`] takes them.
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
    let (mut text_reader, wrapped): (_, &[_]) = match input {
        // Where `xxd -p` wraps.
        Input::Hex => (HexReader::new(), &[30]),
        // Where PEM and MIME do.
        Input::Base64 => (HexReader::base64(), &[48, 57]),
        Input::Decimal => (HexReader::decimal(), &[]),
        Input::Binary => (HexReader::new(), &[]),
    };
    let mut decoder = Decoder { protocol, frames, lines: Lines::new(wrapped), printer };
    let mut bytes = Vec::new();
    pump(reader, writer, move |chunk, out| {
        if input == Input::Binary {
            let at = chunk.map_or(Break::Input, |_| Break::None);
            return decoder.take(chunk.unwrap_or_default(), Position::Message(1, 0), at, out);
        }
        let mut take = |read: &mut dyn FnMut(&mut HexReader, &mut _) -> Result<_, HexError>| {
            let place = Position::Line(text_reader.line());
            bytes.clear();
            let at = read(&mut text_reader, &mut bytes);
            // What was read of another notation means nothing.
            if let Err(HexError { fault: HexFault::Decimal | HexFault::Base64, .. }) = at {
                bytes.clear();
            }
            decoder.take(&bytes, place, at.unwrap_or(Break::Fault), out)?;
            at.map(drop).map_err(Error::Hex)
        };
        // With its last line ended, the text is all read before it is finished.
        let mut text = chunk.unwrap_or(b"\n");
        while !text.is_empty() {
            take(&mut |reader, bytes| {
                Ok(if reader.read(&mut text, bytes)? { Break::Line } else { Break::None })
            })?;
        }
        match chunk {
            Some(_) => Ok(()),
            None => take(&mut |reader, bytes| reader.finish(bytes).map(|()| Break::Input)),
        }
    })
}

/// What ends where the bytes read so far do.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Break {
    None,
    Line,
    /// The text that could be read.
    Fault,
    Input,
}

struct Decoder {
    protocol: Protocol,
    frames: Deframer,
    lines: Lines,
    printer: Printer,
}

impl Decoder {
    /// Prints the messages that `bytes` completes.
    fn take(
        &mut self,
        bytes: &[u8],
        place: Position,
        at: Break,
        out: &mut impl Write,
    ) -> Result<(), Error> {
        if self.protocol == Protocol::BlockOffensive {
            return self.lines.take(bytes, place, at, |place, message| {
                self.printer.print(place, message, BlockOffensivePacket::decode(message), out)
            });
        }
        self.frames.push(bytes);
        if at == Break::Input {
            self.frames.finish();
        }
        while self.next_frame(out)? {
            self.protocol.take_handshake();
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
        let place = Position::Message(self.printer.messages + 1, self.frames.bytes_received());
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
        place: Position,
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
