use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use miaonet_schema::layout::{Step, ValueType};
use miaonet_schema::prelude::*;
use miaonet_schema::protocols::miaonet_v05::*;
use miaonet_schema::{Direction, Error};
use serde::Deserialize;

#[derive(Deserialize)]
struct Vector {
    packet: String,
    id: Option<u32>,
    session: Option<String>,
    frame: String,
}

fn unhex(text: &str) -> Vec<u8> {
    hex::decode(text.replace(' ', "")).unwrap()
}

/// The pools at the two ends of one direction.
#[derive(Default)]
struct Link {
    sender: StringPool,
    receiver: StringPool,
}

impl Link {
    /// Checks a vector both ways, and that no shorter input decodes or changes the pool.
    fn holds<T>(&mut self, vector: &Vector) -> T
    where
        T: EncodeWith<StringPool> + for<'de> DecodeWith<'de, StringPool>,
    {
        let bytes = unhex(&vector.frame);
        for cut in 0..bytes.len() {
            let error = T::decode_with(&bytes[..cut], &mut self.receiver).err().unwrap();
            assert!(error.needed().is_some(), "{} cut at {cut}", vector.packet);
        }
        assert_eq!(self.receiver, self.sender);
        let value = T::decode_with(&bytes, &mut self.receiver).unwrap();
        let mut again = Vec::new();
        value.encode_with(&mut again, &mut self.sender).unwrap();
        assert_eq!(hex::encode(again), vector.frame);
        value
    }
}

#[test]
fn every_vector_holds_both_ways() {
    let (mut ids, mut sessions) = (BTreeSet::new(), BTreeMap::<_, Link>::new());
    for line in include_str!("../data/miaonet-0.5-vectors.jsonl").lines() {
        let vector: Vector = serde_json::from_str(line).unwrap();
        sessions.remove(&None);
        let link = sessions.entry(vector.session.clone()).or_default();
        match &*vector.packet {
            "VersionCheck" => _ = link.holds::<VersionCheck>(&vector),
            "VersionReply" => _ = link.holds::<VersionReply>(&vector),
            "HandshakeData" => _ = link.holds::<HandshakeData>(&vector),
            "HandshakeAck" => _ = link.holds::<HandshakeAck>(&vector),
            name => {
                let packet: MiaoPacket = link.holds(&vector);
                assert_eq!((Some(packet.id()), packet.name()), (vector.id, name));
                ids.insert(packet.id());
            }
        }
    }
    assert_eq!(ids, (1..=38).collect());
}

#[test]
fn packets_travel_their_way() {
    let ids = |way| {
        let packets = MiaoPacket::PACKETS.iter().filter(|packet| packet.direction == way);
        packets.map(|packet| packet.id).collect::<Vec<_>>()
    };
    assert_eq!(ids(Direction::ToServer), [4, 6, 8, 12, 14, 16, 17, 19, 22, 23, 26, 29, 33, 35]);
    assert_eq!(ids(Direction::Both), [31, 32]);
}

#[test]
fn a_hello_is_the_magic_and_a_version_whose_third_number_is_free() {
    let hello = |version| {
        ClientHello::decode(&unhex(&format!("06030001044d69616f4e65742b020002 {version}"))).unwrap()
    };
    assert_eq!(hello("0000 0500 0900").0.reply().to_bytes().unwrap(), [1]);
    for version in ["0000 0400 0000", "0100 0500 0000"] {
        assert_eq!(hello(version).0.reply().to_bytes().unwrap(), unhex("00 0000 0500 0000"));
    }
}

#[test]
fn debug_output_shows_nothing_of_a_token() {
    let print = |token: &[u8]| {
        let auth_data = AuthData(token.into());
        let ack = HandshakeAck {
            result: AuthResult::Success,
            auth_data: Some(auth_data.clone()),
            denied_reason: None,
        };
        let (lang_code, net_mods) = (LanguageCode::English, vec![]);
        let data = HandshakeData { lang_code, is_authorize: false, auth_data, net_mods };
        format!("{data:?} {data:#?} {data:x?} {ack:?} {ack:#?}")
    };
    assert_eq!(print(b"secret"), print(b""));
    assert!(print(b"secret").contains("auth_data: AuthData(..)"));
}

/// Decodes a sound whose name has this ID and, if it is being defined, this text.
fn receive(pool: &mut StringPool, id: u32, text: Option<&str>) -> Result<Arc<str>, String> {
    let mut bytes = (id | u32::from(text.is_some()) << 31).to_le_bytes().to_vec();
    if let Some(text) = text {
        bytes.extend(u16::try_from(text.len()).unwrap().to_le_bytes());
        bytes.extend(text.as_bytes());
    }
    bytes.push(0);
    let sound = PlayerPlayedAudio::decode_with(&bytes, pool);
    sound.map(|sound| sound.event).map_err(|error| error.kind().to_string())
}

fn send(pool: &mut StringPool, text: &str) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    PlayerPlayedAudio { event: text.into(), param: None }.encode_with(&mut bytes, pool)?;
    Ok(bytes)
}

#[test]
fn the_pool_takes_definitions_only_in_order() {
    let pool = &mut StringPool::new();
    let steps = [
        (0, None, Err("0 is below the minimum of 1")),
        (0, Some("a"), Err("0 is below the minimum of 1")),
        (131, None, Ok("surface_index")),
        (132, None, Err("string 132 was never defined")),
        (133, Some("a"), Err("string 133 is defined before string 132")),
        (2, Some("idle"), Ok("idle")),
        (2, Some("Idle"), Err("string 2 has another text")),
        (132, Some("idle"), Ok("idle")),
        (132, None, Ok("idle")),
        (133, Some("a"), Ok("a")),
    ];
    for (id, text, outcome) in steps {
        assert_eq!(receive(pool, id, text), outcome.map(Arc::from).map_err(String::from));
    }
    assert_eq!((pool.id("idle"), pool.next_id()), (Some(2), 134));
}

#[test]
fn a_debug_build_starts_at_the_first_id() {
    assert_eq!(send(&mut StringPool::empty(), "idle").unwrap(), unhex("01000080 0400 69646c65 00"));
}

#[test]
fn each_limit_of_the_pool_holds_both_ways() {
    let limits = [(4096, 4, "4,096 new strings"), (1024, 1024, "1 MiB"), (0, 1025, "of 1024")];
    for (fitting, width, cause) in limits {
        let Link { sender, receiver } = &mut Link::default();
        for number in 0..fitting {
            let text = format!("{number:0width$}");
            send(sender, &text).unwrap();
            assert_eq!(*receive(receiver, 132 + number, Some(&text)).unwrap(), text);
        }
        let text = "x".repeat(if fitting == 0 { width } else { 1 });
        assert!(send(sender, &text).unwrap_err().to_string().contains(cause));
        assert!(receive(receiver, 132 + fitting, Some(&text)).unwrap_err().contains(cause));
        // A full pool still serves what it has.
        assert_eq!(send(sender, "idle").unwrap(), unhex("02000000 00"));
        assert_eq!(*receive(receiver, 2, Some("idle")).unwrap(), *"idle");
    }
}

#[test]
fn malformed_frames_are_refused() {
    let pose = "00000000 00000000 01000000 0000 00000000 00000000";
    let cases = [
        ("0c00 0b00 0000000000000000 00 00 0000".into(), "may have no `source_player`"),
        ("0c00 0b00 ffffffffffffffff 04 00 0000".into(), "below the minimum"),
        ("0c00 0b00 004037f47528ca2b 04 00 0000".into(), "above the maximum"),
        (format!("1a00 0400 {pose} 0c 00 00 00"), "never both"),
        (format!("1800 0400 {pose} 20 00"), "belong to no field"),
        ("0700 0e00 0700 00 00 0000 00".into(), "below the minimum"),
        ("0500 1900 07000000 00".into(), "left over"),
        ("0000 0000".into(), "unknown tag 0"),
        ("0000 2700".into(), "unknown tag 39"),
    ];
    for (bytes, cause) in cases {
        let error = MiaoPacket::decode_with(&unhex(&bytes), &mut StringPool::new()).unwrap_err();
        assert!(error.to_string().contains(cause) && error.needed().is_none(), "{error}");
    }
}

#[test]
fn nothing_held_has_no_offset() {
    let held = Holdable { offset: Some(Vector2::default()), ..Holdable::default() };
    assert!(held.encode_with(&mut Vec::new(), &mut StringPool::new()).is_err());
}

/// Nothing else in a sound is an `Arc<str>`, so only the field can tell the layout that it is text.
#[test]
fn the_layout_knows_that_a_pooled_string_is_text() {
    let table = PlayerPlayedAudio::layout().table();
    let Step::Field(event) = &table.root().steps[0] else { panic!() };
    assert_eq!(event.shape.value_type(), ValueType::Text);
}
