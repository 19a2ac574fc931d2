//! Standard input, output and error, with a progress bar that keeps out of their way.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Stdout, Write};
use std::path::Path;

use anstream::{AutoStream, ColorChoice};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::{Error, Notice, Output, Plain};

/// A shorter file is done before a bar could be seen.
const LONG_FILE: u64 = 1 << 20;

pub(super) struct Console {
    /// It draws only if standard error is a terminal.
    bar: ProgressBar,
    is_colored: bool,
}

impl Console {
    pub fn new() -> Self {
        let is_colored = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        Self { bar: ProgressBar::hidden(), is_colored }
    }

    /// Opens a file, or else standard input.
    pub fn reading(path: Option<&Path>) -> Result<(Self, Box<dyn Read + Send>), Error> {
        let Some(path) = path.filter(|path| *path != "-") else {
            return Ok((Self::new(), Box::new(io::stdin())));
        };
        let action = format!("open the file {} (data goes on standard input)", path.display());
        let file = File::open(path).map_err(Error::io(action))?;
        let len = file.metadata().map_err(Error::Read)?.len();
        if len < LONG_FILE {
            return Ok((Self::new(), Box::new(file)));
        }
        let style = ProgressStyle::with_template("{wide_bar} {bytes} of {total_bytes}, {eta} left");
        let style = style.expect("the template is valid");
        let bar = ProgressBar::new(len).with_style(style).with_finish(ProgressFinish::AndClear);
        let reader = Box::new(bar.wrap_read(file));
        Ok((Self { bar, ..Self::new() }, reader))
    }

    pub fn output(&self, is_json: bool) -> Output {
        if is_json { Output::Json } else { Output::Explain { colored: self.is_colored } }
    }

    pub fn writer(&self) -> impl Write + Send {
        // Text without colours needs nothing stripped from it, so it passes straight through.
        let choice = if self.is_colored { ColorChoice::Always } else { ColorChoice::AlwaysAnsi };
        let bar = if io::stdout().is_terminal() { self.bar.clone() } else { ProgressBar::hidden() };
        Writer { out: AutoStream::new(io::stdout(), choice), bar }
    }

    pub fn notify(&self, notice: &Notice) {
        let kind = if notice.is_error { "error" } else { "warning" };
        let line = format!("{kind}: {}\n", Plain(notice));
        // With nowhere to complain, the packets are still worth printing.
        let _ = self.bar.suspend(|| io::stderr().write_all(line.as_bytes()));
    }
}

struct Writer {
    out: AutoStream<Stdout>,
    /// The bar that shares its terminal, if any.
    bar: ProgressBar,
}

impl Write for Writer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bar.suspend(|| self.out.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
