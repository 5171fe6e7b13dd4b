//! Each operation once, typed in and out. The command line and the MCP server are thin adapters over this.

mod artwork;
mod changes;
mod check;
mod doctor;
mod error;
mod files;
mod focus;
mod lottie;
pub mod manual;
mod outline;
mod output;
mod preview;
pub mod prompts;
mod resolve;
mod settings;
pub mod tools;
mod worker;

use std::sync::OnceLock;

pub use doctor::Check;
pub use error::{Error, Kind, Result};
pub use files::{is_sequence, write_file};
pub use formats::Choice;
use media::{Cache, Downloader, Ffmpeg};
pub use media::{Format, Quality};
pub use output::{Output, Written, encode, format_of};
pub use preview::Filmstrip;
pub use render::Monitor;
use render::Renderer;
pub use resolve::{Compiled, Draft, parse_size};
pub use settings::Settings;
use store::Store;

/// One user's studio. Its calls block, and may come from several threads at once.
pub struct Studio {
    settings: Settings,
    renderer: Renderer,
    downloader: Downloader,
    store: OnceLock<Store>,
}

impl Studio {
    /// A studio. Nothing is opened or made until it is needed.
    pub fn new(settings: Settings) -> Self {
        let cache =
            if settings.no_cache { Cache::default() } else { Cache::new(settings.cache_folder(), settings::build()) };
        let renderer = Renderer::new(settings.ffmpeg.clone().map(Ffmpeg::new).unwrap_or_default(), cache);
        let downloader = Downloader::new(settings.allowed_media_hosts.clone(), settings.offline);
        Self { settings, renderer, downloader, store: OnceLock::new() }
    }

    fn store(&self) -> Result<&Store> {
        if let Some(store) = self.store.get() {
            return Ok(store);
        }
        let folder = self.settings.data_folder();
        let store = Store::open(&folder).map_err(|error| Error::from(error).about(&folder))?;
        Ok(self.store.get_or_init(|| store))
    }
}
