//! UDP with a context for each peer.

use std::net::SocketAddr;
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use miaonet_runtime::{Codec, Datagrams, Error, PeerLimits};
use tokio::net::UdpSocket;
use tokio::time::{advance, pause, resume};
use tokio_util::udp::UdpFramed;

use crate::stateful::*;
use crate::support::*;

type End = Datagrams<Sample, Sample, Previous, Previous>;

async fn end() -> (End, SocketAddr) {
    let (socket, address) = udp_socket().await;
    (Datagrams::new(socket).with_contexts(Previous(1), Previous(1)), address)
}

async fn level(end: &mut End) -> Result<u8, Error> {
    end.recv_from().await.map(|(sample, _)| sample.level)
}

/// The difference that the next datagram carries.
async fn delta(socket: &UdpSocket) -> u8 {
    let mut datagram = [0; 8];
    socket.recv(&mut datagram).await.unwrap();
    datagram[1]
}

/// Changes the context, and is then over a send limit of 5 bytes.
fn long() -> Sample {
    Sample { level: 77, unit: "dBm".into() }
}

#[tokio::test]
async fn each_peer_has_its_own_in_each_direction() {
    let (mut hub, hub_address) = end().await;
    let mut peers = [end().await, end().await];
    for round in 0..3 {
        for (first, (peer, address)) in [10, 200].into_iter().zip(&mut peers) {
            peer.send_to(&sample(first + round), hub_address).await.unwrap();
            assert_eq!(hub.recv_from().await.unwrap(), (sample(first + round), *address));
            hub.send_to(&sample(first - round), *address).await.unwrap();
            assert_eq!(level(peer).await.unwrap(), first - round);
        }
    }
    assert_eq!(hub.contexts_mut(peers[0].1), Some((&mut Previous(12), &mut Previous(8))));
    hub.forget(peers[0].1);
    assert_eq!(hub.contexts_mut(peers[0].1), None);
    assert_eq!(hub.contexts_mut(peers[1].1), Some((&mut Previous(202), &mut Previous(198))));
}

#[tokio::test]
async fn a_packet_that_fails_either_way_leaves_the_context_as_it_was() {
    let ((near, _), (mut far, address)) = (end().await, end().await);
    let mut near = near.with_send_limit(5);
    near.send_to(&sample(10), address).await.unwrap();
    assert_matches!(near.send_to(&long(), address).await, Err(Error::TooLarge { size: 6, .. }));
    assert_matches!(near.send_to(&unencodable(), address).await, Err(Error::Encode(_)));
    near.get_ref().send_to(b"\x03\x40\x01\xff", address).await.unwrap();
    near.send_to(&sample(20), address).await.unwrap();

    assert_matches!(level(&mut far).await, Ok(10));
    assert_matches!(level(&mut far).await, Err(Error::Malformed(_)));
    assert_matches!(level(&mut far).await, Ok(20));
}

#[tokio::test]
async fn a_datagram_that_the_system_refuses_leaves_the_context_as_it_was() {
    let (mut near, _) = end().await;
    assert_matches!(near.send_to(&sample(10), WRONG_FAMILY).await, Err(Error::Io(_)));
    assert_eq!(near.contexts_mut(WRONG_FAMILY).unwrap().1, &mut Previous(1));
}

#[tokio::test]
async fn with_contexts_that_are_never_cloned_a_failure_still_costs_one_packet() {
    let ((near, _), (far, address)) = (udp_socket().await, udp_socket().await);
    let start = move |peer| (Previous(0), Previous(if peer == address { 3 } else { 0 }));
    let mut near: End = Datagrams::new(near).with_send_limit(5).with_contexts_from(start);
    near.send_to(&sample(10), address).await.unwrap();
    assert_matches!(near.send_to(&long(), address).await, Err(Error::TooLarge { .. }));
    near.send_to(&sample(80), address).await.unwrap();
    assert_eq!([delta(&far).await, delta(&far).await], [10 - 3, 80 - 77]);
}

#[tokio::test]
async fn a_codec_with_a_send_limit_fails_only_the_packet_at_fault() {
    let (socket, itself) = udp_socket().await;
    let codec = Codec::<Sample, Sample, _, _>::with_contexts(Previous(1), Previous(1));
    let mut socket = UdpFramed::new(socket, codec.with_send_limit(5));
    assert_matches!(socket.send((long(), itself)).await, Err(Error::TooLarge { .. }));
    assert_matches!(socket.send((unencodable(), itself)).await, Err(Error::Encode(_)));
    socket.send((sample(10), itself)).await.unwrap();
    assert_eq!(socket.next().await.unwrap().unwrap().0, sample(10));
}

async fn pass(seconds: u64) {
    pause();
    advance(Duration::from_secs(seconds)).await;
    resume();
}

#[tokio::test]
async fn a_full_table_turns_newcomers_away_until_a_peer_has_been_idle() {
    let (hub, address) = end().await;
    let mut hub = hub.with_peer_limits(PeerLimits { peers: 2, ..PeerLimits::default() });
    let [busy, idle, late] = [udp_socket().await, udp_socket().await, udp_socket().await];
    let mut from = async |(peer, _): &(UdpSocket, _), datagram: &[u8]| {
        peer.send_to(datagram, address).await.unwrap();
        level(&mut hub).await
    };
    let (up_one, twice, bad) = (b"\x02\x01\x00", b"\x02\x01\x00\x02\x01\x00", b"\x09");

    assert_matches!(from(&late, bad).await, Err(Error::Truncated { .. }));
    assert_matches!(from(&busy, up_one).await, Ok(2));
    assert_matches!(from(&idle, up_one).await, Ok(2));
    assert_matches!(from(&late, twice).await, Err(Error::TooManyPeers { limit: 2 }));
    pass(100).await;
    assert_matches!(from(&busy, up_one).await, Ok(3));
    assert_matches!(from(&idle, bad).await, Err(Error::Truncated { .. }));
    assert_matches!(from(&late, up_one).await, Err(Error::TooManyPeers { .. }));
    pass(20).await;
    assert_matches!(from(&late, up_one).await, Ok(2));
    assert_matches!(from(&busy, up_one).await, Ok(4));
    assert_matches!(hub.send_to(&sample(1), idle.1).await, Err(Error::TooManyPeers { .. }));
    assert_eq!(hub.contexts_mut(idle.1), None);
}

#[tokio::test]
async fn a_mapped_ipv4_address_is_the_same_peer() {
    let (mut near, itself) = end().await;
    near.send_to(&sample(10), itself).await.unwrap();
    let mapped = format!("[::ffff:127.0.0.1]:{}", itself.port()).parse().unwrap();
    assert_eq!(near.contexts_mut(mapped).unwrap().1, &mut Previous(10));
}
