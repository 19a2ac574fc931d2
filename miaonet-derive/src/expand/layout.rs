//! The walk that gives the layout.

use super::constants::option;
use super::describe::Describer;
use super::{Expander, Shape, enumeration, registry};
use crate::model::{Let, Node, Step};
use crate::syntax::{docs, text};
use proc_macro2::TokenStream;
use syn::ext::IdentExt;
use syn::{Expr, Member};

impl Expander<'_> {
    pub fn layout(&self) -> TokenStream {
        let doc = docs(&self.packet.attrs);
        let steps = self.layout_steps(self.own_shape());
        let validate = option(self.packet.validate.as_ref().map(text).map(|text| code!(#text)));
        let flags = self.newtype().map(|_| code!(flags: __p::flags_of!(Self),));
        let variants = self.variants().iter().map(|variant| {
            let (name, doc) = (variant.name(), docs(&variant.syntax.attrs));
            let (id, direction) = (option(variant.id.as_ref().map(enumeration::id)), registry::direction(variant));
            let steps = self.layout_steps(Shape::of(variant));
            code!(__p::Variant { name: #name, doc: &[#(#doc),*], id: #id, direction: #direction, steps: #steps })
        });
        code! {
            __p::Type {
                doc: &[#(#doc),*],
                validate: #validate,
                steps: #steps,
                variants: __p::vec![#(#variants),*],
                #flags
                ..Self::FACTS.layout::<Self>()
            }
        }
    }

    fn layout_steps(&self, shape: Shape<'_>) -> TokenStream {
        let describer = Describer { fields: &shape.body.fields, args: &self.packet.args };
        let bind = |Let { cell, expr, .. }: &Let| {
            let expr = describer.expr(expr);
            code!(__p::Step::Let { index: #cell, expr: #expr })
        };
        let mut steps = Vec::new();
        for step in &shape.body.steps {
            let step = match step {
                Step::Magic(magic, _) => {
                    let magic = self.magic(magic);
                    code!(__p::Step::Magic(const { #magic }))
                }
                Step::Slot(slot) => {
                    let (cell, name, int) =
                        (slot.cell, slot.name.unraw().to_string(), self.ordered_int(&slot.int));
                    code!(__p::Step::Slot { index: #cell, name: #name, int: const { #int } })
                }
                Step::Let(binding) => bind(binding),
                Step::Tag => code!(__p::Step::Tag(Self::FACTS.tags().int)),
                Step::FrameLen => {
                    let frame = self.frame();
                    code!(const { #frame }.step())
                }
                Step::FrameBody => code!(__p::Step::FrameBody),
                Step::Field(index) => {
                    let field = &shape.body.fields[*index];
                    let Some(node) = field.node() else { continue };
                    steps.extend(field.guard.iter().chain(&field.lets).map(bind));
                    let name = matches!(field.member, Member::Named(_)).then(|| field.name());
                    let (name, doc) = (option(name.map(|name| code!(#name))), &field.docs);
                    let args = all_args(node).into_iter().map(|arg| describer.expr(arg));
                    let ty = self.field_type(field, node);
                    code!(__p::Step::field(#index, #name, &[#(#doc),*], [#(#args),*], #ty::shape, #ty::SIZE))
                }
            };
            steps.push(step);
        }
        if shape.variant.is_some() == self.packet.enumeration.is_some() {
            steps.extend(self.checksum().map(|(checksum, function)| {
                let name = text(function);
                code!(#checksum.step(#name, #function))
            }));
        }
        code!(__p::vec![#(#steps),*])
    }
}

fn all_args(node: &Node) -> Vec<&Expr> {
    let nested = node.key.iter().chain(&node.item).flat_map(|child| all_args(child));
    node.args.iter().flatten().chain(nested).collect()
}
