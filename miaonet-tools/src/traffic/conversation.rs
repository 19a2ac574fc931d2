//! The two directions of a connection, which move each other from state to state.

use std::net::SocketAddr;

use miaonet_codegen::session::Way;

use super::half::Half;
use super::{Piece, Report, Stamp};
use crate::Error;
use crate::course::Course;

pub(crate) struct Conversation<'a> {
    /// By [`Way`].
    halves: [Half<'a>; 2],
    has_warned: bool,
}

impl<'a> Conversation<'a> {
    pub fn new(course: &'a Course<'a>, client: SocketAddr, server: SocketAddr) -> Self {
        let halves = [(Way::ToServer, (client, server)), (Way::ToClient, (server, client))];
        Self { halves: halves.map(|(way, ends)| Half::new(course, way, ends)), has_warned: false }
    }

    /// Says that this direction is seen from its first byte.
    pub fn open(&mut self, way: Way) {
        self.halves[way as usize].open();
    }

    /// The sender and the receiver.
    pub fn ends(&self, way: Way) -> (SocketAddr, SocketAddr) {
        self.halves[way as usize].ends()
    }

    /// The memory that its unfinished messages take.
    pub fn held(&self) -> usize {
        self.halves.iter().map(Half::held).sum()
    }

    /// Takes what comes next in a direction of a TCP connection.
    pub fn take(
        &mut self,
        way: Way,
        piece: Piece<'_>,
        stamp: Stamp,
        report: &mut Report<'_>,
    ) -> Result<(), Error> {
        if let (Piece::Bytes(_), false, false) =
            (piece, self.has_warned, self.halves[way as usize].is_opened)
        {
            self.has_warned = true;
            let text = "the capture starts mid-stream, so bytes are counted from here";
            report.warn(stamp, Some(self.ends(way)), text)?;
        }
        let (half, other) = self.split(way);
        half.take(piece, stamp, other, report)
    }

    pub fn datagram(
        &mut self,
        way: Way,
        bytes: &[u8],
        stamp: Stamp,
        report: &mut Report<'_>,
    ) -> Result<(), Error> {
        let (half, other) = self.split(way);
        half.datagram(bytes, stamp, other, report)
    }

    /// Gives up its unfinished messages, to save memory.
    pub fn release(&mut self, stamp: Stamp, report: &mut Report<'_>) -> Result<(), Error> {
        Way::BOTH.into_iter().try_for_each(|way| {
            let (half, other) = self.split(way);
            half.release(stamp, other, report)
        })
    }

    fn split(&mut self, way: Way) -> (&mut Half<'a>, &mut Half<'a>) {
        let [to_server, to_client] = &mut self.halves;
        if way == Way::ToServer { (to_server, to_client) } else { (to_client, to_server) }
    }
}
