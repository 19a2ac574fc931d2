//! From a socket to a full roster.

use std::time::Duration;

use miaonet_runtime::Connection;
use miaonet_schema::protocols::miaonet::*;
use tokio::net::ToSocketAddrs;
use tokio::time::timeout;

use super::{Error, Event, Roster, Violation};

/// For a connection, and then for each command.
pub(super) const PATIENCE: Duration = Duration::from_secs(15);

/// `ExtensionsEnabled` is written together with the first packet. No packet says that it won't come.
const WAIT_FOR_EXTENSIONS: Duration = Duration::from_millis(250);

/// The request whose answer marks the end of the roster. No other has a negative ID.
pub(super) const END_OF_ROSTER: i32 = -1;

/// A client that the server has let in.
pub(crate) struct Joined {
    pub connection: Connection<ToClient, ToServer>,
    pub roster: Roster,
    /// The first event, if it was read in looking for the roster's end.
    pub early: Option<Event>,
}

pub(crate) async fn join(address: impl ToSocketAddrs, name: &str) -> Result<Joined, Error> {
    let mut data = HandshakeData::new(name);
    data.net_mods.push(NetMod::extensions());
    let joining = async {
        let mut connection = Connection::<HandshakeAck, ClientHello>::connect(address).await?;
        connection.send(&ClientHello { data }).await?;
        if let Some(reason) = expected(connection.recv().await)?.denied_reason {
            return Err(Error::Denied(reason));
        }
        read_roster(connection.switch()).await
    };
    timeout(PATIENCE, joining).await.map_err(|_| miaonet_runtime::Error::TimedOut)?
}

async fn read_roster(mut connection: Connection<ToClient, ToServer>) -> Result<Joined, Error> {
    let ToClient::ClientInitial(initial) = expected(connection.recv().await)? else {
        return Err(Violation::NoInitial.into());
    };
    let mut roster = Roster::new(initial)?;
    let mut early = None;
    if let Ok(second) = timeout(WAIT_FOR_EXTENSIONS, connection.recv()).await
        && let Some(packet) = second?
    {
        early = roster.receive(packet)?;
    }
    if roster.is_extended() {
        // A long roster goes on as joins and moves, all of which come before any answer.
        let (request_id, command) = (END_OF_ROSTER, "channels".into());
        connection.send(&CommandRequest { request_id, command, args: Vec::new() }).await?;
        while let None | Some(Event::Joined(_) | Event::MapChanged(_)) = early {
            early = roster.receive(expected(connection.recv().await)?)?;
        }
    }
    Ok(Joined { connection, roster, early })
}

/// For where the end of the stream is not a clean end.
pub(crate) fn expected<P>(received: Result<Option<P>, miaonet_runtime::Error>) -> Result<P, Error> {
    Ok(received?.ok_or(miaonet_runtime::Error::Closed)?)
}
