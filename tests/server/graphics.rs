use miaonet::protocol::*;

use crate::sim::*;

fn dyed(rgb: u32) -> Option<PlayerGraphicsInfo> {
    Some(PlayerGraphicsInfo { dash1_hair_info: HairInfo::new(4, rgb), ..Default::default() })
}

/// The graphics that came with each state that `viewer` was sent.
fn graphics(rig: &Rig, viewer: PlayerId) -> Vec<Option<PlayerGraphicsInfo>> {
    let of = |packet| match packet {
        ToClient::PlayerMapChangedNotification(change) => {
            change.initial_state.map(|_| change.graphics_info)
        }
        ToClient::PlayerMapChangedResponse(response) => {
            Some(response.players.first()?.graphics_info)
        }
        _ => None,
    };
    rig.take(viewer).into_iter().filter_map(of).collect()
}

#[test]
fn an_extended_viewer_gets_graphics_once_and_a_stock_viewer_with_every_state() {
    let mut rig = Rig::new();
    let (extended, stock) = (rig.extended("a"), rig.stock("b"));
    let [player] = rig.together();
    rig.send(player, dye(1));
    for (viewer, again) in [(extended, None), (stock, dyed(1))] {
        rig.enter(viewer, "a/b", "");
        rig.enter(player, "a/b", "2");
        rig.enter(viewer, "a/b", "");
        assert_eq!(graphics(&rig, viewer), [dyed(1), again, again]);
    }
}

#[test]
fn a_change_goes_at_once_to_extended_viewers_and_makes_other_caches_stale() {
    let mut rig = Rig::new();
    let stock = rig.stock("a");
    let [player, watching, away] = rig.together();
    rig.send(player, dye(1));
    rig.enter(stock, "a/b", "");
    rig.enter(away, "", "");
    rig.clear();
    rig.send(player, dye(2));
    assert_eq!(rig.take(watching), [relayed(player, dye(2))]);
    assert_eq!([rig.take(stock), rig.take(away), rig.take(player)], [[], [], []]);

    rig.enter(away, "a/b", "");
    rig.enter(player, "a/b", "2");
    assert_eq!([graphics(&rig, away), graphics(&rig, watching)], [vec![dyed(2), None], vec![None]]);
}

#[test]
fn a_channel_move_empties_others_caches_of_the_mover() {
    let mut rig = Rig::new();
    let [player, viewer] = rig.together();
    rig.send(player, dye(1));
    for channel_id in [1, 0] {
        rig.send(player, PlayerChannelMove { channel_id });
    }
    assert_eq!(graphics(&rig, viewer), [dyed(1)]);
}

#[test]
fn updates_add_up_and_a_sprite_mode_changes_the_state() {
    let mut rig = Rig::new();
    let [id] = rig.together();
    let (feather, mode) = (HairInfo::new(9, 9), PlayerSpriteMode::Badeline);
    rig.send(id, dye(1));
    rig.send(
        id,
        PlayerGraphicsUpdate {
            feather_hair_info: Some(feather),
            sprite_mode: Some(mode),
            ..Default::default()
        },
    );
    let player = rig.server.player(id).unwrap();
    assert_eq!(
        player.graphics,
        dyed(1).map(|hair| PlayerGraphicsInfo { feather_hair_info: feather, ..hair })
    );
    assert_eq!(player.state.unwrap().player_sprite_mode, mode);
}
