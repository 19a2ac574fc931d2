//! A protocol as types and functions in a small language, which each printer translates.
//!
//! All wire rules have been decided here. Names are `snake_case` or as in Rust, and are left for a
//! printer to adapt, except those of types: those are final, and the same in every language.

mod code;
mod note;
mod op;
mod ty;

pub use code::{
    Arm, Binary, Block, Expr, ExprKind, Failure, Function, Local, LocalId, Stmt, diverges,
};
pub use note::{Item, ItemId, Mask, Note, Shown};
pub use op::{Charset, Op, Primitive, Pure, Transform};
pub use ty::{Num, Ty};

use miaonet_schema::layout::{Crc, Direction, IntType, Interval};
use std::ops::Index;

#[derive(Debug, Default)]
pub struct Plan {
    pub types: Vec<TypeDef>,
    /// The types that were asked for, in order.
    pub roots: Vec<TypeId>,
    pub functions: Vec<Function>,
    pub hooks: Vec<Hook>,
    /// The CRCs in use, of at most 64 bits. Each needs a table, made once.
    pub crcs: Vec<Crc>,
    /// What a dissector shows. It is empty for other targets.
    pub items: Vec<Item>,
    /// The enums that a [`Pure::FromId`] gives.
    pub looked_up: std::collections::BTreeSet<TypeId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TypeId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FunctionId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct HookId(pub usize);

#[derive(Debug)]
pub struct TypeDef {
    /// ASCII in `PascalCase`. No other type has it, in any letter case, and nor does a runtime.
    pub name: String,
    /// A line each. It may hold any character.
    pub doc: Vec<String>,
    pub kind: Kind,
    /// `None` for a foreign type, and one with `args`: those get no public methods.
    pub message: Option<Message>,
}

#[derive(Debug)]
pub enum Kind {
    /// A struct, less its `skip` fields and those of `()`.
    Record(Vec<Member>),
    /// A set of flags, which keeps unnamed bits. In code it is a record of that one integer.
    Flags { int: IntType, flags: Vec<(&'static str, u128)> },
    /// An enum whose variants have one ID each, and no members. `id` holds every ID.
    Enum { id: Num, variants: Vec<Variant> },
    /// Any other enum.
    Union(Vec<Variant>),
    /// A context, or the value of a codec, which the hooks file declares. Expressions read these members.
    Foreign { rust_name: &'static str, members: Vec<Member>, is_context: bool },
}

#[derive(Clone, Debug)]
pub struct Member {
    /// As in Rust. In a tuple it is `value` if it is alone, and otherwise `item1`, `item2`…
    pub name: String,
    pub doc: Vec<String>,
    pub ty: Ty,
}

#[derive(Debug)]
pub struct Variant {
    pub name: &'static str,
    pub doc: Vec<String>,
    /// `None` for the catch-all. A variant with one ID should show it as a constant.
    pub ids: Option<Interval>,
    pub direction: Direction,
    pub members: Vec<Member>,
}

/// How a type is a whole message.
///
/// To decode: call `read` and, unless a prefix will do, refuse bytes that are left over. To encode:
/// call `write`, then [`Op::CloseRegion`] on the outermost region; on failure, leave the output as
/// it was. Either way an error's path then gets `label` in front, unless this `is_registry` and the
/// path is not empty.
#[derive(Debug)]
pub struct Message {
    /// It takes any context. Hooks may call it too.
    pub read: FunctionId,
    /// It takes the value, and then any context. A dissector has none.
    pub write: Option<FunctionId>,
    pub label: &'static str,
    pub is_registry: bool,
    pub context: Option<TypeId>,
    /// Whether its end can be told from its header.
    pub is_framed: bool,
    /// Whether it runs to the end of its bytes, so that no stream can carry it.
    pub is_open_ended: bool,
    pub fixed_len: Option<usize>,
}

/// A function that the user supplies. It fails by throwing the wire error.
#[derive(Debug)]
pub struct Hook {
    /// No other hook has it.
    pub name: String,
    /// What it must do, and the Rust that it stands for.
    pub doc: Vec<String>,
    /// Whether it is handed the reader or the writer first.
    pub io: Option<Side>,
    pub params: Vec<(String, Ty)>,
    pub returns: Option<Ty>,
    pub purpose: Purpose,
}

/// What a hook is for, where a printer can offer more than an empty stub.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// It only refuses values, so a dissector can go on without it.
    Validate,
    /// It computes a checksum, so a dissector can go on without it, and say so.
    Sum,
    /// Reading, it takes `(stored, limit)`; writing, `(plain)`. Both give bytes.
    Flate(Transform, Side),
    /// For the encoding with this WHATWG name. Reading, it turns bytes into text, and writing, text
    /// into bytes. Both give `None` for what the encoding does not have.
    Encoding(&'static str, Side),
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    Read,
    Write,
}

impl Plan {
    /// The members of a record, a foreign type or a variant.
    pub fn members(&self, of: &Ty) -> &[Member] {
        match *of {
            Ty::Variant(id, index) => &self[id].variants()[index].members,
            Ty::Named(id) => match &self[id].kind {
                Kind::Record(members) | Kind::Foreign { members, .. } => members,
                _ => &[],
            },
            _ => &[],
        }
    }

    /// Whether there is anything for a hooks file to hold.
    pub fn needs_hooks(&self) -> bool {
        !self.hooks.is_empty()
            || self.types.iter().any(|ty| matches!(ty.kind, Kind::Foreign { .. }))
    }
}

impl Message {
    /// Whether a stream can tell where it ends, and can try it again when more has come.
    pub fn is_streamable(&self) -> bool {
        let needs_frame = self.is_open_ended || self.context.is_some();
        self.fixed_len != Some(0) && (self.is_framed || !needs_frame)
    }
}

impl TypeDef {
    pub fn variants(&self) -> &[Variant] {
        match &self.kind {
            Kind::Enum { variants, .. } | Kind::Union(variants) => variants,
            _ => &[],
        }
    }
}

impl Variant {
    /// Its ID, if it has just one.
    pub fn id(&self) -> Option<i128> {
        self.ids.filter(|ids| ids.first == ids.last).map(|ids| ids.first)
    }
}

macro_rules! indexed {
    ($($list:ident[$id:ty] = $item:ty;)*) => {$(
        impl Index<$id> for Plan {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$list[id.0]
            }
        }
    )*};
}

indexed! {
    types[TypeId] = TypeDef;
    functions[FunctionId] = Function;
    hooks[HookId] = Hook;
    items[ItemId] = Item;
}
