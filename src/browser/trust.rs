//! Extra certificate authorities for Chromium, which on Linux reads them from an NSS database in its home folder.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use bytes::Bytes;
use tokio::fs;
use tokio::io::AsyncReadExt;
use tokio::process::Command;

const BEGIN: &str = "-----BEGIN CERTIFICATE-----";
const END: &str = "-----END CERTIFICATE-----";
const MAX_PEM_BYTES: u64 = 1024 * 1024;
const CERTUTIL_DEADLINE: Duration = Duration::from_secs(30);
/// `pkcs11.txt` is left out: it records the folder that the database was built in, and NSS writes a new one.
const DATABASE_FILES: [&str; 2] = ["cert9.db", "key4.db"];

#[derive(Debug, thiserror::Error)]
enum TrustError {
    #[error("only works on Linux; on macOS, trust the certificates in the Keychain instead")]
    NotLinux,
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("the file is larger than {MAX_PEM_BYTES} bytes")]
    TooLarge,
    #[error("expected a PEM file of whole certificates, each from `{BEGIN}` to `{END}`")]
    NotPem,
    #[error("needs `certutil`; install libnss3-tools (Debian, Ubuntu) or nss-tools (Fedora, RHEL)")]
    NoCertutil,
    #[error("`certutil` could not {step}: {complaint}")]
    Certutil { step: String, complaint: String },
}

/// A ready-made NSS database, held in memory.
#[derive(Clone)]
pub struct ExtraCerts {
    files: Vec<(&'static str, Bytes)>,
}

impl ExtraCerts {
    /// Trusts every certificate in `pem_file` to vouch for web servers.
    pub async fn load(pem_file: &Path) -> Result<Self, String> {
        Self::build(pem_file).await.map_err(|error| format!("TABYARD_EXTRA_CA_CERTS ({}): {error}", pem_file.display()))
    }

    /// Writes the database where a Chromium started with `HOME=home` looks for it.
    pub async fn install(&self, home: &Path) -> io::Result<()> {
        let folder = home.join(".pki/nssdb");
        fs::DirBuilder::new().recursive(true).mode(0o700).create(&folder).await?;
        for (name, content) in &self.files {
            fs::write(folder.join(name), content).await?;
        }
        Ok(())
    }

    async fn build(pem_file: &Path) -> Result<Self, TrustError> {
        if !cfg!(target_os = "linux") {
            return Err(TrustError::NotLinux);
        }
        let mut pem = Vec::new();
        fs::File::open(pem_file).await?.take(MAX_PEM_BYTES + 1).read_to_end(&mut pem).await?;
        if pem.len() as u64 > MAX_PEM_BYTES {
            return Err(TrustError::TooLarge);
        }
        let certificates = split_certificates(&String::from_utf8_lossy(&pem)).ok_or(TrustError::NotPem)?;

        let workshop = tempfile::tempdir()?;
        let folder = workshop.path();
        certutil(folder, &["-N", "--empty-password"], "create a database").await?;
        for (number, certificate) in (1..).zip(certificates) {
            fs::write(folder.join("next.pem"), certificate).await?;
            let add = ["-A", "-a", "-i", "next.pem", "-t", "C,,", "-n", &format!("extra-{number}")];
            certutil(folder, &add, &format!("add certificate {number}")).await?;
        }
        let mut files = Vec::new();
        for name in DATABASE_FILES {
            files.push((name, fs::read(folder.join(name)).await?.into()));
        }
        Ok(Self { files })
    }
}

/// `certutil` takes only the first certificate of a file. `None` if there is none, or one is cut short.
fn split_certificates(pem: &str) -> Option<Vec<String>> {
    let blocks = pem.split(BEGIN).skip(1).map(|rest| Some(format!("{BEGIN}{}{END}\n", rest.split_once(END)?.0)));
    blocks.collect::<Option<Vec<_>>>().filter(|certificates| !certificates.is_empty())
}

async fn certutil(folder: &Path, arguments: &[&str], step: &str) -> Result<(), TrustError> {
    let mut command = Command::new("certutil");
    command.args(arguments).args(["-d", "sql:."]).current_dir(folder).stdin(Stdio::null()).kill_on_drop(true);
    command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
    let complaint = match tokio::time::timeout(CERTUTIL_DEADLINE, command.output()).await {
        Ok(Ok(output)) if output.status.success() => return Ok(()),
        Ok(Ok(output)) => String::from_utf8_lossy(&output.stderr).trim().to_owned(),
        Ok(Err(error)) if error.kind() == ErrorKind::NotFound => return Err(TrustError::NoCertutil),
        Ok(Err(error)) => error.to_string(),
        Err(_) => "it did not finish in time".to_owned(),
    };
    Err(TrustError::Certutil { step: step.to_owned(), complaint })
}

#[cfg(test)]
#[cfg(target_os = "linux")]
mod tests {
    use super::*;

    fn authority(name: &str) -> String {
        let mut params = rcgen::CertificateParams::default();
        params.distinguished_name.push(rcgen::DnType::CommonName, name);
        params.is_ca = rcgen::IsCa::Ca(rcgen::BasicConstraints::Unconstrained);
        params.self_signed(&rcgen::KeyPair::generate().unwrap()).unwrap().pem()
    }

    async fn load(pem: &str) -> Result<ExtraCerts, String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(file.path(), pem).await.unwrap();
        ExtraCerts::load(file.path()).await
    }

    #[tokio::test]
    async fn every_certificate_of_a_bundle_is_trusted() {
        let home = tempfile::tempdir().unwrap();
        let bundle = format!("# first\n{}# second\n{}", authority("first"), authority("second"));
        load(&bundle).await.unwrap().install(home.path()).await.unwrap();
        let mut list = Command::new("certutil");
        let listing = list.args(["-L", "-d", "sql:.pki/nssdb"]).current_dir(home.path()).output().await.unwrap();
        assert_eq!(String::from_utf8_lossy(&listing.stdout).matches("C,,").count(), 2);
    }

    #[tokio::test]
    async fn a_bad_file_names_the_setting_and_the_fault() {
        let good = authority("good");
        let cases = [
            (String::new(), "expected a PEM file"),
            (format!("{good}{BEGIN}\nAAAA"), "expected a PEM file"),
            (format!("{good}{BEGIN}\nAAAA\n{END}"), "certificate 2"),
        ];
        for (pem, words) in cases {
            let message = load(&pem).await.err().unwrap();
            assert!(message.starts_with("TABYARD_EXTRA_CA_CERTS") && message.contains(words), "{message}");
        }
    }
}
