//! What the commands print.

use std::io::Write;

/// Unlike `println!`, it does not panic on a closed pipe.
pub fn print_line(text: &str) -> anyhow::Result<()> {
    Ok(writeln!(std::io::stdout(), "{text}")?)
}
