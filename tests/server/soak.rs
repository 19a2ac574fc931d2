//! Honest bots beside peers that stall, trickle, flood, reset and use up the server's descriptors.
//!
//! For a long run, which also prints the delay:
//! `MIAONET_SOAK_SECONDS=600 cargo test --release --test server soak -- --nocapture`

#![cfg(target_os = "linux")]

use std::io;
use std::net::SocketAddr;
use std::time::Duration;

use miaonet::bots::{self, Plan, Progress};
use miaonet::client::Client;
use miaonet::protocol::*;
use miaonet_schema::prelude::*;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::task::JoinSet;
use tokio::time::sleep;

use crate::program::{PROGRAM, Served};
use crate::sim::*;
use crate::sockets::raw;

const DESCRIPTORS: usize = 128;

fn bytes(packet: impl Into<ToServer>) -> Vec<u8> {
    packet.into().to_bytes().unwrap()
}

async fn enter(server: SocketAddr, sid: &str, room: &str) -> io::Result<TcpStream> {
    let change =
        PlayerMapChanged { location: at(sid, room), initial_state: Some(PlayerState::default()) };
    raw(server, extended_hello("pest"), &bytes(change)).await
}

/// Watches a map, and reads nothing.
async fn stall(server: SocketAddr, sid: String) -> io::Result<()> {
    let _stream = enter(server, &sid, "").await?;
    sleep(Duration::from_secs(60)).await;
    Ok(())
}

async fn trickle(server: SocketAddr) -> io::Result<()> {
    let mut stream = TcpStream::connect(server).await?;
    let hello = ClientHello { data: HandshakeData::new("pest") }.to_bytes().unwrap();
    for byte in [hello, bytes(emote(0, &"x".repeat(400)))].concat() {
        stream.write_u8(byte).await?;
        sleep(Duration::from_millis(10)).await;
    }
    Ok(())
}

async fn flood(server: SocketAddr, packet: ToServer) -> io::Result<()> {
    let (mut stream, burst) = (enter(server, "pests/a", "1").await?, bytes(packet).repeat(200));
    loop {
        stream.write_all(&burst).await?;
        sleep(Duration::from_millis(5)).await;
    }
}

async fn reset(server: SocketAddr) -> io::Result<()> {
    let mut stream = enter(server, "pests/a", "1").await?;
    stream.read_u8().await?;
    stream.set_zero_linger()
}

async fn hoard(server: SocketAddr) -> io::Result<()> {
    sleep(Duration::from_millis(500)).await;
    let mut idle = Vec::new();
    for _ in 0..DESCRIPTORS {
        idle.push(TcpStream::connect(server).await?);
    }
    sleep(Duration::from_millis(500)).await;
    Ok(())
}

async fn pester(server: SocketAddr) {
    let spy = Client::connect(server, "spy").await.unwrap();
    let honest_map = spy.roster().others().next().unwrap().location.map_sid.clone();
    let mut pests = JoinSet::new();
    for kind in 0..12 {
        let honest_map = honest_map.clone();
        pests.spawn(async move {
            loop {
                // Being thrown out is expected, and each comes straight back.
                let _ = match kind {
                    0 => stall(server, honest_map.clone()).await,
                    1 => stall(server, "pests/a".into()).await,
                    2 => trickle(server).await,
                    3 => flood(server, dash(1.0, 1).into()).await,
                    4 => flood(server, room(&"r".repeat(128)).into()).await,
                    5 => flood(server, SendChatMessage { content: "x".repeat(500) }.into()).await,
                    6 => flood(server, SendChatMessage { content: "/who".into() }.into()).await,
                    7 => hoard(server).await,
                    _ => reset(server).await,
                };
                sleep(Duration::from_millis(20)).await;
            }
        });
    }
    pests.join_all().await;
}

fn resident_kib(pid: u32) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
    let line = status.lines().find(|line| line.starts_with("VmRSS")).unwrap();
    line.split_whitespace().nth(1).unwrap().parse().unwrap()
}

#[tokio::test]
async fn honest_players_lose_nothing_and_memory_is_flat() {
    let seconds = std::env::var("MIAONET_SOAK_SECONDS").map_or(3, |text| text.parse().unwrap());
    let script = format!(r#"ulimit -n {DESCRIPTORS} && exec "$0" serve "$@""#);
    // Nobody reads its log, either.
    let served =
        Served::by(tokio::process::Command::new("sh").args(["-c", &script, PROGRAM])).await;
    let pid = served.child.id().unwrap();

    let [players, per_map, seconds] = [20, 5, seconds].map(|n: u32| n.try_into().unwrap());
    let (mut pests, mut memory, mut most_files) = (JoinSet::new(), Vec::new(), 0);
    let watch = |progress| {
        let Progress::Played(_) = progress else { return };
        if pests.is_empty() {
            pests.spawn(pester(served.address));
        }
        memory.push(resident_kib(pid));
        most_files = most_files.max(std::fs::read_dir(format!("/proc/{pid}/fd")).unwrap().count());
    };
    let report =
        bots::run(served.address, Plan { players, per_map, seconds }, watch).await.unwrap();
    let (halfway, end) = (memory[memory.len() / 2], memory[memory.len() - 1]);
    println!("{report}\nresident         {halfway} KiB halfway, {end} KiB at the end");

    assert_eq!((report.loss, report.first_error), (0.0, None));
    assert!(most_files >= DESCRIPTORS, "the descriptors never ran out");
    assert!(end < halfway + 4096);
    assert!(pests.try_join_next().is_none(), "the pests gave up");
    pests.shutdown().await;
    Client::connect(served.address, "latecomer").await.unwrap();
}
