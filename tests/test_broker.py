import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

CLIENT = """
import sys
from kombu import Connection

path, name = sys.argv[1:]
with Connection("embedded://localhost", transport="ieweb.broker:Transport", transport_options={"path": path}) as broker:
    queue = broker.SimpleQueue("work", no_ack=True)
    for number in range(300):
        queue.put(f"{name}{number}")
        print(queue.get(timeout=30).payload)
"""


def test_under_contention_each_message_arrives_exactly_once(tmp_path):
    def client(name):
        command = [sys.executable, "-c", CLIENT, tmp_path / "broker", name]
        return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout.split()

    received = [message for messages in ThreadPoolExecutor(4).map(client, "abcd") for message in messages]

    assert sorted(received) == sorted(f"{name}{number}" for name in "abcd" for number in range(300))
