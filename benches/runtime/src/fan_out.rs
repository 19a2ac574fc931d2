//! One packet to many peers over loopback, eight packets to a write where they are small.
//! A time is for one packet and one recipient.

use std::time::Duration;

use bytes::{Bytes, BytesMut};
use cpu_time::ThreadTime;
use futures_util::future::join_all;
use miaonet_runtime::{Connection, Encoded, OutboxConfig};
use miaonet_schema::Encode;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::sync::mpsc;

use crate::connection::loopback;
use crate::{Message, Table};

const PEERS: usize = 40;

pub async fn row(table: &Table, size: &str, message: &Message, count: usize) {
    let name = format!("Fan-out to {PEERS}, {size}");
    let packets = count / PEERS;
    let (ours, usual) =
        (async || ours(message, packets).await, async || usual(message, packets).await);
    table.row(&name, count, ours, usual).await;
}

async fn connect_peers() -> (Vec<TcpStream>, Vec<TcpStream>) {
    join_all((0..PEERS).map(|_| loopback())).await.into_iter().map(Into::into).unzip()
}

/// Has `broadcast` send `packets` in bursts, and reads each burst at every peer.
async fn time(
    message: &Message,
    packets: usize,
    mut peers: Vec<TcpStream>,
    mut broadcast: impl FnMut(),
) -> Duration {
    let size = message.encoded_len().unwrap();
    let burst = if size <= 1024 { 8 } else { 1 };
    let mut received = vec![0; burst * size];
    let start = ThreadTime::now();
    for _ in 0..packets / burst {
        (0..burst).for_each(|_| broadcast());
        for peer in &mut peers {
            peer.read_exact(&mut received).await.unwrap();
        }
    }
    start.elapsed()
}

async fn ours(message: &Message, packets: usize) -> Duration {
    let config = OutboxConfig { interval: Duration::ZERO, ..OutboxConfig::default() };
    let (streams, peers) = connect_peers().await;
    let split = |stream| Connection::<Message, Message>::new(stream).split_with_outbox(config);
    let (_inboxes, outboxes): (Vec<_>, Vec<_>) = streams.into_iter().map(split).unzip();
    let broadcast = || {
        let packet = Encoded::new(message).unwrap();
        outboxes.iter().for_each(|outbox| _ = outbox.send_encoded(&packet).unwrap());
    };
    time(message, packets, peers, broadcast).await
}

async fn usual(message: &Message, packets: usize) -> Duration {
    let (streams, peers) = connect_peers().await;
    let queues: Vec<_> = streams.into_iter().map(spawn_writer).collect();
    let mut scratch = BytesMut::new();
    let broadcast = || {
        let frame = message.to_frame(&mut scratch);
        queues.iter().for_each(|queue| queue.send(frame.clone()).unwrap());
    };
    time(message, packets, peers, broadcast).await
}

/// A task that puts all the frames that are queued into one write.
pub fn spawn_writer(
    mut output: impl AsyncWriteExt + Send + Unpin + 'static,
) -> mpsc::UnboundedSender<Bytes> {
    let (sender, mut queue) = mpsc::unbounded_channel::<Bytes>();
    tokio::spawn(async move {
        let (mut frames, mut batch) = (Vec::new(), Vec::new());
        while queue.recv_many(&mut frames, usize::MAX).await > 0 {
            batch.clear();
            frames.drain(..).for_each(|frame| batch.extend_from_slice(&frame));
            output.write_all(&batch).await.unwrap();
        }
    });
    sender
}
