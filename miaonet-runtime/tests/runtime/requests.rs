//! Calls: concurrency, time-outs, and everything that can end one early.

use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::try_join_all;
use miaonet_runtime::{Caller, Error, OutboxConfig, Request, Unsolicited};
use miaonet_schema::prelude::*;
use tokio::io::AsyncWriteExt;
use tokio::time::Instant;

use crate::support::*;

#[derive(Packet, Debug, PartialEq)]
#[packet(frame(len = u32))]
enum Rpc {
    Double { id: u32, number: u32 },
    Doubled { id: u32, number: u32 },
    Echo { id: u8, text: String },
    Echoed { id: u8, text: String },
    Event(Vec<u8>),
}

struct Double(u32);

impl Request<Rpc, Rpc> for Double {
    type Response = u32;

    fn into_packet(self, id: u32) -> Rpc {
        Rpc::Double { id, number: self.0 }
    }

    fn response_id(packet: &Rpc) -> Option<u32> {
        if let Rpc::Doubled { id, .. } = packet { Some(*id) } else { None }
    }

    fn into_response(packet: Rpc) -> Option<u32> {
        if let Rpc::Doubled { number, .. } = packet { Some(number) } else { None }
    }
}

struct Echo(&'static str);

impl Request<Rpc, Rpc> for Echo {
    type Response = String;
    const MAX_ID: u32 = 3;

    fn into_packet(self, id: u32) -> Rpc {
        Rpc::Echo { id: id.try_into().unwrap(), text: self.0.into() }
    }

    fn response_id(packet: &Rpc) -> Option<u32> {
        if let Rpc::Echoed { id, .. } = packet { Some((*id).into()) } else { None }
    }

    fn into_response(packet: Rpc) -> Option<String> {
        if let Rpc::Echoed { text, .. } = packet { Some(text) } else { None }
    }
}

fn connect() -> (Caller<Rpc, Rpc>, Unsolicited<Rpc>, Pipe<Rpc>) {
    let (near, server) = pair(1 << 16);
    let (inbox, outbox) = near.split_with_outbox(OutboxConfig::default());
    let (caller, unsolicited) = Caller::spawn(inbox, outbox);
    (caller, unsolicited, server)
}

async fn next_response(server: &mut Pipe<Rpc>) -> Rpc {
    match server.recv().await.unwrap() {
        Some(Rpc::Double { id, number }) => Rpc::Doubled { id, number: number * 2 },
        Some(Rpc::Echo { id, text }) => Rpc::Echoed { id, text },
        other => panic!("not a request: {other:?}"),
    }
}

async fn answer_one(server: &mut Pipe<Rpc>) {
    let response = next_response(server).await;
    server.send(&response).await.unwrap();
}

#[tokio::test(start_paused = true)]
async fn concurrent_calls_are_answered_out_of_order_while_other_packets_flow() {
    let (caller, mut unsolicited, mut server) = connect();
    let serve = async {
        let mut responses = Vec::new();
        for _ in 0..101 {
            responses.push(next_response(&mut server).await);
        }
        fastrand::Rng::with_seed(5).shuffle(&mut responses);
        for (response, number) in responses.iter().zip(0..) {
            server.feed(&Rpc::Event(vec![number])).await.unwrap();
            server.send(response).await.unwrap();
        }
    };
    let doubling = try_join_all((0..100).map(|number| caller.call(Double(number))));
    let (echo, doubles, ()) = tokio::join!(caller.call(Echo("hi")), doubling, serve);
    assert_eq!(echo.unwrap(), "hi");
    assert_eq!(doubles.unwrap(), (0..200).step_by(2).collect::<Vec<_>>());
    for number in 0..101 {
        assert_eq!(unsolicited.recv().await.unwrap(), Some(Rpc::Event(vec![number])));
    }
    assert_eq!(caller.pending_calls(), 0);
}

#[tokio::test(start_paused = true)]
async fn each_call_has_a_time_out_and_a_late_response_is_harmless() {
    let (caller, mut unsolicited, mut server) = connect();
    let hasty = caller.with_timeout(millis(50));
    for (caller, timeout) in [(&hasty, millis(50)), (&caller, Duration::from_secs(30))] {
        let start = Instant::now();
        assert_matches!(caller.call(Double(1)).await, Err(Error::TimedOut));
        assert_eq!((start.elapsed(), caller.pending_calls()), (timeout, 0));
    }
    let answer_all = async {
        for _ in 0..3 {
            answer_one(&mut server).await;
        }
    };
    assert_eq!(tokio::join!(caller.call(Double(21)), answer_all).0.unwrap(), 42);
    assert_eq!(unsolicited.recv().await.unwrap(), Some(Rpc::Doubled { id: 1, number: 2 }));
}

#[tokio::test(start_paused = true)]
async fn unknown_repeated_and_mistyped_responses_reach_no_call() {
    let (caller, mut unsolicited, mut server) = connect();
    assert!(caller.call(Echo("dropped")).now_or_never().is_none());
    assert_eq!(caller.pending_calls(), 0);

    let strays = [Rpc::Doubled { id: 0, number: 0 }, Rpc::Echoed { id: 2, text: "2".into() }];
    let repeat = Rpc::Doubled { id: 2, number: 0 };
    for packet in strays.iter().chain([&Rpc::Doubled { id: 2, number: 8 }, &repeat]) {
        server.feed(packet).await.unwrap();
    }
    let (doubled, flushed) = tokio::join!(caller.call(Double(4)), server.flush());
    assert_matches!((doubled, flushed), (Ok(8), Ok(())));
    for packet in strays.into_iter().chain([repeat]) {
        assert_eq!(unsolicited.recv().await.unwrap(), Some(packet));
    }
}

#[tokio::test(start_paused = true)]
async fn ids_wrap_around_those_in_use() {
    let (caller, _, mut server) = connect();
    let mut calls = ["a", "b", "c"].map(|text| Some(Box::pin(caller.call(Echo(text)))));
    assert!(calls.iter_mut().flatten().all(|call| call.now_or_never().is_none()));
    assert_matches!(caller.call(Echo("d")).await, Err(Error::TooManyCalls));

    calls[1] = None;
    assert!(caller.call(Echo("e")).now_or_never().is_none());
    for (id, text) in [(1, "a"), (2, "b"), (3, "c"), (2, "e")] {
        assert_eq!(server.recv().await.unwrap(), Some(Rpc::Echo { id, text: text.into() }));
    }
}

#[tokio::test(start_paused = true)]
async fn the_end_of_the_connection_fails_every_call_at_once_and_says_why() {
    for last_bytes in [&[][..], &[9, 0]] {
        let (caller, mut unsolicited, server) = connect();
        let start = Instant::now();
        let leave = async { server.into_parts().0.write_all(last_bytes).await.unwrap() };
        assert_matches!(tokio::join!(caller.call(Double(1)), leave).0, Err(Error::Closed));
        assert_matches!(caller.call(Double(2)).await, Err(Error::Closed));
        assert_eq!((start.elapsed(), caller.pending_calls()), (Duration::ZERO, 0));

        let ends = (last_bytes.len(), unsolicited.recv().await, unsolicited.recv().await);
        assert_matches!(
            ends,
            (0, Ok(None), Ok(None)) | (2, Err(Error::Truncated { .. }), Err(Error::Closed))
        );
    }
}

#[tokio::test(start_paused = true)]
async fn dropping_every_handle_closes_the_connection_and_ends_its_tasks() {
    let (caller, unsolicited, server) = connect();
    caller.outbox().send(&Rpc::Event(vec![1])).unwrap();
    drop((caller, unsolicited));
    assert_eq!(receive_all(server).await, [Rpc::Event(vec![1])]);
    settle().await;
    assert_eq!(tokio::runtime::Handle::current().metrics().num_alive_tasks(), 0);
}

/// Sends events of 100 kB until the connection is full, or up to a hundred. Gives their number.
async fn flood(server: &mut Pipe<Rpc>) -> usize {
    let event = Rpc::Event(vec![0; 100_000]);
    let mut sent = 0;
    while sent < 100 && tokio::time::timeout(millis(100), server.send(&event)).await.is_ok() {
        sent += 1;
    }
    sent
}

#[tokio::test(start_paused = true)]
async fn unread_packets_pause_the_reading_until_they_are_discarded() {
    let (caller, unsolicited, mut server) = connect();
    assert_eq!(flood(&mut server).await, 11);
    drop(unsolicited);
    assert_eq!(flood(&mut server).await, 100);
    assert_eq!(tokio::join!(caller.call(Double(4)), answer_one(&mut server)).0.unwrap(), 8);
}

#[tokio::test(start_paused = true)]
async fn close_works_while_reading_is_paused() {
    let (caller, unsolicited, mut server) = connect();
    flood(&mut server).await;
    let (call, closed) = tokio::join!(caller.call(Double(1)), unsolicited.close());
    assert_matches!((call, closed), (Err(Error::Closed), Ok(())));
    assert_eq!(receive_all(server).await, [Rpc::Double { id: 1, number: 1 }]);
}
