//! The operator's commands.

use miaonet_schema::protocols::miaonet::KickReason;

use super::{Outlet, Server};
use crate::command::{Target, split_word};
use crate::text::{Plain, Whereabouts};

const HELP: [&str; 4] = [
    "who                   list the players",
    "kick PLAYER [REASON]  disconnect a player, given by name or ID",
    "say TEXT              send everyone a line",
    "stop                  say goodbye to everyone and exit",
];

/// What comes of a line typed at the console.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Lines to show the operator, safe for a terminal.
    Print(Vec<String>),
    /// The operator wants the server to stop.
    Stop,
}

/// Runs one line: `who`, `kick PLAYER [REASON]`, `say TEXT` or `stop`. Anything else gets help.
pub fn run<O: Outlet>(server: &mut Server<O>, line: &str) -> Outcome {
    let (command, rest) = split_word(line);
    let lines = match (&*command.to_ascii_lowercase(), rest.is_empty()) {
        ("", true) => vec![],
        ("stop", true) => return Outcome::Stop,
        ("who", true) => who(server),
        ("kick", false) => vec![kick(server, rest)],
        ("say", false) => {
            server.announce(rest);
            vec![]
        }
        _ => HELP.map(String::from).into(),
    };
    Outcome::Print(lines.iter().map(|line| Plain(line).to_string()).collect())
}

fn who<O: Outlet>(server: &Server<O>) -> Vec<String> {
    let rows = server.players().map(|player| {
        let channel = &server.channels()[player.channel as usize].name;
        format!("{player} in {channel}, {}", Whereabouts(&player.location))
    });
    [format!("{} online", rows.len())].into_iter().chain(rows).collect()
}

fn kick<O: Outlet>(server: &mut Server<O>, args: &str) -> String {
    let (who, reason) = split_word(args);
    let Some(target) = Target::from_word(who) else { return format!("{who} is not an ID.") };
    match server.find_player(&target) {
        Err(error) => error.to_string(),
        Ok(id) => {
            let message = match reason {
                "" => "You were kicked by the operator.".into(),
                reason => format!("You were kicked by the operator: {reason}"),
            };
            server.kick(id, KickReason::Manually, &message);
            format!("Kicked player {id}.")
        }
    }
}
