//! The generated dissector, as text.

use crate::support::{Even, Move, assert_has, is_generated};
use miaonet_codegen::session::Session;
use miaonet_codegen::{File, Generator, Language};
use miaonet_schema::prelude::*;

fn generate(generator: &Generator) -> Vec<File> {
    generator.generate(Language::Wireshark).expect("it generates")
}

#[test]
fn output_is_the_same_twice_and_only_hooks_are_the_users() {
    let generator = Generator::new("My Game", [Move::layout(), Even::layout()]);
    let files = generate(&generator);
    assert_eq!(files, generate(&generator));
    let kinds = files.iter().map(|file| (&*file.path, file.is_stub, is_generated(&file.text)));
    assert_eq!(
        Vec::from_iter(kinds),
        [("my_game.lua", false, true), ("my_game_hooks.lua", true, false)]
    );
    assert_has(&files[1].text, &["-- function hooks.validate_even(value)\n-- end"]);
}

#[test]
fn a_protocol_without_hooks_is_one_file() {
    assert_eq!(generate(&Generator::new("game", [Move::layout()])).len(), 1);
}

#[test]
fn a_doc_comment_cannot_become_code() {
    /// [[ "a" \ ]]
    #[doc = "b\ros.exit()\u{202e}"]
    #[derive(Packet)]
    struct Sly(u8);

    let text = &generate(&Generator::new("game", [Sly::layout()]))[0].text;
    assert_has(text, &["\n-- [[ \"a\" \\ ]]\n", r#"[[ \"a\" \\ ]] b os.exit()\xe2\x80\xae" }"#]);
    let protocol = &text[text.find("-- The protocol.").expect("it has that part")..];
    assert!(!protocol.contains(['\r', '\u{202e}']));
}

#[test]
fn a_session_that_does_not_fit_the_roots_is_refused() {
    let refusal = |session| {
        let generator = Generator::new("game", [Move::layout()]).session(session);
        generator.generate(Language::Wireshark).expect_err("it is refused").to_string()
    };
    assert_has(&refusal(Session::of(Even::layout())), &["sends Even: add that to the roots"]);
    let astray = Session { usual: 1, ..Session::of(Move::layout()) };
    assert_has(&refusal(astray), &["leads to state 1, and has no such state"]);
}
