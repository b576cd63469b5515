"""Start Boundary Explorer from a checkout."""

import sys

from explorer.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
