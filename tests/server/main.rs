//! The server, the client and the bots: their rules in memory, then whole conversations.

mod chat;
mod client;
mod commands;
mod config;
mod floods;
mod graphics;
mod joining;
mod leaving;
mod movement;
mod program;
mod relay;
mod sim;
mod simulation;
mod slow_readers;
mod soak;
mod sockets;
