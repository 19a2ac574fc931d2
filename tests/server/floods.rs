use std::time::Duration;

use miaonet::protocol::*;
use miaonet::server::Rate;

use crate::sim::*;

fn chat() -> ToServer {
    SendChatMessage { content: "a".into() }.into()
}

#[test]
fn a_burst_is_slowed_told_once_and_delivered_whole() {
    let mut rig = Rig::new();
    let [talker, other] = rig.together();
    let pauses: Vec<_> = (0..40)
        .map(|_| {
            let pause = rig.paused_by(talker, chat());
            rig.now += pause;
            pause.as_millis()
        })
        .collect();
    assert_eq!(pauses, [&[0; 30][..], &[200; 10]].concat());
    assert_eq!((rig.take(other).len(), rig.take(talker).len()), (40, 41));
    assert_eq!(rig.paused_by(other, chat()), Duration::ZERO);
}

#[test]
fn only_one_who_keeps_on_is_kicked() {
    for packet in [chat(), room("2").into(), emote(0, "a").into()] {
        let mut rig = Rig::new();
        let [flooder, other] = rig.together();
        let start = rig.now;
        for _ in 0..1000 {
            let pause = rig.paused_by(flooder, packet.clone());
            rig.now += pause;
        }
        assert_eq!([rig.kicked(flooder), rig.kicked(other)], [Some(KickReason::Flooding), None]);
        assert_eq!((rig.now - start).as_secs_f32().round(), 10.0);
    }
}

#[test]
fn bursts_with_rests_between_are_forgiven() {
    let mut rig = Rig::new();
    let [talker] = rig.together();
    for turn in 0..1000 {
        let pause = rig.paused_by(talker, chat());
        rig.now += pause + Duration::from_secs(if turn % 50 == 49 { 10 } else { 0 });
    }
    assert_eq!(rig.kicked(talker), None);
}

#[test]
fn surplus_frames_are_no_offence_and_cost_viewers_nothing() {
    let mut rig = Rig::with(|config| config.times.flood_patience = Duration::ZERO);
    let [runner, viewer] = rig.together();
    let start = rig.now;
    for x in 0..42_000 {
        let pause =
            rig.paused_by(runner, if x % 2 == 0 { frame(x as f32) } else { dash(x as f32, 1) });
        rig.now += pause;
    }
    assert_eq!((rig.now - start).as_secs(), 2, "reading is held to 20,000 packets a second");
    assert_eq!(rig.take(runner), []);
    assert_eq!(rig.take(viewer).len(), 2 * 1200 + 2 * (240 + 120) - 1);
    assert_eq!(rig.server.player(runner).unwrap().state.unwrap().position.x, 41_999.0);
}

#[test]
fn the_events_of_surplus_frames_go_with_the_next_that_is_relayed() {
    let mut rig = Rig::with(|config| config.rates.frame_events = Rate::new(1, 1));
    let [runner, viewer] = rig.together();
    let end = PlayerFrame { flags: FrameFlags::END_DASH, ..frame(3.0) };
    for packet in [dash(1.0, 1), dash(2.0, 0), end, frame(4.0), frame(5.0)] {
        rig.send(runner, packet);
    }
    let merged = PlayerFrame {
        flags: FrameFlags::END_DASH | FrameFlags::DASHES_CHANGE,
        dashes: Some(0),
        ..frame(4.0)
    };
    assert_eq!(
        rig.take(viewer),
        [dash(1.0, 1), merged, frame(5.0)].map(|packet| relayed(runner, packet))
    );
}
