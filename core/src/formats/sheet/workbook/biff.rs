//! The records of an xls file.

/// A kind, and its bytes.
#[derive(Clone, Copy)]
pub struct Record<'a>(pub u16, pub &'a [u8]);

impl Record<'_> {
    /// The two bytes at an offset, or 0 past the end.
    pub fn word(self, at: usize) -> u32 {
        self.1.get(at..at + 2).map_or(0, |bytes| u16::from_le_bytes([bytes[0], bytes[1]]).into())
    }

    pub fn double_word(self, at: usize) -> u32 {
        self.word(at) | self.word(at + 2) << 16
    }
}

pub const BEGINNING: u16 = 0x0809;
pub const END: u16 = 0x000a;
pub const CONTINUATION: u16 = 0x003c;

pub fn records(mut stream: &[u8]) -> impl Iterator<Item = Record<'_>> {
    std::iter::from_fn(move || {
        let (&[kind_low, kind_high, low, high], rest) = stream.split_first_chunk()?;
        let (data, rest) = rest.split_at_checked(u16::from_le_bytes([low, high]).into())?;
        stream = rest;
        Some(Record(u16::from_le_bytes([kind_low, kind_high]), data))
    })
}

/// Those of the sheet that begins the stream, without any chart's that lies within it.
pub fn records_of_one_sheet(stream: &[u8]) -> impl Iterator<Item = Record<'_>> {
    let with_depths = records(stream).scan(0, |depth, record| {
        *depth += i32::from(record.0 == BEGINNING) - i32::from(record.0 == END);
        (*depth > 0).then_some((*depth, record))
    });
    with_depths.filter(|(depth, _)| *depth == 1).map(|(_, record)| record)
}

/// One of the strings to which cells point.
pub struct SharedString {
    /// In letters.
    pub length: usize,
    /// Those of the letters that have a font of their own.
    pub fonts: Vec<u32>,
}

pub struct StringTable<'a, I> {
    pub rest: &'a [u8],
    pub continuations: I,
}

impl<'a, I: Iterator<Item = &'a [u8]>> StringTable<'a, I> {
    pub fn next_string(&mut self) -> Option<SharedString> {
        let (length, flags) = (self.number(2)?, self.number(1)?);
        let runs = if flags & 8 != 0 { self.number(2)? } else { 0 };
        let phonetics = if flags & 4 != 0 { self.number(4)? } else { 0 };
        let (mut left, mut width) = (length, 1 + (flags & 1));
        loop {
            let here = left.min(self.rest.len() / width);
            self.rest = &self.rest[here * width..];
            left -= here;
            if left == 0 {
                break;
            }
            // Where letters run on into another record, it says again how wide they are.
            self.rest = self.continuations.next()?;
            width = 1 + (self.number(1)? & 1);
        }
        let fonts = (0..runs).map(|_| Some((self.number(4)? >> 16) as u32)).collect::<Option<_>>()?;
        for _ in 0..phonetics {
            self.number(1)?;
        }
        Some(SharedString { length, fonts })
    }

    fn number(&mut self, bytes: usize) -> Option<usize> {
        let mut number = 0;
        for position in 0..bytes {
            while self.rest.is_empty() {
                self.rest = self.continuations.next()?;
            }
            number |= usize::from(*self.rest.split_off_first()?) << (8 * position);
        }
        Some(number)
    }
}
