//! Joins the rules to sockets: one task reads each connection, and all share one [`Server`].

use std::ops::DerefMut;
use std::sync::Arc;
use std::time::{Duration, Instant};

use miaonet_runtime::{Acceptor, Connection, Error, Inbox, Incoming, Outbox, OutboxConfig};
use miaonet_schema::protocols::miaonet::*;
use parking_lot::Mutex;
use tokio::net::TcpListener;
use tracing::debug;

use super::{Config, ConfigError, Server, metrics};
use crate::text::Plain;

/// Left to itself the kernel queues megabytes, which a slow reader would get as seconds-old frames.
const KERNEL_SEND_BUFFER: usize = 64 << 10;

/// A [`Server`] that can be put on the network. Clones share it.
#[derive(Clone)]
pub struct Host {
    server: Arc<Mutex<Server<Outbox<ToClient>>>>,
    limits: miaonet_runtime::Limits,
    outbox: OutboxConfig,
}

impl Host {
    /// A server with nobody on it, if the configuration passes its [check](Config::check).
    pub fn new(config: Config) -> Result<Self, ConfigError> {
        let server = Arc::new(Mutex::new(Server::new(config.clone())?));
        let Config { limits, times, .. } = config;
        Ok(Self {
            server,
            limits: miaonet_runtime::Limits {
                // A full server still has room to say that it is full, and to finish its kicks.
                connections: limits.players * 2 + limits.pending_handshakes,
                per_address: limits.connections_per_address,
                handshakes: limits.pending_handshakes,
                handshake_timeout: times.handshake,
                keep_alive: Some(times.keep_alive),
                send_buffer: Some(KERNEL_SEND_BUFFER),
                shutdown_timeout: times.close,
            },
            outbox: OutboxConfig {
                limit: limits.backlog(),
                lag: limits.skip_frames_bytes,
                interval: times.write_rest,
                close_timeout: times.close,
            },
        })
    }

    /// The server, to look at or to act on. Every player waits until this is dropped.
    pub fn server(&self) -> impl DerefMut<Target = Server<Outbox<ToClient>>> {
        self.server.lock()
    }

    /// What it allows those who connect.
    pub fn accept_limits(&self) -> miaonet_runtime::Limits {
        self.limits
    }

    /// Serves players until `stop` completes, then says goodbye and waits for them to take it, up to
    /// the closing deadline.
    pub async fn serve(self, listener: TcpListener, stop: impl Future<Output = ()>) {
        let goodbye = async {
            stop.await;
            self.server().close();
        };
        Acceptor::new(listener)
            .with_limits(self.limits)
            .on_refusal(|peer, why| {
                debug!(%peer, ?why, "refused");
                metrics::refused(why);
            })
            .run(goodbye, |incoming| self.clone().attend(incoming))
            .await;
    }

    async fn attend(self, incoming: Incoming) -> Result<(), Error> {
        // Boxed, so that a player's task is not as big as a handshake for as long as it lasts.
        let Some((id, mut inbox)) = Box::pin(self.greet(incoming)).await? else { return Ok(()) };
        let mut seat = Seat { host: &self, id, ending: Some(Error::Closed) };
        seat.ending = self.listen(id, &mut inbox).await.err();
        drop(seat);
        inbox.close().await
    }

    async fn greet(
        &self,
        incoming: Incoming,
    ) -> Result<Option<(PlayerId, Inbox<ToServer>)>, Error> {
        let peer = incoming.peer();
        let handshake = incoming.handshake(|stream| async move {
            let mut connection = Connection::<ClientHello, HandshakeAck>::new(stream);
            let hello = connection.recv().await?.ok_or(Error::Closed)?;
            Ok((connection, hello.data))
        });
        let (mut connection, hello) = handshake.await.inspect_err(|error| {
            debug!(%peer, error = %Plain(error), "no handshake");
            metrics::handshake_failed();
        })?;
        let admitted = self.server().admit(hello, peer.ip(), Instant::now());
        let denied_reason = admitted.as_ref().err().map(ToString::to_string);
        // If this fails so does the next read, which gives the seat back.
        let _ = connection.send(&HandshakeAck { denied_reason }).await;
        let Ok(admitted) = admitted else {
            return connection.close(self.outbox.close_timeout).await.map(|()| None);
        };
        let (inbox, outbox) =
            connection.switch::<ToServer, ToClient>().split_with_outbox(self.outbox);
        loop {
            let wait = {
                let (mut server, now) = (self.server(), Instant::now());
                match server.wait_for_room(now) {
                    Duration::ZERO => return Ok(Some((server.join(admitted, outbox, now), inbox))),
                    wait => wait,
                }
            };
            tokio::time::sleep(wait).await;
        }
    }

    async fn listen(&self, id: PlayerId, inbox: &mut Inbox<ToServer>) -> Result<(), Error> {
        while let Some(packet) = inbox.recv().await? {
            let pause = loop {
                let wait = {
                    // One lock for both steps, or the room could be taken in between.
                    let (mut server, now) = (self.server(), Instant::now());
                    match server.wait_to_receive(id, &packet, now) {
                        Duration::ZERO => break server.receive(id, packet, now),
                        wait => wait,
                    }
                };
                rest(inbox, wait).await?;
            };
            if !pause.is_zero() {
                rest(inbox, pause).await?;
            }
        }
        Ok(())
    }
}

/// Reads nothing for a time, unless the player is dismissed first.
async fn rest(inbox: &mut Inbox<ToServer>, time: Duration) -> Result<(), Error> {
    tokio::time::timeout(time, inbox.stopped()).await.map_or(Ok(()), Err)
}

/// Takes a player off the server when dropped, so that not even an aborted task leaves a ghost.
struct Seat<'a> {
    host: &'a Host,
    id: PlayerId,
    ending: Option<Error>,
}

impl Drop for Seat<'_> {
    fn drop(&mut self) {
        self.host.server().disconnect(self.id, self.ending.as_ref());
    }
}
