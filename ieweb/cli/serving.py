import ipaddress
import os
import socket
from argparse import Namespace

from extraction.errors import InputError
from extraction.text.pretrained import models_of
from ieweb.cli.inputs import Inputs
from ieweb.database import open_database
from ieweb.launcher import Launcher


def serve(options: Namespace, inputs: Inputs) -> None:
    models_of(os.environ.get("IEWEB_ENCODER"))  # a wrong name is refused now, and not by every job
    host, port = options.host, options.port
    address = ipaddress.ip_address(_check_free(host, port))
    name = f"[{host}]" if ":" in host else host
    if not os.environ.get("IEWEB_URL"):
        os.environ.setdefault("IEWEB_HOSTS", "*" if address.is_unspecified else name)
    open_database()
    from django.conf import settings
    from django.db import connections
    from django.urls import reverse

    from annotate.actions import accounts
    from annotate.demo import create_demo

    if options.demo:
        create_demo()
    secret = accounts.invite_first_account()
    connections.close_all()

    site = settings.PUBLIC_URL or f"http://{'localhost' if address.is_unspecified else name}:{port}"
    lines = [f"ieweb is running at {site}/", f"Your data is in {settings.HOME}", "Press Ctrl-C to stop."]
    if secret:
        lines.append(
            f"\nMake the first account with this link, which works once:\n{site}{reverse('invitation', args=[secret])}"
        )

    workers = [] if options.no_workers else [["interactive"], *_workers("bulk", options.bulk)]
    with Launcher([["web", host, str(port), str(options.web)]] * options.web + workers) as launcher:
        launcher.supervise(until=lambda: _answers("localhost" if address.is_unspecified else host, port))
        if not launcher.is_stopping:
            print("\n".join(lines), flush=True)
        launcher.supervise()


def work(options: Namespace, inputs: Inputs) -> None:
    models_of(os.environ.get("IEWEB_ENCODER"))
    open_database(may_migrate=False)
    from django.db import connections

    from annotate.queries.status import has_the_files

    if not has_the_files():
        raise InputError("This host does not have the installation's files. Name the shared folder in IEWEB_FILES.")
    connections.close_all()
    with Launcher(_workers(options.queue, options.count)) as launcher:
        print(f"Working on the {options.queue} queue. Press Ctrl-C to stop.", flush=True)
        launcher.supervise()


def _workers(queue: str, count: int) -> list[list[str]]:
    if count > 1:  # their encoders share the cores
        os.environ.setdefault("IEWEB_THREADS", str(max((os.cpu_count() or 1) // count, 1)))
    return [[queue]] * count


def _check_free(host: str, port: int) -> str:
    try:
        with socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
            if port:
                return probe.getsockname()[0]
    except (OSError, OverflowError) as error:
        raise InputError(f"Cannot listen on {host}, port {port}: {error}. Choose another with --port.") from None
    raise InputError("--port must be from 1 to 65535.")


def _answers(host: str, port: int) -> bool:
    try:
        socket.create_connection((host, port), timeout=1).close()
    except OSError:
        return False
    return True
