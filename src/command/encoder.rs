//! The image encoder's weights: from a named folder, or from the model hub by way of the user's cache.

use std::{fs, path::Path, sync::Arc, time::Duration};

use ureq::tls::{RootCerts, TlsConfig};

use super::terminal::Terminal;
use crate::classify::visual::Pin;

const HUB: &str = "https://huggingface.co";
const LARGEST_DOWNLOAD: u64 = 64 << 20;

pub fn weights(folder: Option<&Path>, terminal: &Terminal) -> Result<Vec<u8>, String> {
    let pin = Pin::current();
    let read = |path: &Path| {
        let weights =
            fs::read(path).map_err(|error| error.to_string()).and_then(|bytes| pin.check(&bytes).map(|()| bytes));
        weights.map_err(|cause| format!("{}: {cause}", path.display()))
    };
    if let Some(folder) = folder {
        return read(&folder.join(Pin::FILE));
    }
    let cache = dirs::cache_dir().map(|cache| cache.join("eventshed").join(pin.revision));
    if let Some(weights) = cache.as_ref().and_then(|cache| read(&cache.join(Pin::FILE)).ok()) {
        return Ok(weights);
    }
    let hub = std::env::var("HF_ENDPOINT").unwrap_or_else(|_| HUB.to_owned());
    let url = format!("{hub}/{}/resolve/{}/{}", pin.repository, pin.revision, Pin::FILE);
    terminal.note(&format!("Downloading the image encoder, once, from {url}"));
    let weights = download(&url).map_err(|error| {
        format!("the image encoder could not be downloaded ({error}); name a folder with --encoder")
    })?;
    pin.check(&weights)?;
    // Without a cache it is only downloaded again.
    cache
        .into_iter()
        .for_each(|cache| _ = fs::create_dir_all(&cache).and_then(|()| fs::write(cache.join(Pin::FILE), &weights)));
    Ok(weights)
}

fn download(url: &str) -> Result<Vec<u8>, ureq::Error> {
    #[expect(deprecated, reason = "ring builds in seconds, and the public file that it fetches is checked by its hash")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).unversioned_rustls_crypto_provider(provider);
    let config = ureq::Agent::config_builder().tls_config(tls.build()).timeout_connect(Some(Duration::from_secs(15)));
    let agent = config.timeout_global(Some(Duration::from_secs(600))).build().new_agent();
    agent.get(url).call()?.body_mut().with_config().limit(LARGEST_DOWNLOAD).read_to_vec()
}
