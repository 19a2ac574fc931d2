use miaonet::protocol::*;

use crate::sim::*;

fn do_everything(rig: &mut Rig, id: PlayerId) {
    rig.send(id, frame(1.0));
    rig.send(id, PlayerStateFlags { flags: StateFlags::PLAYER_DIED });
    rig.send(id, emote(2, "granny/laugh"));
    rig.send(id, SendEmoteText { text: "hi".into() });
}

#[test]
fn frames_flags_and_emotes_reach_the_same_channel_map_and_side_in_any_room() {
    let mut rig = Rig::new();
    let [sender, other_room, other_map, other_side, other_channel, menus] = rig.together();
    rig.send(other_room, room("2"));
    rig.enter(other_map, "A/b", "1");
    let location = PlayerLocation::new("a/b", AreaMode::BSide, "1");
    rig.send(
        other_side,
        PlayerMapChanged { location, initial_state: Some(PlayerState::default()) },
    );
    rig.send(other_channel, PlayerChannelMove { channel_id: 1 });
    rig.enter(menus, "", "");
    rig.clear();
    do_everything(&mut rig, sender);
    assert_eq!(rig.take_ids(other_room), [5, 7, 19, 21]);
    for id in [sender, other_map, other_side, other_channel, menus] {
        assert_eq!(rig.take(id), []);
    }
}

#[test]
fn a_frame_from_the_menus_or_a_debug_map_is_a_kick() {
    let mut rig = Rig::new();
    let [menus, debugging] = rig.together();
    rig.enter(menus, "", "");
    rig.send(debugging, room(""));
    for id in [menus, debugging] {
        rig.send(id, frame(1.0));
        assert_eq!(rig.kicked(id), Some(KickReason::InvalidPacketWithState));
    }
}

#[test]
fn other_mods_values_and_wild_positions_are_relayed_unchanged() {
    let mut rig = Rig::new();
    let [sender, viewer] = rig.together();
    let state =
        PlayerState { player_sprite_mode: PlayerSpriteMode::Other(77), ..Default::default() };
    let location = PlayerLocation::new("a/b", AreaMode::Other(9), "1");
    for id in [viewer, sender] {
        rig.clear();
        rig.send(id, PlayerMapChanged { location: location.clone(), initial_state: Some(state) });
    }
    let wild = PlayerFrame { flags: FrameFlags::from_bits_retain(0xff01), ..frame(f32::INFINITY) };
    let flags = PlayerStateFlags { flags: StateFlags::from_bits_retain(0xffff) };
    rig.send(sender, wild);
    rig.send(sender, flags);
    let moved = PlayerMapChangedNotification {
        player_id: sender,
        location,
        graphics_info: None,
        initial_state: Some(state),
    };
    assert_eq!(rig.take(viewer), [moved.into(), relayed(sender, wild), relayed(sender, flags)]);
}

#[test]
fn an_emote_of_an_unknown_category_is_dropped() {
    let mut rig = Rig::new();
    let [sender, viewer] = rig.together();
    rig.send(sender, emote(3, "x"));
    assert_eq!([rig.take(sender), rig.take(viewer)], [[], []]);
}

#[test]
fn emotes_are_capped_and_the_sender_is_told() {
    let mut rig = Rig::new();
    let [sender, viewer] = rig.together();
    for extra in [0, 1] {
        rig.send(sender, emote(0, &"x".repeat(499 + extra)));
        rig.send(sender, SendEmoteText { text: "x".repeat(504 + extra) });
    }
    assert_eq!(rig.take_ids(viewer), [19, 21]);
    assert_eq!(
        rig.told(sender),
        ["That emote is too big to send.", "That is too long to send: the limit is 504 bytes."]
    );
}

#[test]
fn settings_turn_off_frames_and_emotes_separately() {
    let mut rig = Rig::new();
    let [sender, viewer] = rig.together();
    for (frames, emotes, expected) in
        [(false, true, &[7, 19, 21][..]), (true, false, &[5, 7]), (true, true, &[5, 7, 19, 21])]
    {
        rig.send(viewer, PlayerSettings { frames, emotes });
        do_everything(&mut rig, sender);
        assert_eq!(rig.take_ids(viewer), expected);
    }
}
