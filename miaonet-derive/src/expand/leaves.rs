//! The leaves of an expression: the fields, args, context and constants that it mentions.

use super::details::{is_named_as_a_constant, referent};
use super::{Branch, Expander, local};
use crate::model::{Binding, Node};
use crate::syntax::{bare, is_untyped, literal, text, word};
use proc_macro2::{Literal, TokenStream};
use syn::ext::IdentExt;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, ExprLit, ExprPath, Ident, Lit, Path, PathArguments, PathSegment, Type};

pub struct Leaves<'a> {
    expander: &'a Expander<'a>,
    branch: Branch<'a>,
    /// The name of the item in an `until`'s closure, and the witness of its type.
    item: Option<(Ident, Ident)>,
    /// Each `Leaf`, by its text.
    leaves: Vec<(String, TokenStream)>,
    casts: Vec<TokenStream>,
    witnesses: Vec<TokenStream>,
}

impl<'a> Leaves<'a> {
    pub fn new(
        expander: &'a Expander<'a>,
        branch: Branch<'a>,
        item: Option<(Ident, Ident)>,
    ) -> Self {
        Self {
            expander,
            branch,
            item,
            leaves: Vec::new(),
            casts: Vec::new(),
            witnesses: Vec::new(),
        }
    }

    /// The statements that the leaves need before them, the leaves, and the types of the casts.
    pub fn finish(self) -> (TokenStream, Vec<TokenStream>, Vec<TokenStream>) {
        (
            self.witnesses.into_iter().collect(),
            self.leaves.into_iter().map(|leaf| leaf.1).collect(),
            self.casts,
        )
    }

    fn intern(
        &mut self,
        key: String,
        leaf: impl FnOnce(&mut Self) -> Option<TokenStream>,
    ) -> Option<usize> {
        self.leaves.iter().position(|known| known.0 == key).or_else(|| {
            let leaf = leaf(self)?;
            self.leaves.push((key, leaf));
            Some(self.leaves.len() - 1)
        })
    }

    /// The index of `expr`, if it is a leaf.
    pub fn any(&mut self, expr: &Expr) -> Option<usize> {
        self.path(expr).or_else(|| self.constant(expr))
    }

    pub fn cast(&mut self, ty: &Type) -> Option<usize> {
        matches!(ty, Type::Path(_) | Type::Group(_)).then(|| {
            self.casts.push(self.expander.probed(ty));
            self.casts.len() - 1
        })
    }

    /// A variant with fields, in a pattern for the leaf `of`.
    pub fn variant(&mut self, path: &Path, of: usize) -> Option<usize> {
        let name = text(path);
        self.intern(format!("{name} of {of}"), |_| {
            Some(code!(__p::syntax::Leaf::Variant(#name, #of)))
        })
    }

    /// A field, an arg, the context or the item, or a member of one at any depth.
    pub fn path(&mut self, expr: &Expr) -> Option<usize> {
        let (mut root, mut members) = (bare(expr), Vec::new());
        while let Expr::Field(access) = root {
            members.insert(0, &access.member);
            root = bare(&access.base);
        }
        let name = word(root)?;
        let (binding, item) = (Binding::of(name), self.item.clone().filter(|item| item.0 == *name));
        (binding.is_some() || item.is_some()).then_some(())?;
        self.intern(text(quote::quote!(#name #(.#members)*)), |leaves| {
            let (expander, branch) = (leaves.expander, leaves.branch);
            let (kind, probed) = match binding {
                Some(Binding::Field(index)) => {
                    let field = &branch.body.fields[index];
                    let (name, ty, node) = (field.name(), expander.value_type(field), expander.node_type(field.node().unwrap_or(&Node::default())));
                    (code!(Field(#index, #name)), code!(__p::probed_field::<#ty, #node>(__types)))
                }
                Some(Binding::Arg(index)) => {
                    let arg = &expander.packet.args[index];
                    let name = arg.name.unraw().to_string();
                    (code!(Arg(#index, #name)), expander.probed(referent(&arg.ty)))
                }
                Some(Binding::Context) => {
                    let base = &expander.base;
                    (code!(Context), expander.probed(code!(<#base as __p::Format>::Context)))
                }
                None => (code!(Item), expander.witnessed(&item?.1)),
            };
            let members = (1..=members.len()).map(|depth| {
                let name = text(members[depth - 1]).replace("r#", "");
                // The layout has the members of what is on the wire, which may be packed.
                let place = match binding {
                    Some(Binding::Context) => code!((*__scope.context)),
                    Some(Binding::Arg(_)) => code!(#root),
                    _ => return code!((#name, __p::Probed::new::<()>(__p::None))),
                };
                let (witness, members) = (local("member", leaves.witnesses.len()), &members[..depth]);
                let typed = expander.never_called(branch, root, code!(#witness.place(&#place #(.#members)*)));
                leaves.witnesses.push(code!(let #witness = &__p::Witness::new(); _ = #typed;));
                let probed = expander.witnessed(&witness);
                code!((#name, #probed))
            });
            Some(code!(__p::syntax::Leaf::Path(__p::syntax::Root::#kind, #probed, __p::From::from([#(#members),*]))))
        })
    }

    /// A literal, or a path that is named like a constant or a variant.
    pub fn constant(&mut self, expr: &Expr) -> Option<usize> {
        let (expr, name) = (bare(expr), text(bare(expr)));
        self.intern(name.clone(), |leaves| {
            let untyped = |value, debug| code!(__p::syntax::Leaf::Const(__p::Constant::new(#name, __p::Some(#value), #debug, __p::None), __p::None));
            let value = match (expr, literal(expr)) {
                (_, Some(value)) if is_untyped(expr) => return Some(untyped(code!(__p::Literal::Int(#value)), code!(__p::None))),
                (Expr::Lit(ExprLit { lit: Lit::Float(float), .. }), _) if float.suffix().is_empty() => {
                    let value: f64 = float.base10_parse().ok().filter(|float: &f64| float.is_finite())?;
                    let (value, debug) = (Literal::f64_suffixed(value), format!("{value:?}"));
                    return Some(untyped(code!(__p::Literal::Float(#value)), code!(__p::Some(__p::From::from(#debug)))));
                }
                (Expr::Lit(_), _) | (_, Some(_)) => code!(#expr),
                (Expr::Path(path), _) if is_named_as_a_constant(path) && !needs_a_type(path) => {
                    let path = leaves.with_generics(path);
                    code!(#path)
                }
                (Expr::Call(call), _) if call.args.is_empty() && text(&call.func).contains("size_of::<") => code!(#expr),
                _ => return None,
            };
            let plain = leaves.expander.node_type(&Node::default());
            Some(code!(__p::constant_leaf!(#name, #value, #plain, __types)))
        })
    }

    /// `Op::Write as u8`, which has a value even where `Op` gives a probe nothing.
    pub fn cast_constant(&mut self, cast: &syn::ExprCast) -> Option<usize> {
        let is_constant =
            matches!(bare(&cast.expr), Expr::Path(path) if is_named_as_a_constant(path));
        (is_constant && matches!(*cast.ty, Type::Path(_) | Type::Group(_))).then_some(())?;
        let (name, plain) = (text(cast), self.expander.node_type(&Node::default()));
        self.intern(format!("value of {name}"), |_| {
            Some(code!(__p::constant_leaf!(#name, (#cast), #plain, __types)))
        })
    }

    /// Alone, `Tree::Leaf` does not say of what. The type of a field or arg that mentions `Tree` does.
    fn with_generics(&self, path: &ExprPath) -> ExprPath {
        let mut path = path.clone();
        if let Some(owner) = path.path.segments.iter_mut().nth_back(1) {
            let fields = self.branch.body.fields.iter().map(|field| &field.ty);
            let types = fields.chain(self.expander.packet.args.iter().map(|arg| &arg.ty));
            types.for_each(|ty| CopyGenerics(owner).visit_type_mut(&mut ty.clone()));
        }
        path
    }
}

/// Alone, these would have no type.
pub fn needs_a_type(path: &ExprPath) -> bool {
    path.path.segments.last().is_some_and(|last| {
        ["None", "Some", "Ok", "Err", "PhantomData"].iter().any(|name| last.ident == name)
    })
}

/// Gives a segment with no generic arguments those of the first that it visits of the same name.
struct CopyGenerics<'a>(&'a mut PathSegment);

impl VisitMut for CopyGenerics<'_> {
    fn visit_path_segment_mut(&mut self, segment: &mut PathSegment) {
        if segment.ident == self.0.ident
            && self.0.arguments.is_none()
            && let PathArguments::AngleBracketed(mut arguments) = segment.arguments.clone()
        {
            arguments.colon2_token = Some(Default::default());
            self.0.arguments = PathArguments::AngleBracketed(arguments);
        }
        visit_mut::visit_path_segment_mut(self, segment);
    }
}
