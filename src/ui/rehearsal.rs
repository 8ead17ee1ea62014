//! While the user looks for files, the page goes through the sample unseen. So the browser has compiled the code, and
//! the worker has the model and the towns at hand, by the time that the files come.

use std::{rc::Rc, sync::Arc};

use futures::future::abortable;
use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen::JsCast;

use super::{
    browser,
    dropped::Dropped,
    store::{FIRST_ROWS, Store},
    work::sample_file,
    workspace::Panes,
};
use crate::{
    classify::Kind,
    pipeline::Failure,
    plot::Dots,
    view::{Overview, Rows},
    worker::{
        Link,
        questions::{Change, GetDots, GetRows, Load, StartParsers},
    },
};

/// A browser optimises code only once it has run for a while.
const READINGS: usize = 3;

async fn rehearse(link: Rc<Link>) -> Result<(), Failure> {
    let Dropped { file, origin } = Dropped::named(sample_file("photos").await?);
    let load = || {
        link.ask(Load { origins: vec![origin.clone()], ..Load::default() }, 0, std::slice::from_ref(&file), |_, _| {})
    };
    let loaded = load().await?.revision;
    let dots = link.ask(GetDots(Default::default()), loaded, &[], |_, _| {}).await?.answer;
    let typed = link.ask(Change::FindTypes(Some(Kind::Default)), loaded, &[], |_, _| {}).await?;
    let rows = link.ask(GetRows(Default::default(), FIRST_ROWS), typed.revision, &[], |_, _| {}).await?.answer;
    build_unseen(link.clone(), typed.answer, dots, rows).await;
    for _ in 1..READINGS {
        load().await?;
    }
    link.ask(StartParsers, 0, &[], |_, _| {}).await.map(drop)
}

/// With a store of their own, in an element that is not in the document.
async fn build_unseen(link: Rc<Link>, overview: Overview, dots: Dots, rows: Rows) {
    let Ok(nowhere) = document().create_element("div") else { return };
    // It belongs to no component, so that whatever the panes have set going can still read it when they are gone.
    let stand_in = Store::new(link);
    stand_in.overview.set(overview);
    stand_in.dots.set(Arc::new(dots));
    stand_in.rows.set(rows);
    let _panes = leptos::mount::mount_to(nowhere.unchecked_into(), move || {
        provide_context(stand_in);
        Panes().into_any()
    });
    browser::next_frame().await;
}

impl Store {
    /// Any job ends it. Whatever fails here will fail again in earnest, and be told then.
    pub fn rehearse(self) {
        if self.job.read_value().is_none() {
            let (rehearsal, handle) = abortable(rehearse(self.link.get_value()));
            self.job.set_value(Some(handle));
            spawn_local(async { _ = rehearsal.await });
        }
    }
}
