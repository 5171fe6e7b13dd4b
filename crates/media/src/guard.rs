//! Which addresses may be fetched from. A document may come from a model that has read hostile text, so it must not
//! reach this machine or its network.

use std::net::{IpAddr, Ipv4Addr};

/// The IPv4 blocks that IANA lists as not reachable from everywhere, and multicast, each with its prefix's length.
const SPECIAL: [([u8; 4], u32); 14] = [
    ([0, 0, 0, 0], 8),
    ([10, 0, 0, 0], 8),
    ([100, 64, 0, 0], 10),
    ([127, 0, 0, 0], 8),
    ([169, 254, 0, 0], 16),
    ([172, 16, 0, 0], 12),
    ([192, 0, 0, 0], 24),
    ([192, 0, 2, 0], 24),
    ([192, 88, 99, 0], 24),
    ([192, 168, 0, 0], 16),
    ([198, 18, 0, 0], 15),
    ([198, 51, 100, 0], 24),
    ([203, 0, 113, 0], 24),
    ([224, 0, 0, 0], 3),
];

/// Whether an address is on the public internet.
pub fn is_public(address: IpAddr) -> bool {
    let inner = |high: u16, low: u16| is_public(Ipv4Addr::from_bits(u32::from(high) << 16 | u32::from(low)).into());
    match address {
        IpAddr::V4(address) => {
            SPECIAL.iter().all(|(block, length)| (address.to_bits() ^ u32::from_be_bytes(*block)) >> (32 - length) != 0)
        }
        IpAddr::V6(address) => match address.segments() {
            // These three carry an IPv4 address: mapped, NAT64 and 6to4.
            [0, 0, 0, 0, 0, 0xffff, high, low] | [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => {
                inner(high, low)
            }
            // Protocols' own, Teredo among them, and those for documentation.
            [0x2001, 0..0x200 | 0xdb8, ..] | [0x3fff, 0..0x1000, ..] => false,
            [first, ..] => first >> 13 == 1,
        },
    }
}

/// Whether an operator's list names a host, alone or with this port.
pub fn is_listed(hosts: &[String], host: &str, port: u16) -> bool {
    let with_port = format!("{host}:{port}");
    hosts.iter().any(|entry| [host, &with_port].iter().any(|name| entry.trim().eq_ignore_ascii_case(name)))
}
