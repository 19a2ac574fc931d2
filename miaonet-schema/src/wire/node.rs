//! A field's attributes, as types.

use super::{Attrs, Wrapped};
use crate::layout::Repr;
use crate::wire::format::Format;
use core::marker::PhantomData;

/// The attributes of one value, with links to those of what it holds.
pub trait Node {
    /// The format of the derived type that the value is in.
    type Format: Format;
    /// The node of a container's items, or of a map's values.
    type Item: Node<Format = Self::Format>;
    type Key: Node<Format = Self::Format>;
    /// The node of what an `Option` holds.
    type Inside: Node<Format = Self::Format>;
    const ATTRS: Attrs;
}

pub type Context<N> = <<N as Node>::Format as Format>::Context;

/// Declares nodes that have the links of their parameter `N`.
macro_rules! nodes {
    ($($(#[$doc:meta])* $name:ident<$($param:ident),*> has $attrs:expr;)*) => {$(
        $(#[$doc])*
        pub struct $name<$($param),*>(core::marker::PhantomData<($($param,)*)>);

        impl<$($param),*> Node for $name<$($param),*>
        where
            N: Node,
        {
            type Format = N::Format;
            type Item = N::Item;
            type Key = N::Key;
            type Inside = N::Inside;
            const ATTRS: Attrs = $attrs;
        }
    )*};
}
pub(crate) use nodes;

nodes! {
    /// The value's own wire format, under the attributes `N`.
    Own<N> has N::ATTRS;
    /// The attributes of the `Option` `N`, less those that it uses itself.
    InsideOption<N> has N::ATTRS.inside_option();
    /// The attributes `N`, less those that delimit the bytes of a transform.
    InsideTransform<N> has N::ATTRS.inside_transform();
}

/// No attributes, in the format `F`.
pub struct Plain<F>(PhantomData<F>);

impl<F: Format> Node for Plain<F> {
    type Format = F;
    type Item = Own<Self>;
    type Key = Own<Self>;
    type Inside = Own<Self>;
    const ATTRS: Attrs =
        Attrs { endian: Some(F::DEFAULTS.endian), in_bits: F::DEFAULTS.bits, ..Attrs::NONE };
}

/// Only the attributes that reach through the container `N`.
pub struct Inherited<N>(PhantomData<N>);

/// The whole node of a value that has only those. A `repr` may be among them.
pub type Inheriting<N> = Wrapped<Repr, Inherited<N>, Own<Inherited<N>>>;

impl<N: Node> Node for Inherited<N> {
    type Format = N::Format;
    type Item = Inheriting<N>;
    type Key = Inheriting<N>;
    type Inside = Inheriting<N>;
    const ATTRS: Attrs = Attrs::NONE.within(&N::ATTRS);
}
