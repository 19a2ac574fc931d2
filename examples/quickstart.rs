//! Declares a small protocol, sends it across loopback, and prints what arrived.
//!
//! `cargo run --example quickstart`

use miaonet_runtime::{Connection, Error};
use miaonet_schema::prelude::*;
use tokio::net::TcpListener;

/// The protocol's defaults, said once.
#[derive(Format)]
#[format(endian = little, tag = u8, text(len = u8), list(count = u16))]
struct Game;

#[derive(Packet, Debug)]
#[packet(format = Game)]
struct Join {
    #[packet(max = 16)]
    name: String,
}

#[derive(Packet, Debug)]
#[packet(format = Game)]
struct Move {
    position: (f32, f32),
    dashing: bool,
    #[packet(when = dashing)] // on the wire only during a dash
    direction: Option<u8>,
}

#[derive(Packet, Debug)]
#[packet(format = Game)]
struct Welcome {
    players: Vec<String>,
}

/// Gives each packet its ID and its direction. On the wire: a length, the ID, the packet.
#[derive(Packet)]
#[packet(format = Game, registry, frame(len = u16, tag = u8))]
#[packet(to_server = ToServer, to_client = ToClient, derive(Debug))]
enum GamePacket {
    #[packet(to_server, id = 1)]
    Join(Join),
    #[packet(to_server)]
    Move(Move),
    #[packet(to_client)]
    Welcome(Welcome),
}

async fn server(listener: TcpListener) -> Result<(), Error> {
    let (stream, _) = listener.accept().await?;
    let mut client: Connection<ToServer, ToClient> = Connection::new(stream);
    while let Some(packet) = client.recv().await? {
        println!("server got #{} {packet:?}", packet.id());
        if let ToServer::Join(Join { name }) = packet {
            client.send(&Welcome { players: vec!["Theo".into(), name] }).await?;
        }
    }
    Ok(())
}

async fn client(mut server: Connection<ToClient, ToServer>) -> Result<(), Error> {
    server.send(&Join { name: "Madeline".into() }).await?; // a Welcome would not compile here
    if let Some(packet) = server.recv().await? {
        println!("client got #{} {packet:?}", packet.id());
    }
    server.send(&Move { position: (1.5, -2.0), dashing: true, direction: Some(3) }).await
}

#[tokio::main]
pub(crate) async fn main() -> Result<(), Error> {
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let connection = Connection::connect(listener.local_addr()?).await?;
    tokio::try_join!(server(listener), client(connection))?;
    Ok(())
}
