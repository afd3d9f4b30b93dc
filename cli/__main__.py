import sys

from glowboard.cli.main import main

sys.exit(main())
