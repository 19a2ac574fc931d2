use std::collections::BTreeSet;
use std::fmt::Debug;

use miaonet_schema::prelude::*;
use miaonet_schema::protocols::miaonet::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Deserialize)]
struct Vector {
    packet: String,
    id: Option<u32>,
    value: Value,
    frame: String,
}

fn vectors() -> impl Iterator<Item = Vector> {
    include_str!("../data/miaonet-vectors.jsonl")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
}

fn unhex(text: &str) -> Vec<u8> {
    hex::decode(text.replace(' ', "")).unwrap()
}

/// Checks bytes against JSON both ways, and that no shorter input decodes.
fn holds<T>(bytes: &[u8], json: &Value) -> T
where
    T: Encode + for<'de> Decode<'de> + Serialize + DeserializeOwned + PartialEq + Debug,
{
    let value = T::deserialize(json).unwrap();
    assert_eq!(value.to_bytes().unwrap(), bytes, "{json}");
    assert_eq!(value.encoded_len().unwrap(), bytes.len());
    assert_eq!(T::decode(bytes).unwrap(), value);
    assert_eq!(&serde_json::to_value(&value).unwrap(), json);
    for cut in 0..bytes.len() {
        assert!(T::decode(&bytes[..cut]).unwrap_err().needed().is_some(), "{json} cut at {cut}");
    }
    value
}

#[test]
fn every_vector_holds_both_ways() {
    let mut ids = BTreeSet::new();
    for Vector { packet, id, value, frame } in vectors() {
        match &*packet {
            "HandshakeData" => drop(holds::<HandshakeData>(&unhex(&frame), &value)),
            "HandshakeAck" => drop(holds::<HandshakeAck>(&unhex(&frame), &value)),
            name => {
                let json = json!({ "packet": name, "value": value });
                let packet: MiaoPacket = holds(&unhex(&frame), &json);
                assert_eq!((Some(packet.id()), packet.name()), (id, name));
                ids.insert(packet.id());
            }
        }
    }
    assert_eq!(ids, (1..=MiaoPacket::LAST_STOCK_ID).collect());
}

#[test]
fn a_payload_cut_short_inside_a_whole_frame_is_malformed() {
    for vector in vectors().filter(|vector| vector.id.is_some()) {
        let mut frame = unhex(&vector.frame);
        while frame.len() > HEADER_LEN {
            frame.pop();
            let len = u16::try_from(frame.len() - HEADER_LEN).unwrap();
            frame[..2].copy_from_slice(&len.to_le_bytes());
            assert_eq!(MiaoPacket::decode(&frame).unwrap_err().needed(), None);
        }
    }
}

#[test]
fn the_extensions_have_these_bytes() {
    let hair = json!({ "length": 4, "color": { "r": 1, "g": 2, "b": 3, "a": 255 } });
    let update = json!({
        "dash0_hair_info": null, "dash1_hair_info": hair, "dash2_hair_info": null,
        "feather_hair_info": hair, "sprite_mode": 9,
    });
    let cases = [
        ("GotKicked", "0500 1700 03 0200 6869", json!({ "reason": 3, "message": "hi" })),
        ("PlayerGraphicsUpdate", "0c00 1800 1a 04010203ff 04010203ff 09", update.clone()),
        (
            "PlayerGraphicsUpdateNotification",
            "1000 1900 07000000 1a 04010203ff 04010203ff 09",
            json!({ "player_id": 7, "packet": update }),
        ),
        (
            "CommandRequest",
            "1100 1a00 01000000 0400 6a6f696e 0100 03 02000000",
            json!({ "request_id": 1, "command": "join", "args": [{ "type": 3, "value": 2 }] }),
        ),
        (
            "CommandResponse",
            "0b00 1b00 01000000 01 0200 6e6f 0000",
            json!({ "request_id": 1, "error": "no", "segments": [] }),
        ),
        ("PlayerSettings", "0200 1c00 01 00", json!({ "frames": true, "emotes": false })),
        ("ExtensionsEnabled", "0000 1d00", json!({})),
    ];
    for (name, bytes, value) in cases {
        holds::<MiaoPacket>(&unhex(bytes), &json!({ "packet": name, "value": value }));
    }
}

#[test]
fn a_hello_is_the_magic_and_then_the_handshake() {
    let first = vectors().next().unwrap();
    let bytes = unhex(&format!("06030001044d69616f4e65742b020002{}", first.frame));
    assert_eq!(holds::<ClientHello>(&bytes, &first.value).data, HandshakeData::new("Madeline"));
    assert!(ClientHello::decode(&unhex(&format!("07{}", hex::encode(&bytes[1..])))).is_err());
}

#[test]
fn decoding_is_stricter_than_the_reference_implementation() {
    let cases = [
        ("0500 0300 07000000 00", "a byte left over"),
        ("0200 1c00 02 00", "a bool of 2"),
        ("0300 1000 0100 ff", "invalid UTF-8"),
        ("0a00 0900 07000000 04 0000 00 0000", "a presence bit that no field claims"),
        ("0700 1400 0700 00 00 0000 00", "an emote with no frames"),
        ("0800 1100 00000000 0100 04 00", "an unknown type of segment"),
        ("0200 0a00 ffff", "a count with nothing behind it"),
        ("0000 0000", "the reserved ID"),
        ("0000 1e00", "an ID past the last"),
    ];
    for (bytes, fault) in cases {
        assert_eq!(MiaoPacket::decode(&unhex(bytes)).expect_err(fault).needed(), None, "{fault}");
    }
}

#[test]
fn an_emote_frame_is_measured_in_utf16_units() {
    let encodes = |frame: String| {
        let (category, prefix) = (EmoteAtlasCategory::Gui, String::new());
        EmoteData { fps: 7, r#loop: true, category, prefix, frames: vec![frame] }.to_bytes().is_ok()
    };
    assert!(encodes("喵".repeat(255)));
    assert!(!encodes("🍓".repeat(128)));
}

#[test]
fn a_segment_whose_value_is_not_of_its_type_is_refused() {
    for json in [json!({ "type": 2, "value": "x" }), json!({ "type": 4, "value": 1 })] {
        assert!(CommandSegment::deserialize(json).unwrap_err().to_string().contains("type 0"));
    }
}

fn at(sid: &str, room: &str) -> PlayerLocation {
    PlayerLocation::new(sid, AreaMode::Normal, room)
}

#[test]
fn locations_have_kinds_and_map_sets() {
    use LocationKind::*;
    let cases = [
        (at("", ""), Empty, Some("")),
        (at("a/b/c", ""), DebugMap, Some("a")),
        (at("ab", "1"), InMap, None),
        (at("", "1"), Malformed, Some("")),
    ];
    for (location, kind, set) in cases {
        assert_eq!((location.kind(), location.map_set()), (kind, set));
    }
}

#[test]
fn a_change_of_location_is_classified_and_decides_who_sees() {
    let b_side = PlayerLocation::new("a/b", AreaMode::BSide, "1");
    let cases = [
        (at("a/b", "1"), at("a/b", "1"), ChangeResult::None, true),
        (at("", ""), at("", ""), ChangeResult::None, false),
        (at("a/b", ""), at("a/b", "1"), ChangeResult::FromDebugMap, true),
        (at("a/b", "1"), at("a/b", "2"), ChangeResult::RoomOnly, true),
        (at("a/b", "1"), at("a/b", ""), ChangeResult::RoomOnly, false),
        (at("a/b", "1"), at("A/b", "1"), ChangeResult::All, false),
        (at("a/b", "1"), b_side, ChangeResult::All, false),
    ];
    for (old, new, change, sees) in cases {
        assert_eq!((old.change_to(&new), old.sees(&new)), (change, sees), "{old:?} {new:?}");
    }
}

#[test]
fn animations_flags_and_hair_have_their_meanings() {
    let ids = ["idle", "faint", "dash", "launch", "moonwalk"].map(|name| Animation::named(name).0);
    assert_eq!(ids, [0, 20, 44, 73, 65535]);
    assert_eq!((Animation(62).name(), Animation(74).name()), (Some("starFly"), None));
    assert_eq!(format!("{:?}", FrameFlags::from_bits_retain(0x18)), "DASHES_CHANGE | 0x10");
    let hair = unhex("0444b7ffff 04ac3232ff 05ff6defff 07f2eb6dff");
    assert_eq!(PlayerGraphicsInfo::default().to_bytes().unwrap(), hair);
}
