//! The declarations that generated code is tested on, with their types erased.

mod big;
mod bundled;
mod expressions;
mod hooked;
mod hostile;
mod kinds;
mod names;
mod protocols;
mod root;
mod specimen;

#[path = "../../../miaonet-schema/tests/laws/specimens.rs"]
mod laws;
#[path = "../../../miaonet-schema/tests/mechanisms/specimens/mod.rs"]
mod mechanisms;

pub use root::{Codec, Root};

/// Roots that are generated as one protocol.
pub struct Suite {
    pub name: &'static str,
    pub roots: fn() -> Vec<Root>,
}

pub const SUITES: &[Suite] = &[
    Suite { name: "miaonet", roots: bundled::miaonet },
    Suite { name: "miaonet_v05", roots: bundled::miaonet_v05 },
    Suite { name: "blockoffensive", roots: bundled::blockoffensive },
    Suite { name: "protocols", roots: protocols::roots },
    Suite { name: "laws", roots: laws },
    Suite { name: "legacy", roots: || legacy().map(specimen::Specimen::root).collect() },
    Suite { name: "mechanisms", roots: mechanisms },
    Suite { name: "edges", roots: edges },
    Suite { name: "big", roots: big::roots },
];

fn legacy() -> impl Iterator<Item = &'static specimen::Specimen> {
    laws::LEGACY.iter().copied().flatten()
}

fn laws() -> Vec<Root> {
    let others = laws::all().filter(|one| legacy().all(|legacy| legacy.id != one.id));
    others.map(specimen::Specimen::root).collect()
}

fn mechanisms() -> Vec<Root> {
    mechanisms::all().map(specimen::Specimen::root).chain(hooked::roots()).collect()
}

/// What the other suites miss. It needs no hook but the built-in ones of a language.
fn edges() -> Vec<Root> {
    [names::roots, kinds::roots, expressions::roots, hostile::roots]
        .iter()
        .flat_map(|of| of())
        .collect()
}

/// The bytes of hex digits, which may have spaces between them.
fn unhex(text: &str) -> Vec<u8> {
    hex::decode(text.replace(' ', "")).expect("it is hex")
}

/// The objects of a file of vectors.
fn vectors(lines: &str) -> impl Iterator<Item = serde_json::Value> {
    lines.lines().map(|line| serde_json::from_str(line).expect("it is JSON"))
}

/// The bytes that a vector has under `key`.
fn bytes_at(vector: &serde_json::Value, key: &str) -> Vec<u8> {
    unhex(vector[key].as_str().expect("the vector has that key"))
}
