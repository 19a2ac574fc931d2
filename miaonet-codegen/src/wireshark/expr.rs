//! Expressions.
//!
//! Bytes, text and addresses are strings, `None` is nil, and all that has parts is a table. An option
//! of an option wraps what it holds in a table, to tell `Some(None)` from `None`.

use super::function::Body;
use super::syntax::{float, quoted, quoted_bytes, table};
use crate::plan::*;
use crate::print::{Binds, Printed, snake};
use miaonet_schema::layout::Address;

/// A literal needs parentheses before a member or a method.
fn literal(text: impl Into<String>) -> Printed {
    Printed::new(text, Binds::Prefix)
}

fn infix(left: &Printed, operator: &str, right: &Printed) -> Printed {
    let (binds, right_least) = match operator {
        "or" => (Binds::Or, Binds::Or),
        "and" => (Binds::And, Binds::And),
        "+" | "-" => (Binds::Sum, Binds::Product),
        "*" | "/" | "%" => (Binds::Product, Binds::Prefix),
        _ => {
            let text = format!("{} {operator} {}", left.at(Binds::Sum), right.at(Binds::Sum));
            return Printed::new(text, Binds::Comparison);
        }
    };
    Printed::new(format!("{} {operator} {}", left.at(binds), right.at(right_least)), binds)
}

/// `value` with `step` added, which for a constant is done here.
pub fn plus(value: &Printed, step: i64) -> Printed {
    match value.text.parse::<i64>() {
        Ok(constant) => literal((constant + step).to_string()),
        Err(_) => infix(value, if step < 0 { "-" } else { "+" }, &literal(step.abs().to_string())),
    }
}

impl Body<'_> {
    pub fn expr(&self, expr: &Expr) -> Printed {
        let ty = &expr.ty;
        match &expr.kind {
            ExprKind::Local(id) => Printed::atom(self.local(*id)),
            ExprKind::Bool(value) => literal(value.to_string()),
            ExprKind::Int(value) if ty.is_wide() => {
                Printed::atom(format!("wide.constants[\"{value}\"]"))
            }
            ExprKind::Int(value) => literal(value.to_string()),
            ExprKind::Float(value) => literal(float(*value)),
            ExprKind::Text(text) => literal(quoted(text)),
            ExprKind::Bytes(bytes) => literal(quoted_bytes(bytes)),
            ExprKind::Crc(index) => Printed::atom(format!("crcs[{}]", index + 1)),
            ExprKind::New(parts) => self.construct(ty, parts),
            ExprKind::Constant(index) => {
                let of = &self.plan[ty.declared()];
                let (variant, num) = (&of.variants()[*index], of.id_num());
                let id = variant.id().expect("each variant of an enum has one ID");
                let id = self.expr(&Expr { ty: Ty::Num(num), kind: ExprKind::Int(id.into()) });
                literal(format!("{{ variant = {}, id = {} }}", quoted(variant.name), id.text))
            }
            ExprKind::Member(of, index) => {
                let member = self.expr(of).then(match self.key(&of.ty, *index) {
                    Some(key) => format!(".{key}"),
                    None => format!("[{}]", index + 1),
                });
                if self.plan.is_foreign(&of.ty) { from_user(member, ty) } else { member }
            }
            ExprKind::Not(of) => match of.tested_option() {
                Some(option) => infix(&self.expr(option), "==", &literal("nil")),
                None => {
                    Printed::new(format!("not {}", self.expr(of).at(Binds::Prefix)), Binds::Prefix)
                }
            },
            ExprKind::Binary(op, left, right) => self.binary(*op, left, right),
            ExprKind::Select(parts) => {
                let [condition, then, otherwise] = parts.each_ref().map(|part| self.expr(part));
                let select =
                    |then, otherwise| infix(&infix(&condition, "and", then), "or", otherwise);
                if matches!(ty, Ty::Bool | Ty::Option(_)) {
                    // `and` would pass over a false or a nil.
                    let [then, otherwise] = [then, otherwise].map(|it| literal(table(&[it.text])));
                    select(&then, &otherwise).then("[1]")
                } else {
                    select(&then, &otherwise)
                }
            }
            ExprKind::Convert(of) => convert(self.expr(of), &of.ty, ty),
            ExprKind::Wrap(of) => match ty.num() {
                Some(Num::I32) => Printed::call("numbers.wrap32", &[&self.expr(of)]),
                Some(Num::I53) => infix(&self.expr(of), "%", &literal("0x100000000")),
                num => self.expr(of).then(format!(":wrap(64, {})", num == Some(Num::I64))),
            },
            ExprKind::Pure(op, args) => self.pure(*op, args, ty),
            ExprKind::Io(op, args) => self.io(*op, args),
            ExprKind::Call(id, args) => {
                let function = super::function::name(&self.plan[*id]);
                Printed::atom(format!("{function}({})", self.after(["r".into()], args)))
            }
            ExprKind::Hook(id, args) => self.hook(&self.plan[*id], args, ty),
        }
    }

    /// `first` and then `args`, between commas.
    pub fn after(&self, first: impl IntoIterator<Item = String>, args: &[Expr]) -> String {
        let args = args.iter().map(|arg| self.expr(arg).text);
        first.into_iter().chain(args).collect::<Vec<_>>().join(", ")
    }

    /// The key of a member, unless it goes by its position.
    fn key(&self, of: &Ty, index: usize) -> Option<&str> {
        if self.plan.is_flags(of) {
            Some("bits")
        } else {
            self.members.of(of).get(index).map(String::as_str)
        }
    }

    /// The entries of the table that is a `ty` of `parts`.
    pub fn entries(&self, ty: &Ty, parts: &[Expr]) -> Vec<String> {
        let values = parts.iter().map(|part| self.expr(part).text);
        let first = match *ty {
            Ty::Variant(id, index) => {
                Some(format!("variant = {}", quoted(self.plan[id].variants()[index].name)))
            }
            Ty::List(_) => Some(format!("n = {}", parts.len())),
            _ => None,
        };
        let entries = values.enumerate().map(|(index, value)| match self.key(ty, index) {
            Some(key) => format!("{key} = {value}"),
            None => value,
        });
        first.into_iter().chain(entries).collect()
    }

    fn construct(&self, ty: &Ty, parts: &[Expr]) -> Printed {
        match ty {
            Ty::Set(_) | Ty::Map(..) => Printed::atom("values.keyed()"),
            _ if ty.is_bytes() => {
                let list = table(&self.entries(&Ty::Tuple(Vec::new()), parts));
                Printed::atom(format!("values.bytes({list}, {})", parts.len()))
            }
            _ => literal(table(&self.entries(ty, parts))),
        }
    }

    fn binary(&self, op: Binary, left: &Expr, right: &Expr) -> Printed {
        let (a, b) = (&self.expr(left), &self.expr(right));
        let (is_wide, is_float) = (left.ty.is_wide(), matches!(left.ty, Ty::Float(_)));
        let named = |library: &str, name: &str| match is_wide {
            true => a.then(format!(":{name}({})", b.text)),
            false => Printed::call(&format!("{library}.{name}"), &[a, b]),
        };
        let is_positive = |factor: &Printed| factor.text.parse::<u64>().is_ok_and(|it| it > 0);
        let result = match op {
            Binary::Add => infix(a, "+", b),
            Binary::Sub => infix(a, "-", b),
            Binary::Mul if is_wide || is_float || is_positive(a) || is_positive(b) => {
                infix(a, "*", b)
            }
            // In Lua 5.2, 0 times a negative number would be -0.
            Binary::Mul => infix(&infix(a, "*", b), "+", &literal("0")),
            Binary::Div if is_float => infix(a, "/", b),
            Binary::Div => named("numbers", "div"),
            Binary::Rem if is_float => Printed::call("math.fmod", &[a, b]),
            Binary::Rem => named("numbers", "rem"),
            Binary::Shl if left.ty.num() == Some(Num::I64) => {
                named("bit", "lshift").then(":wrap(64, true)")
            }
            Binary::Shl => named("bit", "lshift"),
            Binary::Shr => named("bit", "arshift"),
            Binary::BitAnd => named("bit", "band"),
            Binary::BitOr => named("bit", "bor"),
            Binary::BitXor => named("bit", "bxor"),
            Binary::And => return infix(a, "and", b),
            Binary::Or => return infix(a, "or", b),
            Binary::Eq => return infix(a, "==", b),
            Binary::Ne => return infix(a, "~=", b),
            Binary::Lt => return infix(a, "<", b),
            Binary::Le => return infix(a, "<=", b),
            Binary::Gt => return infix(a, ">", b),
            Binary::Ge => return infix(a, ">=", b),
        };
        if left.ty == Ty::Float(32) { Printed::call("numbers.f32", &[&result]) } else { result }
    }

    fn pure(&self, op: Pure, args: &[Expr], ty: &Ty) -> Printed {
        let arg = |index: usize| self.expr(&args[index]);
        let plain = |function: &str| Printed::atom(format!("{function}({})", self.after([], args)));
        let is_string = args.first().is_some_and(|first| first.ty.is_bytes());
        match op {
            Pure::None => literal("nil"),
            Pure::Some if ty.is_nested_option() => literal(table(&[arg(0).text])),
            Pure::Unwrap if args[0].ty.is_nested_option() => arg(0).then("[1]"),
            Pure::Some | Pure::Unwrap => arg(0),
            Pure::IsSome => infix(&arg(0), "~=", &literal("nil")),
            Pure::Len if !is_string => plain("values.len"),
            Pure::Len | Pure::Utf8Len => literal(format!("#{}", arg(0).at(Binds::Atom))),
            Pure::Item if is_string => arg(0).then(format!(":byte({})", plus(&arg(1), 1).text)),
            Pure::Item => arg(0).then(format!("[{}]", plus(&arg(1), 1).text)),
            Pure::Lookup if ty.is_nested_option() => plain("values.find"),
            Pure::Lookup => infix(&plain("values.find"), "or", &literal("{}")).then("[1]"),
            Pure::Insert => plain(if args.len() == 2 { "values.add" } else { "values.put" }),
            Pure::HasRepeats | Pure::IsInvalid => literal("false"),
            Pure::Builder => literal("{ n = 0 }"),
            Pure::Build if ty.is_bytes() => {
                Printed::call("values.bytes", &[&arg(0), &arg(0).then(".n")])
            }
            Pure::Build => arg(0),
            Pure::Same => plain("values.same"),
            Pure::FromId => {
                let names = Printed::atom(format!("names.{}", self.plan[ty.declared()].name));
                Printed::call("values.variant", &[&names, &arg(0)])
            }
            Pure::IdOf => arg(0).then(".id"),
            Pure::Utf16Len => plain("text.utf16_len"),
            Pure::HasZero => infix(&arg(0).then(":find(\"\\0\", 1, true)"), "~=", &literal("nil")),
            Pure::FloatOf if *ty == Ty::Float(32) => plain("numbers.f32_of"),
            Pure::FloatOf => Printed::call("numbers.f64_of", &[&arg(0).then(":halves()")]),
            Pure::Round => plain("numbers.round"),
            Pure::AddressOf(Address::SocketV4) => {
                literal(format!("{{ address = {}, port = {} }}", arg(0).text, arg(1).text))
            }
            Pure::Octets(Address::SocketV4) => arg(0).then(".address"),
            Pure::AddressOf(_) | Pure::Octets(_) => arg(0),
            Pure::Port => arg(0).then(".port"),
            Pure::FloatBits => unreachable!("only writing takes a float's bits"),
        }
    }

    fn io(&self, op: Op, args: &[Expr]) -> Printed {
        // The reader knows the path from its open parts, so it takes no field's name.
        let args = match args {
            [rest @ .., Expr { kind: ExprKind::Text(_), .. }] => rest,
            _ => args,
        };
        let covered = |range| format!("r:covered({})", self.after([], range));
        Printed::atom(match op {
            Op::Position => "r.at".into(),
            Op::Bit => "r.bits_done".into(),
            Op::InternetSum => format!("sums.internet({})", covered(args)),
            Op::AddSum => format!("sums.add({})", covered(args)),
            Op::XorSum => format!("sums.xor({})", covered(args)),
            Op::Crc(num) => {
                let sum = format!("{}({})", self.expr(&args[0]).text, covered(&args[1..]));
                match num {
                    Num::I32 => format!("numbers.wrap32({sum})"),
                    _ => format!("{sum}:wrap(64, true)"),
                }
            }
            _ => format!("r:{}({})", snake(&op.name()), self.after([], args)),
        })
    }

    fn hook(&self, hook: &Hook, args: &[Expr], ty: &Ty) -> Printed {
        if let Some(encoding) = super::encodings::replacing(hook) {
            let name = quoted(encoding.name());
            return Printed::atom(format!("encodings[{name}]({})", self.after([], args)));
        }
        let first = [quoted(&super::hooks::name(hook))];
        let method = match hook.purpose {
            _ if hook.io.is_some() => "codec",
            Purpose::Validate => "optional_hook",
            Purpose::Sum => "sum_hook",
            Purpose::Encoding(..) => "text_hook",
            Purpose::Flate(..) | Purpose::Other => "hook",
        };
        from_user(Printed::atom(format!("r:{method}({})", self.after(first, args))), ty)
    }
}

/// A hook may give a Lua number or a wide integer for any integer type, so this makes it the right one.
fn from_user(value: Printed, ty: &Ty) -> Printed {
    match ty.num() {
        Some(num) if num.is_wide() => Printed::call("wide.of", &[&value]),
        Some(_) => Printed::call("wide.plain", &[&value]),
        None => value,
    }
}

fn convert(value: Printed, from: &Ty, to: &Ty) -> Printed {
    let to_f32 = |value: &Printed| Printed::call("numbers.f32", &[value]);
    match (from, to) {
        (Ty::Float(_), Ty::Float(32)) => to_f32(&value),
        (Ty::Float(_), Ty::Float(_)) => value,
        (Ty::Float(_), _) => convert(Printed::call("numbers.truncate", &[&value]), &Ty::I32, to),
        (_, Ty::Float(32)) if from.is_wide() => to_f32(&value.then(":tofloat(3)")),
        (_, Ty::Float(_)) if from.is_wide() => value.then(":tofloat(4)"),
        (_, Ty::Float(_)) => convert(infix(&value, "+", &literal("0.0")), &Ty::Float(64), to),
        _ => match (from.is_wide(), to.is_wide()) {
            (false, true) => Printed::call("wide.of", &[&value]),
            (true, false) => value.then(":tonumber()"),
            _ => value,
        },
    }
}
