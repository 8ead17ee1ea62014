//! Pictures on disk, decoded by a pool of threads.

use std::{cell::RefCell, path::PathBuf, sync::Arc};

use futures::channel::oneshot;

use super::{
    encoder,
    spool::{NOT_SPOOLED, spool},
    terminal::Terminal,
};
use crate::{
    classify::visual::{Lens, Look, Looker, Undecodable},
    import::Picture,
    pipeline::Eyes,
};

#[derive(clap::Args)]
pub struct EncoderFolder {
    /// A folder with the image encoder's model.safetensors. Without one it is downloaded, once, when photos need it
    #[arg(long = "encoder", value_name = "DIR", env = "EVENTSHED_ENCODER")]
    pub folder: Option<PathBuf>,
}

pub struct DiskEyes<'a> {
    encoder: &'a EncoderFolder,
    terminal: &'a Terminal,
    looker: RefCell<Option<Arc<Looker>>>,
}

impl<'a> DiskEyes<'a> {
    pub fn new(encoder: &'a EncoderFolder, terminal: &'a Terminal) -> Self {
        Self { encoder, terminal, looker: RefCell::default() }
    }
}

pub fn read(picture: &Picture) -> Result<Vec<u8>, Undecodable> {
    Undecodable::check_size(picture.size)?;
    match picture.handle {
        NOT_SPOOLED => std::fs::read(super::disk::real_path(&picture.path)),
        _ if !picture.is_at_hand() => Err(std::io::ErrorKind::NotFound.into()),
        handle => spool().read(handle, 0..picture.size),
    }
    .map_err(Undecodable::because)
}

impl Eyes for DiskEyes<'_> {
    async fn open(&self, lens: &Lens) -> Result<(), String> {
        let weights = lens
            .needs_encoder()
            .then(|| encoder::weights(self.encoder.folder.as_deref(), self.terminal))
            .transpose()?;
        self.looker.replace(Some(Arc::new(Looker::new(lens.clone(), &weights.unwrap_or_default())?)));
        Ok(())
    }

    async fn look(&self, picture: &Picture) -> Result<Look, Undecodable> {
        let looker = self.looker.borrow().clone().expect("eyes are opened before they look");
        let (picture, (done, look)) = (picture.clone(), oneshot::channel());
        rayon::spawn(move || _ = done.send(read(&picture).and_then(|bytes| looker.look(&bytes))));
        look.await.map_err(Undecodable::because)?
    }

    fn at_once(&self) -> usize {
        3 * rayon::current_num_threads()
    }
}
