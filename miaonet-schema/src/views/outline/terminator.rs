//! Finds the terminators that were one byte when records had version 1, and are no longer.

use super::terms::fields;
use crate::layout::{Int, IntForm, Number, Shape, Table};

/// Whether that is so for `value`, stored as `unit` after items or keys like `item`.
pub(super) fn has_grown(item: &Shape, unit: Int, value: i128, table: &Table) -> bool {
    !is_one_byte(unit, value) && hides_its_integer(item, table)
}

/// Whether `unit` stores `value` as the one byte that it is.
fn is_one_byte(unit: Int, value: i128) -> bool {
    match unit.form {
        IntForm::Fixed => unit.bits == 8,
        IntForm::Varint => (0..0x80).contains(&value),
        IntForm::Zigzag => value == 0,
        IntForm::Custom(_) => false,
    }
}

/// Whether the integer in `item` is behind a pointer or a `skip` field, where version 1 missed it.
/// It did see a `repr` on the item itself.
fn hides_its_integer(item: &Shape, table: &Table) -> bool {
    match item {
        Shape::Pointer(_) => !has_repr(item.core()),
        Shape::Derived { of, repr: None, .. } => {
            let mut fields = fields(&table[*of].steps);
            table[*of].skips || fields.any(|field| hides_its_integer(&field.shape, table))
        }
        _ => false,
    }
}

fn has_repr(shape: &Shape) -> bool {
    match shape {
        Shape::Int(Number { ty, repr, .. }) => !repr.int.is_fixed() || *ty != repr.int.into(),
        _ => matches!(shape, Shape::Derived { repr: Some(_), .. }),
    }
}
