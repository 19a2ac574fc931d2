//! Ways through a type's layout, and what is worked out from it once.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use miaonet_schema::layout::{
    Address, Definition, Ending, Field, Int, IntForm, Origin, Shape, Step, Table, TypeRef,
    ValueType,
};
use miaonet_schema::reflect::Declaration;

/// The layout of a type, and of all that it holds.
pub(crate) struct Layout {
    pub table: Table,
    /// For each type, the fewest levels of `max_depth` that a value of it takes.
    heights: Vec<u32>,
}

/// A fuzzer asks for this on every run, so it is kept for as long as the program lasts.
pub(crate) fn table_of(declaration: &Declaration) -> &'static Layout {
    static KNOWN: Mutex<BTreeMap<TypeId, &'static Layout>> = Mutex::new(BTreeMap::new());

    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    let new = || &*Box::leak(Box::new(Layout::new(declaration.layout().table())));
    known.entry(declaration.id()).or_insert_with(new)
}

/// The steps of a struct, or those of an enum and one of its variants.
pub(crate) fn steps_of(of: &Definition, variant: usize) -> impl Iterator<Item = &Step> + Clone {
    of.steps.iter().chain(of.variants.get(variant).into_iter().flat_map(|variant| &variant.steps))
}

pub(crate) fn fields_of(of: &Definition, variant: usize) -> impl Iterator<Item = &Field> {
    steps_of(of, variant)
        .filter_map(|step| if let Step::Field(it) = step { Some(it) } else { None })
}

/// `shape` and all within it, from the outside in.
pub(crate) fn all_shapes(shape: &Shape) -> Vec<&Shape> {
    std::iter::once(shape).chain(shape.children().iter().flat_map(all_shapes)).collect()
}

impl Layout {
    fn new(table: Table) -> Self {
        let mut layout = Self { heights: vec![u32::MAX; table.types.len()], table };
        loop {
            let least = |of: &Definition| {
                (0..of.variants.len().max(1)).map(|variant| layout.height(of, variant)).min()
            };
            let heights: Vec<_> = layout.table.types.iter().filter_map(least).collect();
            if heights == layout.heights {
                return layout;
            }
            layout.heights = heights;
        }
    }

    /// The fewest levels of `max_depth` that a value of this variant takes.
    pub(crate) fn height(&self, of: &Definition, variant: usize) -> u32 {
        fields_of(of, variant).map(|field| self.height_of(&field.shape)).max().unwrap_or(0)
    }

    /// The same, for a value of `shape`.
    pub(crate) fn height_of(&self, shape: &Shape) -> u32 {
        let inside = match shape {
            Shape::Derived { of: TypeRef(of), .. } => self.heights[*of],
            // It may hold the type itself.
            Shape::Custom { value: ValueType::Derived(_) | ValueType::Foreign(_), .. } => 1,
            Shape::Option(..) | Shape::Array(0, _) => 0,
            Shape::List { ending, bounds, .. }
                if bounds.min.is_none() && !is_never_empty(ending) =>
            {
                0
            }
            _ => shape.children().iter().map(|it| self.height_of(it)).max().unwrap_or(0),
        };
        inside.saturating_add(shape.nests().into())
    }

    /// The bits that every value of `shape` takes.
    pub(crate) fn fixed_bits(&self, shape: &Shape) -> Option<i128> {
        let of_int = |int: Int| matches!(int.form, IntForm::Fixed).then_some(int.bits.into());
        match shape {
            Shape::Int(it) | Shape::NonZero(it) | Shape::Char(it) => of_int(it.repr.int),
            Shape::Bool { repr, .. }
            | Shape::Scaled { repr, .. }
            | Shape::Derived { repr: Some(repr), .. } => of_int(repr.int),
            Shape::Float(int, _) => of_int(*int),
            Shape::Address(Address::Ipv4, _) => Some(32),
            Shape::Address(Address::SocketV4, _) => Some(48),
            Shape::Address(Address::Ipv6 | Address::Uuid, _) => Some(128),
            Shape::Array(len, item) => Some(*len as i128 * self.fixed_bits(item)?),
            Shape::Tuple(_) | Shape::Pointer(_) => {
                shape.children().iter().map(|it| self.fixed_bits(it)).sum()
            }
            Shape::Derived { of, tag: None, .. } if self.table[*of].bits.is_none() => {
                self.table[*of].fixed_len.map(|len| 8 * len as i128)
            }
            _ => None,
        }
    }
}

fn is_never_empty(ending: &Ending) -> bool {
    match ending {
        Ending::Count(count) => matches!(count.origin, Origin::Const(1..)),
        _ => matches!(ending, Ending::Last(_)),
    }
}
