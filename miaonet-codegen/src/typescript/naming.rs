//! What the module calls each type, member and function.

use super::runtime;
use crate::plan::{Kind, Member, Plan, Ty, TypeId};
use crate::print::curly::quoted;
use crate::print::{Members, Names, camel, is_listed};
use miaonet_schema::layout::Address;

const KEYWORDS: &str = "arguments as async await break case catch class const continue debugger default delete do else enum eval \
    export extends false finally for function if implements import in instanceof interface let new null package private protected \
    public return static super switch this throw true try typeof undefined var void while with yield";

/// Globals that the module uses. A type of such a name is declared under another, and renamed on export.
const GLOBALS: &str = "Array ArrayBuffer ArrayLike BigInt DataView Error Extract Float32Array Generator Infinity Int32Array \
    Iterable Map Math NaN Number Object RangeError Record RegExp Set String TextDecoder TextEncoder TypeError Uint16Array \
    Uint8Array WeakMap";

/// What every object inherits. An optional member of such a name would never read as absent.
const INHERITED: &str =
    "constructor hasOwnProperty isPrototypeOf propertyIsEnumerable toLocaleString toString valueOf";

pub struct Naming<'p> {
    pub plan: &'p Plan,
    /// All names at the top of the module, and those that each function has.
    pub taken: Names,
    pub types: Vec<String>,
    pub functions: Vec<String>,
    pub hooks: Vec<String>,
    /// For each enum, the table from its IDs to its variants.
    pub by_id: Vec<String>,
    pub members: Members,
}

/// `name` as a key in an object literal.
pub fn key(name: &str) -> String {
    match name {
        "__proto__" => format!("[{}]", quoted(name)),
        // As a number, a long ID would be rounded.
        _ if name.len() > 15 && name.starts_with(|c: char| c.is_ascii_digit()) => quoted(name),
        _ if name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') => name.into(),
        _ => quoted(name),
    }
}

fn member_names(of: &Ty, members: &[Member]) -> Vec<String> {
    let mut names = Names::new(if matches!(of, Ty::Variant(..)) { "kind" } else { "" });
    let name = |member: &Member| {
        let name = camel(&member.name);
        let is_inherited = member.ty.is_option() && is_listed(&name, INHERITED);
        names.claim(&if is_inherited { name + "_" } else { name })
    };
    members.iter().map(name).collect()
}

impl<'p> Naming<'p> {
    pub fn new(plan: &'p Plan) -> Self {
        let mut taken = Names::new(KEYWORDS).reserving(GLOBALS).reserving("r w field error hooks");
        runtime::names().for_each(|name| _ = taken.claim(name));
        let types = plan.types.iter().map(|ty| taken.claim(&ty.name)).collect();
        let functions =
            plan.functions.iter().map(|function| taken.claim(&camel(&function.name))).collect();
        let by_id =
            plan.types.iter().map(|ty| taken.claim(&format!("{}ById", camel(&ty.name)))).collect();
        let mut hook_names = Names::new(KEYWORDS).reserving("wire fflate");
        let hooks = plan.hooks.iter().map(|hook| hook_names.claim(&camel(&hook.name))).collect();
        Self {
            plan,
            taken,
            types,
            functions,
            hooks,
            by_id,
            members: Members::new(plan, member_names),
        }
    }

    /// The scope of a hook's parameters.
    pub fn parameters() -> Names {
        Names::new(KEYWORDS).reserving("r w wire")
    }

    /// Whether `===` compares its values.
    pub fn is_primitive(&self, ty: &Ty) -> bool {
        match ty {
            Ty::Bool | Ty::Int(_) | Ty::Char | Ty::Num(_) | Ty::Text => true,
            Ty::Address(address) => *address != Address::SocketV4,
            Ty::Option(inner) => !ty.is_nested_option() && self.is_primitive(inner),
            _ => matches!(self.plan.kind(ty), Some(Kind::Enum { .. } | Kind::Flags { .. })),
        }
    }

    /// Whether it is a set or a map that would take two equal keys for different ones.
    pub fn has_object_keys(&self, ty: &Ty) -> bool {
        matches!(ty, Ty::Set(key) | Ty::Map(key, _) if !self.is_primitive(key))
    }

    /// `ty` as the module spells it.
    pub fn ty(&self, ty: &Ty) -> String {
        self.ty_with(ty, &|id| match self.plan[id].kind {
            Kind::Foreign { .. } => format!("hooks.{}", self.types[id.0]),
            _ => self.types[id.0].clone(),
        })
    }

    /// `ty`, with `named` for each declared type in it.
    pub fn ty_with(&self, ty: &Ty, named: &dyn Fn(TypeId) -> String) -> String {
        let of = |ty| self.ty_with(ty, named);
        match ty {
            Ty::Bool => "boolean".into(),
            _ if ty.is_wide() => "bigint".into(),
            Ty::Int(_) | Ty::Char | Ty::Num(_) | Ty::Float(_) => "number".into(),
            Ty::Address(Address::SocketV4) => "{ address: string; port: number }".into(),
            Ty::Text | Ty::Address(_) => "string".into(),
            Ty::List(item) | Ty::Builder { item, is_sized: true } if **item == Ty::BYTE => {
                "Uint8Array".into()
            }
            Ty::List(item) | Ty::Builder { item, .. } if item.is_option() => {
                format!("({})[]", of(item))
            }
            Ty::List(item) | Ty::Builder { item, .. } => format!("{}[]", of(item)),
            Ty::Set(item) => format!("Set<{}>", of(item)),
            Ty::Map(key, value) => format!("Map<{}, {}>", of(key), of(value)),
            Ty::Tuple(members) if members.is_empty() => "null".into(),
            Ty::Tuple(members) => {
                format!("[{}]", members.iter().map(of).collect::<Vec<_>>().join(", "))
            }
            Ty::Option(inner) if ty.is_nested_option() => {
                format!("{{ some: {} }} | undefined", of(inner))
            }
            Ty::Option(inner) => format!("{} | undefined", of(inner)),
            Ty::Named(id) => named(*id),
            Ty::Variant(id, index) => format!(
                "Extract<{}, {{ kind: {} }}>",
                named(*id),
                quoted(self.plan[*id].variants()[*index].name)
            ),
            Ty::Outer => "unknown".into(),
        }
    }
}
