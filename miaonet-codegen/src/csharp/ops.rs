//! How C# spells each operation on values, and each method of the reader and the writer.

use super::function::Printer;
use crate::plan::*;
use crate::print::curly::Curly;
use crate::print::{Printed, pascal};
use miaonet_schema::layout::{Address, Endian};

impl Printer<'_> {
    pub fn io(&mut self, op: Op, args: &[Expr], ty: &Ty) -> Printed {
        let (io, name) = (self.io, method_name(op));
        Printed::atom(match op {
            Op::Position => format!("{io}.Offset"),
            Op::Bit | Op::Left | Op::IsInflated => format!("{io}.{name}"),
            Op::Number(Primitive { bits, .. }) => {
                let place = self.place(&args[0], (bits / 8).cast_signed());
                let value = args.get(1).map(|value| format!(", {}", self.assigned(value).text));
                format!("Wire.{name}({place}{})", value.unwrap_or_default())
            }
            Op::Numbers(Primitive { bits, endian, .. }) => {
                let mut first = self.typed(&args[0]).text;
                if let Ty::List(item) = ty {
                    let count = self.typed(&args[1]).text;
                    first = format!("{first}, {}", self.new_array(item, &count));
                }
                format!("{io}.Numbers({first}, {}, isBig: {})", bits / 8, endian == Endian::Big)
            }
            // A transform makes a copy of its own.
            Op::Transform(_) if let ExprKind::Io(Op::Bytes, range) = &args[0].kind => {
                format!(
                    "{io}.{name}({io}.Run({}), {})",
                    self.arguments(range),
                    self.arguments(&args[1..])
                )
            }
            Op::Trim | Op::InternetSum | Op::AddSum | Op::XorSum | Op::Crc(_) | Op::Covered => {
                format!("Wire.{name}({io}.Buffer, {})", self.arguments(args))
            }
            _ => {
                let args = args.iter().map(|arg| match (&arg.kind, flag_name(op)) {
                    (ExprKind::Bool(value), Some(flag)) => format!("{flag}: {value}"),
                    _ => self.assigned(arg).text,
                });
                format!("{io}.{name}({})", args.collect::<Vec<_>>().join(", "))
            }
        })
    }

    pub fn pure(&mut self, pure: Pure, args: &[Expr], ty: &Ty) -> Printed {
        let Some((first, rest)) = args.split_first() else {
            return match pure {
                Pure::None => self.cast(&Printed::atom("null"), ty),
                _ => Printed::atom(format!("new {}()", self.ty(ty))),
            };
        };
        let (value, of) = (self.typed(first), &first.ty);
        let wire = |name: &str| Printed::atom(format!("Wire.{name}({})", value.text));
        match pure {
            Pure::None => unreachable!("it takes nothing"),
            Pure::Some if of.is_option() => {
                self.cast(&Printed::atom(format!("new Some<{}>({})", self.ty(of), value.text)), ty)
            }
            Pure::Some => self.cast(&value, ty),
            Pure::IsSome => value.infix("is", &Printed::atom("not null")),
            Pure::Unwrap if ty.is_option() => value.then(".GetValueOrDefault().Value"),
            Pure::Unwrap if self.naming.is_value_type(ty) => value.then(".GetValueOrDefault()"),
            Pure::Unwrap => self.not_null(first),
            Pure::Len if matches!(of, Ty::List(_)) => value.then(".Length"),
            Pure::Len => value.then(".Count"),
            Pure::Item => value.then(format!("[{}]", self.arguments(rest))),
            Pure::Lookup => self.lookup(&value, &rest[0], ty),
            Pure::Insert => {
                let method = if matches!(of, Ty::Set(_)) { "Add" } else { "TryAdd" };
                value.then(format!(".{method}({})", self.arguments(rest)))
            }
            Pure::HasRepeats => value.then(".HasRepeats()"),
            Pure::Builder => match ty {
                Ty::Builder { item, is_sized: true } => {
                    Printed::atom(self.new_array(item, &value.text))
                }
                _ => Printed::atom(format!("new {}()", self.ty(ty))),
            },
            Pure::Build if matches!(of, Ty::Builder { is_sized: true, .. }) => value,
            Pure::Build => value.then(".ToArray()"),
            Pure::Same => {
                let other = self.typed(&rest[0]);
                match of {
                    _ if self.naming.has_plain_equality(of) => value.infix("==", &other),
                    Ty::Variant(id, _) => {
                        let union = self.ty(&Ty::Named(*id));
                        Printed::atom(format!("Wire.Same<{union}>({}, {})", value.text, other.text))
                    }
                    _ => Printed::atom(format!("Wire.Same({}, {})", value.text, other.text)),
                }
            }
            Pure::IsInvalid => self.is_invalid(&value, of),
            Pure::FromId => {
                Printed::call(&self.shared.lookup(self.naming, ty.declared()), &[&value])
            }
            Pure::IdOf => match (of, ty) {
                (Ty::Named(id), Ty::Num(Num::Big)) => {
                    let (ids, index) =
                        (self.shared.wide_ids(self.naming, *id), self.cast(&value, &Ty::I32));
                    Printed::atom(format!("{ids}[{}]", index.text))
                }
                _ => self.cast(&value, ty),
            },
            Pure::Utf8Len => wire("Utf8Length"),
            Pure::Utf16Len => value.then(".Length"),
            Pure::HasZero => value.then(".Contains('\\0')"),
            Pure::FloatBits => wire("BitsOf"),
            Pure::FloatOf => wire("FloatOf"),
            Pure::Round => {
                Printed::atom(format!("{}.Round({})", self.scope.library("Math"), value.text))
            }
            Pure::AddressOf(Address::Uuid) => wire("Uuid"),
            Pure::AddressOf(Address::SocketV4) => {
                let (address, port) = (wire("Ip").text, self.arguments(rest));
                Printed::atom(format!("new {}({address}, {port})", self.ty(ty)))
            }
            Pure::AddressOf(_) => wire("Ip"),
            Pure::Octets(Address::Uuid) => wire("Octets"),
            Pure::Octets(Address::SocketV4) => value.then(".Address.GetAddressBytes()"),
            Pure::Octets(_) => value.then(".GetAddressBytes()"),
            Pure::Port => value.then(".Port"),
        }
    }

    fn lookup(&mut self, map: &Printed, key: &Expr, ty: &Ty) -> Printed {
        let Ty::Option(inner) = ty else { unreachable!("it gives an option") };
        let key = self.assigned(key).text;
        let mut found = map.then(format!("[{key}]"));
        if inner.is_option() {
            found = Printed::atom(format!("new Some<{}>({})", self.ty(inner), found.text));
        }
        let none = self.cast(&Printed::atom("null"), ty);
        map.then(format!(".ContainsKey({key})")).select(&found, &none)
    }
}

/// The name of its one parameter that is a `bool`, since a bare `true` tells a reader nothing.
fn flag_name(op: Op) -> Option<&'static str> {
    match op {
        Op::Bits | Op::Unaligned | Op::Varint(_) | Op::FillBits | Op::FillUnaligned => {
            Some("isBig")
        }
        Op::Confine => Some("bounds"),
        Op::Enter => Some("isInflated"),
        _ => None,
    }
}

/// The runtime's name for it, such as `TakeRun` or `U16Le`.
fn method_name(op: Op) -> String {
    let name = op.name();
    match op {
        Op::Number(_) | Op::Text(Charset::Utf16(_)) => {
            pascal(&name.replace("le", "_le").replace("be", "_be"))
        }
        _ => pascal(&name),
    }
}
