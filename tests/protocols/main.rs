//! Five real protocols, against bytes that other programs wrote.
//!
//! Each module stands alone, as a starting point to copy. It derives `Deserialize` only so that
//! these tests can read the expected values.

mod minecraft;
mod mqtt;
mod postgres;
mod rcon;
mod websocket;

use std::fmt::Debug;

use miaonet_schema::Trace;
use miaonet_schema::prelude::*;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

#[derive(Deserialize)]
struct Case {
    message: String,
    value: Value,
    #[serde(with = "hex")]
    hex: Vec<u8>,
}

/// Reads `count` cases, and turns the hex in the fields called `binary` into arrays of bytes.
fn cases(lines: &str, count: usize, binary: &[&str]) -> Vec<Case> {
    fn unhex(value: &mut Value) {
        match value {
            Value::String(text) => *value = json!(hex::decode(text).unwrap()),
            Value::Array(items) => items.iter_mut().for_each(unhex),
            _ => {}
        }
    }

    let mut cases: Vec<Case> =
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(cases.len(), count);
    let fields = cases.iter_mut().flat_map(|case| case.value.as_object_mut().unwrap());
    fields.filter(|(name, _)| binary.contains(&name.as_str())).for_each(|(_, value)| unhex(value));
    cases
}

/// How serde spells the variant `name` with these fields.
fn variant(name: &str, fields: &Value) -> Value {
    if *fields == json!({}) { json!(name) } else { json!({ name: fields }) }
}

trait Message: Encode + for<'de> Decode<'de> + DeserializeOwned + PartialEq + Debug {}
impl<T: Encode + for<'de> Decode<'de> + DeserializeOwned + PartialEq + Debug> Message for T {}

impl Case {
    /// Asserts that `json` and the bytes give each other, that a trace covers each bit once, and
    /// that any shorter input asks for more.
    fn holds_as<T: Message>(&self, json: &Value) -> T {
        let (value, bytes) = (T::deserialize(json).unwrap(), &self.hex);
        assert_eq!(value.to_bytes().as_ref(), Ok(bytes), "{json}");
        assert_eq!(value.encoded_len(), Ok(bytes.len()), "{json}");
        assert_eq!(T::decode(bytes).as_ref(), Ok(&value));

        let trace = Trace::of::<T, ()>(bytes, &mut ());
        assert_eq!(trace.error, None);
        let traced_bits = trace.spans.into_iter().flat_map(|span| span.bits);
        assert!(traced_bits.eq(0..8 * bytes.len()), "{json}");

        for cut in 0..bytes.len() {
            let needed = T::decode(&bytes[..cut]).unwrap_err().needed();
            assert!(needed.is_some_and(|needed| cut + needed <= bytes.len()), "{json} at {cut}");
        }
        value
    }

    fn holds_in<T: Message>(&self) {
        self.holds_as::<T>(&variant(&self.message, &self.value));
    }

    fn is_in<T: Registry>(&self) -> bool {
        T::PACKETS.iter().any(|packet| packet.name == self.message)
    }
}

fn refusal<T: Message>(bytes: &[u8]) -> String {
    T::decode(bytes).unwrap_err().to_string()
}

#[test]
fn mqtt_cases_hold() {
    let binary = ["payload", "will_message", "password"];
    for case in cases(include_str!("../data/mqtt.jsonl"), 25, &binary) {
        case.holds_in::<mqtt::Message>();
    }
}

#[test]
fn mqtt_refuses_reserved_bits_and_a_qos_of_3() {
    assert_eq!(refusal::<mqtt::Message>(b"\xc1\0"), "PingReq at byte 0: wrong magic");
    assert_eq!(
        refusal::<mqtt::Message>(b"\x36\x04\0\0\0\x01"),
        "Publish.qos at byte 0: 3 is above the maximum of 2"
    );
}

#[test]
fn postgres_cases_hold() {
    use postgres::*;
    for case in cases(include_str!("../data/postgres.jsonl"), 24, &["params", "columns"]) {
        if let Some(kind) = case.message.strip_prefix("Authentication") {
            case.holds_as::<Backend>(&json!({ "Authentication": variant(kind, &case.value) }));
        } else if case.is_in::<Backend>() {
            case.holds_in::<Backend>();
        } else if case.is_in::<Frontend>() {
            case.holds_in::<Frontend>();
        } else {
            case.holds_in::<Opening>();
        }
    }
}

#[test]
fn minecraft_cases_hold() {
    use minecraft::*;
    for case in cases(include_str!("../data/minecraft.jsonl"), 25, &["data"]) {
        match &*case.message {
            "Handshake" => case.holds_in::<HandshakingToServer>(),
            "StatusRequest" | "PingRequest" => case.holds_in::<StatusToServer>(),
            "StatusResponse" => case.holds_in::<StatusToClient>(),
            "LoginStart" | "LoginPluginResponse" => case.holds_in::<LoginToServer>(),
            "LoginSuccess" | "SetCompression" => case.holds_in::<LoginToClient>(),
            "Interact" | "SetPlayerPosition" => case.holds_in::<PlayToServer>(),
            _ => case.holds_in::<PlayToClient>(),
        }
    }
}

#[test]
fn websocket_cases_hold() {
    use websocket::*;
    let binary = ["mask_key", "payload", "unmasked_payload"];
    for case in cases(include_str!("../data/websocket.jsonl"), 21, &binary) {
        if case.message == "Frame" {
            let frame: Frame = case.holds_as(&case.value);
            assert_eq!(json!(frame.data()), case.value["unmasked_payload"]);
        } else {
            // The headers of frames too large to store, whose data is all `a`.
            let header: FrameHeader = case.holds_as(&case.value);
            let data = vec![b'a'; header.payload_len() as usize];
            let frame = Frame::new(header.opcode, &data, header.mask_key);
            let bytes = frame.to_bytes().unwrap();
            assert!(bytes.strip_prefix(&case.hex[..]) == Some(&frame.payload));
            assert!(Frame::decode(&bytes) == Ok(frame));
        }
    }
}

#[test]
fn websocket_refuses_a_length_with_a_shorter_form() {
    for bytes in [&b"\x82\x7e\0\x7d"[..], b"\x82\x7f\0\0\0\0\0\0\xff\xff"] {
        let message = "Frame.header at byte 0: the length has a shorter form";
        assert_eq!(refusal::<websocket::Frame>(bytes), message);
    }
}

#[test]
fn rcon_cases_hold() {
    for case in cases(include_str!("../data/rcon.jsonl"), 11, &[]) {
        let mut json = case.value.clone();
        json["kind"] = json!(case.message);
        if case.message.contains("Response") {
            case.holds_as::<rcon::Message<rcon::Response>>(&json);
        } else {
            case.holds_as::<rcon::Message<rcon::Request>>(&json);
        }
    }
}
