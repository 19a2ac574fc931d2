//! The commands of `miaonet-tools`, for the bundled protocols.

use anyhow::Result;
use miaonet::inspect;

pub type Command = miaonet_tools::Command<Choice>;

#[derive(clap::Args)]
pub struct Choice {
    /// Which protocol it is for
    #[arg(long, short, ignore_case = true)]
    protocol: ProtocolName,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ProtocolName {
    Miaonet,
    #[value(name = "miaonet-0.5", alias = "miaonet_v05")]
    MiaonetV05,
    Blockoffensive,
}

pub fn run(command: Command) -> Result<()> {
    Ok(command.run(|Choice { protocol }| {
        Ok(match protocol {
            ProtocolName::Miaonet => inspect::miaonet(),
            ProtocolName::MiaonetV05 => inspect::miaonet_v05(),
            ProtocolName::Blockoffensive => inspect::blockoffensive(),
        })
    })?)
}
