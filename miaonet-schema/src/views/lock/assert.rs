//! Keeps a [`WireRecord`] as an insta snapshot that only a breaking change fails.
//!
//! Only insta writes files, and by its own rules. So it is told of every difference, and whether
//! the test then fails is decided here.

use super::{Version, WireRecord};
use crate::Packet;
use crate::views::outline::Key;
use alloc::boxed::Box;
use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use insta::{Comparator, Settings, Snapshot};
use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc;
use std::thread;

/// Asserts that peers built from the recorded wire format of a type still work with it.
///
/// The record is an [insta](https://insta.rs) snapshot named after the test, or by a first
/// argument, which may be any expression. Accept the first one, and any break that is meant, with
/// `cargo insta review` or `INSTA_UPDATE=always`. A harmless change passes, and offers its record
/// for review. No new record is made while a codec has no [`layout`](crate::EncodeAs::layout).
///
/// ```no_run
/// use miaonet_schema::{assert_wire_compatible, prelude::*};
///
/// #[derive(Packet)]
/// #[packet(registry)]
/// enum Chat {
///     Say(String),
///     Leave,
/// }
///
/// assert_wire_compatible!("chat", Chat);
/// ```
#[macro_export]
macro_rules! assert_wire_compatible {
    ($($arguments:tt)+) => {
        $crate::__wire_lock!([$($arguments)+] $($arguments)+)
    };
}

/// Takes the arguments twice: in brackets to pass on, and bare to tell a name from a type.
#[doc(hidden)]
#[macro_export]
macro_rules! __wire_lock {
    (@assert [$($name:expr)?] $packet:ty $(,)?) => {
        $crate::__private::assert_compatible::<$packet>(|record| {
            $crate::__private::insta::assert_snapshot!($($name,)? record);
        })
    };
    // To parse `Packet<T>` as an expression would be a compile error, not just a failed match.
    ([$($packet:tt)+] $(::)? $($segment:ident)::+ < $($rest:tt)+) => {
        $crate::__wire_lock!(@assert [] $($packet)+)
    };
    ($arguments:tt $name:expr, $packet:ty $(,)?) => {
        match $name {
            name => $crate::__wire_lock!(@assert [name] $packet),
        }
    };
    ($arguments:tt $packet:ty $(,)?) => {
        $crate::__wire_lock!(@assert [] $packet)
    };
}

const MAX_BREAKS_SHOWN: usize = 12;
const HOW_TO_ACCEPT: &str = "accept the new record with\n`cargo insta review` or by running this test with INSTA_UPDATE=always.";

/// What insta is given in place of a record that could not vouch for the bytes.
const NO_RECORD: &str = "no wire record: ";

/// Runs `assert`, an insta assertion in the user's test, on the record of `T`.
#[track_caller]
pub fn assert_compatible<T: Packet>(assert: impl FnOnce(&str)) {
    let current = WireRecord::of::<T>();
    let refusal = describe_unvouched(&current);
    let text =
        refusal.as_ref().map_or_else(|| current.to_string(), |why| format!("{NO_RECORD}{why}"));
    let (stored, outcome) = consult_insta(|| assert(&text), refusal.is_none());

    let subject = format!("the wire format of {}", T::NAME);
    let Some(Stored { text, must_be_current }) =
        stored.filter(|stored| !stored.text.starts_with(NO_RECORD))
    else {
        if let Some(why) = refusal {
            panic!("{subject} cannot be recorded: {why}");
        }
        return outcome.unwrap_or_else(|failure| panic::resume_unwind(failure));
    };
    let remedy =
        refusal.map_or(HOW_TO_ACCEPT.into(), |why| format!("make a new record possible:\n{why}"));
    let (change, is_current) = match (judge(&text, &current), outcome) {
        (Err(how), Err(_)) => panic!(
            "{subject} {how}\n\nIf this is meant, give the protocol a new version, and {remedy}"
        ),
        (Err(how), Ok(())) => return tell(&format!("warning: {subject} {how}")),
        (Ok(_), Ok(())) => return,
        (Ok(Harmless::OlderVersion), Err(_)) => {
            ("has a record of version 1, which misses some breaks. For a stronger one", true)
        }
        (Ok(Harmless::Changed), Err(_)) => ("has changed harmlessly. To protect the change", false),
    };
    assert!(is_current || !must_be_current, "{subject} {change}, {remedy}");
    tell(&format!("note: {subject} {change}, {remedy}"));
}

/// The stored snapshot if it is another, and whether `assert` panicked. Where they differ, insta
/// stores the new one as it is set to, and panics unless told not to.
fn consult_insta(assert: impl FnOnce(), may_replace: bool) -> (Option<Stored>, thread::Result<()>) {
    let (sender, differences) = mpsc::channel();
    let mut settings = Settings::clone_current();
    settings.set_comparator(Box::new(Reporter { sender, may_replace }));
    settings.set_omit_expression(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| settings.bind(assert)));
    (differences.try_recv().ok(), outcome)
}

/// A passing test hides `eprintln!`, but not this.
fn tell(message: &str) {
    let _ = writeln!(io::stderr(), "{message}\n");
}

/// A snapshot that is not the current record.
struct Stored {
    text: String,
    /// Whether insta is set to require a full match.
    must_be_current: bool,
}

/// Hands over the stored snapshot, which insta shows to nothing but a comparator.
#[derive(Clone)]
struct Reporter {
    sender: mpsc::Sender<Stored>,
    may_replace: bool,
}

impl Reporter {
    fn compare(&self, stored: &Snapshot, current: &Snapshot, must_be_current: bool) -> bool {
        let [text, current] = [stored, current]
            .map(|snapshot| snapshot.as_text().map(ToString::to_string).unwrap_or_default());
        let is_same = text == current;
        if !is_same {
            let _ = self.sender.send(Stored { text, must_be_current });
            if !self.may_replace {
                // Either answer could lead insta to write, so it gets none.
                panic::resume_unwind(Box::new(()));
            }
        }
        is_same
    }
}

impl Comparator for Reporter {
    fn matches(&self, stored: &Snapshot, current: &Snapshot) -> bool {
        self.compare(stored, current, false)
    }

    fn matches_fully(&self, stored: &Snapshot, current: &Snapshot) -> bool {
        self.compare(stored, current, true)
    }

    fn dyn_clone(&self) -> Box<dyn Comparator> {
        Box::new(self.clone())
    }
}

/// How a stored record that passes differs from the current one.
enum Harmless {
    OlderVersion,
    Changed,
}

/// The error is how the sentence "the wire format …" goes on.
fn judge(text: &str, current: &WireRecord) -> Result<Harmless, String> {
    let stored: WireRecord =
        text.parse().map_err(|why| format!("cannot be checked against its record: {why}"))?;
    let breaks = stored.breaks(current);
    if breaks.is_empty() {
        let as_then = WireRecord { version: Version::One, outline: current.in_version_1(&stored) };
        let is_unchanged = as_then.to_string() == stored.to_string();
        return Ok(if is_unchanged { Harmless::OlderVersion } else { Harmless::Changed });
    }
    let mut list: Vec<_> =
        breaks.iter().take(MAX_BREAKS_SHOWN).map(|found| format!("  {found}")).collect();
    if breaks.len() > list.len() {
        list.push(format!("  … and {} more", breaks.len() - list.len()));
    }
    Err(format!("has changed in a way that breaks peers:\n\n{}", list.join("\n")))
}

/// What to add, if a codec in `record` does not say what it writes.
fn describe_unvouched(record: &WireRecord) -> Option<String> {
    let codecs = record.outline.layers().filter(|layer| layer.is(Key::Custom));
    let codecs: BTreeSet<_> =
        codecs.map(|layer| format!("`{}`", layer.kind.value.worded.plain())).collect();
    (!codecs.is_empty()).then(|| {
        format!(
            "nothing says what these codecs write: {}.\n\
             Derive `Packet` on a type with the same bytes, say `OnWire`, and add this to each `impl EncodeAs`:\n\n    \
             fn layout() -> Option<miaonet_schema::layout::Type> {{ Some(OnWire::layout()) }}",
            Vec::from_iter(codecs).join(", ")
        )
    })
}
