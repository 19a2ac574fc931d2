//! Keeps a [`WireRecord`] as an insta snapshot that only a breaking change fails.

use super::WireRecord;
use super::record::HEADING;
use crate::Packet;
use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use insta::{Comparator, DefaultComparator, Settings, Snapshot};
use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe, Location};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::{env, format, fs};

/// Asserts that peers built from the recorded wire format of a type still work with it.
///
/// The record is an [insta](https://insta.rs) snapshot named after the test, or by a first
/// argument. Accept the first one, and any break that is meant, with `cargo insta review` or
/// `INSTA_UPDATE=always`. A harmless change passes, and outside CI it updates the record.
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
    ($name:literal, $packet:ty $(,)?) => {
        $crate::assert_wire_compatible!(@named $name, $packet)
    };
    (@named $name:expr, $packet:ty) => {
        $crate::__private::assert_compatible::<$packet>(::core::env!("CARGO_MANIFEST_DIR"), |record| {
            $crate::__private::insta::assert_snapshot!($name, record);
        })
    };
    ($packet:ty $(,)?) => {
        $crate::assert_wire_compatible!(@named $crate::__private::insta::internals::AutoName, $packet)
    };
}

const MAX_BREAKS_SHOWN: usize = 12;
const HOW_TO_ACCEPT: &str = "If this is meant, give the protocol a new version, and accept the new record with\n\
    `cargo insta review` or by running this test with INSTA_UPDATE=always.";

/// Runs `assert`, an insta assertion in the user's test, on the record of `T`.
#[track_caller]
pub fn assert_compatible<T: Packet>(manifest_dir: &str, assert: impl FnOnce(&str)) {
    let (sender, findings) = mpsc::channel();
    let mut settings = Settings::clone_current();
    settings.set_comparator(Box::new(Lock(sender)));
    // The type's name would go stale in the header, which an update leaves alone.
    settings.set_omit_expression(true);
    let record = WireRecord::of::<T>().to_string();
    // A failure goes through insta, which stores the new record for review and then panics.
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| settings.bind(|| assert(&record))));
    match (findings.try_recv(), outcome) {
        (Ok(Finding::Broken(how)), Err(_)) => {
            panic!("the wire format of {} {how}\n\n{HOW_TO_ACCEPT}", T::NAME);
        }
        (_, Err(failure)) => panic::resume_unwind(failure),
        // Insta was told to pass. A passing test hides `eprintln!`, but not this.
        (Ok(Finding::Broken(how)), Ok(())) => {
            let _ = writeln!(io::stderr(), "warning: the wire format of {} {how}\n", T::NAME);
        }
        (Ok(Finding::Outdated(current)), Ok(())) if may_update() => {
            let _ = match update(&current, &settings, Location::caller().file(), manifest_dir) {
                Ok(path) => writeln!(io::stderr(), "updated wire record {}", path.display()),
                Err(error) => writeln!(
                    io::stderr(),
                    "warning: cannot update the wire record of {}: {error}",
                    T::NAME
                ),
            };
        }
        _ => {}
    }
}

enum Finding {
    /// How the sentence "the wire format …" goes on.
    Broken(String),
    /// The record that should replace the stored one.
    Outdated(Current),
}

struct Current {
    text: String,
    module: String,
    name: String,
}

#[derive(Clone)]
struct Lock(mpsc::Sender<Finding>);

impl Comparator for Lock {
    fn matches(&self, stored: &Snapshot, current: &Snapshot) -> bool {
        let [old, text] = [stored, current]
            .map(|snapshot| snapshot.as_text().map(ToString::to_string).unwrap_or_default());
        if old == text {
            return true;
        }
        let broken = describe_breaks(&old, &text);
        let passes = broken.is_none();
        let finding = broken.map(Finding::Broken).unwrap_or_else(|| {
            Finding::Outdated(Current {
                text,
                module: current.module_name().into(),
                name: current.snapshot_name().unwrap_or_default().into(),
            })
        });
        self.0.send(finding).is_ok() && passes
    }

    fn matches_fully(&self, stored: &Snapshot, current: &Snapshot) -> bool {
        self.matches(stored, current) && DefaultComparator.matches_fully(stored, current)
    }

    fn dyn_clone(&self) -> Box<dyn Comparator> {
        Box::new(self.clone())
    }
}

fn describe_breaks(old: &str, new: &str) -> Option<String> {
    let breaks = match (old.parse::<WireRecord>(), new.parse()) {
        (Ok(old), Ok(new)) => old.breaks(&new),
        (Err(why), _) | (_, Err(why)) => {
            return Some(format!("cannot be checked against its record: {why}"));
        }
    };
    let mut list: Vec<_> =
        breaks.iter().take(MAX_BREAKS_SHOWN).map(|found| format!("  {found}")).collect();
    if breaks.len() > list.len() {
        list.push(format!("  … and {} more", breaks.len() - list.len()));
    }
    (!list.is_empty())
        .then(|| format!("has changed in a way that breaks peers:\n\n{}", list.join("\n")))
}

/// Follows insta's own rules, which it does not export.
fn may_update() -> bool {
    let is_ci = match env::var("CI").as_deref() {
        Ok(value) => !matches!(value, "" | "0" | "false"),
        Err(_) => env::var("TF_BUILD").is_ok(),
    };
    match env::var("INSTA_UPDATE").as_deref() {
        Ok("no") => false,
        Ok("always" | "1" | "force") => true,
        _ => !is_ci,
    }
}

/// Rewrites the snapshot below its header. Insta writes only snapshots that fail.
fn update(
    current: &Current,
    settings: &Settings,
    test_file: &str,
    manifest_dir: &str,
) -> io::Result<PathBuf> {
    let Current { text, module, name } = current;
    let prefix =
        if settings.prepend_module_to_snapshot() { format!("{module}__") } else { String::new() };
    let file =
        settings.snapshot_path().join(format!("{prefix}{}.snap", name.replace(['/', '\\'], "__")));
    let file = Path::new(test_file).with_file_name(file);
    let chosen_root = env::var_os("INSTA_WORKSPACE_ROOT").map(PathBuf::from);
    let roots = chosen_root.as_deref().into_iter().chain(Path::new(manifest_dir).ancestors());
    let path = (roots.map(|root| root.join(&file)).find(|path| path.is_file()))
        .ok_or_else(|| io::Error::other(format!("{} is not in the workspace", file.display())))?;

    let stored = fs::read_to_string(&path)?;
    let header = stored.split(HEADING).next().unwrap_or_default();
    // Renaming means that an interrupted test cannot leave half a record.
    let draft = path.with_extension("snap.tmp");
    fs::write(&draft, format!("{}{text}\n", header.replace("\r\n", "\n")))?;
    fs::rename(draft, &path)?;
    Ok(path)
}
