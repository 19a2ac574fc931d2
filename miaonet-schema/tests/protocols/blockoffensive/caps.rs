//! Each cap admits its own value and refuses one more, both ways.

use miaonet_schema::prelude::*;
use miaonet_schema::protocols::blockoffensive::*;
use miaonet_schema::{ErrorKind, Role, Span, Trace};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{cause, vectors};

/// The JSON of a vector of `packet` that has something at `pointer`.
fn example(packet: &str, pointer: &str) -> Value {
    let mut of_packet = vectors().filter(|vector| vector.message.packet == packet);
    of_packet.find(|vector| vector.value.pointer(pointer).is_some()).unwrap().json()
}

fn encode(json: &Value) -> Result<Vec<u8>, miaonet_schema::Error> {
    BlockOffensivePacket::deserialize(json).unwrap().to_bytes()
}

/// Checks the cap on what is at `pointer`, for which `of_size` makes values.
#[track_caller]
fn is_capped(mut json: Value, pointer: &str, cap: usize, of_size: impl Fn(usize) -> Value) {
    let mut encode_with = |size| {
        *json["value"].pointer_mut(pointer).unwrap() = of_size(size);
        encode(&json)
    };
    let is_the_cap = |kind: &ErrorKind| matches!(*kind, ErrorKind::AboveMax { found, max, .. } if (found, max) == (cap as i128 + 1, cap as i128));
    let (mut bytes, refusal) = (encode_with(cap).unwrap(), encode_with(cap + 1).unwrap_err());
    assert!(is_the_cap(refusal.kind()), "{refusal}");

    // One more, spliced in by hand: a prefix that is one higher, and a byte to go with it.
    let trace = Trace::of::<BlockOffensivePacket, ()>(&bytes, &mut ());
    assert_eq!(trace.error, None);
    let is_prefix = |span: &&Span| {
        matches!(span.role, Role::Len | Role::Count) && refusal.path().ends_with(&span.path)
    };
    let prefix = trace.spans.iter().find(is_prefix).unwrap();
    let higher = Varint(prefix.value.to_string().parse::<u32>().unwrap() + 1).to_bytes().unwrap();
    bytes.splice(prefix.bits.start / 8..prefix.bits.end / 8, higher.into_iter().chain(*b"a"));
    let refusal = BlockOffensivePacket::decode(&bytes).unwrap_err();
    assert!(is_the_cap(refusal.kind()), "{refusal}");
}

#[derive(Packet)]
struct Varint(#[packet(repr = varint)] u32);

#[test]
fn text_is_capped_in_utf16_units() {
    let caps = [
        ("MvpMessage", "/extra_info2", 262_144),
        ("CSScoreboard", "/map", 128),
        ("DeathMessage", "/killer", 262_144),
        ("DeathMessage", "/arg", 32_767),
        ("CSGameWeaponData", "/weapon_data_map/0/1/weapon_data/0/0", 32_767),
        ("CSGameWeaponData", "/weapon_data_map/0/1/weapon_data/0/1/0", 32_767),
        ("KillCam", "/killer_name", 32_767),
        ("SpectatorRoster", "/names/0", 64),
        ("VoteSync", "/title_key", 128),
        ("PingS2C", "/sender_name", 64),
        ("MvpMusicUpload", "/display_name", 64),
        ("CSScoreboardSync", "/map", 32_767),
        ("IntroSequence", "/game_type", 128),
        ("IntroSequence", "/map_name", 128),
        ("IntroSequence", "/preview_item_id", 128),
        ("IntroClientDone", "/reason", 128),
    ];
    for (packet, pointer, cap) in caps {
        let text = |units: usize| json!(format!("😀{}", "喵".repeat(units - 2)));
        is_capped(example(packet, pointer), pointer, cap, text);
    }
}

#[test]
fn lists_and_bytes_are_capped() {
    for packet in ["MvpMusicUpload", "MvpMusicChunk"] {
        is_capped(example(packet, "/data"), "/data", 16_384, |len| json!("00".repeat(len)));
    }
    for (packet, pointer, cap) in [
        ("CSScoreboard", "/rounds", 64),
        ("CSScoreboardSync", "/rounds", 4096),
        ("ShopNearbyDrops", "/drops", 32),
        ("IntroSequence", "/players", 10),
    ] {
        let mut json = example(packet, &format!("{pointer}/0"));
        let item = json["value"].pointer(pointer).unwrap()[0].clone();
        if let Some(held) = json["value"].get_mut("held_items") {
            *held = json!(vec![Value::Null; cap]);
        }
        is_capped(json, pointer, cap, |count| json!(vec![&item; count]));
    }
}

#[test]
fn each_player_of_an_intro_holds_one_stack() {
    let mut json = example("IntroSequence", "/players/0");
    json["value"]["held_items"].as_array_mut().unwrap().push(Value::Null);
    assert_eq!(encode(&json).unwrap_err().path(), "IntroSequence.held_items");
}

#[test]
fn a_message_is_capped_by_its_direction() {
    // A discriminator, a count of three bytes, and a byte for each empty name.
    let roster = |len: usize| SpectatorRoster { names: vec![String::new(); len - 4] };
    let payload = ToClientPayload(roster(1_048_576).into());
    let mut bytes = payload.to_bytes().unwrap();
    assert!(ToClientPayload::decode(&bytes) == Ok(payload));

    let too_long = "a byte length of 1048577 is above the maximum of 1048576";
    assert_eq!(cause(ToClientPayload(roster(1_048_577).into()).to_bytes()), too_long);
    bytes.push(0);
    assert_eq!(cause(ToClientPayload::decode(&bytes)), too_long);
    assert_eq!(cause(BlockOffensivePacket::decode(&bytes[CHANNEL.len() + 2..])), too_long);

    // No valid packet of a client's comes near its cap, so only decoding can meet it.
    let upward = |len| [&b"\x0d\x13blockoffensive:main"[..], &vec![14; len]].concat();
    assert_eq!(cause(ToServerPayload::decode(&upward(32_767))), "32766 bytes are left over");
    assert_eq!(
        cause(ToServerPayload::decode(&upward(32_768))),
        "a byte length of 32768 is above the maximum of 32767"
    );
}
