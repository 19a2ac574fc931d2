//! `decode --capture`: from a file's records, through IP and TCP, to conversations.

mod file;
mod flow;
mod flows;
mod fragments;
mod layers;
mod reassembly;

use std::collections::HashSet;
use std::io::{Read, Write};
use std::net::SocketAddr;

use etherparse::{IpNumber, TcpSlice, UdpSlice};

pub(crate) use self::file::starts_a_capture;
use self::file::{File, Frame};
use self::flow::{Ends, Transport};
use self::flows::Flows;
use self::fragments::Fragments;
use self::layers::{Payload, UnknownLink};
use crate::print::Printer;
use crate::pump::pump;
use crate::traffic::{Notice, Report, Stamp};
use crate::{Error, Options, Output, Tools};

impl Tools {
    /// Prints each message in a pcap or pcapng capture that goes to or from the protocol's ports.
    ///
    /// A fault in one connection goes to `notify`, and the others go on.
    ///
    /// # Errors
    /// If the file is not a capture, if reading or writing fails, or at the end with
    /// [`Error::Faults`] if any notice was an error.
    pub fn decode_capture(
        &self,
        options: &Options,
        output: Output,
        reader: impl Read + Send,
        writer: impl Write + Send,
        mut notify: impl FnMut(&Notice) + Send,
    ) -> Result<(), Error> {
        let course = self.course(options)?;
        let (tcp_ports, udp_ports) = match &options.ports[..] {
            [] => (&self.session.tcp_ports[..], &self.session.udp_ports[..]),
            ports => (ports, ports),
        };
        if tcp_ports.is_empty() && udp_ports.is_empty() {
            return Err(Error::Usage(format!(
                "{} has no port of its own: pass `--port`",
                self.name
            )));
        }
        let mut printer = Printer::new(self, options, output)?;
        let mut file = File::default();
        let mut capture = Capture {
            tcp_ports,
            udp_ports,
            flows: Flows::new(&course),
            fragments: Fragments::default(),
            unknown_links: HashSet::new(),
            has_traffic: false,
            has_cut_packets: false,
        };
        let mut faults = 0;
        let mut notify = |notice: &Notice| {
            faults += u64::from(notice.is_error);
            notify(notice);
        };
        pump(reader, writer, |chunk, out| {
            let report = &mut Report { printer: &mut printer, out, notify: &mut notify };
            let read = match chunk {
                Some(bytes) => file.take(bytes, |frame| capture.take(&frame, report)),
                None => file.finish(),
            };
            match (&read, chunk) {
                // What waits behind a gap is still shown if the file is cut short.
                (Err(Error::Capture { offset: 1.., .. }), _) | (Ok(()), None) => {
                    capture.finish(file.stamp(), report).and(read)
                }
                _ => read,
            }
        })?;
        if faults == 0 { Ok(()) } else { Err(Error::Faults(faults)) }
    }
}

struct Capture<'a> {
    tcp_ports: &'a [u16],
    udp_ports: &'a [u16],
    flows: Flows<'a>,
    fragments: Fragments,
    unknown_links: HashSet<u32>,
    has_traffic: bool,
    has_cut_packets: bool,
}

impl Capture<'_> {
    fn take(&mut self, frame: &Frame<'_>, report: &mut Report<'_>) -> Result<(), Error> {
        let Frame { stamp, link, .. } = *frame;
        let payload = match layers::ip_payload(link, &frame.bytes) {
            Ok(Some(payload)) if [IpNumber::TCP, IpNumber::UDP].contains(&payload.protocol) => {
                payload
            }
            Err(UnknownLink) if self.unknown_links.insert(link.into()) => {
                let number = u32::from(link);
                let text = format!("packets of link type {number} ({link:?}) cannot be read");
                return report.error(stamp, None, text);
            }
            _ => return Ok(()),
        };
        let Some(fragment) = payload.fragment else { return self.deliver(&payload, stamp, report) };
        self.drop_fragments(Some(stamp), report)?;
        match self.fragments.add(&payload, fragment, stamp) {
            Some(bytes) => self.deliver(&Payload { bytes: &bytes, ..payload }, stamp, report),
            None => Ok(()),
        }
    }

    /// Who sent `payload` to whom, if it is the protocol's. TCP and UDP both start with their ports.
    fn ends(&self, payload: &Payload<'_>) -> Option<Ends> {
        let &[a, b, c, d] = payload.bytes.first_chunk()?;
        let from = SocketAddr::new(payload.from, u16::from_be_bytes([a, b]));
        let to = SocketAddr::new(payload.to, u16::from_be_bytes([c, d]));
        let (transport, ports) = match payload.protocol {
            IpNumber::TCP => (Transport::Tcp, self.tcp_ports),
            _ => (Transport::Udp, self.udp_ports),
        };
        let may_serve = [from, to].map(|end| ports.contains(&end.port()));
        may_serve.contains(&true).then_some(Ends { transport, from, to, may_serve })
    }

    fn deliver(
        &mut self,
        payload: &Payload<'_>,
        stamp: Stamp,
        report: &mut Report<'_>,
    ) -> Result<(), Error> {
        let Some(ends) = self.ends(payload) else { return Ok(()) };
        self.has_traffic = true;
        if payload.is_cut && !std::mem::replace(&mut self.has_cut_packets, true) {
            let text = "the capture kept only the start of some packets: take it with `-s 0`";
            report.error(stamp, Some((ends.from, ends.to)), text)?;
        }
        match ends.transport {
            // A segment with a bad header shows later, as a gap.
            Transport::Tcp => TcpSlice::from_slice(payload.bytes).map_or(Ok(()), |segment| {
                self.flows.segment(ends, &segment, payload.is_cut, stamp, report)
            }),
            Transport::Udp => match UdpSlice::from_slice(payload.bytes) {
                Ok(datagram) => self.flows.datagram(ends, datagram.payload(), stamp, report),
                Err(_) => {
                    report.error(stamp, Some((ends.from, ends.to)), "a datagram is cut short")
                }
            },
        }
    }

    fn drop_fragments(&mut self, now: Option<Stamp>, report: &mut Report<'_>) -> Result<(), Error> {
        while let Some(packet) = self.fragments.give_up(now.map(|now| now.time)) {
            if let Some(Ends { from, to, .. }) = self.ends(&packet.start()) {
                self.has_traffic = true;
                let text =
                    "a packet lacks some of its fragments, which a filter on ports leaves out";
                report.error(packet.stamp, Some((from, to)), text)?;
            }
        }
        Ok(())
    }

    fn finish(&mut self, last: Stamp, report: &mut Report<'_>) -> Result<(), Error> {
        self.drop_fragments(None, report)?;
        self.flows.finish(report)?;
        if self.has_traffic {
            return Ok(());
        }
        let named = [("TCP", self.tcp_ports), ("UDP", self.udp_ports)];
        let named = named.iter().flat_map(|(transport, ports)| {
            ports.iter().map(move |port| format!("{transport} port {port}"))
        });
        let (ports, count) = (named.collect::<Vec<_>>().join(" or "), last.packet);
        let text = format!("none of the {count} packets is on {ports}: `--port` picks another");
        report.warn(Stamp { packet: 0, ..last }, None, text)
    }
}
