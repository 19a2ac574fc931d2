// The parts of BlockOffensive that are Rust code. This file is yours: it is never replaced.
#nullable enable

namespace Blockoffensive
{
    using System;

    internal static partial class Hooks
    {
        internal static partial void ValidateCsGameWeaponData(CSGameWeaponData value) => RefuseRepeats(value.WeaponDataMap, entry => entry.Item1);

        internal static partial void ValidateWeaponData(WeaponData value) => RefuseRepeats(value.WeaponData_, entry => entry.Item1);

        internal static partial void ValidateCompound(Compound value) => RefuseRepeats(value.Value, entry => entry.Item1);

        private static void RefuseRepeats<T, TKey>(T[] entries, Func<T, TKey> keyOf)
        {
            if (entries.Length < 2) return;
            var seen = new OrderedSet<TKey>();
            foreach (T entry in entries)
            {
                if (!seen.Add(keyOf(entry))) throw new WireException($"duplicate key \"{keyOf(entry)}\"");
            }
        }
    }
}
