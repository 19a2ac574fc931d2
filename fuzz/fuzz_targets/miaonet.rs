//! The MiaoNet registry, its direction enums and its handshake.

#![no_main]

use miaonet_fuzz::oracle::check_bytes;
use miaonet_schema::prelude::*;
use miaonet_schema::protocols::miaonet::*;

fn check_frame(frame: &[u8]) {
    let packet = check_bytes::<MiaoPacket, ()>(frame).map(|packet| packet.to_bytes().unwrap());
    let one_way = [
        ToServer::decode(frame).ok().map(|packet| packet.to_bytes().unwrap()),
        ToClient::decode(frame).ok().map(|packet| packet.to_bytes().unwrap()),
    ];
    assert_eq!(packet, one_way.into_iter().flatten().next());
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    check_bytes::<ClientHello, ()>(input);
    check_bytes::<HandshakeAck, ()>(input);
    check_frame(input);
    check_frame(&miaonet_fuzz::miaonet_frame(input));
});
