//! Prints a table of timings, in Markdown: `cargo run --release`.
//!
//! Each line of the protocols' test vectors goes from bytes to JSON and back, through reflection and
//! through `derive(Serialize, Deserialize)`.

#[expect(unused, reason = "the codec benchmark uses the rest")]
#[path = "../../codec/src/harness.rs"]
mod harness;
#[expect(dead_code, reason = "the codec benchmark uses the rest")]
#[path = "../../codec/src/rng.rs"]
mod rng;

use std::hint::black_box;
use std::io::{self, Write};

use miaonet_schema::prelude::*;
use miaonet_schema::protocols::blockoffensive::BlockOffensivePacket;
use miaonet_schema::protocols::miaonet::MiaoPacket;
use miaonet_schema::reflect::{Reflect, Type, from_value};
use miaonet_tools::json::{self, Message};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::ser::{CompactFormatter, Formatter};

const MIAONET: &str = include_str!("../../../miaonet-schema/tests/data/miaonet-vectors.jsonl");
const BLOCKOFFENSIVE: &str =
    include_str!("../../../miaonet-schema/tests/data/blockoffensive-vectors.jsonl");

fn main() {
    println!(
        "| Messages | Operation | serde, ns | reflection, ns | Ratio |\n|---|---|--:|--:|--:|"
    );
    let short = |line: &str| line.len() < 2000;
    rows::<MiaoPacket>("MiaoNet", MIAONET, |line| short(line) && !line.contains("Handshake"));
    rows::<MiaoPacket>("`PlayerFrame`", MIAONET, |line| line.contains(r#""PlayerFrame""#));
    rows::<BlockOffensivePacket>("BlockOffensive", BLOCKOFFENSIVE, short);
    rows::<BlockOffensivePacket>("with NBT", BLOCKOFFENSIVE, |line| line.contains("compound"));
}

fn rows<T>(name: &str, vectors: &str, is_wanted: impl Fn(&str) -> bool)
where
    T: Registry + Encode + for<'a> Decode<'a> + for<'a> Reflect<'a> + Serialize + DeserializeOwned,
    T: 'static,
{
    let values: Vec<T> =
        vectors.lines().filter(|line| is_wanted(line)).map(|it| read(it.as_bytes())).collect();
    let wire = &*Vec::from_iter(values.iter().map(|value| value.to_bytes().unwrap())).leak();
    let line = |value: &T| {
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        write(value, &mut ours);
        write_by_serde(value, &mut theirs);
        assert_eq!(String::from_utf8_lossy(&ours), String::from_utf8_lossy(&theirs));
        ours
    };
    let lines = &*Vec::from_iter(values.iter().map(line)).leak();

    let mut cases = harness::Cases::default();
    let mut add = |contender, write: fn(&T, &mut Vec<u8>), read: fn(&[u8]) -> T| {
        let (mut text, mut bytes) = (Vec::new(), Vec::new());
        cases.add("bytes to JSON", contender, wire.len(), move || {
            for message in wire {
                text.clear();
                write(&T::decode(message).unwrap(), black_box(&mut text));
            }
        });
        cases.add("JSON to bytes", contender, lines.len(), move || {
            for line in lines {
                bytes.clear();
                read(line).encode(black_box(&mut bytes)).unwrap();
            }
        });
    };
    add("serde", write_by_serde, read_by_serde);
    add("reflection", write, read);
    let times = cases.run(100);
    for operation in ["bytes to JSON", "JSON to bytes"] {
        let [theirs, ours] = ["serde", "reflection"].map(|it| times.best(operation, &[it]));
        println!("| {name} | {operation} | {theirs:.0} | {ours:.0} | {:.2} |", ours / theirs);
    }
}

fn write<T: for<'v> Reflect<'v>>(value: &T, out: &mut Vec<u8>) {
    json::write_message(value, "", out).unwrap();
}

fn read<T: for<'v> Reflect<'v>>(line: &[u8]) -> T {
    from_value(&Message::parse(line).unwrap().read(Type::of::<T>()).unwrap()).unwrap()
}

fn write_by_serde<T: Registry + Serialize>(value: &T, out: &mut Vec<u8>) {
    let exact = Exact { id: Some(value.id()) };
    value.serialize(&mut serde_json::Serializer::with_formatter(out, exact)).unwrap();
}

/// The name comes first, since it says whether the line is a handshake.
fn read_by_serde<T: Registry + DeserializeOwned>(line: &[u8]) -> T {
    #[derive(Deserialize)]
    struct Heading<'a> {
        packet: &'a str,
        id: u32,
    }

    let Heading { packet, id } = serde_json::from_slice(line).unwrap();
    let value: T = serde_json::from_slice(line).unwrap();
    assert_eq!((packet, id), (value.name(), value.id()));
    value
}

/// Makes serde write the same text: with the ID, exact floats, and escapes for a terminal.
struct Exact {
    id: Option<u32>,
}

impl Formatter for Exact {
    fn end_object_value<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.id.take().map_or(Ok(()), |id| write!(out, r#","id":{id}"#))
    }

    fn write_f32<W: Write + ?Sized>(&mut self, out: &mut W, value: f32) -> io::Result<()> {
        CompactFormatter.write_f64(out, value.into())
    }

    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        out: &mut W,
        mut text: &str,
    ) -> io::Result<()> {
        if text.bytes().any(|byte| byte >= 0x7f) {
            while let Some((at, c)) = text.char_indices().find(|it| miaonet_tools::is_control(it.1))
            {
                write!(out, "{}\\u{:04x}", &text[..at], u32::from(c))?;
                text = &text[at + c.len_utf8()..];
            }
        }
        out.write_all(text.as_bytes())
    }
}
