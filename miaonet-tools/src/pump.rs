//! The loop that moves a stream through a converter.

use std::io::{BufWriter, ErrorKind, Read, Write};
use std::{panic, thread};

use crate::Error;

const CHUNK: usize = 64 << 10;

/// Dropping a value recurses for each of its levels. This holds the deepest, in a debug build too.
const STACK: usize = 64 << 20;

/// Hands `convert` each chunk of `reader` and then `None`, and flushes before it waits for more.
pub(crate) fn pump<W: Write + Send>(
    mut reader: impl Read + Send,
    writer: W,
    mut convert: impl FnMut(Option<&[u8]>, &mut BufWriter<W>) -> Result<(), Error> + Send,
) -> Result<(), Error> {
    with_deep_stack(move || {
        let (mut chunk, mut writer) = (vec![0; CHUNK], BufWriter::with_capacity(CHUNK, writer));
        loop {
            let len = match reader.read(&mut chunk) {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                outcome => outcome.map_err(Error::Read)?,
            };
            let converted = convert((len > 0).then(|| &chunk[..len]), &mut writer);
            converted.and(writer.flush().map_err(Error::Write))?;
            if len == 0 {
                return Ok(());
            }
        }
    })
}

pub(crate) fn with_deep_stack(run: impl FnOnce() -> Result<(), Error> + Send) -> Result<(), Error> {
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(STACK).spawn_scoped(scope, run);
        let outcome = worker.map_err(Error::io("start a thread"))?.join();
        outcome.unwrap_or_else(|failure| panic::resume_unwind(failure))
    })
}
