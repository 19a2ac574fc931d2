//! Both directions of many connections, as a capture or the proxy sees them.

mod conversation;
mod half;

use std::fmt::{self, Display};
use std::io::Write;
use std::net::SocketAddr;
use std::time::Duration;

pub(crate) use self::conversation::Conversation;
use crate::Error;
use crate::print::Printer;

/// When something was seen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Stamp {
    /// The number of its packet in a capture, from 1. Otherwise 0.
    pub packet: u64,
    /// Since 1970.
    pub time: Duration,
}

/// What comes next in a stream.
#[derive(Clone, Copy)]
pub(crate) enum Piece<'a> {
    /// The bytes of one segment or read.
    Bytes(&'a [u8]),
    /// This many bytes that were not seen.
    Gap(u64),
    End,
}

/// Something to know about a capture that does not stop the reading of it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Notice {
    /// Whether anything was lost or wrong. If not, it is a warning.
    pub is_error: bool,
    /// The packet that it is about, numbered from 1 as in Wireshark.
    pub packet: Option<u64>,
    /// The sender and the receiver.
    pub ends: Option<(SocketAddr, SocketAddr)>,
    /// What happened.
    pub text: String,
}

impl Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.packet, self.ends) {
            (Some(packet), Some((from, to))) => write!(f, "packet {packet}, {from} > {to}: ")?,
            (Some(packet), None) => write!(f, "packet {packet}: ")?,
            (None, Some((from, to))) => write!(f, "{from} > {to}: ")?,
            (None, None) => {}
        }
        f.write_str(&self.text)
    }
}

/// Where messages and notices go.
pub(crate) struct Report<'a> {
    pub printer: &'a mut Printer,
    pub out: &'a mut dyn Write,
    pub notify: &'a mut dyn FnMut(&Notice),
}

type Ends = Option<(SocketAddr, SocketAddr)>;

impl Report<'_> {
    pub fn error(&mut self, stamp: Stamp, ends: Ends, text: impl Display) -> Result<(), Error> {
        self.notice(true, stamp, ends, text.to_string())
    }

    pub fn warn(&mut self, stamp: Stamp, ends: Ends, text: impl Display) -> Result<(), Error> {
        self.notice(false, stamp, ends, text.to_string())
    }

    /// It comes after the messages before it, if both go to one terminal.
    fn notice(
        &mut self,
        is_error: bool,
        stamp: Stamp,
        ends: Ends,
        text: String,
    ) -> Result<(), Error> {
        self.out.flush().map_err(Error::Write)?;
        let packet = (stamp.packet > 0).then_some(stamp.packet);
        (self.notify)(&Notice { is_error, packet, ends, text });
        Ok(())
    }
}
