"""Run in a kernel's place: have Landlock hide the secrets, and then become the kernel."""

import json
import os
import sys
from pathlib import Path

from gradkit.run import kernel

if __name__ == "__main__":
    readable, writable = json.loads(Path(sys.argv[1]).read_bytes())
    kernel.keep_to(map(Path, readable), map(Path, writable), offline=False)
    os.execvp(sys.argv[2], sys.argv[2:])
