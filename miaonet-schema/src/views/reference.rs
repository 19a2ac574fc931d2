//! A protocol's reference, in Markdown.

use crate::views::explain::byte_count;
use crate::views::outline::{Fact, Key, Layer, Outline, Part};
use crate::{Packet, layout};
use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};
use core::fmt::{self, Display, Formatter};

const LEGEND: &str = "Fields are listed in wire order, and layouts from the outside in. `le` and `be` \
are byte orders. A `len` (in bytes), `count` or `tag` that names an integer is stored just before the data.";

/// The reference of `T` and of every type that it holds, with their doc comments.
///
/// ```
/// use miaonet_schema::{prelude::*, reference};
///
/// #[derive(Packet)]
/// struct Login {
///     /// Who logs in.
///     id: u16,
/// }
///
/// let page = reference::<Login>().titled("Accounts").to_string();
/// assert!(page.contains("| `id` | 2 | `u16le` | Who logs in. |"));
/// ```
pub fn reference<T: Packet>() -> Reference {
    Reference { title: format!("{} reference", T::NAME), messages: vec![T::layout] }
}

/// What [`reference()`] gives. It prints as Markdown.
#[derive(Clone, Debug)]
pub struct Reference {
    title: String,
    messages: Vec<fn() -> layout::Type>,
}

impl Reference {
    /// Replaces the page's heading.
    #[must_use]
    pub fn titled(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Adds another message to the page, such as a handshake.
    #[must_use]
    pub fn and<T: Packet>(mut self) -> Self {
        self.messages.push(T::layout);
        self
    }
}

impl Display for Reference {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let outline = Outline::of(self.messages.iter().map(|layout| layout()));
        let messages: Vec<_> =
            outline.messages.iter().map(|part| layout_cell(&part.layers)).collect();
        writeln!(f, "# {}\n\n{LEGEND}", escape_html(&self.title))?;
        writeln!(f, "\nOn the wire: {}.", messages.join("; "))?;
        outline.types.iter().try_for_each(|definition| write_type(definition, f))
    }
}

fn write_type(definition: &Part, f: &mut Formatter<'_>) -> fmt::Result {
    writeln!(f, "\n## {}", escape_html(&definition.name))?;
    paragraphs(definition.doc).iter().try_for_each(|text| writeln!(f, "\n{text}"))?;
    // A type of less than a byte has only the sizes of its parts to show.
    let size = definition.size.filter(|size| size.is_fixed() || size.min_len() > 0).map(|size| {
        format!(
            "{} {}.",
            if size.is_fixed() { "Always" } else { "At least" },
            byte_count(size.min_len())
        )
    });
    let (bits, limits): (Vec<_>, Vec<_>) =
        definition.outer().shown().partition(|fact| fact.key == Key::Bits);
    let bits = bits.iter().map(|fact| {
        format!("A stream of bits, in `{}` order, with nothing aligned.", fact.value.worded)
    });
    let limits: Vec<_> = limits.iter().map(|fact| code(&fact.plain())).collect();
    let limits = (!limits.is_empty()).then(|| format!("Limits: {}.", limits.join(", ")));
    let summary: Vec<_> = size.into_iter().chain(bits).chain(limits).collect();
    if !summary.is_empty() {
        writeln!(f, "\n{}", summary.join(" "))?;
    }
    write_fields(definition, f)?;
    let flags = definition.parts.iter().flat_map(|field| field.all(Key::Flag));
    let flags = flags.map(|flag| [code(&flag.name), code(&flag.outer().kind.value.worded.plain())]);
    write_table(["Flag", "Bits"], flags.collect(), f)?;
    write_variants(definition, f)
}

fn write_variants(definition: &Part, f: &mut Formatter<'_>) -> fmt::Result {
    let variants = || definition.all(Key::Variant);
    let direction =
        |variant: &Part| variant.outer().get(Key::Direction).map(|to| format!("to {to}"));
    let both_ways = variants().any(|variant| direction(variant).is_some()).then_some("both ways");
    let has_fields = variants().any(|variant| !variant.parts.is_empty());
    let has_own_table =
        |variant: &&Part| variant.sole_field().is_none() && !variant.parts.is_empty();
    let heading = |variant: &Part| format!("{}::{}", definition.name, variant.name);
    let rows = variants().map(|variant| {
        let layout = match variant.sole_field() {
            Some(field) => part_cell(field),
            None if has_own_table(&variant) => format!("[fields](#{})", anchor(&heading(variant))),
            None => String::new(),
        };
        [
            variant.outer().kind.value.worded.plain(),
            code(&variant.name),
            direction(variant).or(both_ways.map(String::from)).unwrap_or_default(),
            if has_fields { size_cell(variant) } else { String::new() },
            layout,
            doc_cell(variant),
        ]
    });
    write_table(["ID", "Name", "Direction", "Bytes", "Layout", "Description"], rows.collect(), f)?;
    variants().filter(has_own_table).try_for_each(|variant| {
        writeln!(f, "\n### {}", escape_html(&heading(variant)))?;
        write_fields(variant, f)
    })
}

fn write_fields(holder: &Part, f: &mut Formatter<'_>) -> fmt::Result {
    let rows = holder
        .members()
        .map(|part| [code(&part.name), size_cell(part), part_cell(part), doc_cell(part)]);
    write_table(["Field", "Bytes", "Layout", "Description"], rows.collect(), f)
}

/// Leaves out empty columns, and all of a table with no rows.
fn write_table<const N: usize>(
    head: [&str; N],
    rows: Vec<[String; N]>,
    f: &mut Formatter<'_>,
) -> fmt::Result {
    let columns: Vec<_> =
        (0..N).filter(|&column| rows.iter().any(|row| !row[column].is_empty())).collect();
    if columns.is_empty() {
        return Ok(());
    }
    writeln!(f)?;
    [head.map(String::from), ["---"; N].map(String::from)].iter().chain(&rows).try_for_each(|row| {
        columns
            .iter()
            .try_for_each(|&column| write!(f, "| {} ", row[column].replace('|', r"\|")))?;
        writeln!(f, "|")
    })
}

fn size_cell(part: &Part) -> String {
    let Some(size) = part.size else { return String::new() };
    let more = if size.is_fixed() { "" } else { "+" };
    match size.min_bits {
        1 if size.is_fixed() => "1 bit".into(),
        bits if bits % 8 == 0 => format!("{}{more}", bits / 8),
        bits => format!("{bits}{more} bits"),
    }
}

fn part_cell(part: &Part) -> String {
    if part.inner().kind.key != Key::Tuple {
        return layout_cell(&part.layers);
    }
    let members: Vec<_> = part.members().map(part_cell).collect();
    format!("{} of ({})", layout_cell(&part.layers), members.join(", then "))
}

fn layout_cell(layers: &[Layer]) -> String {
    let layer = |layer: &Layer| {
        let facts = layer.shown().map(Fact::plain);
        let Some(name) = layer.type_name() else {
            return code(
                &[layer.kind.plain()].into_iter().chain(facts).collect::<Vec<_>>().join(", "),
            );
        };
        let link = format!("[{}](#{})", escape_html(name), anchor(name));
        facts.fold(link, |text, fact| format!("{text}, {}", code(&fact)))
    };
    layers.iter().map(layer).collect::<Vec<_>>().join(" → ")
}

fn code(text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, gap) = ("`".repeat(longest_run + 1), if longest_run > 0 { " " } else { "" });
    format!("{fence}{gap}{text}{gap}{fence}")
}

/// The ID that GitHub and mdBook give to a heading.
fn anchor(heading: &str) -> String {
    let kept = heading.chars().filter(|&c| c.is_alphanumeric() || matches!(c, '_' | '-' | ' '));
    kept.collect::<String>().to_lowercase().replace(' ', "-")
}

fn doc_cell(part: &Part) -> String {
    paragraphs(part.doc).join("<br>").replace('\n', " ")
}

/// The prose of a doc comment. Code examples are about the Rust type, and so left out.
fn paragraphs(doc: &[&str]) -> Vec<String> {
    let (mut lines, mut in_example) = (Vec::<String>::new(), false);
    for line in doc.iter().flat_map(|text| text.split('\n')) {
        let line = line.strip_prefix(' ').unwrap_or(line).trim_end();
        let is_fence = line.trim_start().starts_with("```");
        in_example ^= is_fence;
        if !(in_example || is_fence) {
            let line = match line.trim_start_matches('#').strip_prefix(' ') {
                Some(heading) if line.starts_with('#') => format!("**{heading}**"),
                _ => line.into(),
            };
            lines.push(without_rust_links(&line));
        }
    }
    let paragraphs = lines.split(String::is_empty).filter(|lines| !lines.is_empty());
    paragraphs.map(|lines| escape_html(&lines.join("\n"))).collect()
}

/// Leaves just the text of links to Rust items, which only rustdoc can follow.
fn without_rust_links(mut line: &str) -> String {
    let mut text = String::new();
    while let Some((before, link)) = line.split_once("[`")
        && let Some((item, after)) = link.split_once("`]")
    {
        let target = after.strip_prefix('(').and_then(|target| target.split_once(')'));
        let is_url = target.is_some_and(|(target, _)| target.contains(['/', '.', '#']));
        let (open, close) = if is_url { ("[`", "`]") } else { ("`", "`") };
        text.extend([before, open, item, close]);
        line = target.filter(|_| !is_url).map_or(after, |(_, after)| after);
    }
    text + line
}

/// Keeps `Vec<u8>` from being taken for a tag. Code spans need no help.
fn escape_html(mut text: &str) -> String {
    let mut escaped = String::new();
    while let Some(first) = text.chars().next() {
        let len = match first {
            '`' => code_span_len(text),
            '\\' if text[1..].starts_with(['`', '\\']) => 2,
            _ => first.len_utf8(),
        };
        escaped.push_str(if first == '<' { "&lt;" } else { &text[..len] });
        text = &text[len..];
    }
    escaped
}

/// The length of the code span that starts `text`: up to the next run of just as many backticks.
/// If there is none, it is that of the first run, which is then plain text.
fn code_span_len(text: &str) -> usize {
    let end_of_run = |start: usize| text.len() - text[start..].trim_start_matches('`').len();
    let fence = end_of_run(0);
    let mut end = fence;
    while let Some(start) = text[end..].find('`').map(|gap| end + gap) {
        end = end_of_run(start);
        if end - start == fence {
            return end;
        }
    }
    fence
}
