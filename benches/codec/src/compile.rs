//! How long 200 structs of eight fields take to compile, with each derive.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

const FIELDS: &str = "a: u8, b: u16, c: u32, d: i32, e: u64, f: f32, g: [f32; 2], h: i16";

/// Each derive's name, its dependency, and what stands before a struct.
const DERIVES: &[(&str, &str, &str)] = &[
    (
        "miaonet",
        concat!(
            "miaonet-schema = { path = '",
            env!("CARGO_MANIFEST_DIR"),
            "/../../miaonet-schema' }"
        ),
        "#[derive(miaonet_schema::Packet)]",
    ),
    (
        "serde",
        "serde = { version = '1', features = ['derive'] }",
        "#[derive(serde::Serialize, serde::Deserialize)]",
    ),
    ("binrw", "binrw = '0.15'", "#[derive(binrw::BinRead, binrw::BinWrite)] #[brw(little)]"),
];

/// Seconds to compile the crate alone: the best of five, not incremental.
fn time(package: &Path, source: &str, command: &str) -> f64 {
    let once = |_| {
        fs::write(package.join("src/lib.rs"), source).unwrap();
        let mut cargo = Command::new("cargo");
        cargo.args([command, "--quiet"]).current_dir(package).env("CARGO_INCREMENTAL", "0");
        let start = Instant::now();
        assert!(cargo.env("CARGO_TARGET_DIR", "../target").status().unwrap().success());
        start.elapsed().as_secs_f64()
    };
    (0..6).map(once).fold(f64::MAX, f64::min)
}

pub fn run() {
    println!("| seconds | cargo check | cargo build |\n|---|--:|--:|");
    for (name, dependency, attributes) in
        DERIVES.iter().filter(|derive| crate::harness::is_wanted(derive.0))
    {
        let package = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/derives").join(name);
        fs::create_dir_all(package.join("src")).unwrap();
        let manifest = format!(
            "[package]\nname = 'with-{name}'\nedition = '2024'\n[workspace]\n[dependencies]\n{dependency}\n"
        );
        fs::write(package.join("Cargo.toml"), manifest).unwrap();
        let structs: String = (0..200)
            .map(|index| format!("{attributes} pub struct S{index} {{ {FIELDS} }}\n"))
            .collect();
        println!(
            "| {name} | {:.2} | {:.2} |",
            time(&package, &structs, "check"),
            time(&package, &structs, "build")
        );
    }
}
