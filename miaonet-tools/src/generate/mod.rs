//! `generate`: the generator's files, kept current in a folder.

mod folder;

use std::path::PathBuf;

use miaonet_codegen::{Generator, Language};

use self::folder::Edit;
pub use self::folder::{Change, ChangeKind};
use crate::{Error, Tools};

/// What to generate, and where.
#[derive(Clone, Debug)]
pub struct Target {
    language: Language,
    folder: PathBuf,
    namespace: Option<String>,
    netty: bool,
}

impl Target {
    /// Code in `language`, in `folder`.
    pub fn new(language: Language, folder: impl Into<PathBuf>) -> Self {
        Self { language, folder: folder.into(), namespace: None, netty: false }
    }

    /// Sets the namespace or package, in place of the protocol's name.
    #[must_use]
    pub fn namespace(self, namespace: impl Into<String>) -> Self {
        Self { namespace: Some(namespace.into()), ..self }
    }

    /// Sets whether Java gets methods for Netty's `ByteBuf`.
    #[must_use]
    pub fn netty(self, netty: bool) -> Self {
        Self { netty, ..self }
    }
}

impl Tools {
    /// Writes the files that are missing or out of date, and removes those that it no longer writes.
    /// The others keep their times, so it suits a build script.
    ///
    /// # Errors
    /// If the protocol cannot be generated, if writing fails, or if a file that it did not write is
    /// in the way. In that case it changes nothing.
    pub fn generate(&self, target: &Target) -> Result<Vec<Change>, Error> {
        self.edits(target)?.into_iter().map(Edit::make).collect()
    }

    /// Checks that [`generate`](Self::generate) has nothing to do, as a test might.
    ///
    /// # Errors
    /// [`Error::Stale`] if it has, and otherwise as for that method.
    pub fn check_generated(&self, target: &Target) -> Result<(), Error> {
        let changes: Vec<_> = self.edits(target)?.into_iter().map(|edit| edit.change).collect();
        if changes.is_empty() { Ok(()) } else { Err(Error::Stale(changes)) }
    }

    fn edits(&self, target: &Target) -> Result<Vec<Edit>, Error> {
        if target.netty && target.language != Language::Java {
            return Err(Error::Usage("Netty is for Java only".into()));
        }
        let mut generator = Generator::new(self.name, self.roots.iter().map(|root| root.layout))
            .session(self.session.clone())
            .netty(target.netty);
        if let Some(namespace) = &target.namespace {
            generator = generator.namespace(namespace);
        }
        for (language, text) in &self.hooks {
            generator = generator.hooks(*language, text);
        }
        folder::plan(self.name, &generator.generate(target.language)?, &target.folder)
    }
}
