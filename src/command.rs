//! The players' commands. One table serves chat lines, numbered packets and named packets.

use std::fmt;
use std::str::FromStr;

use miaonet_schema::protocols::miaonet::CommandSegment;

use crate::text::clip;

/// The most bytes of a player's own words that an error repeats.
const MAX_ECHO: usize = 100;

/// Something that a player asks of the server.
///
/// ```
/// # use miaonet::{Command, Target};
/// let to = Target::Name("Old Lady".into());
/// assert_eq!(r#"msg "Old Lady" hi there"#.parse(), Ok(Command::Msg { to, text: "hi there".into() }));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    /// Lists the commands.
    Help,
    /// Lists the players online.
    Who,
    /// Lists the channels.
    Channels,
    /// Moves to another channel.
    Join(Target),
    /// Sends a private message.
    Msg {
        /// The player to send it to.
        to: Target,
        /// The message.
        text: String,
    },
}

/// A player or a channel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// By ID.
    Id(i32),
    /// By its exact name. A name of digits alone is taken for an ID.
    Name(String),
}

/// Why a command could not be read or run. The message is meant for the player.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct CommandError(pub(crate) String);

#[derive(Clone, Copy, PartialEq)]
enum Param {
    Player,
    Channel,
    Text,
}

struct Spec {
    name: &'static str,
    params: &'static [Param],
    about: &'static str,
    build: fn(&[CommandSegment]) -> Option<Command>,
}

/// A command's place here is its number on the wire, so new ones go last.
const COMMANDS: [Spec; 5] = [
    Spec { name: "help", params: &[], about: "list the commands", build: |_| Some(Command::Help) },
    Spec { name: "who", params: &[], about: "list the players", build: |_| Some(Command::Who) },
    Spec {
        name: "channels",
        params: &[],
        about: "list the channels",
        build: |_| Some(Command::Channels),
    },
    Spec {
        name: "join",
        params: &[Param::Channel],
        about: "move to another channel",
        build: |args| Some(Command::Join(Param::Channel.target(&args[0])?)),
    },
    Spec {
        name: "msg",
        params: &[Param::Player, Param::Text],
        about: "send a private message",
        build: |args| match &args[1] {
            CommandSegment::Text(text) if !text.is_empty() => {
                Some(Command::Msg { to: Param::Player.target(&args[0])?, text: text.clone() })
            }
            _ => None,
        },
    },
];

impl Command {
    /// A line of help for each command.
    pub fn help() -> impl Iterator<Item = String> {
        COMMANDS.iter().map(|spec| format!("{spec}: {}", spec.about))
    }

    pub(crate) fn named(name: &str, args: &[CommandSegment]) -> Result<Self, CommandError> {
        Spec::named(name)?.read(args)
    }

    pub(crate) fn numbered(number: i32, args: &[CommandSegment]) -> Result<Self, CommandError> {
        let spec = usize::try_from(number).ok().and_then(|index| COMMANDS.get(index));
        spec.ok_or_else(|| CommandError(format!("There is no command {number}.")))?.read(args)
    }

    /// The name and arguments that [`Self::named`] reads.
    pub(crate) fn into_parts(self) -> (&'static str, Vec<CommandSegment>) {
        match self {
            Self::Help => ("help", vec![]),
            Self::Who => ("who", vec![]),
            Self::Channels => ("channels", vec![]),
            Self::Join(channel) => ("join", vec![channel.segment(CommandSegment::Channel)]),
            Self::Msg { to, text } => {
                ("msg", vec![to.segment(CommandSegment::Player), CommandSegment::Text(text)])
            }
        }
    }
}

/// Reads a chat line without its leading `/`. A name with spaces goes in double quotes.
impl FromStr for Command {
    type Err = CommandError;

    fn from_str(line: &str) -> Result<Self, CommandError> {
        let (name, mut rest) = split_word(line);
        let spec = Spec::named(name)?;
        let mut args = Vec::new();
        while !rest.is_empty() && args.len() <= spec.params.len() {
            let is_text = spec.params.get(args.len()) == Some(&Param::Text);
            let (arg, after) = if is_text { (rest, "") } else { split_word(rest) };
            args.push(CommandSegment::Text(arg.into()));
            rest = after;
        }
        spec.read(&args)
    }
}

/// The first word or quoted phrase of `line`, and what follows it.
pub(crate) fn split_word(line: &str) -> (&str, &str) {
    let line = line.trim();
    let quoted = line.strip_prefix('"').and_then(|rest| rest.split_once('"'));
    let (word, rest) = quoted.or(line.split_once(char::is_whitespace)).unwrap_or((line, ""));
    (word, rest.trim_start())
}

impl Spec {
    fn named(name: &str) -> Result<&'static Self, CommandError> {
        COMMANDS.iter().find(|spec| spec.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            CommandError(format!("There is no command /{}. Try /help.", clip(name, MAX_ECHO)))
        })
    }

    fn read(&self, args: &[CommandSegment]) -> Result<Command, CommandError> {
        let command = if args.len() == self.params.len() { (self.build)(args) } else { None };
        command.ok_or_else(|| CommandError(format!("Usage: {self}")))
    }
}

impl fmt::Display for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "/{}", self.name)?;
        self.params.iter().try_for_each(|param| match param {
            Param::Player => f.write_str(" PLAYER"),
            Param::Channel => f.write_str(" CHANNEL"),
            Param::Text => f.write_str(" TEXT"),
        })
    }
}

impl Param {
    fn target(self, arg: &CommandSegment) -> Option<Target> {
        match (self, arg) {
            (_, CommandSegment::Text(word)) => Target::from_word(word),
            (Self::Player, &CommandSegment::Player(id))
            | (Self::Channel, &CommandSegment::Channel(id)) => Some(Target::Id(id)),
            _ => None,
        }
    }
}

impl Target {
    /// `None` for an empty word, or for digits that no ID is long enough to be.
    pub(crate) fn from_word(word: &str) -> Option<Self> {
        if is_number(word) {
            word.parse().ok().map(Self::Id)
        } else {
            Some(Self::Name(word.into()))
        }
    }

    fn segment(self, with_id: fn(i32) -> CommandSegment) -> CommandSegment {
        match self {
            Self::Id(id) => with_id(id),
            Self::Name(name) => CommandSegment::Text(name),
        }
    }

    /// The one of `candidates`, given as ID and name, that is meant. `kind` says what they are.
    pub(crate) fn find<'a>(
        &self,
        kind: &str,
        candidates: impl Iterator<Item = (i32, &'a str)>,
    ) -> Result<i32, CommandError> {
        let meant = candidates.filter(|&(id, name)| match self {
            Self::Id(wanted) => *wanted == id,
            Self::Name(wanted) => wanted == name,
        });
        match &meant.map(|(id, _)| id).collect::<Vec<_>>()[..] {
            [] => Err(CommandError(format!("There is no {kind} {self}."))),
            &[id] => Ok(id),
            ids => Err(CommandError(format!("Several {kind}s are {self}. Use an ID: {ids:?}."))),
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Id(id) => write!(f, "with ID {id}"),
            Self::Name(name) => write!(f, "named {}", clip(name, MAX_ECHO)),
        }
    }
}

pub(crate) fn is_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}
