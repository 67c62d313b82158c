//! The child process that reads one document: the file on standard input, a line for each report on standard output.

use std::{
    io::{self, Read, Write},
    time::Duration,
};

use anydoc::Format;
use nix::sys::resource::{Resource, UsageWho, getrusage, setrlimit};

use super::{
    office, pdf,
    report::{Refusal, Report, Wanted},
};

/// The hidden command of this binary that runs [`read_document`].
pub const READER_COMMAND: &str = "read-document";
pub const MAX_MEMORY_MB: u64 = 384;
pub const MAX_TIME: Duration = Duration::from_secs(30);
const MEMORY_LOOK_GAP: Duration = Duration::from_millis(5);

/// `wanted` is JSON.
pub fn read_document(wanted: &str) -> io::Result<()> {
    limit_self()?;
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    let outcome = match (Format::from_bytes(&bytes), serde_json::from_str(wanted)?) {
        (Some(Format::Pdf), wanted) => pdf::read(bytes, wanted, report),
        (Some(format), Wanted::Chars(count)) => office::read(&bytes, format, count).map(report),
        (Some(_), Wanted::Page(_)) => Err(Refusal::NoSuchPage { count: 0 }),
        (None, _) => Err(Refusal::NoDocument),
    };
    outcome.unwrap_or_else(|refusal| report(Report::Refused(refusal)));
    Ok(())
}

/// The limit on processor time ends this process even if the service is no longer there to do it.
fn limit_self() -> io::Result<()> {
    if cfg!(target_os = "linux") {
        setrlimit(Resource::RLIMIT_DATA, MAX_MEMORY_MB << 20, MAX_MEMORY_MB << 20)?;
    } else {
        std::thread::spawn(end_past_memory_limit);
    }
    for (resource, most) in
        [(Resource::RLIMIT_CPU, MAX_TIME.as_secs()), (Resource::RLIMIT_CORE, 0), (Resource::RLIMIT_NOFILE, 0)]
    {
        setrlimit(resource, most, most)?;
    }
    Ok(())
}

/// macOS refuses a limit on data that is below the address space in use, which is gigabytes from the start. It counts
/// the peak in bytes.
fn end_past_memory_limit() {
    while getrusage(UsageWho::RUSAGE_SELF).is_ok_and(|usage| usage.max_rss().unsigned_abs() >> 20 < MAX_MEMORY_MB) {
        std::thread::sleep(MEMORY_LOOK_GAP);
    }
    std::process::abort();
}

/// A service that no longer listens has all that it wants.
fn report(report: Report) {
    if writeln!(io::stdout(), "{}", serde_json::json!(report)).is_err() {
        std::process::exit(1);
    }
}
