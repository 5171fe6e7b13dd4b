//! Addresses as sources, against servers on loopback.

use std::{
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    sync::{Arc, Mutex},
};

use serde_json::json;

use crate::{Desk, assert_color, text};

/// A server that keeps the head of each request.
pub(crate) struct Server {
    pub(crate) host: String,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Server {
    pub(crate) fn new(answer: impl Fn(&str) -> Vec<u8> + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { host: listener.local_addr().unwrap().to_string(), requests: Arc::default() };
        let requests = server.requests.clone();
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let head: Vec<_> =
                    BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
                let head = head.join("\n").to_lowercase();
                requests.lock().unwrap().push(head.clone());
                _ = stream.write_all(&answer(&head));
            }
        });
        server
    }

    pub(crate) fn count(&self) -> usize {
        self.requests.lock().unwrap().len()
    }
}

pub(crate) fn response(head: &str, body: &[u8]) -> Vec<u8> {
    [format!("HTTP/1.1 {head}\r\nconnection: close\r\ncontent-length: {}\r\n\r\n", body.len()).as_bytes(), body]
        .concat()
}

pub(crate) fn green(desk: &Desk) -> Vec<u8> {
    desk.ffmpeg("-f lavfi -i color=0x00ff00:s=8x8,format=rgb24 -frames:v 1 -c:v png -f image2pipe -")
}

/// Renders the picture at an address, or says why not.
fn render(desk: &Desk, address: &str, settings: &[&str]) -> Result<(), String> {
    desk.write("doc.json", json!({ "width": 8, "height": 8, "elements": [{ "type": "image", "src": address }] }));
    let output = desk.program(&["render", "doc.json", "-o", "out.png"]).args(settings).output().unwrap();
    if !output.status.success() {
        return Err(text(&output.stderr));
    }
    assert_color(desk.frames("out.png")[0].at(4, 4), [0, 255, 0]);
    Ok(())
}

#[test]
fn a_host_that_is_not_public_is_not_reached_unless_it_is_listed() {
    let desk = Desk::new();
    let picture = green(&desk);
    let inner = Server::new(move |_| response("200 OK", &picture));
    let target = format!("302 Found\r\nlocation: http://{}/a.png", inner.host);
    let outer = Server::new(move |_| response(&target, b""));
    let (direct, by_name) =
        (format!("http://{}/a", inner.host), format!("http://{}/a", inner.host.replace("127.0.0.1", "localhost")));
    let redirected = format!("http://{}/a", outer.host);
    for address in [&direct, &by_name, &redirected] {
        let fault = render(&desk, address, &["--allowed-media-hosts", &outer.host]).unwrap_err();
        assert!(fault.contains("not a public address"), "{fault}");
    }
    assert_eq!([outer.count(), inner.count()], [1, 0]);
    render(&desk, &redirected, &["--allowed-media-hosts", "127.0.0.1"]).unwrap();
}

#[test]
fn a_download_is_kept_and_asked_about_only_when_it_may_be_stale() {
    let desk = Desk::new();
    let picture = green(&desk);
    let server = Server::new(move |head| match head {
        _ if head.contains("if-none-match: \"one\"") => response("304 Not Modified\r\ncache-control: no-cache", b""),
        _ if head.contains("/changing") => response("200 OK\r\netag: \"one\"\r\ncache-control: no-cache", &picture),
        _ => response("200 OK", &picture),
    });
    let fetch = |path: &str, more: &[&str]| {
        render(
            &desk,
            &format!("http://{}/{path}", server.host),
            &[&["--allowed-media-hosts", &server.host], more].concat(),
        )
        .map(|()| server.count())
    };
    assert_eq!(
        [fetch("café au lait.png", &[]), fetch("café au lait.png", &[]), fetch("café au lait.png", &["--no-cache"])],
        [Ok(1), Ok(1), Ok(2)]
    );
    assert_eq!(
        [fetch("changing", &[]), fetch("changing", &[]), fetch("changing", &["--offline"])],
        [Ok(3), Ok(4), Ok(4)]
    );
    assert!(fetch("new", &["--offline"]).unwrap_err().contains("REELWRIGHT_OFFLINE"));
    let requests = server.requests.lock().unwrap();
    assert!(
        requests[0].starts_with("get /caf%c3%a9%20au%20lait.png ") && requests[3].contains("if-none-match"),
        "{requests:?}"
    );
}

#[test]
fn what_a_server_does_wrong_is_named() {
    let desk = Desk::new();
    let picture = green(&desk);
    let server = Server::new(move |head| match head.split(' ').nth(1).unwrap_or_default() {
        "/page" => response("200 OK", b"<!doctype html><html><svg/>Sign in</html>"),
        "/huge" => b"HTTP/1.1 200 OK\r\ncontent-length: 9000000000\r\n\r\n".into(),
        "/cut" => response("200 OK", &picture).into_iter().take(90).collect(),
        "/round" => response("302 Found\r\nlocation: /round", b""),
        _ => response("404 Not Found", b""),
    });
    for (path, cause) in [
        ("page", "a web page"),
        ("huge", "larger than the limit"),
        ("cut", "missing-media"),
        ("round", "redirects"),
        ("none", "404"),
    ] {
        let fault = render(&desk, &format!("http://{}/{path}", server.host), &["--allowed-media-hosts", &server.host])
            .unwrap_err();
        assert!(fault.contains(cause), "{fault}");
    }
    assert!(render(&desk, &format!("ftp://{}/a", server.host), &[]).unwrap_err().contains("only http"));
}
