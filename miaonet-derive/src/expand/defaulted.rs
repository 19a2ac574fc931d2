//! Fields with a `when` and a `default`.

use super::{Branch, Expander, constants, reference};
use crate::model::{Defaulted, Field, Presence};
use crate::syntax::{mentions, text};
use proc_macro2::TokenStream;
use syn::spanned::Spanned;

/// A reference to the library's `Defaulted`.
pub fn constant(Defaulted { presence, value, is_ignorable }: &Defaulted) -> TokenStream {
    let (presence, cell) = (constants::presence(presence), value.cell);
    code!((const { &__p::Defaulted { presence: #presence, default: #cell, ignorable: #is_ignorable } }))
}

/// The default, with the field's type.
pub fn value(field: &Field, default: &Defaulted) -> TokenStream {
    let (ty, value) = (&field.ty, &default.value.expr);
    code!(at value.span() => __p::identity::<#ty>(#value))
}

impl Expander<'_> {
    /// Whether the field at `index` must be sent: for its own sake, or for that of another whose
    /// presence goes with it.
    pub fn is_needed(&self, branch: Branch<'_>, index: usize) -> TokenStream {
        let fields = &branch.body.fields;
        let own = self.has_a_value(index, &fields[index]);
        let others = fields.iter().enumerate().filter(|(other, _)| *other != index);
        match fields[index].presence() {
            Some(Presence::Remaining) => {
                let later = others.filter(|(other, field)| {
                    *other > index && matches!(field.presence(), Some(Presence::Remaining))
                });
                let later = later.map(|(other, field)| self.has_a_value(other, field));
                code!(#own #(|| #later)*)
            }
            Some(Presence::Bit { cell, bit, when_set }) => {
                let sharers: Vec<_> = others
                    .filter_map(|(other, field)| match field.presence()? {
                        Presence::Bit { cell: slot, bit: same, when_set }
                            if slot == cell && text(same) == text(bit) =>
                        {
                            Some((other, field, *when_set))
                        }
                        _ => None,
                    })
                    .collect();
                let is_alike = |sharer: &&(usize, &Field, bool)| sharer.2 == *when_set;
                let alike = sharers
                    .iter()
                    .filter(is_alike)
                    .map(|(other, field, _)| self.has_a_value(*other, field));
                // If a field that goes the other way needs nothing, the bit is clear where it can be.
                let opposed = sharers.iter().filter(|sharer| {
                    !is_alike(sharer) && (sharer.1.default.is_none() || !when_set)
                });
                let opposed: Vec<_> =
                    opposed.map(|(other, field, _)| self.has_a_value(*other, field)).collect();
                let by_default = (!opposed.is_empty()).then(|| code!(|| !(#(#opposed)||*)));
                code!(#own #(|| #alike)* #by_default)
            }
            _ => own,
        }
    }

    /// Whether leaving the field out would lose anything.
    fn has_a_value(&self, index: usize, field: &Field) -> TokenStream {
        let own = reference(index);
        let (Some(default), Some(node)) = (&field.default, field.node()) else {
            return code!(#own.is_some());
        };
        let (default, ty, marker) =
            (value(field, default), self.value_type(field), self.node_type(node));
        let differs = code!(at field.ty.span() => __p::PartialEq::ne(#own, __default));
        let may_be_float =
            !node.is_built_in || mentions(&field.ty, &|ident| ident == "f32" || ident == "f64");
        let sign = (may_be_float && !node.has_args() && !node.any(&|node| node.via.is_some()))
            .then(|| code!(|| !__p::encodes_alike::<#ty, #marker, _>([#own, __default], __cells, __scope, __p::None)));
        code!((match &#default { __default => #differs #sign }))
    }
}
