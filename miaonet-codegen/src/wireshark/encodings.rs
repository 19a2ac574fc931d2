//! Tables for legacy encodings, of which Wireshark knows few and checks none.

use super::syntax::{quoted, quoted_bytes};
use crate::plan::{Hook, Plan, Purpose};
use crate::print::Code;
use encoding_rs::{EUC_JP, Encoding, GB18030, GBK};

/// The encoding that a table decodes in place of `hook`. One with shift states has no table.
pub fn replacing(hook: &Hook) -> Option<&'static Encoding> {
    let Purpose::Encoding(name, _) = hook.purpose else { return None };
    Encoding::for_label(name.as_bytes()).filter(|encoding| encoding.is_ascii_compatible())
}

/// Prints the rows of each table, as `text.legacy` takes them.
pub fn print(code: &mut Code, plan: &Plan) {
    for encoding in plan.hooks.iter().filter_map(replacing) {
        code.gap();
        code.open(format!("encodings[{}] = text.legacy({{", quoted(encoding.name())));
        let high = || 0x80..=0xff;
        let of_two = high().map(|first| vec![first]).filter(|_| !encoding.is_single_byte());
        let of_three = high().map(|second| vec![0x8f, second]).filter(|_| encoding == EUC_JP);
        for start in [Vec::new()].into_iter().chain(of_two).chain(of_three) {
            if let Some((first, row)) = row(encoding, &start) {
                code.line(format!("[{}] = {{ {first}, {} }},", quoted_bytes(&start), quoted(&row)));
            }
        }
        if [GBK, GB18030].contains(&encoding) {
            code.close("");
            code.list("}, { ", &four_byte_runs(), " })");
        } else {
            code.close("})");
        }
    }
}

/// Where GB18030's four-byte forms below U+10000 jump: the index of the form, and its code point.
fn four_byte_runs() -> Vec<String> {
    const FORMS: u32 = 39_420;

    let point = |index: u32| {
        let digits = [index / 12_600, index / 1260 % 10, index / 10 % 126, index % 10];
        let bytes: [u8; 4] = std::array::from_fn(|at| [0x81, 0x30][at % 2] + digits[at] as u8);
        GB18030.decode_without_bom_handling(&bytes).0.chars().next().map_or(0, u32::from)
    };
    let jumps = (0..FORMS).filter(|&index| index == 0 || point(index) != point(index - 1) + 1);
    jumps.map(|index| format!("{{ {index}, {:#x} }}", point(index))).collect()
}

/// The lowest byte that ends a character after `start`, and from there what each gives, between spaces.
fn row(encoding: &'static Encoding, start: &[u8]) -> Option<(u8, String)> {
    let decode = |bytes: &[u8]| {
        encoding.decode_without_bom_handling_and_without_replacement(bytes).map(String::from)
    };
    if !start.is_empty() && decode(start).is_some() {
        return None;
    }
    let character = |last: u8| decode(&[start, &[last]].concat()).filter(|text| !text.is_ascii());
    let first = (0..=u8::MAX).find(|&last| character(last).is_some())?;
    let characters = (first..=u8::MAX).map(|last| character(last).unwrap_or_default());
    Some((first, characters.collect::<Vec<_>>().join(" ").trim_end_matches(' ').into()))
}
