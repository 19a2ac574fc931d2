use miaonet::protocol::*;

use crate::sim::*;

fn moved(
    player_id: PlayerId,
    location: PlayerLocation,
    initial_state: Option<PlayerState>,
) -> ToClient {
    PlayerMapChangedNotification { player_id, location, graphics_info: None, initial_state }.into()
}

fn met(player_id: PlayerId, state: PlayerState) -> ToClient {
    PlayerMapChangedResponse { players: vec![MapPlayer { player_id, state, graphics_info: None }] }
        .into()
}

/// The state after `dash(5.0, 2)`.
fn after_dash() -> PlayerState {
    PlayerState { position: Vector2 { x: 5.0, y: 0.0 }, dashes: 2, ..PlayerState::default() }
}

#[test]
fn entering_a_map_swaps_states_with_those_there_and_tells_the_rest_the_place() {
    let mut rig = Rig::new();
    let [there] = rig.together();
    rig.send(there, dash(5.0, 2));
    let (comer, elsewhere) = (rig.stock("a"), rig.stock("b"));
    rig.clear();
    rig.enter(comer, "a/b", "2");
    assert_eq!(rig.take(comer), [met(there, after_dash())]);
    assert_eq!(rig.take(there), [moved(comer, at("a/b", "2"), Some(PlayerState::default()))]);
    assert_eq!(rig.take(elsewhere), [moved(comer, at("a/b", "2"), None)]);

    rig.enter(comer, "c/d", "1");
    assert_eq!(rig.take(comer), [PlayerMapChangedResponse { players: vec![] }.into()]);
}

#[test]
fn a_crowded_map_is_listed_in_several_packets() {
    let mut rig = Rig::new();
    let [comer, ..] = rig.together::<60>();
    rig.enter(comer, "a/b", "2");
    let sizes = rig.take(comer).into_iter().map(|packet| match packet {
        ToClient::PlayerMapChangedResponse(response) => response.players.len(),
        other => panic!("{other:?}"),
    });
    assert_eq!(sizes.collect::<Vec<_>>(), [26, 26, 7]);
}

#[test]
fn the_menus_have_side_0_no_state_and_no_reply() {
    let mut rig = Rig::new();
    let [goer, other] = rig.together();
    let location = PlayerLocation::new("", AreaMode::CSide, "");
    rig.send(goer, PlayerMapChanged { location, initial_state: Some(after_dash()) });
    assert_eq!([rig.take(goer), rig.take(other)], [vec![], vec![moved(goer, at("", ""), None)]]);
}

#[test]
fn entering_a_room_without_a_state_is_a_kick() {
    let mut rig = Rig::new();
    let [bad, other] = rig.together();
    rig.send(bad, PlayerMapChanged { location: at("c/d", "1"), initial_state: None });
    assert_eq!(rig.kicked(bad), Some(KickReason::InvalidPacketWithState));
    assert_eq!(rig.take_ids(other), [3]);
}

#[test]
fn a_room_change_goes_to_everyone_and_is_ignored_in_the_menus() {
    let mut rig = Rig::new();
    let idle = rig.stock("a");
    let [walker] = rig.together();
    rig.send(idle, room("2"));
    rig.send(walker, room("2"));
    assert_eq!([rig.take(walker), rig.take(idle)], [vec![], vec![relayed(walker, room("2"))]]);
}

#[test]
fn a_debug_map_sees_but_is_not_seen() {
    let mut rig = Rig::new();
    let viewer = rig.stock("a");
    let [player] = rig.together();
    rig.send(
        viewer,
        PlayerMapChanged { location: at("a/b", ""), initial_state: Some(after_dash()) },
    );
    rig.send(player, frame(1.0));
    rig.send(viewer, emote(0, "wave"));
    assert_eq!(
        rig.take(viewer),
        [met(player, PlayerState::default()), relayed(player, frame(1.0))]
    );
    assert_eq!(rig.take(player), [moved(viewer, at("a/b", ""), None)]);
}

#[test]
fn leaving_a_debug_map_by_a_room_change_sends_the_state_to_viewers() {
    let mut rig = Rig::new();
    let (viewer, idle) = (rig.stock("a"), rig.stock("b"));
    let [player] = rig.together();
    rig.send(player, dash(5.0, 2));
    rig.send(player, room(""));
    rig.enter(viewer, "a/b", "1");
    rig.clear();
    rig.send(player, room("2"));
    assert_eq!(
        rig.take(viewer),
        [relayed(player, room("2")), moved(player, at("a/b", "2"), Some(after_dash()))]
    );
    assert_eq!(rig.take_ids(idle), [12]);
}

#[test]
fn a_player_in_a_room_with_no_state_is_not_seen() {
    let mut rig = Rig::new();
    let [stateless, other] = rig.together();
    rig.enter(stateless, "a/b", "");
    rig.send(stateless, room("1"));
    rig.clear();
    rig.enter(other, "a/b", "2");
    rig.send(stateless, emote(0, "wave"));
    assert_eq!(rig.take(other), [PlayerMapChangedResponse { players: vec![] }.into()]);
    rig.send(stateless, frame(1.0));
    assert_eq!(rig.kicked(stateless), Some(KickReason::InvalidPacketWithState));
}

#[test]
fn a_harmful_location_counts_as_the_menus_and_its_frames_are_dropped() {
    let enter =
        |location| ToServer::from(PlayerMapChanged { location, initial_state: Some(after_dash()) });
    let cases = [
        (enter(at("", "1")), "a room but no map"),
        (enter(at("bare", "1")), "no '/'"),
        (enter(at(&"/".repeat(256), "1")), "over 255 bytes"),
        (enter(at("a/b", &"r".repeat(129))), "over 128 bytes"),
        (room(&"r".repeat(129)).into(), "over 128 bytes"),
    ];
    for (packet, reason) in cases {
        let mut rig = Rig::new();
        let [lost, other] = rig.together();
        rig.send(lost, packet);
        rig.send(lost, room("2"));
        rig.send(lost, frame(1.0));
        assert!(matches!(&rig.told(lost)[..], [line] if line.contains(reason)));
        assert_eq!(rig.take(other), [moved(lost, at("", ""), None)]);

        rig.enter(lost, "", "");
        rig.send(lost, frame(1.0));
        assert_eq!(rig.kicked(lost), Some(KickReason::InvalidPacketWithState));
    }
}

#[test]
fn the_longest_location_allowed_fits_beside_a_state_and_graphics() {
    let mut rig =
        Rig::with(|config| (config.limits.sid_bytes, config.limits.room_bytes) = (400, 68));
    let (viewer, player) = (rig.stock("a"), rig.extended("b"));
    rig.send(player, dye(1));
    rig.enter(viewer, &"/".repeat(400), "1");
    rig.clear();
    rig.enter(player, &"/".repeat(400), &"r".repeat(68));
    assert_eq!(miaonet_schema::Encode::encoded_len(&rig.take(viewer)[0]).unwrap(), 4 + 512);
}

#[test]
fn a_channel_move_is_a_leave_and_a_join_to_everyone_else() {
    let mut rig = Rig::new();
    let [mover, stayer, racer] = rig.together();
    let wish = PlayerChannelMove { channel_id: 1 };
    rig.send(racer, wish);
    rig.clear();
    rig.send(mover, wish);

    let state = PlayerState::default();
    assert_eq!(rig.take(mover), [relayed(mover, wish), met(racer, state)]);
    let joined =
        PlayerJoined { channel_id: 1, player_info: PlayerInfo { id: mover, name: "p0".into() } };
    for (other, state) in [(stayer, None), (racer, Some(state))] {
        let left = PlayerLeft { player_id: mover };
        assert_eq!(
            rig.take(other),
            [left.into(), joined.clone().into(), moved(mover, at("a/b", "1"), state)]
        );
    }
}

#[test]
fn a_channel_move_in_the_menus_brings_no_location() {
    let mut rig = Rig::new();
    let (mover, other) = (rig.extended("a"), rig.stock("b"));
    rig.clear();
    rig.send(mover, PlayerChannelMove { channel_id: 2 });
    assert_eq!([rig.take_ids(mover), rig.take_ids(other)], [vec![14], vec![3, 2]]);
}

#[test]
fn an_unknown_channel_changes_nothing_and_is_answered() {
    let mut rig = Rig::new();
    let (extended, stock) = (rig.extended("a"), rig.stock("b"));
    rig.clear();
    rig.send(extended, PlayerChannelMove { channel_id: 3 });
    rig.send(stock, PlayerChannelMove { channel_id: -1 });
    let error = Some("There is no channel with ID 3.".into());
    assert_eq!(
        rig.take(extended),
        [CommandResponse { request_id: 0, error, segments: vec![] }.into()]
    );
    assert_eq!(rig.told(stock), ["There is no channel with ID -1."]);
}
