//! The bundled protocols, through the `miaonet` program that `$MIAONET` names.

use super::*;
use serde_json::Value;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use std::thread;

const MIAONET_PORT: u16 = 21473;

fn miaonet(args: &[&str]) -> Command {
    let mut command =
        Command::new(std::env::var("MIAONET").expect("conformance/wireshark/run sets it"));
    command.args(args);
    command
}

fn generated(protocol: &str) -> Plugin {
    let plugin = Plugin::empty().unwrap();
    let output = miaonet(&["generate", "wireshark", "--protocol", protocol, "--out"])
        .arg(plugin.folder())
        .output();
    assert!(output.unwrap().status.success());
    plugin
}

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// What passes between `miaonet serve` and `miaonet bots`. A relay records it, which takes no privileges.
fn play(players: usize) -> Capture {
    let serving = miaonet(&["serve", "--listen", "127.0.0.1:0"]).stderr(Stdio::piped()).spawn();
    let mut server = Server(serving.unwrap());
    let mut log = BufReader::new(server.0.stderr.take().unwrap()).lines().map(Result::unwrap);
    let address =
        log.find_map(|line| Some(line.split_once("listening on ")?.1.to_owned())).unwrap();
    let (relay, capture) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), Mutex::new(Capture::default()));
    let (relayed, players_text) = (relay.local_addr().unwrap().to_string(), players.to_string());
    let mut bots = miaonet(&["bots", &relayed, "--players", &players_text, "--seconds", "1"]);
    let bots = bots.stdout(Stdio::piped()).spawn().unwrap();

    let forward = |client: TcpStream| {
        let ends = [client, TcpStream::connect(&address).unwrap()];
        let connection = Mutex::new(capture.lock().unwrap().tcp(MIAONET_PORT));
        let pump = |way: Way| {
            let (mut from, mut to) = (&ends[way as usize], &ends[way.back() as usize]);
            // Small, so that frames span segments.
            let mut buffer = [0; 100];
            while let Ok(len @ 1..) = from.read(&mut buffer) {
                capture.lock().unwrap().send(&mut connection.lock().unwrap(), way, &buffer[..len]);
                _ = to.write_all(&buffer[..len]);
            }
            _ = to.shutdown(Shutdown::Both);
        };
        thread::scope(|scope| {
            Way::BOTH.into_iter().for_each(|way| _ = scope.spawn(move || pump(way)))
        });
    };
    thread::scope(|scope| {
        relay
            .incoming()
            .take(players)
            .for_each(|client| _ = scope.spawn(|| forward(client.unwrap())));
    });
    assert!(bots.wait_with_output().unwrap().status.success());
    capture.into_inner().unwrap()
}

#[test]
fn a_real_game_has_nothing_malformed() {
    const PLAYERS: usize = 4;

    let (plugin, capture) = (generated("miaonet"), play(PLAYERS));
    let found: Vec<_> =
        plugin.messages(&capture, "miaonet", &[]).unwrap().into_iter().flatten().collect();
    assert_eq!(Vec::from_iter(found.iter().flat_map(Item::experts)), []);
    let count =
        |name: &str| found.iter().filter(|it| it.label == format!("miaonet, {name}")).count();
    assert_eq!(["ClientHello", "HandshakeAck", "ClientInitial"].map(count), [PLAYERS; 3]);
    assert!(count("PlayerFrame") > 0 && count("PlayerFrameNotification") > 0);
}

/// Every text under `key`, in the order in which the vector has them.
fn texts_under<'a>(line: &'a str, key: &str) -> Vec<&'a str> {
    let start = format!("\"{key}\":\"");
    line.split(&start).skip(1).filter_map(|rest| rest.split('"').next()).collect()
}

#[test]
fn a_session_of_0_5_shows_its_pooled_strings_under_tls() {
    let lines =
        include_str!("../../../../miaonet-schema/tests/data/miaonet-0.5-vectors.jsonl").lines();
    let vectors: Vec<(&str, Value)> =
        lines.map(|line| (line, serde_json::from_str(line).unwrap())).collect();
    let first = |name: &str| vectors.iter().find(|it| it.1["packet"] == name).unwrap();
    let session = |name: &'static str| vectors.iter().filter(move |it| it.1["session"] == name);
    let handshake = ["VersionCheck", "VersionReply", "HandshakeData", "HandshakeAck"].map(first);
    let play =
        session("client").zip(session("server")).flat_map(|(client, server)| [client, server]);
    let sent: Vec<_> = handshake.into_iter().chain(play).collect();
    let mut frames: Vec<_> = sent.iter().map(|it| unhex(it.1["frame"].as_str().unwrap())).collect();
    frames[0].splice(0..0, *b"\x06\x03\x00\x01\x04MiaoNet+\x02\x00\x02");
    let ways = Way::BOTH.into_iter().cycle();
    let segments: Vec<_> =
        ways.zip(&frames).map(|(way, frame)| (way, frame.chunks(50).collect())).collect();

    let plugin = generated("miaonet-0.5");
    let (capture, keys) = tls::encrypted(&plugin, MIAONET_PORT, &segments);
    let mut pooled = 0;
    for passes in [&["-o", &keys][..], &["-o", &keys, "-2"]] {
        let found = plugin.messages(&capture, "miaonet_v05", passes).unwrap().concat();
        assert_eq!(found.len(), sent.len());
        for (message, (line, _)) in found.iter().zip(&sent) {
            assert_eq!(message.experts(), []);
            for key in ["animation", "sprite", "event"] {
                let items =
                    message.all().into_iter().filter(|it| it.name.ends_with(&format!(".{key}")));
                let shown: Vec<_> = items.map(|it| it.value.as_str()).collect();
                assert_eq!(shown, texts_under(line, key), "{line}");
                pooled += shown.len();
            }
        }
    }
    assert!(pooled > 40, "{pooled}");
}
