//! Line numbers, for the rows of a report.

/// Finds the line of each offset into a text, for offsets that never go back.
pub struct Lines<'a> {
    bytes: &'a [u8],
    offset: usize,
    line: u32,
}

impl<'a> Lines<'a> {
    pub fn of(text: &'a str) -> Self {
        Self { bytes: text.as_bytes(), offset: 0, line: 1 }
    }

    pub fn at(&mut self, offset: usize) -> u32 {
        let ends_line = |&at: &usize| {
            self.bytes[at] == b'\n' || (self.bytes[at] == b'\r' && self.bytes.get(at + 1) != Some(&b'\n'))
        };
        self.line += (self.offset..offset.min(self.bytes.len())).filter(ends_line).count() as u32;
        self.offset = self.offset.max(offset);
        self.line
    }
}
