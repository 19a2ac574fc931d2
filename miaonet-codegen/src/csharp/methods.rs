//! The methods that make a type a whole message.

use super::naming::Naming;
use crate::plan::{Message, Ty, TypeId};
use crate::print::Code;
use crate::print::curly::quoted;

/// The bytes of stack that `ToBytes` writes into first, so that most messages allocate only their result.
const STACK_ROOM: usize = 256;

struct Methods<'m> {
    naming: &'m Naming<'m>,
    message: &'m Message,
    name: &'m str,
    context: Option<String>,
    /// Whether they are in a C# enum's companion, and so extension methods.
    is_companion: bool,
}

pub fn declare(code: &mut Code, naming: &Naming<'_>, id: TypeId) {
    let Some(message) = &naming.plan[id].message else { return };
    let methods = Methods {
        naming,
        message,
        name: &naming.plan[id].name,
        context: message.context.map(|context| naming.inside(id).ty(&Ty::Named(context))),
        is_companion: naming.companion(id).is_some(),
    };
    methods.decoding(code);
    methods.streaming(code, &naming.inside(id).library("MaybeNullWhen"));
    methods.encoding(code);
    if naming.has_codecs {
        methods.for_hooks(code);
    }
}

impl Methods<'_> {
    /// `first`, any context, and `last`.
    fn parameters(&self, first: &str, last: &str) -> String {
        let context = self.context.as_ref().map(|ty| format!("{ty} context")).unwrap_or_default();
        let all = [first, &context, last].into_iter().filter(|part| !part.is_empty());
        all.collect::<Vec<_>>().join(", ")
    }

    fn context_argument(&self) -> &'static str {
        if self.context.is_some() { ", context" } else { "" }
    }

    /// The signature of a method on a value, less its access.
    fn on_value(&self, returns: &str, method: &str, first: &str) -> String {
        let parameters = self.parameters(first, "");
        if !self.is_companion {
            return format!("{returns} {method}({parameters})");
        }
        let comma = if parameters.is_empty() { "" } else { ", " };
        format!("static {returns} {method}(this {} value{comma}{parameters})", self.name)
    }

    fn start(&self, bytes: &str) -> String {
        let registry = if self.message.is_registry { ", isRegistry: true" } else { "" };
        format!("({bytes}, {}{registry})", quoted(self.message.label))
    }

    fn read(&self) -> String {
        let function = &self.naming.functions[self.message.read.0];
        format!("Codec.{function}(ref r{})", self.context_argument())
    }

    fn write(&self) -> String {
        let function = self.message.writer();
        let value = if self.is_companion { "value" } else { "this" };
        format!(
            "Codec.{}(ref w, {value}{});",
            self.naming.functions[function.0],
            self.context_argument()
        )
    }

    fn decoding(&self, code: &mut Code) {
        let parameters = self.parameters("ReadOnlySpan<byte> bytes", "");
        method(
            code,
            "Decodes all of the bytes, or throws a <see cref=\"WireException\"/>.",
            &format!("public static {} Decode({parameters})", self.name),
            &[
                &format!("var r = new WireReader{};", self.start("bytes")),
                &format!("return r.Whole({});", self.read()),
            ],
        );
    }

    fn streaming(&self, code: &mut Code, maybe_null: &str) {
        let Message { is_framed, is_registry, .. } = *self.message;
        let name = self.name;
        let probe = self.naming.probes.get(&self.message.read);
        let probe = probe.map(|probe| format!(", Codec.{probe}")).unwrap_or_default();
        let (context_type, context) =
            self.context.as_deref().map_or(("object?", "null"), |ty| (ty, "context"));
        let value = format!("[{maybe_null}(false)] out {name} value");

        code.gap();
        code.line("/// <summary>Decodes a message at the front of the bytes. It gives false if they end early, and throws if they are malformed.</summary>");
        let parameters =
            self.parameters("ReadOnlySpan<byte> bytes", &format!("{value}, out int used"));
        code.open(format!("public static bool TryDecodePrefix({parameters}) =>"));
        code.line(format!("framing.TryPrefix(bytes, {context}, out value, out used);"));
        code.close("\n");

        if self.message.is_streamable() {
            code.line("/// <summary>Takes the next message of a stream. It gives false until all of that has come.</summary>");
            let parameters = self.parameters("Deframer stream", &value);
            code.open(format!("public static bool TryDecodeNext({parameters}) =>"));
            code.line(format!("stream.TryNext(framing, {context}, out value);"));
            code.close("\n");
        }

        code.open(format!(
            "private static readonly Wire.Framing<{name}, {context_type}> framing ="
        ));
        code.line(format!(
            "new({}, isRegistry: {is_registry}, isFramed: {is_framed}, (ref WireReader r, {context_type} context) => {}{probe});",
            quoted(self.message.label),
            self.read(),
        ));
        code.close("\n");
    }

    fn encoding(&self, code: &mut Code) {
        let room = format!("stackalloc byte[{STACK_ROOM}]");
        method(
            code,
            "Encodes it, or throws a <see cref=\"WireException\"/>.",
            &format!("public {}", self.on_value("byte[]", "ToBytes", "")),
            &[
                &format!("var w = new WireWriter{};", self.start(&room)),
                &self.write(),
                "return w.ToArray();",
            ],
        );
        method(
            code,
            "Appends its bytes to the output. If that throws, nothing has been appended.",
            &format!("public {}", self.on_value("void", "Encode", "IBufferWriter<byte> output")),
            &[
                &format!("var w = new WireWriter{};", self.start("output.GetSpan()")),
                &self.write(),
                "w.Commit(output);",
            ],
        );
    }

    /// A hook can recurse through a type with no container between, so each of these counts as one.
    fn for_hooks(&self, code: &mut Code) {
        let (name, context) = (self.name, self.context_argument());
        method(
            code,
            "For a hook: reads one.",
            &format!(
                "internal static {name} ReadFrom({})",
                self.parameters("ref WireReader r", "")
            ),
            &["r.Descend(\"\");", &format!("return r.Ascend({});", self.read())],
        );
        let parameters = self.parameters("ref WireReader r, ReadOnlySpan<byte> bytes", "");
        method(
            code,
            "For a hook: reads one that fills other bytes, within the limits of this message.",
            &format!("internal static {name} ReadFrom({parameters})"),
            &[
                "WireReader inner = r.Within(bytes);",
                &format!(
                    "return r.Settle(inner.Whole(ReadFrom(ref inner{context})), inner.Spent);"
                ),
            ],
        );
        method(
            code,
            "For a hook: writes it.",
            &format!("internal {}", self.on_value("void", "WriteTo", "ref WireWriter w")),
            &["w.Descend(\"\");", &self.write(), "w.Ascend();"],
        );
        let receiver = if self.is_companion { "value." } else { "" };
        method(
            code,
            "For a hook: its bytes, within the limits of this message.",
            &format!("internal {}", self.on_value("byte[]", "ToBytes", "ref WireWriter w")),
            &[
                "WireWriter inner = w.Within();",
                &format!("{receiver}WriteTo(ref inner{context});"),
                "return inner.ToArray();",
            ],
        );
    }
}

fn method(code: &mut Code, summary: &str, signature: &str, body: &[&str]) {
    code.gap();
    code.open(format!("/// <summary>{summary}</summary>\n{signature}\n{{"));
    body.iter().for_each(|line| code.line(line));
    code.close("}");
}
