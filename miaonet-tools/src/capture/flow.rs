//! One TCP connection, or the datagrams between two UDP sockets.

use std::net::SocketAddr;

use etherparse::TcpSlice;
use miaonet_codegen::session::Way;

use super::reassembly::{Out, Reassembly};
use crate::Error;
use crate::course::Course;
use crate::traffic::{Conversation, Piece, Report, Stamp};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Transport {
    Tcp,
    Udp,
}

/// Where a packet comes from and goes to.
#[derive(Clone, Copy)]
pub(super) struct Ends {
    pub transport: Transport,
    pub from: SocketAddr,
    pub to: SocketAddr,
    /// Whether each of those has one of the protocol's ports.
    pub may_serve: [bool; 2],
}

pub(super) struct Flow<'a> {
    client: SocketAddr,
    /// By [`Way`].
    streams: [Reassembly; 2],
    conversation: Conversation<'a>,
    /// Of its last packet.
    pub stamp: Stamp,
}

impl<'a> Flow<'a> {
    /// If both ends could be the server, the first to speak is the client, unless it `is_answer`.
    pub fn new(course: &'a Course<'a>, ends: Ends, is_answer: bool, stamp: Stamp) -> Self {
        let is_from_server = !ends.may_serve[1] || ends.may_serve[0] && is_answer;
        let (client, server) =
            if is_from_server { (ends.to, ends.from) } else { (ends.from, ends.to) };
        let conversation = Conversation::new(course, client, server);
        Self { client, streams: Default::default(), conversation, stamp }
    }

    /// The memory that it holds, beyond what every flow does.
    pub fn held(&self) -> usize {
        self.streams.iter().map(Reassembly::held).sum::<usize>() + self.conversation.held()
    }

    pub fn is_closed(&self) -> bool {
        self.streams.iter().all(Reassembly::is_closed)
    }

    fn way(&self, ends: Ends) -> Way {
        if ends.from == self.client { Way::ToServer } else { Way::ToClient }
    }

    /// Whether `segment` opens another connection between the same ends.
    pub fn is_replaced_by(&self, ends: Ends, segment: &TcpSlice<'_>) -> bool {
        let way = self.way(ends);
        let first = segment.sequence_number().wrapping_add(1);
        match self.streams[way as usize].origin() {
            _ if !segment.syn() => false,
            Some(origin) => origin != first,
            None => way == Way::ToServer && self.streams[way.back() as usize].origin().is_some(),
        }
    }

    pub fn segment(
        &mut self,
        ends: Ends,
        segment: &TcpSlice<'_>,
        is_cut: bool,
        report: &mut Report<'_>,
    ) -> Result<(), Error> {
        let (way, stamp) = (self.way(ends), self.stamp);
        let sequence = segment.sequence_number().wrapping_add(segment.syn().into());
        if segment.syn() {
            self.open(way, sequence);
        }
        if segment.ack() {
            let acknowledged = segment.acknowledgment_number();
            if segment.syn() {
                self.open(way.back(), acknowledged);
            }
            let (stream, mut out) = self.stream(way.back(), report);
            stream.acknowledge(acknowledged, stamp, &mut out)?;
        }
        let (stream, mut out) = self.stream(way, report);
        if segment.rst() {
            return stream.reset(sequence, stamp, &mut out);
        }
        stream.take(sequence, segment.payload(), segment.fin() && !is_cut, stamp, &mut out)
    }

    pub fn datagram(
        &mut self,
        ends: Ends,
        bytes: &[u8],
        report: &mut Report<'_>,
    ) -> Result<(), Error> {
        self.conversation.datagram(self.way(ends), bytes, self.stamp, report)
    }

    /// Frees what it holds: first by waiting no longer for missing bytes, and then, if it still
    /// holds `at_most` or more, by giving up its unfinished messages.
    pub fn release(&mut self, at_most: usize, report: &mut Report<'_>) -> Result<(), Error> {
        for way in Way::BOTH {
            let (stream, mut out) = self.stream(way, report);
            stream.release(&mut out)?;
        }
        if self.held() < at_most { Ok(()) } else { self.conversation.release(self.stamp, report) }
    }

    pub fn finish(&mut self, report: &mut Report<'_>) -> Result<(), Error> {
        let stamp = self.stamp;
        Way::BOTH.into_iter().try_for_each(|way| {
            let (stream, mut out) = self.stream(way, report);
            stream.finish(stamp, &mut out)
        })
    }

    fn open(&mut self, way: Way, sequence: u32) {
        if self.streams[way as usize].origin().is_none() {
            self.streams[way as usize].start_at(sequence);
            self.conversation.open(way);
        }
    }

    /// A direction, and where its bytes go.
    fn stream(&mut self, way: Way, report: &mut Report<'_>) -> (&mut Reassembly, impl Out) {
        let conversation = &mut self.conversation;
        let out = move |piece: Piece<'_>, stamp| conversation.take(way, piece, stamp, report);
        (&mut self.streams[way as usize], out)
    }
}
