//! From what a browser hands over to files with their paths.

use futures::{
    FutureExt,
    future::{LocalBoxFuture, join_all},
};
use js_sys::{Array, Function, Promise};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{DataTransfer, File, FileList, FileSystemDirectoryEntry, FileSystemEntry, FileSystemFileEntry};

use crate::{import::paths, worker::Origin};

#[derive(Clone)]
pub struct Dropped {
    pub file: File,
    pub origin: Origin,
}

impl Dropped {
    pub fn named(file: File) -> Self {
        Self { origin: Origin { path: file.name(), is_from_a_folder: false }, file }
    }

    fn found(file: File, path: &str) -> Option<Self> {
        let path = path.trim_start_matches('/');
        let is_hidden = path.split('/').skip(1).any(paths::is_hidden);
        (!is_hidden).then(|| Self { file, origin: Origin { path: path.to_owned(), is_from_a_folder: true } })
    }
}

fn listed(files: Option<FileList>) -> Vec<File> {
    files.map_or_else(Vec::new, |files| (0..files.length()).filter_map(|index| files.get(index)).collect())
}

/// As the command walks a folder.
fn in_order(mut found: Vec<Dropped>) -> Vec<Dropped> {
    found.sort_by(|a, b| a.origin.path.split('/').cmp(b.origin.path.split('/')));
    found
}

pub fn chosen_files(files: Option<FileList>) -> Vec<Dropped> {
    listed(files).into_iter().map(Dropped::named).collect()
}

pub fn chosen_folder(files: Option<FileList>) -> Vec<Dropped> {
    let path = |file: &File| js_sys::Reflect::get(file, &"webkitRelativePath".into()).ok()?.as_string();
    in_order(listed(files).into_iter().filter_map(|file| Dropped::found(file.clone(), &path(&file)?)).collect())
}

/// The browser empties `data` after the event, so all is taken from it before the future first runs.
pub fn dragged(data: &DataTransfer) -> impl Future<Output = Vec<Dropped>> + use<> {
    let items = data.items();
    let take = |item: web_sys::DataTransferItem| {
        let file = item.get_as_file().ok()??;
        // Asking for an entry is slow, and a folder has no type.
        let entry = file.type_().is_empty().then(|| item.webkit_get_as_entry().ok()?).flatten();
        Some((file, entry.filter(FileSystemEntry::is_directory)))
    };
    let taken: Vec<_> = (0..items.length()).filter_map(|index| take(items.get(index)?)).collect();
    async move {
        let mut all = Vec::new();
        for (file, folder) in taken {
            match folder {
                Some(folder) => all.extend(in_order(files_under(folder).await)),
                None => all.push(Dropped::named(file)),
            }
        }
        all
    }
}

async fn called_back(start: impl Fn(&Function, &Function)) -> Option<JsValue> {
    JsFuture::from(Promise::new(&mut |done, failed| start(&done, &failed))).await.ok()
}

fn files_under(entry: FileSystemEntry) -> LocalBoxFuture<'static, Vec<Dropped>> {
    // An empty file stands for what cannot be opened, so that the import report lists it.
    let unreadable = |path: &str| Dropped::found(File::new_with_str_sequence(&Array::new(), "").ok()?, path);
    let walk = async move {
        let path = entry.full_path();
        if entry.is_file() {
            let file = called_back(|done, failed| {
                entry.unchecked_ref::<FileSystemFileEntry>().file_with_callback_and_callback(done, failed)
            })
            .await;
            return Vec::from_iter(
                file.map_or_else(|| unreadable(&path), |file| Dropped::found(file.unchecked_into(), &path)),
            );
        }
        let (reader, mut found) = (entry.unchecked_ref::<FileSystemDirectoryEntry>().create_reader(), Vec::new());
        loop {
            let Some(batch) =
                called_back(|done, failed| _ = reader.read_entries_with_callback_and_callback(done, failed)).await
            else {
                found.extend(unreadable(&path));
                return found;
            };
            let batch: Vec<FileSystemEntry> = Array::from(&batch).iter().map(JsCast::unchecked_into).collect();
            if batch.is_empty() {
                return found;
            }
            let visible = batch.into_iter().filter(|entry| !paths::is_hidden(&entry.name()));
            found.extend(join_all(visible.map(files_under)).await.into_iter().flatten());
        }
    };
    walk.boxed_local()
}
