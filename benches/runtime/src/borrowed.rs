//! Rosters received over loopback: borrowed text beside owned. The sender only writes ready bytes.

use std::hint::black_box;
use std::io::Cursor;
use std::time::Duration;

use binrw::BinRead;
use cpu_time::ThreadTime;
use futures_util::StreamExt;
use miaonet_runtime::Connection;
use miaonet_schema::prelude::*;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio_util::codec::{Framed, LengthDelimitedCodec};

use crate::Table;
use crate::connection::loopback;

const PLAYERS: usize = 32;
const ROSTERS_PER_WRITE: usize = 20;
const WRITES: usize = 500;
const COUNT: usize = ROSTERS_PER_WRITE * WRITES;

#[derive(Packet)]
#[packet(endian = big, frame(len = u32))]
struct Roster<'a>([Player<'a>; PLAYERS]);

#[derive(Packet)]
#[packet(endian = big, text(len = u8))]
struct Player<'a> {
    id: u32,
    name: &'a str,
    map: &'a str,
}

#[binrw::binread]
#[br(big)]
struct UsualPlayer {
    id: u32,
    #[br(temp)]
    name_len: u8,
    #[br(count = name_len, try_map = String::from_utf8)]
    name: String,
    #[br(temp)]
    map_len: u8,
    #[br(count = map_len, try_map = String::from_utf8)]
    map: String,
}

fn usual_roster(body: &[u8]) -> [UsualPlayer; PLAYERS] {
    BinRead::read(&mut Cursor::new(body)).unwrap()
}

pub async fn row(table: &Table) {
    let names: [_; PLAYERS] = std::array::from_fn(|id| format!("Madeline{id}"));
    let player = |id: usize| Player { id: id as u32, name: &names[id], map: "Celeste/1-Forsaken" };
    let roster = Roster(std::array::from_fn(player));
    let frame = roster.to_bytes().unwrap();
    for (ours, usual) in roster.0.iter().zip(usual_roster(&frame[size_of::<u32>()..])) {
        assert_eq!((ours.id, ours.name, ours.map), (usual.id, &*usual.name, &*usual.map));
    }

    let ours = async |far| {
        let mut far = Connection::<(), ()>::new(far);
        for _ in 0..COUNT {
            black_box(far.recv_borrowed::<Roster<'_>>().await.unwrap().unwrap());
        }
    };
    let usual = async |far| {
        let mut far = Framed::with_capacity(far, LengthDelimitedCodec::new(), 32 * 1024);
        for _ in 0..COUNT {
            black_box(usual_roster(&far.next().await.unwrap().unwrap()));
        }
    };
    let batch = frame.repeat(ROSTERS_PER_WRITE);
    let name = "recv_borrowed, a roster of 32";
    table
        .row(name, COUNT, async || time(&batch, &ours).await, async || time(&batch, &usual).await)
        .await;
}

async fn time(batch: &[u8], receive: &impl AsyncFn(TcpStream)) -> Duration {
    let [mut near, far] = loopback().await;
    let start = ThreadTime::now();
    let send = async {
        for _ in 0..WRITES {
            near.write_all(batch).await.unwrap();
        }
    };
    tokio::join!(send, receive(far));
    start.elapsed()
}
