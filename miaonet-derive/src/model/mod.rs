//! A declaration with its names resolved, its bit runs laid out, and its mistakes reported.
//!
//! A struct or variant is a list of [`Step`]s in wire order, and a field a tree of [`Node`]s. The
//! encoder, the decoder and the constants are three walks over those.

mod bit_run;
mod body;
mod enumeration;
mod format;
mod hidden;
mod names;
mod node;
mod packet;
mod ranges;
mod registry;
mod removed;
mod scope;
mod source;

pub use format::{Defaults, Format};
pub use hidden::{Checksum, Hidden, Length, Point, Wraps};
pub use names::Binding;
pub use node::Node;

use crate::attr::{self, Arg, Endian, RunPosition};
use std::collections::BTreeMap;
use syn::{Attribute, Expr, Generics, Ident, Member, Path, Type, Visibility};

#[derive(Clone)]
pub struct Packet {
    pub ident: Ident,
    pub vis: Visibility,
    pub generics: Generics,
    pub attrs: Vec<Attribute>,
    /// Where `miaonet_schema` is.
    pub krate: Path,
    pub format: Option<Type>,
    pub overrides: Defaults,
    pub args: Vec<Arg>,
    pub validate: Option<Expr>,
    /// All of a struct, or what an enum's variants have in common.
    pub body: Body,
    /// What the [`Step::Hidden`]s of all bodies refer to, by number.
    pub hidden: BTreeMap<usize, Hidden>,
    pub enumeration: Option<Enum>,
    /// The most slots and lets that any value uses.
    pub cells: usize,
    /// Whether it is `repr(packed)`, so that its fields cannot be borrowed.
    pub packed: bool,
    /// Whether `bitflags!` declared it, so that its field stands for its bits.
    pub is_bitflags: bool,
    /// Whether it or a part of it is deprecated.
    pub deprecated: bool,
}

#[derive(Clone)]
pub struct Enum {
    /// Its own tag, if that is not its format's.
    pub tag: Option<Int>,
    /// The type in its `#[repr(…)]`.
    pub repr: Option<Ident>,
    pub variants: Vec<Variant>,
    /// Whether a variant's steps are tangled with the type's own. Each then has all that follows the tag.
    pub is_tangled: bool,
    pub registry: Option<Registry>,
    /// In a direction enum, the variants that it leaves out.
    pub wrong_way: Vec<Variant>,
}

#[derive(Clone, Default)]
pub struct Registry {
    /// The direction enums to generate.
    pub parts: Vec<(Ident, Direction)>,
    pub derives: Vec<Path>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    ToServer,
    ToClient,
    Both,
}

#[derive(Clone)]
pub struct Variant {
    pub syntax: syn::Variant,
    /// `None` for the catch-all.
    pub ids: Option<Ids>,
    pub kept_id: KeptId,
    /// Whether its ID does not follow from the variant before it: it is written out, or it is `other`.
    pub is_numbered: bool,
    pub direction: Direction,
    /// The points of its ranges that are at the start of the type, before it is known to be the one.
    pub opening: Vec<Step>,
    pub body: Body,
}

#[derive(Clone)]
pub struct Ids {
    pub first: Id,
    /// `None` if there is just the one.
    pub last: Option<Id>,
}

/// The last ID that was written out, if it is not a literal number, plus an offset.
#[derive(Clone)]
pub struct Id {
    pub base: Option<Expr>,
    pub offset: i128,
}

/// Where a variant that has several IDs keeps the one that it was read with.
#[derive(Clone)]
pub enum KeptId {
    Nowhere,
    FirstField,
    Slot(usize, Ident),
}

#[derive(Clone, Default)]
pub struct Body {
    pub steps: Vec<Step>,
    /// In order of declaration, with those that are not on the wire.
    pub fields: Vec<Field>,
}

#[derive(Clone)]
pub enum Step {
    /// A point of the [`Hidden`] with this number.
    Hidden(usize, Point),
    Let(Let),
    Tag,
    /// The field with this index.
    Field(usize),
    /// The steps of whichever variant it is.
    Variants,
    /// In decoding, a place where the end of the type may have become known.
    AwaitEnd,
}

/// A slot, as its users see it.
#[derive(Clone)]
pub struct SlotName {
    pub cell: usize,
    pub name: Ident,
    pub holds: SlotRange,
    /// The bits that `when` attributes claim. If there are any, no other may be set.
    pub bits: Vec<Expr>,
    /// Whether a length, count or tag comes from it.
    pub is_number: bool,
}

#[derive(Clone)]
pub enum SlotRange {
    Int(Int),
    Ids(Ids),
}

/// One of the user's expressions, which other attributes refer to by its cell.
#[derive(Clone)]
pub struct Let {
    pub cell: usize,
    /// With each [`Binding`] in place of the name that it resolves.
    pub expr: Expr,
    pub gives: Gives,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Gives {
    Number,
    Condition,
    Transform,
    Default,
    /// It is the closure of an `until`.
    LastItem,
}

#[derive(Clone)]
pub struct Field {
    pub member: Member,
    pub ty: Type,
    pub docs: Vec<Expr>,
    pub storage: Storage,
    /// Its own `when`, if that is an expression. Its `lets` and `args` are evaluated only under it.
    pub guard: Option<Let>,
    pub lets: Vec<Let>,
    pub default: Option<Defaulted>,
}

#[derive(Clone)]
pub enum Storage {
    Wire(Box<Node>),
    Skipped,
    /// The first field of a variant with several IDs.
    Id,
}

/// The `when` of a field that is no `Option`.
#[derive(Clone)]
pub struct Defaulted {
    pub presence: Presence,
    pub value: Let,
    pub is_ignorable: bool,
}

#[derive(Clone)]
pub enum Presence {
    Bit { cell: usize, bit: Expr, when_set: bool },
    Let(usize),
    Remaining,
    Unless(Expr),
}

#[derive(Clone)]
pub struct Source {
    pub origin: Origin,
    /// The decoder's arithmetic, in order.
    pub scale: Vec<(Operation, Expr)>,
}

#[derive(Clone)]
pub enum Origin {
    Prefix(Int),
    Slot(usize, SlotRange),
    Let(usize),
    Const(Expr),
    /// The rest, less the sum of these.
    Rest(Vec<Expr>),
}

#[derive(Clone, Copy)]
pub enum Operation {
    Plus,
    Minus,
    Times,
    Over,
    /// A division of a length or a count, which may round up.
    OverRounding,
}

/// An integer, in its place.
#[derive(Clone)]
pub struct Int {
    pub spec: attr::Int,
    pub place: RunPosition,
    /// Its byte order, if that is not the format's.
    pub endian: Option<Endian>,
}

pub type Magic = attr::Magic<Int>;

impl Field {
    pub fn node(&self) -> Option<&Node> {
        match &self.storage {
            Storage::Wire(node) => Some(node),
            Storage::Skipped | Storage::Id => None,
        }
    }

    /// Its name, without any `r#`, or its position.
    pub fn name(&self) -> String {
        member_name(&self.member)
    }

    pub fn presence(&self) -> Option<&Presence> {
        self.default
            .as_ref()
            .map(|default| &default.presence)
            .or_else(|| self.node()?.presence.as_ref())
    }

    /// All of its expressions but its `args`, in the order of the layout.
    pub fn all_lets(&self) -> impl Iterator<Item = &Let> {
        self.guard.iter().chain(self.default.iter().map(|default| &default.value)).chain(&self.lets)
    }

    /// Those of its lets, and its args.
    pub fn expressions(&self) -> impl Iterator<Item = &syn::Expr> {
        let args = self.node().into_iter().flat_map(Node::all_args);
        self.all_lets().map(|binding| &binding.expr).chain(args)
    }
}

fn member_name(member: &Member) -> String {
    match member {
        Member::Named(ident) => syn::ext::IdentExt::unraw(ident).to_string(),
        Member::Unnamed(index) => index.index.to_string(),
    }
}

impl Variant {
    pub fn name(&self) -> String {
        syn::ext::IdentExt::unraw(&self.syntax.ident).to_string()
    }

    /// The field that keeps its ID.
    pub fn id_field(&self) -> Option<&Field> {
        self.body.fields.first().filter(|_| matches!(self.kept_id, KeptId::FirstField))
    }
}
