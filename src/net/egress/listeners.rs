//! The ports on which this process's proxies listen, so that none of them dials another.

use std::collections::HashSet;
use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::net::{TcpListener, TcpSocket};

use crate::net::address::reaches_loopback;

const BACKLOG: u32 = 512;

#[derive(Clone, Default)]
pub(in crate::net) struct Listeners(Arc<Mutex<HashSet<SocketAddr>>>);

/// A loopback listener that is off limits to pages for as long as it lives.
pub(in crate::net) struct Listener {
    pub socket: TcpListener,
    pub address: SocketAddr,
    registry: Listeners,
}

impl Listeners {
    pub fn bind(&self) -> io::Result<Listener> {
        let socket = TcpSocket::new_v4()?;
        socket.bind((Ipv4Addr::LOCALHOST, 0).into())?;
        let address = socket.local_addr()?;
        // Locked first, so that nothing can connect to a listener that is not yet known.
        let mut known = self.0.lock();
        let socket = socket.listen(BACKLOG)?;
        known.insert(address);
        Ok(Listener { socket, address, registry: self.clone() })
    }

    pub fn contains(&self, address: SocketAddr) -> bool {
        reaches_loopback(address.ip()) && self.0.lock().contains(&(Ipv4Addr::LOCALHOST, address.port()).into())
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.registry.0.lock().remove(&self.address);
    }
}
