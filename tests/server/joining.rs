use std::time::Duration;

use miaonet::protocol::*;
use miaonet::server::{Denial, Outlet, Rate, Server};
use miaonet_runtime::Encoded;

use crate::sim::*;

#[test]
fn a_newcomer_gets_the_roster_and_the_others_hear_of_them() {
    let mut rig = Rig::new();
    let [first] = rig.together();
    rig.send(first, PlayerChannelMove { channel_id: 1 });
    rig.clear();
    let second = rig.stock("Theo");
    assert_eq!([first, second], [2, 3]);

    let me = PlayerInfo { id: second, name: "Theo".into() };
    let listed = InitialPlayer {
        graphics_info: None,
        state: None,
        channel_id: 1,
        player_info: PlayerInfo { id: first, name: "p0".into() },
        location: at("a/b", "1"),
    };
    let channels = rig.server.channels().to_vec();
    assert_eq!(channels[1], ChannelInfo { id: 1, name: "race".into() });
    let initial = ClientInitial { self_player_info: me.clone(), channels, players: vec![listed] };
    assert_eq!(rig.take(second), [initial.into()]);
    assert_eq!(rig.take(first), [PlayerJoined { channel_id: 0, player_info: me }.into()]);
}

#[test]
fn only_the_exact_net_mod_enables_the_extensions() {
    let mut rig = Rig::new();
    let extended = rig.extended("a");
    assert_eq!(rig.take_ids(extended), [1, 29]);
    let mut hello = extended_hello("b");
    hello.net_mods[0].version.major = 2;
    let other = rig.try_join(hello, LOOPBACK).unwrap();
    assert_eq!(rig.take_ids(other), [1]);
}

#[test]
fn a_wrong_version_is_denied_in_the_reference_servers_words() {
    let hello = HandshakeData {
        version: Version { major: 0, minor: 1, build: 1 },
        ..HandshakeData::new("a")
    };
    assert_eq!(
        Rig::new().try_join(hello, LOOPBACK).unwrap_err().to_string(),
        "Required version 0.1.0."
    );
}

#[test]
fn bad_names_are_denied_and_names_may_repeat() {
    let mut rig = Rig::new();
    let cases = [
        ("", Denial::EmptyName),
        (" \u{3000}", Denial::EmptyName),
        (&"喵".repeat(22), Denial::LongName(64)),
        ("a\nb", Denial::ControlInName),
        ("\u{9b}2J", Denial::ControlInName),
        ("a\u{202e}b", Denial::ControlInName),
    ];
    for (name, denial) in cases {
        assert_eq!(rig.try_join(HandshakeData::new(name), LOOPBACK), Err(denial));
    }
    assert_ne!(rig.stock(&"n".repeat(64)), rig.stock(&"n".repeat(64)));
}

#[test]
fn a_full_server_denies_and_counts_those_still_joining() {
    let mut rig = Rig::with(|config| config.limits.players = 2);
    let first = rig.stock("a");
    let held = rig.server.admit(HandshakeData::new("b"), LOOPBACK, rig.now).unwrap();
    assert_eq!(rig.try_join(HandshakeData::new("c"), LOOPBACK), Err(Denial::Full));
    rig.server.join(held, Wire::default(), rig.now);
    rig.server.disconnect(first, None);
    assert_eq!(rig.stock("c"), 4, "IDs are not reused");
}

#[test]
fn an_address_that_keeps_joining_is_denied_for_a_while_but_loopback_never() {
    let mut rig = Rig::with(|config| config.rates.joins_per_address = Rate::new(1, 1));
    let join = |rig: &mut Rig, from: &str| {
        rig.try_join(HandshakeData::new("a"), from.parse().unwrap()).err()
    };
    for (first, again) in [("192.0.2.1", "::ffff:192.0.2.1"), ("2001:db8::1", "2001:db8::2")] {
        assert_eq!([join(&mut rig, first), join(&mut rig, again)], [None, Some(Denial::TooOften)]);
    }
    assert_eq!(
        [join(&mut rig, "::1"), join(&mut rig, "::1"), join(&mut rig, "192.0.2.2")],
        [None; 3]
    );
    rig.now += Duration::from_secs(1);
    assert_eq!(join(&mut rig, "192.0.2.1"), None);
}

#[test]
fn a_long_roster_continues_as_joins_and_moves() {
    let mut rig = Rig::new();
    let (playing, idle) = (rig.stock("a"), rig.stock("b"));
    let (late_playing, _late_idle) = (rig.stock("c"), rig.stock("d"));
    for id in [playing, late_playing] {
        rig.enter(id, &"/".repeat(255), "1");
    }
    let newcomer = rig.extended("e");
    let packets = rig.take(newcomer);
    let ToClient::ClientInitial(initial) = &packets[0] else { panic!() };
    assert_eq!(
        initial.players.iter().map(|p| p.player_info.id).collect::<Vec<_>>(),
        [playing, idle]
    );
    assert_eq!(packets.iter().map(ToClient::id).collect::<Vec<_>>(), [1, 29, 2, 9, 2]);
}

/// Counts bytes, for a server too big to model every client of.
#[derive(Clone, Default)]
struct Meter(std::rc::Rc<std::cell::Cell<usize>>);

impl Outlet for Meter {
    fn send(&self, packet: &Encoded<ToClient>) -> bool {
        self.0.update(|bytes| bytes + packet.as_bytes().len());
        true
    }

    fn close_with(self, _: &[ToClient]) {}
}

#[test]
fn the_least_backlog_allowed_holds_the_biggest_roster() {
    let mut config = miaonet::server::Config::default();
    config.limits.players = 300;
    let (mut server, now) = (Server::new(config.clone()).unwrap(), std::time::Instant::now());
    let mut last = Meter::default();
    for _ in 0..config.limits.players {
        last = Meter::default();
        let admitted = server.admit(extended_hello(&"n".repeat(64)), LOOPBACK, now).unwrap();
        let id = server.join(admitted, last.clone(), now);
        let location = at(&"/".repeat(255), &"r".repeat(128));
        server.receive(id, dye(1).into(), now);
        server.receive(
            id,
            PlayerMapChanged { location, initial_state: Some(PlayerState::default()) }.into(),
            now,
        );
    }
    config.limits.backlog_bytes = Some(last.0.get());
    assert!(config.check().unwrap_err().to_string().contains("must hold a full roster"));
    config.limits.backlog_bytes = Some(last.0.get() * 21 / 20);
    assert_eq!(config.check(), Ok(()));
}
