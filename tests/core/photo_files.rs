//! Photos and videos as input, and albums as output.

use std::{collections::BTreeMap, path::Path};

use eventshed::{
    collection::Collection,
    import::{Library, MemoryFile, NoteKind},
    pipeline,
    progress::Unwatched,
};
use exif::Tag;
use futures::executor::block_on;
use image::{
    ImageEncoder,
    codecs::{png::PngEncoder, webp::WebPEncoder},
};

use crate::{
    made_up_photos::*,
    support::{eventshed, reference_data, rows, succeeds},
};

fn import(library: &Library, files: &[(&str, Vec<u8>)]) -> Library {
    let files: Vec<_> = files.iter().map(|(name, bytes)| MemoryFile::new(name, bytes.clone())).collect();
    block_on(pipeline::import(library, &files, &Default::default(), &Unwatched)).unwrap().library
}

fn load(files: &[(&str, Vec<u8>)]) -> Library {
    import(&Library::default(), files)
}

/// Each photo's id, with the paths of its files.
fn files_by_id(library: &Library) -> Vec<String> {
    let paths =
        |photo| library.pictures.all_of(photo).iter().map(|picture| format!(" {}", picture.path)).collect::<String>();
    library.photos.all().map(|photo| format!("{}:{}", library.photos.ids.get(photo), paths(photo))).collect()
}

fn when_and_where(photos: &Collection, photo: u32) -> String {
    let record = photos.photo(photo);
    let place = record.place.map(|place| format!(" {} {}", place.lat, place.lon));
    format!("{}{}", record.taken.map(|time| time.to_string()).unwrap_or_default(), place.unwrap_or_default())
}

#[test]
fn every_container_gives_its_date_and_place() {
    let fields = [vec![taken("2024:05:01 20:15:30")], placed(-33.5, -70.75).into()].concat();
    let (pixels, mut png, mut webp) = (stripes(true, 0), Vec::new(), Vec::new());
    fn encode(mut encoder: impl ImageEncoder, pixels: &image::RgbImage, exif: Vec<u8>) {
        encoder.set_exif_metadata(exif).unwrap();
        encoder.write_image(pixels, pixels.width(), pixels.height(), image::ExtendedColorType::Rgb8).unwrap();
    }
    encode(PngEncoder::new(&mut png), &pixels, tiff(&fields));
    encode(WebPEncoder::new_lossless(&mut webp), &pixels, tiff(&fields));
    let late = (0..3).fold(jpeg(0, &fields), |jpeg, _| with_segment(&jpeg, 0xe2, &[0; 60_000]));
    let android = boxed(b"udta", &boxed(b"\xa9xyz", b"\0\x11\x15\xc7-33.5000-070.7500/"));
    let keys = [
        vec![0; 8],
        boxed(b"mdta", b"com.apple.quicktime.location.ISO6709"),
        boxed(b"mdta", b"com.apple.quicktime.creationdate"),
    ];
    let value =
        |number: u32, text: &str| boxed(&number.to_be_bytes(), &boxed(b"data", &[&[0; 8], text.as_bytes()].concat()));
    let values = [value(1, "-33.5000-070.7500+520.000/"), value(2, "2024-05-01T20:15:30-0400")];
    let apple = boxed(b"meta", &[boxed(b"keys", &keys.concat()), boxed(b"ilst", &values.concat())].concat());
    let files = [
        ("a.JPG", jpeg(0, &fields)),
        ("late.jpg", late),
        ("b.png", png.clone()),
        ("misnamed.jpg", png),
        ("c.webp", webp),
        ("d.dng", tiff(&fields)),
        ("e.mp4", video(1_714_608_930, &android)),
        ("VID_20240501_201530.mp4", video(1_714_608_930, &android)),
        ("f.mov", video(1_714_608_930, &apple)),
    ];
    let library = load(&files);
    for (photo, (name, _)) in (0..).zip(&files) {
        assert_eq!(when_and_where(&library.photos, photo), "2024-05-01 20:15:30 -33.5 -70.75", "{name}");
    }
}

pub const XMP: &str = r#"<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF><rdf:Description exif:DateTimeOriginal="2024-05-01T20:15:30">
    <dc:title><rdf:Alt><rdf:li xml:lang="x-default">Fête &amp; feu</rdf:li></rdf:Alt></dc:title>
    <dc:creator><rdf:Seq><rdf:li>Ana</rdf:li></rdf:Seq></dc:creator>
    <dc:subject><rdf:Bag><rdf:li>night</rdf:li><rdf:li>old town</rdf:li></rdf:Bag></dc:subject>
    </rdf:Description></rdf:RDF></x:xmpmeta>"#;

#[test]
fn titles_keywords_and_authors_come_from_xmp_iptc_windows_or_a_sidecar() {
    let set = |number: u8, text: &[u8]| [&[0x1c, 2, number, 0, text.len() as u8], text].concat();
    let sets = [set(5, "Fête & feu".as_bytes()), set(80, b"Ana"), set(25, b"night"), set(25, b"old town")].concat();
    let iptc = [b"Photoshop 3.0\08BIM\x04\x04\0\0".as_slice(), &(sets.len() as u32).to_be_bytes(), &sets].concat();
    let windows = |number: u16, text: &str| {
        let value = exif::Value::Byte(text.encode_utf16().chain([0]).flat_map(u16::to_le_bytes).collect());
        exif::Field { tag: Tag(exif::Context::Tiff, number), ifd_num: exif::In::PRIMARY, value }
    };
    let by_camera = text_field(Tag::ImageDescription, "OLYMPUS DIGITAL CAMERA   ");
    let library = load(&[
        ("a.jpg", with_segment(&jpeg(0, &[]), 0xe1, format!("http://ns.adobe.com/xap/1.0/\0{XMP}").as_bytes())),
        ("b.jpg", with_segment(&jpeg(0, &[]), 0xed, &iptc)),
        (
            "c.jpg",
            jpeg(
                0,
                &[
                    by_camera,
                    text_field(Tag::Artist, "Ana"),
                    windows(0x9c9b, "Fête & feu"),
                    windows(0x9c9e, "night; old town"),
                ],
            ),
        ),
        ("d.jpg", jpeg(0, &[])),
        ("d.xmp", XMP.into()),
    ]);
    assert_eq!(library.photos.len(), 4);
    for photo in library.photos.all().map(|photo| library.photos.photo(photo)) {
        assert_eq!(
            (photo.user, photo.title, photo.description, photo.tags),
            (Some("Ana"), "Fête & feu", "", "night\nold town")
        );
    }
}

#[test]
fn files_of_one_name_are_one_photo_only_if_taken_at_one_instant() {
    let library = load(&[
        ("2023/IMG_0001.JPG", jpeg(1, &[taken("2023:01:01 10:00:00")])),
        ("2024/IMG_0001.JPG", jpeg(2, &[taken("2024:01:01 10:00:00")])),
        ("2024/IMG_0001.DNG", tiff(&[taken("2024:01:01 10:00:00")])),
        ("best/IMG_0001.JPG", jpeg(2, &[taken("2024:01:01 10:00:00")])),
        ("a/misc/scan.jpg", jpeg(3, &[])),
        ("b/misc/scan.jpg", jpeg(3, &[])),
    ]);
    let expected = [
        "IMG_0001: 2023/IMG_0001.JPG",
        "IMG_0001: 2024/IMG_0001.JPG best/IMG_0001.JPG 2024/IMG_0001.DNG",
        "scan: a/misc/scan.jpg",
        "scan: b/misc/scan.jpg",
    ];
    assert_eq!(files_by_id(&library), expected);
    assert!(library.photos.all().all(|photo| library.photos.photo(photo).user.is_none()));
    assert_eq!(library.reports[0].notes.get(NoteKind::RepeatedFile).unwrap().count, 2);
}

#[test]
fn a_file_joins_its_record_by_id_or_address_whichever_comes_first() {
    let records = "id,user,taken,url\n7,ana,2020-01-01 10:00,\n8,ana,,https://photos.example/x/caf%C3%A9.JPG?s=2\n\
        2634391576,ben,,\nIMG_0001,cy,2023-01-01 10:00,\nIMG_0001,cy,2024-01-01 10:00,\nIMG_0002,cy,2010-01-01 10:00,\n";
    let pictures = [
        ("p/7.jpg", jpeg(1, &[vec![taken("2001:01:01 00:00:00")], placed(1.0, 2.0).into()].concat())),
        ("p/cafe\u{301}.jpg", jpeg(2, &[taken("2021:02:02 12:00:00")])),
        ("p/old-town_2634391576_o.jpg", jpeg(3, &[])),
        ("p/IMG_0001.JPG", jpeg(4, &[taken("2024:01:01 11:00:00")])),
        ("q/IMG_0001.JPG", jpeg(5, &[taken("2023:01:01 11:00:00")])),
        ("q/IMG_0002.JPG", jpeg(6, &[taken("2023:01:01 11:00:00")])),
    ];
    let table = [("records.csv", records.into())];
    let expected = [
        "7: p/7.jpg",
        "8: p/cafe\u{301}.jpg",
        "2634391576: p/old-town_2634391576_o.jpg",
        "IMG_0001: q/IMG_0001.JPG",
        "IMG_0001: p/IMG_0001.JPG",
        "IMG_0002:",
        "IMG_0002: q/IMG_0002.JPG",
    ];
    for library in [import(&load(&table), &pictures), import(&load(&pictures), &table)] {
        assert_eq!(files_by_id(&library), expected);
        assert_eq!(
            [0, 1].map(|photo| when_and_where(&library.photos, photo)),
            ["2020-01-01 10:00:00 1 2", "2021-02-02 12:00:00"]
        );
    }
}

#[test]
fn takeout_sidecars_date_their_pictures_and_an_albums_copies_count_once() {
    let sidecar = |time: u32| {
        format!(r#"{{"title":"IMG_1.jpg","photoTakenTime":{{"timestamp":"{time}"}},"geoData":{{"latitude":0.0,"longitude":0.0}}}}"#).into_bytes()
    };
    let library = load(&[
        ("Trip/IMG_1.jpg", jpeg(1, &[])),
        ("Trip/IMG_1.jpg.supplemental-metadata.json", sidecar(1_714_594_530)),
        ("Trip/metadata.json", br#"{"title":"Trip"}"#.into()),
        ("Year/IMG_1.jpg", jpeg(1, &[])),
        ("Year/IMG_1.jpg.json", sidecar(1_714_594_530)),
        ("Year/IMG_1(1).jpg", jpeg(2, &[taken("2024:06:01 22:15:30")])),
        ("Year/IMG_1.jpg(1).json", sidecar(1_717_272_930)),
    ]);
    assert_eq!(files_by_id(&library), ["IMG_1: Trip/IMG_1.jpg Year/IMG_1.jpg", "IMG_1(1): Year/IMG_1(1).jpg"]);
    assert_eq!(
        [0, 1].map(|photo| when_and_where(&library.photos, photo)),
        ["2024-05-01 20:15:30", "2024-06-01 22:15:30"]
    );
}

#[test]
fn no_damage_to_a_file_stops_the_import_or_the_decoder_with_a_panic() {
    let fields = [vec![taken("2024:05:01 20:15:30")], placed(1.0, 2.0).into()].concat();
    let with_xmp = with_segment(&jpeg(0, &fields), 0xe1, format!("http://ns.adobe.com/xap/1.0/\0{XMP}").as_bytes());
    let short_video = boxed(b"moov", &boxed(b"udta", &boxed(b"\xa9xyz", b"\0\x11\x15\xc7-33.5000-070.7500/")));
    let mut random = fastrand::Rng::with_seed(5);
    for whole in [with_xmp, tiff(&fields), short_video].iter().cycle().take(600) {
        let mut damaged = whole[..random.usize(..=whole.len() + 200).min(whole.len())].to_vec();
        // The frame's size is spared, since a huge frame is merely slow.
        let reach = damaged.len().min(800);
        damaged.iter_mut().take(reach).filter(|_| random.u8(..) < 3).for_each(|byte| *byte = !*byte);
        _ = eventshed::classify::visual::Pixels::decode(&damaged);
        assert!(!load(&[("good.jpg", jpeg(0, &fields)), ("bad.jpg", damaged)]).photos.is_empty());
    }
}

#[test]
fn unreadable_and_stray_files_are_listed_and_stop_nothing() {
    let whole = jpeg(0, &[taken("2024:05:01 20:15:30")]);
    let folder = folder_of(&[
        ("in/good.jpg", whole.clone()),
        ("in/cut.jpg", whole[..200].to_vec()),
        ("in/empty.jpg", vec![]),
        ("in/text.jpg", b"<html>404</html>".into()),
        ("in/MEDIAPRO.XML", b"<MediaProfile/>".into()),
        ("in/Thumbs.db", vec![0; 9]),
    ]);
    let output = eventshed(folder.path(), "run in --model visual");
    let notes = String::from_utf8(output.stderr).unwrap();
    for listed in
        ["(in/empty.jpg, in/text.jpg)", "(in/MEDIAPRO.XML, in/Thumbs.db)", "in/cut.jpg: kept without its pixels"]
    {
        assert!(notes.contains(listed), "{notes}");
    }
    let found = rows(str::from_utf8(&output.stdout).unwrap());
    let found: Vec<_> = found.iter().map(|row| [&row["path"], &row["photo_type_from"]]).collect();
    assert_eq!(found, [["in/cut.jpg", "event"], ["in/good.jpg", "pixels"]]);
}

fn tree(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let files =
        walkdir::WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file());
    files.map(|path| (path.strip_prefix(folder).unwrap().display().to_string(), std::fs::read(path).unwrap())).collect()
}

#[test]
fn albums_are_dated_and_named_and_never_change_or_overwrite_a_file() {
    let titled = |seed, time| {
        let xmp = XMP
            .replace("Fête &amp; feu", "../Jazz: night?")
            .replace("<dc:subject>", "<no>")
            .replace("</dc:subject>", "</no>");
        with_segment(&jpeg(seed, &[taken(time)]), 0xe1, format!("http://ns.adobe.com/xap/1.0/\0{xmp}").as_bytes())
    };
    let (first, second) = (titled(1, "2024:05:01 20:00:00"), titled(2, "2024:05:01 20:05:00"));
    for way in ["copy", "hard-link", "link"] {
        let folder = folder_of(&[
            ("a/IMG_1.JPG", first.clone()),
            ("b/img_1.jpg", second.clone()),
            ("copy/IMG_1.JPG", first.clone()),
        ]);
        let run = || succeeds(folder.path(), &format!("run . --model text --albums albums --albums-by {way}"));
        let (before, table) = (tree(folder.path()), run());
        let albums = tree(&folder.path().join("albums"));
        let album = albums.keys().next().unwrap().split_once('/').unwrap().0.to_owned();
        assert!(album.starts_with("2024-05-01 Jazz") && !album.contains([':', '?']), "{album}");
        assert_eq!(
            albums,
            [(format!("{album}/IMG_1.JPG"), first.clone()), (format!("{album}/img_1 (2).jpg"), second.clone())].into()
        );

        assert_eq!((run(), tree(&folder.path().join("albums"))), (table, albums));
        let own = format!("albums/{album}/IMG_1.JPG");
        std::fs::remove_file(folder.path().join(&own)).unwrap();
        write(folder.path(), &own, b"mine");
        run();
        let after = tree(folder.path());
        assert_eq!(
            (after[&own].as_slice(), &after[&format!("albums/{album}/IMG_1 (2).JPG")]),
            (b"mine".as_slice(), &first)
        );
        assert!(before.iter().all(|(path, bytes)| after[path] == *bytes));
    }
}

#[test]
fn a_cameras_folder_becomes_events_and_heic_gives_its_date_and_place() {
    let Some(data) = reference_data() else { return };
    let found = rows(&succeeds(&data, "run formats/exif --model text"));
    let walk: Vec<_> = found
        .iter()
        .filter(|row| row["id"].starts_with("DSCN"))
        .map(|row| (&row["event"], row["town"].as_str()))
        .collect();
    assert_eq!(walk, [(walk[0].0, "Arezzo"); 9]);
    let heic = found.iter().find(|row| row["id"] == "IMG_5195").unwrap();
    assert!(found.len() == 14 && heic["taken"].starts_with("20") && !heic["lat"].is_empty(), "{heic:?}");
}

#[test]
fn twins_and_look_alikes_go_to_the_right_records() {
    let sidecar = |title: &str| {
        format!(r#"{{"title":"{title}","description":"said","photoTakenTime":{{"timestamp":"1714594530"}}}}"#)
            .into_bytes()
    };
    let scan = |shade: u8| [tiff(&[text_field(Tag::Make, "scanner")]), vec![shade; 99]].concat();
    let long = "n".repeat(60);
    let (cut, cut_sidecar) = (format!("t/{}.jpg", &long[..47]), format!("t/{}.json", &long[..46]));
    let library = load(&[
        ("t/IMG_1.JPG", jpeg(1, &[taken("2024:05:01 22:15:30"), text_field(Tag::Artist, "Ann")])),
        ("t/IMG_1.MOV", video(1_714_594_531, &[])),
        ("t/IMG_1.JPG.json", sidecar("IMG_1.JPG")),
        ("t/Bob_s cake.jpg", jpeg(2, &[])),
        ("t/Bob_s cake.jpg.suppl.json", sidecar("Bob's cake.jpg")),
        (&cut, jpeg(3, &[])),
        (&cut_sidecar, sidecar(&format!("{long}.jpg"))),
        ("x/scan.tif", scan(1)),
        ("y/scan.tif", scan(2)),
        ("r/DSCF1.JPG", jpeg(4, &[taken("2020:01:01 10:00:00")])),
        ("r/DSCF1.RAF", b"FUJIFILMCCD-RAW".into()),
        ("scans.csv", "id,taken,path\na,1999-01-01,x/scan.tif\nb,1998-01-01,y/scan.tif\n".into()),
    ]);
    let cut_line = format!("{}: {cut}", &long[..47]);
    let expected = [
        "IMG_1: t/IMG_1.JPG",
        "Bob_s cake: t/Bob_s cake.jpg",
        &cut_line,
        "a: x/scan.tif",
        "b: y/scan.tif",
        "IMG_1: t/IMG_1.MOV",
        "DSCF1: r/DSCF1.JPG r/DSCF1.RAF",
    ];
    assert_eq!(files_by_id(&library), expected);
    assert_eq!(library.photos.photo(0).user, Some("Ann"));
}

#[test]
fn other_tables_in_a_folder_of_photos_neither_stop_it_nor_add_to_it_nor_get_written_over() {
    let folder = folder_of(&[
        ("in/a/IMG_1.JPG", jpeg(1, &[taken("2024:05:01 20:00:00")])),
        ("in/a/titles.csv", "file,title\nIMG_1.JPG,Wedding\n".into()),
        ("in/b/IMG_1.JPG", jpeg(2, &[taken("2020:05:01 20:00:00")])),
        ("in/expenses.csv", "Date,Amount,Description\n01/02/2024,3,Coffee\n".into()),
        ("in/list.csv", "id,type\n1,milk\n".into()),
    ]);
    let names = || {
        rows(&succeeds(folder.path(), "run in --model text"))
            .iter()
            .map(|row| row["event_name"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(names(), ["Wedding", "1 May 2020"]);
    succeeds(folder.path(), "run in --model visual --out in/result.csv");
    succeeds(folder.path(), "run in/b --model text --out in/b/result.csv");
    std::fs::rename(folder.path().join("in/b/IMG_1.JPG"), folder.path().join("in/b/IMG_2.JPG")).unwrap();
    assert_eq!(names(), ["Wedding", "1 May 2020"]);
    let before = tree(folder.path());
    for own in ["in/a/IMG_1.JPG", "in/a/titles.csv"] {
        assert!(
            String::from_utf8_lossy(&eventshed(folder.path(), &format!("run in --out {own}")).stderr)
                .contains("both an input and the output")
        );
    }
    assert_eq!(tree(folder.path()), before);
}
