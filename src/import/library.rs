//! Everything loaded so far: one collection, the label files, and a report on each file.

use std::rc::Rc;

use hashbrown::{HashMap, HashSet};
use jiff::tz::TimeZone;

use super::{
    Cause, Contents, FileKind, FileReport, ImportError, Labels, NoteKind, Picture, Pictures, Role, error::excerpt,
    file::check_limits, join, paths, stand_ins,
};
use crate::collection::{Collection, Interner, Photo, Room};

#[derive(Clone, Debug)]
pub struct LabelFile {
    pub name: String,
    pub labels: Rc<Labels>,
    /// None until the user says.
    pub role: Option<Role>,
    /// The row that labels each photo of the collection.
    pub row_of_photo: Vec<Option<u32>>,
    report: usize,
    row_lines: Rc<[u64]>,
    /// Labels within a file of records are for those very photos, whatever others have their ids.
    own_photos: Option<Rc<HashMap<u64, u32>>>,
    may_be_a_stray: bool,
    /// From a result file, so its role is what the user left it as.
    is_restored: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Library {
    pub photos: Rc<Collection>,
    pub pictures: Rc<Pictures>,
    pub label_files: Vec<LabelFile>,
    pub reports: Vec<FileReport>,
    /// Kept with the number of its report, to be joined with records that arrive later.
    text_files: Vec<(usize, Rc<Contents>)>,
    /// Likewise.
    picture_files: Vec<(usize, Rc<Contents>)>,
    /// Photos after these come from pictures and text files that belong to no record.
    record_count: usize,
    /// The key of the record that took the place of each stand-in.
    pub successors: Rc<HashMap<u64, u64>>,
    /// For times in UTC that have no place.
    zone: Option<TimeZone>,
}

impl Library {
    /// This library with more files. It stays as it was if they cannot be joined.
    pub fn with(&self, mut files: Vec<Contents>) -> Result<Self, ImportError> {
        let mut next = self.clone();
        // A result of our own repeats the photos that it is about. Beside those, it is only labels.
        let has_photos = |file: &Contents| !matches!(file.report.kind, FileKind::Labels | FileKind::LeftOut);
        let is_result = |file: &Contents| file.labels.is_our_result;
        if !self.photos.is_empty() || files.iter().any(|file| has_photos(file) && !is_result(file)) {
            files
                .iter_mut()
                .filter(|file| is_result(file) && !file.labels.events.is_blank())
                .for_each(|file| file.report.kind = FileKind::Labels);
        }
        let brings_photos = files.iter().any(has_photos);
        let mut records = Vec::new();
        for mut file in files {
            let report = next.reports.len();
            next.reports.push(file.report.clone());
            if !file.labels.is_empty() {
                next.label_files.push(LabelFile {
                    name: file.report.name.clone(),
                    labels: Rc::new(std::mem::take(&mut file.labels)),
                    role: file
                        .joined
                        .as_ref()
                        .and_then(|joined| joined.role)
                        .filter(|&role| role != Role::Truth || next.truth().is_none()),
                    row_of_photo: Vec::new(),
                    report,
                    row_lines: file.row_lines.as_slice().into(),
                    may_be_a_stray: file.may_be_a_stray,
                    is_restored: file.joined.is_some(),
                    own_photos: file
                        .joined
                        .as_ref()
                        .map(|joined| joined.row_of_key.clone())
                        .or((file.report.kind == FileKind::Records)
                            .then(|| Rc::new(file.photos.keys.iter().copied().zip(file.photos.all()).rev().collect()))),
                });
            }
            match file.report.kind {
                FileKind::Records => records.push((report, file)),
                FileKind::Text => next.text_files.push((report, Rc::new(file))),
                FileKind::Pictures => next.picture_files.push((report, Rc::new(file))),
                FileKind::Labels | FileKind::LeftOut => {}
            }
        }
        if brings_photos {
            next.join_photos(records)?;
        }
        next.join_labels(self.label_files.len(), brings_photos)?;
        Ok(next)
    }

    /// With only these photos. Files are added to the whole, never to such a part.
    pub fn keeping(&self, kept: &[u32]) -> Self {
        let mut part = self.clone();
        Rc::make_mut(&mut part.photos).keep(kept);
        part.pictures = Rc::new(self.pictures.keeping(kept));
        part.label_files
            .iter_mut()
            .for_each(|file| file.row_of_photo = kept.iter().map(|&photo| file.row_of_photo[photo as usize]).collect());
        part
    }

    /// A picture's photo takes the key of a record that arrives later. This gives each such old key's new one.
    pub fn new_keys(&self, before: &Self) -> HashMap<u64, u64> {
        fn keyed(library: &Library) -> impl Iterator<Item = (&Picture, u64)> {
            let photos = library.photos.all().zip(&library.photos.keys);
            photos.flat_map(|(photo, &key)| library.pictures.all_of(photo).iter().map(move |file| (file, key)))
        }
        let key_of_file: HashMap<&Picture, u64> = keyed(self).collect();
        let moves = keyed(before).filter_map(|(file, old)| Some((old, *key_of_file.get(file)?)));
        moves.filter(|(old, new)| old != new).chain(HashMap::clone(&self.successors)).collect()
    }

    pub fn in_zone(mut self, zone: TimeZone) -> Self {
        Rc::make_mut(&mut self.photos).localise(Some(&zone));
        Self { zone: Some(zone), ..self }
    }

    pub fn has_side_text(&self) -> bool {
        !self.text_files.is_empty()
    }

    pub fn truth(&self) -> Option<&LabelFile> {
        self.label_files.iter().rfind(|file| file.role == Some(Role::Truth))
    }

    /// Only one file is the truth: making another so turns the old one into a submission.
    pub fn set_role(&mut self, chosen: usize, role: Role) {
        for (index, file) in self.label_files.iter_mut().enumerate() {
            if index == chosen {
                file.role = Some(role);
            } else if role == Role::Truth && file.role == Some(Role::Truth) {
                file.role = Some(Role::Submission);
            }
        }
    }

    fn join_photos(&mut self, records: Vec<(usize, Contents)>) -> Result<(), ImportError> {
        let mut photos = Collection::clone(&self.photos);
        if self.record_count < photos.len() {
            photos.keep(&Vec::from_iter(0..self.record_count as u32));
        }
        let mut origins = Vec::new();
        for (report, file) in records {
            origins.push((photos.len(), report, file.row_lines));
            if photos.is_empty() {
                photos = file.photos;
            } else {
                photos.append(&file.photos);
            }
            check_limits(&photos, photos.len()).map_err(|cause| cause.in_file(&file.report.name, None))?;
        }
        for (repeat, id) in join::merge_repeats(&mut photos) {
            let (first_photo, report, row_lines) =
                &origins[origins.partition_point(|origin| origin.0 <= repeat as usize) - 1];
            self.reports[*report].notes.add(NoteKind::Repeated, row_lines[repeat as usize - first_photo], &id);
        }
        self.record_count = photos.len();
        self.join_pictures(&mut photos);
        self.replace_stand_ins(&mut photos);
        self.join_text(&mut photos)?;
        photos.unite_users();
        photos.localise(self.zone.as_ref());
        photos.make_room(Room::GiveBack);
        self.photos = Rc::new(photos);
        Ok(())
    }

    fn join_pictures(&mut self, photos: &mut Collection) {
        let (mut own, mut files, mut report_of_file) = (Collection::default(), Vec::<Picture>::new(), Vec::new());
        for (report, batch) in &self.picture_files {
            own.append(&batch.photos);
            files.extend_from_slice(&batch.pictures);
            report_of_file.resize(files.len(), *report);
            self.reports[*report].notes.remove(NoteKind::RepeatedFile);
        }
        let (pictures, repeats) = Pictures::join(photos, &own, &files);
        for file in repeats.into_iter().map(|file| file as usize) {
            self.reports[report_of_file[file]].notes.add_file(NoteKind::RepeatedFile, &files[file].path);
        }
        if let Some(&(last, _)) = self.picture_files.last() {
            self.reports.iter_mut().for_each(|report| report.records_without_a_file = 0);
            self.reports[last].records_without_a_file =
                photos.all().filter(|&photo| pictures.of(photo).is_none()).count();
        }
        self.pictures = Rc::new(pictures);
    }

    fn replace_stand_ins(&mut self, photos: &mut Collection) {
        let restored: HashSet<u64> =
            self.picture_files.iter().flat_map(|(_, batch)| &batch.restored_keys).copied().collect();
        if restored.is_empty() {
            return;
        }
        let new_keys = stand_ins::hand_over(photos, self.record_count, &self.pictures, &restored);
        if new_keys.is_empty() {
            return;
        }
        let renewed = |key: &u64| *new_keys.get(key).unwrap_or(key);
        for (_, batch) in self.picture_files.iter_mut().filter(|(_, batch)| !batch.restored_keys.is_empty()) {
            Rc::make_mut(batch).photos.keys.iter_mut().for_each(|key| *key = renewed(key));
        }
        for rows in self.label_files.iter_mut().filter_map(|file| file.own_photos.as_mut()) {
            *rows = Rc::new(rows.iter().map(|(key, &row)| (renewed(key), row)).collect());
        }
        let stays = |photo: &u32| !new_keys.contains_key(&photos.keys[*photo as usize]);
        photos.keep(&(0..self.record_count as u32).filter(stays).collect::<Vec<_>>());
        self.record_count = photos.len();
        self.join_pictures(photos);
        Rc::make_mut(&mut self.successors).extend(new_keys);
    }

    fn join_text(&mut self, photos: &mut Collection) -> Result<(), ImportError> {
        let mut own_ids = Interner::default();
        for (_, file) in &self.text_files {
            if file.may_be_a_stray || join::shares_an_id(photos, &self.pictures, &file.photos) {
                continue;
            }
            // Tags alone are surely meant for the records at hand; titles can be a collection of their own.
            if !photos.is_empty() && file.photos.titles.distinct().count() == 1 {
                return Err(Cause::NoMatchingIds(excerpt(file.photos.ids.get(0))).in_file(&file.report.name, None));
            }
            file.photos.ids.iter().for_each(|id| _ = own_ids.intern(id));
        }
        own_ids.strings().iter().skip(1).for_each(|id| photos.push(&Photo { id, ..Photo::default() }));
        for (report, file) in &self.text_files {
            let notes = &mut self.reports[*report].notes;
            notes.remove(NoteKind::UnknownPhoto);
            for row in join::add_text(photos, &self.pictures, &file.photos, paths::folder(&file.report.name)) {
                notes.add(NoteKind::UnknownPhoto, file.row_lines[row as usize], file.photos.ids.get(row));
            }
        }
        Ok(())
    }

    fn join_labels(&mut self, first_new: usize, came_with_photos: bool) -> Result<(), ImportError> {
        for (index, file) in self.label_files.iter_mut().enumerate() {
            if self.photos.is_empty() {
                return Err(Cause::OnlyLabels.in_file(&file.name, None));
            }
            if index >= first_new {
                Rc::make_mut(&mut file.labels).orient(&self.photos.ids);
            }
            file.row_of_photo = match &file.own_photos {
                Some(rows) => self.photos.keys.iter().map(|key| rows.get(key).copied()).collect(),
                None => file.labels.rows_of(self.photos.all().map(|photo| self.pictures.names(&self.photos, photo))),
            };
            if !file.may_be_a_stray && file.row_of_photo.iter().all(Option::is_none) {
                return Err(Cause::NoMatchingIds(excerpt(file.labels.ids.get(0))).in_file(&file.name, None));
            }
            let report = &mut self.reports[file.report];
            if report.kind == FileKind::Labels && file.row_lines.first() != Some(&0) {
                file.note_unused_rows(report);
            }
        }
        let mut is_old = (0..).map(|index| index < first_new);
        self.label_files.retain(|file| is_old.next() == Some(true) || file.row_of_photo.iter().any(Option::is_some));
        self.guess_truth(first_new, came_with_photos);
        Ok(())
    }

    /// A new label file is the truth if its name says so, or if it is the only one that came with the photos.
    fn guess_truth(&mut self, first_new: usize, came_with_photos: bool) {
        let new: Vec<usize> = (first_new..self.label_files.len())
            .filter(|&at| self.label_files[at].labels.can_be_scored() && !self.label_files[at].is_restored)
            .collect();
        let named = new.iter().find(|&&at| {
            let name = self.label_files[at].name.to_lowercase();
            name.contains("truth") || name.contains("gold")
        });
        // Any text file with two words on each line looks like labels.
        let is_plain =
            |file: &LabelFile| !(file.labels.is_our_result || (file.may_be_a_stray && file.labels.unnamed_pair));
        let only = new.first().filter(|&&at| came_with_photos && new.len() == 1 && is_plain(&self.label_files[at]));
        if let Some(&chosen) = named.or(only).filter(|_| self.truth().is_none()) {
            self.set_role(chosen, Role::Truth);
        }
    }
}

impl LabelFile {
    fn note_unused_rows(&self, report: &mut FileReport) {
        let ids = &self.labels.ids;
        let mut is_loaded = vec![false; ids.names.count()];
        self.row_of_photo.iter().flatten().for_each(|&row| is_loaded[ids.of_row[row as usize] as usize] = true);
        let unknown = (0..self.labels.len() as u32).filter(|&row| !is_loaded[ids.of_row[row as usize] as usize]);
        let unused: [(_, Vec<u32>); 2] = [
            (NoteKind::UnknownPhoto, unknown.collect()),
            (NoteKind::ConflictingLabel, self.labels.conflicts().collect()),
        ];
        for (kind, rows) in unused {
            report.notes.remove(kind);
            rows.into_iter().for_each(|row| report.notes.add(kind, self.row_lines[row as usize], ids.get(row)));
        }
    }
}
