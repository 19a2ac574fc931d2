//! Puts fragmented IP packets together, as large UDP datagrams need.

use std::collections::VecDeque;
use std::net::IpAddr;
use std::time::Duration;

use etherparse::IpNumber;
use etherparse::defrag::IpDefragBuf;

use super::layers::{Fragment, Payload};
use crate::traffic::Stamp;

/// How many packets may wait for fragments. Each holds 64 KiB at most.
const MAX_WAITING: usize = 64;

/// How long they wait. It is what Linux allows, and keeps a reused ID from meeting old fragments.
const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Default)]
pub(super) struct Fragments {
    /// The oldest comes first.
    waiting: VecDeque<Unfinished>,
}

pub(super) struct Unfinished {
    key: (IpAddr, IpAddr, IpNumber, u32),
    /// Of its first fragment.
    pub stamp: Stamp,
    buffer: IpDefragBuf,
}

impl Fragments {
    /// The whole payload, if this was the last piece to come.
    pub fn add(&mut self, piece: &Payload<'_>, at: Fragment, stamp: Stamp) -> Option<Vec<u8>> {
        let key = (piece.from, piece.to, piece.protocol, at.id);
        let index = self.waiting.iter().position(|packet| packet.key == key).unwrap_or_else(|| {
            let buffer = IpDefragBuf::new(piece.protocol, Vec::new(), Vec::new());
            self.waiting.push_back(Unfinished { key, stamp, buffer });
            self.waiting.len() - 1
        });
        let buffer = &mut self.waiting[index].buffer;
        // A piece that does not fit leaves a hole, and so the packet is given up in the end.
        let fits = !piece.is_cut && buffer.add(at.offset, at.has_more, piece.bytes).is_ok();
        if !(fits && buffer.is_complete()) {
            return None;
        }
        self.waiting.remove(index).map(|packet| packet.buffer.take_bufs().0)
    }

    /// A packet that is not worth waiting for at the time `now`. With no time, none is.
    pub fn give_up(&mut self, now: Option<Duration>) -> Option<Unfinished> {
        let is_crowded = self.waiting.len() >= MAX_WAITING;
        self.waiting.pop_front_if(|oldest| {
            is_crowded || now.is_none_or(|now| now.saturating_sub(oldest.stamp.time) > PATIENCE)
        })
    }
}

impl Unfinished {
    /// As much of its start as has come.
    pub fn start(&self) -> Payload<'_> {
        let (from, to, protocol, _) = self.key;
        let first = self.buffer.sections().iter().find(|section| section.start == 0);
        let bytes = first.and_then(|section| self.buffer.data().get(..section.end.into()));
        Payload {
            from,
            to,
            protocol,
            bytes: bytes.unwrap_or_default(),
            is_cut: true,
            fragment: None,
        }
    }
}
