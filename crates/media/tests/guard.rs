//! The address guard, as a pure function.

use reelwright_media::guard::{is_listed, is_public};

#[test]
fn only_public_addresses_pass() {
    // From IANA's registries of special-purpose addresses, with the neighbours of their blocks.
    let private = "0.0.0.0 10.255.255.255 100.64.0.0 100.127.255.255 127.0.0.1 169.254.169.254 172.16.0.0 172.31.255.255 \
        192.0.0.8 192.168.1.1 198.19.0.1 203.0.113.9 224.0.0.1 255.255.255.255 :: ::1 ::127.0.0.1 ::ffff:10.0.0.1 \
        64:ff9b::7f00:1 64:ff9b:1::1 2002:c0a8:101:: 2001::1 2001:db8::1 fc00::1 fd00:ec2::254 fe80::1 fec0::1 ff02::1";
    let public = "1.1.1.1 9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 172.15.255.255 172.32.0.0 198.20.0.0 \
        223.255.255.255 ::ffff:8.8.8.8 64:ff9b::808:808 2001:4860::8888 2606:4700::1111";
    for (addresses, expected) in [(private, false), (public, true)] {
        for address in addresses.split_whitespace() {
            assert_eq!(is_public(address.parse().unwrap()), expected, "{address}");
        }
    }
}

#[test]
fn a_listed_host_is_matched_whole() {
    let hosts = ["NAS.local".into(), " 127.0.0.1:8000".into()];
    let cases =
        [("nas.local", 80), ("127.0.0.1", 8000), ("127.0.0.1", 80), ("nas.local.example", 80), ("anas.local", 80)];
    assert_eq!(cases.map(|(host, port)| is_listed(&hosts, host, port)), [true, true, false, false, false]);
}
