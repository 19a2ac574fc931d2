//! A random struct or enum.

use super::Dice;
use super::body::Body;
use std::collections::BTreeSet;

/// A declaration on one line, named `T` and its index.
#[derive(Default)]
pub struct Item {
    pub source: String,
    /// The indices of those that it holds.
    pub uses: BTreeSet<usize>,
    pub format: usize,
    /// Whether it takes `args(arg: u8)`.
    pub has_arg: bool,
    pub is_bits: bool,
    /// Whether it runs to the end of its region.
    pub is_open: bool,
    /// Whether a field can replace its tag.
    pub takes_a_tag: bool,
    /// How many levels of others it holds.
    pub height: usize,
}

impl Item {
    pub fn random(dice: &mut Dice, earlier: &[Self]) -> Self {
        let (format, has_arg, is_bits) = (dice.below(4), dice.one_in(12), dice.one_in(7));
        let mut item = Self { format, has_arg, is_bits, ..Self::default() };
        let mut attributes = vec![format!("format = F{format}")];
        attributes.extend(has_arg.then(|| "args(arg: u8)".into()));
        attributes.extend(is_bits.then(|| "bits".into()));

        let is_enum = dice.one_in(3);
        let tag = dice.of(if is_bits { "u5|u7|u8|varint" } else { "u8|u8|u16|i32|varint|u64" });
        let mut outer = Vec::new();
        let is_framed = dice.one_in(5);
        if dice.one_in(8) && !is_bits {
            outer.push(format!("magic = {}", dice.of("b\"MI\"|u16(513)|[0xfe]")));
        }
        let is_tag_in_header = is_enum && is_framed && !is_bits && dice.one_in(2);
        if is_framed {
            let len = dice.of("len = u8|len = u16|len = varint|len = i32 - 4|len = u16, max = 40");
            outer.push(match (is_tag_in_header, dice.one_in(2)) {
                (false, _) => format!("frame({len})"),
                (true, true) => format!("frame(tag = {tag}, {len})"),
                (true, false) => format!("frame({len}, tag = {tag})"),
            });
        }
        if dice.one_in(8) {
            outer.push(format!("checksum({})", sum(dice)));
        }
        item.takes_a_tag = is_enum && outer.is_empty() && !is_bits;
        attributes.extend(outer);
        attributes.extend((is_enum && !is_tag_in_header).then(|| format!("tag = {tag}")));

        let (keyword, fields) = if is_enum {
            ("enum", item.variants(dice, earlier))
        } else {
            let count = 1 + dice.below(5);
            ("struct", Body::new(dice, earlier, &mut item).fields(count))
        };
        item.is_open &= !is_framed;
        item.height = item.uses.iter().map(|used| earlier[*used].height + 1).max().unwrap_or(0);
        let (attributes, index) = (attributes.join(", "), earlier.len());
        item.source =
            format!("#[derive(Packet)] #[packet({attributes})] {keyword} T{index} {{ {fields} }}");
        item
    }

    fn variants(&mut self, dice: &mut Dice, earlier: &[Self]) -> String {
        let (count, is_bare) = (1 + dice.below(4), dice.one_in(5));
        let mut variants = String::new();
        for number in 0..count {
            let (first, last) = (4 * number, 4 * number + 3);
            let (attribute, id_field) = match dice.below(8) {
                0 if !is_bare => (format!("id = {first}..={last}"), "id: u8, ".into()),
                1 if !is_bare && number == count - 1 => ("other".into(), "id: u8, ".into()),
                2 if !is_bare => (
                    format!("id = n @ {first}..={last}"),
                    format!("#[packet(count = n - {first})] counted: Vec<u8>, "),
                ),
                3 if !self.is_bits => (format!("id = {first}, magic = u8(7)"), String::new()),
                _ => (format!("id = {}", first + dice.below(2)), String::new()),
            };
            let fields = if is_bare { 0 } else { dice.below(4) };
            let fields = Body::new(dice, earlier, self).fields(fields);
            variants += &format!("#[packet({attribute})] V{number} {{ {id_field}{fields} }}, ");
        }
        variants
    }
}

/// The `repr`, `with` and `none` of a checksum.
pub fn sum(dice: &mut Dice) -> String {
    let sum = dice.of(
        "u8, with = SUM|u16, with = SUM|u8, with = XOR|u16, with = INTERNET|u16, with = CRC_16_MODBUS|u32, with = CRC_32_ISCSI",
    );
    format!("repr = {sum}{}", dice.of("||, none = 0"))
}
