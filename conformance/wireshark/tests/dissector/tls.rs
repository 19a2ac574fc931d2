//! Under TLS, when Wireshark has the keys.

use super::*;
use rustls::pki_types::PrivateKeyDer;
use rustls::{
    ClientConfig, ClientConnection, KeyLog, RootCertStore, ServerConfig, ServerConnection,
};
use std::io::Write;
use std::sync::{Arc, Mutex};

#[derive(Debug, Default)]
struct Keys(Mutex<String>);

impl KeyLog for Keys {
    fn log(&self, label: &str, random: &[u8], secret: &[u8]) {
        *self.0.lock().unwrap() +=
            &format!("{label} {} {}\n", hex::encode(random), hex::encode(secret));
    }
}

/// A capture of real TLS in which each of `segments` holds those records, and the option with its keys.
pub fn encrypted(plugin: &Plugin, port: u16, segments: &[(Way, Vec<&[u8]>)]) -> (Capture, String) {
    let identity = rcgen::generate_simple_self_signed(["localhost".into()]).unwrap();
    let (certificate, mut roots) = (identity.cert.der().clone(), RootCertStore::empty());
    roots.add(certificate.clone()).unwrap();
    let key = PrivateKeyDer::Pkcs8(identity.signing_key.serialize_der().into());
    #[allow(deprecated, reason = "the other provider needs more than a C compiler")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let server = ServerConfig::builder_with_provider(provider.clone())
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth()
        .with_single_cert(vec![certificate], key);
    let mut client = ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_root_certificates(roots)
        .with_no_client_auth();
    let keys = Arc::new(Keys::default());
    client.key_log = keys.clone();
    let mut senders: [rustls::Connection; 2] = [
        ClientConnection::new(Arc::new(client), "localhost".try_into().unwrap()).unwrap().into(),
        ServerConnection::new(Arc::new(server.unwrap())).unwrap().into(),
    ];

    let mut capture = Capture::default();
    let mut connection = capture.tcp(port);
    let handshake = Way::BOTH.repeat(2).into_iter().map(|way| (way, Vec::new()));
    for (way, records) in handshake.chain(segments.iter().cloned()) {
        let (sender, mut bytes) = (&mut senders[way as usize], Vec::new());
        records.iter().for_each(|record| sender.writer().write_all(record).unwrap());
        while sender.wants_write() {
            sender.write_tls(&mut bytes).unwrap();
        }
        capture.send(&mut connection, way, &bytes);
        let (receiver, mut unread) = (&mut senders[way.back() as usize], &bytes[..]);
        while records.is_empty() && !unread.is_empty() {
            receiver.read_tls(&mut unread).unwrap();
            receiver.process_new_packets().unwrap();
        }
    }
    let path = plugin.home().join("keys");
    std::fs::write(&path, &*keys.0.lock().unwrap()).unwrap();
    (capture, format!("tls.keylog_file:{}", path.display()))
}

fn records() -> Vec<(Way, Vec<&'static [u8]>)> {
    vec![
        (Way::ToServer, vec![b"\0"]),
        (Way::ToServer, vec![b"\x03a"]),
        (Way::ToServer, vec![b"bc\0\x01z\0\x02"]),
        (Way::ToClient, vec![b"\0\x01p\0", b"\x02q", b"r"]),
        (Way::ToServer, vec![b"xy"]),
    ]
}

#[test]
fn tls_on_the_protocols_port_needs_only_the_keys() {
    let plugin = chat::<Line>();
    let (capture, keys) = encrypted(&plugin, PORT, &records());
    assert_eq!(
        column(&plugin, &capture, "chat.line.text", &["-o", &keys])[6..],
        ["", "", "abc,z", "p,qr", "xy"]
    );
    assert_eq!(
        column(&plugin, &capture, "chat.to_server", &["-o", &keys])[8..],
        ["1,1", "0,0", "1"]
    );
    assert_eq!(passing(&plugin, &capture, "chat || _ws.malformed"), [0; 0]);
}

#[test]
fn tls_on_another_port_takes_decode_as() {
    let plugin = chat::<Line>();
    let (capture, keys) = encrypted(&plugin, 7100, &records());
    let texts =
        column(&plugin, &capture, "chat.line.text", &["-o", &keys, "-d", "tls.port==7100,chat"]);
    assert_eq!(texts[8..], ["abc,z", "p,qr", "xy"]);
}
