import functools
import os
import shutil
import subprocess
import sys
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parents[1]
EXAMPLES = PROJECT.parents[1] / "examples"

ONE_LINERS = """
import asyncio, gc, sys, tabyard

async def job():
    async with tabyard.AsyncTabyard().open(sys.argv[1]) as page:
        await page.look()

asyncio.run(job())
with tabyard.Tabyard().open(sys.argv[1]) as page:
    page.look()
del page
gc.collect()
print(tabyard.__file__)
"""


@pytest.fixture
def shop():
    handler = functools.partial(SimpleHTTPRequestHandler, directory=EXAMPLES / "shop")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}/index.html"
        server.shutdown()


def python(*arguments, folder, **variables):
    command = [sys.executable, *arguments]
    done = subprocess.run(command, cwd=folder, env=os.environ | variables, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def test_the_wheel_works_outside_the_checkout(tmp_path, shop):
    python("-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path, folder=PROJECT)
    wheel, installed = tmp_path / "tabyard-0.2.0-py3-none-any.whl", tmp_path / "installed"
    install = ["-m", "pip", "install", "--no-index", "--disable-pip-version-check", wheel]
    # The dry run checks the wheel's requirements against this environment, which then supplies them.
    python(*install, "--dry-run", folder=tmp_path)
    python(*install, "--no-deps", "--target", installed, folder=tmp_path)
    assert (installed / "tabyard/py.typed").exists()
    licence = installed / "tabyard-0.2.0.dist-info/licenses/LICENSE"
    assert licence.read_bytes() == (PROJECT.parents[1] / "LICENSE").read_bytes()

    run = functools.partial(python, "-W", "error", folder=tmp_path, PYTHONPATH=str(installed))
    done = run("-c", ONE_LINERS, shop)
    assert (done.stdout.strip(), done.stderr) == (str(installed / "tabyard/__init__.py"), "")
    printed = run(shutil.copy(EXAMPLES / "python/refund.py", tmp_path), shop).stdout
    assert "| Copper kettle | 42.00 | Refunded |" in printed
    assert printed.endswith("open type type click click close\n")
