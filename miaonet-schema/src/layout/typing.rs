//! Gives an expression its types, or finds that it is outside the closed set.
//!
//! The compiler has accepted the expression already, so this only has to recognize it. An operator
//! or method of a user's type may do anything, and makes the whole a hook.

use super::syntax::{Case, Draft, Gives, Leaf, Root, Syntax};
use super::*;
use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;

const USIZE: ValueType = ValueType::unsigned(64);
/// The type of an integer literal that nothing else decides.
const I32: ValueType = ValueType::Int(IntType { bits: 32, signed: true });

pub(super) struct Typer<'a> {
    types: &'a [Definition],
    leaves: Vec<Expr>,
    /// Whether each leaf is a literal that takes the type of what it meets.
    is_untyped: Vec<bool>,
    casts: Vec<ValueType>,
    locals: BTreeMap<usize, ValueType>,
}

fn typed(ty: ValueType, kind: ExprKind) -> Expr {
    Expr { ty, kind }
}

impl<'a> Typer<'a> {
    pub fn formula(builder: &Builder, types: &'a [Definition], draft: Draft) -> Formula {
        let Draft { text, wording, syntax, leaves, functions, casts, gives } = draft;
        let mut typer = Self {
            types,
            is_untyped: leaves.iter().map(|leaf| matches!(leaf, Leaf::Const(_, None))).collect(),
            leaves: Vec::new(),
            casts: casts.iter().map(|cast| builder.resolve(cast)).collect(),
            locals: BTreeMap::new(),
        };
        for leaf in leaves {
            typer.leaves.push(typer.leaf(builder, leaf));
        }
        let ty = match gives {
            Gives::Condition => ValueType::Bool,
            Gives::Wide => ValueType::Wide,
            Gives::Value(ty) => builder.resolve(&ty),
        };
        let closed = syntax.and_then(|syntax| typer.expr(syntax, Some(&ty)));
        let expr = closed.unwrap_or(typed(ty, ExprKind::Hook));
        Formula { expr, text, wording, leaves: typer.leaves, functions }
    }

    fn leaf(&self, builder: &Builder, leaf: Leaf) -> Expr {
        match leaf {
            Leaf::Path(root, ty, members) => {
                let root = match root {
                    Root::Field(index, name) => ExprKind::Field(index, name),
                    Root::Arg(index, name) => ExprKind::Arg(index, name),
                    Root::Context => ExprKind::Context,
                    Root::Item => ExprKind::Item,
                };
                members.into_iter().fold(typed(builder.resolve(&ty), root), |of, (name, ty)| {
                    let ty = self.member(&of.ty, name).unwrap_or_else(|| builder.resolve(&ty));
                    typed(ty, ExprKind::Member(Box::new(of), name))
                })
            }
            Leaf::Const(constant, ty) => {
                typed(ty.map_or(I32, |ty| builder.resolve(&ty)), ExprKind::Const(constant))
            }
            Leaf::Variant(text, of) => {
                let ty = self.leaves[of].ty.clone();
                let name = text.rsplit("::").next();
                let ids = self.definition(&ty).and_then(|definition| {
                    definition.variants.iter().find(|variant| Some(variant.name) == name)?.ids
                });
                let id = ids.filter(|ids| ids.first == ids.last).map(|ids| Literal::Int(ids.first));
                let value = id.unwrap_or(Literal::Unknown);
                typed(ty, ExprKind::Const(Constant { text, value, debug: None }))
            }
        }
    }

    fn definition(&self, ty: &ValueType) -> Option<&'a Definition> {
        if let ValueType::Derived(TypeRef(index)) = ty { self.types.get(*index) } else { None }
    }

    /// The type of a member that is on the wire.
    fn member(&self, of: &ValueType, name: &str) -> Option<ValueType> {
        if let ValueType::Tuple(members) = of {
            return members.get(name.parse::<usize>().ok()?).cloned();
        }
        self.definition(of)?.steps.iter().find_map(|step| match step {
            Step::Field(field) if field.name == Some(name) || name.parse() == Ok(field.index) => {
                Some(field.shape.value_type())
            }
            _ => None,
        })
    }

    /// The integer of a set of flags.
    fn flag_bits(&self, ty: &ValueType) -> Option<ValueType> {
        self.definition(ty).filter(|definition| !definition.flags.is_empty())?;
        self.member(ty, "0")
    }

    /// Whether its ID is all that there is to any value of `ty`.
    fn is_bare_enum(&self, ty: &ValueType) -> bool {
        let is_field = |step: &Step| matches!(step, Step::Field(_));
        self.definition(ty).is_some_and(|definition| {
            let mut steps = definition.variants.iter().flat_map(|variant| &variant.steps);
            !definition.variants.is_empty() && !definition.skips && !steps.any(is_field)
        })
    }

    /// Whether only literals decide the type of `syntax`.
    fn needs_a_type(&self, syntax: &Syntax) -> bool {
        match *syntax {
            Syntax::Leaf(index) => self.is_untyped[index],
            Syntax::Unary(_, operand)
            | Syntax::Binary(BinaryOp::Shl | BinaryOp::Shr, operand, _) => {
                self.needs_a_type(operand)
            }
            Syntax::Binary(op, left, right) => {
                keeps_its_type(op) && self.needs_a_type(left) && self.needs_a_type(right)
            }
            Syntax::Match(_, arms) => arms.iter().all(|(.., value)| self.needs_a_type(value)),
            _ => false,
        }
    }

    /// `wanted` is the type that the surroundings give to a literal.
    fn expr(&mut self, syntax: &Syntax, wanted: Option<&ValueType>) -> Option<Expr> {
        Some(match *syntax {
            Syntax::Leaf(index) => {
                let mut leaf = self.leaves[index].clone();
                match wanted {
                    Some(wanted) if self.is_untyped[index] => leaf.ty.clone_from(wanted),
                    _ => {}
                }
                return self.is_closed(&leaf).then_some(leaf);
            }
            Syntax::Bool(value) => {
                let text = if value { "true" } else { "false" };
                let constant = Constant { text, value: Literal::Int(value.into()), debug: None };
                typed(ValueType::Bool, ExprKind::Const(constant))
            }
            Syntax::Local(index) => typed(self.locals.get(&index)?.clone(), ExprKind::Local(index)),
            Syntax::Member(of, name) => {
                let of = self.expr(of, None)?;
                typed(self.member(&of.ty, name)?, ExprKind::Member(Box::new(of), name))
            }
            Syntax::Unary(op, operand) => {
                let operand =
                    self.expr(operand, wanted).filter(|operand| is_scalar(&operand.ty))?;
                typed(operand.ty.clone(), ExprKind::Unary(op, Box::new(operand)))
            }
            Syntax::Binary(op, left, right) => return self.binary(op, left, right, wanted),
            Syntax::Cast(operand, index) => {
                let ty = self.casts[index].clone();
                let operand = self.expr(operand, Some(&ty).filter(|ty| ty.is_integer()))?;
                let is_known = is_scalar(&operand.ty) || self.is_bare_enum(&operand.ty);
                (is_known && is_scalar(&ty))
                    .then(|| typed(ty, ExprKind::Cast(Box::new(operand))))?
            }
            Syntax::Widen(operand) => match self.expr(operand, Some(&ValueType::Wide))? {
                wide @ Expr { ty: ValueType::Wide, .. } => wide,
                narrow => typed(ValueType::Wide, ExprKind::Cast(Box::new(narrow))),
            },
            Syntax::Index(of, index) => {
                let of = self.expr(of, None)?;
                let (key, item) = match &of.ty {
                    ValueType::List(item) | ValueType::Array(_, item) => (USIZE, item.clone()),
                    ValueType::Map(key, value) if is_scalar(key) || **key == ValueType::Text => {
                        ((**key).clone(), value.clone())
                    }
                    _ => return None,
                };
                let index = self.expr(index, Some(&key)).filter(|index| index.ty == key)?;
                typed(*item, ExprKind::Index(Box::new(of), Box::new(index)))
            }
            Syntax::Query(query, of) => {
                let of = self.expr(of, None)?;
                typed(self.answer(query, &of.ty)?, ExprKind::Query(query, Box::new(of)))
            }
            Syntax::Match(value, arms) => return self.arms(value, arms, wanted),
        })
    }

    fn is_closed(&self, leaf: &Expr) -> bool {
        match &leaf.kind {
            ExprKind::Const(Constant { value: Literal::Hashed(_) | Literal::Unknown, .. }) => false,
            // A member that is not on the wire has whatever `Default` gives.
            ExprKind::Member(of, name) if self.definition(&of.ty).is_some() => {
                self.member(&of.ty, name).is_some() && self.is_closed(of)
            }
            _ => true,
        }
    }

    fn binary(
        &mut self,
        op: BinaryOp,
        left: &Syntax,
        right: &Syntax,
        wanted: Option<&ValueType>,
    ) -> Option<Expr> {
        use BinaryOp::*;

        let wanted = wanted.filter(|_| keeps_its_type(op));
        let (left, right) = if matches!(op, Shl | Shr) {
            (self.expr(left, wanted)?, self.expr(right, None)?)
        } else if self.needs_a_type(left) {
            let right = self.expr(right, wanted)?;
            (self.expr(left, Some(&right.ty))?, right)
        } else {
            let left = self.expr(left, wanted)?;
            let right = self.expr(right, Some(&left.ty))?;
            (left, right)
        };
        let are_flags = left.ty == right.ty && self.flag_bits(&left.ty).is_some();
        let are_scalars = is_scalar(&left.ty) && is_scalar(&right.ty);
        let is_known = match op {
            Contains | Intersects => are_flags,
            BitAnd | BitOr | BitXor => are_scalars || are_flags,
            Eq | Ne => {
                let is_plain = left.ty == ValueType::Text || self.is_bare_enum(&left.ty);
                are_scalars || are_flags || is_plain && left.ty == right.ty
            }
            _ => are_scalars,
        };
        let ty = if keeps_its_type(op) { left.ty.clone() } else { ValueType::Bool };
        is_known.then(|| typed(ty, ExprKind::Binary(op, Box::new(left), Box::new(right))))
    }

    /// The type of what `query` gives for a value of the type `of`.
    fn answer(&self, query: Query, of: &ValueType) -> Option<ValueType> {
        use ValueType::*;

        match (query, of) {
            (Query::Len, Text | List(_) | Set(_) | Map(..) | Array(..)) => Some(USIZE),
            (Query::IsEmpty, Text | List(_) | Set(_) | Map(..) | Array(..))
            | (Query::IsSome | Query::IsNone, Option(_)) => Some(Bool),
            (Query::IsEmpty, _) => self.flag_bits(of).map(|_| Bool),
            (Query::Bits, NonZero(int)) => Some(Int(*int)),
            (Query::Bits, _) => self.flag_bits(of),
            _ => None,
        }
    }

    fn arms(
        &mut self,
        value: &Syntax,
        arms: &[(Case, Option<&Syntax>, &Syntax)],
        wanted: Option<&ValueType>,
    ) -> Option<Expr> {
        let value = self.expr(value, None)?;
        let patterns = arms.iter().map(|(case, ..)| self.pattern(case, &value.ty));
        let patterns: Vec<_> = patterns.collect::<Option<_>>()?;
        let deciding = arms.iter().find(|(.., value)| !self.needs_a_type(value)).or(arms.first())?;
        let ty = self.expr(deciding.2, wanted)?.ty;
        let arms = arms.iter().zip(patterns).map(|((_, guard, value), pattern)| {
            let guard = match guard {
                Some(guard) => Some(self.expr(guard, None)?),
                None => None,
            };
            Some(Arm { pattern, guard, value: self.expr(value, Some(&ty))? })
        });
        let arms = arms.collect::<Option<_>>()?;
        Some(typed(ty, ExprKind::Match(Box::new(value), arms)))
    }

    fn pattern(&mut self, case: &Case, ty: &ValueType) -> Option<Pattern> {
        let value = |index: usize| match &self.leaves[index].kind {
            ExprKind::Const(constant) => Some(&constant.value),
            _ => None,
        };
        let number = |index| if let Literal::Int(int) = value(index)? { Some(*int) } else { None };
        let just = |first| Pattern::Within(Interval { first, last: first });
        Some(match (case, ty) {
            (Case::Any, _) => Pattern::Any,
            (Case::Bind(index), _) => {
                self.locals.insert(*index, ty.clone());
                Pattern::Bind(*index)
            }
            (Case::Bool(value), _) => just(i128::from(*value)),
            (Case::Leaf(index), _) => match value(*index)? {
                Literal::Int(int) => just(*int),
                Literal::Text(text) => Pattern::Text(text.clone()),
                _ => return None,
            },
            (Case::Range(first, last, includes_last), _) => Pattern::Within(Interval {
                first: first.map_or(Some(i128::MIN), number)?,
                last: match last {
                    Some(last) => number(*last)? - i128::from(!includes_last),
                    None => i128::MAX,
                },
            }),
            (Case::None, ValueType::Option(_)) => Pattern::None,
            (Case::Some(inner), ValueType::Option(ty)) => {
                Pattern::Some(Box::new(self.pattern(inner, ty)?))
            }
            (Case::Or(cases), _) => {
                Pattern::Or(cases.iter().map(|case| self.pattern(case, ty)).collect::<Option<_>>()?)
            }
            (Case::None | Case::Some(_), _) => return None,
        })
    }
}

fn is_scalar(ty: &ValueType) -> bool {
    ty.is_integer() || matches!(ty, ValueType::Float(_) | ValueType::Bool | ValueType::Char)
}

/// Whether the result has the type of the left operand.
fn keeps_its_type(op: BinaryOp) -> bool {
    use BinaryOp::*;

    matches!(op, Add | Sub | Mul | Div | Rem | Shl | Shr | BitAnd | BitOr | BitXor)
}
