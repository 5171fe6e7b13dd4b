//! A folder of results that can be made again. Several processes may share it, and none of its faults is an error.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::PathBuf,
    time::SystemTime,
};

/// The most bytes kept. The least recently used go first.
const BUDGET: u64 = 2 << 30;

/// Values by key, each with a checksum. The default one keeps nothing.
#[derive(Debug, Clone, Default)]
pub struct Cache {
    folder: Option<PathBuf>,
    build: String,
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
        _ = File::options().append(true).open(&path).and_then(|file| file.set_modified(SystemTime::now()));
        (blake3::hash(&value) == *checksum).then_some(value)
    }

    /// Keeps a value, if it can.
    pub fn put(&self, key: &[u8], value: &[u8]) {
        let (Some(folder), Some(path)) = (&self.folder, self.path(key)) else { return };
        let write = || -> io::Result<()> {
            fs::create_dir_all(folder)?;
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            file.write_all(value)?;
            file.write_all(blake3::hash(value).as_bytes())?;
            file.persist(path)?;
            Ok(())
        };
        _ = write();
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
