//! Minecraft's states, in which a field of the handshake picks between status and login.

use miaonet_schema::Encode;
use miaonet_tools::{Options, Output, Protocol, Side, Tools, Trigger};
use serde_json::Value;
use uuid::Uuid;

use self::packets::*;
use crate::pcap::{Sender, pcap};

#[path = "../protocols/minecraft.rs"]
mod packets;

fn minecraft() -> Tools {
    let asks_for = |state| Trigger::packet("Handshake").when("next_state", state as i128);
    let protocol = Protocol::new("minecraft")
        .tcp_port(25565)
        .state("handshaking")
        .to_server::<HandshakingToServer>()
        .after(asks_for(NextState::Status), "status")
        .after(asks_for(NextState::Login), "login")
        .state("status")
        .to_server::<StatusToServer>()
        .to_client::<StatusToClient>()
        .state("login")
        .to_server::<LoginToServer>()
        .to_client::<LoginToClient>()
        .after("LoginSuccess", "play")
        .state("play")
        .to_server::<PlayToServer>()
        .to_client::<PlayToClient>();
    protocol.tools().unwrap()
}

fn bytes(packet: impl Encode) -> Vec<u8> {
    packet.to_bytes().unwrap()
}

fn handshake(next_state: NextState) -> Vec<u8> {
    let server_host = "localhost".into();
    bytes(HandshakingToServer::Handshake {
        protocol_version: 763,
        server_host,
        server_port: 25565,
        next_state,
    })
}

fn names(json: &[u8]) -> Vec<String> {
    let lines = serde_json::Deserializer::from_slice(json).into_iter::<Value>();
    lines.map(|line| line.unwrap()["packet"].as_str().unwrap().into()).collect()
}

#[test]
fn a_ping_and_a_login_at_once_each_follow_their_own_states() {
    let [mut pinger, mut pinged] = Sender::pair("10.0.0.1:50000", "10.0.0.2:25565", 1);
    let [mut player, mut server] = Sender::pair("10.0.0.1:50001", "10.0.0.2:25565", 2);
    let [_, mut midway] = Sender::pair("10.0.0.1:50002", "10.0.0.2:25565", 3);
    let start = LoginToServer::LoginStart { username: "a".into(), uuid: None };
    let success =
        LoginToClient::LoginSuccess { uuid: Uuid::nil(), username: "a".into(), properties: vec![] };
    let opening = [pinger.syn(), pinged.syn(), player.syn(), server.syn()];
    let packets = [
        pinger.send(&[handshake(NextState::Status), bytes(StatusToServer::StatusRequest)].concat()),
        player.send(&[handshake(NextState::Login), bytes(start)].concat()),
        pinged.send(&bytes(StatusToClient::StatusResponse { json: "{}".into() })),
        server.send(&[bytes(success), bytes(PlayToClient::KeepAlive { id: 1 })].concat()),
        player.send(&bytes(PlayToServer::SetPlayerPosition {
            x: 0.0,
            y: 64.0,
            z: 0.0,
            on_ground: true,
        })),
        pinger.send(&bytes(StatusToServer::PingRequest { time: 5 })),
        midway.send(&bytes(PlayToClient::RemoveEntities { entity_ids: vec![1] })),
    ];
    for file in [pcap(&[&opening[..], &packets].concat()), pcap(&packets)] {
        let mut json = Vec::new();
        minecraft()
            .decode_capture(&Options::default(), Output::Json, &file[..], &mut json, |_| {})
            .unwrap();
        assert_eq!(
            names(&json).join(" "),
            "Handshake StatusRequest Handshake LoginStart StatusResponse LoginSuccess KeepAlive \
             SetPlayerPosition PingRequest RemoveEntities"
        );
    }
}

#[test]
fn one_side_alone_is_read_from_any_state() {
    let decode = |options: &Options, hex: &str| {
        let mut json = Vec::new();
        let input = miaonet_tools::Input::Hex;
        let outcome = minecraft().decode(options, input, Output::Json, hex.as_bytes(), &mut json);
        outcome.map(|()| names(&json).join(" ")).unwrap_or_else(|error| error.to_string())
    };
    let mut options = Options::default();
    assert!(decode(&options, "").ends_with("pass `--from client` or `--from server`"));
    (options.from, options.state) = (Some(Side::Client), Some("Status".into()));
    assert_eq!(decode(&options, "0100"), "StatusRequest");
    (options.from, options.state) = (Some(Side::Server), Some("handshaking".into()));
    assert_eq!(decode(&options, "0100"), "a server sends nothing in the state handshaking");
    (options.handshake, options.state) = (Some(Side::Client), None);
    let hex = hex::encode(handshake(NextState::Status)) + "0100";
    assert_eq!(decode(&options, &hex), "Handshake StatusRequest");
}
