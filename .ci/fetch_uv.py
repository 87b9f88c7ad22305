"""Unpacks uv from its PyPI wheel into a folder, with nothing but the standard library. Usage: fetch_uv.py FOLDER"""

import hashlib
import io
import platform
import re
import sys
import zipfile
from pathlib import Path
from urllib.parse import urljoin
from urllib.request import urlopen

INDEX = "https://pypi.org/simple/uv/"
VERSION = "0.14.0"

system = "macosx" if sys.platform == "darwin" else "manylinux"
wheel = rf'href="([^"]*/uv-{VERSION}-py3-none-{system}[^"#]*_{platform.machine()}\.whl)#sha256=(\w+)"'
link = re.search(wheel, urlopen(INDEX, timeout=60).read().decode())
if not link:
    sys.exit("PyPI has no uv for this machine. Install it as https://docs.astral.sh/uv/ describes.")
content = urlopen(urljoin(INDEX, link[1]), timeout=60).read()
if hashlib.sha256(content).hexdigest() != link[2]:
    sys.exit("The download of uv was damaged. Try again.")

target = Path(sys.argv[1], "uv")
target.parent.mkdir(parents=True, exist_ok=True)
target.write_bytes(zipfile.ZipFile(io.BytesIO(content)).read(f"uv-{VERSION}.data/scripts/uv"))
target.chmod(0o755)
