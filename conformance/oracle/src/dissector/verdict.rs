//! Whether the dissector accepts and refuses what Rust does, and for the same field.

use super::cases::Expected;
use super::spans;
use super::traffic::{Sent, is_framed};
use crate::answer::Answer;
use anyhow::{Context, Result, bail, ensure};
use corpus::{Codec, Root};
use miaonet_schema::layout::Table;
use miaonet_schema::{Error, ErrorKind};
use shark::Item;

/// Rust's end of a conversation. Decoding tells where a message ends, and `explain` what is in it.
pub struct Judge<'a> {
    decoder: Box<dyn Codec>,
    explainer: Box<dyn Codec>,
    table: &'a Table,
}

impl<'a> Judge<'a> {
    pub fn new(root: &Root, table: &'a Table) -> Self {
        Self { decoder: (root.codec)(), explainer: (root.codec)(), table }
    }

    /// Holds the first message that the dissector found against Rust's.
    pub fn judge(&mut self, sent: &Sent<'_>, message: Option<&Item>) -> Result<()> {
        let (all, is_bomb) = (&sent.case.bytes[..], sent.case.expected == Expected::Refusal);
        let may_be_followed = sent.is_stream || is_framed(self.table);
        let bytes = match may_be_followed.then(|| self.decoder.decode_prefix(all)) {
            Some(Ok((_, used))) => &all[..used],
            Some(Err(error)) if sent.is_stream && error.needed().is_some() => {
                ensure!(message.is_none_or(is_over_the_limit), "it is incomplete, but was shown");
                return Ok(());
            }
            _ => all,
        };
        let explanation = self.explainer.explain(bytes);
        if !is_bomb && explanation.error().is_some_and(|it| Answer::from(it) == Answer::Either) {
            return Ok(());
        }
        let message = message.context("nothing was shown")?;
        let (abridged, faults): (Vec<_>, Vec<_>) =
            message.experts().into_iter().partition(|expert| expert.0.ends_with(".abridged"));
        match (explanation.error(), &faults[..]) {
            (None, []) => ensure!(message.size == bytes.len(), "it took {} bytes", message.size),
            (Some(error), &[(name, text)]) => {
                ensure!(agrees(error, name, text), "Rust says `{error}`, and {name} `{text}`");
            }
            (error, _) => bail!("Rust says {error:?}, and the dissector {faults:?}"),
        }
        if is_bomb {
            return Ok(());
        }
        let is_whole = abridged.is_empty() && faults.is_empty();
        spans::compare(self.table, &explanation, bytes, message, is_whole)
    }
}

fn is_over_the_limit(message: &Item) -> bool {
    message.experts().iter().any(|expert| expert.1.contains("of the preference"))
}

/// Whether the expert item `name` blames the field that `error` does. Rust verifies a checksum before
/// its fields and the dissector after them, and each has its own budget of memory.
fn agrees(error: &Error, name: &str, text: &str) -> bool {
    let is_exempt = matches!(error.kind(), ErrorKind::BadChecksum { .. })
        || Answer::from(error) == Answer::Either
        || text.contains("max_memory");
    let path = text.split(" at byte ").next().unwrap_or_default();
    let has_its_path = match path.split_once('…') {
        Some((head, tail)) => error.path().starts_with(head) && error.path().ends_with(tail),
        None => error.path() == path,
    };
    name.ends_with(".bad_checksum") || name.ends_with(".malformed") && (is_exempt || has_its_path)
}
