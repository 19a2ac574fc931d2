//! Generated C#, as text. `conformance/csharp` compiles and runs it.

use crate::support::{Even, Move, assert_has, is_generated};
use miaonet_codegen::{Error, File, Generator, Language};
use miaonet_schema::prelude::*;

fn files(generator: &Generator) -> Vec<File> {
    generator.generate(Language::CSharp).expect("it generates")
}

/// The file of types.
fn source<T: Packet>() -> String {
    files(&Generator::new("game", [T::layout()])).remove(0).text
}

#[test]
fn the_manual_has_what_is_generated() {
    let source = source::<Move<'_>>();
    let types = &source[source.find("    public sealed").expect("it has a class")..];
    let unindented: String = types
        .lines()
        .filter(|line| *line != "}")
        .flat_map(|line| [line.get(4..).unwrap_or(""), "\n"])
        .collect();
    assert_has(include_str!("../../../docs/csharp.md"), &[&unindented]);
}

#[test]
fn the_same_files_come_twice_and_only_the_stub_is_the_users() {
    let generator = Generator::new("my-game", [Even::layout()]);
    let files = files(&generator);
    assert_eq!(files, self::files(&generator));
    let summary: Vec<_> = files
        .iter()
        .map(|file| (file.path.as_str(), file.is_stub, is_generated(&file.text)))
        .collect();
    assert_eq!(
        summary,
        [
            ("MyGame.cs", false, true),
            ("MyGame.Runtime.cs", false, true),
            ("MyGame.Hooks.cs", true, false)
        ]
    );
}

#[test]
fn a_doc_comment_stays_text() {
    #[doc = "</summary> & `a<b` \\u000a\u{2028}class X {\r}\u{85}\0\u{202e}"]
    #[derive(Packet)]
    struct Commented {
        #[doc = "one `tick\nand a second line"]
        field: u8,
    }

    assert_has(
        &source::<Commented>(),
        &[
            r"/// <summary>&lt;/summary&gt; &amp; <c>a&lt;b</c> \u000a\u2028class X {\u000d}\u0085\u0000\u202e</summary>",
            "/// one `tick\n        /// and a second line\n",
        ],
    );
}

#[test]
fn names_that_hide_others_are_qualified() {
    #[derive(Packet)]
    struct IPAddress(u8);

    #[derive(Packet)]
    #[expect(clippy::enum_variant_names, reason = "C# refuses a member with the name of its class")]
    enum Place {
        Place { class: u8, equals: u8 },
        IPAddress(IPAddress, std::net::Ipv4Addr),
        Value(u8),
        Other(u8),
    }

    assert_has(
        &source::<Place>(),
        &[
            "public Place_(byte @class, byte equals) : base(0)",
            "public byte Equals_ { get; set; }",
            "(global::Game.IPAddress item1, global::System.Net.IPAddress item2)",
            "public byte Value_ { get; set; }",
            "public new byte Value { get; set; }",
        ],
    );
}

#[test]
fn only_small_plain_records_are_structs() {
    #[derive(Packet)]
    struct Small(u64, Even, [u8; 0]);

    #[derive(Packet)]
    struct Pair(f64, f64);

    #[derive(Packet)]
    struct Large(Pair, bool);

    #[derive(Packet)]
    struct All(Small, Large);

    assert_has(&source::<All>(), &["class Small ", "struct Even ", "struct Pair ", "class Large "]);
}

#[test]
fn a_value_is_named_only_where_that_helps() {
    #[derive(Packet)]
    struct Name(String);

    #[derive(Packet)]
    struct Outer {
        id: u8,
        first: Option<Name>,
        others: Vec<Name>,
    }

    assert_has(
        &source::<Outer>(),
        &[", value.Id);", "first = ReadName(ref r);", "Name item = ReadName(ref r);"],
    );
}

#[test]
fn filled_hooks_move_to_the_namespace() {
    let generator = Generator::new("game", [Even::layout()]).namespace("Acme.Net");
    for (given, moved) in [
        ("// Mine.\r\nnamespace Game\r\n{\r\n}", "// Mine.\r\nnamespace Acme.Net\r\n{\r\n}"),
        ("\u{feff}namespace A.B; // Mine.", "\u{feff}namespace Acme.Net; // Mine."),
    ] {
        assert_eq!(files(&generator.clone().hooks(Language::CSharp, given))[2].text, moved);
    }
}

#[test]
fn the_usual_namespace_hides_no_type() {
    for (name, line) in [("game", "namespace Game\n"), ("even", "namespace EvenProtocol\n")] {
        let files = Generator::new(name, [Even::layout()]).generate(Language::CSharp).unwrap();
        files.iter().for_each(|file| assert_has(&file.text, &[line]));
    }
}

#[test]
fn a_namespace_must_be_one() {
    for namespace in ["", "A.", "a-b", "Game.class", "1st", "System", "A {"] {
        let generator = Generator::new("game", [Even::layout()]).namespace(namespace);
        let outcome = generator.generate(Language::CSharp);
        assert!(matches!(outcome, Err(Error::BadName { .. })), "{namespace}");
    }
}
