//! What each thing is called in C#, and which C# type holds each value.

use super::{library, probe};
use crate::Error;
use crate::plan::{FunctionId, Kind, Num, Plan, Ty, TypeDef, TypeId};
use crate::print::{Members, Names, camel, is_listed, pascal};
use miaonet_schema::layout::{Address, IntType};
use std::collections::{BTreeMap, HashSet};

pub const KEYWORDS: &str = "abstract as base bool break byte case catch char checked class const \
    continue decimal default delegate do double else enum event explicit extern false finally fixed \
    float for foreach goto if implicit in int interface internal is lock long namespace new null \
    object operator out override params private protected public readonly ref return sbyte sealed \
    short sizeof stackalloc static string struct switch this throw true try typeof uint ulong \
    unchecked unsafe ushort using virtual void volatile while";

/// What every class has, or refers to from inside.
const TAKEN_IN_CLASSES: &str = "Equals GetHashCode GetType ToString MemberwiseClone ReferenceEquals \
    Finalize Decode TryDecodePrefix TryDecodeNext ToBytes Encode ReadFrom WriteTo Codec Wire";
const TAKEN_IN_UNIONS: &str = "ID IndexOf WireReader WireWriter Deframer";

/// A record of plain numbers is a struct up to this size, as .NET's guidelines advise.
const LARGEST_STRUCT: u32 = 16;

pub const BIG: &str = "BigInteger";

pub struct Naming<'p> {
    pub plan: &'p Plan,
    pub namespace: String,
    pub functions: Vec<String>,
    pub hooks: Vec<String>,
    /// For each reading function that has one, the function that reads only its header.
    pub probes: BTreeMap<FunctionId, String>,
    /// The names in the codec's class so far, and those of all types.
    pub taken: Names,
    /// Whether any hook is handed the reader or the writer.
    pub has_codecs: bool,
    /// Whether the protocol has a name that hides one of the standard library.
    pub hides_library: bool,
    types: Vec<TypeNames>,
    pub members: Members,
    declared: HashSet<String>,
}

struct TypeNames {
    variants: Vec<String>,
    /// The variants of a union, which hide whatever has their names inside it.
    nested: Names,
    /// The class that has the methods of a C# enum.
    companion: Option<String>,
}

/// Where a type is named: inside a union, whose variants hide what has their names, or elsewhere.
#[derive(Clone, Copy)]
pub struct Scope<'n> {
    pub naming: &'n Naming<'n>,
    nested: Option<&'n Names>,
}

impl<'p> Naming<'p> {
    pub fn new(plan: &'p Plan, namespace: &str) -> Result<Self, Error> {
        check_namespace(namespace)?;
        let mut declared: HashSet<_> = plan.types.iter().map(|ty| ty.name.clone()).collect();
        let mut taken = Names::new(TAKEN_IN_CLASSES).reserving("Hooks");
        plan.types.iter().for_each(|ty| _ = taken.claim(&ty.name));
        let types: Vec<_> = plan.types.iter().map(|ty| TypeNames::new(ty, &mut taken)).collect();
        let members = Members::new(plan, |of, members| {
            let names = Names::new(TAKEN_IN_CLASSES);
            let mut names = match *of {
                Ty::Variant(id, index) => {
                    names.reserving(TAKEN_IN_UNIONS).reserving(&types[id.0].variants[index])
                }
                _ => names.reserving(&plan[of.declared()].name),
            };
            members.iter().map(|member| names.claim(&pascal(&member.name))).collect()
        });
        let mut in_hooks = taken.clone();
        _ = taken.claim("Crc");
        declared.extend(namespace.split('.').filter(|part| *part == "System").map(String::from));
        let probed = plan.types.iter().filter_map(|ty| {
            let message = ty.message.as_ref().filter(|it| probe::is_worthwhile(plan, it))?;
            Some((message.read, format!("Probe{}", ty.name)))
        });
        Ok(Self {
            plan,
            namespace: namespace.into(),
            hooks: plan.hooks.iter().map(|hook| in_hooks.claim(&pascal(&hook.name))).collect(),
            functions: plan.functions.iter().map(|it| taken.claim(&pascal(&it.name))).collect(),
            probes: probed.map(|(read, name)| (read, taken.claim(&name))).collect(),
            taken,
            has_codecs: plan.hooks.iter().any(|hook| hook.io.is_some()),
            hides_library: declared.iter().any(|name| library::is_hidden_by(name)),
            types,
            members,
            declared,
        })
    }

    pub fn outside(&self) -> Scope<'_> {
        Scope { naming: self, nested: None }
    }

    pub fn inside(&self, id: TypeId) -> Scope<'_> {
        Scope { naming: self, nested: Some(&self.types[id.0].nested) }
    }

    /// `global::` if the protocol hides the namespace `System`, and otherwise nothing.
    pub fn root(&self) -> &'static str {
        if self.declared.contains("System") { "global::" } else { "" }
    }

    pub fn variants(&self, id: TypeId) -> &[String] {
        &self.types[id.0].variants
    }

    pub fn companion(&self, id: TypeId) -> Option<&str> {
        self.types[id.0].companion.as_deref()
    }

    /// Whether C# copies its values, so that its `T?` is a `Nullable<T>`.
    pub fn is_value_type(&self, ty: &Ty) -> bool {
        match ty {
            Ty::Bool | Ty::Int(_) | Ty::Char | Ty::Num(_) | Ty::Float(_) | Ty::Tuple(_) => true,
            Ty::Address(address) => *address == Address::Uuid,
            Ty::Named(id) => match self.plan[*id].kind {
                Kind::Enum { .. } | Kind::Flags { .. } => true,
                _ => self.plain_size(ty, 0).is_some(),
            },
            _ => false,
        }
    }

    /// Whether `==` compares all of its parts, and floats by their bits.
    pub fn has_plain_equality(&self, ty: &Ty) -> bool {
        match ty {
            Ty::Bool | Ty::Int(_) | Ty::Char | Ty::Num(_) | Ty::Text => true,
            Ty::Named(_) => !self.plan.is_foreign(ty),
            Ty::Option(inner) => !inner.is_option() && self.has_plain_equality(inner),
            _ => false,
        }
    }

    /// The size of what holds no reference, and is small enough for a struct.
    fn plain_size(&self, ty: &Ty, depth: u32) -> Option<u32> {
        let of_int =
            |int: IntType| (int.bits <= 64).then(|| int.bits.div_ceil(8).next_power_of_two());
        let size = match ty {
            Ty::Bool => 1,
            Ty::Char => 4,
            Ty::Int(int) => of_int(*int)?,
            Ty::Float(bits) => bits / 8,
            // Through a `Box`, a record can hold itself.
            Ty::Named(id) if depth < LARGEST_STRUCT => match &self.plan[*id].kind {
                Kind::Flags { int, .. } => of_int(*int)?,
                Kind::Enum { id: Num::I32, .. } => 4,
                Kind::Enum { .. } => 8,
                Kind::Record(members) => members.iter().try_fold(0, |size, member| {
                    Some(size + self.plain_size(&member.ty, depth + 1)?)
                        .filter(|it| *it <= LARGEST_STRUCT)
                })?,
                Kind::Union(_) | Kind::Foreign { .. } => return None,
            },
            _ => return None,
        };
        (size <= LARGEST_STRUCT).then_some(size)
    }
}

impl TypeNames {
    fn new(ty: &TypeDef, types: &mut Names) -> Self {
        let is_union = matches!(ty.kind, Kind::Union(_));
        let mut names = match is_union {
            true => Names::new(TAKEN_IN_CLASSES).reserving(TAKEN_IN_UNIONS).reserving(&ty.name),
            false => Names::default(),
        };
        let variants: Vec<_> =
            ty.variants().iter().map(|it| names.claim(&pascal(it.name))).collect();
        let nested = if is_union { Names::new(&variants.join(" ")) } else { Names::default() };
        let is_enum = match ty.kind {
            Kind::Flags { int, .. } => int.bits <= 64,
            _ => matches!(ty.kind, Kind::Enum { .. }),
        };
        let companion = is_enum.then(|| types.claim(&format!("{}Codec", ty.name)));
        Self { variants, nested, companion }
    }
}

impl Scope<'_> {
    /// Whether it is inside a union with a variant of that name.
    pub fn has_variant(self, name: &str) -> bool {
        self.nested.is_some_and(|nested| nested.has(name))
    }

    /// A type or attribute of the standard library that has no type parameters.
    pub fn library(self, name: &str) -> String {
        let is_hidden = [name.into(), format!("{name}Attribute")]
            .iter()
            .any(|name| self.naming.declared.contains(name) || self.has_variant(name));
        library::full_name(name, false).filter(|_| is_hidden).unwrap_or_else(|| name.into())
    }

    pub fn ty(self, ty: &Ty) -> String {
        match ty {
            Ty::Bool | Ty::Int(_) | Ty::Char | Ty::Num(_) | Ty::Float(_) => {
                self.library(scalar(ty))
            }
            Ty::Text => "string".into(),
            Ty::Address(Address::Uuid) => self.library("Guid"),
            Ty::Address(Address::SocketV4) => self.library("IPEndPoint"),
            Ty::Address(_) => self.library("IPAddress"),
            Ty::List(item) | Ty::Builder { item, is_sized: true } => self.ty(item) + "[]",
            Ty::Builder { item, .. } => format!("List<{}>", self.ty(item)),
            Ty::Set(item) => format!("OrderedSet<{}>", self.ty(item)),
            Ty::Map(key, value) => format!("OrderedMap<{}, {}>", self.ty(key), self.ty(value)),
            Ty::Tuple(members) => match members.as_slice() {
                [] => self.library("ValueTuple"),
                [only] => format!("ValueTuple<{}>", self.ty(only)),
                _ => {
                    let members: Vec<_> = members.iter().map(|member| self.ty(member)).collect();
                    format!("({})", members.join(", "))
                }
            },
            Ty::Option(inner) if inner.is_option() => {
                format!("Some<{}>?", self.ty(inner))
            }
            Ty::Option(inner) => self.ty(inner) + "?",
            Ty::Named(id) => match &self.naming.plan[*id].name {
                name if self.has_variant(name) => {
                    format!("global::{}.{name}", self.naming.namespace)
                }
                name => name.clone(),
            },
            Ty::Variant(id, index) => {
                format!("{}.{}", self.ty(&Ty::Named(*id)), self.naming.variants(*id)[*index])
            }
            Ty::Outer => unreachable!("only a local has it, and that is declared by its side"),
        }
    }
}

/// The C# type of a number or a `bool`.
pub fn scalar(ty: &Ty) -> &'static str {
    match *ty {
        Ty::Bool => "bool",
        Ty::Float(32) => "float",
        Ty::Float(_) => "double",
        Ty::Int(IntType { bits, signed }) => {
            let [unsigned_name, signed_name] = match bits {
                ..=8 => ["byte", "sbyte"],
                9..=16 => ["ushort", "short"],
                17..=32 => ["uint", "int"],
                33..=64 => ["ulong", "long"],
                _ => [BIG; 2],
            };
            if signed { signed_name } else { unsigned_name }
        }
        Ty::Char | Ty::Num(Num::I32) => "int",
        Ty::Num(Num::I53 | Num::I64) => "long",
        Ty::Num(Num::U64) => "ulong",
        Ty::Num(Num::Big) => BIG,
        _ => unreachable!("{ty:?} is no number"),
    }
}

/// A parameter for each of `names`. Callers may use named arguments, so a keyword gets `@`, not a suffix.
pub fn parameters<'n>(names: impl Iterator<Item = &'n str>, mut taken: Names) -> Vec<String> {
    let escaped = |name: String| if is_listed(&name, KEYWORDS) { format!("@{name}") } else { name };
    names.map(|name| escaped(taken.claim(&camel(name)))).collect()
}

fn check_namespace(namespace: &str) -> Result<(), Error> {
    let is_identifier = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && part.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
            && !is_listed(part, KEYWORDS)
    };
    if namespace != "System" && namespace.split('.').all(is_identifier) {
        return Ok(());
    }
    let reason = "a C# namespace is ASCII identifiers between dots, such as `Game.Net`, with no keyword, and not `System`";
    Err(Error::BadName { name: namespace.into(), reason })
}
