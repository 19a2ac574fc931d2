using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Text.RegularExpressions;

namespace Driver
{
    /// <summary>A suite's <c>types.json</c>, which says what is optional where reflection cannot.</summary>
    internal sealed class Schema
    {
        public Schema(string json)
        {
            // Mono has no JSON library, and this file needs no more than these tokens.
            var tokens = new Queue<string>(Regex.Matches(json, @"""(\\.|[^""\\])*""|[\w-]+|[\[\]{}]").Select(match => match.Value));
            Node top = Read(tokens);
            (Roots, Types) = (top["roots"], top["types"]);
        }

        public Node Roots { get; }
        public Node Types { get; }

        /// <summary>Members, variants or constants, in the order of their declaration.</summary>
        public static T[] Declared<T>(IEnumerable<T> members) where T : MemberInfo => members.OrderBy(member => member.MetadataToken).ToArray();

        public static Type[] Variants(Type union) => Declared(union.GetNestedTypes());

        public static object[] Constants(Type bareEnum) =>
            Declared(bareEnum.GetFields(BindingFlags.Public | BindingFlags.Static)).Select(field => field.GetValue(null)!).ToArray();

        private static Node Read(Queue<string> tokens)
        {
            var node = new Node(tokens.Dequeue().Trim('"'));
            if (node.Text is not ("[" or "{")) return node;
            while (tokens.Peek() is not ("]" or "}"))
            {
                if (node.Text == "{") node.Keys.Add(tokens.Dequeue().Trim('"'));
                node.Items.Add(Read(tokens));
            }
            tokens.Dequeue();
            return node;
        }
    }

    internal sealed class Node
    {
        public Node(string text) => Text = text;

        public string Text { get; }
        public List<string> Keys { get; } = new();
        public List<Node> Items { get; } = new();

        public Node this[string key] => Items[Keys.IndexOf(key)];
    }
}
