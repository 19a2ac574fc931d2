//! Writes the declarations of `src/big.rs`.

use std::{env, fs, io, path::Path};

fn each(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|n| line(n) + "\n").collect()
}

fn main() -> io::Result<()> {
    let head = "#[derive(Packet)] #[packet(endian = big, tag = u16)]";
    let variants = each(5000, |n| format!("V{n},"));
    let kinds = each(300, |n| format!("{head} enum Kind{n} {{ Off, On{n} }}"));
    let packets = each(300, |n| format!("Packet{n} {{ kind: Kind{n} }},"));
    let [fields, fewer] = [300, 150].map(|count| each(count, |n| format!("field{n}: u8,")));
    let source = format!(
        "{head} enum Many {{ {variants} }}
         {kinds}
         {head} #[packet(registry)] enum Packets {{ {packets} }}
         #[derive(Packet)] struct Wide {{ {fields} }}
         #[derive(Packet)] #[packet(max_depth = 1000)] struct Tall {{ {fewer} next: Option<Box<Tall>> }}"
    );
    println!("cargo::rerun-if-changed=build.rs");
    fs::write(Path::new(&env::var_os("OUT_DIR").expect("cargo sets it")).join("big.rs"), source)
}
