//! Joins a [`Roster`] to a socket.

use miaonet_runtime::{Caller, Encoded, OutboxConfig, Request, Unsolicited};
use miaonet_schema::protocols::miaonet::*;
use tokio::net::ToSocketAddrs;

use super::handshake::{self, END_OF_ROSTER, Joined, PATIENCE};
use super::{Error, Event, Roster};
use crate::Command;

/// A connection to a MiaoNet server, with or without the extensions.
///
/// Sending never waits: packets are queued, and written in order. Keep calling [`Self::next_event`],
/// or the server will kick the client as too slow. Dropping it closes the connection.
pub struct Client {
    roster: Roster,
    caller: Caller<ToClient, ToServer>,
    packets: Unsolicited<ToClient>,
    early: Option<Event>,
}

impl Client {
    /// Joins a server, and learns who is on it. Gives up after 15 seconds.
    pub async fn connect(address: impl ToSocketAddrs, name: &str) -> Result<Self, Error> {
        let Joined { connection, roster, early } = handshake::join(address, name).await?;
        let (inbox, outbox) = connection.split_with_outbox(OutboxConfig::default());
        let (caller, packets) = Caller::spawn(inbox, outbox);
        Ok(Self { roster, caller: caller.with_timeout(PATIENCE), packets, early })
    }

    /// What the client knows, as of the last event that it returned.
    pub fn roster(&self) -> &Roster {
        &self.roster
    }

    /// Waits for something to happen. `None` once the server has closed the connection. Cancel-safe.
    pub async fn next_event(&mut self) -> Result<Option<Event>, Error> {
        loop {
            match self.early.take() {
                None | Some(Event::Response(CommandResponse { request_id: END_OF_ROSTER, .. })) => {
                }
                event => return Ok(event),
            }
            let Some(packet) = self.packets.recv().await? else { return Ok(None) };
            self.early = self.roster.receive(packet)?;
        }
    }

    /// Sends any packet: a frame, an emote, settings. One that the client's state forbids is refused.
    pub fn send(&mut self, packet: impl Into<ToServer>) -> Result<(), Error> {
        let packet = packet.into();
        let encoded = Encoded::new(&packet)?;
        self.roster.sent(&packet)?;
        self.caller.outbox().send_encoded(&encoded)?;
        Ok(())
    }

    /// Goes to a room, a debug map or the menus, with the packet that the game would send.
    pub fn move_to(&mut self, location: PlayerLocation) -> Result<(), Error> {
        self.roster.move_to(location).map_or(Ok(()), |packet| self.send(packet))
    }

    /// Sets the state to enter the next map with. Frames keep it up to date.
    pub fn set_state(&mut self, state: PlayerState) {
        self.roster.set_state(state);
    }

    /// Sends a chat line. One that starts with `/` is a command, which a server without the
    /// extensions would show to everyone, so it is not sent to one.
    pub fn say(&mut self, text: impl Into<String>) -> Result<(), Error> {
        let content = text.into();
        if content.starts_with('/') && !self.roster.is_extended() {
            return Err(Error::NotExtended);
        }
        self.send(SendChatMessage { content })
    }

    /// Runs a command, and returns its result. The future does not borrow the client, so events can
    /// be read meanwhile.
    pub fn command(
        &self,
        command: Command,
    ) -> impl Future<Output = Result<Vec<CommandSegment>, Error>> + use<> {
        let caller = self.roster.is_extended().then(|| self.caller.clone());
        async move {
            let response = caller.ok_or(Error::NotExtended)?.call(command).await?;
            response.error.map_or(Ok(response.segments), |error| Err(Error::Command(error)))
        }
    }

    /// Leaves, once all that was sent has been written.
    pub async fn close(self) -> Result<(), Error> {
        Ok(self.packets.close().await?)
    }
}

impl Request<ToClient, ToServer> for Command {
    type Response = CommandResponse;

    fn into_packet(self, id: u32) -> ToServer {
        let (command, args) = self.into_parts();
        CommandRequest { request_id: id.cast_signed(), command: command.into(), args }.into()
    }

    fn response_id(packet: &ToClient) -> Option<u32> {
        match packet {
            ToClient::CommandResponse(response) => response.request_id.try_into().ok(),
            _ => None,
        }
    }

    fn into_response(packet: ToClient) -> Option<CommandResponse> {
        match packet {
            ToClient::CommandResponse(response) => Some(response),
            _ => None,
        }
    }
}
