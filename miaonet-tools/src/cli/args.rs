//! The commands and their flags.

use std::path::PathBuf;

use clap::Args;
use miaonet_codegen::Language;

use crate::{Options, Side};

/// The commands, for a program that has its own beside them, or several protocols.
///
/// `P` is flags that each command gains, to choose the protocol with.
#[derive(clap::Subcommand)]
#[non_exhaustive]
pub enum Command<P: Args> {
    /// Show what each byte of some packets or of a capture means, or turn them into JSON
    Decode(With<P, Decode>),
    /// Turn packets from JSON into hex
    Encode(With<P, Encode>),
    /// Print the protocol's reference as Markdown
    Docs(Subject<P>),
    /// Forward TCP connections unchanged, and print the packets that pass
    Proxy(With<P, Proxy>),
    /// Make up valid packets, a line of hex each
    Sample(With<P, Sample>),
    /// Write the protocol's code in another language, or its Wireshark dissector
    Generate(With<P, Generate>),
    /// Print the protocol's layout as JSON
    Layout(Subject<P>),
}

pub(super) enum Action {
    Decode(Decode),
    Encode(Encode),
    Docs,
    Proxy(Proxy),
    Sample(Sample),
    Generate(Generate),
    Layout,
}

#[derive(Args)]
pub struct With<P: Args, A: Args> {
    #[command(flatten)]
    subject: Subject<P>,
    #[command(flatten)]
    args: A,
}

#[derive(Args)]
pub struct Subject<P: Args> {
    #[command(flatten)]
    pub protocol: P,
    /// Take only this one of the protocol's types
    #[arg(long = "type", value_name = "NAME")]
    pub type_name: Option<String>,
}

#[derive(Args)]
pub struct Stream {
    /// Who sends the packets
    #[arg(long, value_name = "SIDE", ignore_case = true)]
    from: Option<Side>,
    /// The stream starts with this side's handshake
    #[arg(long, value_name = "SIDE", ignore_case = true, conflicts_with_all = ["from", "state"])]
    handshake: Option<Side>,
    /// The stream starts in this state
    #[arg(long, value_name = "NAME")]
    state: Option<String>,
}

#[derive(Args)]
pub struct Packets {
    /// Print only these packets
    #[arg(long, value_name = "NAME,…", value_delimiter = ',')]
    only: Vec<String>,
    /// Do not print these packets
    #[arg(long, value_name = "NAME,…", value_delimiter = ',')]
    except: Vec<String>,
}

#[derive(Args)]
pub struct Printing {
    /// Print a line of JSON for each packet
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    packets: Packets,
    /// The size of the largest message
    #[arg(long, value_name = "BYTES")]
    limit: Option<usize>,
}

#[derive(Args)]
pub struct Decode {
    /// What to read [default: standard input]
    pub file: Option<PathBuf>,
    /// Read raw bytes, not hex
    #[arg(long, group = "input")]
    pub binary: bool,
    /// Read numbers from -128 to 255, not hex
    #[arg(long, group = "input")]
    pub decimal: bool,
    /// Read base64, not hex
    #[arg(long, group = "input")]
    pub base64: bool,
    /// Read a pcap or pcapng file, or `-` for standard input
    #[arg(long, value_name = "FILE", group = "input", conflicts_with_all = ["file", "from", "handshake"])]
    pub capture: Option<PathBuf>,
    /// The server's ports in the capture [default: the protocol's]
    #[arg(long, value_name = "N,…", value_delimiter = ',', requires = "capture")]
    pub port: Vec<u16>,
    #[command(flatten)]
    pub stream: Stream,
    #[command(flatten)]
    pub printing: Printing,
}

#[derive(Args)]
pub struct Encode {
    /// What to read [default: standard input]
    pub file: Option<PathBuf>,
    #[command(flatten)]
    pub stream: Stream,
}

#[derive(Args)]
pub struct Proxy {
    /// Where clients connect. A port alone is on 127.0.0.1, and 0 is any free one
    #[arg(long, value_name = "ADDRESS", default_value = "0")]
    pub listen: String,
    /// The server: a host, a port or both [default port: the protocol's]
    #[arg(long, value_name = "ADDRESS")]
    pub to: String,
    /// Connections start in this state
    #[arg(long, value_name = "NAME")]
    pub state: Option<String>,
    #[command(flatten)]
    pub printing: Printing,
}

#[derive(Args)]
pub struct Sample {
    /// How many packets to print
    #[arg(long, value_name = "N", default_value_t = 100)]
    pub count: u64,
    /// Which ones: the same seed gives the same packets
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    #[command(flatten)]
    pub stream: Stream,
    #[command(flatten)]
    pub packets: Packets,
}

#[derive(Args)]
pub struct Generate {
    /// What to write
    #[arg(ignore_case = true)]
    pub language: LanguageName,
    /// The folder to write to
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// The namespace or package [default: the protocol's name]
    #[arg(long, value_name = "NAME")]
    pub namespace: Option<String>,
    /// Give Java methods for Netty's ByteBuf
    #[arg(long)]
    pub netty: bool,
    /// Write nothing, and fail if the files are not current
    #[arg(long)]
    pub check: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum LanguageName {
    #[value(aliases = ["cs", "c#"])]
    Csharp,
    Java,
    #[value(alias = "ts")]
    Typescript,
    #[value(alias = "lua")]
    Wireshark,
}

impl From<LanguageName> for Language {
    fn from(name: LanguageName) -> Self {
        match name {
            LanguageName::Csharp => Self::CSharp,
            LanguageName::Java => Self::Java,
            LanguageName::Typescript => Self::TypeScript,
            LanguageName::Wireshark => Self::Wireshark,
        }
    }
}

impl<P: Args> Command<P> {
    pub(super) fn into_parts(self) -> (Subject<P>, Action) {
        match self {
            Self::Decode(With { subject, args }) => (subject, Action::Decode(args)),
            Self::Encode(With { subject, args }) => (subject, Action::Encode(args)),
            Self::Docs(subject) => (subject, Action::Docs),
            Self::Proxy(With { subject, args }) => (subject, Action::Proxy(args)),
            Self::Sample(With { subject, args }) => (subject, Action::Sample(args)),
            Self::Generate(With { subject, args }) => (subject, Action::Generate(args)),
            Self::Layout(subject) => (subject, Action::Layout),
        }
    }
}

impl Stream {
    pub fn options(self) -> Options {
        let Self { from, handshake, state } = self;
        Options { from, handshake, state, ..Options::default() }
    }
}

impl Packets {
    pub fn add_to(self, options: Options) -> Options {
        Options { only: self.only, except: self.except, ..options }
    }
}

impl Printing {
    pub fn add_to(self, options: Options) -> Options {
        Options { limit: self.limit, ..self.packets.add_to(options) }
    }
}
