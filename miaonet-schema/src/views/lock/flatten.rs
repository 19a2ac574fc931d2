//! One side of a comparison, as the wire has it: without the structs that only group fields.

use super::guards::Guards;
use crate::views::outline::{Key, Layer, Outline, Part, Stored};
use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

/// The longest array whose items may be matched against separate fields.
const MAX_UNROLLED_LEN: i128 = 64;
/// The most such items in one row.
const MAX_UNROLLED_ITEMS: usize = 4096;

/// What lies on the wire, one thing after another.
#[derive(Clone, Default)]
pub(super) struct Row<'a> {
    pub leaves: Vec<Leaf<'a>>,
    /// Each field and hidden part, groups included.
    pub extents: Vec<Extent<'a>>,
}

/// Where a part lies in its row.
#[derive(Clone)]
pub(super) struct Extent<'a> {
    pub part: &'a Part,
    pub path: String,
    pub leaves: Range<usize>,
    /// Whether its leaves were taken out of the row, since old peers never send them.
    pub is_added: bool,
}

/// What tells a field or variant from others, wherever it stands.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Name<'a> {
    Own(&'a str),
    /// A tuple field has only its type to go by.
    OfType(&'a str),
}

/// A value or container, or what is left of one below its outer layers.
#[derive(Clone)]
pub(super) struct Leaf<'a> {
    pub part: &'a Part,
    pub layers: &'a [Layer],
    pub path: String,
    /// The path of the struct or variant that declares it.
    holder: String,
    pub guards: Guards<'a>,
}

impl<'a> Leaf<'a> {
    pub fn new(part: &'a Part, path: String, guards: Guards<'a>) -> Self {
        Self { part, layers: &part.layers, holder: path.clone(), path, guards }
    }

    pub fn layer(&self) -> &'a Layer {
        &self.layers[0]
    }

    /// The full path of a field or slot that its phrases name.
    pub fn resolve(&self, name: &str) -> String {
        join(&self.holder, name)
    }

    /// What the outermost layer holds, if that is a container. Bytes hold `byte`.
    pub fn contents(&self, byte: &'a Part) -> Option<Self> {
        let (part, layers) = match self.layers {
            [bytes] if bytes.is(Key::Bytes) => (byte, &byte.layers[..]),
            [_] | [] => return None,
            [_, inner @ ..] => (self.part, inner),
        };
        let is_list = self.layer().is(Key::List) || self.layer().is(Key::Bytes);
        let path = format!("{}{}", self.path, if is_list { "[]" } else { "" });
        Some(Self {
            part,
            layers,
            path,
            guards: self.guards.inherited(),
            holder: self.holder.clone(),
        })
    }

    /// How many items it has, if it is nothing but a constant number of them.
    fn array_len(&self) -> Option<i128> {
        let key = if self.layer().is(Key::Bytes) { Key::Len } else { Key::Count };
        let is_array = self.layer().is(Key::List) || self.layer().is(Key::Bytes);
        self.layer().get(key)?.as_whole().filter(|_| is_array && self.layer().shown().count() == 1)
    }
}

impl<'a> Row<'a> {
    pub fn extent(&self, path: &str) -> Option<&Extent<'a>> {
        self.extents.iter().find(|extent| extent.path == path)
    }

    /// The fields that have a name to keep, each with its first leaf unless it is added.
    pub fn names(&self) -> Vec<(Name<'a>, Option<usize>, &str)> {
        let present =
            self.extents.iter().filter(|extent| extent.is_added || !extent.leaves.is_empty());
        let name = |extent: &Extent<'a>| {
            Some((name_of(extent.part)?, (!extent.is_added).then_some(extent.leaves.start)))
        };
        present
            .filter_map(|extent| name(extent).map(|(name, start)| (name, start, &*extent.path)))
            .collect()
    }

    pub fn remove(&mut self, leaves: &BTreeSet<usize>) {
        let shifted = |index| index - leaves.range(..index).count();
        for extent in &mut self.extents {
            let left = shifted(extent.leaves.start)..shifted(extent.leaves.end);
            extent.is_added = left.is_empty() && !extent.leaves.is_empty();
            extent.leaves = left;
        }
        leaves.iter().rev().for_each(|index| _ = self.leaves.remove(*index));
    }
}

/// What is to be flattened.
#[derive(Clone)]
pub(super) enum Subject<'a> {
    Value(Leaf<'a>),
    /// The members of the leaf's part, which is a type or a variant.
    Members(Leaf<'a>),
}

/// Makes a [`Row`].
pub(super) struct Flattener<'a> {
    outline: &'a Outline,
    byte: &'a Part,
    /// How many more items of arrays may become leaves.
    spare_items: usize,
    /// The structs being flattened, in case one holds itself.
    open: Vec<&'a str>,
    row: Row<'a>,
}

impl<'a> Flattener<'a> {
    /// What stands for an item of [`Key::Bytes`].
    pub fn byte() -> Part {
        Part::new("0", Layer::new(Key::Number, Stored::BYTE))
    }

    /// If it `unrolls`, the items of short arrays are leaves too.
    pub fn row(
        outline: &'a Outline,
        byte: &'a Part,
        subject: Subject<'a>,
        unrolls: bool,
    ) -> Row<'a> {
        let spare_items = if unrolls { MAX_UNROLLED_ITEMS } else { 0 };
        let mut flattener =
            Self { outline, byte, spare_items, open: Vec::new(), row: Row::default() };
        match subject {
            Subject::Value(leaf) => flattener.value(leaf),
            Subject::Members(leaf) => flattener.members(leaf.part, &leaf, false),
        }
        flattener.row
    }

    fn value(&mut self, leaf: Leaf<'a>) {
        let layer = leaf.layer();
        let leaf = Leaf { guards: leaf.guards.under(layer), ..leaf };
        if let Some(group) = self.outline.definition(layer)
            && layer.shown().next().is_none()
            && is_group(group)
            && !self.open.contains(&&*group.name)
        {
            let is_in_bits = leaf.guards.is_in_bits();
            let holder =
                Leaf { holder: leaf.path.clone(), guards: leaf.guards.within(group), ..leaf };
            self.open.push(&group.name);
            self.members(group, &holder, is_in_bits);
            self.open.pop();
        } else if layer.is(Key::Tuple) {
            self.members(leaf.part, &leaf, false);
        } else if let Some(len @ 1..) = leaf.array_len().filter(|len| *len <= MAX_UNROLLED_LEN)
            && let Some(spare_items) = self.spare_items.checked_sub(len as usize)
            && let Some(item) = leaf.contents(self.byte)
        {
            self.spare_items = spare_items;
            for index in 0..len {
                let path = format!("{}[{index}]", leaf.path);
                self.value(Leaf { path, guards: leaf.guards.clone(), ..item.clone() });
            }
        } else {
            self.row.leaves.push(leaf);
        }
    }

    /// `is_in_bits` is whether `holder` lies in a stream of bits, where it is not padded.
    fn members(&mut self, holder: &'a Part, outer: &Leaf<'a>, is_in_bits: bool) {
        let is_sole = holder.sole_field().is_some();
        for part in holder.members().filter(|part| !(is_in_bits && part.is(Key::Padding))) {
            let path = if is_sole { outer.path.clone() } else { join(&outer.path, &part.name) };
            let start = self.row.leaves.len();
            self.value(Leaf { part, layers: &part.layers, path: path.clone(), ..outer.clone() });
            self.row.extents.push(Extent {
                part,
                path,
                leaves: start..self.row.leaves.len(),
                is_added: false,
            });
        }
    }
}

pub(super) fn join(outer: &str, name: &str) -> String {
    if outer.is_empty() { name.into() } else { format!("{outer}.{name}") }
}

/// Whether the type's bytes are just those of its fields.
fn is_group(definition: &Part) -> bool {
    definition.is(Key::Struct) && !definition.members().any(|part| part.outer().spans_its_type())
}

/// Hidden parts have no name to keep: only those who use them give them a meaning.
pub(super) fn name_of(part: &Part) -> Option<Name<'_>> {
    if part.is_positional() {
        part.inner().type_name().map(Name::OfType)
    } else {
        (!part.is(Key::Slot) && !part.name.starts_with('(')).then_some(Name::Own(&part.name))
    }
}

/// The old entries whose name has left its place and turned up in a new one. A name that has only
/// left was changed, which is harmless.
pub(super) fn moves<'n, 'a, P: Copy + Ord, T>(
    old: &'n [(Name<'a>, P, T)],
    new: &'n [(Name<'a>, P, T)],
) -> impl Iterator<Item = &'n (Name<'a>, P, T)> {
    let [before, after]: [BTreeSet<_>; 2] =
        [old, new].map(|list| list.iter().map(|&(name, place, _)| (name, place)).collect());
    let arrived: BTreeSet<_> = after.difference(&before).map(|&(name, _)| name).collect();
    old.iter().filter(move |&&(name, place, _)| {
        arrived.contains(&name) && !after.contains(&(name, place))
    })
}
