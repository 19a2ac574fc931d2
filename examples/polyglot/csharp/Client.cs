// Submits a score, and prints the ten best.
using System;
using System.IO;
using System.Net.Sockets;
using Scores;

if (args.Length is not (2 or 3) || !uint.TryParse(args[1], out uint score)
    || !Uri.TryCreate("tcp://" + (args.Length == 3 ? args[2] : "127.0.0.1:7000"), UriKind.Absolute, out Uri? server) || server.Port < 0)
{
    Console.Error.WriteLine("usage: client NAME SCORE [HOST:PORT]");
    return 2;
}

try
{
    using var client = new TcpClient(server.DnsSafeHost, server.Port);
    NetworkStream socket = client.GetStream();
    var replies = new Deframer(limit: 4096);
    var chunk = new byte[4096];

    foreach (Request request in new Request[] { new Request.Submit(new Entry(args[0], score)), new Request.Top(count: 10) })
    {
        socket.Write(request.ToBytes());
        Reply? reply;
        while (!Reply.TryDecodeNext(replies, out reply))
        {
            int length = socket.Read(chunk);
            replies.Push(length > 0 ? chunk.AsSpan(0, length) : throw new IOException("the server hung up"));
        }
        switch (reply)
        {
            case Reply.Ranked ranked:
                Console.WriteLine($"rank {ranked.Rank?.ToString() ?? "none"}");
                break;
            case Reply.Board board:
                foreach (Entry entry in board.Entries)
                {
                    // Other players chose these names, and must not drive the terminal.
                    string name = new string(Array.ConvertAll(entry.Name.ToCharArray(), c => char.IsControl(c) ? '?' : c));
                    Console.WriteLine($"{name} {entry.Score}");
                }
                break;
        }
    }
    return 0;
}
catch (Exception error) when (error is WireException or IOException or SocketException)
{
    Console.Error.WriteLine($"error: {error.Message}");
    return 1;
}
