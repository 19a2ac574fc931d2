//! Prints messages, as annotated hex or JSON.

use std::io::Write;
use std::time::{Duration, UNIX_EPOCH};

use crate::course::Reading;
use crate::filter::Filter;
use crate::root::Context;
use crate::text::push_hex;
use crate::{Error, Options, Output, Tools};

/// The last second that has a date.
const END_OF_9999: Duration = Duration::from_secs(253_402_300_799);

/// When and between whom a message passed.
#[derive(Clone, Copy)]
pub(crate) struct Passage<'a> {
    /// Since 1970.
    pub time: Duration,
    pub from: &'a str,
    pub to: &'a str,
}

pub(crate) struct Printer {
    output: Output,
    filter: Filter,
    /// For explaining types that have no context, and so take any.
    spare_context: Context,
    has_printed: bool,
    line: Vec<u8>,
}

impl Printer {
    pub fn new(tools: &Tools, options: &Options, output: Output) -> Result<Self, Error> {
        let (filter, spare_context) = (Filter::new(tools, options)?, tools.contexts[0].clone());
        Ok(Self { output, filter, spare_context, has_printed: false, line: Vec::new() })
    }

    /// Whether it decodes each message again, and so needs the context from before it.
    pub fn explains(&self) -> bool {
        self.output != Output::Json
    }

    /// Prints a message, or as much of a bad one as the output can show.
    pub fn print(
        &mut self,
        reading: &mut Reading<'_>,
        passage: Option<Passage<'_>>,
        out: &mut dyn Write,
    ) -> Result<(), Error> {
        if !self.filter.is_empty()
            && reading.value().is_some_and(|value| !self.filter.admits(reading.root, value))
        {
            return Ok(());
        }
        match (self.output, &reading.decoded) {
            (Output::Explain { colored }, _) => {
                let explanation = reading.explain(&mut self.spare_context).colored(colored);
                let gap = if std::mem::replace(&mut self.has_printed, true) { "\n" } else { "" };
                match passage {
                    Some(Passage { time, from, to }) => {
                        let time =
                            humantime::format_rfc3339_micros(UNIX_EPOCH + time.min(END_OF_9999));
                        writeln!(out, "{gap}{time} {from} > {to}\n{explanation}")
                    }
                    None => writeln!(out, "{gap}{explanation}"),
                }
            }
            (Output::Json, Ok(message)) => {
                self.line.clear();
                message.write_json(reading.root.name, &mut self.line)?;
                if let Some(passage) = passage {
                    self.line.pop();
                    push_passage(passage, &mut self.line);
                }
                self.line.push(b'\n');
                out.write_all(&self.line)
            }
            (Output::Json, Err(_)) => Ok(()),
        }
        .map_err(Error::Write)
    }
}

/// Ends an object. `write!` would take as long as the rest of a small message.
fn push_passage(Passage { time, from, to }: Passage<'_>, line: &mut Vec<u8>) {
    let (mut seconds, mut nanos) = (itoa::Buffer::new(), itoa::Buffer::new());
    let padded_nanos = &nanos.format(1_000_000_000 + time.subsec_nanos())[1..];
    let seconds = seconds.format(time.as_secs());
    let parts =
        [",\"time\":", seconds, ".", padded_nanos, ",\"from\":\"", from, "\",\"to\":\"", to, "\"}"];
    parts.iter().for_each(|part| line.extend_from_slice(part.as_bytes()));
}

/// Writes `bytes` as a line of hex.
pub(crate) fn write_hex(
    bytes: &[u8],
    line: &mut Vec<u8>,
    out: &mut impl Write,
) -> Result<(), Error> {
    line.clear();
    push_hex(bytes, line);
    line.push(b'\n');
    out.write_all(line).map_err(Error::Write)
}
