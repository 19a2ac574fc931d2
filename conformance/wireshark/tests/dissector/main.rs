//! What a user of a dissector meets, beyond the fields of one message.

mod bundled;
mod fields;
mod hooks;
mod limits;
mod scaling;
mod states;
mod streams;
mod tls;

use miaonet_codegen::Generator;
use miaonet_codegen::session::{Session, Way};
use miaonet_schema::layout::Type;
use miaonet_schema::prelude::*;
use shark::{Capture, Item, Plugin};

const PORT: u16 = 7000;

#[derive(Format)]
#[format(endian = big)]
struct Big;

#[derive(Packet)]
#[packet(format = Big, frame(len = u16))]
struct Line {
    #[packet(len = rest)]
    text: String,
}

/// The protocol `chat`, in which `root` travels both ways on [`PORT`].
fn generator(root: Type) -> Generator {
    let session = Session { tcp_ports: vec![PORT], udp_ports: vec![PORT], ..Session::of(root) };
    Generator::new("chat", [root]).session(session)
}

fn chat<T: Packet>() -> Plugin {
    Plugin::of(&generator(T::layout())).unwrap()
}

fn unhex(text: &str) -> Vec<u8> {
    hex::decode(text.replace(' ', "")).unwrap()
}

/// Datagrams to the server.
fn datagrams(payloads: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Capture {
    let mut capture = Capture::default();
    let mut connection = capture.udp(PORT);
    payloads
        .into_iter()
        .for_each(|it| _ = capture.send(&mut connection, Way::ToServer, it.as_ref()));
    capture
}

/// Segments to the server, with no start.
fn segments(payloads: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Capture {
    let mut capture = Capture::default();
    let mut connection = capture.late_tcp(PORT);
    payloads
        .into_iter()
        .for_each(|it| _ = capture.send(&mut connection, Way::ToServer, it.as_ref()));
    capture
}

/// For each frame, the values of `field`, between commas. A second pass must find the same.
fn column(plugin: &Plugin, capture: &Capture, field: &str, args: &[&str]) -> Vec<String> {
    let once = plugin.column(capture, field, args).unwrap();
    assert_eq!(once, plugin.column(capture, field, &[args, &["-2"]].concat()).unwrap());
    once
}

/// The numbers of the frames that pass `filter`.
fn passing(plugin: &Plugin, capture: &Capture, filter: &str) -> Vec<usize> {
    let numbers = plugin.column(capture, "frame.number", &["-Y", filter]).unwrap();
    numbers.iter().map(|number| number.parse().unwrap()).collect()
}

/// All the messages of `chat`.
fn messages(plugin: &Plugin, capture: &Capture, args: &[&str]) -> Vec<Item> {
    plugin.messages(capture, "chat", args).unwrap().into_iter().flatten().collect()
}

/// A message's tree as text, less what every message has.
fn outline(item: &Item) -> String {
    let is_shown =
        |it: &&Item| !it.is_hidden && it.name != "chat.to_server" && it.name != "_ws.expert";
    let lines = item.children.iter().filter(is_shown).map(outline);
    let lines =
        lines.flat_map(|text| Vec::from_iter(text.lines().map(|line| format!("\n  {line}"))));
    item.label.clone() + &String::from_iter(lines)
}
