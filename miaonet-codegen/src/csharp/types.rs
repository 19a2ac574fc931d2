//! The public types.

use super::naming::{Naming, Scope, parameters, scalar};
use super::{doc, methods, number};
use crate::plan::{Kind, Member, Num, Ty, TypeId, Variant, flag_value};
use crate::print::curly::quoted;
use crate::print::{Code, Names, pascal};
use miaonet_schema::layout::{Address, Direction, IntType};
use std::collections::HashMap;

/// `taken` has the names of all types, and is left as it was.
pub fn declare(code: &mut Code, naming: &Naming<'_>, taken: &mut Names, id: TypeId) {
    let ty = &naming.plan[id];
    if matches!(ty.kind, Kind::Foreign { .. }) {
        return;
    }
    code.gap();
    doc::summary(code, &ty.doc);
    match &ty.kind {
        Kind::Record(members) => record(code, naming, id, members, &[]),
        Kind::Flags { int, flags } => self::flags(code, naming, taken, id, *int, flags),
        Kind::Enum { id: num, variants } => bare_enum(code, naming, id, *num, variants),
        Kind::Union(variants) => union(code, naming, id, variants),
        Kind::Foreign { .. } => {}
    }
    if let Some(companion) = naming.companion(id).filter(|_| ty.message.is_some()) {
        code.gap();
        code.line(format!(
            "/// <summary>Decodes and encodes a <see cref=\"{}\"/> as a whole message.</summary>",
            ty.name
        ));
        code.open(format!("public static class {companion}\n{{"));
        methods::declare(code, naming, id);
        code.close("}");
    }
}

fn record(
    code: &mut Code,
    naming: &Naming<'_>,
    id: TypeId,
    members: &[Member],
    constants: &[String],
) {
    let (ty, name) = (Ty::Named(id), &naming.plan[id].name);
    let is_struct = naming.is_value_type(&ty);
    let keywords = if is_struct { "partial struct" } else { "sealed partial class" };
    code.open(format!("public {keywords} {name} : IEquatable<{name}>\n{{"));
    constants.iter().for_each(|constant| code.line(constant));
    let names = match naming.members.of(&ty) {
        [] if !members.is_empty() => &["Value".into()],
        names => names,
    };
    let body = Body { scope: naming.inside(id), class: name, members, names, is_struct };
    body.constructors(code, "");
    body.properties(code);
    methods::declare(code, naming, id);

    code.gap();
    let (other, first) = if is_struct { ("", None) } else { ("?", Some("other is not null")) };
    body.equals(code, &format!("public bool Equals({name}{other} other)"), first);
    code.line(format!(
        "public override bool Equals(object? obj) => obj is {name} other && Equals(other);"
    ));
    operators(code, name, is_struct);
    body.hash_and_text(code, 0);
    code.close("}");
}

fn operators(code: &mut Code, name: &str, is_struct: bool) {
    let (ty, same) =
        if is_struct { (name.into(), "a.Equals(b)") } else { (format!("{name}?"), "Equals(a, b)") };
    code.line(format!("public static bool operator ==({ty} a, {ty} b) => {same};"));
    code.line(format!("public static bool operator !=({ty} a, {ty} b) => !{same};"));
}

fn union(code: &mut Code, naming: &Naming<'_>, id: TypeId, variants: &[Variant]) {
    let (name, scope, classes) = (&naming.plan[id].name, naming.inside(id), naming.variants(id));
    code.open(format!("public abstract partial class {name} : IEquatable<{name}>\n{{"));
    code.line(format!(
        "private readonly int index;\n\nprivate {name}(int index) => this.index = index;"
    ));
    methods::declare(code, naming, id);
    code.gap();
    code.line(format!("public bool Equals({name}? other) => Equals((object?)other);"));
    code.line("public abstract override bool Equals(object? obj);");
    operators(code, name, false);
    code.line("public abstract override int GetHashCode();");
    code.gap();
    code.line(format!("internal static int IndexOf({name}? value) => value?.index ?? -1;"));
    if naming.plan[id].message.as_ref().is_some_and(|message| message.is_registry) {
        conversions(code, naming, id, variants);
    }

    let id_type = Ty::Num(naming.plan[id].id_num());
    for (index, (variant, class)) in variants.iter().zip(classes).enumerate() {
        code.gap();
        variant_doc(code, variant);
        code.open(format!("public sealed partial class {class} : {name}\n{{"));
        if let Some(value) = variant.id() {
            let keywords = if id_type == Ty::Num(Num::Big) { "static readonly" } else { "const" };
            let (ty, value) = (scope.ty(&id_type), number::assigned(&value.into()));
            code.line(format!("public {keywords} {ty} ID = {value};"));
        }
        let names = naming.members.of(&Ty::Variant(id, index));
        let body = Body { scope, class, members: &variant.members, names, is_struct: false };
        body.constructors(code, &format!(" : base({index})"));
        body.properties(code);
        code.gap();
        let first = format!("obj is {class}{}", if names.is_empty() { "" } else { " other" });
        body.equals(code, "public override bool Equals(object? obj)", Some(&first));
        body.hash_and_text(code, index);
        code.close("}");
    }
    code.close("}");
}

/// Lets a packet stand where its registry is wanted.
fn conversions(code: &mut Code, naming: &Naming<'_>, id: TypeId, variants: &[Variant]) {
    let held = |variant: &Variant| match variant.members.as_slice() {
        [Member { name, ty: Ty::Named(packet), .. }] if name == "value" => Some(*packet),
        _ => None,
    };
    let packets: Vec<_> = variants.iter().map(held).collect();
    let mut holders = HashMap::<_, usize>::new();
    packets.iter().for_each(|packet| *holders.entry(packet).or_default() += 1);
    code.gap();
    for (packet, class) in packets.iter().zip(naming.variants(id)) {
        let is_alone = holders[packet] == 1;
        if let Some(packet) = packet.filter(|packet| is_alone && *packet != id) {
            let (name, packet) = (&naming.plan[id].name, naming.inside(id).ty(&Ty::Named(packet)));
            code.line(format!(
                "public static implicit operator {name}({packet} packet) => new {class}(packet);"
            ));
        }
    }
}

fn variant_doc(code: &mut Code, variant: &Variant) {
    doc::summary(code, &variant.doc);
    match variant.direction {
        Direction::ToServer => code.line("/// <remarks>Only a client sends it.</remarks>"),
        Direction::ToClient => code.line("/// <remarks>Only the server sends it.</remarks>"),
        Direction::Both => {}
    }
}

fn bare_enum(code: &mut Code, naming: &Naming<'_>, id: TypeId, num: Num, variants: &[Variant]) {
    let base = match num {
        Num::I32 | Num::Big => String::new(),
        _ => format!(" : {}", scalar(&Ty::Num(num))),
    };
    code.open(format!("public enum {}{base}\n{{", naming.plan[id].name));
    for (variant, name) in variants.iter().zip(naming.variants(id)) {
        variant_doc(code, variant);
        match variant.id().filter(|_| num != Num::Big) {
            Some(value) => code.line(format!("{name} = {value},")),
            None => code.line(format!("{name},")),
        }
    }
    code.close("}");
}

/// A C# enum holds at most 64 bits, so wider flags are a struct.
fn flags(
    code: &mut Code,
    naming: &Naming<'_>,
    taken: &mut Names,
    id: TypeId,
    int: IntType,
    flags: &[(&str, u128)],
) {
    let (name, is_enum) = (&naming.plan[id].name, naming.companion(id).is_some());
    let (outer, mut in_enum) = (taken.enter(), Names::default());
    taken.reserve("Value");
    let names = if is_enum { &mut in_enum } else { &mut *taken };
    let mut named: Vec<_> = flags
        .iter()
        .map(|(flag, bits)| (names.claim(&pascal(&flag.to_lowercase())), *bits))
        .collect();
    if named.iter().all(|(flag, bits)| flag != "None" && *bits != 0) {
        named.insert(0, (names.claim("None"), 0));
    }
    taken.leave(outer);
    let value = |bits| {
        let value = flag_value(int, bits);
        u64::try_from(&value).map_or_else(|_| number::assigned(&value), |bits| format!("{bits:#x}"))
    };
    if is_enum {
        let attribute = naming.outside().library("Flags");
        code.open(format!("[{attribute}]\npublic enum {name} : {}\n{{", scalar(&Ty::Int(int))));
        named.iter().for_each(|(flag, bits)| code.line(format!("{flag} = {},", value(*bits))));
        return code.close("}");
    }
    let constant = |(flag, bits): &(String, u128)| {
        format!("public static {name} {flag} => new {name}({});", value(*bits))
    };
    let operator = |sign| {
        format!(
            "public static {name} operator {sign}({name} a, {name} b) => new {name}(a.Value {sign} b.Value);"
        )
    };
    let constants: Vec<_> =
        named.iter().map(constant).chain(["|", "&", "^"].map(operator)).collect();
    let bits = Member { name: "value".into(), doc: Vec::new(), ty: Ty::Int(int) };
    record(code, naming, id, &[bits], &constants);
}

/// What a record and a variant have in common.
struct Body<'b> {
    scope: Scope<'b>,
    class: &'b str,
    members: &'b [Member],
    names: &'b [String],
    is_struct: bool,
}

impl Body<'_> {
    fn named(&self) -> impl Iterator<Item = (&String, &Member)> {
        self.names.iter().zip(self.members)
    }

    fn constructors(&self, code: &mut Code, base: &str) {
        if !self.is_struct {
            code.gap();
            code.open(format!("public {}(){base}\n{{", self.class));
            for (name, member) in self.named() {
                if let Some(value) = self.initial(&member.ty) {
                    code.line(format!("{name} = {value};"));
                }
            }
            code.close("}");
        }
        if self.members.is_empty() {
            return;
        }
        let names = parameters(self.members.iter().map(|it| it.name.as_str()), Names::default());
        let typed = self.members.iter().zip(&names);
        let typed: Vec<_> =
            typed.map(|(it, name)| format!("{} {name}", self.scope.ty(&it.ty))).collect();
        code.gap();
        code.list(&format!("public {}(", self.class), &typed, &format!("){base}"));
        code.open("{");
        for (property, name) in self.names.iter().zip(names) {
            code.line(format!("{property} = {name};"));
        }
        code.close("}");
    }

    /// What a property starts as, where C#'s default would be a null that its type does not allow.
    fn initial(&self, ty: &Ty) -> Option<String> {
        let (naming, new) = (self.scope.naming, || format!("new {}()", self.scope.ty(ty)));
        Some(match ty {
            Ty::Tuple(members) => {
                let parts: Vec<_> = members.iter().map(|member| self.initial(member)).collect();
                parts.iter().flatten().next()?;
                let parts: Vec<_> =
                    parts.iter().map(|it| it.as_deref().unwrap_or("default")).collect();
                format!("{}({})", if parts.len() == 1 { "new" } else { "" }, parts.join(", "))
            }
            _ if naming.is_value_type(ty) => return None,
            Ty::Text => "\"\"".into(),
            Ty::List(item) => format!("Wire.Empty<{}>()", self.scope.ty(item)),
            Ty::Set(_) | Ty::Map(..) => new(),
            Ty::Address(Address::SocketV4) => "new(0, 0)".into(),
            Ty::Address(Address::Ipv6) => "Wire.Ip(new byte[16])".into(),
            Ty::Address(_) => "Wire.Ip(new byte[4])".into(),
            Ty::Named(id) if matches!(naming.plan[*id].kind, Kind::Record(_)) => new(),
            Ty::Named(_) => "null!".into(),
            _ => return None,
        })
    }

    /// A variant inherits the names of all the variants, and hides those that its properties have.
    fn properties(&self, code: &mut Code) {
        for (name, member) in self.named() {
            code.gap();
            doc::summary(code, &member.doc);
            let new = if self.scope.has_variant(name) { "new " } else { "" };
            code.line(format!("public {new}{} {name} {{ get; set; }}", self.scope.ty(&member.ty)));
        }
    }

    fn equals(&self, code: &mut Code, head: &str, first: Option<&str>) {
        let same = self.named().map(|(name, member)| {
            match self.scope.naming.has_plain_equality(&member.ty) {
                true => format!("{name} == other.{name}"),
                false => format!("Wire.Same({name}, other.{name})"),
            }
        });
        let terms: Vec<_> = first.map(String::from).into_iter().chain(same).collect();
        match terms.len() {
            0 => code.line(format!("{head} => true;")),
            1 | 2 => code.line(format!("{head} => {};", terms.join(" && "))),
            _ => {
                code.open(format!("{head} =>"));
                code.line(terms.join("\n&& ") + ";");
                code.close("\n");
            }
        }
    }

    fn hash_and_text(&self, code: &mut Code, seed: usize) {
        let head = "public override int GetHashCode()";
        if self.names.len() <= 2 {
            let add = |hash, name| format!("Wire.Hash({hash}, {name})");
            code.line(format!("{head} => {};", self.names.iter().fold(seed.to_string(), add)));
        } else {
            code.gap();
            code.open(format!("{head}\n{{"));
            code.line(format!("int hash = {seed};"));
            self.names
                .iter()
                .for_each(|name| code.line(format!("hash = Wire.Hash(hash, {name});")));
            code.line("return hash;");
            code.close("}");
            code.gap();
        }
        let shown = self.names.iter().map(|name| format!("({}, {name})", quoted(name)));
        let shown: Vec<_> = [quoted(self.class)].into_iter().chain(shown).collect();
        code.list("public override string ToString() => Wire.Record(", &shown, ");");
    }
}
