//! The words of a Postgres URL for TLS, against a real server.

use rcgen::{BasicConstraints, CertificateParams, IsCa, KeyPair};

use crate::support::*;

async fn serve_with(server: &Postgres, database: &Database, certificate: &str, key: &KeyPair) {
    for (file, pem) in [("server.crt", certificate), ("server.key", &key.serialize_pem())] {
        let lines = format!("select regexp_split_to_table('{}', '\n')", pem.trim());
        database.sql(&format!("copy ({lines}) to program 'umask 077; cat > {file}'")).await;
    }
    database.sql("alter system set ssl = on").await;
    server.stop("fast").await;
    server.start().await;
}

/// Whether a node starts, and then talks to Postgres over TLS alone.
async fn connects(database: &Database, host: &str, options: &str) -> bool {
    let url = database.url().replace("127.0.0.1", host).replace("sslmode=disable", options);
    let node = Service::builder().env("DATABASE_URL", url).env("TABYARD_WARM_CONTEXTS", "0").spawn().await;
    until("a start or a refusal", async || node.output().contains("listening") || node.logs().contains("tabyard: "))
        .await;
    let plain = "select count(*) from pg_stat_ssl join pg_stat_activity using (pid) where application_name = 'tabyard' and not ssl";
    assert_eq!(database.value(plain).await, "0");
    assert!(!node.logs().contains("tabyard: ") || node.logs().contains("certificate"), "{}", node.logs());
    node.output().contains("listening")
}

#[tokio::test]
async fn sslrootcert_names_all_that_is_trusted() {
    let (server, folder) = (Postgres::create().await, tempfile::tempdir().unwrap());
    let (database, key, own) = (server.database().await, KeyPair::generate().unwrap(), authority());
    let trusting = |name: &str, pem: &str| {
        std::fs::write(folder.path().join(name), pem).unwrap();
        format!("sslrootcert={}", folder.path().join(name).display())
    };
    let (right, wrong) = (trusting("right", &own.pem()), trusting("wrong", &authority().pem()));
    let signed = CertificateParams::new(["localhost".to_owned()]).unwrap().signed_by(&key, &own).unwrap();
    serve_with(&server, &database, &signed.pem(), &key).await;
    for (host, options, expected) in [
        ("localhost", format!("sslmode=verify-full&{right}"), true),
        ("127.0.0.1", format!("sslmode=verify-full&{right}"), false),
        ("127.0.0.1", format!("sslmode=verify-ca&{right}"), true),
        ("localhost", format!("sslmode=require&{wrong}"), false),
        ("localhost", "sslmode=require".into(), true),
        ("localhost", "sslrootcert=system".into(), false),
    ] {
        assert_eq!(connects(&database, host, &options).await, expected, "{host} {options}");
    }

    // As the command in Postgres's manual makes it: an authority, with only a common name.
    let mut manuals = CertificateParams::default();
    manuals.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    let self_signed = manuals.self_signed(&key).unwrap().pem();
    serve_with(&server, &database, &self_signed, &key).await;
    assert!(
        connects(&database, "localhost", &format!("sslmode=verify-full&{}", trusting("itself", &self_signed))).await
    );
    assert!(!connects(&database, "localhost", &format!("sslmode=verify-ca&{right}")).await);
}
