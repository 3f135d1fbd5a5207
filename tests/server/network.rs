//! The switch that opens teai to the club's network. Each test runs itself again in a network namespace of its own, so
//! nothing ever listens on a real interface.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Command;

use crate::open::{Computer, add_member};
use crate::support::*;

const SWITCH: &str = "/settings/devices/network";

/// False in the outer run, once the inner one has passed. The inner has a private and a public address.
fn is_inside_a_namespace() -> bool {
    if std::env::var_os("IS_IN_ITS_NAMESPACE").is_some() {
        ip("link set lo up");
        ip("link add wifi type veth peer name wan");
        ip("address add 192.168.7.20/24 dev wifi");
        ip("address add 203.0.113.5/24 dev wan");
        ip("link set wifi up");
        ip("link set wan up");
        wait_until("the links are up", || ip("-brief link show wifi").contains(" UP "));
        return true;
    }
    let mut inner = Command::new("unshare");
    inner.args(["--net", "--map-root-user"]).arg(std::env::current_exe().unwrap());
    inner.args(["--exact", std::thread::current().name().unwrap(), "--ignored"]).env("IS_IN_ITS_NAMESPACE", "1");
    let output = inner.output().unwrap();
    assert_says(&String::from_utf8_lossy(&[output.stdout, output.stderr].concat()), "ok. 1 passed");
    false
}

fn ip(words: &str) -> String {
    let output = Command::new("ip").args(words.split(' ')).output().unwrap();
    assert!(output.status.success(), "ip {words}");
    String::from_utf8(output.stdout).unwrap()
}

fn start(computer: &Computer, args: &[&str]) -> (Served, Client) {
    let mut served = Served::spawn(computer.command(args).arg("--no-browser"));
    let admin = served.administrator();
    (served, admin)
}

fn is_open(address: &str) -> bool {
    TcpStream::connect(address).is_ok()
}

fn connect_a_tablet(admin: &Client, address: &str) -> Client {
    let link = admin.submit("/settings/devices", &[("role", "desk")]).text_of("sign-in-link").unwrap();
    let origin = format!("http://{address}");
    Client::new(&origin, None).signed_in_by(link.strip_prefix(&origin).expect(&link))
}

#[test]
#[ignore = "needs network namespaces"]
fn the_switch_opens_private_addresses_only_with_no_restart_and_follows_a_change() {
    if !is_inside_a_namespace() {
        return;
    }
    let computer = Computer::new();
    let (served, admin) = start(&computer, &[]);
    add_member(&admin, "Ann");
    assert!(!is_open("192.168.7.20:8080"));
    for _tap in 0..2 {
        admin.submit(SWITCH, &[("network", "on")]).leads_to();
    }
    assert_says(&admin.words("/settings/devices"), "network, at 192.168.7.20:8080.");
    assert!(!is_open("203.0.113.5:8080"));
    assert_eq!(Client::new("http://192.168.7.20:8080", None).status("GET", "~/"), 401);
    let tablet = connect_a_tablet(&admin, "192.168.7.20:8080");
    tablet.words("/");

    let mut from_outside = block_on(async {
        let socket = tokio::net::TcpSocket::new_v4().unwrap();
        socket.bind("203.0.113.5:0".parse().unwrap()).unwrap();
        socket.connect("192.168.7.20:8080".parse().unwrap()).await.unwrap().into_std().unwrap()
    });
    from_outside.set_nonblocking(false).unwrap();
    let _ = from_outside.write_all(b"GET /healthz HTTP/1.0\r\n\r\n");
    assert_eq!(from_outside.read(&mut [0; 16]).unwrap_or(0), 0);

    // It is this computer's choice: it outlasts a restart, and no backup carries it.
    let backup = admin.get("~/settings/backup/download").bytes;
    drop(served);
    let (_served, admin) = start(&computer, &[]);
    wait_until("the tablet is let in", || tablet.try_send("GET", "~/", "").is_ok_and(|page| page.status == 200));
    let other = Computer::new();
    let (_other, others_admin) = start(&other, &[]);
    others_admin.submit_file(RESTORE, &others_admin.preview_upload(&backup), &backup).leads_to();
    assert_says(&others_admin.words("/settings/devices"), "Now only this computer can use teai.");

    ip("address del 192.168.7.20/24 dev wifi");
    assert_says(&admin.words("/settings/devices"), "This computer is not on a club");
    ip("address add 192.168.7.31/24 dev wifi");
    assert_says(&admin.words("/"), "address has changed. Connect the tablets again.");
    wait_until("the new address is open", || is_open("192.168.7.31:8080"));
    let tablet = connect_a_tablet(&admin, "192.168.7.31:8080");
    assert!(!tablet.words("/").contains("address has changed"));

    assert_eq!(admin.submit(SWITCH, &[("network", "off")]).status, 409);
    admin.submit(SWITCH, &[("network", "off"), ("sure", "1")]).leads_to();
    wait_until("the tablet's open connection is cut too", || tablet.try_send("GET", "~/", "").is_err());
    assert!(!is_open("192.168.7.31:8080"));
}

#[test]
#[ignore = "needs network namespaces"]
fn the_operators_listen_is_never_overridden() {
    if !is_inside_a_namespace() {
        return;
    }
    let computer = Computer::new();
    let (served, admin) = start(&computer, &[]);
    admin.submit(SWITCH, &[("network", "on")]).leads_to();
    drop(served);

    std::fs::write(computer.data_dir().join("teai.toml"), "listen = '127.0.0.1:8080'").unwrap();
    let (served, admin) = start(&computer, &[]);
    assert_eq!(admin.submit(SWITCH, &[("network", "on")]).status, 409);
    assert!(!is_open("192.168.7.20:8080"));
    drop(served);
    let _taken = TcpListener::bind("127.0.0.1:8080").unwrap();
    assert!(!computer.command(&["--no-browser"]).status().unwrap().success());

    let (_served, admin) = start(&computer, &["--listen=0.0.0.0:9000"]);
    connect_a_tablet(&admin, "192.168.7.20:9000");
}

#[test]
#[ignore = "needs network namespaces"]
fn it_takes_another_port_if_need_be_and_keeps_it() {
    if !is_inside_a_namespace() {
        return;
    }
    let computer = Computer::new();
    let taken = TcpListener::bind("127.0.0.1:8080").unwrap();
    assert_eq!(start(&computer, &[]).0.address, "http://127.0.0.1:8081");
    drop(taken);
    assert_eq!(start(&computer, &[]).0.address, "http://127.0.0.1:8081");
}
