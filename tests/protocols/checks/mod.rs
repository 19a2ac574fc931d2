//! Each protocol's tests, and what they ask of a line of `tests/data`.

mod dns;
mod ipv4;
mod kafka;
mod mavlink;
mod minecraft;
mod mqtt;
mod postgres;
mod rcon;
mod samples;
mod serial;
mod websocket;

use std::fmt::Debug;

use miaonet_schema::Trace;
use miaonet_schema::prelude::*;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

#[derive(Deserialize)]
struct Case {
    #[serde(alias = "name")]
    message: String,
    value: Value,
    #[serde(with = "hex")]
    hex: Vec<u8>,
    exact: Option<bool>,
    #[serde(default)]
    error: bool,
}

/// Reads `count` cases, and turns the hex at the paths in `binary` into arrays of bytes.
fn cases(lines: &str, count: usize, binary: &[&str]) -> Vec<Case> {
    let mut cases: Vec<Case> =
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(cases.len(), count);
    for case in &mut cases {
        for path in binary {
            unhex(&mut case.value, &path.split('.').collect::<Vec<_>>());
        }
    }
    cases
}

/// A path leads through every item of an array.
fn unhex(value: &mut Value, path: &[&str]) {
    match (&mut *value, path) {
        (Value::String(text), []) => *value = json!(hex::decode(text).unwrap()),
        (Value::Array(items), _) => items.iter_mut().for_each(|item| unhex(item, path)),
        (Value::Object(fields), [name, path @ ..]) => {
            fields.get_mut(*name).into_iter().for_each(|field| unhex(field, path));
        }
        _ => {}
    }
}

/// How serde spells the variant `name` with these fields.
fn variant(name: &str, fields: &Value) -> Value {
    if *fields == json!({}) { json!(name) } else { json!({ name: fields }) }
}

trait Checkable: Encode + for<'de> Decode<'de> + DeserializeOwned + PartialEq + Debug {}
impl<T: Encode + for<'de> Decode<'de> + DeserializeOwned + PartialEq + Debug> Checkable for T {}

impl Case {
    /// Asserts that `json` and the bytes give each other, that a trace covers each bit once, and
    /// that any shorter input asks for more.
    fn holds_as<T: Checkable>(&self, json: &Value) -> T {
        let (name, value, bytes) = (&self.message, T::deserialize(json).unwrap(), &self.hex);
        assert_eq!(T::decode(bytes).as_ref(), Ok(&value), "{name}");
        let encoded = value.to_bytes().unwrap();
        assert_eq!(value.encoded_len(), Ok(encoded.len()), "{name}");
        assert_eq!(T::decode(&encoded).as_ref(), Ok(&value), "{name}");
        if self.exact != Some(false) {
            assert_eq!(hex::encode(encoded), hex::encode(bytes), "{name}");
        }

        let trace = Trace::of::<T, ()>(bytes, &mut ());
        assert_eq!(trace.error, None);
        let traced_bits = trace.spans.into_iter().flat_map(|span| span.bits);
        assert!(traced_bits.eq(0..8 * bytes.len()), "{name}");

        for cut in 0..bytes.len() {
            let needed = T::decode(&bytes[..cut]).unwrap_err().needed();
            assert!(needed.is_some_and(|needed| cut + needed <= bytes.len()), "{name} at {cut}");
        }
        value
    }

    fn holds_in<T: Checkable>(&self) {
        self.holds_as::<T>(&variant(&self.message, &self.value));
    }

    fn is_in<T: Registry>(&self) -> bool {
        T::PACKETS.iter().any(|packet| packet.name == self.message)
    }
}

/// Asserts that each good case holds, and that the bad ones are refused in these words.
fn all_hold<T: Checkable>(cases: &[Case], refusals: &[&str]) {
    for case in cases.iter().filter(|case| !case.error) {
        case.holds_as::<T>(&case.value);
    }
    let bad = cases.iter().filter(|case| case.error);
    assert_eq!(bad.map(|case| refusal::<T>(&case.hex)).collect::<Vec<_>>(), refusals);
}

fn refusal<T: Checkable>(bytes: &[u8]) -> String {
    T::decode(bytes).unwrap_err().to_string()
}
