//! `miaonet bots`

use std::io::{self, Write};
use std::net::SocketAddr;
use std::num::NonZeroU32;

use anyhow::{Context, Result, bail};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use miaonet::bots::{self, Plan, Progress, Report};
use miaonet::client;
use miaonet::protocol::DEFAULT_PORT;

use super::process;

#[derive(clap::Args)]
pub struct Args {
    /// The server, as HOST or HOST:PORT. Use only one that is yours to load
    #[arg(value_name = "ADDR")]
    address: String,
    /// How many players
    #[arg(long, value_name = "N", default_value = "100")]
    players: NonZeroU32,
    /// How many of them share a map
    #[arg(long, value_name = "M", default_value = "20")]
    per_map: NonZeroU32,
    /// For how long they play
    #[arg(long, value_name = "S", default_value = "10")]
    seconds: NonZeroU32,
    /// Print one line of JSON in place of the table
    #[arg(long)]
    json: bool,
}

pub fn run(Args { address, players, per_map, seconds, json }: Args) -> Result<()> {
    let servers = miaonet::resolve(&address, DEFAULT_PORT);
    let servers = servers.with_context(|| format!("cannot find {address}"))?;
    process::sharpen_timers();
    process::allow_sockets(players.get() as usize).map_err(anyhow::Error::msg)?;

    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%")?;
    let bar = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
    let show = move |progress| {
        let (stage, done, total) = match progress {
            Progress::Joined(count) => ("joining", count.into(), players.get().into()),
            Progress::Played(time) => {
                ("playing", time.as_millis() as u64, u64::from(seconds.get()) * 1000)
            }
        };
        bar.set_length(total);
        bar.set_position(done);
        bar.set_message(stage);
    };
    let running = run_at_any(&servers, Plan { players, per_map, seconds }, show);
    let report = tokio::runtime::Runtime::new()?.block_on(running);
    let report = report.with_context(|| format!("the bots cannot join {address}"))?;

    let text = if json { serde_json::to_string(&report)? } else { report.to_string() };
    writeln!(io::stdout(), "{text}")?;
    if let Some(error) = report.first_error {
        bail!("{} of the bots lost their connection: {error}", report.dropped_players);
    }
    Ok(())
}

/// A server may listen on only one of the addresses that its name has.
async fn run_at_any(
    mut servers: &[SocketAddr],
    plan: Plan,
    mut show: impl FnMut(Progress),
) -> Result<Report, client::Error> {
    loop {
        match bots::run(servers[0], plan, &mut show).await {
            Err(client::Error::Connection(miaonet_runtime::Error::Io(error)))
                if error.kind() == io::ErrorKind::ConnectionRefused && servers.len() > 1 =>
            {
                servers = &servers[1..];
            }
            outcome => return outcome,
        }
    }
}
