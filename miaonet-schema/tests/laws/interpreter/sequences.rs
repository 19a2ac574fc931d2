//! Text and lists, and the ways in which they end.

use super::expressions::Scope;
use super::shapes::within;
use super::{Outcome, Reader, Stop, Value, require};
use miaonet_schema::layout::*;
use miaonet_schema::{Datum, Role};

impl Reader<'_> {
    pub(super) fn text(
        &mut self,
        encoding: Encoding,
        ending: Ending,
        bounds: Bounds,
        max_utf16: Option<i128>,
        scope: &Scope<'_>,
    ) -> Outcome<Value> {
        let unit = code_unit(encoding, 0).len();
        let (mut terminator, mut padding) = (0, 0);
        let len = match ending {
            Ending::Count(source) => self.len(source, scope, Role::Count)?.saturating_mul(unit),
            Ending::Len(source, pad) => {
                let len = self.len(source, scope, Role::Len)?;
                self.cursor.after(len)?;
                if let Some(pad) = pad.map(|pad| code_unit(encoding, pad)) {
                    let units = self.cursor.rest()[..len].rchunks_exact(unit);
                    padding = unit * units.take_while(|unit| *unit == pad).count();
                }
                len - padding
            }
            Ending::Until(until) => {
                let len;
                (len, terminator) = self.search(until, encoding)?;
                len
            }
            _ => panic!("text cannot end with {ending:?}"),
        };
        within(bounds, len as i128)?;
        let bytes = self.cursor.take(len, scope.order)?;
        let text = decode(encoding, &bytes).ok_or(Stop::Refused("invalid text"))?;
        let units = text.encode_utf16().count() as i128;
        require(max_utf16.is_none_or(|max| units <= max), "too many UTF-16 units")?;
        require(!(matches!(ending, Ending::Len(_, Some(0))) && text.contains('\0')), "a zero")?;
        self.cursor.note(Role::Value, Datum::Text(text.clone()));
        self.cursor.skip(padding, Role::Padding)?;
        if let Ending::Until(until) = ending {
            self.cursor.skip(terminator, Role::Terminator)?;
            self.after_terminator(until, terminator > 0)?;
        }
        Ok(Value::Text(text))
    }

    pub(super) fn delimited(
        &mut self,
        until: Until,
        inner: &Shape,
        scope: &Scope<'_>,
    ) -> Outcome<Value> {
        let (len, terminator) = self.search(until, Encoding::Opaque)?;
        let value = self.region(len, None, |reader| reader.shape(inner, scope, None))?;
        self.cursor.skip(terminator, Role::Terminator)?;
        self.after_terminator(until, terminator > 0).map(|()| value)
    }

    /// The lengths of the data and of its terminator, which is 0 if that is left out.
    fn search(&self, until: Until, encoding: Encoding) -> Outcome<(usize, usize)> {
        let terminator = match until.terminator {
            Terminator::Unit(unit) => code_unit(encoding, unit),
            Terminator::Bytes(bytes) => bytes.into(),
            other => panic!("unknown terminator: {other:?}"),
        };
        let rest = self.cursor.rest();
        let mut starts = (0..rest.len()).step_by(code_unit(encoding, 0).len());
        match starts.find(|start| rest[*start..].starts_with(&terminator)) {
            Some(len) => Ok((len, terminator.len())),
            None if until.or_end || until.within.is_some() => Ok((rest.len(), 0)),
            None => Err(Stop::Refused("no terminator")),
        }
    }

    fn after_terminator(&mut self, until: Until, was_there: bool) -> Outcome<()> {
        if until.within.is_some() {
            return self.cursor.pad(self.cursor.rest().len(), None);
        }
        require(!(until.or_end && was_there && self.cursor.is_empty()), "a stray terminator")
    }

    /// Whether a list ends here.
    fn take_terminator(&mut self, until: Until, unit: Int) -> Outcome<bool> {
        if (until.or_end || until.within.is_some()) && self.cursor.is_empty() {
            return Ok(true);
        }
        match until.terminator {
            Terminator::Unit(value) if self.cursor.take_if(unit, value)? => {
                self.cursor.note(Role::Terminator, Datum::Bytes);
            }
            Terminator::Bytes(bytes) if self.cursor.rest().starts_with(bytes) => {
                self.cursor.skip(bytes.len(), Role::Terminator)?;
            }
            _ => return Ok(false),
        }
        self.after_terminator(until, true).map(|()| true)
    }

    pub(super) fn list(
        &mut self,
        kind: Collection,
        ending: Ending,
        unit: Int,
        bounds: Bounds,
        item: &Shape,
        scope: &Scope<'_>,
    ) -> Outcome<Value> {
        let read = |reader: &mut Self| {
            let items = reader.items(ending, unit, item, scope)?;
            within(bounds, items.len() as i128)?;
            let is_aligned = reader.cursor.position.is_multiple_of(8);
            require(is_aligned || scope.order.is_some(), "the items end in mid-byte")?;
            require(kind == Collection::Sequence || all_differ(kind, &items), "a duplicate key")?;
            Ok(Value::List(items))
        };
        match ending {
            Ending::Len(source, pad) => {
                let len = self.len(source, scope, Role::Len)?;
                self.region(len, pad, read)
            }
            _ => read(self),
        }
    }

    fn items(
        &mut self,
        ending: Ending,
        unit: Int,
        item: &Shape,
        scope: &Scope<'_>,
    ) -> Outcome<Vec<Value>> {
        let count = match ending {
            Ending::Count(source) => self.len(source, scope, Role::Count)?,
            _ => 0,
        };
        let mut items = Vec::new();
        loop {
            let has_ended = match (ending, items.last()) {
                (Ending::Count(_), _) => items.len() == count,
                (Ending::Len(_, pad), _) => {
                    self.cursor.rest().iter().all(|byte| pad == Some((*byte).into()))
                }
                (Ending::Until(until), _) => self.take_terminator(until, unit)?,
                (Ending::Last(_), None) => false,
                (Ending::Last(index), last) => scope.formula(index, last)?.int()? != 0,
                _ => panic!("unknown ending: {ending:?}"),
            };
            if has_ended {
                return Ok(items);
            }
            let start = self.cursor.position;
            items.push(self.shape(item, scope, None)?);
            require(self.cursor.position > start, "an item takes no bits")?;
        }
    }
}

fn all_differ(kind: Collection, items: &[Value]) -> bool {
    let keys = items.iter().map(|item| match item {
        Value::List(pair) if kind == Collection::Map => &pair[0],
        _ => item,
    });
    keys.clone().enumerate().all(|(index, key)| keys.clone().take(index).all(|other| other != key))
}

fn code_unit(encoding: Encoding, value: i128) -> Vec<u8> {
    match encoding {
        Encoding::Utf16(Endian::Big) => (value as u16).to_be_bytes().into(),
        Encoding::Utf16(Endian::Little) => (value as u16).to_le_bytes().into(),
        _ => vec![value as u8],
    }
}

fn decode(encoding: Encoding, bytes: &[u8]) -> Option<String> {
    match encoding {
        Encoding::Utf8 => String::from_utf8(bytes.into()).ok(),
        Encoding::Ascii => String::from_utf8(bytes.into()).ok().filter(|text| text.is_ascii()),
        Encoding::Latin1 => Some(bytes.iter().copied().map(char::from).collect()),
        Encoding::Opaque => Some(String::from_utf8_lossy(bytes).into()),
        Encoding::Utf16(endian) => {
            let unit = if endian == Endian::Big { u16::from_be_bytes } else { u16::from_le_bytes };
            let (pairs, []) = bytes.as_chunks() else { return None };
            char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<_, _>>().ok()
        }
        Encoding::Mutf8 => modified_utf8(bytes),
        #[cfg(feature = "legacy")]
        Encoding::Legacy(legacy) => {
            legacy.decode_without_bom_handling_and_without_replacement(bytes).map(String::from)
        }
        _ => panic!("unknown encoding: {encoding:?}"),
    }
}

/// Each UTF-16 unit in its shortest form, but for zero.
fn modified_utf8(mut bytes: &[u8]) -> Option<String> {
    let tail = |byte: u8| (byte >> 6 == 2).then_some(u16::from(byte & 0x3f));
    let mut units = Vec::new();
    while let Some(first) = bytes.first().copied().map(u16::from) {
        let (unit, len) = match *bytes {
            [1..0x80, ..] => (first, 1),
            [0xc0, 0x80, ..] => (0, 2),
            [0xc2..0xe0, b, ..] => ((first & 0x1f) << 6 | tail(b)?, 2),
            [0xe0, ..0xa0, ..] => return None,
            [0xe0..0xf0, b, c, ..] => (first << 12 | tail(b)? << 6 | tail(c)?, 3),
            _ => return None,
        };
        units.push(unit);
        bytes = &bytes[len..];
    }
    String::from_utf16(&units).ok()
}
