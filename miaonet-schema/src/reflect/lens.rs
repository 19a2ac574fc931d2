//! How generated code reaches a field that may or may not have [`Reflect`].
//!
//! Each item of [`Lens`] is under a bound. Where that does not hold, lookup goes on to [`Unreflected`].

#![allow(missing_docs, reason = "hidden, and documented where a name is not enough")]

use super::build::Fields;
use super::view::Of;
use super::{Foreign, Look, Misfit, Part, Reflect, Source, Type, View};
use crate::json::{Style, Styled};
use alloc::boxed::Box;
use core::error::Error;
use core::marker::PhantomData;

pub struct Lens<'v, T, Codec>(PhantomData<fn(&'v (), T, Codec)>);

impl<'v, T: Reflect<'v, Codec>, Codec> Lens<'v, T, Codec> {
    pub fn ty() -> Type {
        T::ty()
    }

    #[inline]
    pub fn part(value: &T) -> Of<'_, 'v, T, Codec> {
        Of::new(value)
    }

    pub fn field(fields: Fields<'_, 'v>, index: usize) -> Result<T, Misfit> {
        T::build(fields.get(index)).map_err(|misfit| fields.place(index, misfit))
    }
}

impl<T: Styled> Lens<'_, T, ()> {
    pub const STYLE: Style = T::STYLE;
}

pub trait Unreflected<'v, T, Codec> {
    const STYLE: Style = Style::PLAIN;

    fn ty() -> Type {
        Type::Foreign(Foreign::of::<T, Codec>())
    }

    fn part(_: &T) -> View<'static> {
        View::Foreign(Foreign::of::<T, Codec>())
    }

    fn field(fields: Fields<'_, 'v>, index: usize) -> Result<T, Misfit> {
        Err(fields.place(index, Misfit::new(Foreign::of::<T, Codec>())))
    }
}

impl<'v, T, Codec> Unreflected<'v, T, Codec> for Lens<'v, T, Codec> {}

pub struct Skipped;

impl Part for Skipped {
    fn view(&self, look: Look<'_>) {
        look(View::Skipped);
    }
}

/// The body of what `reflect_as!` implements.
pub struct StandIn<T, As>(PhantomData<fn(T, As)>);

impl<T, As: for<'v> Reflect<'v>> StandIn<T, As> {
    pub fn view(value: &T, to: fn(&T) -> As, look: Look<'_>) {
        to(value).view(look);
    }

    pub fn build(
        source: Source<'_, '_>,
        from: fn(As) -> Result<T, Box<dyn Error>>,
    ) -> Result<T, Misfit> {
        from(As::build(source)?).map_err(Misfit::new)
    }
}
