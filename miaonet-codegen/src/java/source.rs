//! One file: its imports, and what types are called in it.

use super::number::Carrier;
use super::package::Package;
use crate::File;
use crate::plan::{Kind, Ty, TypeId};
use crate::print::Code;
use miaonet_schema::layout::Address;
use std::cell::RefCell;
use std::collections::BTreeSet;

pub struct Source<'p> {
    pub package: &'p Package<'p>,
    /// The classes nested in this file, which hide others of their names.
    nested: BTreeSet<&'p str>,
    imports: RefCell<BTreeSet<&'static str>>,
}

pub fn code() -> Code {
    Code::new("    ")
}

impl<'p> Source<'p> {
    pub fn new(package: &'p Package<'p>) -> Self {
        Self::nesting(package, &[])
    }

    pub fn nesting(package: &'p Package<'p>, nested: &'p [String]) -> Self {
        let nested = nested.iter().map(String::as_str).collect();
        Self { package, nested, imports: RefCell::default() }
    }

    /// What to call a class of the platform, which is imported if its name is free.
    pub fn class(&self, path: &'static str) -> &'static str {
        let (home, name) = path.rsplit_once('.').expect("a class has a package");
        if self.nested.contains(name) || self.package.declares(name) {
            return path;
        }
        if home != "java.lang" {
            self.imports.borrow_mut().insert(path);
        }
        name
    }

    /// What to call a class of this package.
    pub fn own(&self, name: &str) -> String {
        if self.nested.contains(name) {
            format!("{}.{name}", self.package.name)
        } else {
            name.into()
        }
    }

    pub fn overrides(&self) -> String {
        format!("@{}", self.class("java.lang.Override"))
    }

    pub fn named(&self, id: TypeId) -> String {
        let ty = &self.package.plan[id];
        match ty.kind {
            Kind::Foreign { .. } => format!("{}.{}", self.own("Hooks"), ty.name),
            _ => self.own(&ty.name),
        }
    }

    pub fn ty(&self, ty: &Ty) -> String {
        match ty {
            Ty::Bool => "boolean".into(),
            Ty::Int(_) | Ty::Char | Ty::Num(_) | Ty::Float(_) => {
                let carrier = Carrier::of(ty);
                carrier.keyword().unwrap_or_else(|| self.class(carrier.class())).into()
            }
            Ty::Text => self.class("java.lang.String").into(),
            Ty::Address(address) => self.class(address_class(*address)).into(),
            Ty::List(item) => match array_item(item) {
                Some(primitive) => format!("{primitive}[]"),
                None => self.generic(self.class("java.util.List"), [&**item]),
            },
            Ty::Builder { item, .. } => self.ty(&Ty::List(item.clone())),
            Ty::Set(item) => self.generic(self.class("java.util.Set"), [&**item]),
            Ty::Map(key, value) => self.generic(self.class("java.util.Map"), [&**key, &**value]),
            Ty::Tuple(members) if members.is_empty() => self.own("Unit"),
            Ty::Tuple(members) => self.generic(&self.tuple(members.len()), members),
            Ty::Option(inner) if inner.is_option() => self.generic(&self.own("Some"), [&**inner]),
            Ty::Option(inner) => self.boxed(inner),
            Ty::Named(id) => self.named(*id),
            Ty::Variant(id, index) => {
                format!("{}.{}", self.named(*id), self.package.variants(*id)[*index])
            }
            Ty::Outer => unreachable!("only a local has it, and its side names it"),
        }
    }

    /// The type as a class.
    pub fn boxed(&self, ty: &Ty) -> String {
        match ty {
            Ty::Bool => self.class("java.lang.Boolean").into(),
            _ if primitive(ty).is_some() => self.class(Carrier::of(ty).class()).into(),
            _ => self.ty(ty),
        }
    }

    pub fn tuple(&self, len: usize) -> String {
        self.package.tuples.borrow_mut().insert(len);
        self.own(&format!("Tuple{len}"))
    }

    pub fn generic<'t>(&self, class: &str, args: impl IntoIterator<Item = &'t Ty>) -> String {
        let args: Vec<_> = args.into_iter().map(|arg| self.boxed(arg)).collect();
        format!("{class}<{}>", args.join(", "))
    }

    /// `code` under the imports that it needs.
    pub fn text(&self, code: Code) -> String {
        let imports = self.imports.borrow();
        let lines: String = imports.iter().flat_map(|path| ["import ", path, ";\n"]).collect();
        format!("{lines}{}{}", if imports.is_empty() { "" } else { "\n" }, code.finish())
    }

    pub fn finish(&self, class: &str, code: Code) -> File {
        self.package.file(class, &self.text(code))
    }
}

/// The keyword of the primitive type that holds `ty`, if one does.
pub fn primitive(ty: &Ty) -> Option<&'static str> {
    match ty {
        Ty::Bool => Some("boolean"),
        Ty::Int(_) | Ty::Char | Ty::Num(_) | Ty::Float(_) => Carrier::of(ty).keyword(),
        _ => None,
    }
}

/// The primitive type in whose array a list of `item` is kept, if it is not a `List`.
pub fn array_item(item: &Ty) -> Option<&'static str> {
    if *item == Ty::BYTE { Some("byte") } else { primitive(item) }
}

/// Whether it is a builder whose array is copied as it fills, and at the end.
pub fn is_growing_array(ty: &Ty) -> bool {
    matches!(ty, Ty::Builder { item, is_sized: false } if array_item(item).is_some())
}

/// Whether `equals` on it would compare an array by identity.
pub fn exposes_array(ty: &Ty) -> bool {
    match ty {
        Ty::List(item) => array_item(item).is_some() || exposes_array(item),
        Ty::Set(item) => exposes_array(item),
        Ty::Option(inner) => !inner.is_option() && exposes_array(inner),
        Ty::Map(key, value) => exposes_array(key) || exposes_array(value),
        _ => false,
    }
}

fn address_class(address: Address) -> &'static str {
    match address {
        Address::Ipv4 => "java.net.Inet4Address",
        Address::Ipv6 => "java.net.Inet6Address",
        Address::Uuid => "java.util.UUID",
        Address::SocketV4 => "java.net.InetSocketAddress",
        _ => unreachable!("the plan has no other address"),
    }
}

/// Adds a method or a constructor, after an empty line. Each line of `before` stands above it.
pub fn method(code: &mut Code, before: &str, head: &str, body: &str) {
    code.gap();
    code.line(before);
    code.open(format!("{head} {{"));
    code.line(body);
    code.close("}");
}
