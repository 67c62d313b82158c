//! The limits that Linux's control groups put on the service: those of its own group, and of each one above it.

use std::{
    fs,
    path::{Path, PathBuf},
};

const MEMBERSHIPS: &str = "/proc/self/cgroup";
const MOUNT: &str = "/sys/fs/cgroup";
/// What the kernel takes back before it kills. Shared memory is not among it.
const RECLAIMABLE: [&str; 5] =
    ["active_file", "inactive_file", "slab_reclaimable", "total_active_file", "total_inactive_file"];

/// The folders of the groups that the service is in, by each version of the interface. Blocks, as do its methods.
pub struct Cgroups(Vec<PathBuf>);

/// A limit on processor time.
pub struct CpuQuota {
    pub cores: f64,
    /// By all that the limit is for.
    pub used_seconds: f64,
}

impl Cgroups {
    pub fn own() -> Self {
        Self::under(Path::new(MOUNT), &fs::read_to_string(MEMBERSHIPS).unwrap_or_default())
    }

    /// A container may be told a path that it cannot see, and then has its own group at the top.
    fn under(mount: &Path, memberships: &str) -> Self {
        let mut folders = Vec::new();
        for (controllers, path) in memberships.lines().filter_map(|line| line.split_once(':')?.1.split_once(':')) {
            let top = mount.join(controllers);
            let own = top.join(path.trim_start_matches('/'));
            folders.extend(own.ancestors().take_while(|it| it.starts_with(&top)).map(Path::to_owned));
        }
        Self(folders)
    }

    /// The free and the total bytes under each limit.
    pub fn memory(&self) -> impl Iterator<Item = (u64, u64)> {
        self.0.iter().filter_map(|folder| {
            let limits = ["memory.max", "memory.high", "memory.limit_in_bytes"].map(|name| number(folder, name));
            let limit = limits.into_iter().flatten().min()?;
            let used = number(folder, "memory.current").or_else(|| number(folder, "memory.usage_in_bytes"))?;
            let figures = fs::read_to_string(folder.join("memory.stat")).unwrap_or_default();
            // The first version has each figure twice: for the group alone, and as a total with those below it.
            let has_totals = figures.contains("total_");
            let names = RECLAIMABLE.iter().filter(|name| name.starts_with("total_") == has_totals);
            let reclaimable: u64 = names.filter_map(|name| figure(&figures, name)).sum();
            Some((limit.saturating_sub(used.saturating_sub(reclaimable)), limit))
        })
    }

    /// The tightest one.
    pub fn cpu_quota(&self) -> Option<CpuQuota> {
        let quotas =
            self.0.iter().filter_map(|folder| quota_of_version_2(folder).or_else(|| quota_of_version_1(folder)));
        quotas.min_by(|one, other| one.cores.total_cmp(&other.cores))
    }
}

fn quota_of_version_2(folder: &Path) -> Option<CpuQuota> {
    let limit = fs::read_to_string(folder.join("cpu.max")).ok()?;
    let (quota, period) = limit.trim().split_once(' ')?;
    let cores = quota.parse::<f64>().ok()? / period.parse::<f64>().ok()?;
    let used = figure(&fs::read_to_string(folder.join("cpu.stat")).ok()?, "usage_usec")?;
    Some(CpuQuota { cores, used_seconds: used as f64 / 1e6 })
}

fn quota_of_version_1(folder: &Path) -> Option<CpuQuota> {
    let cores = number(folder, "cpu.cfs_quota_us")? as f64 / number(folder, "cpu.cfs_period_us")? as f64;
    Some(CpuQuota { cores, used_seconds: number(folder, "cpuacct.usage")? as f64 / 1e9 })
}

/// None also for `max` and -1, which mean no limit.
fn number(folder: &Path, name: &str) -> Option<u64> {
    fs::read_to_string(folder.join(name)).ok()?.trim().parse().ok()
}

fn figure(figures: &str, name: &str) -> Option<u64> {
    figures.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' ')?.parse().ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mounted(files: &[(&str, &str)]) -> tempfile::TempDir {
        let mount = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = mount.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        mount
    }

    #[test]
    fn a_parents_limit_counts_and_so_does_shared_memory() {
        let mount = mounted(&[
            ("slice/unit/memory.max", "max\n"),
            ("slice/unit/memory.current", "1125\n"),
            ("slice/unit/cpu.max", "max 100000\n"),
            ("slice/memory.max", "2000\n"),
            ("slice/memory.high", "1200\n"),
            ("slice/memory.current", "1125\n"),
            ("slice/memory.stat", "anon 415\nfile 710\nshmem 610\ninactive_file 60\nactive_file 40\n"),
            ("slice/cpu.max", "150000 100000\n"),
            ("slice/cpu.stat", "usage_usec 2500000\n"),
        ]);
        let groups = Cgroups::under(mount.path(), "0::/slice/unit\n");
        assert_eq!(groups.memory().collect::<Vec<_>>(), [(175, 1200)]);
        assert_eq!(groups.cpu_quota().map(|it| (it.cores, it.used_seconds)), Some((1.5, 2.5)));
    }

    #[test]
    fn a_container_of_the_first_version_has_its_group_at_the_top() {
        let mount = mounted(&[
            ("memory/memory.limit_in_bytes", "1000\n"),
            ("memory/memory.usage_in_bytes", "900\n"),
            ("memory/memory.stat", "inactive_file 7\ntotal_shmem 500\ntotal_inactive_file 100\n"),
            ("cpu,cpuacct/cpu.cfs_quota_us", "-1\n"),
        ]);
        let groups = Cgroups::under(mount.path(), "4:memory:/docker/a\n2:cpu,cpuacct:/docker/a\n");
        assert_eq!(groups.memory().collect::<Vec<_>>(), [(200, 1000)]);
        assert!(groups.cpu_quota().is_none());
    }
}
