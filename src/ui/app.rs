use leptos::prelude::*;

use super::{
    browser,
    dialogs::Dialogs,
    door,
    file_input::DropVeil,
    landing::Landing,
    notices::Notices,
    sharing::{SharedPage, follow_address},
    store::Store,
    workspace::Workspace,
};
use crate::worker::{Link, Program};

#[component]
pub fn App() -> impl IntoView {
    let store = Store::new(Link::start(Program::Worker));
    provide_context(store);
    store.keeper.follow(store);
    door::on_arrival(move |files| store.add_files(files), move || store.try_sample());
    follow_address(store);
    browser::keep_for_offline_use();
    let (opened, is_loaded) = (Memo::new(move |_| store.opened.get()), Memo::new(move |_| store.is_loaded()));
    let page = move || match opened.get() {
        Some(opened) => view! { <SharedPage shown=opened.shown /> }.into_any(),
        None if is_loaded.get() => Workspace().into_any(),
        None => Landing().into_any(),
    };
    view! { <DropVeil />{page}<Notices /><Dialogs /> }
}
