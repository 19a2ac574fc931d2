//! Directions, states and contexts.

use super::*;
use miaonet_codegen::Language;
use miaonet_codegen::session::{Condition, State, Transition};
use miaonet_schema::{DecodeAs, Direction, EncodeAs, Error, Input, Output};
use serde_json::{Value, json};
use std::io::Write;
use std::process::Stdio;

#[derive(Packet)]
enum Wish {
    Status,
    Play,
}

#[derive(Packet)]
#[packet(magic = b"HI")]
enum Greeting {
    Hello { wish: Wish },
}

#[derive(Packet)]
struct Status {
    players: u8,
}

/// The sum of all the steps so far.
struct Odometer;

#[derive(Format)]
#[format(context = u32)]
struct Walking;

#[derive(Packet)]
#[packet(format = Walking, frame(len = u8))]
struct Walk {
    #[packet(with = Odometer)]
    distance: u32,
    is_running: bool,
}

impl EncodeAs<u32> for Odometer {
    type Value = u32;

    fn encode(value: &u32, out: &mut Output<'_>, total: &mut u32) -> Result<(), Error> {
        out.bytes(&[(value - std::mem::replace(total, *value)) as u8])
    }
}

impl DecodeAs<'_, u32> for Odometer {
    fn decode(input: &mut Input<'_>, total: &mut u32) -> Result<u32, Error> {
        *total += u32::from(input.array::<1>()?[0]);
        Ok(*total)
    }
}

const HOOKS: &str = "return {
    new_u32 = function(way) return { sums = { way == 'to_client' and 100 or 0 } } end,
    decode_odometer = function(input, context)
        table.insert(context.sums, context.sums[#context.sums] + input:number('u8'))
        return context.sums[#context.sums]
    end,
}";

pub fn game() -> Plugin {
    let wishing = |value, to| Transition {
        sent: Way::ToServer,
        variant: Some("Hello"),
        condition: Some(Condition { path: vec!["wish"], value }),
        moves: Direction::Both,
        to,
    };
    let (greeting, status, walk) = (Greeting::layout(), Status::layout(), Walk::layout());
    let states = vec![
        State {
            to_server: Some(greeting),
            transitions: vec![wishing(0, 1), wishing(1, 2)],
            ..State::new("greeting")
        },
        State { to_client: Some(status), ..State::new("status") },
        State { to_server: Some(walk), to_client: Some(walk), ..State::new("play") },
    ];
    let session = Session { tcp_ports: vec![PORT], udp_ports: vec![PORT], states, usual: 2 };
    let generator = Generator::new("chat", [greeting, status, walk]).session(session);
    Plugin::of(&generator.hooks(Language::Wireshark, HOOKS)).unwrap()
}

fn titles(plugin: &Plugin, capture: &Capture, args: &[&str]) -> Vec<String> {
    let title = |message: &Item| {
        let fault = message.experts().first().map_or(String::new(), |it| format!(": {}", it.1));
        format!(
            "{} in {}{fault}",
            &message.label["chat, ".len()..],
            message.named("chat.state")[0].value
        )
    };
    messages(plugin, capture, args).iter().map(title).collect()
}

#[test]
fn each_connection_follows_its_own_packets() {
    let mut capture = Capture::default();
    let [mut asking, mut playing] = [(); 2].map(|()| capture.tcp(PORT));
    capture.send(&mut asking, Way::ToServer, b"HI\0\0");
    capture.send(&mut playing, Way::ToServer, b"HI\0\x01\x02\x05\0");
    capture.send(&mut asking, Way::ToClient, b"\x02");
    capture.send(&mut playing, Way::ToClient, b"\x02\x07\0");
    capture.send(&mut asking, Way::ToServer, b"\x02");
    let plugin = game();
    let expected = [
        "Hello in greeting",
        "Hello in greeting",
        "Walk in play",
        "Status in status",
        "Walk in play",
        "Unexpected in status: nothing is sent to the server in the state status",
    ];
    assert_eq!(titles(&plugin, &capture, &[]), expected);
    assert_eq!(titles(&plugin, &capture, &["-2"]), expected);
    assert_eq!(column(&plugin, &capture, "chat.walk.distance", &[])[5..8], ["5", "", "107"]);
}

#[test]
fn only_a_connection_whose_start_is_missing_skips_to_the_usual_state() {
    let mut capture = Capture::default();
    for mut connection in [capture.late_tcp(PORT), capture.udp(PORT)] {
        capture.send(&mut connection, Way::ToServer, b"\x02\x05\0");
    }
    let mut started = capture.tcp(PORT);
    capture.send(&mut started, Way::ToServer, b"\x02\x05\0\0");
    let expected =
        ["Walk in play", "Walk in play", "Greeting in greeting: Greeting at byte 0: wrong magic"];
    assert_eq!(titles(&game(), &capture, &[]), expected);
}

#[test]
fn a_new_connection_between_the_same_ports_starts_anew() {
    let mut capture = Capture::default();
    let mut connection = capture.late_tcp(PORT);
    for _ in 0..2 {
        capture.open(&mut connection);
        capture.send(&mut connection, Way::ToServer, b"HI\0\x01\x02\x05\0");
    }
    // Without a filter, the first of two passes tells a dissector nothing about TCP.
    assert_eq!(column(&game(), &capture, "chat.walk.distance", &["-Y", "chat"]), ["5"; 2]);
}

/// The values of a field in the tree that sharkd gives.
fn values_in(tree: &Value, field: &str) -> Vec<String> {
    let of_node = |node: &Value| {
        let own =
            node["f"].as_str().and_then(|filter| filter.strip_prefix(field)?.strip_prefix(" == "));
        own.map(String::from).into_iter().chain(values_in(&node["n"], field))
    };
    tree.as_array().into_iter().flatten().flat_map(of_node).collect()
}

/// Sharkd reads a capture once, and then dissects frames as it is asked, like the window does.
#[test]
fn frames_are_right_in_any_order_and_a_bad_one_leaves_the_context_alone() {
    let (mut rng, mut capture) = (fastrand::Rng::with_seed(2), Capture::default());
    let mut connection = capture.tcp(PORT);
    capture.send(&mut connection, Way::ToServer, b"HI\0\x01");
    let (mut totals, mut halves, mut expected) = ([0, 100], [None; 2], Vec::new());
    for _ in 0..1500 {
        let way = rng.choice(Way::BOTH).unwrap();
        let (mut payload, mut distances) = (Vec::new(), Vec::new());
        let (total, half) = (&mut totals[way as usize], &mut halves[way as usize]);
        for _ in 0..rng.usize(1..4) {
            let step = half.take().unwrap_or_else(|| {
                let step = rng.u8(..);
                payload.extend([2, step]);
                step
            });
            let is_good = rng.u8(..10) > 0;
            payload.push(if is_good { 1 } else { 9 });
            distances.push((*total + u32::from(step)).to_string());
            *total += u32::from(step) * u32::from(is_good);
        }
        *half = rng.bool().then(|| rng.u8(..));
        payload.extend(half.iter().flat_map(|step| [2, *step]));
        expected.push((capture.send(&mut connection, way, &payload) + 1, distances));
    }
    rng.shuffle(&mut expected);
    let expected: Vec<_> =
        expected[..200].iter().flat_map(|it| vec![it; rng.usize(1..3)]).collect();

    let plugin = game();
    let load = ("load", json!({ "file": plugin.save(&capture).unwrap() }));
    let frames =
        expected.iter().map(|(frame, _)| ("frame", json!({ "frame": frame, "proto": true })));
    let mut requests = tempfile::tempfile().unwrap();
    for (method, params) in [load].into_iter().chain(frames) {
        writeln!(
            requests,
            "{}",
            json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params })
        )
        .unwrap();
    }
    std::io::Seek::rewind(&mut requests).unwrap();
    let output = plugin.command("sharkd").arg("-").stdin(Stdio::from(requests)).output().unwrap();
    let answers = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>().skip(1);
    let found =
        answers.map(|answer| values_in(&answer.unwrap()["result"]["tree"], "chat.walk.distance"));
    assert_eq!(Vec::from_iter(found), Vec::from_iter(expected.iter().map(|it| it.1.clone())));
}
