//! `generate` keeps its own files current, and touches no other.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use miaonet_schema::prelude::*;
use miaonet_tools::{ChangeKind, Error, Language, Protocol, Target, Tools};
use tempfile::{TempDir, tempdir};

const LANGUAGES: [Language; 4] =
    [Language::CSharp, Language::Java, Language::TypeScript, Language::Wireshark];

#[derive(Packet)]
struct Move(u8);

#[derive(Packet)]
struct Hello(u16);

#[derive(Packet)]
struct Note {
    room: u8,
    #[packet(when = is_private(room))]
    key: Option<u8>,
}

fn is_private(room: u8) -> bool {
    room > 100
}

fn small() -> Tools {
    Protocol::of::<Move>("game").tools().unwrap()
}

fn large() -> Tools {
    Protocol::of::<Move>("game").and::<Hello>().port(7000).tools().unwrap()
}

fn hooked() -> Protocol {
    Protocol::of::<Note>("game")
}

fn folder_for(language: Language) -> (TempDir, Target) {
    let folder = tempdir().unwrap();
    let target = Target::new(language, folder.path());
    (folder, target)
}

/// The text of each file below `folder`, by its path from there.
fn contents(folder: impl AsRef<Path>) -> BTreeMap<PathBuf, String> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let (name, path) = (PathBuf::from(entry.file_name()), entry.path());
        if path.is_dir() {
            files.extend(contents(path).into_iter().map(|(inner, text)| (name.join(inner), text)));
        } else {
            files.insert(name, fs::read_to_string(path).unwrap());
        }
    }
    files
}

fn afresh(tools: &Tools, language: Language) -> BTreeMap<PathBuf, String> {
    let (folder, target) = folder_for(language);
    tools.generate(&target).unwrap();
    contents(&folder)
}

/// Checks that generating fails, and that it has changed nothing.
#[track_caller]
fn refusal(tools: &Tools, target: &Target, folder: &TempDir) -> String {
    let before = contents(folder);
    let error = tools.generate(target).unwrap_err();
    assert_eq!(contents(folder), before);
    error.to_string()
}

#[test]
fn a_folder_follows_the_protocol_and_a_check_writes_nothing() {
    for language in LANGUAGES {
        let (folder, target) = folder_for(language);
        for tools in [small(), large(), small()] {
            let before = contents(&folder);
            let Err(Error::Stale(due)) = tools.check_generated(&target) else {
                panic!("{language} passes for current");
            };
            assert_eq!(contents(&folder), before);

            assert_eq!(tools.generate(&target).unwrap(), due);
            assert_eq!(contents(&folder), afresh(&tools, language));
            tools.check_generated(&target).unwrap();
            assert_eq!(tools.generate(&target).unwrap(), []);
        }
    }
}

#[test]
fn an_edit_is_stale_but_other_line_ends_are_not() {
    for language in LANGUAGES {
        let (folder, target) = folder_for(language);
        let path = small().generate(&target).unwrap().remove(0).path;
        let text = fs::read_to_string(&path).unwrap();
        let checked_out = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        fs::write(&path, &checked_out).unwrap();
        small().check_generated(&target).unwrap();

        fs::write(&path, checked_out + "edited\r\n").unwrap();
        let error = small().check_generated(&target).unwrap_err();
        assert_eq!(format!("{error:?}"), error.to_string(), "a failed test prints this");
        assert_eq!(error.to_string(), format!("run `generate`: {} is out of date", path.display()));
        small().generate(&target).unwrap();
        assert_eq!(contents(&folder), afresh(&small(), language));
    }
}

#[test]
fn a_file_that_it_did_not_write_is_never_replaced() {
    for language in LANGUAGES {
        for (name, generated) in afresh(&large(), language) {
            let (folder, target) = folder_for(language);
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            let (header, body) = generated.split_once('\n').unwrap();
            for text in ["", "mine", header, body] {
                fs::write(&path, text).unwrap();
                let expected = format!("{} was not written by `generate`", path.display());
                assert!(refusal(&large(), &target, &folder).starts_with(&expected), "{text}");
            }
        }
    }
}

#[test]
fn copies_and_the_users_files_are_never_removed() {
    for language in LANGUAGES {
        let (folder, target) = folder_for(language);
        let mut kept = BTreeMap::new();
        large().generate(&target).unwrap();
        for (name, text) in contents(&folder) {
            let beside = |word| name.with_file_name(word).with_extension(name.extension().unwrap());
            kept.insert(beside("Mine"), "mine".into());
            kept.insert(beside("Copy"), text.clone());
            kept.insert(Path::new("backup").join(name.file_name().unwrap()), text);
        }
        fs::create_dir(folder.path().join("backup")).unwrap();
        kept.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());

        small().generate(&target).unwrap();
        kept.extend(afresh(&small(), language));
        assert_eq!(contents(&folder), kept);
    }
}

#[test]
fn two_protocols_share_a_folder_but_never_a_file() {
    let [other, namesake] =
        ["lobby", "Game"].map(|name| Protocol::of::<Hello>(name).tools().unwrap());
    for language in LANGUAGES {
        let (folder, target) = folder_for(language);
        small().generate(&target).unwrap();
        other.generate(&target).unwrap();
        small().check_generated(&target).unwrap();

        let error = refusal(&namesake, &target.namespace("game"), &folder);
        assert!(error.contains("belongs to the protocol game"), "{error}");
    }
}

#[test]
fn a_stub_is_written_once() {
    for language in LANGUAGES {
        let (_folder, target) = folder_for(language);
        let tools = hooked().tools().unwrap();
        let changes = tools.generate(&target).unwrap();
        let stub = &changes.iter().find(|it| it.kind == ChangeKind::Stub).unwrap().path;
        let untouched = fs::read_to_string(stub).unwrap();
        let filled = hooked().hooks(language, "given\n").tools().unwrap();
        for text in [&untouched, "", "mine"] {
            fs::write(stub, text).unwrap();
            // The last has no hooks.
            for tools in [&tools, &filled, &small()] {
                tools.generate(&target).unwrap();
                tools.check_generated(&target).unwrap();
                assert_eq!(fs::read_to_string(stub).unwrap(), text);
            }
        }

        fs::remove_file(stub).unwrap();
        filled.generate(&target).unwrap();
        assert!(fs::read_to_string(stub).unwrap().contains("given"));
    }
}

#[cfg(unix)]
#[test]
fn no_link_is_written_through() {
    use std::os::unix::fs::symlink;

    let ((folder, target), elsewhere) = (folder_for(Language::TypeScript), tempdir().unwrap());
    small().generate(&target).unwrap();
    let (path, linked) = (folder.path().join("game.ts"), elsewhere.path().join("game.ts"));
    fs::hard_link(&path, &linked).unwrap();
    large().generate(&target).unwrap();

    fs::remove_file(&path).unwrap();
    symlink(&linked, &path).unwrap();
    assert!(refusal(&large(), &target, &folder).contains("is a symbolic link"));

    fs::remove_file(&path).unwrap();
    symlink(elsewhere.path().join("missing"), folder.path().join("game.hooks.ts")).unwrap();
    hooked().tools().unwrap().generate(&target).unwrap();
    assert_eq!(contents(&elsewhere), afresh(&small(), Language::TypeScript));
}

#[test]
fn a_namespace_cannot_lead_out_of_the_folder() {
    for language in LANGUAGES {
        let folder = tempdir().unwrap();
        let absolute = folder.path().join("escaped").display().to_string();
        for namespace in ["../escaped", "a/../../escaped", r"a\..\..\escaped", "..", &absolute] {
            let target = Target::new(language, folder.path().join("out")).namespace(namespace);
            let error = refusal(&small(), &target, &folder);
            assert!(error.contains("cannot be used as a name"), "{language}: {error}");
        }
    }
}
