//! The steps of a struct or variant.

use super::bit_run::BitRun;
use super::names::{Names, Visibility};
use super::ranges::Placed;
use super::{
    Defaulted, Field, Gives, Hidden, Let, Origin, Presence, Step, Storage, Wraps, member_name,
};
use crate::attr::{self, FieldAttrs};
use crate::{Errors, check, syntax};
use std::collections::BTreeMap;
use std::mem;
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Fields, Member, Type};

/// Lays steps out in order. An enum's is cloned for each variant, once it has the common ones.
#[derive(Clone)]
pub struct Builder<'e> {
    pub errors: &'e Errors,
    pub names: Names<'e>,
    pub run: BitRun<'e>,
    pub placed: Vec<Placed>,
    /// The rest of a frame's header, which waits for the tag's byte to be finished.
    pub waiting: Vec<Step>,
    /// The expressions of the step being built.
    pub lets: Vec<Let>,
    pub hidden: BTreeMap<usize, Hidden>,
    pub cells: usize,
    pub nodes: usize,
}

impl<'e> Builder<'e> {
    pub fn new(errors: &'e Errors) -> Self {
        Self {
            errors,
            names: Names::new(errors),
            run: BitRun::new(errors),
            placed: Vec::new(),
            waiting: Vec::new(),
            lets: Vec::new(),
            hidden: BTreeMap::new(),
            cells: 0,
            nodes: 0,
        }
    }

    pub fn next_cell(&mut self) -> usize {
        self.cells += 1;
        self.cells - 1
    }

    /// Numbers start at 1, since 0 is the type's own format.
    pub fn next_node(&mut self) -> usize {
        self.nodes += 1;
        self.nodes
    }

    pub fn push(&mut self, step: Step) {
        self.push_named(step, String::new());
    }

    /// `name` is what `over` can call it.
    pub fn push_named(&mut self, step: Step, name: String) {
        self.placed.push(Placed { name, ends_mid_byte: self.run.is_open(), ..step.into() });
        if !self.run.is_open() {
            self.placed.extend(self.waiting.drain(..).map(Placed::from));
        }
    }

    /// Lays `fields` out. If `keeps_id`, the first of them takes the ID.
    pub fn fields(&mut self, fields: &Fields, keeps_id: bool) -> Vec<Field> {
        let errors_before = self.errors.count();
        let attrs: Vec<FieldAttrs> =
            fields.iter().map(|field| attr::parse(&field.attrs, "packet", self.errors)).collect();
        let visibility = |attrs: &FieldAttrs| {
            if attrs.skip.is_some() { Visibility::Skipped } else { Visibility::Later }
        };
        let name = |member| match member {
            Member::Named(_) => member_name(&member),
            Member::Unnamed(_) => format!("_{}", member_name(&member)),
        };
        self.names.fields = fields.members().map(name).zip(attrs.iter().map(visibility)).collect();
        let slots = attrs.iter().flat_map(|attrs| &attrs.slot).flat_map(|slots| &slots.items);
        self.names.later_slots = slots.map(|slot| slot.name.unraw().to_string()).collect();

        let all = fields.iter().zip(fields.members()).zip(&attrs).enumerate();
        let fields = all.map(|(index, ((field, member), attrs))| {
            self.field(index, field, member, attrs, keeps_id && index == 0)
        });
        let fields = fields.collect();
        // A width that could not be read would make the run look unfinished.
        if self.errors.count() == errors_before {
            self.run.finish("");
        }
        self.finish_slots();
        fields
    }

    fn field(
        &mut self,
        index: usize,
        syntax: &syn::Field,
        member: Member,
        attrs: &FieldAttrs,
        is_id: bool,
    ) -> Field {
        let (ty, docs) = (syntax.ty.clone(), syntax::docs(&syntax.attrs));
        let mut field = Field {
            member,
            ty,
            docs,
            storage: Storage::Skipped,
            guard: None,
            lets: Vec::new(),
            default: None,
        };
        if is_id {
            check::has_no_attributes(attrs, "", self.errors, |_| {
                "this field takes the ID, which the enum's `tag` stores: remove the attribute"
                    .into()
            });
            field.storage = Storage::Id;
        } else if attrs.skip.is_some() {
            check::has_no_attributes(attrs, "skip", self.errors, |key| {
                format!("a skipped field is not on the wire: remove `{key}` or `skip`")
            });
            return field;
        } else {
            self.hidden_before(&field, attrs);
            self.wire_field(index, &mut field, attrs);
        }
        self.names.fields[index].1 = Visibility::Earlier;
        field
    }

    fn hidden_before(&mut self, field: &Field, attrs: &FieldAttrs) {
        let endian = attrs.endian.as_ref().map(|endian| endian.value);
        for slot in attrs.slot.iter().flat_map(|slots| &slots.items) {
            self.slot(slot, endian);
        }
        if let Some(length) = attrs.length.as_ref().filter(|_| !self.run.is_stream) {
            self.length(length, endian, field.name());
        }
        if let Some(magic) = &attrs.magic {
            self.magic(magic, endian, field.name());
        }
        if let Some(step) =
            attrs.checksum.as_ref().and_then(|sum| self.checksum(sum, endian, Some(field.name())))
        {
            self.push(step);
        }
    }

    fn wire_field(&mut self, index: usize, field: &mut Field, attrs: &FieldAttrs) {
        let mut node = self.node(attrs, field.ty.span(), false);
        if node.has_bit_prefix && !self.waiting.is_empty() {
            self.errors.on(
                &field.ty,
                "this field's data would be inside the frame's header: finish the tag's byte first",
            );
        }
        if matches!(&field.ty, Type::Tuple(tuple) if tuple.elems.is_empty()) {
            (node.starts_mid_byte, node.ends_mid_byte) = (false, false);
        }
        check::a_transformed_field_does_not_borrow(attrs, &field.ty, self.errors);
        node.recognize(&field.ty);
        field.lets = mem::take(&mut self.lets);
        if let Some(Presence::Let(_)) = node.presence {
            field.guard = Some(field.lets.remove(0));
        }
        if let Some(default) = &attrs.default
            && let Some(presence) = node.presence.take()
        {
            if let Some(ignorable) = attrs.ignorable.as_ref().filter(|_| field.guard.is_none()) {
                self.errors.at(ignorable.key.span(), "this field is sent whenever it needs to be, so it is never dropped: remove `ignorable`");
            }
            let expr = self.names.constant(&default.key, &default.value);
            let value = Let { cell: self.next_cell(), expr, gives: Gives::Default };
            field.default =
                Some(Defaulted { presence, value, is_ignorable: attrs.ignorable.is_some() });
        }
        let has_a_prefix = !node.is_built_in
            && node.len.as_ref().is_some_and(|len| matches!(len.origin, Origin::Prefix(_)));
        field.storage = Storage::Wire(Box::new(node));
        let position = self.placed.len();
        self.push_named(Step::Field(index), self.names.fields[index].0.clone());
        self.placed[position].has_a_prefix = has_a_prefix;
    }

    /// Brings in what each slot's users said of it.
    fn finish_slots(&mut self) {
        for used in &self.names.slots {
            if used.is_number && !used.bits.is_empty() {
                self.errors.at(
                    used.name.span(),
                    "a slot holds presence bits or a number, not both: for a length whose 0 means absent, use `none = 0`",
                );
            }
            for placed in &self.placed {
                if let Step::Hidden(number, _) = &placed.step
                    && let Some(Hidden { wraps: Wraps::Slot(slot), span, .. }) =
                        self.hidden.get_mut(number)
                    && slot.cell == used.cell
                {
                    slot.clone_from(used);
                    // If the slot lacks a bit, that is most likely its highest.
                    *span = used
                        .bits
                        .iter()
                        .max_by_key(|bit| syntax::literal(bit).unwrap_or(i128::MAX))
                        .map_or(*span, Spanned::span);
                }
            }
        }
    }
}
