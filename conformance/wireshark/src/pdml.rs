//! Wireshark's tree, as tshark writes it in XML.

use anyhow::{Context, Result};
use quick_xml::events::{BytesStart, Event};

/// A frame, a protocol or a field.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Item {
    /// Its name in filters.
    pub name: String,
    /// Its line in the tree.
    pub label: String,
    pub value: String,
    pub position: usize,
    pub size: usize,
    pub is_hidden: bool,
    pub children: Vec<Item>,
}

impl Item {
    /// It and all within it, in order.
    pub fn all(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.children.iter().flat_map(Self::all)).collect()
    }

    /// The items within it that are called `name`.
    pub fn named(&self, name: &str) -> Vec<&Self> {
        self.all().into_iter().filter(|item| item.name == name).collect()
    }

    /// The name and the text of each expert item that is directly in it.
    pub fn experts(&self) -> Vec<(&str, &str)> {
        let experts = self.children.iter().filter(|item| item.name == "_ws.expert");
        experts.map(|it| (it.children[0].name.as_str(), it.children[1].value.as_str())).collect()
    }

    fn of(element: &BytesStart<'_>) -> Result<Self> {
        let mut item = Self::default();
        for attribute in element.attributes() {
            let attribute = attribute?;
            // Line ends in a value are its own, which XML would turn into spaces.
            let text = quick_xml::escape::unescape(&attribute.value)?.into_owned();
            match attribute.key.as_ref() {
                "name" => item.name = text,
                "showname" => item.label = text,
                "show" => item.value = text,
                "pos" => item.position = text.parse()?,
                "size" => item.size = text.parse()?,
                "hide" => item.is_hidden = true,
                _ => {}
            }
        }
        Ok(item)
    }
}

pub fn frames(pdml: &str) -> Result<Vec<Item>> {
    let (mut reader, mut open) = (quick_xml::Reader::from_str(pdml), Vec::<Item>::new());
    loop {
        let done = match reader.read_event()? {
            Event::Start(element) => {
                open.push(Item::of(&element)?);
                continue;
            }
            Event::Empty(element) => Item::of(&element)?,
            Event::End(_) => open.pop().context("the PDML closes what it did not open")?,
            Event::Eof => anyhow::bail!("the PDML is cut short"),
            _ => continue,
        };
        match open.last_mut() {
            Some(parent) => parent.children.push(done),
            None => return Ok(done.children),
        }
    }
}
