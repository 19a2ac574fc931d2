//! `miaonet serve`

mod exporter;
mod log;

use std::fs::File;
use std::io::{self, Read, Write};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use metrics_exporter_prometheus::{PrometheusBuilder, PrometheusHandle};
use miaonet::protocol::DEFAULT_PORT;
use miaonet::server::console::{self, Outcome};
use miaonet::server::{Config, DEFAULT_METRICS_PORT, Host, executor};
use tokio::sync::Notify;
use tracing::level_filters::LevelFilter;
use tracing::{info, warn};

use self::log::Log;
use super::{process, signal};

const MAX_CONFIG_BYTES: u64 = 1 << 20;

/// The time that the log gets for its last lines, even if the players took all of `times.close`.
const LAST_LINES: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
#[command(
    after_help = "Flags override the file. Type `help` into a running server for its console."
)]
pub struct Args {
    /// Where players connect, as HOST or HOST:PORT [default: 127.0.0.1:21473]
    #[arg(long, value_name = "ADDR", value_parser = address::<DEFAULT_PORT>)]
    listen: Option<SocketAddr>,
    /// A channel. Repeat it for more; they are numbered from 0 [default: main]
    #[arg(long = "channel", value_name = "NAME")]
    channels: Vec<String>,
    /// A TOML file of settings and limits
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Where to serve Prometheus metrics, as HOST (for port 9473) or HOST:PORT
    #[arg(long, value_name = "ADDR", value_parser = address::<DEFAULT_METRICS_PORT>)]
    metrics: Option<SocketAddr>,
    /// How much to log: off, error, warn, info or debug
    #[arg(long, value_name = "LEVEL", default_value = "info")]
    log: LevelFilter,
}

pub fn run(args: Args) -> Result<()> {
    let mut config = match &args.config {
        Some(path) => load(path).with_context(|| path.display().to_string())?,
        None => Config::default(),
    };
    config.listen = args.listen.unwrap_or(config.listen);
    config.metrics = args.metrics.or(config.metrics);
    if !args.channels.is_empty() {
        config.channels = args.channels;
    }
    config.check()?;
    // Whatever counts must be made after the recorder, and the log counts too.
    let metrics = match config.metrics {
        Some(address) => Some((address, PrometheusBuilder::new().install_recorder()?)),
        None => None,
    };
    let (log, deadline) = (Log::start(args.log), config.times.close);
    process::sharpen_timers();
    let asked_at = executor(config.threads)?.block_on(serve(config, metrics));
    let time_left = asked_at.as_ref().map(|time| deadline.saturating_sub(time.elapsed()));
    log.close(time_left.unwrap_or_default().max(LAST_LINES));
    asked_at.map(drop)
}

fn address<const PORT: u16>(text: &str) -> io::Result<SocketAddr> {
    Ok(miaonet::resolve(text, PORT)?[0])
}

fn load(path: &Path) -> Result<Config> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_CONFIG_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MAX_CONFIG_BYTES, "a configuration file is at most 1 MiB");
    Ok(str::from_utf8(&bytes).context("the file must be saved as UTF-8")?.parse()?)
}

/// Serves until it is asked to stop, and returns when that was.
async fn serve(config: Config, metrics: Option<(SocketAddr, PrometheusHandle)>) -> Result<Instant> {
    let listener = miaonet_runtime::listen(config.listen)
        .with_context(|| format!("cannot listen on {}", config.listen))?;
    let players = config.limits.players;
    let host = Host::new(config)?;
    if let Some((address, metrics)) = metrics {
        let listener = miaonet_runtime::listen(address)
            .with_context(|| format!("cannot serve metrics on {address}"))?;
        info!("serving metrics on {}", listener.local_addr()?);
        tokio::spawn(exporter::serve(listener, host.accept_limits(), metrics));
    }
    if let Err(shortage) = process::allow_sockets(players) {
        warn!("{shortage}");
    }
    let signal = signal::stop_request()?;
    let stop_typed = start_console(host.clone());
    info!("listening on {}", listener.local_addr()?);
    let mut asked_at = Instant::now();
    let stop = async {
        tokio::select! {
            _ = signal => {}
            () = stop_typed.notified() => {}
        }
        asked_at = Instant::now();
        info!("stopping");
    };
    host.serve(listener, stop).await;
    Ok(asked_at)
}

/// The console has its own thread, so that an unread standard output blocks nothing else.
fn start_console(host: Host) -> Arc<Notify> {
    let stop_typed = Arc::new(Notify::new());
    let stop = Arc::clone(&stop_typed);
    thread::spawn(move || {
        // A background job that reads its terminal is stopped, server and all. With the signal
        // blocked the read fails, which ends only the console.
        #[cfg(unix)]
        let _ = nix::sys::signal::SigSet::from(nix::sys::signal::SIGTTIN).thread_block();
        for line in process::stdin_lines() {
            let outcome = match line {
                Ok(line) => run_line(&host, &line),
                Err(skipped) => Outcome::Print(vec![skipped.into()]),
            };
            let Outcome::Print(lines) = outcome else { return stop.notify_one() };
            // The commands still work when nobody reads their answers.
            let _ = lines.iter().try_for_each(|line| writeln!(io::stdout(), "{line}"));
        }
    });
    stop_typed
}

/// Runs a line once the players have room for what it may send them.
fn run_line(host: &Host, line: &str) -> Outcome {
    loop {
        let mut server = host.server();
        let wait = server.wait_for_room(Instant::now());
        if wait.is_zero() {
            return console::run(&mut server, line);
        }
        drop(server);
        thread::sleep(wait);
    }
}
