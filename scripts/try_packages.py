"""Tries what `./dev package` wrote in a bare Debian root, as a user who is not root. It must itself run as root.

Run it as:  ./dev exec python scripts/try_packages.py FOLDER

The root is made in FOLDER with debootstrap, unless it is there. Further arguments go to debootstrap, such as a mirror.
"""

import shutil
import subprocess
import sys
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.append(str(ROOT / "bench"))

from database_servers import NOBODY, start_mysql, start_postgres  # noqa: E402

FIRST_DIFF = "diff examples/invoices_old.csv examples/invoices_new.parquet -k id --explain --samples 1"
IN_PYTHON = (
    "import tieout; print(tieout.diff('examples/orders_old.csv', 'examples/orders_new.parquet', key='order_id'))"
)


def in_root(root: Path, script: str) -> list[str | Path]:
    login = ["chroot", f"--userspec={NOBODY}:{NOBODY}", str(root), "env", "-i", "HOME=/home/user", "PATH=/usr/bin:/bin"]
    # The loader needs /proc to find the folder of a program. The mount is private, and ends with the command.
    return ["unshare", "--mount", f"--mount-proc={root}/proc", *login, "sh", "-ec", f"cd; {script}"]


def expect(root: Path, script: str, printed: str) -> None:
    outcome = subprocess.run(in_root(root, script), capture_output=True, text=True, check=False)
    if printed not in outcome.stdout:
        sys.exit(f"{script}\ndid not print {printed!r}, but:\n{outcome.stdout}{outcome.stderr}")


def expect_pages(root: Path, program: str) -> None:
    command = in_root(root, f"exec {program} serve examples/suite.yaml --port 0")
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout is not None
            address = server.stdout.readline().split()[-1].partition("#")[0]
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address) as page:
                if b"<title>" not in page.read():
                    sys.exit(f"{program} serve gave no page")
        finally:
            server.terminate()


def main() -> None:
    root = Path(sys.argv[1]).resolve()
    if not (root / "usr/bin/python3").exists():
        options = ["--variant=minbase", "--include=python3-venv", "bookworm", str(root), *sys.argv[2:]]
        subprocess.run(["debootstrap", *options], check=True, stdout=subprocess.DEVNULL)
    home = root / "home/user"
    shutil.rmtree(home, ignore_errors=True)
    shutil.copytree(ROOT / "dist", home)
    shutil.chown(home, NOBODY, NOBODY)
    expect(
        root,
        "mkdir unpacked; tar -xzf *.tar.gz -C unpacked --strip-components 1; mv unpacked/examples .; ls",
        "examples",
    )
    expect(root, "python3 -m venv venv; venv/bin/pip install --no-index *.whl", "Successfully installed")
    expect(root, f'venv/bin/python -c "{IN_PYTHON}"', "360 equal   37 changed")
    with start_postgres() as postgres, start_mysql() as mysql:
        for server in (postgres, mysql):
            server.execute("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1), (2)")
        for program in ("unpacked/bin/tieout", "venv/bin/tieout"):
            expect(root, f"{program} {FIRST_DIFF}", "4 rules: 1,000 differing rows → 919 → 14")
            expect(root, f"{program} diff '{postgres.url}#t' '{mysql.url}#t' -k id", "2 equal")
            expect_pages(root, program)
            print(f"{program} works")


if __name__ == "__main__":
    main()
