//! What the chat shows. Each line starts with a mark that no player can choose.

use std::fmt::Display;

use miaonet::Whereabouts;
use miaonet::client::{Event, Roster};
use miaonet::protocol::{ChannelId, ChatMessage, ChatMessageType, CommandSegment, PlayerId};

pub fn notice(text: impl Display) -> String {
    format!("* {text}")
}

pub fn welcome(roster: &Roster) -> [String; 1] {
    let (me, online) = (roster.me(), roster.others().len() + 1);
    [notice(format!(
        "You are {me}, in {}. {online} online. Try /help.",
        channel(roster, me.channel)
    ))]
}

pub fn event(event: &Event, roster: &Roster) -> Option<String> {
    Some(notice(match event {
        Event::Chat(line) => return Some(chat(line, roster)),
        &Event::Joined(id) => {
            let player = roster.player(id)?;
            format!("{player} joined {}", channel(roster, player.channel))
        }
        Event::Left(player) => format!("{player} left {}", channel(roster, player.channel)),
        &Event::MapChanged(id) | &Event::RoomChanged(id) => {
            let player = roster.player(id)?;
            format!("{player} is {}", Whereabouts(&player.location))
        }
        &Event::ChannelChanged(id) => format!("You are now in {}", channel(roster, id)),
        Event::Emote(id, emote) => format!("{} shows {}", player(roster, *id), emote.prefix),
        Event::EmoteText(id, text) => format!("{} emotes: {text}", player(roster, *id)),
        _ => return None,
    }))
}

fn chat(line: &ChatMessage, roster: &Roster) -> String {
    let mark = match line.r#type {
        ChatMessageType::Chat => "",
        ChatMessageType::PrivateMessage => "[private] ",
        _ => "[server] ",
    };
    let sender = line.source_player.map(|id| format!("<{}> ", player(roster, id)));
    format!("{mark}{}{}", sender.unwrap_or_default(), line.content)
}

/// A change of channel has its own event, so only a private message needs confirming.
pub fn answer(segments: &[CommandSegment], roster: &Roster) -> Option<String> {
    let &[CommandSegment::Player(id)] = segments else { return None };
    Some(notice(format!("Sent to {}", player(roster, id))))
}

pub fn who(roster: &Roster) -> Vec<String> {
    let mut players: Vec<_> = roster.others().chain([roster.me()]).collect();
    players.sort_by_key(|player| player.info.id);
    let rows = players.iter().map(|player| {
        format!(
            "{player} in {}, {}",
            channel(roster, player.channel),
            Whereabouts(&player.location)
        )
    });
    [format!("{} online", players.len())].into_iter().chain(rows).map(notice).collect()
}

pub fn channels(roster: &Roster) -> impl Iterator<Item = String> {
    roster.channels().iter().map(|channel| notice(format!("{} ({})", channel.name, channel.id)))
}

fn player(roster: &Roster, id: PlayerId) -> String {
    roster.player(id).map_or_else(|| format!("player {id}"), ToString::to_string)
}

fn channel(roster: &Roster, id: ChannelId) -> &str {
    roster.channel(id).map_or("an unknown channel", |channel| &channel.name)
}
