//! Pictures, decoded by a pool of lookers. They are a program of their own, which is fetched only when photos arrive.

use std::{cell::RefCell, rc::Rc};

use futures::future::try_join_all;
use hashbrown::HashMap;
use serde::{Deserialize, Serialize};
use web_sys::File;

use super::{
    Link, Program,
    desk::Call,
    fetch::fetch,
    message::file,
    pool::{Pool, read_whole},
    questions::Question,
};
use crate::{
    classify::visual::{Lens, Look, Looker, Pin, Undecodable},
    import::Picture,
    pipeline::{Eyes, Failure},
};

#[derive(Default)]
pub struct Gallery {
    /// By handle.
    pub files: RefCell<HashMap<u32, File>>,
    /// The lens that the lookers have, and the encoder's weights if it needs them.
    opened: RefCell<Option<(Lens, Vec<File>)>>,
    lookers: RefCell<Vec<Rc<Link>>>,
}

impl Gallery {
    pub fn file(&self, picture: &Picture) -> File {
        self.files.borrow()[&picture.handle].clone()
    }

    /// Ends the lookers, which frees their memory.
    pub fn close(&self) {
        self.lookers.take();
        self.opened.take();
    }

    async fn start_looker((lens, weights): (Lens, Vec<File>)) -> Result<Rc<Link>, Failure> {
        let looker = Link::start(Program::Looker);
        looker.ask(OpenLens(lens), 0, &weights, |_, _| {}).await?;
        Ok(looker)
    }
}

impl Eyes for Gallery {
    async fn open(&self, lens: &Lens) -> Result<(), String> {
        if self.opened.borrow().as_ref().is_some_and(|(opened, _)| opened == lens) {
            return Ok(());
        }
        self.close();
        let mut weights = Vec::new();
        if lens.needs_encoder() {
            let bytes = fetch(&format!("./encoder/{}", Pin::FILE))
                .await
                .and_then(|bytes| Pin::current().check(&bytes).map(|()| bytes));
            let bytes = bytes.map_err(|cause| format!("this site has no image encoder ({cause})"))?;
            weights.push(file(&bytes, Pin::FILE).map_err(|failure| failure.to_string())?);
        }
        let opened = (lens.clone(), weights);
        let lookers = try_join_all((0..Pool::size()).map(|_| Self::start_looker(opened.clone()))).await;
        self.lookers.replace(lookers.map_err(|failure| failure.to_string())?);
        self.opened.replace(Some(opened));
        Ok(())
    }

    async fn look(&self, picture: &Picture) -> Result<Look, Undecodable> {
        Undecodable::check_size(picture.size)?;
        let files = [self.file(picture)];
        self.lookers.borrow_mut().retain(|looker| !looker.is_dead());
        let least_busy = self.lookers.borrow().iter().min_by_key(|looker| looker.questions_open()).cloned();
        if let Some(looker) = least_busy
            && let Ok(reply) = looker.ask(LookAt, 0, &files, |_, _| {}).await
        {
            return reply.answer;
        }
        // Some picture ended that looker. Alone with a new one, this shows whether it was the cause.
        let opened = self.opened.borrow().clone().ok_or_else(|| Undecodable::because("the lookers were closed"))?;
        let looker = Self::start_looker(opened).await.map_err(Undecodable::because)?;
        let reply = looker.ask(LookAt, 0, &files, |_, _| {}).await.map_err(Undecodable::because)?;
        let mut lookers = self.lookers.borrow_mut();
        lookers.push(looker);
        lookers.truncate(Pool::size());
        reply.answer
    }

    fn at_once(&self) -> usize {
        3 * Pool::size()
    }
}

thread_local! {
    static LOOKER: RefCell<Option<Looker>> = const { RefCell::new(None) };
}

/// The encoder's weights come with it, if the lens needs them.
#[derive(Serialize, Deserialize)]
pub struct OpenLens(Lens);

impl Question for OpenLens {
    type Answer = ();

    async fn answer(self, call: &Call) -> Result<(), Failure> {
        let weights = match call.files.first() {
            Some(weights) => read_whole(weights).await?,
            None => Vec::new(),
        };
        LOOKER.set(Some(Looker::new(self.0, &weights).map_err(Failure::Other)?));
        Ok(())
    }
}

/// The picture comes with it.
#[derive(Serialize, Deserialize)]
pub struct LookAt;

impl Question for LookAt {
    type Answer = Result<Look, Undecodable>;

    async fn answer(self, call: &Call) -> Result<Self::Answer, Failure> {
        let bytes = read_whole(&call.files[0]).await.map_err(|error| Undecodable::because(error.cause));
        Ok(LOOKER.with_borrow(|looker| looker.as_ref().expect("a lens comes before any picture").look(&bytes?)))
    }
}
