//! A client's stay, from its connection until it has left.

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;
use tokio::time::{Instant, MissedTickBehavior, interval_at, timeout};

use super::{contexts::Contexts, orders::Orders};
use crate::{
    budget::{Grant, TenantBudget},
    cdp::{
        Refusal,
        relay::{Command, Inbox, Link, Outbound},
    },
    contract::{Code, Error, ReplayLine, Result},
    page::Deadline,
    session::{
        core::{DEVTOOLS_CLIENTS, Session},
        record, resting,
        restore::context_out_of_turn,
        users::InUse,
    },
};

/// How often the session's row is told that the session is in use.
const HEARTBEAT: Duration = Duration::from_secs(20);
const BROWSER_DEADLINE: Duration = Duration::from_secs(10);

/// While it lives, the session does not rest, is not parked unasked, and does not count as idle.
pub struct DevToolsClient {
    orders: Orders,
    /// What its messages count against.
    pub room: TenantBudget,
    /// When it was last found that no person has control.
    uncontrolled_at: Mutex<Option<Instant>>,
    _place: Grant,
    _use: InUse,
}

pub struct Connected {
    pub client: DevToolsClient,
    pub messages: Messages,
}

/// Those for the client, in order.
pub struct Messages {
    inbox: Inbox,
    orders: Orders,
}

impl DevToolsClient {
    /// Restores or wakes the session if need be. It must end in [`Self::leave`].
    pub async fn connect(session: &Arc<Session>) -> Result<Connected> {
        let full = format!("A session has at most {} DevTools clients. Disconnect one.", DEVTOOLS_CLIENTS.tenant);
        let place =
            session.devtools_clients.try_take(1).map_err(|_| Code::QuotaExceeded.because(full).retry_after(1))?;
        let in_use = session.users.add();
        let context = context_out_of_turn(session).await?;
        resting::wake(session, &context, &in_use).await;
        let (browser, contexts) = (context.process().channel.clone(), Arc::new(Contexts::new(context)));
        let (room, shown) = (session.host.workspace.devtools_messages.of(session.tenant()), contexts.clone());
        let failing = contexts.clone();
        let name_failure = Box::new(move |url: &str| failing.name_of_failure(url));
        let opening = Link::open(browser, room.clone(), Box::new(move |target| shown.show(target)), name_failure);
        let silent = || Code::BrowserUnavailable.because("The browser does not answer. Try again.").retry_after(1);
        let (link, inbox) = timeout(BROWSER_DEADLINE, opening).await.ok().and_then(Result::ok).ok_or_else(silent)?;

        let line = ReplayLine::LeftOut { reason: "A DevTools client drove the session here.".into(), stops: true };
        record::write_system_step(
            session,
            "connect",
            "A DevTools client connected. Its commands are not recorded.",
            vec![line],
        )
        .await;
        let orders = Orders::new(session.clone(), link, contexts);
        let messages = Messages { inbox, orders: orders.clone() };
        Ok(Connected {
            client: Self { orders, room, uncontrolled_at: Mutex::default(), _place: place, _use: in_use },
            messages,
        })
    }

    /// `room` is what the text takes.
    pub async fn receive(&self, text: Vec<u8>, room: Grant) -> Result<()> {
        let unreadable = || Error::invalid("A message must be a JSON object with a whole number as id, and a method.");
        let mut command = Command::read(text).await.ok_or_else(unreadable)?;
        if command.is_action()
            && let Err(barred) = self.check_no_person_has_control().await
        {
            command.order = Err(Refusal::new(barred.to_string()));
        }
        self.orders.carry_out(command, room);
        Ok(())
    }

    /// Only the session's row knows when control lapses. It is read again only after someone has taken control.
    async fn check_no_person_has_control(&self) -> Result<()> {
        let (session, now) = (&self.orders.session, Instant::now());
        if self.uncontrolled_at.lock().is_some_and(|then| !session.people.took_control_since(then)) {
            return Ok(());
        }
        if session.store().ownership(session.id()).await?.human_in_control {
            return Err(Error::human_in_control());
        }
        *self.uncontrolled_at.lock() = Some(now);
        Ok(())
    }

    /// Keeps the session alive, and returns why the client cannot stay.
    pub async fn until_dismissed(&self) -> Error {
        let Orders { session, link, contexts, .. } = &self.orders;
        tokio::select! {
            biased;
            () = session.ended() => session.check_present().err().unwrap_or_else(Error::cancelled),
            () = contexts.own.context().process().channel.closed() => {
                Code::TabCrashed.because("The browser crashed. Connect again: that restores the session.")
            }
            () = link.overflowed() => Code::QuotaExceeded.because("Too many DevTools messages were waiting to be read."),
            never = self.keep_session_alive() => match never {},
        }
    }

    async fn keep_session_alive(&self) -> std::convert::Infallible {
        let (session, mut beats) = (&self.orders.session, interval_at(Instant::now() + HEARTBEAT, HEARTBEAT));
        beats.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            beats.tick().await;
            session.restart_idle_time();
            if session.store().record_use(session.id(), session.host.node_id).await.is_ok_and(|is_ours| !is_ours) {
                session.end(None);
            }
        }
    }

    /// Ends the contexts that it made, and gives the session's tabs their own settings back.
    pub async fn leave(self) {
        let Orders { session, link, contexts, leaving, .. } = &self.orders;
        leaving.cancel();
        let _ = timeout(BROWSER_DEADLINE, link.close()).await;
        contexts.remove_further();
        if !session.has_ended() {
            contexts.own.hand_back(Deadline::after(BROWSER_DEADLINE)).await;
            session.changed.notify_one();
            record::write_system_step(session, "disconnect", "A DevTools client left.", Vec::new()).await;
            session.restart_idle_time();
        }
    }
}

impl Messages {
    /// The next one, with the room that it takes. None once the client has asked to leave, and has had all its replies.
    pub async fn next(&mut self) -> Option<(String, Grant)> {
        loop {
            let message = tokio::select! {
                biased;
                message = self.inbox.recv() => message?,
                () = self.orders.leaving.cancelled() => return None,
            };
            match message {
                (Outbound::Text(text), room) => return Some((text, room)),
                (Outbound::Downloaded(progress), room) => self.orders.finish_download(progress, room),
            }
        }
    }
}
