//! Messages that do not say where they end: a line holds one, unless a tool has wrapped it.

use super::{Break, next_check};
use crate::{Error, Position};

/// What takes the messages.
pub(super) trait Messages {
    /// Whether `bytes` is only the start of a message.
    fn needs_more(&mut self, bytes: &[u8]) -> bool;

    /// Takes a message that is complete, or can never be.
    fn print(&mut self, place: Position, bytes: &[u8]) -> Result<(), Error>;
}

/// The message that is being gathered.
pub(super) struct Lines {
    limit: usize,
    /// The lengths at which tools wrap a line, so that the next may go on with its message.
    wrapped: &'static [usize],
    bytes: Vec<u8>,
    /// The lines that have ended in `bytes`: each one's place, and where it ends.
    ends: Vec<(Position, usize)>,
    /// Where the line after those starts.
    start: Option<Position>,
    check_at: usize,
}

impl Lines {
    pub fn new(wrapped: &'static [usize], limit: usize) -> Self {
        Self { limit, wrapped, bytes: Vec::new(), ends: Vec::new(), start: None, check_at: 0 }
    }

    /// Takes some of a line.
    pub fn take(
        &mut self,
        bytes: &[u8],
        place: Position,
        at: Break,
        messages: &mut impl Messages,
    ) -> Result<(), Error> {
        self.bytes.extend_from_slice(bytes);
        self.start = self.start.or((!bytes.is_empty()).then_some(place));
        let mut is_last = at == Break::Input;
        if let Break::Line | Break::Input = at
            && let Some(start) = self.start.take()
        {
            let len = self.bytes.len() - self.ends.last().map_or(0, |&(_, end)| end);
            self.ends.push((start, self.bytes.len()));
            is_last |= !self.wrapped.contains(&len);
        }
        let len = self.bytes.len();
        let is_due = at == Break::Fault || at == Break::Line && len >= self.check_at;
        if is_last || is_due || len > self.limit {
            self.print_whole(is_last, messages)?;
        }
        if self.bytes.len() > self.limit {
            return Err(
                self.too_long(self.ends.first().map(|line| line.0).or(self.start).unwrap_or(place))
            );
        }
        Ok(())
    }

    /// Prints the messages in the lines that have ended. If no more can come, that is all of them.
    fn print_whole(&mut self, is_last: bool, messages: &mut impl Messages) -> Result<(), Error> {
        let (mut lines, mut from) = (&self.ends[..], 0);
        while let Some(&(place, _)) = lines.first() {
            let undecided = &lines[..lines.len() - usize::from(is_last)];
            let mut is_short = |&(_, end): &_| messages.needs_more(&self.bytes[from..end]);
            // Mostly the message goes on past them all, which one look shows.
            let short = match undecided.split_last() {
                Some((last, before)) if !is_short(last) => before.partition_point(is_short),
                _ => undecided.len(),
            };
            let Some(&(_, end)) = lines.get(short) else { break };
            if end - from > self.limit {
                return Err(self.too_long(place));
            }
            messages.print(place, &self.bytes[from..end])?;
            (lines, from) = (&lines[short + 1..], end);
        }
        self.ends.drain(..self.ends.len() - lines.len());
        self.ends.iter_mut().for_each(|(_, end)| *end -= from);
        self.bytes.drain(..from);
        self.check_at = next_check(self.bytes.len());
        Ok(())
    }

    fn too_long(&self, place: Position) -> Error {
        Error::TooLong { place, limit: self.limit }
    }
}
