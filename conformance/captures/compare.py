"""Compares the TCP streams in some captures, as `miaonet` and as tshark put them together.

Ours are what `decode --capture --json` prints, encoded again. tshark's are from `-z follow`.
"""

import json
import os
import random
import re
import signal
import socket
import struct
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

MIAONET = sys.argv[1]
PORT = 21473
SYN, FIN, ACK = 2, 1, 16

# The bytes of each direction, by the ports of its sender and its receiver.
Streams = dict[tuple[int, int], bytes]


def run(*command: str | Path, text: str = "") -> str:
    done = subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=False)
    if done.returncode != 0:
        sys.exit(f"error: {' '.join(map(str, command))}\n{done.stderr}")
    return done.stdout


def port_of(address: str) -> int:
    return int(address.rsplit(":", 1)[1])


def ours(capture: Path, port: int) -> Streams:
    lines: dict[tuple[int, int], list[str]] = defaultdict(list)
    decoded = run(MIAONET, "decode", "-p", "miaonet", "--json", "--capture", capture, f"--port={port}")
    for line in decoded.split("\n")[:-1]:
        message = json.loads(line)
        lines[port_of(message["from"]), port_of(message["to"])].append(line)
    streams = {}
    for ends, own in lines.items():
        side = "server" if ends[0] == port else "client"
        encoded = run(MIAONET, "encode", "-p", "miaonet", "--handshake", side, text="\n".join(own))
        streams[ends] = bytes.fromhex(encoded)
    return streams


def tsharks(capture: Path) -> Streams:
    numbers = set(run("tshark", "-nr", capture, "-Y", "tcp", "-T", "fields", "-e", "tcp.stream").split())
    followed = run("tshark", "-qnr", capture, *(f"-zfollow,tcp,raw,{number}" for number in numbers))
    streams: Streams = defaultdict(bytes)
    nodes = [0, 0]
    for line in followed.splitlines():
        if node := re.fullmatch(r"Node ([01]): (.+)", line):
            nodes[int(node[1])] = port_of(node[2])
        elif data := re.fullmatch(r"(\t?)([0-9a-f]+)", line):
            sender = len(data[1])
            streams[nodes[sender], nodes[1 - sender]] += bytes.fromhex(data[2])
    return streams


def compare(name: str, capture: Path, directions: int, port: int = PORT) -> None:
    found, expected = ours(capture, port), tsharks(capture)
    if len(expected) != directions:
        sys.exit(f"error: {name}: tshark finds {len(expected)} streams, not {directions}")
    if found != expected:
        ends = [ends for ends in found | expected if found.get(ends) != expected.get(ends)]
        sys.exit(f"error: {name}: the streams between the ports {ends} differ from tshark's")
    print(f"{name}: {directions} streams of {sum(map(len, found.values()))} bytes are equal")


def sampled(side: str, seed: int) -> bytes:
    flags = ["--handshake", side, "--count=60", f"--seed={seed}"]
    return bytes.fromhex(run(MIAONET, "sample", "-p", "miaonet", *flags))


def dump(packet: bytes) -> str:
    return f"0000 {packet.hex(' ')}\n"


def cuts(stream: bytes, rng: random.Random) -> Iterator[tuple[int, int]]:
    end = 0
    while end < len(stream):
        start, end = end, min(len(stream), end + rng.choice([1, 3, 20, 200, 1400]))
        yield start, end


def conversation(rng: random.Random) -> str:
    """Both sides' bytes, cut anywhere, for text2pcap to give headers. It writes no SYN."""
    queues = []
    for mark, side in ("I", "client"), ("O", "server"):
        stream = sampled(side, rng.randrange(1000))
        queues.append([f"{mark} {dump(stream[start:end])}" for start, end in cuts(stream, rng)])
    return queues[0].pop(0) + "".join(interleaved(queues, rng))


def interleaved(queues: list[list[str]], rng: random.Random) -> Iterator[str]:
    while queues := [queue for queue in queues if queue]:
        yield rng.choice(queues).pop(0)


def troubled(client: int, rng: random.Random) -> list[str]:
    """A connection whose segments repeat, overlap and overtake, and whose numbers soon wrap."""
    first = 2**32 - rng.randrange(1, 2000)

    def segment(is_client: bool, offset: int, flags: int, data: bytes = b"") -> str:
        order = 1 if is_client else -1
        ports, hosts = (client, PORT)[::order], (b"\x0a\0\0\x01", b"\x0a\0\0\x02")[::order]
        tcp = struct.pack(">HHIIBBHI", *ports, (first + offset) % 2**32, first, 0x50, flags, 0xFFFF, 0)
        ip = struct.pack(">BBHIBBH4s4s", 0x45, 0, 40 + len(data), 0, 64, 6, 0, *hosts)
        return dump(bytes(12) + b"\x81\0\0\x07\x08\0" + ip + tcp + data)

    queues = []
    for side in "client", "server":
        stream, queue = sampled(side, rng.randrange(1000)), list[str]()
        for start, end in cuts(stream, rng):
            start = max(0, start - rng.choice([0, 0, 0, 7]))
            for _ in range(rng.choice([1, 1, 1, 2])):
                place = max(0, len(queue) - rng.choice([0, 0, 1, 4]))
                queue.insert(place, segment(side == "client", start, ACK, stream[start:end]))
        queues.append([*queue, segment(side == "client", len(stream), FIN | ACK)])
    return [segment(True, -1, SYN), segment(False, -1, SYN | ACK), *interleaved(queues, rng)]


def written(folder: Path) -> None:
    rng, capture = random.Random(1), folder / "written"
    addresses = {"IPv4": ["-4", "10.0.0.1,10.0.0.2"], "IPv6": ["-6", "fd00::1,fd00::2"]}
    for kind in "pcap", "pcapng":
        for family, flags in addresses.items():
            flags = ["-F", kind, "-D", "-T", f"50000,{PORT}", *flags]
            run("text2pcap", *flags, "-", capture, text=conversation(rng))
            compare(f"text2pcap, {kind}, {family}", capture, 2)
        packets = interleaved([troubled(50000 + index, rng) for index in range(5)], rng)
        run("text2pcap", "-F", kind, "-", capture, text="".join(packets))
        compare(f"text2pcap, {kind}, VLAN, out of order", capture, 10)


@contextmanager
def started(command: list[str], ready: str) -> Iterator[re.Match[str]]:
    """Runs a program from when it says `ready` to the end of the block."""
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT, text=True) as child:
        try:
            said = ""
            for line in child.stdout or ():
                said += line
                if found := re.search(ready, line):
                    yield found
                    return
            sys.exit(f"error: {' '.join(command)}\n{said}")
        finally:
            child.send_signal(signal.SIGTERM)
            child.communicate()


def live(folder: Path, host: str, link: list[str]) -> None:
    """Captures bots on a server, and nothing else."""
    players, capture = 6, folder / f"{link[-1]}.pcap"
    listen = f"[{host}]:0" if ":" in host else f"{host}:0"
    with started([MIAONET, "serve", "--listen", listen], r"listening on (\S+)") as server:
        port, root = port_of(server[1]), [] if os.getuid() == 0 else ["sudo"]
        flags = ["-Z", "root", "-B", "16384", "-U", "-w", str(capture), *link]
        with started([*root, "tcpdump", *flags, f"host {host} and port {port}"], "listening on"):
            run(MIAONET, "bots", server[1], f"--players={players}", "--seconds=1")
            # tcpdump has written everything once it has written a datagram that comes last.
            with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, socket.SOCK_DGRAM) as last:
                last.bind((host, port))
                last.sendto(b"the session is over", (host, port))
            deadline = time.monotonic() + 30
            while b"the session is over" not in capture.read_bytes():
                if time.monotonic() > deadline:
                    sys.exit("error: tcpdump wrote no more")
                time.sleep(0.05)
    tcp = folder / "tcp.pcap"
    run("tcpdump", "-Z", "root", "-r", capture, "-w", tcp, "tcp")
    compare(f"tcpdump {' '.join(link)}, {host}", tcp, 2 * players, port)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        written(folder)
        live(folder, "127.0.0.1", ["-i", "lo"])
        live(folder, "127.0.0.1", ["-i", "any", "-y", "LINUX_SLL"])
        live(folder, "::1", ["-i", "any", "-y", "LINUX_SLL2"])


main()
