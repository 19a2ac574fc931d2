//! Generated Java, as text.

use crate::support::{Even, Move, assert_has, is_generated};
use miaonet_codegen::{Error, File, Generator, Language};
use miaonet_schema::prelude::*;

fn generate(generator: Generator) -> Vec<File> {
    generator.generate(Language::Java).expect("it generates")
}

fn text<'f>(files: &'f [File], class: &str) -> &'f str {
    let name = format!("/{class}.java");
    &files.iter().find(|file| file.path.ends_with(&name)).expect("it has that class").text
}

#[test]
fn the_manual_shows_the_current_output() {
    let files = generate(Generator::new("game", [Move::layout()]));
    for class in ["Move", "MoveCodec"] {
        let text = text(&files, class);
        let body = &text[text.find("package game;").expect("it has a package")..];
        assert_has(include_str!("../../../docs/java.md"), &[body]);
    }
}

#[test]
fn output_is_the_same_twice_and_only_hooks_are_the_users() {
    let generator = Generator::new("game", [Move::layout(), Even::layout()]).netty(true);
    let files = generate(generator.clone());
    assert_eq!(files, generate(generator));
    for file in &files {
        assert_eq!(file.is_stub, file.path == "game/Hooks.java");
        assert_eq!(is_generated(&file.text), !file.is_stub, "{}", file.path);
    }
}

#[test]
fn netty_and_hooks_appear_only_when_wanted() {
    let files = generate(Generator::new("game", [Move::layout()]));
    assert!(files.iter().all(|file| !file.text.contains("io.netty") && !file.is_stub));
    let files = generate(Generator::new("game", [Move::layout()]).netty(true));
    assert!(text(&files, "Move").contains("public void encode(ByteBuf buffer)"));
}

#[test]
fn comments_stay_text() {
    #[doc = "*/ \\u002a/ <b> & @deprecated `a*/b` `{x}` [`plain`] é\u{2028}end\r\\"]
    #[derive(Packet)]
    struct Commented {
        #[doc = "/ first"]
        #[doc = ""]
        #[doc = "```"]
        #[doc = "  */"]
        field: u8,
    }

    let files = generate(Generator::new("game", [Commented::layout()]));
    let comment = "/**
 * *&#47; &#92;u002a/ &lt;b&gt; &amp; &#64;deprecated <code>a*&#47;b</code> <code>{x}</code> {@code plain} &#233;&#8232;end &#92;
 *
 * @param field / first
";
    let text = text(&files, "Commented");
    assert_has(text, &[comment]);
    assert!(text.is_ascii() && !text.contains('\\'));
    assert_eq!(text.matches("/**").count(), text.matches("*/").count());
}

#[test]
fn awkward_names_are_kept_apart() {
    #[derive(Packet)]
    struct String(u8);

    #[derive(Packet)]
    struct TagCodec(u8);

    #[derive(Packet)]
    #[allow(non_snake_case, clippy::enum_variant_names, reason = "odd on purpose")]
    enum Tag {
        Tag { class: u8, hash_code: u8, hashCode: u8 },
        String(String, std::string::String),
        Codec(TagCodec),
    }

    let files = generate(Generator::new("game", [Tag::layout()]));
    assert_has(
        text(&files, "Tag"),
        &[
            "record Tag_(int class_, int hashCode_, int hashCode_2)",
            "record String(game.String item1, java.lang.String item2)",
            "game.Codec<Tag> CODEC = new TagCodec_();",
        ],
    );
    assert!(text(&files, "WireText").contains("import java.lang.String;"));
}

#[test]
fn needless_locals_are_left_out() {
    #[derive(Packet)]
    #[packet(endian = big, list(count = u8))]
    struct Route<'a> {
        id: i32,
        moves: Vec<Move<'a>>,
    }

    let files = generate(Generator::new("game", [Route::layout()]));
    assert_has(
        text(&files, "RouteCodec"),
        &[
            "moves.add(item);",
            "return new Route(id, moves);",
            "w.i32be(at, value.id());",
            "MoveCodec.writeMove(w, moves.get(i));",
        ],
    );
}

#[test]
fn a_package_is_a_folder_and_filled_hooks_move_to_it() {
    let generator = Generator::new("game", [Even::layout()]).namespace("com.example.game");
    for hooks in ["\u{feff}package other; // mine\r\nclass Hooks {}", "// mine\nclass Hooks {}"] {
        let files = generate(generator.clone().hooks(Language::Java, hooks));
        assert!(files.iter().all(|file| file.path.starts_with("com/example/game/")));
        let text = text(&files, "Hooks");
        assert!(text.starts_with("package com.example.game;") && !text.contains("other"), "{text}");
    }
}

#[test]
fn an_unusable_package_is_refused() {
    for name in ["", "a..b", "../a", "a-b", "com.new", "java.game", "1a"] {
        let generator = Generator::new("game", [Move::layout()]).namespace(name);
        assert!(matches!(generator.generate(Language::Java), Err(Error::BadName { .. })), "{name}");
    }
    assert!(generate(Generator::new("native", [Move::layout()]))[0].path.starts_with("native_/"));
}
