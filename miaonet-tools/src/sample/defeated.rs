//! Why there is no sample.

use std::fmt;

use miaonet_schema::layout::{
    Ending, ExprKind, Field, Formula, Int, IntForm, Origin, Shape, Source, Step, TransformKind,
};
use miaonet_schema::reflect::{Declaration, Foreign, Type};
use miaonet_schema::{Error, ErrorKind};

use super::MAX_REFUSALS;
use super::repair::Spot;
use crate::layout::{all_shapes, steps_of, table_of};

/// No value was found that encodes. It names the hook that is to blame, if one is.
#[derive(Clone, Debug)]
pub struct Defeated {
    name: &'static str,
    cause: Cause,
}

#[derive(Clone, Debug)]
enum Cause {
    Foreign(Foreign),
    Hook(String, Error),
    /// The last refusal, unless nothing was small enough to try.
    Rules(Option<Error>),
}

impl Defeated {
    fn new(ty: Type, cause: Cause) -> Self {
        Self { name: if let Type::Derived(root) = ty { root.name } else { "this type" }, cause }
    }

    pub(super) fn by_foreign(ty: Type, foreign: Foreign) -> Self {
        Self::new(ty, Cause::Foreign(foreign))
    }

    pub(super) fn by_rules(ty: Type, refusal: Option<Error>) -> Self {
        Self::new(ty, Cause::Rules(refusal))
    }

    /// Blames the innermost hook at `spot`.
    pub(super) fn by_hook(ty: Type, spot: &Spot, error: &Error) -> Option<Self> {
        let hook = spot.records.iter().rev().find_map(|&(declaration, variant, field)| {
            if matches!(error.kind(), ErrorKind::Invalid(_)) {
                let validate = table_of(declaration).table.root().validate?;
                Some(format!("`validate = {}` on `{}`", validate.text, declaration.name))
            } else {
                hook_of_field(declaration, variant, field?)
            }
        });
        Some(Self::new(ty, Cause::Hook(hook?, error.clone())))
    }
}

fn hook_of_field(declaration: &Declaration, variant: usize, index: usize) -> Option<String> {
    // The formulas of a field are the steps just before it.
    let mut formulas = Vec::new();
    for step in steps_of(table_of(declaration).table.root(), variant) {
        match step {
            Step::Let { formula, .. } => formulas.push(formula),
            Step::Field(field) if field.index == index => return hook_among(field, &formulas),
            Step::Field(_) => formulas.clear(),
            _ => {}
        }
    }
    None
}

fn hook_among(field: &Field, formulas: &[&Formula]) -> Option<String> {
    let own_int = |int: Int| match int.form {
        IntForm::Custom(own) => Some(format!("the integer `{}`", own.path())),
        _ => None,
    };
    let prefix =
        |source: &Source| if let Origin::Prefix(int) = source.origin { own_int(int) } else { None };
    let in_shape = |shape: &Shape| match shape {
        Shape::Custom { codec, .. } => Some(format!("the codec `{}`", codec.path)),
        Shape::Transformed { kind: TransformKind::Own, .. } => {
            formulas.last().map(|via| format!("the transform `{}`", spelled(via)))
        }
        Shape::Int(it) | Shape::NonZero(it) | Shape::Char(it) => own_int(it.repr.int),
        Shape::Text { ending: Ending::Len(source, _) | Ending::Count(source), .. }
        | Shape::List { ending: Ending::Len(source, _) | Ending::Count(source), .. }
        | Shape::Region { len: source, .. } => prefix(source),
        _ => None,
    };
    all_shapes(&field.shape).into_iter().find_map(in_shape).or_else(|| {
        let mut formulas = formulas.iter().copied().chain(&field.args);
        let hook = formulas.find(|formula| matches!(formula.expr.kind, ExprKind::Hook))?;
        Some(format!("the expression `{}`", spelled(hook)))
    })
}

/// A formula as it was written.
fn spelled(formula: &Formula) -> String {
    fn name(kind: &ExprKind) -> String {
        match kind {
            ExprKind::Field(_, name) | ExprKind::Arg(_, name) => (*name).into(),
            ExprKind::Const(constant) => constant.text.into(),
            ExprKind::Member(of, member) => format!("{}.{member}", name(&of.kind)),
            ExprKind::Context => "ctx".into(),
            _ => "item".into(),
        }
    }

    // From the last, so that `$1` is not found in `$10`.
    let leaves = formula.leaves.iter().enumerate().rev();
    leaves.fold(formula.text.into(), |text: String, (index, leaf)| {
        text.replace(&format!("${index}"), &name(&leaf.kind))
    })
}

impl fmt::Display for Defeated {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "no sample of `{}` was found", self.name)?;
        match &self.cause {
            Cause::Foreign(foreign) => write!(f, ": {foreign}"),
            Cause::Hook(hook, error) => {
                write!(f, " in {MAX_REFUSALS} tries, because of {hook}: {error}")
            }
            Cause::Rules(Some(error)) => write!(f, " in {MAX_REFUSALS} tries: {error}"),
            Cause::Rules(None) => f.write_str(": its values are too large, or never end"),
        }
    }
}

impl std::error::Error for Defeated {}
