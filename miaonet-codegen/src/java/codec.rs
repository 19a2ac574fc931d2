//! A type's public methods, and the class with the functions behind them.

use super::body::{Constants, print_function};
use super::package::Package;
use super::source::{Source, code, method};
use crate::File;
use crate::plan::{FunctionId, Kind, Message, TypeId};
use crate::print::Code;
use crate::print::curly::quoted;

/// Adds `decode`, `encode` and the rest to the body of a type.
pub fn methods(source: &Source<'_>, code: &mut Code, id: TypeId) {
    let (package, ty) = (source.package, &source.package.plan[id]);
    let Some(message) = &ty.message else { return };
    let (name, class) = (&ty.name, package.codec(id));
    let codec_ty = format!("{}<{name}>", source.own("Codec"));
    let (of_type, of_value) = match ty.kind {
        Kind::Union(_) => ("static", "default"),
        _ => ("public static", "public"),
    };
    let context = message.context.map(|context| format!("{} context", source.named(context)));
    let doc = "/** Decodes and encodes it, for a {@link Deframer}, a hook, or code that takes any type. */";
    let codec = if let Some(context) = &context {
        let head = format!("{of_type} {codec_ty} codec({context})");
        method(code, doc, &head, &format!("return new {class}(context);"));
        "codec(context)"
    } else {
        let modifiers = if of_type == "static" { "" } else { "public static final " };
        code.gap();
        code.line(format!("{doc}\n{modifiers}{codec_ty} CODEC = new {class}();"));
        "CODEC"
    };
    let mut add = |doc: &str, head: &str, param: Option<&str>, body: &str| {
        let params: Vec<_> = param.into_iter().chain(context.as_deref()).collect();
        method(code, &format!("/** {doc} */"), &format!("{head}({})", params.join(", ")), body);
    };

    add(
        "{@return the value that takes all of {@code bytes}}",
        &format!("{of_type} {name} decode"),
        Some("byte[] bytes"),
        &format!("return {codec}.decode(bytes);"),
    );
    add(
        "{@return its bytes}",
        &format!("{of_value} byte[] toBytes"),
        None,
        &format!("return {codec}.toBytes(this);"),
    );
    // Each class of buffer, what has the methods for it, and any first argument of those.
    let mut buffers = vec![("java.nio.ByteBuffer", codec, String::new())];
    if package.has_netty {
        buffers.push(("io.netty.buffer.ByteBuf", "WireNetty", format!("{codec}, ")));
    }
    for (buffer, receiver, first) in buffers {
        let param = format!("{} buffer", source.class(buffer));
        add(
            "{@return the value that takes all that is left of {@code buffer}}",
            &format!("{of_type} {name} decode"),
            Some(&param),
            &format!("return {receiver}.decode({first}buffer);"),
        );
        add(
            "{@return the next value of {@code buffer}, or null if only a part of it is there}",
            &format!("{of_type} {name} decodePrefix"),
            Some(&param),
            &format!("return {receiver}.decodePrefix({first}buffer);"),
        );
        add(
            "Adds its bytes to {@code buffer}.",
            &format!("{of_value} void encode"),
            Some(&param),
            &format!("{receiver}.encode({first}this, buffer);"),
        );
    }
}

/// The class with the functions of a type, if it has any.
pub fn file(package: &Package<'_>, id: TypeId) -> Option<File> {
    let (source, ty, class) = (Source::new(package), &package.plan[id], package.codec(id));
    let (mut functions, mut constants) = (code(), Constants::default());
    for function in package.functions(id) {
        print_function(&source, &mut functions, &mut constants, *function);
    }
    let functions = functions.finish();
    if functions.is_empty() && ty.message.is_none() {
        return None;
    }

    let (mut code, name) = (code(), source.named(id));
    code.line(format!("/** Reads and writes {{@link {name}}}. */"));
    let base = if ty.message.is_some() { format!(" extends Codec<{name}>") } else { String::new() };
    code.open(format!("final class {class}{base} {{"));
    constants.print(&mut code);
    code.gap();
    match &ty.message {
        Some(message) => instance_members(&source, &mut code, id, message),
        None => code.line(format!("private {class}() {{}}")),
    }
    code.gap();
    code.line(functions);
    code.close("}");
    Some(source.finish(class, code))
}

fn instance_members(source: &Source<'_>, code: &mut Code, id: TypeId, message: &Message) {
    let (package, name) = (source.package, source.named(id));
    let mut construct = format!("super({}, {});", quoted(message.label), traits(package, message));
    let context = message.context.map(|context| format!("{} context", source.named(context)));
    if let Some(context) = &context {
        code.line(format!("private final {context};"));
        construct += "\nthis.context = context;";
    }
    method(
        code,
        "",
        &format!("{}({})", package.codec(id), context.unwrap_or_default()),
        &construct,
    );

    let call = |function: FunctionId, args: &str| {
        let context = if message.context.is_some() { ", context" } else { "" };
        format!("{}({args}{context});", callee(package, function, id))
    };
    let (overrides, write) = (source.overrides(), message.writer());
    method(
        code,
        &overrides,
        &format!("{name} read(WireReader r)"),
        &format!("return {}", call(message.read, "r")),
    );
    method(
        code,
        &overrides,
        &format!("void write(WireWriter w, {name} value)"),
        &call(write, "w, value"),
    );
}

/// What the codec of `caller` calls `function`.
pub fn callee(package: &Package<'_>, function: FunctionId, caller: TypeId) -> String {
    let (owner, name) = (package.plan[function].owner, package.function_name(function));
    if owner == caller { name.into() } else { format!("{}.{name}", package.codec(owner)) }
}

/// The constants of the runtime's `Codec` that apply.
fn traits(package: &Package<'_>, message: &Message) -> String {
    let (has_context, is_framed) = (message.context.is_some(), message.is_framed);
    let traits = [
        ("REGISTRY", message.is_registry),
        ("FRAMED", is_framed),
        ("NOT_FOR_STREAMS", !message.is_streamable()),
        ("HAS_CONTEXT", has_context),
        ("PEEKS", package.has_reading_hooks && !is_framed),
        ("RETRACTS", package.retracts),
    ];
    let names: Vec<_> = traits.iter().filter(|it| it.1).map(|it| it.0).collect();
    if names.is_empty() { "0".into() } else { names.join(" | ") }
}
