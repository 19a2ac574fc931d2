//! Derived types, and the table that holds them all.

use super::*;
use alloc::vec::Vec;
use core::ops::Index;

/// The layout of a derived type. It is a handle, so that a codec can name a type that holds it.
#[derive(Clone, Copy, Debug)]
pub struct Type {
    /// Its name, without a module or generic arguments.
    pub name: &'static str,
    /// Its length, if every value has the same.
    pub fixed_len: Option<usize>,
    /// The least length that it can have.
    pub min_len: usize,
    pub(crate) define: fn(&mut Builder) -> TypeRef,
}

impl Type {
    /// Its definition, and those of all the types that it holds.
    pub fn table(self) -> Table {
        Table::of([self])
    }
}

/// It serializes as its [`Table`].
#[cfg(feature = "serde")]
impl serde::Serialize for Type {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.table().serialize(serializer)
    }
}

data! {
    /// Some derived types, and all that they hold. Index it with a [`TypeRef`].
    #[non_exhaustive]
    pub struct Table {
        /// [`Table::VERSION`], for those who read it serialized.
        pub version: u32,
        /// The types that it was asked for.
        pub roots: Vec<TypeRef>,
        /// One definition for each Rust type, whatever they are called.
        pub types: Vec<Definition>,
    }

    /// A position in [`Table::types`].
    #[derive(Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
    pub struct TypeRef(pub usize);

    /// A derived type.
    #[derive(Default)]
    #[non_exhaustive]
    pub struct Definition {
        /// Its name, without a module or generic arguments.
        pub name: &'static str,
        /// Its [full name](core::any::type_name), which another type may share.
        pub rust_name: &'static str,
        /// What stands for its type and const parameters.
        pub arguments: Vec<Argument>,
        /// Its doc comment, a line each.
        pub doc: &'static [&'static str],
        /// Its length, if every value has the same.
        pub fixed_len: Option<usize>,
        /// The least length that it can have.
        pub min_len: usize,
        /// Whether its end can be told from its header.
        pub framed: bool,
        /// Whether it depends on where the enclosing region ends.
        pub open_ended: bool,
        /// If it is a `bits` type, the order of its bits.
        pub bits: Option<Endian>,
        /// Its `args`.
        pub args: Vec<Param>,
        /// The full name of its format's `context`.
        pub context: Option<&'static str>,
        /// Its `validate` function.
        pub validate: Option<Hook>,
        /// Its format's `max_depth`, if that sets one.
        pub max_depth: Option<u32>,
        /// Its format's `max_memory`, which the containers in its fields obey.
        pub max_memory: usize,
        /// Whether it is a registry.
        pub registry: bool,
        /// The name of a registry's enum of the packets that travel to the server.
        pub to_server: Option<&'static str>,
        /// The same, for those that travel to a client.
        pub to_client: Option<&'static str>,
        /// The named flags of a bitflags newtype.
        pub flags: Vec<(&'static str, u128)>,
        /// Whether it has `skip` fields.
        pub skips: bool,
        /// All of a struct; or what an enum's variants start with. That ends with the tag and any
        /// frame header, unless the variants finish the tag's byte: then the header goes on in them.
        pub steps: Vec<Step>,
        /// An enum's variants, in order of declaration.
        pub variants: Vec<Variant>,
        /// The IDs that a direction enum refuses, even if it has a catch-all.
        pub wrong_way: Vec<Interval>,
    }

    /// A generic argument.
    #[non_exhaustive]
    pub enum Argument {
        /// A type.
        Type(ValueType),
        /// An integer, a `bool` or a `char`.
        Const(i128),
    }

    /// One of a type's `args`.
    #[non_exhaustive]
    pub struct Param {
        /// Its name.
        pub name: &'static str,
        /// Its type, less any reference.
        pub ty: ValueType,
    }

    /// A variant of an enum.
    #[non_exhaustive]
    pub struct Variant {
        /// Its name.
        pub name: &'static str,
        /// Its doc comment, a line each.
        pub doc: &'static [&'static str],
        /// Its IDs, or `None` for the catch-all.
        pub ids: Option<Interval>,
        /// Where the ID goes, if the variant keeps it.
        pub keeps_id: Option<KeptId>,
        /// What `as` makes of it, and what a derived `PartialOrd` compares.
        pub discriminant: i128,
        /// Which way it travels.
        pub direction: Direction,
        /// What follows the enum's own steps, to the end of the value.
        pub steps: Vec<Step>,
    }
}

impl Table {
    /// The version of the serialized form. It rises when a reader of the last would misread it.
    pub const VERSION: u32 = 1;

    /// The table of several types, such as a registry and its handshake.
    pub fn of(roots: impl IntoIterator<Item = Type>) -> Self {
        let mut builder = Builder::default();
        let roots = roots.into_iter().map(|root| (root.define)(&mut builder)).collect();
        Self { version: Self::VERSION, roots, types: builder.finish() }
    }

    /// The definition of the first type that it was asked for.
    ///
    /// # Panics
    /// If it was asked for none.
    pub fn root(&self) -> &Definition {
        &self[self.roots[0]]
    }
}

impl Index<TypeRef> for Table {
    type Output = Definition;

    fn index(&self, TypeRef(index): TypeRef) -> &Definition {
        &self.types[index]
    }
}
