//! JSON for any derived type, both ways. `docs/json.md` has the rules.
//!
//! ```
//! use miaonet_tools::json;
//!
//! #[derive(miaonet_schema::Packet, Debug, PartialEq)]
//! struct Say {
//!     room: Option<u8>,
//!     text: String,
//! }
//!
//! let say = Say { room: None, text: "hi".into() };
//! assert_eq!(json::to_string(&say)?, r#"{"room":null,"text":"hi"}"#);
//! assert_eq!(json::from_str::<Say>(r#"{"text": "hi"}"#)?, say);
//! # Ok::<(), json::Error>(())
//! ```

mod document;
mod error;
mod float;
mod form;
mod read;
mod scalar;
mod tokens;
mod typed;
mod write;

pub use error::Error;

use std::borrow::Cow;

use miaonet_schema::reflect::{Reflect, Type, Value, from_value, part};

use document::Document;
use write::Writer;

/// How deep arrays and objects may nest in what is read. The deepest NBT takes three quarters of it.
pub(crate) const MAX_DEPTH: usize = 2052;

/// Appends `value`, on one line that holds nothing that a terminal would obey.
///
/// # Errors
/// If it holds a codec's value that has no conversion. `out` is then as it was.
pub fn write<'v, T: Reflect<'v>>(value: &T, out: &mut Vec<u8>) -> Result<(), Error> {
    Writer::run(out, T::ty(), |writer| writer.part(&part(value)))
}

/// Appends `{"packet": …, "id": …, "value": …}`. A registry gives its packet's name and ID. Any other
/// type gets `name`, and an `id` of `null`.
///
/// # Errors
/// As for [`write()`].
pub fn write_message<'v, T: Reflect<'v>>(
    value: &T,
    name: &str,
    out: &mut Vec<u8>,
) -> Result<(), Error> {
    Writer::run(out, T::ty(), |writer| writer.message(T::ty(), name, &part(value)))
}

/// What [`write()`] would append.
///
/// # Errors
/// As for [`write()`].
pub fn to_string<'v, T: Reflect<'v>>(value: &T) -> Result<String, Error> {
    let mut out = Vec::new();
    write(value, &mut out)?;
    Ok(String::from_utf8(out).expect("only text is written"))
}

/// The JSON of what `value` stands for, with `null` for any part that does not suit `ty`.
pub(crate) fn value_to_string(ty: Type, value: &Value) -> String {
    let mut out = Vec::new();
    _ = Writer::run(&mut out, ty, |writer| writer.part(&typed::Typed(Some(ty), value)));
    String::from_utf8_lossy(&out).into()
}

/// Reads a value of the type `ty`, from which [`from_value`] can make one that borrows.
///
/// # Errors
/// If `text` is not JSON, or not such a value.
pub fn read(ty: Type, text: &[u8]) -> Result<Value, Error> {
    read::value(ty, Document::parse(text)?.root()).map_err(|error| error.leaving(ty))
}

/// Reads a `T`.
///
/// # Errors
/// As for [`read`].
pub fn from_str<T: for<'v> Reflect<'v>>(text: &str) -> Result<T, Error> {
    let ty = Type::of::<T>();
    from_value(&read(ty, text.as_bytes())?).map_err(|misfit| Error::from(misfit).leaving(ty))
}

/// A `{"packet": …, "value": …}` whose type is not known yet. Keys other than those and `id` are
/// ignored.
pub struct Message<'t> {
    document: Document<'t>,
    packet: Cow<'t, str>,
}

impl<'t> Message<'t> {
    /// Checks the syntax of `text`, and finds its `packet`.
    ///
    /// # Errors
    /// If `text` is not JSON, or not an object with a `packet`.
    pub fn parse(text: &'t [u8]) -> Result<Self, Error> {
        let document = Document::parse(text)?;
        let packet = read::packet_name(document.root())?;
        Ok(Self { document, packet })
    }

    /// The name of its packet.
    pub fn packet(&self) -> &str {
        &self.packet
    }

    /// Reads it as the type `ty`. A registry must have a packet of its name, and of its `id` if it has
    /// one. Any other type is read from `value`, whatever the name.
    ///
    /// # Errors
    /// If it is not such a value.
    pub fn read(&self, ty: Type) -> Result<Value, Error> {
        read::message(ty, self.document.root()).map_err(|error| error.leaving(ty))
    }
}
