//! Where results go. A file has its name only once it is whole.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use frame::ContentId;
use tempfile::NamedTempFile;

use crate::{Error, Kind, Result};

/// A hidden file in the folder of `path`, which is made if need be.
pub(crate) fn beside(path: &Path) -> Result<NamedTempFile> {
    if path.exists() && !path.is_file() {
        return Err(Error::new(Kind::Exists, "this is a folder or a device, and the output must be a file").about(path));
    }
    let (path, mut builder) = (std::path::absolute(path)?, tempfile::Builder::new());
    // A temporary file is private, but this one is to be like any other.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let folder = path.parent().unwrap_or(&path);
    let file =
        fs::create_dir_all(folder).and_then(|()| builder.prefix(".reelwright-").suffix(".part").tempfile_in(folder));
    file.map_err(|error| {
        Error::new(
            Kind::Storage,
            format!("nothing can be written in {}: {}", folder.display(), io::Error::from(error.kind())),
        )
    })
}

/// Writes a file whole or not at all.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let file = beside(path)?;
    fs::write(&file, bytes)
        .and_then(|()| Ok(file.persist(path)?))
        .map(drop)
        .map_err(|error| Error::from(error).about(path))
}

/// `name.ext`, then `name-2.ext` and so on.
pub(crate) fn numbered(path: &Path) -> impl Iterator<Item = PathBuf> {
    let (stem, extension) = (
        path.file_stem().unwrap_or_default().to_string_lossy(),
        path.extension().map(|end| format!(".{}", end.display())),
    );
    let others = (2..)
        .map(move |number| path.with_file_name(format!("{stem}-{number}{}", extension.as_deref().unwrap_or_default())));
    std::iter::once(path.into()).chain(others)
}

/// What comes before the number in a name such as `frame-%04d.png`, its least digits, and what comes after.
fn pattern(path: &Path) -> Option<(&str, usize, &str)> {
    let (before, rest) = path.file_name()?.to_str()?.rsplit_once('%')?;
    let (digits, after) = rest
        .split_once('d')
        .filter(|(_, after)| after.to_lowercase().ends_with(".png") && !after.starts_with(char::is_alphabetic))?;
    Some((before, if digits.is_empty() { 1 } else { digits.parse().ok().filter(|digits| *digits < 10)? }, after))
}

/// Whether a path names a PNG for each frame.
pub fn is_sequence(path: &Path) -> bool {
    pattern(path).is_some()
}

/// The files that a path stands for: itself, or one for each frame, counted from 1.
pub(crate) fn members(path: &Path, frames: Option<u32>) -> Vec<PathBuf> {
    let Some((before, digits, after)) = pattern(path) else { return vec![path.into()] };
    (1..=frames.unwrap_or(1)).map(|number| path.with_file_name(format!("{before}{number:0digits$}{after}"))).collect()
}

/// The hash of a file, or of the hashes of several.
pub(crate) fn content(paths: &[PathBuf]) -> io::Result<ContentId> {
    let mut hashes = paths.iter().map(|path| media::content_id(path));
    let first = hashes.next().unwrap_or(Err(io::ErrorKind::NotFound.into()))?;
    hashes.try_fold(first, |all, next| Ok(ContentId(blake3::hash(&[all.0, next?.0].concat()).into())))
}
