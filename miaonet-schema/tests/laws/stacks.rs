//! No message overflows a small stack, and no verdict depends on the stack or the build profile.

use crate::properties::{SMALL_STACK, on_stack};
use miaonet_schema::prelude::*;
use miaonet_schema::{ErrorKind, Trace};

/// That of Windows' main thread, and of wasm.
const USUAL_STACK: usize = 1 << 20;

fn on_each_stack(run: impl Fn() + Sync) {
    for size in [SMALL_STACK, USUAL_STACK] {
        on_stack(size, &run);
    }
}

/// Why `bytes` are refused, with and without a recorder.
fn refusal<T: for<'de> Decode<'de>>(bytes: &[u8]) -> ErrorKind {
    let error = T::decode(bytes).err().expect("it decoded");
    assert_eq!(Trace::of::<T, ()>(bytes, &mut ()).error.as_ref(), Some(&error));
    error.kind().clone()
}

fn round_trip<T: Encode + for<'de> Decode<'de>>(bytes: &[u8]) {
    assert!(T::decode(bytes).unwrap().to_bytes().unwrap() == bytes);
}

#[test]
fn a_boxed_array_of_any_size_is_never_on_the_stack() {
    #[derive(Packet)]
    #[packet(frame(len = u32))]
    enum Message<const SIZE: usize> {
        Ping,
        Picture(Box<[u8; SIZE]>),
    }

    fn check<const SIZE: usize>() {
        assert_eq!(refusal::<Message<SIZE>>(b"\x01\0\0\0\x01"), ErrorKind::Overrun);
        let whole = [&(SIZE as u32 + 1).to_le_bytes()[..], &[1], &vec![7; SIZE]].concat();
        assert!(matches!(Message::<SIZE>::decode(&whole), Ok(Message::Picture(_))));
        round_trip::<Message<SIZE>>(&whole);
    }

    on_each_stack(check::<{ 512 * 512 }>);
    on_each_stack(check::<{ 2 << 20 }>);
    on_each_stack(check::<{ 20 << 20 }>);
}

#[test]
fn nor_is_any_other_large_value_behind_a_pointer() {
    const SIZE: usize = 512 * 512;

    #[derive(Packet)]
    struct Canvas(u8, [u8; SIZE]);

    macro_rules! check {
        ($($type:ty: $head:literal + $len:expr;)*) => {$({
            #[derive(Packet)]
            struct Holder($type);

            on_each_stack(|| {
                assert!(matches!(refusal::<Holder>(b"\x01"), ErrorKind::Truncated { .. }));
                round_trip::<Holder>(&[&$head[..], &vec![1; $len]].concat());
            });
        })*};
    }

    check! {
        Box<Canvas>: b"\0" + SIZE;
        Box<[bool; SIZE]>: b"" + SIZE;
        Box<[[u16; 512]; 512]>: b"" + 2 * SIZE;
        Box<(u8, [u8; SIZE])>: b"\0" + SIZE;
        Box<Option<[u8; SIZE]>>: b"\x01" + SIZE;
        Option<Box<[u8; SIZE]>>: b"\x01" + SIZE;
        std::rc::Rc<[u8; SIZE]>: b"" + SIZE;
        std::sync::Arc<Canvas>: b"\0" + SIZE;
        Vec<[u8; SIZE]>: b"\x01" + SIZE;
        Vec<Canvas>: b"\x01\0" + SIZE;
        std::collections::VecDeque<[u8; SIZE]>: b"\x01" + SIZE;
        std::collections::HashMap<u8, [u8; SIZE]>: b"\x01\0" + SIZE;
    }
}

#[cfg(feature = "blockoffensive")]
#[test]
fn nbt_nests_as_deep_as_its_limit_and_no_deeper() {
    use miaonet_schema::protocols::blockoffensive::nbt::{MAX_DEPTH, Tag};

    let opened = |levels| [&b"\x0a"[..], &b"\x0a\0\0".repeat(levels)].concat();
    on_each_stack(|| assert_eq!(refusal::<Tag>(&opened(600)), ErrorKind::TooDeep(MAX_DEPTH)));
    on_each_stack(|| round_trip::<Tag>(&[opened(512), vec![0; 513]].concat()));
}

#[test]
fn large_levels_meet_max_depth() {
    #[derive(Packet)]
    struct Chain(Option<Box<Self>>, Option<[u8; 4096]>);

    on_each_stack(|| assert_eq!(refusal::<Chain>(&[1; 129]), ErrorKind::TooDeep(128)));
    on_each_stack(|| round_trip::<Chain>(&[vec![1; 128], vec![0; 130]].concat()));
}

#[test]
fn a_value_decodes_just_as_deep_as_it_encodes() {
    #[derive(Packet)]
    struct Node<const SIZE: usize> {
        block: [u8; SIZE],
        next: Option<Box<Self>>,
    }

    /// Asserts that `most` boxes may nest, and that one more gives `kind` both ways.
    fn check<const SIZE: usize>(most: usize, kind: ErrorKind) {
        let node = |next| Box::new(Node::<SIZE> { block: [7; SIZE], next });
        let chain = |boxes| (0..boxes).fold(node(None), |next, _| node(Some(next)));
        let level = |more| [&[7; SIZE][..], &[more]].concat();
        let bytes = |boxes| [level(1).repeat(boxes), level(0)].concat();
        let ((deepest, fitting), (too_deep, excess)) =
            ((chain(most), bytes(most)), (chain(most + 1), bytes(most + 1)));
        on_each_stack(|| {
            assert!(deepest.to_bytes().unwrap() == fitting);
            round_trip::<Node<SIZE>>(&fitting);
            assert_eq!(too_deep.to_bytes().unwrap_err().kind(), &kind);
            assert_eq!(refusal::<Node<SIZE>>(&excess), kind);
        });
    }

    check::<4096>(128, ErrorKind::TooDeep(128));
    // Each level counts as sixteen times its size, towards 16 MiB.
    check::<{ (16 << 10) - 8 }>(64, ErrorKind::StackLimit);
}
