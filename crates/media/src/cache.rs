//! A folder of results that can be made again. Several processes may share it, and none of its faults is an error.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    time::SystemTime,
};

use tempfile::{NamedTempFile, TempPath};

/// The most bytes kept. The least recently used go first.
const BUDGET: u64 = 2 << 30;

/// Values by key, each with a checksum. The default one keeps nothing.
#[derive(Debug, Clone, Default)]
pub struct Cache {
    folder: Option<PathBuf>,
    build: String,
}

/// Marks a file as just used.
fn touch(path: &Path) -> io::Result<()> {
    File::options().append(true).open(path)?.set_modified(SystemTime::now())
}

impl Cache {
    /// A cache in a folder. What another `build` of the program put there is never used.
    pub fn new(folder: PathBuf, build: String) -> Self {
        Self { folder: Some(folder), build }
    }

    /// Whether it keeps anything.
    pub fn is_on(&self) -> bool {
        self.folder.is_some()
    }

    fn path(&self, key: &[u8]) -> Option<PathBuf> {
        let name = blake3::Hasher::new_derive_key(&self.build).update(key).finalize();
        Some(self.folder.as_ref()?.join(&name.to_hex()[..40]))
    }

    /// A value, if it is there and whole.
    pub fn get(&self, key: &[u8]) -> Option<Vec<u8>> {
        let path = self.path(key)?;
        let mut value = fs::read(&path).ok()?;
        let checksum = value.split_off(value.len().checked_sub(blake3::OUT_LEN)?);
        _ = touch(&path);
        (blake3::hash(&value) == *checksum).then_some(value)
    }

    /// Keeps a value, if it can.
    pub fn put(&self, key: &[u8], value: &[u8]) {
        let Some(path) = self.path(key) else { return };
        let write = || -> io::Result<()> {
            let mut file = self.new_file()?;
            file.write_all(value)?;
            file.write_all(blake3::hash(value).as_bytes())?;
            file.persist(path)?;
            Ok(())
        };
        _ = write();
    }

    /// A large value that was [adopted](Self::adopt), as a file to read in place.
    pub(crate) fn file(&self, key: &[u8]) -> Option<PathBuf> {
        self.path(key).filter(|path| touch(path).is_ok())
    }

    /// An empty file that it could adopt.
    pub(crate) fn new_file(&self) -> io::Result<NamedTempFile> {
        self.folder
            .as_ref()
            .filter(|folder| fs::create_dir_all(folder).is_ok())
            .map_or_else(NamedTempFile::new, NamedTempFile::new_in)
    }

    /// Keeps a file if it can, and says where it is now. Otherwise the file is given back.
    pub(crate) fn adopt(&self, key: &[u8], file: TempPath) -> (PathBuf, Option<TempPath>) {
        // It has no checksum, so it must be whole on disk before it has its name.
        let path = self.path(key).filter(|_| File::open(&file).and_then(|file| file.sync_all()).is_ok());
        let Some(path) = path else { return (file.to_path_buf(), Some(file)) };
        file.persist(&path).map_or_else(|refusal| (refusal.path.to_path_buf(), Some(refusal.path)), |()| (path, None))
    }

    /// A value that is kept as JSON, made by `work` if it is not there.
    pub fn memo<T, E>(&self, key: &str, work: impl FnOnce() -> Result<T, E>) -> Result<T, E>
    where
        T: serde::Serialize + serde::de::DeserializeOwned,
    {
        if let Some(known) = self.get(key.as_bytes()).and_then(|json| serde_json::from_slice(&json).ok()) {
            return Ok(known);
        }
        let value = work()?;
        serde_json::to_vec(&value).into_iter().for_each(|json| self.put(key.as_bytes(), &json));
        Ok(value)
    }

    /// Brings it back within its budget.
    pub fn trim(&self) {
        let entries = self.folder.iter().flat_map(fs::read_dir).flatten().flatten();
        let entries = entries.filter_map(|entry| {
            let about = entry.metadata().ok()?;
            Some((about.modified().ok()?, about.len(), entry.path()))
        });
        let (mut entries, mut total): (Vec<_>, u64) = (entries.collect(), 0);
        entries.sort();
        for (_, size, path) in entries.into_iter().rev() {
            total += size.next_multiple_of(4096);
            if total > BUDGET {
                _ = fs::remove_file(path);
            }
        }
    }
}
