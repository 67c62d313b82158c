//! Judges a server's certificate by a given list alone.

use tokio_rustls::rustls::{
    CertificateError, DigitallySignedStruct, Error, RootCertStore, SignatureScheme,
    client::{
        danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
        verify_server_cert_signed_by_trust_anchor, verify_server_name,
    },
    crypto::{CryptoProvider, WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature},
    pki_types::{CertificateDer, ServerName, UnixTime},
    server::ParsedCertificate,
};

#[derive(Debug)]
pub struct OwnRoots {
    listed: Vec<CertificateDer<'static>>,
    authorities: RootCertStore,
    checks_name: bool,
    algorithms: WebPkiSupportedAlgorithms,
}

impl OwnRoots {
    pub fn new(
        listed: Vec<CertificateDer<'static>>,
        checks_name: bool,
        provider: &CryptoProvider,
    ) -> Result<Self, Error> {
        let mut authorities = RootCertStore::empty();
        listed.iter().try_for_each(|certificate| authorities.add(certificate.clone()))?;
        Ok(Self { listed, authorities, checks_name, algorithms: provider.signature_verification_algorithms })
    }
}

impl ServerCertVerifier for OwnRoots {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        _: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        // A self-signed one is mostly marked as an authority, which no chain may end in.
        let (parsed, is_listed) = (ParsedCertificate::try_from(certificate)?, self.listed.contains(certificate));
        if !is_listed {
            verify_server_cert_signed_by_trust_anchor(
                &parsed,
                &self.authorities,
                intermediates,
                now,
                self.algorithms.all,
            )?;
        }
        match verify_server_name(&parsed, name) {
            // Those that Postgres's manual makes have only a common name, which the library does not read.
            Err(Error::InvalidCertificate(CertificateError::NotValidForNameContext { presented, .. }))
                if is_listed && presented.is_empty() => {}
            Err(wrong_name) if self.checks_name => return Err(wrong_name),
            _ => {}
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
