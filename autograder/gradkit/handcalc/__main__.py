"""`python -m gradkit.handcalc DIR` writes the generated files of handcalc/ again."""

import sys
from pathlib import Path

from gradkit.files import write_atomically
from gradkit.handcalc.pages import folder_files

if __name__ == "__main__":
    (folder,) = sys.argv[1:]
    for name, text in folder_files().items():
        write_atomically(Path(folder, name), text)
