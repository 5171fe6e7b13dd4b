//! Following shots from frame to frame.

use super::shot::Shot;

/// One shot in each of the frames that it is in, with the place of each frame in its list.
pub(super) type Track<'a> = Vec<(usize, &'a Shot)>;

/// The tracks in some frames, in an order that each frame agrees with. Any shots with one key can be a track, so a
/// poor match costs keyframes and never changes the picture.
pub(super) fn tracks<'a>(frames: impl Iterator<Item = &'a [Shot]>) -> Vec<Track<'a>> {
    let mut tracks: Vec<((u64, u64), Track<'a>)> = Vec::new();
    for (frame, shots) in frames.enumerate() {
        let keys: Vec<_> = shots.iter().map(Shot::key).collect();
        let mut next = 0;
        let sure = keys.iter().map(|key| {
            let found = next + tracks[next..].iter().position(|(own, _)| own == key)?;
            next = found + 1;
            Some(found)
        });
        let sure: Vec<_> = sure.collect();
        // The others go on from the frame before, between those that are sure, or else start there.
        let (mut next, mut added) = (0, 0);
        for (index, (shot, key)) in shots.iter().zip(keys).enumerate() {
            let end = sure[index..].iter().flatten().next().map_or(tracks.len(), |at| at + added);
            let goes_on =
                |(own, track): &((u64, u64), Track<'_>)| own.0 == key.0 && track[track.len() - 1].0 + 1 == frame;
            let found = sure[index].map(|_| end).or_else(|| Some(next + tracks[next..end].iter().position(goes_on)?));
            let at = found.unwrap_or_else(|| {
                let is_live = |(_, track): &(_, Track<'_>)| track[track.len() - 1].0 + 1 == frame;
                let at = tracks[next..end].iter().position(is_live).map_or(end, |live| next + live);
                tracks.insert(at, (key, Vec::new()));
                added += 1;
                at
            });
            tracks[at].0 = key;
            tracks[at].1.push((frame, shot));
            next = at + 1;
        }
    }
    tracks.into_iter().map(|(_, track)| track).collect()
}
