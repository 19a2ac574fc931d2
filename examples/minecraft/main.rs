//! A Minecraft 1.20.1 server that answers the server list, logs anyone in, and says goodbye. On the
//! way it switches on encryption and then compression, in mid-stream.
//!
//! `cargo run --example minecraft -- 127.0.0.1:25565`
//!
//! It checks no account, so it is for clients in offline mode.

pub(crate) mod protocol;

use std::sync::Arc;
use std::time::Duration;

use aes::Aes128;
use aes::cipher::KeyIvInit;
use anyhow::{Context, Result, bail, ensure};
use md5::{Digest, Md5};
use miaonet_runtime::{Acceptor, Connection, Incoming, Layer, listen};
use rsa::pkcs8::EncodePublicKey;
use rsa::{Generate, PrivateKey};
use serde_json::json;
use tokio::net::{TcpListener, TcpStream};

use protocol::*;

const THRESHOLD: usize = 256;
const PATIENCE: Duration = Duration::from_secs(1);
/// What the game's own server uses.
const KEY_BITS: usize = 1024;

/// AES-128 in CFB8 mode, whose key is also its first block: one layer to decrypt, one to encrypt.
pub(crate) fn ciphers(secret: &[u8]) -> Result<(Layer, Layer)> {
    let mut decryptor = cfb8::Decryptor::<Aes128>::new_from_slices(secret, secret)?;
    let mut encryptor = cfb8::Encryptor::<Aes128>::new_from_slices(secret, secret)?;
    Ok((
        Layer::cipher(move |bytes| decryptor.decrypt(bytes)),
        Layer::cipher(move |bytes| encryptor.encrypt(bytes)),
    ))
}

async fn answer_status(mut client: Connection<StatusToServer, StatusToClient>) -> Result<()> {
    let status = json!({
        "version": { "name": "1.20.1", "protocol": VERSION },
        "players": { "max": 20, "online": 0 },
        "description": { "text": "A miaonet example" },
    });
    while let Some(packet) = client.recv().await? {
        match packet {
            StatusToServer::Request => {
                client.send(&StatusToClient::Response { json: status.to_string() }).await?;
            }
            StatusToServer::Ping { time } => {
                client.send(&StatusToClient::Pong { time }).await?;
                break;
            }
        }
    }
    Ok(())
}

type Login = Connection<LoginToServer, LoginToClient>;

async fn start_encryption(client: &mut Login, key: &PrivateKey) -> Result<()> {
    let expected = <[u8; 4]>::generate().to_vec();
    let public_key = key.to_public_key().to_public_key_der()?.into_vec();
    let (server_id, token) = (String::new(), expected.clone());
    client.send(&LoginToClient::EncryptionRequest { server_id, public_key, token }).await?;

    let Some(LoginToServer::EncryptionResponse { secret, token }) = client.recv().await? else {
        bail!("no answer to the encryption request");
    };
    ensure!(key.pkcs1v15_decrypt(&token)? == expected, "the token came back changed");
    let (incoming, outgoing) = ciphers(&key.pkcs1v15_decrypt(&secret)?)?;
    client.set_layers(incoming, outgoing);
    Ok(())
}

async fn log_in(mut client: Login, version: i32, key: &PrivateKey) -> Result<()> {
    if version != VERSION {
        let json = json!({ "text": "This server speaks Minecraft 1.20.1" }).to_string();
        client.feed(&LoginToClient::Refused { json }).await?;
        return Ok(client.close(PATIENCE).await?);
    }
    let Some(LoginToServer::Start { name, .. }) = client.recv().await? else {
        bail!("no name to log in with");
    };
    start_encryption(&mut client, key).await?;

    // This packet is the last with a plain frame, though it has not been written yet.
    client.feed(&LoginToClient::SetCompression { threshold: THRESHOLD }).await?;
    client.set_layers(Layer::zlib(THRESHOLD), Layer::zlib(THRESHOLD));

    let digest = Md5::digest(format!("OfflinePlayer:{name}"));
    let uuid = uuid::Builder::from_md5_bytes(digest.into()).into_uuid();
    client.send(&LoginToClient::Success { uuid, name: name.clone(), properties: vec![] }).await?;
    println!("{name:?} logged in"); // `Debug` escapes control characters

    let mut client = client.switch::<PlayToServer, PlayToClient>();
    let text = format!(
        "Welcome, {name}! You are logged in, but this server has no world to show you. It is an \
         example of miaonet, a toolkit for binary protocols. Everything since your key arrived has \
         been encrypted, and this message is long enough to have been compressed as well. Goodbye!"
    );
    client.send(&PlayToClient::Disconnect { json: json!({ "text": text }).to_string() }).await?;

    // Some clients report the end of the stream before they have inflated its last packet.
    let leaving = async { while let Ok(Some(_)) = client.recv().await {} };
    let _ = tokio::time::timeout(PATIENCE, leaving).await;
    Ok(client.close(PATIENCE).await?)
}

async fn converse(stream: TcpStream, key: &PrivateKey) -> Result<()> {
    let mut client: Connection<Opening, ()> = Connection::new(stream);
    match client.recv().await? {
        None => Ok(()),
        Some(Opening::Handshake { intent: Intent::Status, .. }) => {
            answer_status(client.switch()).await
        }
        Some(Opening::Handshake { intent: Intent::Login, version, .. }) => {
            log_in(client.switch(), version, key).await
        }
    }
}

async fn session(incoming: Incoming, key: Arc<PrivateKey>) -> Result<(), miaonet_runtime::Error> {
    // Nobody stays to play, so all of a visit is under the handshake's deadline.
    let visit = incoming.handshake(async |stream| Ok(converse(stream, &key).await)).await?;
    if let Err(error) = visit {
        eprintln!("dropping a client: {error}");
    }
    Ok(())
}

pub(crate) async fn serve(listener: TcpListener, shutdown: impl Future) -> Result<()> {
    let key = Arc::new(PrivateKey::new(&mut getrandom::SysRng, KEY_BITS)?);
    println!("listening on {}", listener.local_addr()?);
    Acceptor::new(listener).run(shutdown, |incoming| session(incoming, Arc::clone(&key))).await;
    Ok(())
}

#[tokio::main]
async fn main() -> Result<()> {
    let address = std::env::args().nth(1).unwrap_or_else(|| "127.0.0.1:25565".into());
    let listener = listen(address.parse().context("usage: minecraft [IP:PORT]")?)?;
    serve(listener, tokio::signal::ctrl_c()).await
}
