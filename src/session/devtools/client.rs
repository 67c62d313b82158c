//! A client's stay, from its connection until it has left.

use std::{sync::Arc, time::Duration};

use tokio::time::{Instant, MissedTickBehavior, interval_at, timeout};

use super::{contexts::Contexts, orders::Orders};
use crate::{
    budget::{Grant, Share},
    cdp::relay::{Command, Inbox, Link, Outbound},
    contract::{Code, Error, Result, ScriptLine},
    page::Deadline,
    session::{
        core::{DEVTOOLS_CLIENTS, Session},
        recorder::Recorder,
        resting::Resting,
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
    pub room: Share,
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
        Resting(session).wake(&context, &in_use).await;
        let (browser, contexts) = (context.process().channel.clone(), Arc::new(Contexts::new(context)));
        let (room, shown) = (session.host.workspace.devtools_messages.of(session.tenant()), contexts.clone());
        let opening = Link::open(browser, room.clone(), Box::new(move |target| shown.show(target)));
        let silent = || Code::BrowserUnavailable.because("The browser does not answer. Try again.").retry_after(1);
        let (link, inbox) = timeout(BROWSER_DEADLINE, opening).await.ok().and_then(Result::ok).ok_or_else(silent)?;

        let line = ScriptLine::LeftOut { reason: "A DevTools client drove the session here.".into(), stops: true };
        Recorder(session)
            .record_own("connect", "A DevTools client connected. Its commands are not recorded.", Some(line))
            .await;
        let orders = Orders::new(session.clone(), link, contexts);
        let messages = Messages { inbox, orders: orders.clone() };
        Ok(Connected { client: Self { orders, room, _place: place, _use: in_use }, messages })
    }

    /// `room` is what the text takes.
    pub async fn receive(&self, text: Vec<u8>, room: Grant) -> Result<()> {
        let unreadable = || Error::invalid("A message must be a JSON object with a whole number as id, and a method.");
        self.orders.carry_out(Command::read(text).await.ok_or_else(unreadable)?, room);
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
        let Orders { session, link, contexts, .. } = &self.orders;
        let _ = timeout(BROWSER_DEADLINE, link.close()).await;
        contexts.remove_further();
        if !session.has_ended() {
            contexts.own.restore_settings(Deadline::after(BROWSER_DEADLINE)).await;
            session.changed.notify_one();
            Recorder(session).record_own("disconnect", "A DevTools client left.", None).await;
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
                () = self.orders.wants_to_leave.cancelled() => return None,
            };
            match message {
                (Outbound::Text(text), room) => return Some((text, room)),
                (Outbound::Downloaded(progress), room) => self.orders.finish_download(progress, room),
            }
        }
    }
}
