//! Who is connected, and whether there is room for one more.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};

use tokio::task::Id;

use super::Limits;

/// Why a peer was turned away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// [`Limits::connections`] was reached.
    #[error("too many connections")]
    Full,
    /// [`Limits::per_address`] was reached.
    #[error("too many connections from this address")]
    AddressFull,
}

#[derive(Default)]
pub(super) struct Census {
    peers: HashMap<Id, SocketAddr>,
    per_origin: HashMap<IpAddr, usize>,
}

impl Census {
    pub(super) fn refusal(&self, peer: SocketAddr, limits: &Limits) -> Option<Refusal> {
        let from_there = self.per_origin.get(&origin(peer)).copied().unwrap_or(0);
        if self.peers.len() >= limits.connections {
            Some(Refusal::Full)
        } else if from_there >= limits.per_address && !peer.ip().to_canonical().is_loopback() {
            Some(Refusal::AddressFull)
        } else {
            None
        }
    }

    pub(super) fn add(&mut self, task: Id, peer: SocketAddr) {
        self.peers.insert(task, peer);
        *self.per_origin.entry(origin(peer)).or_default() += 1;
    }

    pub(super) fn remove(&mut self, task: Id) -> Option<SocketAddr> {
        let peer = self.peers.remove(&task)?;
        if let Entry::Occupied(mut count) = self.per_origin.entry(origin(peer)) {
            *count.get_mut() -= 1;
            if *count.get() == 0 {
                count.remove();
            }
        }
        Some(peer)
    }
}

/// What counts as one address. An IPv6 subscriber can use any address in a /64.
fn origin(peer: SocketAddr) -> IpAddr {
    match peer.ip().to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        v4 => v4,
    }
}
