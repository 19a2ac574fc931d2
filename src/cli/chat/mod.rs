//! `miaonet chat`

mod terminal;
mod words;

use std::pin::Pin;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use miaonet::Command;
use miaonet::client::{Client, Error, Event};
use miaonet::protocol::{
    AreaMode, ChatMessageType, CommandSegment, PlayerLocation, PlayerSettings,
};
use tokio::time::{Instant, sleep_until};

use self::terminal::Terminal;
use super::process;

/// How long to wait for the server to repeat the last line, which it never does if it refused it.
const ECHO_PATIENCE: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
#[command(after_help = "Type /help for the commands. Ctrl-D, Ctrl-C or the end of a pipe leaves.")]
pub struct Args {
    /// The server, as HOST or HOST:PORT
    #[arg(value_name = "ADDR")]
    address: String,
    /// The name to appear under
    #[arg(long)]
    name: String,
    /// Stay in this map's debug view, unseen, to be shown the emotes of its A side
    #[arg(long, value_name = "SID")]
    watch: Option<String>,
}

pub fn run(Args { address, name, watch }: Args) -> Result<()> {
    let addresses = process::resolve(&address).with_context(|| format!("cannot find {address}"))?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let client = Client::connect(&addresses[..], &name).await;
        let mut client = client.with_context(|| format!("cannot join {address}"))?;
        if let Some(sid) = watch {
            if client.roster().is_extended() {
                client.send(PlayerSettings { frames: false, emotes: true })?;
            }
            client.move_to(PlayerLocation::new(sid, AreaMode::Normal, ""))?;
        }
        let terminal = Terminal::open()?;
        Chat { client, terminal, running: None, unechoed: 0, last_echo: Instant::now() }.run().await
    })
}

type RunningCommand = Pin<Box<dyn Future<Output = Result<Vec<CommandSegment>, Error>>>>;

struct Chat {
    client: Client,
    terminal: Terminal,
    /// No more input is taken until it is answered, so that a script's lines act in order.
    running: Option<RunningCommand>,
    /// The lines sent that the server has yet to repeat.
    unechoed: usize,
    last_echo: Instant,
}

impl Chat {
    async fn run(mut self) -> Result<()> {
        self.terminal.show(words::welcome(self.client.roster()))?;
        let mut input_ended = false;
        while !input_ended || self.unechoed > 0 {
            let busy = self.running.is_some();
            tokio::select! {
                // Events go first, so that an answer is shown after all that came before it.
                biased;
                event = self.client.next_event() => self.hear(event?)?,
                Some(result) = async { Some(self.running.as_mut()?.await) } => self.finish(result)?,
                line = self.terminal.read(!busy && !input_ended) => match line? {
                    Some(line) => self.enter(&line)?,
                    None => (input_ended, self.last_echo) = (true, Instant::now()),
                },
                () = sleep_until(self.last_echo + ECHO_PATIENCE), if input_ended => break,
            }
        }
        Ok(self.client.close().await?)
    }

    fn hear(&mut self, event: Option<Event>) -> Result<()> {
        let me = self.client.roster().me().info.id;
        match &event {
            None => bail!("the server closed the connection"),
            Some(Event::Kicked(kick)) => {
                bail!("disconnected ({:?}): {}", kick.reason, kick.message)
            }
            Some(Event::Chat(line))
                if line.r#type == ChatMessageType::Chat && line.source_player == Some(me) =>
            {
                (self.unechoed, self.last_echo) = (self.unechoed.saturating_sub(1), Instant::now());
            }
            Some(_) => {}
        }
        self.terminal.show(event.and_then(|event| words::event(&event, self.client.roster())))
    }

    fn enter(&mut self, line: &str) -> Result<()> {
        // A space before the slash must not make a private message public.
        let line = line.trim();
        let Some(command) = line.strip_prefix('/') else { return self.say(line) };
        let roster = self.client.roster();
        match command.parse() {
            // The roster answers these in full, and on any server.
            Ok(Command::Help) => self.terminal.show(Command::help().map(words::notice)),
            Ok(Command::Who) => self.terminal.show(words::who(roster)),
            Ok(Command::Channels) => self.terminal.show(words::channels(roster)),
            Ok(command) => {
                self.running = Some(Box::pin(self.client.command(command)));
                Ok(())
            }
            Err(error) => self.terminal.show([words::notice(error)]),
        }
    }

    fn say(&mut self, line: &str) -> Result<()> {
        if line.is_empty() {
            return Ok(());
        }
        match self.client.say(line) {
            Ok(()) => self.unechoed += 1,
            Err(error) => self.terminal.show([words::notice(error)])?,
        }
        Ok(())
    }

    fn finish(&mut self, result: Result<Vec<CommandSegment>, Error>) -> Result<()> {
        self.running = None;
        self.terminal.show(match result {
            Ok(segments) => words::answer(&segments, self.client.roster()),
            Err(error) => Some(words::notice(error)),
        })
    }
}
