namespace Protocol
{
    using System;
    using System.Collections;
    using System.Collections.Generic;

    /// <summary>An optional value that is there, where that value is optional too.</summary>
    public readonly struct Some<T> : IEquatable<Some<T>>
    {
        public Some(T value) => Value = value;

        public T Value { get; }

        public bool Equals(Some<T> other) => Wire.Same(Value, other.Value);
        public override bool Equals(object? obj) => obj is Some<T> other && Equals(other);
        public override int GetHashCode() => Wire.Hash(1, Value);
        public override string ToString() => $"Some({Wire.Show(Value)})";
    }

    /// <summary>
    /// A map that keeps its entries in the order in which they were added, which is their order on the wire. Keys
    /// are compared by value, arrays included, and a peer cannot choose keys that collide.
    /// </summary>
    public sealed class OrderedMap<TKey, TValue> : IReadOnlyDictionary<TKey, TValue>
    {
        private const int MostScanned = 8;

        private readonly List<KeyValuePair<TKey, TValue>> entries = new List<KeyValuePair<TKey, TValue>>();

        // A few simple keys need no index. The wrapper brings the comparison, and lets a key be null.
        private Dictionary<Some<TKey>, int>? places;

        public OrderedMap()
        {
        }

        public OrderedMap(IEnumerable<KeyValuePair<TKey, TValue>> entries)
        {
            foreach (var entry in entries) Add(entry.Key, entry.Value);
        }

        public int Count => entries.Count;
        public IEnumerable<TKey> Keys => entries.ConvertAll(entry => entry.Key);
        public IEnumerable<TValue> Values => entries.ConvertAll(entry => entry.Value);

        public TValue this[TKey key]
        {
            get => TryGetValue(key, out TValue value) ? value : throw new KeyNotFoundException($"The map has no key {Wire.Show(key)}.");
            set
            {
                if (!TryAdd(key, value)) entries[PlaceOf(key)] = new KeyValuePair<TKey, TValue>(key, value);
            }
        }

        public bool ContainsKey(TKey key) => PlaceOf(key) >= 0;

        public bool TryGetValue(TKey key, out TValue value)
        {
            int place = PlaceOf(key);
            value = place >= 0 ? entries[place].Value : default!;
            return place >= 0;
        }

        /// <summary>Adds an entry at the end, and throws if the key is there already.</summary>
        public void Add(TKey key, TValue value)
        {
            if (!TryAdd(key, value)) throw new ArgumentException("The map has this key already.", nameof(key));
        }

        /// <summary>Adds an entry at the end, unless the key is there already.</summary>
        public bool TryAdd(TKey key, TValue value)
        {
            if (places is null && (entries.Count == MostScanned || !Wire.Traits<TKey>.IsSimple))
            {
                places = new Dictionary<Some<TKey>, int>();
                IndexFrom(0);
            }
            bool isNew = places?.TryAdd(new Some<TKey>(key), entries.Count) ?? PlaceOf(key) < 0;
            if (!isNew) return false;
            entries.Add(new KeyValuePair<TKey, TValue>(key, value));
            return true;
        }

        /// <summary>Removes an entry, in time that grows with the number of those after it.</summary>
        public bool Remove(TKey key)
        {
            int place = PlaceOf(key);
            if (place < 0) return false;
            places?.Remove(new Some<TKey>(key));
            entries.RemoveAt(place);
            IndexFrom(place);
            return true;
        }

        public void Clear()
        {
            entries.Clear();
            places = null;
        }

        public List<KeyValuePair<TKey, TValue>>.Enumerator GetEnumerator() => entries.GetEnumerator();
        IEnumerator<KeyValuePair<TKey, TValue>> IEnumerable<KeyValuePair<TKey, TValue>>.GetEnumerator() => GetEnumerator();
        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        /// <summary>Whether both have the same entries, in any order.</summary>
        public override bool Equals(object? obj) =>
            obj is OrderedMap<TKey, TValue> other && Count == other.Count
            && entries.TrueForAll(entry => other.TryGetValue(entry.Key, out TValue value) && Wire.Same(entry.Value, value));

        public override int GetHashCode()
        {
            int sum = 0;
            foreach (var entry in entries) sum = unchecked(sum + Wire.Hash(Wire.Hash(0, entry.Key), entry.Value));
            return sum;
        }

        public override string ToString() =>
            "{" + string.Join(", ", entries.ConvertAll(entry => $"{Wire.Show(entry.Key)}: {Wire.Show(entry.Value)}")) + "}";

        /// <summary>Whether keys that were changed after they were added have become the same.</summary>
        internal bool HasRepeats()
        {
            var seen = new HashSet<Some<TKey>>();
            return !entries.TrueForAll(entry => seen.Add(new Some<TKey>(entry.Key)));
        }

        private int PlaceOf(TKey key)
        {
            if (places != null) return places.TryGetValue(new Some<TKey>(key), out int place) ? place : -1;
            for (int i = 0; i < entries.Count; i++)
            {
                if (Wire.Same(entries[i].Key, key)) return i;
            }
            return -1;
        }

        private void IndexFrom(int place)
        {
            for (; places != null && place < entries.Count; place++) places[new Some<TKey>(entries[place].Key)] = place;
        }
    }

    /// <summary>A set that keeps its order and compares its items as an <see cref="OrderedMap{TKey, TValue}"/> does.</summary>
    public sealed class OrderedSet<T> : IReadOnlyCollection<T>
    {
        private readonly OrderedMap<T, bool> items = new OrderedMap<T, bool>();

        public OrderedSet()
        {
        }

        public OrderedSet(IEnumerable<T> items)
        {
            foreach (T item in items) Add(item);
        }

        public int Count => items.Count;

        /// <summary>Adds an item at the end, unless it is there already.</summary>
        public bool Add(T item) => items.TryAdd(item, true);

        public bool Contains(T item) => items.ContainsKey(item);
        public bool Remove(T item) => items.Remove(item);
        public void Clear() => items.Clear();

        public IEnumerator<T> GetEnumerator()
        {
            foreach (var entry in items) yield return entry.Key;
        }

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        /// <summary>Whether both have the same items, in any order.</summary>
        public override bool Equals(object? obj) => obj is OrderedSet<T> other && items.Equals(other.items);
        public override int GetHashCode() => items.GetHashCode();
        public override string ToString() => "{" + Wire.ShowAll(this) + "}";

        internal bool HasRepeats() => items.HasRepeats();
    }
}
