//! The loop that moves a stream through a converter.

use std::io::{BufWriter, ErrorKind, Read, Write};
use std::{panic, thread};

use super::Error;

const CHUNK: usize = 64 << 10;

/// Serde recurses for each level of JSON. This holds the deepest allowed, in a debug build too.
const STACK: usize = 64 << 20;

/// Hands `convert` each chunk of `reader` and then `None`, and flushes before it waits for more.
pub(super) fn pump<W: Write + Send>(
    mut reader: impl Read + Send,
    writer: W,
    mut convert: impl FnMut(Option<&[u8]>, &mut BufWriter<W>) -> Result<(), Error> + Send,
) -> Result<(), Error> {
    let run = move || {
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
    };
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(STACK).spawn_scoped(scope, run);
        worker.map_err(Error::Read)?.join().unwrap_or_else(|failure| panic::resume_unwind(failure))
    })
}
