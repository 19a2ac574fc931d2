//! Values made from others.

use miaonet_schema::reflect::Value;

fn parts(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Option(Some(inner)) => vec![inner],
        Value::List(items) | Value::Set(items) | Value::Tuple(items) | Value::Record(_, items) => {
            items.iter_mut().collect()
        }
        Value::Map(pairs) => pairs.iter_mut().flat_map(|(key, value)| [key, value]).collect(),
        _ => Vec::new(),
    }
}

pub fn replace_texts(value: &mut Value, new: &mut impl FnMut() -> &'static str) {
    match value {
        Value::Text(text) => *text = new().into(),
        _ => parts(value).into_iter().for_each(|part| replace_texts(part, new)),
    }
}

/// The last part of the last part, and so on for this many steps.
fn below(value: &mut Value, steps: usize) -> Option<&mut Value> {
    (0..steps).try_fold(value, |value, _| parts(value).pop())
}

/// `value` with a part in place of one of that part's own. Those that have its type are a level deeper.
pub fn grafts(value: &Value) -> impl Iterator<Item = Value> {
    const REACH: usize = 9;

    let pairs = (0..REACH).flat_map(|upper| (upper + 1..REACH).map(move |lower| (upper, lower)));
    pairs.filter_map(|(upper, lower)| {
        let mut grafted = value.clone();
        *below(&mut grafted, lower)? = below(&mut value.clone(), upper)?.clone();
        Some(grafted)
    })
}
