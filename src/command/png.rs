//! Figures as pixels.

use resvg::{tiny_skia, usvg};

use crate::{export::PNG_SCALE, pipeline::Failure};

/// One font is built in, so that labels are drawn on a machine that has none. The machine's own fill in other scripts.
pub fn from_svg(svg: &[u8]) -> Result<Vec<u8>, Failure> {
    let failed = |cause: &dyn std::fmt::Display| Failure::Other(format!("the figure could not be drawn: {cause}"));
    let font = usvg::FontdbResolver::new(|| {
        let mut fonts = usvg::fontdb::Database::new();
        fonts.load_font_data(dejavu::sans::regular().to_vec());
        fonts.load_system_fonts();
        fonts.set_sans_serif_family("DejaVu Sans");
        fonts
    });
    let resolvers = usvg::Resolvers { font: &font, ..usvg::Resolvers::default() };
    let tree = usvg::Tree::from_data(svg, &usvg::Options::default(), &resolvers).map_err(|error| failed(&error))?;
    let [width, height] = [tree.size().width(), tree.size().height()].map(|length| length as u32 * PNG_SCALE);
    let mut pixels = tiny_skia::Pixmap::new(width, height).ok_or_else(|| failed(&"it has no size"))?;
    resvg::render(&tree, tiny_skia::Transform::from_scale(PNG_SCALE as f32, PNG_SCALE as f32), &mut pixels.as_mut());
    pixels.encode_png().map_err(|error| failed(&error))
}
