//! The names that the output takes from the standard library, any of which a user's type may have too.

use crate::print::is_listed;

/// The namespaces that the file of types, and the stub, bring into scope.
pub const USED_BY_TYPES: [&str; 7] = [
    "System",
    "System.Buffers",
    "System.Collections.Generic",
    "System.Diagnostics.CodeAnalysis",
    "System.Net",
    "System.Numerics",
    "System.Runtime.CompilerServices",
];

/// By namespace. A generic type ends in `<`.
const TYPES: [(&str, &str); 16] = [
    (
        "System",
        "ArgumentException ArgumentOutOfRangeException Array BitConverter Convert Enum Exception Flags \
         Func< Guid IConvertible IEquatable< InvalidOperationException Math MidpointRounding Nullable \
         ReadOnlySpan< Span< ThreadStatic Type TypeCode ValueTuple ValueTuple<",
    ),
    ("System.Buffers", "ArrayPool< IBufferWriter< OperationStatus"),
    ("System.Buffers.Binary", "BinaryPrimitives"),
    ("System.Collections", "IEnumerable IEnumerator"),
    (
        "System.Collections.Generic",
        "Dictionary< EqualityComparer< HashSet< IEnumerable< IEnumerator< IReadOnlyCollection< \
         IReadOnlyDictionary< KeyNotFoundException KeyValuePair< List< Stack<",
    ),
    ("System.Diagnostics.CodeAnalysis", "MaybeNullWhen"),
    ("System.Globalization", "CultureInfo UnicodeCategory"),
    ("System.IO", "MemoryStream"),
    ("System.IO.Compression", "CompressionMode DeflateStream"),
    ("System.Net", "IPAddress IPEndPoint"),
    ("System.Net.Sockets", "AddressFamily"),
    ("System.Numerics", "BigInteger"),
    ("System.Runtime.CompilerServices", "ITuple MethodImpl MethodImplOptions RuntimeHelpers"),
    ("System.Runtime.InteropServices", "MemoryMarshal"),
    ("System.Runtime.Intrinsics", "Vector128 Vector128<"),
    (
        "System.Text",
        "CodePagesEncodingProvider DecoderFallback DecoderFallbackException EncoderFallback \
         EncoderFallbackException Encoding StringBuilder UTF8Encoding",
    ),
];

/// The classes whose extension methods the runtime calls.
pub const EXTENSIONS: [&str; 3] = [
    "System.MemoryExtensions",
    "System.Buffers.BuffersExtensions",
    "System.Runtime.Intrinsics.Vector128",
];

fn namespace_of(entry: &str) -> Option<&'static str> {
    TYPES.iter().find(|(_, names)| is_listed(entry, names)).map(|it| it.0)
}

/// Whether a type with no type parameters that is called `name` hides one of these.
pub fn is_hidden_by(name: &str) -> bool {
    name == "System" || namespace_of(name.strip_suffix("Attribute").unwrap_or(name)).is_some()
}

/// The name that nothing can hide, if `name` is one of these.
pub fn full_name(name: &str, is_generic: bool) -> Option<String> {
    if name == "System" {
        return Some("global::System".into());
    }
    let namespace = namespace_of(&format!("{name}{}", if is_generic { "<" } else { "" }))?;
    Some(format!("global::{namespace}.{name}"))
}
