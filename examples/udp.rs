//! Packets in datagrams: `Codec` with tokio-util's `UdpFramed`. A bad datagram costs only itself.
//!
//! `cargo run --example udp`

use futures_util::{SinkExt, StreamExt};
use miaonet_runtime::{Codec, Error};
use miaonet_schema::prelude::*;
use tokio::net::UdpSocket;
use tokio_util::udp::UdpFramed;

/// A datagram has its own length, so this needs no `frame`.
#[derive(Packet, Debug)]
struct Reading {
    sensor: u16,
    indoors: bool,
    #[packet(len = rest)]
    note: String,
}

async fn bind() -> Result<UdpFramed<Codec<Reading, Reading>>, Error> {
    Ok(UdpFramed::new(UdpSocket::bind("127.0.0.1:0").await?, Codec::for_datagrams()))
}

#[tokio::main]
pub(crate) async fn main() -> Result<(), Error> {
    let (mut sender, receiver) = (bind().await?, bind().await?);
    let address = receiver.get_ref().local_addr()?;

    sender.send((Reading { sensor: 1, indoors: true, note: "warm".into() }, address)).await?;
    sender.get_ref().send_to(&[2, 0, 7], address).await?;
    sender.send((Reading { sensor: 3, indoors: false, note: "snow".into() }, address)).await?;

    let mut datagrams = receiver.take(3);
    while let Some(datagram) = datagrams.next().await {
        match datagram {
            Ok((reading, _sender)) => println!("{reading:?}"),
            Err(error) => println!("skipped: {error}"),
        }
    }
    Ok(())
}
