//! How a TLS stream ends.

use std::io::ErrorKind;
use std::sync::Arc;

use miaonet_runtime::{Connection, Error};
use tokio::io::{DuplexStream, duplex};
use tokio_rustls::rustls::crypto::ring;
use tokio_rustls::rustls::{ClientConfig, RootCertStore, ServerConfig};
use tokio_rustls::{TlsAcceptor, TlsConnector, TlsStream};

use crate::support::*;

async fn ends() -> [Connection<Text, Text, TlsStream<DuplexStream>>; 2] {
    let issued = rcgen::generate_simple_self_signed(["localhost".into()]).unwrap();
    let mut roots = RootCertStore::empty();
    roots.add(issued.cert.der().clone()).unwrap();
    #[allow(deprecated)]
    let crypto = Arc::new(ring::default_provider());
    let server = ServerConfig::builder_with_provider(Arc::clone(&crypto))
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth()
        .with_single_cert(vec![issued.cert.der().clone()], issued.signing_key.into())
        .unwrap();
    let client = ClientConfig::builder_with_provider(crypto)
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_root_certificates(roots)
        .with_no_client_auth();

    let (near, far) = duplex(64 * 1024);
    let (near, far) = tokio::try_join!(
        TlsConnector::from(Arc::new(client)).connect("localhost".try_into().unwrap(), near),
        TlsAcceptor::from(Arc::new(server)).accept(far),
    )
    .unwrap();
    [near.into(), far.into()].map(Connection::new)
}

#[tokio::test]
async fn an_end_between_packets_is_clean_only_after_the_closing_message() {
    for shuts_down in [true, false] {
        let [mut near, mut far] = ends().await;
        near.send(&text("bye")).await.unwrap();
        if shuts_down {
            near.shutdown().await.unwrap();
        }
        drop(near);
        assert_eq!(far.recv().await.unwrap(), Some(text("bye")));
        let end = far.recv().await.map_err(|error| match error {
            Error::Io(error) => error.kind(),
            other => panic!("{other}"),
        });
        assert_eq!(end, if shuts_down { Ok(None) } else { Err(ErrorKind::UnexpectedEof) });
    }
}
