//! Prints messages, as annotated hex or JSON.

use std::collections::BTreeSet;
use std::io::Write;
use std::time::{Duration, UNIX_EPOCH};

use miaonet_schema::reflect::Value;

use crate::course::Reading;
use crate::root::{Context, Root};
use crate::tools::choose;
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
                let context = reading.before.as_mut().unwrap_or(&mut self.spare_context);
                let explanation = (reading.root.explain)(reading.bytes, context).colored(colored);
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
    let digits = 2 * bytes.len();
    line.resize(digits + 1, 0);
    hex::encode_to_slice(bytes, &mut line[..digits]).expect("there are two digits for each byte");
    line[digits] = b'\n';
    out.write_all(line).map_err(Error::Write)
}

/// `--only` and `--except`. A message goes by the name of its type and that of its variant.
pub(crate) struct Filter {
    only: BTreeSet<&'static str>,
    except: BTreeSet<&'static str>,
}

impl Filter {
    pub fn new(tools: &Tools, options: &Options) -> Result<Self, Error> {
        let known = || {
            let names = tools.roots.iter().flat_map(|root| {
                root.variants().iter().map(|variant| variant.name).chain([root.name])
            });
            names.map(|name| (name, name)).collect()
        };
        let resolve = |names: &[String]| {
            names
                .iter()
                .map(|name| choose("packet", name.trim(), known()))
                .collect::<Result<_, _>>()
        };
        Ok(Self { only: resolve(&options.only)?, except: resolve(&options.except)? })
    }

    fn is_empty(&self) -> bool {
        self.only.is_empty() && self.except.is_empty()
    }

    pub fn admits(&self, root: &Root, value: &Value) -> bool {
        let variant = root.variant_of(value).map_or(root.name, |variant| variant.name);
        let is_in = |names: &BTreeSet<_>| names.contains(variant) || names.contains(root.name);
        (self.only.is_empty() || is_in(&self.only)) && !is_in(&self.except)
    }
}
