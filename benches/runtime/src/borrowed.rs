//! Rosters received over loopback: borrowed text beside owned. The sender only writes ready bytes.

use std::hint::black_box;
use std::time::Duration;

use binrw::BinRead;
use cpu_time::ThreadTime;
use fastrand::Rng;
use futures_util::StreamExt;
use miaonet_runtime::Connection;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;

use crate::Table;
use crate::connection::{loopback, usual_framing};
use crate::roster::{ArrayRoster, Roster, UsualArrayRoster, UsualRoster, random_frame, read_usual};

const ROSTERS_PER_WRITE: usize = 16;
const WRITES: usize = 50;
const COUNT: usize = ROSTERS_PER_WRITE * WRITES;

pub async fn rows(table: &Table) {
    let rng = &mut Rng::with_seed(0);
    let batch = [(); ROSTERS_PER_WRITE].map(|()| random_frame(rng)).concat();
    let in_vec = async || time(&batch, into_vec).await;
    let owned = async || time(&batch, usual::<UsualRoster>).await;
    table.row("Borrowed roster, in a `Vec`", COUNT, in_vec, owned).await;
    let in_array = async || time(&batch, into_array).await;
    let owned = async || time(&batch, usual::<UsualArrayRoster>).await;
    table.row("Borrowed roster, in an array", COUNT, in_array, owned).await;
}

async fn into_vec(far: TcpStream) {
    let mut far = Connection::<(), ()>::new(far);
    for _ in 0..COUNT {
        let roster = far.recv_borrowed::<Roster<'_>>().await;
        assert!(matches!(black_box(&roster), Ok(Some(_))));
    }
}

async fn into_array(far: TcpStream) {
    let mut far = Connection::<(), ()>::new(far);
    for _ in 0..COUNT {
        let roster = far.recv_borrowed::<ArrayRoster<'_>>().await;
        assert!(matches!(black_box(&roster), Ok(Some(_))));
    }
}

async fn usual<T: for<'a> BinRead<Args<'a> = ()>>(far: TcpStream) {
    let mut far = usual_framing(far);
    for _ in 0..COUNT {
        black_box(&read_usual::<T>(&far.next().await.unwrap().unwrap()));
    }
}

async fn time(batch: &[u8], receive: impl AsyncFn(TcpStream)) -> Duration {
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
