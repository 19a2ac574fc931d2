//! Signals, and a log that nobody reads.

#![cfg(unix)]

use miaonet::client::{Client, Event};
use miaonet::protocol::*;
use rustix::process::{Pid, Signal, kill_process};
use tokio::io::AsyncWriteExt;
use tokio::process::{Child, Command};

use crate::metrics::get;
use crate::program::{PROGRAM, Served};
use crate::sockets::next;

pub fn signal(child: &Child, signal: Signal) {
    kill_process(Pid::from_raw(child.id().unwrap().cast_signed()).unwrap(), signal).unwrap();
}

/// A server whose output and log share a pipe, which 10,000 more lines of log have filled.
async fn with_stalled_log() -> Served {
    let script = r#"echo 'rates.chat = { per_second = 1, burst = 20000 }' >"$CONFIG"
        exec "$0" serve --config "$CONFIG" --metrics 127.0.0.1:0 "$@" 1>&2"#;
    let (config, mut shell) = (tempfile::NamedTempFile::new().unwrap(), Command::new("sh"));
    let served = Served::by(shell.args(["-c", script, PROGRAM]).env("CONFIG", config.path())).await;
    let mut client = Client::connect(served.address, "a").await.unwrap();
    (0..10_000).for_each(|_| client.say("a").unwrap());
    for _ in 0..10_000 {
        next(&mut client).await;
    }
    client.close().await.unwrap();
    served
}

#[tokio::test]
async fn the_end_of_the_console_changes_nothing_and_a_signal_says_goodbye() {
    for kind in [Signal::INT, Signal::TERM, Signal::HUP] {
        // The tests themselves may be running under `nohup`, which the server would inherit.
        let _caught = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::hangup());
        let mut served = Served::new(&[]).await;
        served.child.stdin = None;
        let mut client = Client::connect(served.address, "a").await.unwrap();
        signal(&served.child, kind);
        assert!(matches!(next(&mut client).await, Event::Chat(_)));
        assert!(
            matches!(next(&mut client).await, Event::Kicked(kick) if kick.reason == KickReason::ServerClosing)
        );
        drop(client);
        assert!(served.finish("").await.1.contains("stopping"));
    }
}

#[tokio::test]
async fn under_nohup_a_hangup_changes_nothing() {
    let served = Served::by(Command::new("nohup").args([PROGRAM, "serve"])).await;
    signal(&served.child, Signal::HUP);
    let mut client = Client::connect(served.address, "a").await.unwrap();
    client.say("still here").unwrap();
    assert!(matches!(next(&mut client).await, Event::Chat(line) if line.content == "still here"));
}

#[tokio::test]
async fn a_signal_stops_a_server_whose_log_and_console_are_stalled() {
    let mut served = with_stalled_log().await;
    served.child.stdin.as_mut().unwrap().write_all(b"who\n").await.unwrap();
    signal(&served.child, Signal::TERM);
    let exit = tokio::time::timeout(std::time::Duration::from_secs(60), served.child.wait());
    assert!(exit.await.expect("it hangs").unwrap().success());
}

#[tokio::test]
async fn each_line_of_the_log_is_written_or_counted() {
    let mut served = with_stalled_log().await;
    let page = get(&served, "/metrics").await;
    let series =
        page.lines().find_map(|line| line.strip_prefix("miaonet_log_lines_dropped_total "));
    let dropped: usize = series.unwrap().parse().unwrap();
    let mut lines = 0;
    while served.log_line().await != format!("{dropped} lines were dropped: the log was not read\n")
    {
        lines += 1;
    }
    lines += served.finish("stop\n").await.1.lines().count();
    assert_eq!(lines + dropped, ["joined", "left", "stopping"].len() + 10_000);
}
