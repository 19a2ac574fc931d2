//! The steps of a struct or variant.

use super::names::{Names, Visibility};
use super::run::Run;
use super::{Body, Field, Let, Presence, Role, Slot, Step, member_name};
use crate::attr::{self, FieldAttrs, Named};
use crate::{Errors, syntax};
use std::mem;
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Fields, Member};

/// Lays steps out in order. An enum's is cloned for each variant, once it has the common ones.
#[derive(Clone)]
pub struct Builder<'e> {
    pub errors: &'e Errors,
    pub names: Names<'e>,
    pub run: Run<'e>,
    pub steps: Vec<Step>,
    /// The rest of a frame's header, which waits for the tag's byte to be finished.
    pub waiting: Vec<Step>,
    /// The expressions of the step being built.
    pub lets: Vec<Let>,
    pub cells: usize,
    pub nodes: usize,
}

impl<'e> Builder<'e> {
    pub fn new(errors: &'e Errors) -> Self {
        let (names, run) = (Names::new(errors), Run::new(errors));
        Self {
            errors,
            names,
            run,
            steps: Vec::new(),
            waiting: Vec::new(),
            lets: Vec::new(),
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
        self.steps.push(step);
        if !self.run.is_open() {
            self.steps.append(&mut self.waiting);
        }
    }

    /// Adds `fields`, and returns all the steps. In a `catch_all` the first field takes the ID.
    pub fn finish(&mut self, fields: &Fields, catch_all: bool) -> Body {
        let errors_before = self.errors.count();
        let attrs: Vec<FieldAttrs> =
            fields.iter().map(|field| attr::parse(&field.attrs, "packet", self.errors)).collect();
        let visibility = |attrs: &FieldAttrs| {
            if attrs.skip.is_present() { Visibility::Skipped } else { Visibility::Later }
        };
        let name = |member| match member {
            Member::Named(_) => member_name(&member),
            Member::Unnamed(_) => format!("_{}", member_name(&member)),
        };
        self.names.fields = fields.members().map(name).zip(attrs.iter().map(visibility)).collect();
        let slots = attrs.iter().flat_map(|attrs| &attrs.slot).flat_map(|slots| &slots.items);
        self.names.later_slots = slots.map(|slot| slot.name.unraw().to_string()).collect();

        let mut body = Body::default();
        for (index, ((field, member), attrs)) in
            fields.iter().zip(fields.members()).zip(&attrs).enumerate()
        {
            body.fields.push(self.field(index, field, member, attrs, catch_all && index == 0));
        }
        // A width that could not be read would make the run look unfinished.
        if self.errors.count() == errors_before {
            self.run.finish("");
        }
        body.steps = mem::take(&mut self.steps);
        for step in &mut body.steps {
            if let Step::Slot(slot) = step {
                self.finish_slot(slot);
            }
        }
        body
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
        let mut field =
            Field { member, ty, docs, role: Role::Skipped, guard: None, lets: Vec::new() };
        if is_id {
            let skip = attrs.skip.is_present().then(|| attrs.skip.span());
            for span in attrs.keys().iter().map(|key| key.span()).chain(skip) {
                self.errors.at(span, "this field takes the unknown ID, which the enum's `tag` stores: remove the attribute");
            }
            field.role = Role::UnknownId;
        } else if attrs.skip.is_present() {
            for key in attrs.keys() {
                self.errors.at(
                    key.span(),
                    format!("a skipped field is not on the wire: remove `{key}` or `skip`"),
                );
            }
            return field;
        } else {
            self.wire_field(index, &mut field, attrs);
        }
        self.names.fields[index].1 = Visibility::Earlier;
        field
    }

    fn wire_field(&mut self, index: usize, field: &mut Field, attrs: &FieldAttrs) {
        let endian = attrs.endian.as_ref().map(|endian| endian.value);
        for Named { name, value } in attrs.slot.iter().flat_map(|slots| &slots.items) {
            if self.names.is_taken(name) {
                self.errors.at(
                    name.span(),
                    format!("a field, slot or arg is already called `{name}`: rename the slot"),
                );
            }
            let (cell, int) = (self.next_cell(), self.run.place(value, endian));
            let slot = Slot { cell, name: name.clone(), int, bits: Vec::new(), is_number: false };
            self.names.slots.push(slot.clone());
            self.push(Step::Slot(slot));
        }
        if let Some(magic) = &attrs.magic {
            let magic = self.run.place_magic(magic, endian);
            self.push(Step::Magic(magic, field.name()));
        }
        let node = self.node(attrs, field.ty.span());
        if node.has_bit_prefix && !self.waiting.is_empty() {
            self.errors.on(
                &field.ty,
                "this field's data would be inside the frame's header: finish the tag's byte first",
            );
        }
        field.lets = mem::take(&mut self.lets);
        if let Some(Presence::Let(_)) = node.presence {
            field.guard = Some(field.lets.remove(0));
        }
        field.role = Role::Wire(Box::new(node));
        self.push(Step::Field(index));
    }

    /// Brings in what the slot's users said of it.
    fn finish_slot(&self, slot: &mut Slot) {
        if let Some(used) = self.names.slots.iter().find(|used| used.cell == slot.cell) {
            slot.clone_from(used);
        }
        if slot.is_number && !slot.bits.is_empty() {
            self.errors.at(
                slot.name.span(),
                "a slot holds presence bits or a number, not both: for a length whose 0 means absent, use `none = 0`",
            );
        }
    }
}
