//! The text of a record: a line for each part, indented under the part that holds it.

use super::{Version, WireRecord};
use crate::views::outline::{Fact, Key, Layer, Outline, Part, Phrase, Shown};
use alloc::string::ToString;
use alloc::vec::Vec;
use core::fmt::{self, Display};
use core::str::FromStr;

/// The first line of a record, up to its version.
const HEADING: &str = "wire record, version ";
const VERSION: u32 = Version::LATEST as u32;
const INDENT: usize = 2;

/// Why text is not a [`WireRecord`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BadRecord {
    /// It does not start as a record does.
    NoHeading,
    /// It has this format version, which this release does not know.
    UnknownVersion(u32),
    /// The line with this number, counted from the heading, makes no sense.
    Damaged(usize),
}

impl Display for BadRecord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoHeading => write!(f, "it does not start with `{}`", HEADING.trim_end()),
            Self::UnknownVersion(version) => write!(
                f,
                "it has format version {version}, and this miaonet-schema reads up to {VERSION}: upgrade it"
            ),
            Self::Damaged(line) => write!(f, "its line {line} is damaged, perhaps by a merge"),
        }
    }
}

impl core::error::Error for BadRecord {}

impl Display for WireRecord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{HEADING}{}", self.version as u32)?;
        self.outline.messages.iter().chain(&self.outline.types).try_for_each(|part| {
            writeln!(f)?;
            write_part(part, 0, f)
        })
    }
}

fn write_part(part: &Part, indent: usize, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let layers: Vec<_> = part.layers.iter().map(Layer::to_string).collect();
    write!(f, "\n{:indent$}{}: {}", "", part.name, layers.join(" -> "))?;
    part.parts.iter().try_for_each(|part| write_part(part, indent + INDENT, f))
}

impl FromStr for WireRecord {
    type Err = BadRecord;

    fn from_str(text: &str) -> Result<Self, BadRecord> {
        let lines = text.trim_start_matches('\u{feff}').trim_start().lines().map(str::trim_end);
        let mut lines = (1..).zip(lines).filter(|(_, line)| !line.is_empty());
        let version =
            match lines.next().and_then(|(_, line)| line.strip_prefix(HEADING)?.parse().ok()) {
                Some(1) => Version::One,
                Some(2) => Version::Two,
                Some(version) => return Err(BadRecord::UnknownVersion(version)),
                None => return Err(BadRecord::NoHeading),
            };
        let (mut types, mut mentions) = (Vec::new(), Vec::new());
        for (number, line) in lines {
            let part = add_line(&mut types, line, version).ok_or(BadRecord::Damaged(number))?;
            mentions.extend(part.inner().type_name().map(|name| (number, name.to_string())));
        }
        if types.is_empty() {
            return Err(BadRecord::Damaged(2));
        }
        let messages = types.drain(..1).collect();
        let outline = Outline::new(messages, types);
        match mentions.iter().find(|(_, name)| outline.named(name).is_none()) {
            Some(&(number, _)) => Err(BadRecord::Damaged(number)),
            None => Ok(Self { version, outline }),
        }
    }
}

fn add_line<'a>(
    mut siblings: &'a mut Vec<Part>,
    mut line: &str,
    version: Version,
) -> Option<&'a Part> {
    while let Some(inner) = line.strip_prefix("  ") {
        (siblings, line) = (&mut siblings.last_mut()?.parts, inner);
    }
    let (name, layers) =
        line.split_once(": ").filter(|_| !line.starts_with([' ', '\t', '<', '>']))?;
    let layers =
        layers.split(" -> ").map(|layer| parse_layer(layer, version)).collect::<Option<_>>()?;
    siblings.push(Part { name: name.into(), layers, ..Part::default() });
    siblings.last()
}

fn parse_layer(text: &str, version: Version) -> Option<Layer> {
    let mut facts: Vec<Fact> = Vec::new();
    for text in text.split("; ").map(str::trim) {
        // A fact is missing, here or after the arrow.
        if text.is_empty() || text.ends_with("->") {
            return None;
        }
        let (word, value) = text.split_once(' ').unwrap_or((text, ""));
        let value = value.trim_start();
        if word == Fact::EXACTLY && version > Version::One {
            facts.last_mut()?.value.exact = Phrase::parse(value)?;
            continue;
        }
        let is_known = |key: &&Key| {
            key.word() == word && (key.shown() == Shown::Always || version > Version::One)
        };
        // A number has no word, and is only ever the kind of its layer.
        let (key, value) =
            Key::ALL.iter().find(is_known).map_or((Key::Number, text), |key| (*key, value));
        if key == Key::Number && !facts.is_empty() {
            return None;
        }
        facts.push(Fact { key, value: Phrase::parse(value)?.into() });
    }
    Some(Layer { kind: facts.remove(0), facts })
}
