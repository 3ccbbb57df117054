//! Locking, syncing and renaming, which not every system and file system does alike.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::thread;
use std::time::Duration;

/// The pauses between attempts at a rename, in milliseconds.
const RENAME_PAUSES: [u64; 8] = [5, 10, 20, 50, 100, 200, 500, 1_000];

/// Windows cannot lock a file that is open only to append, nor NFS one that is open only to read.
pub fn open_to_lock(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}

/// Gets `file` onto the disk, as far as its file system can. Without that a rename still hides a
/// half-written file from everything but a power cut, which the tallies' checksum would show.
pub fn sync(file: &File) -> io::Result<()> {
    let synced = file.sync_data();
    // On Apple's systems the standard library asks for F_FULLFSYNC, which SMB and FUSE volumes refuse.
    #[cfg(target_vendor = "apple")]
    let synced = synced.or_else(|cause| {
        if is_unsupported(&cause) { Ok(rustix::fs::fsync(file)?) } else { Err(cause) }
    });
    synced.or_else(|cause| if is_unsupported(&cause) { Ok(()) } else { Err(cause) })
}

/// A virus scanner or an indexer may hold a new file for a moment, so a refusal is tried again.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    with_retries(|| fs::rename(from, to))
}

fn with_retries(mut attempt: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    for pause in RENAME_PAUSES {
        match attempt() {
            Err(cause) if is_held(&cause) => thread::sleep(Duration::from_millis(pause)),
            ending => return ending,
        }
    }
    attempt()
}

fn is_held(cause: &io::Error) -> bool {
    // ERROR_SHARING_VIOLATION and ERROR_LOCK_VIOLATION have no kind.
    matches!(cause.kind(), ErrorKind::PermissionDenied | ErrorKind::ResourceBusy)
        || cfg!(windows) && matches!(cause.raw_os_error(), Some(32 | 33))
}

fn is_unsupported(cause: &io::Error) -> bool {
    // The standard library gives these codes no kind.
    let codes: &[i32] = if cfg!(target_vendor = "apple") {
        &[25, 45] // ENOTTY, ENOTSUP
    } else if cfg!(windows) {
        &[1, 50] // ERROR_INVALID_FUNCTION, ERROR_NOT_SUPPORTED
    } else {
        &[]
    };
    matches!(cause.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput)
        || cause.raw_os_error().is_some_and(|code| codes.contains(&code))
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_refused_rename_is_tried_again_but_a_hopeless_one_is_not() {
        let after = |failures: &[ErrorKind]| {
            let mut failures = failures.iter();
            with_retries(|| failures.next().map_or(Ok(()), |&kind| Err(kind.into())))
        };
        assert!(after(&[ErrorKind::PermissionDenied, ErrorKind::ResourceBusy]).is_ok());
        assert!(after(&[ErrorKind::StorageFull]).is_err());
    }

    #[test]
    fn a_file_that_cannot_sync_is_no_failure_but_a_lost_write_is() {
        let unsyncable = File::options().write(true).open("/dev/null").unwrap();
        assert!(unsyncable.sync_data().is_err() && sync(&unsyncable).is_ok());
        let is_forgiven = |code| is_unsupported(&io::Error::from_raw_os_error(code));
        assert!([38, 95].into_iter().all(is_forgiven), "ENOSYS, ENOTSUP");
        assert!(![5, 28, 122].into_iter().any(is_forgiven), "EIO, ENOSPC, EDQUOT");
    }
}
