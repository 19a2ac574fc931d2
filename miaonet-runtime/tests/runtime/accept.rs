//! The accept loop, on a listener of in-memory pipes.

use std::io;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures_util::FutureExt;
use miaonet_runtime::{
    Acceptor, CancellationToken, Connection, Error, Incoming, Limits, Listener, Refusal,
};
use tokio::io::{DuplexStream, duplex};
use tokio::sync::mpsc;
use tokio::task::JoinHandle;
use tokio::time::Instant;

use crate::support::*;

type Arrival = io::Result<(DuplexStream, SocketAddr)>;

struct Pipes(mpsc::UnboundedReceiver<Arrival>);

impl Listener for Pipes {
    type Io = DuplexStream;

    async fn accept(&mut self, _: &Limits) -> Arrival {
        self.0.recv().await.expect("the test keeps its sender")
    }
}

/// Echoes the first packet as its handshake, then obeys or echoes the others.
async fn handle(incoming: Incoming<DuplexStream>) -> Result<(), Error> {
    let shutdown = incoming.shutdown();
    let handshake = incoming.handshake(async |stream| {
        let mut peer = Pipe::<Text>::new(stream);
        let hello = peer.recv().await?.ok_or(Error::Closed)?;
        peer.send(&hello).await?;
        Ok(peer)
    });
    let mut peer = handshake.await?;
    while let Some(received) = shutdown.run_until_cancelled(peer.recv()).await {
        let packet = received?.ok_or(Error::Closed)?;
        match packet.0.as_str() {
            "panic" => panic!("as asked"),
            "hang" => std::future::pending().await,
            _ => peer.send(&packet).await?,
        }
    }
    peer.send(&text("goodbye")).await
}

struct Server {
    arrivals: mpsc::UnboundedSender<Arrival>,
    refusals: Arc<Mutex<Vec<Refusal>>>,
    stop: CancellationToken,
    running: JoinHandle<()>,
}

impl Server {
    fn start(limits: Limits) -> Self {
        let (arrivals, pipes) = mpsc::unbounded_channel();
        let (refusals, stop) = (Arc::<Mutex<Vec<_>>>::default(), CancellationToken::new());
        let seen = Arc::clone(&refusals);
        let acceptor = Acceptor::new(Pipes(pipes))
            .with_limits(limits)
            .on_refusal(move |_, refusal| seen.lock().unwrap().push(refusal));
        let running = tokio::spawn(acceptor.run(stop.clone().cancelled_owned(), |incoming| {
            assert_ne!(incoming.peer().ip().to_string(), "192.0.2.66", "before the task began");
            handle(incoming)
        }));
        Self { arrivals, refusals, stop, running }
    }

    /// The address is only a label: nothing leaves the process.
    fn connect(&self, from: &str) -> Pipe<Text> {
        let (near, far) = duplex(1024);
        self.arrivals.send(Ok((far, SocketAddr::new(from.parse().unwrap(), 1)))).unwrap();
        Connection::new(near)
    }

    async fn join(&self, from: &str) -> Option<Pipe<Text>> {
        let mut peer = self.connect(from);
        is_served(&mut peer).await.then_some(peer)
    }
}

async fn is_served(peer: &mut Pipe<Text>) -> bool {
    peer.send(&text("hello")).await.is_ok() && peer.recv().await.unwrap() == Some(text("hello"))
}

#[tokio::test(start_paused = true)]
async fn a_full_server_refuses_until_someone_leaves() {
    let server = Server::start(Limits { connections: 2, ..Limits::default() });
    let first = server.join("192.0.2.1").await.unwrap();
    let _second = server.join("127.0.0.1").await.unwrap();
    assert!(server.join("127.0.0.1").await.is_none());
    assert_eq!(*server.refusals.lock().unwrap(), [Refusal::Full]);

    drop(first);
    settle().await;
    assert!(server.join("192.0.2.3").await.is_some());
}

#[tokio::test(start_paused = true)]
async fn one_address_gets_only_its_share() {
    let server = Server::start(Limits { per_address: 1, ..Limits::default() });
    let mut peers = Vec::new();
    for (address, is_admitted) in [
        ("192.0.2.1", true),
        ("192.0.2.1", false),
        ("::ffff:192.0.2.1", false),
        ("::ffff:192.0.2.2", true),
        ("2001:db8::1", true),
        ("2001:db8::ffff:2", false),
        ("2001:db8:0:1::1", true),
        ("127.0.0.1", true),
        ("::ffff:127.0.0.1", true),
        ("::1", true),
        ("::1", true),
    ] {
        peers.push(server.join(address).await);
        assert_eq!(peers.last().unwrap().is_some(), is_admitted, "{address}");
    }
    assert_eq!(*server.refusals.lock().unwrap(), [Refusal::AddressFull; 3]);

    peers.clear();
    settle().await;
    assert!(server.join("192.0.2.1").await.is_some());
}

#[tokio::test(start_paused = true)]
async fn silent_peers_hold_their_handshake_slots_only_until_the_deadline() {
    let limits = Limits { handshakes: 2, handshake_timeout: millis(300), ..Limits::default() };
    let (server, start) = (Server::start(limits), Instant::now());
    let mut early = Vec::new();
    for _ in 0..5 {
        early.push(server.join("192.0.2.1").await.unwrap());
    }
    let mut silent = [server.connect("192.0.2.2"), server.connect("192.0.2.2")];
    assert_eq!(start.elapsed(), Duration::ZERO);

    assert!(server.join("192.0.2.3").await.is_some());
    assert_eq!(start.elapsed(), millis(300));
    for peer in &mut silent {
        assert_eq!(peer.recv().await.unwrap(), None);
    }
    assert!(is_served(&mut early[0]).await);
}

#[tokio::test(start_paused = true)]
async fn accept_errors_back_off_and_a_success_resets_that() {
    let server = Server::start(Limits::default());
    let out_of_descriptors = || io::Error::other("too many open files");
    let gave_up = || io::Error::from(io::ErrorKind::ConnectionAborted);
    let cases: [(fn() -> io::Error, _, _); 3] = [
        (out_of_descriptors, 9, 10 + 20 + 40 + 80 + 160 + 320 + 640 + 1000 + 1000),
        (out_of_descriptors, 1, 10),
        (gave_up, 5, 0),
    ];
    for (error, count, delay) in cases {
        (0..count).for_each(|_| server.arrivals.send(Err(error())).unwrap());
        let start = Instant::now();
        assert!(server.join("192.0.2.1").await.is_some());
        assert_eq!(start.elapsed(), millis(delay));
    }
}

#[tokio::test(start_paused = true)]
async fn a_panic_ends_only_its_own_connection_and_frees_its_place() {
    let server = Server::start(Limits { connections: 2, handshakes: 1, ..Limits::default() });
    let mut bystander = server.join("192.0.2.1").await.unwrap();
    let mut unlucky = server.join("192.0.2.2").await.unwrap();
    unlucky.send(&text("panic")).await.unwrap();
    assert_eq!(unlucky.recv().await.unwrap(), None);
    settle().await;
    assert!(server.join("192.0.2.66").await.is_none());

    assert!(is_served(&mut bystander).await);
    assert!(server.join("192.0.2.3").await.is_some());
    assert_eq!(*server.refusals.lock().unwrap(), []);
}

#[tokio::test(start_paused = true)]
async fn shutdown_tells_handlers_and_waits_for_them_until_the_deadline() {
    for (last_packet, takes) in [("hello", Duration::ZERO), ("hang", millis(700))] {
        let server = Server::start(Limits { shutdown_timeout: millis(700), ..Limits::default() });
        let polite = server.join("192.0.2.1").await.unwrap();
        let mut other = server.join("192.0.2.2").await.unwrap();
        other.send(&text(last_packet)).await.unwrap();
        let in_handshake = server.connect("192.0.2.3");
        settle().await;

        let start = Instant::now();
        server.stop.cancel();
        assert_eq!(receive_all(polite).await, [text("goodbye")]);
        assert_eq!(receive_all(in_handshake).await, []);
        server.arrivals.closed().await;
        assert_eq!(start.elapsed(), Duration::ZERO);

        server.running.await.unwrap();
        assert_eq!(start.elapsed(), takes);
        assert!(receive_all(other).now_or_never().is_some(), "it is still open");
    }
}
