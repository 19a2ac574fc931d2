//! Draws text that its encoding holds, to a length that its ending allows.

use miaonet_schema::layout::{Encoding, Ending, Shape, Terminator};
use miaonet_schema::reflect::Value;

use super::allowed::Allowed;
use super::draw::{Drawer, Site};
use super::evaluate::Scope;

/// Plain letters; then what ends, pads or escapes text; then what some encoding lacks, splits or maps
/// one way only.
#[rustfmt::skip]
pub(super) const CHARS: &[char] = &[
    'a', 'b', 'e', 'm', 'o', 'Z', '0', '7',
    ' ', '"', '\\', '\0', '\r', '\n', '\x1b', '\x7f',
    '\u{80}', 'é', '¥', 'ÿ',
    'Ā', '€', '‾', '猫', '表', 'ｱ', '\u{202e}', '\u{e5e5}', '\u{feff}', '\u{fffd}', '😀', '\u{10ffff}',
];

/// How many code units `c` takes, if the encoding has it. For a legacy encoding that is a guess.
fn units(encoding: Encoding, c: char) -> Option<usize> {
    match (encoding, c) {
        (Encoding::Utf8, _) => Some(c.len_utf8()),
        (Encoding::Utf16(_), _) => Some(c.len_utf16()),
        (Encoding::Mutf8, '\0') => Some(2),
        (Encoding::Mutf8, _) => Some(if c.len_utf16() == 2 { 6 } else { c.len_utf8() }),
        (_, ..'\u{80}') | (Encoding::Latin1 | Encoding::Opaque, ..='ÿ') => Some(1),
        (Encoding::Ascii | Encoding::Latin1 | Encoding::Opaque, _) => None,
        _ => matches!(c, '猫' | '表').then_some(2),
    }
}

/// A code unit that the data must do without, so that it neither holds its terminator nor ends in its
/// padding.
pub(super) fn forbidden(ending: &Ending) -> Option<i128> {
    match ending {
        Ending::Until(until) => match until.terminator {
            Terminator::Unit(unit) => Some(unit),
            Terminator::Bytes(bytes) => bytes.last().map(|byte| (*byte).into()),
            _ => None,
        },
        Ending::Len(_, pad) => *pad,
        _ => None,
    }
}

impl Drawer<'_> {
    pub fn text(&mut self, site: Site<'_>, scope: &mut Scope) -> Value {
        let wish = if let Value::Text(wish) = site.wish { Some(&**wish) } else { None };
        Value::Text(self.string(wish, Encoding::Utf8, None, site, scope))
    }

    pub fn c_string(&mut self, site: Site<'_>, scope: &mut Scope) -> Value {
        let wish: Option<String> = match site.wish {
            Value::Bytes(wish) => Some(wish.iter().map(|byte| char::from(*byte)).collect()),
            _ => None,
        };
        let text = self.string(wish.as_deref(), Encoding::Opaque, Some(0), site, scope);
        Value::Bytes(text.chars().map(|c| c as u8).collect())
    }

    /// `encoding` and `banned` hold unless the site has a shape.
    fn string(
        &mut self,
        wish: Option<&str>,
        mut encoding: Encoding,
        mut banned: Option<i128>,
        site: Site<'_>,
        scope: &mut Scope,
    ) -> String {
        let mut lens = Allowed::ANY;
        let mut claim = None;
        if let Some(Shape::Text { encoding: own, ending, bounds, max_utf16 }) = site.shape {
            let bytes = if matches!(own, Encoding::Utf16(_)) { 2 } else { 1 };
            let by_bounds = lens.bounded(*bounds).per_item(8 * bytes);
            lens = self.lens(ending, Some(8 * bytes), site, scope);
            lens = lens.at_least(by_bounds.nearest(0).unwrap_or(0));
            lens = lens.at_most(by_bounds.nearest(i128::MAX).unwrap_or(0));
            // No character has more UTF-16 units than code units.
            lens = lens.at_most(max_utf16.unwrap_or(i128::MAX));
            (encoding, banned, claim) = (*own, forbidden(ending), Some((ending, 8 * bytes)));
        }
        let width = |c: char| units(encoding, c).filter(|_| Some(u32::from(c).into()) != banned);
        let wished: Vec<_> =
            wish.unwrap_or("").chars().filter_map(|c| Some((c, width(c)?))).collect();
        let len = self.len(lens, wish.map(|_| wished.iter().map(|(_, units)| units).sum()));
        claim.into_iter().for_each(|(ending, bits)| scope.claim_len(ending, len, Some(bits)));

        let variety =
            if wish.is_some() { 1 } else { self.chance.pick(&[8, 8, 16, 20, CHARS.len()]) };
        let filler = if width('a').is_some() { ('a', 1) } else { ('b', 1) };
        let (mut text, mut left, mut wished) = (String::new(), len, wished.into_iter());
        while left > 0 {
            let next = wished.next().or_else(|| {
                let c = self.chance.pick(&CHARS[..variety]);
                Some((c, width(c)?))
            });
            let (c, units) = next.filter(|(_, units)| *units <= left).unwrap_or(filler);
            text.push(c);
            left -= units;
        }
        text
    }
}
