//! Encoding and decoding with the contexts of the right peer.

use std::net::SocketAddr;

use bytes::BytesMut;
use miaonet_schema::stream::Scanner;
use miaonet_schema::{Carries, DecodeWith};

use super::peers::{PeerLimits, Peers};
use crate::Error;
use crate::codec::encode_within;

pub(super) struct Contexts<InContext, OutContext> {
    sharing: Sharing<InContext, OutContext>,
    pub(super) limits: PeerLimits,
    /// How to copy each, so that a failure can be undone.
    copy_incoming: Option<fn(&InContext) -> InContext>,
    copy_outgoing: Option<fn(&OutContext) -> OutContext>,
}

enum Sharing<InContext, OutContext> {
    /// With no contexts there is no table, and so no limit on peers.
    Shared(Pair<InContext, OutContext>),
    PerPeer(Peers<Pair<InContext, OutContext>>),
}

type Pair<InContext, OutContext> = (Scanner<InContext>, OutContext);

impl Contexts<(), ()> {
    pub(super) fn none() -> Self {
        Self::new(Sharing::Shared((Scanner::new(), ())))
    }
}

impl<InContext, OutContext> Contexts<InContext, OutContext> {
    fn new(sharing: Sharing<InContext, OutContext>) -> Self {
        Self { sharing, limits: PeerLimits::default(), copy_incoming: None, copy_outgoing: None }
    }

    pub(super) fn per_peer(
        mut start: impl FnMut(SocketAddr) -> (InContext, OutContext) + Send + Sync + 'static,
    ) -> Self {
        Self::new(Sharing::PerPeer(Peers::new(move |peer| {
            let (incoming, outgoing) = start(peer);
            (Scanner::with_context(incoming), outgoing)
        })))
    }

    pub(super) fn restoring(self) -> Self
    where
        InContext: Clone,
        OutContext: Clone,
    {
        Self { copy_incoming: Some(Clone::clone), copy_outgoing: Some(Clone::clone), ..self }
    }

    /// The next packet of `datagram`, which an error uses up.
    pub(super) fn decode<In: for<'de> DecodeWith<'de, InContext>>(
        &mut self,
        peer: SocketAddr,
        datagram: &mut &[u8],
        limit: usize,
    ) -> Result<Option<In>, Error> {
        let copy = self.copy_incoming.filter(|_| In::HAS_CONTEXT);
        let decoded = self.with(peer, |(scanner, _)| {
            scanner.set_limit(limit);
            let saved = copy.map(|copy| copy(scanner.context_mut()));
            let decoded = scanner.next_in_datagram(datagram);
            if let (Err(_), Some(saved)) = (&decoded, saved) {
                *scanner.context_mut() = saved;
            }
            Ok(decoded?)
        });
        decoded.inspect_err(|_| *datagram = &[])
    }

    /// Appends `packet`, and returns what [`undo`](Self::undo) needs if it is never sent.
    pub(super) fn encode<Out: Carries<P, OutContext>, P>(
        &mut self,
        peer: SocketAddr,
        packet: &P,
        output: &mut BytesMut,
        limit: usize,
    ) -> Result<Option<OutContext>, Error> {
        let (copy, mut saved) = (self.copy_outgoing.filter(|_| Out::HAS_CONTEXT), None);
        let encoded = self.with(peer, |(_, context)| {
            saved = copy.map(|copy| copy(context));
            encode_within::<Out, P, _>(packet, output, context, limit)
        });
        encoded.inspect_err(|_| self.undo(peer, saved.take()))?;
        Ok(saved)
    }

    pub(super) fn undo(&mut self, peer: SocketAddr, saved: Option<OutContext>) {
        if let (Some(saved), Some((_, context))) = (saved, self.get_mut(peer)) {
            *context = saved;
        }
    }

    pub(super) fn get_mut(
        &mut self,
        peer: SocketAddr,
    ) -> Option<(&mut InContext, &mut OutContext)> {
        let (scanner, outgoing) = match &mut self.sharing {
            Sharing::Shared(pair) => pair,
            Sharing::PerPeer(peers) => peers.get_mut(peer, self.limits.idle)?,
        };
        Some((scanner.context_mut(), outgoing))
    }

    pub(super) fn forget(&mut self, peer: SocketAddr) {
        if let Sharing::PerPeer(peers) = &mut self.sharing {
            peers.forget(peer);
        }
    }

    fn with<T>(
        &mut self,
        peer: SocketAddr,
        work: impl FnOnce(&mut Pair<InContext, OutContext>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        match &mut self.sharing {
            Sharing::Shared(pair) => work(pair),
            Sharing::PerPeer(peers) => peers.with(peer, self.limits, work),
        }
    }
}
