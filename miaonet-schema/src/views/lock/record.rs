//! The text of a record: a line for each part, indented under the part that holds it.

use super::WireRecord;
use crate::views::outline::{Fact, Key, Layer, Outline, Part, Phrase};
use alloc::string::ToString;
use alloc::vec::Vec;
use core::fmt::{self, Display};
use core::str::FromStr;

/// The first line of a record, up to its version.
const HEADING: &str = "wire record, version ";
/// Any change to the words of an outline needs a new version, and a way to read the old ones.
const VERSION: u32 = 1;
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
            Self::NoHeading => write!(f, "it does not start with `{HEADING}{VERSION}`"),
            Self::UnknownVersion(version) => write!(
                f,
                "it has format version {version}, and this miaonet-schema reads {VERSION}: upgrade it"
            ),
            Self::Damaged(line) => write!(f, "its line {line} is damaged, perhaps by a merge"),
        }
    }
}

impl core::error::Error for BadRecord {}

impl Display for WireRecord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{HEADING}{VERSION}")?;
        self.0.messages.iter().chain(&self.0.types).try_for_each(|part| {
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
        match lines.next().and_then(|(_, line)| line.strip_prefix(HEADING)?.parse().ok()) {
            Some(VERSION) => {}
            Some(version) => return Err(BadRecord::UnknownVersion(version)),
            None => return Err(BadRecord::NoHeading),
        }
        let (mut types, mut mentions) = (Vec::new(), Vec::new());
        for (number, line) in lines {
            let part = add_line(&mut types, line).ok_or(BadRecord::Damaged(number))?;
            mentions.extend(part.inner().type_name().map(|name| (number, name.to_string())));
        }
        if types.is_empty() {
            return Err(BadRecord::Damaged(2));
        }
        let messages = types.drain(..1).collect();
        match mentions.iter().find(|(_, name)| types.iter().all(|part| part.name != *name)) {
            Some(&(number, _)) => Err(BadRecord::Damaged(number)),
            None => Ok(Self(Outline { messages, types })),
        }
    }
}

fn add_line<'a>(mut siblings: &'a mut Vec<Part>, mut line: &str) -> Option<&'a Part> {
    while let Some(inner) = line.strip_prefix("  ") {
        (siblings, line) = (&mut siblings.last_mut()?.parts, inner);
    }
    let (name, layers) =
        line.split_once(": ").filter(|_| !line.starts_with([' ', '\t', '<', '>']))?;
    let layers = layers.split(" -> ").map(parse_layer).collect::<Option<_>>()?;
    siblings.push(Part { name: name.into(), layers, ..Part::default() });
    siblings.last()
}

fn parse_layer(text: &str) -> Option<Layer> {
    let mut facts = text.split("; ").map(|text| {
        let (word, value) = text.split_once(' ').unwrap_or((text, ""));
        match Key::ALL.iter().find(|key| key.word() == word) {
            Some(&key) => Fact { key, value: Phrase(value.into()) },
            None => Fact { key: Key::Number, value: Phrase(text.into()) },
        }
    });
    let layer = Layer { kind: facts.next()?, facts: facts.collect() };
    layer.facts.iter().all(|fact| fact.key != Key::Number).then_some(layer)
}
