//! Files from the web: guarded, limited and cached. This is the only module that knows ureq.

use std::{
    io,
    path::PathBuf,
    sync::OnceLock,
    time::{Duration, SystemTime},
};

use frame::ContentId;
use serde::{Deserialize, Serialize};
use tempfile::TempPath;
use ureq::{
    Agent,
    config::Config,
    http::{StatusCode, Uri},
    unversioned::{
        resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver},
        transport::{DefaultConnector, NextTimeout},
    },
};
use url::Url;

use crate::{Cache, Error, Result, guard};

/// The largest download, in bytes.
const LARGEST: u64 = 1 << 30;
/// The longest silence, and the longest that a download may take.
const PATIENCE: [Duration; 2] = [Duration::from_secs(20), Duration::from_secs(600)];
/// How many seconds a copy is used for without asking again, unless the server says.
const FRESH: u64 = 600;

/// A resolver that gives only addresses that may be used. It is asked for each connection, also after a redirect,
/// and the connection goes to what it gave.
#[derive(Debug)]
struct Guard(Vec<String>);

impl Resolver for Guard {
    fn resolve(
        &self,
        uri: &Uri,
        config: &Config,
        timeout: NextTimeout,
    ) -> std::result::Result<ResolvedSocketAddrs, ureq::Error> {
        let (addresses, host) =
            (DefaultResolver::default().resolve(uri, config, timeout)?, uri.host().unwrap_or_default());
        if addresses
            .iter()
            .all(|address| guard::is_public(address.ip()) || guard::is_listed(&self.0, host, address.port()))
        {
            return Ok(addresses);
        }
        Err(io::Error::other(format!(
            "{host} is not a public address; to allow it, name it in REELWRIGHT_ALLOWED_MEDIA_HOSTS"
        ))
        .into())
    }
}

/// What is known of an address that was fetched before.
#[derive(Serialize, Deserialize)]
struct Record {
    content: [u8; 32],
    fresh_until: SystemTime,
    /// The headers that ask whether it has changed.
    conditions: Vec<(String, String)>,
}

/// A file that has been fetched.
#[derive(Debug)]
pub struct Download {
    /// Where it is.
    pub path: PathBuf,
    /// The hash of its bytes.
    pub content: ContentId,
    /// If no cache keeps it, it lasts as long as this.
    pub temporary: Option<TempPath>,
}

/// Fetches files.
#[derive(Debug)]
pub struct Downloader {
    allowed: Vec<String>,
    offline: bool,
    agent: OnceLock<Agent>,
}

fn failed<T>(why: impl Into<String>) -> Result<T> {
    Err(Error::Download(why.into()))
}

fn explain(error: ureq::Error) -> Error {
    Error::Download(match error {
        ureq::Error::StatusCode(code @ (401 | 403)) => {
            format!("the server refused ({code}); the link may be private or expired")
        }
        ureq::Error::StatusCode(code) => {
            format!("the server answered {}", StatusCode::from_u16(code).unwrap_or_default())
        }
        ureq::Error::Timeout(_) => "the server took too long".into(),
        ureq::Error::BodyExceedsLimit(_) => {
            format!("it is larger than the limit of {} GiB; download it, and give its path", LARGEST >> 30)
        }
        ureq::Error::Io(error) => error.to_string(),
        other => other.to_string(),
    })
}

impl Downloader {
    /// `allowed` names the hosts that may be used although they are not public. One that is `offline` has only its cache.
    pub fn new(allowed: Vec<String>, offline: bool) -> Self {
        Self { allowed, offline, agent: OnceLock::new() }
    }

    #[expect(deprecated, reason = "the provider that replaces ring adds minutes of C to each build")]
    fn agent(&self) -> &Agent {
        self.agent.get_or_init(|| {
            _ = rustls::crypto::ring::default_provider().install_default();
            let [silence, whole] = PATIENCE.map(Some);
            // A proxy would look names up itself, past the guard.
            let config = Agent::config_builder()
                .proxy(None)
                .max_redirects(5)
                .user_agent(concat!("reelwright/", env!("CARGO_PKG_VERSION")));
            let config = config
                .timeout_resolve(silence)
                .timeout_connect(silence)
                .timeout_per_read(silence)
                .timeout_global(whole);
            Agent::with_parts(config.build(), DefaultConnector::default(), Guard(self.allowed.clone()))
        })
    }

    /// The file at an address.
    pub fn fetch(&self, address: &str, cache: &Cache) -> Result<Download> {
        // Parsing also escapes the spaces and accents that people paste.
        let url = Url::parse(address).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
        let Some(url) = url else { return failed("only http and https addresses are fetched") };
        let key = format!("download {url}");
        let record: Option<Record> = cache.get(key.as_bytes()).and_then(|json| serde_json::from_slice(&json).ok());
        let kept = |record: &Record| {
            let path = cache.file(&record.content)?;
            Some(Download { path, content: ContentId(record.content), temporary: None })
        };
        let known = match record.and_then(|record| Some((kept(&record)?, record))) {
            Some((copy, record)) if self.offline || SystemTime::now() < record.fresh_until => return Ok(copy),
            _ if self.offline => return failed("it has not been fetched before, and REELWRIGHT_OFFLINE is set"),
            known => known,
        };
        let conditions = known.iter().flat_map(|(_, record)| &record.conditions);
        let request =
            conditions.fold(self.agent().get(url.as_str()), |request, (name, value)| request.header(name, value));
        let (head, body) = request.call().map_err(explain)?.into_parts();
        let header = |name: &str| head.headers.get(name).and_then(|value| value.to_str().ok());
        let (download, conditions) = match (head.status, known) {
            (StatusCode::NOT_MODIFIED, Some((copy, record))) => (copy, record.conditions),
            (StatusCode::OK, _) if body.content_length() > Some(LARGEST) => {
                return Err(explain(ureq::Error::BodyExceedsLimit(LARGEST)));
            }
            (StatusCode::OK, _) => {
                let mut file = cache.new_file()?;
                io::copy(&mut body.into_with_config().limit(LARGEST).reader(), &mut file)
                    .map_err(|error| explain(error.into()))?;
                let content = crate::content_id(file.path())?;
                let (path, temporary) = cache.adopt(&content.0, file.into_temp_path());
                let validators = [("if-none-match", "etag"), ("if-modified-since", "last-modified")];
                let conditions =
                    validators.into_iter().filter_map(|(ask, said)| Some((ask.into(), header(said)?.into())));
                (Download { path, content, temporary }, conditions.collect())
            }
            (status, _) => return Err(explain(ureq::Error::StatusCode(status.as_u16()))),
        };
        let fresh_until =
            SystemTime::now() + Duration::from_secs(freshness(header("cache-control").unwrap_or_default()));
        serde_json::to_vec(&Record { content: download.content.0, fresh_until, conditions })
            .iter()
            .for_each(|json| cache.put(key.as_bytes(), json));
        Ok(download)
    }
}

/// The seconds for which a `Cache-Control` header lets a copy be used.
fn freshness(control: &str) -> u64 {
    let said = control.split(',').filter_map(|directive| match directive.trim().to_lowercase().as_str() {
        "no-cache" | "no-store" => Some(0),
        other => other.strip_prefix("max-age=")?.parse::<u32>().ok(),
    });
    said.min().map_or(FRESH, u64::from)
}
