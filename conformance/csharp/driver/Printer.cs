using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Net;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Driver
{
    /// <summary>Writes a value in the oracle's notation.</summary>
    internal sealed class Printer
    {
        private readonly Schema schema;
        private readonly List<string> words = new();

        public Printer(Schema schema) => this.schema = schema;

        public static string Bytes(byte[] bytes) => "b" + BitConverter.ToString(bytes).Replace("-", "").ToLowerInvariant();

        public string Root(string name, object value)
        {
            Derived(schema.Roots[name], value);
            return string.Join(" ", words);
        }

        private static object? Property(object? holder, string name) => holder!.GetType().GetProperty(name)!.GetValue(holder);

        private static object?[] Members(object value) =>
            Schema.Declared(value.GetType().GetProperties(BindingFlags.Public | BindingFlags.Instance))
                .Select(property => property.GetValue(value)).ToArray();

        private static string Scalar(object? value) => value switch
        {
            bool flag => flag ? "true" : "false",
            float number => $"f{BitConverter.SingleToInt32Bits(number):x8}",
            double number => $"d{BitConverter.DoubleToInt64Bits(number):x16}",
            string text => "s" + string.Concat(text.Select(unit => $"{(int)unit:x4}")),
            byte[] bytes => Bytes(bytes),
            Guid uuid => $"b{uuid:N}",
            IPAddress address => Bytes(address.GetAddressBytes()),
            IPEndPoint socket => $"{Scalar(socket.Address)}{socket.Port:x4}",
            Enum flags => flags.ToString("D"),
            _ => ((IFormattable)value!).ToString(null, CultureInfo.InvariantCulture),
        };

        private void Value(Node type, object? value)
        {
            Node? inner = type.Items.FirstOrDefault();
            switch (type.Keys.FirstOrDefault())
            {
                case "option":
                    words.Add(value is null ? "none" : "some");
                    if (value != null) Value(inner!, inner!.Keys.Contains("option") ? Property(value, "Value") : value);
                    break;
                case "list" or "set" or "array" when value!.GetType() != typeof(byte[]):
                    words.Add("[");
                    foreach (object? item in (IEnumerable)value!) Value(type.Keys[0] == "array" ? inner!.Items[1] : inner!, item);
                    words.Add("]");
                    break;
                case "map":
                    words.Add("{");
                    foreach (object entry in (IEnumerable)value!)
                    {
                        Value(inner!.Items[0], Property(entry, "Key"));
                        Value(inner.Items[1], Property(entry, "Value"));
                    }
                    words.Add("}");
                    break;
                case "tuple":
                    Group(inner!.Items, Enumerable.Range(0, inner.Items.Count).Select(i => ((ITuple)value!)[i]).ToArray());
                    break;
                case "derived":
                    Derived(inner!, value!);
                    break;
                case "foreign":
                    words.Add($"( {Scalar(Members(value!)[0])} )");
                    break;
                default:
                    words.Add(Scalar(value));
                    break;
            }
        }

        private void Derived(Node index, object value)
        {
            Node type = schema.Types.Items[int.Parse(index.Text)];
            Type own = value.GetType();
            switch (type["kind"].Text)
            {
                case "flags":
                    words.Add($"( {Scalar(own.IsEnum ? value : Members(value)[0])} )");
                    return;
                case "enum" or "union":
                    int position = own.IsEnum ? Array.IndexOf(Schema.Constants(own), value) : Array.IndexOf(Schema.Variants(own.BaseType!), own);
                    words.Add($"#{position}");
                    type = type["variants"].Items[position];
                    break;
            }
            Group(type["members"].Items.ConvertAll(member => member["type"]), Members(value));
        }

        private void Group(List<Node> types, object?[] values)
        {
            if (types.Count != values.Length) throw new InvalidOperationException("The type has other members than Rust's.");
            words.Add("(");
            for (int i = 0; i < values.Length; i++) Value(types[i], values[i]);
            words.Add(")");
        }
    }
}
