//! Parts of a file's path or address, with either kind of slash.

const SLASHES: [char; 2] = ['/', '\\'];

pub fn file_name(path: &str) -> &str {
    path.rsplit(SLASHES).next().unwrap_or(path)
}

/// The path without its file's name; it ends with its slash.
pub fn folder(path: &str) -> &str {
    &path[..path.len() - file_name(path).len()]
}

pub fn folder_name(path: &str) -> &str {
    path.rsplit(SLASHES).nth(1).filter(|name| !name.starts_with('.')).unwrap_or_default()
}

/// The file's name without its ending.
pub fn stem(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// `endings` has spaces between them.
pub fn has_ending(path: &str, endings: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, own)| endings.split(' ').any(|ending| own.eq_ignore_ascii_case(ending)))
}

/// The whole path, then without its first folder, and so on to the file's name.
pub fn tails(path: &str) -> impl Iterator<Item = &str> {
    [path].into_iter().chain(path.match_indices(SLASHES).map(|(slash, _)| &path[slash + 1..]))
}

/// Hidden files and folders, and what macOS adds to archives.
pub fn is_hidden(name: &str) -> bool {
    name.starts_with('.') || name == "__MACOSX"
}
