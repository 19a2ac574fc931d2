//! Prints a plan as a Wireshark dissector, in what Lua 5.2, 5.3 and 5.4 have in common.

mod encodings;
mod expr;
mod fields;
mod function;
mod hooks;
mod runtime;
mod states;
mod syntax;

use crate::plan::*;
use crate::print::{self, Code, Members, is_listed, snake};
use crate::{Error, File, Generator};
use fields::Fields;
use syntax::{comment, integer, member_keys, quoted, table};

/// A protocol of one of these names would stop Wireshark from starting: they are the words of its
/// filters, and its own groups of preferences.
const FATAL_NAMES: &str = "all and any any_eq all_eq any_ne all_ne bitand bitwise_and contains eq false \
    ge gt in inf infinity le lt matches nan ne none not null or true xor \
    capture console extcap gui nameres print protocols statistics stats";

/// What the functions use of the runtime. Not every protocol needs them all.
const PRELUDE: &str = "\
-- luacheck: push ignore 211 241
local numbers, sums, text = modules.numbers, modules.sums, modules.text
local values, wide, rename = modules.values, modules.wide, modules.fields.rename
local names, fields, crcs, encodings, read, types = {}, {}, {}, {}, {}, {}
-- luacheck: pop";

pub fn files(plan: &Plan, generator: &Generator, hooks: Option<&str>) -> Result<Vec<File>, Error> {
    let title = generator.namespace.as_ref().unwrap_or(&generator.name);
    print::check_name(title)?;
    let stem = snake(title);
    let is_fatal = stem.len() < 2 || is_listed(&stem, FATAL_NAMES);
    let name = if is_fatal { format!("{stem}_lua") } else { stem.clone() };
    let hooks_file = format!("{stem}_hooks.lua");

    let mut code = Code::new("    ");
    code.line(format!("-- {}", print::header(&generator.name)));
    code.line("-- A Wireshark dissector. The runtime comes first, and then the protocol.");
    code.gap();
    runtime::print(&mut code);
    code.gap();
    code.line("-- The protocol. A function may not need its reader, and a negated comparison may be of floats.");
    code.line("-- luacheck: no max line length, ignore 212/r 581");
    code.gap();
    code.line(PRELUDE);
    print_names(&mut code, plan);
    let fields = Fields::of_plan(plan);
    fields.print(&mut code);
    print_crcs(&mut code, plan);
    encodings::print(&mut code, plan);
    let members = Members::new(plan, member_keys);
    for function in &plan.functions {
        code.gap();
        comment(&mut code, &plan[function.owner].doc);
        function::print(&mut code, plan, &fields, &members, function);
    }
    print_types(&mut code, plan);
    code.gap();
    code.open("modules.plugin({");
    code.line(format!("name = {},\ntitle = {},", quoted(&name), quoted(title)));
    code.line(format!("hooks_file = {},\nfields = fields,\ntypes = types,", quoted(&hooks_file)));
    states::print(&mut code, plan, generator)?;
    code.close("})");

    let mut files = vec![File { path: format!("{stem}.lua"), text: code.finish(), is_stub: false }];
    if hooks::are_needed(plan) {
        let text = hooks.map_or_else(|| hooks::stub(plan), String::from);
        files.push(File { path: hooks_file, text, is_stub: true });
    }
    Ok(files)
}

/// The names of each enum's variants, by their IDs.
fn print_names(code: &mut Code, plan: &Plan) {
    for ty in plan.types.iter().filter(|ty| matches!(ty.kind, Kind::Enum { .. } | Kind::Union(_))) {
        let (mut entries, mut ranges) = (Vec::new(), Vec::new());
        for variant in ty.variants() {
            let name = quoted(variant.name);
            match (variant.id(), variant.ids) {
                (Some(id), _) => entries.push(format!("[{}] = {name}", integer(id))),
                (_, Some(ids)) => {
                    let [first, last] = [ids.first, ids.last].map(integer);
                    ranges.push(format!("{{ first = {first}, last = {last}, name = {name} }}"));
                }
                _ => entries.push(format!("other = {name}")),
            }
        }
        if !ranges.is_empty() {
            entries.push(format!("ranges = {}", table(&ranges)));
        }
        code.gap();
        code.list(&format!("names.{} = {{ ", ty.name), &entries, " }");
    }
}

fn print_crcs(code: &mut Code, plan: &Plan) {
    for (index, crc) in plan.crcs.iter().enumerate() {
        let model = [
            format!("width = {}", crc.width),
            format!("poly = {}", integer(crc.poly)),
            format!("init = {}", integer(crc.init)),
            format!("reflect_in = {}", crc.reflect_in),
            format!("reflect_out = {}", crc.reflect_out),
            format!("xor_out = {}", integer(crc.xor_out)),
        ];
        code.gap();
        code.line(format!("-- {}", crc.name));
        code.list(&format!("crcs[{}] = sums.crc({{ ", index + 1), &model, " })");
    }
}

/// The types that a state or a hook can read.
fn print_types(code: &mut Code, plan: &Plan) {
    code.gap();
    for ty in &plan.types {
        let Some(message) = &ty.message else { continue };
        let mut entries = vec![
            format!("label = {}", quoted(message.label)),
            format!("read = {}", function::name(&plan[message.read])),
        ];
        entries.extend(
            message
                .context
                .map(|id| format!("context = {}", quoted(&hooks::constructor(&plan[id])))),
        );
        entries.extend(message.fixed_len.map(|len| format!("fixed_len = {len}")));
        let facts = [
            ("is_registry", message.is_registry),
            ("is_framed", message.delimits_itself()),
            ("is_open_ended", message.stands_alone()),
        ];
        entries.extend(facts.iter().filter(|fact| fact.1).map(|fact| format!("{} = true", fact.0)));
        code.list(&format!("types.{} = {{ ", ty.name), &entries, " }");
    }
}
