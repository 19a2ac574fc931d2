//! The choices of shape on which writing and reading agree.

use miaonet_schema::reflect::{Declaration, Member, Type, Variant};

use super::MAX_DEPTH;

/// How the fields of a struct or a variant are laid out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Body {
    /// As the field at this index.
    Lone(usize),
    Array,
    Object,
}

impl Body {
    #[inline]
    pub fn of(declaration: &Declaration, variant: &Variant) -> Self {
        let is_named = variant.fields.first().is_none_or(Member::is_named);
        if is_named && (declaration.is_enum() || !declaration.style.is_flat) {
            return Self::Object;
        }
        let mut fields = shown(variant);
        match (fields.next(), fields.next()) {
            (Some((index, ..)), None) => Self::Lone(index),
            _ if is_named => Self::Object,
            _ => Self::Array,
        }
    }
}

/// The fields that JSON has: those that are neither skipped nor `()`.
#[inline]
pub(super) fn shown(
    variant: &Variant,
) -> impl Iterator<Item = (usize, &'static str, Type)> + use<> {
    let fields = variant.fields.iter().enumerate();
    fields.filter_map(|(index, field)| Some((index, field.name, shown_type(field)?)))
}

#[inline]
pub(super) fn shown_type(field: &Member) -> Option<Type> {
    field.ty.map(|ty| ty()).filter(|ty| !matches!(ty, Type::Tuple([])))
}

/// Whether a variant's fields stand beside its tag. They cannot if one would share the tag's key, nor in
/// a registry, whose messages have other keys there, such as `id` and `time`.
pub(super) fn is_inline(declaration: &Declaration, variant: &Variant) -> bool {
    declaration.style.is_flat
        && !declaration.is_registry
        && Body::of(declaration, variant) == Body::Object
        && variant.fields.iter().all(|field| field.name != tag_key(declaration))
}

/// The key of an enum's tag.
pub(super) fn tag_key(declaration: &Declaration) -> &'static str {
    if declaration.is_registry { "packet" } else { "type" }
}

/// The type that `ty` is written as, through any structs of one field. If it holds only itself, none.
pub(super) fn unwrapped(mut ty: Type) -> Option<Type> {
    for _ in 0..MAX_DEPTH {
        let Type::Derived(declaration) = ty else { return Some(ty) };
        let only = declaration.variants().next().filter(|_| !declaration.is_enum());
        match only.map(|only| (Body::of(declaration, &only), only.fields)) {
            Some((Body::Lone(index), fields)) => ty = fields[index].ty?(),
            _ => return Some(ty),
        }
    }
    None
}

/// Whether a value may be `null`, so that `Some` of it must go in brackets.
pub(super) fn is_nullable(ty: Type) -> bool {
    matches!(unwrapped(ty), Some(Type::Option(_)))
}

/// `ByteArray` as `byte_array`.
pub(super) fn snake_case(name: &str) -> impl Iterator<Item = u8> {
    let before = std::iter::once(b'_').chain(name.bytes());
    name.bytes().zip(before).flat_map(|(byte, before)| {
        let starts_word =
            byte.is_ascii_uppercase() && (before.is_ascii_lowercase() || before.is_ascii_digit());
        starts_word.then_some(b'_').into_iter().chain([byte.to_ascii_lowercase()])
    })
}
