//! 200 structs of eight fields, whose codecs nothing calls.

use super::{MIAONET, Package, SERDE, compare};

const FIELDS: &str = "a: u8, b: u16, c: u32, d: i32, e: u64, f: f32, g: [f32; 2], h: i16";

fn package(name: &'static str, dependencies: &'static [&str], attributes: &str) -> Package {
    let declare = |index| format!("{attributes} pub struct S{index} {{ {FIELDS} }}\n");
    Package { name, dependencies, source: (0..200).map(declare).collect() }
}

pub fn run() {
    compare(vec![
        package("miaonet", &[MIAONET], "#[derive(miaonet_schema::Packet)]"),
        package("serde", &[SERDE], "#[derive(serde::Serialize, serde::Deserialize)]"),
        package(
            "binrw",
            &["binrw = '0.15'"],
            "#[derive(binrw::BinRead, binrw::BinWrite)] #[brw(little)]",
        ),
    ]);
}
