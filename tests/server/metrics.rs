//! The program's listener for Prometheus.

use std::io::Write;

use miaonet::client::Client;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::program::Served;

pub async fn get(served: &Served, path: &str) -> String {
    let mut http = TcpStream::connect(served.metrics.unwrap()).await.unwrap();
    http.write_all(format!("GET {path} HTTP/1.1\r\nHost: a\r\n\r\n").as_bytes()).await.unwrap();
    let mut page = String::new();
    http.read_to_string(&mut page).await.unwrap();
    assert!(page.starts_with("HTTP/1.1 200 "), "{page}");
    page
}

#[tokio::test]
async fn every_series_is_served_before_its_first_event() {
    let served = Served::new(&["--metrics", "127.0.0.1:0"]).await;
    let _client = Client::connect(served.address, "a").await.unwrap();
    let page = get(&served, "/metrics").await;
    let labelled = [
        ("leaves", "Manually Inactive Interrupted"),
        ("kicks", "Manually InvalidPacket InvalidPacketWithState TooSlow Flooding ServerClosing"),
        ("refusals", "Full AddressFull NoHandshake"),
    ];
    for (name, reasons) in labelled {
        for reason in reasons.split(' ') {
            let series = format!("\nmiaonet_{name}_total{{reason=\"{reason}\"}} 0\n");
            assert!(page.contains(&series), "{series} is not in {page}");
        }
    }
    assert!(page.contains("\nmiaonet_players 1\n"), "{page}");
    assert!(page.contains("\nmiaonet_log_lines_dropped_total 0\n"), "{page}");
    assert!(get(&served, "/health").await.ends_with("\r\n\r\nOK"));
}

#[tokio::test]
async fn an_idle_scraper_makes_way_at_the_handshakes_deadline() {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(b"limits.pending_handshakes = 1\ntimes.handshake = \"500ms\"").unwrap();
    let config = file.path().to_str().unwrap();
    let served = Served::new(&["--metrics", "127.0.0.1:0", "--config", config]).await;
    let idle = TcpStream::connect(served.metrics.unwrap()).await.unwrap().into_std().unwrap();
    get(&served, "/metrics").await;
    assert_eq!(idle.peek(&mut [0]).unwrap(), 0);
}

#[cfg(unix)]
#[tokio::test]
async fn it_backs_off_while_descriptors_have_run_out() {
    let script = r#"ulimit -n 40 && exec "$0" serve --metrics 127.0.0.1:0 "$@""#;
    let mut shell = tokio::process::Command::new("sh");
    let mut served = Served::by(shell.args(["-c", script, crate::program::PROGRAM])).await;
    let mut hoard = Vec::new();
    for _ in 0..40 {
        hoard.push(TcpStream::connect(served.metrics.unwrap()).await.unwrap());
    }
    for pause in [10, 20, 40, 80, 160] {
        let line = served.log_line().await;
        assert!(
            line.contains("cannot accept") && line.ends_with(&format!("={pause}ms\n")),
            "{line}"
        );
    }
    drop(hoard);
    get(&served, "/metrics").await;
}
