//! How long a user's crate takes to compile, with each derive.

mod registry;
mod structs;

pub use registry::run as registry;
pub use structs::run as structs;

use crate::harness::{is_wanted, setting};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

const MIAONET: &str =
    concat!("miaonet-schema = { path = '", env!("CARGO_MANIFEST_DIR"), "/../../miaonet-schema' }");
const SERDE: &str = "serde = { version = '1', features = ['derive'] }";

/// A library that uses one derive.
struct Package {
    name: &'static str,
    dependencies: &'static [&'static str],
    source: String,
}

impl Package {
    fn folder(&self) -> PathBuf {
        Path::new(env!("CARGO_MANIFEST_DIR")).join("target/derives").join(self.name)
    }

    /// Writes its manifest, and builds its dependencies.
    fn prepare(&self, command: &[&str]) {
        let (name, dependencies) = (self.name, self.dependencies.join("\n"));
        let manifest = format!(
            "[package]\nname = 'with-{name}'\nedition = '2024'\n[workspace]\n[dependencies]\n{dependencies}\n"
        );
        fs::create_dir_all(self.folder().join("src")).unwrap();
        fs::write(self.folder().join("Cargo.toml"), manifest).unwrap();
        self.compile("", command);
    }

    /// Seconds to compile `source` as the whole library, not incrementally.
    fn compile(&self, source: &str, arguments: &[&str]) -> f64 {
        fs::write(self.folder().join("src/lib.rs"), source).unwrap();
        let mut cargo = Command::new("cargo");
        cargo.args(arguments).arg("--quiet").current_dir(self.folder());
        cargo.envs([("CARGO_INCREMENTAL", "0"), ("CARGO_TARGET_DIR", "../target")]);
        let start = Instant::now();
        assert!(cargo.env("RUSTC_WRAPPER", "").status().unwrap().success());
        start.elapsed().as_secs_f64()
    }
}

/// Prints each package's best time in interleaved rounds. With one job, that is its work in all.
fn compare(mut packages: Vec<Package>) {
    packages.retain(|package| is_wanted(package.name));
    let commands: [(&[&str], usize); 3] =
        [(&["check"], 5), (&["build"], 5), (&["build", "--release"], 1)];
    let [check, build, release] = commands.map(|(command, rounds)| {
        packages.iter().for_each(|package| package.prepare(command));
        let mut best = vec![f64::MAX; packages.len()];
        for _ in 0..setting("ROUNDS", rounds) {
            for (package, best) in packages.iter().zip(&mut best) {
                let alone = [command, &["--jobs=1"]].concat();
                *best = best.min(package.compile(&package.source, &alone));
            }
        }
        best
    });
    println!("| seconds | cargo check | cargo build | in release |\n|---|--:|--:|--:|");
    for (at, Package { name, .. }) in packages.iter().enumerate() {
        println!("| {name} | {:.2} | {:.2} | {:.2} |", check[at], build[at], release[at]);
    }
}
