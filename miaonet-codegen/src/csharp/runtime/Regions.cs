namespace Protocol
{
    using System;
    using System.Collections.Generic;
    using System.Runtime.CompilerServices;

    // What the bytes so far demand of the end of their region.
    internal ref partial struct WireWriter
    {
        internal void OpenRegion() => level++;

        [MethodImpl(Wire.Inline)]
        internal void CloseRegion(string name)
        {
            if (tail.Level == level) CloseTail(name);
            level--;
        }

        internal void Seal(int spare, string name)
        {
            OpenTail();
            CheckSeal(position + spare, name);
            (tail.HasSeal, tail.Seal) = (true, position + spare);
        }

        internal void UnlessLast(int length)
        {
            OpenTail();
            tail.TerminatorLength = tail.TerminatorEnd + length == position ? tail.TerminatorLength + length : length;
            tail.TerminatorEnd = position;
        }

        internal int Droppable() => tail.Level == level && tail.TerminatorEnd == position ? tail.TerminatorLength : 0;

        internal void DropTerminator(string name)
        {
            if (Droppable() == 0) return;
            CheckSeal(position, name);
            position -= tail.TerminatorLength;
            tail = new Tail { Level = level, HasSeal = true, Seal = position };
        }

        private void OpenTail()
        {
            if (tail.Level == level) return;
            if (tail.Level != 0) ((scope ??= new Scope()).OuterTails ??= new Stack<Tail>()).Push(tail);
            tail = new Tail { Level = level };
        }

        private void CloseTail(string name)
        {
            DropTerminator(name);
            CheckSeal(position, name);
            tail = scope?.OuterTails is { Count: > 0 } outer ? outer.Pop() : default;
        }

        private void CheckSeal(int end, string name)
        {
            if (tail.HasSeal && tail.Seal != end) throw Fail(name, Math.Min(tail.Seal, position), "bytes follow a field that runs to the end");
        }

        private struct Tail
        {
            // That of its region, or 0 for no tail.
            internal int Level;

            // Where the region must end.
            internal int Seal;
            internal bool HasSeal;

            // A terminator that is left out if nothing follows it.
            internal int TerminatorEnd, TerminatorLength;
        }
    }
}
