//! Something that all tenants use, such as memory or connections, with a bound for each tenant and one for the node.

use std::{
    collections::{HashMap, VecDeque},
    sync::Arc,
    time::Duration,
};

use parking_lot::Mutex;
use tokio::sync::oneshot;

use crate::contract::{Code, Error, Result};

#[derive(Clone, Copy)]
pub struct BudgetLimits {
    /// What is counted, for messages: "database connections".
    pub what: &'static str,
    /// The most that one tenant holds. A larger request counts as this much, and so is served alone.
    pub tenant: usize,
    pub node: usize,
    /// The last part of the node's, which only light users get. So a few heavy ones cannot shut them out.
    pub reserve: usize,
    /// The most that a light user holds.
    pub light: usize,
}

#[derive(Clone)]
pub struct Budget {
    limits: BudgetLimits,
    ledger: Arc<Mutex<Ledger>>,
}

/// A budget as one tenant draws on it.
#[derive(Clone)]
pub struct TenantBudget {
    budget: Budget,
    tenant: Arc<str>,
}

/// An amount that is given back on drop.
pub struct Grant {
    share: TenantBudget,
    amount: usize,
}

#[derive(Default)]
struct Ledger {
    held: HashMap<Arc<str>, usize>,
    total: usize,
    /// Oldest first. One that fits may pass an earlier one that does not.
    waiting: VecDeque<Waiter>,
}

struct Waiter {
    tenant: Arc<str>,
    amount: usize,
    reply: oneshot::Sender<Grant>,
}

impl BudgetLimits {
    /// Each tenant takes turns with itself, and waits for no other.
    pub const fn one_each(what: &'static str) -> Self {
        Self { what, tenant: 1, node: usize::MAX, reserve: 0, light: 1 }
    }
}

impl Budget {
    pub fn new(limits: BudgetLimits) -> Self {
        Self { limits, ledger: Arc::default() }
    }

    pub fn of(&self, tenant: &str) -> TenantBudget {
        TenantBudget { budget: self.clone(), tenant: tenant.into() }
    }
}

impl TenantBudget {
    pub fn try_take(&self, amount: usize) -> Result<Grant> {
        let mut grant = Grant { share: self.clone(), amount: 0 };
        grant.resize(amount).map(|()| grant)
    }

    pub fn is_used(&self) -> bool {
        self.budget.ledger.lock().held.contains_key(&self.tenant)
    }

    /// For work whose need is known only once it is too late to refuse.
    pub fn check_half_free(&self) -> Result<()> {
        let Budget { limits, ledger } = &self.budget;
        let is_short = ledger.lock().held.get(&self.tenant).is_some_and(|held| *held > limits.tenant / 2);
        if is_short { Err(Shortage::OfTenant.explain(limits.what)) } else { Ok(()) }
    }

    pub async fn take_within(&self, amount: usize, patience: Duration) -> Result<Grant> {
        tokio::time::timeout(patience, self.take(amount)).await.or_else(|_| self.try_take(amount))
    }

    /// It has no deadline of its own.
    pub async fn take(&self, amount: usize) -> Grant {
        let (Budget { limits, ledger }, (reply, granted)) = (&self.budget, oneshot::channel());
        let amount = amount.min(limits.tenant);
        {
            let mut ledger = ledger.lock();
            if ledger.add(limits, &self.tenant, amount).is_ok() {
                return Grant { share: self.clone(), amount };
            }
            ledger.waiting.retain(|waiter| !waiter.reply.is_closed());
            ledger.waiting.push_back(Waiter { tenant: self.tenant.clone(), amount, reply });
        }
        // The ledger lives as long as `self`, and drops no waiter that still listens.
        granted.await.unwrap_or_else(|_| Grant { share: self.clone(), amount: 0 })
    }

    fn give_back(&self, amount: usize) {
        let served = self.budget.ledger.lock().subtract(&self.budget.limits, &self.tenant, amount);
        // Outside the lock, since a grant that nobody takes comes straight back here.
        for Waiter { tenant, amount, reply } in served {
            let _ = reply.send(Grant { share: TenantBudget { budget: self.budget.clone(), tenant }, amount });
        }
    }
}

impl Grant {
    /// Only growing can fail. It does not wait.
    pub fn resize(&mut self, amount: usize) -> Result<()> {
        let Budget { limits, ledger } = &self.share.budget;
        let amount = amount.min(limits.tenant);
        if amount > self.amount {
            let added = ledger.lock().add(limits, &self.share.tenant, amount - self.amount);
            added.map_err(|shortage| shortage.explain(limits.what))?;
        } else if amount < self.amount {
            self.share.give_back(self.amount - amount);
        }
        self.amount = amount;
        Ok(())
    }
}

impl Drop for Grant {
    fn drop(&mut self) {
        let _ = self.resize(0);
    }
}

enum Shortage {
    OfTenant,
    OfNode,
}

impl Shortage {
    fn explain(self, what: &str) -> Error {
        let error = match self {
            Self::OfTenant => {
                Code::QuotaExceeded.because(format!("This tenant has used its share of {what}. Try again shortly."))
            }
            Self::OfNode => Code::AtCapacity.because(format!("This node has no more {what} now. Try again shortly.")),
        };
        error.retry_after(1)
    }
}

impl Ledger {
    fn add(&mut self, limits: &BudgetLimits, tenant: &Arc<str>, amount: usize) -> Result<(), Shortage> {
        if amount == 0 {
            return Ok(());
        }
        let held = self.held.get(tenant).copied().unwrap_or_default() + amount;
        if held > limits.tenant {
            return Err(Shortage::OfTenant);
        }
        if self.total + amount > limits.node - if held > limits.light { limits.reserve } else { 0 } {
            return Err(Shortage::OfNode);
        }
        self.held.insert(tenant.clone(), held);
        self.total += amount;
        Ok(())
    }

    /// Returns the waiters that now have their amounts.
    fn subtract(&mut self, limits: &BudgetLimits, tenant: &str, amount: usize) -> Vec<Waiter> {
        self.total -= amount;
        match self.held.get_mut(tenant) {
            Some(held) if *held > amount => *held -= amount,
            _ => drop(self.held.remove(tenant)),
        }
        let mut served = Vec::new();
        for waiter in std::mem::take(&mut self.waiting).into_iter().filter(|waiter| !waiter.reply.is_closed()) {
            match self.add(limits, &waiter.tenant, waiter.amount) {
                Ok(()) => served.push(waiter),
                Err(_) => self.waiting.push_back(waiter),
            }
        }
        served
    }
}

#[cfg(test)]
mod tests {
    use std::pin::pin;

    use futures_util::FutureExt;

    use super::*;

    const LIMITS: BudgetLimits = BudgetLimits { what: "things", tenant: 6, node: 10, reserve: 3, light: 1 };

    fn refusal(share: &TenantBudget, amount: usize) -> Option<Code> {
        share.try_take(amount).err().map(|error| error.code)
    }

    #[test]
    fn heavy_users_leave_the_reserve_to_light_ones() {
        let budget = Budget::new(LIMITS);
        let [first, second] = ["first", "second"].map(|tenant| budget.of(tenant));
        let heavy = first.try_take(100).unwrap();
        assert_eq!((refusal(&first, 1), refusal(&second, 2)), (Some(Code::QuotaExceeded), Some(Code::AtCapacity)));
        let light = ["a", "b", "c", "d"].map(|tenant| budget.of(tenant).try_take(1).unwrap());
        assert_eq!(refusal(&second, 1), Some(Code::AtCapacity));
        drop((heavy, light));
        let ledger = budget.ledger.lock();
        assert_eq!((ledger.total, ledger.held.len()), (0, 0));
    }

    #[test]
    fn waiters_are_served_in_order_and_one_that_gives_up_costs_nothing() {
        let share = Budget::new(LIMITS).of("tenant");
        let mut held = share.try_take(6).unwrap();
        assert!(share.take(1).now_or_never().is_none());
        let (mut large, mut early, mut late) = (Box::pin(share.take(6)), pin!(share.take(2)), pin!(share.take(2)));
        assert!([large.as_mut(), early.as_mut(), late.as_mut()].into_iter().all(|it| it.now_or_never().is_none()));
        held.resize(4).unwrap();
        assert!(late.as_mut().now_or_never().is_none());
        drop(early.now_or_never().unwrap());
        drop((late.now_or_never().unwrap(), held));
        // It has been served, and leaves without looking.
        drop(large);
        assert_eq!(refusal(&share, 6), None);
    }
}
