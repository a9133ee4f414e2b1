"""`python -m surecall`."""

from surecall.cli import main

main()
