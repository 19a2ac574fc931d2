//! The examples of layers and of a noisy line.

use miaonet_runtime::{Connection, Layer, listen};
use rsa::PublicKey;
use rsa::pkcs8::DecodePublicKey;

use crate::minecraft::protocol::*;
use crate::{minecraft, printed_by, serial};

#[test]
fn serial_finds_each_intact_frame_in_the_noise() {
    serial::print_messages(serial::RECORDING).unwrap();
    let expected = [
        "#0 Heartbeat { custom_mode: 5, kind: 2, autopilot: 3, base_mode: 81, status: 4, version: 3 }",
        "#12 Attitude { millis: 300, angles: [0.0, 0.0, 0.0], rates: [0.0, 0.0, 0.0] }",
        "#10 Attitude { millis: 123456, angles: [0.25, -0.5, 3.140625], rates: [0.015625, -0.03125, 1.5] }",
        "skipped 31 bytes",
    ];
    assert_eq!(printed_by("serial"), expected);
}

/// The real client is in `conformance/minecraft`.
#[tokio::test]
async fn minecraft_answers_a_ping_and_logs_in_with_encryption_and_compression() {
    let listener = listen(([127, 0, 0, 1], 0).into()).unwrap();
    let address = listener.local_addr().unwrap();
    tokio::spawn(minecraft::serve(listener, std::future::pending::<()>()));
    let open = async |intent, version| {
        let mut server = Connection::<(), Opening>::connect(address).await.unwrap();
        let (host, port) = ("localhost".into(), address.port());
        server.feed(&Opening::Handshake { version, host, port, intent }).await.unwrap();
        server
    };

    let mut server = open(Intent::Status, -1).await.switch::<StatusToClient, StatusToServer>();
    server.feed(&StatusToServer::Request).await.unwrap();
    server.send(&StatusToServer::Ping { time: 7 }).await.unwrap();
    let Some(StatusToClient::Response { json }) = server.recv().await.unwrap() else { panic!() };
    assert!(json.contains(r#""protocol":763"#), "{json}");
    assert_eq!(server.recv().await.unwrap(), Some(StatusToClient::Pong { time: 7 }));

    let mut server = open(Intent::Login, 47).await.switch::<LoginToClient, ()>();
    server.flush().await.unwrap();
    assert!(matches!(server.recv().await, Ok(Some(LoginToClient::Refused { .. }))));

    let mut server = open(Intent::Login, VERSION).await.switch::<LoginToClient, LoginToServer>();
    server.send(&LoginToServer::Start { name: "Notch".into(), uuid: None }).await.unwrap();
    let Some(LoginToClient::EncryptionRequest { public_key, token, .. }) =
        server.recv().await.unwrap()
    else {
        panic!()
    };
    let key = PublicKey::from_public_key_der(&public_key).unwrap();
    let [secret, token] = [&[9; 16][..], &token].map(|plain| key.pkcs1v15_encrypt(plain).unwrap());
    server.send(&LoginToServer::EncryptionResponse { secret, token }).await.unwrap();
    let (incoming, outgoing) = minecraft::ciphers(&[9; 16]).unwrap();
    server.set_layers(incoming, outgoing);

    let compression = LoginToClient::SetCompression { threshold: 256 };
    assert_eq!(server.recv().await.unwrap(), Some(compression));
    server.set_layers(Layer::zlib(256), Layer::zlib(256));
    let Some(LoginToClient::Success { uuid, .. }) = server.recv().await.unwrap() else { panic!() };
    assert_eq!(uuid.to_string(), "b50ad385-829d-3141-a216-7e7d7539ba7f");

    let mut server = server.switch::<PlayToClient, ()>();
    let Some(PlayToClient::Disconnect { json }) = server.recv().await.unwrap() else { panic!() };
    assert!(json.contains("Notch") && json.len() > 256 + r#"{"text":""}"#.len(), "{json}");
    server.shutdown().await.unwrap();
    assert_eq!(server.recv().await.unwrap(), None);
}
