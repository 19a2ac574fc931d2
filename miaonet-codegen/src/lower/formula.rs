//! The expressions in attributes. Their arithmetic is checked, as Rust's is.

use super::body::Body;
use super::build::{self, float, literal, new, pure, small, truth};
use super::ranged::{Ranged, range_of, signed};
use super::types::{fields, member_fields};
use crate::plan::{self, Binary, Kind, Num, Pure, Ty};
use miaonet_schema::layout::*;

const OVERFLOW: &str = "arithmetic in an attribute overflows or divides by zero";
const BAD_INDEX: &str = "an attribute indexes an item that is not there";

/// Whether `expr`, or one in it, passes `test`.
pub fn mentions(expr: &Expr, test: &dyn Fn(&Expr) -> bool) -> bool {
    test(expr) || operands(expr).into_iter().any(|inner| mentions(inner, test))
}

pub fn operands(expr: &Expr) -> Vec<&Expr> {
    match &expr.kind {
        ExprKind::Member(of, _)
        | ExprKind::Unary(_, of)
        | ExprKind::Cast(of)
        | ExprKind::Query(_, of) => vec![of],
        ExprKind::Binary(_, left, right) | ExprKind::Index(left, right) => vec![left, right],
        ExprKind::Match(of, arms) => [&**of]
            .into_iter()
            .chain(arms.iter().flat_map(|arm| arm.guard.iter().chain([&arm.value])))
            .collect(),
        _ => Vec::new(),
    }
}

/// Whether only Rust can evaluate it.
pub fn is_hook(formula: &Formula) -> bool {
    mentions(&formula.expr, &|expr| match &expr.kind {
        ExprKind::Const(constant) => !matches!(
            constant.value,
            Literal::Int(_) | Literal::Float(_) | Literal::Text(_) | Literal::Bytes(_)
        ),
        kind => matches!(kind, ExprKind::Hook),
    })
}

fn is_integer(ty: &ValueType) -> bool {
    matches!(ty, ValueType::Int(_) | ValueType::Wide)
}

impl Body<'_, '_> {
    /// The value of `formula`, which has the type `ty`. `role` is what a hook for it would give.
    pub fn formula(&mut self, formula: &Formula, role: &str, ty: &Ty) -> plan::Expr {
        if !is_hook(formula) {
            let value = match &formula.expr.kind {
                // The plan's constant bytes are shared, and the user may change a default.
                ExprKind::Const(Constant { value: Literal::Bytes(bytes), .. })
                    if role == "default" =>
                {
                    new(
                        Ty::bytes(),
                        bytes.iter().map(|byte| small(*byte).converted(Ty::BYTE)).collect(),
                    )
                }
                _ => self.value(&formula.expr),
            };
            return if ty.num().is_some() { value.converted(ty.clone()) } else { value };
        }
        empty_value(formula, ty).or_else(|| self.listed(formula, ty)).unwrap_or_else(|| {
            let request = self.formula_request(formula, role, Vec::new(), ty.clone());
            self.call_hook(role, request)
        })
    }

    /// The value of an array of integers such as `[1, key]`, which needs no hook.
    fn listed(&mut self, formula: &Formula, ty: &Ty) -> Option<plan::Expr> {
        let Ty::List(item) = ty else { return None };
        let text = formula.text.replace(' ', "");
        let leaf = |word: &str| formula.leaves.get(word.strip_prefix('$')?.parse::<usize>().ok()?);
        let words = text.strip_prefix('[')?.strip_suffix(']')?.split_terminator(',');
        let leaves: Vec<_> = words
            .map(|word| leaf(word).filter(|leaf| is_integer(&leaf.ty)))
            .collect::<Option<_>>()?;
        let items =
            leaves.into_iter().map(|leaf| self.number(leaf).expr.converted((**item).clone()));
        Some(new(ty.clone(), items.collect()))
    }

    pub fn formula_number(&mut self, formula: &Formula, role: &str) -> Ranged {
        if is_hook(formula) {
            Ranged::any(&self.formula(formula, role, &Ty::Num(Num::I53)))
        } else {
            self.number(&formula.expr)
        }
    }

    /// `leaf`, or the nearest value around it that generated code has: a `skip` field is not there.
    pub fn nearest_visible<'e>(&self, leaf: &'e Expr) -> &'e Expr {
        let ExprKind::Member(of, name) = &leaf.kind else { return leaf };
        match (self.nearest_visible(of), &of.ty) {
            (outer, _) if !std::ptr::eq(outer, &**of) => outer,
            (_, ValueType::Derived(ty)) if self.member_index(*ty, name).is_none() => of,
            _ => leaf,
        }
    }

    fn member_index(&self, of: TypeRef, name: &str) -> Option<usize> {
        let steps = &self.shared.table[of].steps;
        let field = fields(steps)
            .find(|field| field.name == Some(name) || name.parse() == Ok(field.index))?;
        member_fields(steps, None).iter().position(|index| *index == field.index)
    }

    /// `expr`, with the type that users see.
    pub fn value(&mut self, expr: &Expr) -> plan::Expr {
        if let ExprKind::Context = expr.kind {
            return self.context_value(&expr.ty);
        }
        let ty = self.shared.ty(&expr.ty);
        match &expr.kind {
            ExprKind::Field(index, _) => self.scope.fields[index].clone(),
            ExprKind::Arg(index, _) => self.scope.args[*index].clone(),
            ExprKind::Item => self.scope.item.clone().expect("only an `until` has an item"),
            ExprKind::Local(index) => self.scope.bound[index].clone(),
            ExprKind::Const(constant) => self.constant(&constant.value, ty),
            ExprKind::Member(of, name) => self.member(of, name, ty),
            ExprKind::Index(of, key) => self.indexed(of, key, ty),
            _ if is_integer(&expr.ty) => self.number(expr).expr.converted(ty),
            ExprKind::Unary(UnaryOp::Not, operand) => self.value(operand).not(),
            ExprKind::Unary(_, operand) => self
                .float_operand(operand)
                .binary(Binary::Mul, &self.constant(&Literal::Int(-1), ty)),
            ExprKind::Binary(op, left, right) => self.binary(*op, left, right, ty),
            ExprKind::Cast(operand) if matches!(operand.ty, ValueType::Float(_)) => {
                self.float_operand(operand).converted(ty)
            }
            ExprKind::Cast(operand) if operand.ty == expr.ty => self.value(operand),
            ExprKind::Cast(operand) => self.number(operand).expr.converted(ty),
            ExprKind::Query(query, of) => self.query_truth(*query, of),
            ExprKind::Match(of, arms) => {
                let value = self.value(of);
                let value = self.bind("subject", value);
                self.first_arm(&value, arms, &ty, &mut |body, arm| body.value(arm))
            }
            other => self.refuse(format!("the expression {other:?}"), ty),
        }
    }

    /// The context, or the one member of what stands for a context that is just a value.
    fn context_value(&mut self, ty: &ValueType) -> plan::Expr {
        let context = self.context.clone().expect("only a type with a context mentions it");
        let (Ty::Named(of), false) = (&context.ty, matches!(ty, ValueType::Foreign(_))) else {
            return context;
        };
        let ty = self.shared.ty(ty);
        let index =
            self.shared.foreign_member(*of, "value", ty.clone()).expect("a context is foreign");
        context.member(index, ty)
    }

    fn float_operand(&mut self, expr: &Expr) -> plan::Expr {
        let value = self.value(expr);
        if matches!(value.kind, plan::ExprKind::Float(_)) {
            value
        } else {
            value.rounded_to_its_type()
        }
    }

    fn constant(&mut self, value: &Literal, ty: Ty) -> plan::Expr {
        match (value, &ty) {
            (Literal::Int(value), Ty::Bool) => truth(*value != 0),
            (Literal::Int(value), Ty::Float(bits)) => float(*value as f64, *bits),
            (Literal::Float(value), Ty::Float(bits)) => float(*value, *bits),
            (Literal::Int(value), Ty::Named(of)) => self.named_constant(*of, *value),
            (Literal::Int(value), Ty::Int(int)) => {
                Ranged::constant(*value).wrap(*int).expr.converted(ty)
            }
            (Literal::Int(value), _) => literal(*value, Num::Big).converted(ty),
            (Literal::Text(text), _) => build::text(text),
            (Literal::Bytes(bytes), _) => build::bytes(bytes.clone()),
            _ => self.refuse(format!("the constant {value:?}"), ty),
        }
    }

    /// The flags with these bits, or the variant with this ID.
    fn named_constant(&mut self, of: plan::TypeId, value: i128) -> plan::Expr {
        let (ty, def) = (Ty::Named(of), &self.shared.plan[of]);
        let variant = def
            .variants()
            .iter()
            .position(|variant| variant.id() == Some(value) && variant.members.is_empty());
        match (&def.kind, variant) {
            (Kind::Flags { int, .. }, _) => {
                new(ty, vec![Ranged::constant(value).wrap(*int).expr.converted(Ty::Int(*int))])
            }
            (Kind::Enum { .. }, Some(index)) => {
                plan::Expr { ty, kind: plan::ExprKind::Constant(index) }
            }
            (_, Some(index)) => new(Ty::Variant(of, index), Vec::new()),
            _ => self.refuse("a constant variant with data: call a function that gives it", ty),
        }
    }

    fn member(&mut self, of: &Expr, name: &str, ty: Ty) -> plan::Expr {
        let value = self.value(of);
        let index = match (&of.ty, &value.ty) {
            (ValueType::Derived(of), _) => self.member_index(*of, name),
            (_, Ty::Named(foreign)) => self.shared.foreign_member(*foreign, name, ty.clone()),
            _ => name.parse().ok(),
        };
        match index {
            Some(index) => value.member(index, ty),
            None if ty.is_unit() => new(ty, Vec::new()),
            None => self.refuse(format!("the member `{name}`, which is not on the wire"), ty),
        }
    }

    fn indexed(&mut self, of: &Expr, key: &Expr, ty: Ty) -> plan::Expr {
        let container = self.value(of);
        if let Ty::Map(..) = container.ty {
            let key = self.value(key);
            let found = self.bind("found", pure(Pure::Lookup, ty.optional(), [&container, &key]));
            self.fail_if(&found.is_some().not(), None, BAD_INDEX, None);
            return found.unwrapped();
        }
        let index = self.number(key);
        let index = self.bind_number("index", &index);
        self.fail_if(&index.compare(Binary::Ge, &length(&container)), None, BAD_INDEX, None);
        pure(Pure::Item, ty, [&container, &index.to(Num::I32)])
    }

    fn binary(&mut self, op: BinaryOp, left: &Expr, right: &Expr, ty: Ty) -> plan::Expr {
        if let BinaryOp::And | BinaryOp::Or = op {
            let (first, goes_on) = (self.value(left), op == BinaryOp::And);
            return self.choose(&first, &ty, |body, holds| {
                if holds == goes_on { body.value(right) } else { truth(holds) }
            });
        }
        let plain = operator(op);
        match &left.ty {
            ValueType::Float(_) => {
                self.float_operand(left).binary(plain, &self.float_operand(right))
            }
            ValueType::Text => pure(Pure::Same, Ty::Bool, [&self.value(left), &self.value(right)])
                .differs(&truth(op == BinaryOp::Ne)),
            ValueType::Bool if matches!(op, BinaryOp::Eq | BinaryOp::Ne | BinaryOp::BitXor) => {
                self.value(left).differs(&self.value(right)).differs(&truth(op == BinaryOp::Eq))
            }
            _ => {
                let (a, b) = (self.number(left), self.number(right));
                match (op, &ty) {
                    (BinaryOp::Contains, _)
                        if b.expr
                            .as_int()
                            .is_some_and(|bits| bits.magnitude().count_ones() == 1) =>
                    {
                        a.bitwise(plain, &b).is(Binary::Ne, 0)
                    }
                    (BinaryOp::Contains, _) => a.bitwise(plain, &b).compare(Binary::Eq, &b),
                    (BinaryOp::Intersects, _) | (BinaryOp::BitAnd | BinaryOp::BitOr, Ty::Bool) => {
                        a.bitwise(plain, &b).is(Binary::Ne, 0)
                    }
                    (_, Ty::Named(of)) => {
                        let Kind::Flags { int, .. } = self.shared.plan[*of].kind else {
                            unreachable!("only flags have operators")
                        };
                        new(ty, vec![a.bitwise(plain, &b).expr.converted(Ty::Int(int))])
                    }
                    _ => a.compare(plain, &b),
                }
            }
        }
    }

    fn query_truth(&mut self, query: Query, of: &Expr) -> plan::Expr {
        let value = self.value(of);
        match (query, &value.ty) {
            (Query::IsSome, _) => value.is_some(),
            (Query::IsNone, _) => value.is_some().not(),
            (_, Ty::Named(_)) => self.as_number(&value).is(Binary::Eq, 0),
            (_, Ty::Text) => {
                Ranged::size(&pure(Pure::Utf16Len, Ty::I32, [&value])).is(Binary::Eq, 0)
            }
            _ => length(&value).is(Binary::Eq, 0),
        }
    }

    /// An integer, a `bool`, a `char`, the bits of flags or the ID of a variant.
    pub fn as_number(&mut self, value: &plan::Expr) -> Ranged {
        match value.ty {
            Ty::Bool => Ranged::of_bool(value),
            Ty::Named(of) | Ty::Variant(of, _) => match self.shared.plan[of].kind {
                Kind::Flags { int, .. } => Ranged::any(&value.member(0, Ty::Int(int))),
                _ => self.id_of(of, value),
            },
            _ => Ranged::any(value),
        }
    }

    pub fn number(&mut self, expr: &Expr) -> Ranged {
        let int = if let ValueType::Int(int) = expr.ty { int } else { signed(128) };
        let exact = match &expr.kind {
            ExprKind::Const(Constant { value: Literal::Int(value), .. }) => {
                return Ranged::constant(*value).wrap(int);
            }
            _ if !is_integer(&expr.ty) => None,
            ExprKind::Unary(UnaryOp::Not, operand) if int.signed => {
                Some(Ranged::constant(-1).apply(Binary::Sub, &self.number(operand)))
            }
            ExprKind::Unary(UnaryOp::Not, operand) => Some(
                self.number(operand).bitwise(Binary::BitXor, &Ranged::constant(range_of(int).1)),
            ),
            ExprKind::Unary(_, operand) => {
                Some(Ranged::constant(0).apply(Binary::Sub, &self.number(operand)))
            }
            ExprKind::Binary(op, left, right) => {
                Some(self.arithmetic(operator(*op), left, right, int))
            }
            ExprKind::Cast(operand) if expr.ty == ValueType::Wide => Some(self.number(operand)),
            ExprKind::Cast(operand) => Some(self.cast(operand, int)),
            ExprKind::Query(Query::Len, of) => Some(length(&self.value(of))),
            ExprKind::Query(_, of) => Some(self.number(of)),
            ExprKind::Match(of, arms) => Some(self.matched_number(of, arms)),
            _ => None,
        };
        match exact {
            Some(exact) => self.require_fit(&exact, int, None, OVERFLOW),
            None => {
                let value = self.value(expr);
                self.as_number(&value)
            }
        }
    }

    fn arithmetic(&mut self, op: Binary, left: &Expr, right: &Expr, int: IntType) -> Ranged {
        let (a, b) = (self.number(left), self.number(right));
        match op {
            Binary::BitAnd | Binary::BitOr | Binary::BitXor => a.bitwise(op, &b),
            Binary::Shl | Binary::Shr => a.shift(
                op,
                &self.require(&b, (Some(0.into()), Some((int.bits - 1).into())), None, OVERFLOW),
            ),
            Binary::Div | Binary::Rem => {
                let overflows = a.is(Binary::Eq, range_of(int).0).and(&b.is(Binary::Eq, -1));
                self.fail_if(&b.is(Binary::Eq, 0).or(&overflows), None, OVERFLOW, None);
                if b.is(Binary::Eq, 0).as_bool() == Some(true) { b } else { a.apply(op, &b) }
            }
            _ => a.apply(op, &b),
        }
    }

    fn cast(&mut self, operand: &Expr, to: IntType) -> Ranged {
        match operand.ty {
            ValueType::Float(_) => {
                let value = self.float_operand(operand).converted(Ty::Float(64));
                let value = self.bind("number", value);
                let ((least, most), num) = (range_of(to), Num::of(to));
                let beyond = 2f64.powi((to.bits - u32::from(to.signed)) as i32);
                let is = |op, bound| value.binary(op, &float(bound, 64));
                let number =
                    is(Binary::Lt, beyond).select(&value.converted(Ty::Num(num)), &literal(0, num));
                let number = is(Binary::Le, if to.signed { -beyond } else { 0.0 })
                    .select(&literal(least, num), &number);
                Ranged::within(&is(Binary::Ge, beyond).select(&literal(most, num), &number), to)
            }
            ValueType::Derived(of) => {
                let id = self.number(operand);
                let id = self.bind_number("id", &id);
                let variants = self.shared.table[of].variants.iter();
                let moved = variants
                    .filter_map(|it| Some((it.ids?.first, it.discriminant)))
                    .filter(|it| it.0 != it.1);
                moved
                    .fold(id.clone(), |rest, (own, cast)| {
                        Ranged::select(&id.is(Binary::Eq, own), &Ranged::constant(cast), &rest)
                    })
                    .wrap(to)
            }
            _ => self.number(operand).wrap(to),
        }
    }

    fn matched_number(&mut self, of: &Expr, arms: &[Arm]) -> Ranged {
        let value = self.value(of);
        let value = self.bind("subject", value);
        // The type must hold every arm, so a trial that is thrown away finds their range first.
        let (mut all, was_trial) =
            (Vec::<Ranged>::new(), std::mem::replace(&mut self.is_trial, true));
        self.branches(2, |body, branch| {
            if branch == 0 {
                body.first_arm(&value, arms, &Ty::Bool, &mut |body, arm| {
                    all.push(body.number(arm));
                    truth(true)
                });
            }
        });
        self.is_trial = was_trial;
        let (least, most) = (
            all.iter().map(|arm| arm.least.clone()).min(),
            all.iter().map(|arm| arm.most.clone()).max(),
        );
        let (least, most) = (least.unwrap_or_default(), most.unwrap_or_default());
        let num = Num::holding(&least, &most);
        // Otherwise the work would double with each `else if`.
        let number = match self.is_trial {
            true => self.variable("trial", Ty::Num(num)).1,
            false => self
                .first_arm(&value, arms, &Ty::Num(num), &mut |body, arm| body.number(arm).to(num)),
        };
        Ranged::new(&number, least, most)
    }

    fn first_arm(
        &mut self,
        value: &plan::Expr,
        arms: &[Arm],
        ty: &Ty,
        make: &mut dyn FnMut(&mut Self, &Expr) -> plan::Expr,
    ) -> plan::Expr {
        let [arm, later @ ..] = arms else {
            return self.refuse("a `match` with no arms", ty.clone());
        };
        let mut is_taken = self.matches(&arm.pattern, value);
        // Rust has checked that some arm matches.
        if later.is_empty() {
            return make(self, &arm.value);
        }
        if let Some(guard) = &arm.guard {
            is_taken = self.choose(&is_taken, &Ty::Bool, |body, holds| {
                if holds { body.value(guard) } else { truth(false) }
            });
        }
        self.choose(&is_taken, ty, |body, holds| {
            if holds { make(body, &arm.value) } else { body.first_arm(value, later, ty, make) }
        })
    }

    fn matches(&mut self, pattern: &Pattern, value: &plan::Expr) -> plan::Expr {
        match pattern {
            Pattern::Any => truth(true),
            Pattern::Bind(index) => {
                self.scope.bound.insert(*index, value.clone());
                truth(true)
            }
            Pattern::Within(range) if value.ty == Ty::Bool => {
                value.select(&truth(range.contains(1)), &truth(range.contains(0)))
            }
            Pattern::Within(range) => self.as_number(value).is_within(range.first, range.last),
            Pattern::Text(text) => pure(Pure::Same, Ty::Bool, [value, &build::text(text)]),
            Pattern::None => value.is_some().not(),
            Pattern::Some(inner) => {
                let is_some = value.is_some();
                self.choose(&is_some, &Ty::Bool, |body, holds| {
                    if holds { body.matches(inner, &value.unwrapped()) } else { truth(false) }
                })
            }
            Pattern::Or(choices) => choices
                .iter()
                .fold(truth(false), |any, choice| any.or(&self.matches(choice, value))),
            other => self.refuse(format!("the pattern {other:?}"), Ty::Bool),
        }
    }
}

/// The number of items, or of bytes in UTF-8.
pub fn length(of: &plan::Expr) -> Ranged {
    match &of.kind {
        plan::ExprKind::Bytes(bytes) => Ranged::constant(bytes.len()),
        _ => Ranged::size(&pure(
            if of.ty == Ty::Text { Pure::Utf8Len } else { Pure::Len },
            Ty::I32,
            [of],
        )),
    }
}

/// The value of `None`, `String::new()` and the like, which need no hook.
fn empty_value(formula: &Formula, ty: &Ty) -> Option<plan::Expr> {
    let text = formula.text.replace(' ', "");
    let is_std = |function: &&str| {
        ["alloc::", "std::", "core::", "<alloc::", "<std::", "<core::"]
            .iter()
            .any(|root| function.starts_with(root))
    };
    let is_made_empty = (text.ends_with("::new()") || text.ends_with("::default()"))
        && formula.functions.iter().all(is_std)
        || text == "vec![]";
    match ty {
        _ if !formula.leaves.is_empty() => None,
        Ty::Option(_) if text == "None" || is_made_empty => Some(pure(Pure::None, ty.clone(), [])),
        Ty::Text if is_made_empty => Some(build::text("")),
        Ty::List(_) | Ty::Set(_) | Ty::Map(..)
            if is_made_empty && !matches!(formula.expr.ty, ValueType::Array(..)) =>
        {
            Some(new(ty.clone(), Vec::new()))
        }
        _ => None,
    }
}

fn operator(op: BinaryOp) -> Binary {
    match op {
        BinaryOp::Add => Binary::Add,
        BinaryOp::Sub => Binary::Sub,
        BinaryOp::Mul => Binary::Mul,
        BinaryOp::Div => Binary::Div,
        BinaryOp::Rem => Binary::Rem,
        BinaryOp::Shl => Binary::Shl,
        BinaryOp::Shr => Binary::Shr,
        BinaryOp::BitAnd | BinaryOp::Contains | BinaryOp::Intersects => Binary::BitAnd,
        BinaryOp::BitOr => Binary::BitOr,
        BinaryOp::BitXor => Binary::BitXor,
        BinaryOp::And => Binary::And,
        BinaryOp::Or => Binary::Or,
        BinaryOp::Eq => Binary::Eq,
        BinaryOp::Ne => Binary::Ne,
        BinaryOp::Lt => Binary::Lt,
        BinaryOp::Le => Binary::Le,
        BinaryOp::Gt => Binary::Gt,
        BinaryOp::Ge => Binary::Ge,
        unknown => unreachable!("the layout has an operator that its generator lacks: {unknown:?}"),
    }
}
