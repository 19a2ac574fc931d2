//! A protocol of 300 packets of six mixed fields, with the calls that encode and decode them all.
//!
//! Ours also has an enum for each direction. serde's types are written and read by serde_json.

use super::{MIAONET, Package, SERDE, compare};
use crate::harness::setting;
use crate::rng::Rng;

/// Follows the dependencies, as `miaonet-tools` would turn it on.
const REFLECT: &str = "[features]\ndefault = ['miaonet-schema/reflect']";

const PACKETS: usize = 300;
const FIELDS: usize = 6;

/// Each kind of field: our attributes for it, and its type.
const KINDS: &[(&str, &str)] = &[
    ("", "u8"),
    ("", "f64"),
    ("", "bool"),
    ("repr = varint", "i32"),
    ("", "Option<u64>"),
    ("", "String"),
    ("max = 64", "String"),
    ("", "Vec<u8>"),
    ("", "Position"),
    ("", "Vec<Position>"),
];

const REGISTRY: &str =
    "format = Game, registry, frame(len = varint), to_server = Up, to_client = Down, derive(Debug)";

const OUR_CALLS: &str = "
    use miaonet_schema::prelude::*;
    #[derive(Format)] #[format(endian = big, tag = varint)] pub struct Game;
    pub fn read_up(input: &[u8]) -> Option<Up> { Up::decode(input).ok() }
    pub fn read_down(input: &[u8]) -> Option<Down> { Down::decode(input).ok() }
    pub fn write_up(up: &Up, out: &mut Vec<u8>) -> bool { up.encode(out).is_ok() }
    pub fn write_down(down: &Down, out: &mut Vec<u8>) -> bool { down.encode(out).is_ok() }
";

const SERDE_CALLS: &str = "
    pub fn read(input: &[u8]) -> Option<All> { serde_json::from_slice(input).ok() }
    pub fn write(all: &All, out: &mut Vec<u8>) -> bool { serde_json::to_writer(out, all).is_ok() }
";

/// The same types for any `derives`. `spell` writes out one of our attributes, or leaves it out.
fn types(derives: &str, spell: fn(&str) -> String) -> String {
    let attribute = |text: &str| if text.is_empty() { String::new() } else { spell(text) };
    let header = |text: &str| format!("#[derive(Debug, {derives})] {}", attribute(text));
    let declare = |name: &str, kinds: &[(&str, &str)]| {
        let fields = kinds.iter().enumerate();
        let fields =
            fields.map(|(index, (text, ty))| format!("{} pub f{index}: {ty},", attribute(text)));
        format!(
            "{} pub struct {name} {{ {} }}\n",
            header("format = Game"),
            String::from_iter(fields)
        )
    };

    let mut rng = Rng::new(setting("SEED", 1) as u64);
    let (mut structs, mut variants) = (declare("Position", &[("", "f32"); 3]), String::new());
    for index in 0..PACKETS {
        let kinds = [(); FIELDS].map(|()| KINDS[rng.range(0, KINDS.len() - 1)]);
        let direction = attribute(if index % 3 == 0 { "to_server" } else { "to_client" });
        structs += &declare(&format!("P{index}"), &kinds);
        variants += &format!("{direction} P{index}(P{index}),\n");
    }
    format!("{structs}{} pub enum All {{\n{variants}}}", header(REGISTRY))
}

pub fn run() {
    let ours = types("Packet", |text| format!("#[packet({text})]")) + OUR_CALLS;
    let serde = types("serde::Serialize, serde::Deserialize", |_| String::new()) + SERDE_CALLS;
    compare(vec![
        Package { name: "miaonet", dependencies: &[MIAONET], source: ours.clone() },
        Package { name: "miaonet-reflect", dependencies: &[MIAONET, REFLECT], source: ours },
        Package { name: "serde", dependencies: &[SERDE, "serde_json = '1'"], source: serde },
    ]);
}
