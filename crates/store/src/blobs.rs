//! Files by the hash of their bytes. None is ever changed or removed.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

/// A folder of blobs.
#[derive(Debug, Clone)]
pub struct Blobs(pub(crate) PathBuf);

impl Blobs {
    /// Where a blob is, if it is there.
    pub fn path(&self, hash: &str) -> PathBuf {
        self.0.join(hash)
    }

    /// Keeps a copy of a file, unless there is one. `hash_of` checks the copy, in case the file has just changed.
    pub fn add(&self, file: &Path, hash: &str, hash_of: impl Fn(&Path) -> io::Result<String>) -> io::Result<()> {
        if self.path(hash).exists() {
            return Ok(());
        }
        fs::create_dir_all(&self.0)?;
        let mut copy = tempfile::NamedTempFile::new_in(&self.0)?;
        io::copy(&mut File::open(file)?, copy.as_file_mut())?;
        if hash_of(copy.path())? != hash {
            return Err(io::Error::other(format!("{} changed while it was being read; try again", file.display())));
        }
        copy.as_file().sync_all()?;
        copy.persist(self.path(hash))?;
        sync_folder(&self.0)
    }
}

/// Makes a folder's new names outlast a loss of power.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    // Windows cannot open a folder, and has no need to.
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}
