//! The attributes of one field or item.

use super::body::Builder;
use super::scope::AtField;
use super::{Gives, Int, Let, Origin, Presence, RunPosition, Source};
use crate::attr::{
    Attributes, Endian, Entry, FieldAttrs, Nested, PRESENCE, Qualified, Stated, Until, Value,
};
use crate::check;
use proc_macro2::{Span, TokenStream};
use syn::Expr;

/// The attributes of a field, or of what it holds.
#[derive(Clone, Default)]
pub struct Node {
    /// Unique within the type. `None` if there are no attributes.
    pub number: Option<usize>,
    /// What the table says of each attribute.
    pub entries: Vec<&'static Entry>,
    /// The names of its wrappers, from the outside in: those around an `Option`, and those inside.
    pub outer_wrappers: Vec<&'static str>,
    pub inner_wrappers: Vec<&'static str>,
    /// The members of the library's `Attrs` that attributes have given themselves.
    pub members: Vec<(&'static str, TokenStream)>,
    pub endian: Option<Endian>,
    pub presence: Option<Presence>,
    pub len: Option<Source>,
    pub has_terminator: bool,
    /// The transform, and its position among the field's.
    pub via: Option<(Let, usize)>,
    pub count: Option<Source>,
    /// The closure that picks the last item.
    pub last: Option<Let>,
    pub tag: Option<Source>,
    pub repr: Option<Source>,
    pub wrapping: bool,
    pub max: Option<Expr>,
    pub args: Option<Vec<Expr>>,
    pub with: Option<syn::Type>,
    /// `item(…)`, or `value(…)` if `is_map`.
    pub item: Option<Box<Node>>,
    pub key: Option<Box<Node>>,
    pub is_map: bool,
    /// Whether it is that of an item, a key or a value, and not of a field.
    pub is_item: bool,
    pub starts_mid_byte: bool,
    pub ends_mid_byte: bool,
    /// Whether its length or count is in a bit run.
    pub has_bit_prefix: bool,
    /// Whether its `endian` has a use already, in a hidden integer.
    pub orders_a_step: bool,
    /// Whether a `repr` reaches it from a container, and whether `args` do.
    pub inherits_repr: bool,
    pub inherits_args: bool,
    /// Whether its field is named as one of the commonest built-in types, and loses nothing. Those
    /// need no checks of their own, which saves compile time.
    pub is_built_in: bool,
}

impl Node {
    /// The nodes of its keys and items.
    pub fn children(&self) -> impl Iterator<Item = &Self> {
        self.key.iter().chain(&self.item).map(|child| &**child)
    }

    /// Whether `test` holds of it, or of anything inside it.
    pub fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.children().any(|child| child.any(test))
    }

    /// Whether it, or anything that it holds, is handed `args` or a closure.
    pub fn has_args(&self) -> bool {
        self.any(&|node| node.args.is_some() || node.last.is_some())
    }

    pub fn has_codec(&self) -> bool {
        self.any(&|node| node.with.is_some())
    }

    /// Its `args` and those of all that it holds.
    pub fn all_args(&self) -> Vec<&Expr> {
        self.args.iter().flatten().chain(self.children().flat_map(Self::all_args)).collect()
    }

    pub fn recognize(&mut self, ty: &syn::Type) {
        const NAMES: &[&str] = &[
            "u8", "u16", "u32", "u64", "u128", "i8", "i16", "i32", "i64", "i128", "f32", "f64",
            "bool", "char", "String", "Option", "Vec",
        ];

        let text = crate::syntax::text(ty);
        let mut words = text.split(['<', '>']).filter(|word| !word.is_empty());
        let may_round = text.contains('f') && self.any(&|node| node.repr.is_some());
        self.is_built_in =
            !self.has_codec() && !may_round && words.all(|word| NAMES.contains(&word));
    }

    fn pass_down(&mut self) {
        let (repr, args) =
            (self.inherits_repr || self.repr.is_some(), self.inherits_args || self.args.is_some());
        for child in self.key.iter_mut().chain(&mut self.item) {
            (child.inherits_repr, child.inherits_args) = (repr, args);
            child.pass_down();
        }
    }
}

impl Builder<'_> {
    /// The node of an item, or of a field whose hidden integers have been placed.
    pub fn node(&mut self, attrs: &FieldAttrs, span: Span, is_item: bool) -> Node {
        let is_step = |attr: &Stated<'_>| {
            ["slot", "length", "checksum"].contains(&attr.entry.key)
                || attr.key == "magic" && !is_item
        };
        let (steps, stated): (Vec<_>, Vec<_>) = attrs.stated().into_iter().partition(is_step);
        if !steps.is_empty() || !stated.is_empty() {
            check::field(attrs, self.errors);
        }
        if self.run.is_stream {
            check::a_bit_stream_has_no_byte_attributes(attrs, self.errors);
        }
        let mut node =
            Node { is_item, orders_a_step: !steps.is_empty(), ..self.constants(attrs, &stated) };
        if let Some(when) = &attrs.when {
            node.presence = Some(self.condition(&when.value));
            if self.run.is_stream && matches!(node.presence, Some(Presence::Remaining)) {
                self.errors.on(
                    &when.value,
                    "`remaining` counts whole bytes, which a `bits` type does not have: put the field in a type that holds this one",
                );
            }
        }
        let scope = &mut AtField { builder: self, endian: node.endian };
        node.members = stated
            .iter()
            .filter_map(|attr| Some((attr.entry.key, (attr.member)(scope)?)))
            .collect();
        self.place_integers(attrs, &mut node, span);
        self.expressions(attrs, &mut node);
        node.key = attrs.key.as_ref().map(|key| self.nested(key));
        node.item = attrs.item.as_ref().or(attrs.value.as_ref()).map(|item| self.nested(item));
        node.pass_down();
        if let Some(args) =
            attrs.args.as_ref().filter(|args| node.all_args().len() > args.items.len())
        {
            self.errors.at(args.key.span(), "`args` are given here and to the items too: keep one");
        }
        if let Some(pad) = attrs
            .pad
            .as_ref()
            .filter(|_| !matches!(node.len, Some(Source { origin: Origin::Const(_), .. })))
        {
            self.errors.at(
                pad.key.span(),
                "`pad` fills a field of constant length: add one, as in `len = 16`",
            );
        }
        if !stated.is_empty() || node.starts_mid_byte || is_item {
            node.number = Some(self.next_node());
        }
        node
    }

    /// The node with all that is known without its place.
    fn constants(&self, attrs: &FieldAttrs, stated: &[Stated<'_>]) -> Node {
        let none = attrs.none.as_ref().map(|none| self.names.constant(&none.key, &none.value));
        let has_terminator = attrs.until.is_some() && !attrs.picks_last();
        // Text and sequences look for their own terminator, unless it is among a transform's bytes.
        let is_wrapper =
            |attr: &&Stated<'_>| attr.key != "until" || has_terminator && attrs.via.is_some();
        let order = |key: &str| FieldAttrs::keys().iter().position(|known| *known == key);
        let wrappers = |is_outer| {
            let own = stated
                .iter()
                .filter(is_wrapper)
                .filter_map(|attr| Some((attr.entry.key, attr.entry.wrapper?)));
            own.filter(|&(key, _)| is_outer == (order(key) < order(PRESENCE)))
                .map(|(_, wrapper)| wrapper)
                .collect()
        };
        Node {
            entries: stated.iter().map(|attr| attr.entry).collect(),
            outer_wrappers: wrappers(true),
            inner_wrappers: wrappers(false),
            endian: attrs.endian.as_ref().map(|endian| endian.value),
            presence: none.map(Presence::Unless),
            has_terminator,
            wrapping: attrs.wrapping.is_some(),
            max: attrs.max.as_ref().map(|max| max.value.clone()),
            with: attrs.with.as_ref().map(|with| with.value.clone()),
            is_map: attrs.key.is_some() || attrs.value.is_some(),
            ..Node::default()
        }
    }

    fn expressions(&mut self, attrs: &FieldAttrs, node: &mut Node) {
        node.args = attrs
            .args
            .as_ref()
            .map(|args| args.items.iter().map(|arg| self.names.resolve(arg)).collect());
        if let Some(via) = &attrs.via {
            let position =
                self.lets.iter().filter(|earlier| earlier.gives == Gives::Transform).count();
            node.via =
                Some((self.bind(self.names.resolve(&via.value), Gives::Transform), position));
        }
        if let Some(Qualified { value: Until::Last(closure), .. }) = &attrs.until {
            let resolved = self.names.resolve(&Expr::Closure(closure.clone()));
            if super::Binding::any_in(&resolved) {
                self.errors.on(closure, "this closure sees only its item: for a list that another field ends, use `count` or `len`");
            }
            node.last = Some(self.bind(resolved, Gives::LastItem));
        }
    }

    /// Places the prefixes and then the value in the bit run, in wire order.
    fn place_integers(&mut self, attrs: &FieldAttrs, node: &mut Node, span: Span) {
        let (endian, before) = (node.endian, self.run.offset());
        node.len = self.prefix(attrs.len.as_ref(), endian, &mut node.has_bit_prefix);
        if let Some(via) = &attrs.via {
            self.run.require_boundary(via.key.span(), "a transform's bytes");
        }
        node.count = self.prefix(attrs.count.as_ref(), endian, &mut node.has_bit_prefix);
        let data_start = self.run.offset();
        if data_start != 0 && attrs.repr.is_none() && attrs.tag.is_none() {
            self.run.check_order(span, endian);
        }
        node.tag = attrs.tag.as_ref().map(|tag| self.source(&tag.key, &tag.value, endian));
        node.repr = attrs.repr.as_ref().and_then(|repr| self.wire_integer(repr, endian, false));
        (node.starts_mid_byte, node.ends_mid_byte) = (data_start != 0, self.run.is_open());
        let region =
            attrs.len.as_ref().map(|len| &len.key).or(attrs.via.as_ref().map(|via| &via.key));
        if let Some(key) = region.filter(|_| node.ends_mid_byte) {
            let message = format!(
                "`{key}` counts whole bytes, so the field cannot end inside one: for a list of bits, write `item(repr = u1)`"
            );
            self.errors.at(key.span(), message);
        }
        if let Some(align) = attrs.align.as_ref().filter(|_| before != 0 || node.ends_mid_byte) {
            self.errors.at(
                align.key.span(),
                "`align` counts whole bytes: move the bit run into a struct, and align that",
            );
        }
        if let Some(when) = attrs.when.as_ref().filter(|_| self.run.offset() != before) {
            self.errors.at(
                when.key.span(),
                "a field under `when` must take whole bytes, or what follows would move: use `none`, an enum, or a `bits` type",
            );
        }
    }

    fn prefix(
        &mut self,
        attr: Option<&Value<Expr>>,
        endian: Option<Endian>,
        in_run: &mut bool,
    ) -> Option<Source> {
        let Value { key, value } = attr?;
        let source = self.source(key, value, endian);
        *in_run |=
            matches!(&source.origin, Origin::Prefix(int) if int.place != RunPosition::Aligned);
        self.run.require_boundary(key.span(), &format!("the data after this `{key}`"));
        Some(source)
    }

    /// The node of `item(…)`, `key(…)` or `value(…)`, which has a bit run to itself.
    fn nested(&mut self, nested @ Nested { key, attrs }: &Nested<FieldAttrs>) -> Box<Node> {
        check::an_item_is_not_a_field(nested, self.errors);
        let outer = self.run.set_aside();
        let mut node = self.node(attrs, key.span(), true);
        // An item that is just a few bits goes on from the one before it.
        let prefixes = node.repr.iter_mut().chain(&mut node.tag).filter_map(|source| {
            match &mut source.origin {
                Origin::Prefix(int) => Some(int),
                _ => None,
            }
        });
        match prefixes.into_iter().find(|int| int.place == RunPosition::StartsRun) {
            Some(Int { place, .. })
                if key == "item" && attrs.magic.is_none() && attrs.len.is_none() =>
            {
                *place = RunPosition::InRun
            }
            _ => self.run.finish(""),
        }
        self.run = outer;
        Box::new(node)
    }
}
