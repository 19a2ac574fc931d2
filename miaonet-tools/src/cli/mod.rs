//! The command line.

mod args;
mod console;
mod listen;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{FromArgMatches, Subcommand};

pub use self::args::Command;
use self::args::{Action, Decode, Generate, Proxy};
use self::console::Console;
use crate::error::Causes;
use crate::{ChangeKind, Error, Input, Options, Plain, Protocol, Target, Tools};

/// No flags, for a program that has one protocol.
#[derive(clap::Args)]
struct OneProtocol {}

impl<C: Clone + Send + Sync + 'static> Protocol<C> {
    /// Runs the command that the program's arguments name.
    pub fn main(self) -> ExitCode {
        let about = |name| format!("Tools for the protocol {name}");
        let ran = self.tools().and_then(|tools| {
            let program =
                Command::<OneProtocol>::augment_subcommands(clap::Command::new(tools.name));
            let program = program.about(about(tools.name)).long_about(None);
            let matches =
                program.subcommand_required(true).arg_required_else_help(true).get_matches();
            let command = Command::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
            command.run(|OneProtocol {}| Ok(tools))
        });
        ran.map_or_else(
            |error| {
                eprintln!("error: {}", Plain(Causes(&error)));
                ExitCode::FAILURE
            },
            |()| ExitCode::SUCCESS,
        )
    }
}

impl<P: clap::Args> Command<P> {
    /// Runs it on the protocol that `choose` makes of the flags `P`.
    ///
    /// # Errors
    /// If the command fails. An output that has been closed, as by `head`, is no failure.
    pub fn run(self, choose: impl FnOnce(P) -> Result<Tools, Error>) -> Result<(), Error> {
        let (subject, action) = self.into_parts();
        let mut tools = choose(subject.protocol)?;
        if let Some(name) = &subject.type_name {
            tools = tools.with_type(name)?;
        }
        match run(&tools, action) {
            Err(Error::Write(error)) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            outcome => outcome,
        }
    }
}

fn run(tools: &Tools, action: Action) -> Result<(), Error> {
    match action {
        Action::Decode(args) => decode(tools, args),
        Action::Encode(args) => {
            let (console, reader) = Console::reading(args.file.as_deref())?;
            tools.encode(&args.stream.options(), reader, console.writer())
        }
        Action::Docs => write!(io::stdout(), "{}", tools.reference()).map_err(Error::Write),
        Action::Proxy(args) => proxy(tools, args),
        Action::Sample(args) => {
            let options = args.packets.add_to(args.stream.options());
            tools.sample(&options, args.count, args.seed, io::stdout())
        }
        Action::Generate(args) => generate(tools, args),
        Action::Layout => serde_json::to_string_pretty(&tools.layout())
            .map_err(io::Error::from)
            .and_then(|text| writeln!(io::stdout(), "{text}"))
            .map_err(Error::Write),
    }
}

fn decode(tools: &Tools, args: Decode) -> Result<(), Error> {
    let (console, reader) = Console::reading(args.capture.as_deref().or(args.file.as_deref()))?;
    let output = console.output(args.printing.json);
    let options = Options { ports: args.port, ..args.printing.add_to(args.stream.options()) };
    if args.capture.is_some() {
        let notify = |notice: &_| console.notify(notice);
        return tools.decode_capture(&options, output, reader, console.writer(), notify);
    }
    let notations = [
        (args.binary, Input::Binary),
        (args.decimal, Input::Decimal),
        (args.base64, Input::Base64),
    ];
    let input =
        notations.iter().find(|(is_set, _)| *is_set).map_or(Input::Hex, |(_, input)| *input);
    tools.decode(&options, input, output, reader, console.writer())
}

fn proxy(tools: &Tools, args: Proxy) -> Result<(), Error> {
    let console = Console::new();
    let output = console.output(args.printing.json);
    let options = args.printing.add_to(Options { state: args.state, ..Options::default() });
    let connect = || {
        let (listener, server) = listen::between(&args.listen, &args.to, &tools.session)?;
        let address = listener.local_addr().map_err(Error::io("listen"))?;
        eprintln!("listening on {address}, and forwarding to {}", server[0]);
        Ok((listener, server))
    };
    tools.proxy(&options, output, connect, console.writer(), |notice| console.notify(notice))
}

fn generate(tools: &Tools, args: Generate) -> Result<(), Error> {
    let mut target = Target::new(args.language.into(), args.out).netty(args.netty);
    if let Some(namespace) = args.namespace {
        target = target.namespace(namespace);
    }
    if args.check {
        return tools.check_generated(&target);
    }
    tools.generate(&target)?.iter().try_for_each(|change| {
        let (verb, remark) = match change.kind {
            ChangeKind::Remove => ("removed", ""),
            ChangeKind::Update | ChangeKind::Create => ("wrote", ""),
            ChangeKind::Stub => ("wrote", ", which is yours to edit"),
        };
        writeln!(io::stdout(), "{verb} {}{remark}", Plain(change.path.display()))
            .map_err(Error::Write)
    })
}
