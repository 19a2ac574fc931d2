//! What a type is in Rust. How it is stored is in its layout.

use super::{Look, Part, Reflect, Value, View};
use crate::json::Style;
use crate::layout::{self, Address, IntType, Interval, KeptId};
use crate::wire::Row;
use crate::wire::packet::Packet;
use core::any::{TypeId, type_name};
use core::fmt;

/// A type that has [`Reflect`]. Its parts are functions, since it may hold itself.
#[derive(Clone, Copy, Debug)]
pub enum Type {
    /// A `bool`.
    Bool,
    /// An integer.
    Int(IntType),
    /// An integer that is never 0.
    NonZero(IntType),
    /// An `f32`.
    F32,
    /// An `f64`.
    F64,
    /// A `char`.
    Char,
    /// A string of any kind.
    Text,
    /// A sequence of `u8` or, with a length, an array.
    Bytes(Option<usize>),
    /// Bytes other than 0.
    CString,
    /// An address or a UUID.
    Address(Address),
    /// An `Option`.
    Option(fn() -> Type),
    /// Any other sequence or, with a length, array.
    List(fn() -> Type, Option<usize>),
    /// A set.
    Set(fn() -> Type),
    /// A map's keys, and its values.
    Map(fn() -> Type, fn() -> Type),
    /// A tuple.
    Tuple(&'static [fn() -> Type]),
    /// A derived type.
    Derived(&'static Declaration),
    /// A field that cannot be reflected.
    Foreign(Foreign),
}

impl Type {
    /// The type `T`.
    pub fn of<'v, T: Reflect<'v>>() -> Self {
        T::ty()
    }

    /// Shows a value of this derived type.
    #[doc(hidden)]
    pub fn show(self, variant: usize, fields: &[&dyn Part], look: Look<'_>) {
        look(View::Record(self.declaration(), variant, fields));
    }

    pub(super) fn declaration(self) -> &'static Declaration {
        let Self::Derived(declaration) = self else { unreachable!("only the derive asks") };
        declaration
    }
}

/// A field whose codec has a value that is neither derived nor built in, nor converted by
/// [`reflect_as!`](crate::reflect_as). It prints as what to do about that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Foreign {
    ty: &'static str,
    codec: &'static str,
}

impl Foreign {
    pub(super) fn of<T, Codec>() -> Self {
        Self { ty: type_name::<T>(), codec: type_name::<Codec>() }
    }
}

impl fmt::Display for Foreign {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { ty, codec } = self;
        // The derive names a field that has no codec by `()`, or by an array of those.
        if codec.starts_with(['(', '[']) {
            write!(f, "`{ty}` holds the value of a codec, of a type that the tools do not know")?;
        } else {
            write!(f, "the codec `{codec}` has a value, in `{ty}`, that the tools do not know")?;
        }
        f.write_str(": say how it converts, with `miaonet_schema::reflect_as!`")
    }
}

/// A derived type.
#[derive(Debug)]
pub struct Declaration {
    /// Its name, without a module or generic arguments.
    pub name: &'static str,
    /// Whether it is a registry.
    pub is_registry: bool,
    /// Whether it is an enum that holds nothing but its ID.
    pub is_just_an_id: bool,
    /// Its own shape in JSON.
    pub style: Style,
    rows: Option<Rows>,
    fields: &'static [&'static [Member]],
    id: fn() -> TypeId,
    layout: fn() -> layout::Type,
}

struct Rows(&'static [Row]);

impl fmt::Debug for Rows {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.0.iter().map(|row| row.name)).finish()
    }
}

/// A variant of an enum, or all of a struct.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Variant {
    /// Its name, which for a struct is empty.
    pub name: &'static str,
    /// Its IDs. A catch-all and a struct have none.
    pub ids: Option<Interval>,
    /// Whether its first field is its ID.
    pub holds_id: bool,
    /// Its fields, in order of declaration.
    pub fields: &'static [Member],
}

/// A field of a struct or a variant.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Member {
    /// Its name or, in a tuple, its position.
    pub name: &'static str,
    /// Its type, unless it is skipped.
    pub ty: Option<fn() -> Type>,
    /// Its `default`, if that is a constant.
    pub default: Option<fn() -> Value>,
}

impl Declaration {
    #[doc(hidden)]
    pub const fn of<T: Packet>(style: Style, fields: &'static [&'static [Member]]) -> Self {
        let rows = match T::FACTS.tags {
            Some(tags) => Some(Rows(tags.rows)),
            None => None,
        };
        let (mut is_just_an_id, mut index) = (rows.is_some() && !T::FACTS.registry, 0);
        while let Some(Rows(rows)) = rows
            && index < rows.len()
        {
            is_just_an_id &= fields[index].len() == holds_id(&rows[index]) as usize;
            index += 1;
        }
        let (name, is_registry, id, layout) =
            (T::NAME, T::FACTS.registry, typeid::of::<T>, T::layout);
        Self { name, is_registry, is_just_an_id, style, rows, fields, id, layout }
    }

    /// Whether it is an enum.
    pub fn is_enum(&self) -> bool {
        self.rows.is_some()
    }

    /// What tells it from other types. Lifetimes do not count.
    pub fn id(&self) -> TypeId {
        (self.id)()
    }

    /// Its wire format.
    pub fn layout(&self) -> layout::Type {
        (self.layout)()
    }

    /// The variant at `index`. A struct has just one.
    ///
    /// # Panics
    /// If there is none.
    #[inline]
    pub fn variant(&self, index: usize) -> Variant {
        let row = self.rows.as_ref().map(|rows| &rows.0[index]);
        Variant {
            name: row.map_or("", |row| row.name),
            ids: row.and_then(|row| row.ids),
            holds_id: row.is_some_and(holds_id),
            fields: self.fields[index],
        }
    }

    /// All its variants, in order of declaration.
    pub fn variants(&self) -> impl ExactSizeIterator<Item = Variant> {
        (0..self.fields.len()).map(|index| self.variant(index))
    }

    /// The position of the variant that has this ID, or else of the catch-all.
    pub fn variant_for(&self, id: i128) -> Option<usize> {
        let rows = self.rows.as_ref()?.0;
        let known = rows.iter().position(|row| row.ids.is_some_and(|ids| ids.contains(id)));
        known.or_else(|| rows.iter().position(|row| row.ids.is_none()))
    }
}

const fn holds_id(row: &Row) -> bool {
    matches!(row.keeps_id, Some(KeptId::Field(..)))
}

impl Variant {
    /// What the path of an error calls the field at `index`. A lone tuple field has no name there.
    pub fn label(&self, index: usize) -> &'static str {
        match self.fields {
            [only] if !only.is_named() => "",
            fields => fields[index].name,
        }
    }
}

impl Member {
    /// Whether it has a name, and not just a position.
    #[inline]
    pub fn is_named(&self) -> bool {
        !self.name.as_bytes()[0].is_ascii_digit()
    }

    #[doc(hidden)]
    pub const fn new(name: &'static str, ty: fn() -> Type) -> Self {
        Self { name, ty: Some(ty), default: None }
    }

    #[doc(hidden)]
    pub const fn skipped(name: &'static str) -> Self {
        Self { name, ty: None, default: None }
    }

    #[doc(hidden)]
    pub const fn or(self, default: fn() -> Value) -> Self {
        Self { default: Some(default), ..self }
    }
}
