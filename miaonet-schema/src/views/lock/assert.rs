//! Keeps a [`WireRecord`] as an insta snapshot that only a breaking change fails.
//!
//! Only insta writes files, and by its own rules. So it is told of every difference, and whether
//! the test then fails is decided here.

use super::WireRecord;
use crate::Packet;
use alloc::boxed::Box;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use insta::{Comparator, Settings, Snapshot};
use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc;

/// Asserts that peers built from the recorded wire format of a type still work with it.
///
/// The record is an [insta](https://insta.rs) snapshot named after the test, or by a first
/// argument, which may be any expression. Accept the first one, and any break that is meant, with
/// `cargo insta review` or `INSTA_UPDATE=always`. A harmless change passes, and offers its record
/// for review.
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

/// Runs `assert`, an insta assertion in the user's test, on the record of `T`.
#[track_caller]
pub fn assert_compatible<T: Packet>(assert: impl FnOnce(&str)) {
    let current = WireRecord::of::<T>();
    let (sender, differences) = mpsc::channel();
    let mut settings = Settings::clone_current();
    settings.set_comparator(Box::new(Reporter(sender)));
    settings.set_omit_expression(true);
    let text = current.to_string();
    // Where the texts differ, insta stores the new one as it is set to, and panics unless told not to.
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| settings.bind(|| assert(&text))));
    let Ok(Stored { text, must_be_current }) = differences.try_recv() else {
        return outcome.unwrap_or_else(|failure| panic::resume_unwind(failure));
    };
    let subject = format!("the wire format of {}", T::NAME);
    match (describe_breaks(&text, &current), outcome) {
        (Some(how), Err(_)) => panic!(
            "{subject} {how}\n\nIf this is meant, give the protocol a new version, and {HOW_TO_ACCEPT}"
        ),
        (Some(how), Ok(())) => tell(&format!("warning: {subject} {how}")),
        (None, Err(_)) if must_be_current => {
            panic!("{subject} has changed harmlessly, and its record has not: {HOW_TO_ACCEPT}")
        }
        (None, Err(_)) => tell(&format!(
            "note: {subject} has changed harmlessly. To protect the change, {HOW_TO_ACCEPT}"
        )),
        (None, Ok(())) => {}
    }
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
struct Reporter(mpsc::Sender<Stored>);

impl Reporter {
    fn compare(&self, stored: &Snapshot, current: &Snapshot, must_be_current: bool) -> bool {
        let [text, current] = [stored, current]
            .map(|snapshot| snapshot.as_text().map(ToString::to_string).unwrap_or_default());
        let is_same = text == current;
        if !is_same {
            let _ = self.0.send(Stored { text, must_be_current });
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

/// How the sentence "the wire format …" goes on, unless all is well.
fn describe_breaks(stored: &str, current: &WireRecord) -> Option<String> {
    let breaks = match stored.parse::<WireRecord>() {
        Ok(stored) => stored.breaks(current),
        Err(why) => return Some(format!("cannot be checked against its record: {why}")),
    };
    let mut list: Vec<_> =
        breaks.iter().take(MAX_BREAKS_SHOWN).map(|found| format!("  {found}")).collect();
    if breaks.len() > list.len() {
        list.push(format!("  … and {} more", breaks.len() - list.len()));
    }
    (!list.is_empty())
        .then(|| format!("has changed in a way that breaks peers:\n\n{}", list.join("\n")))
}
