//! The rules that attributes must keep among themselves, each a function that is named for it.
//!
//! What depends on the order of steps is found where the model lays them out, and what depends on
//! types by the library's constants.

use crate::Errors;
use crate::attr::{
    Attributes, ChecksumAttrs, DefaultsAttrs, FieldAttrs, Id, LengthAttrs, Nested, Qualified,
    TypeAttrs, Until, VariantAttrs,
};
use crate::syntax::{bare, literal, mentions, word};
use quote::ToTokens;
use syn::{BinOp, Expr, Ident, Lit, Type};

pub fn field(attrs: &FieldAttrs, errors: &Errors) {
    conflicting_attributes_stay_apart(attrs, errors);
    dependent_attributes_come_together(attrs, errors);
    only_a_terminator_can_be_left_out(attrs, errors);
    a_marker_is_one_number(attrs, errors);
    min_is_not_above_max(attrs, errors);
    a_condition_is_not_a_closure(attrs, errors);
    attrs.length.iter().for_each(|length| length_is_complete(length, errors));
    attrs.checksum.iter().for_each(|checksum| checksum_is_complete(checksum, true, errors));
}

pub fn packet(attrs: &TypeAttrs, is_enum: bool, errors: &Errors) {
    if is_enum {
        only_a_registry_has_direction_enums(attrs, errors);
        a_registry_leaves_hooks_to_its_packets(attrs, errors);
    } else {
        a_struct_has_no_tag_or_registry(attrs, errors);
    }
    attrs.checksum.iter().for_each(|checksum| checksum_is_complete(checksum, false, errors));
}

/// Pairs that cannot go together, and why not.
#[rustfmt::skip]
const CONFLICTS: &[(&str, &[&str], &str)] = &[
    ("none", &["when"], "both say whether the `Option` is there: keep one"),
    ("item", &["key", "value"], "are for different types: a sequence takes `item`, and a map `key` and `value`"),
    ("tag", &["repr"], "are for different types: an enum takes `tag`, and a number `repr`"),
    ("via", &["pad"], "do not combine, because the padding could not be told from the transform's bytes"),
    (
        "with",
        &["repr", "count", "tag", "encoding", "min", "max", "max_utf16", "item", "key", "value", "truthy", "wrapping"],
        CODEC_DECIDES,
    ),
];
const CODEC_DECIDES: &str = "do not combine, because a custom codec decides its own bytes: for the items of a sequence, write `item(with = …)`";

/// The same, unless a `via` stands between them.
const CONFLICTS_WITHOUT_VIA: &[(&str, &[&str], &str)] = &[
    ("until", &["count"], "both say where the data ends: keep one"),
    ("with", &["until"], CODEC_DECIDES),
];

fn conflicting_attributes_stay_apart(attrs: &FieldAttrs, errors: &Errors) {
    let stated = attrs.stated();
    let is_delimited = attrs.via.is_some() && !attrs.picks_last();
    for (name, others, why) in
        CONFLICTS.iter().chain(CONFLICTS_WITHOUT_VIA.iter().filter(|_| !is_delimited))
    {
        if stated.iter().any(|attr| attr.entry.key == *name) {
            for other in stated.iter().filter(|attr| others.contains(&attr.entry.key)) {
                errors.at(other.key.span(), format!("`{name}` and `{}` {why}", other.key));
            }
        }
    }
}

#[rustfmt::skip]
const DEPENDENCIES: &[(&str, &[&str], &str)] = &[
    ("default", &["when"], "`default` is the value when `when` leaves the field out: add a `when`, or for a field that is never sent, write `skip`"),
    ("ignorable", &["default"], "`ignorable` lets a field be dropped for its `default`: add one, and a `when`"),
    ("wrapping", &["repr"], "`wrapping` needs a float with a `repr`, as in `repr = u8 * 360 / 256`"),
];

fn dependent_attributes_come_together(attrs: &FieldAttrs, errors: &Errors) {
    let stated = attrs.stated();
    for (name, any_of, message) in DEPENDENCIES {
        if let Some(attr) = stated.iter().find(|attr| attr.entry.key == *name)
            && !stated.iter().any(|attr| any_of.contains(&attr.entry.key))
        {
            errors.at(attr.key.span(), message);
        }
    }
    if let Some(via) = &attrs.via
        && attrs.len.is_none()
        && (attrs.until.is_none() || attrs.picks_last())
    {
        errors.at(via.key.span(), "a transform needs to know where its bytes end: add a `len` or an `until`, as in `len = rest`");
    }
}

fn only_a_terminator_can_be_left_out(attrs: &FieldAttrs, errors: &Errors) {
    if let Some(or_end) =
        attrs.until.iter().flat_map(|until| &until.qualifier).find(|_| attrs.picks_last())
    {
        errors.at(
            or_end.span(),
            "`or_end` is for a terminator: a list that a closure ends always has its last item",
        );
    }
}

fn a_marker_is_one_number(attrs: &FieldAttrs, errors: &Errors) {
    if let Some(none) = &attrs.none {
        is_a_number(&none.key, &none.value, errors);
        is_not_alternatives(&none.key, &none.value, "keep one", errors);
    }
    if let Some(Qualified { key, value: Until::Unit(unit), .. }) = &attrs.until {
        is_not_alternatives(key, unit, "keep one", errors);
    }
}

/// In a pattern `1 | 2` is either of them, but here it would be 3.
fn is_not_alternatives(key: &Ident, value: &Expr, advice: &str, errors: &Errors) {
    if matches!(value, Expr::Binary(binary) if matches!(binary.op, BinOp::BitOr(_))) {
        errors.on(
            value,
            format!("`{key}` takes no alternatives: {advice}; for the bits of both, put this in parentheses"),
        );
    }
}

/// Refuses what is plainly no number, before the compiler would fail to cast it.
pub fn is_a_number(key: &Ident, value: &Expr, errors: &Errors) -> bool {
    let found = match bare(value) {
        Expr::Lit(literal) => match literal.lit {
            Lit::Str(_) | Lit::CStr(_) => "text",
            Lit::ByteStr(_) => "bytes",
            _ => return true,
        },
        Expr::Array(_) | Expr::Repeat(_) | Expr::Reference(_) => "an array or a reference",
        Expr::Range(_) => "a range",
        Expr::Closure(_) => "a closure",
        Expr::Tuple(_) | Expr::Struct(_) => "a tuple or a struct",
        Expr::Path(path) if path.path.is_ident("None") => "an `Option`",
        Expr::Call(call) if word(&call.func).is_some_and(|name| name == "Some") => "an `Option`",
        _ => return true,
    };
    errors.on(value, format!("`{key}` needs a number, and not {found}"));
    false
}

fn a_condition_is_not_a_closure(attrs: &FieldAttrs, errors: &Errors) {
    if let Some(when) =
        attrs.when.as_ref().filter(|when| matches!(bare(&when.value), Expr::Closure(_)))
    {
        errors.on(&when.value, "`when` needs a condition, and not a closure: name the earlier fields in it, as in `when = kind == 2`");
    }
}

pub fn a_transformed_field_does_not_borrow(attrs: &FieldAttrs, ty: &Type, errors: &Errors) {
    let has_lifetime = ty.to_token_stream().to_string().contains('\'');
    if attrs.via.is_some()
        && attrs.with.is_none()
        && has_lifetime
        && !mentions(ty, &|name| name == "PhantomData")
    {
        errors.on(ty, "what is inside a `via` cannot borrow from the message: use an owned type, such as `String` or `Vec<u8>`");
    }
}

fn min_is_not_above_max(attrs: &FieldAttrs, errors: &Errors) {
    if let (Some(min), Some(max)) = (&attrs.min, &attrs.max)
        && literal(&min.value).zip(literal(&max.value)).is_some_and(|(min, max)| min > max)
    {
        errors.on(&min.value, "`min` is above `max`, so no value would do");
    }
}

fn length_is_complete(Nested { key, attrs }: &Nested<LengthAttrs>, errors: &Errors) {
    if attrs.repr.is_none() || attrs.over.is_none() {
        errors.at(
            key.span(),
            "a `length` needs an integer and a range of fields, as in `length(repr = u16, over = ..)`; for that of this field alone, write `len = u16`",
        );
    }
}

fn checksum_is_complete(
    Nested { key, attrs }: &Nested<ChecksumAttrs>,
    needs_range: bool,
    errors: &Errors,
) {
    let (Some(int), Some(_)) = (&attrs.repr, &attrs.with) else {
        return errors.at(
            key.span(),
            "a checksum needs a width and a function, as in `checksum(repr = u32, with = crc32)`",
        );
    };
    if int.value.bits().is_none() || !int.value.is_whole_bytes() {
        errors
            .at(int.value.span, "a checksum must be a fixed number of whole bytes, such as `u32`");
    }
    if needs_range && attrs.over.is_none() {
        errors.at(key.span(), "say which fields this checksum covers, as in `over = ..`; one that comes last goes on the type");
    }
}

/// Reports each attribute of a field that can have none.
pub fn has_no_attributes(
    attrs: &FieldAttrs,
    but: &str,
    errors: &Errors,
    why: impl Fn(&Ident) -> String,
) {
    for attr in attrs.stated().iter().filter(|attr| attr.key != but) {
        errors.at(attr.key.span(), why(attr.key));
    }
}

pub fn an_item_is_not_a_field(Nested { key, attrs }: &Nested<FieldAttrs>, errors: &Errors) {
    const FIELDS_ONLY: &[&str] = &["slot", "length", "checksum", "default", "skip"];
    for attr in attrs.stated().iter().filter(|attr| FIELDS_ONLY.contains(&attr.entry.key)) {
        errors.at(
            attr.key.span(),
            format!("only a field can have this: make the {key} a struct of its own"),
        );
    }
}

pub fn a_bit_stream_has_no_byte_attributes(attrs: &FieldAttrs, errors: &Errors) {
    for attr in attrs.stated() {
        let message = match attr.entry.key {
            "endian" => "a `bits` type has one order: set `endian` on the type".into(),
            key @ ("length" | "checksum" | "align" | "via") => {
                format!(
                    "`{key}` works on whole bytes, which a `bits` type does not have: put it on a type that holds this one"
                )
            }
            _ => continue,
        };
        errors.at(attr.key.span(), message);
    }
}

pub fn defaults_are_for_any_field(attrs: &DefaultsAttrs, errors: &Errors) {
    const LIST: &[&str] = &["len", "count", "until", "pad", "min", "max"];
    const TEXT: &[&str] = &["len", "count", "until", "pad", "min", "max", "encoding", "max_utf16"];

    for (Nested { key, attrs }, allowed) in
        attrs.text.iter().zip([TEXT]).chain(attrs.list.iter().zip([LIST]))
    {
        for attr in attrs.stated().iter().filter(|attr| !allowed.contains(&attr.entry.key)) {
            let message =
                format!("`{key}(…)` takes only `{}`: put this on the field", allowed.join("`, `"));
            errors.at(attr.key.span(), message);
        }
        if attrs.picks_last() {
            errors.at(
                key.span(),
                "a closure picks among one type of item: put this `until` on the field",
            );
        }
    }
}

fn a_struct_has_no_tag_or_registry(attrs: &TypeAttrs, errors: &Errors) {
    for attr in attrs.stated() {
        let message = match attr.entry.key {
            "registry" | "to_server" | "to_client" | "derive" => {
                "a registry is an enum, with a variant for each packet: put this on one"
            }
            "tag" => "a struct has no tag: put `tag` on the enum, or on the field that holds it",
            _ => continue,
        };
        errors.at(attr.key.span(), message);
    }
}

fn only_a_registry_has_direction_enums(attrs: &TypeAttrs, errors: &Errors) {
    let parts = || [&attrs.to_server, &attrs.to_client].into_iter().flatten();
    if let Some(derive) = attrs.derive.as_ref().filter(|_| parts().next().is_none()) {
        errors.at(
            derive.key.span(),
            "`derive` is for direction enums: name one, as in `to_server = ToServer`",
        );
    }
    for part in parts().filter(|_| attrs.registry.is_none()) {
        errors.at(part.key.span(), "only a registry has direction enums: add `registry`");
    }
}

fn a_registry_leaves_hooks_to_its_packets(attrs: &TypeAttrs, errors: &Errors) {
    let keys =
        attrs.validate.iter().map(|attr| &attr.key).chain(attrs.args.iter().map(|attr| &attr.key));
    for key in keys.filter(|_| attrs.registry.is_some()) {
        errors.at(
            key.span(),
            format!("a registry's packets are also sent on their own: put `{key}` on them"),
        );
    }
}

pub fn variant(attrs: &VariantAttrs, syntax: &syn::Variant, in_registry: bool, errors: &Errors) {
    if let Some(id) = &attrs.id {
        let ends = match &id.value {
            Id::One(only) => vec![only],
            Id::Range { first, last, .. } => vec![first, last],
        };
        for end in ends {
            let advice = "write a range such as `30..=31`, or a variant for each";
            is_not_alternatives(&id.key, end, advice, errors);
        }
    }
    if let Some(other) = attrs.other.as_ref().filter(|_| syntax.fields.is_empty()) {
        errors.at(
            other.key.span(),
            format!("`other` needs a field for the unknown ID, as in `{}(u8)`", syntax.ident),
        );
    }
    if let Some(id) = attrs.id.as_ref().filter(|_| attrs.other.is_some()) {
        errors.at(
            id.key.span(),
            "`other` takes every ID that is left, so it has none of its own: remove `id`",
        );
    }
    for flag in [&attrs.to_server, &attrs.to_client].into_iter().flatten().filter(|_| !in_registry)
    {
        errors.at(
            flag.key.span(),
            "only a registry's packets have a direction: add `registry` to the enum",
        );
    }
}
