//! Doc comments, in which a user's text stays text.

use crate::print::Code;
use crate::print::curly::upsets_comments;

pub fn summary(code: &mut Code, doc: &[impl AsRef<str>]) {
    let lines: Vec<_> = doc.iter().flat_map(|line| line.as_ref().split('\n')).map(xml).collect();
    match lines.as_slice() {
        [] => {}
        [line] => code.line(format!("/// <summary>{line}</summary>")),
        _ => {
            code.line("/// <summary>");
            lines.iter().for_each(|line| code.line(format!("/// {line}").trim_end()));
            code.line("/// </summary>");
        }
    }
}

/// Escapes a line, and turns its pairs of backticks into `<c>`.
fn xml(line: &str) -> String {
    let has_spans = line.matches('`').count().is_multiple_of(2) && !line.contains("``");
    let (mut out, mut is_in_span) = (String::new(), false);
    for c in line.chars() {
        match c {
            '`' if has_spans => {
                out += if is_in_span { "</c>" } else { "<c>" };
                is_in_span = !is_in_span;
            }
            '<' => out += "&lt;",
            '>' => out += "&gt;",
            '&' => out += "&amp;",
            '\t' => out.push(' '),
            _ if upsets_comments(c) => out += &format!("\\u{:04x}", u32::from(c)),
            _ => out.push(c),
        }
    }
    out
}
