//! Brings a folder in line with some generated files, and touches nothing else in it.
//!
//! A file's header names its protocol, so that another's files are told apart. Its last line gives
//! its own name, so that a copy that somebody has made under another is told apart too.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fmt::{self, Display};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::{fs, process};

use miaonet_codegen::{File, generated_for};

use crate::Error;

const SIGNATURE: &str = " Written by miaonet-tools as ";

/// What `generate` does to a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// The file.
    pub path: PathBuf,
    /// What happens to it.
    pub kind: ChangeKind,
}

/// A change, and the text that it writes. That stays out of errors, whose `Debug` a test prints.
pub(super) struct Edit {
    pub change: Change,
    text: String,
}

/// The kinds of [`Change`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ChangeKind {
    /// It is no longer generated.
    Remove,
    /// It is out of date.
    Update,
    /// It is missing.
    Create,
    /// It is missing, and is the user's to fill in from then on.
    Stub,
}

/// What it takes to make `files` current in `folder`. If any is in the way, nothing is to be done.
pub(super) fn plan(protocol: &str, files: &[File], folder: &Path) -> Result<Vec<Edit>, Error> {
    let mut edits = leftovers(protocol, files, folder)?;
    for file in files {
        let path = folder.join(&file.path);
        let (kind, text) = match (file.is_stub, exists(&path)?) {
            (true, true) => continue,
            (true, false) => (ChangeKind::Stub, file.text.clone()),
            (false, false) => (ChangeKind::Create, signed(&file.text, &path)),
            (false, true) => {
                let found = Found::at(&path)?;
                if found.body == file.text.trim_end().replace("\r\n", "\n") {
                    continue;
                }
                found.allow_update(protocol, &path)?;
                (ChangeKind::Update, signed(&file.text, &path))
            }
        };
        edits.push(Edit { change: Change { path, kind }, text });
    }
    Ok(edits)
}

/// The files of this protocol and language that lie beside `files`, and are not among them.
fn leftovers(protocol: &str, files: &[File], folder: &Path) -> Result<Vec<Edit>, Error> {
    let paths: BTreeSet<_> = files.iter().map(|file| folder.join(&file.path)).collect();
    let places: BTreeSet<_> =
        paths.iter().filter_map(|path| Some((path.parent()?, path.extension()?))).collect();
    let mut stale = BTreeSet::new();
    for (place, extension) in places {
        let entries = match fs::read_dir(place) {
            Err(error) if error.kind() == ErrorKind::NotFound => continue,
            entries => entries.map_err(failed(place))?,
        };
        for entry in entries {
            let entry = entry.map_err(failed(place))?;
            let path = entry.path();
            if path.extension() == Some(extension)
                && !paths.contains(&path)
                && entry.file_type().is_ok_and(|kind| kind.is_file())
                && Found::at(&path).is_ok_and(|found| found.writer(&path) == Some(protocol))
            {
                stale.insert(path);
            }
        }
    }
    let removal =
        |path| Edit { change: Change { path, kind: ChangeKind::Remove }, text: String::new() };
    Ok(stale.into_iter().map(removal).collect())
}

/// A link exists even if it leads nowhere.
fn exists(path: &Path) -> Result<bool, Error> {
    Ok(path.is_symlink() || path.try_exists().map_err(failed(path))?)
}

fn signed(text: &str, path: &Path) -> String {
    let comment = if path.extension() == Some(OsStr::new("lua")) { "--" } else { "//" };
    let name = path.file_name().unwrap_or_default().display();
    format!("{}\n\n{comment}{SIGNATURE}{name}\n", text.trim_end())
}

/// A file as it is, whatever a checkout or an editor has done to its line ends.
#[derive(Default)]
struct Found {
    body: String,
    /// The name that it was written under.
    name: Option<String>,
}

impl Found {
    fn at(path: &Path) -> Result<Self, Error> {
        if !path.is_file() {
            return Ok(Self::default());
        }
        let bytes = fs::read(path).map_err(failed(path))?;
        let text = String::from_utf8_lossy(&bytes);
        let mut lines: Vec<_> = text.trim_start_matches('\u{feff}').lines().collect();
        let signature = lines.iter().enumerate().rev().find_map(|(index, line)| {
            Some((index, line.get(2..)?.strip_prefix(SIGNATURE)?.trim_end().into()))
        });
        let (index, name) = signature.unzip();
        if let Some(index) = index {
            lines.remove(index);
        }
        Ok(Self { body: lines.join("\n").trim_end().into(), name })
    }

    /// The protocol that wrote it at `path`. Some file systems ignore letter case.
    fn writer(&self, path: &Path) -> Option<&str> {
        let is_here = path.file_name()?.eq_ignore_ascii_case(self.name.as_ref()?);
        generated_for(&self.body).filter(|_| is_here)
    }

    fn allow_update(&self, protocol: &str, path: &Path) -> Result<(), Error> {
        let cause = match self.writer(path) {
            _ if path.is_symlink() => "is a symbolic link".into(),
            Some(writer) if writer == protocol => return Ok(()),
            Some(writer) => format!("belongs to the protocol {writer}"),
            None => "was not written by `generate`".into(),
        };
        Err(Error::InTheWay { path: path.into(), cause })
    }
}

impl Edit {
    pub fn make(self) -> Result<Change, Error> {
        let Self { change: Change { path, kind }, text } = &self;
        match kind {
            ChangeKind::Remove => fs::remove_file(path),
            ChangeKind::Create | ChangeKind::Stub => create(path, text),
            // A failure leaves the old file, and a hard link to that keeps its contents.
            ChangeKind::Update => {
                let draft = path.with_added_extension(format!("{}.new", process::id()));
                create(&draft, text).and_then(|()| {
                    fs::rename(&draft, path).inspect_err(|_| drop(fs::remove_file(&draft)))
                })
            }
        }
        .map_err(failed(path))?;
        Ok(self.change)
    }
}

fn create(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let written = fs::File::create_new(path)?.write_all(text.as_bytes());
    written.inspect_err(|_| drop(fs::remove_file(path)))
}

fn failed(path: &Path) -> impl FnOnce(io::Error) -> Error {
    Error::io(format!("update {}", path.display()))
}

/// What is or was wrong with the file, as in `Move.cs is out of date`.
impl Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let state = match self.kind {
            ChangeKind::Remove => "no longer generated",
            ChangeKind::Update => "out of date",
            ChangeKind::Create | ChangeKind::Stub => "missing",
        };
        write!(f, "{} is {state}", self.path.display())
    }
}
