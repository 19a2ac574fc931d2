//! A declaration with its names resolved, its bit runs laid out, and its mistakes reported.
//!
//! A struct or variant is a list of [`Step`]s in wire order, and a field a tree of [`Node`]s. The
//! encoder, the decoder and the layout are three walks over those.

mod body;
mod enumeration;
mod format;
mod names;
mod node;
mod packet;
mod run;
mod source;

pub use format::{Defaults, Format};
pub use names::Binding;

use crate::attr::{self, Arg, Encoding, Endian, Until};
use proc_macro2::Span;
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
    pub frame: Option<Frame>,
    pub checksum: Option<Checksum>,
    /// All of a struct, or what an enum's variants have in common.
    pub body: Body,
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
    pub id: Option<Id>,
    pub direction: Direction,
    pub body: Body,
}

/// The last ID that was written out, if it is not a literal, plus an offset.
#[derive(Clone)]
pub struct Id {
    pub base: Option<Expr>,
    pub offset: i128,
}

#[derive(Clone)]
pub struct Frame {
    pub span: Span,
    pub len: Source,
    pub min: Option<Expr>,
    pub max: Option<Expr>,
}

#[derive(Clone)]
pub struct Checksum {
    pub int: Int,
    pub function: Expr,
}

#[derive(Clone, Default)]
pub struct Body {
    pub steps: Vec<Step>,
    /// In order of declaration, with those that are not on the wire.
    pub fields: Vec<Field>,
}

#[derive(Clone)]
pub enum Step {
    /// A constant, and the name of the field that it is before.
    Magic(Magic, String),
    Slot(Slot),
    Let(Let),
    Tag,
    FrameLen,
    FrameBody,
    /// The field with this index.
    Field(usize),
}

#[derive(Clone)]
pub struct Slot {
    pub cell: usize,
    pub name: Ident,
    pub int: Int,
    /// The bits that `when` attributes claim. If there are any, no other may be set.
    pub bits: Vec<Expr>,
    /// Whether a length, count or tag comes from it.
    pub is_number: bool,
}

/// An expression whose value a later source or `when` finds in a cell.
#[derive(Clone)]
pub struct Let {
    pub cell: usize,
    /// With each [`Binding`] in place of the name that it resolves.
    pub expr: Expr,
    pub is_condition: bool,
}

#[derive(Clone)]
pub struct Field {
    pub member: Member,
    pub ty: Type,
    pub docs: Vec<Expr>,
    pub role: Role,
    /// Its own `when`, if that is an expression. Its `lets` and `args` are evaluated only under it.
    pub guard: Option<Let>,
    pub lets: Vec<Let>,
}

#[derive(Clone)]
pub enum Role {
    Wire(Box<Node>),
    Skipped,
    /// The first field of a catch-all variant.
    UnknownId,
}

/// The attributes of a field, or of what it holds.
#[derive(Clone, Default)]
pub struct Node {
    /// Unique within the type. `None` if there are no attributes.
    pub number: Option<usize>,
    pub endian: Option<Endian>,
    pub magic: Option<Magic>,
    pub presence: Option<Presence>,
    pub len: Option<Source>,
    pub pad: Option<Expr>,
    pub align: Option<Expr>,
    pub count: Option<Source>,
    pub until: Option<Until>,
    pub tag: Option<Source>,
    pub repr: Option<Int>,
    pub encoding: Option<Encoding>,
    pub min: Option<Expr>,
    pub max: Option<Expr>,
    pub max_utf16: Option<Expr>,
    pub args: Option<Vec<Expr>>,
    pub with: Option<Type>,
    /// `item(…)`, or `value(…)` if `is_map`.
    pub item: Option<Box<Node>>,
    pub key: Option<Box<Node>>,
    pub is_map: bool,
    pub starts_mid_byte: bool,
    pub ends_mid_byte: bool,
    /// Whether its length or count is in a bit run.
    pub has_bit_prefix: bool,
    /// Whether its `endian` has a use already, in a slot or a magic integer.
    pub orders_a_step: bool,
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
    Slot(usize),
    Let(usize),
    Const(Expr),
    Rest,
}

#[derive(Clone, Copy)]
pub enum Operation {
    Plus,
    Minus,
    Times,
    Over,
}

/// An integer, in its place.
#[derive(Clone)]
pub struct Int {
    pub spec: attr::Int,
    pub place: Place,
    /// Its byte order, if that is not the format's.
    pub endian: Option<Endian>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Aligned,
    StartsRun,
    InRun,
}

pub type Magic = attr::Magic<Int>;

impl Node {
    /// Whether it, or anything that it holds, is handed `args`.
    pub fn has_args(&self) -> bool {
        self.args.is_some() || self.item.iter().chain(&self.key).any(|child| child.has_args())
    }
}

impl Field {
    pub fn node(&self) -> Option<&Node> {
        match &self.role {
            Role::Wire(node) => Some(node),
            Role::Skipped | Role::UnknownId => None,
        }
    }

    /// Its name, without any `r#`, or its position.
    pub fn name(&self) -> String {
        member_name(&self.member)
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
}
