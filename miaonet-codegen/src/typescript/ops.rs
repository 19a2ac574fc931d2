//! The plan's operations, as calls to the runtime or as what JavaScript has for them.

use super::expr::call;
use super::function::Printer;
use super::naming::is_bigint;
use crate::plan::{Expr, ExprKind, Kind, Op, Primitive, Pure, Side, Ty};
use crate::print::curly::{Curly, Printed};
use crate::print::{pascal, quoted};
use miaonet_schema::layout::{Address, Endian, IntType};

/// The longest array of numbers that is read as one literal, which makes it packed and of just that size.
const MOST_LISTED: usize = 16;

/// An object or an array as what opens it, its parts and what closes it.
pub fn parts(printer: &mut Printer, expr: &Expr) -> Option<(String, Vec<String>, &'static str)> {
    let naming = printer.naming;
    let parts = match &expr.kind {
        ExprKind::New(parts) => parts,
        ExprKind::Io(Op::Numbers(number), args) if printer.function.side == Side::Read => {
            let ExprKind::Int(count) = &args[1].kind else { return None };
            let count = usize::try_from(count).ok().filter(|count| *count <= MOST_LISTED)?;
            let (at, is_in_a_loop) = (printer.expr(&args[0]), !printer.function.indexes.is_empty());
            let offset = |index: usize| {
                if index == 0 {
                    at.clone()
                } else {
                    at.infix("+", &Printed::atom((index * number.bits as usize / 8).to_string()))
                }
            };
            return Some((
                "[".into(),
                (0..count).map(|index| load(*number, &offset(index), is_in_a_loop).text).collect(),
                "]",
            ));
        }
        _ => return None,
    };
    let mut values = || parts.iter().map(|part| printer.expr(part).text).collect::<Vec<_>>();
    let named = |values: Vec<String>| {
        naming
            .members(&expr.ty)
            .into_iter()
            .zip(values)
            .map(|(name, value)| if name == value { name } else { format!("{name}: {value}") })
    };
    Some(match (&expr.ty, naming.kind(&expr.ty)) {
        (ty, _) if ty.is_bytes() => ("Uint8Array.of(".into(), values(), ")"),
        (Ty::List(_) | Ty::Tuple(_), _) if !expr.ty.is_unit() => ("[".into(), values(), "]"),
        (Ty::Variant(of, index), _) => {
            let kind = format!("kind: {}", quoted(naming.plan[*of].variants()[*index].name));
            ("{ ".into(), [kind].into_iter().chain(named(values())).collect(), " }")
        }
        (_, Some(Kind::Record(_))) => ("{ ".into(), named(values()).collect(), " }"),
        _ => return None,
    })
}

/// The end of the name of a `DataView`'s method, and of its arguments.
fn view_method(number: Primitive) -> (String, &'static str) {
    let kind = match (number.is_float, number.bits, number.is_signed) {
        (true, ..) => "Float",
        (_, 64, true) => "BigInt",
        (_, 64, false) => "BigUint",
        (.., true) => "Int",
        _ => "Uint",
    };
    (
        format!("{kind}{}", number.bits),
        if number.endian == Endian::Little && number.bits > 8 { ", true" } else { "" },
    )
}

/// A `DataView` is the fastest once it is there, but making one costs more than a small message.
fn load(number: Primitive, at: &Printed, prefers_view: bool) -> Printed {
    let (small, (method, order)) =
        (|number: Primitive| call(&format!("r.{}", number.name()), &[at]), view_method(number));
    let constant = |value: &str| Printed::atom(value);
    match (number.bits, number.is_signed) {
        _ if number.bits == 64 || prefers_view => {
            Printed::atom(format!("r.view().get{method}({}{order})", at.text))
        }
        (16, true) => small(Primitive { is_signed: false, ..number })
            .infix("<<", &constant("16"))
            .infix(">>", &constant("16")),
        (32, false) => small(Primitive { is_signed: true, ..number }).infix(">>>", &constant("0")),
        _ => small(number),
    }
}

fn is_outside(value: &Printed, IntType { bits, signed }: IntType) -> Printed {
    let number = |value: u64| Printed::atom(value.to_string());
    let wrapped = match (bits, signed) {
        (33.., _) => call(
            if signed { "BigInt.asIntN" } else { "BigInt.asUintN" },
            &[&number(bits.into()), value],
        ),
        (32, _) => value.infix(if signed { "|" } else { ">>>" }, &number(0)),
        (_, true) => {
            value.infix("<<", &number((32 - bits).into())).infix(">>", &number((32 - bits).into()))
        }
        _ => value.infix("&", &Printed::atom(format!("{:#x}", (1u32 << bits) - 1))),
    };
    wrapped.infix("!==", value)
}

/// The function that reads or writes a list of `number`s.
fn list_helper(printer: &mut Printer, number: Primitive) -> String {
    let (size, (method, order)) = (number.bits / 8, view_method(number));
    let ty = if number.bits == 64 && !number.is_float { "bigint" } else { "number" };
    let name = format!(
        "${}{}",
        if printer.io == "r" { "read" } else { "write" },
        pascal(&Op::Numbers(number).name())
    );
    let text = if printer.io == "r" {
        let item = load(number, &Printed::atom(format!("at + {size} * i")), number.is_float).text;
        format!(
            "function {name}(r: Reader, at: number, count: number): {ty}[] {{\n  const items = new Array<{ty}>(count);\n  \
             for (let i = 0; i < count; i++) items[i] = {item};\n  return items;\n}}"
        )
    } else {
        let check = match number.is_float {
            true => String::new(),
            false => format!(
                "\n    if ({}) throw w.fail(`${{name}}[${{i}}]`, at, \"the value is not one of its type\");",
                is_outside(
                    &Printed::atom("item"),
                    IntType { bits: number.bits, signed: number.is_signed }
                )
                .text
            ),
        };
        format!(
            "function {name}(w: Writer, items: {ty}[], {}name: string): void {{\n  let at = w.take({size} * items.length);\n  const {{ view }} = w;\n  \
             for (let i = 0; i < items.length; i++, at += {size}) {{\n    const item = items[i]!;{check}\n    view.set{method}(at, item{order});\n  }}\n}}",
            if number.is_float { "_" } else { "" }
        )
    };
    printer.shared.helpers.insert(name.clone(), text);
    name
}

pub fn io(printer: &mut Printer, op: Op, args: &[Expr]) -> Printed {
    let io = printer.io;
    match (op, args) {
        (Op::Position, _) => Printed::atom(format!("{io}.at")),
        (Op::Bit | Op::Left, _) => Printed::atom(format!("{io}.{}", op.name())),
        (Op::Number(number), [at]) => load(number, &printer.expr(at), false),
        (Op::Number(number), [at, value]) => {
            // A view keeps the low bits by itself.
            let value = match &value.kind {
                ExprKind::Wrap(inner) if is_bigint(&inner.ty) == is_bigint(&value.ty) => inner,
                _ => value,
            };
            let (method, order) = view_method(number);
            Printed::atom(format!(
                "w.view.set{method}({}, {}{order})",
                printer.expr(at).text,
                printer.expr(value).text
            ))
        }
        (Op::Numbers(number), _) => Printed::atom(format!(
            "{}({io}, {})",
            list_helper(printer, number),
            printer.arguments(args)
        )),
        (Op::Bytes, [bytes]) => call("w.writeBytes", &[&printer.expr(bytes)]),
        _ => Printed::atom(format!("{io}.{}({})", op.name(), printer.arguments(args))),
    }
}

pub fn pure(printer: &mut Printer, op: Pure, args: &[Expr], ty: &Ty) -> Printed {
    let (naming, undefined) = (printer.naming, Printed::atom("undefined"));
    let values: Vec<_> = args.iter().map(|arg| printer.expr(arg)).collect();
    let (first, of) =
        (values.first().unwrap_or(&undefined), args.first().map_or(ty, |arg| &arg.ty));
    let is_nested = |ty: &Ty| matches!(ty, Ty::Option(inner) if matches!(**inner, Ty::Option(_)));
    let has_object_keys = matches!(of, Ty::Set(key) | Ty::Map(key, _) if !naming.is_primitive(key));
    match op {
        Pure::None => undefined,
        Pure::Some if is_nested(ty) => Printed::atom(format!("{{ some: {} }}", first.text)),
        Pure::Some => first.clone(),
        Pure::IsSome => first.infix("!==", &undefined),
        Pure::Unwrap => first.then(if is_nested(of) { "!.some" } else { "!" }),
        Pure::Len => first.then(if let Ty::List(_) = of { ".length" } else { ".size" }),
        Pure::Item => first.then(format!(
            "[{}]{}",
            values[1].text,
            if matches!(ty, Ty::Option(_)) { "" } else { "!" }
        )),
        Pure::Lookup => {
            let found = first.then(format!(".get({})", values[1].text));
            if is_nested(ty) {
                first
                    .then(format!(".has({})", values[1].text))
                    .select(&Printed::atom(format!("{{ some: {} }}", found.text)), &undefined)
            } else {
                found
            }
        }
        Pure::Insert => {
            let added = first.then(format!(
                ".{}({}).size",
                if args.len() == 2 { "add" } else { "set" },
                printer.arguments(&args[1..])
            ));
            let has_grown = first.then(".size").infix("<", &added);
            if has_object_keys {
                call("isNewKey", &[first, &values[1]]).infix("&&", &has_grown)
            } else {
                has_grown
            }
        }
        Pure::HasRepeats if has_object_keys => call("hasRepeats", &[first]),
        Pure::HasRepeats => Printed::atom("false"),
        Pure::Builder => match ty {
            Ty::Builder { is_sized: false, .. } => Printed::atom("[]"),
            Ty::Builder { item, .. } if **item == Ty::BYTE => call("new Uint8Array", &[first]),
            _ => call("new Array", &[first]),
        },
        Pure::Build if ty.is_bytes() && matches!(of, Ty::Builder { is_sized: false, .. }) => {
            call("Uint8Array.from", &[first])
        }
        Pure::Build => first.clone(),
        Pure::Same if matches!(of, Ty::Float(_)) => call("Object.is", &[first, &values[1]]),
        Pure::Same if naming.is_primitive(of) => first.infix("===", &values[1]),
        Pure::Same => call("identity", &[first]).infix("===", &call("identity", &[&values[1]])),
        Pure::IsInvalid => is_invalid(printer, first, of),
        Pure::FromId | Pure::IdOf => {
            let enumeration = if let Ty::Option(inner) = ty { inner } else { of };
            let Ty::Named(id) = enumeration else { unreachable!("only an enum has IDs") };
            let table = if op == Pure::IdOf {
                format!("{}.ids", naming.types[id.0])
            } else {
                naming.by_id[id.0].clone()
            };
            match (op, is_bigint(of)) {
                (Pure::IdOf, _) => {
                    Printed::atom(format!("({table}[{}] as {})", first.text, naming.ty(ty)))
                }
                (_, true) => Printed::atom(format!("{table}[`${{{}}}`]", first.text)),
                _ => Printed::atom(format!("{table}[{}]", first.text)),
            }
        }
        Pure::Utf8Len => call("utf8Length", &[first]),
        Pure::Utf16Len => first.then(".length"),
        Pure::HasZero => first.then(".includes(\"\\0\")"),
        Pure::FloatBits => call(if is_bigint(ty) { "bitsOf64" } else { "bitsOf32" }, &[first]),
        Pure::FloatOf => call(if is_bigint(of) { "floatOf64" } else { "floatOf32" }, &[first]),
        Pure::Round => call("roundEven", &[first]),
        Pure::AddressOf(Address::Ipv4) => first.then(".join(\".\")"),
        Pure::AddressOf(Address::Ipv6) => call("ipv6Text", &[first]),
        Pure::AddressOf(Address::SocketV4) => Printed::atom(format!(
            "{{ address: {}, port: {} }}",
            first.then(".join(\".\")").text,
            values[1].text
        )),
        Pure::AddressOf(_) => call("uuidText", &[first]),
        Pure::Octets(address) => octets(first, address).then("!"),
        Pure::Port => first.then(".port"),
    }
}

fn octets(value: &Printed, address: Address) -> Printed {
    match address {
        Address::Ipv4 => call("ipv4Octets", &[value]),
        Address::Ipv6 => call("ipv6Octets", &[value]),
        Address::SocketV4 => call("ipv4Octets", &[&value.then(".address")]),
        _ => call("uuidOctets", &[value]),
    }
}

fn is_invalid(printer: &Printer, value: &Printed, ty: &Ty) -> Printed {
    let is_missing = |address| octets(value, address).infix("===", &Printed::atom("undefined"));
    match (ty, printer.naming.kind(ty)) {
        (Ty::Int(int), _) | (_, Some(Kind::Flags { int, .. })) => is_outside(value, *int),
        (Ty::Address(Address::SocketV4), _) => is_missing(Address::SocketV4)
            .infix("||", &is_outside(&value.then(".port"), IntType { bits: 16, signed: false })),
        (Ty::Address(address), _) => is_missing(*address),
        (Ty::Named(id), Some(Kind::Enum { id: num, .. })) => {
            let found =
                Printed::atom(format!("{}.ids[{}]", printer.naming.types[id.0], value.text));
            found
                .prefixed("typeof ")
                .infix("!==", &Printed::atom(quoted(&printer.naming.ty(&Ty::Num(*num)))))
        }
        _ => is_outside(value, IntType { bits: 32, signed: true }),
    }
}
