//! Works out how much memory each page of a browser holds.
//!
//! Blobs, caches and IndexedDB live in processes that all pages share, and the browser does not say whose they are.
//! So what those processes gain is put down to the pages that were at work meanwhile.

use std::collections::HashMap;

use super::usage::ChildUse;

/// What the shared processes take with no page.
const BASE_BYTES: u64 = 100 << 20;

#[derive(Default)]
pub struct MemoryAccount {
    /// What the shared processes have beyond their base.
    shared: u64,
    pages: HashMap<u32, Page>,
}

#[derive(Clone, Copy, Default)]
struct Page {
    own: u64,
    /// Its part of `shared`.
    outside: u64,
    work: u64,
}

impl MemoryAccount {
    /// Returns by how many bytes the browser has grown.
    pub fn update(&mut self, children: &[ChildUse]) -> u64 {
        let shared =
            children.iter().filter(|it| !it.is_page).map(|it| it.bytes).sum::<u64>().saturating_sub(BASE_BYTES);
        let (total_before, gain) = (self.total(), shared.saturating_sub(self.shared));
        // Handing bytes to another process touches fresh memory, which a page that only computes does not.
        let work_of = |child: &ChildUse| child.faults + child.cpu_ms / 10;
        let earlier = |child: &ChildUse| self.pages.get(&child.pid).copied().unwrap_or_default();
        let new_work = |child: &ChildUse| work_of(child).saturating_sub(earlier(child).work);
        let pages = || children.iter().filter(|child| child.is_page);
        let all_new_work = pages().map(new_work).sum();
        let follow = |child: &ChildUse| {
            let outside = earlier(child).outside + part_of(gain, new_work(child), all_new_work);
            (child.pid, Page { own: child.bytes, outside, work: work_of(child) })
        };
        (self.pages, self.shared) = (pages().map(follow).collect(), shared);
        // What has been freed is first taken to have been that of pages that have gone.
        let owned: u64 = self.pages.values().map(|page| page.outside).sum();
        if owned > shared {
            self.pages.values_mut().for_each(|page| page.outside = part_of(shared, page.outside, owned));
        }
        self.total().saturating_sub(total_before)
    }

    /// The process id and the bytes of each page.
    pub fn pages(&self) -> impl Iterator<Item = (u32, u64)> {
        self.pages.iter().map(|(pid, page)| (*pid, page.own + page.outside))
    }

    /// What pages have left behind, such as in caches. It is freed only with its session or its browser.
    pub fn unowned(&self) -> u64 {
        self.shared.saturating_sub(self.pages.values().map(|page| page.outside).sum())
    }

    pub fn total(&self) -> u64 {
        self.shared + self.pages.values().map(|page| page.own).sum::<u64>()
    }
}

fn part_of(bytes: u64, part: u64, whole: u64) -> u64 {
    (u128::from(bytes) * u128::from(part)).checked_div(whole.into()).unwrap_or_default() as u64
}

/// The page to stop when the node is short of memory: the largest of the tenant that holds the most, if that is over
/// `least` bytes.
pub fn greediest_page<'a>(
    accounts: impl Iterator<Item = (&'a str, &'a MemoryAccount)>,
    least: u64,
) -> Option<(&'a str, (u32, u64))> {
    let mut tenants = HashMap::<&str, Vec<&MemoryAccount>>::new();
    accounts.for_each(|(tenant, account)| tenants.entry(tenant).or_default().push(account));
    let total = |own: &Vec<&MemoryAccount>| own.iter().map(|account| account.total()).sum::<u64>();
    let (tenant, own) = tenants.into_iter().max_by_key(|(_, own)| total(own)).filter(|(_, own)| total(own) > least)?;
    Some((tenant, own.into_iter().flat_map(MemoryAccount::pages).max_by_key(|(_, bytes)| *bytes)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn page(pid: u32, bytes: u64, faults: u64, cpu_ms: u64) -> ChildUse {
        ChildUse { pid, is_page: true, bytes, cpu_ms, faults }
    }

    fn shared(bytes: u64) -> ChildUse {
        ChildUse { bytes: BASE_BYTES + bytes, ..ChildUse::default() }
    }

    #[test]
    fn shared_memory_is_put_down_to_the_page_that_handed_it_over_and_outlives_it() {
        let mut account = MemoryAccount::default();
        account.update(&[shared(0), page(1, 10, 500, 0), page(2, 10, 500, 0)]);
        assert_eq!(account.update(&[shared(1000), page(1, 10, 5450, 0), page(2, 10, 500, 500)]), 1000);
        assert_eq!(account.pages().collect::<HashMap<_, _>>(), [(1, 1000), (2, 20)].into());

        account.update(&[shared(1000), page(2, 10, 500, 500)]);
        assert_eq!(account.unowned(), 990);
        account.update(&[shared(4), page(2, 10, 500, 500)]);
        assert_eq!((account.unowned(), account.pages().next()), (0, Some((2, 14))));
    }

    #[test]
    fn the_tenant_that_holds_the_most_loses_its_largest_page() {
        let accounts = [vec![page(1, 50, 0, 0)], vec![page(2, 30, 0, 0)], vec![page(3, 40, 0, 0)]].map(|children| {
            let mut account = MemoryAccount::default();
            account.update(&children);
            account
        });
        let greediest = |least| greediest_page(["modest", "greedy", "greedy"].into_iter().zip(&accounts), least);
        assert_eq!([greediest(60), greediest(70)], [Some(("greedy", (3, 40))), None]);
    }
}
