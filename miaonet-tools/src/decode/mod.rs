//! From bytes to annotated hex or JSON.

mod lines;

use std::io::{Read, Write};

use miaonet_codegen::session::Way;
use miaonet_schema::layout::Step;

use self::lines::{Lines, Messages};
use crate::capture::starts_a_capture;
use crate::course::{Extent, Fault, Reading, Speaker};
use crate::print::Printer;
use crate::pump::pump;
use crate::{Error, HexError, HexFault, HexReader, Input, Options, Output, Position, Side, Tools};

impl Tools {
    /// Prints each message in `reader`, as soon as it is whole.
    ///
    /// # Errors
    /// At the first fault in the input, or if reading or writing fails.
    pub fn decode(
        &self,
        options: &Options,
        input: Input,
        output: Output,
        reader: impl Read + Send,
        writer: impl Write + Send,
    ) -> Result<(), Error> {
        let course = self.course(options)?;
        let speaker = course.lone_speaker(options)?;
        let (mut text_reader, wrapped): (_, &[_]) = match input {
            // Where `xxd -p` wraps.
            Input::Hex => (HexReader::new(), &[30]),
            // Where PEM and MIME do.
            Input::Base64 => (HexReader::base64(), &[48, 57]),
            Input::Decimal => (HexReader::decimal(), &[]),
            Input::Binary => (HexReader::new(), &[]),
        };
        let printer = Printer::new(self, options, output)?;
        let lines =
            speaker.root()?.scan.is_none().then(|| Lines::new(wrapped, course.whole_limit()));
        let mut decoder = Decoder {
            lines,
            pending: Vec::new(),
            offset: 0,
            check_at: 0,
            sink: Sink { tools: self, speaker, printer, messages: 0 },
        };
        let mut bytes = Vec::new();
        let mut is_capture = None;
        let outcome = pump(reader, writer, |chunk, out| {
            is_capture.get_or_insert_with(|| chunk.is_some_and(starts_a_capture));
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
                // No whole message may wait for the next chunk, which could be long in coming.
                Some(_) => take(&mut |_, _| Ok(Break::None)),
                None => take(&mut |reader, bytes| reader.finish(bytes).map(|()| Break::Input)),
            }
        });
        match outcome {
            Err(Error::Hex(_) | Error::Packet { .. } | Error::TooLong { .. })
                if is_capture == Some(true) =>
            {
                Err(Error::Usage("this is a capture: pass `--capture`".into()))
            }
            outcome => outcome,
        }
    }
}

/// The length at which to decode an unfinished message again. A short one is tried after each line, and
/// a long one less often, or the time would grow with the square of its length.
fn next_check(len: usize) -> usize {
    if len < 4 << 10 { 0 } else { len + len / 2 }
}

/// What ends where the bytes read so far do.
#[derive(Clone, Copy, PartialEq)]
enum Break {
    None,
    Line,
    /// The text that could be read.
    Fault,
    Input,
}

struct Decoder<'a> {
    /// Set if the messages are not a stream.
    lines: Option<Lines>,
    /// The bytes of the stream that are in no message yet, and the offset of the first.
    pending: Vec<u8>,
    offset: u64,
    /// How long `pending` must be before the end of a line is a reason to decode it again.
    check_at: usize,
    sink: Sink<'a>,
}

struct Sink<'a> {
    tools: &'a Tools,
    speaker: Speaker<'a>,
    printer: Printer,
    messages: u64,
}

impl Decoder<'_> {
    /// Prints the messages that `bytes` completes.
    fn take(
        &mut self,
        bytes: &[u8],
        place: Position,
        at: Break,
        out: &mut dyn Write,
    ) -> Result<(), Error> {
        let Self { lines, pending, offset, check_at, sink } = self;
        if let Some(lines) = lines {
            return lines.take(bytes, place, at, &mut (sink, out));
        }
        pending.extend_from_slice(bytes);
        if at == Break::Line && pending.len() < *check_at {
            return Ok(());
        }
        let mut rest = &pending[..];
        while !rest.is_empty() {
            let mut reading = sink.read(rest, Extent::Stream)?;
            match reading.decoded {
                Err(Fault::Incomplete(_)) if at != Break::Input => {
                    sink.speaker.recycle(&mut reading);
                    break;
                }
                Err(_) if sink.is_handshake(rest) => {
                    return Err(Error::UnexpectedHandshake(Side::Client));
                }
                _ => {
                    sink.print(Position::Message(sink.messages + 1, *offset), &mut reading, out)?
                }
            }
            (rest, *offset) = (&rest[reading.bytes.len()..], *offset + reading.bytes.len() as u64);
        }
        pending.drain(..pending.len() - rest.len());
        *check_at = next_check(pending.len());
        Ok(())
    }
}

impl<'a> Sink<'a> {
    fn read<'b>(&mut self, bytes: &'b [u8], extent: Extent) -> Result<Reading<'b>, Error>
    where
        'a: 'b,
    {
        Ok(self.speaker.read(self.speaker.root()?, bytes, extent, self.printer.explains()))
    }

    /// Prints a message, or as much of a bad one as the output can show.
    fn print(
        &mut self,
        place: Position,
        reading: &mut Reading<'_>,
        out: &mut dyn Write,
    ) -> Result<(), Error> {
        let printed = self.printer.print(reading, None, out);
        self.messages += 1;
        match &reading.decoded {
            Ok(_) => {
                self.speaker.follow(self.speaker.transition(reading.root, || reading.value()));
                self.speaker.recycle(reading);
                printed
            }
            Err(Fault::Incomplete(cause) | Fault::Skipped(cause) | Fault::Malformed(cause)) => {
                Err(Error::Packet { place, source: cause.clone() })
            }
            &Err(Fault::TooLong(limit)) => Err(Error::TooLong { place, limit }),
            Err(Fault::Endless) => Err(Error::Usage(reading.root.why_endless())),
        }
    }

    /// Whether `bytes` opens a connection where it should not. Only magic makes that certain.
    fn is_handshake(&self, mut bytes: &[u8]) -> bool {
        let mut context = self.tools.contexts[Way::ToServer as usize].clone();
        self.speaker.state != 0
            && self.tools.root(0, Way::ToServer).is_some_and(|root| {
                matches!(root.table.root().steps[..], [Step::Magic { .. }, ..])
                    && root
                        .scan
                        .is_some_and(|scan| scan(&mut bytes, usize::MAX, &mut context).is_ok())
            })
    }
}

impl Messages for (&mut Sink<'_>, &mut dyn Write) {
    fn needs_more(&mut self, bytes: &[u8]) -> bool {
        let speaker = &mut self.0.speaker;
        speaker.root().is_ok_and(|root| {
            let decoded = (root.decode)(bytes, &mut speaker.context().clone());
            decoded.is_err_and(|error| error.needed().is_some())
        })
    }

    fn print(&mut self, place: Position, bytes: &[u8]) -> Result<(), Error> {
        let (sink, out) = self;
        let mut reading = sink.read(bytes, Extent::Whole)?;
        sink.print(place, &mut reading, out)
    }
}
