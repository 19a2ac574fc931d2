//! One side of a comparison, as the wire has it: without the structs that only group fields.

use super::rules::Guards;
use crate::views::outline::{Key, Layer, Outline, Part, Phrase, Piece};
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

/// What lies on the wire, one thing after another.
#[derive(Default)]
pub(super) struct Run<'a> {
    /// The same for the two runs that are compared, and for no others.
    id: usize,
    pub leaves: Vec<Leaf<'a>>,
    /// Each field, groups included: what it is known by, its first leaf, and its path.
    pub names: Vec<(Name<'a>, usize, String)>,
    /// The structs being flattened, in case one holds itself.
    open: Vec<&'a str>,
}

/// What tells a field or variant from others, wherever it stands.
#[derive(Clone, Copy, PartialEq)]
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
    scope: String,
    pub guards: Guards,
}

impl<'a> Leaf<'a> {
    pub fn new(part: &'a Part, path: String) -> Self {
        Self { part, layers: &part.layers, scope: path.clone(), path, guards: Guards::default() }
    }

    /// What the outermost layer holds, if that is a container.
    pub fn contents(&self) -> Option<Self> {
        let (outer, layers) = self.layers.split_first().filter(|(_, inner)| !inner.is_empty())?;
        let path = format!("{}{}", self.path, if outer.kind.key == Key::List { "[]" } else { "" });
        Some(Self { layers, path, guards: Guards::default(), ..self.clone() })
    }
}

#[derive(Clone)]
pub(super) struct Side<'a> {
    pub outline: &'a Outline,
    /// Where the field with each path lies: its run, and its range of leaves.
    places: BTreeMap<String, [usize; 3]>,
    runs: usize,
}

impl<'a> Side<'a> {
    pub fn new(outline: &'a Outline) -> Self {
        Self { outline, places: BTreeMap::new(), runs: 0 }
    }

    fn start_run(&mut self) -> Run<'a> {
        self.runs += 1;
        Run { id: self.runs, ..Run::default() }
    }

    pub fn run_of(&mut self, leaf: Leaf<'a>) -> Run<'a> {
        let mut run = self.start_run();
        self.flatten(leaf, &mut run);
        run
    }

    /// The run of the fields of a type or a variant.
    pub fn run_within(&mut self, holder: &'a Part, path: &str) -> Run<'a> {
        let mut run = self.start_run();
        self.flatten_members(holder, &Leaf::new(holder, path.into()), &mut run);
        run
    }

    fn flatten(&mut self, leaf: Leaf<'a>, run: &mut Run<'a>) {
        let layer = &leaf.layers[0];
        match self.outline.definition(layer) {
            Some(group)
                if layer.facts.is_empty()
                    && is_group(group)
                    && !run.open.contains(&&*group.name) =>
            {
                let holder =
                    Leaf { scope: leaf.path.clone(), guards: leaf.guards.within(group), ..leaf };
                run.open.push(&group.name);
                self.flatten_members(group, &holder, run);
                run.open.pop();
            }
            _ if layer.kind.key == Key::Tuple => self.flatten_members(leaf.part, &leaf, run),
            _ => run.leaves.push(leaf),
        }
    }

    fn flatten_members(&mut self, holder: &'a Part, outer: &Leaf<'a>, run: &mut Run<'a>) {
        for part in holder.members() {
            let is_sole = holder.sole_field().is_some();
            let path = if is_sole { outer.path.clone() } else { join(&outer.path, &part.name) };
            let start = run.leaves.len();
            self.flatten(
                Leaf { part, layers: &part.layers, path: path.clone(), ..outer.clone() },
                run,
            );
            self.places.entry(path.clone()).or_insert([run.id, start, run.leaves.len()]);
            if let Some(name) = name_of(part).filter(|_| run.leaves.len() > start) {
                run.names.push((name, start, path));
            }
        }
    }

    /// A phrase of `leaf`, with places and values for its names.
    pub fn meaning(&self, phrase: &Phrase, leaf: &Leaf<'_>) -> String {
        let piece = |piece| match piece {
            Piece::Text(text) | Piece::Named(_, text) => text.into(),
            Piece::Part(path) => match self.places.get(&join(&leaf.scope, path)) {
                Some(place) => format!("{place:?}"),
                None => String::from(path),
            },
        };
        phrase.pieces().map(piece).collect()
    }
}

pub(super) fn join(outer: &str, name: &str) -> String {
    if outer.is_empty() { name.into() } else { format!("{outer}.{name}") }
}

/// Whether the type's bytes are just those of its fields. A frame or checksum marks its extent.
fn is_group(definition: &Part) -> bool {
    definition.is(Key::Struct)
        && !definition.members().any(|part| part.is(Key::Frame) || part.is(Key::Checksum))
}

/// Hidden parts have no name to keep: only those who use them give them a meaning.
pub(super) fn name_of(part: &Part) -> Option<Name<'_>> {
    if part.is_positional() {
        part.inner().type_name().map(Name::OfType)
    } else {
        (!part.is(Key::Slot) && !part.name.starts_with('(')).then_some(Name::Own(&part.name))
    }
}
