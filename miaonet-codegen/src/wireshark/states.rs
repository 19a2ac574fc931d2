//! A protocol's states, as the table that the runtime follows.

use super::syntax::{quoted, table};
use crate::plan::Plan;
use crate::print::Code;
use crate::session::{Session, Transition, Way};
use crate::{Error, Generator};
use miaonet_schema::Direction;
use miaonet_schema::layout::{Table, Type};

/// Prints the entries `tcp_ports`, `udp_ports`, `usual` and `states`.
pub fn print(code: &mut Code, plan: &Plan, generator: &Generator) -> Result<(), Error> {
    let refuse = |what: String| Error::Unsupported { place: generator.name.clone(), what };
    let session = generator.session.clone().or(generator.roots.first().copied().map(Session::of));
    let session = session.ok_or_else(|| refuse("a dissector of no type".into()))?;
    let position = |state: usize| match session.states.get(state) {
        Some(_) => Ok(state + 1),
        None => {
            Err(refuse(format!("a session that leads to state {state}, and has no such state")))
        }
    };
    for (name, ports) in [("tcp_ports", &session.tcp_ports), ("udp_ports", &session.udp_ports)] {
        let ports: Vec<_> = ports.iter().map(u16::to_string).collect();
        code.line(format!("{name} = \"{}\",", ports.join(",")));
    }
    code.line(format!("usual = {},", position(session.usual)?));

    // Only a table can tell whether two handles are of one type.
    let sent = session.states.iter().flat_map(|state| Way::BOTH.map(|way| state.root(way)));
    let sent: Vec<Type> = sent.flatten().collect();
    let all = Table::of(generator.roots.iter().chain(&sent).copied()).roots;
    let (roots, sent) = all.split_at(generator.roots.len());
    let mut sent = sent.iter();

    code.open("states = {");
    for state in &session.states {
        code.open("{");
        code.line(format!("name = {},", quoted(state.name)));
        for (way, ty) in Way::BOTH.into_iter().filter_map(|way| Some((way, state.root(way)?))) {
            let wanted = sent.next();
            let index = roots.iter().position(|root| Some(root) == wanted).ok_or_else(|| {
                refuse(format!("a state that sends {}: add that to the roots", ty.name))
            })?;
            code.line(format!("{} = types.{},", key(way.into()), plan[plan.roots[index]].name));
        }
        let transitions = state.transitions.iter().map(|it| Ok(transition(it, position(it.to)?)));
        let transitions: Vec<_> = transitions.collect::<Result<_, Error>>()?;
        match transitions.is_empty() {
            true => code.line("transitions = {},"),
            false => code.list("transitions = { ", &transitions, " },"),
        }
        code.close("},");
    }
    code.close("},");
    Ok(())
}

fn key(direction: Direction) -> &'static str {
    match direction {
        Direction::ToServer => "to_server",
        Direction::ToClient => "to_client",
        Direction::Both => "both",
    }
}

fn transition(
    Transition { sent, variant, condition, moves, .. }: &Transition,
    to: usize,
) -> String {
    let mut entries = vec![format!("sent = \"{}\"", key((*sent).into()))];
    entries.extend(variant.map(|name| format!("variant = {}", quoted(name))));
    entries.extend(condition.iter().map(|condition| {
        let path: Vec<_> = condition.path.iter().map(|segment| quoted(segment)).collect();
        format!("condition = {{ path = {}, value = \"{}\" }}", table(&path), condition.value)
    }));
    entries.extend([format!("moves = \"{}\"", key(*moves)), format!("to = {to}")]);
    table(&entries)
}
