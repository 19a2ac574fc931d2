//! From JSON to hex.

mod objects;

use std::io::{Read, Write};

use miaonet_codegen::session::Way;

pub use self::objects::{MAX_JSON_BYTES, MAX_JSON_DEPTH};
use self::objects::{Object, Objects};
use crate::course::Speaker;
use crate::json::Message;
use crate::print::write_hex;
use crate::pump::pump;
use crate::root::Root;
use crate::{Error, Options, Side, Tools};

impl Tools {
    /// Prints a line of hex for each `{"packet": …, "value": …}` in `reader`.
    ///
    /// An `id` beside those must be the packet's own, and other keys there are ignored.
    ///
    /// # Errors
    /// At the first fault in the input, or if reading or writing fails.
    pub fn encode(
        &self,
        options: &Options,
        reader: impl Read + Send,
        writer: impl Write + Send,
    ) -> Result<(), Error> {
        let course = self.course(options)?;
        let speaker = course.lone_speaker(options)?;
        let mut objects = Objects::default();
        let mut encoder =
            Encoder { tools: self, speaker, has_begun: false, bytes: Vec::new(), line: Vec::new() };
        pump(reader, writer, move |chunk, out| {
            let Some(mut text) = chunk else {
                return objects
                    .unfinished()
                    .map_or(Ok(()), |object| encoder.parse_and_print(&object, out));
            };
            while !text.is_empty() {
                if let Some(line) = objects.peek_line(text)
                    && let Ok(message) = Message::parse(line.text())
                {
                    encoder.print(&message, &line, out)?;
                    objects.skip_line(&line, &mut text);
                } else if let Some(object) = objects.read(&mut text)? {
                    encoder.parse_and_print(&object, out)?;
                    objects.end_line(&mut text);
                }
            }
            Ok(())
        })
    }
}

struct Encoder<'a> {
    tools: &'a Tools,
    speaker: Speaker<'a>,
    has_begun: bool,
    bytes: Vec<u8>,
    line: Vec<u8>,
}

impl Encoder<'_> {
    fn parse_and_print(&mut self, object: &Object<'_>, out: &mut impl Write) -> Result<(), Error> {
        let message = Message::parse(object.text()).map_err(|error| object.refuse(&error))?;
        self.print(&message, object, out)
    }

    fn print(
        &mut self,
        message: &Message<'_>,
        object: &Object<'_>,
        out: &mut impl Write,
    ) -> Result<(), Error> {
        let root = self.speaker.root()?;
        let value = message.read(root.ty);
        // Only a registry's reader checks the name.
        if (value.is_err() || !root.table.root().registry)
            && !has_packet(root, message.packet())
            && let Some(error) = self.misplaced(root, message.packet(), object)
        {
            return Err(error);
        }
        let value = value.map_err(|error| object.refuse(&error))?;
        self.bytes.clear();
        (root.encode)(&value, self.speaker.context(), &mut self.bytes)
            .map_err(|source| Error::Packet { place: object.place(), source })?;
        self.speaker.follow(self.speaker.transition(root, || Some(&value)));
        self.has_begun = true;
        write_hex(&self.bytes, &mut self.line, out)
    }

    /// Why `packet` cannot stand where a `root` must. `None` leaves it to the JSON reader to say.
    fn misplaced(&self, root: &Root, packet: &str, object: &Object<'_>) -> Option<Error> {
        let Self { tools, speaker, .. } = self;
        let opens = |way| {
            let first = tools.first_state(way).filter(|&state| state != tools.session.usual);
            first.and_then(|state| tools.root(state, way)).is_some_and(|it| has_packet(it, packet))
        };
        let is_usual = speaker.state == tools.session.usual;
        if let Some(way) = Way::BOTH.into_iter().find(|&way| is_usual && opens(way)) {
            return Some(Error::UnexpectedHandshake(Side::of(way)));
        }
        let owner = tools.roots.iter().find(|other| has_packet(other, packet));
        let cause = match owner {
            _ if !is_usual && !self.has_begun && !root.table.root().registry => {
                format!("the stream must start with {}", root.name)
            }
            Some(owner) => {
                format!("expected {}, not {packet}: `--type {}` reads that", root.name, owner.name)
            }
            None if root.table.root().registry => return None,
            None => format!(r#""packet" must be "{}""#, root.name),
        };
        Some(Error::Json { place: object.place(), cause })
    }
}

fn has_packet(root: &Root, packet: &str) -> bool {
    if root.table.root().registry {
        root.variants().iter().any(|variant| variant.name == packet)
    } else {
        root.name == packet
    }
}
