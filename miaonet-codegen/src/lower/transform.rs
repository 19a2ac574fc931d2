//! Values whose bytes are transformed on their way to the wire.

use super::body::Body;
use super::build::{literal, small, truth};
use super::cursor::io;
use super::formula::length;
use super::hooks::Request;
use super::shape::Told;
use crate::plan::{Binary, Expr, Num, Op, Purpose, Transform, Ty};
use miaonet_schema::Role;
use miaonet_schema::layout::{Shape, TransformKind};

/// Its kind, the index of its expression, and the zeros that it restores.
type Via = (TransformKind, usize, usize);

impl<'t> Body<'_, 't> {
    pub fn max_memory(&self) -> Expr {
        literal(self.scope.of.max_memory.min(1 << 52), Num::I53)
    }

    pub fn transformed(
        &mut self,
        via: Via,
        inner: &'t Shape,
        value: Option<&Expr>,
        told: Told,
    ) -> Expr {
        if !self.is_reading() {
            let (plain, value) =
                self.written_apart("plain", |body| body.shape(inner, value, told.inner()));
            let stored = self.apply(via, &plain);
            self.act(Op::Bytes, vec![stored]);
            return value;
        }
        let (kind, _, zeros) = via;
        let len = self.left();
        let (len, at) = (self.bind_number("length", &len), self.mark("at"));
        let plain =
            self.apply(via, &io(Op::Bytes, Ty::bytes(), vec![at.clone(), len.expr.clone()]));
        let size = if kind == TransformKind::TrimZeros { len.clone() } else { length(&plain) };
        self.try_act(Op::Spend, vec![size.expr, self.max_memory()]);
        self.take_some(&len);
        self.note(Role::Transformed, None, None);
        let inflates =
            !matches!(kind, TransformKind::Cobs | TransformKind::Slip | TransformKind::Xor);
        let outer = self.query(Op::Enter, Ty::Outer, vec![plain, truth(inflates), at]);
        let outer = self.bind("outer", outer);
        let value = self.shape(inner, None, told.inner());
        let value = self.named(value);
        let unread = self.left().with(Binary::Sub, zeros);
        self.fail_if(&unread.is(Binary::Gt, 0), None, "{} bytes are left over", Some(&unread));
        self.act(Op::Leave, vec![outer]);
        value
    }

    /// Transforms `bytes`, in the direction at hand.
    fn apply(&mut self, (kind, by, zeros): Via, bytes: &Expr) -> Expr {
        let name = if self.is_reading() { "plain" } else { "stored" };
        let mut args =
            vec![(if self.is_reading() { "stored" } else { "plain" }.to_owned(), bytes.clone())];
        let limit = self
            .is_reading()
            .then(|| ("limit".to_owned(), io(Op::Allowance, Ty::I32, vec![self.max_memory()])));
        let (transform, extra) = match kind {
            TransformKind::Cobs => (Transform::Cobs, None),
            TransformKind::Slip => (Transform::Slip, None),
            TransformKind::Xor => {
                (Transform::Xor, Some(("key".into(), self.let_value(by, "key", &Ty::bytes()))))
            }
            TransformKind::TrimZeros => {
                (Transform::TrimZeros, Some(("zeros".into(), small(zeros))))
            }
            TransformKind::Deflate => (Transform::Deflate, limit),
            TransformKind::Zlib => (Transform::Zlib, limit),
            TransformKind::Gzip => (Transform::Gzip, limit),
            _ => {
                args.extend(limit);
                let role = if self.is_reading() { "plain bytes" } else { "stored bytes" };
                let formula = self.scope.formulas[&by];
                let mut request = self.formula_request(formula, role, args, Ty::bytes());
                if let miaonet_schema::layout::ValueType::Foreign(path) = formula.expr.ty {
                    request.name = self.sided_name(path);
                }
                request.identity += role;
                request.doc.extend(self.is_reading().then(|| {
                    "It throws the wire error rather than give more than `limit` bytes.".into()
                }));
                return self.call_hook(name, request);
            }
        };
        args.extend(extra);
        if self.shared.target.has_deflate
            || !matches!(transform, Transform::Deflate | Transform::Zlib | Transform::Gzip)
        {
            return self.try_get(
                name,
                Op::Transform(transform),
                Ty::bytes(),
                args.into_iter().map(|arg| arg.1).collect(),
            );
        }
        let doc = match self.is_reading() {
            true => format!(
                "Inflates all of `stored`, which is {transform:?}. It throws the wire error rather than give more than `limit` bytes."
            ),
            false => format!("Compresses `plain` as {transform:?}."),
        };
        let request =
            Request::new(self.sided_name(&format!("{transform:?}")), "", doc, Some(Ty::bytes()));
        self.call_hook(
            name,
            Request { args, purpose: Purpose::Flate(transform, self.side), ..request },
        )
    }
}
