//! Packets over WebSocket, on tokio-tungstenite.
//!
//! A WebSocket is a [`Connection`](crate::Connection) like any other, and its
//! [`Outbox`](crate::Outbox) has the same type as that of a TCP peer.
//!
//! Each packet is sent as one binary message. An incoming message holds any number of framed
//! packets, or exactly one of another type, which may then end in `rest` or have a context.
//!
//! ```
//! use miaonet_runtime::websocket;
//! use miaonet_schema::prelude::*;
//! use tokio::net::TcpListener;
//!
//! #[derive(Packet, Debug, PartialEq)]
//! struct Note(#[packet(len = rest)] String);
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), miaonet_runtime::Error> {
//! let listener = TcpListener::bind("127.0.0.1:0").await?;
//! let url = format!("ws://{}", listener.local_addr()?);
//! let accepting = async { websocket::accept::<Note, Note, _>(listener.accept().await?.0).await };
//! let (mut server, mut client) =
//!     tokio::try_join!(accepting, websocket::connect::<Note, Note>(&url))?;
//!
//! client.send(&Note("miao".into())).await?;
//! assert_eq!(server.recv().await?, Some(Note("miao".into())));
//! # Ok(())
//! # }
//! ```

mod prefix;
mod transport;

use std::io;

use miaonet_schema::stream::Layer;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
pub use tokio_tungstenite;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{WebSocketStream, accept_async_with_config, client_async_with_config};

use crate::connection::Sealed;
use crate::{Error, Framing, socket};
use prefix::Prefixed;
pub use transport::Transport;
use transport::to_io_error;

/// A [`Connection`](crate::Connection) over a WebSocket.
pub type Connection<In, Out, Io = TcpStream, InContext = (), OutContext = ()> =
    crate::Connection<In, Out, Transport<Io>, InContext, OutContext, Messages>;

/// The [`Inbox`](crate::Inbox) of a WebSocket.
pub type Inbox<In, Io = TcpStream, Context = ()> =
    crate::Inbox<In, Transport<Io>, Context, Messages>;

/// The [`Framing`] of a WebSocket.
#[derive(Debug)]
pub enum Messages {}

impl Framing for Messages {}

impl Sealed for Messages {
    const HAS_MESSAGES: bool = true;

    fn adapt(layer: Layer) -> Layer {
        match layer {
            Layer::Transform(transform) => Layer::transform(Prefixed(Some(transform))),
            Layer::Cipher(_) => panic!("a WebSocket is no stream of bytes: put TLS under it"),
            tap @ Layer::Tap(_) => tap,
        }
    }
}

/// The settings of [`accept`] and [`connect`]: small buffers, incoming messages of up to 1 MiB, and
/// 4 MiB for what waits to go out. That also bounds the pongs for a peer that pings and never reads.
pub fn config() -> WebSocketConfig {
    const LIMIT: Option<usize> = Some(1024 * 1024);
    let buffers = WebSocketConfig::default().read_buffer_size(8 << 10).write_buffer_size(32 << 10);
    buffers.max_message_size(LIMIT).max_frame_size(LIMIT).max_write_buffer_size(4 << 20)
}

/// Answers a client's opening handshake, for any path and any origin.
pub async fn accept<In, Out, Io>(io: Io) -> Result<Connection<In, Out, Io>, Error>
where
    Io: AsyncRead + AsyncWrite + Unpin,
{
    Ok(over(accept_async_with_config(io, Some(config())).await.map_err(to_io_error)?))
}

/// Connects to a `ws://` URL, with the socket options of
/// [`Connection::connect`](crate::Connection::connect). For `wss://`, use [`over`].
pub async fn connect<In, Out>(url: &str) -> Result<Connection<In, Out>, Error> {
    let request = url.into_client_request().map_err(to_io_error)?;
    let uri = request.uri();
    let is_plain = uri.scheme_str().is_some_and(|scheme| scheme.eq_ignore_ascii_case("ws"));
    let Some(host) = uri.host().filter(|_| is_plain) else {
        let advice = "the URL must start with ws://; for TLS, use `websocket::over`";
        return Err(io::Error::new(io::ErrorKind::InvalidInput, advice).into());
    };
    let stream = socket::connect(format!("{host}:{}", uri.port_u16().unwrap_or(80))).await?;
    let opened = client_async_with_config(request, stream, Some(config())).await;
    Ok(over(opened.map_err(to_io_error)?.0))
}

/// Takes over a WebSocket that is already open, as after TLS or a check of its origin.
///
/// Its limit on messages becomes the frame limit, which can then only be lowered.
pub fn over<In, Out, Io>(stream: WebSocketStream<Io>) -> Connection<In, Out, Io>
where
    Io: AsyncRead + AsyncWrite + Unpin,
{
    let limit = stream.get_config().max_message_size.unwrap_or(usize::MAX);
    let mut connection = crate::Connection::new(Transport::new(stream)).with_frame_limit(limit);
    connection.set_layers(Layer::transform(Prefixed(None)), Layer::transform(Prefixed(None)));
    connection.with_framing()
}
