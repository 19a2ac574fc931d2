//! Every attribute, by the place where it is written.

use super::form::{Flag, Form, List, Nested, Number, Qualified, Value};
use super::value::{Arg, Encoding, Endian, Id, Int, Magic, Named, Over, Until};
use darling::FromMeta;
use syn::{Expr, Ident, Path, Type};

/// What the table says of an attribute, besides its form.
pub struct Entry {
    pub key: &'static str,
    /// The member of `Takes` that the field's type must have.
    pub needs: Option<&'static str>,
    /// The `Wrapper` that applies it to any type.
    pub wrapper: Option<&'static str>,
    /// Whether it reaches through a container to the items.
    pub is_inherited: bool,
}

/// An attribute that was written.
pub struct Stated<'a> {
    pub entry: &'static Entry,
    pub key: &'a Ident,
    /// Its value, if that is a [`Number`], which needs no more code in the derive.
    pub number: Option<&'a Expr>,
}

/// The attributes of one place.
pub trait Attributes: FromMeta + Default {
    /// How a message names the place.
    const PLACE: &str;

    fn keys() -> Vec<&'static str>;
    /// In the order of the table.
    fn stated(&self) -> Vec<Stated<'_>>;
}

macro_rules! table {
    ($($(#[$doc:meta])* $place:ident on $name:literal $(and $shared:ident: $more:ident)? {
        $($field:ident $(as $key:literal)?: $form:ty
            $(where $(needs $needs:ident)? $(wraps $wrapper:ident)? $(and is $inherited:ident)?)?;)*
    })*) => {
        $($(#[$doc])*
        #[derive(Default, FromMeta)]
        pub struct $place {
            $($(#[darling(rename = $key)])? pub $field: Option<$form>,)*
            $(#[darling(flatten)] pub $shared: $more,)?
        }

        impl Attributes for $place {
            const PLACE: &str = $name;

            fn keys() -> Vec<&'static str> {
                [vec![$([$($key,)? stringify!($field)][0]),*], $($more::keys())?].concat()
            }

            fn stated(&self) -> Vec<Stated<'_>> {
                let mut stated = Vec::new();
                $(stated.extend(self.$field.as_ref().map(|attr| {
                    const ENTRY: Entry = Entry {
                        key: [$($key,)? stringify!($field)][0],
                        needs: [$($(Some(stringify!($needs)),)?)? None][0],
                        wrapper: [$($(Some(stringify!($wrapper)),)?)? None][0],
                        is_inherited: [$($(!stringify!($inherited).is_empty(),)?)? false][0],
                    };
                    Stated { entry: &ENTRY, key: attr.key(), number: attr.number() }
                }));)*
                $(stated.extend(self.$shared.stated());)?
                stated
            }
        })*

        /// Each place, with its attributes.
        pub fn places() -> Vec<(&'static str, Vec<&'static str>)> {
            vec![$(($place::PLACE, $place::keys())),*]
        }
    };
}

table! {
    /// `#[packet(…)]` on a field; also the contents of `item(…)`, `text(…)` and their like.
    ///
    /// They are in wire order, and so this is the order of the wrappers, from the outside in. An
    /// `Option` applies those that follow `when` to what it holds.
    FieldAttrs on "a field" {
        slot: List<Named<Int>>;
        length: Nested<LengthAttrs>;
        magic: Value<Magic> where wraps Magic;
        checksum: Nested<ChecksumAttrs>;
        align: Qualified<Expr> where wraps Align;
        when: Value<Expr>;
        none: Value<Expr> where needs PRESENCE;
        default: Value<Expr>;
        ignorable: Flag;
        len: Value<Expr> where wraps Region;
        pad: Number;
        until: Qualified<Until> where wraps Until;
        via: Value<Expr> where wraps Via;
        count: Value<Expr> where needs COUNT;
        tag: Value<Expr> where needs TAG and is inherited;
        repr: Value<Expr> where needs REPR and is inherited;
        wrapping: Flag where needs WRAPPING;
        truthy: Number where needs TRUTHY;
        endian: Value<Endian> where and is inherited;
        encoding: Value<Encoding> where needs ENCODING and is inherited;
        min: Value<Expr> where needs BOUNDS;
        max: Value<Expr> where needs BOUNDS;
        max_utf16: Number where needs MAX_UTF16 and is inherited;
        item: Nested<FieldAttrs> where needs ITEM;
        key: Nested<FieldAttrs> where needs ENTRY;
        value: Nested<FieldAttrs> where needs ENTRY;
        args: List<Expr> where needs ARGS and is inherited;
        with: Value<Type>;
        skip: Flag;
    }

    /// `#[packet(…)]` on a variant.
    VariantAttrs on "a variant" {
        id: Value<Id>;
        magic: Value<Magic>;
        other: Flag;
        to_server: Flag;
        to_client: Flag;
    }

    /// `#[packet(…)]` on a struct or an enum.
    TypeAttrs on "a struct or enum" and defaults: DefaultsAttrs {
        format: Value<Type>;
        bits: Flag;
        magic: Value<Magic>;
        frame: List<Named<Expr>>;
        checksum: Nested<ChecksumAttrs>;
        validate: Value<Expr>;
        args: List<Arg>;
        registry: Flag;
        to_server: Value<Ident>;
        to_client: Value<Ident>;
        derive: List<Path>;
        krate as "crate": Value<Path>;
    }

    /// `#[format(…)]`.
    FormatAttrs on "a format" and defaults: DefaultsAttrs {
        context: Value<Type>;
        krate as "crate": Value<Path>;
    }

    /// What a format says, and what a type can override.
    DefaultsAttrs on "a format or a type" {
        endian: Value<Endian>;
        tag: Value<Int>;
        text: Nested<FieldAttrs>;
        list: Nested<FieldAttrs>;
        max_depth: Value<Expr>;
        max_memory: Value<Expr>;
        max_stack: Value<Expr>;
    }

    LengthAttrs on "`length(…)`" {
        repr: Value<Expr>;
        over: Value<Over>;
        min: Value<Expr>;
        max: Value<Expr>;
        endian: Value<Endian>;
    }

    ChecksumAttrs on "`checksum(…)`" {
        repr: Value<Int>;
        with: Value<Expr>;
        over: Value<Over>;
        none: Value<Expr>;
        endian: Value<Endian>;
    }
}

/// The wrappers that stay outside an `Option` come before this attribute.
pub const PRESENCE: &str = "when";
