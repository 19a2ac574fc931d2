//! Takes the link and IP headers off a packet.

use std::net::IpAddr;

use etherparse::{
    EtherType, IpFragOffset, IpNumber, Ipv6ExtensionSlice, LaxNetSlice, LaxSlicedPacket,
};
use pcap_file::DataLink;

/// What an IP packet carries.
#[derive(Clone, Copy)]
pub(super) struct Payload<'a> {
    pub from: IpAddr,
    pub to: IpAddr,
    pub protocol: IpNumber,
    pub bytes: &'a [u8],
    /// Whether the capture kept only its start.
    pub is_cut: bool,
    pub fragment: Option<Fragment>,
}

#[derive(Clone, Copy)]
pub(super) struct Fragment {
    pub id: u32,
    pub offset: IpFragOffset,
    pub has_more: bool,
}

/// A kind of link whose header is not known here.
pub(super) struct UnknownLink;

/// `None` if the frame holds no IP packet. Checksums are ignored: most captures are taken before the
/// network card fills them in.
pub(super) fn ip_payload(link: DataLink, frame: &[u8]) -> Result<Option<Payload<'_>>, UnknownLink> {
    let typed = |type_at: usize, len: usize| {
        let (header, rest) = frame.split_at_checked(len)?;
        let ether_type = EtherType(u16::from_be_bytes([header[type_at], header[type_at + 1]]));
        Some(LaxSlicedPacket::from_ether_type(ether_type, rest))
    };
    let bare = |len: usize| LaxSlicedPacket::from_ip(frame.get(len..)?).ok();
    let packet = match link {
        DataLink::ETHERNET => typed(12, 14),
        DataLink::LINUX_SLL => typed(14, 16),
        DataLink::LINUX_SLL2 => typed(0, 20),
        // The numbers of address families differ between systems, and IP has its own version.
        DataLink::NULL | DataLink::LOOP => bare(4),
        DataLink::RAW | DataLink::IPV4 | DataLink::IPV6 => bare(0),
        _ => return Err(UnknownLink),
    };
    Ok(packet.and_then(|packet| payload_of(&packet.net?)))
}

fn payload_of<'a>(net: &LaxNetSlice<'a>) -> Option<Payload<'a>> {
    let (from, to, fragment) = match net {
        LaxNetSlice::Ipv4(ip) => {
            let header = ip.header();
            let fragment = Fragment {
                id: header.identification().into(),
                offset: header.fragments_offset(),
                has_more: header.more_fragments(),
            };
            (header.source_addr().into(), header.destination_addr().into(), Some(fragment))
        }
        LaxNetSlice::Ipv6(ip) => {
            let fragment = ip.extensions().clone().into_iter().find_map(|header| match header {
                Ipv6ExtensionSlice::Fragment(header) => Some(Fragment {
                    id: header.identification(),
                    offset: header.fragment_offset(),
                    has_more: header.more_fragments(),
                }),
                _ => None,
            });
            (ip.header().source_addr().into(), ip.header().destination_addr().into(), fragment)
        }
        LaxNetSlice::Arp(_) => return None,
    };
    let payload = net.ip_payload_ref()?;
    Some(Payload {
        from,
        to,
        protocol: payload.ip_number,
        bytes: payload.payload,
        is_cut: payload.incomplete,
        fragment: fragment.filter(|_| payload.fragmented),
    })
}
