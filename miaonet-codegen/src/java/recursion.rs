//! Which functions may come to call themselves.

use crate::plan::{ExprKind, Plan};

/// For each function, whether it may. A hook that reads or writes is taken to call any function.
pub fn recursive_functions(plan: &Plan) -> Vec<bool> {
    let count = plan.functions.len();
    let (mut callees, mut callers) = (vec![Vec::new(); count], vec![Vec::new(); count]);
    let mut with_codecs = Vec::new();
    for (caller, function) in plan.functions.iter().enumerate() {
        function.walk(&mut |expr| match expr.kind {
            ExprKind::Call(callee, _) => {
                callees[caller].push(callee.0);
                callers[callee.0].push(caller);
            }
            ExprKind::Hook(hook, _) if plan[hook].io.is_some() => with_codecs.push(caller),
            _ => {}
        });
    }
    let mut recurses = vec![false; count];
    reach(&callers, with_codecs, &mut recurses);

    // Kosaraju's algorithm finds the groups in which each function leads to every other.
    let order = reach(&callees, 0..count, &mut vec![false; count]);
    let mut is_grouped = vec![false; count];
    for first in order.into_iter().rev() {
        let group = reach(&callers, [first], &mut is_grouped);
        if group.len() > 1 || callees[first].contains(&first) {
            group.into_iter().for_each(|member| recurses[member] = true);
        }
    }
    recurses
}

/// Marks what `starts` lead to, and gives the newly marked nodes in post-order.
fn reach(
    edges: &[Vec<usize>],
    starts: impl IntoIterator<Item = usize>,
    is_marked: &mut [bool],
) -> Vec<usize> {
    let mut pending: Vec<_> = starts.into_iter().map(|node| (node, false)).collect();
    let mut order = Vec::new();
    while let Some((node, is_done)) = pending.pop() {
        if is_done {
            order.push(node);
        } else if !std::mem::replace(&mut is_marked[node], true) {
            pending.push((node, true));
            pending.extend(edges[node].iter().map(|next| (*next, false)));
        }
    }
    order
}
