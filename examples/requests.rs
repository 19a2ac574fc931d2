//! Typed requests: two calls at once, answered out of order, while other packets flow.
//!
//! `cargo run --example requests`

use miaonet_runtime::{Caller, Connection, Error, OutboxConfig, Request};
use miaonet_schema::prelude::*;
use tokio::net::TcpListener;

#[derive(Packet)]
#[packet(registry, frame(len = u16), to_server = ToServer, to_client = ToClient, derive(Debug))]
enum Arithmetic {
    #[packet(to_server)]
    Square { id: u32, number: u32 },
    #[packet(to_client)]
    Squared { id: u32, square: u64 },
    #[packet(to_client)]
    Notice(String),
}

struct Square(u32);

impl Request<ToClient, ToServer> for Square {
    type Response = u64;

    fn into_packet(self, id: u32) -> ToServer {
        ToServer::Square { id, number: self.0 }
    }

    fn response_id(packet: &ToClient) -> Option<u32> {
        if let ToClient::Squared { id, .. } = packet { Some(*id) } else { None }
    }

    fn into_response(packet: ToClient) -> Option<u64> {
        if let ToClient::Squared { square, .. } = packet { Some(square) } else { None }
    }
}

/// Takes requests in pairs and answers the later one first, as a server with a slow query might.
async fn server(listener: TcpListener) -> Result<(), Error> {
    let mut client: Connection<ToServer, ToClient> = Connection::new(listener.accept().await?.0);
    while let (Some(first), Some(second)) = (client.recv().await?, client.recv().await?) {
        for ToServer::Square { id, number } in [second, first] {
            client.feed(&ToClient::Notice(format!("squaring {number}"))).await?;
            client.feed(&ToClient::Squared { id, square: u64::from(number).pow(2) }).await?;
        }
        client.flush().await?;
    }
    Ok(())
}

async fn client(server: Connection<ToClient, ToServer>) -> Result<(), Error> {
    let (inbox, outbox) = server.split_with_outbox(OutboxConfig::default());
    let (caller, mut unsolicited) = Caller::spawn(inbox, outbox);

    let (three, twelve) = tokio::try_join!(caller.call(Square(3)), caller.call(Square(12)))?;
    for _ in 0..2 {
        println!("meanwhile: {:?}", unsolicited.recv().await?.ok_or(Error::Closed)?);
    }
    println!("3² = {three}, 12² = {twelve}");
    unsolicited.close().await
}

#[tokio::main]
pub(crate) async fn main() -> Result<(), Error> {
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let connection = Connection::connect(listener.local_addr()?).await?;
    tokio::try_join!(server(listener), client(connection))?;
    Ok(())
}
