//! The protocols and pipes that the tests share.

use std::io;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, ready};
use std::time::Duration;

use futures_util::TryStreamExt;
use miaonet_runtime::Connection;
use miaonet_schema::prelude::*;
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt, DuplexStream, ReadBuf, duplex};
use tokio::net::UdpSocket;
use tokio::time::Instant;

/// Fails unless the value matches the pattern, and shows the value.
macro_rules! assert_matches {
    ($value:expr, $($pattern:tt)+) => {
        match $value {
            $($pattern)+ => {}
            ref other => panic!("{other:?} is not {}", stringify!($($pattern)+)),
        }
    };
}
pub(crate) use assert_matches;

/// A `u16` length, then that much text.
#[derive(Packet, Clone, Debug, PartialEq)]
#[packet(endian = big, frame(len = u16))]
pub struct Text(#[packet(len = rest)] pub String);

pub fn text(text: impl ToString) -> Text {
    Text(text.to_string())
}

/// A `u32` length, then that many bytes.
#[derive(Packet, Clone, Debug, PartialEq)]
#[packet(endian = big, frame(len = u32))]
pub struct Blob(#[packet(len = rest)] pub Vec<u8>);

/// No frame: its end is only found by decoding it.
#[derive(Packet, Clone, Debug, PartialEq)]
pub struct Greeting {
    #[packet(until = 0)]
    pub name: String,
    pub lucky_numbers: Vec<u16>,
}

#[derive(Packet, Clone, Debug, PartialEq)]
#[packet(endian = big)]
pub struct Publish {
    #[packet(len = u16)]
    pub topic: String,
    #[packet(count = u8)]
    pub tags: Vec<bool>,
}

pub fn publish(topic: &str) -> Publish {
    Publish { topic: topic.into(), tags: vec![true] }
}

#[derive(Packet, Clone, Debug, PartialEq)]
#[packet(endian = big, registry, frame(tag = u8, len = varint))]
#[packet(to_server = ToServer, to_client = ToClient, derive(Clone, Debug, PartialEq))]
pub enum Message {
    #[packet(to_server, id = 1)]
    Publish(Publish),
    #[packet(to_client)]
    Delivered(u32),
    Ping,
}

pub type Pipe<In, Out = In> = Connection<In, Out, DuplexStream>;

/// Both ends of a pipe that holds `capacity` bytes each way.
pub fn pair<In, Out>(capacity: usize) -> (Pipe<In, Out>, Pipe<Out, In>) {
    let (near, far) = duplex(capacity);
    (Connection::new(near), Connection::new(far))
}

/// A connection that has been sent `bytes`, and the raw far end, which is still open.
pub async fn fed<In>(bytes: &[u8]) -> (Pipe<In>, DuplexStream) {
    let (near, mut far) = duplex(bytes.len().max(1024));
    far.write_all(bytes).await.unwrap();
    (Connection::new(near), far)
}

/// Every packet up to a clean end.
pub async fn receive_all<In, Out>(connection: Pipe<In, Out>) -> Vec<In>
where
    In: for<'de> Decode<'de>,
{
    connection.try_collect().await.unwrap()
}

/// Lets every other task run until it is stuck. Paused time only moves once they all are.
pub async fn settle() {
    tokio::time::sleep(millis(100)).await;
}

pub const fn millis(count: u64) -> Duration {
    Duration::from_millis(count)
}

/// What a [`Tap`] has seen, and what it is to do.
#[derive(Default)]
pub struct Wiretap {
    /// For each write, the milliseconds since the tap was made, and its size.
    pub writes: Vec<(u128, usize)>,
    pub fail_writes_with: Option<io::ErrorKind>,
}

/// A pipe that records its writes, and can make them fail.
pub struct Tap {
    pipe: DuplexStream,
    start: Instant,
    wiretap: Arc<Mutex<Wiretap>>,
}

type Tapped<P> = Connection<P, P, Tap>;

pub fn tapped<P>(capacity: usize) -> (Tapped<P>, Pipe<P>, Arc<Mutex<Wiretap>>) {
    let (pipe, far) = duplex(capacity);
    let wiretap = Arc::default();
    let tap = Tap { pipe, start: Instant::now(), wiretap: Arc::clone(&wiretap) };
    (Connection::new(tap), Connection::new(far), wiretap)
}

impl AsyncRead for Tap {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.pipe).poll_read(cx, buffer)
    }
}

impl AsyncWrite for Tap {
    fn poll_write(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        let Self { pipe, start, wiretap } = self.get_mut();
        let mut wiretap = wiretap.lock().unwrap();
        if let Some(kind) = wiretap.fail_writes_with {
            return Poll::Ready(Err(kind.into()));
        }
        let written = ready!(Pin::new(pipe).poll_write(cx, bytes))?;
        wiretap.writes.push((start.elapsed().as_millis(), written));
        Poll::Ready(Ok(written))
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.pipe).poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.pipe).poll_shutdown(cx)
    }
}

pub async fn udp_socket() -> (UdpSocket, SocketAddr) {
    let socket = UdpSocket::bind("127.0.0.1:0").await.unwrap();
    let address = socket.local_addr().unwrap();
    (socket, address)
}

/// The system refuses to send there from an IPv4 socket.
pub const WRONG_FAMILY: SocketAddr = SocketAddr::new(IpAddr::V6(Ipv6Addr::LOCALHOST), 9);
