//! A chat room: the accept loop, a handshake, outboxes and fan-out.
//!
//! `cargo run --example chat` hosts the room, until Ctrl-C.
//! `cargo run --example chat -- NAME` joins it, and sends each line of standard input.

use std::collections::HashMap;
use std::net::{Ipv4Addr, SocketAddr, SocketAddrV4};
use std::sync::{Arc, Mutex};

use miaonet_runtime::{
    Acceptor, Connection, Encoded, Error, Inbox, Incoming, Outbox, OutboxConfig, listen,
};
use miaonet_schema::prelude::*;
use tokio::net::TcpListener;

const ADDRESS: SocketAddr = SocketAddr::V4(SocketAddrV4::new(Ipv4Addr::LOCALHOST, 7878));

#[derive(Packet)]
#[packet(magic = b"CHAT", frame(len = u8))]
struct Hello(#[packet(min = 1, max = 32)] String);

#[derive(Packet)]
#[packet(frame(len = u16))]
pub(crate) struct Say(#[packet(max = 1000)] pub(crate) String);

#[derive(Packet, Debug, PartialEq)]
#[packet(frame(len = u16))]
pub(crate) enum Event {
    Joined(String),
    Said { name: String, text: String },
    Left(String),
    Closing,
}

#[derive(Clone, Default)]
struct Room(Arc<Mutex<HashMap<SocketAddr, Outbox<Event>>>>);

impl Room {
    fn announce(&self, event: &Event) -> Result<(), Error> {
        let event = Encoded::new(event)?;
        for member in self.0.lock().unwrap().values() {
            // Never waits. A member that has fallen too far behind is told through its inbox.
            let _ = member.send_encoded(&event);
        }
        Ok(())
    }

    async fn visit(self, incoming: Incoming) -> Result<(), Error> {
        let (peer, shutdown) = (incoming.peer(), incoming.shutdown());
        let (Hello(name), connection) = incoming
            .handshake(async |stream| {
                let mut connection: Connection<Hello, Event> = Connection::new(stream);
                Ok((connection.recv().await?.ok_or(Error::Closed)?, connection))
            })
            .await?;
        let (mut inbox, outbox) = connection.switch().split_with_outbox(OutboxConfig::default());

        self.0.lock().unwrap().insert(peer, outbox.clone());
        let stay = shutdown.run_until_cancelled(self.relay(&name, &mut inbox)).await;
        self.0.lock().unwrap().remove(&peer);
        match stay {
            Some(_) => self.announce(&Event::Left(name))?,
            None => outbox.close_with(&[Event::Closing])?,
        }
        inbox.close().await
    }

    async fn relay(&self, name: &str, inbox: &mut Inbox<Say>) -> Result<(), Error> {
        self.announce(&Event::Joined(name.into()))?;
        while let Some(Say(text)) = inbox.recv().await? {
            self.announce(&Event::Said { name: name.into(), text })?;
        }
        Ok(())
    }
}

pub(crate) async fn host(listener: TcpListener, shutdown: impl Future) {
    let room = Room::default();
    Acceptor::new(listener).run(shutdown, |incoming| room.clone().visit(incoming)).await;
}

pub(crate) async fn join(
    address: SocketAddr,
    name: &str,
) -> Result<(Inbox<Event>, Outbox<Say>), Error> {
    let mut connection: Connection<Event, Hello> = Connection::connect(address).await?;
    connection.send(&Hello(name.into())).await?;
    Ok(connection.switch().split_with_outbox(OutboxConfig::default()))
}

#[tokio::main]
async fn main() -> Result<(), Error> {
    let Some(name) = std::env::args().nth(1) else {
        let listener = listen(ADDRESS)?;
        println!("hosting on {ADDRESS}; join with `cargo run --example chat -- NAME`");
        host(listener, tokio::signal::ctrl_c()).await;
        return Ok(());
    };
    let (mut inbox, outbox) = join(ADDRESS, &name).await?;
    // An outbox needs no `await`, so a plain thread can use it.
    std::thread::spawn(move || {
        for line in std::io::stdin().lines() {
            if let Err(error) = line.map_err(Error::Io).and_then(|line| outbox.send(&Say(line))) {
                eprintln!("not sent: {error}");
            }
        }
        outbox.shutdown();
    });
    while let Some(event) = inbox.recv().await? {
        println!("{event:?}"); // `Debug` escapes control characters
    }
    Ok(())
}
