//! What can be told of generated TypeScript without a compiler. `conformance/typescript` has the rest.

use crate::support::{Even, Move, assert_has, is_generated};
use miaonet_codegen::{Error, File, Generator, Language};
use miaonet_schema::layout::Type;
use miaonet_schema::prelude::*;

fn generate(generator: Generator) -> Vec<File> {
    generator.generate(Language::TypeScript).expect("it generates")
}

fn module(root: Type) -> String {
    generate(Generator::new("game", [root])).remove(0).text
}

#[test]
fn the_manual_shows_the_current_output() {
    let module = module(Move::layout());
    let (own, _runtime) = module.split_once("\n// The rest is").expect("the runtime follows");
    assert_has(include_str!("../../../docs/typescript.md"), &[&format!("```ts\n{own}```")]);
}

#[test]
fn output_is_the_same_twice_and_only_hooks_are_the_users() {
    let generator = Generator::new("game", [Move::layout(), Even::layout()]);
    let files = generate(generator.clone());
    assert_eq!(files, generate(generator));
    let kinds: Vec<_> =
        files.iter().map(|file| (&*file.path, file.is_stub, is_generated(&file.text))).collect();
    assert_eq!(kinds, [("game.ts", false, true), ("game.hooks.ts", true, false)]);
    assert_has(
        &files[1].text,
        &["function validateEven(value: wire.Even): void {\n  fillThisIn();"],
    );
}

#[test]
fn a_module_has_only_the_runtime_that_it_needs() {
    #[derive(Packet)]
    #[packet(endian = big, checksum(repr = u16, with = miaonet_schema::checksum::INTERNET))]
    struct Summed(u8);

    let plain = module(Move::layout());
    for unused in ["\nimport ", "internetSum", "class Crc", "Inflater", "decodeCobs", "uuidText"] {
        assert!(!plain.contains(unused), "{unused}");
    }
    assert_has(&module(Summed::layout()), &["\nfunction internetSum(", "\nfunction summed("]);
}

#[test]
fn comments_stay_text() {
    #[doc = "*/ @deprecated a\u{2028}b\rc\u{202e}d"]
    #[derive(Packet)]
    struct Commented {
        #[doc = "/ first *"]
        #[doc = ""]
        #[doc = "**//"]
        field: u8,
    }

    let comments = r"/** *\/ \@deprecated a b c d */
export interface Commented {
  /**
   * / first *
   *
   * **\//
   */
  field: number;";
    assert_has(&module(Commented::layout()), &[comments]);
}

#[test]
fn awkward_names_are_kept_apart() {
    #[derive(Packet)]
    struct Error(u8);

    #[derive(Packet)]
    struct WireType(u8);

    #[derive(Packet)]
    enum Tag {
        Plain { kind: u8, to_string: Option<u8> },
        Both(Error, WireType),
    }

    let parts = [
        r#"{ kind: "Plain"; kind_: number; toString_?: number | undefined }"#,
        "export { Error_ as Error };",
        "export interface WireType2 {",
    ];
    assert_has(&module(Tag::layout()), &parts);
}

#[test]
fn a_namespace_names_the_files_and_filled_hooks_follow_it() {
    let generator = Generator::new("game", [Even::layout()]).namespace("my.game");
    let hooks = "// mine\r\nimport * as wire from './other.js';\r\n";
    let files = generate(generator.hooks(Language::TypeScript, hooks));
    assert_eq!([&*files[0].path, &*files[1].path], ["my.game.ts", "my.game.hooks.ts"]);
    assert_has(&files[0].text, &[r#"import * as hooks from "./my.game.hooks.js";"#]);
    assert_eq!(files[1].text, "// mine\r\nimport * as wire from \"./my.game.js\";\r\n");
}

#[test]
fn an_unusable_namespace_is_refused() {
    for name in ["", "../a", "a/b", "a\"b", "1a"] {
        let result = Generator::new("game", [Move::layout()]).namespace(name);
        let result = result.generate(Language::TypeScript);
        assert!(matches!(result, Err(Error::BadName { .. })), "{name}");
    }
}
