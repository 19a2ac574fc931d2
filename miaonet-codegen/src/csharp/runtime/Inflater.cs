namespace Protocol
{
    using System;
    using System.Runtime.CompilerServices;

    internal static partial class Wire
    {
        /// <summary>
        /// Undoes RFC 1951. <c>DeflateStream</c> will not do: it takes a stream that is cut short for a whole
        /// one, and does not say where one ends.
        /// </summary>
        internal ref struct Inflater
        {
            private const int EndOfBlock = 256, MostLiterals = 286, MostDistances = 30;

            private static readonly byte[] LengthOrder = { 16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15 };
            private static readonly Huffman FixedLiterals = Huffman.Fixed(288, s => s < 144 ? 8 : s < 256 ? 9 : s < 280 ? 7 : 8);
            private static readonly Huffman FixedDistances = Huffman.Fixed(32, _ => 5);

            private readonly ReadOnlySpan<byte> input;
            private readonly int limit;
            private byte[] output;
            private int length;

            // In bits. It may run past the input, which then reads as zeros.
            private long cursor;
            private Huffman? literals, distances;

            internal Inflater(ReadOnlySpan<byte> input, int limit)
            {
                this = default;
                this.input = input;
                this.limit = limit;
                output = new byte[Math.Min(4L * input.Length, limit)];
            }

            internal bool IsOverLimit { get; private set; }
            internal readonly ReadOnlySpan<byte> Output => output.AsSpan(0, length);
            internal readonly ReadOnlySpan<byte> Rest => input.Slice((int)((cursor + 7) >> 3));
            private readonly bool IsPastEnd => cursor > 8L * input.Length;

            /// <summary>Takes whole bytes, from the next byte boundary.</summary>
            internal bool Take(int count, out ReadOnlySpan<byte> bytes)
            {
                bytes = default;
                if (IsPastEnd || count > Rest.Length) return false;
                bytes = Rest.Slice(0, count);
                cursor = 8L * (input.Length - Rest.Length + count);
                return true;
            }

            /// <summary>Adds one stream to the output, and says whether it was sound.</summary>
            internal bool TakeBlocks()
            {
                for (int start = length; ;)
                {
                    int head = Bits(3);
                    bool isSound = (head >> 1) switch
                    {
                        0 => TakeStored(),
                        1 => TakeCoded(FixedLiterals, FixedDistances, start),
                        2 => TakeCodes(literals ??= new Huffman(), distances ??= new Huffman()) && TakeCoded(literals, distances, start),
                        _ => false,
                    };
                    if (!isSound || IsPastEnd) return false;
                    if ((head & 1) != 0) return true;
                }
            }

            private bool TakeStored()
            {
                if (!Take(4, out var head) || (U16Le(head, 0) ^ U16Le(head, 2)) != 0xffff) return false;
                if (!Take(U16Le(head, 0), out var bytes) || !HasRoom(bytes.Length)) return false;
                bytes.CopyTo(output.AsSpan(length));
                length += bytes.Length;
                return true;
            }

            private bool TakeCodes(Huffman literals, Huffman distances)
            {
                int literalCount = Bits(5) + 257, total = literalCount + Bits(5) + 1, given = Bits(4) + 4;
                if (literalCount > MostLiterals || total - literalCount > MostDistances) return false;

                // The lengths are in a code of their own, which `distances` holds for now.
                Span<byte> lengths = stackalloc byte[MostLiterals + MostDistances];
                lengths.Clear();
                for (int i = 0; i < given; i++) lengths[LengthOrder[i]] = (byte)Bits(3);
                if (!distances.Build(lengths.Slice(0, LengthOrder.Length), mayBeSparse: false)) return false;
                for (int at = 0; at < total;)
                {
                    int symbol = Symbol(distances);
                    int times = symbol < 16 ? 1 : symbol == 16 ? 3 + Bits(2) : symbol == 17 ? 3 + Bits(3) : 11 + Bits(7);
                    if (times > total - at || symbol == 16 && at == 0) return false;
                    lengths.Slice(at, times).Fill(symbol < 16 ? (byte)symbol : symbol == 16 ? lengths[at - 1] : (byte)0);
                    at += times;
                }
                return literals.Build(lengths.Slice(0, literalCount), mayBeSparse: true)
                    && distances.Build(lengths.Slice(literalCount, total - literalCount), mayBeSparse: true);
            }

            private bool TakeCoded(Huffman literals, Huffman distances, int start)
            {
                while (!IsPastEnd)
                {
                    int symbol = Symbol(literals);
                    if (symbol < EndOfBlock)
                    {
                        if (!HasRoom(1)) return false;
                        output[length++] = (byte)symbol;
                        continue;
                    }
                    if (symbol == EndOfBlock || symbol >= MostLiterals) return symbol == EndOfBlock;
                    int count = symbol == MostLiterals - 1 ? 258 : 3 + Stretched(symbol - 257, 2);
                    symbol = Symbol(distances);
                    if (symbol >= MostDistances) return false;
                    int from = length - 1 - Stretched(symbol, 1);
                    if (from < start || !HasRoom(count)) return false;

                    // A match may overlap what it writes, and then each copy doubles what can be copied next.
                    for (int end = length + count; length < end; length += count)
                    {
                        count = Math.Min(length - from, end - length);
                        output.AsSpan(from, count).CopyTo(output.AsSpan(length));
                    }
                }
                return false;
            }

            /// <summary>The number for a symbol whose low bits are a mantissa, and whose others say how many bits follow.</summary>
            [MethodImpl(Inline)]
            private int Stretched(int symbol, int mantissa)
            {
                int extra = (symbol >> mantissa) - 1, top = 1 << mantissa;
                return extra <= 0 ? symbol : (top | symbol & (top - 1)) << extra | Bits(extra);
            }

            [MethodImpl(Inline)]
            private bool HasRoom(int count) => count <= output.Length - length || Grow(count);

            private bool Grow(int count)
            {
                IsOverLimit = count > limit - length;
                if (!IsOverLimit) Array.Resize(ref output, (int)Math.Min(2L * (length + count), limit));
                return !IsOverLimit;
            }

            [MethodImpl(Inline)]
            private int Symbol(Huffman code)
            {
                int entry = code.Find(Peek());
                cursor += entry & 15;
                return entry >> 4;
            }

            [MethodImpl(Inline)]
            private int Bits(int count)
            {
                int bits = Peek() & ((1 << count) - 1);
                cursor += count;
                return bits;
            }

            /// <summary>The next 25 bits or more.</summary>
            [MethodImpl(Inline)]
            private readonly int Peek()
            {
                int at = (int)(cursor >> 3), word = 0;
                if (at <= input.Length - 4) word = I32Le(input, at);
                else for (int i = at; i < input.Length; i++) word |= input[i] << 8 * (i - at);
                return word >> (int)(cursor & 7);
            }
        }

        /// <summary>A canonical prefix code.</summary>
        private sealed class Huffman
        {
            private const int Longest = 15, Quick = 9, Unknown = 0xfff << 4;

            // For each value of the next few bits, a symbol and its length as `Find` gives them, or 0.
            private readonly ushort[] quick = new ushort[1 << Quick];
            private readonly int[] counts = new int[Longest + 1];
            private readonly ushort[] sorted = new ushort[288];

            internal static Huffman Fixed(int symbols, Func<int, int> lengthOf)
            {
                var (code, lengths) = (new Huffman(), new byte[symbols]);
                for (int symbol = 0; symbol < symbols; symbol++) lengths[symbol] = (byte)lengthOf(symbol);
                code.Build(lengths, mayBeSparse: false);
                return code;
            }

            /// <summary>Takes each symbol's length. Only a code of one bit or none may be sparse.</summary>
            internal bool Build(ReadOnlySpan<byte> lengths, bool mayBeSparse)
            {
                Array.Clear(counts, 0, counts.Length);
                Array.Clear(quick, 0, quick.Length);
                foreach (byte length in lengths) counts[length]++;

                Span<int> nextCode = stackalloc int[Longest + 1], nextPlace = stackalloc int[Longest + 1];
                int code = 0, used = 0;
                for (int length = 1; length <= Longest; length++)
                {
                    nextCode[length] = code <<= 1;
                    nextPlace[length] = used;
                    code += counts[length];
                    used += counts[length];
                }
                if (code != 1 << Longest && !(mayBeSparse && used <= 1 && used == counts[1])) return false;

                for (int symbol = 0; symbol < lengths.Length; symbol++)
                {
                    int length = lengths[symbol];
                    if (length == 0) continue;
                    sorted[nextPlace[length]++] = (ushort)symbol;
                    if (length > Quick) continue;
                    int own = nextCode[length]++, reversed = 0;
                    for (int i = 0; i < length; i++) reversed = reversed << 1 | own >> i & 1;
                    for (; reversed < quick.Length; reversed += 1 << length) quick[reversed] = (ushort)(symbol << 4 | length);
                }
                return true;
            }

            /// <summary>The symbol that <paramref name="bits"/> start with, above four bits of its length.</summary>
            [MethodImpl(Inline)]
            internal int Find(int bits) => quick[bits & ((1 << Quick) - 1)] is > 0 and var entry ? entry : FindLong(bits);

            private int FindLong(int bits)
            {
                // `rank` is the code so far, less the first code of its length.
                for (int length = 1, rank = 0, shorter = 0; length <= Longest; length++, bits >>= 1)
                {
                    rank = rank << 1 | bits & 1;
                    if (rank < counts[length]) return sorted[shorter + rank] << 4 | length;
                    rank -= counts[length];
                    shorter += counts[length];
                }
                return Unknown;
            }
        }
    }
}
