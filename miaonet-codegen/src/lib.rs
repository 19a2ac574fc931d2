//! Generates the other end of a protocol from its layout: C#, Java, TypeScript or a Wireshark dissector.
//!
//! It does no I/O. `miaonet-tools` writes the files, and keeps them current.
//!
//! ```
//! use miaonet_codegen::{Generator, Language};
//! use miaonet_schema::prelude::*;
//!
//! #[derive(Packet)]
//! struct Say(String);
//!
//! let files = Generator::new("chat", [Say::layout()]).generate(Language::TypeScript)?;
//! assert_eq!(files[0].path, "chat.ts");
//! # Ok::<(), miaonet_codegen::Error>(())
//! ```

mod csharp;
mod java;
mod lower;
mod plan;
mod print;
pub mod session;
mod typescript;
mod wireshark;

use miaonet_schema::layout::{Table, Type};
use session::Session;
use std::collections::BTreeMap;
use std::fmt;

/// What to generate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Language {
    /// C# 9, for netstandard2.1 and later.
    CSharp,
    /// Java 17.
    Java,
    /// An ES module.
    TypeScript,
    /// A dissector in Lua.
    Wireshark,
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::CSharp => "C#",
            Self::Java => "Java",
            Self::TypeScript => "TypeScript",
            Self::Wireshark => "Wireshark",
        })
    }
}

/// A generated file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// Where it goes below the output folder, with `/` between the parts.
    pub path: String,
    /// All that it holds.
    pub text: String,
    /// Whether it is the user's to edit. Such a file is written once, and never replaced.
    pub is_stub: bool,
}

/// Why nothing was generated.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A protocol's name or a namespace cannot be used.
    #[error("{name:?} cannot be used as a name: {reason}")]
    BadName {
        /// The name.
        name: String,
        /// What a name must be like.
        reason: &'static str,
    },
    /// A declaration has no counterpart in generated code.
    #[error("{place}: cannot generate code for {what}")]
    Unsupported {
        /// The type and field.
        place: String,
        /// What it is, and what to do instead.
        what: String,
    },
}

/// A protocol, and the choices for generating it.
#[derive(Clone, Debug)]
pub struct Generator {
    name: String,
    roots: Vec<Type>,
    namespace: Option<String>,
    netty: bool,
    session: Option<Session>,
    hooks: BTreeMap<Language, String>,
}

impl Generator {
    /// For `roots`, and all the types that they hold. `name` names the files and the namespace.
    pub fn new(name: impl Into<String>, roots: impl IntoIterator<Item = Type>) -> Self {
        Self {
            name: name.into(),
            roots: roots.into_iter().collect(),
            namespace: None,
            netty: false,
            session: None,
            hooks: BTreeMap::new(),
        }
    }

    /// The C# namespace or Java package, or the name of the TypeScript module or the dissector.
    #[must_use]
    pub fn namespace(self, namespace: impl Into<String>) -> Self {
        Self { namespace: Some(namespace.into()), ..self }
    }

    /// Whether Java types also get methods for Netty's `ByteBuf`.
    #[must_use]
    pub fn netty(self, netty: bool) -> Self {
        Self { netty, ..self }
    }

    /// The ports and states, for the dissector. Without it, the first root travels both ways.
    #[must_use]
    pub fn session(self, session: Session) -> Self {
        Self { session: Some(session), ..self }
    }

    /// A hooks file that is filled in already. It is generated in place of the stub.
    #[must_use]
    pub fn hooks(mut self, language: Language, source: impl Into<String>) -> Self {
        self.hooks.insert(language, source.into());
        self
    }

    /// What generated code calls each root, for the conformance tests.
    #[doc(hidden)]
    pub fn root_names(&self) -> Vec<String> {
        lower::root_names(self.table())
    }

    /// The files for `language`, which are the same from run to run.
    ///
    /// # Errors
    /// If the name or the namespace is unusable, or a declaration cannot be generated.
    pub fn generate(&self, language: Language) -> Result<Vec<File>, Error> {
        print::check_name(&self.name)?;
        let target = lower::Target {
            has_deflate: language != Language::TypeScript,
            dissects: language == Language::Wireshark,
        };
        let plan = lower::plan(self.table(), target)?;
        let hooks = self.hooks.get(&language).map(String::as_str);
        match language {
            Language::CSharp => csharp::files(&plan, self, hooks),
            Language::Java => java::files(&plan, self, hooks),
            Language::TypeScript => typescript::files(&plan, self, hooks),
            Language::Wireshark => wireshark::files(&plan, self, hooks),
        }
    }

    fn table(&self) -> Table {
        Table::of(self.roots.iter().copied())
    }
}

/// The name of the protocol for which `text` was generated. `None` for a stub, or any other file.
pub fn generated_for(text: &str) -> Option<&str> {
    print::protocol_in_header(text)
}
