//! Samples of each protocol, and the laws on those.

#[path = "../../../miaonet-schema/tests/laws/sampling.rs"]
mod sampling;

use crate::*;

macro_rules! sampled {
    ($($protocol:ident: $($type:ty),+;)*) => {$(
        #[test]
        fn $protocol() {
            use $protocol::*;
            $(
                sampling::Sampled::of::<$type, ()>().check();
                miaonet_tools::assert_wire_laws!($type, samples = 100);
            )+
        }
    )*};
}

sampled! {
    dns: Message;
    ipv4: Datagram;
    kafka: Batch;
    mavlink: Frame;
    minecraft: HandshakingToServer, StatusToServer, StatusToClient, LoginToServer, LoginToClient, PlayToServer, PlayToClient;
    mqtt: Message;
    postgres: Opening, Frontend, Backend;
    rcon: Message<Request>, Message<Response>;
    serial: CobsFrame, SlipFrame;
    small: Entry, Item, Response, Holder, Sound, Id, Flag, Peer;
    websocket: Frame;
}
