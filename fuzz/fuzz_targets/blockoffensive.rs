//! The BlockOffensive registry, its envelopes and NBT.

#![no_main]

use miaonet_fuzz::oracle::check_bytes;
use miaonet_schema::protocols::blockoffensive::*;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let in_envelope = |id: u8| [&[id, CHANNEL.len() as u8], CHANNEL.as_bytes(), input].concat();
    let to_server = check_bytes::<ToServerPayload, ()>(&in_envelope(0x0d)).is_some();
    let to_client = check_bytes::<ToClientPayload, ()>(&in_envelope(0x17)).is_some();
    let decodes = check_bytes::<BlockOffensivePacket, ()>(input).is_some();
    assert!(decodes == (to_server || to_client) || input.len() > MAX_TO_SERVER);
    check_bytes::<nbt::Compound, ()>(input);
});
