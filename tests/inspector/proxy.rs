//! `miaonet proxy`, between sockets of the test's own.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::process::{Child, ChildStderr, ChildStdout};
use std::thread;

use serde_json::{Value, json};

use crate::program::{refusal, start};

const LEFT: &[u8] = b"\x04\0\x03\0\x07\0\0\0";

struct Proxy {
    child: Child,
    out: BufReader<ChildStdout>,
    error: BufReader<ChildStderr>,
    address: SocketAddr,
    server: TcpListener,
}

impl Proxy {
    fn new(flags: &str) -> Self {
        let server = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = server.local_addr().unwrap().port();
        let mut child = start(&format!("proxy -p miaonet --to {port} {flags}"), &[]);
        let out = BufReader::new(child.stdout.take().unwrap());
        let mut error = BufReader::new(child.stderr.take().unwrap());
        let address = line(&mut error).split([' ', ',']).nth(2).unwrap().parse().unwrap();
        Self { child, out, error, address, server }
    }

    /// A client's socket and the server's.
    fn connect(&self) -> (TcpStream, TcpStream) {
        (TcpStream::connect(self.address).unwrap(), self.server.accept().unwrap().0)
    }

    fn json(&mut self) -> Value {
        serde_json::from_str(&line(&mut self.out)).unwrap()
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

fn line(reader: &mut impl BufRead) -> String {
    reader.lines().next().unwrap().unwrap()
}

/// Sends `bytes` and closes that direction, and checks that just those arrive.
fn pass(mut from: &TcpStream, mut to: &TcpStream, bytes: &[u8]) {
    let mut received = Vec::new();
    thread::scope(|scope| {
        scope.spawn(|| {
            from.write_all(bytes).unwrap();
            from.shutdown(Shutdown::Write).unwrap();
        });
        to.read_to_end(&mut received).unwrap();
    });
    assert!(received == bytes);
}

#[test]
fn it_listens_on_loopback_follows_the_handshake_and_passes_half_closes_on() {
    let mut proxy = Proxy::new("--json --except HandshakeAck");
    assert!(proxy.address.ip().is_loopback());
    let (client, server) = proxy.connect();
    let hello = "06030001044d69616f4e65742b020002 0e00 000001000000 00 0300 1bc29b 0000";
    pass(&client, &server, &hex::decode(hello.replace(' ', "")).unwrap());
    pass(&server, &client, &[b"\x01\0\0", LEFT].concat());

    assert!(line(&mut proxy.out).contains(r#""name":"\u001b\u009b""#));
    let left = proxy.json();
    let ends = [&server, &client].map(|socket| socket.local_addr().unwrap().to_string());
    assert_eq!(
        json!([left["packet"], left["from"], left["to"]]),
        json!(["PlayerLeft", ends[0], ends[1]])
    );
    assert!(left["time"].as_f64().unwrap() > 1.7e9);
}

#[test]
fn what_does_not_decode_passes_unchanged_and_at_once() {
    let mut proxy = Proxy::new("--json --state play");
    let (mut client, mut server) = proxy.connect();
    let mut byte = [0];
    client.write_all(b"\x01").unwrap();
    server.read_exact(&mut byte).unwrap();
    let mut rng = fastrand::Rng::with_seed(1);
    let noise: Vec<_> = (0..20_000).map(|_| rng.u8(..)).collect();
    pass(&client, &server, &[b"\0\xff\xff\0", LEFT, &noise].concat());
    assert!(line(&mut proxy.error).contains("message 1, from byte 0 of the stream"));
    assert_eq!(proxy.json()["packet"], "PlayerLeft");
}

#[test]
fn an_output_that_nobody_reads_holds_nothing_up_and_what_it_missed_is_told() {
    let mut proxy = Proxy::new("--json --state play --only PlayerLeft");
    let (client, server) = proxy.connect();
    let chat = [&b"\x62\xea\x10\0\x60\xea"[..], &[b'x'; 60_000]].concat();
    pass(&client, &server, &[LEFT.repeat(5000), chat.repeat(700)].concat());
    let (client, server) = proxy.connect();
    pass(&server, &client, LEFT);

    (0..5000).for_each(|_| assert_eq!(proxy.json()["packet"], "PlayerLeft"));
    assert!(line(&mut proxy.error).contains("a gap"));
    while !line(&mut proxy.error).contains("only the printing fell behind") {}
}

#[test]
fn a_server_that_is_down_costs_only_that_client_its_connection() {
    let mut proxy = Proxy::new("--json");
    // The first listener closes, and a connection keeps its port from being given to another.
    let _held = proxy.connect();
    proxy.server = TcpListener::bind("127.0.0.1:0").unwrap();
    for _ in 0..2 {
        assert_eq!(TcpStream::connect(proxy.address).unwrap().read(&mut [0]).unwrap(), 0);
        assert!(line(&mut proxy.error).starts_with("error: cannot join 127.0.0.1:"));
    }
}

#[test]
fn mistakes_in_the_addresses_are_named() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    let error = refusal(&format!("proxy -p miaonet --listen {port} --to {port}"), "");
    assert_eq!(error, format!("{port} is the proxy itself: listen on another port"));
    let error = refusal(&format!("proxy -p miaonet --listen :{port} --to [::1]:{port}"), "");
    assert!(error.starts_with(&format!("cannot listen on :{port}: ")), "{error}");
    assert_eq!(
        refusal("proxy -p blockoffensive --to 127.0.0.1", ""),
        "the address 127.0.0.1 needs a port"
    );
}
