//! Lines in and lines out: with an editor on a terminal, and plain through a pipe.

use std::future::pending;
use std::io::{self, IsTerminal, Write};
use std::thread;

use anyhow::Result;
use miaonet::Plain;
use tokio::sync::mpsc;

use super::screen::Screen;
use super::words::notice;
use crate::cli::process;

pub enum Terminal {
    Screen(Screen),
    Pipe(mpsc::Receiver<Result<String, &'static str>>),
}

impl Terminal {
    pub fn open() -> Result<Self> {
        if io::stdin().is_terminal() && io::stdout().is_terminal() {
            return Ok(Self::Screen(Screen::open()?));
        }
        let (lines, receiver) = mpsc::channel(1);
        // On a thread, since tokio's reader would keep the program from exiting.
        thread::spawn(move || {
            process::stdin_lines().try_for_each(|line| lines.blocking_send(line))
        });
        Ok(Self::Pipe(receiver))
    }

    /// The next line, or `None` at the end. Gives no line unless one is `wanted`. Cancel-safe.
    pub async fn read(&mut self, wanted: bool) -> Result<Option<String>> {
        match self {
            Self::Screen(screen) => Ok(screen.read(wanted).await?),
            Self::Pipe(_) if !wanted => pending().await,
            Self::Pipe(lines) => match lines.recv().await.transpose() {
                Ok(line) => Ok(line),
                Err(skipped) => self.show([notice(skipped)]).map(|()| Some(String::new())),
            },
        }
    }

    /// Shows each as one line, whatever it holds.
    pub fn show(&mut self, lines: impl IntoIterator<Item = String>) -> Result<()> {
        let text: String = lines.into_iter().map(|line| format!("{}\n", Plain(line))).collect();
        match self {
            _ if text.is_empty() => {}
            Self::Screen(screen) => screen.show(&text)?,
            Self::Pipe(_) => io::stdout().write_all(text.as_bytes())?,
        }
        Ok(())
    }
}
