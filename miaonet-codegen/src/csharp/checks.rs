//! The checks that a value is one of its Rust type. C#'s own types have made most of them already.

use super::function::Printer;
use super::naming::Naming;

use crate::plan::*;
use crate::print::Printed;
use miaonet_schema::layout::{Address, IntType};
use num_bigint::BigInt;

impl Naming<'_> {
    /// Whether `condition` is such a check, and can never hold.
    pub fn never_holds(&self, condition: &Expr) -> bool {
        match &condition.kind {
            ExprKind::Pure(Pure::IsInvalid, args) => !self.can_be_invalid(&args[0].ty),
            ExprKind::Pure(Pure::HasRepeats, args) => {
                matches!(&args[0].ty, Ty::Set(key) | Ty::Map(key, _) if !self.can_change(key))
            }
            ExprKind::Binary(Binary::Or, a, b) => self.never_holds(a) && self.never_holds(b),
            ExprKind::Binary(Binary::And, a, b) => self.never_holds(a) || self.never_holds(b),
            _ => false,
        }
    }

    fn can_be_invalid(&self, ty: &Ty) -> bool {
        match *ty {
            Ty::Int(int) => !matches!(int.bits, 8 | 16 | 32 | 64),
            Ty::Address(address) => address != Address::Uuid,
            Ty::Named(id) => match self.plan[id].kind {
                Kind::Flags { int, .. } => int.bits > 64,
                Kind::Enum { .. } => true,
                _ => false,
            },
            _ => false,
        }
    }

    /// Whether a key can be changed while it is in a map.
    fn can_change(&self, key: &Ty) -> bool {
        match key {
            Ty::Tuple(members) => members.iter().any(|member| self.can_change(member)),
            Ty::Option(inner) => self.can_change(inner),
            _ => *key != Ty::Text && !self.is_value_type(key),
        }
    }
}

impl Printer<'_> {
    /// [`Pure::IsInvalid`], for a type that [can be invalid](Naming::can_be_invalid).
    pub fn is_invalid(&mut self, value: &Printed, ty: &Ty) -> Printed {
        let is_not = |test: &str, value: &Printed| {
            Printed::atom(format!("Wire.{test}({})", value.text)).prefixed("!")
        };
        let id = match *ty {
            Ty::Int(int) => return self.is_outside(value, int),
            Ty::Address(Address::Ipv6) => return is_not("IsIpv6", value),
            Ty::Address(Address::SocketV4) => return is_not("IsIpv4", &value.then(".Address")),
            Ty::Address(_) => return is_not("IsIpv4", value),
            Ty::Named(id) => id,
            _ => unreachable!("every {ty:?} is valid"),
        };
        match &self.naming.plan[id].kind {
            Kind::Flags { int, .. } => self.is_outside(&value.then(".Value"), *int),
            Kind::Enum { id: Num::Big, variants } => {
                let test = Printed::atom(format!("< 0 or >= {}", variants.len()));
                self.cast(value, &Ty::I32).infix("is", &test)
            }
            _ => {
                let number = self.cast(value, &Ty::Num(self.naming.plan[id].id_num()));
                let found = format!("{}({})", self.shared.lookup(self.naming, id), number.text);
                Printed::atom(found).infix("is", &Printed::atom("null"))
            }
        }
    }

    fn is_outside(&mut self, value: &Printed, int: IntType) -> Printed {
        let span = BigInt::from(1) << int.bits;
        let least = if int.signed { -(&span >> 1u8) } else { BigInt::ZERO };
        let [least, most] =
            [least.clone(), least + span - 1].map(|it| self.integer(&it, &Ty::Int(int)));
        value.infix("<", &least).infix("||", &value.infix(">", &most))
    }
}
