//! Running Wireshark's programs.

use crate::{Capture, Item, pdml};
use anyhow::{Context, Result, bail, ensure};
use miaonet_codegen::{Generator, Language};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

/// How the tree tells that a dissector failed.
const CRASHES: [&str; 2] = ["Lua Error: ", "Dissector bug, "];

/// Dissectors, in the plugin folder of a user who has nothing else.
pub struct Plugin {
    home: TempDir,
}

impl Plugin {
    pub fn empty() -> Result<Self> {
        let plugin = Self { home: TempDir::new()? };
        fs::create_dir_all(plugin.folder())?;
        Ok(plugin)
    }

    pub fn of(generator: &Generator) -> Result<Self> {
        let plugin = Self::empty()?;
        plugin.add(generator)?;
        Ok(plugin)
    }

    pub fn add(&self, generator: &Generator) -> Result<()> {
        for file in generator.generate(Language::Wireshark)? {
            fs::write(self.folder().join(file.path), file.text)?;
        }
        Ok(())
    }

    pub fn folder(&self) -> PathBuf {
        self.home().join(".local/lib/wireshark/plugins")
    }

    pub fn home(&self) -> &Path {
        self.home.path()
    }

    /// One of Wireshark's programs, as that user.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env("HOME", self.home()).env_remove("XDG_CONFIG_HOME");
        command
    }

    /// What tshark prints. It exits with 0 after a Lua error, so any complaint is a failure.
    pub fn tshark(&self, args: &[&str]) -> Result<String> {
        let output = self.command("tshark").args(args).output().context("cannot run tshark")?;
        let errors = String::from_utf8_lossy(&output.stderr);
        let is_quiet = errors.lines().all(|line| line.starts_with("Running as user"));
        ensure!(output.status.success() && is_quiet, "tshark: {}\n{errors}", output.status);
        let text = String::from_utf8_lossy(&output.stdout).into_owned();
        match CRASHES.iter().find_map(|crash| text.find(crash)) {
            Some(at) => bail!("the dissector failed: {}", text[at..].lines().next().unwrap_or("")),
            None => Ok(text),
        }
    }

    /// Saves `capture`, and gives its path.
    pub fn save(&self, capture: &Capture) -> Result<String> {
        let path = self.home().join("capture.pcap");
        capture.write(&path)?;
        Ok(path.display().to_string())
    }

    pub fn read(&self, capture: &Capture, args: &[&str]) -> Result<String> {
        self.tshark(&[&["-n", "-r", &self.save(capture)?], args].concat())
    }

    /// For each frame, the values of `field`, between commas.
    pub fn column(&self, capture: &Capture, field: &str, args: &[&str]) -> Result<Vec<String>> {
        let fields = ["-T", "fields", "-e", "_ws.lua.error", "-e", "_ws.malformed.dissector_bug"];
        let text = self.read(capture, &[&fields, &["-e", field][..], args].concat())?;
        let value = |line: &str| line.strip_prefix("\t\t").map(String::from);
        text.lines().map(value).collect::<Option<_>>().context("the dissector failed")
    }

    /// For each frame, the messages of `protocol` in it.
    pub fn messages(
        &self,
        capture: &Capture,
        protocol: &str,
        args: &[&str],
    ) -> Result<Vec<Vec<Item>>> {
        let kept = format!("{protocol} _ws.lua _ws.malformed");
        let frames =
            pdml::frames(&self.read(capture, &[&["-T", "pdml", "-J", &kept], args].concat())?)?;
        let messages =
            |frame: Item| frame.children.into_iter().filter(|it| it.name == protocol).collect();
        Ok(frames.into_iter().map(messages).collect())
    }
}
