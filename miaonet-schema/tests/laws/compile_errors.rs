//! What a mistake in a declaration prints. Refresh the expected output with `TRYBUILD=overwrite`.

#[rustversion::attr(not(stable(1.95)), ignore = "the expected output has the wording of Rust 1.95")]
#[test]
fn each_mistake_is_reported_on_its_token() {
    let cases = trybuild::TestCases::new();
    cases.compile_fail("tests/ui/*.rs");
    if !cfg!(feature = "legacy") {
        cases.compile_fail("tests/ui/without_legacy/*.rs");
    }
}

#[test]
fn no_mistake_ends_in_a_failed_cast() {
    const CAST_ERRORS: [&str; 5] = ["E0054", "E0604", "E0605", "E0606", "E0620"];

    let paths = std::fs::read_dir("tests/ui").unwrap().map(|entry| entry.unwrap().path());
    for path in paths.filter(|path| path.extension().is_some_and(|it| it == "stderr")) {
        let output = std::fs::read_to_string(&path).unwrap();
        assert!(!CAST_ERRORS.iter().any(|code| output.contains(code)), "in {}", path.display());
    }
}
