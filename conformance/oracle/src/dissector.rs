//! Sends a suite's cases through tshark, and holds what it shows against `explain`.

mod spans;

use crate::answer::Answer;
use crate::cases::{self, Case, Input};
use anyhow::{Result, bail, ensure};
use corpus::{Root, Suite};
use miaonet_codegen::Language;
use miaonet_codegen::session::{Condition, Session, State, Transition, Way};
use miaonet_schema::prelude::*;
use miaonet_schema::{Direction, ErrorKind};
use shark::{Capture, Item, MAX_PAYLOAD, Plugin};
use std::fmt::Write;
use std::fs;
use std::path::PathBuf;

const PORT: u16 = 7000;

#[derive(clap::Args)]
pub struct Options {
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

/// Each conversation starts with this, which leads to the state for one root.
#[derive(Packet)]
struct ChosenRoot {
    index: u16,
}

/// A case, and the frame that ends it.
struct Sent<'a> {
    frame: usize,
    bytes: &'a [u8],
    case: &'a Case,
    is_fresh: bool,
    is_stream: bool,
}

#[derive(Default)]
struct Traffic {
    capture: Capture,
    /// For `replay.lua`.
    datagrams: String,
    /// Cases that no packet can carry: empty ones, and long ones of a type that no stream can.
    unsent: usize,
}

fn session(roots: &[Root]) -> Session {
    let choice = |index: usize| Transition {
        sent: Way::ToServer,
        variant: None,
        condition: Some(Condition { path: vec!["index"], value: index as i128 }),
        moves: Direction::Both,
        to: index + 1,
    };
    let first = State {
        to_server: Some(ChosenRoot::layout()),
        transitions: (0..roots.len()).map(choice).collect(),
        ..State::new("choosing")
    };
    let others =
        roots.iter().map(|root| State { to_server: Some(root.layout), ..State::new(root.layout.name) });
    let states = [first].into_iter().chain(others).collect();
    Session { tcp_ports: vec![PORT], udp_ports: vec![PORT], states, usual: 0 }
}

fn bytes_of(case: &Case) -> Option<&[u8]> {
    match &case.input {
        Input::Whole(bytes) | Input::Prefix(bytes) => Some(bytes),
        Input::Value(_) => None,
    }
}

impl Traffic {
    /// Whole messages go in datagrams. Prefixes, and what is too long for one, go in a stream.
    fn send<'a>(&mut self, index: usize, root: &Root, cases: &'a [Case]) -> Result<Vec<Sent<'a>>> {
        let choice = ChosenRoot { index: index.try_into()? }.to_bytes()?;
        let table = root.layout.table();
        let can_stream = !table.root().open_ended && root.layout.fixed_len != Some(0);
        let (mut sent, mut datagrams) = (Vec::new(), None);
        for run in cases.chunk_by(|_, next| !next.is_fresh) {
            if table.root().context.is_some() {
                datagrams = None;
            }
            let mut is_fresh = true;
            for (case, bytes) in run.iter().filter_map(|case| Some((case, bytes_of(case)?))) {
                let is_prefix = matches!(case.input, Input::Prefix(_));
                let is_stream = run.len() == 1 && can_stream && (is_prefix || bytes.len() > MAX_PAYLOAD);
                let frame = if is_stream && !bytes.is_empty() {
                    self.stream(&choice, bytes)
                } else if bytes.is_empty() || bytes.len() > MAX_PAYLOAD {
                    self.unsent += 1;
                    continue;
                } else if is_prefix && (!table.root().framed || case.expected == Answer::Incomplete) {
                    continue;
                } else {
                    let is_new = datagrams.is_none();
                    let (connection, client) =
                        datagrams.get_or_insert_with(|| (self.capture.udp(PORT), self.datagrams.len()));
                    let mut frame = 0;
                    for payload in is_new.then_some(&choice[..]).into_iter().chain([bytes]) {
                        frame = self.capture.send(connection, Way::ToServer, payload);
                        writeln!(self.datagrams, "{client} {}", hex::encode(payload))?;
                    }
                    frame
                };
                sent.push(Sent { frame, bytes, case, is_fresh: std::mem::take(&mut is_fresh), is_stream });
            }
        }
        Ok(sent)
    }

    /// Gives the first frame after the choice. The others follow it.
    fn stream(&mut self, choice: &[u8], bytes: &[u8]) -> usize {
        let mut connection = self.capture.tcp(PORT);
        let first = self.capture.send(&mut connection, Way::ToServer, choice) + 1;
        segments(bytes).for_each(|segment| _ = self.capture.send(&mut connection, Way::ToServer, segment));
        first
    }
}

fn segments(bytes: &[u8]) -> std::slice::Chunks<'_, u8> {
    bytes.chunks(bytes.len().div_ceil(3).min(MAX_PAYLOAD))
}

/// Rust's end of a conversation. Decoding tells where a message ends, and `explain` what is in it.
struct Judge<'a> {
    decoder: Box<dyn corpus::Codec>,
    explainer: Box<dyn corpus::Codec>,
    table: &'a miaonet_schema::layout::Table,
}

impl Judge<'_> {
    /// Holds the first message that the dissector found against Rust's.
    fn judge(&mut self, sent: &Sent<'_>, message: Option<&Item>) -> Result<()> {
        let prefix = (sent.is_stream || self.table.root().framed).then(|| self.decoder.decode_prefix(sent.bytes));
        let bytes = match prefix {
            Some(Ok((_, used))) => &sent.bytes[..used],
            Some(Err(error)) if sent.is_stream && error.needed().is_some() => {
                let is_too_long = |it: &Item| it.experts().iter().any(|it| it.1.contains("of the preference"));
                ensure!(message.is_none_or(is_too_long), "it is incomplete, but was shown");
                return Ok(());
            }
            _ => sent.bytes,
        };
        let explanation = self.explainer.explain(bytes);
        if explanation.error().is_some_and(|error| Answer::from(error) == Answer::Either)
            && sent.case.expected != Answer::Refusal
        {
            return Ok(());
        }
        let Some(message) = message else { bail!("nothing was shown") };
        let (notes, faults): (Vec<_>, Vec<_>) =
            message.experts().into_iter().partition(|expert| expert.0.ends_with(".abridged"));
        match (explanation.error(), &faults[..]) {
            (None, []) => ensure!(message.size == bytes.len(), "it took {} bytes", message.size),
            (Some(_), [_]) if sent.case.expected == Answer::Refusal => return Ok(()),
            (Some(error), [(name, text)]) if name.ends_with(".malformed") || name.ends_with(".bad_checksum") => {
                let is_sum = matches!(error.kind(), ErrorKind::BadChecksum { .. }) || name.ends_with(".bad_checksum");
                let has_path = match text.split(" at byte ").next().and_then(|path| path.split_once("...")) {
                    Some((head, tail)) => error.path().starts_with(head) && error.path().ends_with(tail),
                    None => text.starts_with(&format!("{} at byte ", error.path())),
                };
                ensure!(is_sum || has_path, "Rust says `{error}`, and the dissector `{text}`");
            }
            (error, _) => bail!("Rust says {error:?}, and the dissector {faults:?}"),
        }
        spans::compare(self.table, &explanation, bytes, message, notes.is_empty() && faults.is_empty())
    }
}

pub fn run(options: &Options) -> Result<()> {
    let suite: &Suite = crate::suites(std::slice::from_ref(&options.suite))?[0];
    let roots = (suite.roots)();
    let layouts = roots.iter().map(|root| root.layout).chain([ChosenRoot::layout()]);
    let mut generator = miaonet_codegen::Generator::new(suite.name, layouts).session(session(&roots));
    if let Some(path) = &options.hooks {
        generator = generator.hooks(Language::Wireshark, fs::read_to_string(path)?);
    }
    let (cases, mut traffic) = (Vec::from_iter(roots.iter().map(cases::of)), Traffic::default());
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
    let limit = format!("{}.max_unframed:{}", suite.name, 16 << 20);
    let frames = plugin.messages(&traffic.capture, suite.name, &["-o", &limit])?;

    let mut failures = 0;
    for (root, sent) in roots.iter().zip(&sent) {
        let (table, before) = (&root.layout.table(), failures);
        for run in sent.chunk_by(|_, next| !next.is_fresh) {
            let mut judge = Judge { decoder: (root.codec)(), explainer: (root.codec)(), table };
            for sent in run {
                let count = if sent.is_stream { segments(sent.bytes).len() } else { 1 };
                let message = frames[sent.frame..][..count].iter().flatten().next();
                let Err(failure) = judge.judge(sent, message) else { continue };
                if options.all || failures == before {
                    let start = hex::encode(&sent.bytes[..sent.bytes.len().min(64)]);
                    eprintln!("{}, frame {} ({start}): {failure:#}", root.layout.name, sent.frame + 1);
                }
                failures += 1;
            }
        }
    }
    let count: usize = sent.iter().map(Vec::len).sum();
    println!("{}: {count} cases, {failures} failed; no packet carries {} more", suite.name, traffic.unsent);
    ensure!(count > 0 && failures == 0, "the dissector differs from `explain`");
    Ok(())
}
