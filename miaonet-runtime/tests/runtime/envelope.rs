//! A real protocol that is nested in another: BlockOffensive's envelope, in a Minecraft frame.

use miaonet_runtime::Error;
use miaonet_schema::ErrorKind;
use miaonet_schema::prelude::*;
use miaonet_schema::protocols::blockoffensive::{
    BombFuse, Minecraft, ToClientPayload, ToServerPayload, VoteCast,
};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::support::*;

#[derive(Packet, Debug, PartialEq)]
#[packet(format = Minecraft, frame(len = varint))]
struct Frame<Payload>(Payload);

type Clientbound = Frame<ToClientPayload>;
type Serverbound = Frame<ToServerPayload>;

const FUSE: &[u8] = b"\x1e\x17\x13blockoffensive:main\x0d\0\0\x03\x1f\0\0\x03\x20";
const VOTE: &[u8] = b"\x17\x0d\x13blockoffensive:main\x15\x01";

fn fuse() -> Clientbound {
    Frame(ToClientPayload(BombFuse { fuse_time: 799, total_fuse_time: 800 }.into()))
}

fn vote() -> Serverbound {
    Frame(ToServerPayload(VoteCast { agree: true }.into()))
}

#[tokio::test]
async fn it_crosses_both_ways_a_byte_at_a_time() {
    let (mut server, mut client) = pair::<Serverbound, Clientbound>(1);
    let (fuse, vote) = (fuse(), vote());
    for _ in 0..2 {
        let ((), at_client) = tokio::try_join!(server.send(&fuse), client.recv()).unwrap();
        let ((), at_server) = tokio::try_join!(client.send(&vote), server.recv()).unwrap();
        assert_eq!((at_client.as_ref(), at_server.as_ref()), (Some(&fuse), Some(&vote)));
    }
}

#[tokio::test]
async fn the_bytes_are_minecrafts() {
    let (server, mut client) = fed::<Serverbound>(VOTE).await;
    let mut server: Pipe<Serverbound, Clientbound> = server.switch();
    assert_eq!(server.recv().await.unwrap(), Some(vote()));
    server.send(&fuse()).await.unwrap();
    drop(server);

    let mut sent = Vec::new();
    client.read_to_end(&mut sent).await.unwrap();
    assert_eq!(sent, FUSE);
}

#[tokio::test]
async fn a_packet_in_the_wrong_direction_ends_the_connection() {
    let fuse_in_a_clients_envelope = [b"\x1e\x0d", &FUSE[2..]].concat();
    for (wrong, kind) in [
        (&fuse_in_a_clients_envelope[..], ErrorKind::WrongDirection("BombFuse")),
        (FUSE, ErrorKind::BadMagic),
    ] {
        let (mut server, mut client) = fed::<Serverbound>(wrong).await;
        client.write_all(VOTE).await.unwrap();
        assert_matches!(&server.recv().await, Err(Error::Malformed(error)) if *error.kind() == kind);
        assert_matches!(server.recv().await, Err(Error::Closed));
    }
}
