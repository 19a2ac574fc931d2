//! Packets one way over loopback, with batched writes.

use std::hint::black_box;
use std::time::Duration;

use bytes::{Bytes, BytesMut};
use cpu_time::ThreadTime;
use futures_util::{SinkExt, StreamExt};
use miaonet_runtime::Connection;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio_util::codec::{Framed, LengthDelimitedCodec};

use crate::{Message, Table};

/// What `Connection` gathers for a write. With tokio-util's default of 8 KiB, the usual stack is slower.
const USUAL_BUFFER: usize = 32 * 1024;

pub async fn row(table: &Table, size: &str, message: &Message, count: usize) {
    let (ours, usual) = (async || ours(message, count).await, async || usual(message, count).await);
    table.row(&format!("Connection, {size}"), count, ours, usual).await;
}

/// What the kernel alone takes for a large frame: it is written ready, read whole and ignored.
pub async fn bare_row(table: &Table, size: &str, message: &Message, count: usize) {
    let frame = message.to_frame(&mut BytesMut::new());
    let (bare, usual) = (async || bare(&frame, count).await, async || usual(message, count).await);
    table.row(&format!("Bare socket, {size}"), count, bare, usual).await;
}

async fn bare(frame: &[u8], count: usize) -> Duration {
    let [mut near, mut far] = loopback().await;
    let mut buffer = vec![0; frame.len()];
    let start = ThreadTime::now();
    let receiving = tokio::spawn(async move {
        for _ in 0..count {
            far.read_exact(&mut buffer).await.unwrap();
        }
    });
    for _ in 0..count {
        near.write_all(frame).await.unwrap();
    }
    receiving.await.unwrap();
    start.elapsed()
}

pub fn usual_framing(stream: TcpStream) -> Framed<TcpStream, LengthDelimitedCodec> {
    Framed::with_capacity(stream, LengthDelimitedCodec::new(), USUAL_BUFFER)
}

pub async fn loopback() -> [TcpStream; 2] {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let near = TcpStream::connect(listener.local_addr().unwrap()).await.unwrap();
    let ends = [near, listener.accept().await.unwrap().0];
    ends.iter().for_each(|end| end.set_nodelay(true).unwrap());
    ends
}

async fn ours(message: &Message, count: usize) -> Duration {
    let [mut near, mut far] = loopback().await.map(Connection::<Message, Message>::new);
    let start = ThreadTime::now();
    let receiving = tokio::spawn(async move {
        for _ in 0..count {
            black_box(far.recv().await.unwrap().unwrap());
        }
    });
    for _ in 0..count {
        near.feed(black_box(message)).await.unwrap();
    }
    near.flush().await.unwrap();
    receiving.await.unwrap();
    start.elapsed()
}

async fn usual(message: &Message, count: usize) -> Duration {
    let [mut near, mut far] = loopback().await.map(usual_framing);
    let start = ThreadTime::now();
    let receiving = tokio::spawn(async move {
        for _ in 0..count {
            black_box(Message::from_body(&far.next().await.unwrap().unwrap()));
        }
    });
    let mut scratch = BytesMut::with_capacity(USUAL_BUFFER);
    for _ in 0..count {
        near.feed(black_box(message).to_body(&mut scratch)).await.unwrap();
    }
    SinkExt::<Bytes>::flush(&mut near).await.unwrap();
    receiving.await.unwrap();
    start.elapsed()
}
