//! Sound declarations, used wrongly.

use miaonet_schema::Carries;
use miaonet_schema::prelude::*;

#[derive(Packet)]
struct Join(u8);

#[derive(Packet)]
struct Leave(u8);

#[derive(Packet)]
struct Welcome(u8);

#[derive(Packet)]
#[packet(registry, to_server = ToServer)]
enum Packets {
    #[packet(to_server)]
    Join(Join),
    #[packet(to_server)]
    Leave(Leave),
    #[packet(to_client)]
    Welcome(Welcome),
}

#[derive(Format)]
#[format(context = u64)]
struct Stateful;

#[derive(Packet)]
#[packet(format = Stateful)]
struct NeedsContext(u8);

fn send<P>(_: &P)
where
    ToServer: Carries<P>,
{
}

fn receive<T: DecodeWith<'static, ()>>() {}

fn describe<T: Packet>() {}

include!("crowd.in");

fn main() {
    send(&Welcome(0));
    ToServer::id_of::<Welcome>();
    describe::<u8>();
    Join(0).encode(&mut [0u8; 8]);
    receive::<NeedsContext>();
}
