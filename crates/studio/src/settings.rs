//! Where things are.

use std::path::{Path, PathBuf};

use directories::{ProjectDirs, UserDirs};

/// What a user can choose for the whole studio.
#[derive(Debug, Clone, Default)]
pub struct Settings {
    /// One folder for all that is stored, cached and rendered, in place of the system's usual ones.
    pub data_dir: Option<PathBuf>,
    /// ffmpeg, if it is not the one on `PATH`.
    pub ffmpeg: Option<PathBuf>,
    /// Neither reads nor writes the cache.
    pub no_cache: bool,
    /// Hosts that may be fetched from although they are not public, each alone or with its port.
    pub allowed_media_hosts: Vec<String>,
    /// Fetches nothing.
    pub offline: bool,
    /// A mirror of Google's font server.
    pub font_server: Option<String>,
}

fn usual(folder: fn(&ProjectDirs) -> &Path) -> PathBuf {
    ProjectDirs::from("", "", "reelwright")
        .map_or_else(|| absolute(Path::new(".reelwright"), Path::new(".")), |own| folder(&own).into())
}

impl Settings {
    fn chosen(&self) -> Option<PathBuf> {
        self.data_dir.as_deref().map(|folder| absolute(folder, Path::new(".")))
    }

    /// Where documents, the library and the queue are.
    pub fn data_folder(&self) -> PathBuf {
        self.chosen().unwrap_or_else(|| usual(ProjectDirs::data_local_dir))
    }

    /// Where segments and probes are kept.
    pub fn cache_folder(&self) -> PathBuf {
        self.chosen().map_or_else(|| usual(ProjectDirs::cache_dir), |folder| folder.join("cache"))
    }

    /// Where the fonts that were fetched are kept.
    pub fn font_folder(&self) -> PathBuf {
        self.data_folder().join("fonts")
    }

    pub(crate) fn font_address(&self, path: &str) -> String {
        format!("{}/{path}", self.font_server.as_deref().unwrap_or("https://fonts.gstatic.com/s").trim_end_matches('/'))
    }

    /// Where renders go that are given no path.
    pub fn output_folder(&self) -> PathBuf {
        let videos = || {
            UserDirs::new().map(|user| user.video_dir().map_or_else(|| user.home_dir().join("Videos"), PathBuf::from))
        };
        self.chosen().or_else(videos).unwrap_or_else(|| self.data_folder()).join("Reelwright")
    }
}

/// A path from `base`. A leading `~` is the home folder, since no shell has seen the paths in a tool call.
pub(crate) fn absolute(path: &Path, base: &Path) -> PathBuf {
    let home = path.strip_prefix("~").ok().zip(std::env::home_dir()).map(|(rest, home)| home.join(rest));
    let path = home.unwrap_or_else(|| base.join(path));
    std::path::absolute(&path).unwrap_or(path)
}

/// What tells this build from any other, so that none uses pixels that another painted.
pub(crate) fn build() -> String {
    let program = std::env::current_exe().and_then(std::fs::metadata).map(|file| (file.len(), file.modified().ok()));
    format!("reelwright {} {:?}", env!("CARGO_PKG_VERSION"), program.ok())
}
