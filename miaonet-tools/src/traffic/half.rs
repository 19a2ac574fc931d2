//! Finds the messages in one direction of a connection, and finds them again after a fault.
//!
//! Senders mostly write whole messages. So when the place of the next one is lost, it is looked for
//! at the start of each later segment.

use std::collections::VecDeque;
use std::mem;
use std::net::SocketAddr;

use miaonet_codegen::session::Way;

use super::{Piece, Report, Stamp};
use crate::course::{Course, Extent, Fault, Reading, Speaker};
use crate::print::Passage;
use crate::{Error, Position};

/// How many messages must decode, from a place that was guessed, before it is trusted.
const PROOF: u8 = 3;

pub(super) struct Half<'a> {
    voice: Voice<'a>,
    /// Whether it is seen from its first byte.
    pub is_opened: bool,
    /// Bytes that are in no message yet.
    pending: Vec<u8>,
    /// The offset of the first of those in the stream.
    offset: u64,
    /// Where each segment of those ends, and when it came.
    segments: VecDeque<(u64, Stamp)>,
    messages: u64,
    /// How many more must decode before the length of a bad frame is trusted.
    doubt: u8,
    /// While the next message is looked for, how many bytes have been passed over.
    skipped: Option<u64>,
}

/// What reading a datagram and reading a stream share.
struct Voice<'a> {
    course: &'a Course<'a>,
    speaker: Speaker<'a>,
    /// Whether its state is known, and not just the first by default.
    is_settled: bool,
    ends: (SocketAddr, SocketAddr),
    /// Those as text, which most lines of output have.
    names: [Box<str>; 2],
}

/// Why no more bytes will join those that are pending.
#[derive(Clone, Copy, PartialEq)]
enum Cut {
    /// What follows them is lost, which the caller reports.
    Lost,
    End,
}

impl<'a> Half<'a> {
    pub fn new(course: &'a Course<'a>, way: Way, ends: (SocketAddr, SocketAddr)) -> Self {
        let voice = Voice {
            course,
            speaker: course.speaker(way, course.start.unwrap_or(0)),
            is_settled: course.start.is_some() || course.tools.session.usual == 0,
            ends,
            names: [ends.0, ends.1].map(|end| end.to_string().into()),
        };
        Self {
            voice,
            is_opened: false,
            pending: Vec::new(),
            offset: 0,
            segments: VecDeque::new(),
            messages: 0,
            doubt: PROOF,
            skipped: None,
        }
    }

    pub fn open(&mut self) {
        (self.is_opened, self.voice.is_settled, self.doubt) = (true, true, 0);
    }

    pub fn ends(&self) -> (SocketAddr, SocketAddr) {
        self.voice.ends
    }

    pub fn held(&self) -> usize {
        self.pending.capacity() + self.segments.capacity() * size_of::<(u64, Stamp)>()
    }

    pub fn take(
        &mut self,
        piece: Piece<'_>,
        stamp: Stamp,
        other: &mut Self,
        report: &mut Report<'_>,
    ) -> Result<(), Error> {
        match piece {
            Piece::Bytes(bytes) => {
                self.pending.extend_from_slice(bytes);
                self.segments.push_back((self.offset + self.pending.len() as u64, stamp));
                self.drain(None, other, report)
            }
            Piece::Gap(len) => {
                self.drain(Some(Cut::Lost), other, report)?;
                let text = format!(
                    "a gap: {len} bytes are missing, from byte {} of the stream",
                    self.offset
                );
                self.offset += len;
                self.lose_the_place(0);
                report.error(stamp, Some(self.ends()), text)
            }
            Piece::End => {
                self.drain(Some(Cut::End), other, report)?;
                self.voice.speaker.close();
                self.stop_skipping("to the end", stamp, report)
            }
        }
    }

    /// Gives up the unfinished message, to save memory.
    pub fn release(
        &mut self,
        stamp: Stamp,
        other: &mut Self,
        report: &mut Report<'_>,
    ) -> Result<(), Error> {
        if self.pending.is_empty() {
            return Ok(());
        }
        let text = format!("{}: too many messages are unfinished at once", self.place());
        report.error(stamp, Some(self.ends()), text)?;
        self.drain(Some(Cut::Lost), other, report)
    }

    pub fn datagram(
        &mut self,
        bytes: &[u8],
        stamp: Stamp,
        other: &mut Self,
        report: &mut Report<'_>,
    ) -> Result<(), Error> {
        let mut at = 0;
        while at < bytes.len() {
            let keeps_context = report.printer.explains();
            let mut reading =
                match self.voice.read(&bytes[at..], Extent::Datagram, true, keeps_context) {
                    Ok(reading) => reading,
                    Err(error) => return report.error(stamp, Some(self.ends()), error),
                };
            self.voice.show(&mut reading, stamp, &mut other.voice, report)?;
            if let Some(cause) = cause_of(&reading) {
                let text = format!("from byte {at} of the datagram: {cause}");
                report.error(stamp, Some(self.ends()), text)?;
            }
            at += reading.bytes.len();
        }
        Ok(())
    }

    /// Reads what is pending: all of it if it is `cut`, and otherwise the messages that are whole.
    fn drain(
        &mut self,
        cut: Option<Cut>,
        other: &mut Self,
        report: &mut Report<'_>,
    ) -> Result<(), Error> {
        let mut pending = mem::take(&mut self.pending);
        let mut rest = &pending[..];
        while !rest.is_empty()
            && let Some(len) = self.step(rest, cut, other, report)?
        {
            (rest, self.offset) = (&rest[len..], self.offset + len as u64);
            while self.segments.pop_front_if(|(end, _)| *end <= self.offset).is_some() {}
        }
        if rest.len() < pending.len() {
            pending.drain(..pending.len() - rest.len());
            pending.shrink_to(2 * pending.len());
            self.segments.shrink_to(2 * self.segments.len());
        }
        self.pending = pending;
        Ok(())
    }

    /// Deals with the front of `bytes`, and returns how many that took. `None` waits for more.
    fn step(
        &mut self,
        bytes: &[u8],
        cut: Option<Cut>,
        other: &mut Self,
        report: &mut Report<'_>,
    ) -> Result<Option<usize>, Error> {
        let (segment_end, stamp) = self.segments[0];
        let in_segment = (segment_end - self.offset) as usize;
        let keeps_context = report.printer.explains() || self.doubt > 0;
        let mut reading = match self.voice.read(bytes, Extent::Stream, cut.is_some(), keeps_context)
        {
            Ok(reading) => reading,
            Err(error) => {
                if self.skipped.is_none() {
                    report.error(stamp, Some(self.ends()), format!("{}: {error}", self.place()))?;
                }
                return Ok(Some(self.lose_the_place(in_segment)));
            }
        };
        let len = reading.bytes.len();
        let (is_taken, is_told) = match (&reading.decoded, cut) {
            (Ok(_), _) => (true, true),
            (Err(Fault::Incomplete(_)), None) => {
                self.voice.speaker.recycle(&mut reading);
                return Ok(None);
            }
            (Err(Fault::Incomplete(_)), Some(Cut::Lost)) => (false, false),
            _ if self.skipped.is_some() => (false, false),
            (Err(Fault::Skipped(_)), _) => (self.doubt == 0 || len <= in_segment, true),
            _ => (false, true),
        };
        if !is_taken {
            self.voice.speaker.undo(&reading);
        }
        if is_told {
            self.tell(&mut reading, other, report)?;
        }
        Ok(Some(match reading.decoded {
            _ if is_taken => len,
            // This is known to be a message's start, so all the later segments are inside it.
            Err(Fault::Incomplete(_)) if self.doubt == 0 => {
                self.lose_the_place(0);
                len
            }
            _ => self.lose_the_place(in_segment),
        }))
    }

    /// Prints a message, or reports a bad one.
    fn tell(
        &mut self,
        reading: &mut Reading<'_>,
        other: &mut Self,
        report: &mut Report<'_>,
    ) -> Result<(), Error> {
        let is_whole =
            matches!(reading.decoded, Ok(_) | Err(Fault::Skipped(_) | Fault::Incomplete(_)));
        let last = self.offset + if is_whole { reading.bytes.len() as u64 } else { 1 };
        let (_, stamp) = self.segments[self.segments.partition_point(|&(end, _)| end < last)];
        self.stop_skipping("to find a message", stamp, report)?;
        self.voice.show(reading, stamp, &mut other.voice, report)?;
        match cause_of(reading) {
            None => self.doubt = self.doubt.saturating_sub(1),
            Some(cause) => {
                let is_tls =
                    self.offset == 0 && matches!(reading.bytes, [0x14..=0x17, 3, 0..=4, ..]);
                let hint = if is_tls { " (this looks like TLS, which cannot be read)" } else { "" };
                report.error(
                    stamp,
                    Some(self.ends()),
                    format!("{}: {cause}{hint}", self.place()),
                )?;
            }
        }
        self.messages += 1;
        Ok(())
    }

    /// Starts or goes on looking for a message, past `len` more bytes. It returns `len`.
    fn lose_the_place(&mut self, len: usize) -> usize {
        *self.skipped.get_or_insert(0) += len as u64;
        self.doubt = PROOF;
        len
    }

    fn stop_skipping(
        &mut self,
        how: &str,
        stamp: Stamp,
        report: &mut Report<'_>,
    ) -> Result<(), Error> {
        match self.skipped.take() {
            None | Some(0) => Ok(()),
            Some(len) => {
                let text =
                    format!("skipped {len} bytes {how}, at byte {} of the stream", self.offset);
                report.warn(stamp, Some(self.ends()), text)
            }
        }
    }

    fn place(&self) -> Position {
        Position::Message(self.messages + 1, self.offset)
    }
}

impl<'a> Voice<'a> {
    /// Reads a message in this state or, if that is only a guess and fails, in the usual one.
    fn read<'b>(
        &mut self,
        bytes: &'b [u8],
        extent: Extent,
        is_last: bool,
        keeps_context: bool,
    ) -> Result<Reading<'b>, Error>
    where
        'a: 'b,
    {
        let speaker = &mut self.speaker;
        if self.is_settled {
            return speaker.root().map(|root| speaker.read(root, bytes, extent, keeps_context));
        }
        let first = match speaker.root().map(|root| speaker.read(root, bytes, extent, true)) {
            Ok(reading) if reading.decoded.is_ok() => return Ok(reading),
            first => first.ok().inspect(|reading| speaker.undo(reading)),
        };
        speaker.state = self.course.tools.session.usual;
        let usual = speaker.root().map(|root| speaker.read(root, bytes, extent, true));
        match (first, usual) {
            (Some(first), usual)
                if matches!(first.decoded, Err(Fault::Incomplete(_)))
                    && !is_last
                    && !usual.as_ref().is_ok_and(|usual| usual.decoded.is_ok()) =>
            {
                usual.iter().for_each(|usual| speaker.undo(usual));
                speaker.state = 0;
                Ok(first)
            }
            (_, usual) => {
                self.is_settled = true;
                usual
            }
        }
    }

    /// Prints a reading, and follows any transition that it sets off.
    fn show(
        &mut self,
        reading: &mut Reading<'_>,
        stamp: Stamp,
        other: &mut Self,
        report: &mut Report<'_>,
    ) -> Result<(), Error> {
        if reading.decoded.is_ok() {
            let transition = self.speaker.transition(reading.root, || reading.value());
            self.speaker.follow(transition);
            self.is_settled = true;
            other.is_settled |= other.speaker.follow(transition);
        }
        let passage = Passage { time: stamp.time, from: &self.names[0], to: &self.names[1] };
        let printed = report.printer.print(reading, Some(passage), report.out);
        if reading.decoded.is_ok() {
            self.speaker.recycle(reading);
        }
        match printed {
            Err(Error::NoJson(error)) => report.error(stamp, Some(self.ends), error),
            printed => printed,
        }
    }
}

fn cause_of(reading: &Reading<'_>) -> Option<String> {
    Some(match reading.decoded.as_ref().err()? {
        Fault::Skipped(cause) if reading.root.has_context => {
            format!("{cause} (so the context may be wrong from here on)")
        }
        Fault::Incomplete(cause) | Fault::Skipped(cause) | Fault::Malformed(cause) => {
            cause.to_string()
        }
        Fault::TooLong(limit) => {
            format!("it is over the limit of {limit} bytes, which `--limit` raises")
        }
        Fault::Endless => reading.root.why_endless(),
    })
}
