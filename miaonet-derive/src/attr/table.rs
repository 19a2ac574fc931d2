//! Every attribute, by the place where it is written.

use super::form::{Flag, List, Nested, Qualified, Scope, Value};
use super::tokens;
use super::value::{Arg, Encoding, Endian, Id, Int, Magic, Named, Over, Until, constant_bytes};
use darling::FromMeta;
use proc_macro2::TokenStream;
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
    /// Gives the member of the library's `Attrs` that has its name, if the model need not.
    pub member: Box<Giver<'a>>,
}

type Giver<'a> = dyn Fn(&mut dyn Scope) -> Member + 'a;

/// What a member of the library's `Attrs` holds.
type Member = Option<TokenStream>;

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
            $(where $(needs $needs:ident)? $(wraps $wrapper:ident)? $(and is $inherited:ident)?)?
            $(=> $member:ident)?;)*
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
                    let member = move |_scope: &mut dyn Scope| [$($member(attr, _scope),)? None][0].take();
                    Stated { entry: &ENTRY, key: &attr.key, member: Box::new(member) }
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
    ///
    /// After `=>` is the function that gives an attribute's member of `Attrs`. The model gives those
    /// of the others, since it must know what they say to lay the steps out.
    FieldAttrs on "a field" {
        slot: List<Named<Int>>;
        length: Nested<LengthAttrs>;
        magic: Value<Magic> where wraps Magic => magic;
        checksum: Nested<ChecksumAttrs>;
        align: Qualified<Expr> where wraps Align => align;
        when: Value<Expr>;
        none: Value<Expr> where needs PRESENCE;
        default: Value<Expr>;
        ignorable: Flag;
        len: Value<Expr> where wraps Region;
        pad: Value<Expr> => pad;
        until: Qualified<Until> where wraps Until => until;
        via: Value<Expr> where wraps Via;
        count: Value<Expr> where needs COUNT;
        tag: Value<Expr> where needs TAG and is inherited;
        repr: Value<Expr> where needs REPR and is inherited;
        wrapping: Flag where needs WRAPPING;
        truthy: Value<Expr> where needs TRUTHY => number;
        endian: Value<Endian> where and is inherited => endian;
        encoding: Value<Encoding> where needs ENCODING and is inherited => encoding;
        min: Value<Expr> where needs BOUNDS => bound;
        max: Value<Expr> where needs BOUNDS => bound;
        max_utf16: Value<Expr> where needs MAX_UTF16 and is inherited => number;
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

impl FieldAttrs {
    /// Whether its `until` is a closure.
    pub fn picks_last(&self) -> bool {
        self.until.as_ref().is_some_and(|until| matches!(until.value, Until::Last(_)))
    }
}

/// The wrappers that stay outside an `Option` come before this attribute.
pub const PRESENCE: &str = "when";

fn number(Value { key, value }: &Value<Expr>, scope: &mut dyn Scope) -> Member {
    scope.require_number(key, value);
    Some(tokens::wide(value))
}

fn bound(Value { key, value }: &Value<Expr>, scope: &mut dyn Scope) -> Member {
    scope.require_number(key, value);
    Some(tokens::bound(value))
}

fn magic(Value { key, value }: &Value<Magic>, scope: &mut dyn Scope) -> Member {
    match value {
        Magic::Int(_, number) => scope.require_number(key, number),
        Magic::Bytes(bytes) => scope.require_constant(key, bytes),
    }
    Some(tokens::magic(value, |int| tokens::int(int, scope.place(int))))
}

fn align(attr: &Qualified<Expr>, scope: &mut dyn Scope) -> Member {
    scope.require_number(&attr.key, &attr.value);
    let (multiple, any) = (tokens::wide(&attr.value), attr.says("any", "align(4, any)", scope));
    Some(code!(__p::Align { multiple: #multiple, any: #any }))
}

fn pad(attr: &Value<Expr>, scope: &mut dyn Scope) -> Member {
    if constant_bytes(&attr.value) {
        scope.errors().on(&attr.value, "`pad` is one byte or code unit, as in `pad = b' '`");
        return None;
    }
    number(attr, scope)
}

fn until(attr: &Qualified<Until>, scope: &mut dyn Scope) -> Member {
    match &attr.value {
        Until::Unit(unit) => scope.require_number(&attr.key, unit),
        Until::Bytes(bytes) => scope.require_constant(&attr.key, bytes),
        Until::Last(_) => {}
    }
    let or_end = attr.says("or_end", "until(0, or_end)", scope);
    let terminator = tokens::terminator(&attr.value)?;
    Some(code!(__p::Until { terminator: #terminator, or_end: #or_end, within: __p::None }))
}

fn endian(attr: &Value<Endian>, _: &mut dyn Scope) -> Member {
    Some(tokens::endian(attr.value))
}

fn encoding(attr: &Value<Encoding>, _: &mut dyn Scope) -> Member {
    Some(tokens::encoding(&attr.value))
}
