"""`python -m jamtui`."""

import sys

from jamtui.cli.main import main

sys.exit(main())
