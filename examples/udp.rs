//! Packets in datagrams: `Datagrams`. A bad datagram costs only itself.
//!
//! `cargo run --example udp`

use miaonet_runtime::{Datagrams, Error};
use miaonet_schema::prelude::*;
use tokio::net::UdpSocket;

/// A datagram has its own length, so this needs no `frame`.
#[derive(Packet, Debug)]
struct Reading {
    sensor: u16,
    indoors: bool,
    #[packet(len = rest)]
    note: String,
}

async fn bind() -> Result<Datagrams<Reading, Reading>, Error> {
    Ok(Datagrams::new(UdpSocket::bind("127.0.0.1:0").await?))
}

#[tokio::main]
pub(crate) async fn main() -> Result<(), Error> {
    let (mut sender, mut receiver) = (bind().await?, bind().await?);
    let address = receiver.get_ref().local_addr()?;

    sender.send_to(&Reading { sensor: 1, indoors: true, note: "warm".into() }, address).await?;
    sender.get_ref().send_to(&[2, 0, 7], address).await?;
    sender.send_to(&Reading { sensor: 3, indoors: false, note: "snow".into() }, address).await?;

    for _ in 0..3 {
        match receiver.recv_from().await {
            Ok((reading, _sender)) => println!("{reading:?}"),
            Err(error) => println!("skipped: {error}"),
        }
    }
    Ok(())
}
