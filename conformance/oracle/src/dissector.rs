//! Sends a suite's cases through tshark, and holds what it shows against `explain`.

mod cases;
mod spans;
mod traffic;
mod values;
mod verdict;

use anyhow::{Result, ensure};
use miaonet_codegen::Language;
use shark::Plugin;
use std::fs;
use std::path::PathBuf;
use traffic::Traffic;
use verdict::Judge;

/// The name of each suite's dissector. Some of their own are Wireshark's.
const NAME: &str = "suite";

#[derive(clap::Args)]
pub struct Options {
    /// What `oracle cases` wrote.
    cases: PathBuf,
    /// Gets the dissector, its capture and its datagrams as text.
    folder: PathBuf,
    suite: String,
    /// A hooks file that is filled in.
    #[arg(long)]
    hooks: Option<PathBuf>,
    /// Prints every failure, and not just the first of each root.
    #[arg(long)]
    all: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let suite = crate::suites(std::slice::from_ref(&options.suite))?[0];
    let roots = (suite.roots)();
    let mut generator = traffic::generator(NAME, &roots);
    if let Some(path) = &options.hooks {
        generator = generator.hooks(Language::Wireshark, fs::read_to_string(path)?);
    }
    let (cases, mut traffic) = (cases::read(&options.cases, suite, &roots)?, Traffic::default());
    let sent = (0..roots.len()).map(|index| traffic.send(index, &roots[index], &cases[index]));
    let sent: Vec<_> = sent.collect::<Result<_>>()?;

    let plugin = Plugin::of(&generator)?;
    fs::create_dir_all(&options.folder)?;
    for file in fs::read_dir(plugin.folder())? {
        let file = file?;
        fs::copy(file.path(), options.folder.join(file.file_name()))?;
    }
    fs::write(options.folder.join("datagrams"), &traffic.datagrams)?;
    traffic.capture.write(&options.folder.join("capture.pcap"))?;
    let limit = format!("{NAME}.max_unframed:{}", 16 << 20);
    let frames = plugin.messages(&traffic.capture, NAME, &["-o", &limit])?;

    let mut failures = 0;
    for (root, sent) in roots.iter().zip(&sent) {
        let (table, before) = (&root.layout.table(), failures);
        for run in sent.chunk_by(|_, next| !next.is_fresh) {
            let mut judge = Judge::new(root, table);
            for sent in run {
                let message = frames[sent.frames.clone()].iter().flatten().next();
                let Err(failure) = judge.judge(sent, message) else { continue };
                if options.all || failures == before {
                    let start = hex::encode(&sent.case.bytes[..sent.case.bytes.len().min(64)]);
                    let (name, frame) = (root.layout.name, sent.frames.end);
                    eprintln!("{name}, frame {frame} ({start}): {failure:#}");
                }
                failures += 1;
            }
        }
    }
    let (name, count) = (suite.name, sent.iter().map(Vec::len).sum::<usize>());
    println!("{name}: {count} cases, {failures} failed; no packet carries {} more", traffic.unsent);
    ensure!(count > 0 && failures == 0, "the dissector differs from `explain`");
    Ok(())
}
