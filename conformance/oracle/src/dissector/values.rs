//! Whether an item has the value of a span.

use super::spans::Label;
use miaonet_schema::Datum;
use shark::Item;

/// `bytes` are those that the span lies in.
pub fn has_value(item: &Item, datum: &Datum, bytes: &[u8]) -> bool {
    let (value, words) = (item.value.as_str(), Label::of(item).value);
    match datum {
        Datum::Bytes => is_hex_of(value, bytes),
        Datum::Int(number) | Datum::Sum(number) | Datum::Variant(None, number) => {
            is_integer(value, *number)
        }
        Datum::Huge(number) => value == number.to_string(),
        // PDML has only the first digits of a float, and the label has all.
        Datum::F32(float) => {
            is_near(value, (*float).into(), 1e-5)
                && words.parse().is_ok_and(|it: f32| format!("{it:?}") == datum.to_string())
        }
        Datum::F64(float) => {
            is_near(value, *float, 1e-14)
                && words.parse().is_ok_and(|it: f64| format!("{it:?}") == datum.to_string())
        }
        Datum::Bool(true) | Datum::Present(true) => matches!(value, "1" | "True"),
        Datum::Bool(false) | Datum::Present(false) => matches!(value, "0" | "False"),
        Datum::Char(c) => is_integer(value, u32::from(*c).into()),
        // A `CString` is bytes, which `explain` shows as text.
        Datum::Text(text) => {
            value == escaped(text) || is_hex_of(value, bytes) || is_hex_of(value, text.as_bytes())
        }
        Datum::Ip(address) => value.parse() == Ok(*address),
        Datum::Socket(socket) => {
            let port = item.children.first().map(|port| port.value.parse());
            value.parse() == Ok(*socket.ip()) && port == Some(Ok(socket.port()))
        }
        Datum::Uuid(_) => value == datum.to_string(),
        Datum::Variant(Some(_), id) => is_integer(value, *id) && words == datum.to_string(),
        Datum::Flags(names, _) => has_flags(item, names),
        _ => false,
    }
}

/// The same for what a codec gave, if that is text or an integer. Rust has only its `Debug`.
pub fn has_coded_value(item: &Item, debug: &str) -> bool {
    let is_plain = item.value.chars().all(|c| c.is_ascii() && c != '\\');
    match debug.starts_with('"') {
        true => !is_plain || debug == format!("{:?}", item.value),
        false => debug.parse::<i128>().is_err() || debug == item.value,
    }
}

fn is_hex_of(value: &str, bytes: &[u8]) -> bool {
    value.replace(':', "") == hex::encode(bytes)
}

fn is_integer(value: &str, number: i128) -> bool {
    match value.strip_prefix("0x") {
        Some(hex) => u128::from_str_radix(hex, 16) == Ok(number as u128),
        None => value == number.to_string(),
    }
}

fn is_near(value: &str, float: f64, error: f64) -> bool {
    let Ok(shown) = value.parse::<f64>() else { return false };
    // The first digits of the greatest double round up to infinity.
    let (shown, float) = (shown.clamp(f64::MIN, f64::MAX), float.clamp(f64::MIN, f64::MAX));
    (shown - float).abs() <= float.abs() * error || shown.is_nan() && float.is_nan()
}

/// `explain` leaves out a flag whose bits others have named, so one of several bits may be set besides.
fn has_flags(item: &Item, names: &[&str]) -> bool {
    let set = item.children.iter().map(Label::of).filter(|flag| flag.value == "True");
    let is_set = |name: &&str| set.clone().any(|flag| flag.name == *name);
    let has_unions =
        item.children.iter().any(|it| Label::of(it).bits.matches(['0', '1']).count() > 1);
    names.iter().all(is_set) && (has_unions || set.count() == names.len())
}

/// Text as PDML has it.
fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '\0' => "␀".into(),
        '\t' | '\n' | '\r' => c.into(),
        _ if c.is_ascii_control() => format!("\\x{:x}", c as u8),
        _ => String::from(c),
    };
    text.chars().map(escape).collect()
}
