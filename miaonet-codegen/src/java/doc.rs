//! Javadoc, in ASCII so that no compiler's encoding matters, and with all of its text kept as text.

use crate::print::Code;
use crate::print::curly::doc_comment;
use std::fmt::Write;

/// Adds a comment with `lines`, and a `@param` for each of `params` that has any.
pub fn comment(code: &mut Code, lines: &[String], params: &[(&str, &[String])]) {
    let mut text = paragraphs(lines);
    let described: Vec<_> = params.iter().map(|(name, doc)| (name, paragraphs(doc))).collect();
    if !text.is_empty() && described.iter().any(|(_, doc)| !doc.is_empty()) {
        text.push(String::new());
    }
    for (name, doc) in described {
        let heads = [format!("@param {name} ")].into_iter().chain(std::iter::repeat("    ".into()));
        text.extend(heads.zip(doc).map(|(head, line)| head + &line));
    }
    doc_comment(code, &text);
}

fn paragraphs(lines: &[String]) -> Vec<String> {
    let (mut out, mut follows_gap, mut is_fenced) = (Vec::new(), false, false);
    for line in lines {
        let is_fence = line.trim_start().starts_with("```");
        if is_fence {
            out.push(if is_fenced { "</pre>" } else { "<pre>" }.into());
        } else if is_fenced {
            out.push(escaped(line));
        } else if !line.trim().is_empty() && follows_gap {
            out.extend([String::new(), format!("<p>{}", marked_up(line.trim()))]);
        } else if !line.trim().is_empty() {
            out.push(marked_up(line.trim()));
        }
        is_fenced ^= is_fence;
        follows_gap = line.trim().is_empty() && !out.is_empty();
    }
    out.extend(is_fenced.then(|| "</pre>".into()));
    out
}

/// Turns Markdown's code spans into Javadoc's.
fn marked_up(line: &str) -> String {
    let mut parts: Vec<_> = line.split('`').collect();
    if parts.len().is_multiple_of(2) {
        return escaped(line);
    }
    // A rustdoc link loses its brackets, since its target has another name in Java.
    for span in (1..parts.len()).step_by(2) {
        let after = parts[span + 1].strip_prefix(']').filter(|it| !it.starts_with(['(', '[']));
        if let (Some(before), Some(after)) = (parts[span - 1].strip_suffix('['), after) {
            (parts[span - 1], parts[span + 1]) = (before, after);
        }
    }
    let is_plain = |part: &str| {
        !part.contains("*/")
            && part.chars().all(|c| matches!(c, ' '..='~') && !matches!(c, '{' | '}' | '\\' | '@'))
    };
    let spans = parts.iter().enumerate().map(|(index, part)| match index % 2 {
        0 => escaped(part),
        _ if is_plain(part) => format!("{{@code {part}}}"),
        _ => format!("<code>{}</code>", escaped(part)),
    });
    spans.collect()
}

fn escaped(text: &str) -> String {
    let mut out = String::new();
    for c in text.chars() {
        // The compiler reads `\u` even in a comment, and `@deprecated` too.
        let is_special = matches!(c, '\\' | '@') || c == '/' && out.ends_with('*');
        let _ = match c {
            '<' => write!(out, "&lt;"),
            '>' => write!(out, "&gt;"),
            '&' => write!(out, "&amp;"),
            ' '..='~' if !is_special => write!(out, "{c}"),
            _ if c.is_control() => write!(out, " "),
            _ => write!(out, "&#{};", u32::from(c)),
        };
    }
    out
}
