//! The plan's operations on the reader and the writer.

use super::INDENT;

use super::function::Printer;
use super::pure::is_outside;
use crate::plan::{Charset, Expr, ExprKind, Op, Primitive, Side, Transform};
use crate::print::curly::Curly;
use crate::print::{Code, Printed, pascal};
use miaonet_schema::layout::{Endian, IntType};

/// The longest array of numbers that is read as one literal, which makes it packed and of just that size.
const MOST_LISTED: u32 = 16;

/// From this many bytes on, such an array is read through a `DataView`.
const WORTH_A_VIEW: u32 = 32;

/// Rare operations are free functions of the runtime, not methods, so that a module can leave them out.
pub fn print(printer: &mut Printer, op: Op, args: &[Expr]) -> Printed {
    let (io, name) = (Printed::atom(printer.io), op.name());
    let buffer = io.then(".buffer");
    let values: Vec<_> = args.iter().map(|arg| printer.expr(arg)).collect();
    let values: Vec<_> = values.iter().collect();
    match (op, &values[..]) {
        (Op::Position, _) => io.then(".at"),
        (Op::Bit | Op::Left, _) => io.then(format!(".{name}")),
        (Op::Number(number), [at]) => load(number, at, None),
        (Op::Number(number), [at, value]) => match &args[1].kind {
            // A view keeps the low bits by itself.
            ExprKind::Wrap(inner) if inner.ty.is_wide() == args[1].ty.is_wide() => {
                store(number, at, &printer.expr(inner))
            }
            _ => store(number, at, value),
        },
        (Op::Numbers(number), [at, _]) if let Some(count) = short_count(&args[1]) => {
            Printed::call(&array_helper(printer, number, count), &[&io, at])
        }
        (Op::Numbers(number), rest) => {
            Printed::call(&list_helper(printer, number), &[&[&io], rest].concat())
        }
        (Op::Bytes, [bytes]) => Printed::call("w.writeBytes", &[bytes]),
        (Op::InternetSum | Op::AddSum | Op::XorSum, range) => {
            printer.shared.call(&name, &[&[&buffer], range].concat())
        }
        (Op::Crc(_), [crc, range @ ..]) => {
            Printed::call(&crc.then(format!(".{name}")).text, &[&[&buffer], range].concat())
        }
        (Op::Transform(Transform::Xor), [bytes, key, _]) => {
            printer.shared.call("xorWith", &[bytes, key])
        }
        (Op::Transform(_) | Op::Text(_), rest) if op != Op::Text(Charset::Utf8) => {
            let verb = if printer.function.side == Side::Read { "decode" } else { "encode" };
            printer.shared.call(&format!("{verb}{}", pascal(&name)), &[&[&io], rest].concat())
        }
        (_, all) => Printed::call(&format!("{}.{name}", io.text), all),
    }
}

/// What follows `get` or `set` in a `DataView`'s method, and any argument for the byte order.
fn view_method(number: Primitive) -> (String, &'static str) {
    let kind = match (number.is_float, number.bits, number.is_signed) {
        (true, ..) => "Float",
        (_, 64, true) => "BigInt",
        (_, 64, false) => "BigUint",
        (.., true) => "Int",
        _ => "Uint",
    };
    let is_little = number.endian == Endian::Little && number.bits > 8;
    (format!("{kind}{}", number.bits), if is_little { ", true" } else { "" })
}

/// A `DataView` is the fastest once it is there, but making one costs more than a small message.
fn load(number: Primitive, at: &Printed, view: Option<&str>) -> Printed {
    let (method, order) = view_method(number);
    if let Some(view) = view {
        Printed::atom(format!("{view}.get{method}({}{order})", at.text))
    } else if number.bits == 64 {
        Printed::atom(format!("r.eightBytes({}).get{method}(0{order})", at.text))
    } else {
        Printed::call(&format!("r.{}", number.name()), &[at])
    }
}

fn store(number: Primitive, at: &Printed, value: &Printed) -> Printed {
    let (method, order) = view_method(number);
    Printed::atom(format!("w.view.set{method}({}, {}{order})", at.text, value.text))
}

fn short_count(count: &Expr) -> Option<u32> {
    u32::try_from(count.as_i32()?).ok().filter(|count| (1..=MOST_LISTED).contains(count))
}

fn item_type(number: Primitive) -> &'static str {
    if number.bits == 64 && !number.is_float { "bigint" } else { "number" }
}

/// The name of the function that reads just `count` `number`s.
fn array_helper(printer: &mut Printer, number: Primitive, count: u32) -> String {
    let (size, ty) = (number.bits / 8, item_type(number));
    let name = format!("$read{}x{count}", pascal(&number.name()));
    let view = (size * count >= WORTH_A_VIEW).then_some("view");
    let offsets = (0..count).map(|index| match index {
        0 => Printed::atom("at"),
        _ => Printed::atom(format!("at + {}", size * index)),
    });
    let items: Vec<_> = offsets.map(|at| load(number, &at, view).text).collect();
    let mut code = Code::new(INDENT);
    code.open(format!("function {name}(r: Reader, at: number): {ty}[] {{"));
    if view.is_some() {
        code.line("const view = r.view();");
    }
    code.list("return [", &items, "];");
    code.close("}");
    printer.shared.helpers.insert(name.clone(), code.finish());
    name
}

/// The name of the function that reads or writes a list of `number`s.
///
/// Each kind has its own, so that the engine sees one kind of array in each.
fn list_helper(printer: &mut Printer, number: Primitive) -> String {
    let (size, is_read) = (number.bits / 8, printer.function.side == Side::Read);
    let ty = item_type(number);
    let verb = if is_read { "read" } else { "write" };
    let name = format!("${verb}{}", pascal(&Op::Numbers(number).name()));
    let mut code = Code::new(INDENT);
    if is_read {
        let view = (number.is_float || number.bits == 64).then_some("view");
        let item = load(number, &Printed::atom(format!("at + {size} * i")), view);
        code.open(format!("function {name}(r: Reader, at: number, count: number): {ty}[] {{"));
        if view.is_some() {
            code.line("const view = r.view();");
        }
        code.line(format!("const items = new Array<{ty}>(count);"));
        code.line(format!("for (let i = 0; i < count; i++) items[i] = {};", item.text));
        code.line("return items;");
    } else {
        let (item, (method, order)) = (Printed::atom("item"), view_method(number));
        let path = if number.is_float { "_name" } else { "name" };
        code.open(format!("function {name}(w: Writer, items: {ty}[], {path}: string): void {{"));
        code.line(format!("let at = w.take({size} * items.length);\nconst {{ view }} = w;"));
        code.open(format!("for (let i = 0; i < items.length; i++, at += {size}) {{"));
        code.line("const item = items[i]!;");
        if !number.is_float {
            let int = IntType { bits: number.bits, signed: number.is_signed };
            let failure = r#"w.fail(`${name}[${i}]`, at, "{} does not fit its integer", item)"#;
            code.line(format!("if ({}) throw {failure};", is_outside(&item, int).text));
        }
        code.line(format!("view.set{method}(at, item{order});"));
        code.close("}");
    }
    code.close("}");
    printer.shared.helpers.insert(name.clone(), code.finish());
    name
}
