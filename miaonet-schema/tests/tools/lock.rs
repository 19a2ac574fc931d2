//! `assert_wire_compatible!` with insta, run in a process of its own over a scratch workspace.

use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use miaonet_schema::assert_wire_compatible;
use miaonet_schema::prelude::*;
use tempfile::TempDir;

/// A checkout may have either line end.
static CURRENT: LazyLock<String> =
    LazyLock::new(|| include_str!("snapshots/tools__lock__chat.snap").replace("\r\n", "\n"));
const LAST_PACKET: &str = "  Leave: id 1\n";

#[derive(Packet)]
#[packet(registry)]
#[allow(dead_code, reason = "only its layout is used")]
enum Chat {
    Move { x: u8, y: u8 },
    Leave,
}

#[test]
fn chat() {
    assert_wire_compatible!(Chat);
}

#[derive(Packet)]
#[allow(dead_code, reason = "only its layout is used")]
struct Secret(#[packet(with = crate::sampler::Opaque)] u8, u16);

/// Its record has version 1, and no other can be made.
#[test]
fn opaque() {
    assert_wire_compatible!(Secret);
}

#[test]
fn the_name_is_any_expression_and_the_type_any_type() {
    #[derive(Packet)]
    struct Pair<A, B>(A, B);

    fn name<A: ToString, B: ToString>(start: A, end: B) -> String {
        start.to_string() + &end.to_string()
    }

    macro_rules! forwarded {
        ($name:expr, $packet:ty) => {
            assert_wire_compatible!($name, $packet)
        };
    }

    let owned = name("pa", "ir");
    insta::allow_duplicates! {
        assert_wire_compatible!("pair", Pair<u8, bool>,);
        assert_wire_compatible!(owned.as_str(), Pair<u8, bool>);
        assert_wire_compatible!(name::<char, &str>('p', "air"), Pair<u8, bool>);
        assert_wire_compatible!(format!("{owned}"), Pair::<u8, bool>);
        forwarded!(owned, Pair<u8, bool>);
    }
}

#[test]
fn pair() {
    #[derive(Packet)]
    struct Pair<A, B>(A, B);

    insta::allow_duplicates! {
        assert_wire_compatible!(Pair<u8, bool>);
        assert_wire_compatible!(Pair::<u8, bool>,);
    }
}

/// Where the test `chat` or `opaque` finds some other record.
struct Workspace {
    root: TempDir,
    record: PathBuf,
    test: &'static str,
}

impl Workspace {
    fn with(record: Option<&str>) -> Self {
        Self::of("chat", record)
    }

    fn of(test: &'static str, record: Option<&str>) -> Self {
        let root = tempfile::tempdir().unwrap();
        let path =
            root.path().join(file!()).with_file_name(format!("snapshots/tools__lock__{test}.snap"));
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        record.inspect(|record| fs::write(&path, record).unwrap());
        Self { root, record: path, test }
    }

    /// Whether the test passes, and what it prints.
    fn run(&self, vars: &[(&str, &str)]) -> (bool, String) {
        let mut test = Command::new(env::current_exe().unwrap());
        for (name, _) in
            env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("INSTA_"))
        {
            test.env_remove(name);
        }
        test.args(["--exact", &format!("lock::{}", self.test)])
            .env_remove("CI")
            .env_remove("TF_BUILD");
        let output = test
            .env("INSTA_WORKSPACE_ROOT", self.root.path())
            .envs(vars.iter().copied())
            .output()
            .unwrap();
        (
            output.status.success(),
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        )
    }

    fn record(&self) -> String {
        fs::read_to_string(&self.record).unwrap()
    }

    fn configure(&self, behavior: &str) {
        fs::write(self.root.path().join("insta.yaml"), format!("behavior:\n  {behavior}\n"))
            .unwrap();
    }

    fn has_pending(&self) -> bool {
        self.record.with_extension("snap.new").exists()
    }
}

#[test]
fn the_first_record_waits_for_review_unless_insta_is_told_to_write() {
    let workspace = Workspace::with(None);
    assert!(!workspace.run(&[]).0 && workspace.has_pending() && !workspace.record.exists());
    assert!(workspace.run(&[("INSTA_UPDATE", "always")]).0);
    assert_eq!(workspace.record(), *CURRENT);
}

#[test]
fn an_addition_passes_and_is_recorded_only_once_it_is_accepted() {
    let older = CURRENT.replace(LAST_PACKET, "").replace('\n', "\r\n");
    let workspace = Workspace::with(Some(&older));
    for hands_off in [("CI", "true"), ("INSTA_UPDATE", "no")] {
        assert!(workspace.run(&[hands_off]).0 && !workspace.has_pending());
    }
    assert!(!workspace.run(&[("CI", "true"), ("INSTA_REQUIRE_FULL_MATCH", "1")]).0);
    // As with a Cargo feature that adds a packet: the record must still suit a build without it.
    let (passed, output) = workspace.run(&[]);
    assert!(passed && workspace.has_pending() && output.contains("cargo insta review"), "{output}");
    assert_eq!(workspace.record(), older);
    assert!(workspace.run(&[("INSTA_UPDATE", "always")]).0);
    assert_eq!(workspace.record(), *CURRENT);
    assert!(workspace.run(&[]).0 && !workspace.has_pending());
}

#[test]
fn the_settings_in_insta_yaml_hold() {
    let older = CURRENT.replace(LAST_PACKET, "");
    let workspace = Workspace::with(Some(&older));
    workspace.configure("update: \"no\"");
    assert!(workspace.run(&[]).0 && !workspace.has_pending());
    workspace.configure("require_full_match: true");
    assert!(!workspace.run(&[]).0);
    assert_eq!(workspace.record(), older);
    workspace.configure("update: always");
    assert!(workspace.run(&[("CI", "true")]).0);
    assert_eq!(workspace.record(), *CURRENT);
}

#[test]
fn a_record_with_windows_line_ends_is_current() {
    let workspace = Workspace::with(Some(&CURRENT.replace('\n', "\r\n")));
    assert!(workspace.run(&[("INSTA_REQUIRE_FULL_MATCH", "1")]).0 && !workspace.has_pending());
}

#[test]
fn a_break_fails_with_its_place_and_effect_until_it_is_accepted() {
    let older = CURRENT.replace("x: u8\n    y: u8", "y: u8\n    x: u8");
    let workspace = Workspace::with(Some(&older));
    assert!(!workspace.run(&[("CI", "true")]).0 && !workspace.has_pending());
    let (passed, output) = workspace.run(&[]);
    assert!(!passed && workspace.has_pending());
    for part in [
        "Move.y: is in another position",
        "old peers would read `x` as `y`",
        "INSTA_UPDATE=always",
        file!(),
    ] {
        assert!(output.contains(part), "{output}");
    }
    assert_eq!(workspace.record(), older);

    let (passed, output) = workspace.run(&[("INSTA_UPDATE", "always")]);
    assert!(passed && output.contains("warning: the wire format of Chat"), "{output}");
    assert_eq!(workspace.record(), *CURRENT);
}

#[test]
fn a_record_that_cannot_be_read_fails_and_is_kept() {
    let cases = [
        (CURRENT.replace("version 2", "version 9"), "format version 9"),
        (CURRENT.replace(LAST_PACKET, "=======\n"), "damaged"),
    ];
    for (record, cause) in cases {
        let workspace = Workspace::with(Some(&record));
        let (passed, output) = workspace.run(&[]);
        assert!(!passed && output.contains(cause), "{output}");
        assert_eq!(workspace.record(), record);
    }
}

#[test]
fn a_version_1_record_passes_and_says_how_to_get_a_stronger_one() {
    let older = CURRENT.replace("version 2", "version 1");
    let workspace = Workspace::with(Some(&older));
    for vars in [&[][..], &[("CI", "true"), ("INSTA_REQUIRE_FULL_MATCH", "1")]] {
        let (passed, output) = workspace.run(vars);
        assert!(
            passed && output.contains("stronger") && output.contains("INSTA_UPDATE=always"),
            "{output}"
        );
        assert_eq!(workspace.record(), older);
    }
    assert!(workspace.run(&[("INSTA_UPDATE", "always")]).0);
    assert_eq!(workspace.record(), *CURRENT);
}

#[test]
fn a_codec_with_no_layout_gets_no_new_record() {
    let workspace = Workspace::of("opaque", None);
    for update in ["auto", "always", "always", "no"] {
        let (passed, output) = workspace.run(&[("INSTA_UPDATE", update)]);
        assert!(
            !passed && output.contains("`Opaque`") && output.contains("fn layout()"),
            "{output}"
        );
    }
    assert!(workspace.record().parse::<miaonet_schema::WireRecord>().is_err());
}

#[test]
fn a_codec_with_no_layout_keeps_the_record_that_it_has() {
    let stored = include_str!("snapshots/tools__lock__opaque.snap");
    for (record, passes) in [(stored.into(), true), (stored.replace("u16le", "u32le"), false)] {
        let workspace = Workspace::of("opaque", Some(&record));
        for update in ["auto", "always", "force"] {
            let (passed, output) = workspace.run(&[("INSTA_UPDATE", update)]);
            assert!(passed == passes && output.contains("fn layout()"), "{output}");
            assert!(workspace.record() == record && !workspace.has_pending());
        }
    }
}

#[test]
fn what_stands_in_for_a_refused_record_gives_way_to_a_real_one() {
    let refused = Workspace::of("opaque", None);
    refused.run(&[("INSTA_UPDATE", "always")]);
    let workspace = Workspace::with(Some(&refused.record()));
    assert!(!workspace.run(&[]).0 && workspace.has_pending());
    assert!(workspace.run(&[("INSTA_UPDATE", "always")]).0);
    assert_eq!(workspace.record(), *CURRENT);
}
