//! The fields of a struct or a variant, and what ties them together.

use super::Dice;
use super::item::{self, Item};
use super::value::{Kind, Value};

pub struct Body<'a> {
    pub dice: &'a mut Dice,
    pub earlier: &'a [Item],
    pub item: &'a mut Item,
    /// Each is named `f` and its position.
    fields: Vec<Value>,
    /// The slots that the field being made, or one before it, has yet to declare.
    slots: Vec<String>,
    slot_count: usize,
    /// A slot of presence bits, and how many of them are taken.
    mask: Option<(String, usize)>,
}

impl<'a> Body<'a> {
    pub fn new(dice: &'a mut Dice, earlier: &'a [Item], item: &'a mut Item) -> Self {
        Self {
            dice,
            earlier,
            item,
            fields: Vec::new(),
            slots: Vec::new(),
            slot_count: 0,
            mask: None,
        }
    }

    pub fn fields(mut self, count: usize) -> String {
        for position in 0..count {
            if !self.item.is_bits && self.dice.one_in(8) {
                self.bit_run();
            }
            let field = self.field(position == count - 1);
            self.item.is_open |= field.is_open;
            self.fields.push(field);
            self.place_slots();
        }
        if !self.item.is_bits && count > 0 {
            self.ranges();
        }
        let print = |(position, field): (usize, &Value)| {
            let attributes =
                field.attributes.iter().map(|attribute| format!("#[packet({attribute})] "));
            format!("{}f{position}: {}, ", String::from_iter(attributes), field.ty)
        };
        self.fields.iter().enumerate().map(print).collect()
    }

    /// The positions of fields that start on a byte.
    fn aligned(&self) -> Vec<usize> {
        (0..self.fields.len()).filter(|position| !self.fields[*position].is_mid_byte).collect()
    }

    fn place_slots(&mut self) {
        if !self.slots.is_empty() {
            let aligned = self.aligned();
            let host = self.dice.among(aligned).unwrap_or(0);
            let slots = std::mem::take(&mut self.slots).join(", ");
            let attributes = &mut self.fields[host].attributes;
            match attributes.iter_mut().find(|attribute| attribute.starts_with("slot(")) {
                Some(known) => known.insert_str(5, &format!("{slots}, ")),
                None => attributes.push(format!("slot({slots})")),
            }
        }
    }

    fn slot(&mut self, int: &str) -> String {
        self.slot_count += 1;
        self.slots.push(format!("s{} = {int}", self.slot_count));
        format!("s{}", self.slot_count)
    }

    fn bit_run(&mut self) {
        let mut left = 8 * (1 + self.dice.below(9));
        let mut is_mid_byte = false;
        while left > 0 {
            let bits = if self.dice.one_in(4) { 1 } else { 1 + self.dice.below(left.min(40)) };
            let field = match (bits, self.dice.below(3)) {
                (1, _) => Value::new("bool", Kind::Bool).with("repr = u1"),
                (_, 0) => Value::new("i64", Kind::Int).with(format!("repr = i{bits}")),
                (..=32, 1) => Value::new("u32", Kind::Int).with(format!("repr = u{bits}")),
                _ => Value::new("u64", Kind::Int).with(format!("repr = u{bits}")),
            };
            self.fields.push(Value { is_mid_byte, ..field });
            left -= bits;
            is_mid_byte = !left.is_multiple_of(8);
        }
    }

    fn ranges(&mut self) {
        let (starts, last) = (self.aligned(), self.fields.len() - 1);
        let start = self.dice.among(&starts).copied().unwrap_or(0);
        let ends = starts.iter().filter(|next| **next > start).map(|next| next - 1);
        let end = self.dice.among(ends.chain([last])).unwrap_or(last);
        let over = match self.dice.below(4) {
            0 => format!("f{start}.."),
            1 if !self.item.is_open => format!("..=f{end}"),
            _ => format!("f{start}..=f{end}"),
        };
        if self.dice.one_in(6) {
            let host =
                self.dice.among(starts.iter().filter(|host| **host <= start)).copied().unwrap_or(0);
            let repr = self.dice.of(if over.starts_with("..") {
                "u8|u16"
            } else {
                "u8|u16|varint|i32 - 4"
            });
            self.fields[host].attributes.push(format!("length(repr = {repr}, over = {over})"));
        }
        if self.dice.one_in(6) {
            let (host, sum) = (self.dice.among(starts).unwrap_or(0), item::sum(self.dice));
            self.fields[host].attributes.push(format!("checksum({sum}, over = {over})"));
        }
    }

    fn field(&mut self, is_last: bool) -> Value {
        let may_be_open = is_last && !self.item.is_bits && self.dice.one_in(3);
        if self.dice.one_in(40) && !self.item.has_arg {
            let own = format!("Vec<T{}>", self.earlier.len());
            let region = if self.item.is_bits { "" } else { "item(len = varint)" };
            return Value::new(own, Kind::Sized).with("count = u8").with(region);
        }
        let mut value = self.value(0, may_be_open);
        if self.dice.one_in(3) {
            value = self.conditional(value, may_be_open);
        }
        if self.dice.one_in(12) && !self.item.is_bits && !value.is_open {
            value = value.with(self.dice.of("align = 2|align = 4|align(3, any)"));
        }
        if self.dice.one_in(12) {
            value = value.with(self.dice.of(if self.item.is_bits {
                "magic = u3(5)"
            } else {
                "magic = u8(1)|magic = b\"ab\""
            }));
        }
        value
    }

    fn conditional(&mut self, value: Value, may_be_open: bool) -> Value {
        if value.kind == Kind::Option {
            return value;
        }
        let has_prefix = value.attributes.iter().any(|it| it == "len = u16" || it == "count = u8");
        let (when, is_expression) = match self.dice.below(4) {
            0 if may_be_open => ("remaining".into(), false),
            1 if has_prefix || value.kind == Kind::Int && value.attributes.is_empty() => {
                return value.optional().with(self.dice.of("none = 0|none = 3"));
            }
            1 | 2 if let Some(condition) = self.condition() => (condition, true),
            _ => (self.presence_bit(), false),
        };
        let value = Value { is_open: value.is_open || when == "remaining", ..value }
            .with(format!("when = {when}"));
        let default = match value.kind {
            Kind::Int => "2",
            Kind::Bool => "true",
            _ => return value.optional(),
        };
        match self.dice.below(3) {
            0 => value.optional(),
            1 if is_expression => value.with(format!("default = {default}, ignorable")),
            _ => value.with(format!("default = {default}")),
        }
    }

    fn presence_bit(&mut self) -> String {
        let (name, taken) = self.mask.take().unwrap_or_else(|| {
            let int = self.dice.of("u8|u16|varint|u64");
            (self.slot(int), 0)
        });
        let bit = format!("{}{name}.bit({taken})", self.dice.of("||!"));
        self.mask = Some((name, taken + 1));
        bit
    }

    /// The name of an earlier field, or of the arg.
    fn name_of(&mut self, kinds: &[Kind]) -> Option<(String, Kind)> {
        let fields = self
            .fields
            .iter()
            .enumerate()
            .map(|(position, field)| (format!("f{position}"), field.kind));
        let arg = self.item.has_arg.then(|| ("arg".into(), Kind::Int));
        self.dice.among(fields.chain(arg).filter(|(_, kind)| kinds.contains(kind)))
    }

    fn condition(&mut self) -> Option<String> {
        let (name, kind) =
            self.name_of(&[Kind::Int, Kind::Bool, Kind::Float, Kind::Sized, Kind::Option])?;
        let test = self.dice.of(match kind {
            Kind::Int => "$ > 1|$ & 1 == 1|$ % 3 != 0|$ + 1 < 100|matches!($, 1..=3)|$ >> 2 == 0|$ as u8 >= 128",
            Kind::Bool => "$|!$",
            Kind::Float => "$ > 0.5|$ == 0.0",
            Kind::Sized => "$.is_empty()|$.len() > 1",
            _ => "$.is_some()|$.is_none()",
        });
        let test = test.replace('$', &name);
        Some(match self.dice.below(6) {
            0 => format!("({test}) && ({})", self.condition()?),
            1 => format!("({test}) || ({})", self.condition()?),
            _ => test,
        })
    }

    /// A small number that earlier fields give.
    pub fn number(&mut self) -> Option<String> {
        let (name, kind) = self.name_of(&[Kind::Int, Kind::Bool, Kind::Sized])?;
        let number = self.dice.of(match kind {
            Kind::Int => "$ % 4|$ & 3|if $ > 2 { 2 } else { 1 }",
            Kind::Bool => "$ as u8 + 1",
            _ => "$.len() % 3",
        });
        Some(number.replace('$', &name))
    }

    /// Where a length, a count or a tag comes from. Only a field's own may be anything but a prefix.
    pub fn source(&mut self, depth: usize, may_be_computed: bool) -> String {
        let prefix = self.dice.of(match self.item.is_bits {
            true => "u2|u3|u5|u8|varint",
            false => "u8|u8|u16|u16|i16|u24|u32|varint|varint|zigzag|u64",
        });
        match self.dice.below(10) {
            0 | 1 if depth == 0 => self.slot(prefix),
            2 if depth == 0
                && may_be_computed
                && let Some(number) = self.number() =>
            {
                number
            }
            3 if may_be_computed => self.dice.of("1|2|4").into(),
            4 => format!("{prefix} {}", self.dice.of("- 1|- 2|/ 2")),
            _ => prefix.into(),
        }
    }
}
