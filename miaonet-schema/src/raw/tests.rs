//! Each `unsafe` block against the obvious safe code. Under valgrind, these also show that no byte
//! out of bounds or uninitialized is touched, since each input is an allocation of its own.

extern crate std;

use super::*;
use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use bytes::BytesMut;
use core::panic::AssertUnwindSafe;
use fastrand::Rng;

/// Past every length at which the code changes its method.
const LONG: usize = 200;

fn random(rng: &mut Rng, len: usize) -> Box<[u8]> {
    (0..len).map(|_| rng.u8(..)).collect()
}

#[test]
fn copy_fills_just_the_start_at_every_length() {
    let rng = &mut Rng::with_seed(1);
    for (len, extra) in (0..LONG).flat_map(|len| [(len, 0), (len, 3)]) {
        let (from, mut to) = (random(rng, len), alloc::vec![MaybeUninit::new(7); len + extra]);
        copy(&from, &mut to);
        // SAFETY: it was initialized when it was made.
        let to = unsafe { to.assume_init_ref() };
        assert_eq!(to, [&from, &[7; 3][..extra]].concat());
        let mut over = alloc::vec![7; len + extra];
        copy_over(&from, &mut over);
        assert_eq!(over, to);
    }
}

fn check_text(bytes: &[u8]) {
    let (bytes, text) = (Box::<[u8]>::from(bytes), str::from_utf8(bytes).ok());
    assert_eq!(utf8(&bytes), text, "{bytes:02x?}");
    assert_eq!(ascii(&bytes), text.filter(|text| text.is_ascii()), "{bytes:02x?}");
    assert_eq!(has_zero(&bytes), bytes.contains(&0), "{bytes:02x?}");
    assert_eq!(utf8(&bytes).map(string), text.map(String::from));
    assert_eq!(into_string(bytes.into()), text.map(String::from));
}

#[test]
fn one_odd_character_is_seen_at_every_place_of_every_length() {
    let odd: [&[u8]; 5] = [b"\0", b"\x80", b"\xc3\xa9", b"\xf0\x9f\x98\x80", b"\xed\xa0\x80"];
    for (len, odd) in (0..=136).flat_map(|len| odd.map(|odd| (len, odd))) {
        for at in 0..=len {
            // At the end it is cut short.
            let mut bytes = alloc::vec![b'a'; len];
            bytes[at..].iter_mut().zip(odd).for_each(|(byte, odd)| *byte = *odd);
            check_text(&bytes);
        }
    }
}

#[test]
fn random_text_is_judged_as_by_the_standard_library() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..2000 {
        let highest = ['\x7f', '\u{7ff}', '\u{ffff}', char::MAX][rng.usize(..4)];
        let text: String = (0..rng.usize(1..LONG / 2)).map(|_| rng.char(..=highest)).collect();
        let mut bytes = text.into_bytes();
        check_text(&bytes);
        let at = rng.usize(..bytes.len());
        bytes[at] = rng.u8(..);
        check_text(&bytes);
    }
}

/// `bytes` with each `word` of them reversed, if `swap`.
fn swapped(bytes: &[u8], word: usize, swap: bool) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    bytes.chunks_mut(word).filter(|_| swap).for_each(<[u8]>::reverse);
    bytes
}

/// Checks a type made of numbers of `word` bytes, whose bytes in memory `native` gives safely.
fn check_pod<T>(pod: Pod<T>, word: usize, native: fn(&T) -> Vec<u8>) {
    let (rng, size) = (&mut Rng::with_seed(3), size_of::<T>());
    for (len, swap) in (0..LONG + 4 * size).flat_map(|len| [(len, false), (len, true)]) {
        let bytes = random(rng, len);
        let whole = &bytes[..len - len % size];
        let items = pod.read_vec(&bytes, swap);
        let in_memory: Vec<_> = items.iter().flat_map(native).collect();
        assert_eq!(in_memory, swapped(whole, word, swap));
        assert_eq!(pod.bytes(&items), in_memory);

        let mut out = Vec::with_capacity(whole.len());
        let mut cursor = Cursor::new(&mut out);
        assert!(cursor.put_pod(pod, &items, swap));
        assert_eq!(cursor.written(), whole);

        let Some(first) = whole.get(..size) else { continue };
        assert_eq!(native(&pod.read(first, swap)), in_memory[..size]);
        let mut out = Vec::with_capacity(size);
        let mut cursor = Cursor::new(&mut out);
        let fits =
            [false, true, false].map(|present| cursor.put_pod_if(present, pod, &items[0], swap));
        assert_eq!((fits, &*cursor.written()), ([true, true, false], first));
    }
}

#[test]
fn numbers_and_arrays_convert_as_one_by_one() {
    macro_rules! check {
        ($($number:ty)*) => {$(
            let (pod, word) = (Pod::<$number>::NUMBER, size_of::<$number>());
            check_pod(pod, word, |number| number.to_ne_bytes().into());
            check_pod(pod.array::<3>().array::<2>(), word, |nest| {
                nest.as_flattened().iter().flat_map(|number| number.to_ne_bytes()).collect()
            });
        )*};
    }

    check!(u8 u16 u32 u64 u128 i8 i16 i32 i64 i128 f32 f64);
}

#[test]
fn a_cast_vector_keeps_its_bits_and_can_grow() {
    for len in 0..20 {
        let words: Vec<u32> = (0..len).map(|index| u32::MAX - index).collect();
        let mut expected: Vec<_> = words.iter().map(|word| word.cast_signed()).collect();
        let mut cast = Pod::<u32>::NUMBER.cast_vec(words, Pod::<i32>::NUMBER);
        cast.extend([5; 40]);
        expected.extend([5; 40]);
        assert_eq!(cast, expected);
    }
}

/// Writes at random after what `buffer` holds, and commits that or not.
fn check_cursor(buffer: &mut (impl Buffer + AsRef<[u8]>), rng: &mut Rng) {
    let (before, mut model) = (buffer.as_ref().to_vec(), Vec::new());
    let mut cursor = Cursor::new(buffer);
    for _ in 0..rng.usize(..12) {
        let len = rng.usize(..LONG) >> rng.u32(..6);
        let (bytes, room) = (random(rng, len), cursor.room());
        let (fitted, needed, kept) = match rng.u8(..6) {
            0 => (cursor.put(&bytes), len, bytes.to_vec()),
            1 => (cursor.put_fixed(&bytes), len, bytes.to_vec()),
            2 => (cursor.put_zeros(len), len, alloc::vec![0; len]),
            3 => (cursor.put_part([1, 2, 3, 4], len), 4, (1..=4).take(len).collect()),
            4 => {
                cursor.truncate(len);
                assert_eq!(cursor.room(), room + model.len().saturating_sub(len));
                model.truncate(len);
                (true, 0, Vec::new())
            }
            _ => {
                cursor.grow(len);
                assert!(cursor.room() >= len);
                (true, 0, Vec::new())
            }
        };
        assert_eq!(fitted, needed <= room);
        model.extend(kept.into_iter().filter(|_| fitted));
        assert_eq!((cursor.len(), &*cursor.written()), (model.len(), &model[..]));
    }
    if rng.bool() {
        cursor.commit();
    } else {
        model.clear();
    }
    assert_eq!(buffer.as_ref(), [before, model].concat());
}

#[test]
fn a_cursor_appends_as_a_vector_does_and_only_on_commit() {
    let rng = &mut Rng::with_seed(4);
    for _ in 0..300 {
        let capacity = rng.usize(..LONG);
        let (mut vector, mut shared) =
            (Vec::with_capacity(capacity), BytesMut::with_capacity(capacity));
        let mut neighbours = Vec::new();
        for _ in 0..4 {
            check_cursor(&mut vector, rng);
            check_cursor(&mut &mut shared, rng);
            // Growing then slides the bytes back over a dropped front, or copies them from a kept one.
            let front = shared.split_to(rng.usize(..=shared.len()));
            neighbours.extend(rng.bool().then(|| (front.to_vec(), front)));
        }
        assert!(neighbours.iter().all(|(copy, front)| copy == front));
    }
}

#[test]
fn a_cursor_whose_growth_panicked_leaves_the_buffer_as_it_was() {
    fn check(mut buffer: impl Buffer + AsRef<[u8]> + Extend<u8>) {
        buffer.extend(*b"old");
        let mut cursor = Cursor::new(&mut buffer);
        assert!(cursor.put(b"new"));
        std::panic::catch_unwind(AssertUnwindSafe(|| cursor.grow(usize::MAX))).unwrap_err();
        assert!(!cursor.put(b"x"));
        cursor.commit();
        assert_eq!(buffer.as_ref(), b"old");
    }

    check(Vec::with_capacity(8));
    check(BytesMut::with_capacity(8));
}
