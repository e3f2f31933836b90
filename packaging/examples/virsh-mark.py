#!/usr/bin/python3
"""A `mark` command for Rouse's command driver, on virsh. Usage: virsh-mark.py URI ID MARK"""
import os
import sys
from xml.sax.saxutils import escape

uri, uuid, mark = sys.argv[1:]
# A hold's note is part of the mark, and may hold any text.
os.execvp("virsh", ["virsh", "--quiet", "--connect", uri, "metadata", uuid, "--config", "--uri", "urn:rouse:mark:1",
                    "--key", "rouse", "--set", f"<mark>{escape(mark)}</mark>"])
