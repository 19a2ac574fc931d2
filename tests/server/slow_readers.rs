//! The rules on the runtime's real outboxes, over pipes in memory.

use std::time::{Duration, Instant};

use miaonet::protocol::*;
use miaonet::server::{Config, Server};
use miaonet_runtime::{Connection, Inbox, Outbox, OutboxConfig};
use tokio::io::{DuplexStream, duplex};

use crate::sim::*;

type Reader = Connection<ToClient, ToServer, DuplexStream>;

struct Pipes {
    server: Server<Outbox<ToClient>>,
    now: Instant,
}

impl Pipes {
    fn new() -> Self {
        Self { server: Server::new(Config::default()).unwrap(), now: Instant::now() }
    }

    fn enter(&mut self, limit: usize) -> (PlayerId, Inbox<ToServer, DuplexStream>, Reader) {
        let (near, far) = duplex(7);
        let config = OutboxConfig { limit, lag: 1000, ..OutboxConfig::default() };
        let (inbox, outbox) =
            Connection::<ToServer, ToClient, _>::new(near).split_with_outbox(config);
        let admitted = self.server.admit(extended_hello("a"), LOOPBACK, self.now).unwrap();
        let id = self.server.join(admitted, outbox, self.now);
        self.send(
            id,
            PlayerMapChanged {
                location: at("a/b", "1"),
                initial_state: Some(PlayerState::default()),
            },
        );
        (id, inbox, Connection::new(far))
    }

    fn send(&mut self, id: PlayerId, packet: impl Into<ToServer>) {
        self.now += Duration::from_millis(17);
        assert_eq!(self.server.receive(id, packet.into(), self.now), Duration::ZERO);
    }
}

/// Reads to the end. Returns where each frame was, and the last packet.
async fn drain(inbox: Inbox<ToServer, DuplexStream>, mut reader: Reader) -> (Vec<u32>, ToClient) {
    tokio::spawn(inbox.close());
    let (mut positions, mut last) = (Vec::new(), None);
    while let Some(packet) = reader.recv().await.unwrap() {
        if let ToClient::PlayerFrameNotification(frame) = &packet {
            positions.push(frame.packet.position.x as u32);
        }
        last = Some(packet);
    }
    (positions, last.unwrap())
}

#[tokio::test(start_paused = true)]
async fn frames_without_events_are_skipped_first_and_order_is_kept() {
    let mut pipes = Pipes::new();
    let ((runner, _inbox, _reader), (_, inbox, reader)) = (pipes.enter(5000), pipes.enter(5000));
    for x in 0..1000 {
        pipes.send(runner, if x % 100 == 99 { dash(x as f32, 1) } else { frame(x as f32) });
    }
    pipes.server.close();
    let (positions, _) = drain(inbox, reader).await;
    let (plain, events) = positions.split_at(positions.len() - 10);
    assert!((10..40).contains(&plain.len()) && plain.iter().copied().eq(0..plain.len() as u32));
    assert_eq!(events, [99, 199, 299, 399, 499, 599, 699, 799, 899, 999]);
}

#[tokio::test(start_paused = true)]
async fn past_its_limit_a_reader_is_kicked_between_frames_and_others_lose_nothing() {
    let mut pipes = Pipes::new();
    let (runner, _inbox, _reader) = pipes.enter(5000);
    let ((slow, mut inbox, reader), (_, roomy_inbox, roomy_reader)) =
        (pipes.enter(5000), pipes.enter(1 << 20));
    for x in 0..1000 {
        pipes.send(runner, dash(x as f32, 1));
        tokio::task::yield_now().await;
    }
    pipes.server.disconnect(slow, Some(&inbox.stopped().await));
    let (positions, last) = drain(inbox, reader).await;
    assert!(positions.len() < 200 && positions.iter().copied().eq(0..positions.len() as u32));
    assert!(matches!(last, ToClient::GotKicked(GotKicked { reason: KickReason::TooSlow, .. })));

    pipes.server.close();
    assert!(drain(roomy_inbox, roomy_reader).await.0.into_iter().eq(0..1000));
}
