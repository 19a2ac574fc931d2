//! The files that every package has, whatever its types.

use super::package::Package;
use super::records::value_methods;
use super::source::{Source, code};
use crate::File;
use crate::plan::Ty;
use crate::print::curly::new_crc;

macro_rules! classes {
    ($($class:ident)*) => {
        &[$((stringify!($class), include_str!(concat!("runtime/", stringify!($class), ".java")))),*]
    };
}

const CLASSES: &[(&str, &str)] = classes! {
    Codec Crc Deframer Reader Some Unit Wire WireCursor WireException WireKey WireNetty WireReader
    WireText WireTransforms WireWide WireWriter Writer
};

/// What they use of `java.lang`. A user's type of such a name hides it, unless it is imported.
const JAVA_LANG: &str = "AutoCloseable Boolean Character Class ClassValue Comparable Double Float \
    IllegalArgumentException IllegalStateException Integer Long Math Object Override Record \
    ReflectiveOperationException RuntimeException SafeVarargs Short StackOverflowError String \
    StringBuilder SuppressWarnings System ThreadLocal Throwable";

const PACKAGE_LINE: &str = "package wire;\n\n";
const CRC_HEAD: &str = "final class Crc {\n";

pub fn files(package: &Package<'_>) -> Vec<File> {
    let hidden = JAVA_LANG.split_whitespace().filter(|class| package.declares(class));
    let imports: String = hidden.flat_map(|class| ["import java.lang.", class, ";\n"]).collect();
    let wanted = CLASSES.iter().filter(|(class, _)| *class != "WireNetty" || package.has_netty);
    let fixed = wanted.map(|(class, text)| {
        // A checkout may have changed the line ends.
        let text = text.replace("\r\n", "\n").replacen(PACKAGE_LINE, &imports, 1);
        package.file(class, &text.replacen(CRC_HEAD, &format!("{CRC_HEAD}{}", crcs(package)), 1))
    });
    let tuples = package.tuples.borrow().clone();
    fixed.chain(tuples.into_iter().map(|len| tuple(package, len))).collect()
}

fn crcs(package: &Package<'_>) -> String {
    let crcs = package.plan.crcs.iter().zip(&package.crcs);
    let lines =
        crcs.map(|(crc, name)| format!("    static final Crc {name} = {};\n", new_crc(crc, "L")));
    lines.chain((!package.crcs.is_empty()).then(|| "\n".into())).collect()
}

fn tuple(package: &Package<'_>, len: usize) -> File {
    let (source, mut code, name) = (Source::new(package), code(), format!("Tuple{len}"));
    let list = |item: fn(usize) -> String| (1..=len).map(item).collect::<Vec<_>>();
    let types = list(|n| format!("T{n}")).join(", ");
    let components = list(|n| format!("T{n} item{n}")).join(", ");
    let pattern = format!("{name}<{}>", list(|_| "?".into()).join(", "));
    code.line(format!("/** A tuple of {len}. */"));
    code.open(format!("public record {name}<{types}>({components}) {{"));
    let items = list(|n| format!("item{n}"));
    value_methods(
        &source,
        &mut code,
        &name,
        &pattern,
        items.iter().map(|item| (&**item, &Ty::Text)),
    );
    code.close("}");
    source.finish(&name, code)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_class_of_the_platform_can_be_hidden() {
        let words = |text: &'static str| text.split(|c: char| !c.is_alphanumeric() && c != '.');
        let declared = CLASSES.iter().flat_map(|(_, text)| {
            let pairs = words(text).zip(words(text).skip(1));
            pairs
                .filter(|pair| matches!(pair.0, "class" | "record" | "interface"))
                .map(|pair| pair.1)
        });
        let known: Vec<_> = declared.chain(JAVA_LANG.split_whitespace()).collect();
        for (class, text) in CLASSES {
            let code = text.lines().filter(|line| !line.trim_start().starts_with(['/', '*']));
            let outside_strings = code.flat_map(|line| line.split('"').step_by(2));
            for name in outside_strings.flat_map(words).filter_map(|word| word.split('.').next()) {
                let is_class =
                    name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
                let is_imported = text.contains(&format!(".{name};"));
                // An inherited class hides the user's.
                let is_safe = is_imported || known.contains(&name) || name == "SimpleEntry";
                assert!(!is_class || is_safe, "{class} uses {name}");
            }
        }
    }
}
