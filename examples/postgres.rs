//! A server that speaks PostgreSQL's protocol. It declines SSL, lets anyone in, and answers each
//! simple query with one row that holds the query's text.
//!
//! `cargo run --example postgres -- 127.0.0.1:5433`, then `psql -h 127.0.0.1 -p 5433`.

use std::time::Duration;

use miaonet_runtime::{Acceptor, Connection, Error, Incoming, listen};
use miaonet_schema::prelude::*;
use tokio::net::{TcpListener, TcpStream};

const TEXT_TYPE: u32 = 25;
const IDLE: u8 = b'I';
const SETTINGS: [(&str, &str); 3] = [
    ("server_version", "15.0"),
    ("client_encoding", "UTF8"),
    ("standard_conforming_strings", "on"),
];

#[derive(Format)]
#[format(endian = big, tag = u8, text(until = 0), list(count = i16))]
struct Postgres;

/// A client's first messages have no tag before their length.
#[derive(Packet)]
#[packet(format = Postgres, tag = u32, frame(len = i32 - 4))]
enum Opening {
    #[packet(id = 0x0003_0000)]
    Startup(#[packet(until = 0)] Vec<(String, String)>),
    #[packet(id = 80_877_103)]
    SslRequest,
    GssEncryptionRequest,
}

#[derive(Packet)]
#[packet(format = Postgres, magic = b"N")]
struct Decline;

#[derive(Packet)]
#[packet(format = Postgres, frame(tag = u8, len = i32 - 4))]
enum Frontend {
    #[packet(id = b'Q')]
    Query(String),
    #[packet(id = b'S')]
    Sync,
    #[packet(id = b'X')]
    Terminate,
    #[packet(other)]
    Other(u8, #[packet(len = rest)] Vec<u8>),
}

#[derive(Packet)]
#[packet(format = Postgres, frame(tag = u8, len = i32 - 4))]
enum Backend<'a> {
    #[packet(id = b'R', magic = i32(0))]
    AuthenticationOk,
    #[packet(id = b'S')]
    ParameterStatus(&'a str, &'a str),
    #[packet(id = b'Z')]
    ReadyForQuery(u8),
    #[packet(id = b'T')]
    RowDescription(Vec<Column>),
    #[packet(id = b'D')]
    DataRow(#[packet(item(len = i32, none = -1))] Vec<Option<String>>),
    #[packet(id = b'C')]
    CommandComplete(&'a str),
    #[packet(id = b'E')]
    ErrorResponse(#[packet(until = 0)] Vec<(u8, &'a str)>),
}

#[derive(Packet, Default)]
#[packet(format = Postgres)]
struct Column {
    name: String,
    table: u32,
    position: i16,
    type_id: u32,
    type_size: i16,
    type_modifier: i32,
    format: i16,
}

type Client = Connection<Frontend, Backend<'static>>;

async fn start_up(stream: TcpStream) -> Result<Client, Error> {
    let mut client: Connection<Opening, Decline> = Connection::new(stream);
    while !matches!(client.recv().await?.ok_or(Error::Closed)?, Opening::Startup(_)) {
        client.send(&Decline).await?;
    }
    let mut client: Client = client.switch();
    client.feed(&Backend::AuthenticationOk).await?;
    for (name, value) in SETTINGS {
        client.feed(&Backend::ParameterStatus(name, value)).await?;
    }
    client.send(&Backend::ReadyForQuery(IDLE)).await?;
    Ok(client)
}

async fn answer(client: &mut Client, query: String) -> Result<(), Error> {
    let (name, type_size, type_modifier) = ("query".into(), -1, -1);
    let column = Column { name, type_id: TEXT_TYPE, type_size, type_modifier, ..Column::default() };
    client.feed(&Backend::RowDescription(vec![column])).await?;
    client.feed(&Backend::DataRow(vec![Some(query)])).await?;
    client.feed(&Backend::CommandComplete("SELECT 1")).await?;
    client.send(&Backend::ReadyForQuery(IDLE)).await
}

async fn converse(client: &mut Client) -> Result<(), Error> {
    // After an error, the extended protocol has a server ignore everything up to a Sync.
    let mut awaiting_sync = false;
    loop {
        match client.recv().await? {
            None | Some(Frontend::Terminate) => return Ok(()),
            Some(Frontend::Sync) => {
                awaiting_sync = false;
                client.send(&Backend::ReadyForQuery(IDLE)).await?;
            }
            Some(_) if awaiting_sync => {}
            Some(Frontend::Query(query)) => answer(client, query).await?,
            Some(Frontend::Other(..)) => {
                awaiting_sync = true;
                let why =
                    vec![(b'S', "ERROR"), (b'C', "0A000"), (b'M', "only simple queries work")];
                client.send(&Backend::ErrorResponse(why)).await?;
            }
        }
    }
}

async fn session(incoming: Incoming) -> Result<(), Error> {
    let shutdown = incoming.shutdown();
    let mut client = incoming.handshake(start_up).await?;
    if let Some(Err(error)) = shutdown.run_until_cancelled(converse(&mut client)).await {
        eprintln!("dropping a client: {error}");
    }
    client.close(Duration::from_secs(1)).await
}

pub(crate) async fn serve(listener: TcpListener, shutdown: impl Future) {
    Acceptor::new(listener).run(shutdown, session).await;
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let address = std::env::args().nth(1).unwrap_or_else(|| "127.0.0.1:5433".into());
    let listener = listen(address.parse().map_err(|_| "usage: postgres [IP:PORT]")?)?;
    println!("listening on {}", listener.local_addr()?);
    serve(listener, tokio::signal::ctrl_c()).await;
    Ok(())
}
