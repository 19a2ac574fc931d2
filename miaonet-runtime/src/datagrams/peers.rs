//! What is kept for each peer, in a table that is bounded and expires.

use std::collections::{BTreeSet, HashMap};
use std::net::SocketAddr;
use std::time::Duration;

use tokio::time::Instant;

use crate::Error;

/// How many peers' contexts [`Datagrams`](crate::Datagrams) keeps, and for how long.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PeerLimits {
    /// The most peers at once. Packets to or from any other fail with [`Error::TooManyPeers`].
    /// Default 4,096.
    pub peers: usize,
    /// The time with no packet to or from a peer after which it starts anew. Default 120 s.
    pub idle: Duration,
}

impl Default for PeerLimits {
    fn default() -> Self {
        Self { peers: 4096, idle: Duration::from_secs(120) }
    }
}

/// A full table turns newcomers away. Evicting would let forged addresses reset a real peer.
pub(super) struct Peers<State> {
    states: HashMap<SocketAddr, (State, Instant)>,
    by_last_use: BTreeSet<(Instant, SocketAddr)>,
    start: Box<dyn FnMut(SocketAddr) -> State + Send + Sync>,
}

impl<State> Peers<State> {
    pub(super) fn new(start: impl FnMut(SocketAddr) -> State + Send + Sync + 'static) -> Self {
        Self { states: HashMap::new(), by_last_use: BTreeSet::new(), start: Box::new(start) }
    }

    /// Runs `work` on the state of `peer`. Only success gives a peer a place, or renews it.
    pub(super) fn with<T>(
        &mut self,
        peer: SocketAddr,
        limits: PeerLimits,
        work: impl FnOnce(&mut State) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (peer, now) = (canonical(peer), Instant::now());
        self.expire(now, limits.idle);
        let done = if let Some((state, last_use)) = self.states.get_mut(&peer) {
            let done = work(state)?;
            self.by_last_use.remove(&(*last_use, peer));
            *last_use = now;
            done
        } else if self.states.len() < limits.peers {
            let mut state = (self.start)(peer);
            let done = work(&mut state)?;
            self.states.insert(peer, (state, now));
            done
        } else {
            return Err(Error::TooManyPeers { limit: limits.peers });
        };
        self.by_last_use.insert((now, peer));
        Ok(done)
    }

    pub(super) fn get_mut(&mut self, peer: SocketAddr, idle: Duration) -> Option<&mut State> {
        self.expire(Instant::now(), idle);
        self.states.get_mut(&canonical(peer)).map(|(state, _)| state)
    }

    pub(super) fn forget(&mut self, peer: SocketAddr) {
        let peer = canonical(peer);
        if let Some((_, last_use)) = self.states.remove(&peer) {
            self.by_last_use.remove(&(last_use, peer));
        }
    }

    fn expire(&mut self, now: Instant, idle: Duration) {
        while let Some(&(last_use, peer)) = self.by_last_use.first()
            && now - last_use >= idle
        {
            self.forget(peer);
        }
    }
}

/// A socket on `[::]` reports an IPv4 peer by a mapped address, however it was addressed.
fn canonical(mut peer: SocketAddr) -> SocketAddr {
    peer.set_ip(peer.ip().to_canonical());
    peer
}
