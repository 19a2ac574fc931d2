//! The tools write the same JSON as serde does for the bundled protocols, and each reads the other's.

use miaonet_schema::prelude::*;
use miaonet_schema::reflect::{Reflect, to_value};
use miaonet_tools::{assert_wire_laws, json, samples};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

fn agree<T: Encode + for<'v> Reflect<'v> + Serialize + DeserializeOwned>(count: usize) {
    for sample in samples::<T>(1).take(count) {
        let mut ours: Value = serde_json::from_str(&json::to_string(&sample).unwrap()).unwrap();
        if let Some(message) = ours.as_object_mut().filter(|it| it.contains_key("packet")) {
            message.remove("id").unwrap();
        }
        assert_eq!(ours, serde_json::to_value(&sample).unwrap());
        let theirs = serde_json::to_string(&sample).unwrap();
        assert_eq!(to_value(&json::from_str::<T>(&theirs).unwrap()), to_value(&sample));
    }
}

#[cfg(feature = "miaonet")]
#[test]
fn miaonet() {
    use miaonet_schema::protocols::miaonet::{ClientHello, HandshakeAck, MiaoPacket};

    agree::<MiaoPacket>(600);
    agree::<ClientHello>(20);
    agree::<HandshakeAck>(20);
    assert_wire_laws!(MiaoPacket);
}

#[cfg(feature = "blockoffensive")]
#[test]
fn blockoffensive() {
    use miaonet_schema::protocols::blockoffensive::{BlockOffensivePacket, nbt};

    agree::<BlockOffensivePacket>(600);
    agree::<nbt::Root>(200);
    assert_wire_laws!(BlockOffensivePacket);
}
