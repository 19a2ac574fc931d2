use std::io::ErrorKind;

use metrics_exporter_prometheus::PrometheusBuilder;
use miaonet::protocol::*;
use miaonet::server::Denial;
use miaonet::server::console::{self, Outcome};
use miaonet_runtime::Error;
use miaonet_schema::prelude::*;

use crate::sim::*;

#[test]
fn a_kick_is_a_line_then_the_reason_if_extended_then_the_close() {
    let mut rig = Rig::new();
    let (stock, extended) = (rig.stock("a"), rig.extended("b"));
    rig.clear();
    rig.server.kick(extended, KickReason::Manually, "Bye.");
    let kick = GotKicked { reason: KickReason::Manually, message: "Bye.".into() };
    let line = ChatMessage {
        r#type: ChatMessageType::Server,
        source_player: None,
        content: "Bye.".into(),
    };
    assert_eq!(rig.take(extended), [line.into(), kick.into()]);
    assert_eq!(rig.take(stock), [PlayerLeft { player_id: extended }.into()]);

    rig.server.kick(stock, KickReason::Manually, &"喵".repeat(999));
    assert_eq!(rig.told(stock), ["喵".repeat(168)]);
    assert!(rig.wires.values().all(|wire| wire.0.borrow().closed));
}

#[test]
fn rubbish_and_packets_in_the_wrong_direction_are_invalid_packets() {
    let mut rig = Rig::new();
    for bytes in
        [vec![0, 0, 99, 0], MiaoPacket::from(PlayerLeft { player_id: 2 }).to_bytes().unwrap()]
    {
        let id = rig.extended("a");
        rig.server.disconnect(id, Some(&Error::Malformed(ToServer::decode(&bytes).unwrap_err())));
        assert_eq!(rig.kicked(id), Some(KickReason::InvalidPacket));
    }
}

#[test]
fn an_extension_from_a_client_that_did_not_opt_in_is_a_kick() {
    let request = CommandRequest { request_id: 1, command: "who".into(), args: vec![] };
    for packet in [ToServer::from(dye(1)), request.into(), PlayerSettings::default().into()] {
        let mut rig = Rig::new();
        let id = rig.stock("a");
        rig.clear();
        rig.send(id, packet);
        assert!(rig.told(id)[0].contains("extensions") && rig.server.player(id).is_none());
    }
}

#[test]
fn a_player_who_has_gone_can_cause_nothing() {
    let mut rig = Rig::new();
    let [gone, other] = rig.together();
    rig.server.disconnect(gone, None);
    rig.send(gone, frame(1.0));
    rig.server.disconnect(gone, Some(&Error::Closed));
    rig.server.kick(gone, KickReason::Manually, "Again.");
    assert_eq!([rig.take_ids(gone), rig.take_ids(other)], [vec![], vec![3]]);
}

#[test]
fn departures_and_kicks_are_counted_by_reason() {
    let recorder = PrometheusBuilder::new().build_recorder();
    metrics::with_local_recorder(&recorder, || {
        let mut rig = Rig::new();
        let [closes, silent, resets, cut, slow, _stays] = rig.together();
        rig.send(closes, frame(1.0));
        rig.server.disconnect(closes, None);
        rig.server.disconnect(silent, Some(&Error::Io(ErrorKind::TimedOut.into())));
        rig.server.disconnect(resets, Some(&Error::Io(ErrorKind::ConnectionReset.into())));
        rig.server.disconnect(cut, Some(&Error::Truncated { received: 1 }));
        rig.server.disconnect(slow, Some(&Error::Overflow { limit: 1 }));
    });
    let text = recorder.handle().render();
    for line in [
        r#"miaonet_leaves_total{reason="Manually"} 1"#,
        r#"miaonet_leaves_total{reason="Inactive"} 1"#,
        r#"miaonet_leaves_total{reason="Interrupted"} 2"#,
        r#"miaonet_kicks_total{reason="TooSlow"} 1"#,
        "miaonet_frames_relayed_total 5",
        "miaonet_joins_total 6",
        "miaonet_players 1",
    ] {
        assert!(text.lines().any(|shown| shown == line), "{line} is not in {text}");
    }
}

#[test]
fn closing_says_goodbye_to_all_even_one_who_is_still_joining() {
    let mut rig = Rig::new();
    let [a, b] = rig.together();
    let late = rig.server.admit(HandshakeData::new("c"), LOOPBACK, rig.now).unwrap();
    rig.server.close();
    for id in [a, b] {
        assert_eq!(rig.kicked(id), Some(KickReason::ServerClosing));
        assert_eq!(rig.take_ids(id), [15, 23]);
    }
    let wire = Wire::default();
    rig.server.join(late, wire.clone(), rig.now);
    assert!(wire.0.borrow().closed && wire.0.borrow().unread.len() == 2);
    assert_eq!(rig.try_join(HandshakeData::new("d"), LOOPBACK), Err(Denial::Closing));
}

#[test]
fn the_console_lists_says_kicks_and_stops() {
    let mut rig = Rig::new();
    let (lady, theo) = (rig.extended("Old Lady"), rig.stock("Theo"));
    rig.enter(theo, "a/\u{1b}[2J", "1\n9 online");
    rig.clear();
    let mut typed = |line| match console::run(&mut rig.server, line) {
        Outcome::Print(lines) => lines,
        Outcome::Stop => vec!["stopped".into()],
    };
    let who = [
        "2 online",
        "Old Lady (2) in main, in the menus",
        r"Theo (3) in main, at a/\u{1b}[2J, room 1\n9 online",
    ];
    assert_eq!(typed("WHO"), who);
    assert_eq!(typed("kick Badeline"), ["There is no player named Badeline."]);
    assert_eq!(typed(r#"kick "Old Lady" too much laughing"#), ["Kicked player 2."]);
    assert!(typed("say Back in five.").is_empty() && typed("  ").is_empty());
    assert_eq!([typed("kick").len(), typed("stop it").len()], [4, 4]);
    assert_eq!(typed("stop"), ["stopped"]);

    let kick = GotKicked {
        reason: KickReason::Manually,
        message: "You were kicked by the operator: too much laughing".into(),
    };
    assert_eq!(rig.take(lady)[1], kick.into());
    assert!(
        matches!(&rig.take(theo)[1], ToClient::ChatMessage(line) if line.content == "Back in five.")
    );
}
