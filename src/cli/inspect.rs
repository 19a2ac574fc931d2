//! `miaonet decode`, `miaonet encode` and `miaonet docs`

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::PathBuf;

use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, Result, bail};
use miaonet::inspect::{self, Error, Input, Output, Protocol, Side};

#[derive(clap::Args)]
pub struct DecodeArgs {
    #[command(flatten)]
    stream: Stream,
    /// Print a line of JSON for each packet
    #[arg(long)]
    json: bool,
    /// Read raw bytes, not hex
    #[arg(long, group = "input")]
    binary: bool,
    /// Read numbers from -128 to 255, not hex
    #[arg(long, group = "input")]
    decimal: bool,
    /// Read base64, not hex
    #[arg(long, group = "input")]
    base64: bool,
}

#[derive(clap::Args)]
pub struct EncodeArgs {
    #[command(flatten)]
    stream: Stream,
}

#[derive(clap::Args)]
pub struct DocsArgs {
    /// Whose reference to print
    #[arg(long, short, ignore_case = true)]
    protocol: ProtocolName,
}

#[derive(clap::Args)]
struct Stream {
    /// What the packets belong to
    #[arg(long, short, ignore_case = true)]
    protocol: ProtocolName,
    /// The stream starts with this side's handshake (MiaoNet only)
    #[arg(long, value_name = "SIDE", ignore_case = true)]
    handshake: Option<Side>,
    /// What to read [default: standard input]
    file: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ProtocolName {
    Miaonet,
    Blockoffensive,
}

impl ProtocolName {
    fn with(self, handshake: Option<Side>) -> Result<Protocol> {
        match (self, handshake) {
            (Self::Miaonet, _) => Ok(Protocol::MiaoNet { handshake }),
            (Self::Blockoffensive, None) => Ok(Protocol::BlockOffensive),
            (Self::Blockoffensive, Some(_)) => bail!("BlockOffensive has no handshake of its own"),
        }
    }
}

impl Stream {
    fn open(&self) -> Result<(Protocol, Box<dyn Read + Send>)> {
        let protocol = self.protocol.with(self.handshake)?;
        let Some(path) = self.file.as_ref().filter(|path| *path != "-") else {
            return Ok((protocol, Box::new(io::stdin())));
        };
        let file = File::open(path).with_context(|| {
            format!("cannot open the file {} (data goes on standard input)", path.display())
        })?;
        Ok((protocol, Box::new(file)))
    }
}

pub fn decode(args: DecodeArgs) -> Result<()> {
    let (protocol, reader) = args.stream.open()?;
    let input = match args {
        DecodeArgs { binary: true, .. } => Input::Binary,
        DecodeArgs { decimal: true, .. } => Input::Decimal,
        DecodeArgs { base64: true, .. } => Input::Base64,
        _ => Input::Hex,
    };
    let colored = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
    let output = if args.json { Output::Json } else { Output::Explain { colored } };
    // Text without colours needs nothing stripped from it, so it passes straight through.
    let choice = if colored { ColorChoice::Always } else { ColorChoice::AlwaysAnsi };
    finish(inspect::decode(protocol, input, output, reader, AutoStream::new(io::stdout(), choice)))
}

pub fn encode(args: EncodeArgs) -> Result<()> {
    let (protocol, reader) = args.stream.open()?;
    finish(inspect::encode(protocol, reader, io::stdout()))
}

pub fn docs(args: DocsArgs) -> Result<()> {
    let page = args.protocol.with(None)?.reference();
    finish(write!(io::stdout(), "{page}").map_err(Error::Write))
}

/// A reader such as `head` closes the pipe when it has seen enough, which is no failure.
fn finish(outcome: Result<(), Error>) -> Result<()> {
    match outcome {
        Err(Error::Write(error)) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => Ok(outcome?),
    }
}
