//! `miaonet chat`

mod editor;
mod pace;
mod screen;
mod terminal;
mod words;

use std::pin::Pin;

use anyhow::{Context, Result, bail};
use miaonet::Command;
use miaonet::client::{Client, Error, Event};
use miaonet::protocol::{
    AreaMode, ChatMessageType, CommandSegment, DEFAULT_PORT, PlayerLocation, PlayerSettings,
};
use tokio::time::{Instant, sleep, sleep_until};

use self::pace::{ECHO_PATIENCE, Pace};
use self::terminal::Terminal;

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
    let addresses = miaonet::resolve(&address, DEFAULT_PORT);
    let addresses = addresses.with_context(|| format!("cannot find {address}"))?;
    // With a thread that hears signals while this one is stuck in writing to a paused terminal.
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build();
    runtime?.block_on(async {
        let client = Client::connect(&addresses[..], &name).await;
        let mut client = client.with_context(|| format!("cannot join {address}"))?;
        if let Some(sid) = watch {
            if client.roster().is_extended() {
                client.send(PlayerSettings { frames: false, emotes: true })?;
            }
            client.move_to(PlayerLocation::new(sid, AreaMode::Normal, ""))?;
        }
        let (terminal, now) = (Terminal::open()?, Instant::now());
        let pace = Pace::new(now);
        Chat { client, terminal, pace, running: None, unechoed: 0, last_echo: now }.run().await
    })
}

type RunningCommand = Pin<Box<dyn Future<Output = Result<Vec<CommandSegment>, Error>>>>;

struct Chat {
    client: Client,
    terminal: Terminal,
    pace: Pace,
    /// No more input is taken until it is answered, so that a script's lines act in order.
    running: Option<RunningCommand>,
    /// The lines sent that the server has yet to repeat, which it never does if it refused them.
    unechoed: usize,
    last_echo: Instant,
}

impl Chat {
    async fn run(mut self) -> Result<()> {
        self.terminal.show(words::welcome(self.client.roster()))?;
        let mut input_ended = false;
        while !input_ended || self.unechoed > 0 {
            let wait = self.pace.wait(Instant::now());
            let busy = self.running.is_some() || !wait.is_zero();
            tokio::select! {
                // Events go first, so that an answer is shown after all that came before it.
                biased;
                event = self.client.next_event() => self.hear(event?)?,
                Some(result) = async { Some(self.running.as_mut()?.await) } => self.finish(result)?,
                line = self.terminal.read(!busy), if !input_ended => match line? {
                    Some(line) => self.enter(&line)?,
                    None => (input_ended, self.last_echo) = (true, Instant::now()),
                },
                () = sleep(wait), if !wait.is_zero() => {}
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
                self.pace.answered();
            }
            Some(Event::Chat(line)) if line.r#type == ChatMessageType::Server => {
                self.pace.told(&line.content, Instant::now());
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
                self.pace.sent(Instant::now());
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
            Ok(()) => {
                self.unechoed += 1;
                self.pace.sent(Instant::now());
            }
            Err(error) => self.terminal.show([words::notice(error)])?,
        }
        Ok(())
    }

    fn finish(&mut self, result: Result<Vec<CommandSegment>, Error>) -> Result<()> {
        self.running = None;
        self.pace.answered();
        self.terminal.show(match result {
            Ok(segments) => words::answer(&segments, self.client.roster()),
            Err(error) => Some(words::notice(error)),
        })
    }
}
