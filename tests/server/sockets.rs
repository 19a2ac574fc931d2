//! Whole conversations on loopback.

use std::future::pending;
use std::net::SocketAddr;
use std::time::Duration;

use miaonet::client::{Client, Error, Event, Violation};
use miaonet::protocol::*;
use miaonet::server::{Config, Host, Rate};
use miaonet::{Command, Target};
use miaonet_runtime::Connection;
use miaonet_schema::prelude::*;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};

use crate::sim::*;

fn listen() -> (TcpListener, SocketAddr) {
    let listener = miaonet_runtime::listen((LOOPBACK, 0).into()).unwrap();
    let address = listener.local_addr().unwrap();
    (listener, address)
}

fn serve(change: impl FnOnce(&mut Config)) -> (Host, SocketAddr) {
    let mut config = Config { channels: vec!["main".into(), "race".into()], ..Config::default() };
    change(&mut config);
    let (host, (listener, address)) = (Host::new(config).unwrap(), listen());
    tokio::spawn(host.clone().serve(listener, pending()));
    (host, address)
}

/// A server without the extensions, which sends these packets to one client and then reads.
pub fn scripted(packets: Vec<ToClient>) -> SocketAddr {
    let (listener, address) = listen();
    tokio::spawn(async move {
        let (mut stream, _) = listener.accept().await.unwrap();
        let mut bytes = vec![1, 0, 0];
        packets.iter().for_each(|packet| packet.encode(&mut bytes).unwrap());
        stream.write_all(&bytes).await.unwrap();
        stream.read_to_end(&mut bytes).await
    });
    address
}

/// Connects, and sends a handshake with `more` right behind it.
pub async fn raw(
    address: SocketAddr,
    data: HandshakeData,
    more: &[u8],
) -> std::io::Result<TcpStream> {
    let mut stream = TcpStream::connect(address).await?;
    stream.write_all(&[&ClientHello { data }.to_bytes().unwrap(), more].concat()).await?;
    Ok(stream)
}

async fn read_to_close(stream: TcpStream) -> Vec<ToClient> {
    let mut connection = Connection::<HandshakeAck, ClientHello>::new(stream);
    assert_eq!(connection.recv().await.unwrap(), Some(HandshakeAck { denied_reason: None }));
    let (mut connection, mut packets) = (connection.switch::<ToClient, ToServer>(), Vec::new());
    while let Some(packet) = connection.recv().await.unwrap() {
        packets.push(packet);
    }
    packets
}

pub async fn next(client: &mut Client) -> Event {
    client.next_event().await.unwrap().unwrap()
}

#[tokio::test]
async fn two_players_meet_play_talk_and_part() {
    let (_, address) = serve(|_| {});
    let mut madeline = Client::connect(address, "Madeline").await.unwrap();
    madeline.send(dye(1)).unwrap();
    madeline.move_to(at("a/b", "1")).unwrap();
    assert_eq!(next(&mut madeline).await, Event::Met(vec![]));

    let mut theo = Client::connect(address, "Theo").await.unwrap();
    theo.move_to(at("a/b", "2")).unwrap();
    theo.send(dash(5.0, 2)).unwrap();
    theo.say("hi").unwrap();
    assert_eq!(next(&mut theo).await, Event::Met(vec![2]));
    assert_eq!(theo.roster().seen().next().unwrap().graphics, madeline.roster().me().graphics);
    let hi =
        ChatMessage { r#type: ChatMessageType::Chat, source_player: Some(3), content: "hi".into() };
    for event in
        [Event::Joined(3), Event::MapChanged(3), Event::Frame(3, dash(5.0, 2)), Event::Chat(hi)]
    {
        assert_eq!(next(&mut madeline).await, event);
    }

    let join = |name: &str| madeline.command(Command::Join(Target::Name(name.into())));
    assert_eq!(
        join("nowhere").await.unwrap_err().to_string(),
        "There is no channel named nowhere."
    );
    assert_eq!(join("race").await.unwrap(), [CommandSegment::Channel(1)]);
    assert_eq!(
        [next(&mut madeline).await, next(&mut madeline).await],
        [Event::ChannelChanged(1), Event::Met(vec![])]
    );
    assert_eq!(madeline.roster().seen().count(), 0);

    theo.say("/msg Madeline bye").unwrap();
    theo.close().await.unwrap();
    assert!(matches!(next(&mut madeline).await, Event::Chat(line) if line.content == "bye"));
    assert!(matches!(next(&mut madeline).await, Event::Left(player) if player.info.name == "Theo"));
}

#[tokio::test]
async fn a_denial_reaches_the_client_with_its_reason() {
    let (_, address) = serve(|config| config.limits.players = 1);
    let _first = Client::connect(address, "a").await.unwrap();
    let second = Client::connect(address, "b").await;
    assert!(matches!(second, Err(Error::Denied(reason)) if reason == "The server is full."));
}

#[tokio::test]
async fn silence_wrong_magic_or_a_broken_handshake_gets_a_close_and_no_ack() {
    let (_, address) = serve(|config| config.times.handshake = Duration::from_millis(50));
    let mut broken = ClientHello { data: HandshakeData::new("a") }.to_bytes().unwrap();
    broken[27] = 0xff;
    for bytes in [&b""[..], b"GET / HTTP/1.1\r\n\r\n", &broken] {
        let mut stream = TcpStream::connect(address).await.unwrap();
        stream.write_all(bytes).await.unwrap();
        assert_eq!(stream.read(&mut [0]).await.unwrap_or(0), 0);
    }
}

#[tokio::test]
async fn past_the_pending_handshakes_a_client_waits_and_loopback_has_no_limit_per_address() {
    let (_, address) = serve(|config| {
        (config.limits.pending_handshakes, config.limits.connections_per_address) = (1, 1);
        config.times.handshake = Duration::from_millis(300);
    });
    let silent = TcpStream::connect(address).await.unwrap().into_std().unwrap();
    let _first = Client::connect(address, "a").await.unwrap();
    assert_eq!(silent.peek(&mut [0]).unwrap(), 0, "the silent one has made way");
    Client::connect(address, "b").await.unwrap();
}

#[tokio::test]
async fn a_reader_that_stalls_is_kicked_and_its_neighbour_is_not() {
    let (_, address) = serve(|config| {
        config.limits.players = 2;
        config.rates.chat = Rate::new(1, 1_000_000);
    });
    let mut talker = Client::connect(address, "a").await.unwrap();
    let _stalled = raw(address, HandshakeData::new("b"), &[]).await.unwrap();
    assert_eq!(next(&mut talker).await, Event::Joined(3));
    for _ in 0..1000 {
        (0..50).for_each(|_| talker.say("x".repeat(500)).unwrap());
        for _ in 0..50 {
            if let Event::Left(_) = next(&mut talker).await {
                return;
            }
        }
    }
    panic!("25 MB were queued for a client that reads nothing");
}

#[tokio::test]
async fn lawful_bursts_are_slowed_for_a_reader_of_500_kb_a_second() {
    let (_, address) = serve(|config| config.limits.players = 17);
    // The system would otherwise read ahead by megabytes.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.set_recv_buffer_size(16 << 10).unwrap();
    let mut bystander =
        Connection::<HandshakeAck, ClientHello>::new(socket.connect(address).await.unwrap());
    bystander.send(&ClientHello { data: extended_hello("a") }).await.unwrap();
    bystander.recv().await.unwrap();
    let mut bystander = bystander.switch::<ToClient, ToServer>();

    let location = at(&"/".repeat(255), &"r".repeat(128));
    let moved =
        ToServer::from(PlayerMapChanged { location, initial_state: Some(PlayerState::default()) });
    let said = ToServer::from(SendChatMessage { content: "x".repeat(504) });
    let burst =
        [moved.to_bytes().unwrap().repeat(199), said.to_bytes().unwrap().repeat(29)].concat();
    for _ in 0..16 {
        let burst = burst.clone();
        tokio::spawn(async move {
            let mut stream = raw(address, HandshakeData::new("b"), &burst).await?;
            tokio::io::copy(&mut stream, &mut tokio::io::sink()).await
        });
    }
    let (mut due, mut relayed) = (tokio::time::Instant::now(), 0);
    while relayed < 16 * (199 + 29) {
        let packet = bystander.recv().await.unwrap().unwrap();
        due += Duration::from_micros(2) * packet.encoded_len().unwrap() as u32;
        match packet {
            ToClient::PlayerMapChangedNotification(_) => relayed += 1,
            ToClient::ChatMessage(line) if line.source_player.is_some() => relayed += 1,
            ToClient::ChatMessage(_) | ToClient::PlayerLeft(_) => panic!("{packet:?}"),
            _ => {}
        }
        tokio::time::sleep_until(due).await;
    }
}

#[tokio::test]
async fn a_kick_is_delivered_even_with_input_unread() {
    let (_, address) = serve(|_| {});
    let rubbish = [&[0, 0, 99, 0], &[0xff; 50_000][..]].concat();
    let packets = read_to_close(raw(address, extended_hello("a"), &rubbish).await.unwrap()).await;
    assert_eq!(packets.iter().map(ToClient::id).collect::<Vec<_>>(), [1, 29, 15, 23]);
    assert!(
        matches!(&packets[3], ToClient::GotKicked(kick) if kick.reason == KickReason::InvalidPacket)
    );
}

#[tokio::test]
async fn a_flooder_is_kicked() {
    let (_, address) = serve(|config| config.times.flood_patience = Duration::ZERO);
    let flood =
        ToServer::from(SendChatMessage { content: "a".into() }).to_bytes().unwrap().repeat(5000);
    let packets = read_to_close(raw(address, extended_hello("a"), &flood).await.unwrap()).await;
    assert!(
        matches!(packets.last(), Some(ToClient::GotKicked(kick)) if kick.reason == KickReason::Flooding)
    );
}

#[tokio::test]
async fn stopping_says_goodbye_and_does_not_wait_for_ever() {
    let mut config = Config::default();
    config.times.close = Duration::from_millis(200);
    let ((listener, address), (stop, stopped)) = (listen(), tokio::sync::oneshot::channel());
    let serving =
        tokio::spawn(Host::new(config).unwrap().serve(listener, async { stopped.await.unwrap() }));
    let _never_closes = raw(address, HandshakeData::new("a"), &[]).await.unwrap();
    let mut client = Client::connect(address, "b").await.unwrap();
    stop.send(()).unwrap();
    serving.await.unwrap();
    while !matches!(next(&mut client).await, Event::Kicked(kick) if kick.reason == KickReason::ServerClosing)
    {
    }
    assert_eq!(client.next_event().await.unwrap(), None);
}

#[tokio::test]
async fn two_thousand_players_are_online_and_the_last_learns_of_them_all() {
    rlimit::increase_nofile_limit(u64::MAX).unwrap();
    let (host, address) = serve(|config| {
        (config.times.write_rest, config.times.handshake) =
            (Duration::from_millis(200), Duration::from_secs(60));
    });
    let mut crowd = Vec::new();
    for n in 1..2000 {
        crowd.push(raw(address, HandshakeData::new(format!("p{n}")), &[]).await.unwrap());
    }
    for stream in &mut crowd {
        assert_eq!(stream.read_u16_le().await.unwrap(), 1, "an acceptance is one byte long");
    }
    let last = Client::connect(address, "last").await.unwrap();
    assert_eq!(last.roster().others().len(), 1999);
    assert!(
        host.server()
            .players()
            .all(|truth| last.roster().player(truth.info.id).unwrap().info == truth.info)
    );
}

#[tokio::test]
async fn the_client_works_without_the_extensions_and_keeps_commands_to_itself() {
    let address = scripted(vec![
        crate::client::initial(&[0], &[(3, 0)]).into(),
        PlayerLeft { player_id: 3 }.into(),
    ]);
    let mut client = Client::connect(address, "a").await.unwrap();
    assert!(matches!(next(&mut client).await, Event::Left(_)));
    assert!(matches!(client.command(Command::Who).await, Err(Error::NotExtended)));
    assert!(matches!(client.say("/msg 3 a secret"), Err(Error::NotExtended)));
    client.move_to(at("a/b", "1")).unwrap();
    client.close().await.unwrap();
}

#[tokio::test]
async fn a_server_that_starts_wrongly_is_an_error() {
    let joined = Client::connect(scripted(vec![PlayerLeft { player_id: 3 }.into()]), "a").await;
    assert!(matches!(joined, Err(Error::Violation(Violation::NoInitial))));
}
