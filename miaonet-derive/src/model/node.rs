//! The attributes of one field or item, checked against each other.

use super::body::Builder;
use super::run::Run;
use super::{Int, Node, Origin, Place, Presence, Source};
use crate::attr::{Endian, FieldAttrs, Nested, Until, Value, constant_bytes};
use crate::syntax::literal;
use proc_macro2::Span;
use std::mem;
use syn::{Expr, Ident};

/// Pairs that cannot go together, and why not.
const CONFLICTS: &[(&str, &[&str], &str)] = &[
    ("none", &["when"], "both say whether the `Option` is there: keep one"),
    ("until", &["count"], "both say where the data ends: keep one"),
    (
        "item",
        &["key", "value"],
        "are for different types: a sequence takes `item`, and a map `key` and `value`",
    ),
    ("tag", &["repr"], "are for different types: an enum takes `tag`, and a number `repr`"),
    (
        "with",
        &[
            "repr",
            "count",
            "until",
            "tag",
            "encoding",
            "min",
            "max",
            "max_utf16",
            "item",
            "key",
            "value",
            "args",
        ],
        "do not combine, because a custom codec decides its own bytes: for the items of a sequence, write `item(with = …)`",
    ),
];

impl Builder<'_> {
    /// The node of a field whose slots and magic have been placed.
    pub fn node(&mut self, attrs: &FieldAttrs, span: Span) -> Node {
        let keys = attrs.keys();
        self.check_conflicts(&keys);
        let endian = attrs.endian.as_ref().map(|endian| endian.value);
        let constant = |attr: &Option<Value<Expr>>| {
            attr.as_ref().map(|attr| self.names.constant(&attr.key, &attr.value))
        };
        let mut node = Node {
            endian,
            pad: constant(&attrs.pad),
            align: constant(&attrs.align),
            min: constant(&attrs.min),
            max: constant(&attrs.max),
            max_utf16: constant(&attrs.max_utf16),
            presence: constant(&attrs.none).map(Presence::Unless),
            until: attrs.until.as_ref().map(|until| until.value.clone()),
            encoding: attrs.encoding.as_ref().map(|encoding| encoding.value.clone()),
            with: attrs.with.as_ref().map(|with| with.value.clone()),
            args: attrs
                .args
                .as_ref()
                .map(|args| args.items.iter().map(|arg| self.names.resolve(arg)).collect()),
            is_map: attrs.key.is_some() || attrs.value.is_some(),
            orders_a_step: attrs.slot.is_some() || attrs.magic.is_some(),
            ..Node::default()
        };
        if let Some(Value { key, value: Until::Unit(until) | Until::Bytes(until) }) = &attrs.until {
            self.names.constant(key, until);
        }
        if let Some(when) = &attrs.when {
            node.presence = Some(self.condition(&when.value));
        }
        self.place_integers(attrs, &mut node, span);
        self.check_padding_and_bounds(attrs, &node);
        node.key = attrs.key.as_ref().map(|key| self.nested(key));
        node.item = attrs.item.as_ref().or(attrs.value.as_ref()).map(|item| self.nested(item));
        if let Some(args) = &attrs.args
            && node.item.iter().chain(&node.key).any(|child| child.has_args())
        {
            self.errors.at(args.key.span(), "`args` are given here and to the items too: keep one");
        }
        let is_own = |key: &&Ident| !["slot", "magic"].iter().any(|step| key == step);
        if keys.iter().any(is_own) || node.starts_mid_byte {
            node.number = Some(self.next_node());
        }
        node
    }

    /// Places the prefixes and then the value in the bit run, in wire order.
    fn place_integers(&mut self, attrs: &FieldAttrs, node: &mut Node, span: Span) {
        let (endian, before) = (node.endian, self.run.offset());
        node.len = self.prefix(&attrs.len, endian, &mut node.has_bit_prefix);
        node.count = self.prefix(&attrs.count, endian, &mut node.has_bit_prefix);
        let data_start = self.run.offset();
        if data_start != 0 && attrs.repr.is_none() && attrs.tag.is_none() {
            self.run.check_order(span, endian);
        }
        node.tag = attrs.tag.as_ref().map(|tag| self.source(&tag.key, &tag.value, endian));
        node.repr = attrs.repr.as_ref().map(|repr| self.run.place(&repr.value, endian));
        (node.starts_mid_byte, node.ends_mid_byte) = (data_start != 0, self.run.is_open());
        if let Some(len) = attrs.len.as_ref().filter(|_| node.ends_mid_byte) {
            self.errors
                .at(len.key.span(), "`len` counts whole bytes, so the field cannot end inside one: for a list of bits, write `item(repr = u1)`");
        }
        let is_in_run = before != 0 || node.ends_mid_byte;
        if let Some(align) = attrs.align.as_ref().filter(|_| is_in_run) {
            self.errors.at(
                align.key.span(),
                "`align` counts whole bytes: move the bit run into a struct, and align that",
            );
        }
        if let Some(when) = attrs.when.as_ref().filter(|_| self.run.offset() != before) {
            self.errors.at(
                when.key.span(),
                "a field under `when` must take whole bytes, or what follows would move: use `none`, or an enum",
            );
        }
    }

    fn prefix(
        &mut self,
        attr: &Option<Value<Expr>>,
        endian: Option<Endian>,
        in_run: &mut bool,
    ) -> Option<Source> {
        let Value { key, value } = attr.as_ref()?;
        let source = self.source(key, value, endian);
        *in_run |= matches!(&source.origin, Origin::Prefix(int) if int.place != Place::Aligned);
        self.run.require_boundary(key.span(), &format!("the data after this `{key}`"));
        Some(source)
    }

    /// The node of `item(…)`, `key(…)` or `value(…)`, which has a bit run to itself.
    fn nested(&mut self, Nested { key, attrs }: &Nested<FieldAttrs>) -> Box<Node> {
        let misplaced = attrs.slot.as_ref().map(|slot| slot.key.span());
        if let Some(span) = misplaced.or(attrs.skip.is_present().then(|| attrs.skip.span())) {
            self.errors.at(
                span,
                format!("only a field can have this: make the {key} a struct of its own"),
            );
        }
        let outer = mem::replace(&mut self.run, Run::new(self.errors));
        let endian = attrs.endian.as_ref().map(|endian| endian.value);
        let magic = attrs.magic.as_ref().map(|magic| self.run.place_magic(magic, endian));
        let mut node = self.node(attrs, key.span());
        node.number.get_or_insert_with(|| self.next_node());
        // An item that is just a few bits goes on from the one before it.
        let tag = node.tag.iter_mut().filter_map(|tag| match &mut tag.origin {
            Origin::Prefix(int) => Some(int),
            _ => None,
        });
        let mut narrow =
            node.repr.iter_mut().chain(tag).filter(|int| int.place == Place::StartsRun);
        match narrow.next() {
            Some(Int { place, .. }) if key == "item" && magic.is_none() && attrs.len.is_none() => {
                *place = Place::InRun
            }
            _ => self.run.finish(""),
        }
        self.run = outer;
        Box::new(Node { magic, ..node })
    }

    fn check_conflicts(&self, keys: &[&Ident]) {
        for (name, others, why) in CONFLICTS {
            for other in keys.iter().filter(|key| others.iter().any(|other| *key == other)) {
                if keys.iter().any(|key| key == name) {
                    self.errors.at(other.span(), format!("`{name}` and `{other}` {why}"));
                }
            }
        }
    }

    fn check_padding_and_bounds(&self, attrs: &FieldAttrs, node: &Node) {
        if let Some(pad) = &attrs.pad {
            if !matches!(node.len, Some(Source { origin: Origin::Const(_), .. })) {
                self.errors.at(
                    pad.key.span(),
                    "`pad` fills a field of constant length: add one, as in `len = 16`",
                );
            } else if constant_bytes(&pad.value) {
                self.errors.on(&pad.value, "`pad` is one byte or code unit, as in `pad = b' '`");
            }
        }
        if let (Some(min), Some(max)) = (&node.min, &node.max)
            && literal(min).zip(literal(max)).is_some_and(|(min, max)| min > max)
        {
            self.errors.on(min, "`min` is above `max`, so no value would do");
        }
    }
}
