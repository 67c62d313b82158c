use std::fs;
use std::os::unix::fs::PermissionsExt;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use sqlx::ConnectOptions;

use super::*;

async fn ask(cluster: &Cluster, sql: &'static str) -> Result<String, sqlx::Error> {
    sqlx::query_scalar(sql).fetch_one(&mut cluster.options().connect().await?).await
}

fn postmaster(data_dir: &Path) -> Option<Pid> {
    let text = fs::read_to_string(data_dir.join("postgres/data/postmaster.pid")).ok()?;
    text.lines().next()?.parse().ok().map(Pid::from_raw)
}

#[tokio::test]
async fn starts_in_an_awkward_folder_and_keeps_its_data() {
    let parent = tempfile::tempdir().unwrap();
    fs::set_permissions(parent.path(), fs::Permissions::from_mode(0o700)).unwrap();
    let data_dir = parent.path().join("a long, \"quoted\" name ".repeat(6));
    fs::create_dir_all(data_dir.join("postgres/data.new")).unwrap();
    fs::write(data_dir.join("postgres/data.new/PG_VERSION"), "15").unwrap();

    let cluster = Cluster::start(&data_dir).await.unwrap();
    let facts = "SELECT concat_ws('|', rolsuper, rolbypassrls, current_setting('fsync'), \
                 current_setting('server_encoding'), current_setting('listen_addresses')) \
                 FROM pg_roles WHERE rolname = current_user";
    assert_eq!(ask(&cluster, facts).await.unwrap(), "f|f|on|UTF8|");
    let mut connection = cluster.options().connect().await.unwrap();
    sqlx::query("CREATE TABLE notes AS SELECT 'kept' AS note").execute(&mut connection).await.unwrap();
    assert!(matches!(Cluster::start(&data_dir).await, Err(ClusterError::InUse(_))));
    assert_eq!(fs::metadata(parent.path()).unwrap().permissions().mode() & 0o777, 0o700);
    assert_eq!(fs::metadata(data_dir.join("postgres")).unwrap().permissions().mode() & 0o777, 0o700);

    let first = postmaster(&data_dir).unwrap();
    cluster.stop().await;
    assert!(kill(first, None).is_err());

    // As after a container's restart: the recorded id now belongs to some other process.
    fs::write(data_dir.join("postgres/data/postmaster.pid"), format!("{}\n", std::process::id())).unwrap();
    let cluster = Cluster::start(&data_dir).await.unwrap();
    assert_eq!(ask(&cluster, "SELECT note FROM notes").await.unwrap(), "kept");
    cluster.stop().await;
}

#[tokio::test]
async fn comes_back_after_its_owner_or_postgres_dies() {
    let data_dir = tempfile::tempdir().unwrap();
    let abandoned = Cluster::start(data_dir.path()).await.unwrap();
    let first = postmaster(data_dir.path()).unwrap();
    // Closes our descriptors and nothing more, as the kernel does on SIGKILL.
    abandoned.supervisor.abort();

    let cluster = Cluster::start(data_dir.path()).await.unwrap();
    assert!(kill(first, None).is_err());

    let second = postmaster(data_dir.path()).unwrap();
    kill(second, Signal::SIGKILL).unwrap();
    let recovered = async {
        while postmaster(data_dir.path()) == Some(second) || ask(&cluster, "SELECT 'up'").await.is_err() {
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    };
    assert!(tokio::time::timeout(Duration::from_secs(120), recovered).await.is_ok());
    cluster.stop().await;
}

#[tokio::test]
async fn a_cluster_of_another_version_says_what_to_install() {
    let data_dir = tempfile::tempdir().unwrap();
    fs::create_dir_all(data_dir.path().join("postgres/data")).unwrap();
    fs::write(data_dir.path().join("postgres/data/PG_VERSION"), "99\n").unwrap();
    let message = Cluster::start(data_dir.path()).await.err().unwrap().to_string();
    assert!(message.contains("postgresql-99") && message.contains("DATABASE_URL"), "{message}");
}
