//! How long a session may live, however much it is used.

use std::time::Duration;

use crate::contract::{Error, Result};

const DAY: Duration = Duration::from_secs(86_400);

#[derive(Clone, Copy)]
pub struct Lifetimes {
    usual: Duration,
    longest: Duration,
}

impl Default for Lifetimes {
    fn default() -> Self {
        Self { usual: DAY, longest: 30 * DAY }
    }
}

impl Lifetimes {
    pub fn at_most(longest: Duration) -> Self {
        Self { usual: longest, longest }
    }

    /// A session that may be idle for longer than the usual lifetime would otherwise end before its idle timeout.
    pub fn choose(self, asked: Option<Duration>, idle_timeout: Duration) -> Result<Duration> {
        match asked {
            Some(asked) if asked > self.longest => {
                Err(Error::invalid(format!("lifetime_s may be at most {} on this service.", self.longest.as_secs())))
            }
            Some(asked) => Ok(asked),
            None => Ok(if idle_timeout > self.usual { self.longest } else { self.usual }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_session_gets_days_by_asking_unless_the_operator_has_set_a_limit() {
        let (open, limited, hour) = (Lifetimes::default(), Lifetimes::at_most(2 * DAY), DAY / 24);
        let days = |of: Lifetimes, asked, idle| of.choose(asked, idle).ok().map(|span| span.as_secs() / DAY.as_secs());
        assert_eq!([days(open, None, hour), days(open, None, 7 * DAY)], [Some(1), Some(30)]);
        assert_eq!([days(open, Some(9 * DAY), hour), days(open, Some(31 * DAY), hour)], [Some(9), None]);
        assert_eq!([days(limited, None, 7 * DAY), days(limited, Some(3 * DAY), hour)], [Some(2), None]);
    }
}
