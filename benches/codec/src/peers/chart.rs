//! The README's chart.

use std::fmt::Write;

const ROW: usize = 24;
const LEFT: f64 = 130.0;
/// The width of a doubling.
const OCTAVE: f64 = 100.0;

/// A bar for each cell's speed over the faster peer, on a logarithmic scale, as SVG.
pub fn svg(cells: &[(String, f64)]) -> String {
    let (top, bottom) = (40, 40 + ROW * cells.len());
    let mut body = String::new();
    for octave in 0..=5 {
        let (x, label) = (LEFT + OCTAVE * f64::from(octave), bottom + 16);
        let line = format!(r##"<path d="M{x} {top}V{bottom}" stroke="#ddd"/>"##);
        writeln!(
            body,
            r#"{line}<text x="{x}" y="{label}" text-anchor="middle">{}×</text>"#,
            1 << octave
        )
        .unwrap();
    }
    for (index, (name, ratio)) in cells.iter().enumerate() {
        let (y, width) = (top + ROW * index + 4, OCTAVE * ratio.log2());
        let (x, text, end) = (LEFT + width.min(0.0), y + 13, LEFT + width.max(0.0) + 6.0);
        writeln!(body, r#"<text x="{}" y="{text}" text-anchor="end">{name}</text>"#, LEFT - 10.0)
            .unwrap();
        writeln!(
            body,
            r##"<rect x="{x:.0}" y="{y}" width="{:.0}" height="16" fill="#ac3232"/>"##,
            width.abs()
        )
        .unwrap();
        writeln!(body, r#"<text x="{end:.0}" y="{text}">{ratio:.1}×</text>"#).unwrap();
    }
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="680" height="{}" font-family="sans-serif" font-size="13">
<rect width="100%" height="100%" fill="#fff"/>
<text x="{LEFT}" y="24" font-weight="bold">Speed over the faster of deku and binrw</text>
{body}</svg>
"##,
        bottom + 28
    )
}
