//! What a value is built from, and why it could not be.

use super::{Type, Value, Variant, deeper};
use crate::error::Error;
use alloc::boxed::Box;
use alloc::format;
use core::any::type_name;
use core::fmt::{self, Display};

/// A [`Value`] that is not one of the type that was asked for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Misfit(Error);

impl Misfit {
    /// A misfit in your own words. The caller fills in its place.
    pub fn new(why: impl Display) -> Self {
        Self(Error::custom(why))
    }

    /// The field at fault, as [`Error::path`] would give it but without the outermost type.
    pub fn path(&self) -> &str {
        self.0.path()
    }

    pub(super) fn within(self, segment: &str) -> Self {
        Self(self.0.within(segment))
    }

    pub(super) fn at(self, index: usize) -> Self {
        self.within(&format!("[{index}]"))
    }
}

impl Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separator = if self.path().is_empty() { "" } else { ": " };
        write!(f, "{}{separator}{}", self.path(), self.0.kind())
    }
}

impl core::error::Error for Misfit {}

impl From<Misfit> for Error {
    fn from(Misfit(error): Misfit) -> Self {
        error
    }
}

/// A [`Value`] to build from, which lends its text and bytes for `'v`.
#[derive(Clone, Copy, Debug)]
pub struct Source<'s, 'v> {
    value: &'s Value,
    /// The same value, if it lasts that long.
    lent: Option<&'v Value>,
}

/// The fields of a struct or a variant.
#[derive(Clone, Copy)]
pub struct Fields<'s, 'v> {
    source: Source<'s, 'v>,
    variant: &'s Variant,
}

impl<'v> Source<'v, 'v> {
    pub(super) fn lent(value: &'v Value) -> Self {
        Self { value, lent: Some(value) }
    }
}

impl<'s, 'v> Source<'s, 'v> {
    pub(super) fn copied(value: &'s Value) -> Self {
        Self { value, lent: None }
    }

    /// The value.
    pub fn value(self) -> &'s Value {
        self.value
    }

    /// The part at an `index` that the value is known to have.
    pub(super) fn part(self, index: usize) -> Self {
        let value = self.value.get(index).expect("the parts were counted");
        Self { value, lent: self.lent.and_then(|lent| lent.get(index)) }
    }

    /// The value, or else a copy that is never freed.
    pub(super) fn lasting(self) -> &'v Value {
        self.lent.unwrap_or_else(|| Box::leak(Box::new(self.value.clone())))
    }

    #[cold]
    pub(super) fn is_not<T: ?Sized>(self) -> Misfit {
        let found = match self.value {
            Value::Text(_) => "this text".into(),
            Value::Bytes(bytes) => format!("{} bytes", bytes.len()),
            Value::Option(_) => "an option".into(),
            Value::List(items) | Value::Set(items) => format!("{} items", items.len()),
            Value::Map(entries) => format!("{} entries", entries.len()),
            Value::Tuple(members) => format!("a tuple of {}", members.len()),
            Value::Record(variant, fields) => {
                format!("variant {variant} of {} fields", fields.len())
            }
            scalar => format!("{scalar:?}"),
        };
        Misfit::new(format_args!("`{}` cannot be made of {found}", type_name::<T>()))
    }

    /// Builds a value of the derived type `ty`, given the position of a variant that it has.
    #[doc(hidden)]
    pub fn record<T>(
        self,
        ty: Type,
        build: fn(usize, Fields<'_, 'v>) -> Result<T, Misfit>,
    ) -> Result<T, Misfit> {
        let &Value::Record(index, ref fields) = self.value else { return Err(self.is_not::<T>()) };
        let declaration = ty.declaration();
        let variant = (index < declaration.variants().len()).then(|| declaration.variant(index));
        let Some(variant) = &variant.filter(|variant| variant.fields.len() == fields.len()) else {
            return Err(self.is_not::<T>());
        };
        deeper(|| build(index, Fields { source: self, variant }))
    }
}

impl<'s, 'v> Fields<'s, 'v> {
    /// The same fields, for a type that may borrow for longer than they last.
    pub fn detached(self) -> Fields<'s, 'static> {
        Fields { source: Source::copied(self.source.value), variant: self.variant }
    }

    pub(super) fn get(self, index: usize) -> Source<'s, 'v> {
        self.source.part(index)
    }

    #[cold]
    pub(super) fn place(self, index: usize, misfit: Misfit) -> Misfit {
        misfit.within(self.variant.label(index)).within(self.variant.name)
    }
}
