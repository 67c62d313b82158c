use std::process::{Child, Command, Stdio};

use futures_util::future::join_all;
use nix::unistd::geteuid;
use sqlx::{Connection, PgConnection};

use crate::support::*;

/// PgBouncer with no settings but those that it must have.
struct Bouncer {
    url: String,
    process: Child,
    janitor: Janitor,
}

impl Bouncer {
    async fn before(database: &Database, settings: &str) -> Self {
        let (janitor, port, Database { name, port: servers_port }) = (Janitor::hire(), free_port(), database);
        let user = if geteuid().is_root() { "user = nobody" } else { "" };
        let text = format!(
            "[databases]\n{name} = host=127.0.0.1 port={servers_port} user={name}\n[pgbouncer]\n\
             listen_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = any\n{user}\n{settings}\n"
        );
        std::fs::write(janitor.folder().join("pgbouncer.ini"), text).unwrap();
        let mut command = Command::new(which::which("pgbouncer").unwrap_or("/usr/sbin/pgbouncer".into()));
        let process = command.arg(janitor.folder().join("pgbouncer.ini")).stderr(Stdio::null()).spawn();
        let process = process.expect("PgBouncer is installed");
        janitor.watch(Some(process.id()));
        until("PgBouncer", async || tokio::net::TcpStream::connect(("127.0.0.1", port)).await.is_ok()).await;
        Self { url: database.url_through(port), process, janitor }
    }
}

impl Drop for Bouncer {
    fn drop(&mut self) {
        self.janitor.watch(None);
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }
}

fn service_at(url: &str) -> ServiceBuilder {
    Service::builder().env("DATABASE_URL", url).env("TABYARD_WARM_CONTEXTS", "0")
}

#[tokio::test]
async fn a_default_pgbouncer_works_and_one_that_shares_connections_is_refused() {
    let (database, site) = (Database::create().await, Site::with_pages(&[("/", "Hello")]).await);
    let bouncer = Bouncer::before(&database, "").await;
    let service = service_at(&format!("{}&channel_binding=require", bouncer.url)).start().await;
    service.fresh_client().open(&site.url("/")).await.close().await;
    assert!(service.fresh_client().get("/v1/sessions?status=closed").await.ok().list("sessions").is_empty());
    assert!(service.logs().contains("channel_binding") && !service.logs().contains("sslmode"));

    for mode in
        ["transaction", "transaction\nserver_round_robin = 1", "transaction\ndefault_pool_size = 1", "statement"]
    {
        let bouncer = Bouncer::before(&database, &format!("pool_mode = {mode}")).await;
        let serve = tabyard(&["serve"]).env("TABYARD_LISTEN", "127.0.0.1:0").env("DATABASE_URL", &bouncer.url);
        let output =
            serve.env("TABYARD_JWT_SECRET", JWT_SECRET).env("TABYARD_ENCRYPTION_KEY", ENCRYPTION_KEY).output().await;
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && message.contains("session mode"), "{mode}: {message}");
    }
}

#[tokio::test]
async fn four_busy_nodes_share_the_default_pool_of_pgbouncer() {
    let database = Database::create().await;
    let (bouncer, mut nodes) = (Bouncer::before(&database, "").await, Vec::new());
    for _ in 0..4 {
        nodes.push(service_at(&bouncer.url).start().await);
        let calls =
            nodes.iter().flat_map(|node| (0..24).map(async |_| node.fresh_client().get("/v1/usage").await.ok()));
        join_all(calls).await;
    }
}

#[tokio::test]
async fn a_migration_behind_a_backup_holds_up_nobody_says_so_and_ends_on_a_signal() {
    let database = Database::create().await;
    let dump = std::fs::read_to_string(project_path("tests/releases/2/database.sql")).unwrap();
    sqlx::raw_sql(sqlx::AssertSqlSafe(dump)).execute(&mut database.connect_as_owner().await).await.unwrap();
    let mut backup = database.connect_as_owner().await;
    sqlx::raw_sql("begin; lock table sessions, steps in access share mode").execute(&mut backup).await.unwrap();

    let mut node = service_at(&database.url()).spawn().await;
    until("the wait to be logged", async || node.logs().contains("wait for a lock")).await;
    // As a node of the earlier release does. Behind a migration that kept waiting, this would time out.
    for _ in 0..40 {
        database.sql("set lock_timeout = '20s'; update sessions set last_used_at = now(); select from steps").await;
    }
    assert!(node.stop().await.success());
    tokio::join!(node.start_again(), async { backup.close().await.unwrap() });
    node.client("acme").get("/v1/sessions").await.ok();
}

#[tokio::test]
async fn a_migration_sees_every_tenants_rows() {
    let database = Database::create().await;
    let watch = "create table seen (maintenance text); grant all on seen to public;
        create function note() returns event_trigger language plpgsql
            as $$ begin insert into seen values (current_setting('tabyard.maintenance', true)); end $$;
        create event trigger noting on ddl_command_end execute function note()";
    database.sql(watch).await;
    let _service = service_at(&database.url()).start().await;
    assert_eq!(database.sql("select distinct maintenance from seen").await, [["on"]]);
}

#[tokio::test]
async fn the_role_the_backup_and_the_restore_need_no_superuser() {
    let server = Postgres::create().await;
    let managed = server.database().await;
    managed.sql(&format!("alter role {} createrole createdb", managed.name)).await;
    let creating = Script::new(postgres_program("psql"))
        .arg(managed.url())
        .arg("--file")
        .arg(project_path("deploy/create-role.sql"));
    creating.env("TABYARD_DB_PASSWORD", "it's long").run().await;
    let own = Database { name: "tabyard".into(), ..managed };
    let mut service = service_at(&own.url()).start().await;
    assert!(!service.logs().contains("BYPASSRLS"));
    let client = service.fresh_client();
    let file = client.send_file("note.txt", "kept").await.ok();
    service.stop().await;

    let (empty, folder) = (server.database().await, tempfile::tempdir().unwrap());
    let manual = std::fs::read_to_string(project_path("docs/postgres.md")).unwrap();
    let recipe = manual.split("```sh\n").find(|block| block.contains("pg_dump ")).unwrap().split("```").next().unwrap();
    let shell = Script::new("bash").arg("-ec").arg(format!("cd \"$FOLDER\"; PATH=$PROGRAMS:$PATH\n{recipe}"));
    let shell = shell.env("FOLDER", folder.path()).env("PROGRAMS", postgres_program(""));
    shell.env("DATABASE_URL", own.url()).env("EMPTY_DATABASE_URL", empty.url()).run().await;
    let restored = service_at(&empty.url()).start().await;
    assert_eq!(client.at(&restored.url).get(file.str("file_path")).await.ok().text(), "kept");
    let mut outsider = PgConnection::connect(&empty.url()).await.unwrap();
    assert_eq!(sqlx::query_scalar::<_, i64>("select count(*) from files").fetch_one(&mut outsider).await.unwrap(), 0);
}
