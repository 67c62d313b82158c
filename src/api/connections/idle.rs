//! The connections that carry no tenant's call. Anyone can open one, so their number is bounded.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
    time::Duration,
};

use parking_lot::Mutex;
use tokio::time::{Instant, sleep_until};
use tokio_util::sync::CancellationToken;

const MAX_IDLE: usize = 1024;
/// In a flood, a new connection still has this long to show its token.
const LEAST_STAY: Duration = Duration::from_millis(250);

/// The tenant whose call a connection carried last. None for a stranger, who has never shown a token.
type Owner = Option<String>;
/// Since when a connection is idle, and its number.
type Place = (Instant, u64);

#[derive(Default)]
pub struct IdleConnections(Mutex<HashMap<Owner, BTreeMap<Place, CancellationToken>>>);

pub struct Connection {
    /// Cancelled when it has to make way.
    pub(super) evicted: CancellationToken,
    number: u64,
    idle: Arc<IdleConnections>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    owner: Owner,
    place: Option<Place>,
    calls: usize,
}

/// While it lives, its connection is not idle.
pub struct Busy(Arc<Connection>);

impl IdleConnections {
    /// Returns once there is room for one more.
    pub(super) async fn make_room(&self) {
        loop {
            let Some((_, (since, _))) = next_to_go(&self.0.lock()) else { return };
            if since.elapsed() < LEAST_STAY {
                sleep_until(since + LEAST_STAY).await;
            } else {
                self.evict();
            }
        }
    }

    fn evict(&self) {
        let next = next_to_go(&self.0.lock());
        if let Some(evicted) = next.and_then(|(owner, place)| self.remove(&owner, place)) {
            evicted.cancel();
        }
    }

    fn remove(&self, owner: &Owner, place: Place) -> Option<CancellationToken> {
        let mut all = self.0.lock();
        let own = all.get_mut(owner)?;
        let removed = own.remove(&place);
        if own.is_empty() {
            all.remove(owner);
        }
        removed
    }
}

/// At the bound, the oldest of whoever has the most.
fn next_to_go(all: &HashMap<Owner, BTreeMap<Place, CancellationToken>>) -> Option<(Owner, Place)> {
    if all.values().map(BTreeMap::len).sum::<usize>() < MAX_IDLE {
        return None;
    }
    let (owner, own) = all.iter().max_by_key(|(_, own)| own.len())?;
    Some((owner.clone(), *own.keys().next()?))
}

impl Connection {
    pub(super) fn new(number: u64, idle: Arc<IdleConnections>) -> Arc<Self> {
        let connection = Arc::new(Self { evicted: CancellationToken::new(), number, idle, state: Mutex::default() });
        connection.join_idle(&mut connection.state.lock());
        connection
    }

    pub(super) fn is_stranger(&self) -> bool {
        self.state.lock().owner.is_none()
    }

    pub(super) fn is_busy(&self) -> bool {
        self.state.lock().calls > 0
    }

    /// Says that a valid token has come on it.
    pub fn give_to(&self, tenant: &str) {
        let mut state = self.state.lock();
        self.leave_idle(&mut state);
        state.owner = Some(tenant.to_owned());
        if state.calls == 0 {
            self.join_idle(&mut state);
        }
    }

    pub fn begin_call(self: Arc<Self>) -> Busy {
        let mut state = self.state.lock();
        self.leave_idle(&mut state);
        state.calls += 1;
        drop(state);
        Busy(self)
    }

    fn join_idle(&self, state: &mut State) {
        let place = *state.place.insert((Instant::now(), self.number));
        self.idle.0.lock().entry(state.owner.clone()).or_default().insert(place, self.evicted.clone());
    }

    fn leave_idle(&self, state: &mut State) {
        if let Some(place) = state.place.take() {
            self.idle.remove(&state.owner, place);
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.leave_idle(&mut self.state.lock());
    }
}

impl Drop for Busy {
    fn drop(&mut self) {
        let mut state = self.0.state.lock();
        state.calls -= 1;
        if state.calls == 0 {
            self.0.idle.evict();
            self.0.join_idle(&mut state);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn whoever_has_the_most_idle_connections_loses_the_oldest() {
        let idle = Arc::<IdleConnections>::default();
        let connections: Vec<_> = (0..=MAX_IDLE as u64).map(|number| Connection::new(number, idle.clone())).collect();
        let _working = connections[0].clone().begin_call();
        connections[1].give_to("acme");
        idle.make_room().await;
        let evicted: Vec<_> = connections.iter().filter(|it| it.evicted.is_cancelled()).map(|it| it.number).collect();
        assert_eq!(evicted, [2]);
    }
}
