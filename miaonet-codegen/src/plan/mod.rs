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
pub use ty::{Num, Ty, flag_value};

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
    /// ASCII in `PascalCase`. It differs from other types' names and the runtimes' in more than case.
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
/// it was. Either way, put `label` in front of an error's path. A registry does so only if the path
/// is empty, since any other starts with the packet's name.
#[derive(Debug)]
pub struct Message {
    /// It takes the context, if there is one. Hooks may call it too.
    pub read: FunctionId,
    /// It takes the value, and then the context. `None` in a dissector.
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
    /// Unique among the hooks.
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

    /// The kind of a declared type. A variant has none.
    pub fn kind(&self, of: &Ty) -> Option<&Kind> {
        if let Ty::Named(id) = of { Some(&self[*id].kind) } else { None }
    }

    pub fn is_flags(&self, ty: &Ty) -> bool {
        matches!(self.kind(ty), Some(Kind::Flags { .. }))
    }

    pub fn is_foreign(&self, ty: &Ty) -> bool {
        matches!(self.kind(ty), Some(Kind::Foreign { .. }))
    }

    pub fn type_ids(&self) -> impl Iterator<Item = TypeId> + use<> {
        (0..self.types.len()).map(TypeId)
    }

    pub fn function_ids(&self) -> impl Iterator<Item = FunctionId> + use<> {
        (0..self.functions.len()).map(FunctionId)
    }

    /// Whether any function calls a method of the reader or the writer that passes `test`.
    pub fn uses(&self, test: impl Fn(Op) -> bool) -> bool {
        let is_wanted = |expr: &Expr| matches!(expr.kind, ExprKind::Io(op, _) if test(op));
        self.functions.iter().any(|function| function.any(is_wanted))
    }

    /// Whether there is anything for a hooks file to hold.
    pub fn needs_hooks(&self) -> bool {
        !self.hooks.is_empty()
            || self.types.iter().any(|ty| matches!(ty.kind, Kind::Foreign { .. }))
    }
}

impl Message {
    /// Its writing function, in a plan that is not a dissector's.
    pub fn writer(&self) -> FunctionId {
        self.write.expect("only a dissector writes nothing")
    }

    /// Whether a stream can tell where it ends, and can try it again when more has come.
    pub fn is_streamable(&self) -> bool {
        let needs_frame = self.is_open_ended || self.context.is_some();
        !self.is_empty() && (self.is_framed || !needs_frame)
    }

    /// Whether its header tells where the next message starts.
    pub fn delimits_itself(&self) -> bool {
        self.is_framed && !self.is_empty()
    }

    /// Whether no other message can follow it in a segment or a datagram.
    pub fn stands_alone(&self) -> bool {
        self.is_open_ended || self.is_empty()
    }

    /// Any input would hold endlessly many messages of no bytes.
    fn is_empty(&self) -> bool {
        self.fixed_len == Some(0)
    }
}

impl TypeDef {
    pub fn variants(&self) -> &[Variant] {
        match &self.kind {
            Kind::Enum { variants, .. } | Kind::Union(variants) => variants,
            _ => &[],
        }
    }

    /// The ID of each variant that has just one.
    pub fn ids(&self) -> impl Iterator<Item = i128> {
        self.variants().iter().filter_map(Variant::id)
    }

    /// What holds all of its [`ids`](Self::ids).
    pub fn id_num(&self) -> Num {
        if let Kind::Enum { id, .. } = self.kind {
            return id;
        }
        let [least, most] = [self.ids().min(), self.ids().max()].map(|id| id.unwrap_or(0).into());
        Num::holding(&least, &most)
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
