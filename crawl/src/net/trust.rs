//! Whose certificates does HTTPS accept?

use std::sync::Arc;

use ureq::tls::{Certificate, RootCerts, TlsConfig};

pub(super) struct Trust {
    pub config: TlsConfig,
    /// What to tell someone whose site's authority is not among the trusted.
    pub remedy: String,
}

impl Trust {
    /// Mozilla's roots, which a bare container lacks, and the system's. As in OpenSSL,
    /// `SSL_CERT_FILE` and `SSL_CERT_DIR` say where the system's are.
    pub fn load() -> Self {
        let system = rustls_native_certs::load_native_certs();
        let roots = (webpki_root_certs::TLS_SERVER_ROOT_CERTS.iter())
            .chain(&system.certs)
            .map(|root| Certificate::from_der(root).to_owned());
        // Deprecated for lacking post-quantum key exchange, which fetching public pages can spare.
        #[allow(deprecated)]
        let crypto = Arc::new(rustls::crypto::ring::default_provider());
        Self {
            config: TlsConfig::builder()
                .unversioned_rustls_crypto_provider(crypto)
                .root_certs(RootCerts::from(roots))
                .build(),
            remedy: match system.errors.first() {
                Some(error) => format!("the trusted certificates were not all read: {error}"),
                None => "to trust its authority, name a PEM file in SSL_CERT_FILE".to_owned(),
            },
        }
    }
}
