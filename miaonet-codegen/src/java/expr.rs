//! Expressions.

use super::body::Body;
use super::codec::callee;
use super::number::{Carrier, is_outside};
use super::records::is_wide;
use super::source::{Source, array_item, exposes_array, primitive};
use crate::plan::*;
use crate::print::Printed;
use crate::print::curly::{Curly, quoted};
use miaonet_schema::layout::{Address, Endian};

impl Body<'_> {
    pub fn print(&mut self, expr: &Expr) -> Printed {
        let (source, ty) = (self.source, &expr.ty);
        let package = source.package;
        match &expr.kind {
            ExprKind::Local(id) => Printed::atom(self.local(*id)),
            ExprKind::Bool(value) => Printed::atom(value.to_string()),
            ExprKind::Int(value) if Carrier::of(ty) == Carrier::Big => {
                self.constants.hoist(source.ty(ty), source.int(value, ty).text)
            }
            ExprKind::Int(value) => source.int(value, ty),
            ExprKind::Float(value) => source.float(*value, ty),
            ExprKind::Text(text) => Printed::atom(quoted(text)),
            ExprKind::Bytes(bytes) => {
                let hex: Vec<_> = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
                self.constants.hoist("byte[]".into(), format!("Wire.hex(\"{}\")", hex.concat()))
            }
            ExprKind::Crc(index) => Printed::atom(format!("Crc.{}", package.crcs[*index])),
            ExprKind::New(parts) => {
                let (open, parts, close) = self.construction(ty, parts);
                Printed::atom(format!("{open}{}{close}", parts.join(", ")))
            }
            ExprKind::Constant(index) => {
                let id = ty.declared();
                Printed::atom(format!("{}.{}", source.named(id), package.variants(id)[*index]))
            }
            ExprKind::Member(of, index) => self.member(of, *index, ty),
            ExprKind::Not(of) => match of.tested_option() {
                Some(option) => self.print(option).infix("==", &Printed::atom("null")),
                None => self.print(of).prefixed("!"),
            },
            ExprKind::Binary(op, left, right) => {
                let [first, second] = [left, right].map(|operand| {
                    mask(operand).filter(|_| op.is_bitwise()).unwrap_or_else(|| self.print(operand))
                });
                source.binary(*op, &left.ty, &first, &second)
            }
            ExprKind::Select(parts) if let Some(operands) = minimized(parts) => {
                let [left, right] = operands.map(|operand| match &operand.kind {
                    ExprKind::Int(value) if *value == i32::MAX.into() => {
                        format!("{}.MAX_VALUE", source.class("java.lang.Integer"))
                    }
                    _ => self.print(operand).text,
                });
                let least = format!("{}.min({left}, {right})", source.class("java.lang.Math"));
                source.cast(&Printed::atom(least), Carrier::of(&operands[0].ty), Carrier::of(ty))
            }
            ExprKind::Select(parts) => {
                let [condition, then, otherwise] = parts.each_ref().map(|part| self.print(part));
                condition.select(&then, &otherwise)
            }
            ExprKind::Convert(of) => match (ty, &of.kind) {
                (Ty::Variant(..), _) => self.print(of).prefixed(&format!("({}) ", source.ty(ty))),
                _ => source.cast(&self.print(of), Carrier::of(&of.ty), Carrier::of(ty)),
            },
            ExprKind::Wrap(of) => source.wrap(&self.print(of), &of.ty, ty),
            ExprKind::Pure(pure, args) => self.pure(*pure, args, ty),
            ExprKind::Io(op, args) => self.io(*op, args),
            ExprKind::Call(function, args) => self.call(
                &callee(package, *function, self.function.owner),
                Some(self.cursor()),
                args,
            ),
            ExprKind::Hook(hook, args) => {
                let name = format!("WireHooks.INSTANCE.{}", package.hooks[hook.0]);
                self.call(&name, package.plan[*hook].io.map(|_| self.cursor()), args)
            }
        }
    }

    /// What comes before the parts of a new `ty`, those, and what follows them.
    pub fn construction(&mut self, ty: &Ty, parts: &[Expr]) -> (String, Vec<String>, &'static str) {
        let source = self.source;
        let (open, close) = match ty {
            Ty::List(item) if let Some(primitive) = array_item(item) => {
                let parts = parts.iter().map(|part| self.stored(part)).collect();
                return (format!("new {primitive}[] {{"), parts, "}");
            }
            Ty::List(item) if item.is_option() => {
                // A lone `null` would be taken for the array of all arguments.
                let cast = format!("({}) ", source.ty(item));
                let part =
                    |part: Printed| if part.text == "null" { part.prefixed(&cast) } else { part };
                let parts = parts.iter().map(|it| part(self.print(it)).text).collect();
                return ("Wire.listOf(".into(), parts, ")");
            }
            Ty::List(_) => ("Wire.listOf(".into(), ")"),
            Ty::Set(key) if self.is_plain_key(key) => {
                (format!("new {}<>(", source.class("java.util.LinkedHashSet")), ")")
            }
            Ty::Map(key, _) if self.is_plain_key(key) => {
                (format!("new {}<>(", source.class("java.util.LinkedHashMap")), ")")
            }
            Ty::Set(_) => ("WireKey.newSet(".into(), ")"),
            Ty::Map(..) => ("WireKey.newMap(".into(), ")"),
            Ty::Tuple(members) if !members.is_empty() => {
                (format!("new {}<>(", source.tuple(members.len())), ")")
            }
            _ if is_wide(source.package.plan.members(ty)) => (
                format!("new {}(new {}[] {{", source.ty(ty), source.class("java.lang.Object")),
                "})",
            ),
            _ => (format!("new {}(", source.ty(ty)), ")"),
        };
        (open, parts.iter().map(|part| self.print(part).text).collect(), close)
    }

    /// Whether Java's own containers compare such keys by value, and sort those whose hash codes collide.
    fn is_plain_key(&self, key: &Ty) -> bool {
        match key {
            Ty::Named(id) => matches!(self.source.package.plan[*id].kind, Kind::Enum { .. }),
            Ty::Address(address) => matches!(address, Address::Ipv4 | Address::Uuid),
            _ => matches!(key, Ty::Bool | Ty::Text) || key.num().is_some(),
        }
    }

    /// `value` as an item of a primitive array, where a `u8` is a `byte`.
    pub fn stored(&mut self, value: &Expr) -> String {
        let printed = self.print(value);
        if value.ty == Ty::BYTE { printed.prefixed("(byte) ").text } else { printed.text }
    }

    fn member(&mut self, of: &Expr, index: usize, ty: &Ty) -> Printed {
        let (package, holder) = (self.source.package, self.print(of));
        match of.ty {
            Ty::Tuple(_) => unboxed(holder.then(format!(".item{}()", index + 1)), ty),
            _ if package.plan.is_flags(&of.ty) => holder.then(".bits()"),
            _ => holder.then(format!(".{}()", package.members.of(&of.ty)[index])),
        }
    }

    fn io(&mut self, op: Op, args: &[Expr]) -> Printed {
        let cursor = self.cursor();
        // Java has no unsigned `long`, and a list of `i8` is one of bytes.
        let signed = |number: Primitive| Primitive {
            is_signed: number.is_signed || number.bits == 64,
            ..number
        };
        let text = match op {
            Op::Position => format!("{cursor}.pos"),
            Op::Bit => format!("{cursor}.bit"),
            Op::Number(number) => {
                format!("{cursor}.{}({})", signed(number).name(), self.arguments(args))
            }
            Op::Numbers(Primitive { bits: 8, .. }) => {
                let args = if self.function.side == Side::Write { &args[..1] } else { args };
                format!("{cursor}.bytes({})", self.arguments(args))
            }
            Op::Numbers(number) => {
                let name = signed(number).name();
                let (kind, is_big) = (&name[..3], number.endian == Endian::Big);
                format!("{cursor}.{kind}List({}, {is_big})", self.arguments(args))
            }
            _ => format!("{cursor}.{}({})", op.name(), self.arguments(args)),
        };
        Printed::atom(text)
    }

    fn pure(&mut self, pure: Pure, args: &[Expr], ty: &Ty) -> Printed {
        let source = self.source;
        let printed: Vec<_> = args.iter().map(|arg| self.print(arg)).collect();
        let list = |from: usize| {
            printed[from..].iter().map(|arg| &*arg.text).collect::<Vec<_>>().join(", ")
        };
        let function = |name: &str| Printed::atom(format!("{name}({})", list(0)));
        let of_class = |class, name| function(&format!("{}.{name}", source.class(class)));
        let method = |name: &str| printed[0].then(format!(".{name}({})", list(1)));
        let (no, null) = (Printed::atom("false"), Printed::atom("null"));
        match (pure, args.first().map_or(ty, |arg| &arg.ty)) {
            (Pure::None, _) => null,
            (Pure::Some, Ty::Option(_)) => function("new Some<>"),
            (Pure::Some, inner) if primitive(inner).is_some() => {
                function(&(source.boxed(inner) + ".valueOf"))
            }
            (Pure::Some, _) => printed[0].clone(),
            (Pure::IsSome, _) => printed[0].infix("!=", &null),
            (Pure::Unwrap, _) if ty.is_option() => method("value"),
            (Pure::Unwrap, _) => unboxed(printed[0].clone(), ty),
            (Pure::Len, Ty::List(item)) if array_item(item).is_some() => printed[0].then(".length"),
            (Pure::Len, _) => method("size"),
            (Pure::Item, Ty::List(item)) if array_item(item).is_some() => {
                let found = printed[0].then(format!("[{}]", list(1)));
                if **item == Ty::BYTE { found.infix("&", &Printed::atom("0xff")) } else { found }
            }
            (Pure::Item, _) => method("get"),
            (Pure::Lookup, Ty::Map(_, value)) if value.is_option() => function("Wire.lookUp"),
            (Pure::Lookup, Ty::Map(key, _)) if exposes_array(key) => {
                Printed::atom(format!("Wire.orNull({})", function("Wire.lookUp").text))
            }
            (Pure::Lookup, _) => method("get"),
            (Pure::Insert, Ty::Set(_)) => method("add"),
            (Pure::Insert, _) => function("Wire.insert"),
            (Pure::HasRepeats, Ty::Set(key) | Ty::Map(key, _)) if !exposes_array(key) => no,
            (Pure::HasRepeats, Ty::Set(_)) => function("Wire.hasRepeats"),
            (Pure::HasRepeats, _) => {
                Printed::atom(format!("Wire.hasRepeats({})", method("keySet").text))
            }
            (Pure::Builder, _) => match ty {
                Ty::Builder { item, .. } if let Some(primitive) = array_item(item) => {
                    Printed::atom(format!(
                        "new {primitive}[{}]",
                        printed.first().map_or("8", |len| &len.text)
                    ))
                }
                _ => function(&format!("new {}<>", source.class("java.util.ArrayList"))),
            },
            (Pure::Build, _) => match args[0].kind {
                ExprKind::Local(id) if let Some(len) = self.lens.get(&id) => Printed::atom(
                    format!("{}.copyOf({}, {len})", source.class("java.util.Arrays"), list(0)),
                ),
                _ => printed[0].clone(),
            },
            (Pure::Same, operand) => match primitive(operand) {
                None | Some("float" | "double") => function("Wire.same"),
                Some(_) => printed[0].infix("==", &printed[1]),
            },
            (Pure::IsInvalid, operand) => source.is_invalid(&printed[0], operand).unwrap_or(no),
            (Pure::FromId, _) => function(&(source.ty(ty) + ".fromId")),
            (Pure::IdOf, Ty::Named(id))
                if matches!(source.package.plan[*id].kind, Kind::Enum { .. }) =>
            {
                method("id")
            }
            (Pure::IdOf, _) => method("variantIndex"),
            (Pure::Utf8Len, _) => function("WireText.utf8Len"),
            (Pure::Utf16Len, _) => method("length"),
            (Pure::HasZero, _) => printed[0].then(".indexOf(0)").infix(">=", &Printed::atom("0")),
            (Pure::FloatBits, Ty::Float(32)) => of_class("java.lang.Float", "floatToRawIntBits"),
            (Pure::FloatBits, _) => of_class("java.lang.Double", "doubleToRawLongBits"),
            (Pure::FloatOf, _) if *ty == Ty::Float(32) => {
                of_class("java.lang.Float", "intBitsToFloat")
            }
            (Pure::FloatOf, _) => of_class("java.lang.Double", "longBitsToDouble"),
            (Pure::Round, _) => of_class("java.lang.Math", "rint"),
            (Pure::AddressOf(Address::Ipv4), _) => function("Wire.ipv4"),
            (Pure::AddressOf(Address::Ipv6), _) => function("Wire.ipv6"),
            (Pure::AddressOf(Address::Uuid), _) => function("Wire.uuid"),
            (Pure::AddressOf(_), _) => Printed::atom(format!(
                "new {}(Wire.ipv4({}), {})",
                source.ty(ty),
                printed[0].text,
                list(1)
            )),
            (Pure::Octets(Address::Uuid), _) => function("Wire.octets"),
            (Pure::Octets(Address::SocketV4), _) => method("getAddress").then(".getAddress()"),
            (Pure::Octets(_), _) => method("getAddress"),
            (Pure::Port, _) => method("getPort"),
        }
    }
}

impl Source<'_> {
    /// [`Pure::IsInvalid`], or `None` if the Java type admits no invalid value.
    pub fn is_invalid(&self, value: &Printed, ty: &Ty) -> Option<Printed> {
        match *ty {
            Ty::Int(int) => is_outside(value, int),
            Ty::Named(id) if let Kind::Flags { int, .. } = self.package.plan[id].kind => {
                is_outside(&value.then(".bits()"), int)
            }
            Ty::Address(Address::SocketV4) => {
                let (address, ipv4) =
                    (value.then(".getAddress()"), self.class("java.net.Inet4Address"));
                Some(address.infix("instanceof", &Printed::atom(ipv4)).prefixed("!"))
            }
            _ => None,
        }
    }
}

/// `operand` in hex, if it is a constant above 9.
fn mask(operand: &Expr) -> Option<Printed> {
    let ExprKind::Int(value) = &operand.kind else { return None };
    let suffix = match Carrier::of(&operand.ty) {
        Carrier::Int => "",
        Carrier::Long | Carrier::Unsigned => "L",
        _ => return None,
    };
    (*value > 9.into()).then(|| Printed::atom(format!("{value:#x}{suffix}")))
}

/// `a` and `b`, if the choice is `a < b ? a : b` on signed integers, or its mirror image.
fn minimized([condition, then, otherwise]: &[Expr; 3]) -> Option<[&Expr; 2]> {
    fn is_same(a: &Expr, b: &Expr) -> bool {
        match (&a.kind, &b.kind) {
            (ExprKind::Convert(of), _) => of.ty.num().is_some() && is_same(of, b),
            (_, ExprKind::Convert(_)) => is_same(b, a),
            (ExprKind::Local(a), ExprKind::Local(b)) => a == b,
            (ExprKind::Int(a), ExprKind::Int(b)) => a == b,
            _ => false,
        }
    }

    let ExprKind::Binary(op, left, right) = &condition.kind else { return None };
    let (lesser, greater) = match op {
        Binary::Lt => (left, right),
        Binary::Gt => (right, left),
        _ => return None,
    };
    let is_signed = matches!(left.ty, Ty::Num(Num::I32 | Num::I53 | Num::I64));
    let is_minimum =
        then.ty.num().is_some() && is_same(then, lesser) && is_same(otherwise, greater);
    (is_signed && is_minimum).then_some([left, right])
}

/// A value that a generic class or an option holds, as its own type.
fn unboxed(value: Printed, ty: &Ty) -> Printed {
    primitive(ty).map_or(value.clone(), |primitive| value.then(format!(".{primitive}Value()")))
}
