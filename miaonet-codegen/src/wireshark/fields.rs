//! The fields that a dissector registers, and their names in filters.
//!
//! A newtype's value and an enum's tag are read by that type's own function, but a user looks for
//! them under the field that holds the type. So that field gets its own version of each, which the
//! runtime shows in its place.

use super::syntax::{integer, quoted, table};
use crate::plan::*;
use crate::print::{Code, Names, snake};
use miaonet_schema::Role;
use miaonet_schema::layout::{Address, IntType};
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// The names that the runtime registers for itself.
const RESERVED: &str =
    "to_server state undecoded malformed bad_checksum incomplete no_hook unchecked abridged";

/// The table `fields`, whose keys are filter names, with `#2`, `#3`… where fields share one.
pub struct Fields {
    entries: BTreeMap<String, Vec<String>>,
    /// The key of each of [`Plan::items`], if it has a field.
    keys: Vec<Option<String>>,
    /// Assignments that tie one field to another.
    links: BTreeSet<String>,
}

/// An owner, and the path to a field within it.
type Place<'p> = (&'p str, &'p [String]);

/// How a field takes its value.
struct Form {
    /// A key of Wireshark's `ftypes`.
    ftype: String,
    /// Fields can share a name only if this is the same.
    family: String,
    entries: Vec<String>,
    members: Members,
}

/// What goes under a field. Two fields with the same entries are one only if this is the same too.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Members {
    None,
    Port,
    Status,
    Flags(TypeId),
}

struct Builder<'p> {
    plan: &'p Plan,
    fields: Fields,
    taken: Names,
    /// The filter name of each place, and the key of the first field to have that name, once one has.
    bases: HashMap<Place<'p>, (String, Option<String>)>,
    /// The filter name that was given for each wanted name, place and [family](Form::family).
    names: HashMap<(String, Place<'p>, String), String>,
    /// The key of each field, by its entries and members.
    keys: HashMap<(Vec<String>, Members), String>,
    /// How many fields have each filter name.
    counts: HashMap<String, usize>,
}

impl Fields {
    pub fn of_plan(plan: &Plan) -> Self {
        // What a variant holds directly is its one field.
        let held = held_items(plan);
        let holders = held.iter().map(|(holder, _)| match &plan[*holder] {
            variant if variant.field.is_empty() => {
                Item { field: vec!["value".into()], doc: Vec::new(), ..variant.clone() }
            }
            field => field.clone(),
        });
        let holders: Vec<_> = holders.collect();
        let fields = Self { entries: BTreeMap::new(), keys: Vec::new(), links: BTreeSet::new() };
        let (bases, names, keys, counts) = Default::default();
        let mut builder =
            Builder { plan, fields, taken: Names::new(RESERVED), bases, names, keys, counts };
        // Names that the user chose come before those of hidden fields.
        for item in plan.items.iter().chain(&holders) {
            let taken = &mut builder.taken;
            builder.bases.entry(place(item)).or_insert_with(|| (taken.claim(&wanted(item)), None));
        }
        let spans = plan.items.iter().map(|item| item.role.map(|_| builder.span(item, item)));
        builder.fields.keys = spans.collect();
        let renamed =
            holders.iter().zip(&held).map(|(holder, it)| builder.span(holder, &plan[it.1]));
        let renamed: Vec<_> = renamed.collect();
        for (index, item) in plan.items.iter().enumerate() {
            if item.role.is_none() {
                builder.fields.keys[index] = Some(builder.part(item));
            }
        }
        let mut fields = builder.fields;
        for ((holder, own), renamed) in held.into_iter().zip(renamed) {
            let [holder, own, renamed] = [fields.of(holder), fields.of(own), reference(&renamed)];
            if own != renamed {
                fields.links.insert(format!("rename({holder}, {own}, {renamed})"));
            }
        }
        fields
    }

    /// The expression for an item's field.
    pub fn of(&self, item: ItemId) -> String {
        self.keys[item.0].as_deref().map_or("nil".into(), reference)
    }

    pub fn print(&self, code: &mut Code) {
        code.gap();
        for (key, entries) in &self.entries {
            code.line(format!("{} = {}", reference(key), table(entries)));
        }
        code.gap();
        self.links.iter().for_each(|link| code.line(link));
    }
}

fn reference(key: &str) -> String {
    format!("fields[\"{key}\"]")
}

fn place(item: &Item) -> Place<'_> {
    (item.owner, &item.field)
}

fn wanted(item: &Item) -> String {
    let word =
        |name: &String| if name.parse::<usize>().is_ok() { name.clone() } else { snake(name) };
    [snake(item.owner)].into_iter().chain(item.field.iter().map(word)).collect::<Vec<_>>().join(".")
}

/// The end of a hidden field's name, the word after its label, and its description.
fn role_words(role: Role, is_own: bool) -> Option<(&'static str, &'static str, &'static str)> {
    Some(match role {
        Role::Tag if is_own => ("tag", "tag", "Which variant it is"),
        Role::Len => ("len", "len", "A length in bytes"),
        Role::Count => ("count", "count", "A number of items or code units"),
        Role::Presence => ("present", "presence", "Whether it is there"),
        Role::Slot => ("", "slot", "A number that later fields depend on"),
        Role::Magic => ("magic", "magic", "A constant"),
        Role::Terminator => ("terminator", "terminator", "What ends it"),
        Role::Padding => ("padding", "padding", "Unused bytes or bits"),
        Role::Checksum => ("checksum", "checksum", "A checksum"),
        Role::Transformed => ("transformed", "transformed", "Its bytes as they are sent"),
        _ => return None,
    })
}

impl<'p> Builder<'p> {
    /// Adds a field of `holder`'s place, with `suffix` after that name, and gives its key.
    fn add(
        &mut self,
        holder: &'p Item,
        suffix: &str,
        label: &str,
        doc: &str,
        form: Form,
    ) -> String {
        let (base, first) = self.bases.get_mut(&place(holder)).expect("every place has a name");
        let wanted = if suffix.is_empty() { base.clone() } else { format!("{base}.{suffix}") };
        let is_first = suffix.is_empty() && first.is_none();
        let name = self.names.entry((wanted.clone(), place(holder), form.family));
        let name =
            name.or_insert_with(|| if is_first { wanted } else { self.taken.claim(&wanted) });

        let mut entries = vec![
            format!("name = \"{name}\""),
            format!("label = {}", quoted(label)),
            format!("type = \"{}\"", form.ftype),
        ];
        entries.extend(form.entries);
        entries.extend((!doc.is_empty()).then(|| format!("doc = {}", quoted(doc))));
        let all = &mut self.fields.entries;
        let key = self.keys.entry((entries.clone(), form.members)).or_insert_with(|| {
            let nth = self.counts.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
            let key = if *nth == 1 { name.clone() } else { format!("{name}#{nth}") };
            all.insert(key.clone(), entries);
            key
        });
        if is_first {
            *first = Some(key.clone());
        }
        key.clone()
    }

    /// A part's field is that of its value, if it has one.
    fn part(&mut self, item: &'p Item) -> String {
        if let Some(key) = &self.bases[&place(item)].1 {
            return key.clone();
        }
        let is_variant = item.field.is_empty();
        let form = Form::plain("NONE").with(is_variant.then_some("form = \"variant\""));
        self.add(item, "", &item.label, &prose(&item.doc), form)
    }

    /// The field for the span `item`, as `holder` shows it.
    fn span(&mut self, holder: &'p Item, item: &Item) -> String {
        let role = item.role.expect("a span has a role");
        let mut form = Form::of(self.plan, item);
        let (suffix, label, doc) = match role_words(role, holder.field.is_empty()) {
            Some((suffix, word, doc)) => {
                form.entries.push(format!("role = \"{word}\""));
                (suffix, format!("{} ({word})", holder.label), doc.into())
            }
            None if holder.doc.is_empty() => ("", holder.label.clone(), prose(&item.doc)),
            None => ("", holder.label.clone(), prose(&holder.doc)),
        };
        let members = form.members;
        let key = self.add(holder, suffix, &label, &doc, form);
        self.members(holder, members, suffix, &reference(&key));
        key
    }

    /// Adds the fields that go under `parent`.
    fn members(&mut self, holder: &'p Item, members: Members, suffix: &str, parent: &str) {
        let plan = self.plan;
        let mut member = |name: &str, label: &str, form| {
            let suffix = if suffix.is_empty() { name.into() } else { format!("{suffix}.{name}") };
            reference(&self.add(holder, &suffix, label, "", form))
        };
        let link = match members {
            Members::Port => {
                format!("{parent}.port = {}", member("port", "port", Form::plain("UINT16")))
            }
            Members::Status => {
                let form = Form::plain("UINT8").with(Some("form = \"status\""));
                format!("{parent}.status = {}", member("status", "status", form))
            }
            Members::Flags(id) => {
                let Kind::Flags { int, flags } = &plan[id].kind else { return };
                let flags = flags
                    .iter()
                    .map(|&(name, bits)| (name, bits << (128 - int.bits) >> (128 - int.bits)));
                let flags = flags.filter(|flag| flag.1 != 0).map(|(name, bits)| {
                    let mut form = Form::plain("BOOLEAN");
                    form.entries =
                        vec![format!("width = {}", int.bits), format!("flag = {}", integer(bits))];
                    let has_mask = bits.is_power_of_two() && int.bits <= 32;
                    member(
                        &snake(name),
                        name,
                        form.with(has_mask.then(|| format!("mask = {bits:#x}"))),
                    )
                });
                format!("{parent}.flags = {}", table(&flags.collect::<Vec<_>>()))
            }
            Members::None => return,
        };
        self.fields.links.insert(link);
    }
}

/// A doc comment on one line.
fn prose(doc: &[String]) -> String {
    doc.iter().flat_map(|line| line.split_whitespace()).collect::<Vec<_>>().join(" ")
}

impl Form {
    fn plain(ftype: &str) -> Self {
        Self {
            ftype: ftype.into(),
            family: ftype.into(),
            entries: Vec::new(),
            members: Members::None,
        }
    }

    fn with(mut self, entry: Option<impl Into<String>>) -> Self {
        self.entries.extend(entry.map(Into::into));
        self
    }

    fn of(plan: &Plan, item: &Item) -> Self {
        let mask = item.mask.filter(|mask| mask.width <= 32);
        let masked = mask.map(|mask| format!("mask = {:#x}", mask.bits));
        let int =
            |int: IntType| Self::int(IntType { bits: mask.map_or(int.bits, |it| it.width), ..int });
        let hex = |of: IntType| int(of).with(Some(format!("form = \"hex\", width = {}", of.bits)));
        let form = match item.shown {
            Shown::Nothing => Self::plain("BYTES"),
            Shown::Named(id, of) if matches!(plan[id].kind, Kind::Flags { .. }) => {
                Self { members: Members::Flags(id), ..hex(of) }
            }
            Shown::Named(id, of) => {
                let mut form = int(of).with(Some(format!("names = names.{}", plan[id].name)));
                form.family += &plan[id].name;
                form
            }
            Shown::Value(Ty::Int(of)) if item.role == Some(Role::Checksum) => {
                Self { members: Members::Status, ..hex(of) }
            }
            Shown::Value(Ty::Int(of)) => int(of),
            Shown::Value(Ty::Char) => {
                int(IntType { bits: 32, signed: false }).with(Some("form = \"char\""))
            }
            Shown::Value(Ty::Bool) => Self::plain("BOOLEAN")
                .with((item.role == Some(Role::Presence)).then_some("form = \"presence\""))
                .with(mask.map(|mask| format!("width = {}", mask.width))),
            Shown::Value(Ty::Float(32)) => Self::plain("FLOAT"),
            Shown::Value(Ty::Float(_)) => Self::plain("DOUBLE"),
            Shown::Value(Ty::Text) => Self::plain("STRING"),
            Shown::Value(Ty::Address(Address::Ipv4)) => Self::plain("IPv4"),
            Shown::Value(Ty::Address(Address::SocketV4)) => {
                Self { members: Members::Port, ..Self::plain("IPv4") }
            }
            Shown::Value(Ty::Address(Address::Ipv6)) => Self::plain("IPv6"),
            Shown::Value(Ty::Address(Address::Uuid)) => Self::plain("GUID"),
            Shown::Value(_) => Self::plain("BYTES"),
        };
        form.with(masked)
    }

    /// Wireshark has no integer of more than 64 bits, so such a one is text.
    fn int(IntType { bits, signed }: IntType) -> Self {
        let name = if signed { "INT" } else { "UINT" };
        match bits {
            ..=32 => Self {
                family: name.into(),
                ..Self::plain(&format!("{name}{}", bits.next_multiple_of(8)))
            },
            33..=64 => Self::plain(&format!("{name}64")),
            _ => Self::plain("STRING"),
        }
    }
}

/// Pairs each part that is a field or a variant with each [`Item::is_own`] span that shows directly under it.
fn held_items(plan: &Plan) -> Vec<(ItemId, ItemId)> {
    /// What a function does directly in one part, or outside all parts.
    #[derive(Default)]
    struct Contents {
        spans: Vec<ItemId>,
        calls: Vec<FunctionId>,
    }

    fn gather(
        plan: &Plan,
        block: &[Stmt],
        open: &mut Vec<Option<ItemId>>,
        found: &mut BTreeMap<Option<ItemId>, Contents>,
    ) {
        for stmt in block {
            let holder = open.last().copied().flatten();
            match stmt {
                Stmt::Note(Note::Open(item, _)) => open.push(Some(*item)),
                Stmt::Note(Note::OpenItem(_)) => open.push(holder),
                Stmt::Note(Note::Close) => _ = open.pop(),
                Stmt::Note(Note::Span(item, _)) if plan[*item].is_own => {
                    found.entry(holder).or_default().spans.push(*item)
                }
                _ => {}
            }
            for expr in stmt.exprs() {
                if let ExprKind::Call(id, _) = expr.kind {
                    found.entry(holder).or_default().calls.push(id);
                }
            }
            stmt.blocks()
                .into_iter()
                .for_each(|inner| gather(plan, inner, &mut open.clone(), found));
        }
    }

    let mut functions = Vec::new();
    for function in &plan.functions {
        let mut found = BTreeMap::new();
        gather(plan, &function.body, &mut Vec::new(), &mut found);
        functions.push(found);
    }
    let mut held = Vec::new();
    for (holder, contents) in functions.iter().flatten() {
        let Some(holder) = *holder else { continue };
        held.extend(contents.spans.iter().map(|span| (holder, *span)));
        let (mut pending, mut seen) = (contents.calls.clone(), BTreeSet::new());
        while let Some(id) = pending.pop() {
            if let Some(own) = functions[id.0].get(&None).filter(|_| seen.insert(id)) {
                held.extend(own.spans.iter().map(|span| (holder, *span)));
                pending.extend(&own.calls);
            }
        }
    }
    held
}
