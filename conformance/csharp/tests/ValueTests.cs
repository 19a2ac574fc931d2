using System;
using System.Collections.Generic;
using System.Linq;
using System.Net;
using EdgesProtocol;
using static Tests.Check;

namespace Tests
{
    /// <summary>The generated types, as a user's code meets them.</summary>
    internal static class ValueTests
    {
        public static void AwkwardNamesStayApart()
        {
            Rate rate = Rate.Decode(Hex("01 02 03 04 05 06 07 08 09"));
            var fields = new[] { rate.Class, rate.Final, rate.Default, rate.Params, rate.Constructor, rate.End, rate.Rate_, rate.HashCode, rate.HashCode_ };
            Bytes("01 02 03 04 05 06 07 08 09", fields);
            Equal(rate, new Rate(@class: 1, final: 2, @default: 3, @params: 4, 5, 6, 7, 8, 9));
        }

        public static void ANewValueIsEmptyAndEncodes()
        {
            Bytes("00 00 00", new BytesAsKeys().ToBytes());
            Bytes("02 6869", new Text { Value = "hi" }.ToBytes());
            Equal(new Generics(), new Generics());
        }

        public static void ValuesAreEqualByAllTheirParts()
        {
            Bulk Make(double last) => new() { Item2 = new ushort[] { 1, 2 }, Item5 = new[] { double.NaN, last } };
            True(Make(0.0) == Make(0.0) && Make(0.0) != Make(-0.0) && Make(0.0) != null);
            Equal(Make(0.0).GetHashCode(), Make(0.0).GetHashCode());

            Duplex one = new Duplex.Unknown(9, Hex("01")), same = Duplex.Decode(Hex("01 09 01"));
            True(one == same && one.GetHashCode() == same.GetHashCode());
            True(one != new Duplex.Unknown(9, Hex("02")) && one != new Duplex.Ping() && new Duplex.Ping() == new Duplex.Ping());
        }

        public static void AValueShowsItsMembersAndNoControlCharacters()
        {
            Equal("Unknown { Item1 = 9, Item2 = [1, 2] }", new Duplex.Unknown(9, Hex("01 02")).ToString());
            Equal("Answer { Text = \"a\\u000a\\u001b\\\"\" }", new Duplex.Answer("a\n\u001b\"").ToString());
            Equal("a\\u000ab", new WireException("a\nb").Message);
        }

        public static void IdsAreConstants()
        {
            const int Id = Duplex.Answer.ID;
            Equal(1, Id);
            Equal(200, (int)ByteTag.High);
            Equal(4294967295, (long)WordTag.High);
            Equal(1UL << 63 | 1, (ulong)(LongFlags.High | LongFlags.Low));
        }

        public static void APacketStandsForItsRegistry()
        {
            Miaonet.MiaoPacket packet = new Miaonet.PlayerLeft();
            Bytes("0400 0300 00000000", packet.ToBytes());
        }

        public static void ABareEnumIsAMessage()
        {
            Big.Many last = Big.ManyCodec.Decode(Hex("13 87"));
            Equal(4999, (int)last);
            Bytes("c8", ByteTag.High.ToBytes());
            Throws<WireException>(() => ((ByteTag)1).ToBytes());
        }

        public static void MapsKeepTheirOrderAndCompareKeysByValue()
        {
            var map = new OrderedMap<byte[], int> { { Hex("03"), 0 }, { Hex("01"), 1 }, { Hex("02"), 2 } };
            True(!map.TryAdd(Hex("01"), 9) && map.Remove(Hex("03")) && !map.Remove(Hex("03")));
            map[Hex("03")] = 3;
            map[Hex("01")] = 4;
            Equal("{[1]: 4, [2]: 2, [3]: 3}", map.ToString());
            Equal(2, map[Hex("02")]);
            var reversed = new OrderedMap<byte[], int>(map.Reverse());
            True(map.Equals(reversed) && map.GetHashCode() == reversed.GetHashCode());
        }

        public static void AMapOfAnySizeActsAsAListOfPairs()
        {
            var random = new Random(4);
            foreach (int keys in new[] { 4, 9, 40 })
            {
                var (map, model) = (new OrderedMap<string, int>(), new List<KeyValuePair<string, int>>());
                for (int step = 0; step < 2000; step++)
                {
                    string key = random.Next(keys).ToString();
                    int place = model.FindIndex(entry => entry.Key == key);
                    Equal(place >= 0, map.TryGetValue(key, out int value) && value == model[place].Value);
                    if (step % 500 == 499)
                    {
                        map.Clear();
                        model.Clear();
                    }
                    else if (random.Next(4) == 0)
                    {
                        Equal(model.RemoveAll(entry => entry.Key == key) > 0, map.Remove(key));
                    }
                    else
                    {
                        Equal(place < 0, map.TryAdd(key, step));
                        if (place < 0) model.Add(KeyValuePair.Create(key, step));
                    }
                    True(map.SequenceEqual(model));
                }
                Throws<KeyNotFoundException>(() => _ = map["none"]);
            }
        }

        public static void KeysThatWereChangedToBeTheSameDoNotEncode()
        {
            byte[] key = Hex("02");
            var value = new BytesAsKeys { Item1 = { Hex("01"), key } };
            key[0] = 1;
            Throws<WireException>(() => value.ToBytes());
        }

        public static void KeysThatCollideInThePlatformsHashesDoNotHere()
        {
            int Distinct<T>(Func<uint, T> key) => Enumerable.Range(0, 1000).Select(i => new Some<T>(key((uint)i)).GetHashCode() % 1009).Distinct().Count();
            int[] counts =
            {
                Distinct(i => i * 1009),
                Distinct(i => new string('\0', (int)i)),
                Distinct(i => (ulong)i << 32 | i),
                Distinct(i => ((long?)((long)i << 32 | i), "a")),
                Distinct(i => (LongFlags)((ulong)i << 32 | i)),
                Distinct(i => new IPAddress(i * 1009)),
            };
            True(counts.Min() > 500);
        }
    }
}
