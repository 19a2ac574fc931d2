import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import scores.Deframer;
import scores.Entry;
import scores.Reply;
import scores.Request;
import scores.WireException;

/** {@code Client NAME SCORE [HOST:PORT]} submits a score, and prints the board. */
final class Client {
    private final Socket socket;
    private final Deframer frames = new Deframer();

    private Client(Socket socket) {
        this.socket = socket;
    }

    public static void main(String[] args) {
        String address = args.length > 2 ? args[2] : "127.0.0.1:7000";
        int colon = address.lastIndexOf(':');
        if (args.length < 2 || colon < 0) {
            System.err.println("usage: Client NAME SCORE [HOST:PORT]");
            System.exit(2);
        }
        try (Socket socket = new Socket(address.substring(0, colon), Integer.parseInt(address.substring(colon + 1)))) {
            Client client = new Client(socket);
            if (client.ask(new Request.Submit(new Entry(args[0], Long.parseLong(args[1])))) instanceof Reply.Ranked ranked) {
                System.out.println("rank " + (ranked.rank() == null ? "none" : ranked.rank()));
            }
            if (client.ask(new Request.Top(10)) instanceof Reply.Board board) {
                board.entries().forEach(entry -> System.out.println(printable(entry.name()) + " " + entry.score()));
            }
        } catch (IOException | WireException | IllegalArgumentException error) {
            System.err.println("error: " + error.getMessage());
            System.exit(1);
        }
    }

    private Reply ask(Request request) throws IOException {
        socket.getOutputStream().write(request.toBytes());
        byte[] chunk = new byte[1024];
        Reply reply;
        while ((reply = frames.next(Reply.CODEC)) == null) {
            int len = socket.getInputStream().read(chunk);
            if (len < 0) {
                throw new EOFException("the server closed the connection");
            }
            frames.push(chunk, 0, len);
        }
        return reply;
    }

    /** Other players chose their names, which must not drive the terminal. */
    private static String printable(String name) {
        return name.replaceAll("[\\p{Cc}\\p{Cf}]", "?");
    }
}
