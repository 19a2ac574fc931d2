//! The client's roster, against servers that break the rules. The simulation covers honest ones.

use miaonet::client::{Error, Event, Roster, Violation};
use miaonet::protocol::*;

use crate::sim::*;

const ME: PlayerId = 2;
const OTHER: PlayerId = 3;

fn info(id: PlayerId) -> PlayerInfo {
    PlayerInfo { id, name: "a".into() }
}

pub fn initial(channels: &[ChannelId], players: &[(PlayerId, ChannelId)]) -> ClientInitial {
    let listed = |&(id, channel_id)| InitialPlayer {
        graphics_info: None,
        state: None,
        channel_id,
        player_info: info(id),
        location: at("", ""),
    };
    ClientInitial {
        self_player_info: info(ME),
        channels: channels.iter().map(|&id| ChannelInfo { id, name: "c".into() }).collect(),
        players: players.iter().map(listed).collect(),
    }
}

fn roster() -> Roster {
    Roster::new(initial(&[0], &[(OTHER, 0)])).unwrap()
}

fn go(roster: &mut Roster, location: PlayerLocation) -> Option<ToServer> {
    roster.move_to(location).inspect(|packet| roster.sent(packet).unwrap())
}

#[test]
fn a_first_packet_that_contradicts_itself_is_an_error() {
    let cases = [
        (initial(&[1], &[]), Violation::UnknownChannel(0)),
        (initial(&[0, 1, 0], &[]), Violation::RepeatedChannel(0)),
        (initial(&[0], &[(OTHER, 1)]), Violation::UnknownChannel(1)),
        (initial(&[0], &[(OTHER, 0), (OTHER, 0)]), Violation::RepeatedPlayer(OTHER)),
        (initial(&[0], &[(ME, 0)]), Violation::RepeatedPlayer(ME)),
    ];
    for (initial, violation) in cases {
        assert_eq!(Roster::new(initial).unwrap_err(), violation);
    }
}

#[test]
fn a_packet_that_breaks_a_rule_is_an_error() {
    use Violation::*;
    let chat = |source_player| ChatMessage {
        r#type: ChatMessageType::Chat,
        source_player,
        content: String::new(),
    };
    let moved = |player_id, location| PlayerMapChangedNotification {
        player_id,
        location,
        graphics_info: None,
        initial_state: None,
    };
    let stranger = MapPlayer { player_id: 9, state: PlayerState::default(), graphics_info: None };
    let cases: [(ToClient, _); _] = [
        (PlayerJoined { channel_id: 0, player_info: info(OTHER) }.into(), RepeatedPlayer(OTHER)),
        (PlayerJoined { channel_id: 5, player_info: info(9) }.into(), UnknownChannel(5)),
        (PlayerLeft { player_id: ME }.into(), UnknownPlayer(ME)),
        (relayed(9, frame(0.0)), UnknownPlayer(9)),
        (relayed(OTHER, frame(0.0)), FrameWithoutState(OTHER)),
        (relayed(9, PlayerStateFlags { flags: StateFlags::empty() }), UnknownPlayer(9)),
        (moved(ME, at("", "")).into(), UnknownPlayer(ME)),
        (moved(OTHER, at("bare", "1")).into(), BadLocation(OTHER)),
        (PlayerMapChangedResponse { players: vec![stranger] }.into(), UnknownPlayer(9)),
        (relayed(OTHER, room("1")), BadLocation(OTHER)),
        (relayed(ME, PlayerChannelMove { channel_id: 5 }), UnknownChannel(5)),
        (chat(None).into(), NoSender),
        (chat(Some(9)).into(), UnknownPlayer(9)),
        (Emote { player_id: OTHER, emote: emote(3, "").emote }.into(), BadEmote(OTHER)),
        (EmoteText { player_id: 9, text: String::new() }.into(), UnknownPlayer(9)),
        (relayed(OTHER, dye(1)), NotExtended("PlayerGraphicsUpdateNotification")),
    ];
    for (packet, violation) in cases {
        assert_eq!(roster().receive(packet), Err(violation));
    }
}

#[test]
fn a_move_is_the_packet_that_the_game_would_send() {
    let mut roster = roster();
    let steps = [
        (at("", ""), None),
        (at("a/b", "1"), Some((8, true))),
        (at("a/b", "1"), None),
        (at("a/b", "2"), Some((11, false))),
        (at("a/b", ""), Some((11, false))),
        (at("a/b", "3"), Some((8, true))),
        (at("c/d", ""), Some((8, false))),
        (at("", ""), Some((8, false))),
    ];
    for (location, expected) in steps {
        let sent = go(&mut roster, location.clone()).map(|packet| {
            let has_state = matches!(
                packet,
                ToServer::PlayerMapChanged(PlayerMapChanged { initial_state: Some(_), .. })
            );
            (miaonet_schema::Registry::id(&packet), has_state)
        });
        assert_eq!((sent, &roster.me().location), (expected, &location));
    }
}

#[test]
fn what_would_earn_a_kick_or_crash_others_is_not_sent() {
    let mut roster = roster();
    assert!(matches!(roster.sent(&frame(0.0).into()), Err(Error::NotInRoom)));
    assert!(matches!(roster.sent(&dye(1).into()), Err(Error::NotExtended)));
    for location in [at("bare", "1"), at("", "1")] {
        assert!(matches!(roster.sent(&roster.move_to(location).unwrap()), Err(Error::BadLocation)));
    }
    assert_eq!(roster.me().location, at("", ""));
}

#[test]
fn the_reference_servers_stateless_frames_to_a_debug_map_are_ignored() {
    let mut roster = roster();
    go(&mut roster, at("a/b", ""));
    assert_eq!(roster.receive(relayed(OTHER, frame(0.0))), Ok(None));
    assert!(matches!(
        roster.receive(PlayerLeft { player_id: OTHER }.into()),
        Ok(Some(Event::Left(_)))
    ));
}
