//! Chat, and commands by each of their three ways in.

use miaonet_schema::protocols::miaonet::*;
use tracing::info;

use super::{Outlet, Server};
use crate::command::{Command, CommandError, Target};
use crate::server::sizes;
use crate::text::{Plain, wrap};

/// Room for "and 1000000 more" after a list that does not fit in its packet.
const ROOM_FOR_REMAINDER: usize = 24;

/// A command's result. A chat line shows the heading before it.
pub(super) struct Reply {
    heading: &'static str,
    segments: Vec<CommandSegment>,
}

type Outcome = Result<Reply, CommandError>;

impl<O: Outlet> Server<O> {
    pub(super) fn chat(&mut self, from: PlayerId, content: String) {
        if let Some(line) = content.strip_prefix('/') {
            let outcome = line.parse().and_then(|command| self.run(from, command));
            let answer = outcome.map_or_else(|error| error.0, |reply| self.in_words(&reply));
            return self.post.tell(from, &answer);
        }
        if let Err(error) = self.check_length(&content) {
            return self.post.tell(from, &error.0);
        }
        let (player, channel) = (&self.world[from], self.world[from].channel);
        info!(player = %Plain(player), channel, text = %Plain(&content), "said");
        let listeners = self.world.players().filter(|player| player.channel == channel);
        let line =
            ChatMessage { r#type: ChatMessageType::Chat, source_player: Some(from), content };
        self.post.send_all(listeners.map(|player| player.info.id), &line);
    }

    pub(super) fn run_numbered(&mut self, from: PlayerId, packet: &ChatCommand) {
        let command = Command::numbered(packet.command_id, &packet.segments);
        let segments = match command.and_then(|command| self.run(from, command)) {
            Ok(reply) => reply.segments,
            Err(error) => vec![CommandSegment::Boolean(false), CommandSegment::Text(brief(&error))],
        };
        let mut response = ChatCommandResponse { request_id: packet.command_id, segments: vec![] };
        response.segments = shorten(segments, sizes::room_in(&response));
        self.post.send(from, &response);
    }

    pub(super) fn run_named(&mut self, from: PlayerId, request: &CommandRequest) {
        let command = Command::named(&request.command, &request.args);
        let outcome = command.and_then(|command| self.run(from, command));
        self.respond(from, request.request_id, outcome);
    }

    pub(super) fn respond(&mut self, to: PlayerId, request_id: i32, outcome: Outcome) {
        let mut response = CommandResponse { request_id, error: None, segments: vec![] };
        match outcome {
            Ok(reply) => response.segments = shorten(reply.segments, sizes::room_in(&response)),
            Err(error) => response.error = Some(brief(&error)),
        }
        self.post.send(to, &response);
    }

    fn run(&mut self, from: PlayerId, command: Command) -> Outcome {
        let (heading, segments) = match command {
            Command::Help => ("Commands:", Command::help().map(CommandSegment::Text).collect()),
            Command::Who => ("Online:", self.world.ids().map(CommandSegment::Player).collect()),
            Command::Channels => {
                let ids = self.channels().iter().map(|channel| channel.id);
                ("Channels:", ids.map(CommandSegment::Channel).collect())
            }
            Command::Join(_) if !self.world[from].extended => {
                return Err(CommandError("Your client cannot change channel.".into()));
            }
            Command::Join(channel) => {
                let channel = self.find_channel(&channel)?;
                self.change_channel(from, channel);
                ("You are now in", vec![CommandSegment::Channel(channel)])
            }
            Command::Msg { to, text: content } => {
                let to = self.find_player(&to)?;
                self.check_length(&content)?;
                let r#type = ChatMessageType::PrivateMessage;
                self.post.send(to, &ChatMessage { r#type, source_player: Some(from), content });
                ("Sent to", vec![CommandSegment::Player(to)])
            }
        };
        Ok(Reply { heading, segments })
    }

    /// The one player who is meant.
    pub fn find_player(&self, target: &Target) -> Result<PlayerId, CommandError> {
        target.find("player", self.players().map(|player| (player.info.id, &*player.info.name)))
    }

    pub(super) fn find_channel(&self, target: &Target) -> Result<ChannelId, CommandError> {
        target.find("channel", self.channels().iter().map(|channel| (channel.id, &*channel.name)))
    }

    pub(super) fn check_length(&self, text: &str) -> Result<(), CommandError> {
        let max = self.config.limits.text_bytes;
        if text.len() > max {
            return Err(CommandError(format!(
                "That is too long to send: the limit is {max} bytes."
            )));
        }
        Ok(())
    }

    /// Texts go on lines of their own, and anything else in a list after the heading.
    fn in_words(&self, reply: &Reply) -> String {
        let words = reply.segments.iter().enumerate().map(|(index, segment)| {
            let gap = if index == 0 { " " } else { ", " };
            match *segment {
                CommandSegment::Text(ref line) => format!("\n{line}"),
                CommandSegment::Boolean(yes) => format!("{gap}{yes}"),
                CommandSegment::Player(id) => format!("{gap}{}", self.world[id]),
                CommandSegment::Channel(id) => {
                    format!("{gap}{} ({id})", self.channels()[id as usize].name)
                }
            }
        });
        reply.heading.to_owned() + &words.collect::<String>()
    }
}

/// As many words of an error as fit in either kind of response. Half an ID would be another ID.
fn brief(error: &CommandError) -> String {
    wrap(&error.0, sizes::MAX_TEXT - ROOM_FOR_REMAINDER).take(1).collect()
}

/// A request has one response, so a list that does not fit ends by saying how much is missing.
fn shorten(segments: Vec<CommandSegment>, room: usize) -> Vec<CommandSegment> {
    if segments.iter().map(sizes::len).sum::<usize>() <= room {
        return segments;
    }
    let mut rest = segments.into_iter().peekable();
    let mut shown = sizes::take_fitting(&mut rest, room - ROOM_FOR_REMAINDER);
    shown.push(CommandSegment::Text(format!("and {} more", rest.len())));
    shown
}
