//! The types that users see.

use super::Lowering;
use crate::plan::{self, Kind, Member, Num, Ty, TypeDef, TypeId};
use crate::print::pascal;
use miaonet_schema::layout::*;
use std::collections::BTreeMap;

pub const RUNTIME_NAMES: &str = "Wire WireCursor WireText WireTransforms WireKey WireWide WireHooks WireNetty \
    WireReader WireWriter WireException WireError WirePrefix WireType Reader Writer Deframer Hooks \
    Codec Crc Unit Some Tuple1 Tuple2 Tuple3 Tuple4 Tuple5 Tuple6 Tuple7 Tuple8 Tuple9 Tuple10 Tuple11 Tuple12";

/// Adds the enum of each direction that a registry declares, unless the table has it.
pub fn add_directions(table: &mut Table) {
    for registry in table.types.clone() {
        let ways =
            [(registry.to_server, Direction::ToClient), (registry.to_client, Direction::ToServer)];
        for (name, refused) in ways {
            let is_it =
                |other: &Definition| Some(other.name) == name && module(other) == module(&registry);
            let Some(name) = name.filter(|_| !table.types.iter().any(is_it)) else { continue };
            let mut way = registry.clone();
            let wrong = way.variants.extract_if(.., |variant| variant.direction == refused);
            way.wrong_way = wrong.filter_map(|variant| variant.ids).collect();
            way.doc = match refused {
                Direction::ToClient => &["The packets that travel to the server."],
                _ => &["The packets that travel to a client."],
            };
            (way.name, way.to_server, way.to_client) = (name, None, None);
            table.types.push(way);
        }
    }
}

/// The module that declares a type.
fn module(of: &Definition) -> &'static str {
    without_arguments(of.rust_name).rsplit_once("::").map_or("", |(module, _)| module)
}

fn without_arguments(path: &str) -> &str {
    path.split('<').next().unwrap_or(path)
}

/// A full name without its modules, such as `Fixed<4096>`.
pub fn short_name(path: &str) -> String {
    let parts = path.split_inclusive(|c: char| !(c.is_alphanumeric() || matches!(c, '_' | ':')));
    parts.map(|part| part.rsplit("::").next().unwrap_or(part)).collect()
}

pub fn doc(lines: &[&str]) -> Vec<String> {
    lines
        .iter()
        .flat_map(|line| line.split('\n'))
        .map(|line| line.strip_prefix(' ').unwrap_or(line).trim_end().into())
        .collect()
}

pub fn fields(steps: &[Step]) -> impl Iterator<Item = &Field> {
    steps.iter().filter_map(|step| if let Step::Field(field) = step { Some(field) } else { None })
}

fn is_unit(shape: &Shape) -> bool {
    matches!(shape.core(), Shape::Tuple(members) if members.is_empty())
}

/// The place in the declaration of each field that is a member.
pub fn member_fields(steps: &[Step], kept: Option<KeptId>) -> Vec<usize> {
    let id = matches!(kept, Some(KeptId::Field(..))).then_some(0);
    id.into_iter()
        .chain(fields(steps).filter(|field| !is_unit(&field.shape)).map(|field| field.index))
        .collect()
}

/// All IDs that the variants of an enum name.
pub fn id_span(of: &Definition) -> Interval {
    let ids = of.variants.iter().filter_map(|variant| variant.ids);
    let widen = |all: Interval, ids: Interval| Interval {
        first: all.first.min(ids.first),
        last: all.last.max(ids.last),
    };
    ids.reduce(widen).unwrap_or(Interval { first: 0, last: 0 })
}

impl Lowering<'_> {
    pub(super) fn declare_types(&mut self) {
        let table = self.table;
        let names: Vec<_> = table.types.iter().map(|of| self.name_of(of)).collect();
        let mut uses = BTreeMap::<_, usize>::new();
        names.iter().for_each(|name| *uses.entry(name.to_ascii_lowercase()).or_default() += 1);
        for (of, name) in table.types.iter().zip(&names) {
            let is_shared = uses[&name.to_ascii_lowercase()] > 1;
            let last_module = module(of).rsplit("::").next().filter(|_| is_shared).map(pascal);
            let name = self.type_names.claim_numbered(&(last_module.unwrap_or_default() + name));
            self.plan.types.push(TypeDef {
                name,
                doc: doc(of.doc),
                kind: Kind::Record(Vec::new()),
                message: None,
            });
        }
        for (index, of) in table.types.iter().enumerate() {
            self.plan.types[index].kind = self.kind_of(of);
        }
    }

    /// Each instance of a generic type is a type of its own.
    fn name_of(&self, of: &Definition) -> String {
        let arguments = of.rust_name.split_once('<').map(|(_, arguments)| short_name(arguments));
        let arguments = arguments.unwrap_or_default().replace("'_", "").replace('-', "minus ");
        let words = arguments.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let word = |word: &str| {
            if word.bytes().all(|byte| byte.is_ascii_digit()) { word.into() } else { pascal(word) }
        };
        pascal(of.name) + &words.map(word).collect::<String>()
    }

    fn kind_of(&mut self, of: &Definition) -> Kind {
        if !of.steps.iter().any(|step| matches!(step, Step::Tag(_))) {
            let members = self.members_of(&of.steps, None);
            return match members[..] {
                [Member { ty: Ty::Int(int), .. }] if !of.flags.is_empty() => {
                    Kind::Flags { int, flags: of.flags.clone() }
                }
                _ => Kind::Record(members),
            };
        }
        let variants = of.variants.iter().map(|variant| plan::Variant {
            name: variant.name,
            doc: doc(variant.doc),
            ids: variant.ids,
            direction: variant.direction,
            members: self.members_of(&variant.steps, variant.keeps_id),
        });
        let variants: Vec<_> = variants.collect();
        let is_bare =
            |variant: &plan::Variant| variant.members.is_empty() && variant.id().is_some();
        if !variants.is_empty() && variants.iter().all(is_bare) {
            let Interval { first, last } = id_span(of);
            Kind::Enum { id: Num::holding(&first.into(), &last.into()), variants }
        } else {
            Kind::Union(variants)
        }
    }

    fn members_of(&mut self, steps: &[Step], kept: Option<KeptId>) -> Vec<Member> {
        let mut members = Vec::new();
        if let Some(KeptId::Field(name, int)) = kept {
            members.push((name, vec!["The ID that it is sent with.".into()], Ty::Int(int)));
        }
        for field in fields(steps).filter(|field| !is_unit(&field.shape)) {
            members.push((field.name, doc(field.doc), self.ty_of(&field.shape)));
        }
        let unnamed = members.iter().filter(|member| member.0.is_none()).count();
        let first_unnamed = members.len() - unnamed;
        let member = |(index, (name, doc, ty)): (usize, (Option<&str>, _, _))| {
            let name = match name {
                Some(name) => name.into(),
                None if unnamed == 1 => "value".into(),
                None => format!("item{}", index + 1 - first_unnamed),
            };
            Member { name, doc, ty }
        };
        members.into_iter().enumerate().map(member).collect()
    }

    pub(super) fn ty_of(&mut self, shape: &Shape) -> Ty {
        let mut boxed = |shape| Box::new(self.ty_of(shape));
        match shape.core() {
            // A C string need not be text.
            Shape::Text { encoding: Encoding::Opaque, .. } => Ty::bytes(),
            Shape::List { kind: Collection::Map, item, .. } => {
                Ty::Map(boxed(&item.children()[0]), boxed(&item.children()[1]))
            }
            Shape::List { kind: Collection::Set, item, .. } => Ty::Set(boxed(item)),
            Shape::List { item, .. } | Shape::Array(_, item) => Ty::List(boxed(item)),
            Shape::Tuple(members) => {
                Ty::Tuple(members.iter().map(|member| *boxed(member)).collect())
            }
            Shape::Option(_, inner) => Ty::Option(boxed(inner)),
            other => self.ty(&other.value_type()),
        }
    }

    pub(super) fn ty(&mut self, value: &ValueType) -> Ty {
        let mut boxed = |value| Box::new(self.ty(value));
        match value {
            ValueType::Int(int) | ValueType::NonZero(int) => Ty::Int(*int),
            ValueType::Wide => Ty::Num(Num::I53),
            ValueType::Float(bits) => Ty::Float(*bits),
            ValueType::Bool => Ty::Bool,
            ValueType::Char => Ty::Char,
            ValueType::Text => Ty::Text,
            ValueType::Address(address) => Ty::Address(*address),
            ValueType::List(item) | ValueType::Array(_, item) => Ty::List(boxed(item)),
            ValueType::Set(item) => Ty::Set(boxed(item)),
            ValueType::Map(key, value) => Ty::Map(boxed(key), boxed(value)),
            ValueType::Tuple(members) => {
                Ty::Tuple(members.iter().map(|member| *boxed(member)).collect())
            }
            ValueType::Option(inner) => Ty::Option(boxed(inner)),
            ValueType::Derived(of) => Ty::Named(TypeId(of.0)),
            ValueType::Foreign(name) => Ty::Named(self.foreign(name, false)),
            unknown => {
                self.refuse(String::new(), format!("the type {unknown:?}"));
                Ty::Bool
            }
        }
    }

    pub(super) fn context_of(&mut self, of: &Definition) -> Option<TypeId> {
        of.context.map(|name| self.foreign(name, true))
    }

    fn foreign(&mut self, rust_name: &'static str, is_context: bool) -> TypeId {
        let is_it = |ty: &TypeDef| matches!(ty.kind, Kind::Foreign { rust_name: name, is_context: role, .. } if (name, role) == (rust_name, is_context));
        TypeId(self.plan.types.iter().position(is_it).unwrap_or_else(|| {
            let doc = match is_context {
                true => {
                    format!("The state of one direction of a connection: `{rust_name}` in Rust.")
                }
                false => format!("What stands for Rust's `{rust_name}`."),
            };
            let name = self.type_names.claim_numbered(&pascal(&short_name(rust_name)));
            let kind = Kind::Foreign { rust_name, members: Vec::new(), is_context };
            self.plan.types.push(TypeDef { name, doc: vec![doc], kind, message: None });
            self.plan.types.len() - 1
        }))
    }

    /// The place of a foreign type's member, which the hooks file must then declare.
    pub(super) fn foreign_member(&mut self, of: TypeId, name: &str, ty: Ty) -> Option<usize> {
        let Kind::Foreign { members, .. } = &mut self.plan.types[of.0].kind else { return None };
        let name =
            name.parse::<usize>().map_or(name.into(), |position| format!("item{}", position + 1));
        members.iter().position(|member| member.name == name).or_else(|| {
            members.push(Member { name, doc: Vec::new(), ty });
            Some(members.len() - 1)
        })
    }
}
