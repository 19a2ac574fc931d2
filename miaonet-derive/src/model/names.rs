//! What the names in an expression stand for.

use super::SlotName;
use crate::Errors;
use crate::syntax::{mentions, visit_macro, word};
use proc_macro2::Span;
use syn::ext::IdentExt;
use syn::visit::Visit;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Ident, Macro, Pat, PatIdent, UnOp};

/// A value that an expression can see. In a resolved expression it is an identifier of its own.
#[derive(Clone, Copy)]
pub enum Binding {
    Field(usize),
    Arg(usize),
    Context,
}

impl Binding {
    pub fn ident(self, span: Span) -> Ident {
        let name = match self {
            Self::Field(index) => format!("__field{index}"),
            Self::Arg(index) => format!("__arg{index}"),
            Self::Context => "__context".into(),
        };
        Ident::new(&name, Span::mixed_site().located_at(span))
    }

    pub fn of(ident: &Ident) -> Option<Self> {
        let name = ident.to_string();
        let index = |prefix| name.strip_prefix(prefix)?.parse().ok();
        let context = (name == "__context").then_some(Self::Context);
        index("__field").map(Self::Field).or(index("__arg").map(Self::Arg)).or(context)
    }

    /// Whether a resolved expression has any, and so is not a constant.
    pub fn any_in(expr: &Expr) -> bool {
        mentions(expr, &|ident| Self::of(ident).is_some())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Visibility {
    Earlier,
    Later,
    Skipped,
}

/// The names in scope at some point of a struct or variant.
#[derive(Clone)]
pub struct Names<'e> {
    pub errors: &'e Errors,
    pub args: Vec<String>,
    /// A tuple's fields are `_0`, `_1` and so on.
    pub fields: Vec<(String, Visibility)>,
    pub slots: Vec<SlotName>,
    /// The slots that later fields declare.
    pub later_slots: Vec<String>,
}

impl<'e> Names<'e> {
    pub fn new(errors: &'e Errors) -> Self {
        Self {
            errors,
            args: Vec::new(),
            fields: Vec::new(),
            slots: Vec::new(),
            later_slots: Vec::new(),
        }
    }

    pub fn slot_index(&self, name: &Ident) -> Option<usize> {
        self.slots.iter().position(|slot| slot.name.unraw() == name.unraw())
    }

    /// Whether `expr` is the word `keyword`, and no earlier field, slot or arg has that name.
    pub fn is_keyword(&self, expr: &Expr, keyword: &str) -> bool {
        word(expr).is_some_and(|word| {
            word == keyword
                && self.slot_index(word).is_none()
                && !matches!(self.lookup(word), Ok(Some(_)))
        })
    }

    pub fn is_taken(&self, name: &Ident) -> bool {
        let text = name.unraw().to_string();
        self.slot_index(name).is_some()
            || self.args.contains(&text)
            || self.fields.iter().any(|field| field.0 == text)
    }

    /// `expr`, with a [`Binding`] in place of each name that has one.
    pub fn resolve(&self, expr: &Expr) -> Expr {
        let mut expr = expr.clone();
        Resolver { names: self, shadowed: Vec::new() }.visit_expr_mut(&mut expr);
        expr
    }

    /// The same names, as they were before the field at `index`.
    pub fn before(&self, index: usize) -> Self {
        let mut names = self.clone();
        let later =
            names.fields.iter_mut().skip(index).filter(|field| field.1 == Visibility::Earlier);
        later.for_each(|field| field.1 = Visibility::Later);
        names
    }

    /// `expr`, which `key` needs to be a constant.
    pub fn constant(&self, key: &Ident, expr: &Expr) -> Expr {
        if Binding::any_in(&self.resolve(expr)) {
            self.errors.on(
                expr,
                format!(
                    "`{key}` must be a constant: check one field against another with `validate`"
                ),
            );
        }
        expr.clone()
    }

    fn lookup(&self, ident: &Ident) -> Result<Option<Binding>, String> {
        let name = ident.unraw().to_string();
        let field = self.fields.iter().position(|field| field.0 == name);
        let arg = self.args.iter().position(|arg| *arg == name);
        match (field.map(|index| (index, self.fields[index].1)), arg) {
            (Some((index, Visibility::Earlier)), _) => Ok(Some(Binding::Field(index))),
            (_, Some(index)) => Ok(Some(Binding::Arg(index))),
            _ if name == "ctx" => Ok(Some(Binding::Context)),
            (Some((_, Visibility::Later)), _) => {
                Err(format!("`{name}` has not been read yet: only earlier fields can be used here"))
            }
            (Some(_), _) => {
                Err(format!("`{name}` is skipped, so a decoder would not have its value"))
            }
            _ if self.later_slots.contains(&name) && self.slot_index(ident).is_none() => {
                Err(format!(
                    "the slot `{name}` has not been read yet: declare it on this field or an earlier one"
                ))
            }
            _ if self.slot_index(ident).is_some() => Err(format!(
                "the slot `{name}` gets its value from its users, so it can only be a `len`, `count` or `tag` \
                 (with constant arithmetic), or `when = {name}` or `when = {name}.bit(n)`: make it a field to use it here"
            )),
            _ if name == "self" => Err("write the name of the field alone, without `self.`".into()),
            _ if name == "rest" => {
                Err("`rest` is only a length, less any constant: `len = rest` or `len = rest - 2`"
                    .into())
            }
            _ if name == "remaining" => {
                Err("`remaining` stands alone, and only as a condition: `when = remaining`".into())
            }
            _ => Ok(None),
        }
    }
}

struct Resolver<'n, 'e> {
    names: &'n Names<'e>,
    /// Names that closures and patterns in the expression bind.
    shadowed: Vec<Ident>,
}

impl Visit<'_> for Resolver<'_, '_> {
    fn visit_pat_ident(&mut self, binding: &PatIdent) {
        self.shadowed.push(binding.ident.clone());
        syn::visit::visit_pat_ident(self, binding);
    }
}

impl Resolver<'_, '_> {
    fn scoped(&mut self, visit: impl FnOnce(&mut Self)) {
        let outer = self.shadowed.len();
        visit(self);
        self.shadowed.truncate(outer);
    }
}

impl VisitMut for Resolver<'_, '_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Path(_) => {
                let Some(ident) = word(expr).filter(|ident| !self.shadowed.contains(ident)) else {
                    return;
                };
                match self.names.lookup(ident) {
                    Ok(Some(binding)) => {
                        let ident = binding.ident(ident.span());
                        *expr = syn::parse_quote!(#ident);
                    }
                    Ok(None) => {}
                    Err(message) => self.names.errors.at(ident.span(), message),
                }
            }
            // A function may share its name with a field.
            Expr::Call(call) if matches!(*call.func, Expr::Path(_) | Expr::Group(_)) => {
                call.args.iter_mut().for_each(|arg| self.visit_expr_mut(arg));
            }
            Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => {
                self.visit_expr_mut(&mut unary.expr);
                if let Some(Binding::Field(_)) = word(&unary.expr).and_then(Binding::of) {
                    self.names
                        .errors
                        .on(unary.op, "a field is not a reference here: remove the `*`");
                }
            }
            // The value is outside the scope of the pattern, which the default order visits first.
            Expr::Let(binding) => {
                self.visit_expr_mut(&mut binding.expr);
                self.visit_pat(&binding.pat);
            }
            Expr::Closure(_) | Expr::Block(_) | Expr::ForLoop(_) | Expr::While(_) => {
                self.scoped(|this| visit_mut::visit_expr_mut(this, expr))
            }
            Expr::If(branch) => {
                self.scoped(|this| {
                    this.visit_expr_mut(&mut branch.cond);
                    this.visit_block_mut(&mut branch.then_branch);
                });
                branch
                    .else_branch
                    .iter_mut()
                    .for_each(|(_, otherwise)| self.visit_expr_mut(otherwise));
            }
            _ => visit_mut::visit_expr_mut(self, expr),
        }
    }

    fn visit_pat_mut(&mut self, pattern: &mut Pat) {
        if let Pat::Ident(binding) = pattern {
            self.shadowed.push(binding.ident.clone());
        }
        visit_mut::visit_pat_mut(self, pattern);
    }

    fn visit_local_mut(&mut self, local: &mut syn::Local) {
        local.init.iter_mut().for_each(|init| self.visit_local_init_mut(init));
        self.visit_pat(&local.pat);
    }

    fn visit_arm_mut(&mut self, arm: &mut syn::Arm) {
        self.scoped(|this| visit_mut::visit_arm_mut(this, arm));
    }

    fn visit_field_value_mut(&mut self, field: &mut syn::FieldValue) {
        field.colon_token.get_or_insert_default();
        self.visit_expr_mut(&mut field.expr);
    }

    fn visit_macro_mut(&mut self, call: &mut Macro) {
        visit_macro(call, |expr, pattern| {
            self.scoped(|this| {
                pattern.inspect(|pattern| this.visit_pat(pattern));
                this.visit_expr_mut(expr);
            });
        });
    }
}
