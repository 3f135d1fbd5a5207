//! This computer's addresses on the club's network. They are read from its interfaces, and no packet is sent.

use std::net::{IpAddr, Ipv4Addr};

/// In 10/8, 172.16/12 or 192.168/16, which the internet does not carry.
pub fn is_private(address: IpAddr) -> bool {
    matches!(address, IpAddr::V4(address) if address.is_private())
}

/// The likeliest first.
pub fn private_addresses() -> Vec<Ipv4Addr> {
    let mut addresses = Vec::new();
    // The other end of a tunnel is not in the club's room.
    for interface in if_addrs::get_if_addrs().unwrap_or_default() {
        if let IpAddr::V4(address) = interface.ip()
            && address.is_private()
            && interface.is_oper_up()
            && !interface.is_p2p()
        {
            addresses.push(address);
        }
    }
    addresses.sort_by_key(|&address| (unlikeliness(address), address));
    addresses.dedup();
    addresses
}

fn unlikeliness(address: Ipv4Addr) -> u8 {
    match address.octets() {
        // A router takes the first address. Where this computer has it, the network is one of its own making.
        [.., 1] => 3,
        [192, ..] => 0,
        [10, ..] => 1,
        _ => 2,
    }
}
