//! A random type for a field or an item, with the attributes that store it.

use super::body::Body;

#[derive(Clone)]
pub struct Value {
    pub ty: String,
    pub kind: Kind,
    pub attributes: Vec<String>,
    /// Whether it runs to the end of its region.
    pub is_open: bool,
    pub is_mid_byte: bool,
}

/// What an expression can do with a value.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Int,
    Bool,
    Float,
    /// Text or a collection.
    Sized,
    Option,
    Other,
}

impl Value {
    pub fn new(ty: impl Into<String>, kind: Kind) -> Self {
        Self { ty: ty.into(), kind, attributes: Vec::new(), is_open: false, is_mid_byte: false }
    }

    /// Adds an attribute, unless it is empty.
    pub fn with(mut self, attribute: impl Into<String>) -> Self {
        self.attributes.extend(Some(attribute.into()).filter(|it| !it.is_empty()));
        self
    }

    pub fn optional(self) -> Self {
        Self { ty: format!("Option<{}>", self.ty), kind: Kind::Option, ..self }
    }

    /// Its attributes, for a collection that holds it.
    fn inside(&self, keyword: &str) -> String {
        if self.attributes.is_empty() {
            String::new()
        } else {
            format!("{keyword}({})", self.attributes.join(", "))
        }
    }

    fn has(&self, key: &str) -> bool {
        self.attributes.iter().any(|attribute| attribute.starts_with(key))
    }
}

impl Body<'_> {
    /// `depth` counts the collections around it.
    pub fn value(&mut self, depth: usize, may_be_open: bool) -> Value {
        let is_wrapped = !self.item.is_bits && self.dice.one_in(6);
        let transform = (is_wrapped && self.dice.one_in(2)).then(|| self.transform());
        let is_trimmed = transform.as_ref().is_some_and(|it| it.contains("TrimZeros"));
        let may_be_open_inside = if is_wrapped { !is_trimmed } else { may_be_open };
        let mut value = match self.dice.below(if depth < 2 { 16 } else { 9 }) {
            0..=2 => self.integer(),
            3 => self.float(),
            4 => self.scalar(),
            5 | 6 => self.text(depth, may_be_open && !is_wrapped, is_wrapped),
            7 | 8 | 14 => self.derived(depth, may_be_open_inside).unwrap_or_else(|| self.integer()),
            9..=12 => self.collection(depth, may_be_open && !is_wrapped, is_wrapped),
            13 => {
                let item = self.value(depth + 1, false);
                Value::new(format!("[{}; {}]", item.ty, 1 + self.dice.below(3)), Kind::Other)
                    .with(item.inside("item"))
            }
            _ => Value::new(
                self.dice.of("(u8, bool)|(i16, (f32, u64))|(Option<u8>, u32)"),
                Kind::Other,
            ),
        };
        if is_wrapped {
            let wrapper =
                transform.unwrap_or_else(|| format!("len = {}", self.source(depth, false)));
            value = Value { is_open: false, ..value }.with(wrapper);
        }
        if self.dice.one_in(10) && !value.has("tag") { value.optional() } else { value }
    }

    fn transform(&mut self) -> String {
        let transform = self.dice.of(
            "until = 0, via = Cobs|until = 0xc0, via = Slip|len = u8, via = Xor([1, 0x80])|len = varint, via = Xor([7])\
             |len = u8, via = TrimZeros|len = u16, via = Deflate|len = varint, via = Zlib|len = u16, via = Gzip",
        );
        transform.into()
    }

    fn integer(&mut self) -> Value {
        let value =
            Value::new(self.dice.of("u8|u8|i8|u16|i16|u32|i32|u64|i64|u128|i128"), Kind::Int);
        let repr = self.dice.of(match self.item.is_bits {
            true => "u3|i5|u7|u12|i17|u33|i61|varint|zigzag",
            false => "u8|i8|u16|i24|u32|i40|u56|i64|u96|varint|varint|zigzag",
        });
        let value = match self.dice.below(6) {
            0 | 1 => value.with(format!("repr = {repr}")),
            2 => value.with(format!("repr = {repr} {}", self.dice.of("+ 1|- 1|* 2|* 3 + 2|/ 2"))),
            3 if !self.item.is_bits && !value.ty.ends_with('8') => {
                value.with(self.dice.of("endian = big|endian = little"))
            }
            _ => value,
        };
        value.with(self.dice.of("||||||min = 1|max = 100|min = 2, max = 9"))
    }

    fn float(&mut self) -> Value {
        let scales = match self.item.is_bits {
            true => "|repr = i10 / 8|repr = u7 * 360 / 128, wrapping",
            false => {
                "||min = -1, max = 2.5|repr = i16 / 64|repr = (u24 - 7) / 10|repr = u8 * 360 / 256, wrapping|repr = zigzag / 100"
            }
        };
        Value::new(self.dice.of("f32|f64"), Kind::Float).with(self.dice.of(scales))
    }

    fn scalar(&mut self) -> Value {
        match self.dice.below(5) {
            0 | 1 => Value::new("bool", Kind::Bool)
                .with(self.dice.of("||repr = u16|repr = u8, truthy = 0xff")),
            2 => Value::new("char", Kind::Other)
                .with(self.dice.of("|repr = u8|repr = u16|repr = varint")),
            3 if !self.item.is_bits => {
                Value::new(self.dice.of("Ipv6Addr|SocketAddrV4|CString"), Kind::Other)
            }
            _ => Value::new(self.dice.of("NonZero<u8>|NonZero<i32>|Ipv4Addr"), Kind::Other),
        }
    }

    /// How text or a collection ends. One that `is_wrapped` has a region already.
    fn ending(&mut self, value: Value, depth: usize, may_be_open: bool, is_wrapped: bool) -> Value {
        match self.dice.below(8) {
            _ if self.item.is_bits => value.with(format!("count = {}", self.source(depth, true))),
            0..=2 if may_be_open => Value { is_open: true, ..value }
                .with(self.dice.of("len = rest|len = rest|until(0, or_end)")),
            0 | 1 => value.with(format!("count = {}", self.source(depth, true))),
            _ if is_wrapped => value.with("count = u8"),
            2 | 3 => {
                let source = self.source(depth, value.ty == "String");
                value.with(format!("len = {source}"))
            }
            4 => value.with(self.dice.of("until = 0|until = 0x7f|until = b\"\\r\\n\"")),
            _ => value,
        }
    }

    fn text(&mut self, depth: usize, may_be_open: bool, is_wrapped: bool) -> Value {
        let encoding = self.dice.of("||encoding = utf8|encoding = ascii|encoding = latin1|encoding = utf16le|encoding = utf16be|encoding = mutf8|encoding = windows_1252");
        let value = Value::new("String", Kind::Sized).with(encoding);
        if self.dice.one_in(6) && !is_wrapped && !self.item.is_bits {
            return value
                .with(self.dice.of("len = 6, pad = 0|len = 8, pad = b' '|len = 4, until = 0"));
        }
        self.ending(value, depth, may_be_open, is_wrapped)
            .with(self.dice.of("|||||min = 1|max = 6|max_utf16 = 3"))
    }

    fn collection(&mut self, depth: usize, may_be_open: bool, is_wrapped: bool) -> Value {
        let (item, key) =
            (self.value(depth + 1, false), self.dice.of("u8|i16|u64|String|(u8, bool)"));
        let key = if self.item.is_bits { "u8" } else { key };
        let (ty, inside) = match self.dice.below(10) {
            0 => (format!("BTreeSet<{key}>"), String::new()),
            1 | 2 => (format!("BTreeMap<{key}, {}>", item.ty), item.inside("value")),
            3 => ("Vec<u8>".into(), String::new()),
            4 if !is_wrapped => {
                return Value::new("Vec<u16>", Kind::Sized).with("until = |item| *item < 2");
            }
            _ => (format!("Vec<{}>", item.ty), item.inside("item")),
        };
        let value = self.ending(Value::new(ty, Kind::Sized), depth, may_be_open, is_wrapped);
        value.with(inside).with(self.dice.of("|||||min = 1|max = 3"))
    }

    fn derived(&mut self, depth: usize, may_be_open: bool) -> Option<Value> {
        const MAX_HEIGHT: usize = 2;

        let own = &*self.item;
        let suits = |other: &super::Item| {
            let joins_the_bits = other.is_bits
                && other.format == own.format
                && !other.source.contains("frame(")
                && !other.source.contains("checksum(");
            other.height < MAX_HEIGHT
                && (may_be_open || !other.is_open)
                && (!own.is_bits || joins_the_bits)
        };
        let recent =
            self.earlier.iter().enumerate().rev().filter(|(_, other)| suits(other)).take(12);
        let (index, other) = self.dice.among(recent)?;
        self.item.uses.insert(index);
        let ty = if self.dice.one_in(6) { format!("Box<T{index}>") } else { format!("T{index}") };
        let mut value = Value { is_open: other.is_open, ..Value::new(ty, Kind::Other) };
        if other.has_arg {
            let arg = self.number().map_or("3".into(), |number| format!("({number}) as u8"));
            value = value.with(format!("args({arg})"));
        }
        if other.takes_a_tag && self.dice.one_in(2) {
            value = value.with(format!("tag = {}", self.source(depth, false)));
        }
        Some(value)
    }
}
