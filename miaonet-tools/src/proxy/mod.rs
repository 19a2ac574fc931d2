//! `proxy`: threads that forward bytes, and one that prints a copy of them.

mod forward;
mod tap;

use std::collections::HashMap;
use std::io::{BufWriter, Write};
use std::net::{SocketAddr, TcpListener};
use std::panic::{self, AssertUnwindSafe};
use std::thread;

use miaonet_codegen::session::Way;

use self::tap::{Event, Seen};
use crate::course::Course;
use crate::print::Printer;
use crate::pump::with_deep_stack;
use crate::traffic::{Conversation, Notice, Piece, Report};
use crate::{Error, Options, Output, Tools};

impl Tools {
    /// Joins each client of a listener to the first server that answers, and prints what passes.
    /// `connect` gives both, once the options are known to be right.
    ///
    /// It returns only if printing fails, and then leaves the forwarding to end with the process.
    pub(crate) fn proxy(
        &self,
        options: &Options,
        output: Output,
        connect: impl FnOnce() -> Result<(TcpListener, Vec<SocketAddr>), Error>,
        writer: impl Write + Send,
        mut notify: impl FnMut(&Notice) + Send,
    ) -> Result<(), Error> {
        let course = self.course(options)?;
        let mut printer = Printer::new(self, options, output)?;
        let (listener, server) = connect()?;
        let (tap, events) = tap::new();
        let accept = move || forward::accept(&listener, &server.into(), &tap);
        thread::Builder::new().spawn(accept).map_err(Error::io("start a thread"))?;
        with_deep_stack(move || {
            let (mut out, mut conversations) = (BufWriter::new(writer), HashMap::new());
            while let Some(seen) = events.next(|| out.flush()).map_err(Error::Write)? {
                let report =
                    &mut Report { printer: &mut printer, out: &mut out, notify: &mut notify };
                let (id, stamp) = (seen.id, seen.stamp);
                // A panic in a hook must not take the connections down with it.
                let shown = AssertUnwindSafe(|| show(seen, &course, &mut conversations, report));
                panic::catch_unwind(shown).unwrap_or_else(|_| {
                    let ends = conversations.remove(&id).map(|it| it.ends(Way::ToServer));
                    report.error(stamp, ends, "decoding panicked, so the rest passes unseen")
                })?;
            }
            Ok(())
        })
    }
}

fn show<'a>(
    Seen { id, stamp, event }: Seen,
    course: &'a Course<'a>,
    conversations: &mut HashMap<u64, Conversation<'a>>,
    report: &mut Report<'_>,
) -> Result<(), Error> {
    let mut take = |way, piece| match conversations.get_mut(&id) {
        Some(conversation) => conversation.take(way, piece, stamp, report),
        None => Ok(()),
    };
    match &event {
        Event::Bytes(way, bytes) => take(*way, Piece::Bytes(bytes)),
        Event::Missed(way, len) => {
            take(*way, Piece::Gap(*len))?;
            report.warn(stamp, None, "those were forwarded: only the printing fell behind")
        }
        Event::Closed(way) => take(*way, Piece::End),
        Event::Opened { client, server } => {
            let mut conversation = Conversation::new(course, *client, *server);
            Way::BOTH.into_iter().for_each(|way| conversation.open(way));
            conversations.insert(id, conversation);
            Ok(())
        }
        Event::Gone => {
            conversations.remove(&id);
            Ok(())
        }
        Event::Failed(text) => report.error(stamp, None, text),
        Event::Unseen(count) => report.warn(
            stamp,
            None,
            format!("the printing fell behind, and missed {count} connections"),
        ),
    }
}
