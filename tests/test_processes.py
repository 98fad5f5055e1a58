import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from jamtui.processes import Tether

GRANDCHILD = "import time; print('up', flush=True); time.sleep(200)"
CHILD = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {GRANDCHILD!r}])"
PARENT = f"""
import subprocess, sys, time
from jamtui.processes import Tether
child = subprocess.Popen([sys.executable, "-c", {CHILD!r}], start_new_session=True)
tether = Tether(child.pid)
print("tied", flush=True)
time.sleep(200)
"""


def test_killing_the_parent_ends_its_child_and_grandchild():
    parent = subprocess.Popen([sys.executable, "-c", PARENT], stdout=subprocess.PIPE)
    assert parent.stdout.readline() and parent.stdout.readline()
    parent.kill()
    # All three hold the pipe, so it ends only when all three have.
    assert parent.communicate(timeout=30)[0] == b""


def test_a_child_outlives_the_thread_that_tied_it_and_ends_on_cut():
    child = subprocess.Popen(
        [sys.executable, "-c", CHILD], stdout=subprocess.PIPE, start_new_session=True
    )
    with ThreadPoolExecutor() as pool:
        tether = pool.submit(Tether, child.pid).result()
    assert child.stdout.readline().strip() == b"up"
    assert child.poll() is None
    tether.cut()
    tether.cut()
    assert child.communicate(timeout=30)[0] == b""
