//! Packets over TLS, with rustls: a `Connection` takes any byte stream.
//!
//! `cargo run --example tls`

use std::sync::Arc;

use miaonet_runtime::{Acceptor, Connection, Error, Incoming, listen};
use miaonet_schema::prelude::*;
use tokio::net::TcpStream;
use tokio_rustls::rustls::crypto::ring;
use tokio_rustls::rustls::{ClientConfig, RootCertStore, ServerConfig};
use tokio_rustls::{TlsAcceptor, TlsConnector};

type Failure = Box<dyn std::error::Error>;

#[derive(Packet, Debug)]
#[packet(frame(len = u16))]
struct Secret(String);

/// A new certificate for `localhost`, and a client that trusts only that. A real server loads its own.
fn self_signed() -> Result<(TlsAcceptor, TlsConnector), Failure> {
    let issued = rcgen::generate_simple_self_signed(["localhost".into()])?;
    let certificate = issued.cert.der().clone();
    let mut roots = RootCertStore::empty();
    roots.add(certificate.clone())?;
    // ring builds quickly. A real server wants `aws_lc_rs`, for its post-quantum key exchange.
    #[allow(deprecated)]
    let crypto = Arc::new(ring::default_provider());
    let server = ServerConfig::builder_with_provider(Arc::clone(&crypto))
        .with_safe_default_protocol_versions()?
        .with_no_client_auth()
        .with_single_cert(vec![certificate], issued.signing_key.into())?;
    let client = ClientConfig::builder_with_provider(crypto)
        .with_safe_default_protocol_versions()?
        .with_root_certificates(roots)
        .with_no_client_auth();
    Ok((Arc::new(server).into(), Arc::new(client).into()))
}

async fn reverse_secrets(incoming: Incoming, tls: TlsAcceptor) -> Result<(), Error> {
    // Inside `handshake`, TLS has the accept loop's deadline and counts against its limit.
    let stream = incoming.handshake(async move |stream| Ok(tls.accept(stream).await?)).await?;
    let mut client: Connection<Secret, Secret, _> = Connection::new(stream);
    while let Some(Secret(text)) = client.recv().await? {
        client.send(&Secret(text.chars().rev().collect())).await?;
    }
    // Without TLS's closing message, the peer would take the end for an attack.
    client.shutdown().await
}

#[tokio::main]
pub(crate) async fn main() -> Result<(), Failure> {
    let (acceptor, connector) = self_signed()?;
    let listener = listen("127.0.0.1:0".parse()?)?;
    let address = listener.local_addr()?;
    let server = Acceptor::new(listener);
    tokio::spawn(server.run(std::future::pending::<()>(), move |incoming| {
        reverse_secrets(incoming, acceptor.clone())
    }));

    let stream = TcpStream::connect(address).await?;
    stream.set_nodelay(true)?;
    let stream = connector.connect("localhost".try_into()?, stream).await?;
    let mut server: Connection<Secret, Secret, _> = Connection::new(stream);
    server.send(&Secret("strawberry".into())).await?;
    server.shutdown().await?;
    while let Some(secret) = server.recv().await? {
        println!("over TLS: {secret:?}");
    }
    Ok(())
}
