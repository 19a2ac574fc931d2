//! `foreign-bench LANGUAGE DIR` writes the protocol `bench` into DIR, and its messages into DIR/data.
//!
//! A file of messages has a little-endian `u32` length before each.

mod workloads;

use miaonet_codegen::{Generator, Language};
use miaonet_schema::prelude::*;
use std::error::Error;
use std::path::Path;
use std::{env, fs};
use workloads::*;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let (language, folder) = match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["csharp", folder] => (Language::CSharp, Path::new(*folder)),
        ["java", folder] => (Language::Java, Path::new(*folder)),
        ["typescript", folder] => (Language::TypeScript, Path::new(*folder)),
        _ => return Err("usage: foreign-bench csharp|java|typescript DIR".into()),
    };
    let roots = [
        Frame::layout(),
        Roster::layout(),
        Mesh::layout(),
        Event::layout(),
        Snapshot::layout(),
        Table::layout(),
        Article::layout(),
        Outline::layout(),
        Track::layout(),
    ];
    for file in Generator::new("bench", roots).netty(true).generate(language)? {
        write(&folder.join(file.path), file.text.as_bytes())?;
    }
    batch(folder, "frame", 4096, frame)?;
    batch(folder, "roster", 32, roster)?;
    batch(folder, "mesh", 8, mesh)?;
    batch(folder, "event", 1024, event)?;
    batch(folder, "snapshot", 32, snapshot)?;
    batch(folder, "table", 32, table)?;
    batch(folder, "ascii", 8, ascii_article)?;
    batch(folder, "chinese", 8, chinese_article)?;
    batch(folder, "outline", 32, outline)?;
    batch(folder, "track", 4, track)
}

fn batch<T: Encode>(
    folder: &Path,
    name: &str,
    count: usize,
    make: fn(&mut fastrand::Rng) -> T,
) -> Result<(), Box<dyn Error>> {
    let (mut rng, mut bytes) = (fastrand::Rng::with_seed(0x5eed), Vec::new());
    for _ in 0..count {
        let message = make(&mut rng).to_bytes()?;
        bytes.extend(u32::try_from(message.len())?.to_le_bytes());
        bytes.extend(message);
    }
    write(&folder.join(format!("data/{name}.bin")), &bytes)
}

fn write(path: &Path, bytes: &[u8]) -> Result<(), Box<dyn Error>> {
    fs::create_dir_all(path.parent().ok_or("a file has a folder")?)?;
    Ok(fs::write(path, bytes)?)
}
