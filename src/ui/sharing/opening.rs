//! What the page does with the fragment of its address.

use futures::future::try_join_all;
use leptos::{ev, prelude::*, task::spawn_local};
use wasm_bindgen::JsValue;
use web_sys::{File, ReferrerPolicy, RequestCredentials, RequestMode, Url};

use crate::{
    import::{counted, paths},
    pipeline::Failure,
    progress::Stage,
    share::{Dataset, Shown},
    ui::{
        browser,
        dropped::Dropped,
        store::{Model, Store, Tab},
    },
    worker::questions::{Opening, ReadLink},
};

/// A result link whose files have not been dropped yet.
#[derive(Clone, PartialEq)]
pub struct Opened {
    pub fragment: String,
    pub shown: Shown,
}

pub fn follow_address(store: Store) {
    let open = move || {
        let fragment = window().location().hash().unwrap_or_default().trim_start_matches('#').to_owned();
        if !fragment.is_empty() {
            store.open_link(fragment);
        }
    };
    open();
    window_event_listener(ev::hashchange, move |_| open());
}

/// So that a reload goes on with the work instead of opening the link again.
fn clear_fragment() {
    let state = window().history().and_then(|history| history.state()).unwrap_or(JsValue::NULL);
    _ = window()
        .history()
        .and_then(|history| history.replace_state_with_url(&state, "", Some(&browser::page_address())));
}

fn resolved(address: &str) -> Result<Url, Failure> {
    let url =
        Url::new_with_base(address, &browser::page_address()).ok().filter(|url| browser::host(&url.href()).is_some());
    url.ok_or_else(|| Failure::Other(format!("The link names “{address}”, which is not a web address.")))
}

fn is_ours(url: &Url) -> bool {
    window().location().origin().is_ok_and(|origin| origin == url.origin())
}

async fn fetch(url: Url) -> Result<Dropped, Failure> {
    let failed = |cause: &str| Failure::Other(format!("{} could not be fetched: {cause}", url.href()));
    // Our own host may not pass the request on to one that the user was not asked about.
    let request = gloo::net::http::Request::get(&url.href()).mode(if is_ours(&url) {
        RequestMode::SameOrigin
    } else {
        RequestMode::Cors
    });
    let response = request.credentials(RequestCredentials::Omit).referrer_policy(ReferrerPolicy::NoReferrer).send().await.map_err(|_| {
        failed("its host cannot be reached, or does not let other sites read the file (CORS: it must send Access-Control-Allow-Origin). You can download the file and drop it here.")
    })?;
    if !response.ok() {
        return Err(failed(format!("the server answered {} {}", response.status(), response.status_text()).trim_end()));
    }
    let body = async { wasm_bindgen_futures::JsFuture::from(web_sys::Response::from(response).blob()?).await };
    let name = percent_encoding::percent_decode_str(paths::file_name(&url.pathname())).decode_utf8_lossy().into_owned();
    let file = body.await.and_then(|blob| File::new_with_blob_sequence(&js_sys::Array::of1(&blob), &name));
    file.map(Dropped::named).map_err(|_| failed("the transfer broke off"))
}

impl Store {
    fn open_link(self, fragment: String) {
        spawn_local(async move {
            self.failure.set(None);
            self.dialog.set(None);
            self.opened.set(None);
            let reply = self.link.get_value().ask(ReadLink(fragment.clone()), 0, &[], |_, _| {}).await;
            match reply.map(|reply| reply.answer) {
                Ok(Opening::Result(shown)) => self.opened.set(Some(Opened { fragment, shown: *shown })),
                Ok(Opening::Dataset(dataset)) => {
                    match dataset.files.iter().map(|file| resolved(file)).collect::<Result<Vec<_>, _>>() {
                        // Work that is open is not replaced unasked either.
                        Ok(urls) if urls.iter().all(is_ours) && untrack(|| !self.is_loaded() && !self.is_busy()) => {
                            self.load_dataset(dataset)
                        }
                        Ok(_) => self.asked_dataset.set(Some(dataset)),
                        Err(failure) => self.fail(failure),
                    }
                }
                Err(failure) => self.fail(failure),
            }
        });
    }

    fn load_dataset(self, dataset: Dataset) {
        self.asked_dataset.set(None);
        self.start(Stage::Reading, async move {
            let files = try_join_all(dataset.files.iter().map(|file| async { fetch(resolved(file)?).await })).await?;
            self.settings.set(dataset.settings);
            // So that a question about them can be answered.
            self.incoming.set(files.clone());
            self.hints.set_value(Default::default());
            self.load(files, false, Default::default(), false).await?;
            self.hosted_files.set(dataset.files.join("\n"));
            clear_fragment();
            self.find_types_with(Some(Model::Shipped(dataset.model))).await
        });
    }

    /// After files were dropped on a result link. The sender's tab is None if they are other files.
    pub fn leave_link(self, opened: Opened, tab: Option<u8>) {
        self.opened.set(None);
        clear_fragment();
        let Some(tab) = tab else {
            self.unmatched_link.set_value(Some(opened));
            return self.remark.set(Some(
                "These are different files from those that the link was made from, so this is not the sender’s view."
                    .into(),
            ));
        };
        self.unmatched_link.set_value(None);
        self.tab.set(Tab::ALL.get(usize::from(tab)).copied().unwrap_or(Tab::Timeline));
        let outcome = match opened.shown.unrestored.join("; their ").as_str() {
            "" => "The full view is restored".to_owned(),
            parts => format!("The view is restored, but without the sender’s {parts}"),
        };
        self.remark.set(Some(format!("These are the same files as the sender’s. {outcome}.")));
    }
}

#[component]
pub fn DatasetQuestion(dataset: Dataset) -> impl IntoView {
    let store = Store::current();
    let hosts: std::collections::BTreeSet<String> =
        dataset.files.iter().filter_map(|file| Some(resolved(file).ok()?.host())).collect();
    let (hosts, files) = (Vec::from_iter(hosts).join(", "), counted(dataset.files.len(), "file"));
    let decline = move |_| {
        store.asked_dataset.set(None);
        clear_fragment();
    };
    view! {
        <div class="notice" role="group" aria-label="Question">
            <p>"This link names "{files}" on "<b>{hosts}</b>". Fetch them?"<small>"That host will see your address. Nothing is sent to it."</small></p>
            <button class="primary" on:click=move |_| store.load_dataset(dataset.clone())>"Fetch"</button>
            <button on:click=decline>"Not now"</button>
        </div>
    }
}
