//! `miaonet serve`

use std::fs::File;
use std::io::{self, Read, Write};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;

use anyhow::{Context, Result, ensure};
use metrics_exporter_prometheus::PrometheusBuilder;
use miaonet::server::console::{self, Outcome};
use miaonet::server::{Config, Host, executor};
use tokio::sync::Notify;
use tracing::level_filters::LevelFilter;
use tracing::{info, warn};
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};

use super::process;

const MAX_CONFIG_BYTES: u64 = 1 << 20;

/// The log lines that wait for a stalled reader. More are dropped, so that the log delays no player.
const LOG_BACKLOG: usize = 8192;

#[derive(clap::Args)]
#[command(
    after_help = "Flags override the file. Type `help` into a running server for its console."
)]
pub struct Args {
    /// Where players connect [default: 127.0.0.1:21473]
    #[arg(long, value_name = "ADDR", value_parser = process::resolve_one)]
    listen: Option<SocketAddr>,
    /// A channel. Repeat it for more; they are numbered from 0 [default: main]
    #[arg(long = "channel", value_name = "NAME")]
    channels: Vec<String>,
    /// A TOML file of settings and limits
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Where to serve Prometheus metrics
    #[arg(long, value_name = "ADDR")]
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
    let _flush_on_exit = start_log(args.log);
    executor(config.threads)?.block_on(serve(config))
}

fn load(path: &Path) -> Result<Config> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_CONFIG_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MAX_CONFIG_BYTES, "a configuration file is at most 1 MiB");
    Ok(str::from_utf8(&bytes).context("the file must be saved as UTF-8")?.parse()?)
}

fn start_log(level: LevelFilter) -> WorkerGuard {
    let (log, guard) =
        NonBlockingBuilder::default().buffered_lines_limit(LOG_BACKLOG).finish(io::stderr());
    tracing_subscriber::fmt().with_max_level(level).with_target(false).with_writer(log).init();
    guard
}

async fn serve(config: Config) -> Result<()> {
    let listener = miaonet_runtime::listen(config.listen)
        .with_context(|| format!("cannot listen on {}", config.listen))?;
    if let Some(address) = config.metrics {
        let exporter = PrometheusBuilder::new().with_http_listener(address);
        exporter.install().with_context(|| format!("cannot serve metrics on {address}"))?;
    }
    if let Err(shortage) = process::allow_sockets(config.limits.players) {
        warn!("{shortage}");
    }
    let host = Host::new(config)?;
    let signal = stop_signal()?;
    let stop_typed = start_console(host.clone());
    info!("listening on {}", listener.local_addr()?);
    let stop = async {
        tokio::select! {
            () = signal => {}
            () = stop_typed.notified() => {}
        }
        info!("stopping");
    };
    host.serve(listener, stop).await;
    Ok(())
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
                Ok(line) => console::run(&mut host.server(), &line),
                Err(skipped) => Outcome::Print(vec![skipped.into()]),
            };
            let Outcome::Print(lines) = outcome else { return stop.notify_one() };
            // The commands still work when nobody reads their answers.
            let _ = lines.iter().try_for_each(|line| writeln!(io::stdout(), "{line}"));
        }
    });
    stop_typed
}

#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}
