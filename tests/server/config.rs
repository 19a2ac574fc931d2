use miaonet::server::{Config, Rate};

const EXAMPLE: &str = include_str!("../../miaonet.example.toml");

fn load(toml: &str) -> Result<Config, String> {
    let checked = toml.parse().and_then(|config: Config| config.check().map(|()| config));
    checked.map_err(|error| error.to_string())
}

#[test]
fn the_example_shows_the_defaults() {
    assert_eq!(load(EXAMPLE), Ok(Config::default()));
    assert_eq!(load(""), Ok(Config::default()));
}

#[test]
fn the_examples_optional_keys_work_when_uncommented() {
    let config = load(&EXAMPLE.replace("\n#-", "\n")).unwrap();
    assert!(
        config.metrics.is_some()
            && config.threads.is_some()
            && config.limits.backlog_bytes.is_some()
    );
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = "channels = [\"主\", \"race\"]\n[rates]\nchat = { per_second = 1, burst = 2 }\n";
    let config = load(clean).unwrap();
    assert_eq!((&*config.channels[0], config.rates.chat), ("主", Rate::new(1, 2)));
    let forms = [
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', " \t\n\n\t"),
        clean.trim_end().into(),
    ];
    for saved in forms {
        assert_eq!(load(&saved).as_ref(), Ok(&config), "{saved:?}");
    }
}

#[test]
fn a_mistake_gets_one_line_that_names_it() {
    let many_channels =
        format!("channels = {:?}", (0..60).map(|n| format!("room{n}")).collect::<Vec<_>>());
    let cases = [
        (
            "\n[limits]\nplayer = 5",
            "line 3 (player = 5): unknown field `player`, expected one of `players`",
        ),
        ("Listen = \"127.0.0.1:1\"", "unknown field `Listen`"),
        ("listen = \"21473\"", "line 1 (listen = \"21473\"): invalid socket address"),
        ("limits.players = -1", "line 1 (limits.players = -1): invalid value"),
        ("limits.players = 0", "limits.players must be from 1 to 1000000, not 0"),
        ("limits.text_bytes = 505", "limits.text_bytes must be from 1 to 504, not 505"),
        ("limits.sid_bytes = 400", "limits.room_bytes must be from 1 to 68, not 128"),
        ("limits.backlog_bytes = 1000", "limits.backlog_bytes must hold a full roster"),
        ("rates.chat = { per_second = 0, burst = 1 }", "expected a nonzero u32"),
        ("times.close = 5", "expected a duration"),
        ("times.close = \"100years\"", "times.close must be from 1ms to 3600s"),
        ("channels = []", "at least one"),
        ("channels = [\"a\", \"a\"]", "\"a\" is listed twice"),
        ("channels = [\"12\"]", "would be taken for an ID"),
        ("channels = [\"a\\nb\"]", "\"a\\nb\" has a control character"),
        (&many_channels, "the channel list is 272 bytes too long"),
    ];
    for (toml, expected) in cases {
        let error = load(toml).unwrap_err();
        assert!(error.contains(expected) && !error.contains('\n'), "{error}");
    }
}
